//! The project's decisions, kept as Markdown.

use crate::config::{Config, Reader, Setting};
use crate::host::{Host, Place};

pub const SETTINGS: &[Setting] = &[];

pub struct Settings {}

impl Settings {
    pub fn read(_reader: &mut Reader, _place: &Place) -> Self {
        Self {}
    }
}

pub struct Memory {}

impl Memory {
    pub fn new(_host: &Host, _config: &Config) -> Self {
        Self {}
    }
}
