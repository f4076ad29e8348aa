// The SDK baseline: the least that a one-tool server on the official TypeScript SDK must do.
// It checks nothing, redacts nothing and saves nothing.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const target = z.object({ file: z.string(), startLine: z.number(), endLine: z.number() });
const inputSchema = z.object({
  thinking: z.string(),
  projectContext: z.object({ projectRoot: z.string(), analysisTargets: z.array(target) }),
});

const server = new McpServer({ name: "baseline", version: "1" });
server.registerTool("thinking_validation", { description: "Review a plan", inputSchema }, async (args) => {
  const { projectRoot, analysisTargets } = args.projectContext;
  const excerpts = await Promise.all(
    analysisTargets.map(async ({ file, startLine, endLine }) => {
      const lines = (await readFile(join(projectRoot, file), "utf8")).split("\n");
      return `${file}\n${lines.slice(startLine - 1, endLine).join("\n")}`;
    }),
  );
  const messages = [{ role: "user", content: `${args.thinking}\n\n${excerpts.join("\n\n")}` }];
  const response = await fetch(`${process.env.CUSTOM_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "mock", messages }),
  });
  return { content: [{ type: "text", text: (await response.json()).choices[0].message.content }] };
});
await server.connect(new StdioServerTransport());
