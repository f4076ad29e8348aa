//! One search, from the files to the hits.

use super::fusion::{self, Hit};
use super::layout::CANONICAL;
use super::scan::Scope;
use super::shelf::Shelf;
use crate::{Athena, Call, Result};
use std::collections::BTreeMap;

pub struct Search<'a> {
    pub query: &'a str,
    pub limit: usize,
    pub strict: bool,
    pub rerank: bool,
}

pub struct Found {
    pub hits: Vec<Hit>,
    pub notes: usize,
    /// Each channel's state: `on`, or `off` or `failed` with the reason.
    pub channels: BTreeMap<&'static str, String>,
    pub warnings: Vec<String>,
}

impl Shelf {
    pub async fn search(
        &self,
        athena: &Athena,
        search: &Search<'_>,
        _call: &Call,
    ) -> Result<Found> {
        let index = self.index(athena, Scope::Everything).await?;
        let always_on =
            [fusion::TEXT, fusion::CANONICAL, fusion::FILENAME, fusion::TAGS, fusion::LINKS];
        let mut channels = BTreeMap::from(always_on.map(|name| (name, "on".to_owned())));
        let index = index.borrow();
        if !index.has_canonical() {
            channels.insert(fusion::CANONICAL, format!("off: there is no {CANONICAL}"));
        }
        let hits =
            fusion::fuse(&index, &athena.redactor, search.query, &[], search.limit, search.strict);
        Ok(Found {
            hits,
            notes: index.note_count(),
            channels,
            warnings: index.warnings(&athena.redactor),
        })
    }
}
