// The parser's own wasm module, which is large, and so is loaded when a call first needs it.
const fs = require("node:fs");
const path = require("node:path");

function load() {
  const bytes = fs.readFileSync(path.join(__dirname, "../wasm/syntax.wasm"));
  return new WebAssembly.Instance(new WebAssembly.Module(bytes));
}

module.exports = { load };
