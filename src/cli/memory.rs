//! `athena secret-mode` and `athena import`.

use super::{SUCCESS, Shell, usage, words};
use crate::Result;
use crate::policy::{Caller, Level};
use lexopt::Parser;

/// The person at the terminal owns the switch, whatever level agents have.
pub async fn secret_mode(shell: &Shell, parser: &mut Parser) -> Result<u8> {
    let wanted = match words(parser)?.join(" ").to_ascii_lowercase().as_str() {
        "on" => Some(true),
        "off" => Some(false),
        "" | "status" => None,
        _ => return Err(usage("secret-mode takes `on` or `off`")),
    };
    let athena = shell.start().await?;
    if let Some(on) = wanted {
        athena.gate.set_secret(&Caller::local(Level::Admin), on).await?;
    }
    shell.say(match athena.gate.is_secret().await {
        true => "Secret mode is on: only public tools answer.",
        false => "Secret mode is off.",
    });
    Ok(SUCCESS)
}

pub async fn import(_shell: &Shell, _parser: &mut Parser) -> Result<u8> {
    Err(usage("this command is not built yet"))
}
