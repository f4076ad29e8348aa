//! What a change touches.

use crate::host::Host;

pub trait Parser {}

pub struct Graph {}

impl Graph {
    pub fn new(_host: &Host) -> Self {
        Self {}
    }
}

#[cfg(test)]
pub fn test_parser() -> Option<std::rc::Rc<dyn Parser>> {
    None
}
