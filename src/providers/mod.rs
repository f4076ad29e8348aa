//! Asking models. It knows nothing of tools.

use crate::config::{Config, Reader, Setting};
use crate::host::Host;
use crate::policy::{Redacted, Redactor};
use crate::{Error, Progress, Result};
use serde::{Deserialize, Serialize};
use std::{rc::Rc, time::Duration};

pub const SETTINGS: &[Setting] = &[];

pub struct Settings {}

impl Settings {
    pub fn read(_reader: &mut Reader) -> Self {
        Self {}
    }

    pub fn secrets(&self) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Effort {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Retried, and passed down the priority list.
    Review,
    /// Never retried.
    Think,
}

/// The JSON that a reply must be, as a schema that every provider accepts.
#[derive(Clone, Copy, Debug)]
pub struct ReplySchema {
    pub name: &'static str,
    pub json: &'static str,
}

/// Says why a whole reply cannot be used.
pub type Check<'a> = &'a dyn Fn(&str) -> Result<(), String>;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub purpose: Purpose,
    /// The same for every call of a tool, so that providers can cache it.
    pub system: &'a Redacted,
    pub user: &'a Redacted,
    pub schema: Option<ReplySchema>,
    /// A reply that fails this counts as the provider's failure, as an empty one does.
    pub check: Option<Check<'a>>,
    /// Named by the caller: there is then no fallback.
    pub provider: Option<&'a str>,
    pub model: Option<&'a str>,
    pub effort: Option<Effort>,
}

/// Token counts, where the provider gave them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Usage {
    /// Cached tokens included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_tokens: Option<u32>,
    /// Reasoning tokens included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cached_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_tokens: Option<u32>,
}

/// A provider that gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Failure {
    pub provider: String,
    pub reason: String,
}

/// A whole reply that ended normally.
#[derive(Clone, Debug)]
pub struct Answer {
    /// Not blank, and redacted.
    pub text: String,
    pub provider: String,
    pub model: String,
    pub usage: Usage,
    pub elapsed: Duration,
    /// Those asked or skipped before this one answered.
    pub failures: Vec<Failure>,
}

pub struct Models {}

impl Models {
    pub fn new(_host: &Host, _config: &Config, _redactor: Rc<Redactor>) -> Self {
        Self {}
    }

    /// Whether a call that names no provider reaches a model. If not, reviews give facts only.
    pub async fn available(&self) -> bool {
        false
    }

    /// Refuses a name that is no provider, or one that the user has not chosen.
    pub fn check_provider(&self, name: &str) -> Result<()> {
        Err(Error::config(format!("provider: {name} is not configured")))
    }

    pub async fn ask(&self, _question: Question<'_>, _progress: &Progress) -> Result<Answer> {
        Err(Error::config("No model is configured"))
    }
}
