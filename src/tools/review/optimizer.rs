//! `thinking_optimizer`: is there a better way to go about this?

use super::{Reviewer, reviewer, verdict_parts};
use crate::review::{Citation, Item, Request, Section, Verdict, merge_texts, review_args, word};
use serde::{Deserialize, Serialize};
use std::any::Any;

pub struct ThinkingOptimizer;

review_args! {
    pub struct OptimizerArgs {
        pub current_approach: Option<String>,
        pub problem_type: Option<ProblemType>,
        pub complexity: Option<Complexity>,
        pub time_constraint: Option<TimeConstraint>,
    }
}

macro_rules! choices {
    ($($name:ident { $($choice:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, Deserialize, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        pub enum $name { $($choice),* }
    )*};
}

choices! {
    ProblemType { BugFix, FeatureImpl, Refactor }
    Complexity { Simple, Moderate, Complex }
    TimeConstraint { Tight, Moderate, Flexible }
}

verdict_parts! {
    pub struct Optimized {
        pub optimized_strategy: Strategy,
        #[serde(default)]
        pub tactical_plan: TacticalPlan,
    }

    pub struct Strategy {
        pub approach: String,
        #[serde(default)]
        pub key_focus: String,
        #[serde(default)]
        pub tools_to_use: Vec<String>,
        #[serde(default)]
        pub time_allocation: TimeAllocation,
        /// From 0 to 100.
        pub success_probability: u32,
    }

    /// Shares such as `30%`.
    #[derive(Default)]
    #[serde(default)]
    pub struct TimeAllocation {
        pub thinking: String,
        pub implementation: String,
        pub testing: String,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct TacticalPlan {
        pub classification: String,
        pub grep_first: Vec<String>,
        pub key_findings_hypothesis: Vec<String>,
        pub decision_points: Vec<String>,
        pub implementation_steps: Vec<String>,
        pub testing_plan: Vec<String>,
        pub risk_mitigation: Vec<String>,
        pub checkpoints: Vec<String>,
        pub value_effort_notes: String,
    }
}

impl Reviewer for ThinkingOptimizer {
    reviewer!("thinking_optimizer", subject: "currentApproach", key: "optimizedStrategy",
        "When you are stuck or about to start a large task: a better approach than your current one, as ordered steps.");
    type Args = OptimizerArgs;
    type Verdict = Optimized;

    fn request(mut args: OptimizerArgs) -> Request {
        args.request()
            .about("Current approach", args.current_approach)
            .given("Kind of problem", word(args.problem_type))
            .given("Complexity", word(args.complexity))
            .given("Time", word(args.time_constraint))
    }
}

impl Verdict for Optimized {
    fn stance(&self) -> String {
        format!("Approach: {}", self.optimized_strategy.approach)
    }

    fn is_comparable(&self) -> bool {
        false
    }

    fn caution(&self) -> usize {
        100_usize.saturating_sub(self.optimized_strategy.success_probability as usize)
    }

    fn confidence(&self) -> Option<u32> {
        Some(self.optimized_strategy.success_probability)
    }

    fn citations(&mut self) -> Vec<&mut Citation> {
        Vec::new()
    }

    /// Two lists of steps do not make one plan, so only what holds for any plan is taken in.
    fn absorb(&mut self, other: Box<dyn Any>) {
        let Ok(other) = other.downcast::<Self>() else { return };
        let (ours, theirs) = (&mut self.tactical_plan, other.tactical_plan);
        merge_texts(&mut ours.grep_first, theirs.grep_first);
        merge_texts(&mut ours.key_findings_hypothesis, theirs.key_findings_hypothesis);
        merge_texts(&mut ours.risk_mitigation, theirs.risk_mitigation);
    }

    fn sections(&self) -> Vec<Section<'_>> {
        let (strategy, plan) = (&self.optimized_strategy, &self.tactical_plan);
        let time = &strategy.time_allocation;
        let shares = [
            ("thinking", &time.thinking),
            ("implementation", &time.implementation),
            ("testing", &time.testing),
        ];
        let shares = shares.into_iter().filter(|(_, share)| !share.is_empty());
        vec![
            Section::of_texts("Focus", [&plan.classification, &strategy.key_focus]),
            Section::of_texts("Search first", &plan.grep_first),
            Section::of_texts("Hypotheses", &plan.key_findings_hypothesis),
            Section::of_texts("Decide", &plan.decision_points),
            Section::of_texts("Steps", &plan.implementation_steps),
            Section::of_texts("Tests", &plan.testing_plan),
            Section::of_texts("Risks", &plan.risk_mitigation),
            Section::of_texts("Checkpoints", &plan.checkpoints),
            Section::of_texts("Tools", &strategy.tools_to_use),
            Section {
                title: "Time",
                items: shares
                    .map(|(name, share)| Item {
                        text: format!("{name} {share}"),
                        ..Item::default()
                    })
                    .collect(),
            },
            Section::of_texts("Value and effort", [&plan.value_effort_notes]),
        ]
    }
}
