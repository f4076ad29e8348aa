// Installs and drives athena-agent, the Python memory server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT, scrubbed } from "../../tests/support/athena.mjs";

export const PEER = "athena-agent 10.0.6";
const PACKAGES = join(ROOT, "target/bench/athena-agent");

/** Its local search needs none of its dependencies. Gives Python's path, or nothing with a message. */
export function installPeer() {
  try {
    const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], {
      encoding: "utf8",
    }).trim();
    const install = [
      "-m",
      "pip",
      "install",
      "--quiet",
      "--disable-pip-version-check",
      "--no-deps",
      "--target",
      PACKAGES,
      PEER.replace(" ", "=="),
    ];
    if (!existsSync(join(PACKAGES, "athena"))) execFileSync(python, install, { stdio: ["ignore", 2, 2] });
    return python;
  } catch {
    console.log(`${PEER} is skipped: it needs python3 with pip.\n`);
  }
}

/**
 * Starts it with no index.
 * @param {string} python
 * @param {string} root
 */
export async function startPeer(python, root) {
  for (const state of [".athena", ".agent/state"])
    rmSync(join(root, state), { recursive: true, force: true });
  const own = { PATH: process.env.PATH, PYTHONPATH: PACKAGES, ATHENA_ROOT: root, ATHENA_SEARCH_CACHE: "off" };
  const child = spawn(python, [join(ROOT, "bench/memory/peer.py")], {
    cwd: root,
    env: scrubbed(own),
    stdio: ["pipe", "pipe", "ignore"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  if ((await lines.next()).value !== "ready") throw new Error(`${PEER} did not start`);
  return {
    /**
     * @param {string} query
     * @returns {Promise<{wall: number, cpu: number, paths: string[]}>}
     */
    async search(query) {
      child.stdin.write(`${query}\n`);
      return JSON.parse((await lines.next()).value);
    },
    close() {
      child.stdin.end();
      return once(child, "exit");
    },
  };
}
