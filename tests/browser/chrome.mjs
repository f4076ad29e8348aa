// Finds a browser, and starts our server on it.
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { folder, ROOT, stdio } from "../support/athena.mjs";

export const SERVER = join(ROOT, "plugins/browser/bin/athena-browser.js");

const names = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser"];
const places = [
  ...(process.env.PATH ?? "").split(delimiter).flatMap((bin) => names.map((name) => join(bin, name))),
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];
const installed = process.env.CHROME_PATH || places.find(existsSync);

/** Why the browser's tests cannot run, or false. In CI they fail instead. */
export const skip =
  !installed && !process.env.CI && "no browser: set CHROME_PATH, or run plugins/browser/install-chromium.sh";

/** A folder whose `google-chrome` is that browser, cut off from every host but loopback. */
export const CHROME_FOLDER = folder();
export const CHROME = join(CHROME_FOLDER, "google-chrome");
const flags = [
  "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'",
  "--no-proxy-server --disable-quic --disable-gpu --no-first-run --disable-sync",
  "--disable-background-networking --disable-component-update",
];
const script = `#!/bin/sh\nPATH=/usr/bin:/bin exec '${installed}' ${flags.join(" ")} "$@"\n`;
writeFileSync(CHROME, script, { mode: 0o755 });

/** A client of our server. `use` gives a tool's text and throws its error; `refusal` does the opposite. */
export function browser(env = {}, { args = [SERVER], ...options } = {}) {
  const client = stdio({ args, env: { CHROME_PATH: CHROME, AWI_HEADLESS: "true", ...env }, ...options });
  const expecting = (isError) => async (name, input) => {
    const result = await client.call(name, input);
    if (Boolean(result.isError) !== isError) throw new Error(`${name}: ${result.content[0].text}`);
    return result.content[0].text;
  };
  const find = async (query) => (await client.call("find", query)).structuredContent.elements;
  return {
    ...client,
    use: expecting(false),
    refusal: expecting(true),
    find,
    /** The id of the best match for a label. */
    async id(label, query) {
      const [first] = await find({ label, ...query });
      if (!first) throw new Error(`nothing is labelled ${label}`);
      return first.eid;
    },
  };
}
