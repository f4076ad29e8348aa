// Proxies and private certificate authorities. It is loaded only when one of their variables is set.
const fs = require("node:fs");
const net = require("node:net");

/** @type {Map<string, import("node:http").Agent>} */
const agents = new Map();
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

/**
 * @param {string} proxy
 * @param {boolean} tunnels
 */
function newAgent(proxy, tunnels) {
  // The address may hold a password, so no error quotes it.
  if (!URL.canParse(proxy) || !/^https?:/i.test(proxy)) {
    throw new Error("HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must be an http:// or https:// address");
  }
  const options = /^https/i.test(proxy) ? trust() : undefined;
  return tunnels
    ? new (require("https-proxy-agent").HttpsProxyAgent)(proxy, { ...options, keepAlive: true })
    : new (require("http-proxy-agent").HttpProxyAgent)(proxy, options);
}

/** @param {string} name */
const variable = (name) => (process.env[name] || process.env[name.toUpperCase()] || "").trim();

/**
 * Whether an entry of NO_PROXY covers a URL: a domain and all below it, an address, or a network.
 * @param {string} entry
 * @param {URL} url
 */
function covers(entry, url) {
  const host = url.hostname.replace(/^\[|\]$/g, "");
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

/**
 * Further options for a request.
 * @param {URL} url
 */
function route(url) {
  const secure = url.protocol === "https:";
  const options = secure ? trust() : undefined;
  const proxy = variable(secure ? "https_proxy" : "http_proxy") || variable("all_proxy");
  // A proxy's localhost is not ours, and code meant for a local model must stay here.
  const direct = `localhost,${variable("no_proxy")}`.toLowerCase().match(/[^\s,]+/g);
  if (!proxy || direct?.some((entry) => covers(entry, url))) return options;
  const key = `${url.protocol}${proxy}`;
  if (!agents.has(key)) agents.set(key, newAgent(proxy.includes("://") ? proxy : `http://${proxy}`, secure));
  return { ...options, agent: agents.get(key) };
}

module.exports = { route };
