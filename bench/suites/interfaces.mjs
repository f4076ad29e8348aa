// Every tool through every interface, at the usual size and at ten times that.
//   ./dev bench interfaces [NAME…]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../../tests/support/athena.mjs";
import { mockProvider } from "../../tests/support/provider.mjs";
import { callsOn, projectOf } from "../interfaces/calls.mjs";
import { CLIENTS } from "../interfaces/clients.mjs";
import { median, table, timed } from "../measure.mjs";

const MOST_CALLS = 30;
const LEAST_CALLS = 3;
const MOST_MS_A_TOOL = 1000;

/**
 * The median milliseconds of each tool, after one call that is not counted.
 * @param {string} name
 * @param {number} scale
 * @param {Record<string, string>} env
 */
async function measure(name, scale, env) {
  const project = projectOf(scale);
  const { preparation, timed: calls } = callsOn(project, name === "Worker");
  const client = await CLIENTS[name]({ env: { ...env, ATHENA_LEVEL: "admin" }, cwd: project.root });
  /** @param {import("../interfaces/calls.mjs").Call} call */
  const ask = async (call) => {
    const result = await client.call(...call);
    if (result.isError) throw new Error(`${call[0]} through ${name}: ${result.content?.[0].text}`);
  };
  for (const call of preparation) await ask(call);
  /** @type {Map<string, number>} */
  const medians = new Map();
  for (const call of calls) {
    await ask(call);
    const [times, end] = [[await timed(() => ask(call))], performance.now() + MOST_MS_A_TOOL];
    while (times.length < (performance.now() < end ? MOST_CALLS : LEAST_CALLS)) {
      times.push(await timed(() => ask(call)));
    }
    medians.set(call[0], median(times));
  }
  await client.close();
  return medians;
}

/** @param {string[]} args */
export async function run(args) {
  const names = Object.keys(CLIENTS).filter((name) => args.length === 0 || args.includes(name));
  /** @param {string} part @param {string} step */
  const prepare = (part, step) =>
    execFileSync("bash", [join(ROOT, part, "dev.sh"), step], { stdio: "inherit" });
  if (names.includes("Worker")) prepare("worker", "build");
  if (names.includes("Component")) for (const step of ["build", "host"]) prepare("component", step);

  const mock = await mockProvider({ keep: false });
  /** @type {Map<string, number>[][]} */
  const columns = [];
  for (const name of names)
    columns.push([await measure(name, 1, mock.env), await measure(name, 10, mock.env)]);
  mock.close();
  /** @param {string} tool @param {Map<string, number>[]} sizes */
  const cell = (tool, sizes) =>
    sizes.flatMap((size) => size.get(tool) ?? []).map((ms) => Number(ms.toPrecision(2)));
  table(
    ["Milliseconds: usual, ten times", ...names],
    [...columns[0][0].keys()].map((tool) => [
      `\`${tool}\``,
      ...columns.map((sizes) => cell(tool, sizes).join(", ")),
    ]),
  );
}
