//! The project's decisions, kept as Markdown. It knows nothing of what a review is.

mod day;
mod excerpt;
mod front_matter;
mod fusion;
mod index;
mod journal;
pub mod layout;
mod log;
mod note;
mod rank;
mod recall;
mod rerank;
mod scan;
mod search;
mod settings;
mod shelf;
mod stored;
#[cfg(test)]
mod tests;
mod triple_lock;
mod vectors;
mod vocabulary;
mod words;
mod workspace;

pub use fusion::Hit;
pub use journal::Tail;
pub use log::LocalTime;
pub use recall::Decision;
pub use search::Search;
pub use settings::{SETTINGS, Settings};
pub use shelf::Shelf;
pub use triple_lock::Steps;
pub use vectors::embed_one;

use crate::code::Project;
use crate::config::Config;
use crate::host::Host;
use crate::policy::Caller;
use crate::{Athena, ErrorKind, Result, paths};
use scan::Scope;
use workspace::Workspace;

pub struct Memory {
    pub triple_lock: triple_lock::TripleLock,
    shelves: shelf::Shelves,
}

impl Memory {
    pub fn new(host: &Host, config: &Config) -> Self {
        Self {
            triple_lock: triple_lock::TripleLock::new(host, config.home.clone()),
            shelves: shelf::Shelves::default(),
        }
    }

    /// The recorded decisions that bear on `query`, redacted and best first. `project` is a folder
    /// on this machine. Without one they come from where `quicksave` would save.
    pub async fn recall(
        &self,
        athena: &Athena,
        caller: &Caller,
        project: Option<&Project>,
        query: &str,
        limit: usize,
    ) -> Result<Vec<Decision>> {
        let mut decisions = Vec::new();
        let shelves = shelves(athena, caller, project).await?;
        for shelf in &shelves {
            let library = shelf.library(athena, Scope::Decisions).await?;
            let is_elsewhere = project.is_some_and(|project| project.root() != shelf.name());
            for (mut decision, bearing) in
                recall::recall(&library.index.borrow(), &athena.redactor, query, limit)
            {
                if is_elsewhere && matches!(shelf, Shelf::Folder(_)) {
                    decision.file = paths::join(shelf.name(), &decision.file);
                }
                let is_same = |(known, _): &(Decision, _)| known.text == decision.text;
                if shelves.len() == 1 || !decisions.iter().any(is_same) {
                    decisions.push((decision, bearing));
                }
            }
        }
        if shelves.len() > 1 {
            // Ranks in two indexes cannot be compared.
            decisions.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        Ok(decisions.into_iter().map(|(decision, _)| decision).take(limit).collect())
    }
}

/// Where a review looks: its project, that project's workspace, and `ATHENA_ROOT`.
async fn shelves(
    athena: &Athena,
    caller: &Caller,
    project: Option<&Project>,
) -> Result<Vec<Shelf>> {
    match (&athena.host.files, project) {
        (Some(_), _) if !athena.config.read_files => Ok(Vec::new()),
        (None, _) if athena.host.store.is_none() => Ok(Vec::new()),
        (Some(files), Some(project)) => {
            let own = Workspace::around(athena, files, caller, project.root()).await;
            // A workspace further up does not look into the project's own folders of decisions.
            let others = [
                Some(Workspace::at(athena, files, project.root())),
                Workspace::configured(athena, files).await?,
            ];
            let mut all = vec![own];
            for other in others.into_iter().flatten() {
                if all.iter().all(|known| known.root != other.root) {
                    all.push(other);
                }
            }
            Ok(all.into_iter().map(Shelf::Folder).collect())
        }
        _ => match Shelf::open(athena, caller, None).await {
            // The working directory is no workspace, so there is nothing to recall.
            Err(error) if error.kind == ErrorKind::InvalidArgument => Ok(Vec::new()),
            opened => Ok(vec![opened?]),
        },
    }
}
