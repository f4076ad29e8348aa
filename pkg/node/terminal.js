const fs = require("node:fs");
const { Queue, readingInto } = require("./queue.js");

/** @type {Map<number, NodeJS.WriteStream>} */
const opened = new Map();

/**
 * @param {(chunk: Uint8Array) => boolean} receive gives false to pause the input
 * @returns {import("node:stream").Readable}
 */
function openInput(receive) {
  const kind = fs.fstatSync(0);
  if (kind.isFIFO() || kind.isSocket()) {
    const options = { fd: 0, writable: false, onread: readingInto(receive) };
    return new (require("node:net").Socket)(options);
  }
  return process.stdin.on("data", (chunk) => receive(/** @type {Buffer} */ (chunk)) || process.stdin.pause());
}

/** @type {import("../host.d.ts").Terminal} */
const terminal = {
  input() {
    /** @type {Queue<Uint8Array>} */
    const queue = new Queue(
      () => stdin.pause(),
      () => stdin.resume(),
    );
    const stdin = openInput((chunk) => queue.push(chunk));
    stdin.on("end", () => queue.push(null));
    stdin.on("error", (error) => queue.push(error));
    return queue;
  },

  write(descriptor, bytes) {
    let stream = opened.get(descriptor);
    if (!stream) {
      stream = descriptor === 1 ? process.stdout : process.stderr;
      // A broken stdout means that the client has gone.
      stream.on("error", () => descriptor === 1 && process.exit(2));
      opened.set(descriptor, stream);
    }
    stream.write(Buffer.from(bytes));
  },

  isTerminal: (descriptor) => require("node:tty").isatty(descriptor),
};

/**
 * Exits once what was written has left.
 * @param {number} status
 */
async function exit(status) {
  for (const stream of opened.values()) await new Promise((done) => stream.write("", done));
  process.exit(status);
}

module.exports = { exit, terminal };
