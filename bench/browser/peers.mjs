// How to start and talk to the other browser servers. Their telemetry and update checks are off.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CHROME } from "../../tests/browser/chrome.mjs";
import { folder, stdio } from "../../tests/support/athena.mjs";

const installed = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));
const isRoot = process.getuid?.() === 0;
const ROLES = { searchbox: "textbox", spinbutton: "textbox" };

/** In an indented tree, the twin whose subtree with the row's text is the smallest. */
function pick(twins, row, lines) {
  const marks = lines.flatMap((line, index) => (line.text.includes(row) ? [index] : []));
  const options = twins.flatMap((twin) => {
    const at = lines.indexOf(twin);
    return marks.map((mark) => {
      const between = lines.slice(Math.min(at, mark) + 1, Math.max(at, mark) + 1);
      const depth = Math.min(twin.depth + 1, ...between.map((line) => line.depth));
      return { twin, depth, distance: Math.abs(at - mark), follows: at > mark };
    });
  });
  options.sort((a, b) => b.depth - a.depth || a.distance - b.distance || a.follows - b.follows);
  return options.find(({ distance }) => distance <= 12)?.twin;
}

export function playwright() {
  const cwd = folder();
  const flags = ["--headless", "--isolated", "--executable-path", CHROME, "--viewport-size", "1280x720"];
  const args = [installed("@playwright/mcp/cli.js"), ...flags, ...(isRoot ? ["--no-sandbox"] : [])];
  const parseLine = (line) => {
    const [, sign, indent, role, name = "", rest] =
      line.match(/^([+-] )?( *)- '?(\w+)(?: "((?:[^"\\]|\\.)*)")?(.*)/) ?? [];
    if (!role) return [];
    const value = rest.replace(/ \[.*?\]/g, "").replace(/^'?:/, "");
    const [id, depth] = [rest.match(/\[ref=(\w+)\]/)?.[1], indent.length + (sign?.length ?? 0)];
    const focused = rest.includes("[active]");
    const text = `${name} ${value}`;
    return {
      removed: sign === "- ",
      id,
      role: ROLES[role] ?? role,
      name: name || value,
      text,
      depth,
      focused,
    };
  };
  const dialect = {
    open: (url) => ["browser_navigate", { url }],
    // It saves the page to a file. Reading that costs tokens, and no time.
    firstLook: (result) => readFileSync(join(cwd, result.match(/\[Snapshot\]\((.*?)\)/)[1]), "utf8"),
    click: (target, doubleClick) => ["browser_click", { target, doubleClick }],
    fill: (target, text, submit) => [["browser_type", { target, text, submit }]],
    select: (target, value) => ["browser_select_option", { target, values: [value] }],
    confirm: () => ["browser_handle_dialog", { accept: true }],
    search: ({ name, row }) => [
      ...(row || name ? [["browser_find", { text: row || name }]] : []),
      ["browser_snapshot", {}],
    ],
    stale: /not found in the current page snapshot/,
    pick,
    parse(text) {
      const all = text.split("\n").flatMap(parseLine);
      const gone = all.filter((line) => line.removed).map((line) => line.id);
      return { whole: text.includes("```yaml"), gone, lines: all.filter((line) => !line.removed) };
    },
  };
  return { client: stdio({ args, cwd }), dialect };
}

export function devtools() {
  const args = [
    installed("chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js"),
    ...["--no-usage-statistics", "--no-performance-crux", "--headless", "--isolated"],
    ...[
      "--executablePath",
      CHROME,
      "--viewport",
      "1280x720",
      ...(isRoot ? ["--chromeArg=--no-sandbox"] : []),
    ],
  ];
  const env = { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1", CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1" };
  const call = (tool, input) => [tool, { pageId: 1, ...input }];
  const parseLine = (line) => {
    const [, indent, id, role, name = "", rest] =
      line.match(/^( +)(?:uid=(\w+) )?(\w+)? ?(?:"(.*?)"(?= |$))?(.*)/) ?? [];
    if (!indent) return [];
    const text = `${name} ${rest.match(/ value="(.*?)"/)?.[1] ?? ""}`;
    return {
      id,
      role: ROLES[role] ?? role,
      name,
      text,
      depth: indent.length,
      focused: / focused/.test(rest),
    };
  };
  const dialect = {
    open: (url) => call("navigate_page", { url }),
    firstLook: () => call("take_snapshot"),
    click: (uid, dblClick) => call("click", { uid, dblClick }),
    fill: (uid, value, submit) => [
      call("fill", { uid, value }),
      ...(submit ? [call("press_key", { key: "Enter" })] : []),
    ],
    select: (uid, value) => call("fill", { uid, value }),
    confirm: () => call("handle_dialog", { action: "accept" }),
    search: () => [call("take_snapshot")],
    stale: /no longer exists|not found|did not become interactive/i,
    pick,
    parse: (text) => ({
      whole: text.includes("RootWebArea"),
      gone: [],
      lines: text.split("\n").flatMap(parseLine),
    }),
  };
  return { client: stdio({ args, env }), dialect };
}
