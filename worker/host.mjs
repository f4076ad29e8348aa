// The Workers runtime's capabilities. It has no files, disk or processes.

/**
 * @param {Request | Response} message
 * @returns {import("../pkg/host.d.ts").Source<Uint8Array>}
 */
export function chunksOf(message) {
  /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
  let reader;
  return {
    next() {
      reader ??= message.body?.getReader();
      return reader?.read().then(({ value }) => value ?? null) ?? null;
    },
    close() {},
  };
}

/** @type {import("../pkg/host.d.ts").Http["send"]} */
function send(method, url, headers, bytes) {
  const controller = new AbortController();
  const body = bytes.length ? bytes.slice() : null;
  const { signal } = controller;
  const response = fetch(url, { method, headers: JSON.parse(headers), body, redirect: "manual", signal });
  /** @type {import("../pkg/host.d.ts").Source<Uint8Array> | undefined} */
  let chunks;
  /** @param {Response} reply */
  const head = (reply) => {
    chunks = chunksOf(reply);
    return JSON.stringify([reply.status, [...reply.headers]]);
  };
  return { next: () => (chunks ? chunks.next() : response.then(head)), close: () => controller.abort() };
}

/** @type {import("../pkg/host.d.ts").Host} */
export const host = {
  place: "{}",
  timers: {
    start: (milliseconds, fire) => setTimeout(fire, milliseconds),
    stop: (timer) => clearTimeout(/** @type {number} */ (timer)),
  },
  http: { send },
};
