// Loads a wasm module so that only the functions that run cost anything.
const fs = require("node:fs");
const v8 = require("node:v8");

/** Each flag, and its default. */
const FLAGS = [["--wasm-lazy-validation", "--no-wasm-lazy-validation"]];
// These read the section that `hints/write.js` adds.
if (Number.parseInt(process.versions.v8, 10) <= 13) {
  FLAGS.push(["--experimental-wasm-compilation-hints", "--no-experimental-wasm-compilation-hints"]);
}
// Node 20 optimises so early that it slows the first call, and hashes every module in the hope of
// meeting it again.
if (process.versions.v8.startsWith("11.")) {
  FLAGS.push(["--wasm-tiering-budget=10000000", "--wasm-tiering-budget=1800000"]);
  FLAGS.push(["--no-wasm-native-module-cache-enabled", "--wasm-native-module-cache-enabled"]);
}

/**
 * @template T
 * @param {string} file
 * @param {(module: WebAssembly.Module) => T} instantiate
 */
function loadWasm(file, instantiate) {
  // A resizable buffer is given back at once, not at some later collection.
  const descriptor = fs.openSync(file, "r");
  const { size } = fs.fstatSync(descriptor);
  const buffer = new ArrayBuffer(size, { maxByteLength: size });
  fs.readvSync(descriptor, [new Uint8Array(buffer)]);
  fs.closeSync(descriptor);
  v8.setFlagsFromString(FLAGS.map(([flag]) => flag).join(" "));
  try {
    return instantiate(new WebAssembly.Module(buffer));
  } finally {
    buffer.resize(0);
    // With any flag changed, Node cannot use the compiled code of its own modules.
    v8.setFlagsFromString(FLAGS.map(([, usual]) => usual).join(" "));
  }
}

module.exports = { loadWasm };
