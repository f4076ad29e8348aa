//! `impact_analysis`: what else does this change affect?

use super::{Change, Reviewer, reviewer, verdict_parts};
use crate::review::{Citation, Finding, Item, Request, Section, Severity, Verdict};
use crate::review::{bullets, merge_findings, merge_texts, review_args};
use serde::{Deserialize, Serialize};
use std::any::Any;

pub struct ImpactAnalysis;

review_args! {
    pub struct ImpactArgs {
        pub change: Option<Change>,
        pub system_context: Option<SystemContext>,
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SystemContext {
    pub architecture: Option<String>,
    #[serde(default)]
    pub key_dependencies: Vec<String>,
}

verdict_parts! {
    pub struct Assessed {
        pub impacts: Impacts,
    }

    pub struct Impacts {
        pub affected_areas: Vec<AffectedArea>,
        #[serde(default)]
        pub cascading_risks: Vec<CascadingRisk>,
        #[serde(default)]
        pub quick_tests: Vec<String>,
        pub overall_risk: Severity,
    }

    pub struct AffectedArea {
        pub area: String,
        pub impact: String,
        #[serde(default)]
        pub mitigation: String,
        #[serde(flatten, deserialize_with = "Citation::lenient")]
        pub citation: Citation,
    }

    pub struct CascadingRisk {
        pub risk: String,
        #[serde(default)]
        pub probability: Severity,
        #[serde(default)]
        pub action: String,
        #[serde(flatten, deserialize_with = "Citation::lenient")]
        pub citation: Citation,
    }
}

impl Reviewer for ImpactAnalysis {
    reviewer!("impact_analysis", subject: "change.description (or projectContext.diff)", key: "impacts",
        "Before changing shared code: its real callers, dependents and tests, what would break, and the risk. Works with no model.");
    type Args = ImpactArgs;
    type Verdict = Assessed;

    fn request(mut args: ImpactArgs) -> Request {
        let request = args.request();
        let system = args.system_context.unwrap_or_default();
        request
            .changing(args.change)
            .given("Architecture", system.architecture)
            .given("Key dependencies", bullets(&system.key_dependencies))
    }
}

impl Finding for AffectedArea {
    fn citation(&mut self) -> &mut Citation {
        &mut self.citation
    }

    fn item(&self) -> Item<'_> {
        Item {
            text: format!("{}: {}", self.area, self.impact),
            advice: &self.mitigation,
            severity: None,
            citation: Some(&self.citation),
        }
    }
}

impl Finding for CascadingRisk {
    fn citation(&mut self) -> &mut Citation {
        &mut self.citation
    }

    fn item(&self) -> Item<'_> {
        Item {
            text: self.risk.clone(),
            advice: &self.action,
            severity: Some(self.probability),
            citation: Some(&self.citation),
        }
    }
}

impl Verdict for Assessed {
    fn stance(&self) -> String {
        format!("Risk: {}", self.impacts.overall_risk.name())
    }

    fn caution(&self) -> usize {
        self.impacts.overall_risk as usize
    }

    fn settle(&mut self, breaks_a_decision: bool) {
        let impacts = &mut self.impacts;
        if breaks_a_decision
            || impacts.cascading_risks.iter().any(|risk| risk.probability == Severity::High)
        {
            impacts.overall_risk = impacts.overall_risk.max(Severity::Medium);
        }
    }

    fn citations(&mut self) -> Vec<&mut Citation> {
        let areas = self.impacts.affected_areas.iter_mut().map(Finding::citation);
        areas.chain(self.impacts.cascading_risks.iter_mut().map(Finding::citation)).collect()
    }

    fn absorb(&mut self, other: Box<dyn Any>) {
        let Ok(other) = other.downcast::<Self>() else { return };
        let (ours, theirs) = (&mut self.impacts, other.impacts);
        merge_findings(&mut ours.affected_areas, theirs.affected_areas);
        merge_findings(&mut ours.cascading_risks, theirs.cascading_risks);
        merge_texts(&mut ours.quick_tests, theirs.quick_tests);
    }

    fn sections(&self) -> Vec<Section<'_>> {
        vec![
            Section::of_findings("Affected areas", &self.impacts.affected_areas),
            Section::of_findings("Cascading risks", &self.impacts.cascading_risks),
            Section::of_texts("Quick tests", &self.impacts.quick_tests),
        ]
    }
}
