// Start, reviews and `think` on stdio, beside bare Node and the SDK baseline.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { BIN } from "../../tests/support/athena.mjs";
import { mockProvider } from "../../tests/support/provider.mjs";
import { against, table } from "../measure.mjs";
import { review, think } from "../review/job.mjs";
import { pal } from "../review/pal.mjs";
import { NODE, race } from "../review/session.mjs";

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(`../review/${name}`, import.meta.url));

/** @param {string[]} args `--no-pal` leaves out PAL, which takes most of the time */
export async function run(args) {
  const mock = await mockProvider({ keep: false });
  const { env } = mock;
  /**
   * @param {number} ranges
   * @returns {import("../review/session.mjs").Contender[]}
   */
  const contenders = (ranges) => [
    { name: "Bare Node", args: [beside("bare.cjs")], call: ["echo", review(ranges)] },
    {
      name: "SDK baseline",
      args: [beside("baseline.mjs")],
      env,
      call: ["thinking_validation", review(ranges)],
    },
    { name: "Athena review", args: [BIN, "serve"], env, call: ["thinking_validation", review(ranges)] },
    { name: "Athena think", args: [BIN, "serve"], env, call: ["think", think(ranges)] },
    // PAL refuses a prompt of 50 ranges.
    ...(args.includes("--no-pal") || ranges > 5 ? [] : [pal(mock.url, ranges)]),
  ];
  console.log(`Node ${execFileSync(NODE, ["--version"], { encoding: "utf8" })}`);
  await race(contenders(5), { rounds: 1, calls: 200 });
  const cold = await race(contenders(5), { rounds: 15, calls: 1 });
  const warm = await race(contenders(5), { rounds: 7, calls: 200 });
  const large = await race(contenders(50), { rounds: 3, calls: 100 });
  mock.close();

  table(
    [
      "",
      "Spawn to tools/list, ms",
      "First call, ms",
      "Warm call, ms",
      "MiB after 200",
      "Warm, 50 ranges, ms",
    ],
    contenders(5).map(({ name }, at) => [
      name,
      cold[at].start,
      cold[at].first,
      warm[at].warm,
      warm[at].memory,
      large[at]?.warm ?? "refused",
    ]),
  );
  table(
    ["Ratio", ""],
    [
      ["Start, to bare Node", against(cold[2].start / cold[0].start, 1.6)],
      ["First review, to the baseline", against(cold[2].first / cold[1].first, 0.5)],
      ["Warm review, to the baseline", against(warm[2].warm / warm[1].warm, 0.5)],
      ["Warm think, to the baseline", against(warm[3].warm / warm[1].warm, 0.25)],
      ["Memory, to the baseline", against(warm[2].memory / warm[1].memory, 0.5)],
      ["Warm review of 50 ranges, to the baseline", large[2].warm / large[1].warm],
    ],
  );
}
