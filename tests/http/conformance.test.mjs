// The official conformance suite, in both eras. docs/http.md gives the reasons for what is left out.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, ROOT } from "../support/athena.mjs";
import { MODERN, proxy, SHELLS } from "./support.mjs";

const SUITE = join(ROOT, "worker/node_modules/.bin/conformance");
const BOTH = ["dns-rebinding-protection", "resources-list", "tools-list"];
const APPLY = {
  "2025-11-25": [...BOTH, "ping", "server-initialize"],
  [MODERN]: [
    ...BOTH,
    "caching",
    "http-header-validation",
    "input-required-result-unsupported-methods",
    "input-required-result-validate-input",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
    "server-stateless",
  ],
};
const NEEDS_FIXTURES = /^(tools-call-|resources-(templates-)?read|elicitation-|input-required-|json-schema-)/;
const NOT_OFFERED = /^(prompts-|completion-|logging-|resources-(un)?subscribe|http-custom-header-)/;
const NEEDS_SESSIONS = /^server-(session-|sse-)/;
/** The checks of applicable scenarios that need a fixture tool, or prompts. */
const EXCUSED = [
  "sep-2549-prompts-list-caching-hints",
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
];

/** Each scenario's checks, by its name. */
async function runSuite(url, revision) {
  const output = folder();
  const args = ["server", "--url", url, "--suite", "all", "--spec-version", revision, "--output-dir", output];
  await once(spawn(process.execPath, [SUITE, ...args], { stdio: "ignore" }), "exit");
  const checks = (run) => JSON.parse(readFileSync(join(output, run, "checks.json"), "utf8"));
  return new Map(
    readdirSync(output).map((run) => [/^server-(.*)-\d{4}-\d\d-\d\dT/.exec(run)[1], checks(run)]),
  );
}

for (const [shell, start] of SHELLS) {
  test(`${shell} passes every scenario that applies`, async (t) => {
    const server = await start({ cwd: folder({ ".git/HEAD": "" }) });
    t.after(server.close);
    const { origin } = await proxy(server, { authorization: `Bearer ${server.token}` });
    for (const [revision, applicable] of Object.entries(APPLY)) {
      const scenarios = await runSuite(`${origin}/mcp`, revision);
      for (const name of applicable) {
        const checks = scenarios.get(name);
        assert.ok(
          checks.some(({ status }) => status === "SUCCESS"),
          name,
        );
        const faults = checks.filter(
          ({ id, status }) => /FAILURE|WARNING/.test(status) && !EXCUSED.includes(id),
        );
        assert.deepEqual(faults, [], `${name} in ${revision}`);
      }
      const isExplained = (name) =>
        applicable.includes(name) ||
        [NEEDS_FIXTURES, NOT_OFFERED, NEEDS_SESSIONS].some((kind) => kind.test(name));
      assert.deepEqual(
        [...scenarios.keys()].filter((name) => !isExplained(name)),
        [],
      );
    }
  });
}
