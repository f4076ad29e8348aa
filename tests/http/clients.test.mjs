// The official clients against both servers.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import * as sdk2 from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { folder, until } from "../support/athena.mjs";
import { mockProvider } from "../support/provider.mjs";
import { startNode } from "../support/worker.mjs";
import { call, holdAnswers, inlineReview, MODERN, post, SHELLS, send, subjects } from "./support.mjs";

const INFO = { name: "test", version: "1" };
const authorized = (token) => ({ requestInit: { headers: { authorization: `Bearer ${token}` } } });

async function first(server, Transport = StreamableHTTPClientTransport, url = server.url) {
  const client = new Client(INFO);
  await client.connect(new Transport(new URL(url), authorized(server.token)));
  return { client, callTool: (params, options) => client.callTool(params, undefined, options) };
}

async function second(server, options) {
  const client = new sdk2.Client(INFO, options);
  await client.connect(new sdk2.StreamableHTTPClientTransport(new URL(server.url), authorized(server.token)));
  return { client, callTool: (params, options) => client.callTool(params, options) };
}

const CLIENTS = [
  ["SDK 1", first],
  ["SDK 2", second],
  [`SDK 2 in ${MODERN}`, (server) => second(server, { versionNegotiation: { mode: { pin: MODERN } } })],
];

async function reviewsAndCancels({ client, callTool }, mock) {
  const { tools } = await client.listTools();
  assert.ok(tools.some((tool) => tool.name === "thinking_validation"));
  const params = { name: "thinking_validation", arguments: inlineReview() };
  assert.equal((await callTool(params)).structuredContent.validation.goAhead, true);

  const release = holdAnswers(mock);
  const [asked, abandoned, steps, cancel] = [mock.requests.length, mock.abandoned, [], new AbortController()];
  const slow = callTool(params, { signal: cancel.signal, onprogress: (step) => steps.push(step.message) });
  await until(() => mock.requests.length > asked && steps.some((step) => step.startsWith("Asking")));
  cancel.abort();
  await assert.rejects(slow);
  await until(() => mock.abandoned > abandoned, 9000);
  release();

  assert.equal((await callTool(params, { onprogress() {} })).structuredContent.status, "reviewed");
  await client.close();
}

for (const [shell, start] of SHELLS) {
  describe(shell, () => {
    let mock, server, env;
    before(async () => {
      mock = await mockProvider();
      env = { ...mock.env, ATHENA_HOME: folder() };
      server = await start({ env });
    });
    after(() => server.close());

    for (const [name, connect] of CLIENTS) {
      test(`${name} reviews, hears progress and cancels`, async () => {
        await reviewsAndCancels(await connect(server), mock);
      });
    }

    test("a client with a wrong token is told which credential is wanted", async () => {
      await assert.rejects(first({ ...server, token: "wrong" }), /ATHENA_TOKEN/);
    });

    test("200 reviews run at once, 50 of them on one session, and none is lost", async () => {
      const [asked, release] = [mock.requests.length, holdAnswers(mock)];
      const plans = Array.from({ length: 200 }, (_, number) => `Plan ${number}`);
      const review = (plan, number) =>
        call(server, "thinking_validation", inlineReview(plan, number < 50 ? { sessionId: "shared" } : {}));
      const running = Promise.all(plans.map(review));
      await until(() => mock.requests.length === asked + 200, 120_000);
      release();
      const results = (await running).map((result) => result.structuredContent);
      assert.deepEqual(new Set(results.map((result) => result.status)), new Set(["reviewed"]));

      await server.close();
      server = await start({ env });
      assert.deepEqual((await subjects(server, "shared")).sort(), plans.slice(0, 50).sort());
      const listed = new Map();
      let cursor;
      do {
        const page = (await call(server, "session_management", { action: "list", cursor })).structuredContent;
        for (const session of page.sessions) {
          assert.ok(!listed.has(session.id));
          listed.set(session.id, session.subject);
        }
        cursor = page.cursor;
      } while (cursor);
      assert.deepEqual(
        results.slice(50).map((result) => listed.get(result.sessionId)),
        plans.slice(50),
      );
    });

    test("a deleted session stays deleted after a restart", async () => {
      await call(server, "session_management", { action: "create", sessionId: "a/b:ü" });
      await call(server, "session_management", { action: "delete", sessionId: "a/b:ü" });
      await server.close();
      server = await start({ env });
      await assert.rejects(subjects(server, "a/b:ü"), /not found/);
    });
  });
}

test("the older SSE transport works on the user's own Node, and a stream belongs to its token", async (t) => {
  const mock = await mockProvider();
  const env = { ...mock.env, ATHENA_TOKENS: JSON.stringify([{ name: "other", token: "other-token" }]) };
  const server = await startNode({ env, args: ["--sse"], node: process.env.ATHENA_SYSTEM_NODE || undefined });
  t.after(server.close);
  const sse = `${server.origin}/sse`;
  await reviewsAndCancels(await first(server, SSEClientTransport, sse), mock);

  assert.equal((await send(sse, { method: "GET" })).status, 401);
  const stream = (await fetch(sse, authorized(server.token).requestInit)).body.getReader();
  const next = async () => Buffer.from((await stream.read()).value).toString();
  const url = server.origin + /data: (.*)/.exec(await next())[1];
  const ping = JSON.stringify({ jsonrpc: "2.0", id: 7, method: "ping" }, null, 2);
  assert.equal((await post(server, ping, { url, token: "other-token" })).status, 404);
  assert.equal((await post(server, ping, { url })).status, 202);
  assert.match(await next(), /"id":7,"result":\{\}/);
  await stream.cancel();
  await until(async () => (await post(server, ping, { url })).status === 404);
});
