//! `thinking_validation`: is this plan or diff sound?

use super::{Change, Reviewer, reviewer, verdict_parts};
use crate::review::{Citation, Finding, Item, Request, Section, Severity, Verdict};
use crate::review::{bullets, merge_findings, merge_texts, review_args, word};
use serde::{Deserialize, Serialize};
use std::any::Any;

pub struct ThinkingValidation;

review_args! {
    pub struct ValidationArgs {
        /// Your plan and reasoning
        pub thinking: Option<String>,
        pub proposed_change: Option<Change>,
        pub context: Option<Problem>,
        pub urgency: Option<Severity>,
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Problem {
    pub problem: Option<String>,
    pub tech_stack: Option<String>,
    #[serde(default)]
    pub constraints: Vec<String>,
}

verdict_parts! {
    pub struct Validated {
        pub validation: Validation,
    }

    pub struct Validation {
        pub critical_issues: Vec<Issue>,
        #[serde(default)]
        pub recommendations: Vec<String>,
        #[serde(default)]
        pub test_cases: Vec<String>,
        /// False if any issue is of high priority, or the change goes against a recorded decision.
        pub go_ahead: bool,
        /// How sure the verdict is, from 0 to 100.
        pub confidence: u32,
    }

    pub struct Issue {
        pub issue: String,
        #[serde(default)]
        pub suggestion: String,
        #[serde(default)]
        pub priority: Severity,
        #[serde(flatten, deserialize_with = "Citation::lenient")]
        pub citation: Citation,
    }
}

impl Reviewer for ThinkingValidation {
    reviewer!("thinking_validation", subject: "thinking (or proposedChange.description, or projectContext.diff)", key: "validation",
        "Have a second model review your plan before you change code, or your diff afterwards. Gives a go-ahead or not, \
         findings checked against the real code, and the callers and tests affected. Name the code as targets (symbol, \
         lines or whole file) or pass a diff; with neither, it is found from the plan. Keep one sessionId for one task.");
    type Args = ValidationArgs;
    type Verdict = Validated;

    fn request(mut args: ValidationArgs) -> Request {
        let request = args.request();
        let context = args.context.unwrap_or_default();
        request
            .about("Plan and reasoning", args.thinking)
            .changing(args.proposed_change)
            .given("Problem", context.problem)
            .given("Technology", context.tech_stack)
            .given("Constraints", bullets(&context.constraints))
            .given("Urgency", word(args.urgency))
    }
}

impl Finding for Issue {
    fn citation(&mut self) -> &mut Citation {
        &mut self.citation
    }

    fn item(&self) -> Item<'_> {
        Item {
            text: self.issue.clone(),
            advice: &self.suggestion,
            severity: Some(self.priority),
            citation: Some(&self.citation),
        }
    }
}

impl Verdict for Validated {
    fn stance(&self) -> String {
        if self.validation.go_ahead { "Go ahead" } else { "Do not go ahead" }.into()
    }

    fn caution(&self) -> usize {
        usize::from(!self.validation.go_ahead)
    }

    fn confidence(&self) -> Option<u32> {
        Some(self.validation.confidence)
    }

    fn settle(&mut self, breaks_a_decision: bool) {
        let is_blocked =
            self.validation.critical_issues.iter().any(|issue| issue.priority == Severity::High);
        self.validation.go_ahead &= !is_blocked && !breaks_a_decision;
    }

    fn citations(&mut self) -> Vec<&mut Citation> {
        self.validation.critical_issues.iter_mut().map(Finding::citation).collect()
    }

    fn absorb(&mut self, other: Box<dyn Any>) {
        let Ok(other) = other.downcast::<Self>() else { return };
        let (ours, theirs) = (&mut self.validation, other.validation);
        merge_findings(&mut ours.critical_issues, theirs.critical_issues);
        merge_texts(&mut ours.recommendations, theirs.recommendations);
        merge_texts(&mut ours.test_cases, theirs.test_cases);
    }

    fn sections(&self) -> Vec<Section<'_>> {
        vec![
            Section::of_findings("Issues", &self.validation.critical_issues),
            Section::of_texts("Recommendations", &self.validation.recommendations),
            Section::of_texts("Test cases", &self.validation.test_cases),
        ]
    }
}
