//! MCP over HTTP.

use crate::config::{Reader, Setting};

pub const SETTINGS: &[Setting] = &[];

pub trait Listener {}

pub struct Settings {}

impl Settings {
    pub fn read(_reader: &mut Reader) -> Self {
        Self {}
    }

    pub fn secrets(&self) -> Vec<String> {
        Vec::new()
    }
}
