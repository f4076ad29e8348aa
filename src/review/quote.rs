//! Finds quoted code, whose white space models do not copy faithfully.

/// A shorter quote could stand anywhere, so it counts only at the cited lines or if it is unique.
const DISTINCT_QUOTE: usize = 12;

pub struct Quote {
    squeezed: String,
    claimed_line: Option<u32>,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether the two would run together as one word.
fn joins(before: &str, after: &str) -> bool {
    before.ends_with(is_word) && after.starts_with(is_word)
}

/// Appends `line` with no white space, but for a space between two words.
fn squeeze(line: &str, out: &mut String) {
    for piece in line.split_whitespace() {
        if joins(out, piece) {
            out.push(' ');
        }
        out.push_str(piece);
    }
}

/// A line without the `+` or `-` of a diff.
pub fn unmarked(line: &str) -> &str {
    line.strip_prefix(['+', '-']).unwrap_or(line)
}

impl Quote {
    /// `None` if it is only punctuation.
    pub fn new<'a>(
        lines: impl IntoIterator<Item = &'a str>,
        claimed_line: Option<u32>,
    ) -> Option<Self> {
        let mut squeezed = String::new();
        for line in lines {
            let numbered = line
                .split_once('|')
                .filter(|(number, _)| number.trim_start().parse::<u32>().is_ok());
            squeeze(numbered.map_or(line, |(_, code)| code), &mut squeezed);
        }
        squeezed.chars().any(char::is_alphanumeric).then_some(Self { squeezed, claimed_line })
    }

    pub fn is_in<'a>(&self, lines: impl Iterator<Item = &'a str>) -> bool {
        self.find((1..).zip(lines)).is_some()
    }

    /// The first and last line of the occurrence nearest to the claimed line.
    pub fn find<'a>(&self, lines: impl Iterator<Item = (u32, &'a str)>) -> Option<(u32, u32)> {
        let (mut code, mut starts) = (String::new(), Vec::<(usize, u32)>::new());
        for (number, line) in lines {
            if starts.last().is_some_and(|(_, last)| last + 1 != number) {
                // No quote spans lines that were left out.
                code.push('\n');
            }
            starts.push((code.len(), number));
            squeeze(line, &mut code);
        }
        let line_at = |at: usize| {
            starts
                .get(starts.partition_point(|(start, _)| *start <= at).wrapping_sub(1))
                .map(|(_, line)| *line)
        };
        let place = |start: usize| {
            let end = start + self.squeezed.len();
            // `timeout = 30` is not in `timeout = 3000`.
            let cuts_a_word = joins(code.get(..start)?, &self.squeezed)
                || joins(&self.squeezed, code.get(end..)?);
            line_at(start).zip(line_at(end - 1)).filter(|_| !cuts_a_word)
        };
        let found: Vec<_> =
            memchr::memmem::find_iter(code.as_bytes(), &self.squeezed).filter_map(place).collect();
        let distance = |(start, _): &(u32, u32)| {
            self.claimed_line.map_or(u32::MAX, |claimed| claimed.abs_diff(*start))
        };
        let nearest = found.iter().copied().min_by_key(distance)?;
        (self.squeezed.len() >= DISTINCT_QUOTE || found.len() == 1 || distance(&nearest) <= 2)
            .then_some(nearest)
    }
}
