//! Legal results that are easy to overlook. The soundness benchmark found each.

use crate::allowed::{f32s, judge};
use lockstep_interp::contract::{LITERT, STABLEHLO, TENSORFLOW};
use lockstep_interp::{Contract, Liberty};

/// Asserts that of two claims only the second is a finding.
#[track_caller]
fn assert_tells_apart(contract: &'static Contract, inputs: &[&str], body: &str, claims: [&str; 2]) {
    assert_eq!(claims.map(|claim| judge(contract, inputs, body, claim).verdict.is_finding()), [false, true]);
}

#[test]
fn the_errors_of_library_functions_may_all_go_one_way() {
    let body = "%a = stablehlo.multiply %0, %0 : !t  %b = stablehlo.multiply %a, %0 : !t
                %c = stablehlo.multiply %b, %0 : !t  %r = stablehlo.multiply %c, %0 : !t";
    let [one, legal, wrong] = ["(1.0, 0.0)", "(1.0000095, 9.5e-6)", "(1.0001, 0.0)"]
        .map(|number| format!("dense<{number}> : tensor<8xcomplex<f32>>"));
    assert_tells_apart(&STABLEHLO, &[&one], body, [&legal, &wrong]);
}

#[test]
fn a_tiny_part_does_not_leave_a_complex_product_open() {
    let [x, legal, wrong] =
        ["(2.0, 1.0e-20)", "(4.0, 0.0)", "(8.0, 0.0)"].map(|number| format!("dense<{number}> : tensor<complex<f32>>"));
    assert_tells_apart(&STABLEHLO, &[&x], "%r = stablehlo.multiply %0, %0 : !t", [&legal, &wrong]);
}

#[test]
fn a_huge_factor_may_overflow_before_a_zero_masks_it() {
    let body = "%p = stablehlo.multiply %0, %1 : !t  %r = stablehlo.multiply %p, %2 : !t";
    let is_wrong = |factor| {
        let [x, zero, y, nan] = f32s([factor, "0.0", "3.0", "0x7FC00000"]);
        judge(&STABLEHLO, &[&x, &zero, &y], body, &nan).verdict.is_finding()
    };
    assert_eq!(["3.0e38", "3.0e8"].map(is_wrong), [false, true]);
}

#[test]
fn terms_that_cancel_may_give_either_zero() {
    let body = "%d = stablehlo.subtract %1, %1 : tensor<f32>
                %r = stablehlo.compare NE, %0, %d, TOTALORDER : (tensor<f32>, tensor<f32>) -> !t";
    let is_wrong = |other| {
        let [x, y] = f32s([other, "1.0"]);
        judge(&STABLEHLO, &[&x, &y], body, "dense<false> : tensor<i1>").verdict.is_finding()
    };
    assert_eq!(["-0.0", "-1.0"].map(is_wrong), [false, true]);
}

#[test]
fn a_remainder_may_show_digits_that_only_excess_precision_keeps() {
    let body = r#"%p = "tf.RsqrtGrad"(%0, %1) : (!t, !t) -> !t  %r = "tf.FloorMod"(%p, %1) : (!t, !t) -> !t"#;
    let is_wrong = |x| {
        let [x, one, claim] = [x, "1.0", "0.5"].map(|number| format!("dense<{number}> : tensor<bf16>"));
        judge(&TENSORFLOW, &[&x, &one], body, &claim).verdict.is_finding()
    };
    assert_eq!(["11.0", "0.5"].map(is_wrong), [false, true]);
}

#[test]
fn a_sum_may_be_regrouped_across_a_negation() {
    let body = "%s = stablehlo.add %0, %1 : !t  %n = stablehlo.negate %s : !t  %r = stablehlo.add %n, %1 : !t";
    let [x, y, legal, wrong] = f32s(["1.0", "1.0e8", "-1.0", "-1000.0"]);
    assert_tells_apart(&STABLEHLO, &[&x, &y], body, [&legal, &wrong]);
}

#[test]
fn a_function_may_take_in_a_sum_even_without_a_budget() {
    let body = "%p = stablehlo.exponential %0 : !t  %r = stablehlo.subtract %p, %1 : !t";
    let [x, one, wrong] = f32s(["1.0e-9", "1.0", "1.0e-6"]);
    assert_tells_apart(STABLEHLO.without(Liberty::Accuracy.into()), &[&x, &one], body, [&x, &wrong]);
}

#[test]
fn a_sum_that_is_flushed_may_be_either_zero() {
    let [x, y, legal, wrong] = f32s(["9.403955e-38", "-8.51769e-38", "-0.0", "-8.862647e-39"]);
    assert_tells_apart(&STABLEHLO, &[&x, &y], "%r = stablehlo.add %0, %1 : !t", [&legal, &wrong]);
}

#[test]
fn an_exponent_that_has_been_rounded_may_be_whole() {
    let body =
        "%q = stablehlo.divide %0, %1 : !t  %e = stablehlo.multiply %q, %1 : !t  %r = stablehlo.power %0, %e : !t";
    let [x, y, legal, wrong] = ["-3.0", "-692.0", "-0.03703703703703704", "0.03703703703703704"]
        .map(|it| format!("dense<{it}> : tensor<2xf64>"));
    assert_tells_apart(&STABLEHLO, &[&x, &y], body, [&legal, &wrong]);
}

#[test]
fn a_value_that_is_computed_twice_need_not_cancel_itself() {
    let body = "%a = stablehlo.add %0, %1 : !t  %b = stablehlo.add %a, %2 : !t  %r = stablehlo.subtract %b, %b : !t";
    let [x, y, z, legal, wrong] =
        ["-3.0", "1.6264666", "1.38457098", "2.0e-7", "1.0e-4"].map(|it| format!("dense<{it}> : tensor<32xf32>"));
    assert_tells_apart(&STABLEHLO, &[&x, &y, &z], body, [&legal, &wrong]);
}

#[test]
fn a_flushed_product_stays_zero_however_large_the_next_factor_is() {
    let [x, y, z, legal, wrong] = ["0.015625", "4.7019774e-38", "1.0e38", "0.0", "9.0"]
        .map(|number| format!("dense<{number}> : tensor<1x1xf32>"));
    let body = r#"%p = "tf.MatMul"(%0, %1) : (!t, !t) -> !t  %r = "tf.MatMul"(%p, %2) : (!t, !t) -> !t"#;
    assert_tells_apart(&TENSORFLOW, &[&x, &y, &z], body, [&legal, &wrong]);
}

#[test]
fn a_reciprocal_that_f8_lacks_does_not_make_a_quotient_nan() {
    let [x, y, legal, wrong] =
        ["0.0", "0.001953125", "0.0", "1.0"].map(|number| format!("dense<{number}> : tensor<1x1xf8E4M3FN>"));
    let body = "%q = stablehlo.divide %0, %1 : !t  %r = stablehlo.dot %q, %1 : (!t, !t) -> !t";
    assert_tells_apart(&STABLEHLO, &[&x, &y], body, [&legal, &wrong]);
}

#[test]
fn the_length_of_f16_does_not_overflow() {
    let [x, legal, wrong] = ["672.0", "1.0", "0.0"].map(|number| format!("dense<{number}> : tensor<1x1xf16>"));
    let body = r#"%r = "tfl.l2_normalization"(%0) {fused_activation_function = "NONE"} : (!t) -> !t"#;
    assert_tells_apart(&LITERT, &[&x], body, [&legal, &wrong]);
}

#[test]
fn a_tiny_complex_number_times_zero_is_zero() {
    let [x, legal, wrong] =
        ["(1.0e-20, 0.0)", "(0.0, 0.0)", "(1.0, 0.0)"].map(|number| format!("dense<{number}> : tensor<complex<f32>>"));
    assert_tells_apart(&STABLEHLO, &[&x, &legal], "%r = stablehlo.multiply %0, %1 : !t", [&legal, &wrong]);
}

#[test]
fn the_greatest_of_many_equal_results_may_be_low() {
    let body = "%a = stablehlo.atan2 %0, %0 : tensor<90xf64>  %n = stablehlo.negate %a : tensor<90xf64>
                %r, %i = chlo.top_k(%n, k = 9) : tensor<90xf64> -> (!t, tensor<9xi32>)";
    let [legal, wrong] = ["2.356194490192337", "2.3561944901922"].map(|it| format!("dense<{it}> : tensor<9xf64>"));
    assert_tells_apart(&STABLEHLO, &["dense<-18.0> : tensor<90xf64>"], body, [&legal, &wrong]);
}

#[test]
fn top_k_may_order_minus_zero_as_zero_and_nothing_else() {
    let is_wrong = |(x, claim): (&str, &str)| {
        let body = "%v, %r = chlo.top_k(%0, k = 3) : tensor<4xf32> -> (tensor<3xf32>, !t)";
        let [x, claim] = [format!("dense<[{x}]> : tensor<4xf32>"), format!("dense<[{claim}]> : tensor<3xi32>")];
        judge(&STABLEHLO, &[&x], body, &claim).verdict.is_finding()
    };
    let zeros = "-0.0, 0.0, 1.0, -1.0";
    assert_eq!([(zeros, "2, 1, 0"), (zeros, "2, 0, 1")].map(is_wrong), [false; 2]);
    assert_eq!([(zeros, "0, 2, 1"), (zeros, "2, 1, 3"), ("0.0, 0.0, 1.0, -1.0", "2, 1, 0")].map(is_wrong), [true; 3]);
}

#[test]
fn a_chain_of_f16_quotients_may_underflow_on_the_way() {
    let [x, y, legal, wrong] = ["108.0", "16.0", "0.0", "0.5"].map(|number| format!("dense<{number}> : tensor<1xf16>"));
    let divide = |[x, r]: [&str; 2]| format!("%{r} = \"tf.RealDiv\"(%{x}, %1) : (!t, !t) -> !t\n");
    let body = [["0", "a"], ["a", "b"], ["b", "c"], ["c", "r"]].map(divide).concat();
    assert_tells_apart(&TENSORFLOW, &[&x, &y], &body, [&legal, &wrong]);
}

#[test]
fn an_angle_that_rounds_to_its_tangent_still_has_a_budget() {
    let [y, x, legal, wrong] = f32s(["0.0003173922", "1.0", "0.00031739217", "0.0003174"]);
    assert_tells_apart(&STABLEHLO, &[&y, &x], "%r = stablehlo.atan2 %0, %1 : !t", [&legal, &wrong]);
}

#[test]
fn a_sum_that_stays_one_factor_may_overflow_in_another_order() {
    let body =
        "%s = stablehlo.add %0, %0 : !t  %p = stablehlo.multiply %s, %1 : !t  %r = stablehlo.multiply %p, %2 : !t";
    let is_wrong = |huge| {
        let [x, y, z, infinity] = f32s(["1.0", "0.25", huge, "0x7F800000"]);
        judge(&STABLEHLO, &[&x, &y, &z], body, &infinity).verdict.is_finding()
    };
    assert_eq!(["3.0e38", "1.0e38"].map(is_wrong), [false, true]);
}

#[test]
fn a_quantized_sum_has_a_bound_unless_some_order_saturates() {
    let verdict = |terms: &str, claim: i32| {
        let body = "%q = stablehlo.uniform_quantize %0 : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32, 1.0:5>>
            %z = stablehlo.constant() {value = dense<5> : tensor<i8>} : () -> tensor<!quant.uniform<i8:f32, 1.0:5>>
            %s = stablehlo.reduce(%q init: %z) applies stablehlo.add across dimensions = [0]
              : (tensor<3x!quant.uniform<i8:f32, 1.0:5>>, tensor<!quant.uniform<i8:f32, 1.0:5>>) -> tensor<!quant.uniform<i8:f32, 1.0:5>>
            %r = stablehlo.uniform_dequantize %s : (tensor<!quant.uniform<i8:f32, 1.0:5>>) -> !t";
        let [terms, claim] = [format!("dense<{terms}> : tensor<3xf32>"), format!("dense<{claim}.0> : tensor<f32>")];
        judge(&STABLEHLO, &[&terms], body, &claim).verdict
    };
    assert_eq!([60, 61].map(|claim| verdict("[40.0, 50.0, -30.0]", claim).is_finding()), [false, true]);
    assert!(!verdict("[100.0, -100.0, 100.0]", 22).is_finding());
}

#[test]
fn terms_that_have_cancelled_err_anew_in_each_use() {
    let body = r#"%d = "tf.Sub"(%0, %1) : (!t, !t) -> !t  %p = "tf.Mul"(%d, %2) : (!t, !t) -> !t
        %s = "tf.AddV2"(%p, %0) : (!t, !t) -> !t  %n = "tf.Neg"(%s) : (!t) -> !t  %r = "tf.AddV2"(%s, %n) : (!t, !t) -> !t"#;
    let [x, scale, legal, wrong] = ["1.1", "1.0e5", "0.004", "1.0"].map(|it| format!("dense<{it}> : tensor<32xf32>"));
    assert_tells_apart(&TENSORFLOW, &[&x, &x, &scale], body, [&legal, &wrong]);
}

#[test]
fn a_fake_quantization_needs_a_range_that_runs_upwards() {
    let body = r#"%r = "tf.FakeQuantWithMinMaxVars"(%0, %1, %2) : (!t, tensor<f32>, tensor<f32>) -> !t"#;
    let [x, claim] = f32s(["1.0", "0.0"]);
    let is_wrong = |ends: [&str; 2]| {
        let [min, max] = ends.map(|end| format!("dense<{end}> : tensor<f32>"));
        judge(&TENSORFLOW, &[&x, &min, &max], body, &claim).verdict.is_finding()
    };
    assert_eq!([["1.0", "-1.0"], ["-1.0", "1.0"]].map(is_wrong), [false, true]);
}

#[test]
fn a_lone_complex_factor_may_be_multiplied_by_one() {
    for op in [r#""tf.Cumprod"(%0, %axis)"#, r#""tf.Prod"(%0, %axis) {keep_dims = true}"#] {
        let body = format!(
            r#"%axis = "tf.Const"() {{value = dense<0> : tensor<i32>}} : () -> tensor<i32>
            %r = {op} : (!t, tensor<i32>) -> !t"#
        );
        let is_wrong = |imaginary: &str| {
            let [x, claim] =
                ["-1.0", "0x7FC00000"].map(|real| format!("dense<({real}, {imaginary})> : tensor<1xcomplex<f32>>"));
            judge(&TENSORFLOW, &[&x], &body, &claim).verdict.is_finding()
        };
        assert_eq!(["0xFF800000", "2.0"].map(is_wrong), [false, true], "{op}");
    }
}

#[test]
fn a_gradient_may_be_multiplied_out_on_either_side_of_its_kink() {
    for op in ["EluGrad", "SeluGrad"] {
        let body = format!(
            r#"%s = "tf.AddV2"(%0, %1) : (!t, !t) -> !t  %y = "tf.Reciprocal"(%s) : (!t) -> !t
            %r = "tf.{op}"(%y, %y) : (!t, !t) -> !t"#
        );
        let is_wrong = |x| {
            let [x, minus_one, nan] = f32s([x, "-1.0", "0x7FC00000"]);
            judge(&TENSORFLOW, &[&x, &minus_one], &body, &nan).verdict.is_finding()
        };
        assert_eq!(["1.0", "-1.0"].map(is_wrong), [false, true], "{op}");
    }
}

#[test]
fn only_below_its_cutoff_may_litert_take_the_exponential_for_a_logistic() {
    let is_wrong = |(contract, x, claim)| {
        let [x, claim] = f32s([x, claim]);
        judge(contract, &[&x], r#"%r = "tf.Sigmoid"(%0) : (!t) -> !t"#, &claim).verdict.is_finding()
    };
    assert!(!is_wrong((&LITERT, "-10.0", "4.539993e-5")) && !is_wrong((&LITERT, "-9.001", "1.2328641e-4")));
    let wrong =
        [(&LITERT, "-10.0", "4.5402e-5"), (&LITERT, "-8.0", "3.3546263e-4"), (&TENSORFLOW, "-10.0", "4.539993e-5")];
    assert_eq!(wrong.map(is_wrong), [true; 3]);
}

#[test]
fn a_subnormal_number_ties_with_either_zero() {
    let is_wrong = |operands: [&str; 2]| {
        let [x, y, zero] = f32s([operands[0], operands[1], "0.0"]);
        judge(&STABLEHLO, &[&x, &y], "%r = stablehlo.minimum %0, %1 : !t", &zero).verdict.is_finding()
    };
    assert_eq!([["-1.0e-40", "0.0"], ["-0.0", "0.0"], ["-1.0e-40", "1.0"]].map(is_wrong), [false, true, true]);
}

#[test]
fn what_a_transform_leaves_of_nothing_may_be_zero_when_it_divides_itself() {
    let body = r#"%f = "tf.FFT"(%0) : (!t) -> !t  %r = "tf.Div"(%f, %f) : (!t, !t) -> !t"#;
    let tensor = |first: &str, rest: &str| format!("dense<[{first}{}]> : tensor<32xcomplex<f32>>", rest.repeat(31));
    let [ones, nan] = [", (1.0, 0.0)", ", (0x7FC00000, 0x7FC00000)"];
    let [x, legal, wrong] = [tensor("(1.0, 0.0)", ones), tensor("(1.0, 0.0)", nan), tensor("(2.0, 0.0)", nan)];
    let verdicts = [legal, wrong].map(|claim| judge(&TENSORFLOW, &[&x], body, &claim).verdict.is_finding());
    assert_eq!(verdicts, [false, true]);
}

#[test]
fn the_factors_of_a_subnormal_product_may_still_be_regrouped() {
    let body = r#"%p = "tf.Mul"(%0, %1) : (!t, !t) -> !t  %r = "tf.Mul"(%p, %2) : (!t, !t) -> !t"#;
    let is_wrong = |factors: [&str; 2]| {
        let [x, six, y, nan] = f32s([factors[0], "6.0", factors[1], "0x7FC00000"]);
        judge(&TENSORFLOW, &[&x, &six, &y], body, &nan).verdict.is_finding()
    };
    assert_eq!([["1.0e-44", "3.0e38"], ["1.0e-30", "3.0e30"]].map(is_wrong), [false, true]);
}

#[test]
fn every_estimate_of_one_reciprocal_may_be_low() {
    let body = r#"%i = "tf.Inv"(%0) : (tensor<44x31xf32>) -> tensor<44x31xf32>
        %axis = arith.constant dense<1> : tensor<1xi32>
        %m = "tf.Max"(%i, %axis) {keep_dims = false} : (tensor<44x31xf32>, tensor<1xi32>) -> tensor<44xf32>
        %f = "tf.Floor"(%m) : (tensor<44xf32>) -> tensor<44xf32>
        %shape = arith.constant dense<[11, 1, 4, 1]> : tensor<4xi32>
        %s = "tf.Reshape"(%f, %shape) : (tensor<44xf32>, tensor<4xi32>) -> !t
        %r = "tf.LRN"(%s) {depth_radius = 2 : i64, bias = 1.0 : f32, alpha = 1.0 : f32, beta = 0.5 : f32} : (!t) -> !t"#;
    let is_wrong = |x: &str| {
        let x = format!("dense<{x}> : tensor<44x31xf32>");
        judge(&TENSORFLOW, &[&x], body, "dense<0.0> : tensor<11x1x4x1xf32>").verdict.is_finding()
    };
    assert_eq!(["1.0", "0.75"].map(is_wrong), [false, true]);
}

#[test]
fn a_sum_that_is_computed_twice_may_differ_from_itself() {
    let body = r#"%p = "tf.Mul"(%0, %1) : (!t, !t) -> !t  %s = "tf.AddV2"(%p, %2) : (!t, !t) -> !t
        %order = arith.constant dense<[1, 0]> : tensor<2xi32>  %t = "tf.Transpose"(%s, %order) : (!t, tensor<2xi32>) -> !t
        %c = "tf.LessEqual"(%s, %t) : (!t, !t) -> tensor<1x1xi1>  %r = "tf.SelectV2"(%c, %p, %s) : (tensor<1x1xi1>, !t, !t) -> !t"#;
    let [x, y, z, sum, neither] = ["0.08627447", "2.1880915", "-0.23341185", "-0.044635415", "0.5"]
        .map(|it| format!("dense<{it}> : tensor<1x1xf32>"));
    let verdicts = [sum, neither].map(|claim| judge(&TENSORFLOW, &[&x, &y, &z], body, &claim).verdict.is_finding());
    assert_eq!(verdicts, [false, true]);
}

#[test]
fn a_divisor_that_is_mostly_error_may_be_zero() {
    let body = r#"%y = "tf.Tanh"(%0) : (!t) -> !t  %g = "tf.TanhGrad"(%y, %1) : (!t, !t) -> !t  %r = "tf.Reciprocal"(%g) : (!t) -> !t"#;
    let is_wrong = |x: &str| {
        let [x, slope, claim] = [x, "-0.015625", "0xFF800000"].map(|it| format!("dense<{it}> : tensor<32xf32>"));
        judge(&TENSORFLOW, &[&x, &slope], body, &claim).verdict.is_finding()
    };
    assert_eq!(["9.010663", "3.0"].map(is_wrong), [false, true]);
}

#[test]
fn a_variable_keeps_the_shape_that_its_handle_states() {
    let assign = |stated: &str| {
        crate::evaluate(&format!(
            r#"!h = tensor<!tf_type.resource<tensor<{stated}xf32>>>
            func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {{
              %h = "tf.VarHandleOp"() {{container = "", shared_name = "v"}} : () -> !h
              "tf.AssignVariableOp"(%h, %x) : (!h, tensor<2xf32>) -> ()
              %r = "tf.ReadVariableOp"(%h) : (!h) -> tensor<2xf32>
              return %r : tensor<2xf32>
            }}"#
        ))
    };
    assert_eq!(["2", "?", "*", "3"].map(|stated| assign(stated).is_ok()), [true, true, true, false]);
}

#[test]
fn only_litert_lets_a_reduction_name_an_axis_twice() {
    let is_valid = |op: &str| {
        let text = format!(
            r#"func.func @main(%x: tensor<2x2xf32>) -> tensor<2xf32> {{
              %axes = arith.constant dense<[1, -1]> : tensor<2xi32>
              %r = "{op}"(%x, %axes) {{keep_dims = false}} : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2xf32>
              return %r : tensor<2xf32>
            }}"#
        );
        lockstep_interp::parse(&text)[0].is_ok()
    };
    assert_eq!(["tfl.reduce_max", "tf.Max"].map(is_valid), [true, false]);
}

#[test]
fn a_number_that_is_split_by_a_rounding_constant_keeps_its_precision() {
    let body = "%c = stablehlo.constant dense<49152.0> : !t  %s = stablehlo.add %0, %c : !t
        %high = stablehlo.subtract %s, %c : !t  %low = stablehlo.subtract %0, %high : !t
        %a = stablehlo.exponential %high : !t  %b = stablehlo.exponential %low : !t  %r = stablehlo.multiply %a, %b : !t";
    let is_wrong = |claim: &str| {
        let [x, claim] = ["0.7", claim].map(|it| format!("dense<{it}> : tensor<64xf32>"));
        judge(&STABLEHLO, &[&x], body, &claim).verdict.is_finding()
    };
    assert_eq!(["2.0137525", "2.013753", "2.015"].map(is_wrong), [false, false, true]);
}

#[test]
fn a_narrow_fused_multiply_add_may_stay_unrounded() {
    let body = "%f = stablehlo.fma %0, %1, %2 : tensor<1xf8E5M2>  %r = stablehlo.convert %f : (tensor<1xf8E5M2>) -> !t";
    let [x, y, z] = &["3.0", "-4.0", "1.0"].map(|it| format!("dense<{it}> : tensor<1xf8E5M2>"));
    let [legal, wrong] = &["-11.0", "-10.0"].map(|it| format!("dense<{it}> : tensor<1xf32>"));
    assert_tells_apart(&STABLEHLO, &[x, y, z], body, [legal, wrong]);
}

#[test]
fn a_subnormal_number_may_be_flushed_when_a_tie_selects_it() {
    let body = "%e = stablehlo.exponential %0 : !t  %q = stablehlo.divide %e, %0 : !t
        %same = stablehlo.compare EQ, %q, %q : (!t, !t) -> tensor<2xi1>
        %r = stablehlo.select %same, %1, %q : tensor<2xi1>, !t";
    let [x, tiny, legal, wrong] = &["1.0", "8.0e-42", "0.0", "-1.0"].map(|it| format!("dense<{it}> : tensor<2xf32>"));
    let is_wrong = |claim: &String| judge(&STABLEHLO, &[x, tiny], body, claim).verdict.is_finding();
    assert_eq!([legal, wrong].map(is_wrong), [false, true]);
}
