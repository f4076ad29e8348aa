// A build step: marks the functions that a start and a first review run, so that V8 compiles them on
// another thread before they are called. Other engines skip the section.
// Usage: write.js MODULE WASM_OPT_FEATURES...
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const core = require("../wasm/athena.cjs");
const { rehearse } = require("./rehearse.js");
const { beforeCode, customSection, functionNames, list } = require("./sections.js");

/** Two bits each, from the lowest: when to compile, the first tier, and the tier to compile ahead. */
const WHEN_CALLED = 0b00_00_01;
const AHEAD = 0b01_01_11;
const PAGE_BYTES = 65536;

const [file, ...features] = process.argv.slice(2);

/**
 * @param {string} program one of Binaryen's
 * @param {string[]} args
 */
const rewrite = (program, ...args) => execFileSync(program, [...features, ...args, file, "-o", file]);

/** For each function, its place among first calls, from 1. It is 0 for one that never ran. */
async function firstCalls() {
  rewrite("wasm-split", "--instrument");
  const exports = /** @type {any} */ (core.initSync({ module: fs.readFileSync(file) }));
  await rehearse(core);
  const size = exports.__write_profile(0, 0);
  const start = exports.memory.grow(Math.ceil(size / PAGE_BYTES)) * PAGE_BYTES;
  exports.__write_profile(start, size);
  // The profile starts with a hash.
  return [...new Uint32Array(exports.memory.buffer, start, size / 4).subarray(2)];
}

async function main() {
  const module = fs.readFileSync(file);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
  const places = await firstCalls();
  // V8 takes the last function first.
  const names = places.map((place, index) => (place ? `ran${900_000 - place}` : `idle${100_000 + index}`));
  const first = imports.filter(({ kind }) => kind === "function").length;
  fs.writeFileSync(file, Buffer.concat([module, functionNames(first, names)]));
  rewrite("wasm-opt", "--reorder-functions-by-name");
  const hints = names.toSorted().map((name) => [name.startsWith("ran") ? AHEAD : WHEN_CALLED]);
  fs.writeFileSync(file, beforeCode(fs.readFileSync(file), customSection("compilationHints", list(hints))));
}

main();
