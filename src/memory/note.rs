//! Reads a Markdown note as small passages, each a range of lines.
//!
//! It goes by lines, since a first search reads every note and cannot wait for a full parser.

use super::day::Day;
use super::front_matter;
use super::layout::{self, Kind, is_any};
use crate::{paths, text};
use percent_encoding::percent_decode_str;
use std::ops::Range;

/// Paragraphs and list items are joined until a passage is about this long.
const PASSAGE_BYTES: usize = 400;
/// A longer paragraph, checkpoint or block of code is cut at a line's end.
const LONGEST_PASSAGE: usize = 1200;
const HEADING_BYTES: usize = 200;
const RETIRED: &[&str] =
    &["superseded", "superceded", "deprecated", "rejected", "withdrawn", "obsolete"];

#[derive(Debug, PartialEq)]
pub struct Note {
    pub path: String,
    pub kind: Kind,
    pub text: String,
    pub passages: Vec<Passage>,
    pub tags: Vec<String>,
    /// The notes that it links to, as paths like its own.
    pub links: Vec<String>,
    /// Whether its status says that it no longer holds.
    pub retired: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    pub first_line: u32,
    pub last_line: u32,
    /// What is searched: its lines, less a heading or a checkpoint's labels.
    pub body: Range<usize>,
    /// The words of the nearest heading, and of the one above that.
    pub headings: [Range<usize>; 2],
    pub day: Option<Day>,
}

impl Note {
    pub fn read(path: String, kind: Kind, text: String) -> Self {
        let mut reader =
            Reader { kind, day: Day::find(paths::file_name(&path)), ..Reader::new(&text) };
        let start = reader.front_matter();
        let (mut offset, mut line) = (0, 0);
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            line += 1;
            if offset >= start {
                reader.line(offset..end, line);
            }
            offset = end + 1;
        }
        reader.end_section(0);
        let Reader { passages, mut tags, targets, retired, .. } = reader;
        let folder = paths::parent(&path).unwrap_or_default();
        if tags.is_empty() {
            tags.push(paths::file_name(folder).to_owned());
        }
        let links = targets.iter().filter_map(|target| link(folder, target)).collect();
        Self { path, kind, text, passages, tags, links, retired }
    }

    pub fn slice(&self, range: &Range<usize>) -> &str {
        self.text.get(range.clone()).unwrap_or_default()
    }
}

fn link(folder: &str, target: &str) -> Option<String> {
    let target = target.trim_start_matches('<').split(['#', '?', '>', '"']).next()?.trim();
    let target = percent_decode_str(target).decode_utf8_lossy();
    let is_note = layout::is_markdown(&target) && !target.contains("://");
    is_note.then(|| {
        target.strip_prefix('/').map_or_else(|| paths::join(folder, &target), paths::normalize)
    })
}

struct Heading {
    level: usize,
    words: Range<usize>,
    line: u32,
    day: Option<Day>,
    is_checkpoint: bool,
    /// Whether a passage has it among its headings.
    is_carried: bool,
}

struct Reader<'a> {
    text: &'a str,
    kind: Kind,
    day: Option<Day>,
    /// The headings above the current line, outermost first.
    outline: Vec<Heading>,
    open: Option<Passage>,
    /// The marks that opened the current block of code.
    fence: Option<&'a str>,
    after_blank: bool,
    passages: Vec<Passage>,
    tags: Vec<String>,
    targets: Vec<&'a str>,
    retired: bool,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        let (outline, passages, tags, targets) = Default::default();
        let (kind, day, open, fence) = (Kind::Doc, None, None, None);
        Self {
            text,
            kind,
            day,
            outline,
            open,
            fence,
            after_blank: true,
            passages,
            tags,
            targets,
            retired: false,
        }
    }

    /// Where `part`, a slice of the text, lies in it.
    fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        start..start + part.len()
    }

    fn front_matter(&mut self) -> usize {
        let (fields, length) = front_matter::read(self.text);
        for field in
            fields.iter().filter(|field| !matches!(field.value, "" | "null" | "[]" | ">" | "|"))
        {
            match field.key.to_ascii_lowercase().as_str() {
                "tags" => {
                    let tags = field.value.split([',', '[', ']', '#', '"', '\'']).map(str::trim);
                    self.tags.extend(tags.filter(|tag| !tag.is_empty()).map(str::to_owned));
                }
                "date" => self.day = Day::find(field.value).or(self.day),
                "status" => self.status(field.value),
                "title" | "description" | "summary" | "focus" => self.passages.push(Passage {
                    first_line: field.line,
                    last_line: field.line,
                    body: self.range_of(field.value),
                    ..Passage::default()
                }),
                _ => {}
            }
        }
        self.passages.iter_mut().for_each(|passage| passage.day = self.day);
        length
    }

    fn status(&mut self, value: &str) {
        let first_word =
            value.split(|c: char| !c.is_ascii_alphabetic()).find(|word| !word.is_empty());
        self.retired |=
            self.kind == Kind::Record && first_word.is_some_and(|word| is_any(word, RETIRED));
    }

    fn line(&mut self, range: Range<usize>, number: u32) {
        let line = self.text.get(range).unwrap_or_default();
        let content = line.trim_ascii();
        let after_blank = std::mem::replace(&mut self.after_blank, content.is_empty());
        let heading = heading(line);
        let is_checkpoint =
            self.kind == Kind::Log && heading.is_some_and(|(_, words)| is_checkpoint(words));
        match (self.fence, heading) {
            _ if content.is_empty() => {}
            // A fence left open by hand must not swallow the saves that follow it.
            (Some(fence), _) if !is_checkpoint => {
                if content.starts_with(fence) {
                    self.fence = None;
                }
                self.add(content, number, false);
            }
            (_, Some((level, words))) => self.start_section(level, words, number, is_checkpoint),
            _ if content.bytes().all(|byte| b"-=*_|: ".contains(&byte)) => {
                self.rule(content, after_blank)
            }
            _ => {
                self.fence = fence(content);
                self.scan(content);
                let is_item = line.starts_with(['|', '-', '*', '+']) || is_numbered(line);
                self.add(content, number, is_item || (after_blank && !line.starts_with(' ')));
            }
        }
    }

    /// A rule across the page or a table, or the underline of a heading.
    fn rule(&mut self, content: &str, after_blank: bool) {
        let is_underline =
            !after_blank && ['=', '-'].iter().any(|mark| content.trim_matches(*mark).is_empty());
        let title = self.open.take_if(|open| {
            is_underline
                && self.kind != Kind::Log
                && !self
                    .text
                    .get(open.body.clone())
                    .is_some_and(|body| body.contains('\n') || body.starts_with(['-', '*', '|']))
        });
        if let Some(title) = title {
            if let Some(above) = self.unopened_heading() {
                above.is_carried = false;
            }
            let words = self.text.get(title.body).unwrap_or_default();
            self.start_section(
                if content.starts_with('=') { 1 } else { 2 },
                words,
                title.last_line,
                false,
            );
        } else if !content.contains('|') {
            self.passages.extend(self.open.take());
        }
    }

    /// The nearest heading, if no passage has followed it yet.
    fn unopened_heading(&mut self) -> Option<&mut Heading> {
        let cited = self.passages.last().map_or(0, |last| last.last_line);
        self.outline.last_mut().filter(|heading| heading.line > cited)
    }

    fn start_section(&mut self, level: usize, words: &'a str, line: u32, is_checkpoint: bool) {
        self.end_section(level);
        self.fence = None;
        self.scan(words);
        let day = Day::find(words).or(self.outline.last().map_or(self.day, |above| above.day));
        let words = self.range_of(text::prefix(words, HEADING_BYTES));
        self.outline.push(Heading { level, words, line, day, is_checkpoint, is_carried: false });
    }

    /// Closes the sections of `level` and below. A heading that no passage carries stands alone,
    /// unless it is a blank of the log's template.
    fn end_section(&mut self, level: usize) {
        self.passages.extend(self.open.take());
        while let Some(last) = self.outline.last().filter(|last| last.level >= level) {
            let is_blank = self.is_label(last) || (self.kind == Kind::Log && last.level == 2);
            if !last.is_carried && !is_blank {
                let bare = self.passage(last.words.end..last.words.end, last.line, last.line);
                self.passages.push(bare);
            }
            self.outline.pop();
        }
    }

    /// Every log has the same title, and every checkpoint the same heading.
    fn is_label(&self, heading: &Heading) -> bool {
        let words = self.text.get(heading.words.clone()).unwrap_or_default();
        heading.is_checkpoint || (self.kind == Kind::Log && words.starts_with("Session Log"))
    }

    fn passage(&mut self, body: Range<usize>, first_line: u32, last_line: u32) -> Passage {
        let day = self.outline.last().map_or(self.day, |heading| heading.day);
        let carried =
            self.outline.iter().rev().take_while(|heading| !self.is_label(heading)).count();
        let mut above = self.outline.iter_mut().rev().take(carried).map(|heading| {
            heading.is_carried = true;
            heading.words.clone()
        });
        let headings = [above.next().unwrap_or_default(), above.next().unwrap_or_default()];
        Passage { first_line, last_line, body, headings, day }
    }

    fn add(&mut self, content: &'a str, line: u32, starts_block: bool) {
        let in_checkpoint = self.outline.last().is_some_and(|heading| heading.is_checkpoint);
        let range = self.range_of(content.strip_prefix("**Summary**:").unwrap_or(content));
        // Each rule of canonical memory, and each item of a log, stands for itself.
        let room = match self.kind {
            _ if !starts_block || in_checkpoint => LONGEST_PASSAGE,
            Kind::Canonical | Kind::Log => 0,
            Kind::Record | Kind::Doc => PASSAGE_BYTES,
        };
        match &mut self.open {
            Some(open) if range.end.saturating_sub(open.body.start) <= room => {
                (open.body.end, open.last_line) = (range.end, line);
            }
            _ => {
                self.passages.extend(self.open.take());
                let is_rule = self.kind == Kind::Canonical;
                let heading = self.unopened_heading().filter(|_| !is_rule);
                let first_line = heading.map_or(line, |heading| heading.line);
                self.open = Some(self.passage(range, first_line, line));
            }
        }
    }

    /// Picks the tags, links and status out of a line of prose.
    fn scan(&mut self, line: &'a str) {
        if self.kind == Kind::Record && self.outline.last().is_none_or(|last| last.level <= 2) {
            self.scan_status(line);
        }
        let mut in_code = false;
        for at in memchr::memchr3_iter(b'#', b']', b'`', line.as_bytes()) {
            let Some((before, rest)) = line.split_at_checked(at) else { continue };
            let rest = text::prefix(rest, 300);
            if rest.starts_with('`') {
                in_code = !in_code;
            } else if let Some(target) = rest.strip_prefix("](").or(rest.strip_prefix("]: ")) {
                self.targets.extend(target.split(')').next().filter(|_| !in_code));
            } else if let Some(rest) = rest.strip_prefix('#').filter(|_| !in_code) {
                let tag = rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').next();
                let stands_apart = before.is_empty() || before.ends_with([' ', '\t', ',']);
                let is_tag = |tag: &&str| {
                    stands_apart && tag.len() > 1 && tag.starts_with(char::is_alphabetic)
                };
                self.tags.extend(tag.filter(is_tag).map(str::to_owned));
            }
        }
    }

    /// A record's own status stands under its title, or in a section of that name.
    fn scan_status(&mut self, line: &str) {
        let section = self.outline.last().filter(|last| last.level == 2);
        let label = line.trim_start_matches(['-', '*', '|', ' ']).split_at_checked("status".len());
        match (section, label) {
            (None, Some((label, value))) if is_any(label, &["status"]) => self.status(value),
            (Some(section), _)
                if self
                    .text
                    .get(section.words.clone())
                    .is_some_and(|words| is_any(words, &["status"])) =>
            {
                self.status(line)
            }
            _ => {}
        }
    }
}

/// The level and words of a `#` heading.
fn heading(line: &str) -> Option<(usize, &str)> {
    let line = line
        .strip_prefix("   ")
        .or(line.strip_prefix("  "))
        .or(line.strip_prefix(' '))
        .unwrap_or(line);
    let level = line.bytes().take_while(|byte| *byte == b'#').count();
    let words =
        line.get(level..).filter(|_| (1..=6).contains(&level))?.strip_prefix([' ', '\t'])?;
    Some((level, words.trim_ascii()))
}

/// `[10:30 SGT] Checkpoint` or `⚡ Checkpoint [10:30]`.
fn is_checkpoint(words: &str) -> bool {
    let outside_brackets = words.split(['[', ']']).step_by(2);
    let mut labels = outside_brackets
        .map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(|part| !part.is_empty());
    labels.next().is_some_and(|label| is_any(label, &["checkpoint"])) && labels.next().is_none()
}

fn fence(content: &str) -> Option<&str> {
    let mark = content.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let rest = content.trim_start_matches(mark);
    content.strip_suffix(rest).filter(|marks| marks.len() >= 3 && !rest.contains('`'))
}

fn is_numbered(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < line.len() && (rest.starts_with(". ") || rest.starts_with(") "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{for_seeds, text_from};
    use expect_test::expect;

    fn read(kind: Kind, text: &str) -> Note {
        Note::read("docs/adr/a.md".into(), kind, text.into())
    }

    fn outline(note: &Note) -> String {
        let line = |passage: &Passage| {
            let [near, far] = passage.headings.each_ref().map(|words| note.slice(words));
            let day = passage.day.map(|day| day.to_string()).unwrap_or_default();
            let (first, last, body) =
                (passage.first_line, passage.last_line, note.slice(&passage.body));
            format!("{first}-{last} {day} [{far}|{near}] {body:?}\n")
        };
        note.passages.iter().map(line).collect()
    }

    #[test]
    fn both_kinds_of_checkpoint_are_one_passage_each() {
        let log = "---\ndate: 2026-03-01\nfocus: queues\ntags:\n  - infra\n---\n# Session Log\n## Decisions\n\n\
            ### [10:30 SGT] Checkpoint\n\n**Summary**: Use Postgres\n\n- no Redis #storage\n\n---\n```\n\
            ### ⚡ Checkpoint [11:00]\nShip it\n\n### [2026-03-02 09:00 +08:00] Checkpoint\n\n**Summary**: Later\n";
        let note = read(Kind::Log, log);
        expect![[r#"
            3-3 2026-03-01 [|] "queues"
            10-14 2026-03-01 [|] " Use Postgres\n\n- no Redis #storage"
            17-17 2026-03-01 [|] "```"
            18-19 2026-03-01 [|] "Ship it"
            21-23 2026-03-02 [|] " Later"
        "#]]
        .assert_eq(&outline(&note));
        assert_eq!(note.tags, ["infra", "storage"]);
    }

    #[test]
    fn a_document_is_cut_at_its_headings_and_not_in_its_code() {
        let text = "Queue\n=====\nSee [b](../b%20c.md#x), [web](https://a.example/c.md), `[d](d.md) #no`.\n\n\
            ## Decision\n```sh\n# comment #no\n```\n### [2026-01-05] Only a heading\n";
        let note = read(Kind::Record, text);
        expect![[r#"
            1-3  [|Queue] "See [b](../b%20c.md#x), [web](https://a.example/c.md), `[d](d.md) #no`."
            5-8  [Queue|Decision] "```sh\n# comment #no\n```"
            9-9 2026-01-05 [Decision|[2026-01-05] Only a heading] ""
        "#]]
        .assert_eq(&outline(&note));
        assert_eq!((note.links, note.tags), (vec!["docs/b c.md".into()], vec!["adr".into()]));
    }

    #[test]
    fn a_record_is_retired_by_its_own_status_alone() {
        for text in [
            "---\nstatus: Superseded by 7\n---\n",
            "# A\n* **Status:** rejected",
            "# A\n## Status\n\nDeprecated",
        ] {
            assert!(read(Kind::Record, text).retired, "{text}");
        }
        for text in [
            "# A\n## Status\nAccepted. Supersedes 3",
            "# Log\n## One\nStatus: rejected\n## Two\nKeep",
        ] {
            assert!(!read(Kind::Record, text).retired, "{text}");
        }
    }

    #[test]
    fn every_word_lies_in_a_passage_that_cites_its_line() {
        for_seeds(|random| {
            let pieces = [
                "\n", "\n", "\n\n", "# ", "### ", "- ", "```", "|", "---", "===", " word ", "é",
                "](", "#", " ",
            ];
            let text = format!("a\n\n{}", text_from(random, &pieces, 60));
            let note = read([Kind::Canonical, Kind::Record][random.usize(..2)], &text);
            for (at, _) in text.match_indices("word") {
                let line = text.get(..at).unwrap().matches('\n').count() as u32 + 1;
                let in_body = |passage: &Passage| {
                    passage.body.contains(&at)
                        && (passage.first_line..=passage.last_line).contains(&line)
                };
                let in_heading =
                    |passage: &Passage| passage.headings.iter().any(|words| words.contains(&at));
                assert!(
                    note.passages.iter().any(|passage| in_body(passage) || in_heading(passage)),
                    "{text:?}"
                );
            }
        });
    }
}
