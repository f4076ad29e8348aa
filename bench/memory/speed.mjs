// Search on 10,000 generated notes. Ours is timed through MCP on stdio, the peer inside its process.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { folder, stdio } from "../../tests/support/athena.mjs";
import { against, median, table, timed } from "../measure.mjs";
import { installPeer, PEER, startPeer } from "./peer.mjs";

const NOTES = 10_000;
const ROUNDS = 5;
const QUERIES = 40;

let state = 1;
/** @param {number} below */
function random(below) {
  state = (state * 48271) % 2147483647;
  return (state / 2147483647) * below;
}

const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) =>
  [..."aeiou"].map((vowel) => consonant + vowel),
);
const WORDS = Array.from({ length: 20_000 }, () =>
  Array.from(
    { length: 2 + Math.floor(random(3)) },
    () => SYLLABLES[Math.floor(random(SYLLABLES.length))],
  ).join(""),
);

/**
 * Words whose frequencies follow Zipf's law, as those of real text do.
 * @param {number} count
 */
const words = (count) =>
  Array.from({ length: count }, () => WORDS[Math.floor(WORDS.length ** random(1)) - 1]).join(" ");

function workspace() {
  /** @type {Record<string, string>} */
  const files = { ".athena_root": "" };
  const queries = [];
  for (let number = 0; number < NOTES; number++) {
    const paragraphs = [words(40), words(40), words(36)];
    files[`.context/memories/case_studies/note-${number}.md`] =
      `# ${words(4)}\n\n${paragraphs.join(".\n\n")}.\n`;
    // Three words of one note, since the peer finds nothing unless a note has them all.
    if (number % (NOTES / QUERIES / ROUNDS) === 0) queries.push(paragraphs.join(" ").split(" ", 3).join(" "));
  }
  const megabytes = Object.values(files).join("").length / 1e6;
  return { root: folder(files), queries, megabytes };
}

export async function speed() {
  const python = installPeer();
  const { root, queries, megabytes } = workspace();
  /** @type {Record<"first" | "warm" | "edited" | "peerFirst" | "peerWarm", number[]>} */
  const times = { first: [], warm: [], edited: [], peerFirst: [], peerWarm: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const asked = queries.slice(round * QUERIES, (round + 1) * QUERIES);
    if (python) {
      const peer = await startPeer(python, root);
      for (const query of asked) {
        const [milliseconds, hits] = await peer.search(query);
        if (hits.length === 0) throw new Error(`${PEER} found nothing for ${query}`);
        times[query === asked[0] ? "peerFirst" : "peerWarm"].push(milliseconds);
      }
      await peer.close();
    }
    const server = stdio({ cwd: root });
    await server.initialize();
    /** @param {string} query */
    const search = (query) =>
      timed(async () => {
        const { results } = (await server.call("smart_search", { query })).structuredContent;
        if (results.length === 0) throw new Error(`Athena found nothing for ${query}`);
      });
    for (const query of asked) times[query === asked[0] ? "first" : "warm"].push(await search(query));
    appendFileSync(join(root, ".context/memories/case_studies/note-7.md"), `\nedit${round}\n`);
    times.edited.push(await search(`edit${round}`));
    await server.close();
  }
  /** @type {(name: string, ours: number[], theirs: number[], target: number) => (string | number)[]} */
  const row = (name, ours, theirs, target) =>
    theirs.length
      ? [name, median(ours), median(theirs), against(median(theirs) / median(ours), target, true)]
      : [name, median(ours), "", ""];
  table(
    [`${NOTES} notes, ${megabytes.toFixed(1)} MB`, "Athena, ms", `${PEER}, ms`, "Times as fast"],
    [
      row("first search", times.first, times.peerFirst, 2),
      row("warm search", times.warm, times.peerWarm, 10),
      row("search that finds a fresh edit", times.edited, [], 0),
    ],
  );
}
