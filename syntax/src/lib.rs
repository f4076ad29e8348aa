//! Definitions, imports and references of a source file.

mod language;

pub use language::{Family, Language};
