// What memory sends to a provider, which is nothing until it is asked to.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder } from "../support/athena.mjs";
import { mockProvider } from "../support/provider.mjs";
import { serve } from "./support.mjs";

const KEY = `ghp_${"aB3dE6gH9".repeat(4)}`;
const NOTES = {
  "docs/pets.md": `The puppy is fed at noon, with ${KEY}`,
  "docs/cars.md": "The engine is oiled at noon",
};

function embeddings(body, response) {
  const vector = (text) => [/dog|puppy/, /car|engine/].map((topic) => Number(topic.test(text)));
  const data = body.input.map((text, index) => ({ index, embedding: vector(text) }));
  response.setHeader("content-type", "application/json").end(JSON.stringify({ data }));
}

async function provider(t, answer) {
  const mock = await mockProvider({ answer });
  t.after(mock.close);
  return mock;
}

test("with a model but no embedding model, no note and no query leaves", async (t) => {
  const mock = await provider(t);
  const server = await serve(t, folder(NOTES), mock.env);
  const result = await server.call("smart_search", { query: "latest news today at noon", web: true });
  assert.match(result.content[0].text, /vector: off.*ATHENA_EMBEDDING_MODEL[\s\S]*web_search: off/);
  assert.equal((await server.use("health_check")).vector_api.status, "OFF");
  assert.deepEqual(mock.requests, []);
});

test("vectors find a synonym, and each text is sent once, redacted", async (t) => {
  const mock = await provider(t, embeddings);
  const root = folder(NOTES);
  const env = { ...mock.env, ATHENA_EMBEDDING_MODEL: "tiny", ATHENA_HOME: folder() };
  const sent = () => mock.requests.splice(0).flatMap((request) => request.body.input);
  const hits = await (await serve(t, root, env)).search("dog");
  assert.deepEqual(
    hits.map((hit) => [hit.path, hit.source]),
    [["docs/pets.md", "vector"]],
  );
  assert.deepEqual(sent(), ["dog", NOTES["docs/cars.md"], "The puppy is fed at noon, with [REDACTED]"]);

  writeFileSync(join(root, "docs/cars.md"), "The engine is new");
  const restarted = await serve(t, root, env);
  assert.deepEqual(await restarted.paths("dog"), ["docs/pets.md"]);
  assert.deepEqual(sent(), ["dog", "The engine is new"]);
  assert.deepEqual((await restarted.use("health_check")).vector_api, {
    status: "PASS",
    dims: 2,
    model: "tiny",
  });
});

test("a failing channel is reported, and the others still answer", async (t) => {
  const mock = await provider(t, (_, response) => void response.writeHead(401).end("{}"));
  const server = await serve(t, folder(NOTES), { ...mock.env, ATHENA_EMBEDDING_MODEL: "tiny" });
  const { results, meta } = await server.use("smart_search", { query: "noon", rerank: true });
  assert.equal(results.length, 2);
  for (const channel of ["vector", "rerank"]) assert.match(meta.channels[channel], /^failed: .*401/s);
  assert.equal((await server.use("health_check")).overall, "FAIL");
});

test("rerank lets the model reorder the hits, and says so when there is none", async (t) => {
  const mock = await provider(t, () => ({ order: [2] }));
  const root = folder(NOTES);
  const server = await serve(t, root, mock.env);
  const plain = await server.paths("noon");
  assert.deepEqual(
    (await server.search("noon", { rerank: true })).map((hit) => hit.path),
    plain.toReversed(),
  );
  assert.ok(mock.prompt().includes("puppy") && !mock.prompt().includes(KEY));
  const alone = await (await serve(t, root)).use("smart_search", { query: "noon", rerank: true });
  assert.match(alone.meta.channels.rerank, /^off: no model/);
});
