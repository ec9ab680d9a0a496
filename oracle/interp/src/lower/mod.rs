//! Lowers a tensor program of static shapes to the scalar and SIMD ops, for compilers that have no tensors.
//!
//! No op has a lowering of its own. The program is run on symbols, and the primitives of the array library write code
//! where they would otherwise compute. Loops and calls are unrolled on the way.

mod code;

use crate::batch::{Batch, Cells};
use crate::host::Halt;
use crate::machine::{Machine, Precision, Slot};
use crate::tensor::{Goal, Mode, Stop, each};
use crate::{Contract, Judgement, MAX_STEPS, Refusal, Trial, Unsupported, check_support, ops};
pub use code::Code;
use itertools::Itertools;
use lockstep_ir::{Column, Op, Program, Results, Table, Type, Words};

/// What the lowered program computes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    /// Single numbers.
    #[default]
    Scalars,
    /// Vectors of 128 bits where the op and the length allow, and single numbers elsewhere.
    Vectors,
}

/// A scalar program that computes what a tensor program does. Each tensor parameter and result becomes as many scalars
/// or vectors as hold its elements in order.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The scalar program.
    pub program: Program,
    /// The types that the tensor program returns.
    results: Vec<Type>,
}

impl Lowered {
    /// Lowers the entry function of a verified program.
    pub fn new(program: &Program, packing: Packing) -> Result<Lowered, Refusal> {
        let mut program = program.rooted_at(program.entry_index());
        check_support(&program, 1)?;
        let as_tensor_op = &mut |op: &mut Op| {
            if op.as_constant().is_some_and(|value| value.ty.is_tensor()) {
                op.name = "stablehlo.constant".into();
            }
        };
        program.functions.iter_mut().for_each(|function| function.body.walk_mut(as_tensor_op));
        if let Some(op) = program.ops().find(|op| ops::find(&op.name).is_some() && !op.name.starts_with("func.")) {
            return Err(
                Unsupported { line: op.line, reason: format!("{} is not lowered among tensor ops", op.name) }.into()
            );
        }
        let (entry, contract) = (program.entry(), Contract::of_dialect(&program));
        let mut machine = Machine::new(&program, contract, Precision::Exact, 1, MAX_STEPS);
        let mode = Mode::new(Goal::Code, contract, code::MAX_OPS);
        (machine.mode, mode.code.borrow_mut().packing) = (mode.clone(), packing);
        let parameter = |ty: &Type| match ty {
            Type::Tensor(..) | Type::Quantized(..) => {
                let symbols = mode.code.borrow_mut().parameter(ty)?;
                Ok(Slot::from(Batch { ty: ty.clone(), cells: Cells::Exact(Words::Wide(symbols)) }))
            }
            _ => Err(Stop::Unsupported(format!("{ty} is not a tensor of static shape"))),
        };
        let results =
            each(entry.parameters(), parameter).and_then(|arguments| machine.enter_function(&entry.name, arguments));
        let lowered = results.and_then(|results| {
            let (results, mut code) = (results.iter().flat_map(Slot::numbers).collect_vec(), mode.code.take());
            let returned = each(&results, |result| code.result(result))?.concat();
            let program = Program { functions: vec![code.builder.finish("main", &returned)], ..Program::default() };
            Ok(Lowered { program, results: results.iter().map(|result| result.ty.clone()).collect() })
        });
        lowered.map_err(|stop| {
            let halt = machine.halt.unwrap_or(Halt {
                line: entry.line,
                op: format!("@{}", entry.name),
                operands: String::new(),
                stop,
            });
            let stop = match halt.stop {
                Stop::Undecided => Stop::Unsupported("its indices, shape or course depend on the input".into()),
                Stop::Endless => code::too_long(),
                Stop::Trap(trap) => Stop::Unsupported(format!("it always traps with {}", trap.name())),
                stop => stop,
            };
            Halt { stop, ..halt }.into()
        })
    }

    /// The tensor program's inputs as the scalar program takes them.
    pub fn inputs(&self, tensors: &Table) -> Table {
        regroup(tensors, self.program.entry().parameters())
    }

    /// The scalar program's results as the tensor program gives them.
    pub fn results(&self, scalars: &Results) -> Results {
        Results { values: regroup(&scalars.values, self.results.iter()), traps: scalars.traps.clone() }
    }

    /// Judges the lowering itself on a trial of the tensor program, by running the scalar one on the reference. A
    /// finding here is Lockstep's fault, and no compiler's.
    pub fn check(&self, trial: &Trial) -> Result<Judgement, Unsupported> {
        let scalar = Trial::new(self.program.clone(), self.inputs(&trial.inputs), trial.contract, MAX_STEPS)?;
        Ok(trial.judge(&self.results(&scalar.expected)))
    }
}

/// Deals the elements of each row out to columns of other types.
fn regroup<'a>(table: &Table, types: impl Iterator<Item = &'a Type>) -> Table {
    let mut rows =
        (0..table.rows).map(|row| table.columns.iter().flat_map(move |column| column.elements(row))).collect_vec();
    let columns = types.map(|ty| Column::new(ty, rows.iter_mut().flat_map(|row| row.take(ty.count())))).collect();
    Table { rows: table.rows, columns }
}
