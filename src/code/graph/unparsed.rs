//! Whole-word matches, for files in languages that are not parsed.

use super::Changed;
use super::index::{File, FileId};
use super::study::Study;
use athena_syntax::scan::{Word, words_in};

/// The most files that are read again for their matching lines.
const MOST_FILES: usize = 2000;
/// Words that come before the name of a definition, in one language or another.
const DEFINING: &str = "fun func function fn def defp defn sub proc procedure class struct enum trait \
    object interface protocol module defmodule message service";

/// Whether a name is unlike a word of prose or configuration: `loadUser` or `load_user`, not `load`.
pub fn is_distinctive(name: &str) -> bool {
    let name = name.trim_matches('_');
    name.contains('_')
        || (name.chars().skip(1).any(char::is_uppercase) && name.chars().any(char::is_lowercase))
}

/// Whether a file is a document, which defines and imports nothing.
pub fn is_prose(path: &str) -> bool {
    matches!(crate::paths::extension(path), Some("md" | "markdown" | "rst" | "adoc"))
}

/// The names that a change to an unparsed file seems to define, with their lines.
pub fn names(change: &Changed, text: &str) -> Vec<(String, u32)> {
    let (mut found, mut latest) = (Vec::new(), None);
    let is_whole = change.lines.is_empty() && change.symbols.is_empty();
    for (number, line) in (1..).zip(text.lines()) {
        let is_code = line.trim_start().starts_with(char::is_alphabetic);
        let mut words =
            words_in(line).take(6).skip_while(|word| !DEFINING.split(' ').any(|it| it == *word));
        let defined = words.nth(1).filter(|name| is_code && name.len() > 2);
        latest = defined.map(|name| (name.to_owned(), number)).or(latest);
        if is_whole || change.lines.iter().any(|(first, last)| (first..=last).contains(&&number)) {
            found.extend(latest.take());
        }
    }
    for symbol in &change.symbols {
        let name = words_in(symbol).last().unwrap_or(symbol);
        let line =
            (1..).zip(text.lines()).find(|(_, line)| words_in(line).any(|word| word == name));
        found.extend(line.map(|(number, _)| (name.to_owned(), number)));
    }
    found
}

/// Each line that has one of `names` as a whole word, in the files that `admits` for that name.
pub async fn matches(
    study: &mut Study<'_>,
    names: &[&str],
    admits: impl Fn(FileId, &File, usize) -> bool,
) -> Vec<(FileId, u32, usize)> {
    let words: Vec<_> = names.iter().map(|name| Word::of_name(name)).collect();
    let (mut found, mut read) = (Vec::new(), 0);
    for (id, file) in study.index.all() {
        let places = words.iter().zip(names).enumerate();
        let wanted: Vec<_> = places
            .filter(|(place, (word, _))| admits(id, file, *place) && file.summary.words.has(**word))
            .collect();
        if wanted.is_empty() {
            continue;
        }
        read += 1;
        if read > MOST_FILES {
            study.left_out.push(id);
            continue;
        }
        for (number, line) in (1..).zip(study.text(id).await.unwrap_or_default().lines()) {
            for word in words_in(line) {
                found.extend(
                    wanted
                        .iter()
                        .filter(|(_, (_, name))| **name == word)
                        .map(|(place, _)| (id, number, *place)),
                );
            }
        }
    }
    found
}
