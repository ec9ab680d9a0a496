//! A value of the program on every row: its bits, or the sets that they may come from.

use crate::allowed::Allowed;
use lockstep_ir::{Column, Type, Words};

#[derive(Clone, Debug)]
pub enum Cells {
    Exact(Words),
    Sets(Vec<Allowed>),
}

/// The elements of the first row, then those of the second, and so on. All batches of one run have the same kind of
/// cells, so an op that only moves elements is written once for both.
#[derive(Clone, Debug)]
pub struct Batch {
    pub ty: Type,
    pub cells: Cells,
}

impl Batch {
    pub fn len(&self) -> usize {
        match &self.cells {
            Cells::Exact(words) => words.len(),
            Cells::Sets(sets) => sets.len(),
        }
    }

    /// The bits of an element, unless it may have several values.
    #[inline]
    pub fn single(&self, index: usize) -> Option<u128> {
        match &self.cells {
            Cells::Exact(words) => Some(words.get(index)),
            Cells::Sets(sets) => sets[index].single(),
        }
    }

    #[inline]
    pub fn words(&self) -> &Words {
        let Cells::Exact(words) = &self.cells else { unreachable!("an exact run has only exact batches") };
        words
    }

    pub fn into_column(self) -> Column {
        let Cells::Exact(words) = self.cells else { unreachable!("an exact run has only exact batches") };
        Column { ty: self.ty, words }
    }

    #[inline]
    pub fn sets(&self) -> &[Allowed] {
        let Cells::Sets(sets) = &self.cells else { unreachable!("a run on sets has only batches of sets") };
        sets
    }

    /// A batch of type `ty` whose element `i` is element `source(i)` of this one.
    #[inline]
    pub fn gather(&self, ty: &Type, len: usize, source: impl Fn(usize) -> usize) -> Batch {
        let cells = match &self.cells {
            Cells::Exact(words) => Cells::Exact(Words::collect(ty.element(), (0..len).map(|i| words.get(source(i))))),
            Cells::Sets(sets) => Cells::Sets((0..len).map(|i| sets[source(i)].clone()).collect()),
        };
        Batch { ty: ty.clone(), cells }
    }

    /// A batch of type `ty` whose lane `i` is lane `source(i)` of the same row of this one.
    pub fn lanes(&self, ty: &Type, rows: usize, source: impl Fn(usize) -> usize) -> Batch {
        let (from, to) = (self.ty.count(), ty.count());
        self.gather(ty, rows * to, |i| i / to * from + source(i % to))
    }

    /// Replaces element `to` with element `from` of `source`.
    #[inline]
    pub fn copy(&mut self, to: usize, source: &Batch, from: usize) {
        match &mut self.cells {
            Cells::Exact(words) => words.set(to, source.words().get(from)),
            Cells::Sets(sets) => sets[to] = source.sets()[from].clone(),
        }
    }

    /// This batch, with the chosen rows taken from `source`.
    pub fn blend(mut self, source: &Batch, chosen: &[bool]) -> Batch {
        let count = self.ty.count();
        for row in (0..chosen.len()).filter(|&row| chosen[row]) {
            (row * count..(row + 1) * count).for_each(|index| self.copy(index, source, index));
        }
        self
    }
}
