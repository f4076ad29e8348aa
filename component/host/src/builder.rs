//! What the component may reach, and its limits.

use crate::bindings::AthenaPre;
use crate::network::Network;
use crate::sandbox::Grants;
use crate::{Athena, Error, Linked, Result, engine};
use std::fs::DirBuilder;
use std::path::{self, Path, PathBuf};
use std::{sync::Arc, time::Duration};
use tokio::sync::Semaphore;
use wasmtime::component::Linker;
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxBuilder};

/// Where the component looks for its writable folder.
const STATE_IN_GUEST: &str = "/athena";

/// Starts with no folder, no host and no setting.
#[derive(Clone)]
#[must_use]
pub struct Builder {
    projects: Vec<PathBuf>,
    state: Option<PathBuf>,
    cache: Option<PathBuf>,
    hosts: Vec<String>,
    settings: Vec<(String, String)>,
    memory_limit: usize,
    time_limit: Duration,
    concurrency: u16,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            projects: Vec::new(),
            state: None,
            cache: None,
            hosts: Vec::new(),
            settings: Vec::new(),
            memory_limit: 1 << 30,
            time_limit: Duration::from_secs(600),
            concurrency: 64,
        }
    }
}

impl Builder {
    /// Grants a folder, read-only, under its own absolute path. The first is the default project.
    pub fn project(mut self, folder: impl Into<PathBuf>) -> Self {
        self.projects.push(folder.into());
        self
    }

    /// Grants the one writable folder, for sessions and memory. It is made if need be, and must
    /// lie apart from the projects. Without it a review says that it was not saved.
    pub fn state(self, folder: impl Into<PathBuf>) -> Self {
        Self { state: Some(folder.into()), ..self }
    }

    /// Grants a provider's host: `api.openai.com` for HTTPS on port 443, or a URL, of which the
    /// scheme, host and port count.
    pub fn host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Sets one of Athena's settings. The component sees none of this process's environment.
    pub fn setting(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.push((name.into(), value.into()));
        self
    }

    /// Keeps the compiled code in `folder`, so that later starts skip the compiler. That code runs
    /// unchecked: nobody whom you do not trust may be able to write there.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// The bytes of memory that one call may use. The default is 1 GiB.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// How long one call may run, waits for the model included. The default is ten minutes.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: limit, ..self }
    }

    /// How many calls run at once; more wait their turn. The default is 64, and each reserves
    /// 4 GiB of address space.
    pub fn concurrency(self, calls: u16) -> Self {
        Self { concurrency: calls.max(1), ..self }
    }

    /// Compiles and links the component at `wasm`. With no cached code that blocks for seconds.
    pub fn load(self, wasm: impl AsRef<Path>) -> Result<Athena> {
        let grants = Grants {
            folders: self.open_folders()?.build().filesystem().clone(),
            network: Network::to(&self.hosts)?,
            settings: self.settings,
            memory_limit: self.memory_limit,
        };
        let link = || {
            let engine = engine::start(self.concurrency)?;
            let component = engine::compile(&engine, wasm.as_ref(), self.cache.as_deref())?;
            let mut linker = Linker::new(&engine);
            wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
            wasmtime_wasi_http::p2::add_only_http_to_linker_async(&mut linker)?;
            AthenaPre::new(linker.instantiate_pre(&component)?)
        };
        let component = link().map_err(|cause| Error::setup(wasm.as_ref().display(), cause))?;
        let slots = Semaphore::new(self.concurrency.into());
        Ok(Athena(Arc::new(Linked { component, grants, time_limit: self.time_limit, slots })))
    }

    fn open_folders(&self) -> Result<WasiCtxBuilder> {
        let mut wasi = WasiCtx::builder();
        // Each read is a few microseconds, which is less than handing it to another thread.
        wasi.allow_blocking_current_thread(true);
        let mut open = |folder: &Path, name: &str, access| {
            let opened = wasi.preopened_dir(folder, name, access).map(drop);
            opened.map_err(|cause| Error::setup(folder.display(), cause))
        };
        let state = self.state.as_deref().map(private_folder).transpose()?;
        let cache = self.cache.as_deref().map(private_folder).transpose()?;
        for project in &self.projects {
            let real =
                project.canonicalize().map_err(|cause| Error::setup(project.display(), cause))?;
            keep_apart(state.as_deref(), &real, "a project")?;
            // Callers name a project as they granted it, or by where its links lead.
            let given = path::absolute(project).ok().filter(|given| {
                *given != real && !given.components().any(|part| part == path::Component::ParentDir)
            });
            for name in given.iter().chain([&real]) {
                open(&real, &name.to_string_lossy(), FsPerms::ReadOnly)?;
            }
        }
        if let Some(cache) =
            cache.filter(|cache| state.iter().any(|state| cache.starts_with(state)))
        {
            keep_apart(state.as_deref(), &cache, "the cache of compiled code")?;
        }
        if let Some(state) = state {
            open(&state, STATE_IN_GUEST, FsPerms::ReadWrite)?;
        }
        Ok(wasi)
    }
}

/// Makes a folder that is open to its owner alone, unless there is one, and gives its real path.
fn private_folder(folder: &Path) -> Result<PathBuf> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(folder).and_then(|()| folder.canonicalize());
    made.map_err(|cause| Error::setup(folder.display(), cause))
}

fn keep_apart(state: Option<&Path>, other: &Path, what: &str) -> Result<()> {
    match state.filter(|state| state.starts_with(other) || other.starts_with(state)) {
        Some(state) => Err(Error::setup(
            state.display(),
            format!("the writable folder must lie apart from {what}, {}", other.display()),
        )),
        None => Ok(()),
    }
}
