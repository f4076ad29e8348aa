// A call of every tool, at the usual size or a multiple of it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, ROOT } from "../../tests/support/athena.mjs";
import { PLAN, ranges, think } from "../review/job.mjs";

const TARGETS = 5;
const NOTES = 20;
const REVIEWS_IN_SESSION = 2;

/** @typedef {[tool: string, args: object]} Call */

/**
 * A project of just the files that the reviews name, so that its size grows with theirs.
 * @param {number} scale
 */
export function projectOf(scale) {
  const targets = ranges(TARGETS * scale);
  const files = Object.fromEntries(targets.map(({ file }) => [file, readFileSync(join(ROOT, file), "utf8")]));
  return { scale, targets, files, root: folder({ ...files, ".athena_root": "" }) };
}

/**
 * The calls to time, after those that give memory and a session something to find.
 * @param {ReturnType<typeof projectOf>} project
 * @param {boolean} inline for a server that has no disk
 * @returns {{preparation: Call[], timed: Call[]}}
 */
export function callsOn({ scale, targets, files, root }, inline) {
  const place = inline ? {} : { projectRoot: root };
  const analysisTargets = targets.map((target) =>
    inline ? { ...target, content: files[target.file] } : target,
  );
  const projectContext = { ...place, analysisTargets };
  const change = { description: PLAN };
  const sentences = Object.values(files).flatMap((text) => text.match(/(?<=\/\/[/!] ).{30,}/g) ?? []);
  /** @param {number} count @param {(index: number) => Call} call */
  const repeated = (count, call) => Array.from({ length: count * scale }, (_, index) => call(index));
  const sessionId = "task";
  return {
    preparation: [
      ...repeated(NOTES, (index) => [
        "quicksave",
        { ...place, summary: sentences[index % sentences.length] },
      ]),
      ...repeated(REVIEWS_IN_SESSION, () => [
        "thinking_validation",
        { thinking: PLAN, sessionId, maxFacts: 0 },
      ]),
    ],
    timed: [
      ["thinking_validation", { thinking: PLAN, projectContext }],
      ["impact_analysis", { change, projectContext }],
      ["assumption_checker", { assumptions: [PLAN], projectContext }],
      ["dependency_mapper", { change, projectContext }],
      ["thinking_optimizer", { currentApproach: PLAN, projectContext }],
      ["think", think(TARGETS * scale)],
      ["session_management", { action: "get", sessionId }],
      ["smart_search", { ...place, query: sentences[0] }],
      ["recall_session", place],
      ["list_memory_paths", place],
      ["quicksave", { ...place, summary: sentences.slice(0, scale).join(" ") }],
      ["health_check", {}],
      ["governance_status", {}],
      ["athena_health_check", {}],
      ["validate_configuration_comprehensive", {}],
      ["permission_status", {}],
      ...(inline ? [] : [/** @type {Call} */ (["set_secret_mode", { enabled: false }])]),
    ],
  };
}
