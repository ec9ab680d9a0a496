//! What a compiler may do when it folds constants, and what is still wrong there.

use crate::allowed::{assert_scalar_liberty, f32s, judge};
use lockstep_interp::contract::{LITERT, STABLEHLO, TENSORFLOW};
use lockstep_judge::Verdict;

const GREATEST: &str = "3.40282347e38";
const NEXT: &str = "3.40282326e38";

fn constant(name: &str, value: &str) -> String {
    format!(r#"%{name} = "tf.Const"() {{value = dense<{value}> : tensor<f32>}} : () -> tensor<f32>"#) + "\n"
}

#[test]
fn the_converter_may_make_an_infinite_constant_the_last_finite_number() {
    let written = constant("r", "0x7F800000");
    let folded = constant("c", "1.0e30") + r#"%r = "tf.Mul"(%c, %c) : (!t, !t) -> !t"#;
    for body in [&written, &folded] {
        assert_scalar_liberty(&LITERT, ["1.0"], body, "finite-constants", [GREATEST, "-3.40282347e38"]);
    }
    let [x, greatest, next] = &f32s(["1.0", GREATEST, NEXT]);
    assert!(judge(&LITERT, &[x], &written, next).verdict.is_finding());
    assert!(judge(&TENSORFLOW, &[x], &written, greatest).verdict.is_finding());
}

#[test]
fn later_ops_may_read_that_number() {
    let body = constant("c", "0xFF800000") + r#"%r = "tf.Mul"(%0, %c) : (!t, !t) -> !t"#;
    assert_scalar_liberty(&LITERT, ["0.5"], &body, "finite-constants", ["-1.70141173e38", "-3.40282347e38"]);
}

#[test]
fn the_angle_of_two_infinities_jumps_if_one_is_made_finite() {
    let body = constant("c", "0x7F800000") + r#"%r = "tf.Atan2"(%0, %c) : (!t, !t) -> !t"#;
    let [x, upright, beyond] = &f32s(["0x7F800000", "1.5707964", "1.58"]);
    let is_wrong = |(contract, claim): (_, &String)| judge(contract, &[x], &body, claim).verdict.is_finding();
    assert_eq!([(&LITERT, upright), (&LITERT, beyond), (&TENSORFLOW, upright)].map(is_wrong), [false, true, true]);
}

#[test]
fn a_softmax_under_an_infinite_mask_is_still_judged() {
    let body = r#"%mask = "tf.Const"() {value = dense<[0.0, 0.0, 0xFF800000]> : !t} : () -> !t
        %s = "tf.AddV2"(%0, %mask) : (!t, !t) -> !t  %r = "tf.Softmax"(%s) : (!t) -> !t"#;
    let [x, right, wrong] =
        ["1.0", "[0.5000001, 0.5, 0.0]", "[0.501, 0.5, 0.0]"].map(|it| format!("dense<{it}> : tensor<3xf32>"));
    assert_eq!(judge(&LITERT, &[&x], body, &right).verdict, Verdict::Legal);
    assert!(judge(&LITERT, &[&x], body, &wrong).verdict.is_finding());
}

#[test]
fn an_infinity_that_comes_of_an_input_or_is_in_a_converted_model_stays() {
    let [x, greatest] = &f32s(["1.0e30", GREATEST]);
    let in_model = r#"%r = "tfl.pseudo_const"() {value = dense<0x7F800000> : !t} : () -> !t"#;
    for body in [r#"%r = "tf.Mul"(%0, %0) : (!t, !t) -> !t"#, in_model] {
        assert!(judge(&LITERT, &[x], body, greatest).verdict.is_finding(), "{body}");
    }
}

#[test]
fn an_infinity_that_is_read_from_a_variable_stays() {
    let body = r#"%h = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<1xf32>>>
        "tf.AssignVariableOp"(%h, %0) : (tensor<!tf_type.resource<tensor<1xf32>>>, !t) -> ()
        %v = "tf.ReadVariableOp"(%h) : (tensor<!tf_type.resource<tensor<1xf32>>>) -> !t
        %r = "tf.Neg"(%v) : (!t) -> !t"#;
    let [x, right, greatest] = ["0xFF800000", "0x7F800000", GREATEST].map(|it| format!("dense<{it}> : tensor<1xf32>"));
    assert_eq!([right, greatest].map(|claim| judge(&LITERT, &[&x], body, &claim).verdict.is_finding()), [false, true]);
}

#[test]
fn a_convolution_of_integers_wraps_or_saturates() {
    for (ty, [x, weight], [fits, wrapped, saturated], if_saturated) in [
        ("ui8", [59, 87], [174, 13, 255], Verdict::Legal),
        ("i16", [-300, 200], [400, 5536, -32768], Verdict::Legal),
        // Nothing saturates at fewer than 8 bits.
        ("i4", [7, 3], [6, 5, 7], Verdict::Mismatch),
    ] {
        let body = format!(
            "%r = stablehlo.convolution(%0, %1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {{}}
                {{batch_group_count = 1 : i64, feature_group_count = 1 : i64}} : (!t, tensor<1x1x1x{ty}>) -> !t"
        );
        let pair = |first: i32, second: i32| format!("dense<[[[{first}], [{second}]]]> : tensor<1x2x1x{ty}>");
        let inputs = [&*pair(2, x), &format!("dense<{weight}> : tensor<1x1x1x{ty}>")];
        let verdict = |contract, claim: String| judge(contract, &inputs, &body, &claim).verdict;
        assert_eq!(verdict(&STABLEHLO, pair(fits, wrapped)), Verdict::Agree);
        assert_eq!(verdict(&STABLEHLO, pair(fits, saturated)), if_saturated);
        assert_eq!(verdict(&STABLEHLO, pair(fits, wrapped + 1)), Verdict::Mismatch);
        assert_eq!(verdict(&STABLEHLO, pair(fits + 1, saturated)), Verdict::Mismatch);
        assert!(verdict(&LITERT, pair(fits, saturated)).is_finding());
    }
}
