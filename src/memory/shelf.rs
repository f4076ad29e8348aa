//! One caller's notes, wherever they are kept.

use super::index::Index;
use super::journal::Tail;
use super::layout::CANONICAL;
use super::log::{self, LocalTime};
use super::scan::{Scan, Scope, Source};
use super::stored::{self, Stored};
use super::vectors::Vectors;
use super::workspace::Workspace;
use crate::policy::Caller;
use crate::recent::Recent;
use crate::{Athena, Error, Result};
use futures_util::lock::Mutex;
use std::{cell::RefCell, rc::Rc};

/// How many workspaces, and how many stored memories, stay indexed.
const KEPT: usize = 16;

pub enum Shelf {
    Folder(Workspace),
    Stored(Rc<Stored>),
}

/// What is known of a shelf's notes.
#[derive(Default)]
pub struct Library {
    pub index: RefCell<Index>,
    pub vectors: Vectors,
}

#[derive(Default)]
struct Scanned {
    /// Calls take turns to scan, and each finds the work of the last one done.
    scan: Mutex<Scan>,
    library: Rc<Library>,
}

#[derive(Default)]
pub struct Shelves {
    /// By root.
    searched: Recent<Scanned, KEPT>,
    recalled: Recent<Scanned, KEPT>,
    /// By space.
    stored: Recent<Stored, KEPT>,
}

impl Shelf {
    /// Where there are no files, `project_root` names a folder on the caller's machine, and is ignored.
    pub async fn open(
        athena: &Athena,
        caller: &Caller,
        project_root: Option<&str>,
    ) -> Result<Self> {
        if let Some(files) = &athena.host.files {
            return Ok(Self::Folder(Workspace::find(athena, files, caller, project_root).await?));
        }
        let store = athena.host.store.clone().ok_or_else(|| {
            Error::config("This host has neither files nor a store to keep memory in")
        })?;
        let space = stored::space(caller);
        Ok(Self::Stored(
            athena.memory.shelves.stored.reuse(&space, || Stored::new(store, space.clone())),
        ))
    }

    /// The workspace's root, or the store's space.
    pub fn name(&self) -> &str {
        match self {
            Self::Folder(workspace) => &workspace.root,
            Self::Stored(stored) => &stored.space,
        }
    }

    /// With every change up to now.
    pub(super) async fn library(&self, athena: &Athena, scope: Scope) -> Result<Rc<Library>> {
        let clock = athena.host.clock.as_ref();
        match self {
            Self::Folder(workspace) => {
                let kept = match scope {
                    Scope::Everything => &athena.memory.shelves.searched,
                    Scope::Decisions => &athena.memory.shelves.recalled,
                };
                let scanned = kept.reuse(&workspace.root, Scanned::default);
                let source = Source {
                    workspace,
                    scope,
                    decision_dirs: &athena.config.memory.decision_dirs,
                    clock,
                };
                scanned.scan.lock().await.refresh(&source, &scanned.library.index).await;
                Ok(scanned.library.clone())
            }
            Self::Stored(stored) => {
                stored.refresh(clock.now()).await.map(|()| stored.library.clone())
            }
        }
    }

    /// How many notes there are, and what could not be read.
    pub async fn census(&self, athena: &Athena) -> Result<(usize, Vec<String>)> {
        let library = self.library(athena, Scope::Everything).await?;
        let index = library.index.borrow();
        Ok((index.note_count(), index.warnings(&athena.redactor)))
    }

    /// Saves a checkpoint, and gives the path of its log.
    pub async fn save(&self, athena: &Athena, summary: &str, bullets: &[String]) -> Result<String> {
        let host = &athena.host;
        let now = LocalTime::now(host.clock.as_ref());
        let checkpoint = log::checkpoint(&athena.redactor, &now, summary, bullets);
        match (self, &host.disk) {
            (Self::Folder(workspace), Some(disk)) => {
                workspace.save(disk.as_ref(), host.clock.as_ref(), now.day, &checkpoint).await
            }
            (Self::Folder(_), None) => Err(Error::config("This host cannot write files")),
            (Self::Stored(stored), _) => stored.save(host, checkpoint).await,
        }
    }

    /// The latest session log, redacted.
    pub async fn current_log(&self, athena: &Athena) -> Result<Option<Tail>> {
        let log = match self {
            Self::Folder(workspace) => workspace.current_log().await?,
            Self::Stored(stored) => stored.current_log(athena.host.clock.now()).await?,
        };
        Ok(log.map(|log| redacted(athena, log)))
    }

    /// `CANONICAL.md`, redacted.
    pub async fn canonical(&self, athena: &Athena) -> Result<Option<Tail>> {
        let Self::Folder(workspace) = self else { return Ok(None) };
        Ok(workspace.tail(&workspace.root, CANONICAL).await?.map(|file| redacted(athena, file)))
    }
}

fn redacted(athena: &Athena, tail: Tail) -> Tail {
    Tail { text: athena.redactor.clean(&tail.text), ..tail }
}
