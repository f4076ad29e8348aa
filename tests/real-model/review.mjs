// Athena against a real model that is far too small to review code. Whatever it replies must come
// back as an error, or as findings that are marked by whether their quotes exist.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { folder, stdio, until } from "../support/athena.mjs";

const [program, weights] = process.argv.slice(2);
const CODE = `export function total(prices) {
  let sum = 0;
  for (let i = 0; i <= prices.length; i++) sum += prices[i];
  return sum;
}
`;
const root = folder({ "cart.js": CODE, "long.js": CODE.repeat(200) });

/** Serves the model until the test ends, and gives its address. */
async function startModel(t, sampling) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const options = {
    model: weights,
    host: "127.0.0.1",
    port,
    threads: 1,
    parallel: 1,
    seed: 1,
    "ctx-size": 4096,
    // The portable build is several times slower with half-precision numbers.
    "cache-type-k": "f32",
    "cache-type-v": "f32",
    "flash-attn": "off",
    ...sampling,
  };
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(program, flags, { stdio: "ignore" });
  t.after(() => server.kill());
  const url = `http://127.0.0.1:${port}`;
  await until(async () => (await fetch(`${url}/health`).catch(() => ({}))).ok, 60_000);
  return `${url}/v1`;
}

/** One call by a new server, with `provider` pointed at the model. */
async function call(t, url, provider, settings, tool, args) {
  const x = provider.toUpperCase();
  const env = {
    [`${x}_BASE_URL`]: url,
    [`${x}_API_KEY`]: "k3y-0123456789-abcdef",
    [`${x}_MODEL_DEFAULT`]: "smollm2",
    ATHENA_WAIT_SECONDS: "0",
    ...settings,
  };
  const athena = stdio({ cwd: root, env });
  await athena.initialize();
  const result = await athena.call(tool, args);
  await athena.close();
  t.diagnostic(result.content[0].text);
  return result;
}

const review = (t, url, settings, file = "cart.js") =>
  call(t, url, "custom", settings, "thinking_validation", {
    thinking: "Ship total() as it is. List its bugs.",
    projectContext: { analysisTargets: [{ file }] },
  });

function assertNoVerdict(result, why) {
  assert.equal(result.isError, true);
  assert.match(result.content[0].text, why);
  assert.equal(result.structuredContent, undefined);
}

test("in each format, a whole answer is read, and one that is cut off is an error", async (t) => {
  const url = await startModel(t);
  for (const provider of ["custom", "openai", "anthropic"]) {
    const ask = (prompt, LLM_MAX_TOKENS) =>
      call(t, url, provider, { LLM_MAX_TOKENS, LLM_TEMPERATURE: "0" }, "think", { prompt });
    const { answer, usage } = (await ask("What is the capital of France?", "200")).structuredContent;
    assert.match(answer, /Paris/);
    assert.ok(usage.inputTokens > 0 && usage.outputTokens > 0);
    assertNoVerdict(await ask("Tell a long story about Paris.", "5"), /cut off/);
  }
});

test("a review is an error, or its findings are verified only if their quotes are real", async (t) => {
  // Left alone, the model repeats one finding until any cap.
  const url = await startModel(t, { "repeat-penalty": 1.3, "repeat-last-n": 256 });
  assertNoVerdict(await review(t, url, { LLM_MAX_TOKENS: "12" }), /cut off.*Raise LLM_MAX_TOKENS/);
  const squeezed = (text) => text.replace(/\s/g, "");
  for (const LLM_TEMPERATURE of ["0.1", "0"]) {
    const result = await review(t, url, { LLM_MAX_TOKENS: "400", LLM_TEMPERATURE });
    if (result.isError) {
      assertNoVerdict(result, /cut off|unreadable/);
      continue;
    }
    const { goAhead, criticalIssues } = result.structuredContent.validation;
    assert.ok(!goAhead || criticalIssues.every((finding) => finding.priority !== "high"));
    for (const { verified, quote, note } of criticalIssues) {
      assert.ok(verified ? squeezed(CODE).includes(squeezed(quote)) : note, quote);
    }
  }
});

test("a prompt that is too long for the model is an error", async (t) => {
  assertNoVerdict(await review(t, await startModel(t), {}, "long.js"), /HTTP 400.*context/);
});
