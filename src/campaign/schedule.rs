//! Divides a campaign into batches. What a batch holds depends only on the seed and on its place in the order, never on
//! which thread runs it or when.

use crate::rules::directed::Director;
use crate::vocabularies;
use itertools::Itertools;
use lockstep_generate::{Sample, Sweep, TensorVocabulary, Vocabulary};
use lockstep_targets::catalog::Entry;
use std::collections::HashMap;
use std::ops::Range;

/// One program in this many comes from the systematic sweep.
const SWEEP_PERIOD: u64 = 8;

/// One batch in this many has programs on big numbers, and one program in as many of that batch is one.
const BIG_NUMBER_PERIODS: (u64, u64) = (6, 64);

/// A campaign of a set size has at least this many batches, if it has as many programs.
const MIN_BATCHES: u64 = 16;

/// The targets of one compiler, and what can be generated for them.
pub struct Family {
    vocabulary: Vocabulary,
    sweep: Sweep,
    big_numbers: Sweep,
    /// One for each of its dialects, if it is a tensor compiler. It then gets no other programs.
    tensors: Vec<TensorVocabulary>,
    /// Sets of targets that get the same programs, as positions in the campaign's targets.
    groups: Vec<Vec<usize>>,
    batch_size: u64,
    /// For the targets at these positions, every other program is aimed at a rewrite rule.
    directors: HashMap<usize, Director>,
}

impl Family {
    /// A family for each compiler that has a target among these.
    pub fn all(targets: &[Entry]) -> Vec<Family> {
        let compilers = targets.iter().unique_by(|entry| entry.target.compiler().name);
        let family = |Entry { target, .. }: &Entry| {
            let (compiler, vocabulary) = (target.compiler(), vocabularies::scalar(&**target));
            let members = targets.iter().positions(|entry| entry.target.compiler().name == compiler.name);
            let groups = if compiler.shares_programs {
                vec![members.collect()]
            } else {
                members.map(|member| vec![member]).collect()
            };
            let (sweep, big_numbers) = (Sweep::new(&vocabulary), Sweep::of_big_numbers(&vocabulary));
            Family {
                sweep,
                big_numbers,
                vocabulary,
                tensors: vocabularies::supported(compiler),
                groups,
                batch_size: compiler.batch as u64,
                directors: HashMap::new(),
            }
        };
        compilers.map(family).collect()
    }

    /// Aims programs at the rules of those of its targets that have any.
    pub fn direct_at_rules(&mut self, targets: &[Entry]) -> anyhow::Result<()> {
        for &position in self.groups.iter().flatten().filter(|&&at| targets[at].target.go_probe().is_some()) {
            self.directors.insert(position, Director::new(&targets[position])?);
        }
        Ok(())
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
        let (Family { vocabulary, sweep, big_numbers, tensors, batch_size, .. }, (batches, programs)) =
            (self.family, BIG_NUMBER_PERIODS);
        let director = self.family.directors.get(&self.targets[0]).filter(|_| number.is_multiple_of(2));
        let sample = if let Some(sample) = director.and_then(|director| director.sample(random.u64(..))) {
            sample
        } else if !tensors.is_empty() {
            let (vocabulary, seed) = (vocabularies::choose(tensors, random.usize(..)), random.u64(..));
            let alone = (number % SWEEP_PERIOD == 1).then(|| vocabulary.any_alone(seed));
            alone.flatten().unwrap_or_else(|| vocabulary.sample_for(seed))
        } else if number % SWEEP_PERIOD == 1 {
            sweep.sample((self.seed >> 32) + number / SWEEP_PERIOD, random.u64(..))
        } else if number / batch_size % batches == batches - 1 && number % programs == 2 && big_numbers.programs() > 0 {
            big_numbers.sample(random.u64(..), random.u64(..))
        } else {
            Sample::from_seed(vocabulary, random.u64(..))
        };
        (sample, random.u64(..))
    }
}

/// Compilers take turns, and so do the groups of each. Without a number of programs there is no end.
pub fn batches(families: &[Family], seed: u64, programs: Option<u64>) -> impl Iterator<Item = Batch<'_>> + Send {
    let turns = families.len() as u64;
    let round = turns * families.iter().map(|family| family.groups.len() as u64).max().unwrap_or(1);
    // A short campaign gets small batches, so that every group and every shard still has its turn.
    let round = round.max(MIN_BATCHES);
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
