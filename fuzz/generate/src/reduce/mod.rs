//! Shrinks a failing sample: first its ops, then the shapes of its tensors, then its constants and inputs.
//!
//! A [`Reduction`] only proposes candidates and is told which still fail. The caller can so put those of many
//! reductions into one compilation.

mod cause;
mod cleanup;
mod edit;
mod editor;
mod simplify;
mod split;
mod tensor;

use crate::{STEPS, Sample};
pub use cause::cause;
pub(crate) use cleanup::clean;
use edit::Edit;
use itertools::Itertools;
use lockstep_interp::{Contract, has_tensors, verify};
use lockstep_ir::{Literal, Op};
use lockstep_judge::Trial;
use rustc_hash::{FxBuildHasher, FxHashSet};
pub use split::split;
use std::hash::BuildHasher;
pub(crate) use tensor::restate_types;

/// A sample on its way to a minimum.
pub struct Reduction {
    /// The smallest that has failed so far. It has one row.
    best: Trial,
    contract: &'static Contract,
    steps: usize,
    /// What each value of the entry function is on that row.
    observed: Vec<Option<Literal>>,
    /// The edits of `best` that are yet to be tried, the most promising first.
    edits: std::vec::IntoIter<Edit>,
    /// Those that are tried last, because they put the fault in a program of their own making.
    restatements: std::vec::IntoIter<Edit>,
    is_restating: bool,
    /// The same for a tensor program, which has edits of its own.
    plan: tensor::Plan,
    tried: FxHashSet<u64>,
}

impl Reduction {
    /// Starts from the row of a trial that fails.
    pub fn new(trial: &Trial, row: usize, contract: &'static Contract) -> Reduction {
        let sample = Sample { program: trial.program.clone(), inputs: trial.inputs.select(&[row]) };
        let run = |steps| {
            Trial::new(sample.program.clone(), sample.inputs.clone(), contract, steps).map(|best| (best, steps))
        };
        let (best, steps) = run(STEPS).or_else(|_| run(lockstep_interp::MAX_STEPS)).expect("this row has run before");
        let edits = if has_tensors(&best.program) { Vec::new() } else { Edit::all(&best.program) };
        let (restatements, edits): (Vec<_>, Vec<_>) =
            edits.into_iter().partition(|edit| matches!(edit, Edit::Spill { .. }));
        let edits = edits.into_iter();
        let restatements = restatements.into_iter();
        let observed = best.trace(0);
        let plan = tensor::Plan::default();
        let tried = FxHashSet::default();
        Reduction { best, contract, steps, observed, edits, restatements, is_restating: false, plan, tried }
    }

    /// Tells that the compiler gave results for the best trial. Tensors are cut down around the `wrong` element, which is
    /// given by its result and its position.
    pub fn aim(&mut self, wrong: Option<(usize, usize)>) {
        if has_tensors(&self.best.program) {
            self.plan.aim(&self.best, wrong);
        }
    }

    /// The smallest failing trial so far.
    pub fn best(&self) -> &Trial {
        &self.best
    }

    /// Whether only the shapes and the values of a tensor program are left to be reduced.
    pub fn has_fewest_ops(&self) -> bool {
        self.plan.has_fewest_ops()
    }

    /// Whether every op of the best trial is needed, and the last candidates have ops that it lacks.
    pub fn is_restating(&self) -> bool {
        self.is_restating
    }

    /// Up to `count` smaller trials. When there are none, the reduction is done.
    pub fn candidates(&mut self, count: usize) -> Vec<Trial> {
        self.candidates_with_regions(count, count)
    }

    /// The same, but ending as soon as `with_regions` of them have control flow.
    pub fn candidates_with_regions(&mut self, count: usize, with_regions: usize) -> Vec<Trial> {
        let candidates = self.next(count, with_regions);
        if !candidates.is_empty() || self.is_restating {
            return candidates;
        }
        self.edits = std::mem::take(&mut self.restatements);
        self.is_restating = true;
        self.next(count, with_regions)
    }

    fn next(&mut self, count: usize, mut with_regions: usize) -> Vec<Trial> {
        let Reduction { best, observed, tried, contract, steps, edits, plan, .. } = self;
        let limit = cost(best, 0);
        let samples = edits.filter_map(|edit| edit.apply(best, observed));
        let samples = samples.chain(std::iter::from_fn(|| plan.next(best, observed, contract)));
        let fresh =
            samples.filter(|sample| tried.insert(FxBuildHasher.hash_one(sample)) && verify(&sample.program).is_ok());
        let trials = fresh.filter_map(|sample| Trial::new(sample.program, sample.inputs, contract, *steps).ok());
        let has_room = |trial: &Trial| {
            with_regions -= usize::from(trial.program.ops().any(|op| !op.regions.is_empty()));
            with_regions > 0
        };
        trials.filter(|trial| cost(trial, 0) < limit).take(count).take_while_inclusive(has_room).collect()
    }

    /// Goes on from the smallest of the candidates that failed, each given with its failing row. Gives its position,
    /// unless none is an improvement.
    pub fn adopt<'a>(&mut self, failed: impl Iterator<Item = (&'a Trial, usize)>) -> Option<usize> {
        let smaller = failed.enumerate().filter(|&(_, (trial, row))| cost(trial, row) < cost(&self.best, 0));
        let (position, (trial, row)) = smaller.min_by_key(|&(_, (trial, row))| cost(trial, row))?;
        let tried = std::mem::take(&mut self.tried);
        let plan = self.plan.continued();
        *self = Reduction { tried, plan, ..Reduction::new(trial, row, self.contract) };
        Some(position)
    }
}

/// What a reduction lowers, the most important part first. Every accepted step lowers it, so a reduction ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    ops: usize,
    /// How unusual scalar ops are. For tensors, the number of constants, results and functions.
    structure: usize,
    /// The number of scalar constants, or of the elements of all tensors.
    data: usize,
    /// The number of scalar results and parameters, or of the axes of all tensors.
    arity: usize,
    constant_complexity: usize,
    input_complexity: usize,
}

fn cost(trial: &Trial, row: usize) -> Cost {
    let program = &trial.program;
    if has_tensors(program) {
        return tensor::cost(trial, row);
    }
    let constants = || program.ops().filter_map(Op::as_constant);
    let carried = program.ops().map(|op| op.results.len()).sum::<usize>() + program.entry().results.len();
    Cost {
        ops: program.size(),
        structure: program.ops().map(cause::op_cost).sum(),
        data: constants().count(),
        arity: carried + program.functions.iter().map(|function| function.body.arguments.len()).sum::<usize>(),
        constant_complexity: constants().map(simplify::complexity).sum(),
        input_complexity: trial.inputs.row(row).iter().map(simplify::complexity).sum(),
    }
}
