//! A program with its inputs and the reference's results, against which any compiler's results can be judged.

mod allowed;
mod elements;
mod explain;
mod faults;
mod grade;
mod judge;
mod statistics;
mod undefined;

use crate::noise::Envelope;
use crate::tightness::Losses;
use crate::verdict::{Tally, Verdict};
use allowed::AllowedRow;
pub use elements::Measures;
use grade::Graded;
use itertools::Itertools;
use lockstep_interp::{Contract, Liberties, Refusal, Run, Runner, Status, Unsupported, check_support};
use lockstep_ir::{Literal, Program, Results, Table};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// Where a trial's inputs come from, which decides what its results are evidence of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// They were chosen for the program.
    Given,
    /// They were drawn at random. A NaN result is then no element judged.
    Samples,
    /// They were drawn with many infinities, NaNs and extremes. They can show a fault, but add nothing to the share
    /// that is judged, on either side.
    SpecialSamples,
}

/// A verified program, its inputs, and what the reference makes of them under one contract.
pub struct Trial {
    /// The program.
    pub program: Program,
    /// The rows of input on which it ends, and has no undefined behaviour.
    pub inputs: Table,
    /// How many rows were dropped, unchecked, for going over the limit of steps.
    pub endless: usize,
    /// How many were dropped for undefined behaviour.
    pub undefined: usize,
    /// The reference's own results. The contract may allow others.
    pub expected: Results,
    /// Where the inputs come from. A new trial takes them as given.
    pub source: Source,
    /// How many elements the program's own `check` ops compared.
    pub self_checked: u64,
    contract: &'static Contract,
    steps: usize,
    open: Vec<bool>,
    /// The most steps that a row of a tensor program took.
    cost: usize,
    known: RefCell<Known>,
}

/// What has been worked out about some rows, for all targets that are judged.
#[derive(Default)]
struct Known {
    allowed: FxHashMap<usize, Arc<AllowedRow>>,
    /// Where the bounds grew too wide.
    losses: BTreeMap<usize, Losses>,
    envelopes: FxHashMap<usize, Envelope>,
    /// A hash of the last results of a tensor program that were graded, and their grades.
    graded: FxHashMap<usize, (u64, Arc<Graded>)>,
}

/// How a compiler's results compare with the reference's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// The worst verdict of any result, or `unspecified` if nothing is wrong and too little was judged.
    pub verdict: Verdict,
    /// The first row that has that verdict.
    pub row: usize,
    /// The count of results.
    pub tally: Tally,
    /// The liberties that explain the legal differences.
    pub liberties: Liberties,
}

impl Trial {
    /// Runs the reference, for at most `steps` ops on each row.
    pub fn new(
        program: Program,
        inputs: Table,
        contract: &'static Contract,
        steps: usize,
    ) -> Result<Trial, Unsupported> {
        Ok(Trial::run(program, inputs, contract, steps)?)
    }

    /// [`new`](Self::new), which also tells what is wrong with a program from what the reference lacks.
    pub fn run(program: Program, inputs: Table, contract: &'static Contract, steps: usize) -> Result<Trial, Refusal> {
        let trial = Trial::even_if_undefined(program, inputs, contract, steps)?;
        Ok(if contract.has_undefined_behaviour() { trial.without_undefined_rows()? } else { trial })
    }

    /// The same, which keeps the rows that have undefined behaviour.
    pub(crate) fn even_if_undefined(
        program: Program,
        inputs: Table,
        contract: &'static Contract,
        steps: usize,
    ) -> Result<Trial, Refusal> {
        check_support(&program, inputs.rows)?;
        let runner = Runner::new(&program, contract, steps);
        let Run { columns, statuses, open, self_checked, steps: cost } =
            runner.run(&inputs, &(0..inputs.rows).collect_vec())?;
        let values = Table {
            rows: inputs.rows,
            columns: columns.into_iter().map(|batch| Rc::unwrap_or_clone(batch).into_column()).collect(),
        };

        let ended = statuses.iter().positions(|&status| status != Status::Endless).collect_vec();
        let endless = inputs.rows - ended.len();
        if ended.is_empty() {
            let reason = format!("@{} does not end within {steps} steps, or nests too deep", program.entry().name);
            return Err(Unsupported { line: program.entry().line, reason }.into());
        }
        let (inputs, values) =
            if endless > 0 { (inputs.select(&ended), values.select(&ended)) } else { (inputs, values) };
        let traps = ended
            .iter()
            .map(|&row| if let Status::Trapped(trap) = statuses[row] { Some(trap) } else { None })
            .collect();
        Ok(Trial {
            program,
            inputs,
            endless,
            undefined: 0,
            expected: Results { values, traps },
            source: Source::Given,
            self_checked,
            contract,
            steps,
            open: ended.iter().map(|&row| open[row]).collect(),
            cost,
            known: RefCell::default(),
        })
    }

    /// The same trial under a contract that differs only in its liberties, as those of one compiler's variants do.
    pub fn under(&self, contract: &'static Contract) -> Trial {
        Trial {
            program: self.program.clone(),
            inputs: self.inputs.clone(),
            expected: self.expected.clone(),
            open: self.open.clone(),
            contract,
            known: RefCell::default(),
            ..*self
        }
    }

    /// The rows on which equal bits do not settle the matter.
    fn doubtful_rows(&self, actual: &Results) -> Vec<usize> {
        let expected = &self.expected;
        let mut doubtful =
            (0..self.inputs.rows).map(|row| self.open[row] || expected.traps[row] != actual.traps[row]).collect_vec();
        for (ours, theirs) in
            expected.values.columns.iter().zip(&actual.values.columns).filter(|(a, b)| a != b && a.ty == b.ty)
        {
            let count = ours.ty.count();
            for index in (0..ours.words.len()).filter(|&index| ours.words.get(index) != theirs.words.get(index)) {
                doubtful[index / count] |= expected.traps[index / count].is_none();
            }
        }
        doubtful.into_iter().positions(|doubtful| doubtful).collect()
    }

    /// The program, with the open sizes of its parameters settled by the inputs.
    pub fn settled_program(&self) -> Program {
        let mut program = self.program.clone();
        let entry = &mut program.functions[self.program.entry_index()];
        for (parameter, column) in entry.body.arguments.iter().zip(&self.inputs.columns) {
            entry.types[parameter.index()] = column.ty.clone();
        }
        program
    }

    /// The last value that each SSA value of the entry function had on a row, if it was computed.
    pub fn trace(&self, row: usize) -> Vec<Option<Literal>> {
        Runner::new(&self.program, self.contract, self.steps).trace(&self.inputs, row)
    }
}
