//! Makes subjects and trials of the user's cases.

use super::{Context, Status};
use crate::files::{read_bytes, read_text};
use itertools::Itertools;
use lockstep_generate::{STEPS, Sample, bind, thorough_inputs};
use lockstep_interp::{
    Contract, Evaluator, MAX_STEPS, Sampler, Trial, Unsupported, check_support, has_tensors, replicas,
};
use lockstep_ir::{Call, Case, Error, Literal};
use lockstep_reports::Record;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// How many rows of a case's inputs are also tried as constants.
const BOUND_ROWS: usize = 4;

/// How many calls are sampled for a tensor program that has no inputs, with ordinary values and again with special ones.
const SAMPLED_ROWS: usize = 4;

/// Arguments that come from files.
#[derive(Default, clap::Args)]
pub struct Arrays {
    /// Take the next argument of the entry function from this NumPy file, in place of any INPUT lines; may be repeated
    #[arg(long = "input", value_name = "FILE.npy")]
    files: Vec<PathBuf>,
}

impl Arrays {
    pub fn read(&self) -> anyhow::Result<Vec<Literal>> {
        let read = |path: &PathBuf| {
            Literal::from_npy(&read_bytes(path)?).map_err(|cause| anyhow::anyhow!("{}: {cause}", path.display()))
        };
        self.files.iter().map(read).collect()
    }
}

/// The case with these arguments, if there are any, as its only call.
pub fn called_with(case: Case, arguments: &[Literal]) -> Result<Case, Error> {
    if arguments.is_empty() {
        return Ok(case);
    }
    let (entry, line) = (case.program.entry(), case.program.entry().line);
    let inputs: Option<Vec<_>> =
        arguments.iter().zip(entry.parameters()).map(|(value, ty)| value.as_value_of(ty)).collect();
    let Some(inputs) = inputs.filter(|_| arguments.len() == entry.parameters().len()) else {
        let (taken, given) = (entry.parameters().format(", "), arguments.iter().map(|value| &value.ty).format(", "));
        return Err(Error { line, message: format!("@{} takes ({taken}), but --input gives ({given})", entry.name) });
    };
    Ok(Case { calls: vec![Call { inputs, expect: None, line }], ..case })
}

/// One function to run, with all that it calls.
pub struct Subject<'a> {
    pub file: &'a Path,
    pub case: Case,
}

impl Subject<'_> {
    /// A record about this function.
    pub fn record(&self, verdict: impl std::fmt::Display) -> Record {
        let (file, entry) = (self.file.display().to_string(), self.case.program.entry());
        Record { file: Some(file), line: Some(entry.line), function: Some(entry.name.clone()), ..Record::new(verdict) }
    }

    pub fn unsupported(&self, why: &Unsupported) -> Record {
        Record { line: Some(why.line), ..self.record("unsupported") }.saying(why)
    }

    /// The trial on the case's inputs, or on generated ones if it has none.
    pub fn trial(&self, contract: &'static Contract) -> Result<Trial, Unsupported> {
        let program = self.case.program.clone();
        if has_tensors(&program) && self.case.calls.is_empty() {
            return Ok(Sampler::new(0).trial(&program, contract, self.sampled_rows())?);
        }
        check_support(&program, 1)?;
        if self.case.calls.is_empty() && !program.entry().body.arguments.is_empty() {
            let inputs = thorough_inputs(&program, 0);
            return Trial::new(program, inputs, contract, STEPS);
        }
        let inputs = if self.case.calls.is_empty() { thorough_inputs(&program, 0) } else { self.case.inputs() };
        let trial = Trial::new(program, inputs, contract, MAX_STEPS)?;
        let endless = Unsupported {
            line: trial.program.entry().line,
            reason: format!("an INPUT does not end within {MAX_STEPS} steps"),
        };
        if trial.endless > 0 { Err(endless) } else { Ok(trial) }
    }

    fn sampled_rows(&self) -> usize {
        let program = &self.case.program;
        if program.entry().body.arguments.is_empty() { 1 } else { SAMPLED_ROWS }.next_multiple_of(replicas(program))
    }

    /// That trial, and then some of its rows as constants, which a compiler computes by other code. Sampled tensors
    /// are followed by ones with special values instead.
    pub fn trials(&self, contract: &'static Contract) -> Result<Vec<Trial>, Unsupported> {
        let trial = self.trial(contract)?;
        if has_tensors(&trial.program) {
            let mut sampler = Sampler::new(1);
            sampler.special_values = true;
            let special = (self.case.calls.is_empty() && !trial.inputs.columns.is_empty())
                .then(|| sampler.trial(&trial.program, contract, self.sampled_rows()).ok());
            return Ok([trial].into_iter().chain(special.flatten()).collect());
        }
        let sample = Sample { program: trial.program.clone(), inputs: trial.inputs.clone() };
        let rows = (0..sample.inputs.rows.min(BOUND_ROWS)).filter(|_| !sample.inputs.columns.is_empty());
        let bound = rows
            .map(|row| bind(&sample, row))
            .map(|bound| Trial::new(bound.program, bound.inputs, contract, 2 * MAX_STEPS));
        [Ok(trial)].into_iter().chain(bound).collect()
    }
}

/// The functions of a case to run: its entry if it has a `main` or inputs, and otherwise each public function.
pub fn subjects(file: &Path, case: Case) -> Vec<Subject<'_>> {
    let (program, entry) = (&case.program, case.program.entry_index());
    let has_one = !case.calls.is_empty() || program.entry().name == "main";
    let roots = program.functions.iter().positions(|function| !function.private && !has_one).chain([entry]).unique();
    let roots =
        if has_tensors(program) && case.calls.is_empty() { Evaluator::new(&case).functions() } else { roots.collect() };
    let subject = |root| Case {
        program: program.rooted_at(root),
        targets: case.targets.clone(),
        calls: case.calls.clone(),
        ..Case::default()
    };
    roots.into_iter().flat_map(|root| subject(root).by_shape()).map(|case| Subject { file, case }).collect()
}

/// Visits each function of each file, and of each `.mlir` file below each folder. What cannot be read is reported.
pub fn for_each_subject(
    paths: &[PathBuf],
    arguments: &[Literal],
    context: &mut Context,
    mut visit: impl FnMut(&Subject, &mut Context) -> anyhow::Result<Status>,
) -> anyhow::Result<Status> {
    let mut status = Status::Unchecked;
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).follow_links(true).sort_by_file_name()) {
        let is_case = |entry: &walkdir::DirEntry| {
            !entry.file_type().is_dir() && (entry.depth() == 0 || entry.path().extension() == Some("mlir".as_ref()))
        };
        let file = match entry {
            Ok(entry) if !is_case(&entry) => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => error.path().unwrap_or(Path::new("")).into(),
        };
        let cases = match read_text(&file) {
            Ok(text) => lockstep_interp::parse(&text),
            Err(error) => {
                status = context.refuse(&file, None, error.root_cause())?;
                continue;
            }
        };
        if cases.is_empty() {
            status = context.refuse(&file, Some(1), "there is no function in this file")?;
        }
        for case in cases {
            match case.and_then(|case| called_with(case, arguments)) {
                Ok(case) => subjects(&file, case)
                    .iter()
                    .try_for_each(|subject| visit(subject, context).map(|new| status = status.max(new)))?,
                Err(error) => status = context.refuse(&file, Some(error.line), error.message)?,
            }
        }
    }
    Ok(status)
}
