//! What may be generated for each compiler.
//!
//! A tensor compiler lacks many pairs of op and type, and only running it tells which. Its `barren.txt` holds
//! the pairs that gave no results in a sweep, with `*` for all types, and `scripts/barren_ops.py` writes it.
//! A line that names a dialect in place of an op is written by hand, and keeps those types out of sweeps too.
//! The lists only save time. What a refusal means is up to [`lockstep_targets::lacks`].

use crate::files::parse_cases;
use fastrand::Rng;
use itertools::Itertools;
use lockstep_generate::{Cell, Sample, TensorVocabulary, Vocabulary};
use lockstep_targets::{Compiler, Target};
use std::collections::HashSet;

/// The scalar and SIMD ops that a target's compiler can express.
pub fn scalar(target: &dyn Target) -> Vocabulary {
    match target.compiler().dialects {
        [] => Vocabulary::whole(|program| target.can_express(program), target.compiler().contract),
        _ => Vocabulary::default(),
    }
}

/// Every op on every type that the compiler is meant for, for each of its dialects.
pub fn complete(target: &dyn Target) -> Vec<TensorVocabulary> {
    let barren = barren(target);
    with(target.compiler(), |op, cell| is_meant_for(&barren, op, cell))
}

/// The same, without what is known to give no results.
fn supported(target: &dyn Target) -> Vec<TensorVocabulary> {
    let barren = barren(target);
    let is_listed = |op: &str, cell: Cell| barren.contains(&(op, "*")) || barren.contains(&(op, &cell.to_string()));
    let mut all = with(target.compiler(), |op, cell| is_meant_for(&barren, op, cell) && !is_listed(op, cell));
    if let Some(own) = all.first_mut() {
        let models =
            parse_cases("models".as_ref(), target.assets().models()).expect("a test reads the built-in models");
        own.models = models.into_iter().map(|case| case.program).collect();
    }
    all
}

fn barren(target: &dyn Target) -> HashSet<(&str, &str)> {
    let lines = target.assets().barren().lines().filter_map(|line| line.split_once(' '));
    lines.flat_map(|(op, cells)| cells.split(' ').map(move |cell| (op, cell))).collect()
}

fn is_meant_for(barren: &HashSet<(&str, &str)>, op: &str, cell: Cell) -> bool {
    op.split_once('.').is_none_or(|(dialect, _)| !barren.contains(&(dialect, &cell.to_string())))
}

fn with(compiler: &Compiler, has: impl Fn(&str, Cell) -> bool) -> Vec<TensorVocabulary> {
    let dialects = compiler.dialects.iter().filter_map(|name| name.parse().ok());
    let mut all: Vec<_> = dialects.map(|dialect| TensorVocabulary::new(dialect, compiler.contract, &has)).collect();
    all.retain(|vocabulary| !vocabulary.is_empty());
    // The later dialects go through a converter, which lacks many attributes and shapes too.
    all.iter_mut().skip(1).for_each(|vocabulary| vocabulary.max_steps = 4);
    all
}

/// A compiler's first dialect is its own, and gets as many programs as the others together.
fn choose(vocabularies: &[TensorVocabulary], random: usize) -> &TensorVocabulary {
    let others = vocabularies.len() - 1;
    &vocabularies[if others == 0 || random.is_multiple_of(2) { 0 } else { 1 + random / 2 % others }]
}

/// The random programs of one compiler, of whichever kind it takes.
pub enum Generator {
    /// Scalar and SIMD code.
    Scalar(Vocabulary),
    /// Tensor programs, in each of its dialects.
    Tensor(Vec<TensorVocabulary>),
}

impl Generator {
    /// That of a target's compiler.
    pub fn new(target: &dyn Target) -> Generator {
        match target.compiler().takes_tensors() {
            true => Generator::Tensor(supported(target)),
            false => Generator::Scalar(scalar(target)),
        }
    }

    /// That of several targets of one compiler. Those that the user defines may differ in what they can express.
    pub fn for_any<'a>(targets: impl Iterator<Item = &'a dyn Target>) -> Generator {
        match &targets.unique_by(|target| std::ptr::from_ref(target.compiler())).collect_vec()[..] {
            [first, others @ ..] if others.is_empty() || first.compiler().takes_tensors() => Generator::new(*first),
            all => {
                let can_express = |program: &_| all.iter().any(|target| target.can_express(program));
                Generator::Scalar(Vocabulary::whole(can_express, all[0].compiler().contract))
            }
        }
    }

    /// The program that a fuzzer's bytes stand for.
    pub fn decode(&self, bytes: &[u8]) -> Sample {
        match self {
            Generator::Scalar(vocabulary) => Sample::from_bytes(vocabulary, bytes),
            Generator::Tensor(dialects) => choose(dialects, bytes.last().copied().unwrap_or(0).into()).sample(bytes),
        }
    }

    /// A random program. If `is_one_op`, a tensor program is one op alone.
    pub fn sample(&self, rng: &mut Rng, is_one_op: bool) -> Sample {
        match self {
            Generator::Scalar(vocabulary) => Sample::from_seed(vocabulary, rng.u64(..)),
            Generator::Tensor(dialects) => {
                let vocabulary = choose(dialects, rng.usize(..));
                let seed = rng.u64(..);
                is_one_op.then(|| vocabulary.any_alone(seed)).flatten().unwrap_or_else(|| vocabulary.sample_for(seed))
            }
        }
    }
}
