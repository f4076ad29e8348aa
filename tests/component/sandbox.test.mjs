// What the host library grants, and what it does not.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { folder } from "../support/athena.mjs";
import { mockProvider } from "../support/provider.mjs";
import { HOST_EXAMPLES, PROJECT, plan, sandbox, serveArguments } from "./support.mjs";

const text = (result) => result.content[0].text;
const listing = (root) => readdirSync(root, { recursive: true }).sort();

function start(t, options) {
  const athena = sandbox(options);
  t.after(() => athena.close());
  return athena;
}

test("nothing is granted by default", async (t) => {
  const mock = await mockProvider();
  const athena = start(t, { env: mock.env });
  const read = await athena.call(
    "thinking_validation",
    plan(["src/price.ts"], { projectRoot: folder(PROJECT) }),
  );
  assert.match(text(read), /outside the folders that the component was granted/);
  assert.match(text(await athena.call("think", { prompt: "Why?" })), /not granted this host/);
  assert.equal(mock.requests.length, 0);
});

test("no file outside the grant is read", async (t) => {
  const root = folder({
    "app/a.ts": "export const inside = 1;\n",
    "app-private/b.ts": "export const outside = 1;\n",
  });
  const [app, other] = [join(root, "app"), join(root, "app-private")];
  symlinkSync("a.ts", join(app, "alias.ts"));
  symlinkSync("../app-private/b.ts", join(app, "relative.ts"));
  symlinkSync(join(other, "b.ts"), join(app, "absolute.ts"));
  symlinkSync("../app-private", join(app, "linked"));
  symlinkSync("loop.ts", join(app, "loop.ts"));
  const mock = await mockProvider();
  // Athena's own setting allows the parent, so only the grant stands in the way.
  const athena = start(t, {
    project: app,
    host: mock.url,
    env: { ...mock.env, ATHENA_ALLOWED_DIRS: `${root},${app}` },
  });

  const outside = [
    "../app-private/b.ts",
    join(other, "b.ts"),
    "relative.ts",
    "absolute.ts",
    "linked/b.ts",
    "loop.ts",
  ];
  const { sources } = (await athena.call("thinking_validation", plan(["alias.ts", ...outside])))
    .structuredContent;
  assert.deepEqual(
    sources.filter(({ status }) => status === "read").map(({ file }) => file),
    ["a.ts"],
  );
  assert.equal(sources.length, 1 + outside.length);
  assert.match(mock.prompt(), /const inside/);

  for (const projectRoot of [other, root, join(app, "linked")]) {
    const result = await athena.call(
      "thinking_validation",
      plan(["b.ts", "app-private/b.ts"], { projectRoot }),
    );
    assert.match(text(result), /outside the folders that the component was granted/, projectRoot);
  }
  assert.doesNotMatch(JSON.stringify(mock.requests), /const outside/);
});

test("a link does not disguise a credential file", async (t) => {
  const project = folder({ ...PROJECT, ".env": "MOCK=1\n" });
  symlinkSync("../.env", join(project, "src/settings.ts"));
  const result = await start(t, { project }).call(
    "thinking_validation",
    plan(["src/price.ts", "src/settings.ts"]),
  );
  assert.match(
    result.structuredContent.sources.find(({ status }) => status === "refused").reason,
    /credential/,
  );
});

test("only the granted host is reached, even by a redirect", async (t) => {
  const [granted, other] = [await mockProvider(), await mockProvider()];
  const groq = { GROQ_BASE_URL: other.url, GROQ_API_KEY: "gsk-mock-0123456789", GROQ_MODEL_DEFAULT: "mock" };
  const athena = start(t, { host: granted.url, env: { ...granted.env, ...groq } });
  assert.equal((await athena.call("think", { prompt: "Why?" })).structuredContent.answer, "Use a queue.");
  assert.match(
    text(await athena.call("think", { prompt: "Why?", provider: "groq" })),
    /not granted this host/,
  );

  granted.answer = (_, response) => {
    response.writeHead(307, { location: `${other.url}/chat/completions` }).end();
  };
  assert.equal((await athena.call("think", { prompt: "Why?" })).isError, true);
  assert.equal(other.requests.length, 0);

  const both = start(t, { host: [granted.url, other.url], env: { ...granted.env, ...groq } });
  await both.call("think", { prompt: "Why?", provider: "groq" });
  assert.equal(other.requests.length, 1);
});

test("with no writable folder, a review says that it was not saved", async (t) => {
  const result = await start(t, { project: folder(PROJECT) }).call(
    "thinking_validation",
    plan(["src/price.ts"]),
  );
  assert.equal(result.structuredContent.sessionId, undefined);
  assert.match(result.structuredContent.warnings.join(), /not saved/);
  assert.match(text(result), /not saved/);
});

test("sessions and memory go to the writable folder, and the project is untouched", async (t) => {
  const [project, state] = [folder(PROJECT), join(folder(), "state")];
  const before = listing(project);
  const athena = start(t, { project, state });
  const { sessionId } = (await athena.call("thinking_validation", plan(["src/price.ts"]))).structuredContent;
  const saved = await athena.call("quicksave", { summary: "Prices are whole cents." });
  assert.ok(!saved.isError, text(saved));

  const later = start(t, { project, state });
  assert.equal(
    (await later.call("session_management", { action: "get", sessionId })).structuredContent.total,
    1,
  );
  assert.match(text(await later.call("smart_search", { query: "cents" })), /Prices are whole cents/);
  assert.deepEqual(listing(project), before);
  assert.equal(statSync(state).mode & 0o777, 0o700);
  const asProject = await athena.call("thinking_validation", plan(["a"], { projectRoot: "/athena" }));
  assert.match(text(asProject), /projectRoot \/athena is refused/);
});

test("calls at once lose no review of a session", async (t) => {
  const athena = start(t, { project: folder(PROJECT), state: folder(), concurrency: 4 });
  const review = (n) => ({
    ...plan(["src/price.ts"]),
    thinking: "Add a discount. ".repeat(n * 50 + 1),
    sessionId: "one",
  });
  await Promise.all(Array.from({ length: 20 }, (_, n) => athena.call("thinking_validation", review(n))));
  const session = await athena.call("session_management", { action: "get", sessionId: "one" });
  assert.equal(session.structuredContent.total, 20);
});

test("a wrong grant stops the start, and says why", () => {
  const project = folder(PROJECT);
  const state = folder();
  for (const [options, why] of [
    [{ project: join(project, "gone") }, /gone: No such file/],
    [{ project, state: join(project, "state") }, /must lie apart from a project/],
    [{ state, cache: join(state, "code") }, /must lie apart from the cache/],
    [{ host: "*" }, /not a host/],
    [{ wasm: join(project, "src/price.ts") }, /price\.ts: /],
  ]) {
    const { status, stderr } = spawnSync(join(HOST_EXAMPLES, "serve"), serveArguments(options), {
      encoding: "utf8",
    });
    assert.equal(status, 2);
    assert.match(stderr, why);
  }
});
