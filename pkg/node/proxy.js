// Proxies and private certificate authorities. It is loaded only when one of their variables is set.
const fs = require("node:fs");
const net = require("node:net");
const { hostOf } = require("./url.js");

/** @type {{ secureContext?: import("node:tls").SecureContext } | undefined} */
let trusted;

/** Node reads this variable only as it starts, which is before an env file can set it. */
function trust() {
  const file = process.env.NODE_EXTRA_CA_CERTS;
  if (!trusted && file && fs.existsSync(file)) {
    const secureContext = require("node:tls").createSecureContext();
    // The `ca` option would replace the usual authorities.
    secureContext.context.addCACert(fs.readFileSync(file));
    trusted = { secureContext };
  }
  return trusted;
}

/** @param {string} name */
const variable = (name) => (process.env[name] || process.env[name.toUpperCase()] || "").trim();

/**
 * Whether an entry of NO_PROXY covers a URL: a domain and all below it, an address, or a network.
 * @param {string} entry
 * @param {URL} url
 */
function covers(entry, url) {
  const host = hostOf(url);
  const [network, bits] = entry.split("/");
  if (bits && net.isIP(network) && net.isIP(network) === net.isIP(host)) {
    const [subnet, family] = [new net.BlockList(), net.isIPv6(host) ? "ipv6" : "ipv4"];
    subnet.addSubnet(network, Number(bits), /** @type {net.IPVersion} */ (family));
    return subnet.check(host, /** @type {net.IPVersion} */ (family));
  }
  const domain = entry.replace(/^\*?\./, "");
  const port = url.port || (url.protocol === "https:" ? 443 : 80);
  const names = [host, url.hostname, `${url.hostname}:${port}`];
  return entry === "*" || names.some((name) => `.${name}`.endsWith(`.${domain}`));
}

/** @param {URL} url */
function proxyFor(url) {
  const proxy = variable(url.protocol === "https:" ? "https_proxy" : "http_proxy") || variable("all_proxy");
  // A proxy's localhost is not ours, and code meant for a local model must stay here.
  const direct = `localhost,${variable("no_proxy")}`.toLowerCase().match(/[^\s,]+/g);
  if (!proxy || direct?.some((entry) => covers(entry, url))) return undefined;
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  // The address may hold a password, so no error quotes it.
  if (!URL.canParse(address) || !/^https?:/i.test(address)) {
    throw new Error("HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must be an http:// or https:// address");
  }
  return new URL(address);
}

/**
 * The user and password of a URL, as a header's value.
 * @param {URL} url
 */
const basic = (url) =>
  `Basic ${Buffer.from(require("node:querystring").unescape(`${url.username}:${url.password}`)).toString("base64")}`;

/**
 * Asks `proxy` for a tunnel to `url`, and gives a function that abandons the attempt.
 * @param {URL} proxy
 * @param {URL} url
 * @param {(outcome: net.Socket | Error) => void} done
 */
function tunnel(proxy, url, done) {
  const client = proxy.protocol === "https:" ? require("node:https") : require("node:http");
  const path = `${url.hostname}:${url.port || 443}`;
  const headers = { host: path, ...(proxy.username && { "proxy-authorization": basic(proxy) }) };
  // The proxy's certificate is for its own name, not for the one in `host`.
  const servername = net.isIP(hostOf(proxy)) ? "" : proxy.hostname;
  const request = client.request(proxy.origin, {
    method: "CONNECT",
    path,
    headers,
    servername,
    agent: false,
    ...trust(),
  });
  request.on("error", done).on("connect", ({ statusCode = 0 }, socket) => {
    if (statusCode >= 200 && statusCode < 300) return done(socket);
    socket.destroy();
    // The core does not retry what was denied.
    const code = statusCode < 500 ? "EACCES" : undefined;
    done(Object.assign(new Error(`HTTP ${statusCode} from the proxy`), { code }));
  });
  request.end();
  return () => request.destroy();
}

module.exports = { basic, proxyFor, trust, tunnel };
