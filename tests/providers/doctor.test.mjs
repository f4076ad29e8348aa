// `athena doctor`, and the two tools that report on the configuration.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cli, ROOT } from "../support/athena.mjs";
import { mockProvider } from "../support/provider.mjs";
import { choosing, KEY, recorder, textOf } from "./support.mjs";

const good = await mockProvider();
const bad = await recorder((_, response) => response.writeHead(401).end(`${KEY} is revoked`));
const env = {
  ...good.env,
  ...choosing("groq", bad.url),
  PROVIDER_SELECTION_PRIORITY: "custom, groq, mistral",
  MISTRAL_API_KEY: "your_mistral_api_key_here",
  MISTRAL_MODEL_DEFAULT: "m",
  XAI_API_KEY: KEY,
};
const call = async (tool, env) => JSON.parse((await cli(["call", tool], { env })).stdout);

test("without --live nobody is contacted, and whoever is left out is explained", async () => {
  const { status, stdout } = await cli(["validate-config"], { env });
  assert.equal(status, 0);
  assert.match(stdout, /- custom: mock at 127.0.0.1:\d+ \(default\)\n- groq: .* \(fallback\)/);
  assert.match(stdout, /mistral: skipped, since MISTRAL_API_KEY is a placeholder/);
  assert.match(stdout, /xai has credentials, but is sent nothing/);
  const health = await call("athena_health_check", env);
  assert.match(textOf(health), /custom: ACTIVE[\s\S]*Active providers: 2\nSystem ready: YES/);
  const configuration = await call("validate_configuration_comprehensive", env);
  assert.equal(configuration.structuredContent.valid, true);
  assert.ok(!JSON.stringify([stdout, health, configuration]).includes(KEY));
  assert.equal(good.requests.length + bad.requests.length, 0);
});

test("--live tries each provider once, and says how to mend a failure", async () => {
  const { status, stdout } = await cli(["doctor", "--live"], { env });
  assert.equal(status, 2);
  assert.match(stdout, /- ok +custom: mock answered/);
  assert.match(stdout, /- FAILED +groq: HTTP 401: \[REDACTED\] is revoked\. Check GROQ_API_KEY/);
  assert.deepEqual([good.requests.length, bad.requests.length], [1, 1]);
  assert.equal((await cli(["doctor", "--live"], { env: good.env })).status, 0);
});

test("the sample env file is valid as it stands, and chooses no model", async () => {
  const sample = { ATHENA_ENV_FILE: join(ROOT, ".env.example") };
  const { status, stdout } = await cli(["doctor"], { env: sample });
  assert.equal(status, 0);
  assert.match(stdout, /Reviews give facts only/);
  assert.match(textOf(await call("athena_health_check", sample)), /none: INACTIVE[\s\S]*System ready: NO/);
});

test("settings that cannot work fail, by name", async () => {
  const invalid = await cli(["doctor"], { env: { DEFAULT_LLM_PROVIDER: "openai", ATHENA_LEVEL: "x" } });
  assert.equal(invalid.status, 2);
  assert.match(invalid.stderr, /ATHENA_LEVEL[\s\S]*OPENAI_API_KEY is not set/);
  const absent = await cli(["doctor"], { env: { ATHENA_BACKEND: "claude-code" } });
  assert.equal(absent.status, 2);
  assert.match(absent.stdout, /claude CLI was not found/);
});
