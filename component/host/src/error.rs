//! Why a call gave no answer.

use crate::types;
use std::{fmt, time::Duration};

#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A grant is invalid, or the component could not be loaded.
    Setup(String),
    /// Athena's own answer: a wrong argument, a refusal, a provider's failure and so on.
    Athena(types::Error),
    /// The call was stopped after this long.
    TimeLimit(Duration),
    /// The call was stopped when it needed more than this many bytes.
    MemoryLimit(usize),
    /// The instance failed in some other way.
    Trap(wasmtime::Error),
}

impl Error {
    pub(crate) fn from_trap(trap: wasmtime::Error) -> Self {
        match trap.downcast_ref() {
            Some(&Self::MemoryLimit(bytes)) => Self::MemoryLimit(bytes),
            _ => Self::Trap(trap),
        }
    }

    pub(crate) fn setup(what: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::Setup(format!("{what}: {cause:#}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setup(message) => out.write_str(message),
            Self::Athena(error) => out.write_str(error.message()),
            Self::TimeLimit(limit) => write!(out, "the call passed its time limit of {limit:?}"),
            Self::MemoryLimit(bytes) => {
                write!(out, "the call passed its memory limit of {} MiB", bytes >> 20)
            }
            Self::Trap(trap) => write!(out, "the component trapped: {trap:#}"),
        }
    }
}

impl std::error::Error for Error {}
