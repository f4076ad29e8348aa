//! The tools that report on the configuration.

use super::Entry;

pub const TOOLS: &[Entry] = &[];
