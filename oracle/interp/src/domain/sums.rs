//! Which elements go into each result of a reduction, and of a sum of products.

use std::ops::Range;

/// For each element of a result, the positions of the elements that go into it. None is empty.
#[derive(Clone, Default)]
pub struct Groups {
    members: Vec<usize>,
    spans: Vec<Range<usize>>,
}

impl Groups {
    /// Adds a group.
    pub fn push(&mut self, members: impl IntoIterator<Item = usize>) {
        let start = self.members.len();
        self.members.extend(members);
        self.spans.push(start..self.members.len());
    }

    /// Adds a group that is the last one with one more member.
    pub(crate) fn push_longer(&mut self, member: usize) {
        self.members.push(member);
        self.spans.push(self.spans.last().map_or(0, |last| last.start)..self.members.len());
    }

    /// How many groups there are.
    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// The members of one group.
    #[inline]
    pub fn get(&self, group: usize) -> &[usize] {
        &self.members[self.spans[group].clone()]
    }

    /// The members of each group.
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        (0..self.count()).map(|group| self.get(group))
    }

    /// Folds the members of each group from first to last. Running totals take no longer than one sum.
    pub fn fold<T: Copy>(&self, empty: T, step: impl Fn(T, usize) -> T) -> impl Iterator<Item = T> {
        self.spans.iter().scan((0..0, empty), move |(before, total), span| {
            let (rest, start) =
                if span.start == before.start { (before.end..span.end, *total) } else { (span.clone(), empty) };
            *total = self.members[rest].iter().copied().fold(start, &step);
            *before = span.clone();
            Some(*total)
        })
    }
}

/// Where the left factors of a sum of products lie.
pub(crate) struct Rows<'a> {
    pub count: usize,
    /// The positions of one row's factors in the first group. One past the end stands for padding.
    pub taps: &'a dyn Fn(usize) -> Vec<usize>,
    /// How far each group's factors lie from those of the group before.
    pub group_stride: usize,
}

/// Rows of factors times weights of the shape `[groups, depth, columns]`, which give `[rows, groups, columns]`.
pub struct Products<'a> {
    pub(crate) rows: &'a Rows<'a>,
    pub(crate) groups: usize,
    pub(crate) depth: usize,
    pub(crate) columns: usize,
}

/// The same as a table, which outlasts the op.
pub struct Factors {
    taps: Vec<usize>,
    group_stride: usize,
    groups: usize,
    depth: usize,
    columns: usize,
}

impl Factors {
    /// The positions of the factor and of the weight in each product of one sum. Padding is past every factor.
    pub fn of(&self, sum: usize) -> impl Iterator<Item = (usize, usize)> {
        let Factors { group_stride, groups, depth, columns, .. } = *self;
        let group = sum / columns % groups;
        let taps = self.taps[sum / columns / groups * depth..][..depth].iter().zip(group * depth..);
        taps.map(move |(tap, row)| (tap.saturating_add(group * group_stride), row * columns + sum % columns))
    }
}

impl Products<'_> {
    /// How many sums there are.
    pub fn count(&self) -> usize {
        self.rows.count * self.groups * self.columns
    }

    /// Where the factors of each sum are.
    pub fn factors(&self) -> Factors {
        let Products { rows, groups, depth, columns } = *self;
        let taps = (0..rows.count).flat_map(rows.taps).collect();
        Factors { taps, group_stride: rows.group_stride, groups, depth, columns }
    }

    /// For each sum, how many of its products at most are not zero.
    pub fn terms(
        &self,
        has_factor: impl Fn(usize) -> bool,
        has_weight: impl Fn(usize) -> bool,
    ) -> impl Fn(usize) -> usize {
        let Products { rows, groups, depth, columns } = *self;
        let mut of_rows = Vec::with_capacity(rows.count * groups);
        for taps in (0..rows.count).map(rows.taps) {
            let count =
                |group| taps.iter().filter(|tap| has_factor(tap.saturating_add(group * rows.group_stride))).count();
            of_rows.extend((0..groups).map(count));
        }
        let mut of_columns = vec![0; groups * columns];
        for row in 0..groups * depth {
            let counts = of_columns[row / depth * columns..][..columns].iter_mut().zip(row * columns..);
            counts.for_each(|(count, at)| *count += usize::from(has_weight(at)));
        }
        move |sum| of_rows[sum / columns].min(of_columns[sum % of_columns.len()])
    }

    /// Adds up the products of each sum from first to last, and holds only one row of sums at a time. `factor` gets
    /// positions past the end for padding, and a factor that it does not give is skipped.
    pub fn sums<T: Copy>(
        &self,
        factor: impl Fn(usize) -> Option<T>,
        weights: &[T],
        zero: T,
        multiply_add: impl Fn(T, T, T) -> T,
    ) -> impl Iterator<Item = T> {
        let Products { rows, groups, depth, columns } = *self;
        let add_up = move |row: usize, sums: &mut [T]| {
            let taps = (rows.taps)(row);
            sums.fill(zero);
            for (group, sums) in sums.chunks_mut(columns).enumerate() {
                for (tap, weights) in taps.iter().zip(weights[group * depth * columns..].chunks(columns)) {
                    let Some(factor) = factor(tap.saturating_add(group * rows.group_stride)) else { continue };
                    sums.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum = multiply_add(factor, weight, *sum));
                }
            }
        };
        let mut sums = vec![zero; groups * columns];
        let mut next = sums.len();
        // Unlike `flat_map`, this knows its length, so what collects it takes no spare room.
        (0..self.count()).map(move |at| {
            if next == sums.len() {
                add_up(at / sums.len(), &mut sums);
                next = 0;
            }
            next += 1;
            sums[next - 1]
        })
    }
}
