// A Chat Completions endpoint on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

/** The least value that a portable JSON Schema allows, with an approving tone. */
export function sample(schema) {
  if (schema.enum) return schema.enum[0];
  if (schema.type === "object") {
    return Object.fromEntries(
      Object.entries(schema.properties).map(([name, field]) => [name, sample(field)]),
    );
  }
  return { array: [], string: "Looks sound.", boolean: true, number: 80, integer: 80 }[schema.type];
}

/** An approval in the shape that the request asks for, or plain text where it asks for none. */
export function approval(body) {
  const schema = body.response_format?.json_schema?.schema;
  return schema ? sample(schema) : "Use a queue.";
}

/**
 * `answer(body, response)` gives the reply's text or JSON. It may instead write to `response` and
 * give nothing. `env` points Athena at the mock.
 */
export async function mockProvider({ answer = approval, delay = 0, keep = true } = {}) {
  const mock = { requests: [], abandoned: 0, answer, delay };
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const body = JSON.parse(Buffer.concat(chunks).toString());
    if (keep) mock.requests.push({ url: request.url, headers: request.headers, body });
    response.on("close", () => {
      if (!response.writableEnded) mock.abandoned++;
    });
    if (mock.delay) await sleep(mock.delay, undefined, { ref: false });
    const reply = await mock.answer(body, response);
    if (reply !== undefined)
      respond(body, response, typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1", 1024), "listening");
  server.unref();
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return Object.assign(mock, {
    url,
    env: { DEFAULT_LLM_PROVIDER: "custom", CUSTOM_BASE_URL: url, CUSTOM_MODEL_DEFAULT: "mock" },
    /** All the text of the latest request's messages. */
    prompt: () =>
      mock.requests
        .at(-1)
        .body.messages.map((message) => message.content)
        .join("\n"),
    close: () => server.close().closeAllConnections(),
  });
}

function respond(body, response, content) {
  const usage = { prompt_tokens: 100, completion_tokens: 20 };
  if (!body.stream) {
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ model: "mock", choices, usage }));
    return;
  }
  const events = [
    { model: "mock", choices: [{ index: 0, delta: { role: "assistant", content } }] },
    { model: "mock", choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage },
  ];
  const stream = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  response.setHeader("content-type", "text/event-stream").end(`${stream}data: [DONE]\n\n`);
}
