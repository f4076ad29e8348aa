//! `athena review`: a review for a person or CI.

use super::call::read_input;
use super::{BLOCKED, SUCCESS, Shell, git, usage};
use crate::code::Target;
use crate::review::ProjectContext;
use crate::review::render::{self, Style};
use crate::tools::review::ThinkingValidation;
use crate::tools::review::validation::ValidationArgs;
use crate::{Result, paths};
use lexopt::{Arg, Parser, ValueExt};

const NO_PLAN: &str = "There is no plan: review this code as it stands.";

#[derive(Clone, Copy, Default)]
enum Format {
    #[default]
    Text,
    Markdown,
    Sarif,
    Json,
}

#[derive(Default)]
struct Options {
    args: ValidationArgs,
    root: Option<String>,
    /// `Some` with `--diff`, holding the word after it, which may be a revision or a target.
    diff: Option<Option<String>>,
    targets: Vec<String>,
    format: Format,
}

fn options(parser: &mut Parser) -> Result<Options> {
    let mut options = Options::default();
    while let Some(arg) = parser.next()? {
        match arg {
            Arg::Long("plan") => options.args.thinking = Some(parser.value()?.string()?),
            Arg::Long("root") => options.root = Some(parser.value()?.string()?),
            Arg::Long("session") => options.args.session_id = Some(parser.value()?.string()?),
            Arg::Long("provider") => options.args.providers.push(parser.value()?.string()?),
            Arg::Long("max-facts") => options.args.max_facts = Some(parser.value()?.parse()?),
            Arg::Long("diff") => {
                let word = parser.values().ok().and_then(|mut words| words.next());
                options.diff = Some(word.map(ValueExt::string).transpose()?);
            }
            Arg::Long("json") => options.format = Format::Json,
            Arg::Long("format") => {
                options.format = match parser.value()?.string()?.to_lowercase().as_str() {
                    "text" => Format::Text,
                    "markdown" | "md" => Format::Markdown,
                    "sarif" => Format::Sarif,
                    "json" => Format::Json,
                    _ => return Err(usage("--format takes text, markdown, sarif or json")),
                }
            }
            Arg::Value(target) => options.targets.push(target.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    if options.args.thinking.is_none() && options.diff.is_none() && options.targets.is_empty() {
        return Err(usage("there is nothing to review: give --plan, --diff or a target"));
    }
    Ok(options)
}

pub async fn run(shell: &Shell, parser: &mut Parser) -> Result<u8> {
    let Options { mut args, root, diff, mut targets, format } = options(parser)?;
    let athena = shell.start().await?;
    let here = shell.host.place.working_dir.clone().unwrap_or_default();
    let (root, base) = match root {
        Some(root) if root.starts_with("github:") => (root, None),
        Some(root) => (paths::join(&here, &root), None),
        None => (project_around(shell, &athena, &here).await, Some(here)),
    };
    let mut context = ProjectContext::default();
    if let Some(mut word) = diff {
        let as_file = word
            .as_ref()
            .map(|word| paths::join(base.as_ref().unwrap_or(&root), &Target::parse(word).file));
        if git::is_file(shell, as_file).await {
            targets.extend(word.take());
        }
        let diff = match word.as_deref() {
            Some("-") => read_input(shell).await?,
            revision => git::diff(shell, &root, revision).await?,
        };
        if diff.trim().is_empty() && targets.is_empty() && args.thinking.is_none() {
            return Err(crate::Error::invalid("there are no changes to review"));
        }
        context.diff = Some(diff).filter(|diff| !diff.trim().is_empty());
    }
    if context.diff.is_none() {
        args.thinking.get_or_insert_with(|| NO_PLAN.into());
    }
    context.analysis_targets = targets.iter().map(|target| Target::parse(target)).collect();
    args.project_context =
        Some(ProjectContext { project_root: Some(root), working_directory: base, ..context });

    let review = athena.run::<ThinkingValidation>(args, &shell.call(&athena)).await?;
    let verdict = review.verdict.as_ref().map(|verdict| verdict as _);
    let styled = |style| render::review(review.status, verdict, &review.report, style);
    match format {
        Format::Text => shell.say(&styled(Style::Terminal)),
        Format::Markdown => shell.say(&styled(Style::Markdown)),
        Format::Sarif => shell.say_json(&render::sarif(verdict, &review.report)),
        Format::Json => shell.say_json(&review),
    }
    Ok(if review.verdict.is_some_and(|verdict| !verdict.validation.go_ahead) {
        BLOCKED
    } else {
        SUCCESS
    })
}

/// The checkout that holds `here`, if it may be a project, and otherwise `here`.
async fn project_around(shell: &Shell, athena: &crate::Athena, here: &str) -> String {
    let (Some(files), caller) = (&shell.host.files, athena.local_caller()) else {
        return here.into();
    };
    for folder in paths::ancestors(here) {
        if files.stat(&paths::join(folder, ".git")).await.is_ok() {
            let is_admitted =
                athena.confinement(&caller).admit(files.as_ref(), folder).await.is_ok();
            return if is_admitted { folder } else { here }.into();
        }
    }
    here.into()
}
