//! What an agent has been shown of a tab, and how to bring it up to date in few words.

use super::ids::hash;
use super::regions::{Detail, Regions};
use super::{Id, Item, Page, Xml};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many ids of removed controls a diff names.
const MOST_GONE: usize = 8;

#[derive(Debug, Default)]
pub struct View {
    /// The items of the last result, in order.
    order: Vec<Id>,
    known: FxHashMap<Id, Known>,
    /// Those that were printed.
    shown: FxHashSet<Id>,
}

#[derive(Clone, Copy, Debug)]
struct Known {
    appearance: u64,
    is_control: bool,
}

fn appearance(item: &Item) -> u64 {
    hash(&(&item.label, &item.value, &item.state))
}

impl View {
    /// The whole page, shortened. A brief one passes over the regions that were shown before.
    pub fn baseline(&mut self, page: &Page, detail: Detail, out: &mut Xml) {
        let mut regions = Regions::new(page.items.iter().filter(|item| !item.behind), detail);
        let mut shown = FxHashSet::default();
        regions.all.retain(|(name, items)| {
            let old: Vec<_> =
                items.iter().map(|item| item.id).filter(|id| self.shown.contains(id)).collect();
            let is_old = detail == Detail::Brief
                && !matches!(*name, "main" | "dialog")
                && !old.is_empty()
                && items.iter().all(|item| !self.has_changed(item));
            if is_old {
                let count = items.len().to_string();
                out.leaf("region", &[("name", name), ("unchanged", "true"), ("count", &count)], "");
                shown.extend(old);
            }
            !is_old
        });
        shown.extend(regions.write(out));
        self.shown = shown;
        self.remember(page);
    }

    /// What is new, changed, moved or gone. `scrolled` adds what has come into view.
    pub fn diff(&mut self, page: &Page, scrolled: bool, detail: Detail, out: &mut Xml) {
        let present: FxHashSet<_> = page.items.iter().map(|item| item.id).collect();
        let (stayed, removed): (Vec<Id>, Vec<Id>) =
            self.order.iter().partition(|id| present.contains(id));
        let moved = self.moved(page, &stayed);
        let is_control = |id: &&Id| self.known.get(id).is_some_and(|known| known.is_control);
        let gone: Vec<_> =
            removed.iter().filter(|id| self.shown.contains(id)).filter(is_control).collect();
        let gone: Vec<_> = gone.iter().take(MOST_GONE + 1).map(ToString::to_string).collect();
        let count = |count: usize| if count == 0 { String::new() } else { count.to_string() };
        let attributes = [
            ("added", &*count(present.len() - stayed.len())),
            ("removed", &count(removed.len())),
            ("gone", &if gone.len() > MOST_GONE { String::new() } else { gone.join(" ") }),
            ("reordered", if moved.is_empty() { "" } else { "true" }),
        ];
        out.leaf("diff", &attributes, "");
        let is_news = |item: &&Item| {
            self.has_changed(item)
                || moved.contains(&item.id)
                || (scrolled && item.in_view && !item.behind && !self.shown.contains(&item.id))
        };
        let news = Regions::new(page.items.iter().filter(is_news), detail);
        self.shown.extend(news.write(out));
        self.shown.retain(|id| present.contains(id));
        self.remember(page);
    }

    /// The items from the first to the last that is out of its old place.
    fn moved(&self, page: &Page, stayed: &[Id]) -> FxHashSet<Id> {
        let now = page.items.iter().map(|item| item.id).filter(|id| self.known.contains_key(id));
        let now: Vec<_> = now.collect();
        let differs = |(now, before): (&Id, &Id)| now != before;
        let first = now.iter().zip(stayed).position(differs);
        let span = first.zip(now.iter().zip(stayed).rposition(differs));
        span.and_then(|(first, last)| now.get(first..=last))
            .into_iter()
            .flatten()
            .copied()
            .collect()
    }

    fn has_changed(&self, item: &Item) -> bool {
        self.known.get(&item.id).is_none_or(|known| known.appearance != appearance(item))
    }

    fn remember(&mut self, page: &Page) {
        let known = |item: &Item| Known {
            appearance: appearance(item),
            is_control: item.kind.is_control(),
        };
        self.order = page.items.iter().map(|item| item.id).collect();
        self.known = page.items.iter().map(|item| (item.id, known(item))).collect();
    }
}
