// The library's surface, over the wasm core and whichever host an entry module supplies.

export class AthenaError extends Error {
  /** @param {{kind: import("./index.d.mts").ErrorKind, message: string}} failure */
  constructor({ kind, message }) {
    super(message);
    this.name = "AthenaError";
    this.kind = kind;
  }
}

/**
 * @param {unknown} thrown the core throws its own failures as JSON text
 * @returns {never}
 */
function rethrow(thrown) {
  throw typeof thrown === "string" ? new AthenaError(JSON.parse(thrown)) : thrown;
}

/**
 * @param {Pick<typeof import("./wasm/athena.mjs"), "Library">} core
 * @param {import("./host.d.ts").Host} host
 * @param {import("./index.d.mts").Options["env"]} env
 * @param {boolean} readEnvFile
 * @returns {Promise<import("./index.d.mts").Athena>}
 */
export async function open(core, host, env, readEnvFile) {
  const library = await core.Library.open(host, JSON.stringify(env ?? {}), readEnvFile).catch(rethrow);

  /** @type {import("./index.d.mts").Athena["callTool"]} */
  async function callTool(tool, args, { signal, onProgress = () => {} } = {}) {
    signal?.throwIfAborted();
    let cancel = () => {};
    const cancelled = new Promise((resolve) => {
      cancel = () => resolve(undefined);
    });
    signal?.addEventListener("abort", cancel);
    try {
      const json = await library.call(tool, JSON.stringify(args ?? {}), onProgress, cancelled).catch(rethrow);
      if (json === undefined) throw signal?.reason;
      const { content, structuredContent } = JSON.parse(json);
      return { text: content[0].text, result: structuredContent };
    } finally {
      signal?.removeEventListener("abort", cancel);
      // The core frees what waits on this promise only when it settles.
      cancel();
    }
  }

  return {
    callTool,
    call: async (tool, args, options) => (await callTool(tool, args, options)).result,
    async handle(message, onNotification) {
      /** @param {string} line */
      const send = (line) => onNotification?.(JSON.parse(line));
      const reply = await library.handle(JSON.stringify(message), send);
      return reply && JSON.parse(reply);
    },
  };
}
