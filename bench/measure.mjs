// Timing and reporting that the suites share.

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * The milliseconds that `work` takes.
 * @param {() => unknown} work
 */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * A ratio beside the most (or, with `atLeast`, the least) that its target allows.
 * @param {number} ratio
 * @param {number} target
 */
export function against(ratio, target, atLeast = false) {
  const met = atLeast ? ratio >= target : ratio <= target;
  return `${ratio.toFixed(2)} (target ${atLeast ? "≥" : "≤"} ${target}: ${met ? "met" : "MISSED"})`;
}

/**
 * Prints a Markdown table.
 * @param {string[]} head
 * @param {(string | number)[][]} rows
 */
export function table(head, rows) {
  /** @param {string | number} value */
  const cell = (value) => (typeof value === "number" ? String(Number(value.toPrecision(3))) : value);
  for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.map(cell).join(" | ")} |`);
  console.log();
}
