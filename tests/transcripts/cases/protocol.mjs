import { inline, validate } from "../code.mjs";

const clientInfo = { name: "test", version: "1" };
const failed = { isError: true };

export default {
  "the handshake and the lists": [
    {
      message: ["initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo }],
      expect: { protocolVersion: "2025-06-18", serverInfo: { name: "athena" } },
    },
    { message: ["tools/list"], expect: { tools: [{ name: "thinking_validation" }, { name: "think" }] } },
  ],
  "a wrong message is a JSON-RPC error": [
    { message: ["tools/lost"], expect: { code: -32601 } },
    { call: ["hammer", {}], expect: { code: -32602 } },
    { call: ["think", [1]], expect: { code: -32602 } },
  ],
  "a wrong argument is named, and no model is asked": [
    { call: ["think", { prompt: " " }], expect: failed, says: /prompt is required/ },
    { call: validate({ urgency: "now" }), expect: failed, says: /urgency/ },
    { call: validate({ maxFacts: -1 }), expect: failed, says: /maxFacts/ },
    { call: validate({ provider: "oracle" }), expect: failed, says: /oracle/ },
    {
      call: validate({
        projectContext: { analysisTargets: [{ file: "a.ts", content: "a\n", startLine: 9, endLine: 4 }] },
      }),
      expect: failed,
      says: /a\.ts/,
    },
    {
      call: validate({
        projectContext: inline(Object.fromEntries(Array.from({ length: 501 }, (_, n) => [`${n}.ts`, "a"]))),
      }),
      expect: failed,
      says: /at most 500 targets/,
    },
  ],
};
