//! The ML targets, against the real compilers. `lockstep setup ml ml-aarch64` installs them; without them these fail.

mod batches;
#[path = "../common/mod.rs"]
mod common;
mod conversions;
mod defined;
mod exports;
mod generated;
mod gpu;
mod known;
mod models;
mod package;
mod reproducers;
mod toolchains;
mod workers;

use common::{Folder, Output, in_repository};
use itertools::Itertools;
use lockstep_targets::{Failure, Isolation, Job, Sessions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// The Python of a pinned environment.
fn python(compiler: &str) -> String {
    format!("{}/bin/python", Folder::new().run(&["setup", compiler]).exits(0).stdout.trim())
}

/// The Python of a release of XLA that still has its bugs 49121 and 49176.
fn older_xla() -> String {
    Folder::new().run(&["setup", "xla@0.10.2"]).exits(0).stdout.trim().into()
}

fn run_python(folder: &Folder, compiler: &str, arguments: &[&str]) -> Output {
    let offline = [("JAX_PLATFORMS", "cpu"), ("TPU_SKIP_MDS_QUERY", "1"), ("NO_GCE_CHECK", "true")];
    Output::of(Command::new(python(compiler)).env_clear().envs(offline).current_dir(folder.path("")).args(arguments))
}

/// A folder with what a script of `tests/ml/exporters` writes.
fn exported(compiler: &str, script: &str, arguments: &[&str]) -> Folder {
    let folder = Folder::new();
    let script = in_repository(&format!("tests/ml/exporters/{script}.py"));
    run_python(&folder, compiler, &[&[&*script], arguments].concat()).exits(0);
    folder
}

/// Writes `./python`: LiteRT's own, which prints as it starts and then runs `patch`, to plant a fault.
fn plant(folder: &Folder, patch: &str) {
    plant_in(folder, "litert", patch);
}

/// The same for any compiler.
fn plant_in(folder: &Folder, compiler: &str, patch: &str) {
    let script = format!("#!/bin/sh\necho noise\nPYTHONPATH=plant exec '{}' \"$@\"\n", python(compiler));
    folder.write("python", script).write("plant/sitecustomize.py", patch);
    std::fs::set_permissions(folder.path("python"), std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// A case of one elementwise op on two `tensor<1xTYPE>`, with these calls.
fn binary(op: &str, ty: &str, calls: &[[&str; 2]]) -> String {
    let ty = format!("tensor<1x{ty}>");
    let attributes = if op.starts_with("tfl") { "{fused_activation_function = \"NONE\"}" } else { "" };
    let inputs = calls.iter().map(|[x, y]| format!("// INPUT: dense<{x}> : {ty}, dense<{y}> : {ty}\n")).join("");
    format!(
        "{inputs}func.func @main(%x: {ty}, %y: {ty}) -> {ty} {{
           %r = \"{op}\"(%x, %y) {attributes} : ({ty}, {ty}) -> {ty}
           return %r : {ty}
         }}\n// -----\n"
    )
}

#[test]
fn legal_differences_are_no_findings_and_name_their_liberties() {
    let records = Folder::new().run(&["check", "--json", &in_repository("corpora/legal")]).exits(2).records();
    let liberties = |name: &str| {
        let own = records.iter().filter(|record| record["file"].as_str().unwrap().contains(name));
        own.map(|record| format!("{} {}", record["verdict"], record["liberties"])).join(" ")
    };
    // One of the cases has only results that are left open, so the folder as a whole is not green.
    assert!(
        records.iter().all(|record| ["agree", "legal", "unspecified"].contains(&record["verdict"].as_str().unwrap()))
    );
    assert!(liberties("litert-infinite-constant").contains("finite-constants"));
    assert!(liberties("xla-constant-convolution").contains("signed-overflow"));
    assert!(liberties("tf-120622").contains("ulp-budget"));
    assert!(liberties("tf-121242").contains("unspecified"));
    assert!(liberties("tf-125396").contains("reduction-order"));
    assert!(liberties("tf-56130").contains("flush-subnormals"));
    assert!(liberties("xla-41579").contains("fused-multiply-add"));
    assert!(records.iter().all(|record| record["verdict"] != "legal" || record["liberties"].is_array()));
}

#[test]
fn a_liberty_that_is_forbidden_makes_a_finding_and_its_script_fails() {
    let folder = Folder::new();
    let case = &in_repository("corpora/legal/xla-41579.mlir");
    folder.run(&["check", case, "--forbid", "nan-order"]).exits(0);
    let id =
        folder.run(&["check", case, "--json", "--forbid", "fused-multiply-add", "--out", "out"]).exits(1).field("id");
    run_python(&folder, "xla", &[&format!("out/findings/{}/reproduce.py", id[0])]).exits(1);
    folder.write("lockstep.toml", "forbid = ['fused-multiply-add']").run(&["check", case]).exits(1);
    let stderr = folder.write("lockstep.toml", "forbid = ['left-open']").run(&["check", case]).exits(2).stderr;
    assert!(stderr.contains("lockstep.toml") && stderr.contains("hidden-overflow"), "{stderr}");
}

#[test]
fn ill_typed_programs_are_refused_by_lockstep_and_by_each_compiler() {
    for name in ["mixed-mul", "mixed-tf-mul"] {
        let stderr =
            Folder::new().run(&["check", &in_repository(&format!("corpora/invalid/{name}.invalid"))]).exits(2).stderr;
        assert!([":3: error", "f32", "f64"].iter().all(|part| stderr.contains(part)), "{stderr}");
    }
    let mut sessions = Sessions::new(&Isolation::None);
    let products = [("tf/*", "tf.Mul"), ("litert/x86_64", "tf.Mul"), ("litert/x86_64", "tfl.mul")];
    for (pattern, op) in products.into_iter().chain([("{xla,iree}/x86_64", "stablehlo.multiply")]) {
        let case = lockstep_interp::parse(&binary(op, "f32", &[["2.0", "3.0"]])).remove(0).unwrap();
        for entry in common::targets(pattern) {
            let jobs = [0, 1].map(|mode| (mode, case.inputs()));
            let jobs = jobs.each_ref().map(|(mode, inputs)| Job { program: &case.program, inputs, mode: *mode });
            let [valid, twin] = &sessions.run(&*entry.target, &jobs).unwrap()[..] else { panic!() };
            assert_eq!(valid.as_ref().unwrap().outcome(0).to_string(), "dense<6.0> : tensor<1xf32>");
            assert_eq!(twin, &Err(Failure::RefusedTwin), "{}", entry.label);
        }
    }
}

#[test]
fn a_compiler_that_takes_a_twin_is_caught() {
    let folder = Folder::new();
    plant(
        &folder,
        "from litert_converter.mlir import ir
parse = ir.Module.parse
ir.Module.parse = lambda text: parse(text.replace('f64', 'f32'))",
    );
    folder.write("a.mlir", binary("tfl.mul", "f32", &[["2.0", "3.0"]]));
    let output = folder.run(&["check", "--json", "a.mlir", "-t", "litert/x86_64", "--python", "./python"]).exits(1);
    assert_eq!(output.field("verdict"), ["accepted"]);
}

#[test]
fn errors_at_run_time_are_traps_and_recorded_lacks_are_unsupported() {
    let folder = Folder::new();
    let division = |op| binary(op, "i32", &[["7", "0"], ["7", "2"]]);
    let cases = [
        ("tf/x86_64/kernels", division("tf.FloorDiv"), "agree"),
        ("tf/x86_64/xla", division("tf.FloorDiv"), "unspecified"),
        ("litert/x86_64/reference", division("tfl.div"), "agree"),
        ("tf/x86_64/kernels", binary("tf.Atan2", "f8E5M2", &[["1.0", "0.0"]]), "unsupported"),
        ("tf/x86_64/kernels", binary("tf.Pow", "ui16", &[["2", "3"]]), "unsupported"),
        ("litert/x86_64", binary("tf.Zeta", "f32", &[["2.0", "3.0"]]), "unsupported"),
        ("litert/x86_64", binary("tfl.div", "f64", &[["2.0", "3.0"]]), "unsupported"),
        ("xla/x86_64", binary("tf.Mul", "f32", &[["2.0", "3.0"]]), "unsupported"),
    ];
    folder.write("a.mlir", cases.iter().map(|(target, case, _)| format!("// TARGET: {target}\n{case}")).join(""));
    let output = folder.run(&["check", "--json", "a.mlir"]).exits(2);
    assert_eq!(output.field("verdict"), cases.map(|(.., verdict)| verdict), "{}", output.stdout);
}

#[test]
fn every_recorded_call_runs_on_the_kernels_that_it_was_recorded_from() {
    for (name, target) in [("tensorflow", "tf/x86_64/kernels"), ("litert", "litert/x86_64/reference")] {
        let file = in_repository(&format!("oracle/judge/tests/tensor/programs/{name}.mlir"));
        let verdicts =
            Folder::new().run(&["check", "--json", &file, "-t", target, "--min-judged", "0"]).exits(0).field("verdict");
        assert!(verdicts.len() > 80 && !verdicts.contains(&"unsupported".into()), "{verdicts:?}");
    }
}

const LOOP_AND_BRANCH: &str = r#"
// TARGET: tf/*
// INPUT: dense<3> : tensor<i32>
// INPUT: dense<200> : tensor<i32>
func.func @"\22)\0Aimport os"(%x: tensor<i32>) -> tensor<i32> {
  %limit = "tf.Const"() {value = dense<100> : tensor<i32>, "\22}); os.abort() #" = "\22\22\22\0A\5C"} : () -> tensor<i32>
  %grown = "tf.WhileRegion"(%x) ({
    ^bb0(%a: tensor<i32>):
      %more = "tf.Less"(%a, %limit) {"\22}); os.abort() #" = "\22\22\22\0A\5C"} : (tensor<i32>, tensor<i32>) -> tensor<i1>
      "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
    ^bb0(%a: tensor<i32>):
      %next = "tf.Mul"(%a, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      "tf.Yield"(%next) : (tensor<i32>) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> tensor<i32>
  %same = "tf.Equal"(%grown, %x) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %r = "tf.If"(%same, %grown) {then_branch = @negate, else_branch = @square} : (tensor<i1>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}
func.func private @negate(%x: tensor<i32>) -> tensor<i32> {
  %r = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}
func.func private @square(%x: tensor<i32>) -> tensor<i32> {
  %r = "tf.Square"(%x) : (tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}"#;

const ALL_REDUCE: &str = r#"
// TARGET: xla/x86_64 xla/x86_64/sse4_2
// INPUT: dense<[1, 2]> : tensor<2xi32>
// INPUT: dense<[10, 20]> : tensor<2xi32>
// INPUT: dense<[100, 200]> : tensor<2xi32>
// EXPECT: dense<[101, 202]> : tensor<2xi32>
// INPUT: dense<[1000, 2000]> : tensor<2xi32>
func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
  %r = "mhlo.all_reduce"(%x) ({
    ^bb0(%a: tensor<i32>, %b: tensor<i32>):
      %sum = mhlo.add %a, %b : tensor<i32>
      mhlo.return %sum : tensor<i32>
  }) {replica_groups = dense<[[0, 2], [1, 3]]> : tensor<2x2xi64>} : (tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}"#;

#[test]
fn control_flow_and_collectives_run_and_the_users_text_stays_text() {
    let folder = Folder::new();
    let output =
        folder.write("a.mlir", LOOP_AND_BRANCH).write("b.mlir", ALL_REDUCE).run(&["check", "--json", "."]).exits(0);
    let agreeing = output.records().iter().map(|record| record["checks"]["agree"].clone()).collect_vec();
    assert_eq!(agreeing, [2, 2, 2, 4, 4], "{}", output.stdout);
}

#[test]
fn the_isa_level_and_the_architecture_reach_the_compiler() {
    // Only a level with fused multiply-add makes this differ.
    let folder = Folder::new();
    let case = &in_repository("corpora/legal/xla-41579.mlir");
    let verdict = |target| folder.run(&["check", "--json", case, "-t", target]).exits(0).field("verdict").concat();
    assert_eq!(
        ["xla/x86_64/sse4_2", "xla/x86_64/avx2", "iree/x86_64/x86-64"].map(verdict),
        ["agree", "legal", "agree"]
    );
    assert_eq!(["xla/aarch64", "iree/aarch64"].map(verdict), ["legal"; 2]);
}
