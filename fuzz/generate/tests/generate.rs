//! What the generator and the reducer promise, for any bytes.

use itertools::Itertools;
use lockstep_generate::reduce::Reduction;
use lockstep_generate::{STEPS, Sample, Sweep, Vocabulary};
use lockstep_interp::contract::{LongShift, NanBits, Settled};
use lockstep_interp::{Contract, Liberty, Ops, contract, parse, verify};
use lockstep_ir::{Op, Program, Type, Words};
use lockstep_judge::Trial;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;
use std::sync::LazyLock;

static EVERYTHING: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(|_| true));
static EVERY_TYPE: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::whole(|_| true, &contract::LLVM));

/// Unlike that of WebAssembly, it lets products fuse, and gives long shifts and an overflowing division a result.
static FUSING: Contract = Contract {
    name: "fusing",
    division_by_zero: Settled::Trap,
    division_overflow: Settled::Natural,
    long_shift: LongShift::Empties,
    negative_shift_traps: true,
    nan_bits: NanBits::KeptByCopies,
    liberties: contract::MLIR.liberties.with(Liberty::FusedMultiplyAdd),
    ..contract::MLIR
};

fn sweep() -> impl Iterator<Item = Sample> {
    let sweep = Sweep::new(&EVERYTHING);
    (0..sweep.programs() as u64).map(move |position| sweep.sample(position, 0))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_bytes_give_a_valid_program_that_round_trips(bytes in prop::collection::vec(any::<u8>(), 0..2000)) {
        let program = Sample::from_bytes(&EVERYTHING, &bytes).program;
        let text = program.to_mlir(&Ops);
        prop_assert_eq!(verify(&program), Ok(()), "{}", text);
        prop_assert_eq!(parse(&text).remove(0)?.program.to_mlir(&Ops), text);
    }

    #[test]
    fn programs_with_flags_and_uncommon_types_are_valid_and_so_are_their_mutants(seed: u64) {
        let parent = Sample::from_seed(&EVERY_TYPE, seed).program;
        for program in [Sample::mutant(&EVERY_TYPE, &parent, seed).program, parent] {
            let text = program.to_mlir(&Ops);
            prop_assert_eq!(verify(&program), Ok(()), "{}", text);
            prop_assert_eq!(parse(&text).remove(0)?.program.to_mlir(&Ops), text);
        }
    }

    #[test]
    fn a_mutant_is_valid_and_has_inputs_of_its_own_types(parent: u64, seed: u64) {
        let Sample { program, inputs } = Sample::mutant(&EVERYTHING, &Sample::from_seed(&EVERYTHING, parent).program, seed);
        prop_assert_eq!(verify(&program), Ok(()), "{}", program.to_mlir(&Ops));
        prop_assert!(program.entry().parameters().eq(inputs.columns.iter().map(|column| &column.ty)));
    }

    #[test]
    fn programs_end_and_the_reference_allows_its_own_results(seed: u64, contract in prop::sample::select(vec![&contract::WASM, &FUSING])) {
        let Sample { program, inputs } = Sample::from_seed(&EVERYTHING, seed);
        let trial = Trial::new(program, inputs, contract, STEPS)?;
        prop_assert_eq!(trial.endless, 0);
        let mut changed = trial.expected.clone();
        if let Some(last) = changed.values.columns.last_mut() {
            last.words = Words::collect(last.ty.element(), last.words.iter().map(|bits| !bits));
        }
        // The last result now differs on every row, so all are judged by their sets. Only it may be wrong.
        prop_assert!(trial.judge(&changed).tally.wrong <= trial.inputs.rows as u64);
        prop_assert!(!trial.judge(&trial.expected).verdict.is_finding());
    }
}

#[test]
fn random_programs_use_control_flow_memory_and_nearly_every_op() {
    let used: BTreeSet<_> = (0..6_000)
        .flat_map(|seed| Sample::from_seed(&EVERYTHING, seed).program.ops().map(|op| op.name.clone()).collect_vec())
        .collect();
    for name in
        ["scf.if", "scf.for", "scf.while", "func.call", "memref.load", "memref.store", "vector.load", "vector.store"]
    {
        assert!(used.contains(name), "{name}");
    }
    let missing = sweep()
        .map(|sample| sample.program.entry().body.statements().last().unwrap().name.clone())
        .filter(|name| !used.contains(name));
    assert_eq!(missing.unique().collect_vec(), [""; 0]);
}

#[test]
fn a_long_shift_by_a_constant_is_avoided_where_it_has_no_one_result() {
    let is_long = |program: &Program| {
        let entry = program.entry();
        let constant = |value| entry.body.walk().find(|op| op.results.contains(&value))?.as_constant();
        let mut shifts = entry.body.walk().filter(|op| op.name.starts_with("lockstep.sh"));
        shifts.any(|op| {
            constant(op.operands[1]).is_some_and(|it| it.element(0) >= entry[op.operands[0]].element().width().into())
        })
    };
    let [open, wrapping] = [&contract::MLIR, &contract::WASM].map(|contract| {
        let vocabulary = Vocabulary::new(|_| true).under(contract);
        (0..500).filter(|&seed| is_long(&Sample::from_seed(&vocabulary, seed).program)).count()
    });
    // With constants for inputs, a count that was a variable may still be long.
    assert!(4 * open < wrapping, "{open} and {wrapping}");
}

#[test]
fn the_sweep_is_exhaustive_on_bytes() {
    let is_division = |sample: &Sample| {
        sample.program.ops().any(|op| op.name == "arith.divsi") && sample.program.entry().results[0] == Type::int(8)
    };
    let (by_variable, by_constants): (Vec<_>, Vec<_>) =
        sweep().filter(is_division).partition(|sample| sample.inputs.columns.len() == 2);
    assert_eq!((0..by_variable[0].inputs.rows).map(|row| by_variable[0].inputs.row(row)).unique().count(), 65_536);
    assert_eq!(
        by_constants.iter().flat_map(|sample| sample.program.ops().filter_map(Op::as_constant)).unique().count(),
        255
    );
    assert!(by_constants.iter().all(|sample| sample.inputs.rows == 256));
}

#[test]
fn a_round_of_candidates_can_end_at_the_first_that_may_hang() {
    let has_regions = |program: &Program| program.ops().any(|op| !op.regions.is_empty());
    let samples = (0..).map(|seed| Sample::from_seed(&EVERYTHING, seed)).filter(|it| has_regions(&it.program));
    let mut harmless = 0;
    for Sample { program, inputs } in samples.take(10) {
        let trial = Trial::new(program, inputs, &contract::WASM, STEPS).unwrap();
        let candidates = Reduction::new(&trial, 0, &contract::WASM).candidates_with_regions(usize::MAX, 1);
        assert!(!candidates.iter().rev().skip(1).any(|it| has_regions(&it.program)));
        harmless += candidates.len() - 1;
    }
    assert!(harmless > 100, "{harmless}");
}

#[test]
fn a_reduction_keeps_only_what_the_failure_needs() {
    let fails =
        |program: &Program| ["arith.remui", "func.call"].iter().all(|name| program.ops().any(|op| op.name == *name));
    let large = (0..)
        .map(|seed| Sample::from_seed(&EVERYTHING, seed))
        .filter(|sample| fails(&sample.program) && sample.program.size() > 40);
    for Sample { program, inputs } in large.take(20) {
        let mut reduction =
            Reduction::new(&Trial::new(program, inputs, &contract::WASM, STEPS).unwrap(), 0, &contract::WASM);
        while let candidates @ [_, ..] = &reduction.candidates(16)[..] {
            reduction.adopt(candidates.iter().filter(|trial| fails(&trial.program)).map(|trial| (trial, 0)));
        }
        assert_eq!(reduction.best().program.size(), 2, "{}", reduction.best().program.to_mlir(&Ops));
    }
}
