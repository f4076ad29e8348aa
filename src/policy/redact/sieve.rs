//! Skips the words that cannot start or name a secret, which is nearly all of them.

use super::scan::{SHORTEST_TOKEN, from};

/// How short words end when they matter: names that hold secrets, `BEGIN`, `Bearer`, `Basic`, and
/// the prefixes that a dot follows. `?` is any character.
const ENDINGS: &[[u8; 3]] = &[
    *b"ord", *b"swd", *b"ase", *b"ret", *b"pwd", *b"ass", *b"key", *b"ken", *b"ial", *b"als",
    *b"ion", *b"uth", *b"gin", *b"rer", *b"sic", *b"a29", *b"hvs", *b"hvb", *b"?dp", *b"?sg",
];

/// For each byte: 1 if it belongs in a word.
static WORD: [u8; 256] = word_table();
/// By the low five bits of a word's last two bytes: a bit for each byte that may come before them.
static BY_ENDING: [u32; 1024] = ending_table();

#[expect(clippy::indexing_slicing, reason = "it runs when compiled")]
const fn word_table() -> [u8; 256] {
    let (mut table, mut byte) = ([0; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = (byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-') as u8;
        byte += 1;
    }
    table
}

#[expect(clippy::indexing_slicing, reason = "it runs when compiled")]
const fn ending_table() -> [u32; 1024] {
    let (mut table, mut rest) = ([0; 1024], ENDINGS);
    while let [[third, second, last], more @ ..] = rest {
        let before = if *third == b'?' { u32::MAX } else { 1 << (*third & 31) };
        table[(*second as usize & 31) << 5 | (*last as usize & 31)] |= before;
        rest = more;
    }
    table
}

fn word_bit(byte: u8) -> u32 {
    WORD.get(usize::from(byte)).copied().unwrap_or_default().into()
}

pub fn is_word(byte: u8) -> bool {
    word_bit(byte) == 1
}

/// Where the next word ends that deserves a closer look. Its branches are seldom taken.
// Apart from its caller, an engine optimises it at once and at little cost.
#[inline(never)]
pub fn next_word_end(text: &[u8], start: usize) -> Option<usize> {
    let (mut length, mut recent) = (0_u32, 0_u32);
    let rest = from(text, start);
    let next_is_slash = |offset: usize| rest.get(offset + 1) == Some(&b'/');
    for (offset, &byte) in rest.iter().enumerate() {
        let before = BY_ENDING.get(recent as usize & 1023).copied().unwrap_or_default();
        let matters = (before >> (recent >> 10 & 31))
            | u32::from(length >= SHORTEST_TOKEN as u32)
            // A bot's id ends in a digit, whose low bits are 16 to 25, and a URL's scheme in `:/`.
            | u32::from(byte == b':' && ((recent & 31).wrapping_sub(16) < 10 || next_is_slash(offset)));
        let in_word = word_bit(byte);
        if matters & !in_word & u32::from(length > 0) == 1 {
            return Some(start + offset);
        }
        length = length.wrapping_add(1) & in_word.wrapping_neg();
        recent = recent << 5 | u32::from(byte & 31);
    }
    (length > 0).then_some(text.len())
}
