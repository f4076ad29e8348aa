// `./dev worker`: the deployable bundle on loopback, with KV in a local folder.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { runLocally } from "./local.mjs";

try {
  const { port } = parseArgs({ options: { port: { type: "string", default: "8787" } } }).values;
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new Error("--port takes a number up to 65535");
  const home = process.env.ATHENA_HOME;
  const { origin } = await runLocally({
    // The core picks out its own settings.
    variables: /** @type {Record<string, string>} */ ({ ...process.env }),
    port: Number(port),
    state: home ? resolve(home, "worker") : fileURLToPath(new URL(".wrangler/state", import.meta.url)),
    log: console.error,
  });
  console.error(`The Worker is listening on ${origin}/mcp`);
  const probe = await fetch(`${origin}/mcp`, {
    headers: { authorization: `Bearer ${process.env.ATHENA_TOKEN}` },
  });
  if (probe.status === 503) console.error((await probe.json()).error.message);
} catch (error) {
  console.error(`./dev worker: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}
