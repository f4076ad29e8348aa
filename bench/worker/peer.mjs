// The baseline: a Worker on the official TypeScript SDK, in its documented stateless form, that
// lists Athena's tools. Its review asks the model and saves the result. It does less than Athena:
// no redaction, parsing of code, search of decisions, check of quotes, rate limit or log.
import { env } from "cloudflare:workers";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";

const tools = JSON.parse(env.TOOLS).map(({ name, inputSchema, outputSchema, ...rest }) => ({
  name,
  config: {
    ...rest,
    inputSchema: fromJsonSchema(inputSchema),
    outputSchema: outputSchema && fromJsonSchema(outputSchema),
  },
}));
/** What Athena answered to each call, so that both send results of one size and shape. */
const results = JSON.parse(env.RESULTS);

async function review({ thinking, projectContext }) {
  const numbered = (content) => content.split("\n").map((line, index) => `${index + 1}| ${line}`);
  const code = projectContext.analysisTargets.flatMap(({ file, content }) => [file, ...numbered(content)]);
  const messages = [{ role: "user", content: [...code, thinking].join("\n") }];
  const response = await fetch(`${env.CUSTOM_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "mock", stream: true, messages }),
  });
  let [reply, partial] = ["", ""];
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (partial + text).split("\n\n");
    partial = events.pop();
    for (const event of events.filter((event) => event !== "data: [DONE]")) {
      reply += JSON.parse(event.slice("data: ".length)).choices[0].delta.content ?? "";
    }
  }
  const verdict = JSON.parse(reply);
  await env.SESSIONS.put(`peer:${crypto.randomUUID()}`, JSON.stringify({ thinking, verdict }));
}

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "baseline", version: "1.0.0" });
  for (const { name, config } of tools) {
    server.registerTool(name, config, async (args) => {
      if (name === "thinking_validation") await review(args);
      return results[name];
    });
  }
  return server;
});

export default {
  fetch: (request) =>
    request.headers.get("authorization") === `Bearer ${env.ATHENA_TOKEN}`
      ? handler.fetch(request)
      : new Response(null, { status: 401 }),
};
