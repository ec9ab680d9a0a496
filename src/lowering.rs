//! Tensor programs for the compilers that have no tensors.
//!
//! A compiler is judged on the lowered program alone, under its own contract. The lowering is judged first, against the
//! tensor program, so that its faults are never taken for a compiler's.

use crate::compare::Comparison;
use lockstep_interp::{Contract, Lowered, MAX_STEPS, Packing, Trial, Unsupported};
use lockstep_ir::{Outcome, Results, Table};
use lockstep_reports::{Difference, Shown};

/// A trial of a tensor program, and the same in scalar code.
pub struct Lowering<'a> {
    tensors: &'a Trial,
    lowered: Lowered,
}

/// Why a tensor program has no scalar trial.
#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It is not of a kind that can be lowered.
    Unsupported(Unsupported),
    /// The lowered program gives what the tensor program does not allow. This is a fault in Lockstep.
    OwnFault(String),
}

impl<'a> Lowering<'a> {
    /// The trial in single numbers, and in vectors if that is another program. Its inputs settle any open sizes.
    pub fn all(tensors: &'a Trial) -> Result<Vec<Lowering<'a>>, Obstacle> {
        let mut program = tensors.program.rooted_at(tensors.program.entry_index());
        let entry = program.entry_index();
        let entry = &mut program.functions[entry];
        for (parameter, column) in entry.body.arguments.iter().zip(&tensors.inputs.columns) {
            entry.types[parameter.index()] = column.ty.clone();
        }
        let lower = |packing| Lowered::new(&program, packing).map_err(|refusal| Obstacle::Unsupported(refusal.into()));
        let mut all = vec![lower(Packing::Scalars)?, lower(Packing::Vectors)?];
        all.dedup_by(|vectors, scalars| vectors.program == scalars.program);
        all.into_iter().map(|lowered| Lowering::checked(tensors, lowered)).collect()
    }

    /// Takes a lowered program only if the reference finds it right on the trial's inputs.
    pub fn checked(tensors: &'a Trial, lowered: Lowered) -> Result<Lowering<'a>, Obstacle> {
        let judgement = lowered.check(tensors).map_err(Obstacle::Unsupported)?;
        if judgement.verdict.is_finding() {
            let input = itertools::join(tensors.inputs.row(judgement.row), ", ");
            return Err(Obstacle::OwnFault(format!(
                "Lockstep's own lowering is wrong on ({input}); this is no fault of a compiler, so please report it to us"
            )));
        }
        Ok(Lowering { tensors, lowered })
    }

    /// The scalar trial, row for row.
    pub fn trial(&self, contract: &'static Contract) -> Result<Trial, Unsupported> {
        Trial::new(self.lowered.program.clone(), self.lowered.inputs(&self.tensors.inputs), contract, MAX_STEPS)
    }

    /// A difference on that trial, in the user's tensors.
    pub fn difference(&self, trial: &Trial, comparison: &Comparison) -> Option<Difference> {
        let show = |outcome: &Outcome| match outcome {
            Outcome::Values(values) => {
                let values = Table::from_rows(values.iter().map(|value| &value.ty), &[values]);
                Shown::outcome(&self.lowered.results(&Results { values, traps: vec![None] }).outcome(0))
            }
            trap => Shown::outcome(trap),
        };
        let row = comparison.judgement.row;
        Some(Difference {
            input: Shown::values(&self.tensors.inputs.row(row)),
            expected: show(&trial.expected.outcome(row)),
            allowed: None,
            actual: show(comparison.actual.as_ref().ok()?),
        })
    }
}
