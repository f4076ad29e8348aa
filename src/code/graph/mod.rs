//! What a change touches.

mod facts;

pub use facts::*;

use super::Project;
use crate::host::Host;
use crate::{Error, Result};

pub trait Parser {}

pub struct Graph {}

impl Graph {
    pub fn new(_host: &Host) -> Self {
        Self {}
    }

    /// The definitions of a file, outer ones first. `None` if it cannot be parsed here.
    pub async fn definitions(&self, _path: &str, _text: &str) -> Option<Vec<Definition>> {
        None
    }

    /// The definitions called `symbol`. The error is a reason, with the nearest real names.
    pub async fn find_symbol(
        &self,
        _path: &str,
        _text: &str,
        _symbol: &str,
    ) -> Result<Vec<Definition>> {
        Err(Error::invalid("this file's language is not parsed; name its lines"))
    }

    /// Where the files and identifiers that `plan` names are, and which are not there.
    pub async fn mentions(&self, _project: &Project, _plan: &str) -> Mentions {
        Mentions::default()
    }

    /// The facts about a change, with each list cut to `max_facts`.
    pub async fn analyse(
        &self,
        _project: &Project,
        _changes: &[Changed],
        _max_facts: usize,
    ) -> Analysis {
        let unknown = vec!["no files were searched".into()];
        Analysis { facts: Facts { unknown, ..Facts::default() }, context: Vec::new() }
    }
}

#[cfg(feature = "grammars")]
pub fn linked_parser() -> Option<std::rc::Rc<dyn Parser>> {
    None
}

#[cfg(test)]
pub fn test_parser() -> Option<std::rc::Rc<dyn Parser>> {
    None
}
