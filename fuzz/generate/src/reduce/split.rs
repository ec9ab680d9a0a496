//! Takes a program apart around some of its ops, so that a fault of theirs cannot hide another.

use super::editor::Editor;
use crate::Sample;
use itertools::Itertools;
use lockstep_interp::verify;
use lockstep_ir::{Op, Program, Table};
use lockstep_judge::Trial;

const MAX_ROWS: usize = 256;
const MAX_ALONE: usize = 16;

/// The program without the statements that are named as in `culprit`, and then each of those alone. Every op gets the
/// values that the reference gave it on the `rows`.
pub fn split(trial: &Trial, rows: &[usize], culprit: &Program) -> Vec<Sample> {
    let computed = |program: &'_ Program| {
        let statements = program.entry().body.statements().iter().enumerate();
        statements.filter(|(_, op)| op.as_any_constant().is_none()).map(|(at, op)| (at, op.name.clone())).collect_vec()
    };
    let all = computed(&trial.program);
    let names = computed(culprit).into_iter().map(|(_, name)| name).collect_vec();
    let named = all.iter().filter(|(_, name)| names.contains(name)).map(|&(at, _)| at).collect_vec();
    if all.len() < 2 || named.is_empty() {
        return Vec::new();
    }
    let traces = rows.iter().take(MAX_ROWS).map(|&row| (trial.inputs.row(row), trial.trace(row))).collect_vec();
    let edited = |edit: &dyn Fn(&mut Editor) -> Option<()>| {
        let mut samples = traces.iter().filter_map(|(row, observed)| {
            let mut editor = Editor { program: trial.program.clone(), row: row.clone(), observed };
            edit(&mut editor).map(|()| editor.finish())
        });
        let Sample { program, inputs } = samples.next()?;
        let others = samples.filter(|sample| sample.program == program).map(|sample| sample.inputs.row(0));
        let rows = [inputs.row(0)].into_iter().chain(others).collect_vec();
        let inputs = Table::of(&rows);
        (program.size() > 0 && verify(&program).is_ok()).then_some(Sample { program, inputs })
    };
    let alone = named.iter().take(MAX_ALONE).filter_map(|&at| edited(&|editor| editor.keep_around(at, 1)));
    edited(&|editor| editor.leave_out(&named)).into_iter().chain(alone).collect()
}

impl Editor<'_> {
    /// What the statements read is returned, and what they gave becomes a parameter.
    fn leave_out(&mut self, statements: &[usize]) -> Option<()> {
        let observed = self.observed;
        let ops = &mut self.entry().body.ops;
        let last = ops.pop()?;
        let read = statements.iter().flat_map(|&at| ops[at].operands.clone()).chain(last.operands).collect_vec();
        statements.iter().rev().try_for_each(|&at| self.cut_statement(at))?;
        let computed = self.entry().body.ops.iter().filter(|op| op.as_any_constant().is_none());
        let results = computed.flat_map(|op: &Op| op.results.iter().copied());
        let results = results.filter(|value| read.contains(value) && observed[value.index()].is_some()).collect_vec();
        (!results.is_empty()).then(|| self.return_only(&results))
    }
}
