// Search on 10,000 generated notes. Ours is timed through MCP on stdio, the peer inside its process.
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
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

/** @typedef {{wall: number, cpu: number}} Cost in milliseconds */

/**
 * The processor time that all threads of a process have used. Only Linux tells.
 * @param {number | undefined} pid
 */
function cpuTime(pid) {
  if (!existsSync(`/proc/${pid}/schedstat`)) return Number.NaN;
  /** @param {string} thread */
  const used = (thread) => Number.parseFloat(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"));
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + used(thread) / 1e6, 0);
}

/**
 * What each query costs a new server.
 * @param {string} root
 * @param {string[]} queries
 * @param {string} word is written into a note at the end, and searched for
 */
async function ours(root, queries, word) {
  const server = stdio({ cwd: root });
  await server.initialize();
  /** @type {(query: string) => Promise<Cost>} */
  const search = async (query) => {
    const before = cpuTime(server.child.pid);
    const wall = await timed(async () => {
      const { results } = (await server.call("smart_search", { query })).structuredContent;
      if (results.length === 0) throw new Error(`Athena found nothing for ${query}`);
    });
    return { wall, cpu: cpuTime(server.child.pid) - before };
  };
  const costs = [];
  for (const query of queries) costs.push(await search(query));
  appendFileSync(join(root, ".context/memories/case_studies/note-7.md"), `\n${word}\n`);
  costs.push(await search(word));
  await server.close();
  return costs;
}

/**
 * @param {string} python
 * @param {string} root
 * @param {string[]} queries
 */
async function theirs(python, root, queries) {
  const peer = await startPeer(python, root);
  const costs = [];
  for (const query of queries) costs.push(await peer.search(query));
  await peer.close();
  if (costs.every((cost) => cost.paths.length > 0)) return costs;
  // Now and then it stalls and gives up, and the time of that would flatter Athena.
  console.log(`One round of ${PEER} is left out: a search found nothing.\n`);
  return [];
}

export async function speed() {
  const python = installPeer();
  const { root, queries, megabytes } = workspace();
  /** @type {Record<"ours" | "theirs", Cost[][]>} */
  const rounds = { ours: [], theirs: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const asked = queries.slice(round * QUERIES, (round + 1) * QUERIES);
    if (python) rounds.theirs.push(await theirs(python, root, asked));
    rounds.ours.push(await ours(root, asked, `edit${round}`));
  }
  /** @type {(name: string, start: number, end: number, target?: number) => (string | number)[]} */
  const row = (name, start, end, target = 0) => {
    const [[wall, cpu], [peerWall, peerCpu]] = [rounds.ours, rounds.theirs].map((side) => {
      const costs = side.flatMap((round) => round.slice(start, end));
      return [median(costs.map((cost) => cost.wall)), median(costs.map((cost) => cost.cpu))];
    });
    const peer = peerWall ? [peerWall, peerCpu, against(peerWall / wall, target, true)] : ["", "", ""];
    return [name, wall, Number.isNaN(cpu) ? "" : cpu, ...peer];
  };
  table(
    [
      `${NOTES} notes, ${megabytes.toFixed(1)} MB`,
      "Athena, ms",
      "CPU",
      `${PEER}, ms`,
      "CPU",
      "Times as fast",
    ],
    [
      row("first search", 0, 1, 2),
      row("warm search", 1, QUERIES, 10),
      row("search that finds a fresh edit", QUERIES, QUERIES + 1),
    ],
  );
}
