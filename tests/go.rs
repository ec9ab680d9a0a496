//! The real Go compiler: the corpus on the releases that it names, spellings, twins and reproducers.

mod common;

use common::{Folder, Output, in_repository};
use itertools::Itertools;
use lockstep_go::install::PINNED;
use std::process::Command;

/// The GOROOT of a release, which is installed if it is not there.
fn goroot(version: &str) -> String {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    Folder::new().run(&["setup", &format!("go@{version}")]).exits(0).stdout.trim().into()
}

fn pinned() -> String {
    goroot(PINNED)
}

/// Runs a finding's command line as its reader would, with nothing of Lockstep's but the Go tree and its build cache.
fn run_reproducer(folder: &Folder, id: &str, goroot: &str) -> Output {
    let finding = folder.json(&format!("out/findings/{id}/finding.json"));
    let mut command = Command::new("sh");
    command
        .args(["-c", finding["reproducer"]["command"].as_str().unwrap()])
        .current_dir(folder.path(&format!("out/findings/{id}")));
    command
        .env("PATH", format!("{goroot}/bin:{}", std::env::var("PATH").unwrap()))
        .env_remove("GOROOT")
        .env("CGO_ENABLED", "0");
    Output::of(command.env("GOCACHE", lockstep_targets::cache::root().unwrap().join("go-build")))
}

/// The case is a finding on that release, under its own name in the list of known issues, and its `main.go` fails.
fn assert_reproduces(name: &str, version: &str) {
    let folder = Folder::new();
    let goroot = &goroot(version);
    let case = &in_repository(&format!("corpora/go/{name}.mlir"));
    let id = folder.run(&["check", "--json", "--goroot", goroot, "--out", "out", case]).exits(1).field("id").remove(0);
    let output = run_reproducer(&folder, &id, goroot).exits(1);
    assert!(
        output.stdout.starts_with("got ") && output.stdout.contains(" want "),
        "{name}: {}{}",
        output.stdout,
        output.stderr
    );
    assert_eq!(folder.run(&["replay", "--json", "--goroot", goroot, case]).exits(0).field("id"), [name]);
}

#[test]
fn the_reported_bugs_of_the_pinned_release_are_findings() {
    for name in ["79182", "56600", "int8shift", "79964", "80577", "81842", "80520"] {
        assert_reproduces(name, PINNED);
    }
}

#[test]
fn a_reproducer_is_as_short_as_a_person_would_write_it() {
    let folder = Folder::new();
    let case = in_repository("corpora/go/79182.mlir");
    let id =
        folder.run(&["check", "--json", "--goroot", &pinned(), "--out", "out", &case]).exits(1).field("id").remove(0);
    let text = folder.read(format!("out/findings/{id}/main.go"));
    assert!(["return (x0 + x0) << 31", "got := f(1)", "if got != want {"].iter().all(|it| text.contains(it)), "{text}");
    assert_eq!(folder.json(&format!("out/findings/{id}/finding.json"))["rank"], "ordinary");
}

#[test]
fn fixed_bugs_are_findings_on_old_releases_only() {
    for (name, version) in [("48807", "1.16.5"), ("50854", "1.16.5"), ("53600", "1.16.5"), ("59367", "1.20.1")] {
        assert_reproduces(name, version);
        Folder::new()
            .run(&["check", "--goroot", &pinned(), &in_repository(&format!("corpora/go/{name}.mlir"))])
            .exits(0);
    }
}

#[test]
fn faults_of_memory_and_of_range_loops_are_findings_on_an_old_release_only() {
    let cases = ["54467", "40367"].map(|name| in_repository(&format!("corpora/go/{name}.mlir")));
    let check = |version| Folder::new().run(&["check", "--json", "--goroot", &goroot(version), &cases[0], &cases[1]]);
    assert_eq!(check("1.13.10").exits(1).field("verdict"), ["mismatch", "crash"]);
    assert_eq!(check(PINNED).exits(0).field("verdict"), ["agree"; 2]);
}

#[test]
fn failures_that_one_pass_brings_about_are_one_finding() {
    let (folder, case) = (Folder::new(), in_repository("tests/cases/go-branchelim.mlir"));
    let arguments = ["replay", "--json", "-t", "go/arm64", "--goroot", &goroot("1.13.10"), "--out", "out", &case];
    let ids = folder.run(&arguments).exits(1).field("id");
    assert_eq!(ids, [ids[0].clone(), ids[0].clone()]);
    assert_eq!(folder.json(&format!("out/findings/{}/finding.json", ids[0]))["cured_without"], "branchelim");
}

/// Go 1.13.10 drops the exit of this loop, as in 40367.
const ENDLESS: &str = "
// INPUT: 7 : i64
func.func @main(%x: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %square = arith.muli %x, %x : i64
  scf.for %i = %zero to %one step %one : i64 {
    %next = arith.addi %i, %one : i64
    %never = arith.cmpi slt, %next, %one : i64
    scf.if %never {
      %trap = arith.divsi %i, %zero : i64
    }
  }
  return %square : i64
}";

#[test]
fn haste_gives_up_early_on_a_hang_and_not_on_a_program_that_ends() {
    use lockstep::compare::compare;
    use lockstep_judge::{Trial, Verdict};
    use lockstep_targets::{Sessions, stop};
    let target = common::targets_with(&[("goroot", goroot("1.13.10").into())], "go/amd64/v1").remove(0).target;
    let mode = target.modes().iter().position(|it| it.contains("constants=untyped")).unwrap();
    let mut sessions = Sessions::new(&lockstep::Isolation::None);
    let mut verdict = |text: &str| {
        let case = lockstep_interp::parse(text).remove(0).unwrap();
        let trial = Trial::new(case.program.clone(), case.inputs(), &lockstep_go::CONTRACT, 100).unwrap();
        compare(&mut sessions, &*target, &[(&trial, mode)]).unwrap()[0].verdict()
    };
    assert_eq!(stop::hastily(|| verdict(ENDLESS)), (Verdict::Timeout, 1));
    assert_eq!(stop::hastily(|| verdict(&ENDLESS.replace("slt", "sgt"))), (Verdict::Agree, 0));
}

#[test]
fn the_whole_corpus_shows_only_known_issues_and_every_live_one() {
    let output = Folder::new().run(&["replay", "--json", "--goroot", &pinned(), &in_repository("corpora")]).exits(0);
    // A few cases need a newer emulator or processor than every machine has.
    let is_beyond_this_machine = |text: &str| text.contains("it needs qemu") || text.contains("lacks its AVX-512");
    for record in output.records().iter().filter(|it| it["verdict"] == "unsupported") {
        assert!(record["message"].as_str().is_some_and(is_beyond_this_machine), "{record}");
    }
    let seen = output.field("id");
    let fixed = ["48807", "50854", "53600", "59367", "54467", "40367"];
    let later = ["amd64-folded-comparison-moved", "amd64-compared-load-spilled-narrow"];
    let listed = lockstep::built_in_known_issues().issues.into_iter();
    // Many issues of the other compilers are of earlier or later releases, so their entries say which.
    let others = [common::targets("{tf,xla}/x86_64/*"), common::targets("llvm/*")].concat();
    let is_of_another_release = |issue: &lockstep::known::Issue| {
        others.iter().cartesian_product(["0", "999"]).any(|(entry, release)| issue.applies_to(&entry.name, release))
            && !others.iter().any(|entry| issue.applies_to(&entry.name, &entry.target.version()))
    };
    let listed =
        listed.filter(|issue| issue.only_with.is_none() && !is_of_another_release(issue)).map(|issue| issue.id);
    assert_eq!(listed.filter(|id| !seen.contains(id)).unique().collect_vec(), [&fixed[..], &later].concat());
}

const PANICS_AND_LIBRARIES: &str = "
// INPUT: 7 : i64, 0 : i64, 1 : i8
// INPUT: 7 : i64, 2 : i64, -1 : i8
// INPUT: 7 : i64, 2 : i64, 1 : i8
// INPUT: 2 : i64, 2 : i64, 1 : i8
func.func @main(%x: i64, %y: i64, %n: i8) -> i64 {
  %quotient = arith.divsi %x, %y : i64
  %shifted = \"lockstep.shl\"(%quotient, %n) {signed_count} : (i64, i8) -> i64
  %index = arith.index_cast %shifted : i64 to index
  %cells = memref.alloca() : memref<4xi64>
  %r = memref.load %cells[%index] : memref<4xi64>
  return %r : i64
}
// -----
func.func @cosh(%x: f32, %z: complex<f64>) -> (f32, complex<f64>) {
  %c = math.cosh %x : f32
  %square = complex.mul %z, %z : complex<f64>
  return %c, %square : f32, complex<f64>
}
";

#[test]
fn panics_are_results_on_either_byte_order_and_on_webassembly() {
    let folder = Folder::new();
    let output = folder
        .write("a.mlir", PANICS_AND_LIBRARIES)
        .run(&["check", "--json", "--goroot", &pinned(), "-t", "go/mips", "-t", "go/wasip1", "a.mlir"])
        .exits(0);
    assert_eq!(output.field("verdict"), ["agree", "agree", "legal", "legal"]);
}

#[test]
fn the_sign_of_a_nan_is_copied_where_a_conversion_would_lose_it() {
    let case = "// INPUT: 2.0 : f32, 0xFFC18199 : f32
        // EXPECT: -2.0 : f32
        func.func @main(%x: f32, %y: f32) -> f32 { %r = math.copysign %x, %y : f32  return %r : f32 }";
    let arguments = ["check", "--json", "--goroot", &pinned(), "-t", "go/mips", "a.mlir"];
    assert_eq!(Folder::new().write("a.mlir", case).run(&arguments).exits(0).field("verdict"), ["agree"]);
}

#[test]
fn a_sum_may_take_a_logarithm_unrounded_but_not_a_wrong_one() {
    let folder = Folder::new();
    let case = &in_repository("tests/cases/go-log10-sum.mlir");
    assert_eq!(folder.run(&["check", "--json", "--goroot", &pinned(), case]).exits(0).field("verdict"), ["legal"; 2]);
    let wrong =
        std::fs::read_to_string(case).unwrap().replace("EXPECT: 0.19033169817029139", "EXPECT: 0.1903316981703");
    folder.write("a.mlir", wrong).run(&["eval", "a.mlir"]).exits(1);
}

#[test]
fn big_numbers_and_curves_agree() {
    let folder = Folder::new();
    let function = |(name, operands, result): (&str, &[usize], usize)| {
        let [names, types] = [false, true].map(|typed| {
            operands
                .iter()
                .enumerate()
                .map(|(at, limbs)| if typed { format!("vector<{limbs}xi64>") } else { format!("%{at}") })
                .collect_vec()
        });
        let parameters = names.iter().zip(&types).map(|(name, ty)| format!("{name}: {ty}")).join(", ");
        let result = format!("vector<{result}xi64>");
        format!(
            "func.func @{name}({parameters}) -> {result} {{ %r = lockstep.{name} {} : ({}) -> {result} return %r : {result} }}\n",
            names.join(", "),
            types.join(", ")
        )
    };
    let ops: [(&str, &[usize], usize); 9] = [
        ("big_mul", &[48, 48], 96),
        ("big_div", &[8, 4], 8),
        ("big_mod", &[8, 4], 4),
        ("big_exp", &[4, 3, 4], 4),
        ("big_mod_inverse", &[4, 4], 4),
        ("p224_mul", &[4, 4], 8),
        ("p256_add", &[4, 4], 8),
        ("p384_base_mul", &[6], 12),
        ("p521_base_mul", &[9], 18),
    ];
    let output = folder
        .write("a.mlir", ops.map(function).concat())
        .run(&["check", "--json", "--goroot", &pinned(), "-t", "go/amd64", "a.mlir"])
        .exits(0);
    assert_eq!(output.field("verdict"), ["agree"; 9]);
}

#[test]
fn every_spelling_of_generated_programs_is_valid_go() {
    for version in ["1.16.5", PINNED] {
        let folder = Folder::new();
        let output = folder.run(&[
            "fuzz",
            "--json",
            "--goroot",
            &goroot(version),
            "-t",
            "go/amd64",
            "--programs",
            "2000",
            "--seed",
            "1",
        ]);
        let verdicts = &folder.json("lockstep-out/summary.json")["targets"][0]["programs"];
        assert!(verdicts["agree"].as_u64().unwrap() > 1_500, "{verdicts}");
        assert!(
            ["rejected", "accepted", "unsupported", "timeout"].iter().all(|verdict| verdicts[verdict].is_null()),
            "{}",
            output.stdout
        );
    }
}

/// A Go tree whose compiler first runs a script on the source, to stand in for a faulty front end.
fn tampered(folder: &Folder, script: &str) -> String {
    let real = pinned();
    let root = folder.path("go").display().to_string();
    let tools = Output::of(Command::new(format!("{real}/bin/go")).args(["env", "GOTOOLDIR"])).stdout.trim().to_owned();
    folder.write(
        "go/bin/go",
        format!(
            "#!/bin/sh\n[ \"$1\" = env ] && printf '%s\\n' '{real}' '{root}/tools' || exec '{real}/bin/go' \"$@\"\n"
        ),
    );
    folder.write(
        "go/tools/compile",
        format!("#!/bin/sh\nexport PATH=/usr/bin:/bin\n{script}\nexec '{tools}/compile' \"$@\"\n"),
    );
    std::os::unix::fs::symlink(format!("{tools}/link"), folder.path("go/tools/link")).unwrap();
    Output::of(Command::new("chmod").args(["-R", "+x", &root])).exits(0);
    root
}

const PRODUCTS: &str =
    "// TARGET: go/amd64\nfunc.func @main(%x: f64, %y: f64) -> f64 { %r = arith.mulf %x, %y : f64 return %r : f64 }";

#[test]
fn a_compiler_that_takes_an_ill_typed_twin_is_caught() {
    let folder = Folder::new();
    let goroot = tampered(&folder, "sed -i 's/float32(/float64(/' main.go");
    assert_eq!(
        folder
            .write("a.mlir", PRODUCTS)
            .run(&["check", "--json", "--goroot", &goroot, "a.mlir"])
            .exits(1)
            .field("verdict"),
        ["accepted"]
    );
}

#[test]
fn a_build_that_fails_is_split_down_to_the_guilty_program() {
    let folder = Folder::new();
    let goroot =
        tampered(&folder, "if grep -q 'math.Cbrt' main.go; then echo 'main.go:1:1: no cube roots' >&2; exit 2; fi");
    let output = folder
        .run(&["fuzz", "--json", "--goroot", &goroot, "-t", "go/amd64", "--programs", "600", "--seed", "1"])
        .exits(1);
    let rejected = output.records().into_iter().filter(|record| record["verdict"] == "rejected").collect_vec();
    assert!(rejected.len() == 1 && rejected[0]["case"].as_str().unwrap().contains("math.cbrt"), "{}", output.stdout);
    assert!(folder.json("lockstep-out/summary.json")["targets"][0]["programs"]["agree"].as_u64().unwrap() > 450);
}

#[test]
fn setup_says_what_to_do_without_a_conda_tool() {
    let folder = Folder::new();
    let output =
        Output::of(folder.command(&["setup", "go@1.22.5"]).env("PATH", "").env("LOCKSTEP_CACHE", "cache")).exits(2);
    assert!(output.stderr.contains("micromamba") && output.stderr.contains("--goroot"), "{}", output.stderr);
    assert!(folder.run(&["setup", "go@../x"]).exits(2).stderr.contains("not a Go version"));
}

#[test]
fn no_product_is_fused_through_an_op_that_returns_its_operand() {
    let case = |op| {
        format!(
            "// INPUT: 1.1 : f32, 1.3 : f32
            func.func @main(%x: f32, %y: f32) -> f32 {{
              %product = arith.mulf %x, %y : f32
              %same = {op}
              %r = arith.subf %same, %same : f32
              return %r : f32
            }}"
        )
    };
    let text = ["arith.minnumf %product, %product : f32", "arith.bitcast %product : f32 to f32"].map(case);
    let folder = Folder::new();
    let output = folder.write("a.mlir", text.join("\n// -----\n")).run(&[
        "check",
        "--json",
        "--goroot",
        &pinned(),
        "-t",
        "go/ppc64le",
        "a.mlir",
    ]);
    assert_eq!(output.exits(0).field("verdict"), ["agree", "agree"]);
}

#[test]
fn a_loop_from_an_open_value_may_run_on() {
    use lockstep::compare::Comparison;
    use lockstep_judge::{Trial, Verdict};
    let case = "func.func @main(%x: f64) -> i64 {
          %start = arith.fptosi %x : f64 to i64
          %one = arith.constant 1 : i64
          %r = scf.for %i = %start to %one step %one iter_args(%a = %start) -> (i64) : i64 {
            %next = arith.muli %a, %a : i64
            scf.yield %next : i64
          }
          return %r : i64
        }";
    let case = lockstep_interp::parse(case).remove(0).unwrap();
    let verdict = |input: &str| {
        let inputs = lockstep_ir::Table::from_rows(case.program.entry().parameters(), &[[input.parse().unwrap()]]);
        let trial = Trial::new(case.program.clone(), inputs, &lockstep_go::CONTRACT, 100).unwrap();
        Comparison::new(&trial, 0, Err(lockstep_targets::Failure::Timeout)).verdict()
    };
    assert_eq!(["1.0e30 : f64", "-3.0 : f64"].map(verdict), [Verdict::Unsupported, Verdict::Timeout]);
}
