// A call that is stopped is an error, and the next call works.
import assert from "node:assert/strict";
import test from "node:test";
import { until } from "../support/athena.mjs";
import { mockProvider } from "../support/provider.mjs";
import { sandbox } from "./support.mjs";

test("a call past the memory limit traps, and the next one works", async (t) => {
  const mock = await mockProvider();
  const athena = sandbox({ host: mock.url, env: mock.env, "memory-mib": 40, concurrency: 1 });
  t.after(() => athena.close());
  await assert.rejects(athena.call("think", { prompt: "x ".repeat(12e6) }), /memory limit of 40 MiB/);
  assert.equal((await athena.call("think", { prompt: "Why?" })).structuredContent.answer, "Use a queue.");
});

test("a call past the time limit is stopped with its request, and the next one works", async (t) => {
  const mock = await mockProvider({ delay: 600_000 });
  const athena = sandbox({ host: mock.url, env: mock.env, seconds: 3, concurrency: 1 });
  t.after(() => athena.close());
  await assert.rejects(athena.call("think", { prompt: "Why?" }), /time limit of 3s/);
  await until(() => mock.abandoned === 1);
  assert.deepEqual((await athena.request("ping")).result, {});
});

test("the calls of a batch wait for the model together", async (t) => {
  const mock = await mockProvider({ answer: () => until(() => mock.requests.length === 3 && "All here.") });
  const athena = sandbox({ host: mock.url, env: mock.env });
  t.after(() => athena.close());
  const params = { name: "think", arguments: { prompt: "Why?" } };
  const batch = ["a", "b", "c"].map((id) => ({ jsonrpc: "2.0", id, method: "tools/call", params }));
  athena.child.stdin.write(`${JSON.stringify(batch)}\n`);
  const replies = await until(() => athena.unasked[0], 200_000);
  assert.deepEqual(
    replies.map(({ result }) => result.structuredContent.answer),
    Array(3).fill("All here."),
  );
});

test("Athena's own timeout drops a request that hangs", async (t) => {
  const mock = await mockProvider({ delay: 600_000 });
  const athena = sandbox({ host: mock.url, env: { ...mock.env, ATHENA_TIMEOUT_MS: 1000 } });
  t.after(() => athena.close());
  assert.match(
    (await athena.call("think", { prompt: "Why?" })).content[0].text,
    /ATHENA_TIMEOUT_MS|timed out|within/,
  );
  await until(() => mock.abandoned >= 1);
});

test("invalid settings are an error that names each", async (t) => {
  const athena = sandbox({ env: { ATHENA_LEVEL: "most", ATHENA_TOOLS: "hammer" } });
  t.after(() => athena.close());
  const { error } = await athena.request("ping");
  assert.match(error.message, /ATHENA_LEVEL/);
  assert.match(error.message, /ATHENA_TOOLS/);
});
