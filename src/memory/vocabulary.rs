//! Numbers for terms. Each spelling is stemmed once, which is most of what makes indexing quick.

use super::words;
use rustc_hash::FxHashMap;

pub type Term = u32;

/// A longer run is a sentence without spaces, and will not come again.
const LONGEST_REMEMBERED: usize = 48;

#[derive(Default)]
pub struct Vocabulary {
    numbers: FxHashMap<String, Term>,
    spellings: FxHashMap<Box<str>, Spelling>,
}

enum Spelling {
    One(Term),
    Many(Box<[Term]>),
}

impl Spelling {
    fn terms(&self) -> &[Term] {
        match self {
            Self::One(term) => std::slice::from_ref(term),
            Self::Many(terms) => terms,
        }
    }
}

impl Vocabulary {
    /// Appends the terms of `text` to `out`, numbering those that are new.
    pub fn learn(&mut self, text: &str, out: &mut Vec<Term>) {
        for (_, run) in words::runs(text) {
            match self.spellings.get(run) {
                Some(Spelling::One(term)) => out.push(*term),
                Some(Spelling::Many(terms)) => out.extend_from_slice(terms),
                None => self.learn_run(run, out),
            }
        }
    }

    fn learn_run(&mut self, run: &str, out: &mut Vec<Term>) {
        let number = |term| {
            let next = self.numbers.len() as Term;
            *self.numbers.entry(term).or_insert(next)
        };
        let terms: Box<[Term]> = words::terms(run).into_iter().map(number).collect();
        out.extend_from_slice(&terms);
        if run.len() <= LONGEST_REMEMBERED {
            let spelling =
                if let [term] = *terms { Spelling::One(term) } else { Spelling::Many(terms) };
            self.spellings.insert(run.into(), spelling);
        }
    }

    /// The terms of one run, with `None` for each that no note has had.
    pub fn look_up(&self, run: &str) -> Vec<Option<Term>> {
        match self.spellings.get(run) {
            Some(spelling) => spelling.terms().iter().copied().map(Some).collect(),
            None => words::terms(run).iter().map(|term| self.numbers.get(term).copied()).collect(),
        }
    }
}
