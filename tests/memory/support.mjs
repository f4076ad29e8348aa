import assert from "node:assert/strict";
import { folder, stdio } from "../support/athena.mjs";

export const LOGS = ".context/memories/session_logs";

/** A server in `root`, closed when the test ends. */
export async function serve(t, root = folder(), env = {}) {
  const server = stdio({ cwd: root, env });
  t.after(server.close);
  await server.initialize();
  const use = async (tool, args) => {
    const result = await server.call(tool, args);
    assert.ok(!result.isError, result.content[0].text);
    return result.structuredContent;
  };
  const search = async (query, more) => (await use("smart_search", { query, ...more })).results;
  return { ...server, use, search, paths: async (query) => (await search(query)).map((hit) => hit.path) };
}
