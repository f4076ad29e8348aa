//! The memory and permission tools.

use super::Entry;
use crate::{Athena, Call, Result};
use std::rc::Rc;

pub const TOOLS: &[Entry] = &[];

pub fn resources(_athena: &Athena) -> Option<String> {
    None
}

pub async fn read_resource(
    _athena: &Rc<Athena>,
    _uri: &str,
    _call: &Call,
) -> Option<Result<String>> {
    None
}
