// A scripted agent that works any browser server in the same way. It takes each id from a result
// that it has been given, and asks the server again only when it has none that fits.
import { setTimeout as sleep } from "node:timers/promises";

const plain = (text) =>
  text
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase();

/**
 * A dialect says how to talk to one server. `parse` gives `{ whole, gone, lines }`, where a line is
 * `{ id, role, name, text, depth, row, focused }`. `pick` chooses among twins. The rest give `[tool, arguments]`.
 */
export class Agent {
  /** Every result that it read. */
  results = [];
  /** Parsed results, newest first, since the last one that held the whole page. */
  #views = [];
  /** How many of them came since the last action. */
  #fresh = 0;

  constructor(client, dialect) {
    Object.assign(this, { client, dialect });
  }

  async open(url) {
    this.#views = [];
    const text = await this.#act(this.dialect.open(url));
    const first = this.dialect.firstLook?.(text);
    if (typeof first === "string") this.#read(first);
    else if (first) await this.#call(first);
  }

  click = (target) => this.#on(target, (id) => [this.dialect.click(id, false)]);
  doubleClick = (target) => this.#on(target, (id) => [this.dialect.click(id, true)]);
  fill = (target, text) => this.#on(target, (id) => this.dialect.fill(id, text, false));
  enter = (target, text) => this.#on(target, (id) => this.dialect.fill(id, text, true));
  select = (target, value) => this.#on(target, (id) => [this.dialect.select(id, value)]);
  confirm = () =>
    this.dialect.confirm ? this.#act(this.dialect.confirm()) : this.click({ role: "button", name: "OK" });

  /** Throws unless the page comes to show `words`. */
  async see(words) {
    const shows = ({ lines }) => plain(lines.map((line) => line.text).join(" ")).includes(plain(words));
    await this.#seek({ name: words }, () => this.#views.slice(0, this.#fresh).some(shows));
  }

  async #on(target, calls) {
    const attempt = async () => {
      const id = await this.#seek(target, () => this.#locate(target));
      for (const call of calls(id)) await this.#act(call);
    };
    await attempt().catch((error) => {
      if (!this.dialect.stale.test(error.message)) throw error;
      this.#views = [];
      return attempt();
    });
  }

  #locate(target) {
    const name = plain(target.name ?? "");
    const gone = new Set();
    for (const view of target.focused ? this.#views.slice(0, this.#fresh) : this.#views) {
      const fits = (line) =>
        line.id &&
        (!target.focused || line.focused) &&
        !gone.has(line.id) &&
        (!target.role || line.role === target.role);
      const like = view.lines.filter((line) => fits(line) && plain(line.name).includes(name));
      const exact = like.filter((line) => plain(line.name) === name);
      const best = exact.length ? exact : like;
      const found = target.row ? this.dialect.pick(best, target.row, view.lines) : best[0];
      if (found) return found.id;
      for (const id of view.gone) gone.add(id);
    }
  }

  /** Tries the server's ways of looking, cheapest first. Rounds that came too early cost only time. */
  async #seek(target, found) {
    const start = this.results.length;
    for (let round = 0; round < 100; round++) {
      for (const call of this.dialect.search(target)) {
        if (found()) break;
        await this.#call(call);
      }
      if (found()) return found();
      const last = this.results.splice(start).at(-1);
      if (round === 99) throw new Error(`never found ${JSON.stringify(target)} in:\n${last}`);
      await sleep(100);
    }
  }

  #act(call) {
    this.#fresh = 0;
    return this.#call(call);
  }

  async #call([name, args]) {
    const result = await this.client.call(name, args);
    const text = result.content.map((part) => part.text ?? "").join("\n");
    this.#read(text);
    if (result.isError) throw new Error(`${name}: ${text}`);
    return text;
  }

  #read(text) {
    const view = this.dialect.parse(text);
    this.results.push(text);
    this.#views = view.whole ? [view] : [view, ...this.#views];
    this.#fresh++;
  }
}

const ROLES = { btn: "button", link: "link", inp: "textbox", chk: "checkbox", sel: "combobox", h: "heading" };

export const athena = {
  open: (url) => ["navigate", { url }],
  click: (eid, double) => ["click", { eid, double }],
  fill: (eid, text, submit) => [["type", { eid, text, clear: true, submit }]],
  select: (eid, value) => ["select", { eid, value }],
  search: ({ role, name, row }) => [
    ["find", { kind: role, label: name, row }],
    ["snapshot", {}],
  ],
  stale: /is stale/,
  pick: (twins, row) => twins.find((line) => line.row?.includes(row)),
  parse: (text) => ({
    whole: text.includes("<baseline"),
    gone: text.match(/ gone="(.*?)"/)?.[1].split(" ") ?? [],
    lines: text.split("\n").map((line) => {
      const attribute = (name) => line.match(new RegExp(` ${name}="(.*?)"`))?.[1];
      const name = line.replace(/<(?:[^">]|"[^"]*")*>/g, "");
      const role = ROLES[line.match(/^<(\w+)/)?.[1]];
      return {
        id: attribute("id"),
        role,
        name,
        row: attribute("row"),
        focused: attribute("focused"),
        text: `${name} ${attribute("val") ?? ""}`,
      };
    }),
  }),
};
