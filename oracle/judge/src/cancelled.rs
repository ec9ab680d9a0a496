//! The sums of a value whose terms have cancelled.
//!
//! An op that is regrouped with such a sum errs by a rounding of the terms, and not of their total. Each use of the sum
//! does so in its own way, so the one error that a disturbed run gives to the sum cannot stand for it.

use rustc_hash::FxHashMap;

/// Terms have cancelled if they are so many times as large as their total.
const RATIO: f64 = 4.0;

/// The size of the terms of each such sum, by its position.
#[derive(Clone, Debug, Default)]
pub struct Cancelled(FxHashMap<usize, f64>);

impl Cancelled {
    #[inline]
    pub fn note(&mut self, at: usize, size: f64, total: f64) {
        if size > RATIO * total.abs() {
            self.0.insert(at, size);
        }
    }

    /// 0 where nothing has cancelled.
    #[inline]
    pub fn size_at(&self, at: usize) -> f64 {
        self.0.get(&at).copied().unwrap_or(0.0)
    }

    /// Follows an element that is moved here.
    pub fn copy(&mut self, to: usize, source: &Cancelled, from: usize) {
        match source.0.get(&from) {
            Some(&size) => self.0.insert(to, size),
            None => self.0.remove(&to),
        };
    }

    /// Follows the elements of a value that is put after so many others.
    pub fn append(&mut self, count: usize, more: &Cancelled) {
        self.0.extend(more.0.iter().map(|(at, &size)| (count + at, size)));
    }

    /// That of a value whose elements come from these, each from the one and the position that `origins` gives.
    pub fn gather(sources: &[&Cancelled], origins: impl Iterator<Item = (usize, usize)>) -> Cancelled {
        if sources.iter().all(|source| source.0.is_empty()) {
            return Cancelled::default();
        }
        let size = |(to, (source, from)): (usize, (usize, usize))| Some((to, *sources[source].0.get(&from)?));
        Cancelled(origins.enumerate().filter_map(size).collect())
    }
}
