import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Agent, athena } from "./agent.mjs";
import { apps } from "./apps.mjs";
import { browser, skip } from "./chrome.mjs";
import { survival } from "./shuffle.mjs";
import { serve } from "./site.mjs";
import { TASKS } from "./tasks.mjs";

describe("real applications", { skip }, () => {
  let site;
  let client;
  before(async () => {
    [site, client] = [await serve(apps()), browser()];
  });
  after(() => client.close().then(site.close));

  for (const [name, path, steps] of TASKS) {
    test(name, async () => {
      const agent = new Agent(client, athena);
      await agent.open(site.origin + path);
      await steps(agent);
    });
  }

  test("99% of ids survive a re-render that shuffles classes and wrappers", async () => {
    const { all, kept, lost } = await survival(site.routes);
    assert.ok(all > 250, `only ${all} ids`);
    assert.ok(kept / all >= 0.99, `of ${all}, these were lost:\n${lost.join("\n")}`);
  });
});
