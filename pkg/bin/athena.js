#!/usr/bin/env node
// The build joins node/command.js and all that it requires, since each file would slow the start.
require("../wasm/command.cjs");
