//! Runs a program on all rows at once. Rows that take another branch, or have trapped, are masked out.

use crate::Contract;
use crate::allowed::Allowed;
use crate::batch::{Batch, Cells};
use crate::dialects::grid::Grid;
use crate::direct::Kernels;
use crate::host::Halt;
use crate::ops::{Known, Lookup, Meaning};
pub use crate::slot::Slot;
use crate::standing::Losses;
use crate::tensor::{Goal, Mode};
use lockstep_ir::{Function, Op, Program, Region, Table, Trap, Type, Value, Words};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How deep calls and regions may nest at run time.
const MAX_DEPTH: usize = 500;

/// How a row ended, or that it has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Running,
    Trapped(Trap),
    /// A branch, an index or a trap depended on a value that may be one of several.
    Undecided,
    /// The row went over the limit of steps or of depth.
    Endless,
    /// A tensor op could not go on, for the reason in [`Machine::halt`].
    Halted,
}

/// Whether a run computes the reference's own bits, or everything that the contract allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    Sets,
}

/// The values of one call.
pub struct Frame<'a> {
    pub function: &'a Function,
    pub slots: Vec<Option<Slot>>,
    /// For each value, the position of the last op in the function's body that needs it. Empty if none is dropped.
    pub last_uses: Vec<u32>,
}

impl<'a> Frame<'a> {
    pub fn new(function: &'a Function) -> Frame<'a> {
        Frame { function, slots: vec![None; function.types.len()], last_uses: Vec::new() }
    }

    pub fn slot(&self, value: Value) -> &Slot {
        self.slots[value.index()].as_ref().expect("the verifier checks that values are defined before use")
    }

    pub fn slots(&self, values: &[Value]) -> Vec<Slot> {
        values.iter().map(|&value| self.slot(value).clone()).collect()
    }

    pub fn operand(&self, op: &Op, position: usize) -> &Batch {
        self.slot(op.operands[position]).data()
    }

    /// The type of an op's first result.
    pub fn result_type(&self, op: &Op) -> &'a Type {
        &self.function[op.results[0]]
    }

    fn define(&mut self, values: &[Value], slots: impl IntoIterator<Item = Slot>) {
        values.iter().zip(slots).for_each(|(value, slot)| self.slots[value.index()] = Some(slot));
    }
}

pub struct Machine<'a> {
    pub program: &'a Program,
    pub symbols: FxHashMap<&'a str, usize>,
    pub contract: &'a Contract,
    pub precision: Precision,
    pub rows: usize,
    /// The rows that the current op applies to.
    pub live: Vec<bool>,
    pub fates: Vec<Fate>,
    /// The rows of an exact run on which the contract left something open, so that their bits prove nothing.
    pub open: Vec<bool>,
    /// For each row of a run on sets, where they grew too wide.
    pub losses: Vec<Losses>,
    steps_left: Vec<usize>,
    pub depth: usize,
    /// The rest serves tensor ops, which run on one row at a time.
    pub mode: Rc<Mode>,
    pub halt: Option<Halt>,
    /// Whether the running region works on vectors where it declares scalars.
    pub widened: bool,
    pub variables: FxHashMap<Rc<str>, Slot>,
    pub grid: Grid,
    lookup: Lookup,
    pub kernels: Kernels,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, contract: &'a Contract, precision: Precision, rows: usize, steps: usize) -> Self {
        let (live, fates, open) = (vec![true; rows], vec![Fate::Running; rows], vec![false; rows]);
        let (symbols, steps_left) = (program.symbols(), vec![steps; rows]);
        let mode = Mode::new(if precision == Precision::Exact { Goal::Bits } else { Goal::Sets }, contract, steps);
        let (depth, halt, widened, variables, grid) = (0, None, false, FxHashMap::default(), Grid::new(1, 1));
        Machine {
            program,
            symbols,
            contract,
            precision,
            rows,
            live,
            fates,
            open,
            losses: vec![Losses::default(); if precision == Precision::Sets { rows } else { 0 }],
            steps_left,
            depth,
            mode,
            halt,
            widened,
            variables,
            grid,
            lookup: Lookup::default(),
            kernels: Kernels::default(),
        }
    }

    /// Runs the entry function. The frame keeps the last value of everything in it.
    pub fn run(&mut self, inputs: &Table) -> (Vec<Slot>, Frame<'a>) {
        let mut frame = Frame::new(self.program.entry());
        let arguments =
            inputs.columns.iter().map(|column| self.batch(&column.ty, column.words.clone()).into()).collect();
        let body = &frame.function.body;
        (self.region(&mut frame, body, arguments), frame)
    }

    pub fn call(&mut self, name: &str, arguments: Vec<Slot>) -> Vec<Slot> {
        let function = &self.program.functions[self.symbols[name]];
        self.region(&mut Frame::dropping(function), &function.body, arguments)
    }

    /// Runs a region on the live rows, and gives the operands of its terminator.
    pub fn region(&mut self, frame: &mut Frame, region: &Region, arguments: Vec<Slot>) -> Vec<Slot> {
        self.charge(region.ops.len());
        if !self.any_live() {
            return self.placeholders(frame, region);
        }
        self.depth += 1;
        frame.define(&region.arguments, arguments);
        let drops = !frame.last_uses.is_empty() && std::ptr::eq(region, &frame.function.body);
        for (position, op) in region.statements().iter().enumerate() {
            let known = self.lookup.get(op).expect("a program with an unknown op is never run");
            if !matches!(known, Known::Tensor(definition) if self.apply_directly(definition, frame, op)) {
                let results = match known {
                    Known::Scalar(definition) => self.scalar_op(&definition.meaning, frame, op),
                    Known::Tensor(definition) => self.tensor_op(definition, frame, op),
                };
                if self.precision == Precision::Sets {
                    self.note_losses(op, &results);
                }
                if self.rows == 1 && !self.live[0] {
                    self.depth -= 1;
                    return self.placeholders(frame, region);
                }
                frame.define(&op.results, results);
            }
            if drops {
                frame.drop_dead(op, position);
            }
        }
        self.depth -= 1;
        frame.slots(region.yielded())
    }

    #[inline]
    fn scalar_op(&mut self, meaning: &Meaning, frame: &mut Frame, op: &Op) -> Vec<Slot> {
        match meaning {
            Meaning::Elementwise(meaning) => {
                let operands: Vec<_> = op.operands.iter().map(|&value| frame.slot(value).data()).collect();
                let result = |(at, ty)| self.elementwise(&op.name, meaning, at, &operands, ty, &op.attributes).into();
                frame.function.types_of(&op.results).enumerate().map(result).collect()
            }
            Meaning::Value(meaning) => vec![meaning(self, frame, op).into()],
            Meaning::Effect(meaning) => meaning(self, frame, op),
            Meaning::Terminator => unreachable!("the verifier keeps terminators last"),
        }
    }

    /// What a region gives when no row gets through it.
    fn placeholders(&self, frame: &Frame, region: &Region) -> Vec<Slot> {
        frame.function.types_of(region.yielded()).map(|ty| self.placeholder(ty)).collect()
    }

    /// A value that no live row will read. Tensors need none, since their one row has ended.
    pub fn placeholder(&self, ty: &Type) -> Slot {
        if ty.is_plain() && !ty.is_tensor() { self.splat(ty, 0).into() } else { Slot::Token }
    }

    fn charge(&mut self, steps: usize) {
        for row in 0..self.rows {
            match self.steps_left[row].checked_sub(steps) {
                _ if !self.live[row] => {}
                Some(left) if self.depth < MAX_DEPTH => self.steps_left[row] = left,
                _ => self.end(row, Fate::Endless),
            }
        }
    }

    pub fn any_live(&self) -> bool {
        self.live.contains(&true)
    }

    /// Ends a row, if the current op applies to it.
    pub fn end(&mut self, row: usize, fate: Fate) {
        if std::mem::take(&mut self.live[row]) {
            self.fates[row] = fate;
        }
    }

    /// Runs `body`, which may [`keep`](Self::keep) fewer rows, and then brings back those that have not ended.
    pub fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.live.clone();
        let result = body(self);
        self.live = outer.into_iter().zip(&self.fates).map(|(live, &fate)| live && fate == Fate::Running).collect();
        result
    }

    /// Masks out the rows on which `condition` is not `wanted`.
    pub fn keep(&mut self, condition: &Batch, wanted: bool) {
        for row in 0..self.rows {
            match condition.single(row) {
                Some(bits) => self.live[row] &= (bits == 1) == wanted,
                None => self.end(row, Fate::Undecided),
            }
        }
    }

    /// Known bits as a batch of this run.
    pub fn batch(&self, ty: &Type, words: Words) -> Batch {
        let set = |bits| self.allowed(ty, bits);
        let cells = match self.precision {
            Precision::Exact => Cells::Exact(words),
            Precision::Sets => Cells::Sets(words.iter().map(set).collect()),
        };
        Batch { ty: ty.clone(), cells }
    }

    pub fn allowed(&self, ty: &Type, bits: u128) -> Allowed {
        self.contract.allow(ty.element(), bits)
    }

    /// The same bits in every element of every row.
    pub fn splat(&self, ty: &Type, bits: u128) -> Batch {
        self.batch(ty, Words::collect(ty.element(), std::iter::repeat_n(bits, self.rows * ty.count())))
    }
}
