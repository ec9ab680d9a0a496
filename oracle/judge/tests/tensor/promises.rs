//! What a program says about its own arithmetic, and the ops that have bounds of their own.

use crate::allowed::{f32s, judge, sum};
use crate::case;
use lockstep_interp::contract::{LITERT, MLIR, STABLEHLO, TENSORFLOW, TENSORFLOW_EAGER};
use lockstep_interp::{Contract, Liberty};
use lockstep_judge::{Departure, Equiv, Verdict};

/// The first claim must be judged and right, and the second wrong.
#[track_caller]
fn assert_between(contract: &'static Contract, inputs: &[&str], body: &str, [right, wrong]: [&str; 2]) {
    let judgement = judge(contract, inputs, body, right);
    assert!(matches!(judgement.verdict, Verdict::Agree | Verdict::Legal), "{judgement:?}");
    let judgement = judge(contract, inputs, body, wrong);
    assert!(judgement.verdict.is_finding(), "{judgement:?}");
}

#[test]
fn nothing_is_regrouped_across_a_barrier_or_between_eager_ops() {
    let [x, large, zero] = f32s(["0.3", "12582912.0", "0.0"]);
    let body = |between| format!("%s = stablehlo.add %0, %1 : !t  %b = {between}  %r = stablehlo.subtract %b, %1 : !t");
    let moved = body("stablehlo.reshape %s : (!t) -> !t");
    assert!(!judge(&STABLEHLO, &[&x, &large], &moved, &x).verdict.is_finding());
    assert_between(&STABLEHLO, &[&x, &large], &body("stablehlo.optimization_barrier %s : !t"), [&zero, &x]);
    assert!(!judge(&TENSORFLOW, &[&x, &large], &moved, &x).verdict.is_finding());
    assert_between(&TENSORFLOW_EAGER, &[&x, &large], &moved, [&zero, &x]);
}

#[test]
fn a_sum_with_one_is_contracted_into_a_product_only_if_both_have_the_flag() {
    const FLAG: &str = "fastmath<contract>";
    let is_wrong = |[of_sum, of_product]: [&str; 2], numbers: [&str; 3]| {
        let body = format!(
            "%one = arith.constant 1.0 : f64  %s = arith.subf %0, %one {of_sum} : f64
            %r = arith.mulf %s, %1 {of_product} : f64"
        );
        let [x, y, claim] = &numbers.map(|it| format!("{it} : f64"));
        judge(&MLIR, &[x, y], &body, claim).verdict.is_finding()
    };
    let fused = ["0.3", "3.0", "-2.1"];
    assert_eq!([[FLAG, FLAG], [FLAG, ""], ["", FLAG]].map(|flags| is_wrong(flags, fused)), [false, true, true]);
    // One place further is wrong, and so is what the fused formula makes of a zero and of an infinity.
    for wrong in [
        ["0.3", "3.0", "-2.1000000000000005"],
        ["0.3", "3.0", "-2.099999999999999"],
        ["0.5", "0.0", "0.0"],
        ["1.0", "-3.0", "0.0"],
        ["0.0", "0x7FF0000000000000", "0x7FF8000000000000"],
    ] {
        assert!(is_wrong([FLAG, FLAG], wrong), "{wrong:?}");
    }
}

#[test]
fn excess_precision_is_no_wrong_last_rounding() {
    let [large, one, odd, far] = ["256.0", "1.0", "258.0", "260.0"].map(|it| format!("dense<{it}> : tensor<bf16>"));
    assert_between(&STABLEHLO, &[&large, &one], "%r = stablehlo.add %0, %1 : !t", [&large, &odd]);
    let twice = "%s = stablehlo.add %0, %1 : !t  %r = stablehlo.add %s, %1 : !t";
    let only_wider = STABLEHLO.without(Liberty::Reassociation.into());
    assert_between(only_wider, &[&large, &one], twice, [&odd, &far]);
}

#[test]
fn an_op_is_held_to_the_accuracy_that_it_asks_for() {
    let body = |limits| {
        let mode = "mode = #stablehlo.result_accuracy_mode<TOLERANCE>";
        format!(
            r#"%r = "stablehlo.exponential"(%0) {{result_accuracy = #stablehlo.result_accuracy<{limits}, {mode}>}} : (!t) -> !t"#
        )
    };
    let [x, next, off, rough, far] = f32s(["3.0", "20.085539", "20.085567", "20.1", "20.2"]);
    assert_between(&STABLEHLO, &[&x], &body("ulps = 1"), [&next, &off]);
    assert_between(&STABLEHLO, &[&x], &body("atol = 0.0, rtol = 1.000000e-03, ulps = 0"), [&rough, &far]);
}

#[test]
fn a_dot_may_round_to_the_precision_of_its_algorithm_and_to_no_other() {
    let dot = |how: &str| {
        format!(
            "%r = stablehlo.dot_general %0, %0, contracting_dims = [0] x [0], {how} : (tensor<1xf32>, tensor<1xf32>) -> !t"
        )
    };
    let algorithm = |ty, components| {
        dot(&format!(
            "algorithm = <lhs_precision_type = {ty}, rhs_precision_type = {ty}, accumulation_type = f32,
            lhs_component_count = {components}, rhs_component_count = {components}, num_primitive_operations = 1,
            allow_imprecise_accumulation = false>"
        ))
    };
    let x = "dense<1.003> : tensor<1xf32>";
    let [exact, in_tf32, in_bf16, far] = f32s(["1.0060091", "1.005868", "1.0", "0.95"]);
    assert_between(&STABLEHLO, &[x], &algorithm("bf16", 1), [&in_bf16, &far]);
    assert_between(&STABLEHLO, &[x], &algorithm("tf32", 1), [&in_tf32, &in_bf16]);
    assert_between(&STABLEHLO, &[x], &algorithm("bf16", 3), [&exact, &in_tf32]);
    for precision in ["DEFAULT", "HIGHEST"] {
        assert_between(&STABLEHLO, &[x], &dot(&format!("precision = [{precision}, {precision}]")), [&exact, &in_tf32]);
    }
}

#[test]
fn an_order_that_is_forbidden_leaves_the_first_to_last() {
    let input = "dense<[16777216.0, 1.0, 1.0]> : tensor<3xf32>";
    let [in_order, other] = f32s(["16777216.0", "16777218.0"]);
    assert_eq!(judge(&TENSORFLOW, &[input], &sum(3), &other).verdict, Verdict::Legal);
    assert_between(TENSORFLOW.without(Liberty::Order.into()), &[input], &sum(3), [&in_order, &other]);
}

#[test]
fn an_integer_that_overflows_is_read_wrapped_or_unwrapped_and_as_nothing_else() {
    let body = "%s = stablehlo.add %0, %0 : tensor<i8>  %r = stablehlo.convert %s : (tensor<i8>) -> !t";
    let verdict =
        |claim| judge(&STABLEHLO, &["dense<100> : tensor<i8>"], body, &format!("dense<{claim}> : tensor<i32>")).verdict;
    assert_eq!([-56, 200, 127].map(verdict), [Verdict::Agree, Verdict::Legal, Verdict::Mismatch]);
}

#[test]
fn a_transform_has_bounds() {
    let body = "%r = stablehlo.fft %0, type = RFFT, length = [4] : (tensor<4xf32>) -> !t";
    let spectrum = |last| format!("dense<[(1.0, 0.0), (-0.2, 0.2), ({last}, 1.0e-8)]> : tensor<3xcomplex<f32>>");
    assert_between(
        &STABLEHLO,
        &["dense<[0.1, 0.2, 0.3, 0.4]> : tensor<4xf32>"],
        body,
        [&spectrum("-0.2"), &spectrum("-0.2001")],
    );
}

#[test]
fn factorisations_and_solves_have_bounds() {
    let matrix = |numbers: &str| format!("dense<{numbers}> : tensor<2x2xf32>");
    let factor = |last| matrix(&format!("[[1.4142135, 7.0], [0.7071068, {last}]]"));
    let body = "%r = stablehlo.cholesky %0, lower = true : !t";
    assert_between(&STABLEHLO, &[&matrix("[[2.0, 1.0], [1.0, 2.0]]")], body, [&factor("1.2247450"), &factor("1.2249")]);

    let body = r#"%r = "stablehlo.triangular_solve"(%0, %1) {left_side = true, lower = true, unit_diagonal = false,
        transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (!t, !t) -> !t"#;
    let solution = |last| matrix(&format!("[[0.33333337, 0.33333334], [0.22222222, {last}]]"));
    let inputs = [&*matrix("[[3.0, 9.0], [1.0, 3.0]]"), &matrix("1.0")];
    assert_between(&STABLEHLO, &inputs, body, [&solution("0.22222224"), &solution("0.2223")]);
}

#[test]
fn a_chain_of_complex_functions_has_bounds() {
    let z = |parts: &str| format!("dense<({parts})> : tensor<complex<f32>>");
    let body = "%l = stablehlo.log %0 : !t  %m = stablehlo.multiply %l, %1 : !t  %r = stablehlo.exponential %m : !t";
    assert_between(&STABLEHLO, &[&z("3.0, 4.0"), &z("2.0, 0.0")], body, [&z("-7.00001, 24.0"), &z("-7.05, 24.0")]);
}

#[test]
fn one_extreme_element_leaves_the_rest_of_a_batch_norm_judged() {
    let body = r#"%r = "stablehlo.batch_norm_inference"(%0, %1, %1, %1, %1) {epsilon = 0.0 : f32, feature_index = 0 : i64}
        : (!t, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> !t"#;
    let row = |last| format!("dense<[[1.0e30, {last}]]> : tensor<1x2xf32>");
    assert_between(&STABLEHLO, &[&row("2.3"), "dense<1.0> : tensor<1xf32>"], body, [&row("2.3000002"), &row("2.31")]);
}

#[test]
fn a_layer_with_quantized_weights_may_round_its_input_to_eight_bits() {
    let weights = "tensor<1x2x!quant.uniform<i8:f32, 0.5>>";
    let body = format!(
        r#"%none = "tfl.no_value"() {{value}} : () -> none
        %r = "tfl.fully_connected"(%0, %1, %none) {{fused_activation_function = "NONE"}} : (tensor<1x2xf32>, {weights}, none) -> !t"#
    );
    let inputs = ["dense<[[1.27, 0.304]]> : tensor<1x2xf32>", &format!("dense<2> : {weights}")];
    let [rounded, off] = ["1.57", "1.6"].map(|sum| format!("dense<{sum}> : tensor<1x1xf32>"));
    assert_between(&LITERT, &inputs, &body, [&rounded, &off]);
}

#[test]
fn a_long_narrow_sum_may_stagnate_but_not_vanish() {
    let body =
        "%r = stablehlo.dot_general %0, %1, contracting_dims = [0] x [0] : (tensor<512xbf16>, tensor<512xbf16>) -> !t";
    let inputs = ["dense<0.1> : tensor<512xbf16>", "dense<1.0> : tensor<512xbf16>"];
    let is_wrong = |sum| judge(&STABLEHLO, &inputs, body, &format!("dense<{sum}> : tensor<bf16>")).verdict.is_finding();
    assert_eq!(["32.0", "51.25", "0.0"].map(is_wrong), [false, false, true]);
}

#[test]
fn a_tie_in_a_sort_leaves_only_the_tied_elements_open() {
    let body = r#"%keys, %r = "stablehlo.sort"(%0, %1) ({
          ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
            %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
            stablehlo.return %less : tensor<i1>
        }) {dimension = 0 : i64} : (!t, !t) -> (!t, !t)"#;
    let list = |numbers| format!("dense<[{numbers}]> : tensor<4xi32>");
    let verdict = |claim| judge(&STABLEHLO, &[&list("5, 5, 9, 7"), &list("0, 1, 2, 3")], body, &list(claim)).verdict;
    assert!(!verdict("1, 0, 3, 2").is_finding() && verdict("1, 0, 2, 3").is_finding());
}

/// What is wrong with replacing one body of a function of `%x` and `%y` by another.
#[track_caller]
fn departure(ty: &str, before: &str, after: &str) -> Option<Departure> {
    let [before, after] = [before, after].map(|body| {
        case(&format!("func.func @main(%x: !t, %y: !t) -> !t {{ {body} \n return %r : !t }}").replace("!t", ty))
    });
    let equivalence = Equiv { contract: Some(&MLIR), ..Equiv::default() }.compare(&before, &after).unwrap();
    assert!(equivalence.tally.elements.judged > 0 || equivalence.counterexample.is_some());
    equivalence.counterexample.map(|example| example.after)
}

#[test]
fn a_flag_permits_its_fold_and_a_rewrite_may_not_add_it() {
    let copy = "%zero = arith.constant 0 : !t  %r = arith.ori %x, %zero : !t";
    let folds = [
        ("i32", "%p = arith.muli %x, %y FLAG : !t  %r = arith.divui %p, %y : !t", "overflow<nuw>", copy),
        ("i32", "%p = arith.muli %x, %y FLAG : !t  %r = arith.divsi %p, %y : !t", "overflow<nsw>", copy),
        ("i32", "%q = arith.divsi %x, %y FLAG : !t  %r = arith.muli %q, %y : !t", "exact", copy),
        (
            "i8",
            "%n = arith.constant 2 : !t  %s = arith.shrui %x, %n FLAG : !t  %r = arith.shli %s, %n : !t",
            "exact",
            copy,
        ),
        (
            "i8",
            "%n = arith.constant 4 : !t  %s = arith.shli %x, %n FLAG : !t  %r = arith.shrsi %s, %n : !t",
            "overflow<nsw>",
            copy,
        ),
        ("i32", "%n = arith.trunci %x FLAG : !t to i8  %r = arith.extui %n : i8 to !t", "overflow<nuw>", copy),
        ("f32", "%r = arith.subf %x, %x FLAG : !t", "fastmath<nnan>", "%r = arith.constant 0.0 : !t"),
        (
            "f32",
            "%z = arith.constant 0.0 : !t  %r = arith.addf %x, %z FLAG : !t",
            "fastmath<nsz>",
            "%r = arith.maximumf %x, %x : !t",
        ),
        (
            "f32",
            "%p = arith.mulf %x, %y FLAG : !t  %r = arith.addf %p, %y FLAG : !t",
            "fastmath<contract>",
            "%r = math.fma %x, %y, %y : !t",
        ),
        (
            "f32",
            "%r = arith.divf %x, %y FLAG : !t",
            "fastmath<arcp>",
            "%one = arith.constant 1.0 : !t  %i = arith.divf %one, %y : !t  %r = arith.mulf %x, %i : !t",
        ),
        (
            "f32",
            "%s = arith.addf %x, %y FLAG : !t  %r = arith.subf %s, %y FLAG : !t",
            "fastmath<fast>",
            "%r = arith.maximumf %x, %x : !t",
        ),
    ];
    for (ty, before, flag, after) in folds {
        let [plain, flagged] = ["", flag].map(|flag| before.replace("FLAG", flag));
        assert_eq!(departure(ty, &flagged, after), None, "{flagged}");
        assert!(departure(ty, &plain, after).is_some(), "{plain}");
        let makes_poison = !["nsz", "contract", "arcp"].iter().any(|word| flag.contains(word));
        assert_eq!(
            matches!(departure(ty, &plain, &flagged), Some(Departure::Undefined(..))),
            makes_poison,
            "{flagged}"
        );
    }
}

#[test]
fn a_rewrite_that_never_ends_is_wrong() {
    let count_to = |step| {
        format!(
            "%step = arith.constant {step} : !t
            %r = scf.while (%at = %x) : (!t) -> !t {{
              %goes_on = arith.cmpi ne, %at, %y : !t
              scf.condition(%goes_on) %at : !t
            }} do {{
            ^bb0(%at: !t):
              %next = arith.addi %at, %step : !t
              scf.yield %next : !t
            }}"
        )
    };
    let function = |step| {
        case(
            &format!(
                "// INPUT: 0 : i8, 1 : i8\nfunc.func @main(%x: !t, %y: !t) -> !t {{ {} \n return %r : !t }}",
                count_to(step)
            )
            .replace("!t", "i8"),
        )
    };
    let compare =
        |step| Equiv::default().compare(&function(1), &function(step)).unwrap().counterexample.map(|it| it.after);
    assert_eq!([compare(3), compare(2)], [None, Some(Departure::Endless)]);
}

#[test]
fn a_batch_norm_is_not_judged_where_the_sums_of_another_arrangement_overflow() {
    let gradient = r#"%r, %a, %b = "stablehlo.batch_norm_grad"(%0, %1, %2, %3, %4) {epsilon = 0.0 : f32, feature_index = 1 : i64}
        : (!t, tensor<1xf16>, tensor<1xf16>, tensor<1xf16>, !t) -> (!t, tensor<1xf16>, tensor<1xf16>)"#;
    let column = |it: &str| format!("dense<{it}> : tensor<2x1xf16>");
    let [scale, mean, variance] = &["1.0", "0.0", "64.0"].map(|it| format!("dense<{it}> : tensor<1xf16>"));
    let verdict = |x, claim| {
        judge(&STABLEHLO, &[&column(x), scale, mean, variance, &column("16.0")], gradient, &column(claim)).verdict
    };
    // The specification's own steps have 2 * 16 * x * x, and the result is -x * x / 32.
    assert_eq!([verdict("64.0", "0xFC00"), verdict("32.0", "0xFC00")], [Verdict::Unspecified, Verdict::Mismatch]);
    assert_eq!([verdict("32.0", "-32.0"), verdict("32.0", "-64.0")], [Verdict::Agree, Verdict::Mismatch]);

    let variance = r#"%a, %b, %r = "stablehlo.batch_norm_training"(%0, %1, %1) {epsilon = 1.0 : f32, feature_index = 1 : i64}
        : (tensor<8x1xf16>, !t, !t) -> (tensor<8x1xf16>, !t, !t)"#;
    let verdict = |x| {
        judge(&STABLEHLO, &[&format!("dense<{x}> : tensor<8x1xf16>"), scale], variance, "dense<0x7C00> : tensor<1xf16>")
            .verdict
    };
    assert_eq!([verdict("100.0"), verdict("50.0")], [Verdict::Unspecified, Verdict::Mismatch]);
}
