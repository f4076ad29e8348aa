// One set of transcripts, played to the npm package, the Worker and the component.
//
// A transcript is a list of steps. A step sends `call` (a tool and its arguments) or `message`, and
// `model` is what the provider then answers. The reply must hold `expect` and its text must match
// `says`. Beyond that, all three must give the same reply, and ask the provider the same.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test, { after } from "node:test";
import { sandbox } from "../component/support.mjs";
import { post } from "../http/support.mjs";
import { folder, stdio } from "../support/athena.mjs";
import { startWorker } from "../support/worker.mjs";
import { mockFormats } from "./formats.mjs";
import { steady } from "./steady.mjs";

const mock = await mockFormats();
const { env } = mock;
const worker = await startWorker({ env });
let lastId = 0;
const SHELLS = {
  "the npm package": stdio({ env }),
  "the Worker": {
    async request(method, params) {
      return (await post(worker, { jsonrpc: "2.0", id: ++lastId, method, params })).json;
    },
    close: worker.close,
  },
  "the component": sandbox({ env, host: mock.url, state: folder() }),
};
after(() => Promise.all(Object.values(SHELLS).map((shell) => shell.close())));

async function play(shell, { call, message, model }) {
  mock.reset(model);
  const [method, params] = message ?? ["tools/call", { name: call[0], arguments: call[1] }];
  const { id: _, ...reply } = await shell.request(method, params);
  return { reply: steady(reply), asked: steady(mock.requests.map(({ url, body }) => ({ url, body }))) };
}

for (const file of readdirSync(new URL("cases", import.meta.url))) {
  for (const [title, steps] of Object.entries((await import(`./cases/${file}`)).default)) {
    test(title, async () => {
      for (const [index, step] of steps.entries()) {
        let first;
        for (const [name, shell] of Object.entries(SHELLS)) {
          const played = await play(shell, step);
          const { result, error } = played.reply;
          try {
            assert.ok(step.expect || step.says, "a step must expect something");
            assert.partialDeepStrictEqual(error ?? result.structuredContent ?? result, step.expect ?? {});
            if (step.says) assert.match(result.content[0].text, step.says);
            if (step.withholds) assert.ok(!JSON.stringify(played).includes(step.withholds));
            const shared = step.compare?.(result) ?? played;
            first ??= shared;
            assert.deepEqual(shared, first);
          } catch (cause) {
            throw new Error(`step ${index + 1} in ${name}: ${cause.message}`, { cause });
          }
        }
      }
    });
  }
}
