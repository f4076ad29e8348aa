//! `athena secret-mode` and `athena import`.

use super::{Shell, usage};
use crate::Result;
use lexopt::Parser;

pub async fn secret_mode(_shell: &Shell, _parser: &mut Parser) -> Result<u8> {
    Err(usage("this command is not built yet"))
}

pub async fn import(_shell: &Shell, _parser: &mut Parser) -> Result<u8> {
    Err(usage("this command is not built yet"))
}
