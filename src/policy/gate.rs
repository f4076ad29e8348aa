//! The one check that every tool call and resource read passes.

use super::{Access, Caller};
use crate::config::Config;
use crate::host::Host;
use crate::{Error, Result};

pub struct Gate {}

impl Gate {
    pub fn new(_host: &Host, _config: &Config) -> Self {
        Self {}
    }

    pub async fn check(&self, caller: &Caller, name: &str, access: Access) -> Result<()> {
        if caller.level < access.level {
            let (needed, held) = (access.level, caller.level);
            return Err(Error::refused(format!(
                "{name} needs level {needed}; the caller has {held}"
            )));
        }
        Ok(())
    }
}
