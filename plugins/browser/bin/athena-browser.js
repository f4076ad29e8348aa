#!/usr/bin/env node
const path = require("node:path");

if (!require("node:fs").existsSync(path.join(__dirname, "../build/node"))) {
  console.error("athena-browser is not built yet. In the checkout, run: ./dev build plugins/browser");
  process.exit(2);
}

const { host } = require("#build/node/host.js");
const { terminal, exit } = require("#build/node/terminal.js");
const { loadWasm } = require("#build/node/wasm.js");
const { Driver } = require("../node/driver.js");
const core = require("#build/wasm/browser.cjs");

const listener = {
  /** @type {typeof import("#build/node/listener.js").listen} */
  listen: (...args) => require("#build/node/listener.js").listen(...args),
};
const driver = new Driver();

/** @param {number} status */
const finish = (status) => driver.leave().finally(() => exit(status));
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.once(signal, () => finish(128 + require("node:os").constants.signals[signal]));
}

loadWasm(path.join(__dirname, "../build/wasm/browser_bg.wasm"), (module) => core.initSync({ module }));
core
  .runBrowser(host, terminal, listener, driver, JSON.stringify([process.argv.slice(2), process.env]))
  .then(finish);
