//! Connects a JavaScript host to Athena's capability traits. `pkg/host.d.ts` describes that host.

mod bridge;
mod cli;
mod files;
mod library;
mod listener;
mod network;
mod parser;
mod process;
mod system;

pub use bridge::{Chunks, settled};
pub use cli::JsTerminal;
pub use system::{JsHost, Timers};
