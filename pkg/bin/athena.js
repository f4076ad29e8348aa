#!/usr/bin/env node
// CommonJS, because Node's module loader would add a tenth to the start.
const { host, loadCore } = require("../node/host.js");
const { terminal, exit } = require("../node/terminal.js");

const listener = {
  /** @type {typeof import("../node/listener.js").listen} */
  listen: (...args) => require("../node/listener.js").listen(...args),
};

loadCore()
  .runCommand(host, terminal, listener, JSON.stringify([process.argv.slice(2), process.env]))
  .then(exit);
