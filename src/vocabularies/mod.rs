//! What may be generated for each compiler.
//!
//! A tensor compiler lacks many pairs of op and type, and only running it tells which. The lists beside this file hold
//! the pairs that gave no results in a sweep, with `*` for all types, and `scripts/lacking_ops.py` writes them.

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

/// Every op on every type, for each of a compiler's dialects.
pub fn complete(compiler: &Compiler) -> Vec<TensorVocabulary> {
    with(compiler, |_, _| true)
}

/// The same, without what the compiler is known to lack.
pub fn supported(compiler: &Compiler) -> Vec<TensorVocabulary> {
    let list = LACKING.iter().find(|(name, _)| *name == compiler.name).map_or("", |(_, list)| list);
    let lines = list.lines().filter_map(|line| line.split_once(' '));
    let pairs: HashSet<_> = lines.flat_map(|(op, cells)| cells.split(' ').map(move |cell| (op, cell))).collect();
    with(compiler, |op, cell| !pairs.contains(&(op, "*")) && !pairs.contains(&(op, &cell.to_string())))
}

fn with(compiler: &Compiler, has: impl Fn(&str, Cell) -> bool) -> Vec<TensorVocabulary> {
    let dialects = compiler.dialects.iter().filter_map(|name| name.parse().ok());
    dialects
        .map(|dialect| TensorVocabulary::new(dialect, compiler.contract, &has))
        .filter(|it| !it.is_empty())
        .collect()
}

/// A compiler's first dialect is its own, and gets as many programs as the others together.
pub fn choose(vocabularies: &[TensorVocabulary], random: usize) -> &TensorVocabulary {
    let others = vocabularies.len() - 1;
    &vocabularies[if others == 0 || random.is_multiple_of(2) { 0 } else { 1 + random / 2 % others }]
}
