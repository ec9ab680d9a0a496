//! Tensor programs do what real models do.

use itertools::Itertools;
use lockstep_generate::{Dialect, STEPS, Sample, TensorVocabulary};
use lockstep_interp::{Contract, Ops, contract, parse, verify};
use lockstep_ir::{Op, Program, Value};
use lockstep_judge::Trial;

fn small(dialect: Dialect, contract: &'static Contract, count: u64) -> impl Iterator<Item = Program> {
    let mut vocabulary = TensorVocabulary::new(dialect, contract, |_, _| true);
    vocabulary.is_small = true;
    (0..count).map(move |seed| vocabulary.sample_for(seed).program)
}

fn producer(program: &Program, value: Value) -> Option<&Op> {
    program.entry().body.ops.iter().find(|op| op.results.contains(&value))
}

#[test]
fn programs_have_high_ranks_shared_factors_and_updates_by_their_own_slices() {
    let programs = small(Dialect::Stablehlo, &contract::STABLEHLO, 3000).collect_vec();
    let has = |name: &str, test: &dyn Fn(&Program, &Op) -> bool| {
        programs.iter().any(|program| program.entry().body.ops.iter().any(|op| op.name == name && test(program, op)))
    };
    assert!(has("stablehlo.transpose", &|program, op| program.entry()[op.results[0]].shape().len() == 7));
    assert!(has("stablehlo.dot_general", &|_, op| op.operands[0] == op.operands[1]));
    assert!(has("stablehlo.dynamic_update_slice", &|program, op| {
        producer(program, op.operands[1])
            .is_some_and(|it| it.name == "stablehlo.slice" && it.operands[0] == op.operands[0])
    }));
}

#[test]
fn a_list_grows_in_a_loop() {
    let pushes = |program: Program| {
        let bodies = program.functions.iter().filter(|function| function.private);
        bodies.flat_map(|function| function.body.walk()).any(|op| op.name == "tf.TensorListPushBack")
    };
    assert!(small(Dialect::Tf, &contract::TENSORFLOW, 3000).any(pushes));
}

#[test]
fn networks_and_pieces_of_models_are_valid_and_judged() {
    let all = [
        (Dialect::Tf, &contract::TENSORFLOW, include_str!("../../../corpora/tf/models.programs")),
        (Dialect::Tfl, &contract::LITERT, include_str!("../../../corpora/litert/models.programs")),
        (Dialect::Stablehlo, &contract::STABLEHLO, include_str!("../../../corpora/xla/models.programs")),
    ];
    for (dialect, contract, models) in all {
        let mut vocabulary = TensorVocabulary::new(dialect, contract, |_, _| true);
        let without_models = (0..200).map(|seed| vocabulary.sample_for(seed)).collect_vec();
        vocabulary.models = parse(models).into_iter().map(|case| case.unwrap().program).collect();
        let mut pieces = 0;
        let mut deep = 0;
        let mut caught = 0;
        for (seed, without) in (0..).zip(without_models) {
            let sample = vocabulary.sample_for(seed);
            pieces += usize::from(sample != without);
            let Sample { program, inputs } = sample;
            assert_eq!(verify(&program), Ok(()), "{}", program.to_mlir(&Ops));
            let trial = Trial::new(program, inputs, contract, STEPS).unwrap();
            if trial.program.entry().body.ops.len() >= 80 && trial.expected.values.columns[0].ty.element().is_float() {
                let mut negated = trial.expected.clone();
                let column = &mut negated.values.columns[0];
                let sign = 1 << (column.ty.element().width() - 1);
                (0..column.words.len()).for_each(|at| column.words.set(at, column.words.get(at) ^ sign));
                deep += 1;
                caught += usize::from(trial.judge(&negated).verdict.is_finding());
            }
        }
        assert!(pieces >= 8 && deep >= 4 && 10 * caught >= 8 * deep, "{dialect:?}: {pieces}, {caught} of {deep}");
    }
}
