//! Runs a whole program on rows of input: a scalar program on all at once, a tensor program on one after another.

use crate::batch::{Batch, Cells};
use crate::dialects::grid::{Grid, replicas};
use crate::host::Halt;
use crate::machine::{Fate, Machine, Precision, Slot};
use crate::ops::{self, Known, Lookup};
use crate::standing::Losses;
use crate::tensor::Stop;
use crate::{Contract, Unsupported};
use itertools::Itertools;
use lockstep_ir::{Element, Function, MAX_ELEMENTS, Op, Program, Region, Table, Type};
use std::rc::Rc;

/// Why a program has no results.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The reference cannot run it.
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    /// It is ill-formed in a way that shows only once its shapes are settled.
    #[error(transparent)]
    Invalid(lockstep_ir::Error),
    /// One of its `check` ops does not hold.
    #[error(transparent)]
    Failed(lockstep_ir::Error),
}

impl From<Refusal> for Unsupported {
    fn from(refusal: Refusal) -> Unsupported {
        match refusal {
            Refusal::Unsupported(unsupported) => unsupported,
            Refusal::Invalid(error) | Refusal::Failed(error) => Unsupported { line: error.line, reason: error.message },
        }
    }
}

impl From<Halt> for Refusal {
    fn from(Halt { line, op, operands, stop }: Halt) -> Refusal {
        let error = |message| lockstep_ir::Error { line, message };
        match stop {
            Stop::Invalid(expected) => {
                Refusal::Invalid(error(format!("{op}: expects {expected}, but has ({operands})")))
            }
            Stop::Failed(message) => Refusal::Failed(error(format!("{op}: {message}"))),
            Stop::Unsupported(reason) => Unsupported { line, reason: format!("{op}: {reason}") }.into(),
            _ => Unsupported { line, reason: format!("{op}: it waits for a process that is not running") }.into(),
        }
    }
}

/// What happened on each of some rows.
pub struct Run {
    /// Each result on all the rows. It means nothing on a row that did not end.
    pub columns: Vec<Rc<Batch>>,
    pub fates: Vec<Fate>,
    /// Whether the contract left something open.
    pub open: Vec<bool>,
    /// Where the sets grew too wide, in a run that has them.
    pub losses: Vec<Losses>,
    /// How many elements `check` ops compared, on all rows.
    pub self_checked: u64,
}

/// How to run a program.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub program: &'a Program,
    pub contract: &'a Contract,
    pub precision: Precision,
    pub steps: usize,
}

impl Runner<'_> {
    /// Runs the chosen rows, which are in order.
    pub fn run(self, inputs: &Table, rows: &[usize]) -> Result<Run, Refusal> {
        if has_tensors(self.program) {
            return self.one_by_one(inputs, rows);
        }
        let mut machine = Machine::new(self.program, self.contract, self.precision, rows.len(), self.steps);
        let (results, _) =
            if rows.len() == inputs.rows { machine.run(inputs) } else { machine.run(&inputs.select(rows)) };
        let Machine { fates, open, losses, .. } = machine;
        Ok(Run { columns: results.iter().flat_map(Slot::numbers).collect(), fates, open, losses, self_checked: 0 })
    }

    fn one_by_one(self, inputs: &Table, rows: &[usize]) -> Result<Run, Refusal> {
        let (entry, replicas) = (self.program.entry(), replicas(self.program));
        let (mut results, mut fates, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let (mut losses, mut self_checked) = (Vec::new(), 0);
        for launch in rows.chunk_by(|a, b| a / replicas == b / replicas) {
            let first = launch[0] / replicas * replicas;
            let mut machine =
                Machine::new(self.program, self.contract, self.precision, 1, self.steps.saturating_mul(replicas));
            let outcome = machine.launch(Grid::new(replicas, 1), |machine, replica| {
                let row = first + replica % (inputs.rows - first).min(replicas);
                let arguments = inputs.columns.iter().map(|column| {
                    let words = || {
                        if inputs.rows == 1 {
                            column.words.clone()
                        } else {
                            lockstep_ir::Words::collect(column.ty.element(), column.elements(row))
                        }
                    };
                    machine.mode.constant(column.ty.clone(), words).map(Slot::from)
                });
                let arguments = arguments.try_collect()?;
                machine.enter_function(&entry.name, arguments)
            });
            if let Err(stop) = &outcome {
                machine.stop(Halt {
                    line: entry.line,
                    op: format!("@{}", entry.name),
                    operands: entry.parameters().join(", "),
                    stop: stop.clone(),
                });
            }
            if let (Fate::Halted, Some(halt)) = (machine.fates[0], machine.halt) {
                return Err(halt.into());
            }
            self_checked += machine.mode.checked.get();
            for row in launch {
                losses.extend(machine.losses.first().cloned());
                results.push(
                    outcome.as_ref().ok().map(|all| all[row - first].iter().flat_map(Slot::numbers).collect_vec()),
                );
                fates.push(machine.fates[0]);
                open.push(machine.open[0] || machine.fates[0] == Fate::Undecided || machine.mode.open.get());
            }
        }
        Ok(Run { columns: self.join(results)?, fates, open, losses, self_checked })
    }

    /// Makes columns of the results of each row that has any.
    fn join(self, mut rows: Vec<Option<Vec<Rc<Batch>>>>) -> Result<Vec<Rc<Batch>>, Unsupported> {
        if let [Some(only)] = &mut rows[..] {
            return Ok(std::mem::take(only));
        }
        let entry = self.program.entry();
        let declared = || {
            entry
                .results
                .iter()
                .filter(|ty| ty.element() != Element::Opaque)
                .map(|ty| if ty.is_plain() { ty.clone() } else { ty.with_shape(ty.shape()) })
        };
        let types = rows
            .iter()
            .flatten()
            .map(|row| row.iter().map(|batch| batch.ty.clone()).collect_vec())
            .dedup()
            .at_most_one()
            .map_err(|_| Unsupported {
                line: entry.line,
                reason: format!("the shapes that @{} returns differ from input to input", entry.name),
            })?;
        let filler = Machine::new(self.program, self.contract, self.precision, 1, 0);
        let column = |(at, ty): (usize, Type)| {
            let parts = rows
                .iter()
                .map(|row| row.as_ref().map_or_else(|| filler.splat(&ty, 0).into(), |row| row[at].clone()))
                .collect_vec();
            let cells = match self.precision {
                Precision::Exact => Cells::Exact(lockstep_ir::Words::collect(
                    ty.element(),
                    parts.iter().flat_map(|part| part.words().iter()),
                )),
                Precision::Sets => Cells::Sets(parts.iter().flat_map(|part| part.sets()).cloned().collect()),
            };
            Rc::new(Batch { ty, cells })
        };
        Ok(types.unwrap_or_else(|| declared().collect()).into_iter().enumerate().map(column).collect())
    }
}

/// Whether a program has any value or op of the tensor dialects.
pub fn has_tensors(program: &Program) -> bool {
    let is_scalar = |ty: &Type| ty.is_plain() && !ty.is_tensor();
    !program.functions.iter().flat_map(|function| &function.types).all(is_scalar)
        || program.ops().any(|op| ops::find_tensor(&op.name).is_some())
}

/// Checks, without running it, that the reference has all that a program needs.
pub fn check_support(program: &Program, rows: usize) -> Result<(), Unsupported> {
    let mut lookup = Lookup::default();
    for function in &program.functions {
        if let Some(unread) = &function.unread {
            return Err(Unsupported { line: unread.line, reason: format!("@{}: {}", function.name, unread.reason) });
        }
        let mut has_switch = false;
        for op in function.body.walk() {
            if let Some(reason) = lack(function, op, lookup.get(op)) {
                return Err(Unsupported { line: op.line, reason });
            }
            has_switch |= is_switch(op);
        }
        if let Some(line) = has_switch.then(|| stray_switch(function)).flatten() {
            return Err(Unsupported { line, reason: "a Switch is outside a tf_executor.graph".into() });
        }
    }
    let entry = program.entry();
    if entry.parameters().chain(&entry.results).any(|ty| ty.is_memory()) {
        return Err(Unsupported { line: entry.line, reason: format!("@{} takes or returns memory", entry.name) });
    }
    if let Some(ty) = entry.parameters().find(|ty| ty.element() == Element::Opaque) {
        return Err(Unsupported {
            line: entry.line,
            reason: format!("@{} takes {ty}, which is not a tensor of numbers", entry.name),
        });
    }
    let is_huge = |function: &&Function| {
        function.types.iter().any(|ty| ty.is_too_large() || !ty.is_tensor() && ty.count() * rows > MAX_ELEMENTS)
    };
    program.functions.iter().find(is_huge).map_or(Ok(()), |function| {
        let reason =
            format!("on {rows} inputs, a value of @{} is over the limit of {MAX_ELEMENTS} elements", function.name);
        Err(Unsupported { line: function.line, reason })
    })
}

fn is_switch(op: &Op) -> bool {
    op.name.starts_with("tf_executor.") && op.name.contains("Switch")
}

/// A dead value may reach only the ops of a graph, which know what to do with it.
fn stray_switch(function: &Function) -> Option<u32> {
    let is_mixed = |region: &&Region| {
        region.ops.iter().any(is_switch) && !region.ops.iter().all(|op| op.name.starts_with("tf_executor."))
    };
    let mut regions = function.body.walk().flat_map(|op| &op.regions).chain([&function.body]);
    regions.find(is_mixed).map(|region| region.ops[0].line)
}

fn lack(function: &Function, op: &Op, known: Option<Known>) -> Option<String> {
    match known {
        None => Some(format!("the reference has no op {}", op.name)),
        Some(Known::Tensor(_)) => None,
        Some(Known::Scalar(_)) if op.name.starts_with("func.") => None,
        Some(Known::Scalar(_)) if op.name == "arith.constant" => {
            op.as_constant().is_none().then(|| "arith.constant: the file does not give this constant's numbers".into())
        }
        Some(Known::Scalar(_)) => {
            let ty = op.operands.iter().chain(&op.results).map(|&value| &function[value]).find(|ty| !ty.is_plain())?;
            Some(format!("the reference has no {} on {ty}", op.name))
        }
    }
}
