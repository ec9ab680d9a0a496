//! A checkout of Cranelift with a wrong rule in it. Building it takes a few minutes, once.

mod common;

use common::{Folder, Output, in_repository};
use serde_json::Value;
use std::process::Command;

const RULES: &str = "cranelift codegen/src/opts/arithmetic.isle";
const RULE: &str = "(rule (simplify (isub ty x (ineg ty y)))\n      (iadd ty x y))";
const ABI: &str = "cranelift codegen/src/isa/x64/abi.rs";
const TAIL_RESULTS: &str = "0 => Some(regs::rax()),\n            1 => Some(regs::rcx()),";

/// Copies the sources of the release that is linked in.
fn checkout() -> Folder {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(in_repository("")).args([
        "metadata",
        "--locked",
        "--format-version=1",
        "--filter-platform=host-tuple",
    ]);
    let metadata: Value = serde_json::from_str(&Output::of(&mut cargo).exits(0).stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == "cranelift-codegen").unwrap();
    let sources = package["manifest_path"].as_str().unwrap().trim_end_matches("Cargo.toml");
    let folder = Folder::new();
    Output::of(Command::new("cp").args(["-r", sources]).arg(folder.path("cranelift codegen"))).exits(0);
    folder
}

#[test]
fn a_wrong_rule_is_found_blind_and_blamed_on_its_line() {
    let folder = checkout();
    let rules = folder.read(RULES);
    let line = rules[..rules.find(RULE).unwrap()].lines().count() + 1;
    folder.write(RULES, rules.replace(RULE, &RULE.replace("iadd", "bor")));
    // Another release may have another calling convention, which is no fault.
    let abi = folder.read(ABI);
    assert!(abi.contains(TAIL_RESULTS));
    folder.write(ABI, abi.replace(TAIL_RESULTS, "0 => Some(regs::rcx()), 1 => Some(regs::rax()),"));
    let fuzz = ["fuzz", "-t", "cranelift/x86_64", "--programs", "20000", "--seed", "1", "--json"];
    let output = Output::of(folder.command(&fuzz).args(["--cranelift", "cranelift codegen"])).exits(1);
    let new: Vec<_> = output.records().into_iter().filter(|it| it["id"].is_string() && it["known"] != true).collect();
    let is_planted = |rule: &Value| rule["file"] == "src/opts/arithmetic.isle" && rule["line"] == line;
    assert!(new.iter().all(|it| it["blame"]["pass"] == "mid-end"), "{}", output.stdout);
    assert!(new.iter().any(|it| it["blame"]["rules"].as_array().unwrap().iter().any(is_planted)), "{}", output.stdout);
    folder.run(&["check", new[0]["file"].as_str().unwrap()]).exits(0);
}

#[test]
fn what_is_no_cranelift_is_refused() {
    let folder = Folder::new();
    for (named, cause) in [("0.119", "older than 0.120"), (".", "no crate cranelift-codegen"), ("nowhere", "nowhere")] {
        let output = folder.run(&["fuzz", "-t", "cranelift/x86_64", "--programs", "1", "--cranelift", named]).exits(2);
        assert!(output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn what_is_no_wasmtime_is_refused() {
    let folder = Folder::new();
    for (named, cause) in [("32", "older than 33"), (".", "no checkout of Wasmtime"), ("gcc", "no `wasmtime` program")]
    {
        let output = folder.run(&["fuzz", "-t", "wasmtime/*", "--programs", "1", "--wasmtime", named]).exits(2);
        assert!(output.stderr.contains(cause), "{}", output.stderr);
    }
}
