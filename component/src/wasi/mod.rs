//! The core's capabilities over WASI 0.2.

pub mod body;
mod files;
mod folders;
pub mod http;
mod reactor;
mod system;

pub use folders::{Folders, WORKING_DIR};
pub use http::Network;
pub use reactor::block_on;
pub use system::{System, log_line};
