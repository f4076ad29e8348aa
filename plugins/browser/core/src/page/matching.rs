//! Decides which items of a page are the ones that it had before.
//!
//! A wrong pairing would send a click to something else, while a missed one costs only a new id.
//! So each rule pairs only what it can tell for sure.

use super::ids::hash;
use super::rows::piece;
use super::{Item, Page, address};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each item of `after`, its index in `before`.
pub fn pair(before: &Page, after: &Page) -> Vec<Option<usize>> {
    let mut pairs = Pairs::new(before, after);
    pairs.by(|item| Some(hash(&(item.key, &item.row, item.handle))), |_, _| true);
    if let Some(field) = typed_field(before, after) {
        pairs.by(|item| Some(hash(&(item.key, item.handle))), |_, new| new.span.contains(&field));
    }
    let mut groups = FxHashMap::<u64, (Vec<Entry>, Vec<Entry>)>::default();
    for entry in before.items.iter().enumerate() {
        groups.entry(entry.1.key).or_default().0.push(entry);
    }
    for entry in after.items.iter().enumerate() {
        groups.entry(entry.1.key).or_default().1.push(entry);
    }
    for (old, new) in groups.values() {
        pairs.alike_in_order(old, new);
        pairs.apart_from_amounts(old, new);
    }
    pairs.by(|item| Some(hash(&(item.key, item.row.first()?))), has_only_grown_or_shrunk);
    for (old, new) in groups.values() {
        pairs.edited_in_place(old, new);
        pairs.first_of_several(old, new);
    }
    pairs.by(
        |item| Some(hash(&(item.key_with(without_badge(&item.label)), &item.row))),
        |_, _| true,
    );
    pairs.found
}

type Entry<'a> = (usize, &'a Item);

struct Pairs<'a> {
    before: &'a Page,
    after: &'a Page,
    /// All that `after` says.
    words: FxHashSet<&'a str>,
    found: Vec<Option<usize>>,
    used: FxHashSet<usize>,
}

impl<'a> Pairs<'a> {
    fn new(before: &'a Page, after: &'a Page) -> Self {
        let words = after.items.iter().flat_map(|item| [&*item.heading, &item.label]);
        let words = words.map(without_count).collect();
        Self {
            before,
            after,
            words,
            found: vec![None; after.items.len()],
            used: FxHashSet::default(),
        }
    }

    fn is_free(&self, (old, _): Entry, (new, _): Entry) -> bool {
        !self.used.contains(&old) && self.found.get(new) == Some(&None)
    }

    fn join(&mut self, old: Entry, new: Entry) {
        if self.is_free(old, new)
            && self.is_same_thing(old.1, new.1)
            && let Some(slot) = self.found.get_mut(new.0)
        {
            *slot = Some(old.0);
            self.used.insert(old.0);
        }
    }

    /// A Delete button under another heading, or at another address, deletes something else.
    fn is_same_thing(&self, old: &Item, new: &Item) -> bool {
        let (from, to) = (self.before.dom.url.as_str(), self.after.dom.url.as_str());
        let same_node = old.handle == new.handle;
        let remains = |words: &str| words.is_empty() || self.words.contains(without_count(words));
        let same_subject = || remains(&old.heading) && remains(&old.caption);
        if !old.needs_row() || (same_node && from == to) {
            return true;
        }
        let same_document = old.handle.document == new.handle.document;
        let is_sorted_list = !old.row.is_empty() && address(from) == address(to);
        let same_place = from == to || is_sorted_list || (same_document && same_node);
        same_place && (same_subject() || (from == to && !old.row_title.is_empty()))
    }

    /// Joins the lone pairs that fit.
    fn by(&mut self, mark: impl Fn(&Item) -> Option<u64>, fit: impl Fn(&Item, &Item) -> bool) {
        let [old, new] = [self.before, self.after].map(|page| page.items.iter().enumerate());
        let pairs = lone_pairs(old, new, mark).into_iter();
        pairs.filter(|(old, new)| fit(old.1, new.1)).for_each(|(old, new)| self.join(old, new));
    }

    /// Twins with the same row text pair off in order, if there are as many as there were.
    fn alike_in_order(&mut self, old: &[Entry], new: &[Entry]) {
        let mut by_row = FxHashMap::<&[String], (Vec<Entry>, Vec<Entry>)>::default();
        old.iter().for_each(|entry| by_row.entry(&entry.1.row).or_default().0.push(*entry));
        new.iter().for_each(|entry| by_row.entry(&entry.1.row).or_default().1.push(*entry));
        for (old, new) in by_row.into_values().filter(|(old, new)| old.len() == new.len()) {
            old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new));
        }
    }

    /// Prices, quantities and ages change in a list that is otherwise mostly the same.
    fn apart_from_amounts(&mut self, old: &[Entry], new: &[Entry]) {
        if new.iter().all(|(index, _)| self.found.get(*index) != Some(&None)) {
            return;
        }
        let pairs = lone_pairs(old.iter().copied(), new.iter().copied(), steady_row);
        let is_same_list = match pairs.as_slice() {
            [(old, new)] if old.1.handle != new.1.handle => false,
            _ => 2 * pairs.len() > old.len().max(new.len()),
        };
        pairs.into_iter().filter(|_| is_same_list).for_each(|(old, new)| self.join(old, new));
    }

    /// One row of several changed, but kept its place and a first piece that no other has.
    fn edited_in_place(&mut self, old: &[Entry], new: &[Entry]) {
        let mut changed = old.iter().zip(new).filter(|(old, new)| old.1.row != new.1.row);
        let (Some((from, to)), None) = (changed.next(), changed.next()) else { return };
        let title = from.1.row.first();
        let is_unique = old.iter().filter(|entry| entry.1.row.first() == title).count() == 1;
        if old.len() == new.len() && old.len() > 1 && is_unique && title == to.1.row.first() {
            self.join(*from, *to);
        }
    }

    /// An item that had no twin had no row. It is the twin whose row was the text around it.
    fn first_of_several(&mut self, old: &[Entry], new: &[Entry]) {
        let [lone] = old else { return };
        let before = self.before;
        let mut fitting = new.iter().filter(|twin| lies_around(before, lone.0, &twin.1.row));
        if lone.1.row.is_empty()
            && let (Some(twin), None) = (fitting.next(), fitting.next())
        {
            self.join(*lone, *twin);
        }
    }
}

/// The items that are alone with their mark, both before and after.
fn lone_pairs<'a>(
    old: impl Iterator<Item = Entry<'a>>,
    new: impl Iterator<Item = Entry<'a>>,
    mark: impl Fn(&Item) -> Option<u64>,
) -> Vec<(Entry<'a>, Entry<'a>)> {
    let index = |entries: &mut dyn Iterator<Item = Entry<'a>>| {
        let mut alone = FxHashMap::<u64, Option<Entry>>::default();
        for (mark, entry) in entries.filter_map(|entry| Some((mark(entry.1)?, entry))) {
            alone.entry(mark).and_modify(|seen| *seen = None).or_insert(Some(entry));
        }
        alone
    };
    let (old, new) = (index(&mut { old }), index(&mut { new }));
    new.into_iter().filter_map(|(mark, new)| (*old.get(&mark)?).zip(new)).collect()
}

/// The index of the field that was typed in, if it still holds that text. Its row has changed
/// without becoming another.
fn typed_field(before: &Page, after: &Page) -> Option<usize> {
    let (field, text) = before.typed.as_ref()?;
    after.items.iter().position(|item| item.handle == *field && item.value.contains(text.trim()))
}

/// Whether a node's row has only gained or lost words, such as a warning beside a field.
fn has_only_grown_or_shrunk(old: &Item, new: &Item) -> bool {
    let holds = |all: &[String], some: &[String]| some.iter().all(|piece| all.contains(piece));
    old.handle == new.handle && (holds(&old.row, &new.row) || holds(&new.row, &old.row))
}

/// Whether `row` is the text just before, around or after the item at `index`.
fn lies_around(page: &Page, index: usize, row: &[String]) -> bool {
    let Some((earlier, [_, later @ ..])) = page.items.split_at_checked(index) else { return false };
    let words = |item: &Item| item.has_words().then(|| piece(&item.label));
    let mut near: Vec<_> = earlier.iter().rev().filter_map(words).take(row.len()).collect();
    near.reverse();
    near.extend(later.iter().filter_map(words).take(row.len()));
    !row.is_empty() && near.windows(row.len()).any(|window| window == row)
}

/// Stands for a row's words, without the prices, quantities and ages that change by themselves.
fn steady_row(item: &Item) -> Option<u64> {
    let mut steady = Vec::new();
    for (place, piece) in item.row.iter().enumerate().filter(|(_, piece)| !piece.ends_with(" ago"))
    {
        // A bare number is a quantity in a column of its own or after a sign, and else a name.
        let mut counts = place > 0 && !piece.chars().any(char::is_alphabetic);
        for word in piece.split(' ') {
            let digits = word.chars().filter(char::is_ascii_digit).count();
            let is_measure = word.contains(['$', '€', '£', '¥', '₹', '%']);
            let is_count = digits <= 2 && (counts || word.starts_with(['(', 'x', '×']));
            let is_amount = digits > 0 && (is_measure || is_count);
            steady.push(if is_amount {
                word.trim_matches(|c: char| !c.is_alphabetic())
            } else {
                word
            });
            counts = word.ends_with(':') || matches!(word, "x" | "×" | "qty" | "Qty");
        }
    }
    steady.iter().any(|word| !word.is_empty()).then(|| hash(&steady))
}

/// `Inbox (3)` and `Items in cart: 3` without the number.
fn without_count(label: &str) -> &str {
    let bracketed =
        label.strip_suffix(')').and_then(before_number).and_then(|s| s.strip_suffix('('));
    bracketed.or_else(|| before_number(label)?.strip_suffix(": ")).map_or(label, str::trim_end)
}

/// Also `Cart 3`, as a badge reads. `Delete order 3` keeps its number.
fn without_badge(label: &str) -> &str {
    let name = before_number(label).and_then(|start| start.strip_suffix(' '));
    name.filter(|name| !name.contains([' ', ':'])).unwrap_or_else(|| without_count(label))
}

fn before_number(text: &str) -> Option<&str> {
    let start = text.trim_end_matches(|c: char| c.is_ascii_digit());
    (1..=3).contains(&(text.len() - start.len())).then_some(start)
}
