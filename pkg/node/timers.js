/** @type {import("../host.d.ts").Timers} */
const timers = {
  start: (milliseconds, fire) => (milliseconds ? setTimeout(fire, milliseconds) : setImmediate(fire)),
  stop(timer) {
    if ("refresh" in /** @type {object} */ (timer)) clearTimeout(/** @type {NodeJS.Timeout} */ (timer));
    else clearImmediate(/** @type {NodeJS.Immediate} */ (timer));
  },
};

module.exports = { timers };
