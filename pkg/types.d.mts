// Written by `./dev generate` from the Rust types.

export interface Tools {
  thinking_validation: { args: ThinkingValidationArgs; result: ThinkingValidationResult };
  impact_analysis: { args: ImpactAnalysisArgs; result: ImpactAnalysisResult };
  assumption_checker: { args: AssumptionCheckerArgs; result: AssumptionCheckerResult };
  dependency_mapper: { args: DependencyMapperArgs; result: DependencyMapperResult };
  thinking_optimizer: { args: ThinkingOptimizerArgs; result: ThinkingOptimizerResult };
  session_management: { args: SessionManagementArgs; result: SessionManagementResult };
  think: { args: ThinkArgs; result: ThinkResult };
}

export interface ThinkingValidationArgs {
  /** Your plan and reasoning */
  thinking?: string;
  proposedChange?: Change;
  context?: Problem;
  urgency?: Severity;
  projectContext?: ProjectContext;
  projectBackground?: string;
  sessionId?: string;
  provider?: string;
  /** For second opinions */
  providers?: string[];
  maxFacts?: number;
  /** A pending result's handle */
  resume?: string;
}

/** A review that did not happen has no verdict fields at all, so it cannot be mistaken for one. */
export interface ThinkingValidationResult {
  status: Status;
  validation?: Validation;
  /** The model's view in a sentence or two, or why there is none. */
  summary?: string;
  /** When pending: the value for `resume`. */
  handle?: string;
  /** What the agent should do next, where Athena has a view of its own. */
  advice?: string;
  warnings: string[];
  /** With several providers: whether their verdicts differ. The verdict is then the most cautious. */
  split?: boolean;
  /** With several providers: what each one said. */
  opinions?: Opinion[];
  /** Absent if the review could not be saved. */
  sessionId?: string;
  /** Recorded decisions that bear on the change. */
  decisions: RelatedDecision[];
  facts: Facts;
  /** What became of every target. */
  sources: Source[];
  metadata: Metadata;
}

export interface ImpactAnalysisArgs {
  change?: Change;
  systemContext?: SystemContext;
  projectContext?: ProjectContext;
  projectBackground?: string;
  sessionId?: string;
  provider?: string;
  /** For second opinions */
  providers?: string[];
  maxFacts?: number;
  /** A pending result's handle */
  resume?: string;
}

/** A review that did not happen has no verdict fields at all, so it cannot be mistaken for one. */
export interface ImpactAnalysisResult {
  status: Status;
  impacts?: Impacts;
  /** The model's view in a sentence or two, or why there is none. */
  summary?: string;
  /** When pending: the value for `resume`. */
  handle?: string;
  /** What the agent should do next, where Athena has a view of its own. */
  advice?: string;
  warnings: string[];
  /** With several providers: whether their verdicts differ. The verdict is then the most cautious. */
  split?: boolean;
  /** With several providers: what each one said. */
  opinions?: Opinion[];
  /** Absent if the review could not be saved. */
  sessionId?: string;
  /** Recorded decisions that bear on the change. */
  decisions: RelatedDecision[];
  facts: Facts;
  /** What became of every target. */
  sources: Source[];
  metadata: Metadata;
}

export interface AssumptionCheckerArgs {
  assumptions?: string[];
  context?: Setting;
  projectContext?: ProjectContext;
  projectBackground?: string;
  sessionId?: string;
  provider?: string;
  /** For second opinions */
  providers?: string[];
  maxFacts?: number;
  /** A pending result's handle */
  resume?: string;
}

/** A review that did not happen has no verdict fields at all, so it cannot be mistaken for one. */
export interface AssumptionCheckerResult {
  status: Status;
  validation?: Assumptions;
  /** The model's view in a sentence or two, or why there is none. */
  summary?: string;
  /** When pending: the value for `resume`. */
  handle?: string;
  /** What the agent should do next, where Athena has a view of its own. */
  advice?: string;
  warnings: string[];
  /** With several providers: whether their verdicts differ. The verdict is then the most cautious. */
  split?: boolean;
  /** With several providers: what each one said. */
  opinions?: Opinion[];
  /** Absent if the review could not be saved. */
  sessionId?: string;
  /** Recorded decisions that bear on the change. */
  decisions: RelatedDecision[];
  facts: Facts;
  /** What became of every target. */
  sources: Source[];
  metadata: Metadata;
}

export interface DependencyMapperArgs {
  change?: ComponentChange;
  projectContext?: ProjectContext;
  projectBackground?: string;
  sessionId?: string;
  provider?: string;
  /** For second opinions */
  providers?: string[];
  maxFacts?: number;
  /** A pending result's handle */
  resume?: string;
}

/** A review that did not happen has no verdict fields at all, so it cannot be mistaken for one. */
export interface DependencyMapperResult {
  status: Status;
  dependencies?: DependencyMap;
  /** The model's view in a sentence or two, or why there is none. */
  summary?: string;
  /** When pending: the value for `resume`. */
  handle?: string;
  /** What the agent should do next, where Athena has a view of its own. */
  advice?: string;
  warnings: string[];
  /** With several providers: whether their verdicts differ. The verdict is then the most cautious. */
  split?: boolean;
  /** With several providers: what each one said. */
  opinions?: Opinion[];
  /** Absent if the review could not be saved. */
  sessionId?: string;
  /** Recorded decisions that bear on the change. */
  decisions: RelatedDecision[];
  facts: Facts;
  /** What became of every target. */
  sources: Source[];
  metadata: Metadata;
}

export interface ThinkingOptimizerArgs {
  currentApproach?: string;
  problemType?: ProblemType;
  complexity?: Complexity;
  timeConstraint?: TimeConstraint;
  projectContext?: ProjectContext;
  projectBackground?: string;
  sessionId?: string;
  provider?: string;
  /** For second opinions */
  providers?: string[];
  maxFacts?: number;
  /** A pending result's handle */
  resume?: string;
}

/** A review that did not happen has no verdict fields at all, so it cannot be mistaken for one. */
export interface ThinkingOptimizerResult {
  status: Status;
  optimizedStrategy?: Strategy;
  tacticalPlan?: TacticalPlan;
  /** The model's view in a sentence or two, or why there is none. */
  summary?: string;
  /** When pending: the value for `resume`. */
  handle?: string;
  /** What the agent should do next, where Athena has a view of its own. */
  advice?: string;
  warnings: string[];
  /** With several providers: whether their verdicts differ. The verdict is then the most cautious. */
  split?: boolean;
  /** With several providers: what each one said. */
  opinions?: Opinion[];
  /** Absent if the review could not be saved. */
  sessionId?: string;
  /** Recorded decisions that bear on the change. */
  decisions: RelatedDecision[];
  facts: Facts;
  /** What became of every target. */
  sources: Source[];
  metadata: Metadata;
}

export interface SessionManagementArgs {
  action: SessionAction;
  sessionId?: string;
  title?: string;
  tags?: string[];
  /** From the last page of get or list */
  cursor?: string;
}

export interface SessionManagementResult {
  success: boolean;
  message?: string;
  /** From every action but `list`. */
  sessionId?: string;
  /** From `get`, as are the fields down to `total`. */
  id?: string;
  /** When the session began. */
  timestamp?: string;
  title?: string;
  tags?: string[];
  /** What its first review said about the task. */
  context?: Record<string, unknown>;
  /** A page of its reviews, oldest first. */
  validationHistory?: HistoryEntry[];
  /** How many reviews it holds. */
  total?: number;
  /** From `list`. */
  sessions?: SessionSummary[];
  /** Pass it back for the next page. The last page has none. */
  cursor?: string;
  warning?: string;
}

export interface ThinkArgs {
  /** The question. The model sees nothing but this and the context. */
  prompt: string;
  /** Code, errors and what you have tried. */
  context?: string;
  effort?: Effort;
  model?: string;
  provider?: string;
}

export interface ThinkResult {
  status: ThinkStatus;
  answer: string;
  provider: string;
  model: string;
  effort: Effort;
  usage: Usage;
  elapsedMs: number;
  /** The length of the reasoning that was left out. */
  reasoningChars?: number;
  /** How many secrets were masked before the model saw the question. */
  redactions?: number;
}

export interface AffectedArea {
  area: string;
  impact: string;
  mitigation: string;
  /** The path as it was shown. Empty where no code is cited. */
  file?: string;
  startLine?: number;
  endLine?: number;
  /** The cited code, copied exactly, without line numbers. */
  quote?: string;
  /** Whether Athena found the quote in the code. The lines are then where it really is. */
  verified: boolean;
  /** Why it is not verified, or where else the quote was found. */
  note?: string;
  /** With several providers: those that raised it. */
  agreedBy?: string[];
  /** What the other providers said about the same code. */
  alsoSaid?: string[];
}

export interface Assumptions {
  riskyAssumptions: RiskyAssumption[];
  validAssumptions: string[];
  quickVerifications: string[];
}

export interface Breaking {
  file: string;
  line: number;
  symbol: string;
  reason: string;
}

export interface Caller {
  file: string;
  line: number;
  /** The changed symbol that it uses. */
  symbol: string;
  /** The definition that holds the use. */
  within?: string;
  /** True when the match rests on the name alone. */
  possible?: boolean;
}

export interface CascadingRisk {
  risk: string;
  probability: Severity;
  action: string;
  /** The path as it was shown. Empty where no code is cited. */
  file?: string;
  startLine?: number;
  endLine?: number;
  /** The cited code, copied exactly, without line numbers. */
  quote?: string;
  /** Whether Athena found the quote in the code. The lines are then where it really is. */
  verified: boolean;
  /** Why it is not verified, or where else the quote was found. */
  note?: string;
  /** With several providers: those that raised it. */
  agreedBy?: string[];
  /** What the other providers said about the same code. */
  alsoSaid?: string[];
}

export interface Change {
  description?: string;
  code?: string;
  files?: string[];
}

export interface ChangedSymbol {
  file: string;
  line: number;
  /** Qualified, like `Class.method`. */
  symbol: string;
}

export type Complexity = "simple" | "moderate" | "complex";

export interface ComponentChange {
  description?: string;
  files?: string[];
  components?: string[];
}

export interface Coupling {
  dependency: string;
  impact: string;
  action: string;
  /** The path as it was shown. Empty where no code is cited. */
  file?: string;
  startLine?: number;
  endLine?: number;
  /** The cited code, copied exactly, without line numbers. */
  quote?: string;
  /** Whether Athena found the quote in the code. The lines are then where it really is. */
  verified: boolean;
  /** Why it is not verified, or where else the quote was found. */
  note?: string;
  /** With several providers: those that raised it. */
  agreedBy?: string[];
  /** What the other providers said about the same code. */
  alsoSaid?: string[];
}

export interface Dependency {
  file: string;
  /** The line of the import, in `importedBy`. */
  line: number;
  /** The changed file that imports it. */
  importedBy: string;
}

export interface DependencyMap {
  critical: Coupling[];
  secondary: Coupling[];
  testFocus: string[];
}

export interface Dependent {
  file: string;
  /** The line of the import. */
  line: number;
  /** The changed file that it imports. */
  imports: string;
}

export type Effort = "low" | "medium" | "high";

/** What Athena computed from the code, with no model. */
export interface Facts {
  /** The definitions that the change touches. */
  changedSymbols: ChangedSymbol[];
  /** Uses that a removed definition or a changed signature would break. */
  breaking: Breaking[];
  /** Files and symbols that were named, but are not where they were said to be. */
  missing: Missing[];
  /** Files that import a changed file directly. */
  dependents: Dependent[];
  /** Files that a changed file imports directly. */
  dependencies: Dependency[];
  /** Files that reach a changed file through other files, nearest first. */
  transitiveDependents: TransitiveDependent[];
  /** Uses of the changed symbols, certain ones first. */
  callers: Caller[];
  /** Tests that reach the change, nearest first. */
  tests: Test[];
  /** How many entries were cut from each list. */
  omitted: Omitted;
  /** Why the lists may be incomplete. With any reason here, read them as "at least". */
  unknown: string[];
  /** How many files were searched. */
  filesScanned: number;
}

/** A provider that gave no answer. */
export interface Failure {
  provider: string;
  reason: string;
}

export interface HistoryEntry {
  id: string;
  timestamp: string;
  tool: string;
  subject: string;
  /** The verdict and the chief findings. */
  outcome: string;
  confidence?: number;
  /** The arguments, without inline files and with long texts cut. */
  request: Record<string, unknown>;
  /** The result, without its facts. */
  response: Record<string, unknown>;
}

export interface Impacts {
  affectedAreas: AffectedArea[];
  cascadingRisks: CascadingRisk[];
  quickTests: string[];
  overallRisk: Severity;
}

export interface Issue {
  issue: string;
  suggestion: string;
  priority: Severity;
  /** The path as it was shown. Empty where no code is cited. */
  file?: string;
  startLine?: number;
  endLine?: number;
  /** The cited code, copied exactly, without line numbers. */
  quote?: string;
  /** Whether Athena found the quote in the code. The lines are then where it really is. */
  verified: boolean;
  /** Why it is not verified, or where else the quote was found. */
  note?: string;
  /** With several providers: those that raised it. */
  agreedBy?: string[];
  /** What the other providers said about the same code. */
  alsoSaid?: string[];
}

export interface Metadata {
  /** `none` where no model has answered. */
  providerUsed: string;
  model?: string;
  overrideRequested: boolean;
  overrideSuccessful: boolean;
  fileAnalysisPerformed: boolean;
  /** Files of the subject that were really read. */
  filesAnalyzed: number;
  toolsUsed: string[];
  /** Summed over every model call of the review. */
  usage?: Usage;
  elapsedMs: number;
  /** Providers that were asked or skipped, and gave no answer. */
  failures: Failure[];
}

export interface Missing {
  name: string;
  reason: string;
  /** The nearest real names. */
  suggestions: string[];
}

export type Mode = "full" | "head" | "tail" | "range";

export interface Omitted {
  changedSymbols: number;
  breaking: number;
  dependents: number;
  dependencies: number;
  transitiveDependents: number;
  callers: number;
  tests: number;
}

export interface Opinion {
  provider: string;
  model?: string;
  /** Absent if it failed. */
  verdict?: string;
  summary?: string;
  error?: string;
}

/** Why Athena read something that was not named as a target. */
export type Origin = "diff" | "change" | "plan" | "context" | "rules" | "model";

export type Priority = "critical" | "important" | "supplementary";

export interface Problem {
  problem?: string;
  techStack?: string;
  constraints?: string[];
}

export type ProblemType = "bug_fix" | "feature_impl" | "refactor";

export interface ProjectContext {
  /** Absolute folder, or github:owner/repo@ref */
  projectRoot?: string;
  analysisTargets?: Target[];
  /** Unified diff */
  diff?: string;
}

export interface RelatedDecision {
  file: string;
  startLine: number;
  endLine: number;
  text: string;
  /** How the change goes against it, if the model found that it does. */
  conflict?: string;
}

export interface RiskyAssumption {
  assumption: string;
  risk: string;
  mitigation: string;
  /** The path as it was shown. Empty where no code is cited. */
  file?: string;
  startLine?: number;
  endLine?: number;
  /** The cited code, copied exactly, without line numbers. */
  quote?: string;
  /** Whether Athena found the quote in the code. The lines are then where it really is. */
  verified: boolean;
  /** Why it is not verified, or where else the quote was found. */
  note?: string;
  /** With several providers: those that raised it. */
  agreedBy?: string[];
  /** What the other providers said about the same code. */
  alsoSaid?: string[];
}

export type SessionAction = "create" | "get" | "update" | "list" | "delete";

export interface SessionSummary {
  id: string;
  timestamp: string;
  lastUpdated: string;
  title?: string;
  tags: string[];
  /** That of its first review. */
  subject?: string;
  reviews: number;
}

export interface Setting {
  component?: string;
  environment?: string;
}

export type Severity = "low" | "medium" | "high";

export interface Source {
  file: string;
  status: SourceStatus;
  /** The lines that were taken. */
  startLine?: number;
  endLine?: number;
  reason?: string;
  /** How many secrets were masked. */
  redactions?: number;
  /** Absent for a target that the caller named. */
  origin?: Origin;
}

export type SourceStatus = "read" | "missing" | "refused" | "trimmed";

export type Status = "reviewed" | "facts_only" | "pending";

export interface Strategy {
  approach: string;
  keyFocus: string;
  toolsToUse: string[];
  timeAllocation: TimeAllocation;
  /** From 0 to 100. */
  successProbability: number;
}

export interface SystemContext {
  architecture?: string;
  keyDependencies?: string[];
}

export interface TacticalPlan {
  classification: string;
  grepFirst: string[];
  keyFindingsHypothesis: string[];
  decisionPoints: string[];
  implementationSteps: string[];
  testingPlan: string[];
  riskMitigation: string[];
  checkpoints: string[];
  valueEffortNotes: string;
}

export interface Target {
  file: string;
  /** Class.method */
  symbol?: string;
  startLine?: number;
  endLine?: number;
  mode?: Mode;
  lines?: number;
  /** The file, inline */
  content?: string;
  priority?: Priority;
}

export interface Test {
  file: string;
}

export type ThinkStatus = "answered";

/** Shares such as `30%`. */
export interface TimeAllocation {
  thinking: string;
  implementation: string;
  testing: string;
}

export type TimeConstraint = "tight" | "moderate" | "flexible";

export interface TransitiveDependent {
  file: string;
  /** How many imports away it is: 2 or more. */
  depth: number;
  /** The file, one step nearer to the change, that it imports. */
  imports: string;
}

/** Token counts, where the provider gave them. */
export interface Usage {
  /** Cached tokens included. */
  inputTokens?: number;
  /** Reasoning tokens included. */
  outputTokens?: number;
  cachedTokens?: number;
  reasoningTokens?: number;
}

export interface Validation {
  criticalIssues: Issue[];
  recommendations: string[];
  testCases: string[];
  /** False if any issue is of high priority, or the change goes against a recorded decision. */
  goAhead: boolean;
  /** How sure the verdict is, from 0 to 100. */
  confidence: number;
}
