// Search and recall on real engineering documents: the Rust RFCs.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, stdio } from "../../tests/support/athena.mjs";
import { table } from "../measure.mjs";
import { installPeer, PEER, startPeer } from "./peer.mjs";

/** @type {Record<"tunedOn" | "heldOut", [string, number[]][]> & {unrelated: string[]}} */
const { tunedOn, heldOut, unrelated } = JSON.parse(
  readFileSync(new URL("rfc-questions.json", import.meta.url), "utf8"),
);

/**
 * How often a right RFC comes first, among the first three hits, and among ten.
 * @param {string} name
 * @param {(question: string) => Promise<string[]>} search gives the hits' paths
 */
async function row(name, search) {
  const cells = [name];
  for (const questions of [tunedOn, heldOut]) {
    const places = [];
    for (const [question, right] of questions) {
      const numbers = (await search(question)).map((path) => Number(/(\d{4})-[^/]*$/.exec(path)?.[1]));
      places.push(numbers.findIndex((number) => right.includes(number)));
    }
    const found = places.filter((place) => place >= 0);
    cells.push([1, 3, 10].map((most) => found.filter((place) => place < most).length).join(" / "));
  }
  return cells;
}

/** @param {string} checkout of rust-lang/rfcs */
export async function documents(checkout) {
  const names = readdirSync(join(checkout, "text")).filter((name) => name.endsWith(".md"));
  // The peer searches nothing outside its own folders.
  const root = folder(
    Object.fromEntries(
      names.map((name) => [`.context/rfcs/${name}`, readFileSync(join(checkout, "text", name))]),
    ),
  );
  const server = stdio({ cwd: root, env: { ATHENA_BACKEND: "none" } });
  await server.initialize();
  /** @type {(tool: string, args: object) => Promise<any>} */
  const call = async (tool, args) => (await server.call(tool, args)).structuredContent;
  /** @type {(plan: string) => Promise<string[]>} */
  const recalled = async (thinking) => {
    const review = await call("thinking_validation", { thinking, projectContext: { projectRoot: root } });
    return (review.decisions ?? []).map((/** @type {{file: string}} */ decision) => decision.file);
  };
  const rows = [
    await row("Athena, search", async (query) =>
      (await call("smart_search", { query })).results.map((/** @type {{path: string}} */ hit) => hit.path),
    ),
    await row("Athena, recalled by a review", recalled),
  ];
  let wrong = 0;
  for (const plan of unrelated) wrong += Math.sign((await recalled(plan)).length);
  await server.close();
  const python = installPeer();
  if (python) {
    const peer = await startPeer(python, root);
    rows.push(await row(PEER, async (query) => (await peer.search(query)).paths));
    await peer.close();
  }
  table(
    [
      `${names.length} Rust RFCs: a right one first / in three / in ten`,
      `${tunedOn.length} questions (tuned on)`,
      `${heldOut.length} questions (held out)`,
    ],
    rows,
  );
  console.log(`${wrong} of ${unrelated.length} plans on other subjects recalled an RFC.\n`);
}
