//! The Python package, as pip installs it.

use crate::common::{Folder, Output, assert_shows, in_repository};
use crate::run_python;
use std::process::Command;

/// Runs commands as a user would in a clone, but with the command that is built already.
fn shell(folder: &Folder, commands: &str) -> Output {
    let mut command = Command::new("bash");
    command.args(["-ec", commands]).current_dir(folder.path(""));
    command.envs([("JAX_PLATFORMS", "cpu"), ("TPU_SKIP_MDS_QUERY", "1"), ("NO_GCE_CHECK", "true")]);
    Output::of(
        command.env("LOCKSTEP_BINARY", env!("CARGO_BIN_EXE_lockstep")).env("LOCKSTEP_CACHE", folder.path("cache")),
    )
}

fn clone() -> Folder {
    let folder = Folder::new();
    Output::of(Command::new("cp").arg("-r").arg(in_repository("python")).arg(folder.path(""))).exits(0);
    folder
}

/// A `python` block is the file that its first line names. A `sh` block is run, and a `text` block is what that prints.
#[test]
fn the_tutorial_leads_from_pip_to_a_fault() {
    let page = std::fs::read_to_string(in_repository("docs/tutorial.md")).unwrap();
    let folder = clone();
    let mut last = None::<Output>;
    let mut codes = Vec::new();
    for (kind, body) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        match kind {
            "python" => _ = folder.write(body.lines().next().unwrap().trim_start_matches("# "), body),
            "sh" => {
                let output = shell(&folder, &format!("[ ! -d venv ] || . venv/bin/activate\n{body}"));
                codes.push(output.code);
                last = Some(output);
            }
            _ => assert_shows(&last.as_ref().unwrap().stdout, body),
        }
    }
    assert_eq!(codes, [0, 0, 1, 1, 0]);
}

const OF_TENSORFLOW: &str = "
import keras, lockstep, numpy as np, tensorflow as tf
x = np.random.default_rng(0).normal(size=(2, 8)).astype(np.float32)
def model(activation):
    keras.utils.set_random_seed(0)
    return keras.Sequential([keras.Input((8,)), keras.layers.Dense(8, activation), keras.layers.Dense(2)])
assert 'tf/x86_64/grappler' in lockstep.check(model('relu'), x, targets=['tf/*/grappler'])
assert '100%' in lockstep.check(tf.function(lambda x: tf.nn.softmax(x * 2)), x, targets='tf/x86_64')
lockstep.assert_equivalent(model('relu'), tf.function(model('relu')), x)
try:
    lockstep.assert_equivalent(model('relu'), model('leaky_relu'), x)
except lockstep.Wrong as wrong:
    print(wrong)
try:
    lockstep.check('absent.tflite')
except lockstep.NotJudged as error:
    print(error)";

#[test]
fn the_package_takes_the_models_of_the_callers_own_tensorflow() {
    let folder = clone();
    let packages = run_python(&folder, "tf", &["-c", "import site; print(site.getsitepackages()[0])"]).exits(0).stdout;
    folder.write("tensorflow.pth", packages).write("script.py", OF_TENSORFLOW);
    let commands = format!(
        "'{}' -m venv venv; cp tensorflow.pth venv/lib/*/site-packages; venv/bin/pip -q install ./python; venv/bin/python script.py",
        crate::python("tf")
    );
    let printed = shell(&folder, &commands).exits(0).stdout;
    assert!(printed.contains("place     tf.LeakyRelu") && printed.contains("absent.tflite"), "{printed}");
}
