// What each server does with the settings and options that it is started with.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cli, folder, until } from "../support/athena.mjs";
import { startNode, startWorker } from "../support/worker.mjs";
import { call, post, send } from "./support.mjs";

const PING = { jsonrpc: "2.0", id: 1, method: "ping" };
const review = (projectRoot) => ({
  thinking: "Rename it",
  projectContext: { projectRoot, analysisTargets: [{ file: "a.js" }] },
});

test("Node makes a token, keeps it for its owner alone, and prints the client's entry", async () => {
  const env = { ATHENA_TOKEN: "", ATHENA_HOME: folder() };
  const file = join(env.ATHENA_HOME, "http-token");
  const tokens = [];
  for (let run = 0; run < 2; run++) {
    const server = await startNode({ env });
    const entry = JSON.parse(/^\{$[\s\S]*^\}$/m.exec(server.log())[0]).mcpServers.athena;
    assert.equal((await post(server, PING)).status, 401);
    assert.equal(
      (await post(entry, PING, { headers: { authorization: entry.headers.Authorization } })).status,
      200,
    );
    tokens.push(entry.headers.Authorization);
    await server.close();
    writeFileSync(file, `\ufeff${readFileSync(file, "utf8").trim()}\r\n\r\n`);
  }
  assert.equal(tokens[0], tokens[1]);
  assert.equal(statSync(file).mode & 0o077, 0);
});

test("Node reads only its working directory, and --no-auth still checks Host", async (t) => {
  const [cwd, elsewhere] = [folder({ "a.js": "let a;\n" }), folder({ "a.js": "let b;\n" })];
  const server = await startNode({ cwd, args: ["--http", "--no-auth"], env: { ATHENA_TOKEN: "" } });
  t.after(server.close);
  assert.equal(
    (await call(server, "thinking_validation", review(cwd))).structuredContent.sources[0].status,
    "read",
  );
  assert.match(
    (await call(server, "thinking_validation", review(elsewhere))).content[0].text,
    /working directory/,
  );
  assert.equal((await post(server, PING, { headers: { host: "rebound.example.com" } })).status, 403);
  assert.equal((await send(`${server.origin}/sse`, { method: "GET" })).status, 404);

  const taken = await cli(["serve", "--http", "--port", new URL(server.url).port]);
  assert.equal(taken.status, 2);
  assert.match(taken.stderr, /cannot listen .* in use/);
});

test("wrong options and settings stop the start, and no secret is echoed", async () => {
  const tokens = (...entries) => ({ ATHENA_TOKENS: JSON.stringify(entries) });
  const ci = { name: "ci", token: "hunter2" };
  for (const [args, env, cause] of [
    [["--http", "--no-auth", "--host", "0.0.0.0"], {}, /loopback only/],
    [["--http", "--port", "70000"], {}, /--port/],
    [["--port", "0"], {}, /need --http/],
    [["--remote", "http://athena.example.com"], {}, /https/],
    [["--http"], tokens("hunter2"), /ATHENA_TOKENS: entry 1/],
    [["--http"], tokens({ ...ci, levle: "read" }), /ATHENA_TOKENS: entry 1/],
    [["--http"], tokens(ci, { ...ci, name: "other" }), /entry 2 repeats a token/],
    [["--http"], { ATHENA_OAUTH_ISSUER: "https://id.example.com" }, /ATHENA_OAUTH_AUDIENCE/],
  ]) {
    const { status, stderr } = await cli(["serve", ...args], { env });
    assert.equal(status, 2);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /hunter2/);
  }
});

test("the Worker serves nobody without authentication, or with invalid settings", async () => {
  for (const [env, told, logged] of [
    [{ ATHENA_TOKEN: "" }, /no authentication/, /ATHENA_TOKEN/],
    [{ ATHENA_TOKENS: "hunter2" }, /settings are invalid/, /ATHENA_TOKENS: must be/],
  ]) {
    const server = await startWorker({ env });
    try {
      const { status, json } = await post(server, PING);
      assert.equal(status, 503);
      assert.match(json.error.message, told);
      assert.equal((await send(`${server.origin}/health`, { method: "GET" })).status, 200);
      await until(() => logged.test(server.log()));
    } finally {
      await server.close();
    }
  }
});

test("a target that the Worker would need a disk for gets the three ways round that", async (t) => {
  const server = await startWorker();
  t.after(server.close);
  const { isError, content } = await call(server, "thinking_validation", review("/home/ana/shop"));
  assert.ok(isError);
  assert.match(content[0].text, /`content`.*github:owner\/repo@ref.*athena serve --remote/);
});
