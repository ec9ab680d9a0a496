//! Python environments as wholes: their identity, what they refuse, and those that cannot work.

use crate::common::{Folder, Output, with_small_disk};
use crate::{binary, plant_in, python};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// Makes XLA refuse each program that has this text.
fn xla_refusing(folder: &Folder, text: &str, error: &str) {
    let patch = format!(
        "import sys
if 'def serve' in sys.orig_argv[-1]:
    from jaxlib import xla_client
    compile = xla_client.Client.compile_and_load
    def refuse(self, module, *rest):
        if {text:?} in str(module):
            raise RuntimeError({error:?})
        return compile(self, module, *rest)
    xla_client.Client.compile_and_load = refuse"
    );
    plant_in(folder, "xla", &patch);
}

fn unary(op: &str, ty: &str) -> String {
    format!("func.func @main(%x: {ty}) -> {ty} {{ %r = \"{op}\"(%x) : ({ty}) -> {ty} return %r : {ty} }}\n// -----\n")
}

fn check(folder: &Folder, target: &str) -> Output {
    folder.run(&["check", "--json", "a.mlir", "-t", target, "--python", "./python"])
}

#[test]
fn an_op_that_xla_has_begun_to_refuse_is_a_finding_and_one_that_it_lacks_is_not() {
    let folder = Folder::new();
    xla_refusing(&folder, "stablehlo.abs", "UNIMPLEMENTED: failed to legalize operation 'stablehlo.abs': unsupported");
    let cases = [("stablehlo.abs", "f32"), ("stablehlo.abs", "ui8"), ("stablehlo.negate", "i32")];
    folder.write("a.mlir", cases.map(|(op, ty)| unary(op, &format!("tensor<4x{ty}>"))).concat());
    let output = check(&folder, "xla/x86_64").exits(1);
    assert_eq!(output.field("verdict"), ["rejected", "unsupported", "agree"]);
    assert!(output.field("message")[1].starts_with("xla 0.12.2 is recorded to lack stablehlo.abs ui8"));
    folder.write("a.mlir", unary("stablehlo.abs", "tensor<4xui8>"));
    folder.run(&["check", "a.mlir", "-t", "xla/x86_64"]).exits(2);
}

#[test]
fn litert_lacks_an_op_only_in_the_recorded_forms_even_if_it_refuses_others_in_the_same_words() {
    let folder = Folder::new();
    let patch = "import sys
if 'def convert' in sys.orig_argv[-1]:
    from litert_converter.mlir._mlir_libs import converter_api_ext as converter
    convert = converter.run_convert_to_tfl_passes
    def refuse(module, *rest):
        if 'tfl.add' in str(module):
            raise ValueError(\"Failed to run converter passes: -:2:8: error: failed to legalize operation 'tfl.add' that was explicitly marked illegal\")
        convert(module, *rest)
    converter.run_convert_to_tfl_passes = refuse";
    plant_in(&folder, "litert", patch);
    let cases = [("tfl.add", "f32"), ("tfl.add", "f64"), ("tfl.sub", "f32")];
    folder.write("a.mlir", cases.map(|(op, ty)| binary(op, ty, &[["2.0", "3.0"]])).concat());
    assert_eq!(check(&folder, "litert/x86_64").exits(1).field("verdict"), ["rejected", "unsupported", "agree"]);
}

#[test]
fn a_python_that_fails_on_everything_is_an_error() {
    let folder = Folder::new();
    folder.write("a.mlir", unary("stablehlo.tanh", "tensor<4xf32>"));
    xla_refusing(&folder, "", "this is unsupported");
    let sweep = ["sweep", "-t", "xla/x86_64", "--python", "./python", "--op", "stablehlo.tanh"];
    for output in [check(&folder, "xla/x86_64"), folder.run(&sweep)] {
        let stderr = output.exits(2).stderr;
        assert!(stderr.contains("xla/x86_64/host is broken") && stderr.contains("this is unsupported"), "{stderr}");
    }
    folder.write("python", "#!/bin/sh\necho 'libpython is gone' >&2; exit 127");
    let stderr = check(&folder, "{xla,cranelift}/x86_64").exits(2).stderr;
    assert!(stderr.contains("./python is broken") && stderr.contains("libpython is gone"), "{stderr}");
}

#[test]
fn a_full_temporary_folder_is_no_fault_of_iree() {
    let folder = Folder::new();
    folder.write("a.mlir", unary("stablehlo.tanh", "tensor<4xf32>"));
    let mut command = with_small_disk(&folder, "TMPDIR", "4k", &["check", "a.mlir", "-t", "iree/x86_64"]);
    let stderr = Output::of(&mut command).exits(2).stderr;
    assert!(stderr.contains("disk: no space left on device"), "{stderr}");
}

#[test]
fn an_environment_is_known_by_its_files_and_not_by_its_place() {
    let folder = Folder::new();
    let pinned = python("xla");
    let identity = |python: Option<&str>| {
        let python = Vec::from_iter(python.map(|name| ("python", folder.path(name))));
        crate::common::targets_with(&python, "xla/x86_64")[0].target.identity()
    };
    let shell = |script: &str| {
        let root = pinned.trim_end_matches("/bin/python");
        Output::of(Command::new("sh").args(["-c", script, root]).current_dir(folder.path(""))).exits(0)
    };
    shell("mkdir copy && cp -a \"$0/bin\" \"$0/pyvenv.cfg\" copy && cp -rs \"$0/lib\" copy");
    let mut seen = vec![identity(None)];
    assert_eq!(identity(Some("copy")), seen[0]);
    let mut is_new = |python| {
        let identity = identity(Some(python));
        !seen.contains(&identity) && (seen.push(identity), true).1
    };
    for file in ["jax/version.py", "jaxlib/xla_client.py"] {
        shell(&format!("sed -i '$a # patched' copy/lib/*/site-packages/{file}"));
        assert!(is_new("copy"), "{file}");
    }
    // So does what a wrapper plants.
    for patch in ["fault = 1", "fault = 2"] {
        folder.write("plant/sitecustomize.py", patch);
        folder.write(
            "python",
            format!("#!/bin/sh\nPYTHONPATH='{}' exec '{pinned}' \"$@\"", folder.path("plant").display()),
        );
        std::fs::set_permissions(folder.path("python"), std::fs::Permissions::from_mode(0o755)).unwrap();
        assert!(is_new("python"), "{patch}");
    }
}

#[test]
fn bisect_searches_the_releases_of_the_converter_when_that_is_at_fault() {
    let case = concat!(env!("CARGO_MANIFEST_DIR"), "/corpora/litert/litert-converter-atanh-one.mlir");
    let stdout = Folder::new().run(&["bisect", case]).exits(1).stdout;
    assert!(stdout.contains("first bad:    converter 0.1.0 or earlier"), "{stdout}");
}
