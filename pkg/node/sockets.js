// Connections for the core's HTTP client, kept open between requests.
const net = require("node:net");
const { hostOf } = require("./url.js");
const { Queue, readingInto } = require("./queue.js");

/** Under the five seconds after which many servers close an idle connection. */
const IDLE_MS = 4000;
const MOST_IDLE = 64;
/** A kept connection that fails this soon, with no answer, was closing before the request came. */
const STALE_MS = 1000;

/** @type {typeof import("./proxy.js") | undefined} */
const network = Object.keys(process.env).some((name) =>
  /^((https?|all)_proxy|node_extra_ca_certs)$/i.test(name),
)
  ? require("./proxy.js")
  : undefined;

/** @type {Link[]} */
let idle = [];

/** One connection, which carries one request at a time. */
class Link {
  /** @type {Queue<Uint8Array> | undefined} */
  queue;
  /** @type {net.Socket | undefined} */
  socket;
  /** @type {Uint8Array | undefined} */
  unsent;
  /** @type {(() => void) | undefined} */
  stopOpening;
  idleSince = 0;
  /** @type {{bytes: Uint8Array, at: number} | undefined} a request on a kept connection, until its answer starts */
  unanswered;

  /**
   * @param {URL} url
   * @param {URL} [proxy]
   */
  constructor(url, proxy) {
    this.url = url;
    this.proxy = proxy;
    this.open();
  }

  open() {
    const { url, proxy } = this;
    if (network && proxy && url.protocol === "https:") {
      this.stopOpening = network.tunnel(proxy, url, (outcome) =>
        outcome instanceof Error ? this.receive(outcome) : this.dial(url, outcome),
      );
    } else {
      this.dial(proxy ?? url);
    }
  }

  /**
   * @param {URL} url
   * @param {net.Socket} [socket] a tunnel that leads there
   */
  dial(url, socket) {
    const host = hostOf(url);
    const options = { host, onread: readingInto((chunk) => this.receive(chunk)) };
    const secure = () => ({ socket, servername: net.isIP(host) ? undefined : host, ...network?.trust() });
    const opened =
      url.protocol === "https:"
        ? require("node:tls").connect({ ...options, ...secure(), port: Number(url.port || 443) })
        : net.connect({ ...options, port: Number(url.port || 80) });
    this.socket = opened;
    /** @param {Error} [error] */
    const end = (error) => opened === this.socket && this.receive(error ?? null);
    // Node ignores `onread` inside a tunnel.
    if (socket) opened.on("data", (chunk) => this.receive(chunk) || opened.pause());
    // A model may think in silence for longer than a firewall remembers the connection.
    opened.setNoDelay().setKeepAlive(true, 30_000);
    opened
      .on("error", end)
      .on("end", end)
      .on("close", () => end());
    if (this.unsent) this.write(this.unsent);
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    this.unsent = this.socket ? undefined : bytes;
    if (this.idleSince) this.unanswered = { bytes, at: Date.now() };
    this.socket?.write(bytes);
  }

  /** @param {Uint8Array | Error | null} item */
  receive(item) {
    const { unanswered } = this;
    this.unanswered = undefined;
    if (unanswered && !(item instanceof Uint8Array) && Date.now() - unanswered.at < STALE_MS) {
      this.socket?.destroy();
      [this.socket, this.idleSince, this.unsent] = [undefined, 0, unanswered.bytes];
      this.open();
      return true;
    }
    if (this.queue) return this.queue.push(item);
    this.close();
    return true;
  }

  close() {
    idle = idle.filter((link) => link !== this);
    this.unanswered = undefined;
    this.stopOpening?.();
    this.socket?.destroy();
  }

  rest() {
    [this.queue, this.idleSince] = [undefined, Date.now()];
    this.socket?.resume().unref();
    if (idle.push(this) > MOST_IDLE) idle[0].close();
  }
}

/** @param {string} origin */
function takeIdle(origin) {
  while (idle.length > 0 && Date.now() - idle[0].idleSince > IDLE_MS) idle[0].close();
  const at = idle.findLastIndex((link) => link.url.origin === origin && link.socket?.writable);
  const [link] = at < 0 ? [] : idle.splice(at, 1);
  link?.socket?.ref();
  return link;
}

/** @type {{address: string, url: URL, proxy?: URL, route: string} | undefined} */
let latest;

/** @param {string} address */
function plan(address) {
  const url = new URL(address);
  const proxy = network?.proxyFor(url);
  const forwarder = url.protocol === "https:" ? undefined : proxy;
  const headers = [["host", url.host]];
  if (url.username) headers.push(["authorization", require("./proxy.js").basic(url)]);
  if (network && forwarder?.username) headers.push(["proxy-authorization", network.basic(forwarder)]);
  const target = (forwarder ? url.origin : "") + url.pathname + url.search;
  return { address, url, proxy, route: JSON.stringify([target, headers]) };
}

/** @type {import("../host.d.ts").Sockets["connect"]} */
function connect(address) {
  if (latest?.address !== address) latest = plan(address);
  const link = takeIdle(latest.url.origin) ?? new Link(latest.url, latest.proxy);
  /** @type {Queue<Uint8Array>} */
  const queue = new Queue(
    () => link.queue === queue && link.close(),
    () => link.socket?.resume(),
  );
  link.queue = queue;
  return {
    route: latest.route,
    write: (bytes) => link.write(bytes.slice()),
    next: () => queue.next(),
    // Whatever else has come would be read as the answer to the next request.
    keep: () => queue.isEmpty() && link.rest(),
    close: queue.close,
  };
}

module.exports = { connect };
