// Evidence recall on LoCoMo (Maharana et al., 2024), with one log a session and one checkpoint a turn.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { folder, stdio } from "../../tests/support/athena.mjs";
import { table } from "../measure.mjs";

const TARGET = 72;

/**
 * The conversations, from one JSON list or from a folder with a file for each.
 * @param {string} path
 * @returns {any[]}
 */
function load(path) {
  /** @param {string} file */
  const read = (file) => JSON.parse(readFileSync(file, "utf8"));
  if (statSync(path).isFile())
    return read(path).map((/** @type {any} */ one) => ({ ...one.conversation, qa: one.qa }));
  const names = readdirSync(path, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => /(^|[\\/])\d+\.json$/.test(name))
    .sort()
    .map((name) => read(join(path, name)));
}

/**
 * A conversation as session logs, and the turn at each `path:line`.
 * @param {any} conversation
 */
function asLogs(conversation) {
  /** @type {Record<string, string>} */
  const files = {};
  const turnAt = new Map();
  for (let number = 1; conversation[`session_${number}`]; number++) {
    const [time, date] = conversation[`session_${number}_date_time`].split(" on ");
    const stamp = new Date(`${date} ${time} UTC`).toISOString();
    const day = stamp.slice(0, 10);
    const id = `${day}-session-${String(number).padStart(2, "0")}`;
    const path = `.context/memories/session_logs/${id}.md`;
    const lines = ["---", `session_id: ${id}`, `date: ${day}`, "---", "", `# Session Log: ${id}`];
    for (const turn of conversation[`session_${number}`]) {
      const text = `${turn.speaker}: ${turn.text} ${turn.blip_caption ?? ""}`.replace(/\s+/g, " ").trim();
      lines.push("", `### [${day} ${stamp.slice(11, 16)} +00:00] Checkpoint`, "", `**Summary**: ${text}`);
      turnAt.set(`${path}:${lines.length}`, turn.dia_id);
      lines.push("", "---");
    }
    files[path] = `${lines.join("\n")}\n`;
  }
  return { files, turnAt };
}

/**
 * Each question's category, and the share of its evidence among the ten hits.
 * @param {any} conversation
 */
async function score(conversation) {
  const { files, turnAt } = asLogs(conversation);
  const turns = new Set(turnAt.values());
  const server = stdio({ cwd: folder(files) });
  await server.initialize();
  const scores = [];
  for (const { question, evidence = [], category } of conversation.qa) {
    // One id is written `D30:05`.
    const named = evidence
      .join(" ")
      .replaceAll(":0", ":")
      .match(/D\d+:\d+/g);
    const wanted = [...new Set(named)].filter((id) => turns.has(id));
    if (category > 4 || wanted.length === 0) continue;
    const { results } = (await server.call("smart_search", { query: question, limit: 10 })).structuredContent;
    // A hit counts for one turn alone: the one on its last line.
    const found = results.map((/** @type {any} */ hit) => turnAt.get(`${hit.path}:${hit.end_line}`));
    scores.push({ category, recall: wanted.filter((id) => found.includes(id)).length / wanted.length });
  }
  await server.close();
  return scores;
}

/** @param {string} path */
export async function locomo(path) {
  const scored = [];
  for (const conversation of load(path)) scored.push(await score(conversation));
  /** @param {number[]} values */
  const percent = (values) => (100 * values.reduce((sum, value) => sum + value, 0)) / values.length;
  const half = scored.length / 2;
  const parts = {
    "first half (tuned on)": scored.slice(0, half),
    "second half (held out)": scored.slice(half),
    all: scored,
  };
  const rows = Object.entries(parts).map(([name, conversations]) => {
    const all = conversations.flat();
    const recall = percent(all.map((one) => one.recall));
    const byCategory = [1, 2, 3, 4].map((category) =>
      percent(all.filter((one) => one.category === category).map((one) => one.recall)).toFixed(1),
    );
    const verdict = `${recall.toFixed(1)} (target > ${TARGET}: ${recall > TARGET ? "met" : "MISSED"})`;
    return [
      name,
      String(all.length),
      verdict,
      percent(all.map((one) => Math.ceil(one.recall))),
      byCategory.join(" / "),
    ];
  });
  table(["LoCoMo", "Questions", "Recall@10 %", "Any %", "Category 1 / 2 / 3 / 4"], rows);
}
