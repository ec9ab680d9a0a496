//! Divides a campaign into batches. What a batch holds depends only on the seed and on its place in the order, never on
//! which thread runs it or when.

use super::family::{Family, Strategy};
use itertools::Itertools;
use lockstep_generate::Sample;
use std::ops::Range;

/// A campaign of a set size has at least this many batches, if it has as many programs.
const MIN_BATCHES: u64 = 16;

/// Some programs, and the targets to run them on.
pub struct Batch<'a> {
    /// Its place in the order.
    pub index: u64,
    /// Positions in the campaign's targets.
    pub targets: &'a [usize],
    /// The numbers of its programs among all that these targets get.
    pub numbers: Range<u64>,
    pub family: &'a Family<'a>,
    /// Where all its programs come from. Otherwise the strategies take turns.
    pub strategy: Option<Strategy>,
    /// That of the campaign.
    pub seed: u64,
}

impl Batch<'_> {
    /// A program, and a random number that belongs to it.
    pub fn sample(&self, number: u64) -> (Sample, u64) {
        let mut seeds = fastrand::Rng::with_seed(self.seed);
        let seed = std::iter::repeat_with(|| seeds.u64(..)).nth(self.targets[0]).unwrap_or_default();
        let mut random = fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed ^ number).u64(..));
        let turns = Strategy::ROUND.len() as u64;
        let (strategy, position) = match self.strategy {
            Some(strategy) => (strategy, number),
            None => (Strategy::ROUND[(number % turns) as usize], number / turns),
        };
        (self.family.sample(strategy, self.targets, (number, (seed >> 32) + position), &mut random), random.u64(..))
    }
}

/// Every group has one batch before any has a second. Then compilers take turns, and so do the groups of each. Without a
/// number of programs there is no end.
pub fn batches<'a>(families: &'a [Family], seed: u64, programs: Option<u64>) -> impl Iterator<Item = Batch<'a>> + Send {
    let groups = |family: &Family| family.groups.len() as u64;
    // A short campaign gets small batches, so that every group and every shard still has its turn.
    let round = families.iter().map(groups).sum::<u64>().max(MIN_BATCHES);
    let (largest, mut left) = programs.map_or((u64::MAX, u64::MAX), |programs| ((programs / round).max(1), programs));
    let opening = families.iter().flat_map(|it| (0..groups(it)).map(move |turn| (it, turn))).sorted_by_key(|it| it.1);
    let later = (0..).flat_map(move |turn| families.iter().map(move |family| (family, groups(family) + turn)));
    opening.chain(later).zip(0..).map_while(move |((family, turn), index)| {
        let (groups, size) = (groups(family), (family.compiler.batch as u64).min(largest));
        let (targets, first, count) = (&family.groups[(turn % groups) as usize], turn / groups * size, size.min(left));
        left -= count;
        (count > 0).then_some(Batch { index, targets, numbers: first..first + count, family, strategy: None, seed })
    })
}
