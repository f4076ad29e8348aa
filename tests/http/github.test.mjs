// `github:` roots on the Worker, against a mock of GitHub's API that serves a real git repository.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { folder, scrubbed } from "../support/athena.mjs";
import { mockProvider } from "../support/provider.mjs";
import { startWorker } from "../support/worker.mjs";
import { call } from "./support.mjs";

const GITHUB_TOKEN = "github-token-0123456789";
const user = (up) => `import { total } from "${up}src/cart.js";\ntotal([]);\n`;
const USERS = [
  ...Array.from({ length: 80 }, (_, number) => `uses/u${number}.js`),
  `uses/${"é".repeat(70)}.js`,
];
const checkout = folder({
  "src/cart.js": "// The cart.\nexport function total(items) {\n  return items.length;\n}\n",
  "docs/a #1?.md": "\ufeffOne\r\nTwo\r\n",
  ".env": "PASSWORD=in-the-repository\n",
  ...Object.fromEntries(USERS.map((file) => [file, user("../")])),
});
symlinkSync(".env", join(checkout, "link.txt"));
const gitEnv = { ...scrubbed(), PATH: process.env.PATH };
const git = (...args) => execFileSync("git", args, { cwd: checkout, env: gitEnv, stdio: "pipe" });
git("init", "--initial-branch=fix/cart");
git("add", ".");
git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=First");

function tree(sha, recursive) {
  const rows = git("ls-tree", "-z", "--long", ...(recursive ? ["-r", "-t"] : []), sha).toString();
  const entries = [...rows.matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]*)/g)];
  return entries.map(([, mode, type, sha, size, path]) => ({
    mode,
    type,
    sha,
    path,
    size: Number(size) || 0,
  }));
}

let requests, faults;
beforeEach(() => {
  [requests, faults] = [[], {}];
});

function answer({ pathname, searchParams }, response) {
  const [, top, , repo, ...rest] = decodeURIComponent(pathname).split("/");
  const [route, subject] = [rest[0] === "git" ? rest.splice(0, 2)[1] : rest.shift(), rest.join("/")];
  if (faults.limited) return response.writeHead(403, { "x-ratelimit-remaining": "0" }).end();
  if (top === "download")
    return response.end(git("archive", "--format=tar.gz", "--prefix=acme-shop/", "HEAD"));
  if (repo === "absent" || route === faults.missing) return response.writeHead(404).end();
  if (route === "commits") return response.end(git("rev-parse", "--verify", subject));
  if (route === "contents") return response.end(git("show", `${searchParams.get("ref")}:${subject}`));
  if (route === "tarball") return response.writeHead(302, { location: `${api}/download/x` }).end();
  const truncated = faults.huge && searchParams.has("recursive");
  response.end(
    JSON.stringify({ tree: truncated ? [] : tree(subject, searchParams.has("recursive")), truncated }),
  );
}

const github = createServer((request, response) => {
  requests.push({ url: request.url, authorization: request.headers.authorization });
  const about = /^\/repos\/\w+\/(open|secret)$/.exec(request.url);
  try {
    if (about) response.end(JSON.stringify({ private: about[1] === "secret" }));
    else answer(new URL(request.url, api), response);
  } catch {
    response.writeHead(422).end();
  }
});
await once(github.listen(0, "127.0.0.1").unref(), "listening");
const api = `http://127.0.0.1:${github.address().port}`;
const mock = await mockProvider();
const settings = {
  ATHENA_GITHUB_API_URL: api,
  ATHENA_GITHUB_TOKEN: GITHUB_TOKEN,
  ATHENA_GITHUB_REPOS: "Acme/*",
};
const server = await startWorker({ env: { ...mock.env, ...settings } });
after(server.close);

const TOTAL = { file: "src/cart.js", symbol: "total" };
const review = (root, analysisTargets = [TOTAL], maxFacts = 0) =>
  call(server, "thinking_validation", {
    thinking: "Sum the prices",
    projectContext: { projectRoot: `github:${root}`, analysisTargets },
    maxFacts,
  });

test("targets are read at the ref, and credential files and links are not", async () => {
  const others = ["docs/a #1?.md", ".env", "link.txt", "gone.js", "../x.js"].map((file) => ({ file }));
  const { sources } = (await review("acme/secret@fix/cart", [TOTAL, ...others])).structuredContent;
  assert.deepEqual(
    sources.map((source) => source.status),
    ["read", "read", "refused", "refused", "missing", "refused"],
  );
  assert.match(mock.prompt(), /3\| {3}return items.length;[\s\S]*1\| One\n2\| Two\n/);
  assert.doesNotMatch(mock.prompt(), /in-the-repository/);
  assert.equal(requests.length, 4);
});

test("a private repository that is not listed looks like one that does not exist", async () => {
  const [secret, absent] = [await review("other/secret"), await review("other/absent")];
  assert.ok(secret.isError);
  assert.equal(secret.content[0].text.replace("other/secret", "other/absent"), absent.content[0].text);
  assert.equal(requests.length, 2);
  assert.equal((await review("other/open")).structuredContent.status, "reviewed");
});

test("the whole repository is searched within the free plan's 50 requests", async () => {
  const { facts } = (await review("acme/secret", [TOTAL], 100)).structuredContent;
  assert.deepEqual(facts.dependents.map(({ file }) => file).sort(), USERS.toSorted());
  assert.ok(requests.length < 20, `${requests.length} requests`);
  const downloads = requests.filter(({ url }) => url.startsWith("/download"));
  assert.deepEqual(downloads, [{ url: "/download/x", authorization: undefined }]);
});

test("what could not be searched is unknown, and the review goes on", async () => {
  for (const fault of [{ missing: "tarball" }, { huge: true }]) {
    [requests, faults] = [[], fault];
    const { status, facts, sources } = (await review("acme/secret", [TOTAL], 100)).structuredContent;
    assert.deepEqual([status, sources[0].status], ["reviewed", "read"]);
    assert.match(facts.unknown.join(), /could not be|not searched/);
    assert.ok(requests.length <= 36);
  }
});

test("a failure names its cause, and no model is paid", async () => {
  const asked = mock.requests.length;
  assert.match((await review("acme/secret@nope")).content[0].text, /no ref nope/);
  assert.match((await review("acme/secret@../../x")).content[0].text, /github:owner\/repo@ref/);
  faults.limited = true;
  assert.match((await review("acme/secret")).content[0].text, /rate limit/);
  assert.equal(mock.requests.length, asked);
});
