//! Other projects' test files, read in place from `../shared/suites` beside the repository when they are there.

use crate::{mlir_files, path, read};
use itertools::Itertools;
use lockstep_interp::{Evaluator, Ops, parse};
use lockstep_ir::{Case, Element, Program, Type};
use std::path::PathBuf;

fn suite(name: &str) -> Option<Vec<PathBuf>> {
    let folder = path("../../../shared/suites").join(name);
    if !folder.exists() {
        eprintln!("not run: there is no {}", folder.display());
    }
    folder.exists().then(|| mlir_files(&folder))
}

/// The files in which something does not pass, with the first cause.
fn failing(files: &[PathBuf]) -> Vec<(String, String)> {
    let run = |file: &PathBuf| -> Result<(), Box<dyn std::error::Error>> {
        for case in parse(&read(file)) {
            let case = case?;
            let evaluator = Evaluator::new(&case);
            evaluator.functions().into_iter().try_for_each(|function| evaluator.evaluate(function, None).map(drop))?;
        }
        Ok(())
    };
    let failures = files
        .iter()
        .filter_map(|file| Some((file.file_name()?.to_str()?.to_owned(), run(file).err()?.to_string())))
        .collect_vec();
    eprintln!("{} of {} files pass; the others: {failures:#?}", files.len() - failures.len(), files.len());
    failures
}

#[test]
fn stablehlo_testdata_passes() {
    let Some(files) = suite("stablehlo/testdata") else { return };
    assert!(failing(&files).len() * 50 <= files.len());
}

#[test]
fn stablehlo_interpret_passes_but_for_host_io_and_probes() {
    let Some(files) = suite("stablehlo/interpret") else { return };
    assert!(failing(&files).iter().all(|(name, _)| ["infeed.mlir", "outfeed.mlir", "probe.mlir"].contains(&&**name)));
}

/// Names that TensorFlow's tests make up, and ops whose meaning is whatever the user registers.
const MADE_UP: &str = "tf.A tf.B tf.C tf.D tf.opA tf.opB tf.OpA tf.OpB tf.OpC tf.OpD tf.SomeOp tf._SomeOp tf._SomeOtherOp tf.some_op \
    tf.JustPretend tf.Unknown tf.UnknownOp tf._UnknownSideEffectingOp_ tf.UnknownTensorListUser tf.MyCustomOp tfl.custom";

/// Whether a function has code, and it and all that it calls use only real ops on tensors of numbers that the file gives.
fn is_numeric(program: &Program) -> bool {
    let is_plain =
        |ty: &Type| ty.element() != Element::Opaque || ["none", "!tf_executor.control"].contains(&&*ty.to_string());
    let is_real = |op: &lockstep_ir::Op| {
        !MADE_UP.split(' ').contains(&&*op.name)
            && !matches!(op.attributes.get("value"), Some(lockstep_ir::Attribute::Opaque(..)))
    };
    let has_code = |function: &lockstep_ir::Function| {
        function.unread.as_ref().is_none_or(|unread| !unread.reason.contains("without a body"))
    };
    program.functions.iter().all(|function| has_code(function) && function.types.iter().all(is_plain))
        && program.ops().all(is_real)
}

/// The modules of TensorFlow's files. Only one that expects an error may be refused.
fn tensorflow_cases() -> Vec<Case> {
    let cases = |file: PathBuf| {
        let text = read(&file);
        let expects_error =
            |line: u32| text.lines().nth(line as usize - 2).is_some_and(|above| above.contains("expected-error"));
        let check = |error: &lockstep_ir::Error| assert!(expects_error(error.line), "{}: {error}", file.display());
        parse(&text).into_iter().filter_map(|case| case.inspect_err(check).ok()).collect_vec()
    };
    suite("tensorflow").into_iter().flatten().flat_map(cases).collect()
}

#[test]
fn tensorflow_modules_read_and_print() {
    for case in tensorflow_cases() {
        let printed = case.program.to_mlir(&Ops);
        assert!(crate::case(&printed).program.to_mlir(&Ops) == printed, "@{}", case.program.entry().name);
    }
}

#[test]
fn tensorflow_functions_evaluate() {
    let mut outcomes = Vec::new();
    for case in tensorflow_cases() {
        let (evaluator, symbols) = (Evaluator::new(&case), case.program.symbols());
        let numeric = (0..case.program.functions.len())
            .filter(|&function| is_numeric(&case.program.rooted_with(&symbols, function)));
        outcomes.extend(
            numeric.map(|function| {
                evaluator.evaluate(function, None).inspect_err(|refusal| eprintln!("{refusal}")).is_ok()
            }),
        );
    }
    let evaluated = outcomes.iter().filter(|&&evaluates| evaluates).count();
    eprintln!("{evaluated} of {} functions evaluate", outcomes.len());
    assert!(evaluated * 100 >= outcomes.len() * 85 && evaluated > 0);
}
