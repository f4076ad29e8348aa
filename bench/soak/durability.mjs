// Whatever was acknowledged is there afterwards.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, folder, stdio } from "../../tests/support/athena.mjs";
import { historyOf } from "../../tests/support/calls.mjs";

const PADDING = "and some more words ".repeat(100);

class Ledger {
  env = { ATHENA_HOME: folder() };
  cwd = folder({ ".athena_root": "" });
  /** @type {[session: string, mark: string][]} */
  reviews = [];
  /** @type {string[]} */
  notes = [];
  refused = 0;

  /**
   * Saves a review and a note, and records those that the server says are saved.
   * @param {ReturnType<typeof stdio>} server
   * @param {string} sessionId
   * @param {string} mark
   */
  async save(server, sessionId, mark) {
    const review = await server.call("thinking_validation", {
      thinking: `${mark} ${PADDING}`,
      sessionId,
      maxFacts: 0,
    });
    assert.equal(review.structuredContent.status, "facts_only");
    if (review.structuredContent.sessionId) this.reviews.push([sessionId, mark]);
    else this.refused++;
    const note = await server.call("quicksave", { summary: `${mark} ${PADDING}` });
    if (note.structuredContent?.status === "ok") this.notes.push(mark);
    else this.refused++;
  }

  async audit() {
    const server = stdio(this);
    for (const [session, saved] of Map.groupBy(this.reviews, ([session]) => session)) {
      const stored = new Set((await historyOf(server, session)).map((entry) => entry.subject.split(" ")[0]));
      assert.deepEqual(
        saved.filter(([, mark]) => !stored.has(mark)),
        [],
      );
    }
    await server.close();
    const logs = join(this.cwd, ".context/memories/session_logs");
    const text = readdirSync(logs)
      .map((name) => readFileSync(join(logs, name), "utf8"))
      .join("");
    const whole = new Set(
      [...text.matchAll(/^\*\*Summary\*\*: (\S+) (.*)$/gm)]
        .filter((line) => line[2] === PADDING.trim())
        .map((line) => line[1]),
    );
    assert.deepEqual(
      this.notes.filter((mark) => !whole.has(mark)),
      [],
    );
    return `all ${this.reviews.length} reviews and ${this.notes.length} notes that were acknowledged are there`;
  }
}

export async function kills() {
  const ledger = new Ledger();
  for (let life = 0; life < 200; life++) {
    const server = stdio(ledger);
    await ledger.save(server, `task-${life % 20}`, `first-${life}`);
    // Enough saves are queued that the signal always finds the server at work.
    const saves = Array.from({ length: 200 }, (_, index) =>
      ledger.save(server, `task-${life % 20}`, `m-${life}-${index}`),
    );
    setTimeout(() => server.child.kill("SIGKILL"), 1 + (life % 25));
    const [outcomes] = await Promise.all([Promise.allSettled(saves), once(server.child, "close")]);
    const failures = outcomes.flatMap((outcome) =>
      outcome.status === "rejected" ? [outcome.reason.message] : [],
    );
    assert.deepEqual(new Set(failures), new Set(["the server exited"]));
  }
  return `after 200 kills, ${await ledger.audit()}`;
}

/** A cap on file size fails writes part of the way through, as a full disk does, and needs no mount. */
export async function fullDisk() {
  const ledger = new Ledger();
  const capped = stdio({
    ...ledger,
    command: "/bin/sh",
    args: ["-c", 'ulimit -f 100; exec "$@"', "sh", process.execPath, BIN],
  });
  for (let index = 0; index < 100; index++) await ledger.save(capped, "task", `full-${index}`);
  await capped.close();
  const refused = ledger.refused;
  assert.ok(refused > 0, "the cap was never reached");
  const freed = stdio(ledger);
  await ledger.save(freed, "task", "afterwards");
  await freed.close();
  assert.equal(ledger.refused, refused);
  return `${refused} saves were reported as failed, and ${await ledger.audit()}`;
}
