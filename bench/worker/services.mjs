// The model and KV, outside workerd as they are in production, so that its CPU time is the Worker's.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const CHARACTERS_A_TOKEN = 4;

/** @param {import("node:http").RequestListener} handle */
async function listen(handle) {
  const server = createServer({ keepAliveTimeout: 600_000 }, handle).unref();
  await once(server.listen(0, "127.0.0.1", 1024), "listening");
  return `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/**
 * Streams `reply` with an event for each token: all at once, or `pause` milliseconds apart.
 * @param {string} reply
 */
export async function model(reply) {
  /** @param {object} choice */
  const event = (choice) => {
    const chunk = { id: "chatcmpl-0123456789", object: "chat.completion.chunk", created: 1, model: "mock" };
    return `data: ${JSON.stringify({ ...chunk, choices: [{ index: 0, finish_reason: null, ...choice }] })}\n\n`;
  };
  const tokens = reply.match(new RegExp(`.{1,${CHARACTERS_A_TOKEN}}`, "gs")) ?? [];
  const events = tokens.map((content) => event({ delta: { content } }));
  const ending = `${event({ delta: {}, finish_reason: "stop" })}data: [DONE]\n\n`;
  const whole = Buffer.from(events.join("") + ending);
  const state = { pause: 0, tokens: tokens.length, url: "" };
  const address = await listen(async (request, response) => {
    await once(request.resume(), "end");
    response.setHeader("content-type", "text/event-stream");
    if (!state.pause) return void response.end(whole);
    for (const text of events) {
      response.write(text);
      await sleep(state.pause);
    }
    response.end(ending);
  });
  return Object.assign(state, { url: `http://${address}/v1` });
}

/** workerd's KV binding speaks HTTP. This one forgets each write, so every session is a new one. */
export function namespace() {
  return listen(async (request, response) => {
    await once(request.resume(), "end");
    response.end(request.method === "GET" ? '{"keys":[],"list_complete":true}' : "");
  });
}
