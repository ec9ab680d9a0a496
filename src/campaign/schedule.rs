//! Divides a campaign into batches. What a batch holds depends only on the seed and on its place in the order, never on
//! which thread runs it or when.

use itertools::Itertools;
use lockstep_generate::{Sample, Sweep, Vocabulary};
use lockstep_targets::catalog::Entry;
use std::ops::Range;

/// One program in this many comes from the systematic sweep.
const SWEEP_PERIOD: u64 = 8;

/// The targets of one compiler, and what can be generated for them.
pub struct Family {
    vocabulary: Vocabulary,
    sweep: Sweep,
    /// Sets of targets that get the same programs, as positions in the campaign's targets.
    groups: Vec<Vec<usize>>,
    batch_size: u64,
}

impl Family {
    /// A family for each compiler that has a target among these.
    pub fn all(targets: &[Entry]) -> Vec<Family> {
        let compilers = targets.iter().unique_by(|entry| entry.target.compiler().name);
        let family = |Entry { target, .. }: &Entry| {
            let (compiler, vocabulary) = (target.compiler(), Vocabulary::new(|program| target.can_express(program)));
            let members = targets.iter().positions(|entry| entry.target.compiler().name == compiler.name);
            let groups = if compiler.shares_programs { vec![members.collect()] } else { members.map(|member| vec![member]).collect() };
            Family { sweep: Sweep::new(&vocabulary), vocabulary, groups, batch_size: compiler.batch as u64 }
        };
        compilers.map(family).collect()
    }
}

/// Some programs, and the targets to run them on.
pub struct Batch<'a> {
    /// Its place in the order.
    pub index: u64,
    /// Positions in the campaign's targets.
    pub targets: &'a [usize],
    /// The numbers of its programs among all that these targets get.
    pub numbers: Range<u64>,
    family: &'a Family,
    seed: u64,
}

impl Batch<'_> {
    /// A program, and a random number that belongs to it.
    pub fn sample(&self, number: u64) -> (Sample, u64) {
        let mut random = fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed ^ number).u64(..));
        let sample = match number % SWEEP_PERIOD {
            1 => self.family.sweep.sample((self.seed >> 32) + number / SWEEP_PERIOD, random.u64(..)),
            _ => Sample::from_seed(&self.family.vocabulary, random.u64(..)),
        };
        (sample, random.u64(..))
    }
}

/// Compilers take turns, and so do the groups of each. Without a number of programs there is no end.
pub fn batches(families: &[Family], seed: u64, programs: Option<u64>) -> impl Iterator<Item = Batch<'_>> + Send {
    let turns = families.len() as u64;
    let round = turns * families.iter().map(|family| family.groups.len() as u64).max().unwrap_or(1);
    // A short campaign gets small batches, so that every group still has its turn.
    let (largest, mut left) = programs.map_or((u64::MAX, u64::MAX), |programs| ((programs / round).max(1), programs));
    (0..).map_while(move |index| {
        let (family, turn) = (&families[(index % turns) as usize], index / turns);
        let (groups, size) = (family.groups.len() as u64, family.batch_size.min(largest));
        let (targets, first, count) = (&family.groups[(turn % groups) as usize], turn / groups * size, size.min(left));
        left -= count;
        let mut random = fastrand::Rng::with_seed(seed);
        let seed = std::iter::repeat_with(|| random.u64(..)).nth(targets[0])?;
        (count > 0).then_some(Batch { index, targets, numbers: first..first + count, family, seed })
    })
}
