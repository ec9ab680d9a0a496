//! Reading scalar MLIR: the forms that are accepted, and the errors for those that are not.

use lockstep_interp::{Ops, parse};

fn printed(text: &str) -> String {
    parse(text).remove(0).unwrap().to_mlir(&Ops)
}

#[test]
fn generic_and_custom_forms_are_one_program() {
    let custom = "func.func @main(%0: i32) -> i1 {\n  %1 = arith.constant -1 : i32\n  %2 = arith.cmpi ult, %0, %1 : i32\n  return %2 : i1\n}\n";
    let generic = r#"module { func.func @main(%arg0: i32 loc("a.c":1:2)) -> (i1) {
        %c-1 = "arith.constant"() <{value = 0xFFFFFFFF : i32}> : () -> i32
        %less = "arith.cmpi"(%arg0, %c-1) <{predicate = 6 : i64}> : (i32, i32) -> i1 loc(#loc)
        "func.return"(%less) : (i1) -> () } }
        #loc = loc(unknown)"#;
    assert_eq!([printed(custom), printed(generic)], [custom, custom]);
}

#[test]
fn floats_keep_their_bits() {
    for literal in [
        "0x7FA00001 : f32",
        "-0.0 : f64",
        "1.0e-45 : f32",
        "0x15AE43FD : f32",
        "1.7976931348623157e308 : f64",
        "0xFF800000 : f32",
    ] {
        assert_eq!(literal.parse::<lockstep_ir::Literal>().unwrap().to_string(), literal);
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let in_main = |body| format!("func.func @main(%x: i32, %f: f32) -> i32 {{\n  {body}\n  return %x : i32\n}}");
    let cases = [
        (in_main("%r = arith.addi %x, %f : i32"), 2, "arith.addi: an operand of type f32 is used as i32"),
        (in_main("%r = arith.addf %x, %x : i32"), 2, "of one float type, but has (i32, i32) -> (i32)"),
        (in_main("%r = arith.extsi %x : i32 to i8"), 2, "a wider one"),
        (in_main("%r = arith.addi %x, %y : i32"), 2, "%y is not defined"),
        (in_main("%x = arith.constant 1 : i32"), 2, "%x is defined twice"),
        (in_main("%r = arith.constant 256 : i8"), 2, "`256` is not a value of type i8"),
        (in_main("%r = arith.constant dense<[1, 2]> : vector<4xi32>"), 2, "do not make a vector<4xi32>"),
        (in_main("%r = arith.cmpi oeq, %x, %x : i32"), 2, "unknown predicate `oeq`"),
        (in_main("call @missing() : () -> ()"), 2, "a function of this file"),
        (in_main("return %x : i32"), 2, "must be the last op"),
        (in_main("").replace("-> i32", "-> i64"), 3, "returns (i64), but this is (i32)"),
        (in_main("").replace("\n}", ""), 3, "found the end of the text"),
        (format!("// INPUT: 1 : i32\n{}", in_main("")), 1, "INPUT: the function has (i32, f32), but this is (i32)"),
        (format!("// EXPECT: 1 : i32\n{}", in_main("")), 1, "must follow an INPUT"),
        (format!("\n// FORMAT: 2\n{}", in_main("")), 2, "formats up to 1"),
        (
            in_main(&"scf.if %c {".repeat(10_000).replacen("scf", "%c = arith.constant true scf", 1)),
            2,
            "nested more than",
        ),
    ];
    for (text, line, cause) in cases {
        let error = parse(&text).remove(0).unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{error}, not line {line}: {cause}");
    }
}
