//! A known issue matches its own cause, and nothing wider.

use lockstep_engine::known::{KnownIssues, Lesson, Observation, Runner};
use lockstep_engine::records::{is_silent, signature};
use lockstep_interp::contract::{Contract, LongShift, Settled};
use lockstep_interp::{MAX_STEPS, contract, parse};
use lockstep_ir::{Case, Column, Outcome, Results};
use lockstep_judge::{Trial, Verdict};

const LIST: &str = r#"
version = 2
[[issue]]
id = "narrow-shift"
reason = "An example."
targets = ["go/mips*"]
verdicts = ["mismatch"]
since = "1.9"
fixed_in = "1.20.4"
ops = ["arith.shrsi i8 *"]
max_ops = 1
trigger = "x < 0"
symptom = { gives = "shr(unsigned(x, 8), y)" }
"#;

/// Division by zero traps, and a long shift empties its operand.
static SCALAR: Contract =
    Contract { division_by_zero: Settled::Trap, long_shift: LongShift::Empties, ..contract::MLIR };

const SHIFT: &str = "// INPUT: -2 : i8, 1 : i8
    func.func @main(%x: i8, %y: i8) -> i8 { %r = arith.shrsi %x, %y : i8 return %r : i8 }";

fn case(text: &str) -> Case {
    parse(text).remove(0).unwrap()
}

fn trial(text: &str) -> Trial {
    let case = case(text);
    let contract = if text.contains("stablehlo") { &contract::STABLEHLO } else { &SCALAR };
    Trial::new(case.program.clone(), case.inputs(), contract, MAX_STEPS).unwrap()
}

/// What a compiler would have given, written as on an `EXPECT` line.
fn outcome(text: &str, given: &str) -> Outcome {
    let (input, program) = text.split_once('\n').unwrap();
    case(&format!("{input}\n// EXPECT: {given}\n{program}")).calls.remove(0).expect.unwrap()
}

/// The ID of the issue that explains the outcome, or else why none does.
fn explain(known: &KnownIssues, text: &str, given: &str, runner: Option<&mut Runner>) -> String {
    let trial = trial(text);
    let seen = Observation::new(Verdict::Mismatch, &trial, 0, Ok(outcome(text, given)));
    let explanation = known.explain(&seen, runner).unwrap();
    let doubt = || explanation.doubts.first().map_or("no entry".into(), |(_, reason)| reason.clone());
    explanation.known().map_or_else(doubt, |issue| issue.id.clone())
}

fn list(text: &str) -> KnownIssues {
    KnownIssues::parse(text, "list").unwrap()
}

/// An entry for one op of StableHLO.
fn entry(op: &str, fields: &str) -> String {
    let head = "[[issue]]\nid = 'it'\nreason = 'An example.'\ntargets = ['*']\nverdicts = ['mismatch']";
    format!("{head}\nops = ['stablehlo.{op} *']\n{fields}\n")
}

fn entries(all: &[String]) -> KnownIssues {
    list(&format!("version = 2\n{}", all.concat()))
}

fn unary(op: &str, input: &str) -> String {
    format!(
        "// INPUT: dense<{input}> : tensor<2xf32>
        func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {{
          %r = stablehlo.{op} %x : tensor<2xf32>
          return %r : tensor<2xf32>
        }}"
    )
}

fn pair(values: &str) -> String {
    format!("dense<{values}> : tensor<2xf32>")
}

/// A stand-in for a compiler that changes each f32 of its one result, given the input at that place and the right value.
fn faulty(fault: fn(f32, f32) -> f32) -> impl FnMut(&Trial) -> anyhow::Result<Result<Results, String>> {
    move |trial| {
        let mut results = trial.expected.clone();
        let float = |bits: u128| f32::from_bits(bits as u32);
        let inputs = &trial.inputs.columns[0];
        let right = &trial.expected.values.columns[0];
        let wrong = inputs.words.iter().zip(right.words.iter()).map(|(x, want)| fault(float(x), float(want)));
        results.values.columns[0] = Column::new(&right.ty, wrong.map(|it| it.to_bits().into()));
        Ok(Ok(results))
    }
}

#[test]
fn every_field_must_hold() {
    let known = list(LIST);
    assert_eq!(explain(&known, SHIFT, "127 : i8", None), "narrow-shift");
    assert_eq!(explain(&known, SHIFT, "126 : i8", None), "its symptom is another");
    assert_eq!(explain(&known, &SHIFT.replace("-2 :", "2 :"), "0 : i8", None), "its trigger does not hold");
    assert_eq!(explain(&known, &SHIFT.replace("i8", "i16"), "127 : i16", None), "no entry");
    let larger = SHIFT.replace("return", "%s = math.absi %r : i8 return");
    assert_eq!(explain(&known, &larger, "127 : i8", None), "no entry");
    let places = [("go/mipsle", "1.20.3"), ("go/arm/5", "1.20.3"), ("go/mips", "1.20.10"), ("go/mips", "1.8.7")];
    assert_eq!(
        places.map(|(target, version)| known.issues[0].applies_to(target, version)),
        [true, false, false, false]
    );
}

#[test]
fn a_known_element_does_not_mask_another() {
    let of_nan = entry("exponential", "trigger = 'isnan(x)'\nsymptom = { gives = 0 }");
    let known = entries(std::slice::from_ref(&of_nan));
    let program = &unary("exponential", "[0x7FC00000, 0.0]");
    assert_eq!(explain(&known, program, &pair("[0.0, 1.0]"), None), "it");
    for wrong in ["[0.0, -5.0]", "[0.0, 0.0]"] {
        assert_eq!(explain(&known, program, &pair(wrong), None), "it explains only some of the wrong elements");
    }
    let both = entries(&[of_nan, entry("exponential", "trigger = 'x == 0'\nsymptom = { ulps = 64 }")]);
    assert_eq!(explain(&both, program, &pair("[0.0, 0x3F800040]"), None), "it");
    for far in ["0x3F800041", "-1.0", "0x7F800000", "0x7FC00000"] {
        assert_ne!(explain(&both, program, &pair(&format!("[0.0, {far}]")), None), "it");
    }
}

#[test]
fn a_symptom_can_offer_every_element_of_a_large_tensor() {
    let tensor = |values: &[i32]| format!("dense<{values:?}> : tensor<{}xi32>", values.len());
    let input: Vec<_> = (1..=50_000).map(|at| at * 2).collect();
    let program = &unary("negate", "0").replace("dense<0> : tensor<2xf32>", &tensor(&input));
    let program = &program.replace("2xf32", "50000xi32");
    let offering = |gives| entries(&[entry("negate", &format!("symptom = {{ gives = '{gives}' }}"))]);
    let mut given: Vec<_> = input.into_iter().rev().collect();
    assert_eq!(explain(&offering("X.values"), program, &tensor(&given), None), "it");
    assert!(explain(&offering("[x, X.values]"), program, &tensor(&given), None).contains("over the limit"));
    given[7] += 1;
    let verdict = explain(&offering("X.values"), program, &tensor(&given), None);
    assert_eq!(verdict, "it explains only some of the wrong elements");
}

#[test]
fn a_symptom_can_be_what_another_program_gives() {
    let program = &unary("floor", "[-1.5, 2.5]");
    for change in ["op = 'stablehlo.ceil'", "operands = 'it + 1'"] {
        let known = entries(&[entry("floor", &format!("symptom = {{ like = {{ {change} }} }}"))]);
        assert_eq!(explain(&known, program, &pair("[-1.0, 3.0]"), None), "it");
        assert_ne!(explain(&known, program, &pair("[-1.0, 4.0]"), None), "it");
    }
}

#[test]
fn a_symptom_can_be_a_shape_and_a_trigger_can_read_a_record() {
    let program = "// INPUT: dense<1.0> : tensor<2xf32>, dense<1> : tensor<2x1xi32>
        func.func @main(%x: tensor<2xf32>, %i: tensor<2x1xi32>) -> tensor<?xf32> {
          %r = \"stablehlo.gather\"(%x, %i) {slice_sizes = array<i64: 1>, dimension_numbers =
            #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
            : (tensor<2xf32>, tensor<2x1xi32>) -> tensor<?xf32>
          return %r : tensor<?xf32>
        }";
    let trigger = "attributes.index_vector_dim == 1 and attributes.dimension_numbers.start_index_map == [0]";
    let known = entries(&[entry("gather", &format!("trigger = '{trigger}'\nsymptom = {{ shape = 'Y.shape[1:]' }}"))]);
    assert_eq!(explain(&known, program, "dense<1.0> : tensor<1xf32>", None), "it");
    for wrong in ["dense<1.0> : tensor<3xf32>", "dense<2.0> : tensor<2xf32>"] {
        assert_eq!(explain(&known, program, wrong, None), "its symptom is another");
    }
}

#[test]
fn a_cure_is_tried_on_the_compiler() {
    let known = entries(&[entry("negate", "trigger = 'x < 0'\nsymptom = { cured_by = { operands = 'abs(it)' } }")]);
    let with = |fault| explain(&known, &unary("negate", "-3.0"), &pair("6.0"), Some(&mut faulty(fault)));
    assert_eq!(with(|x, want| if x < 0.0 { 2.0 * want } else { want }), "it");
    assert_eq!(with(|_, want| 2.0 * want), "its cure does not help");
}

#[test]
fn a_cure_explains_nothing_that_is_right_without_it() {
    let known = list(
        "version = 2\n[[issue]]\nid = 'it'\nreason = 'r'\ntargets = ['go/*']\nverdicts = ['mismatch']\nops = ['arith.negf *']
        symptom = { cured_by = { operands = 'abs(it)' } }",
    );
    let text = "// INPUT: -3.0 : f32\nfunc.func @main(%x: f32) -> f32 { %r = arith.negf %x : f32  return %r : f32 }";
    let with = |fault| explain(&known, text, "6.0 : f32", Some(&mut faulty(fault)));
    assert_eq!(with(|x, want| if x < 0.0 { 2.0 * want } else { want }), "it");
    assert_eq!(with(|_, want| want), "the program is right without its cure too, if it is built alone");
}

#[test]
fn a_lesson_fits_every_wrong_result_and_no_more() {
    let learn = |input: &str, fault| {
        let trial = trial(&unary("negate", input));
        let mut runner = faulty(fault);
        let actual = runner(&trial).unwrap().unwrap().outcome(0);
        serde_json::to_string(&Lesson::learn(&trial, 0, &actual, &mut runner).unwrap()).unwrap()
    };
    assert_eq!(learn("1.0", |_, want| 2.0 * want), r#"{"symptom":{"gives":"2 * want"}}"#);
    let of_nan = learn("0x7FC00000", |x, want| if x.is_nan() { 7.0 } else { want });
    assert_eq!(of_nan, r#"{"trigger":"isnan(x)","symptom":{"gives":"7.0"}}"#);
    assert_eq!(learn("2.0", |x, _| x * x + 3.0), r#"{"symptom":{"case_gives":"[7.0, 7.0]"}}"#);
}

#[test]
fn an_entry_of_version_1_gains_what_its_case_shows() {
    let own = &unary("exponential", "0x7FC00000");
    let ordinary = &unary("exponential", "2.0");
    let on = |fault| {
        let mut known = list(&format!("version = 1\n{}", entry("exponential", "values = '*'\nmax_ops = 1")));
        assert_eq!(explain(&known, ordinary, &pair("-5.0"), None), "it");
        known.attach("it", &[case(own)]);
        known.on("xla/x86_64", "1", &contract::STABLEHLO, &mut faulty(fault)).unwrap()
    };
    let known = on(|x, want| if x.is_nan() { 0.0 } else { want });
    assert_eq!(explain(&known, own, &pair("0.0"), None), "it");
    assert_eq!(explain(&known, own, &pair("1.0"), None), "its symptom is another");
    assert_eq!(explain(&known, ordinary, &pair("0.0"), None), "its trigger does not hold");
    let beside_another = on(|x, want| if x.is_nan() { 0.0 } else { 2.0 * want });
    assert_eq!(explain(&beside_another, own, &pair("0.0"), None), "it");
    assert_eq!(explain(&beside_another, ordinary, &pair("14.778112"), None), "its trigger does not hold");
    assert!(on(|_, want| want).issues.is_empty());
}

#[test]
fn an_entry_for_one_mode_explains_nothing_in_another() {
    let known = list(&format!("version = 2\n{}", entry("exponential", "mode = '*-O0*'\nsymptom = { gives = '0' }")));
    let text = &unary("exponential", "2.0");
    let trial = trial(text);
    let is_known = |mode: &str| {
        let seen = Observation::new(Verdict::Mismatch, &trial, 0, Ok(outcome(text, &pair("0.0"))));
        known.explain(&seen.in_mode(mode.into()), None).unwrap().known().is_some()
    };
    assert_eq!(["llc -O0", "llc -O2"].map(is_known), [true, false]);
}

#[test]
fn a_signature_survives_a_shifted_line_only_with_the_same_ops() {
    let head = "version = 1\n[[issue]]\nid = 'it'\nreason = 'An example.'\ntargets = ['*']\nverdicts = ['crash']";
    let mut known = list(&format!("{head}\nsignature = 'panic in a.rs line 12: bad v'"));
    known.attach("it", &[case(SHIFT)]);
    let is_known = |op, message: &str| {
        let trial = trial(&SHIFT.replace("shrsi", op));
        let seen = Observation::new(Verdict::Crash, &trial, 0, Err(message.into()));
        known.explain(&seen, None).unwrap().known().is_some()
    };
    assert!(is_known("shrsi", "panic in a.rs line 15: bad v7") && is_known("addi", "panic in a.rs line 12: bad v7"));
    assert!(!is_known("addi", "panic in a.rs line 15: bad v7") && !is_known("shrsi", "panic in b.rs line 12: bad v7"));
}

#[test]
fn a_bad_list_is_refused_with_the_line_and_the_cause() {
    let edits = [
        ("version = 2", "version = 3\nlater = 1", "reads versions up to 2"),
        ("narrow-shift", "../up", "list:3: the id `../up` names a folder"),
        ("An example.", " ", "needs a `reason` or a `link`"),
        ("arith.shrsi i8 *", "* -> *", "would hide every bug"),
        ("symptom =", "#", "needs a `symptom` or `rules`"),
        ("gives = \"shr(unsigned(x, 8), y)\"", "", "an empty `symptom`"),
        ("max_ops = 1", "actual = '*'", "`trigger` and `symptom` replace"),
        ("max_ops", "most", "line 11"),
        ("x < 0", "x <", "line 12"),
        ("x < 0", "got < 0", "no variable or function `got`"),
        ("x < 0", "X.has_nans", "a tensor has no `has_nans`"),
    ];
    for (old, new, cause) in edits {
        let error = format!("{:#}", KnownIssues::parse(&LIST.replacen(old, new, 1), "list").unwrap_err());
        assert!(error.starts_with("list:") && error.contains(cause), "{error}");
    }
    list(&LIST.replace("reason", "link").replace('\n', "\r\n"));
}

#[test]
fn a_signature_keeps_the_place_of_a_panic_and_drops_its_values() {
    assert_eq!(
        signature("panic in a.rs line 12: v7 (v3 = iadd v1, v2) is bad\nmore"),
        "panic in a.rs line 12: v  is bad"
    );
    assert!(
        is_silent("runtime: killed by signal 11") && is_silent("ended early, with exit status: 2: SIGILL: illegal")
    );
    assert!(!is_silent("killed by signal 6: a.cc:3] Check failed"));
}

#[test]
fn a_symptom_may_be_a_liberty_that_the_contract_lacks() {
    let known = entries(&[entry("maximum", "symptom = { takes = 'nan-order' }")]);
    let maximum = "// INPUT: dense<[0x7FC00000, 1.0]> : tensor<2xf32>, dense<2.0> : tensor<2xf32>
        func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
          %r = stablehlo.maximum %x, %y : tensor<2xf32>
          return %r : tensor<2xf32>
        }";
    assert_eq!(explain(&known, maximum, &pair("[2.0, 2.0]"), None), "it");
    assert_eq!(explain(&known, maximum, &pair("[3.0, 2.0]"), None), "its symptom is another");
    assert_eq!(explain(&known, maximum, &pair("[2.0, 1.0]"), None), "it explains only some of the wrong elements");
    let misspelt = format!("version = 2\n{}", entry("maximum", "symptom = { takes = 'nan' }"));
    assert!(format!("{:#}", KnownIssues::parse(&misspelt, "list").err().unwrap()).contains("nan-order"));
}

#[test]
fn a_trigger_sees_every_flag_of_an_op() {
    let program = "// INPUT: 1.0 : f32
        func.func @main(%x: f32) -> f32 { %r = arith.addf %x, %x fastmath<nnan,nsz> : f32 return %r : f32 }";
    let has = |flag: &str| {
        let entry = LIST.replace("arith.shrsi i8", "arith.addf").replace("shr(unsigned(x, 8), y)", "3");
        let known = list(&entry.replace("x < 0", &format!("'{flag}' in attributes.fastmath")));
        explain(&known, program, "3.0 : f32", None) == "narrow-shift"
    };
    assert_eq!(["nnan", "nsz", "ninf"].map(has), [true, true, false]);
}
