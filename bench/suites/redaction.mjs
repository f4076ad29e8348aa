// What the redactor masks in real code, where nearly every mask is a false one that damages a review.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { folder, ROOT, stdio } from "../../tests/support/athena.mjs";
import { mockProvider } from "../../tests/support/provider.mjs";
import { table } from "../measure.mjs";

const SOURCE = /\.(rs|py|go|java|rb|php|cs|c|h|cpp|ts|js|mjs)$/;
const MOST_FILES = 1500;

/** @param {string[]} args folders of source; `--show` prints each masked line */
export async function run(args) {
  const named = args.filter((arg) => arg !== "--show");
  const usual = [
    join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src"),
    join(ROOT, "tests/node_modules"),
    join(ROOT, "target/python/lib"),
  ];
  const mock = await mockProvider();
  const server = stdio({ env: mock.env, cwd: folder() });
  const rows = [];
  for (const root of named.length
    ? named
    : usual.filter((root) => statSync(root, { throwIfNoEntry: false }))) {
    const all = readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((name) => SOURCE.test(name))
      .sort();
    const sample = all
      .filter((_, index) => index % Math.ceil(all.length / MOST_FILES) === 0)
      .map((name) => join(root, name));
    let [files, lines, masks] = [0, 0, 0];
    for (const file of sample.filter((file) => statSync(file).isFile() && statSync(file).size < 200_000)) {
      const context = readFileSync(file, "utf8");
      const result = await server.call("think", { prompt: "Review", context });
      const masked = result.structuredContent.redactions ?? 0;
      [files, lines, masks] = [files + 1, lines + context.split("\n").length, masks + masked];
      const shown = masked && args.includes("--show") ? mock.prompt().split("\n") : [];
      for (const line of shown.filter((line) => line.includes("[REDACTED]")))
        console.log(`${file}: ${line.trim().slice(0, 140)}`);
      mock.requests.length = 0;
    }
    rows.push([
      root.split("/").slice(-2).join("/"),
      String(files),
      String(lines),
      String(masks),
      (masks / lines) * 100_000,
    ]);
  }
  await server.close();
  mock.close();
  table(["Source", "Files", "Lines", "Masks", "Masks in 100,000 lines"], rows);
}
