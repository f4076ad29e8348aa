// The library for browsers and other hosts without Node's modules.
import { open } from "./library.mjs";
import * as core from "./wasm/athena.mjs";
import { filesOver, httpOver, timers } from "./web.mjs";

export { AthenaError } from "./library.mjs";

/** @type {Promise<unknown> | undefined} */
let loaded;

/** @param {import("./index.d.mts").Wasm} wasm a module that imports nothing */
async function instantiate(wasm) {
  if (wasm instanceof WebAssembly.Module) return WebAssembly.instantiate(wasm);
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  const bytes = isAddress ? await (await fetch(wasm)).arrayBuffer() : wasm;
  return (await WebAssembly.instantiate(bytes)).instance;
}

/** @type {typeof import("./index.d.mts").createAthena} */
export async function createAthena({ env, files, fetch = globalThis.fetch, wasm, parser } = {}) {
  // A second load would replace the memory under the first one's objects.
  loaded ??= core.default({ module_or_path: wasm ?? new URL("./wasm/athena_bg.wasm", import.meta.url) });
  await loaded.catch((error) => {
    loaded = undefined;
    throw error;
  });
  const project = files && filesOver(files);
  const place = JSON.stringify({ workingDir: project?.root });
  const load = () => instantiate(parser?.() ?? new URL("./wasm/syntax.wasm", import.meta.url));
  return open(
    core,
    { place, timers, http: httpOver(fetch), files: project?.files, parser: { load } },
    env,
    false,
  );
}
