// Runs one suite, or all of them: each file of suites/ exports `run(args)`.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";

const all = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(".mjs", ""));
const [suite, ...args] = process.argv.slice(2);
if (suite && !all.includes(suite)) {
  console.error(`There is no suite ${suite}. There are: ${all.join(", ")}.`);
  process.exit(2);
}
for (const name of suite ? [suite] : all) {
  console.log(`\n## ${name}\n`);
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}\n`);
  await (await import(`./suites/${name}.mjs`)).run(args);
}
