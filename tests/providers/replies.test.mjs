// Replies that somebody else's mock writes, and faults on real sockets.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { LLMock } from "@copilotkit/aimock";
import { stdio } from "../support/athena.mjs";
import { approval, choosing, KEY, PLAN, recorder, textOf } from "./support.mjs";

const ANSWER = "Use a queue: 日本語, “quotes” and 😀 survive.";
const aimock = new LLMock({ port: 0, chunkSize: 7 });
aimock.onMessage("Retry the upload", { content: approval() }).onMessage("Why?", { content: ANSWER });
await aimock.start();
after(() => aimock.stop());

const PATHS = {
  openai: "/v1",
  anthropic: "",
  google: "",
  bedrock: "",
  ollama: "",
  azure: "",
  vertex: "",
  openrouter: "/api/v1",
  groq: "/openai/v1",
  mistral: "/v1",
  perplexity: "/v1",
  xai: "/v1",
  qwen: "/v1",
  zai: "/v1",
  custom: "/v1",
};
const everyone = (url, paths = PATHS) =>
  Object.assign(
    { VERTEX_PROJECT_ID: "p", AZURE_API_VERSION: "2024-10-21" },
    ...Object.entries(paths).map(([provider, path]) => choosing(provider, url + path)),
  );

test("aimock's streams are read for every provider", async (t) => {
  const athena = stdio({ env: everyone(aimock.url) });
  t.after(() => athena.close());
  await athena.initialize();
  for (const provider of Object.keys(PATHS)) {
    const thought = await athena.call("think", { prompt: "Why?", provider });
    assert.equal(thought.structuredContent?.answer, ANSWER, textOf(thought));
    const review = await athena.call("thinking_validation", { ...PLAN, provider });
    assert.equal(review.structuredContent?.validation.goAhead, true, textOf(review));
    assert.equal(review.structuredContent.metadata.providerUsed, provider);
  }
});

test("a broken, silent or endless connection gives no verdict, and is closed", async (t) => {
  const elsewhere = await recorder();
  const mock = await recorder();
  const formats = ["custom", "openai", "anthropic", "google", "bedrock", "ollama"];
  const start = async (settings) => {
    const athena = stdio({ env: { ...everyone(mock.url), ...settings } });
    t.after(() => athena.close());
    await athena.initialize();
    return athena;
  };
  const [patient, hasty] = [await start({}), await start({ LLM_TIMEOUT: "500" })];
  const flood = (response) => {
    const chunk = Buffer.alloc(1 << 20, "a");
    response.on("drain", () => response.write(chunk)).write("data: ");
    response.write(chunk);
  };
  for (const [athena, misbehave, expected] of [
    [
      patient,
      (response) => response.write('data: {"a":"\xe6', "latin1", () => response.destroy()),
      /broke off/,
    ],
    [patient, flood, /passed the limit/],
    [patient, (response) => response.writeHead(307, { location: elsewhere.url }).end(), /never followed/],
    [patient, (response) => response.writeHead(401).end(`no such key: ${KEY}`), /key: \[REDACTED\]/],
    [hasty, (response) => response.write(": wait\n\n"), /timed out/],
  ]) {
    const closings = [];
    mock.answer = (_, response) => {
      closings.push(once(response, "close"));
      misbehave(response);
    };
    const ask = (provider) => athena.call("thinking_validation", { ...PLAN, provider });
    for (const result of await Promise.all(formats.map(ask))) {
      assert.equal(result.isError, true);
      assert.match(textOf(result), expected);
      assert.doesNotMatch(JSON.stringify(result), /goAhead/);
    }
    await Promise.all(closings);
  }
  assert.equal(elsewhere.requests.length, 0);
});
