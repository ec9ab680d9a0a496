//! Where exactly a compiler's results are wrong, for those who look for the cause.

use super::{AllowedRow, Trial, Unsupported};
use crate::Contract;
use lockstep_ir::{Outcome, Program, Results, Table};

impl Trial {
    /// The contract that it is judged by.
    pub fn contract(&self) -> &'static Contract {
        self.contract
    }

    /// Another program or other inputs, under the same contract and limit.
    pub fn with(&self, program: Program, inputs: Table) -> Result<Trial, Unsupported> {
        Trial::new(program, inputs, self.contract, self.steps)
    }

    /// The rows with a wrong element or a wrong trap.
    pub fn wrong_rows(&self, actual: &Results) -> Vec<usize> {
        let mut rows = self.doubtful_rows(actual);
        self.derive_allowed(&rows);
        rows.retain(|&row| match (&self.allowed.borrow()[&row], actual.traps[row]) {
            (AllowedRow::Anything, _) => false,
            (AllowedRow::Trap(expected), trap) => trap != Some(*expected) && !self.contract.may_skip_traps,
            (AllowedRow::Values(_), Some(_)) => true,
            (AllowedRow::Values(_), None) => {
                self.compare_row(row, &actual.outcome(row)).is_some_and(|it| !it.is_empty())
            }
        });
        rows
    }

    /// The result and the position of each wrong element of a row. `None` if a trap or a shape differs.
    pub fn wrong_elements(&self, row: usize, actual: &Outcome) -> Option<Vec<(usize, usize)>> {
        self.derive_allowed(&[row]);
        self.compare_row(row, actual)
    }

    fn compare_row(&self, row: usize, actual: &Outcome) -> Option<Vec<(usize, usize)>> {
        let (AllowedRow::Values(results), Outcome::Values(values)) = (&self.allowed.borrow()[&row], actual) else {
            return None;
        };
        let types = self.expected.values.columns.iter().map(|column| &column.ty);
        types.eq(values.iter().map(|value| &value.ty)).then_some(())?;
        let mut wrong = Vec::new();
        for (result, (sets, value)) in results.iter().zip(values).enumerate() {
            let is_wrong = |&at: &usize| !sets[at].contains(value.ty.element(), value.element(at));
            wrong.extend((0..sets.len()).filter(is_wrong).map(|at| (result, at)));
        }
        Some(wrong)
    }
}
