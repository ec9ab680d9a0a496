//! A seeded sample of both benchmarks, and a check that the legal compiler takes every liberty.

use lockstep_benchmarks::{Benchmarks, Fault, Report, compile};
use lockstep_interp::contract::{LITERT, MLIR, STABLEHLO, TENSORFLOW, TENSORFLOW_EAGER, WASM};
use lockstep_interp::{Contract, Liberty, MAX_STEPS, Rewrite, parse};
use lockstep_judge::Trial;

#[test]
fn the_judge_is_sound_and_sharp_on_a_sample() {
    let report = Benchmarks {
        programs: 600,
        seed: 1,
        only: String::new(),
        plant_every: 2,
        small: false,
        reduce: false,
        position: None,
    }
    .run();
    let total = report.total();
    let context = format!("{}\n{report}", total.notes.join("\n"));
    assert!(
        total.differing > 150 && total.planted(&Fault::GROSS) > 400 && total.planted(&Fault::FINE) > 80,
        "{context}"
    );
    assert_eq!(total.false_alarms, 0, "{context}");
    assert!(total.too_wide() < 0.01, "{context}");
    assert!(total.caught(&Fault::GROSS) >= 0.97 && total.caught(&Fault::FINE) >= 0.9, "{context}");

    // These fall short of 99%: MLIR leaves many results open, and a deep network of 16 bits may round a fault away.
    let short = ["mlir programs", "networks in f16", "networks in bf16"];
    let others = Report(report.0.into_iter().filter(|(name, _)| !short.contains(&name.as_str())).collect());
    assert!(others.total().caught(&Fault::GROSS) >= 0.99, "{context}");
}

/// A program whose result a liberty changes.
struct Example {
    liberty: Liberty,
    rewrite: Option<Rewrite>,
    element: &'static str,
    inputs: [&'static str; 3],
    /// It computes `%r` from `%a`, `%b` and `%c`, which all have the type `!t`.
    body: &'static str,
}

impl Example {
    const fn new(liberty: Liberty, inputs: [&'static str; 3], body: &'static str) -> Example {
        Example { liberty, rewrite: None, element: "f32", inputs, body }
    }

    const fn of(rewrite: Rewrite, inputs: [&'static str; 3], body: &'static str) -> Example {
        Example { rewrite: Some(rewrite), ..Example::new(rewrite.liberty, inputs, body) }
    }

    const fn on(self, element: &'static str) -> Example {
        Example { element, ..self }
    }

    fn trial(&self, contract: &'static Contract) -> Trial {
        let Example { element, inputs, body, .. } = self;
        let inputs = inputs.map(|input| format!("dense<{input}> : tensor<4x{element}>")).join(", ");
        let text = format!(
            "!t = tensor<4x{element}>\n// INPUT: {inputs}
             func.func @main(%a: !t, %b: !t, %c: !t) -> !t {{ {body} \n return %r : !t }}"
        );
        let case = parse(&text).remove(0).unwrap();
        Trial::new(case.program.clone(), case.inputs(), contract, MAX_STEPS).unwrap()
    }
}

const ADD: &str = "%r = stablehlo.add %a, %b : !t";
const ADD_TWICE: &str = "%p = stablehlo.add %a, %b : !t  %r = stablehlo.add %p, %c : !t";

const EXAMPLES: &[Example] = &[
    Example::new(Liberty::NanBits, ["0x7FC00000", "1.0", "0.0"], ADD),
    Example::new(Liberty::ZeroSign, ["-0.0", "0.0", "0.0"], ADD),
    Example::new(Liberty::Flushing, ["1.0e-40", "1.0e-40", "0.0"], ADD),
    Example::new(Liberty::Accuracy, ["0.3", "0.0", "0.0"], "%r = stablehlo.tanh %a : !t"),
    Example::new(Liberty::Reciprocal, ["5.0", "3.0", "0.0"], "%r = stablehlo.divide %a, %b : !t"),
    Example::new(Liberty::NanOrder, ["0x7FC00000", "1.0", "0.0"], "%r = stablehlo.maximum %a, %b : !t"),
    Example::new(Liberty::FiniteConstants, ["0.0", "0.0", "0.0"], "%r = stablehlo.constant dense<0x7F800000> : !t"),
    Example::new(Liberty::QuantizedRounding, ["1", "2", "0"], ADD).on("!quant.uniform<i8:f32, 0.5>"),
    Example::new(
        Liberty::Order,
        ["[1.0, 1.0e9, -1.0e9, 0.0]", "1.0", "0.0"],
        "%p = stablehlo.dot_general %a, %b, contracting_dims = [0] x [0] : (!t, !t) -> tensor<f32>
         %r = stablehlo.broadcast_in_dim %p, dims = [] : (tensor<f32>) -> !t",
    ),
    Example::of(
        Rewrite::FUSED_PRODUCT,
        ["-0.18788202", "3.0", "0.5"],
        "%p = stablehlo.multiply %a, %b : !t  %r = stablehlo.add %p, %c : !t",
    ),
    Example::of(Rewrite::REGROUPING, ["1.0e9", "1.0", "-1.0e9"], ADD_TWICE),
    Example::of(
        Rewrite::SUM_IN_FUNCTION,
        ["1.0", "1.0e-9", "0.0"],
        "%p = stablehlo.add %a, %b : !t  %r = stablehlo.log %p : !t",
    ),
    Example::of(
        Rewrite::ROOT_IN_FUNCTION,
        ["1.0000001", "0.0", "0.0"],
        "%p = stablehlo.sqrt %a : !t  %r = stablehlo.log %p : !t",
    ),
    Example::of(
        Rewrite::FUNCTION_IN_SUM,
        ["1.0e-9", "1.0", "0.0"],
        "%p = stablehlo.exponential %a : !t  %r = stablehlo.subtract %p, %b : !t",
    ),
    Example::of(
        Rewrite::RECIPROCAL_ROOT,
        ["2.0", "0.0", "0.0"],
        "%p = stablehlo.sqrt %a : !t  %r = stablehlo.multiply %p, %p : !t",
    ),
    Example::of(
        Rewrite::HIDDEN_OVERFLOW,
        ["3.0e38", "4.0", "0.0"],
        "%p = stablehlo.multiply %a, %b : !t  %r = stablehlo.divide %p, %b : !t",
    ),
    Example::of(Rewrite::UNROUNDED, ["256.0", "1.0", "-256.0"], ADD_TWICE).on("bf16"),
    Example::of(
        Rewrite::UNWRAPPED,
        ["127", "1", "0"],
        "%p = stablehlo.add %a, %b : !t  %r = stablehlo.maximum %p, %c : !t",
    )
    .on("i8"),
];

#[test]
fn every_liberty_and_every_rewrite_has_an_example() {
    for grant in [&MLIR, &WASM, &STABLEHLO, &TENSORFLOW, &LITERT].iter().flat_map(|contract| contract.grants) {
        assert!(EXAMPLES.iter().any(|it| it.liberty == grant.liberty), "{grant:?}");
    }
    for rewrite in Rewrite::ALL {
        assert!(EXAMPLES.iter().filter_map(|it| it.rewrite).any(|it| it.example == rewrite.example), "{rewrite:?}");
    }
}

#[test]
fn the_compiler_takes_each_liberty_where_it_is_granted_and_the_judge_allows_it() {
    for example in EXAMPLES {
        let context = format!("{:?} in {}", example.liberty, example.body);
        let is_changed = |contract| {
            let trial = example.trial(contract);
            let results = Vec::from_iter((0..64).map(|seed| compile(&trial, seed).unwrap()));
            assert!(results.iter().all(|results| !trial.judge(results).verdict.is_finding()), "{context}");
            results.iter().any(|results| *results != trial.expected)
        };
        let others = Liberty::SWITCHABLE.without(example.liberty.into());
        assert!(is_changed(TENSORFLOW.with(example.liberty).without(others)), "{context}");
        assert!(!is_changed(TENSORFLOW.without(Liberty::SWITCHABLE)), "{context}");
        assert_eq!(
            is_changed(TENSORFLOW_EAGER.with(example.liberty).without(others)),
            example.rewrite.is_none(),
            "{context}"
        );
    }
}
