//! `athena serve` with `--http`, `--sse` or `--remote`.

use super::{Shell, usage};
use crate::Result;
use lexopt::Parser;

pub async fn run(_shell: &Shell, _parser: &mut Parser) -> Result<u8> {
    Err(usage("this command is not built yet"))
}
