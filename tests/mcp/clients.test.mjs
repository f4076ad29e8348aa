// The official clients, which also check every result against its output schema.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BIN, folder, ROOT, scrubbed } from "../support/athena.mjs";
import { CART, everyCall } from "../support/calls.mjs";
import { mockProvider } from "../support/provider.mjs";

const mock = await mockProvider();
after(mock.close);

function job() {
  const cwd = folder({ "cart.js": CART });
  return { command: process.execPath, args: [BIN], env: scrubbed(mock.env), cwd, calls: everyCall(cwd) };
}

function check({ calls }, { tools, results }) {
  assert.deepEqual(tools.toSorted(), calls.map(([name]) => name).toSorted());
  results.forEach((result, index) => {
    assert.ok(!result.isError && result.structuredContent, `${calls[index][0]}: ${result.content[0].text}`);
    if (index < 5) assert.equal(result.structuredContent.status, "reviewed");
  });
}

const modern = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
for (const [name, Client, Transport, options] of [
  ["TypeScript 1.x", Client1, Transport1],
  ["TypeScript 2.x", Client2, Transport2],
  ["TypeScript 2.x in revision 2026-07-28", Client2, Transport2, modern],
]) {
  test(`${name} lists and calls every tool`, async (t) => {
    const { calls, ...server } = job();
    const client = new Client({ name: "test", version: "1" }, options);
    await client.connect(new Transport(server));
    t.after(() => client.close());
    if (options) assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
    const tools = (await client.listTools()).tools.map((tool) => tool.name);
    const results = [];
    for (const [name, args] of calls) results.push(await client.callTool({ name, arguments: args }));
    check({ calls }, { tools, results });
  });
}

test("Python lists and calls every tool", async () => {
  const work = job();
  const python = promisify(execFile)(join(ROOT, "target/python/bin/python"), [
    join(ROOT, "tests/mcp/client.py"),
  ]);
  python.child.stdin.end(JSON.stringify(work));
  check(work, JSON.parse((await python).stdout));
});
