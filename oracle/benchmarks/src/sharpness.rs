//! Plants a fault in one op of a program. The rest of it is computed by the reference.

use crate::compiler::{Compiler, Defect, nearest};
use crate::run::run;
use fastrand::Rng;
use itertools::Itertools;
use lockstep_interp::facts;
use lockstep_ir::{Column, Element, Float, Op, Program, Results, Table, Type, Value};
use lockstep_judge::Trial;

/// What goes wrong in one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// Each element is twice what it should be.
    Doubled,
    /// Each has the other sign, or the other truth value.
    Negated,
    /// Each is taken from the next position.
    WrongIndex,
    /// Each float of 32 bits or more is rounded to `f16`.
    ThroughF16,
    /// Each sum or product of many floats leaves out its last term.
    LastTermDropped,
    /// Each library function, estimate and quantized result is off by ten times what it may be.
    TenBudgets,
}

impl Fault {
    /// The faults that any test should see.
    pub const GROSS: [Fault; 3] = [Fault::Doubled, Fault::Negated, Fault::WrongIndex];
    /// Those that a tolerance can hide.
    pub const FINE: [Fault; 3] = [Fault::ThroughF16, Fault::LastTermDropped, Fault::TenBudgets];
}

/// One result of one statement of the entry function.
pub struct Site<'a> {
    trial: &'a Trial,
    statement: usize,
    result: Value,
    /// What it should be.
    right: Column,
}

impl<'a> Site<'a> {
    /// The last statement, or any, that computes numbers which are used.
    pub fn choose(trial: &'a Trial, is_last: bool, rng: &mut Rng) -> Option<Site<'a>> {
        let entry = trial.program.entry();
        let uses = entry.use_counts();
        let statements = entry.body.statements().iter().enumerate().filter(|(_, op)| !facts(op).is_constant);
        let results = statements.flat_map(|(at, op)| op.results.iter().map(move |&result| (at, result)));
        let mut results = results.filter(|&(_, it)| uses[it.index()] > 0 && is_numeric(&entry[it])).collect_vec();
        let last = results.last()?.0;
        results.retain(|&(at, _)| !is_last || at == last);
        let (statement, result) = rng.choice(results)?;
        let right = values_after(trial, statement + 1, &[result])?.columns.pop()?;
        Some(Site { trial, statement, result, right })
    }

    fn op(&self) -> &Op {
        &self.trial.program.entry().body.ops[self.statement]
    }

    /// The op and the type of its result's elements.
    pub fn describe(&self) -> String {
        let quantized = if self.right.ty.quantization().is_some() { "q" } else { "" };
        format!("{} {quantized}{}", self.op().name, self.right.ty.element())
    }

    /// The program's results with a fault here, if that changes a trap or a number. A NaN that stays one and a zero
    /// that stays one are unchanged.
    pub fn plant(&self, fault: Fault) -> Option<Results> {
        let Trial { program, inputs, expected, .. } = self.trial;
        let wrong = self.wrong(fault).filter(|wrong| wrong.ty == self.right.ty && *wrong != self.right)?;
        // The op's uses read a new parameter instead.
        let mut faulty = program.clone();
        let entry = &mut faulty.functions[program.entry_index()];
        let unused = entry.new_value(entry[self.result].clone());
        *entry.body.ops[self.statement].results.iter_mut().find(|it| **it == self.result)? = unused;
        entry.body.arguments.push(self.result);
        let inputs = Table { rows: inputs.rows, columns: [&inputs.columns[..], &[wrong]].concat() };
        let results = run(&faulty, &inputs, self.trial.contract(), None)?;
        let changes = |row: usize| {
            let mut columns = expected.values.columns.iter().zip(&results.values.columns);
            expected.traps[row].is_none() && columns.any(|(ours, theirs)| differs(ours, theirs, row))
        };
        (results.traps != expected.traps || (0..inputs.rows).any(changes)).then_some(results)
    }

    fn wrong(&self, fault: Fault) -> Option<Column> {
        let Column { ty, words } = &self.right;
        let count = ty.count();
        let each = |change: &dyn Fn(u128) -> u128| Some(Column::new(ty, words.iter().map(change)));
        match (fault, ty.element()) {
            (Fault::Doubled, Element::BOOL) => None,
            (Fault::Negated, Element::BOOL) => each(&|bits| bits ^ 1),
            (Fault::Doubled, _) => each(&|bits| scaled(ty, bits, 2)),
            (Fault::Negated, _) => each(&|bits| scaled(ty, bits, -1)),
            (Fault::WrongIndex, _) => {
                Some(Column::new(ty, (0..words.len()).map(|at| words.get(at - at % count + (at + 1) % count))))
            }
            (Fault::ThroughF16, Element::Float(format) | Element::Complex(format)) if format.width() >= 32 => {
                each(&|bits| map_reals(ty.element(), bits, |x| nearest(Float::F16, x)))
            }
            (Fault::ThroughF16, _) => None,
            (Fault::LastTermDropped, _) => self.with_defect(Defect::DropsLastTerm),
            (Fault::TenBudgets, _) => self.with_defect(Defect::ExceedsBudget),
        }
    }

    /// Runs the op alone on a compiler with a defect, if that makes a difference to it.
    fn with_defect(&self, defect: Defect) -> Option<Column> {
        let Trial { program, .. } = self.trial;
        let op = self.op();
        let operands = op.reads().unique().collect_vec();
        program.entry().types_of(&operands).all(is_numeric).then_some(())?;
        let inputs = values_after(self.trial, self.statement, &operands)?;
        let mut alone = returning(program, self.statement..self.statement + 1, &[self.result]);
        alone.functions[program.entry_index()].body.arguments = operands;
        let contract = self.trial.contract();
        let [right, wrong] = [None, Some(defect)].map(|defect| {
            run(&alone, &inputs, contract, Some(Compiler::plain(contract, defect)))?.values.columns.pop()
        });
        wrong.filter(|wrong| right.is_some_and(|right| right != *wrong))
    }
}

fn is_numeric(ty: &Type) -> bool {
    ty.element() != Element::Opaque && !ty.is_memory()
}

/// A program of some statements of the entry function.
fn returning(program: &Program, statements: std::ops::Range<usize>, values: &[Value]) -> Program {
    let mut part = program.clone();
    let entry = &mut part.functions[program.entry_index()];
    entry.body.ops = [&entry.body.ops[statements], &[Op::new("func.return", values, &[])]].concat();
    entry.results = entry.types_of(values).cloned().collect();
    part
}

/// What some values are after so many statements.
fn values_after(trial: &Trial, statements: usize, values: &[Value]) -> Option<Table> {
    let results = run(&returning(&trial.program, 0..statements, values), &trial.inputs, trial.contract(), None)?;
    Some(results.values).filter(|table| table.columns.len() == values.len())
}

fn map_reals(element: Element, bits: u128, change: impl Fn(f64) -> f64) -> u128 {
    let format = lockstep_interp::elementwise::format(element);
    let real = |bits| if format.decode(bits).is_nan() { bits } else { format.encode(change(format.decode(bits))) };
    if element.is_complex() { format.complex(format.parts(bits).map(real)) } else { real(bits) }
}

/// A multiple of the number that some bits stand for. Plain integers wrap.
fn scaled(ty: &Type, bits: u128, factor: i8) -> u128 {
    match (ty.element(), ty.quantization()) {
        (element @ (Element::Float(_) | Element::Complex(_)), _) => map_reals(element, bits, |x| x * f64::from(factor)),
        (element, Some(own)) => {
            let zero = i128::from(own.steps[0].zero_point);
            ((element.integer(bits) - zero) * i128::from(factor) + zero).clamp(own.min.into(), own.max.into()) as u128
        }
        _ => bits.wrapping_mul(factor as u128),
    }
}

fn differs(ours: &Column, theirs: &Column, row: usize) -> bool {
    let canonical = |bits| match ours.ty.element() {
        Element::Float(format) => format.encode(format.decode(bits) + 0.0),
        Element::Complex(format) => format.complex(format.parts(bits).map(|it| format.encode(format.decode(it) + 0.0))),
        _ => bits,
    };
    ours.ty != theirs.ty || !ours.elements(row).map(canonical).eq(theirs.elements(row).map(canonical))
}
