// Requests through node:http, which starts sooner and costs less a call than fetch.
const { Queue } = require("./queue.js");

/** How long a reply that the core has finished with may take to end, so that its connection is kept. */
const LINGER_MS = 50;

const route = Object.keys(process.env).some((name) =>
  /^((https?|all)_proxy|node_extra_ca_certs)$/i.test(name),
)
  ? require("./proxy.js").route
  : undefined;

/** @type {import("../host.d.ts").Http["send"]} */
function send(method, address, headers, body) {
  const url = new URL(address);
  const client = url.protocol === "https:" ? require("node:https") : require("node:http");
  const request = client.request(url, {
    method,
    headers: Object.fromEntries(JSON.parse(headers)),
    ...route?.(url),
  });
  /** @type {import("node:http").IncomingMessage | undefined} */
  let reply;
  /** @type {Queue<string | Uint8Array>} */
  const queue = new Queue(
    () => {
      if (!reply) request.destroy();
      else if (reply.removeAllListeners("data").resume().complete) return;
      else setTimeout(() => reply?.complete || request.destroy(), LINGER_MS).unref();
    },
    () => reply?.resume(),
  );
  request.on("error", (error) => queue.push(error));
  request.on("response", (response) => {
    reply = response;
    const pairs = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
    queue.push(JSON.stringify([response.statusCode, pairs]));
    response.on("data", (chunk) => queue.push(chunk) || response.pause());
    response.on("end", () => queue.push(null));
    response.on("error", (error) => queue.push(error));
  });
  request.end(Buffer.from(body));
  return queue;
}

module.exports = { send };
