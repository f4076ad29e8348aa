// Watches folders where no change can pass unseen: inotify, on a local file system. The kernel
// queues an event before the write returns, so one turn of the event loop brings in all of them.
const fs = require("node:fs");

/** ext, XFS, Btrfs, tmpfs, overlay, F2FS, ZFS and bcachefs. Others may change behind the kernel. */
const LOCAL = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0xf2f52010, 0x2fc12fc1, 0xca451a4e,
]);
/** Node does not tell of a full queue, which all watches share, so a burst counts for them all. */
const BURST = 1000;

let events = 0;
let bursts = 0;

function countEvent() {
  if (events++ === 0) {
    setImmediate(() => {
      if (events >= BURST) bursts++;
      events = 0;
    });
  }
}

/** The first callback may run before the loop polls again; the second cannot. */
const drained = () => new Promise((resolve) => setImmediate(() => setImmediate(resolve)));

/** @param {string} folder */
const inodeOf = (folder) => fs.statSync(folder, { throwIfNoEntry: false })?.ino;

/**
 * @param {string[]} folders
 * @returns {import("../host.d.ts").Source<boolean>}
 */
function watch(folders) {
  if (process.platform !== "linux") throw new Error("changes can be missed on this platform");
  // Moving a folder above these raises no event in them, but their paths then lead elsewhere.
  const [first = "/"] = folders;
  const inode = inodeOf(first);
  const burstsBefore = bursts;
  /** @type {fs.FSWatcher[]} */
  const watchers = [];
  let changed = false;
  const close = () => {
    for (const watcher of watchers.splice(0)) watcher.close();
  };
  const onChange = () => {
    changed = true;
    countEvent();
  };
  try {
    for (const folder of folders) {
      if (!LOCAL.has(fs.statfsSync(folder).type)) throw new Error(`${folder} is not on a local disk`);
      watchers.push(fs.watch(folder, { persistent: false }, onChange).on("error", onChange));
    }
  } catch (error) {
    close();
    throw error;
  }
  return {
    next: () => changed || drained().then(() => changed || bursts > burstsBefore || inodeOf(first) !== inode),
    close,
  };
}

module.exports = { watch };
