//! Reads a diff by its lines' first characters. Counts are often wrong, so they only settle doubts.

use super::{Change, FileDiff, Hunk};
use crate::{Error, Result};

pub fn parse(diff: &str) -> Result<Vec<FileDiff>> {
    let mut reader = Reader::default();
    let mut lines = diff.trim_start_matches('\u{feff}').lines().peekable();
    while let Some(line) = lines.next() {
        let new_name = lines.peek().and_then(|next| next.strip_prefix("+++ "));
        if let Some((old, new)) = line.strip_prefix("--- ").zip(new_name) {
            let before_hunk = lines.clone().nth(1).is_some_and(|next| next.starts_with("@@"));
            if reader.lines_owed == 0 || before_hunk {
                reader.name_file(old, new);
                lines.next();
                continue;
            }
        }
        reader.read(line);
    }
    reader.end_hunk();
    reader.files.retain(|file| !file.path().is_empty());
    if reader.files.is_empty() && diff.contains("\x1b[") {
        return Err(Error::invalid("the diff has colour codes: make it with `--no-color`"));
    }
    if reader.has_idle_hunk && reader.files.iter().all(|file| file.hunks.is_empty()) {
        return Err(Error::invalid(
            "no line of the diff's hunks starts with + or -: make it without `--word-diff`",
        ));
    }
    if reader.files.is_empty() {
        return Err(Error::invalid(
            "projectContext.diff names no file: a unified diff has `--- a/FILE` and `+++ b/FILE` lines before each file's hunks",
        ));
    }
    Ok(reader.files)
}

#[derive(Default)]
struct Reader {
    files: Vec<FileDiff>,
    hunk: Option<Hunk>,
    /// Old and new lines that the hunk's header still promises.
    lines_owed: u32,
    /// Empty lines, which are context only if more of the hunk follows.
    blanks: usize,
    /// A `diff --git` line opened this file, and its `---` line may follow.
    awaits_names: bool,
    has_idle_hunk: bool,
}

impl Reader {
    fn read(&mut self, line: &str) {
        let change = match line.as_bytes().first() {
            // Past the hunk's stated length, a line of spaces may be only the end of the text.
            Some(b' ') if self.lines_owed > 0 || !line.trim().is_empty() => Some(Change::Kept),
            Some(b'+') => Some(Change::Added),
            // `git format-patch` ends with this line and its version.
            Some(b'-') if line != "-- " || self.lines_owed > 0 => Some(Change::Removed),
            _ => None,
        };
        let has_names =
            !self.awaits_names && self.files.last().is_some_and(|file| file.hunks.is_empty());
        if change.is_some() && self.hunk.is_none() && has_names {
            self.hunk = Some(Hunk::default());
        }
        match (&mut self.hunk, change) {
            (Some(hunk), Some(change)) => {
                let blanks = std::mem::take(&mut self.blanks);
                hunk.lines.extend(std::iter::repeat_n((Change::Kept, String::new()), blanks));
                hunk.lines.push((change, line.get(1..).unwrap_or_default().to_owned()));
                self.lines_owed =
                    self.lines_owed.saturating_sub(1 + u32::from(change == Change::Kept));
            }
            (Some(_), None) if line.trim().is_empty() => {
                self.blanks += 1;
                self.lines_owed = self.lines_owed.saturating_sub(2);
            }
            (_, None) if line.starts_with('\\') => {}
            _ => self.read_other(line),
        }
    }

    fn read_other(&mut self, line: &str) {
        let patched = |verb: &str| {
            line.strip_prefix("*** ")?.strip_prefix(verb).map(|name| name.trim().to_owned())
        };
        if let Some(names) = line.strip_prefix("diff --git ") {
            let (old, new) = git_names(names);
            self.open(strip_sides(old, new));
            self.awaits_names = true;
        } else if let Some(header) = line.strip_prefix("@@") {
            self.end_hunk();
            let (old, new) = (side(header, '-'), side(header, '+'));
            self.lines_owed = old.zip(new).map_or(0, |(old, new)| old.1.saturating_add(new.1));
            self.hunk = Some(Hunk {
                hint: old.zip(new).map(|(old, new)| (old.0, new.0)),
                lines: Vec::new(),
            });
            self.awaits_names = false;
        } else if let Some(name) = patched("Update File:") {
            self.open((Some(name.clone()), Some(name)));
        } else if let Some(name) = patched("Add File:") {
            self.open((None, Some(name)));
        } else if let Some(name) = patched("Delete File:") {
            self.open((Some(name), None));
        } else if let Some(hunk) = self.hunk.as_mut().filter(|_| !ends_hunk(line)) {
            // A context line that lost its space. The hunk goes on, so no later change is lost.
            hunk.lines.extend(std::iter::repeat_n(
                (Change::Kept, String::new()),
                std::mem::take(&mut self.blanks),
            ));
            hunk.lines.push((Change::Kept, line.to_owned()));
        } else if self.hunk.is_some() {
            self.end_hunk();
        } else if let Some(file) = self.files.last_mut() {
            let named = |prefix: &str| line.strip_prefix(prefix).and_then(file_name);
            if line.starts_with("new file mode") || line.starts_with("copy from ") {
                file.old_path = None;
            } else if line.starts_with("deleted file mode") {
                file.new_path = None;
            } else if let Some(name) = named("rename from ") {
                file.old_path = Some(name);
            } else if let Some(name) = named("rename to ").or_else(|| patched("Move to:")) {
                file.new_path = Some(name);
            }
        }
    }

    fn name_file(&mut self, old: &str, new: &str) {
        let (old, new) = (file_name(old), file_name(new));
        let named = new.as_deref().or(old.as_deref());
        let same_file = |file: &mut FileDiff| {
            self.awaits_names
                && [named, named.and_then(|it| it.get(2..))].contains(&Some(file.path()))
        };
        let names = match self.files.pop_if(same_file) {
            None => strip_sides(old, new),
            // A copy has no old name of its own, and its original stays as it is.
            Some(FileDiff { old_path, new_path, .. }) => {
                (old.and(old_path.or(new_path.clone())), new.and(new_path))
            }
        };
        self.open(names);
    }

    fn open(&mut self, (old_path, new_path): Names) {
        self.end_hunk();
        self.files.push(FileDiff { old_path, new_path, hunks: Vec::new() });
        self.awaits_names = false;
    }

    fn end_hunk(&mut self) {
        (self.lines_owed, self.blanks) = (0, 0);
        let changes = |hunk: &Hunk| hunk.lines.iter().any(|(change, _)| *change != Change::Kept);
        self.has_idle_hunk |= self.hunk.as_ref().is_some_and(|hunk| !changes(hunk));
        if let Some((hunk, file)) = self.hunk.take().filter(changes).zip(self.files.last_mut()) {
            file.hunks.push(hunk);
        }
    }
}

fn ends_hunk(line: &str) -> bool {
    let starts = [
        "```",
        "~~~",
        "*** ",
        "diff ",
        "Index: ",
        "====",
        "commit ",
        "From ",
        "Only in ",
        "Binary files ",
    ];
    line == "-- " || starts.iter().any(|start| line.starts_with(start))
}

/// The start and count of one side of `@@ -1,2 +3,4 @@`.
fn side(header: &str, sign: char) -> Option<(u32, u32)> {
    let numbers =
        header.split("@@").next()?.split_whitespace().find_map(|word| word.strip_prefix(sign))?;
    let (start, count) = numbers.split_once(',').unwrap_or((numbers, "1"));
    Some((start.parse().ok()?, count.parse().ok()?))
}

type Names = (Option<String>, Option<String>);

/// The two names of a `diff --git` line, which may hold spaces.
fn git_names(names: &str) -> Names {
    let middle = names.len() / 2;
    let is_twice = names.get(2..middle).is_some_and(|old| names.get(middle + 3..) == Some(old));
    let at = if is_twice {
        Some(middle)
    } else {
        [" \"b/", " b/", " \"a/", " a/", " "].iter().find_map(|start| names.find(start))
    };
    let (old, new) = at.and_then(|at| names.split_at_checked(at)).unwrap_or((names, names));
    (file_name(old), file_name(new))
}

/// Drops git's `a/` and `b/`, but not a folder of that name in a diff without them.
fn strip_sides(old: Option<String>, new: Option<String>) -> Names {
    let marked = |name: &Option<String>, marks: &[u8]| {
        name.as_deref()
            .is_none_or(|name| matches!(name.as_bytes(), [mark, b'/', ..] if marks.contains(mark)))
    };
    let is_reversed = old.is_some() && new.is_some() && marked(&old, b"b") && marked(&new, b"a");
    if old == new || !(is_reversed || (marked(&old, b"aci") && marked(&new, b"bwi"))) {
        return (old, new);
    }
    let strip = |name: Option<String>| Some(name?.get(2..)?.to_owned());
    (strip(old), strip(new))
}

/// A name without its timestamp or git's quoting. `None` is `/dev/null`.
fn file_name(field: &str) -> Option<String> {
    let name = field.trim_start().split('\t').next()?.trim_end();
    let Some(mut quoted) =
        name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).map(str::as_bytes)
    else {
        return (name != "/dev/null").then(|| name.to_owned());
    };
    let mut bytes = Vec::new();
    loop {
        let (byte, rest) = match quoted {
            [] => return Some(String::from_utf8_lossy(&bytes).into_owned()),
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', rest @ ..] => {
                ((high & 7) << 6 | (middle & 7) << 3 | (low & 7), rest)
            }
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
        quoted = rest;
    }
}
