// Runs Workers side by side in one bare workerd.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";

const workerPackage = createRequire(new URL("../../worker/package.json", import.meta.url));

/**
 * @param {string} source
 * @param {string} folder gets `entry.js`
 */
export function bundle(source, folder) {
  return workerPackage("esbuild").build({
    entryPoints: [source],
    outfile: join(folder, "entry.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker"],
    external: ["cloudflare:*"],
  });
}

/**
 * @param {string} home holds a folder for each Worker's bundle, under its name
 * @param {Record<string, Record<string, string>>} workers the variables of each
 * @param {string} kvAddress
 */
export async function workerd(home, workers, kvAddress) {
  const date = workerPackage("./wrangler.json").compatibility_date;
  const services = Object.entries(workers).map(([name, variables]) => {
    const wasm = readdirSync(join(home, name)).filter((file) => file.endsWith(".wasm"));
    const modules = wasm.map((file) => `, (name = "${file}", wasm = embed "${name}/${file}")`);
    const texts = Object.entries(variables).map(
      ([key, text]) => `, (name = "${key}", text = ${JSON.stringify(text)})`,
    );
    return `(name = "${name}", worker = (compatibilityDate = "${date}",
      modules = [(name = "entry.js", esModule = embed "${name}/entry.js")${modules.join("")}],
      bindings = [(name = "SESSIONS", kvNamespace = "kv")${texts.join("")}]))`;
  });
  const sockets = Object.keys(workers).map(
    (name) => `(name = "${name}", address = "127.0.0.1:0", service = "${name}")`,
  );
  const config = join(home, "workerd.capnp");
  writeFileSync(
    config,
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (sockets = [${sockets}], services = [${services},
      (name = "kv", external = (address = "${kvAddress}", http = ())),
      (name = "internet", network = (allow = ["local"]))]);`,
  );
  const child = spawn(workerPackage("workerd").default, ["serve", config, "--control-fd=3"], {
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  process.on("exit", () => child.kill("SIGKILL"));
  /** @type {Record<string, string>} */
  const urls = {};
  for await (const line of createInterface(/** @type {import("node:stream").Readable} */ (child.stdio[3]))) {
    const { socket, port } = JSON.parse(line);
    urls[socket] = `http://127.0.0.1:${port}/mcp`;
    if (Object.keys(urls).length === sockets.length) {
      return { urls, cpu: () => cpuMilliseconds(child.pid), close: () => child.kill("SIGKILL") };
    }
  }
  throw new Error("workerd did not start");
}

/**
 * The user and system time of a process's main thread, on which its requests run. NaN off Linux.
 * @param {number | undefined} pid
 */
function cpuMilliseconds(pid) {
  if (process.platform !== "linux") return Number.NaN;
  return Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
}
