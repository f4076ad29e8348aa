// An HTTP server that hands every request to the core.
const { once } = require("node:events");
const { createServer } = require("node:http");
const { Queue } = require("./queue.js");

/** Longer than the idle time of clients and load balancers, so that they are the ones to close. */
const KEEP_ALIVE_MS = 75_000;
const BACKLOG = 1024;

/**
 * @param {import("node:http").IncomingMessage} request
 * @param {import("node:http").ServerResponse} response
 * @returns {import("../listener.d.ts").Exchange}
 */
function exchange(request, response) {
  return {
    body() {
      /** @type {Queue<Uint8Array>} */
      const queue = new Queue(
        // What is left is thrown away, so that a client that is still sending can read its refusal.
        () => request.removeAllListeners("data").resume(),
        () => request.resume(),
      );
      request.on("data", (chunk) => queue.push(chunk) || request.pause());
      request.on("end", () => queue.push(null));
      request.on("error", (error) => queue.push(error));
      return queue;
    },
    respond(head, whole) {
      const [status, headers] = JSON.parse(head);
      response.writeHead(status, headers.flat());
      if (whole) response.end(Buffer.from(whole));
    },
    write: (bytes) => response.write(Buffer.from(bytes)) || once(response, "drain"),
    end: (failed) => (failed ? response.destroy() : response.end()),
  };
}

/**
 * Gives the port once the server is listening.
 * @param {string} host
 * @param {number} port
 * @param {import("../listener.d.ts").Handler} handle
 */
async function listen(host, port, handle) {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const headers = Object.entries(request.headers).map(([name, value]) => [name, String(value)]);
    const head = JSON.stringify([request.method, request.url, request.socket.remoteAddress, headers]);
    const running = handle(exchange(request, response), head);
    response.once("close", () => running.free());
  });
  await once(server.listen(port, host, BACKLOG), "listening");
  return /** @type {import("node:net").AddressInfo} */ (server.address()).port;
}

module.exports = { listen };
