// Starts the built product as a user would, with a scrubbed environment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "pkg/bin/athena.js");

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "athena-test-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds `files`, an object from path to content. */
export function folder(files = {}) {
  const root = mkdtempSync(join(scratch, "f"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

/** An environment with its own home, no env file, and no `claude` on PATH. */
export function scrubbed(settings = {}) {
  const home = folder({ "empty.env": "" });
  const own = { ATHENA_HOME: join(home, "athena"), ATHENA_ENV_FILE: join(home, "empty.env") };
  return { PATH: join(home, "bin"), HOME: home, ...own, ...settings };
}

/** Runs the command to its end. */
export async function cli(
  args,
  { env, cwd = folder(), input = "", node = process.execPath, bin = BIN } = {},
) {
  const child = spawn(node, [bin, ...args], { cwd, env: scrubbed(env) });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const [status] = await once(child, "close");
  return { status, ...output };
}

/** A bare MCP client on stdio. Any line of stdout that is not JSON throws. */
export function stdio({ env, cwd = folder(), args = [BIN, "serve"], command = process.execPath } = {}) {
  const child = spawn(command, args, { cwd, env: scrubbed(env), stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const waiting = new Map();
  const unasked = [];
  let lastId = 0;
  child.stdin.on("error", () => {});
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    const waiter = waiting.get(message.id);
    waiting.delete(message.id);
    if (waiter) waiter.resolve(message);
    else unasked.push(message);
  });
  child.on("close", () => {
    for (const waiter of waiting.values()) waiter.reject(new Error("the server exited"));
  });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      send({ id: lastId, method, params });
    });
  return {
    child,
    /** Notifications, and replies that no `request` waits for. */
    unasked,
    send,
    request,
    initialize: (protocolVersion = "2025-06-18") =>
      request("initialize", {
        protocolVersion,
        capabilities: {},
        clientInfo: { name: "test", version: "1" },
      }),
    /** The MCP result of a tool. */
    async call(name, args = {}) {
      const reply = await request("tools/call", { name, arguments: args });
      if (reply.error) throw new Error(reply.error.message);
      return reply.result;
    },
    close() {
      child.stdin.end();
      return exited;
    },
  };
}

/** Waits until `condition` gives something true, and gives that. */
export async function until(condition, milliseconds = 20_000) {
  for (const end = Date.now() + milliseconds; Date.now() < end; ) {
    const value = await condition();
    if (value) return value;
    await new Promise((wake) => setTimeout(wake, 10));
  }
  throw new Error(`never happened: ${condition}`);
}
