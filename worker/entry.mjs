// The Worker's entry: it connects the runtime's requests and responses to the core.
import { handle, initSync } from "./build/athena.mjs";
import module from "./build/athena_bg.wasm";
import { chunksOf, host } from "./host.mjs";

// The core's tasks wake through this, and the runtime's own costs a tenth of a cheap call.
globalThis.queueMicrotask = (task) => void Promise.resolve().then(task);
initSync({ module });

/**
 * @param {Request} request
 * @param {(response: Response) => void} reply
 * @param {() => void} stop drops the core's work
 * @returns {import("../pkg/listener.d.ts").Exchange}
 */
function exchange(request, reply, stop) {
  /** @type {ReadableStreamDefaultController | undefined} */
  let stream;
  return {
    body: () => chunksOf(request),
    respond(head, whole) {
      const [status, headers] = JSON.parse(head);
      /** @param {ReadableStreamDefaultController} controller */
      const start = (controller) => {
        stream = controller;
      };
      const body = whole ? whole.slice() : new ReadableStream({ start, cancel: stop });
      reply(new Response(whole?.length === 0 ? null : body, { status, headers }));
    },
    write: (bytes) => stream?.enqueue(bytes.slice()),
    end(failed) {
      stop();
      if (failed) reply(new Response(null, { status: 500 }));
      stream?.close();
    },
  };
}

export default {
  /**
   * @param {Request} request
   * @param {object} env
   * @param {object} context
   * @returns {Promise<Response>}
   */
  fetch: (request, env, context) =>
    new Promise((reply) => {
      const { method, url, headers } = request;
      const target = url.slice(url.indexOf("/", "https://".length));
      const head = JSON.stringify([method, target, headers.get("cf-connecting-ip"), [...headers]]);
      /** @type {{ free(): void } | undefined} */
      let running;
      const stop = () => {
        running?.free();
        running = undefined;
      };
      running = handle(exchange(request, reply, stop), head, host, host.timers, env, context);
      request.signal.addEventListener("abort", stop);
    }),
};
