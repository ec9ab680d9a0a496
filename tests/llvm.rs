//! LLVM, in the release that `lockstep setup llvm` installs.

mod common;

use common::{Folder, Output, in_repository};
use itertools::Itertools;
use lockstep::compare::compare;
use lockstep::{Isolation, vocabulary};
use lockstep_generate::{STEPS, Sample};
use lockstep_interp::contract::LLVM;
use lockstep_interp::{MAX_STEPS, Ops};
use lockstep_ir::{Literal, Outcome};
use lockstep_judge::{Trial, Verdict};
use lockstep_targets::Sessions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

fn case(name: &str) -> String {
    in_repository(&format!("tests/cases/llvm/{name}.ll"))
}

fn installed() -> PathBuf {
    PathBuf::from(Folder::new().run(&["setup", "llvm"]).exits(0).stdout.trim())
}

/// A build folder whose `llc` first edits its input with this `sed` script.
fn spoilt(folder: &Folder, script: &str) {
    let bin = installed().join("bin");
    let llc = format!(
        "#!/bin/sh\nfor word; do case $word in *.ll) sed -i -E '{script}' $word ;; esac; done\nexec {} \"$@\"\n",
        bin.join("llc").display()
    );
    folder.write("build/bin/llc", llc);
    std::fs::set_permissions(folder.path("build/bin/llc"), PermissionsExt::from_mode(0o755)).unwrap();
    std::os::unix::fs::symlink(bin.join("opt"), folder.path("build/bin/opt")).unwrap();
}

fn trial(text: &str) -> Trial {
    let case = lockstep_interp::parse(text).remove(0).unwrap();
    Trial::new(case.program.clone(), case.inputs(), &LLVM, MAX_STEPS).unwrap()
}

fn verdict(trial: &Trial, values: &[&str]) -> Verdict {
    let values = values.iter().map(|text| text.parse::<Literal>().unwrap()).collect();
    trial.judge_outcome(0, &Outcome::Values(values)).verdict
}

#[test]
fn reported_miscompilations_are_findings_unless_they_are_fixed() {
    for (name, target, code) in [
        ("176891-altivec-wrapping-average", "llvm/ppc64le", 1),
        ("210207-vector-int-to-bfloat", "llvm/aarch64", 1),
        ("215690-repeating-key", "llvm/x86_64/v1", 1),
        ("223089-either-below", "llvm/aarch64", 1),
        ("i686-gisel-carry", "llvm/i686", 1),
        ("145360-remainder-beside-exact", "llvm/riscv64", 0),
        ("55484-not-a-byte-swap", "llvm/x86_64/v1", 0),
        ("98389-half-fma", "llvm/x86_64/v1", 0),
    ] {
        let output = Folder::new().run(&["check", &case(name), "-t", target, "--json"]).exits(code);
        assert_eq!(output.field("verdict")[0], ["agree", "mismatch"][code as usize], "{name}");
    }
}

#[test]
fn a_finding_names_its_pass_and_fails_with_the_tools_of_llvm_alone() {
    let folder = Folder::new();
    folder.write("none.toml", "version = 2");
    let arguments = ["--known", "none.toml", "-t", "llvm/x86_64/v1", "--out", "run"];
    folder.run(&[&["check", &case("215690-repeating-key")], &arguments[..]].concat()).exits(1);
    let (path, text) = folder.files("run").into_iter().find(|(path, _)| path.ends_with("case.ll")).unwrap();
    assert!(["; GOT:", "; WANT:", "; PASS: loop-vectorize"].iter().all(|line| text.contains(line)), "{text}");
    let tools = [installed().join("bin"), installed().join("../../lld/22.1.2/bin"), "/usr/bin".into()];
    let run = |lines: String| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &lines]).env("PATH", std::env::join_paths(&tools).unwrap());
        Output::of(shell.current_dir(folder.path("run").join(&path).parent().unwrap())).code
    };
    let lines = text.lines().filter_map(|line| line.strip_prefix("; RUN: ")).join(" && ");
    assert_eq!([run(lines.replace("opt -O", "opt -opt-bisect-limit=0 -O")), run(lines)], [0, 1], "{text}");
}

#[test]
fn generated_programs_are_valid_and_nearly_all_right_on_both_orders_of_bytes() {
    for name in ["llvm/aarch64/v8.0", "llvm/s390x/z14"] {
        let target = &*common::targets(name)[0].target;
        let vocabulary = vocabulary::scalar(target);
        let samples = (0..500).map(|seed| Sample::from_seed(&vocabulary, seed));
        let trials = samples.filter_map(|it| Trial::new(it.program, it.inputs, &LLVM, STEPS).ok()).collect_vec();
        let runs = trials.iter().zip((0..target.modes().len()).cycle()).collect_vec();
        let comparisons = compare(&mut Sessions::new(&Isolation::None), target, &runs).unwrap();
        let counts = comparisons.iter().counts_by(|it| it.verdict());
        assert!(!counts.contains_key(&Verdict::Rejected), "{name}: {counts:?}");
        // LLVM has defects of its own, and a program that returns some poison is `unspecified`.
        let failed = comparisons.iter().filter(|it| it.verdict().is_finding()).count();
        let right = counts[&Verdict::Agree] + counts[&Verdict::Legal];
        assert!(failed * 25 < trials.len() && right * 2 > trials.len(), "{name}: {counts:?}");
        let text = trials.iter().map(|it| it.program.to_mlir(&Ops)).join("");
        for word in [
            "overflow<nsw",
            "isExact",
            "isDisjoint",
            "nnan",
            "freeze",
            "fshl",
            "reduction",
            "xf16>",
            "i33",
            "vector<7x",
        ] {
            assert!(text.contains(word), "{name}: {word}");
        }
    }
}

#[test]
fn a_wrong_build_is_caught_and_a_wrong_builtin_is_not_its_finding() {
    let folder = Folder::new();
    spoilt(&folder, "s/= udiv i32/= sdiv i32/; s/fcmp ogt double %nearest/fcmp olt double %nearest/");
    let function = |op, ty| format!("func.func @main(%x: {ty}) -> {ty} {{ {op} : {ty}  return %r : {ty} }}");
    folder.write("floor.mlir", function("%r = math.floor %x", "f64"));
    folder.write("third.mlir", function("%c = arith.constant 3 : i32  %r = arith.divui %x, %c", "i32"));
    let check = |file, build| folder.run(&["check", file, "-t", "llvm/x86_64/v1", "--json", "--llvm", build]);
    assert_eq!(check("third.mlir", "build").exits(1).field("verdict")[0], "mismatch");
    assert!(check("floor.mlir", "build").exits(2).stdout.contains("failed its probe"));
    check("floor.mlir", "22").exits(0);
    assert!(check("floor.mlir", "nowhere").exits(2).stderr.contains("there is no LLVM at nowhere"));
}

#[test]
fn a_fault_of_the_emulator_is_no_finding_and_one_of_llvm_beside_it_is() {
    let folder = Folder::new();
    spoilt(&folder, "s/= fmul double/= fadd double/; s/= fptosi float/= fptoui float/");
    let check = |target, input: &str, result: &str, body: &str, build| {
        let ty = input.rsplit(": ").next().unwrap();
        let function = format!("func.func @main(%x: {ty}) -> {result} {{ {body}  return %r : {result} }}");
        folder.write("a.mlir", format!("// INPUT: {input}\n{function}"));
        folder.run(&["check", "a.mlir", "-t", target, "--json", "--llvm", build]).field("verdict").remove(0)
    };
    let product =
        |by| format!("%w = arith.extf %x : f32 to f64  %c = arith.constant 7.0 : f64  %r = arith.mulf %w, {by} : f64");
    let conversion = |from, to| format!("%r = arith.fptosi %x : {from} to {to}");
    let lanes = "dense<[1.0, 2.0, 0x7FC00000, 3.0]> : vector<4xf32>";
    let verdicts = [
        check("llvm/s390x/z14", "3.0 : f32", "f64", &product("%w"), "22"),
        check("llvm/ppc64le/pwr9", lanes, "vector<4xi32>", &conversion("vector<4xf32>", "vector<4xi32>"), "22"),
    ];
    assert!(verdicts.iter().all(|it| ["agree", "unspecified", "unsupported"].contains(&&**it)), "{verdicts:?}");
    assert_eq!(check("llvm/s390x/z14", "3.0 : f32", "f64", &product("%c"), "build"), "mismatch");
    assert_eq!(check("llvm/ppc64le/pwr9", "-3.0 : f32", "i32", &conversion("f32", "i32"), "build"), "mismatch");
}

#[test]
fn a_rounding_stays_in_a_callee_and_beside_an_op_that_is_expanded() {
    let text = "// INPUT: 1.1 : f32, -1.21 : f32, 7 : i32
        func.func @main(%x: f32, %y: f32, %n: i32) -> (f32, i32) {
          %square = arith.mulf %x, %x fastmath<contract> : f32
          %rounded = func.call @round(%square) : (f32) -> f32
          %r = arith.addf %rounded, %y fastmath<contract> : f32
          %q = arith.ceildivui %n, %n : i32
          return %r, %q : f32, i32
        }
        func.func private @round(%x: f32) -> f32 { %r = \"lockstep.round\"(%x) : (f32) -> f32  return %r : f32 }";
    let output = Folder::new().write("a.mlir", text).run(&["check", "a.mlir", "-t", "llvm/aarch64/v8.0", "--json"]);
    assert_eq!(output.exits(0).field("verdict"), ["agree"]);
}

#[test]
fn poison_spoils_only_what_is_computed_from_it() {
    let trial = trial(
        "// INPUT: 127 : i8, 9 : i8
        func.func @main(%x: i8, %n: i8) -> (i8, i8, i8, i8) {
          %sum = arith.addi %x, %n overflow<nsw> : i8
          %shifted = arith.shli %x, %n : i8
          %is_more = arith.cmpi sgt, %shifted, %x : i8
          %frozen = \"lockstep.freeze\"(%is_more) : (i1) -> i1
          %any = arith.extui %is_more : i1 to i8
          %bit = arith.extui %frozen : i1 to i8
          %false = arith.constant false
          %kept = arith.select %false, %sum, %n : i8
          return %sum, %any, %bit, %kept : i8, i8, i8, i8
        }",
    );
    assert!(!verdict(&trial, &["5 : i8", "5 : i8", "1 : i8", "9 : i8"]).is_finding());
    assert_eq!(verdict(&trial, &["5 : i8", "5 : i8", "2 : i8", "9 : i8"]), Verdict::Mismatch);
    assert_eq!(verdict(&trial, &["5 : i8", "5 : i8", "1 : i8", "8 : i8"]), Verdict::Mismatch);
}

#[test]
fn no_input_with_undefined_behaviour_is_run() {
    let trial = trial(
        "// INPUT: 7 : i8, 0 : i8
        // INPUT: -128 : i8, -1 : i8
        // INPUT: 7 : i8, 100 : i8
        // INPUT: 7 : i8, 2 : i8
        func.func @main(%x: i8, %y: i8) -> i8 {
          %rest = arith.remsi %x, %y : i8
          %double = arith.addi %y, %y overflow<nsw> : i8
          %is_small = arith.cmpi slt, %double, %x : i8
          scf.if %is_small { scf.yield }
          return %rest : i8
        }",
    );
    assert_eq!((trial.undefined, trial.inputs.rows), (3, 1));
    assert_eq!([verdict(&trial, &["1 : i8"]), verdict(&trial, &["0 : i8"])], [Verdict::Agree, Verdict::Mismatch]);
}

#[test]
fn only_a_signalling_nan_may_win_a_minimum() {
    let minimum = |nan| {
        trial(&format!(
            "// INPUT: {nan} : f32, 2.0 : f32
            func.func @main(%x: f32, %y: f32) -> f32 {{ %r = arith.minnumf %x, %y : f32  return %r : f32 }}"
        ))
    };
    let verdicts =
        |nan| ["2.0 : f32", "0x7FC00000 : f32", "3.0 : f32"].map(|it| verdict(&minimum(nan), &[it]).is_finding());
    assert_eq!([verdicts("0x7F800001"), verdicts("0x7FC00001")], [[false, false, true], [false, true, true]]);
}

#[test]
fn only_a_signalling_nan_may_hide_the_least_lane() {
    let least = |nan| {
        trial(&format!(
            "// INPUT: dense<[0.0, 1.0, {nan}, -3.5]> : vector<4xf32>
            func.func @main(%x: vector<4xf32>) -> f32 {{
              %r = vector.reduction <minnumf>, %x : vector<4xf32> into f32
              return %r : f32
            }}"
        ))
    };
    let verdicts = |nan| ["-3.5 : f32", "0.0 : f32", "-1.0 : f32"].map(|it| verdict(&least(nan), &[it]).is_finding());
    assert_eq!([verdicts("0x7F800001"), verdicts("0x7FC00001")], [[false, false, true], [false, true, true]]);
}

#[test]
fn only_a_contraction_may_leave_a_narrow_float_unrounded() {
    let twice = |flags| {
        trial(&format!(
            "// INPUT: 8388608.0 : bf16, 1.0 : bf16
            func.func @main(%x: bf16, %y: bf16) -> bf16 {{
              %less = arith.subf %x, %y {flags} : bf16
              %r = arith.subf %less, %x {flags} : bf16
              return %r : bf16
            }}"
        ))
    };
    let verdicts =
        |flags| ["0.0 : bf16", "-1.0 : bf16", "-2.0 : bf16"].map(|it| verdict(&twice(flags), &[it]).is_finding());
    assert_eq!([verdicts("fastmath<contract>"), verdicts("")], [[false, false, true], [false, true, true]]);
}

#[test]
fn only_neon_may_flush_and_only_i686_may_make_a_copied_nan_quiet() {
    let product = trial(
        "// INPUT: 0x00000004 : f32, 2.0 : f32, 0x7F800001 : f32
        func.func @main(%x: f32, %y: f32, %z: f32) -> (f32, f32) { %r = arith.mulf %x, %y : f32  return %r, %z : f32, f32 }",
    );
    let allows = |target, values: [&str; 2]| {
        !verdict(&product.under(common::targets(target)[0].target.contract(0)), &values).is_finding()
    };
    let outcomes = [
        ["0.0 : f32", "0x7F800001 : f32"],
        ["0x00000008 : f32", "0x7FC00001 : f32"],
        ["0x00000009 : f32", "0x7F800001 : f32"],
    ];
    let allowed = ["llvm/arm/neon", "llvm/i686", "llvm/arm/vfp"].map(|target| outcomes.map(|it| allows(target, it)));
    assert_eq!(allowed, [[true, false, false], [false, true, false], [false; 3]]);
}

#[test]
fn neon_may_flush_a_fused_sum_that_would_round_up_to_a_normal_number() {
    let allowed = |target, addend: &str| {
        let sum = trial(&format!(
            "// INPUT: 0x00800000 : f32, 5.0e-12 : f32, {addend} : f32
            func.func @main(%x: f32, %y: f32, %z: f32) -> f32 {{ %r = math.fma %x, %y, %z : f32  return %r : f32 }}"
        ));
        !verdict(&sum.under(common::targets(target)[0].target.contract(0)), &["-0.0 : f32"]).is_finding()
    };
    let runs = [("llvm/arm/neon", "0x80800000"), ("llvm/arm/neon", "0x80800001"), ("llvm/arm/vfp", "0x80800000")];
    assert_eq!(runs.map(|(target, addend)| allowed(target, addend)), [true, false, false]);
}

#[test]
fn neon_may_do_so_after_an_op_that_it_need_not_flush() {
    let sum = trial(
        "// INPUT: 0x80800000 : f32, 0.0 : f32
        func.func @main(%x: f32, %y: f32) -> f32 {
          %s = math.fma %y, %y, %x : f32  %r = math.fma %s, %s, %s : f32  return %r : f32
        }",
    );
    let sum = sum.under(common::targets("llvm/arm/neon")[0].target.contract(0));
    assert_eq!(["-0.0 : f32", "0x00800000 : f32"].map(|it| verdict(&sum, &[it]).is_finding()), [false, true]);
}

#[test]
fn the_sum_of_one_lane_keeps_a_signalling_nan() {
    let case = r#"// INPUT: dense<0xFFF0000000000001> : vector<1xf64>
        func.func @main(%x: vector<1xf64>) -> f64 {
          %r = "vector.reduction"(%x) {kind = #vector.kind<add>} : (vector<1xf64>) -> f64  return %r : f64
        }"#;
    Folder::new().write("a.mlir", case).run(&["check", "a.mlir", "-t", "llvm/riscv64/gcv", "--llvm", "22"]).exits(0);
}

#[test]
fn equiv_holds_a_function_to_refinement() {
    let folder = Folder::new();
    let function =
        |body: &str| format!("define i8 @f(i8 %x, i8 %y) {{\n{}\n  ret i8 %r\n}}\n", body.replace("; ", "\n"));
    let equiv = |before, after| {
        folder.write("before.ll", function(before)).write("after.ll", function(after));
        folder.run(&["equiv", "before.ll", "after.ll"]).code
    };
    assert_eq!(equiv("%r = mul nsw i8 %x, 4", "%r = shl i8 %x, 2"), 0);
    assert_eq!(equiv("%r = mul i8 %x, 4", "%r = shl nuw i8 %x, 2"), 1);
    assert_eq!(equiv("%r = sdiv exact i8 %x, 2", "%r = ashr i8 %x, 1"), 0);
    assert_eq!(equiv("%r = sdiv i8 %x, 2", "%r = ashr i8 %x, 1"), 1);
    assert_eq!(equiv("%q = udiv i8 %x, %y; %r = add i8 %x, 0", "%r = or i8 %x, 0"), 0);
    assert_eq!(equiv("%r = or i8 %x, 0", "%q = udiv i8 %x, %y; %r = add i8 %x, 0"), 1);
}

#[test]
fn what_opt_makes_of_a_loop_is_read_back_and_refines_it() {
    let folder = Folder::new();
    let source = "int sum(unsigned char n, short k) { short a[40]; int s = 0;
        for (int i = 0; i < 40; i++) a[i] = k ^ i;
        for (int i = 0; i < n % 40; i++) switch (a[i] & 3) { case 0: s += a[i]; break; case 1: s ^= 5; break; default: s--; }
        return s; }";
    folder.write("sum.c", source);
    let run = |program: PathBuf, words: &str| {
        Output::of(Command::new(program).args(words.split(' ')).current_dir(folder.path(""))).exits(0)
    };
    run("clang".into(), "--target=x86_64-linux-gnu -S -emit-llvm -O0 -Xclang -disable-O0-optnone sum.c -o sum.ll");
    run(installed().join("bin/opt"), "-O2 -S sum.ll -o after.ll");
    folder.run(&["equiv", "sum.ll", "after.ll"]).exits(0);
    folder.run(&["check", "after.ll", "-t", "llvm/aarch64/v8.0"]).exits(0);
    folder
        .write("wrong.ll", folder.read("after.ll").replace(", 5", ", 4"))
        .run(&["equiv", "sum.ll", "wrong.ll"])
        .exits(1);
}

#[test]
fn a_file_is_read_as_people_save_it_and_what_is_not_read_says_why() {
    let folder = Folder::new();
    let check = |text: &str| folder.write("my case.LL", text).run(&["check", "my case.LL", "-t", "llvm/x86_64/v1"]);
    let good = "; input: i8 3\ndefine i8 @f(i8 %x) {\n  %r = add i8 %x, 1 ; one more\n  ret i8 %r\n}\n";
    check(&format!("\u{feff}{}", good.replace('\n', "\r\n"))).exits(0);
    for (text, cause) in [
        (good.replace("i8 3", "i16 3"), "my case.LL:1: error: INPUT: @f takes (i8), but this is (i16)"),
        (good.replace('}', ""), "my case.LL:2: error: a bracket is never closed"),
        (good.replace("add", "va_arg"), "my case.LL:3"),
        (good.replace("; one more", "\n%n = fptrunc contract double 0.1 to float"), "fptrunc contract"),
        (good.replace("ret i8 %r", "ret i8 %q"), "%q is never defined"),
        (good.replace("add i8 %x, 1", "udiv i8 %x, 0"), "undefined behaviour"),
    ] {
        let Output { stdout, stderr, .. } = check(&text).exits(2);
        assert!(stdout.contains(cause) || stderr.contains(cause), "{stdout}{stderr}");
    }
}
