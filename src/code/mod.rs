//! Reading and understanding code. It knows nothing of models.

pub mod graph;
mod inline;
mod project;
pub mod walk;

pub use inline::InlineFiles;
pub use project::{Located, Project};
