//! Has the legal compiler run a trial, and shrinks a program on which the judge then raises a false alarm.

use crate::compiler::Compiler;
use crate::run::run;
use lockstep_generate::reduce::Reduction;
use lockstep_interp::Ops;
use lockstep_ir::{Call, Case, Results};
use lockstep_judge::Trial;

/// How many smaller programs a reduction tries.
const MAX_CANDIDATES: usize = 400;

/// What the legal compiler with this seed gives. `None` if a value that the contract leaves open has kept it from ending,
/// or has given its rows different shapes.
pub fn compile(trial: &Trial, seed: u64) -> Option<Results> {
    run(&trial.program, &trial.inputs, trial.contract(), Some(Compiler::legal(trial.contract(), seed)))
}

/// The results, and the first row that the judge takes to be wrong.
fn false_alarm(trial: &Trial, seed: u64) -> Option<(Results, usize)> {
    let results = compile(trial, seed)?;
    let judgement = trial.judge(&results);
    judgement.verdict.is_finding().then_some((results, judgement.row))
}

/// A small case whose `EXPECT` lines are the legal compiler's results, of which the judge refuses one.
pub fn reduced_case(trial: &Trial, seed: u64) -> Option<String> {
    let (_, row) = false_alarm(trial, seed)?;
    let mut reduction = Reduction::new(trial, row, trial.contract());
    for _ in 0..MAX_CANDIDATES {
        if let Some((results, row)) = reduction.has_fewest_ops().then(|| false_alarm(reduction.best(), seed)).flatten()
        {
            reduction.aim(reduction.best().first_wrong(row, &results.outcome(row)));
        }
        let Some(candidate) = reduction.candidates(1).pop() else { break };
        reduction.adopt(false_alarm(&candidate, seed).map(|(_, row)| (&candidate, row)).into_iter());
    }
    let (trial, (results, row)) =
        [reduction.best(), trial].into_iter().find_map(|trial| Some((trial, false_alarm(trial, seed)?)))?;
    let comments = vec![
        format!("A false alarm under the contract `{}`, on row {row}.", trial.contract().name),
        format!("The first wrong result and element are {:?}.", trial.first_wrong(row, &results.outcome(row))?),
        format!("The reference gives {}", trial.expected.outcome(row)),
        format!("The judge allows {}", trial.describe_allowed(row).unwrap_or("no more".into())),
    ];
    Some(case(trial, &results, comments))
}

/// A trial as a case that expects these results.
pub fn case(trial: &Trial, results: &Results, comments: Vec<String>) -> String {
    let call = |row| Call { inputs: trial.inputs.row(row), expect: Some(results.outcome(row)), line: 0 };
    let calls = (0..trial.inputs.rows).map(call).collect();
    Case { comments, calls, program: trial.program.clone(), ..Case::default() }.to_mlir(&Ops)
}
