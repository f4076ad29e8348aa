// Re-renders real applications with other classes and wrappers, and counts the ids that survive.
import { readFileSync } from "node:fs";
import { Agent, athena } from "./agent.mjs";
import { browser } from "./chrome.mjs";
import { serve } from "./site.mjs";

/**
 * Runs in the page. Every node is made anew, with random classes and ids, and many get a wrapper.
 * Each keeps the few styles that its old classes gave it and that decide what a person can see.
 */
function shuffle() {
  let seed = 7;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed;
  };
  const noise = () => `x${random().toString(36)}`;
  const references = ["id", "for", "aria-labelledby", "aria-describedby"];
  const copy = (node) => {
    if (!(node instanceof Element)) return node.cloneNode();
    if (node.matches("script, iframe")) return new Text();
    const fresh = node.localName.includes("-") ? document.createElement("div") : node.cloneNode();
    const { display, visibility, cursor, opacity } = getComputedStyle(node);
    Object.assign(fresh.style, { display, visibility, cursor, opacity });
    fresh.setAttribute("class", `${noise()} ${noise()}`);
    for (const name of references.filter((name) => node.hasAttribute(name))) {
      fresh.setAttribute(name, node.getAttribute(name).replace(/\S+/g, "new-$&"));
    }
    const slotted = node.assignedNodes?.().length ? node.assignedNodes() : undefined;
    const children = [...(slotted ?? (node.shadowRoot ?? node).childNodes)].map(copy);
    (node.shadowRoot ? fresh.attachShadow({ mode: "open" }) : fresh).append(...children);
    if (random() % 2 || node.matches("option, optgroup, summary, tr, td, th, tbody, thead, svg *"))
      return fresh;
    const wrapper = document.createElement(display.startsWith("inline") ? "span" : "div");
    wrapper.className = noise();
    wrapper.append(fresh);
    return wrapper;
  };
  document.body.replaceChildren(...[...document.body.childNodes].map(copy));
  document.title = "shuffled";
}

const HOOK = `<script>addEventListener("keydown", ({ key }) => key === "F9" && (${shuffle})(), true)</script>`;
const button = (name) => ({ role: "button", name });
const todos = async (agent) => {
  for (const todo of ["Milk", "Eggs", "Tea", "Tea"]) await agent.enter({ role: "textbox" }, todo);
};
/** Each page, and the steps that fill it. */
const PAGES = {
  "/lib/todomvc/examples/react/index.html": todos,
  "/lib/todomvc/examples/angularjs/index.html": todos,
  "/wiki": (agent) => agent.click({ name: "Tools" }),
  "/swagger": (agent) => agent.click(button("List teas")).then(() => agent.click(button("Try it out"))),
  "/rapidoc": (agent) => agent.click(button("List teas")),
  "/json": (agent) => agent.click(button("Expand all fields")),
};

/** An id survives if it stands for the same kind, label and row afterwards. */
export async function survival(routes) {
  const html = (path) =>
    routes[path] ?? readFileSync(new URL(path.replace("/lib", "node_modules"), import.meta.url), "utf8");
  const hooked = Object.keys(PAGES).map((path) => [path, html(path) + HOOK]);
  const site = await serve({ ...routes, ...Object.fromEntries(hooked) });
  const client = browser({ AWI_TRIM_REGIONS: "false" });
  const look = async () => {
    const { lines } = athena.parse(await client.use("snapshot"));
    return lines.filter(({ id }) => id).map(({ id, role, name, row }) => `${id} ${role} ${name} ${row}`);
  };
  const [lost, seen] = [[], []];
  try {
    for (const [path, steps] of Object.entries(PAGES)) {
      const agent = new Agent(client, athena);
      await agent.open(site.origin + path);
      await steps(agent);
      const before = await look();
      const changes = await client.use("press", { key: "F9" });
      if (!changes.includes('title="shuffled"')) throw new Error(`${path} was not shuffled`);
      const after = new Set(await look());
      seen.push(...before);
      lost.push(...before.filter((element) => !after.has(element)));
    }
  } finally {
    await client.close().then(site.close);
  }
  return { all: seen.length, kept: seen.length - lost.length, lost };
}
