//! Values that are secret because of the name that they are given.
//!
//! Masking ordinary code damages a review, so an expression, type, label or placeholder stays.

use super::scan::{from, run_end, sample_end};
use super::sieve::is_word;
use super::tokens::looks_random;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// People choose these, so they can look like anything.
    Password,
    /// Machines make these, and parsers and maps use the same words for other things.
    Key,
}

/// The sieve must know how each of these names ends.
pub const PASSWORD_ENDINGS: &[&str] =
    &["password", "passwd", "passphrase", "secret", "pwd", "_pass", "secretkey", "secret_key"];
pub const KEY_ENDINGS: &[&str] =
    &["token", "credential", "credentials", "authorization", "_auth", "secret_key_base"];
const KEY_QUALIFIERS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "auth",
    "account",
    "signing",
    "encryption",
    "master",
    "license",
    "subscription",
    "app",
    "client",
    "service",
    "session",
    "shared",
    "hmac",
    "jwt",
    "admin",
];
const LONGEST_VALUE: usize = 8192;

fn ends_with(name: &[u8], ending: &str) -> bool {
    let start = name.len().checked_sub(ending.len());
    start.is_some_and(|start| from(name, start).eq_ignore_ascii_case(ending.as_bytes()))
}

fn kind_of(name: &[u8]) -> Option<Kind> {
    let ends = |endings: &[&str], name: &[u8]| endings.iter().any(|ending| ends_with(name, ending));
    if ends(PASSWORD_ENDINGS, name)
        || from(name, run_end(name, 0, |byte| byte == b'-')).eq_ignore_ascii_case(b"pass")
    {
        return Some(Kind::Password);
    }
    let qualifier = name.get(..name.len().saturating_sub(3)).filter(|_| ends_with(name, "key"));
    let qualifier = qualifier.unwrap_or_default();
    let qualifier =
        qualifier.strip_suffix(b"_").or(qualifier.strip_suffix(b"-")).unwrap_or(qualifier);
    let is_constant_key = name.ends_with(b"_KEY");
    (ends(KEY_ENDINGS, name) || ends(KEY_QUALIFIERS, qualifier) || is_constant_key)
        .then_some(Kind::Key)
}

/// The secret that is assigned to the word at `name`, if there is one.
pub fn value_of(text: &[u8], name: Range<usize>) -> Option<Range<usize>> {
    let word = text.get(name.clone())?;
    let blanks = |at| run_end(text, at, |byte| byte == b' ' || byte == b'\t');
    let sign = blanks(run_end(text, name.end, |byte| b"\"'`]\\".contains(&byte)));
    let after = match from(text, sign) {
        [b':', b':', ..] | [b'=', b'=', ..] => return None,
        [b':', b'=', ..] | [b'=', b'>', ..] => sign + 2,
        [b':' | b'=', ..] => sign + 1,
        [b'>', ..] if text.get(name.start.wrapping_sub(1)) == Some(&b'<') => sign + 1,
        _ if word.starts_with(b"--") && sign > name.end => sign,
        _ => return None,
    };
    let (kind, start) = (kind_of(word)?, blanks(after));
    // `API_KEY: &str = "…"`, and a value that a formatter moved to the next line.
    let past_type = sample_end(text, start, |byte| is_word(byte) || b"&' .[]?|".contains(&byte));
    let later = if text.get(past_type) == Some(&b'=') { past_type + 1 } else { start };
    // That line may start with a diff's mark.
    let later = run_end(text, later, |byte| byte.is_ascii_whitespace() || b"+-".contains(&byte));
    let literal = quoted(text, start)
        .or_else(|| quoted(text, later).filter(|value| !is_field_name(text, value)));
    if let Some(value) = literal {
        return is_secret_literal(kind, word, text.get(value.clone())?).then_some(value);
    }
    let belongs = |byte: u8| byte.is_ascii_graphic() && !b"\"'`,;&<\\".contains(&byte);
    let end = sample_end(text, start, belongs);
    let is_variable = start == name.end + 1 && !word.iter().any(u8::is_ascii_lowercase);
    is_secret_bare(kind, text.get(start..end)?, is_variable)
        .then(|| start..run_end(text, end, belongs))
}

/// The inside of the one-line string literal at `start`.
fn quoted(text: &[u8], start: usize) -> Option<Range<usize>> {
    let (open, quote) = match *from(text, start) {
        [quote @ (b'"' | b'\'' | b'`'), ..] => (start + 1, quote),
        [b'b' | b'r' | b'u' | b'@' | b'\\', quote @ (b'"' | b'\''), ..] => (start + 2, quote),
        _ => return None,
    };
    let is_escaped_quote = text.get(start) == Some(&b'\\');
    let mut at = open;
    while at - open < LONGEST_VALUE {
        match text.get(at) {
            Some(b'\\') if !is_escaped_quote => at += 2,
            Some(b'\n') => return None,
            Some(&byte) if byte != quote && byte != b'\\' => at += 1,
            _ => break,
        }
    }
    let is_boundary = |at: &usize| text.get(*at).is_none_or(u8::is_ascii);
    Some(open..(at.min(text.len())..).find(is_boundary)?)
}

fn is_field_name(text: &[u8], literal: &Range<usize>) -> bool {
    text.get(literal.end + 1) == Some(&b':')
}

fn contains(value: &[u8], word: &str) -> bool {
    value.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}

/// A template, a variable, or a hint to fill something in.
pub fn is_placeholder(value: &[u8]) -> bool {
    let hints = [
        "${",
        "{{",
        "#{",
        "$(",
        "%s",
        "%(",
        "...",
        "***",
        "[REDACTED]",
        "your_",
        "your-",
        "_here",
        "-here",
    ];
    let is_variable =
        value.strip_prefix(b"$").is_some_and(|name| name.iter().all(|byte| is_word(*byte)));
    matches!(value, [] | [b'<', .., b'>'] | [b'{', .., b'}'] | [b'%', .., b'%'])
        || is_variable
        || hints.iter().any(|hint| contains(value, hint))
        || ["password", "pass", "secret", "string"]
            .iter()
            .any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}

fn has_digit(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit)
}

fn is_secret_literal(kind: Kind, name: &[u8], value: &[u8]) -> bool {
    let is_words = value.iter().all(|byte| byte.is_ascii_alphabetic() || b"_-./ ".contains(byte));
    let has_space = value.contains(&b' ');
    let is_location = contains(value, "://")
        || [&b"./"[..], b"../", b"~/"].iter().any(|start| value.starts_with(start));
    if is_placeholder(value) || is_location {
        return false;
    }
    match kind {
        Kind::Key => {
            let value =
                value.strip_prefix(b"token ").or(value.strip_prefix(b"Token ")).unwrap_or(value);
            let is_long_run = value.len() >= 24 && value.iter().all(u8::is_ascii_lowercase);
            let is_opaque =
                (has_digit(value) && value.len() >= 12) || looks_random(value) || is_long_run;
            is_opaque && !value.contains(&b' ')
        }
        Kind::Password => {
            let is_label = has_space
                && (!value.iter().all(|byte| byte.is_ascii_lowercase() || *byte == b' ')
                    || contains(value, "password"));
            let is_variable_name =
                is_words && value.contains(&b'_') && !value.iter().any(u8::is_ascii_lowercase);
            let letters = |text: &[u8]| {
                text.iter()
                    .filter(|byte| byte.is_ascii_alphabetic())
                    .map(u8::to_ascii_lowercase)
                    .collect::<Vec<_>>()
            };
            let repeats_name = is_words && letters(name).ends_with(&letters(value));
            value.len() >= 6 && !is_label && !is_variable_name && !repeats_name
        }
    }
}

/// A value without quotes: in an env file, YAML or a connection string, or else code.
fn is_secret_bare(kind: Kind, value: &[u8], is_variable: bool) -> bool {
    let is_name = |part: &[u8]| {
        part.first().is_some_and(|first| !first.is_ascii_digit())
            && part.iter().all(|byte| is_word(*byte) || *byte == b'?')
    };
    let is_code = value.iter().any(|byte| b"()[]{}".contains(byte))
        || contains(value, "::")
        || contains(value, "->")
        || value.starts_with(b"/")
        || (value.contains(&b'.')
            && value.split(|byte| *byte == b'.').all(is_name)
            && !looks_random(value));
    if is_code || is_placeholder(value) || value.len() < 6 {
        return false;
    }
    let is_type =
        ["int8", "int16", "int32", "int64", "float", "base64", "sha256", "oauth2", "utf8"]
            .iter()
            .any(|word| contains(value, word));
    let is_numbered_name = ["token", "key", "secret", "password"]
        .iter()
        .any(|word| ends_with(value.get(..value.len() - 1).unwrap_or_default(), word));
    let is_opaque = (has_digit(value) && !is_type && !is_numbered_name)
        || (value.len() >= 20 && looks_random(value));
    match kind {
        Kind::Password => is_variable || is_opaque,
        Kind::Key => value.len() >= 12 && (is_opaque || (is_variable && !value.contains(&b'_'))),
    }
}
