//! The ML targets, against the real compilers. `lockstep setup ml ml-aarch64` installs them; without them these fail.

mod common;

use common::{Folder, Output, in_repository};
use itertools::Itertools;
use lockstep::ml::screen;
use lockstep_interp::{MAX_STEPS, Sampler, Trial, contract};
use lockstep_ir::{Column, Results};
use lockstep_targets::{Failure, Isolation, Job, Sessions, catalog};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The Python of a pinned environment.
fn python(compiler: &str) -> String {
    format!("{}/bin/python", Folder::new().run(&["setup", compiler]).exits(0).stdout.trim())
}

fn run_python(folder: &Folder, compiler: &str, arguments: &[&str]) -> Output {
    let offline = [("JAX_PLATFORMS", "cpu"), ("TPU_SKIP_MDS_QUERY", "1"), ("NO_GCE_CHECK", "true")];
    Output::of(Command::new(python(compiler)).env_clear().envs(offline).current_dir(folder.path("")).args(arguments))
}

/// Writes `./python`: LiteRT's own, which prints as it starts and then runs `patch`, to plant a fault.
fn plant(folder: &Folder, patch: &str) {
    let script = format!("#!/bin/sh\necho noise\nPYTHONPATH=plant exec '{}' \"$@\"\n", python("litert"));
    folder.write("python", script).write("plant/sitecustomize.py", patch);
    std::fs::set_permissions(folder.path("python"), std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// A case of one elementwise op on two `tensor<1xTYPE>`, with these calls.
fn binary(op: &str, ty: &str, calls: &[[&str; 2]]) -> String {
    let (ty, attributes) =
        (format!("tensor<1x{ty}>"), if op.starts_with("tfl") { "{fused_activation_function = \"NONE\"}" } else { "" });
    let inputs = calls.iter().map(|[x, y]| format!("// INPUT: dense<{x}> : {ty}, dense<{y}> : {ty}\n")).join("");
    format!(
        "{inputs}func.func @main(%x: {ty}, %y: {ty}) -> {ty} {{
           %r = \"{op}\"(%x, %y) {attributes} : ({ty}, {ty}) -> {ty}
           return %r : {ty}
         }}\n// -----\n"
    )
}

#[test]
fn reported_bugs_are_findings_and_their_scripts_fail_without_lockstep() {
    // The eighth, tfl-118391, has not been seen on any processor that these tests have run on.
    let names = ["tf/tf-116436", "tf/tf-102043", "tf/tf-118642", "xla/xla-49121", "iree/iree-19996"];
    let names = names.into_iter().chain(["litert/tf-124150", "litert/tfl-45312"]).collect_vec();
    let (folder, cases) =
        (Folder::new(), names.iter().map(|name| in_repository(&format!("corpora/{name}.mlir"))).collect_vec());
    let output = Output::of(folder.command(&["check", "--json", "--out", "out"]).args(cases)).exits(1);
    let ids = output.field("id");
    assert_eq!(ids.iter().unique().count(), names.len(), "{}", output.stdout);
    for (name, id) in names.iter().zip(&ids) {
        let (compiler, script) = (name.split('/').next().unwrap(), format!("out/findings/{id}/reproduce.py"));
        assert!(run_python(&folder, compiler, &[&script]).exits(1).stderr.contains("WRONG: number"), "{name}");
    }
    let findings = ids.iter().map(|id| folder.json(&format!("out/findings/{id}/finding.json"))).collect_vec();
    assert_eq!(findings[0]["compiler_version"], "2.21.0");
    assert_eq!(findings[5]["compiler_version"], "2.4.1 (converter 0.5.0)");
    assert_eq!([5, 6].map(|at| &findings[at]["blame"]["pass"]), ["converter", "kernel"]);

    // The same script passes where the fault is not.
    let script = folder.read(format!("out/findings/{}/reproduce.py", ids[0]));
    folder.write("mended.py", script.replace("PROGRAM, \"grappler\"", "PROGRAM, \"kernels\""));
    run_python(&folder, "tf", &["mended.py"]).exits(0);
}

#[test]
fn legal_differences_are_no_findings_and_name_their_liberties() {
    let records = Folder::new().run(&["check", "--json", &in_repository("corpora/legal")]).exits(0).records();
    let liberties = |name: &str| {
        let own = records.iter().filter(|record| record["file"].as_str().unwrap().contains(name));
        own.map(|record| format!("{} {}", record["verdict"], record["liberties"])).join(" ")
    };
    assert!(liberties("tf-120622").contains("ulp-budget"));
    assert!(liberties("tf-121242").contains("unspecified"));
    assert!(liberties("tf-125396").contains("reduction-order"));
    assert!(liberties("tf-56130").contains("flush-subnormals"));
    assert!(liberties("xla-41579").contains("fused-multiply-add"));
    assert!(records.iter().all(|record| record["verdict"] != "legal" || record["liberties"].is_array()));
}

#[test]
fn a_liberty_that_is_forbidden_makes_a_finding_and_its_script_fails() {
    let (folder, case) = (Folder::new(), &in_repository("corpora/legal/xla-41579.mlir"));
    folder.run(&["check", case, "--forbid", "nan-order"]).exits(0);
    let id =
        folder.run(&["check", case, "--json", "--forbid", "fused-multiply-add", "--out", "out"]).exits(1).field("id");
    run_python(&folder, "xla", &[&format!("out/findings/{}/reproduce.py", id[0])]).exits(1);
    folder.write("lockstep.toml", "forbid = ['fused-multiply-add']").run(&["check", case]).exits(1);
    let stderr = folder.write("lockstep.toml", "forbid = ['left-open']").run(&["check", case]).exits(2).stderr;
    assert!(stderr.contains("lockstep.toml") && stderr.contains("hidden-overflow"), "{stderr}");
}

#[test]
fn the_sweep_measures_errors_and_tells_known_findings_from_new() {
    let folder = Folder::new();
    let sweep = ["sweep", "--json", "-t", "tf/x86_64/kernels", "--op", "tf.{Tanh,Round}", "--type", "{f16,i32}"];
    let rows = folder.run(&sweep).exits(0).records();
    let row = |op: &str, ty: &str| rows.iter().find(|row| row["op"] == op && row["type"] == ty).unwrap();
    assert!(row("tf.Tanh", "f16")["checks"].as_u64() > Some(65_536) && row("tf.Tanh", "f16")["worst_ulps"] == 1);
    assert_eq!(row("tf.Round", "i32")["findings"][0], "tf-round-integers");
    Output::of(folder.write("none.toml", "version = 1").command(&sweep).args(["--known", "none.toml"])).exits(1);
}

#[test]
fn generated_lists_variables_and_collectives_run() {
    let kinds = [
        ("tf/x86_64/{kernels,grappler}", "tf.{TensorListStack,ReadVariableOp}", 4),
        ("litert/x86_64/reference", "tfl.read_variable", 1),
        ("xla/x86_64", "stablehlo.{all_*,reduce_scatter,collective_permute}", 5),
    ];
    for (target, ops, count) in kinds {
        let output = Folder::new().run(&["sweep", "--json", "-t", target, "--op", ops, "--type", "i32"]).exits(0);
        assert_eq!(output.field("verdict"), vec!["agree"; count], "{}", output.stdout);
    }
}

#[test]
fn a_finding_on_replicas_keeps_the_input_of_each() {
    let folder = Folder::new();
    let mend = ("%r = \"mhlo.all_reduce\"(%x)", "%y = mhlo.popcnt %x : tensor<2xi4>\n%r = \"mhlo.all_reduce\"(%y)");
    let case = ALL_REDUCE.replace("i32", "i4").replace(mend.0, mend.1);
    let inputs = ["1", "2", "3", "-8"].map(|x| format!("// INPUT: dense<{x}> : tensor<2xi4>\n")).concat();
    folder.write("a.mlir", inputs + &case[case.find("func.func").unwrap()..]);
    let id =
        folder.run(&["check", "--json", "a.mlir", "-t", "xla/x86_64", "--out", "out"]).exits(1).field("id").remove(0);
    assert_eq!(folder.read(format!("out/findings/{id}/case.mlir")).matches("// INPUT").count(), 4);
    run_python(&folder, "xla", &[&format!("out/findings/{id}/reproduce.py")]).exits(1);
}

#[test]
fn the_litert_fuzz_target_runs_programs_and_passes_over_known_issues() {
    let targets = catalog::matching(&catalog::all(&Default::default()), "litert/x86_64/*").unwrap();
    let bytes = |seed| {
        std::iter::repeat_with({
            let mut rng = fastrand::Rng::with_seed(seed);
            move || rng.u8(..)
        })
        .take(300)
        .collect_vec()
    };
    let mut strict = lockstep::harness::Harness::new(targets.clone(), Default::default());
    let failing = (0..400).map(bytes).find(|bytes| strict.check(bytes).unwrap().is_some()).unwrap();
    let mut lenient = lockstep::harness::Harness::new(targets, lockstep::built_in_known_issues());
    assert_eq!(lenient.check(&failing).unwrap().map(|finding| finding.case), None);
}

#[test]
fn ill_typed_programs_are_refused_by_lockstep_and_by_each_compiler() {
    for name in ["mixed-mul", "mixed-tf-mul"] {
        let stderr =
            Folder::new().run(&["check", &in_repository(&format!("corpora/invalid/{name}.invalid"))]).exits(2).stderr;
        assert!([":3: error", "f32", "f64"].iter().all(|part| stderr.contains(part)), "{stderr}");
    }
    let (all, mut sessions) = (catalog::all(&Default::default()), Sessions::new(&Isolation::None));
    let products = [("tf/*", "tf.Mul"), ("litert/x86_64", "tf.Mul"), ("litert/x86_64", "tfl.mul")];
    for (pattern, op) in products.into_iter().chain([("{xla,iree}/x86_64", "stablehlo.multiply")]) {
        let case = lockstep_interp::parse(&binary(op, "f32", &[["2.0", "3.0"]])).remove(0).unwrap();
        for entry in catalog::matching(&all, pattern).unwrap() {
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

/// Misbehaves on the inputs 13, 14 and 15.
const MISBEHAVE: &str = "
import os, pathlib
from ai_edge_litert.interpreter import Interpreter
set_tensor = Interpreter.set_tensor
def misbehave(self, index, value):
    if value[0] == 13:
        os.abort()
    if value[0] == 14:
        pathlib.Path('pid.new').write_text(str(os.getpid()))
        os.rename('pid.new', 'pid')
        while True:
            pass
    if value[0] == 15:
        os.write(1, b'noise' * 100000)
        print(os.read(0, 10))
    set_tensor(self, index, value)
Interpreter.set_tensor = misbehave";

#[test]
fn a_worker_that_aborts_hangs_or_prints_costs_one_case() {
    let folder = Folder::new();
    plant(&folder, MISBEHAVE);
    folder.write("a.mlir", ["1", "13", "2", "14", "15", "3"].map(|x| binary("tfl.add", "i32", &[[x, "1"]])).concat());
    let output = folder.run(&["check", "--json", "a.mlir", "-t", "litert/x86_64", "--python", "./python"]).exits(1);
    assert_eq!(output.field("verdict"), ["agree", "crash", "agree", "timeout", "agree", "agree"]);
    assert_eq!(output.field("message")[0], "runtime: killed by signal 6");
}

#[test]
fn a_worker_dies_with_its_parent() {
    let eventually = |holds: &dyn Fn() -> bool| {
        let started = Instant::now();
        while !holds() {
            assert!(started.elapsed() < Duration::from_secs(120));
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    let folder = Folder::new();
    plant(&folder, MISBEHAVE);
    folder.write("a.mlir", binary("tfl.add", "i32", &[["14", "1"]]));
    let mut command = folder.command(&["check", "a.mlir", "-t", "litert/x86_64", "--python", "./python"]);
    let mut parent = command.stdout(Stdio::null()).spawn().unwrap();
    eventually(&|| folder.path("pid").exists());
    parent.kill().and_then(|()| parent.wait()).unwrap();
    let status = format!("/proc/{}/status", folder.read("pid"));
    eventually(&|| std::fs::read_to_string(&status).map_or(true, |status| status.contains("zombie")));
}

#[test]
fn readiness_is_told_without_importing_a_compiler() {
    let folder = Folder::new();
    let output = Output::of(folder.command(&["targets", "-t", "tf/*"]).env("LOCKSTEP_CACHE", "none")).exits(2);
    assert!(output.stdout.contains("lockstep setup ml"), "{}", output.stdout);

    // A build that cannot be imported is listed, and fails only when it is used, through no fault of a compiler.
    plant(&folder, "");
    folder.write("plant/tensorflow.py", "raise ImportError('a broken build')");
    let listed = folder.run(&["targets", "--json", "-t", "{tf,xla}/x86_64", "--python", "./python"]);
    assert_eq!(listed.field("verdict"), ["ready", "unsupported"]);
    assert_eq!(listed.field("message"), ["./python has no module jax"]);
    folder.write("a.mlir", binary("tf.Mul", "f32", &[["2.0", "3.0"]]));
    let stderr = folder.run(&["check", "a.mlir", "-t", "tf/x86_64", "--python", "./python"]).exits(2).stderr;
    assert!(stderr.contains("cannot load tensorflow") && stderr.contains("a broken build"), "{stderr}");
}

#[test]
fn errors_at_run_time_are_traps_and_admitted_lacks_are_unsupported() {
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
    let output = folder.run(&["check", "--json", "a.mlir"]).exits(0);
    assert_eq!(output.field("verdict"), cases.map(|(.., verdict)| verdict), "{}", output.stdout);
}

#[test]
fn every_recorded_call_runs_on_the_kernels_that_it_was_recorded_from() {
    for (name, target) in [("tensorflow", "tf/x86_64/kernels"), ("litert", "litert/x86_64/reference")] {
        let file = in_repository(&format!("oracle/interp/tests/tensor/programs/{name}.mlir"));
        let verdicts = Folder::new().run(&["check", "--json", &file, "-t", target]).exits(0).field("verdict");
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
    let (folder, case) = (Folder::new(), &in_repository("corpora/legal/xla-41579.mlir"));
    let verdict = |target| folder.run(&["check", "--json", case, "-t", target]).exits(0).field("verdict").concat();
    assert_eq!(
        ["xla/x86_64/sse4_2", "xla/x86_64/avx2", "iree/x86_64/x86-64"].map(verdict),
        ["agree", "legal", "agree"]
    );
    assert_eq!(["xla/aarch64", "iree/aarch64"].map(verdict), ["legal"; 2]);
}

/// Turns the RELU6 of the twelfth op into a clamp from -1 to 1, behind Lockstep's back.
const WRONG_ACTIVATION: &str = "
import flatbuffers
from ai_edge_litert import interpreter, schema_py_generated as schema
start = interpreter.Interpreter.__init__
def wrongly(self, model_content, **options):
    model = schema.ModelT.InitFromPackedBuf(model_content, 0)
    layer = model.subgraphs[0].operators[11].builtinOptions
    assert layer.fusedActivationFunction == schema.ActivationFunctionType.RELU6
    layer.fusedActivationFunction = schema.ActivationFunctionType.RELU_N1_TO_1
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b'TFL3')
    start(self, model_content=bytes(builder.Output()), **options)
interpreter.Interpreter.__init__ = wrongly";

#[test]
fn mobilenet_is_judged_op_by_op_on_both_architectures_and_a_wrong_op_is_named() {
    let folder = Folder::new();
    run_python(&folder, "tf", &[&in_repository("scripts/mobilenet.py"), ".", "--size=64", "--width=0.35"]).exits(0);
    let models = ["check", "--json", "float.tflite", "int8.tflite"];
    let messages = Output::of(folder.command(&models).args(["-t", "litert/*"])).exits(0).field("message");
    assert_eq!(messages, ["65 of 65 ops judged on the runtime's own inputs, 0 wrong"; 12]);

    plant(&folder, WRONG_ACTIVATION);
    let output = Output::of(folder.command(&models).args(["-t", "litert/x86_64", "--python", "./python"])).exits(1);
    assert_eq!(output.field("verdict"), ["mismatch"; 2]);
    for message in output.field("message") {
        assert!(message.starts_with("the first wrong op is op 12, tfl.depthwise_conv_2d"), "{message}");
        assert!(message.contains("block_3_depthwise") && message.ends_with(" 1 wrong"), "{message}");
    }
}

const GRAPH: &str = r#"
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 64 } } } } }
node { name: "axis" op: "Const" attr { key: "dtype" value { type: DT_INT32 } }
       attr { key: "value" value { tensor { dtype: DT_INT32 tensor_shape {} int_val: 0 } } } }
node { name: "relu" op: "Relu" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "least" op: "ArgMin" input: "relu" input: "axis" attr { key: "T" value { type: DT_FLOAT } } }"#;

#[test]
fn a_graph_is_judged_as_a_whole_too_and_a_bad_model_is_refused() {
    let (folder, bad) = (Folder::new(), ["bad.pb", "bad.pbtxt", "bad.tflite", "cut.tflite"]);
    bad.iter().for_each(|name| _ = folder.write(name, "junk"));
    folder.write("graph.pbtxt", GRAPH).write("cut.tflite", b"\x1c\0\0\0TFL3");
    let output = Output::of(folder.command(&["check", "--json", "graph.pbtxt"]).args(bad)).exits(2);
    assert_eq!(output.field("verdict"), [&["agree", "mismatch", "agree"][..], &["invalid"; 4]].concat());
    assert!(output.field("message")[1].ends_with("0 wrong\nthe model as a whole: mismatch"), "{}", output.stdout);
    assert!(bad.iter().all(|name| output.stderr.contains(&format!("{name}: error: "))), "{}", output.stderr);
}

#[test]
fn the_screen_acquits_only_what_the_contract_allows() {
    let quantized = |storage, step| format!("!quant.uniform<{storage}:f32, {step}>");
    let int8 =
        [("i8", "0.03:5"), ("i8", "0.02"), ("i32", "0.0006"), ("i8", "0.3:-9")].map(|(ty, step)| quantized(ty, step));
    for [x, weights, bias, y] in [["f32"; 4].map(String::from), int8] {
        let bias = format!("tensor<4x{bias}>");
        let (x, weights, y) =
            (format!("tensor<2x3x{x}>"), format!("tensor<4x3x{weights}>"), format!("tensor<2x4x{y}>"));
        let text = format!(
            r#"func.func @main(%x: {x}, %w: {weights}) -> {y} {{
              %b = "tfl.pseudo_const"() {{value = dense<{}> : {bias}}} : () -> {bias}
              %y = "tfl.fully_connected"(%x, %w, %b) {{fused_activation_function = "RELU"}} : ({x}, {weights}, {bias}) -> {y}
              return %y : {y}
            }}"#,
            if x.contains("quant") { "700" } else { "0.7" }
        );
        let program = lockstep_interp::parse(&text).remove(0).unwrap().program;
        let inputs = Sampler::new(1).trial(&program, &contract::LITERT, 1).unwrap().inputs;
        let trial = Trial::new(program, inputs, &contract::LITERT, MAX_STEPS).unwrap();
        let (right, mut acquitted, mut wrong) = (&trial.expected.values.columns[0], 0, 0);
        for (at, offset) in (0..8).cartesian_product((-40..=40_i128).filter(|&offset| offset != 0)) {
            let moved = right
                .words
                .iter()
                .enumerate()
                .map(|(index, bits)| bits.wrapping_add_signed(if index == at { offset } else { 0 }));
            let mut actual: Results = trial.expected.clone();
            actual.values.columns[0] = Column::new(&right.ty, moved);
            let is_wrong = trial.judge(&actual).verdict.is_finding();
            let is_acquitted = screen::acquit(&trial, &actual.values.columns[0], &contract::LITERT).is_some();
            assert!(!(is_wrong && is_acquitted), "element {at} of {y}, moved by {offset}");
            (acquitted, wrong) = (acquitted + u32::from(is_acquitted), wrong + u32::from(is_wrong));
        }
        assert!(acquitted > 0 && wrong > 0, "{y}: {acquitted} acquitted, {wrong} wrong");
    }
}

const REWRITTEN: &str = r#"
func.func @twice_negated(%x: tensor<8xf32>) -> tensor<8xf32> {
  %a = "tf.Neg"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %b = "tf.Neg"(%a) : (tensor<8xf32>) -> tensor<8xf32>
  return %b : tensor<8xf32>
}
func.func @not_less(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xi1> {
  %a = "tf.Less"(%x, %y) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
  %b = "tf.LogicalNot"(%a) : (tensor<8xi1>) -> tensor<8xi1>
  return %b : tensor<8xi1>
}
func.func @fused(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %a = "tfl.add"(%x, %y) {fused_activation_function = "NONE"} : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %b = "tfl.relu"(%a) : (tensor<8xf32>) -> tensor<8xf32>
  return %b : tensor<8xf32>
}"#;

#[test]
fn a_real_pass_is_held_to_the_meaning_of_its_input() {
    let folder = Folder::new();
    let check = |arguments: &[&str]| {
        Output::of(folder.write("a.mlir", REWRITTEN).command(&["check", "--json", "a.mlir"]).args(arguments))
    };
    // `not (x < y)` becomes `x >= y`, which differs on NaN.
    let output = check(&["--pass", "canonicalize"]).exits(1);
    assert_eq!(output.field("verdict"), ["agree", "mismatch", "agree"]);
    assert_eq!(output.field("target"), ["tf", "tf", "litert"]);
    assert!(output.field("case")[0].contains("tf.GreaterEqual"));
    assert_eq!(output.field("message")[1], "the passes changed nothing");

    let fused = check(&["--pass", "tfl-optimize", "-t", "litert/x86_64"]).records().remove(2);
    assert!(fused["checks"]["agree"].as_u64() > Some(0) && fused["message"].is_null(), "{fused}");
    assert!(check(&["--pass", "nothing", "-t", "litert/x86_64"]).exits(2).stderr.contains("'nothing' does not refer"));
}
