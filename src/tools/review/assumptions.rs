//! `assumption_checker`: does the code bear out what the agent believes?

use super::{Reviewer, reviewer, verdict_parts};
use crate::review::{Citation, Finding, Item, Request, Section, Verdict};
use crate::review::{bullets, merge_findings, merge_texts, review_args};
use serde::{Deserialize, Serialize};
use std::any::Any;

pub struct AssumptionChecker;

review_args! {
    pub struct AssumptionArgs {
        #[serde(default)]
        pub assumptions: Vec<String>,
        pub context: Option<Setting>,
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Setting {
    pub component: Option<String>,
    pub environment: Option<String>,
}

verdict_parts! {
    pub struct Checked {
        pub validation: Assumptions,
    }

    pub struct Assumptions {
        pub risky_assumptions: Vec<RiskyAssumption>,
        pub valid_assumptions: Vec<String>,
        #[serde(default)]
        pub quick_verifications: Vec<String>,
    }

    pub struct RiskyAssumption {
        pub assumption: String,
        pub risk: String,
        #[serde(default)]
        pub mitigation: String,
        #[serde(flatten, deserialize_with = "Citation::lenient")]
        pub citation: Citation,
    }
}

impl Reviewer for AssumptionChecker {
    reviewer!("assumption_checker", subject: "assumptions", key: "validation",
        "When your plan rests on beliefs about the code: checks each against it, and says how to verify the risky ones.");
    type Args = AssumptionArgs;
    type Verdict = Checked;

    fn request(mut args: AssumptionArgs) -> Request {
        let request = args.request();
        let setting = args.context.unwrap_or_default();
        request
            .about("Assumptions", bullets(&args.assumptions))
            .given("Component", setting.component)
            .given("Environment", setting.environment)
    }
}

impl Finding for RiskyAssumption {
    fn citation(&mut self) -> &mut Citation {
        &mut self.citation
    }

    fn item(&self) -> Item<'_> {
        Item {
            text: format!("{}: {}", self.assumption, self.risk),
            advice: &self.mitigation,
            severity: None,
            citation: Some(&self.citation),
        }
    }
}

impl Verdict for Checked {
    fn stance(&self) -> String {
        match (self.caution(), self.validation.valid_assumptions.len()) {
            (0, 0) => "No assumption was judged",
            (0, _) => "No risky assumption found",
            _ => "Some assumptions are risky",
        }
        .into()
    }

    fn caution(&self) -> usize {
        self.validation.risky_assumptions.len()
    }

    fn settle(&mut self, _breaks_a_decision: bool) {
        let Assumptions { risky_assumptions, valid_assumptions, .. } = &mut self.validation;
        valid_assumptions
            .retain(|valid| risky_assumptions.iter().all(|risky| risky.assumption != *valid));
    }

    fn citations(&mut self) -> Vec<&mut Citation> {
        self.validation.risky_assumptions.iter_mut().map(Finding::citation).collect()
    }

    fn absorb(&mut self, other: Box<dyn Any>) {
        let Ok(other) = other.downcast::<Self>() else { return };
        let (ours, theirs) = (&mut self.validation, other.validation);
        merge_findings(&mut ours.risky_assumptions, theirs.risky_assumptions);
        merge_texts(&mut ours.valid_assumptions, theirs.valid_assumptions);
        merge_texts(&mut ours.quick_verifications, theirs.quick_verifications);
        self.settle(false);
    }

    fn sections(&self) -> Vec<Section<'_>> {
        vec![
            Section::of_findings("Risky assumptions", &self.validation.risky_assumptions),
            Section::of_texts("Valid assumptions", &self.validation.valid_assumptions),
            Section::of_texts("Quick verifications", &self.validation.quick_verifications),
        ]
    }
}
