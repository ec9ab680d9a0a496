//! Which programs a compiler takes and which it refuses, for `scripts/lacking_ops.py`. Nothing is judged.

use crate::files::read_text;
use crate::vocabulary::{self, Generator};
use crate::{Events, Workspace};
use anyhow::ensure;
use fastrand::Rng;
use globset::Glob;
use itertools::Itertools;
use lockstep_generate::{Sample, Sweep, Vocabulary};
use lockstep_interp::Ops;
use lockstep_judge::Sampler;
use lockstep_targets::lacks::{self, Facts};
use lockstep_targets::{Failure, Job, Sessions, Target, TargetName};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// `lockstep survey`.
pub struct Survey {
    /// Try the functions of these files, and no sweep.
    pub files: Vec<PathBuf>,
    /// Try this many random programs, and no sweep.
    pub programs: Option<usize>,
    /// In the sweep, go on to the next op and type once this many of its programs have run.
    pub enough: usize,
    /// In the sweep, only the types that match.
    pub types: Glob,
    /// Decides the programs.
    pub seed: u64,
}

/// What the targets said of one program.
#[derive(Serialize)]
pub struct Surveyed {
    version: String,
    case: String,
    ops: Vec<Facts>,
    answers: Vec<Answer>,
}

#[derive(Serialize)]
struct Answer {
    target: TargetName,
    failure: Option<String>,
    is_refusal: bool,
}

impl Survey {
    /// Runs it, and tells of each program.
    pub fn run(
        &self,
        workspace: &Workspace,
        events: Events,
        tell: &mut dyn FnMut(&Surveyed) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let targets = workspace.select(&[], events)?.ready;
        ensure!(targets.iter().map(|it| it.compiler().name).all_equal(), "name the targets of one compiler");
        let first = &*targets[0].target;
        let rng = &mut Rng::with_seed(self.seed);
        let groups: Box<dyn Iterator<Item = Vec<Sample>>> = match self.programs {
            Some(count) => Box::new(random(first, rng.fork()).take(count).map(|sample| vec![sample])),
            None if self.files.is_empty() => Box::new(self.sweep(first)),
            None => {
                let samples: Vec<_> = self.files.iter().map(|file| read(file, first)).flatten_ok().try_collect()?;
                Box::new(samples.into_iter().map(|sample| vec![sample]))
            }
        };
        let mut sessions = Sessions::new(&workspace.isolation);
        for group in groups {
            let mut runs = 0;
            for Sample { program, inputs } in &group {
                let mut answers = Vec::new();
                for entry in &targets {
                    // The other mode of a tensor compiler is an ill-typed twin.
                    let mode =
                        if entry.compiler().takes_tensors() { 0 } else { rng.usize(..entry.target.modes().len()) };
                    let failure = sessions.run(&*entry.target, &[Job { program, inputs, mode }])?.remove(0).err();
                    runs += usize::from(failure.is_none());
                    let is_refusal = matches!(failure, Some(Failure::Rejected(_) | Failure::Unsupported(_)));
                    answers.push(Answer {
                        target: entry.name.clone(),
                        failure: failure.map(|it| it.to_string()),
                        is_refusal,
                    });
                }
                tell(&Surveyed {
                    version: first.version(),
                    case: program.to_mlir(&Ops),
                    ops: lacks::facts(&program.rooted_at(program.entry_index())).collect(),
                    answers,
                })?;
                if runs / targets.len() >= self.enough {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The programs of each op on each type, even those that campaigns leave out.
    fn sweep(&self, target: &dyn Target) -> impl Iterator<Item = Vec<Sample>> + use<> {
        let seed = self.seed;
        let types = self.types.compile_matcher();
        let scalar = Sweep::new(&Vocabulary::new(|_| !target.compiler().takes_tensors()));
        let scalar = (0..scalar.programs() as u64).map(move |position| vec![scalar.sample(position, seed)]);
        scalar.chain(vocabulary::complete(target).into_iter().flat_map(move |vocabulary| {
            let pairs = vocabulary.pairs().filter(|(_, cell)| types.is_match(cell.to_string()));
            let pairs = pairs.map(|(op, cell)| (op.to_owned(), cell)).collect_vec();
            pairs.into_iter().map(move |(op, cell)| vocabulary.sweep(&op, cell, seed))
        }))
    }
}

/// Programs such as a campaign's.
fn random(target: &dyn Target, mut rng: Rng) -> impl Iterator<Item = Sample> + use<> {
    let generator = Generator::new(target);
    std::iter::repeat_with(move || {
        let is_one_op = rng.bool();
        generator.sample(&mut rng, is_one_op)
    })
}

/// Each function of a file that the reference can run.
fn read(file: &Path, target: &dyn Target) -> anyhow::Result<Vec<Sample>> {
    let cases = lockstep_interp::parse(&read_text(file)?).into_iter().flatten();
    let programs = cases.flat_map(|case| {
        let public = case.program.functions.iter().positions(|function| !function.private);
        public.map(|entry| case.program.rooted_at(entry)).collect_vec()
    });
    let sample = |program| {
        let trial = Sampler::new(0).trial(&program, target.compiler().contract, 1).ok()?;
        Some(Sample { inputs: trial.inputs, program })
    };
    Ok(programs.filter_map(sample).collect())
}
