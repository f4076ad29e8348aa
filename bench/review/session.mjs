// One life of a stdio server, timed.
import { readFileSync } from "node:fs";
import { folder, scrubbed, stdio } from "../../tests/support/athena.mjs";
import { median, timed } from "../measure.mjs";

/** The user's own Node, which is what runs an installed package. */
export const NODE = process.env.ATHENA_SYSTEM_NODE || process.execPath;

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {string[]} args
 * @property {string} [command]
 * @property {Record<string, string>} [env]
 * @property {[tool: string, args: object]} call
 */

/** @param {number | undefined} pid */
export function residentMiB(pid) {
  if (process.platform !== "linux") return Number.NaN;
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/**
 * @param {Contender} contender
 * @param {number} calls
 */
export async function live({ command = NODE, args, env, call }, calls) {
  const options = { command, args, env: scrubbed(env), cwd: folder() };
  const spawned = performance.now();
  const server = stdio(options);
  await server.initialize();
  server.send({ method: "notifications/initialized" });
  await server.request("tools/list");
  const start = performance.now() - spawned;
  const times = [];
  for (let made = 0; made < calls; made++) {
    const time = await timed(async () => {
      const result = await server.call(...call);
      if (result.isError) throw new Error(result.content[0].text);
    });
    times.push(time);
  }
  const memory = residentMiB(server.child.pid);
  await server.close();
  return { start, first: times[0], warm: median(times.slice(1)), memory };
}

/**
 * Medians by contender. They take turns, so that a change in the machine's load falls on all.
 * @param {Contender[]} contenders
 * @param {{rounds: number, calls: number}} size
 */
export async function race(contenders, { rounds, calls }) {
  /** @type {Awaited<ReturnType<typeof live>>[][]} */
  const lives = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) lives[index].push(await live(contender, calls));
  }
  return lives.map((all) => ({
    start: median(all.map((life) => life.start)),
    first: median(all.map((life) => life.first)),
    warm: median(all.map((life) => life.warm)),
    memory: median(all.map((life) => life.memory)),
  }));
}
