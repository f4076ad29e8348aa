//! What an agent has been shown of a tab, and how to bring it up to date in few words.

use super::ids::hash;
use super::{Id, Item, Kind, Page, Xml};
use athena::text;
use rustc_hash::{FxHashMap, FxHashSet};

const LABEL_BYTES: usize = 100;
const TEXT_BYTES: usize = 240;
/// How many ids of removed controls a diff names.
const MOST_GONE: usize = 8;

/// How much of a long region to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Brief,
    /// For an agent that asked to look. It fits in the 10 KiB after which clients cut a result.
    Full,
    Everything,
}

impl Detail {
    fn bytes(self, region: &str) -> usize {
        match (self, matches!(region, "main" | "dialog")) {
            (Self::Brief, true) => 2400,
            (Self::Brief, false) => 500,
            (Self::Full, true) => 5000,
            (Self::Full, false) => 1000,
            (Self::Everything, _) => 1 << 20,
        }
    }
}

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
        let items: Vec<_> = page.items.iter().filter(|item| !item.behind).collect();
        let mut shown = FxHashSet::default();
        for (region, items) in by_region(&items) {
            let was_shown = |item: &&Item| self.shown.contains(&item.id);
            let is_old =
                items.iter().all(|item| !self.has_changed(item)) && items.iter().any(was_shown);
            if detail == Detail::Brief && is_old && !matches!(region, "main" | "dialog") {
                let count = items.len().to_string();
                out.leaf(
                    "region",
                    &[("name", region), ("unchanged", "true"), ("count", &count)],
                    "",
                );
                shown.extend(items.into_iter().filter(was_shown).map(|item| item.id));
            } else {
                shown.extend(write_region(region, &items, detail, out));
            }
        }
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
        let news: Vec<_> = page.items.iter().filter(is_news).collect();
        for (region, items) in by_region(&news) {
            self.shown.extend(write_region(region, &items, detail, out));
        }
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

/// A dialog first, then the regions in the page's order.
fn by_region<'a>(items: &[&'a Item]) -> Vec<(&'static str, Vec<&'a Item>)> {
    let mut regions: Vec<(_, Vec<_>)> = Vec::new();
    for item in items {
        match regions.iter_mut().find(|(name, _)| *name == item.region) {
            Some((_, items)) => items.push(*item),
            None => regions.push((item.region, vec![*item])),
        }
    }
    regions.sort_by_key(|(name, _)| *name != "dialog");
    regions
}

/// Gives the ids that were printed.
fn write_region(region: &str, items: &[&Item], detail: Detail, out: &mut Xml) -> Vec<Id> {
    // The punctuation between links says nothing by itself.
    let is_filler = |item: &Item| {
        item.kind == Kind::Text
            && item.label.trim_matches([',', '.', ':', ';', '|', '·', '(', ')', ' ']).is_empty()
    };
    let items: Vec<_> = items.iter().copied().filter(|item| !is_filler(item)).collect();
    if items.is_empty() {
        return Vec::new();
    }
    let chosen = choose(&items, detail.bytes(region));
    out.open("region", &[("name", region)]);
    let mut last_line = None;
    for item in &chosen {
        if item.kind == Kind::Text {
            out.text(&text::brief(&item.label, TEXT_BYTES), last_line == Some(item.line));
        } else {
            out.item(item, &[], LABEL_BYTES);
        }
        last_line = (item.kind == Kind::Text).then_some(item.line);
    }
    out.more(items.len() - chosen.len(), "use find");
    out.close("region");
    chosen.iter().map(|item| item.id).collect()
}

/// What fits in about `bytes`: alerts, then what is in view, then what follows, then what precedes.
fn choose<'a>(items: &[&'a Item], bytes: usize) -> Vec<&'a Item> {
    let first_in_view = items.iter().position(|item| item.in_view).unwrap_or(0);
    let mut ranked: Vec<_> = items.iter().copied().enumerate().collect();
    ranked.sort_by_key(|(index, item)| {
        (
            item.kind != Kind::Alert,
            !item.in_view,
            *index < first_in_view,
            index.abs_diff(first_in_view),
        )
    });
    let mut spent = 0;
    let fitting = ranked.iter().take_while(|(_, item)| {
        let mut written = Xml::default();
        match item.kind {
            Kind::Text => written.text(&text::brief(&item.label, TEXT_BYTES), false),
            _ => written.item(item, &[], LABEL_BYTES),
        }
        spent += written.0.len();
        spent <= bytes
    });
    ranked.truncate(fitting.count().max(1));
    ranked.sort_by_key(|(index, _)| *index);
    ranked.into_iter().map(|(_, item)| item).collect()
}
