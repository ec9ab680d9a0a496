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
    assert!(lines.count() > 0 && child.wait().unwrap().success());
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
