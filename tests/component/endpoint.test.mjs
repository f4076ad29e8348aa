// `wasi:http/incoming-handler`, in wasmtime and in a stock `jco serve`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import test from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { call, holdAnswers, post, postModern, send, toolCall } from "../http/support.mjs";
import { folder, scrubbed, until } from "../support/athena.mjs";
import { mockProvider } from "../support/provider.mjs";
import { TOKEN } from "../support/worker.mjs";
import { HOST_EXAMPLES, JCO, objection, PROJECT, plan, serveArguments, WASM } from "./support.mjs";

async function start(t, command, args, env) {
  // In a group of its own, because jco serves from a child.
  const child = spawn(command, args, {
    env: scrubbed(env),
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
  });
  t.after(() => process.kill(-child.pid));
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log += text;
  });
  const [address] = await until(() => /127\.0\.0\.1:\d+/.exec(log), 200_000);
  return { url: `http://${address}/mcp`, token: TOKEN, log: () => log };
}

const inWasmtime = (t, options) =>
  start(t, join(HOST_EXAMPLES, "serve"), serveArguments({ port: 0, ...options }));

/** jco does not say which port 0 became. */
async function inJco(t, { env }) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return start(t, process.execPath, [JCO, "serve", WASM, "--host", "127.0.0.1", "--port", port], env);
}

for (const [name, serve] of Object.entries({ wasmtime: inWasmtime, jco: inJco })) {
  test(`in ${name}, the official client gets a review, and only with the token`, async (t) => {
    const [mock, project] = [await mockProvider({ answer: objection }), folder(PROJECT)];
    const env = { ...mock.env, ATHENA_TOKEN: TOKEN, ATHENA_ALLOWED_DIRS: project };
    const server = await serve(t, { project, host: mock.url, env });
    const args = plan(["src/price.ts"], { projectRoot: project });

    const refused = await post(server, toolCall("thinking_validation", args), {
      token: "wrong-token-0123456789",
    });
    assert.equal(refused.status, 401);
    assert.match(refused.headers["www-authenticate"], /Bearer/);
    assert.equal(mock.requests.length, 0);

    const client = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
    const { structuredContent } = await client.callTool({ name: "thinking_validation", arguments: args });
    await client.close();
    assert.equal(structuredContent.validation.criticalIssues[0].verified, true);
  });
}

test("with no token configured, or invalid settings, nothing is served", async (t) => {
  for (const env of [{}, { ATHENA_TOKEN: TOKEN, ATHENA_LEVEL: "most" }]) {
    const server = await inWasmtime(t, { env });
    assert.equal((await post(server, toolCall("think", { prompt: "Why?" }))).status, 503);
    assert.equal((await send(server.url.replace("/mcp", "/health"), { method: "GET" })).status, 200);
  }
});

test("a token's level holds, and every granted folder may be read", async (t) => {
  const project = [folder(PROJECT), folder(PROJECT)];
  const reader = { name: "reader", token: "reader-token-0123456789", level: "read" };
  const server = await inWasmtime(t, {
    project,
    env: { ATHENA_TOKEN: TOKEN, ATHENA_TOKENS: JSON.stringify([reader]) },
  });
  const args = plan(["src/price.ts"], { projectRoot: project[1] });
  assert.equal((await call(server, "thinking_validation", args)).structuredContent.sources[0].status, "read");
  assert.equal((await call(server, "thinking_validation", args, { token: reader.token })).isError, true);
});

test("progress is streamed, and hanging up drops the model's request", async (t) => {
  const mock = await mockProvider();
  const server = await inWasmtime(t, {
    project: folder(PROJECT),
    host: mock.url,
    env: { ...mock.env, ATHENA_TOKEN: TOKEN },
  });
  const meta = { progressToken: 1 };
  const { messages } = await postModern(server, "thinking_validation", plan(["src/price.ts"]), { meta });
  assert.equal(messages[0].method, "notifications/progress");
  assert.equal(messages.at(-1).result.structuredContent.status, "reviewed");

  holdAnswers(mock);
  const leave = new AbortController();
  const left = assert.rejects(postModern(server, "think", { prompt: "Why?" }, { signal: leave.signal }));
  await until(() => mock.requests.length === 2);
  leave.abort();
  await left;
  await until(() => mock.abandoned === 1);
});
