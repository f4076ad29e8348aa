//! Ids follow from what an item is and says, never from its place in the DOM or on the screen.

use super::{Item, Kind, Page, matching};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A letter and six digits, which common tokenizers read as three tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Id(u32);

const PER_LETTER: u32 = 1_000_000;
const ALL: u32 = 26 * PER_LETTER;
/// Past this many, ids that were given out are forgotten. Each is then still a hash of its item.
const REMEMBERED: usize = 500_000;

impl Id {
    pub fn parse(text: &str) -> Option<Self> {
        let [letter @ b'a'..=b'z', digits @ ..] = text.trim().as_bytes() else { return None };
        let is_number = digits.len() == 6 && digits.iter().all(u8::is_ascii_digit);
        let number: u32 = str::from_utf8(digits).ok().filter(|_| is_number)?.parse().ok()?;
        Some(Self(u32::from(letter - b'a') * PER_LETTER + number))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{:06}", char::from(b'a' + (self.0 / PER_LETTER) as u8), self.0 % PER_LETTER)
    }
}

pub fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Item {
    /// Its key, were its label this one.
    pub(super) fn key_with(&self, label: &str) -> u64 {
        let hint = if self.hint_is_styling { "" } else { &self.hint };
        hash(&(
            &self.role,
            label,
            hint,
            &self.base,
            &self.href,
            self.region,
            &self.scope,
            self.slot,
        ))
    }

    /// Whether what it does depends on what is around it. A link that says where it leads does not.
    pub(super) fn needs_row(&self) -> bool {
        let is_anchor = self.href.starts_with('#') && !self.href.contains('/');
        self.kind.is_control() && (self.href.is_empty() || is_anchor)
    }
}

/// Every id of a session, with the signature of what it stands for. No id stands for two things.
#[derive(Debug, Default)]
pub struct Ids {
    by_signature: FxHashMap<u64, Id>,
    by_id: FxHashMap<Id, u64>,
}

impl Ids {
    /// The id of something that is no part of a page.
    pub fn of(&mut self, thing: &impl Hash) -> Id {
        self.look_up(hash(thing), &FxHashSet::default())
    }

    pub fn was_given(&self, id: Id) -> bool {
        self.by_id.contains_key(&id)
    }

    pub(super) fn assign(&mut self, before: &Page, page: &mut Page) {
        if self.by_id.len() > REMEMBERED {
            *self = Self::default();
        }
        let kept = matching::pair(before, page);
        let kept: Vec<_> = kept.into_iter().map(|at| before.items.get(at?)).collect();
        let signatures = signatures(page);
        let mut taken: FxHashSet<_> = before.items.iter().map(|item| item.id).collect();
        for ((item, old), signature) in page.items.iter_mut().zip(&kept).zip(&signatures) {
            if let Some(old) = old {
                item.id = old.id;
                self.bind(old.id, *signature);
            }
        }
        for ((item, old), signature) in page.items.iter_mut().zip(&kept).zip(signatures) {
            if old.is_none() {
                item.id = self.look_up(signature, &taken);
                taken.insert(item.id);
            }
        }
    }

    fn bind(&mut self, id: Id, signature: u64) {
        if let Some(former) = self.by_id.insert(id, signature)
            && self.by_signature.get(&former) == Some(&id)
        {
            self.by_signature.remove(&former);
        }
        self.by_signature.insert(signature, id);
    }

    /// An item that went away and came back has its id again.
    fn look_up(&mut self, signature: u64, taken: &FxHashSet<Id>) -> Id {
        if let Some(id) = self.by_signature.get(&signature).filter(|id| !taken.contains(id)) {
            return *id;
        }
        let mut id = Id((signature % u64::from(ALL)) as u32);
        while self.by_id.contains_key(&id) || taken.contains(&id) {
            id = Id((id.0 + 1) % ALL);
        }
        self.bind(id, signature);
        id
    }
}

/// All that is known of each item. Twins that nothing tells apart are numbered "2 of 3", so that
/// none takes another's id when one goes.
fn signatures(page: &Page) -> Vec<u64> {
    let described = page.items.iter().map(|item| {
        let is_local = item.needs_row() || item.kind == Kind::Canvas;
        let place = is_local.then_some((&page.dom.url, &item.heading, &item.caption));
        hash(&(item.key, &item.row, place))
    });
    let mut counts = FxHashMap::<u64, u32>::default();
    let numbered: Vec<_> = described
        .map(|thing| (thing, *counts.entry(thing).and_modify(|count| *count += 1).or_insert(1)))
        .collect();
    numbered.into_iter().map(|(thing, number)| hash(&(thing, number, counts.get(&thing)))).collect()
}
