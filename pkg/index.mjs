// The library for browsers and other hosts without Node's modules.
import { open } from "./library.mjs";
import * as core from "./wasm/athena.mjs";
import { filesOver, httpOver, timers } from "./web.mjs";

export { AthenaError } from "./library.mjs";

/** @type {Promise<unknown> | undefined} */
let loaded;

/** @type {typeof import("./index.d.mts").createAthena} */
export async function createAthena({ env, files, fetch = globalThis.fetch, wasm } = {}) {
  // A second load would replace the memory under the first one's objects.
  loaded ??= core.default({ module_or_path: wasm ?? new URL("./wasm/athena_bg.wasm", import.meta.url) });
  await loaded.catch((error) => {
    loaded = undefined;
    throw error;
  });
  const project = files && filesOver(files);
  const place = JSON.stringify({ workingDir: project?.root });
  return open(core, { place, timers, http: httpOver(fetch), files: project?.files }, env, false);
}
