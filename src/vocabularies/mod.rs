//! What may be generated for each compiler.
//!
//! A tensor compiler lacks many pairs of op and type, and only running it tells which. The lists beside this file hold
//! the pairs that gave no results in a sweep, with `*` for all types, and `scripts/barren_ops.py` writes them.
//! A line that names a dialect in place of an op is written by hand, and keeps those types out of sweeps too.
//! The lists only save time. What a refusal means is up to [`lockstep_targets::lacks`].

use lockstep_generate::{Cell, TensorVocabulary, Vocabulary};
use lockstep_targets::{Compiler, Target};
use std::collections::HashSet;

const LACKING: [(&str, &str); 4] = [
    ("tf", include_str!("tf.txt")),
    ("litert", include_str!("litert.txt")),
    ("xla", include_str!("xla.txt")),
    ("iree", include_str!("iree.txt")),
];

/// The scalar and SIMD ops that a target's compiler can express.
pub fn scalar(target: &dyn Target) -> Vocabulary {
    match target.compiler().dialects {
        [] => Vocabulary::new(|program| target.can_express(program)),
        _ => Vocabulary::default(),
    }
}

/// Every op on every type that the compiler is meant for, for each of its dialects.
pub fn complete(compiler: &Compiler) -> Vec<TensorVocabulary> {
    let lacking = lacking(compiler);
    with(compiler, |op, cell| is_meant_for(&lacking, op, cell))
}

/// The same, without what the compiler is known to lack.
pub fn supported(compiler: &Compiler) -> Vec<TensorVocabulary> {
    let lacking = lacking(compiler);
    let is_listed = |op: &str, cell: Cell| lacking.contains(&(op, "*")) || lacking.contains(&(op, &cell.to_string()));
    with(compiler, |op, cell| is_meant_for(&lacking, op, cell) && !is_listed(op, cell))
}

fn lacking(compiler: &Compiler) -> HashSet<(&str, &str)> {
    let list = LACKING.iter().find(|(name, _)| *name == compiler.name).map_or("", |(_, list)| list);
    let lines = list.lines().filter_map(|line| line.split_once(' '));
    lines.flat_map(|(op, cells)| cells.split(' ').map(move |cell| (op, cell))).collect()
}

fn is_meant_for(lacking: &HashSet<(&str, &str)>, op: &str, cell: Cell) -> bool {
    op.split_once('.').is_none_or(|(dialect, _)| !lacking.contains(&(dialect, &cell.to_string())))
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
pub fn choose(vocabularies: &[TensorVocabulary], random: usize) -> &TensorVocabulary {
    let others = vocabularies.len() - 1;
    &vocabularies[if others == 0 || random.is_multiple_of(2) { 0 } else { 1 + random / 2 % others }]
}
