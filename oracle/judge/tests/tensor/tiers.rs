//! Which tier judges a result, and that each catches what is wrong beside what it allows.

use crate::case;
use lockstep_interp::contract::STABLEHLO;
use lockstep_interp::{Contract, MAX_STEPS};
use lockstep_ir::{Column, Float, Results};
use lockstep_judge::{Equiv, Judgement, Sampler, Tier, Trial, Verdict};

fn trial(contract: &'static Contract, ty: &str, body: &str) -> Trial {
    let text = format!("!t = {ty}\nfunc.func @main(%x: !t, %y: !t) -> !t {{ {body} \n return %r : !t }}");
    Sampler::new(3).trial(&case(&text).program, contract, 1).unwrap()
}

/// The reference's results, with each `f32` of the first changed.
fn changed(trial: &Trial, change: impl Fn(usize, f64) -> f64) -> Results {
    let mut results = trial.expected.clone();
    let Column { ty, words } = &trial.expected.values.columns[0];
    let numbers = words.iter().enumerate().map(|(at, bits)| Float::F32.encode(change(at, Float::F32.decode(bits))));
    results.values.columns[0] = Column::new(ty, numbers);
    results
}

fn summary(judgement: Judgement) -> (Verdict, Tier) {
    (judgement.verdict, judgement.tally.sharpness.tier)
}

/// So many layers of `tanh(h y / 8)`.
fn layers(count: usize) -> String {
    let layer = |at: usize| {
        let h = if at == 0 { "%x".into() } else { format!("%h{}", at - 1) };
        format!(
            "%d{at} = stablehlo.dot_general {h}, %y, contracting_dims = [1] x [0] : (!t, !t) -> !t
            %s{at} = stablehlo.multiply %d{at}, %scale : !t
            %h{at} = stablehlo.tanh %s{at} : !t\n"
        )
    };
    let layers: String = (0..count).map(layer).collect();
    format!("%scale = stablehlo.constant dense<0.08> : !t\n{layers}%r = stablehlo.negate %h{} : !t", count - 1)
}

#[test]
fn dense_bounds_acquit_a_large_tensor_and_sets_convict_one_element_of_it() {
    let trial = trial(&STABLEHLO, "tensor<200000xf32>", "%r = stablehlo.exponential %x : !t");
    assert_eq!(summary(trial.judge(&trial.expected)), (Verdict::Agree, Tier::Bits));
    assert_eq!(summary(trial.judge(&changed(&trial, |_, x| x * (1.0 + 5e-7)))), (Verdict::Legal, Tier::Bounds));
    let wrong = changed(&trial, |at, x| x * if at == 123_456 { 1.0 + 5e-6 } else { 1.0 + 5e-7 });
    assert_eq!(summary(trial.judge(&wrong)), (Verdict::Inaccurate, Tier::Sets));
    assert_eq!(trial.wrong_elements(0, &wrong.outcome(0)), Some(vec![(0, 123_456)]));
}

#[test]
fn sets_on_demand_follow_an_element_through_moves_and_sums() {
    let body = "%t = stablehlo.transpose %y, dims = [1, 0] : (!t) -> !t
        %r = stablehlo.dot_general %x, %t, contracting_dims = [1] x [0] : (!t, !t) -> !t";
    let trial = trial(&STABLEHLO, "tensor<300x300xf32>", body);
    let moved = |by: f64| changed(&trial, move |at, x| if at == 77_777 { x + by } else { x });
    assert_eq!(summary(trial.judge(&moved(0.5))), (Verdict::Mismatch, Tier::Sets));
    assert_eq!(trial.judge(&moved(2e-5)).verdict, Verdict::Legal);
    // The worst order could be this far off, and no real one is.
    assert_eq!(summary(trial.judge(&moved(0.012))), (Verdict::Inaccurate, Tier::Noise));
}

#[test]
fn noise_tells_a_small_fault_from_rounding_at_any_depth() {
    for depth in [12, 36] {
        let trial = trial(&STABLEHLO, "tensor<32x32xf32>", &layers(depth));
        let right = trial.judge(&changed(&trial, |at, x| x + [2e-7, -2e-7][at % 2]));
        assert_eq!(
            (summary(right.clone()), right.tally.elements.unjudged),
            ((Verdict::Legal, Tier::Noise), 0),
            "{depth}"
        );
        let narrowed = trial.judge(&changed(&trial, |_, x| Float::F16.round(x)));
        assert!(
            narrowed.verdict == Verdict::Inaccurate && narrowed.tally.sharpness.noise_ratio > Some(6),
            "{narrowed:?}"
        );
        let one_wrong = changed(&trial, |at, x| if at == 500 { x + 0.01 } else { x });
        assert_eq!(trial.wrong_elements(0, &one_wrong.outcome(0)), Some(vec![(0, 500)]));
    }
}

#[test]
fn a_fault_that_hides_in_wide_noise_is_not_judged() {
    let rounded = "%c = stablehlo.constant dense<131072.0> : !t  %a = stablehlo.add %x, %c : !t  %b = stablehlo.subtract %a, %c : !t";
    let verdicts = |more: &str| {
        let body = format!("{rounded}\n{more}\n{}", layers(12).replace("%x", "%b"));
        let trial = trial(&STABLEHLO, "tensor<32x32xf32>", &body);
        [1e-6, 1e-3, 0.2].map(|error| trial.judge(&changed(&trial, |_, x| x + error * x.signum() * 0.6)).verdict)
    };
    assert_eq!(verdicts(""), [Verdict::Legal, Verdict::Unspecified, Verdict::Inaccurate]);
    let narrowed = "%n = stablehlo.convert %y : (!t) -> tensor<32x32xf16>";
    assert_eq!(verdicts(narrowed), [Verdict::Legal, Verdict::Legal, Verdict::Inaccurate]);
}

#[test]
fn a_reproducer_is_given_the_limits_of_noise() {
    let trial = trial(&STABLEHLO, "tensor<32x32xf32>", &layers(6));
    for (extent, expected) in trial.extents(0).unwrap()[0].iter().zip(trial.expected.values.columns[0].words.iter()) {
        let [low, high] = extent.ranges[0].map(|bits| Float::F32.decode(bits));
        assert!((low..=high).contains(&Float::F32.decode(expected)) && high - low < 1e-3 && !extent.nan, "{extent:?}");
    }
}

#[test]
fn a_tie_deep_in_a_program_spoils_only_what_depends_on_it() {
    // The first element is within rounding of 1, and the others are far from a whole number.
    let text = format!(
        "!t = tensor<32xf32>\n// INPUT: dense<[1.0{}]> : tensor<32xf32>
        func.func @main(%x: !t) -> !t {{
          %l = stablehlo.exponential %x : !t  %e = stablehlo.log %l : !t
          %i = stablehlo.convert %e : (!t) -> tensor<32xi32>
          %r = \"stablehlo.gather\"(%x, %i) {{slice_sizes = array<i64: 1>, dimension_numbers = #stablehlo.gather<
            collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}} : (!t, tensor<32xi32>) -> !t
          return %r : !t
        }}",
        ", 2.5".repeat(31)
    );
    let case = case(&text);
    let trial = Trial::new(case.program.clone(), case.inputs(), &STABLEHLO, MAX_STEPS).unwrap();
    let verdict = |first, last| {
        trial
            .judge(&changed(&trial, |at, x| [(0, first), (31, last)].iter().find(|it| it.0 == at).map_or(x, |it| it.1)))
            .verdict
    };
    assert!(!verdict(1.0, 2.5).is_finding() && !verdict(2.5, 2.5).is_finding());
    assert!(verdict(1.0, 1.0).is_finding() && verdict(2.5, 1.0).is_finding());
}

#[test]
fn exact_samples_show_one_term_of_a_long_narrow_sum() {
    let sum_of = |count: usize| {
        case(&format!(
            "func.func @main(%x: tensor<4000xbf16>) -> tensor<bf16> {{
              %s = stablehlo.slice %x [0:{count}] : (tensor<4000xbf16>) -> tensor<{count}xbf16>
              %z = stablehlo.constant dense<0.0> : tensor<bf16>
              %r = stablehlo.reduce(%s init: %z) applies stablehlo.add across dimensions = [0]
                : (tensor<{count}xbf16>, tensor<bf16>) -> tensor<bf16>
              return %r : tensor<bf16>
            }}"
        ))
    };
    let example = Equiv::default().compare(&sum_of(4000), &sum_of(3999)).unwrap().counterexample;
    assert_eq!(example.map(|example| example.verdict), Some(Verdict::Mismatch));
}

#[test]
fn noise_lets_a_subnormal_result_be_flushed_but_no_normal_one() {
    let verdict = |factor: &str| {
        let case = case(&format!(
            "!t = tensor<32xf32>\n// INPUT: dense<0.5> : tensor<32xf32>, dense<{factor}> : tensor<32xf32>
            func.func @main(%x: !t, %y: !t) -> !t {{
              %p = stablehlo.multiply %x, %y : !t  %r = stablehlo.ceil %p : !t
              return %r : !t
            }}"
        ));
        let trial = Trial::new(case.program.clone(), case.inputs(), &STABLEHLO, MAX_STEPS).unwrap();
        trial.judge(&changed(&trial, |_, _| 0.0)).verdict
    };
    assert!(!verdict("1.5e-38").is_finding() && verdict("1.5e-30").is_finding());
}

#[test]
fn noise_lets_a_flushed_reciprocal_make_nan_of_an_infinity() {
    let verdict = |divisor: &str| {
        let case = case(&format!(
            "!t = tensor<32xf32>\n// INPUT: dense<0x7F800000> : tensor<32xf32>, dense<{divisor}> : tensor<32xf32>
            func.func @main(%x: !t, %y: !t) -> !t {{
              %q = stablehlo.divide %x, %y : !t  %r = stablehlo.exponential %q : !t
              return %r : !t
            }}"
        ));
        let trial = Trial::new(case.program.clone(), case.inputs(), &STABLEHLO, MAX_STEPS).unwrap();
        trial.judge(&changed(&trial, |_, _| f64::NAN)).verdict
    };
    assert!(!verdict("-1.2e38").is_finding() && verdict("-12.0").is_finding());
}

#[test]
fn noise_convicts_no_nan_that_an_extreme_input_could_cause() {
    let verdict = |x: &str| {
        let case = case(&format!(
            "!t = tensor<1x32xf32>\n!v = tensor<32xf32>\n// INPUT: dense<{x}> : tensor<1x32xf32>, dense<6.0> : tensor<32xf32>
            func.func @main(%x: !t, %v: !v) -> !t {{
              %n = \"stablehlo.batch_norm_inference\"(%x, %v, %v, %v, %v) {{feature_index = 1 : i64, epsilon = 0.0001 : f32}}
                : (!t, !v, !v, !v, !v) -> !t
              %r = stablehlo.logistic %n : !t
              return %r : !t
            }}"
        ));
        let trial = Trial::new(case.program.clone(), case.inputs(), &STABLEHLO, MAX_STEPS).unwrap();
        trial.judge(&changed(&trial, |_, _| f64::NAN)).verdict
    };
    assert!(verdict("-3.4028235e38") == Verdict::Unspecified && verdict("-3.0e10").is_finding());
}

#[test]
fn a_fused_multiply_add_has_the_noise_of_one_rounding() {
    let trial = trial(&STABLEHLO, "tensor<256xf32>", "%r = stablehlo.fma %x, %y, %x : !t");
    assert!(trial.noise(0)[0].is_some_and(|noise| (1e-9..1e-4).contains(&noise)), "{:?}", trial.noise(0));
}
