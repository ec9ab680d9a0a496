//! Workers that misbehave.

use crate::common::{Folder, Output};
use crate::{binary, plant};
use std::process::Stdio;
use std::time::{Duration, Instant};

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
