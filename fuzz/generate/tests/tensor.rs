//! What the generator and the reducer promise of tensor programs.

use itertools::Itertools;
use lockstep_generate::reduce::{Reduction, cause};
use lockstep_generate::{Cell, Dialect, STEPS, Sample, TensorVocabulary};
use lockstep_interp::{Contract, Ops, contract, parse, verify};
use lockstep_ir::{Element, Float, Literal, Outcome, Table, Type};
use lockstep_judge::Trial;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;
use std::sync::LazyLock;

const F16: Cell = Cell { element: Element::Float(Float::F16), is_quantized: false };

static ALL: LazyLock<[(TensorVocabulary, &Contract); 3]> = LazyLock::new(|| {
    [
        (Dialect::Tf, &contract::TENSORFLOW),
        (Dialect::Tfl, &contract::LITERT),
        (Dialect::Stablehlo, &contract::STABLEHLO),
    ]
    .map(|(dialect, contract)| (TensorVocabulary::new(dialect, contract, |_, _| true), contract))
});

fn trial(Sample { program, inputs }: Sample, contract: &'static Contract) -> Trial {
    let text = program.to_mlir(&Ops);
    assert_eq!(verify(&program), Ok(()), "{text}");
    Trial::new(program, inputs, contract, STEPS).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_bytes_give_a_valid_program_that_runs_and_round_trips(dialect in 0..3_usize, bytes in prop::collection::vec(any::<u8>(), 0..600)) {
        let (vocabulary, contract) = &ALL[dialect];
        let trial = trial(vocabulary.sample(&bytes), contract);
        let text = trial.program.to_mlir(&Ops);
        prop_assert!(trial.inputs.rows > 0 && trial.expected.traps.iter().all(Option::is_none), "{}", text);
        prop_assert_eq!(parse(&text).remove(0)?.program.to_mlir(&Ops), text);
    }
}

/// The reference's own bits are computed apart from its allowed sets, and must be among them.
#[test]
fn the_reference_allows_its_own_results_and_decides_nearly_all() {
    for (vocabulary, contract) in &*ALL {
        let mut decided = 0.0;
        let mut programs = 0.0;
        for sample in (0..150).map(|seed| vocabulary.sample_for(seed)) {
            let trial = trial(sample, contract);
            if trial.program.entry().types.iter().any(|ty| ty.count() > 2000) {
                continue;
            }
            for row in 0..trial.inputs.rows {
                let wrong = trial.first_wrong(row, &trial.expected.outcome(row));
                assert_eq!(
                    wrong,
                    None,
                    "{}\n{}",
                    trial.inputs.row(row).iter().format(", "),
                    trial.program.to_mlir(&Ops)
                );
            }
            // With one element changed on each row, every row is judged by its sets.
            let mut changed = trial.expected.clone();
            let column = &mut changed.values.columns[0];
            (0..trial.inputs.rows)
                .map(|row| row * column.ty.count())
                .for_each(|at| column.words.set(at, column.words.get(at) ^ 1));
            let elements = trial.measure(&changed).elements;
            decided += 1.0 - elements.unspecified as f64 / elements.checks() as f64;
            programs += 1.0;
        }
        // This is a floor for the worst case. In a campaign, a row with the reference's own bits is decided anyway.
        assert!(decided / programs > 0.9, "{}: {}", contract.name, decided / programs);
    }
}

#[test]
fn only_the_listed_ops_are_never_generated() {
    let mut used = BTreeSet::new();
    for (vocabulary, contract) in &*ALL {
        for (op, cells) in &vocabulary.pairs().chunk_by(|(op, _)| *op) {
            let samples = cells.map(|(_, cell)| vocabulary.sweep(op, cell, 0)).find(|samples| !samples.is_empty());
            for sample in samples.unwrap_or_else(|| panic!("the recipe of {op} never works")) {
                used.extend(trial(sample, contract).program.ops().map(|op| op.name.to_string()));
            }
        }
        let random = (0..300).map(|seed| vocabulary.sample_for(seed).program);
        used.extend(random.flat_map(|program| program.ops().map(|op| op.name.to_string()).collect_vec()));
    }
    // Each op of `mhlo` is defined together with that of `stablehlo`, and the others only serve tests and graphs.
    let is_wanted =
        |name: &String| ["tf.", "tfl.", "stablehlo.", "chlo."].iter().any(|dialect| name.starts_with(dialect));
    let missing = Ops::tensor_names().filter(|name| is_wanted(name) && !used.contains(name)).sorted().collect_vec();
    let listed = include_str!("never-generated.txt").lines().filter(|line| !line.starts_with('#'));
    assert_eq!(missing, listed.flat_map(str::split_whitespace).sorted().collect_vec());
}

#[test]
fn a_vocabulary_keeps_to_what_the_compiler_has() {
    let has = |op: &str, cell: Cell| cell == F16 && ["tf.AddV2", "tf.Exp", "tf.Sum"].contains(&op);
    let vocabulary = TensorVocabulary::new(Dialect::Tf, &contract::TENSORFLOW, has);
    let programs = (0..200).map(|seed| vocabulary.sample_for(seed).program).collect_vec();
    let used = programs.iter().flat_map(|program| program.ops()).map(|op| &*op.name).collect::<BTreeSet<_>>();
    assert_eq!(Vec::from_iter(used), ["func.return", "tf.AddV2", "tf.Const", "tf.Exp", "tf.Sum"]);
}

#[test]
fn the_sweep_gives_a_unary_op_every_number_of_16_bits() {
    let (vocabulary, _) = &ALL[0];
    let inputs = vocabulary.sweep("tf.Exp", F16, 0).remove(0).inputs;
    assert_eq!(inputs.columns[0].words.iter().unique().count(), 65_536);
}

/// Stands for a compiler that gets a product wrong wherever the right one is 6.
fn faulty(trial: &Trial, row: usize) -> Option<Outcome> {
    let values = trial.trace(row);
    let entry = trial.program.entry();
    let six = |value: &Literal| value.elements().position(|bits| bits == Float::F32.encode(6.0));
    let products = entry.body.ops.iter().filter(|op| op.name == "tf.Mul").flat_map(|op| &values[op.results[0].index()]);
    products.filter(|value| value.ty.element() == Element::Float(Float::F32)).find_map(six)?;
    let wrong = |value: Literal| {
        let at = six(&value);
        Literal::new(&value.ty, value.elements().enumerate().map(|(own, bits)| if Some(own) == at { 0 } else { bits }))
    };
    Some(Outcome::Values(trial.expected.values.row(row).into_iter().map(wrong).collect()))
}

#[test]
fn a_reduction_keeps_one_op_and_one_element() {
    let (vocabulary, contract) = &ALL[0];
    let is_large = |trial: &Trial| trial.program.size() > 5 && trial.program.entry().results[0].count() > 20;
    let trials = (0..).map(|seed| trial(vocabulary.sample_for(seed), contract));
    for trial in trials.filter(|trial| is_large(trial) && faulty(trial, 0).is_some()).take(6) {
        let mut reduction = Reduction::new(&trial, 0, contract);
        reduction.aim(trial.first_wrong(0, &faulty(&trial, 0).unwrap()));
        while let [candidate] = &reduction.candidates(1)[..] {
            let failing = (0..candidate.inputs.rows).find_map(|row| Some((row, faulty(candidate, row)?)));
            if let Some((row, actual)) = failing
                && reduction.adopt([(candidate, row)].into_iter()).is_some()
            {
                reduction.aim(candidate.first_wrong(row, &actual));
            }
        }
        let program = &reduction.best().program;
        assert_eq!(cause(program), ["tf.Mul", "float"], "{}", program.to_mlir(&Ops));
        assert_eq!(program.entry().types.iter().map(Type::count).max(), Some(1), "{}", program.to_mlir(&Ops));
    }
}

#[test]
fn a_parameter_with_an_open_size_is_cut_down_too() {
    let text = r#"
// INPUT: dense<[1.0, 3.0, 4.0]> : tensor<3xf32>
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %r = "tf.Mul"(%x, %two) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}"#;
    let case = parse(text).remove(0).unwrap();
    let contract = &contract::TENSORFLOW;
    let sample = Sample { inputs: case.inputs(), program: case.program };
    let candidates = Reduction::new(&trial(sample, contract), 0, contract).candidates(usize::MAX);
    assert!(!candidates.is_empty());
    for Trial { inputs, .. } in candidates {
        assert!(inputs.columns.iter().all(|column| column.words.len() == inputs.rows * column.ty.count()));
    }
}

#[test]
fn a_fault_in_a_later_round_of_a_loop_is_reduced_to_its_op() {
    let text = r#"
// INPUT: dense<0.75> : tensor<f32>, dense<2.0> : tensor<f32>
func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %r:2 = "tf.While"(%x, %y) {cond = @small, body = @grow} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %r#0 : tensor<f32>
}
func.func private @small(%x: tensor<f32>, %y: tensor<f32>) -> tensor<i1> {
  %limit = "tf.Const"() {value = dense<5.0> : tensor<f32>} : () -> tensor<f32>
  %r = "tf.Less"(%x, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %r : tensor<i1>
}
func.func private @grow(%x: tensor<f32>, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r = "tf.Mul"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r, %y : tensor<f32>, tensor<f32>
}"#;
    let case = parse(text).remove(0).unwrap();
    let contract = &contract::TENSORFLOW;
    let inputs = Table::from_rows(case.program.entry().parameters(), &[&case.calls[0].inputs]);
    let mut reduction = Reduction::new(&trial(Sample { program: case.program, inputs }, contract), 0, contract);
    while let [candidate] = &reduction.candidates(1)[..] {
        let failing = (0..candidate.inputs.rows).find(|&row| faulty(candidate, row).is_some());
        reduction.adopt(failing.map(|row| (candidate, row)).into_iter());
    }
    assert_eq!(cause(&reduction.best().program), ["tf.Mul", "float"]);
}
