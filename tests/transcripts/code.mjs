// What the transcripts review, and what the model says of it.

export const PRICE = "export function total(cents: number[]) {\n  return cents.reduce((a, b) => a + b);\n}\n";

/** A `projectContext` that holds `files`, an object from path to content. */
export function inline(files = { "src/price.ts": PRICE }) {
  return { analysisTargets: Object.entries(files).map(([file, content]) => ({ file, content })) };
}

/** A call of `thinking_validation`. */
export function validate(more = {}) {
  return ["thinking_validation", { thinking: "Add a discount.", projectContext: inline(), ...more }];
}

export const CITATION = {
  file: "src/price.ts",
  startLine: 2,
  endLine: 2,
  quote: "cents.reduce((a, b) => a + b)",
};

/** A reply to `thinking_validation` that approves, whatever its issues say. */
export function verdict(...criticalIssues) {
  return { validation: { criticalIssues, goAhead: true, confidence: 80 }, summary: "As found." };
}
