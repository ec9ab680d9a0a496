//! Tests of the tensor dialects, in one binary so that they link once.

mod allowed;
mod combined;
mod damage;
mod equiv;
mod folding;
mod gpu;
mod lower;
mod observed;
mod promises;
mod rare;
mod reading;
mod running;
mod suites;
mod tiers;

use lockstep_interp::{Refusal, parse};
use lockstep_ir::Case;
use lockstep_judge::{Evaluation, Evaluator};
use std::path::{Path, PathBuf};

fn case(text: &str) -> Case {
    parse(text).remove(0).unwrap_or_else(|error| panic!("{error}"))
}

/// Evaluates the entry function.
fn evaluate(text: &str) -> Result<Evaluation, Refusal> {
    let case = case(text);
    Evaluator::new(&case).evaluate(case.program.entry_index(), None)
}

/// A path from the root of this crate.
fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).expect("the file is there")
}

/// Every `.mlir` file under a folder.
fn mlir_files(folder: &Path) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.expect("the folder can be read").into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "mlir")).collect()
}

/// The cases of `programs/`, each with the name of its file.
fn programs() -> Vec<(String, Case)> {
    let cases = |path: PathBuf| {
        let name = path.display().to_string();
        parse(&read(path))
            .into_iter()
            .map(move |case| (name.clone(), case.unwrap_or_else(|error| panic!("{name}: {error}"))))
    };
    mlir_files(&path("tests/tensor/programs")).into_iter().flat_map(cases).collect()
}
