//! The kinds of program that are measured, each under one contract.

use crate::networks::network;
use fastrand::Rng;
use itertools::Itertools;
use lockstep_generate::{Cell, Dialect, Sample, Sweep, TensorVocabulary, Vocabulary};
use lockstep_interp::contract::{self, LongShift, NanBits, Settled};
use lockstep_interp::{Contract, Liberty};
use lockstep_ir::Float;
use std::sync::Arc;

/// A scalar language that fuses products into sums, as Go does.
static FUSING: Contract = Contract {
    name: "fusing",
    division_by_zero: Settled::Trap,
    division_overflow: Settled::Natural,
    long_shift: LongShift::Empties,
    negative_shift_traps: true,
    nan_bits: NanBits::KeptByCopies,
    ..contract::MLIR
}
.granting(&[
    Liberty::NanBits.by_policy("As in Go"),
    Liberty::FusedMultiplyAdd.by_policy("As in Go"),
    Liberty::Accuracy.by_policy("As in Go"),
    Liberty::Order.by_policy("As in Go"),
]);

/// Gives the program at a position, from a seed.
type Source = Box<dyn Fn(usize, u64) -> Option<Sample> + Send + Sync>;

pub struct Suite {
    pub name: String,
    pub contract: &'static Contract,
    /// How many of a thousand programs are from this suite.
    pub permille: usize,
    /// Whether its programs go through each op on each type.
    pub is_sweep: bool,
    pub source: Source,
}

/// The seed orders the sweeps. Small suites have only short axes, and no networks.
pub fn suites(seed: u64, is_small: bool) -> Vec<Suite> {
    let tensors = [
        (Dialect::Stablehlo, &contract::STABLEHLO),
        (Dialect::Tf, &contract::TENSORFLOW),
        (Dialect::Tf, &contract::TENSORFLOW_EAGER),
        (Dialect::Tfl, &contract::LITERT),
    ];
    let scalars = [&contract::MLIR, &contract::WASM, &FUSING].map(scalar);
    let networks = [Float::F32, Float::F16, Float::BF16].map(|format| Suite {
        name: format!("networks in {}", format.name()),
        contract: &contract::STABLEHLO,
        permille: if is_small { 0 } else { 2 },
        is_sweep: false,
        source: Box::new(move |_, seed| Some(network(format, seed))),
    });
    let tensors = tensors.into_iter().flat_map(|(dialect, contract)| tensor(dialect, contract, seed, is_small));
    tensors.chain(scalars.into_iter().flatten()).chain(networks).collect()
}

fn tensor(dialect: Dialect, contract: &'static Contract, seed: u64, is_small: bool) -> [Suite; 2] {
    let mut vocabulary = TensorVocabulary::new(dialect, contract, |_, _| true);
    vocabulary.keeps_wide = true;
    vocabulary.is_small = is_small;
    let mut pairs: Vec<(String, Cell)> = vocabulary.pairs().map(|(op, cell)| (op.into(), cell)).collect_vec();
    Rng::with_seed(seed).shuffle(&mut pairs);
    let vocabulary = Arc::new(vocabulary);
    let shared = vocabulary.clone();
    let alone = move |position: usize, seed| {
        let (op, cell) = &pairs[position % pairs.len()];
        shared.one_alone(op, *cell, seed)
    };
    [
        Suite::of_ops(contract, 130, Box::new(alone)),
        Suite::of_programs(contract, 75, Box::new(move |_, seed| Some(vocabulary.sample_for(seed)))),
    ]
}

fn scalar(contract: &'static Contract) -> [Suite; 2] {
    let vocabulary = Vocabulary::new(|_| true).under(contract);
    let sweep = Sweep::new(&vocabulary);
    [
        Suite::of_ops(contract, 8, Box::new(move |at, seed| Some(sweep.sample(at as u64, seed)))),
        Suite::of_programs(contract, 50, Box::new(move |_, seed| Some(Sample::from_seed(&vocabulary, seed)))),
    ]
}

impl Suite {
    fn of_ops(contract: &'static Contract, permille: usize, source: Source) -> Suite {
        Suite { name: format!("{} ops", contract.name), contract, permille, is_sweep: true, source }
    }

    fn of_programs(contract: &'static Contract, permille: usize, source: Source) -> Suite {
        Suite { name: format!("{} programs", contract.name), contract, permille, is_sweep: false, source }
    }
}
