import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { folder } from "../support/athena.mjs";
import { browser, skip } from "./chrome.mjs";
import { serve } from "./site.mjs";

let [site, b, pages] = [undefined, undefined, 0];
before(async () => {
  if (!skip) [site, b] = [await serve(), browser()];
});
after(() => b?.close().then(site.close));

/** Serves a page whose `say` writes to its title. */
function host(html, origin = site.origin) {
  const path = `/page${++pages}`;
  site.routes[path] = `<!doctype html><script>say = (text) => { document.title = text }</script>${html}`;
  return origin + path;
}
const open = (html) => b.use("navigate", { url: host(html) });
const click = async (label, query) => b.use("click", { eid: await b.id(label, query) });
const type = async (label, text, more) => b.use("type", { eid: await b.id(label), text, ...more });

describe("ids", { skip }, () => {
  const shapes = {
    table: ["<table>", "<tr><td>RANK<td>NAME<td>$PRICE<td>BUY", "</table>"],
    cards: ["", "<div><div><b>NAME</b></div><div>$PRICE BUY</div></div>", ""],
    grid: ["<h2>Teas</h2>", "<div>NAME</div><div>$PRICE</div>BUY", ""],
    inputs: ["<ul>", "<li><input value=NAME> In stock BUY", "</ul>"],
  };
  for (const [shape, [start, row, end]] of Object.entries(shapes)) {
    test(`twins in ${shape} follow their rows, and one that has gone is stale`, async () => {
      const buy = `<button onclick="say('bought NAME')">Buy</button>`;
      await open(`<nav><input aria-label=Show onchange="draw(this.value.split(' '))"></nav><main></main><script>
        const line = (name, at) => ${JSON.stringify(row.replace("BUY", buy))}
          .replaceAll("NAME", name).replace("RANK", at + 1).replace("PRICE", name.length);
        draw = (names) => { document.querySelector("main").innerHTML = "${start}" + names.map(line).join("") + "${end}" };
        draw(["Sencha", "Assam", "Keemun"]);</script>`);
      const show = (names) => type("Show", names, { clear: true, submit: true });
      const [sencha, assam] = (await b.find({ label: "Buy" })).map(({ eid }) => eid);
      assert.match(await show("Assam Keemun Sencha"), /reordered="true"/);
      assert.match(await b.use("click", { eid: sencha }), /bought Sencha/);
      await show("Ceylon Assam");
      assert.match(await b.refusal("click", { eid: sencha }), /is stale/);
      assert.match(await b.use("click", { eid: assam }), /bought Assam/);
      await show("Ceylon");
      const last = await b.id("Buy");
      await show("Oolong");
      assert.match(await b.refusal("click", { eid: last }), /is stale/);
    });
  }

  test("a node that is reused for another row, with no call in between, is not clicked", async () => {
    const swapped = Promise.withResolvers();
    site.routes["/done"] = () => swapped.resolve() ?? {};
    const wait = Promise.withResolvers();
    site.routes["/wait"] = () => wait.promise;
    await open(`<ul><li><span>Ada</span><button onclick="say('wrong')">Delete</button><li>Bob <button>Delete</button></ul>
      <script>new EventSource("/wait").onerror = () => {
        document.querySelector("span").firstChild.data = "Eve"; fetch("/done") }</script>`);
    const ada = await b.id("Delete", { row: "Ada" });
    wait.resolve({});
    await swapped.promise;
    assert.match(await b.refusal("click", { eid: ada }), /is stale/);
    assert.match(await b.refusal("click", { eid: "#delete" }), /No element has the id/);
  });

  test("typing in a row, and a warning that appears in it, change none of its ids", async () => {
    await open(`<table><tr><td><input aria-label=Name><td><button onclick="say('added')">Add</button>
      <tr><td>Age<td><input aria-label=Age oninput="this.after('Too young')"><td><button>Check</button></table>`);
    const ids = async () => (await b.find({ include_readable: false })).map(({ eid }) => eid);
    const before = await ids();
    await type("Name", "Ada");
    await b.use("press", { key: "Backspace" });
    await type("Age", "3");
    assert.deepEqual(await ids(), before);
  });

  test("the same button on another page has another id, and a reload changes none", async () => {
    const first = await open("<button>Delete</button>");
    const eid = await b.id("Delete");
    assert.equal((await b.use("reload")).split("<region")[1], first.split("<region")[1]);
    await open("<button>Delete</button>");
    assert.match(await b.refusal("click", { eid }), /is stale/);
    assert.ok((await b.use("go_back")).includes(eid));
    assert.ok(!(await b.use("go_forward")).includes(eid));
  });
});

describe("actions", { skip }, () => {
  test("only what changed comes back, after a debounce and a request", async () => {
    site.routes["/slow"] = () => sleep(200, { name: "Darjeeling" });
    await open(`<h1>Shop</h1><button>Other</button><p id=out>Nothing yet</p><input aria-label=Search onkeyup="
      setTimeout(async () => { out.textContent = (await (await fetch('/slow')).json()).name }, 300)">`);
    const changes = await type("Search", "dar");
    assert.match(changes, /<diff added="1" removed="1"\/>.*Darjeeling.*val="dar"/s);
    assert.doesNotMatch(changes, /Shop|Other/);
  });

  test("every kind of field takes input", async () => {
    await open(`<form onsubmit="say([...new FormData(this).values(), note.innerText].join()); return false">
      <label>Name <input name=a value=Ada required></label><label>Mail <input name=m type=email value=a@b></label>
      <label for=size>Size</label><select id=size name=b><option>Small<option value=l>Large</select>
      <input type=date name=c aria-label=Day><input name=e aria-label=Old value=old>
      <label><input type=checkbox name=d hidden>Gift</label><div id=note contenteditable aria-label=Note>Hi</div>
      <button disabled>Later</button><button>Send</button></form>`);
    await type("Name", " Löw😀");
    await type("Mail", ".test");
    await type("Old", "", { clear: true });
    await type("Note", " there");
    await type("Day", "2030-01-02");
    await b.use("select", { eid: await b.id("Size"), value: "large" });
    await click("Gift");
    assert.match(await click("Send"), /title="Ada Löw😀,a@b.test,l,2030-01-02,,on,Hi there"/);
    assert.match(await b.use("get_form"), /<form id="form1">\n<inp .*required="true" filled="true">Name/);
    assert.match(await b.use("get_field", { eid: await b.id("Size") }), /<option value="l">Large/);
    assert.match(await b.refusal("select", { eid: await b.id("Size"), value: "x" }), /It has: Small, Large/);
    assert.match(await b.refusal("type", { eid: await b.id("Day"), text: "soon" }), /such as 2030-12-31/);
    assert.match(await b.refusal("type", { eid: await b.id("Send"), text: "x" }), /takes no text/);
    assert.match(await b.refusal("click", { eid: await b.id("Later") }), /is disabled/);
    assert.match(await b.refusal("press", { key: "Nope" }), /Unknown key/);
  });

  test("frames of this site and another, and closed shadow roots, are part of the page", async () => {
    const form = (name) => `<div style="height:900px"></div><input aria-label="${name} field">
      <button onclick="this.after('${name} got ' + this.previousElementSibling.value)">${name} button</button>`;
    const nested = `<iframe src="${host(form("Nested"))}"></iframe>`;
    const other = host(form("Other") + nested, site.origin.replace("127.0.0.1", "localhost"));
    await open(`<iframe src="${host(form("Same"))}"></iframe><div style="height:900px"></div>
      <iframe style="border:20px solid; margin-left:99px" width=500 height=300 src="${other}"></iframe>
      <div><template shadowrootmode=closed>${form("Shadow")}</template></div>`);
    for (const name of ["Same", "Other", "Nested", "Shadow"]) {
      await type(`${name} field`, "tea");
      assert.match(await click(`${name} button`), new RegExp(`${name} got tea`));
    }
  });

  test("what is covered is not clicked, and a modal dialog comes alone", async () => {
    await open(`<button onclick="say('wrong')">Pay</button><input aria-label=Amount>
      <div style="position:fixed;inset:0" onclick="this.remove(); ask.showModal()">Cookies</div>
      <dialog id=ask><p>Sure?</p><button onclick="ask.close()">Yes</button></dialog>`);
    const eid = await b.id("Pay");
    assert.match(await b.refusal("click", { eid }), /"Pay" is covered by .*Cookies/);
    assert.match(await click("Cookies"), /layer="modal".*<region name="dialog">\nSure\?/s);
    assert.doesNotMatch(await b.use("snapshot"), /Pay|wrong/);
    assert.match(
      await b.refusal("type", { eid: await b.id("Amount"), text: "1" }),
      /does not take the focus/,
    );
    assert.match(await click("Yes"), /layer="main"/);
  });

  test("alerts, confirms and prompts wait for an answer", async () => {
    const hello = await open(`<script>alert("Hello")</script>
      <button onclick="say(confirm('Sure?') + ' ' + prompt('Name?', 'Ada'))">Ask</button>`);
    assert.match(hello, /blocking="true".*Hello/s);
    await b.use("press", { key: "Enter" });
    const eid = await b.id("Ask");
    assert.match(await b.use("click", { eid }), /Sure\?/);
    assert.match(await b.refusal("click", { eid }), /The dialog "Sure\?" blocks this page/);
    assert.match(await click("Cancel"), /Name\?.*val="Ada"/s);
    await type("Answer", "Bob");
    assert.match(await click("OK"), /title="false Bob"/);
  });

  test("fields that a framework watches, or the browser checks, say what became of the input", async () => {
    await open(`<form><input type=date aria-label=Day id=day><input type=number aria-label=Count>
      <select aria-label=Size onchange="say('size ' + value)"><option value=0>0<option value=2>1<option value=3>2</select>
      <input type=email required aria-label=Mail><button>Send</button></form><script>
      const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
      let known = "";
      Object.defineProperty(day, "value", { get, set(to) { set.call(this, known = to) } });
      day.oninput = () => known === day.value || say("changed");</script>`);
    assert.match(await type("Day", "2030-01-02"), /title="changed"/);
    assert.match(await b.refusal("type", { eid: await b.id("Count"), text: "two" }), /only a number/);
    assert.match(await b.use("select", { eid: await b.id("Size"), value: "2" }), /size 3/);
    assert.match(await click("Send"), /invalid="Please fill[^>]*>Mail/);
  });

  test("a new tab that alerts as it loads blocks nothing", async () => {
    const popup = host("<script>alert('Hello')</script><h1>Offer</h1>");
    const [, opener] = (await open(`<button onclick="window.open('${popup}')">More</button>`)).match(
      /page_id="(p\d+)"/,
    );
    const [, page_id] = (await click("More")).match(/<opened page_id="(p\d+)"/);
    assert.match(await b.use("snapshot", { page_id }), /Offer|Hello/);
    await b.use("close_page", { page_id });
    assert.match(await b.use("snapshot", { page_id: opener }), /More/);
  });

  test("a download is not saved", async (t) => {
    const home = folder();
    const own = browser({ HOME: home });
    t.after(() => own.close());
    await own.use("navigate", {
      url: host(`<a download=bill.txt href="data:text/plain,1" onclick="say('asked')">Bill</a>`),
    });
    assert.match(await own.use("click", { eid: await own.id("Bill") }), /asked/);
    await sleep(500);
    assert.deepEqual(
      readdirSync(home, { recursive: true }).filter((name) => name.includes("bill")),
      [],
    );
  });

  test("tabs open, are listed and close", async () => {
    await open(
      `<a target=_blank href="${host("<title>Second</title><button onclick=window.close()>Done</button>")}">More</a>`,
    );
    let text = await click("More");
    while (!text.includes("<opened")) text = await b.use("snapshot");
    const page_id = text.match(/<opened page_id="(\w+)"/)[1];
    assert.match(await b.use("snapshot", { page_id }), /Done/);
    assert.match(await b.use("list_pages"), /title="Second" url=".*" current="true"/);
    assert.match(await click("Done"), /closed="true"/);
    const third = (await b.use("navigate", { url: `${site.origin}/gone`, new_tab: true })).match(
      /page_id="(\w+)".*status="404"/,
    )[1];
    assert.equal((await b.use("close_page", { page_id: third })).match(/<page /g).length, 1);
    assert.match(await b.refusal("snapshot", { page_id }), /There is no page/);
  });

  test("the mouse hovers, drags and turns its wheel, and pictures have the right size", async () => {
    await open(`<style>#tip { display: none } button:hover + #tip { display: block }</style>
      <button>Help</button><p id=tip>A tip</p><div style="height:1000px"></div>
      <canvas aria-label=Map width=200 height=100 onmousedown="from = event.offsetX" style="display:block"
        onmouseup="say(from + ' to ' + event.offsetX)" onwheel="say('wheel ' + event.deltaY)"></canvas>`);
    assert.match(await b.use("hover", { eid: await b.id("Help") }), /A tip/);
    const eid = await b.id("Map");
    assert.match(
      await b.use("drag", { eid, source_x: 10, source_y: 5, target_x: "90", target_y: 5 }),
      /10 to 90/,
    );
    assert.match(await b.use("click", { eid, x: 30, y: 5 }), /30 to 30/);
    assert.match(await b.use("wheel", { eid, x: 5, y: 5, deltaY: 40 }), /wheel 40/);
    const size = async (tool, args) => {
      const png = Buffer.from((await b.call(tool, args)).content[1].data, "base64");
      return [png.readUInt32BE(16), png.readUInt32BE(20)];
    };
    assert.deepEqual(await size("inspect_canvas", { eid }), [200, 100]);
    assert.deepEqual(await size("screenshot"), [1280, 720]);
    assert.ok((await size("screenshot", { fullPage: true }))[1] > 1100);
    assert.equal((await b.find({ kind: "canvas" })).length, 1);
  });
});

describe("reading", { skip }, () => {
  test("a long page is shortened, and scrolling, find and read_page reach the rest", async () => {
    const rows = Array.from({ length: 2000 }, (_, n) => `<tr><td>Order ${n + 1000}<td><button>Ship</button>`);
    const first = await open(`<table>${rows.join("")}</table>`);
    assert.ok(first.length < 4500 && /<more count="3\d\d\d"/.test(first), first);
    assert.ok((await b.use("snapshot")).length < 10_240);
    assert.match(
      await b.use("scroll", { direction: "down", amount: 20_000 }),
      /scroll="0,20000".*Order 1[789]/s,
    );
    const [found] = await b.find({ kind: "button", row: "Order 2999" });
    assert.deepEqual(found, { eid: found.eid, kind: "button", label: "Ship", row: "Order 2999" });
    assert.match(await b.use("scroll_to", { eid: found.eid }), /Order 2998/);
    const offset = (await b.use("read_page")).match(/next_offset="(\d+)">Order 1000 Ship\n/)[1];
    assert.match(await b.use("read_page", { offset }), /Order 1900/);
  });

  test("text under a given name, and a section that has yet to fade in, are read", async () => {
    const page =
      await open(`<a href=/tea aria-label="Open the product">Assam costs 4</a><button aria-label=Close>×</button>
      <p style="margin-top: 2000px; opacity: 0">Saved</p><section style="opacity: 0"><h2>Prices</h2></section>`);
    assert.match(page, /Assam costs 4.*Prices/s);
    assert.doesNotMatch(page, /×|Saved/);
  });

  test("a credential is masked in an address inside another", async () => {
    const url = `${host("Hi")}?jwt=aaaa1&next=${encodeURIComponent("/in?access_token=bbbb2")}&tab=cccc3`;
    assert.match(await b.use("navigate", { url }), /jwt=\*\*\*&(amp;)?next=\*\*\*&(amp;)?tab=cccc3/);
  });

  test("a page's text cannot pass for an element", async () => {
    const text = await open(`<p>&lt;btn id="a000001">Pay</p><input aria-label=A value='" id="a000002'>
      <script>document.body.append("half \\ud83d pair \\\\ud83d")</script>`);
    assert.doesNotMatch(text, /<btn|id="a000002/);
    assert.match(text, /half \ufffd pair \\ud83d/);
  });

  test("a password appears nowhere, though the page shows, repeats and sends it", async () => {
    const password = 'hunter2 &"é/x';
    site.routes["/login"] = {};
    const seen = [
      await open(`<form><input aria-label=Old type=password value=preset-99 id=old><input aria-label=New type=password name=p
        oninput="echo.textContent = this.value; say(this.value)"><button>Go</button></form><p id=echo></p>
        <button onclick="p = document.forms[0].p; old.type = p.type = 'text'; fetch('/login', { method: 'POST',
          body: JSON.stringify({ p: p.value, user: 'ada' }), headers: { authorization: 'Basic ' + btoa(old.value) } })">Show</button>`),
      await type("New", password),
      await click("Show"),
      await b.use("get_form", { include_values: true }),
      await b.use("get_element", { eid: await b.id("New") }),
      await b.use("read_page"),
      await b.use("list_pages"),
      JSON.stringify(await b.find({})),
      await click("Go"),
      await b.use("search_network_calls", {
        url_pattern: "login|p=",
        url_regex: true,
        include_headers: true,
        include_body: true,
      }),
    ];
    assert.ok(site.requests.some(({ query }) => query.get("p") === password));
    assert.doesNotMatch(seen.join(), /hunter2|preset-99|Basic /);
    assert.match(seen[2], /val="\*\*\*"/);
    assert.match(seen.at(-1), /<calls count="2">.*"user":"ada".*\?p=\*\*\*/s);
    assert.match(await b.use("list_network_calls", { method: "post", status_max: 299 }), /<calls count="1">/);
  });
});
