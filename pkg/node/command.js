// The `athena` command. It is CommonJS, because Node's module loader would add a tenth to the start.
const { host, loadCore } = require("./host.js");
const { terminal, exit } = require("./terminal.js");

// The work is in wasm. Optimising the little JavaScript costs memory, and a compilation that is
// still running can hang Node's exit (nodejs/node#54918). Modules load faster before any flag is set.
require("node:net");
const { setFlagsFromString } = require("node:v8");
setFlagsFromString("--no-turbofan --no-maglev --no-concurrent-sparkplug");
// Left alone, the heap for new objects doubles under steady use, to 128 MiB on Node 24.
setFlagsFromString("--semi-space-growth-factor=1");
// Each thread that compiles wasm takes a core from the start, and keeps its peak of memory.
setFlagsFromString("--wasm-num-compilation-tasks=1");
if (process.versions.v8.startsWith("11.")) {
  setFlagsFromString("--no-wasm-opt --no-wasm-loop-unrolling --no-wasm-loop-peeling");
}

const listener = {
  /** @type {typeof import("./listener.js").listen} */
  listen(...args) {
    // Node's HTTP server is mostly JavaScript.
    setFlagsFromString("--turbofan");
    return require("./listener.js").listen(...args);
  },
};

loadCore()
  .runCommand(host, terminal, listener, JSON.stringify([process.argv.slice(2), process.env]))
  .then(exit);
