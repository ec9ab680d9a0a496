//! Compilers that users define in `lockstep.toml`, and `--baseline`.

mod common;

use common::{Folder, Output, goroot, in_repository};
use std::process::Command;

const QUOTIENT: &str = "// INPUT: -7 : i32, 2 : i32
func.func @main(%x: i32, %y: i32) -> i32 { %r = arith.divsi %x, %y : i32 return %r : i32 }";

fn with_examples() -> Folder {
    let folder = Folder::new();
    folder.write("lockstep.toml", std::fs::read(in_repository("docs/examples/lockstep.toml")).unwrap());
    folder
}

/// A table for GCC with its assembly edited.
fn edited_gcc(name: &str, edit: &str) -> String {
    let script = format!(r#"gcc -O1 -S "$0" -o - | sed -E "{edit}" | gcc -x assembler - -o "$1" -lm"#);
    format!("[target.'{name}']\nlanguage = 'c'\nbuild = ['sh', '-c', '{script}', '{{source}}', '{{output}}']\n")
}

/// These clear the upper half of the dividend and divide without a sign.
const UNSIGNED: &str = "s/cltd/xorl %edx, %edx/; s/idivl/divl/";
const UNSIGNED_LONG: &str = "s/cqto/xorl %edx, %edx/; s/idivq/divq/";

#[track_caller]
fn assert_quiet(folder: &Folder, target: &str, programs: &str) {
    folder.run(&["fuzz", "-t", target, "--programs", programs, "--seed", "1"]).exits(0);
    let summary = folder.json("lockstep-out/summary.json");
    assert!(summary["checks"].as_u64().unwrap() > 10 * programs.parse::<u64>().unwrap(), "{summary}");
}

#[test]
fn each_example_is_tested_without_an_alarm() {
    let folder = with_examples();
    let settings: toml::Table = folder.read("lockstep.toml").parse().unwrap();
    for target in settings["target"].as_table().unwrap().keys() {
        assert_quiet(&folder, target, "300");
    }
}

#[test]
fn the_c_has_no_undefined_behaviour() {
    let flags = "'-std=c11', '-fsanitize=undefined,float-cast-overflow', '-fno-sanitize-recover'";
    let table = format!(
        "[target.'checked/x86_64']\nlanguage = 'c'\nextensions = ['builtins', 'int128', 'vectors']
        build = ['gcc', {flags}, '{{source}}', '-o', '{{output}}', '-lm']"
    );
    assert_quiet(Folder::new().write("lockstep.toml", table), "checked/*", "600");
}

#[test]
fn plain_c_needs_no_extension() {
    let table = "[target.'iso/x86_64']\nlanguage = 'C'
        build = ['gcc', '-std=c11', '-pedantic-errors', '{source}', '-o', '{output}', '-lm']";
    assert_quiet(Folder::new().write("lockstep.toml", table), "iso/*", "300");
}

#[test]
fn a_compiler_of_go_can_be_defined() {
    let table = format!(
        "[target.'gc/amd64']\nlanguage = 'go'\nbuild = ['{}/bin/go', 'build', '-o', '{{output}}', '{{source}}']",
        goroot()
    );
    assert_quiet(Folder::new().write("lockstep.toml", table), "gc/*", "40");
}

#[test]
fn a_wrong_division_is_found_reduced_reproduced_and_accepted() {
    let folder = Folder::new();
    folder.write("lockstep.toml", edited_gcc("bad/x86_64", UNSIGNED));
    let fuzz = ["fuzz", "-t", "bad/*", "--programs", "400", "--seed", "1", "--json"];
    let ids = folder.run(&fuzz).exits(1).field("id");
    let found = format!("lockstep-out/findings/{}", ids[0]);
    let case = folder.read(format!("{found}/case.mlir"));
    assert!(case.contains("divsi ") || case.contains("remsi "), "{case}");

    let run = |build: &str| {
        let script = format!("{build} && ./program");
        Output::of(Command::new("sh").args(["-c", &script]).current_dir(folder.path(&found)))
    };
    run("gcc -O1 case.c -o program -lm").exits(0);
    let edited = format!("gcc -O1 -S case.c -o - | sed -E '{UNSIGNED}' | gcc -x assembler - -o program -lm");
    assert!(run(&edited).exits(1).stdout.contains("want"));

    for id in &ids {
        folder.run(&["accept", &format!("lockstep-out/findings/{id}"), "--reason", "It is planted."]).exits(0);
    }
    folder.run(&["replay", "corpora"]).exits(0);
}

#[test]
fn a_broken_command_is_no_finding() {
    let folder = Folder::new();
    folder.write("a.mlir", QUOTIENT);
    for (commands, cause) in [
        ("build = ['no-such-compiler', '{source}', '{output}']", "no-such-compiler"),
        ("build = ['gcc', '--no-such-flag', '{source}', '-o', '{output}']", "--no-such-flag"),
        ("build = ['gcc', '-ffast-math', '{source}', '-o', '{output}']", "-ffast-math"),
        ("build = ['true', '{source}', '{output}']", "wrote no"),
        ("build = ['gcc', '{source}', '-o', '{output}', '-lm']\nrun = ['echo', '{output}']", "broken"),
        ("build = ['gcc', '{source}']", "lockstep.toml: line 1: target `cc/x86_64`: its `build` has no {output}"),
        ("build = 'gcc {source} -o {output}'", "line 3"),
        ("run = ['{output}']\nextensions = ['simd']", "c has no extension `simd`"),
    ] {
        folder.write("lockstep.toml", format!("[target.'cc/x86_64']\nlanguage = 'c'\n{commands}"));
        let output = folder.run(&["check", "a.mlir", "-t", "cc/*"]).exits(2);
        assert!(output.stderr.contains(cause), "{commands}\n{}", output.stderr);
    }
}

#[test]
fn only_what_the_baseline_gets_right_counts() {
    let folder = Folder::new();
    let both = format!("{UNSIGNED}; {UNSIGNED_LONG}");
    let tables = [edited_gcc("cc/x86_64/base", UNSIGNED), edited_gcc("cc/x86_64/same", UNSIGNED)].concat();
    folder.write("lockstep.toml", tables + &edited_gcc("cc/x86_64/worse", &both));
    let fuzz = |target| {
        folder.run(&[
            "fuzz",
            "-t",
            target,
            "--baseline",
            "cc/x86_64/base",
            "--programs",
            "400",
            "--seed",
            "1",
            "--json",
        ])
    };
    let same = fuzz("cc/x86_64/same").exits(0);
    assert!(same.records().iter().any(|record| record["old"] == true), "{}", same.stdout);

    let worse = fuzz("cc/x86_64/worse").exits(1).records();
    let mut new = worse.iter().filter(|record| record["id"].is_string() && record["old"] != true).peekable();
    assert!(new.peek().is_some() && new.all(|record| record["case"].as_str().unwrap().contains("i64")));
}

#[test]
fn a_new_wrong_input_is_not_hidden_by_an_old_one_of_the_same_program() {
    let program = "// INPUT: -7 : i32, 2 : i32, 7 : i64, 2 : i64
        // INPUT: 7 : i32, 2 : i32, -7 : i64, 2 : i64
        func.func @main(%x: i32, %y: i32, %z: i64, %w: i64) -> (i32, i64) {
          %q = arith.divsi %x, %y : i32
          %r = arith.divsi %z, %w : i64
          return %q, %r : i32, i64
        }";
    let folder = Folder::new();
    let both = format!("{UNSIGNED}; {UNSIGNED_LONG}");
    folder.write("lockstep.toml", edited_gcc("cc/x86_64/base", UNSIGNED) + &edited_gcc("cc/x86_64/head", &both));
    let check = |target, baseline| {
        folder.write("a.mlir", program).run(&["check", "a.mlir", "-t", target, "--baseline", baseline])
    };
    assert!(check("cc/x86_64/head", "cc/x86_64/base").exits(1).stdout.contains("-7 : i64"));
    check("cc/x86_64/base", "cc/x86_64/head").exits(0);
}

#[test]
fn bisect_searches_the_targets_that_it_is_given() {
    let folder = Folder::new();
    let edits = ["", "", UNSIGNED, UNSIGNED, ""];
    let names = [1, 2, 3, 4, 5].map(|release| format!("cc/x86_64/{release}"));
    let tables: String = names.iter().zip(edits).map(|(name, edit)| edited_gcc(name, edit)).collect();
    folder.write("lockstep.toml", tables).write("a.mlir", QUOTIENT);
    let output = Output::of(folder.command(&["bisect", "a.mlir", "-t", "cc/*"]).args(&names)).exits(1);
    let ends = ["first bad:    cc/x86_64/3,", "first fixed:  cc/x86_64/5,"];
    assert!(ends.iter().all(|end| output.stdout.contains(end)), "{}", output.stdout);
}

#[test]
fn bisect_does_not_take_an_older_refusal_for_the_start_of_a_wrong_result() {
    let folder = Folder::new();
    let edits = ["", "s/idivl/nonsense/", UNSIGNED, UNSIGNED];
    let names = [1, 2, 3, 4].map(|release| format!("cc/x86_64/{release}"));
    let tables: String = names.iter().zip(edits).map(|(name, edit)| edited_gcc(name, edit)).collect();
    folder.write("lockstep.toml", tables).write("a.mlir", QUOTIENT);
    let output = Output::of(folder.command(&["bisect", "a.mlir", "-t", "cc/*"]).args(&names)).exits(1);
    let lines =
        ["cc/x86_64/2: skipped: it fails in another way", "first bad:    cc/x86_64/3, after cc/x86_64/1 (could not"];
    assert!(lines.iter().all(|line| output.stdout.contains(line)), "{}", output.stdout);
}

#[test]
fn c_may_fuse_a_product_unless_it_is_rounded_and_may_quiet_a_nan_but_not_drop_it() {
    let folder = with_examples();
    let fused = "!t = vector<4xf32>
        // INPUT: dense<3.179915> : vector<4xf32>, dense<10.111859> : vector<4xf32>
        func.func @main(%x: !t, %y: !t) -> !t {
          %p = arith.mulf %x, %y : !t
          %q = \"lockstep.round\"(%p) : (!t) -> !t
          %r = arith.addf %q, %x : !t
          return %r : !t
        }";
    for (text, verdict) in
        [(fused.to_owned(), "agree"), (fused.replace("(%p)", "(%x)").replace("addf %q, %x", "addf %p, %q"), "legal")]
    {
        let output = folder.write("a.mlir", text).run(&["check", "a.mlir", "-t", "gcc/s390x/*", "--json"]).exits(0);
        assert_eq!(output.field("verdict"), [verdict]);
    }
    for (result, code) in [("0xFFC00001", 0), ("0xFF800000", 1)] {
        let copy = format!(
            "// INPUT: 0xFF800001 : f32, 1.0 : f32\n// EXPECT: {result} : f32
            func.func @main(%x: f32, %y: f32) -> f32 {{ %c = arith.cmpf olt, %y, %y : f32
              %s = arith.addf %x, %y : f32  %r = arith.select %c, %s, %x : f32  return %r : f32 }}"
        );
        folder.write("b.mlir", copy).run(&["eval", "b.mlir", "-t", "clang/*"]).exits(code);
    }
}

#[test]
fn c_may_hide_an_overflow_in_an_expression_but_not_its_sign() {
    let folder = with_examples();
    for (result, code) in [("0xFEA14160", 0), ("0x7F7F0000", 1)] {
        let text = format!(
            "// INPUT: 0x7F1FD058 : f32, 0x7F6F0000 : f32\n// EXPECT: {result} : f32
            func.func @main(%x: f32, %y: f32) -> f32 {{ %d = arith.addf %x, %x : f32  %r = arith.subf %y, %d : f32  return %r : f32 }}"
        );
        folder.write("a.mlir", text).run(&["eval", "a.mlir", "-t", "gcc/s390x/*", "--min-judged", "0"]).exits(code);
    }
}
