//! One search, from the files to the hits.

use super::fusion::{self, Hit};
use super::layout::CANONICAL;
use super::rerank::{CANDIDATES, rerank};
use super::scan::Scope;
use super::shelf::Shelf;
use crate::{Athena, Progress, Result};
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
        progress: &Progress,
    ) -> Result<Found> {
        let library = self.library(athena, Scope::Everything).await?;
        let (vectors, probe) = library
            .vectors
            .prepare(athena, self.name(), &library.index, search.query, progress)
            .await;
        let mut found = {
            let index = library.index.borrow();
            let always_on =
                [fusion::TEXT, fusion::CANONICAL, fusion::FILENAME, fusion::TAGS, fusion::LINKS];
            let mut channels = BTreeMap::from(always_on.map(|name| (name, "on".to_owned())));
            channels.insert(fusion::VECTOR, athena.redactor.clean(&vectors));
            if !index.has_canonical() {
                channels.insert(fusion::CANONICAL, format!("off: there is no {CANONICAL}"));
            }
            let alike =
                probe.map(|probe| library.vectors.alike(&index, &probe)).unwrap_or_default();
            let wanted = if search.rerank { search.limit.max(CANDIDATES) } else { search.limit };
            let hits =
                fusion::fuse(&index, &athena.redactor, search.query, &alike, wanted, search.strict);
            Found {
                hits,
                notes: index.note_count(),
                channels,
                warnings: index.warnings(&athena.redactor),
            }
        };
        if search.rerank {
            let state = match found.hits.len() {
                _ if !athena.models.available().await => "off: no model is configured".into(),
                0 | 1 => "on".into(),
                _ => {
                    match Box::pin(rerank(athena, search.query, &mut found.hits, progress)).await {
                        Ok(()) => "on".into(),
                        Err(error) => athena.redactor.clean(&format!("failed: {error}")),
                    }
                }
            };
            found.channels.insert("rerank", state);
            found.hits.truncate(search.limit);
        }
        Ok(found)
    }
}
