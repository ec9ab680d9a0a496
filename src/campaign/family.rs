//! The targets of one compiler, and the ways to make programs for them.

use super::pool::Pool;
use crate::rules::directed::Director;
use crate::vocabularies;
use fastrand::Rng;
use itertools::Itertools;
use lockstep_generate::{Sample, Sweep, TensorVocabulary, Vocabulary};
use lockstep_targets::Compiler;
use lockstep_targets::catalog::Entry;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

/// One batch in this many has programs on big numbers, and one program in as many of that batch is one.
const BIG_NUMBER_PERIODS: (u64, u64) = (6, 64);

/// Where a program comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Random,
    /// One op alone.
    Sweep,
    /// A program of the pool, changed a little.
    Mutant,
    /// Aimed at one of Go's rewrite rules.
    Directed,
}

impl Strategy {
    /// The strategies that take turns when nothing steers. One that a target lacks gives way to a random program.
    pub const ROUND: [Strategy; 8] = {
        use Strategy::*;
        [Directed, Sweep, Directed, Random, Directed, Mutant, Directed, Mutant]
    };
}

pub struct Family<'a> {
    pub compiler: &'static Compiler,
    /// Sets of targets that get the same programs, as positions in `targets`.
    pub groups: Vec<Vec<usize>>,
    targets: &'a [Entry],
    vocabulary: Vocabulary,
    sweep: Sweep,
    big_numbers: Sweep,
    /// One for each of its dialects, if it is a tensor compiler. It then gets no other programs.
    tensors: Vec<TensorVocabulary>,
    pool: Mutex<Pool>,
    /// By the position of their target.
    directors: HashMap<usize, Director>,
}

impl<'a> Family<'a> {
    /// A family for each compiler that has a target among these.
    pub fn all(targets: &'a [Entry]) -> Vec<Family<'a>> {
        let compilers = targets.iter().unique_by(|entry| entry.target.compiler().name);
        let family = |Entry { target, .. }: &Entry| {
            let (compiler, vocabulary) = (target.compiler(), vocabularies::scalar(&**target));
            let members = targets.iter().positions(|entry| entry.target.compiler().name == compiler.name);
            let groups = if compiler.shares_programs {
                vec![members.collect()]
            } else {
                members.map(|member| vec![member]).collect()
            };
            Family {
                compiler,
                groups,
                targets,
                sweep: Sweep::new(&vocabulary),
                big_numbers: Sweep::of_big_numbers(&vocabulary),
                vocabulary,
                tensors: vocabularies::supported(compiler),
                pool: Pool::built_in(compiler.name).into(),
                directors: HashMap::new(),
            }
        };
        compilers.map(family).collect()
    }

    /// Aims programs at the rules of those of its targets that have any.
    pub fn direct_at_rules(&mut self) -> anyhow::Result<()> {
        for &position in self.groups.iter().flatten().filter(|&&at| self.targets[at].target.go_probe().is_some()) {
            self.directors.insert(position, Director::new(&self.targets[position])?);
        }
        Ok(())
    }

    pub fn pool(&self) -> MutexGuard<'_, Pool> {
        super::locked(&self.pool)
    }

    /// Orders groups by how long they take to start. A tensor compiler is imported into Python, which under emulation
    /// takes up to a minute.
    pub fn start_up_rank(&self, group: usize) -> u8 {
        let architecture = self.targets[self.groups[group][0]].target.name().split('/').nth(1);
        if self.tensors.is_empty() { 0 } else { 1 + u8::from(architecture != Some(std::env::consts::ARCH)) }
    }

    /// The strategies that it has.
    pub fn strategies(&self) -> Vec<Strategy> {
        let others = [(Strategy::Mutant, self.tensors.is_empty()), (Strategy::Directed, !self.directors.is_empty())];
        let others = others.into_iter().filter(|(_, has)| *has).map(|(strategy, _)| strategy);
        [Strategy::Random, Strategy::Sweep].into_iter().chain(others).collect()
    }

    /// The program of this number for a group. If it is from the sweep, it has this position there.
    pub fn sample(&self, strategy: Strategy, group: &[usize], (number, position): (u64, u64), rng: &mut Rng) -> Sample {
        if !self.tensors.is_empty() {
            let (vocabulary, seed) = (vocabularies::choose(&self.tensors, rng.usize(..)), rng.u64(..));
            let alone = (strategy == Strategy::Sweep).then(|| vocabulary.any_alone(seed));
            return alone.flatten().unwrap_or_else(|| vocabulary.sample_for(seed));
        }
        let (batches, programs) = BIG_NUMBER_PERIODS;
        let is_big = number / self.compiler.batch as u64 % batches == batches - 1 && number % programs == 2;
        let special = match strategy {
            _ if is_big && self.big_numbers.programs() > 0 => Some(self.big_numbers.sample(rng.u64(..), rng.u64(..))),
            Strategy::Random => None,
            Strategy::Sweep => Some(self.sweep.sample(position, rng.u64(..))),
            Strategy::Directed => self.directors.get(&group[0]).and_then(|director| director.sample(rng.u64(..))),
            Strategy::Mutant => {
                let target = group.iter().exactly_one().ok().map(|&at| self.targets[at].target.name());
                let parent = self.pool().parent(target, rng);
                parent.map(|parent| Sample::mutant(&self.vocabulary, &parent.program, rng.u64(..)))
            }
        };
        special.unwrap_or_else(|| Sample::from_seed(&self.vocabulary, rng.u64(..)))
    }
}
