// Plays a client's first minute against the core, with a model that is only a recording.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { host } = require("../node/host.js");
const { Queue } = require("../node/queue.js");

const CODE = "src/app.rs";
const FILES = [CODE, ".gitignore", "docs/architecture.md"];
const issue = { issue: "It starts twice", priority: "low", file: CODE, quote: "pub struct Athena {" };
const VERDICT = { summary: "Sound", validation: { goAhead: true, confidence: 80, criticalIssues: [issue] } };

/** @type {import("../host.d.ts").Sockets["connect"]} */
function connect() {
  const choices = [{ delta: { content: JSON.stringify(VERDICT) }, finish_reason: "stop" }];
  const event = JSON.stringify({ model: "recording", choices, usage: { prompt_tokens: 1 } });
  const body = `data: ${event}\n\ndata: [DONE]\n\n`;
  const head = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n";
  const reply = Buffer.from(`${head}${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`);
  return { route: '["/",[["host","a"]]]', write() {}, next: async () => reply, keep() {}, close() {} };
}

/** @param {typeof import("../wasm/athena.cjs")} core */
async function rehearse(core) {
  const projectRoot = fs.mkdtempSync(path.join(os.tmpdir(), "athena-"));
  for (const file of FILES) fs.cpSync(path.join(__dirname, "../..", file), path.join(projectRoot, file));
  const env = {
    XDG_CONFIG_HOME: projectRoot,
    ATHENA_HOME: path.join(projectRoot, "home"),
    ATHENA_ALLOWED_DIRS: projectRoot,
    DEFAULT_LLM_PROVIDER: "custom",
    CUSTOM_BASE_URL: "http://localhost/v1",
    CUSTOM_MODEL_DEFAULT: "recording",
  };
  /** @type {Queue<Uint8Array>} */
  const input = new Queue(() => {});
  /** @type {Queue<string>} */
  const output = new Queue(() => {});
  /** @type {import("../host.d.ts").Terminal} */
  const terminal = {
    input: () => input,
    write: (_, bytes) => output.push(Buffer.from(bytes).toString()),
    isTerminal: () => false,
  };
  /**
   * @param {string} method
   * @param {object} params
   */
  const request = async (method, params) => {
    input.push(Buffer.from(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`));
    const reply = await output.next();
    if (!reply?.includes('"result"') || reply.includes('"isError"')) throw new Error(`${method}: ${reply}`);
  };
  // Without its checkout, the core looks for no env file of the person who builds it.
  const place = JSON.stringify({ ...JSON.parse(host.place), installDir: projectRoot });
  core.runCommand({ ...host, place, sockets: { connect } }, terminal, {}, JSON.stringify([["serve"], env]));
  try {
    await request("initialize", { protocolVersion: "2025-06-18" });
    await request("tools/list", {});
    const thinking = "Keep the core single-threaded, and append each session's events to one file.";
    const projectContext = { projectRoot, analysisTargets: [{ file: CODE, startLine: 2, endLine: 40 }] };
    const review = { thinking, maxFacts: 0, projectContext };
    await request("tools/call", { name: "thinking_validation", arguments: review });
    await request("tools/call", { name: "think", arguments: { prompt: thinking, context: thinking } });
  } finally {
    fs.rmSync(projectRoot, { recursive: true });
  }
}

module.exports = { rehearse };
