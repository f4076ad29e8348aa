//! `think`: one hard question, put to a stronger model.

use super::{Effect, Entry, Spec, Tool, require_text};
use crate::policy::{Access, Redacted};
use crate::providers::{CLAUDE_CODE, Effort, Purpose, Question, Usage};
use crate::{Athena, Call, Progress, Result};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const TOOLS: &[Entry] = &[Entry::of::<Think>()];

pub struct Think;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ThinkArgs {
    /// The question. The model sees nothing but this and the context.
    pub prompt: String,
    /// Code, errors and what you have tried.
    pub context: Option<String>,
    pub effort: Option<Effort>,
    pub model: Option<String>,
    pub provider: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum ThinkStatus {
    Answered,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Thought {
    pub status: ThinkStatus,
    pub answer: String,
    pub provider: String,
    pub model: String,
    pub effort: Effort,
    pub usage: Usage,
    pub elapsed_ms: u32,
    /// The length of the reasoning that was left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_chars: Option<u32>,
    /// How many secrets were masked before the model saw the question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redactions: Option<u32>,
}

impl Tool for Think {
    const SPEC: Spec = Spec {
        name: "think",
        toolset: "think",
        description: "Ask a stronger model to reason through a hard problem: a stubborn bug, a \
            design choice, a tricky proof. It reads no files, so paste what it needs.",
        access: Access::READ,
        effect: Effect::Asks,
        listing: include_str!("../catalog/think.json"),
    };
    type Args = ThinkArgs;
    type Output = Thought;

    async fn run(athena: &Rc<Athena>, args: ThinkArgs, call: &Call) -> Result<Thought> {
        require_text("prompt", &args.prompt)?;
        think(athena, args, &call.progress).await
    }

    fn render(thought: &Thought) -> String {
        let mut notes = String::new();
        if let Some(length) = thought.reasoning_chars {
            notes += &format!("\n\n_{length} characters of reasoning left out_");
        }
        if let Some(count) = thought.redactions {
            let secrets = crate::text::count(count as usize, "secret");
            notes += &format!("\n\n_{secrets} masked before the model saw the question_");
        }
        format!("{}{notes}\n\n---\n{}", thought.answer, footer(thought))
    }
}

async fn think(athena: &Athena, args: ThinkArgs, progress: &Progress) -> Result<Thought> {
    let redact = |text: &str| athena.redactor.redact(text);
    let user = match given(&args.context).and(args.context.as_deref()) {
        None => redact(&args.prompt),
        Some(context) => {
            // The context must not be able to close its own tag and pose as the prompt.
            let mut user = Redacted::fixed("<context>\n");
            match memchr::memmem::find(context.as_bytes(), b"</context>") {
                None => user.push(&redact(context)),
                Some(_) => user.push(&redact(&context.replace("</context>", "<\\/context>"))),
            }
            user.push_fixed("\n</context>\n\n<prompt>\n");
            user.push(&redact(&args.prompt));
            user.push_fixed("\n</prompt>");
            user
        }
    };
    let question = Question {
        purpose: Purpose::Think,
        system: &Redacted::fixed(include_str!("prompt.md")),
        user: &user,
        schema: None,
        check: None,
        provider: given(&args.provider),
        model: given(&args.model),
        effort: args.effort,
    };
    let answer = athena.models.ask(question, progress).await?;
    let counted = |count: usize| u32::try_from(count).ok().filter(|count| *count > 0);
    Ok(Thought {
        status: ThinkStatus::Answered,
        answer: answer.text,
        provider: answer.provider,
        model: answer.model,
        effort: args.effort.or(athena.config.providers.effort).unwrap_or(Effort::High),
        usage: answer.usage,
        elapsed_ms: answer.elapsed.as_millis().try_into().unwrap_or(u32::MAX),
        reasoning_chars: counted(answer.reasoning_chars),
        redactions: counted(user.masked()),
    })
}

/// Agents fill optional arguments with blanks.
fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// In athena-mcp's form, which callers parse. Its underscore is never closed.
fn footer(thought: &Thought) -> String {
    let Thought { provider, model, usage, .. } = thought;
    let is_cli = provider == CLAUDE_CODE;
    let plan = if is_cli { " (subscription)" } else { "" };
    let effort = thought.effort.name();
    let mut footer = format!("_backend: {provider}{plan} · model: {model} · effort: {effort}");
    if is_cli {
        footer += &format!(" · {:.1}s", f64::from(thought.elapsed_ms) / 1000.0);
    }
    if *usage != Usage::default() {
        let shown = |count: Option<u32>| count.map_or("?".to_owned(), |count| count.to_string());
        footer +=
            &format!(" · {} in / {} out", shown(usage.input_tokens), shown(usage.output_tokens));
    }
    if let Some(reasoning) = usage.reasoning_tokens.filter(|count| *count > 0) {
        footer += &format!(" ({reasoning} reasoning)");
    }
    footer
}
