//! `dependency_mapper`: what must change or be checked along with this?

use super::{Reviewer, reviewer, verdict_parts};
use crate::review::{Citation, Finding, Item, Request, Section, Verdict};
use crate::review::{bullets, merge_findings, merge_texts, review_args};
use serde::{Deserialize, Serialize};
use std::any::Any;

pub struct DependencyMapper;

review_args! {
    pub struct DependencyArgs {
        pub change: Option<ComponentChange>,
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ComponentChange {
    pub description: Option<String>,
    #[serde(default)]
    pub files: Vec<String>,
    #[serde(default)]
    pub components: Vec<String>,
}

verdict_parts! {
    pub struct Mapped {
        pub dependencies: DependencyMap,
    }

    pub struct DependencyMap {
        pub critical: Vec<Coupling>,
        #[serde(default)]
        pub secondary: Vec<Coupling>,
        #[serde(default)]
        pub test_focus: Vec<String>,
    }

    pub struct Coupling {
        pub dependency: String,
        pub impact: String,
        #[serde(default)]
        pub action: String,
        #[serde(flatten, deserialize_with = "Citation::lenient")]
        pub citation: Citation,
    }
}

impl Reviewer for DependencyMapper {
    reviewer!("dependency_mapper", subject: "change.description (or projectContext.diff)", key: "dependencies",
        "Before a refactor: what imports this code and what it imports, and which of those must change with it. Works with no model.");
    type Args = DependencyArgs;
    type Verdict = Mapped;

    fn request(mut args: DependencyArgs) -> Request {
        let request = args.request();
        let change = args.change.unwrap_or_default();
        request
            .about("Change", change.description)
            .about("Components", bullets(&change.components))
            .touching(change.files)
    }
}

impl Finding for Coupling {
    fn citation(&mut self) -> &mut Citation {
        &mut self.citation
    }

    fn item(&self) -> Item<'_> {
        Item {
            text: format!("{}: {}", self.dependency, self.impact),
            advice: &self.action,
            severity: None,
            citation: Some(&self.citation),
        }
    }
}

impl Verdict for Mapped {
    fn stance(&self) -> String {
        if self.caution() == 0 {
            "No critical dependency found"
        } else {
            "Critical dependencies must change with it"
        }
        .into()
    }

    fn caution(&self) -> usize {
        self.dependencies.critical.len()
    }

    fn citations(&mut self) -> Vec<&mut Citation> {
        let DependencyMap { critical, secondary, .. } = &mut self.dependencies;
        critical.iter_mut().chain(secondary).map(Finding::citation).collect()
    }

    fn absorb(&mut self, other: Box<dyn Any>) {
        let Ok(other) = other.downcast::<Self>() else { return };
        let (ours, theirs) = (&mut self.dependencies, other.dependencies);
        merge_findings(&mut ours.critical, theirs.critical);
        merge_findings(&mut ours.secondary, theirs.secondary);
        merge_texts(&mut ours.test_focus, theirs.test_focus);
    }

    fn sections(&self) -> Vec<Section<'_>> {
        vec![
            Section::of_findings("Critical", &self.dependencies.critical),
            Section::of_findings("Secondary", &self.dependencies.secondary),
            Section::of_texts("Test focus", &self.dependencies.test_focus),
        ]
    }
}
