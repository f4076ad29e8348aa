// Node's connections to a provider.
import assert from "node:assert/strict";
import { test } from "node:test";
import { stdio } from "../support/athena.mjs";
import { mockProvider } from "../support/provider.mjs";

test("a connection is kept, and one that the server has given up costs no answer", async (t) => {
  const sockets = [];
  const answer = (_, response) => {
    sockets.push(response.socket);
    return sockets.length === 3 ? void response.destroy() : "So.";
  };
  const mock = await mockProvider({ answer });
  const athena = stdio({ env: mock.env });
  t.after(() => athena.close().then(mock.close));
  for (let call = 0; call < 3; call++) {
    assert.equal((await athena.call("think", { prompt: "Why?" })).structuredContent?.answer, "So.");
  }
  assert.deepEqual([sockets.length, new Set(sockets).size], [4, 2]);
});

test("a new connection that closes with no answer is an error, and is not asked again", async (t) => {
  const mock = await mockProvider({ answer: (_, response) => void response.destroy() });
  const athena = stdio({ env: mock.env });
  t.after(() => athena.close().then(mock.close));
  assert.match((await athena.call("think", { prompt: "Why?" })).content[0].text, /could not reach/);
  assert.equal(mock.requests.length, 1);
});
