// What the prompt for a real commit holds, and how large it is beside the files around the change.
//
//   node bench/accuracy/prompts.mjs CHECKOUT...
import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { folder, stdio } from "../../tests/support/athena.mjs";
import { mockProvider } from "../../tests/support/provider.mjs";
import { against, median, table } from "../measure.mjs";
import { startServer, symbolsOf } from "./lsp.mjs";
import { open, run } from "./sources.mjs";

const COMMITS = 30;
/** The protocol's numbers for methods, constructors and functions. */
const FUNCTIONS = [6, 9, 12];
const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });

/** The innermost named function around each changed line, as the language's server sees it. */
async function changedFunctions(server, root, file) {
  const renames = run(root, "git", "show", "--format=", "--name-status", "--diff-filter=R").split("\n");
  const old = renames.filter((line) => line.endsWith(`\t${file}`)).map((line) => line.split("\t")[1]);
  const hunks = run(root, "git", "show", "--format=", "-U0", "--", file, ...old).matchAll(
    /^@@ \S+ \+(\d+)(?:,(\d+))?/gm,
  );
  const lines = [...hunks].flatMap(([, start, count = 1]) =>
    Array.from({ length: count }, (_, at) => start - 1 + at),
  );
  return server.within(file, async (text) => {
    const functions = (await symbolsOf(server, file)).filter(
      (it) => FUNCTIONS.includes(it.kind) && !/callback|^</.test(it.name),
    );
    const around = (line) =>
      functions.findLast(({ range }) => range.start.line <= line && line <= range.end.line);
    const changed = [...new Set(lines.map(around))].filter(Boolean);
    return changed.map(({ range }) => text.split("\n").slice(range.start.line, range.end.line + 1));
  });
}

async function measure(checkout) {
  const root = folder();
  run(root, "git", "clone", "--shared", resolve(checkout), ".");
  const { language } = open(root);
  const mock = await mockProvider();
  const athena = stdio({ env: mock.env });
  await athena.initialize();
  // Outlines need no types, so the server is shown an empty project and one file at a time.
  const server = await startServer({ ...language, readsDisk: false }, root, folder());
  /** @type {{size: number, share: number, floor: number, held: boolean[]}[]} */
  const commits = [];
  for (const commit of run(root, "git", "rev-list", "--no-merges", "--min-parents=1", "HEAD")
    .trim()
    .split("\n")) {
    const names = run(root, "git", "show", "--format=", "--name-only", commit).trim().split("\n");
    if (!names.some((file) => language.pattern.test(file))) continue;
    run(root, "git", "checkout", "--force", "--detach", commit);
    const touched = names.filter((file) => existsSync(join(root, file)));
    const projectContext = { projectRoot: root, diff: run(root, "git", "show", "--format=", commit) };
    const thinking = run(root, "git", "show", "--no-patch", "--format=%s", commit);
    await athena.call("thinking_validation", { thinking, projectContext });
    const prompt = mock.prompt();
    const { facts } = (
      await athena.call("thinking_validation", { thinking, projectContext, maxFacts: 10_000 })
    ).structuredContent;
    const around = new Set([...touched, ...facts.dependents.map((it) => it.file)]);
    const whole = [...around].reduce((sum, file) => sum + tokens(readFileSync(join(root, file), "utf8")), 0);
    const held = [];
    let least = tokens(prompt.slice(0, prompt.search(/^<athena:/m)));
    for (const file of touched.filter((file) => language.pattern.test(file))) {
      for (const lines of await changedFunctions(server, root, file)) {
        least += tokens(lines.join("\n"));
        held.push(lines.every((line) => prompt.includes(line.trim())));
        if (!held.at(-1))
          console.error(
            `not whole: ${commit.slice(0, 8)} ${file} ${lines[0].trim()} (${lines.length} lines)`,
          );
      }
    }
    commits.push({ size: tokens(prompt), share: tokens(prompt) / whole, floor: least / whole, held });
    if (commits.length === COMMITS) break;
  }
  server.stop();
  await athena.close();
  mock.close();
  const held = commits.flatMap((it) => it.held);
  return [
    basename(checkout),
    language.name,
    `${commits.filter((it) => it.held.every(Boolean)).length} of ${commits.length}`,
    `${held.filter(Boolean).length} of ${held.length}`,
    median(commits.map((it) => it.size)),
    against(median(commits.map((it) => it.share)), 0.1),
    median(commits.map((it) => it.floor)).toFixed(2),
  ];
}

const rows = [];
for (const checkout of process.argv.slice(2)) rows.push(await measure(checkout));
table(
  [
    "Checkout",
    "Language",
    "Commits held whole",
    "Changed functions held whole",
    "Median prompt, tokens",
    "Median share",
    "Instructions and changed functions alone",
  ],
  rows,
);
