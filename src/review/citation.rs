//! Checks what a finding cites against the code.

use super::gather::Gathered;
use super::request::Brief;
use super::result::place;
use crate::tools::from_loose_json;
use crate::{Athena, paths};
use serde::{Deserialize, Deserializer, Serialize};

/// A shorter quote could stand anywhere, so it counts only at the cited lines or if it is unique.
const DISTINCT_QUOTE: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Citation {
    /// The path as it was shown. Empty where no code is cited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(alias = "line")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    /// The cited code, copied exactly, without line numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// Whether Athena found the quote in the code. The lines are then where it really is.
    #[serde(skip_deserializing)]
    pub verified: bool,
    /// Why it is not verified, or where else the quote was found.
    #[serde(skip_deserializing)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// With several providers: those that raised it.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub agreed_by: Vec<String>,
    /// What the other providers said about the same code.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub also_said: Vec<String>,
}

impl Citation {
    /// A citation that cannot be read leaves its finding unverified, not lost.
    pub fn lenient<'de, D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error> {
        let mut cited: Self =
            from_loose_json(serde_json::Value::deserialize(fields)?).unwrap_or_default();
        for text in [&mut cited.file, &mut cited.quote] {
            text.take_if(|text| text.trim().is_empty());
        }
        for line in [&mut cited.start_line, &mut cited.end_line] {
            line.take_if(|line| *line == 0);
        }
        Ok(cited)
    }

    pub fn place(&self) -> Option<String> {
        Some(place(self.file.as_ref()?, self.start_line, self.end_line))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let lines = |cited: &Self| cited.start_line.zip(cited.end_line).filter(|_| cited.verified);
        self.file == other.file
            && lines(self).zip(lines(other)).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
    }

    pub(super) async fn verify(&mut self, athena: &Athena, gathered: &Gathered, brief: &Brief) {
        let (verified, note) = match self.check(athena, gathered, brief).await {
            Ok(note) => (true, note),
            Err(why) => (false, Some(why)),
        };
        (self.verified, self.note) = (verified, note.map(str::to_owned));
    }

    async fn check(
        &mut self,
        athena: &Athena,
        gathered: &Gathered,
        brief: &Brief,
    ) -> Result<Option<&'static str>, &'static str> {
        let quote = Quote::new(self.quote.as_deref().ok_or("it quotes no code")?, self.start_line)?;
        let named = self.file.as_deref().map(|file| gathered.path_of(file));
        let mut candidates: Vec<_> = gathered
            .listings
            .iter()
            .filter(|listing| named.as_ref().is_none_or(|path| *path == listing.path))
            .collect();
        if let Some(path) = named.as_ref().filter(|_| candidates.is_empty()) {
            // Models shorten paths, which is harmless while only one file fits.
            candidates = gathered
                .listings
                .iter()
                .filter(|listing| listing.path.ends_with(&format!("/{path}")))
                .collect();
            candidates.truncate(usize::from(candidates.len() == 1));
        }
        for listing in &candidates {
            let mut found =
                quote.find(listing.lines().map(|(number, line)| (number, line.as_str())));
            if found.is_none() && named.is_some() {
                let whole = gathered.whole_file(athena, &listing.path).await.unwrap_or_default();
                found = quote.find((1..).zip(whole.as_str().lines()));
            }
            if let Some((start, end)) = found {
                (self.file, self.start_line, self.end_line) =
                    (Some(listing.path.clone()), Some(start), Some(end));
                return Ok(None);
            }
        }
        let mut diffs = gathered
            .diffs
            .iter()
            .filter(|diff| named.as_ref().is_none_or(|path| *path == diff.path));
        let unsigned = |line: &'_ str| line.get(1..).unwrap_or_default().to_owned();
        let in_diff = diffs.any(|diff| {
            ['-', '+'].into_iter().any(|other_side| {
                let lines: Vec<_> = diff
                    .text
                    .as_str()
                    .lines()
                    .filter(|line| !line.starts_with(other_side))
                    .map(unsigned)
                    .collect();
                quote.is_in(lines.iter().map(String::as_str))
            })
        });
        let proposed = brief.texts.iter().filter(|(label, _)| *label == super::PROPOSED_CODE);
        let note = match in_diff {
            true => "the quote is in the diff, not in the file as it stands",
            false if proposed.into_iter().any(|(_, code)| quote.is_in(code.as_str().lines())) => {
                "the quote is in the proposed code"
            }
            false if candidates.is_empty() && named.is_some() => {
                return Err("that file is not among those that were read");
            }
            false => return Err("the quote is not in the code"),
        };
        (self.start_line, self.end_line) = (None, None);
        Ok(Some(note))
    }
}

impl Gathered {
    /// The path from the root that a model means by `file`.
    fn path_of(&self, file: &str) -> String {
        let path = paths::normalize(file.trim());
        paths::inside(self.project.root(), &path).map_or_else(|| path.clone(), str::to_owned)
    }
}

/// Quoted code without its white space, which models do not copy faithfully.
struct Quote {
    squeezed: String,
    claimed_line: Option<u32>,
}

fn squeeze(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace()
}

impl Quote {
    fn new(quote: &str, claimed_line: Option<u32>) -> Result<Self, &'static str> {
        fn unnumbered(line: &str) -> &str {
            let numbered = line
                .split_once('|')
                .filter(|(number, _)| number.trim_start().parse::<u32>().is_ok());
            numbered.map_or(line, |(_, code)| code)
        }
        let squeezed: String = quote.lines().map(unnumbered).flat_map(squeeze).collect();
        match squeezed.chars().any(char::is_alphanumeric) {
            true => Ok(Self { squeezed, claimed_line }),
            false => Err("the quote is only punctuation"),
        }
    }

    fn is_in<'a>(&self, lines: impl Iterator<Item = &'a str>) -> bool {
        self.find((1..).zip(lines)).is_some()
    }

    /// The first and last line of the occurrence nearest to the claimed line.
    fn find<'a>(&self, lines: impl Iterator<Item = (u32, &'a str)>) -> Option<(u32, u32)> {
        let (mut code, mut starts) = (String::new(), Vec::<(usize, u32)>::new());
        for (number, line) in lines {
            if starts.last().is_some_and(|(_, last)| last + 1 != number) {
                // No quote spans lines that were left out.
                code.push('\n');
            }
            starts.push((code.len(), number));
            code.extend(squeeze(line));
        }
        let line_at = |at: usize| {
            starts
                .get(starts.partition_point(|(start, _)| *start <= at).wrapping_sub(1))
                .map(|(_, line)| *line)
        };
        let found = memchr::memmem::find_iter(code.as_bytes(), &self.squeezed);
        let found: Vec<_> =
            found.filter_map(|at| line_at(at).zip(line_at(at + self.squeezed.len() - 1))).collect();
        let distance = |(start, _): &(u32, u32)| {
            self.claimed_line.map_or(u32::MAX, |claimed| claimed.abs_diff(*start))
        };
        let nearest = found.iter().copied().min_by_key(distance)?;
        (self.squeezed.len() >= DISTINCT_QUOTE || found.len() == 1 || distance(&nearest) <= 2)
            .then_some(nearest)
    }
}
