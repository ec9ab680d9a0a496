//! `lockstep fuzz` on the compilers that are linked in.

mod common;

use common::{Folder, Output};
use itertools::Itertools;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const LINKED_IN: [&str; 4] = ["-t", "cranelift/*", "-t", "wasmtime/*"];

#[test]
fn a_run_finds_only_known_issues_and_is_the_same_with_any_number_of_jobs() {
    let folder = Folder::new();
    let [one, three] = ["1", "3"].map(|jobs| {
        folder
            .run(
                &[&["fuzz", "--programs", "1500", "--seed", "5", "--jobs", jobs, "--out", jobs], &LINKED_IN[..]]
                    .concat(),
            )
            .exits(0)
            .stdout
    });
    assert_eq!(one, three);
    assert_eq!(folder.files("1"), folder.files("3"));

    let summary = folder.json("1/summary.json");
    assert_eq!(summary["programs"], 1500);
    for target in summary["targets"].as_array().unwrap() {
        assert!(target["checks"]["agree"].as_u64().unwrap() > 50_000, "{target}");
    }
    let known = summary["known_findings"].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect_vec();
    assert!(known.contains(&"x64-float-to-narrow-int") && known.contains(&"aarch64-min-max-i128"), "{known:?}");
    for id in known {
        assert!(one.lines().any(|line| line.starts_with("known ") && line.ends_with(id)), "{one}");
        folder.run(&["check", &format!("1/findings/{id}/case.mlir")]).exits(1);
    }
}

#[test]
fn a_new_finding_is_shown_in_full_and_fails_the_run() {
    let folder = Folder::new();
    folder.write("none.toml", "version = 1");
    let arguments = [
        "fuzz",
        "--programs",
        "600",
        "--seed",
        "5",
        "--known",
        "none.toml",
        "-t",
        "cranelift/x86_64",
        "-t",
        "cranelift/s390x",
    ];
    let text = folder.run(&arguments).exits(1).stdout;
    assert!(
        ["func.func @main", "message   panic in", "agrees on cranelift/s390x", "clif-util test"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    let output = folder.run(&[&arguments[..], &["--json"]].concat()).exits(1);
    assert_eq!(output.field("verdict").len(), output.records().len());
    for case in output.field("file") {
        assert!(folder.read(case.replace("case.mlir", "case.clif")).contains("function %main"));
    }
    assert!(!output.field("file").is_empty());
}

#[test]
fn ctrl_c_keeps_all_findings() {
    let folder = Folder::new();
    let mut command = folder.command(&["fuzz", "--time", "10m", "--seed", "5", "--json", "-t", "cranelift/x86_64"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let first: serde_json::Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
    Output::of(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()])).exits(0);
    assert!(lines.last().unwrap().unwrap().contains("the run did not finish"));
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(folder.json("lockstep-out/summary.json")["known_findings"][0], first["id"]);
    assert_eq!(folder.read(first["file"].as_str().unwrap()), first["case"]);
}

#[test]
fn bad_arguments_are_refused() {
    let folder = Folder::new();
    folder.write("file", "");
    for arguments in [["--jobs", "0"], ["--programs", "0"], ["--time", "soon"], ["--out", "file/out"], ["-t", "["]] {
        assert!(folder.run(&[&["fuzz"], &arguments[..]].concat()).exits(2).stderr.contains("error: "));
    }
}

#[test]
fn a_steered_run_keeps_small_programs_and_the_next_takes_them_up() {
    let folder = Folder::new();
    let run = || folder.run(&["fuzz", "--steer", "--time", "2s", "--seed", "5", "-t", "cranelift/aarch64"]);
    let foreign =
        "// mode 0\n// TARGET: cranelift/s390x/arch13\nfunc.func @main(%0: i8) -> i8 {\n  return %0 : i8\n}\n";
    folder.write("lockstep-out/corpus/cranelift.programs", foreign);
    assert!(run().code < 2);
    let kept = folder.read("lockstep-out/corpus/cranelift.programs");
    let cases = lockstep_interp::parse(&kept).into_iter().map(Result::unwrap).collect_vec();
    let own = cases.iter().filter(|case| case.targets == ["cranelift/aarch64/v8.6"]).count();
    assert!(own > 0 && cases.len() == own + 1, "{own} of {}", cases.len());

    folder.write("lockstep-out/corpus/cranelift.programs", "func.func @main(");
    assert!(run().exits(2).stderr.contains("cranelift.programs:1: "));
    folder.run(&["fuzz", "--steer", "--programs", "10"]).exits(2);
}

#[test]
fn the_programs_of_a_campaign_fire_most_of_cranelifts_arithmetic_rules() {
    // A fifth of s390x's rules need a level that qemu lacks, so nearly all the others must fire.
    let records =
        [("cranelift/{x86_64,aarch64,riscv64}/*", "10000"), ("cranelift/s390x/*", "60000")].map(|(targets, count)| {
            Folder::new().run(&["coverage", "--json", "--programs", count, "-t", targets]).exits(0).records()
        });
    let groups = records.iter().flatten().into_group_map_by(|record| record["group"].as_str().unwrap());
    assert_eq!(groups.len(), 5);
    for (group, rules) in groups {
        let fired = rules.iter().filter(|rule| rule["verdict"] == "fired").count();
        assert!(
            rules.len() > 300 && fired < rules.len() && fired * 10 >= rules.len() * 7,
            "{group}: {fired} of {}",
            rules.len()
        );
    }
}

#[test]
fn the_benchmark_accounts_for_the_compilers_time_and_its_own() {
    let rows = Folder::new().run(&["bench", "--json", "--time", "1s", "-t", "cranelift/s390x"]).exits(0).records();
    let figure = |name: &str| rows[0][name].as_f64().unwrap();
    let compiling = figure("programs_per_second") / figure("bare_programs_per_second");
    assert!(compiling > 0.0 && figure("own_share") > 0.0 && compiling + figure("own_share") < 1.0, "{rows:?}");
    assert!(figure("megabytes") >= figure("megabytes_after_a_tenth").max(1.0) && figure("scaling") > 0.0, "{rows:?}");
}
