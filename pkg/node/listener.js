// An HTTP server that hands every request to the core.
const { once } = require("node:events");
const { createServer } = require("node:http");
const { Queue } = require("./queue.js");

/** Longer than the idle time of clients and load balancers, so that they are the ones to close. */
const KEEP_ALIVE_MS = 75_000;
const BACKLOG = 1024;

/** One request and its response. Bytes from the core are valid only until a method returns. */
class Exchange {
  /**
   * @param {import("node:http").IncomingMessage} request
   * @param {import("node:http").ServerResponse} response
   */
  constructor(request, response) {
    this.request = request;
    this.response = response;
  }

  /** @returns {import("../host.d.ts").Source<Uint8Array>} */
  body() {
    const { request } = this;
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
  }

  /**
   * @param {number} status
   * @param {string} headers a JSON list of pairs
   */
  head(status, headers) {
    this.response.writeHead(status, JSON.parse(headers).flat());
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    return this.response.write(Buffer.from(bytes)) || once(this.response, "drain");
  }

  /** @param {Uint8Array} bytes */
  end(bytes) {
    this.response.end(Buffer.from(bytes));
  }

  fail() {
    this.response.destroy();
  }
}

/**
 * Gives the port once the server is listening.
 * @param {string} host
 * @param {number} port
 * @param {(exchange: Exchange, head: string) => { free(): void }} handle freeing its result stops the work
 */
async function listen(host, port, handle) {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const headers = Object.entries(request.headers).map(([name, value]) => [name, String(value)]);
    const head = JSON.stringify([request.method, request.url, request.socket.remoteAddress, headers]);
    const running = handle(new Exchange(request, response), head);
    response.once("close", () => running.free());
  });
  await once(server.listen(port, host, BACKLOG), "listening");
  return /** @type {import("node:net").AddressInfo} */ (server.address()).port;
}

module.exports = { listen };
