/** `value` without what differs from one run to the next: ids, times and durations. */
export function steady(value) {
  const json = JSON.stringify(value)
    .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, "UUID")
    .replace(/\d{4}-\d\d-\d\d(T[\d:.]+Z)?/g, "DATE")
    .replace(/"elapsedMs":\d+/g, '"elapsedMs":0');
  return JSON.parse(json);
}
