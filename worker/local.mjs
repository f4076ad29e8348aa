// Runs a Worker's bundle in workerd on loopback, with the bindings of wrangler.json.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";

const BUNDLE = fileURLToPath(new URL("build/bundle", import.meta.url));

/** @type {typeof import("./wrangler.json")} */
const config = JSON.parse(readFileSync(new URL("wrangler.json", import.meta.url), "utf8"));

/**
 * @param {object} options
 * @param {Record<string, string>} options.variables
 * @param {number} [options.port] 0 takes a free one
 * @param {string} [options.state] the folder that keeps KV; without one it is forgotten
 * @param {string} [options.bundle] a folder with `entry.js` and its wasm
 * @param {(line: string) => void} options.log
 */
export async function runLocally({ variables, port = 0, state, bundle = BUNDLE, log }) {
  const wasm = readdirSync(bundle).filter((name) => name.endsWith(".wasm"));
  const runtime = new Miniflare(
    convertV4MiniflareOptions({
      name: config.name,
      modulesRoot: bundle,
      modules: [
        { type: "ESModule", path: join(bundle, "entry.js") },
        ...wasm.map((name) => ({ type: /** @type {const} */ ("CompiledWasm"), path: join(bundle, name) })),
      ],
      compatibilityDate: config.compatibility_date,
      // Cloudflare routes only a Worker's own names to it. Here any name could lead to this port.
      bindings: { ATHENA_ALLOWED_HOSTS: "localhost", ...variables },
      kvNamespaces: config.kv_namespaces.map(({ binding }) => binding),
      ratelimits: Object.fromEntries(
        config.ratelimits.map(({ name, ...limit }) => [name, /** @type {any} */ (limit)]),
      ),
      resourcePersistencePath: state,
      // Miniflare's own port is a proxy, which would hide a client that hangs up.
      unsafeDirectSockets: [{ host: "127.0.0.1", port }],
      host: "127.0.0.1",
      port: 0,
      cf: false,
      handleStructuredLogs: ({ message }) => log(message),
    }),
  );
  try {
    const { origin } = await runtime.unsafeGetDirectURL(config.name);
    return { origin, runtime };
  } catch (error) {
    await runtime.dispose().catch(() => {});
    throw error;
  }
}
