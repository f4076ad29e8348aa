//! Athena, a tech lead for coding agents.
//!
//! This core has no I/O, clock or randomness of its own: a shell lends them as a [`host::Host`].
//! `docs/architecture.md` is the map.

mod app;
pub mod cli;
pub mod code;
pub mod config;
mod error;
pub mod host;
pub mod http1;
pub mod kv;
pub mod limits;
pub mod mcp;
pub mod memory;
pub mod paths;
mod pending;
pub mod plugins;
pub mod policy;
pub mod providers;
mod recent;
mod remote;
pub mod review;
pub mod sessions;
pub mod text;
pub mod tools;
pub mod untrusted_json;

#[cfg(test)]
mod generate;
#[cfg(test)]
mod testing;

pub use app::{Athena, Call, Progress};
pub use error::{Error, ErrorKind, Result};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
