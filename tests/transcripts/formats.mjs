// One mock that answers in whichever wire format its path asks for.
import { mockProvider } from "../support/provider.mjs";

const STREAMS = {
  "/messages": (text) => [
    { type: "message_start", message: { model: "mock", usage: { input_tokens: 100 } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 20 } },
    { type: "message_stop" },
  ],
  "/responses": (text) => [
    { type: "response.output_text.delta", output_index: 0, content_index: 0, delta: text },
    {
      type: "response.completed",
      response: {
        model: "mock",
        status: "completed",
        output: [{ type: "message", content: [{ type: "output_text", text }] }],
        usage: { input_tokens: 100, output_tokens: 20 },
      },
    },
  ],
  ":streamGenerateContent": (text) => [
    {
      candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20 },
    },
  ],
};

/** `reset(reply)` sets the next answers: text, JSON, or a function that writes the response. */
export async function mockFormats() {
  let reply;
  const mock = await mockProvider({
    answer(_, response) {
      if (typeof reply === "function") return void reply(response);
      const text = typeof reply === "string" ? reply : JSON.stringify(reply ?? "unexpected");
      const path = Object.keys(STREAMS).find((part) => response.req.url.includes(part));
      if (!path) return text;
      const frame = (event) =>
        `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
      response.setHeader("content-type", "text/event-stream").end(STREAMS[path](text).map(frame).join(""));
    },
  });
  for (const name of ["ANTHROPIC", "OPENAI", "GOOGLE"]) {
    mock.env[`${name}_BASE_URL`] = mock.url;
    mock.env[`${name}_API_KEY`] = `mock-${name}-0123456789`;
    mock.env[`${name}_MODEL_DEFAULT`] = "mock";
  }
  mock.reset = (next) => {
    reply = next;
    mock.requests.length = 0;
  };
  return mock;
}
