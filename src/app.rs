//! One running Athena: its settings, its host, and the state that its tools share.

use crate::Result;
use crate::code::graph::Graph;
use crate::config::{Config, Env};
use crate::host::{Host, Store};
use crate::memory::Memory;
use crate::pending::Pending;
use crate::policy::{Caller, Confinement, Gate, Redactor};
use crate::providers::Models;
use crate::sessions::{DiskStore, Sessions};
use std::{rc::Rc, time::Duration};

pub struct Athena {
    pub host: Host,
    pub config: Config,
    pub redactor: Rc<Redactor>,
    pub gate: Gate,
    pub models: Models,
    pub graph: Graph,
    pub memory: Memory,
    /// The host's store, or else files under `ATHENA_HOME`.
    pub store: Option<Rc<dyn Store>>,
    pub sessions: Sessions,
    pub(crate) pending: Pending,
}

impl Athena {
    /// Checks the settings and touches nothing else. The error lists every problem.
    pub fn new(host: Host, env: &Env) -> Result<Rc<Self>> {
        let config = Config::read(env, &host.place)?;
        let redactor = Rc::new(Redactor::new(config.secrets()));
        let store = host.store.clone().or_else(|| DiskStore::in_home(&host, &config));
        Ok(Rc::new(Self {
            sessions: Sessions::new(&host, store.clone()),
            store,
            pending: Pending::default(),
            gate: Gate::new(&host, &config),
            models: Models::new(&host, &config, redactor.clone()),
            graph: Graph::new(&host),
            memory: Memory::new(&host, &config),
            redactor,
            config,
            host,
        }))
    }

    /// The machine's own user, at `ATHENA_LEVEL`.
    pub fn local_caller(&self) -> Caller {
        Caller::local(self.config.level)
    }

    pub fn confinement(&self, caller: &Caller) -> Confinement<'_> {
        Confinement {
            place: &self.host.place,
            allowed: &self.config.allowed_dirs,
            remote: caller.remote,
        }
    }
}

/// The circumstances of one tool call.
#[derive(Clone)]
pub struct Call {
    pub caller: Caller,
    pub progress: Progress,
    /// How long a model may take before the call returns `pending`. `None` waits in full.
    pub patience: Option<Duration>,
}

impl Call {
    pub fn by(caller: Caller) -> Self {
        Self { caller, progress: Progress::default(), patience: None }
    }
}

type Listener = dyn Fn(&str);

/// Tells whoever waits what a call is doing. The default tells nobody.
#[derive(Clone, Default)]
pub struct Progress(Option<Rc<Listener>>);

impl Progress {
    pub fn to(listener: impl Fn(&str) + 'static) -> Self {
        Self(Some(Rc::new(listener)))
    }

    /// `message` is shown and may be logged, so it holds no code or prompt.
    pub fn report(&self, message: &str) {
        if let Some(listener) = &self.0 {
            listener(message);
        }
    }
}
