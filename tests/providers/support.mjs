// What the provider tests share.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { sample } from "../support/provider.mjs";

export const KEY = "k3y-0123456789-abcdef";
export const PLAN = { thinking: "Retry the upload three times." };

/** Listens on loopback, and gives the port. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.unref().address().port;
}

/** A server that keeps each request, and leaves the reply to `answer(request, response)`. */
export async function recorder(
  answer = (_, response) => response.writeHead(401).end(),
  create = createServer,
) {
  const mock = { requests: [], answer };
  const server = create(async (incoming, response) => {
    const request = { url: incoming.url, headers: incoming.headers, text: String(await buffer(incoming)) };
    mock.requests.push(request);
    mock.answer(request, response);
  });
  const port = await listen(server);
  return Object.assign(mock, { port, url: `http://127.0.0.1:${port}` });
}

/** Settings that choose `provider`, at `url`. */
export function choosing(provider, url, model = "mock") {
  const x = provider.toUpperCase();
  return { [`${x}_API_KEY`]: KEY, [`${x}_BASE_URL`]: url, [`${x}_MODEL_DEFAULT`]: model };
}

/** A reply to `thinking_validation` that approves. */
export function approval() {
  const path = new URL("../../src/tools/catalog/thinking_validation.reply.json", import.meta.url);
  return JSON.stringify(sample(JSON.parse(readFileSync(path, "utf8"))));
}

export const textOf = (result) => result.content[0].text;
