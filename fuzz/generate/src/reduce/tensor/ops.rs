//! Edits that leave fewer ops.

use super::super::clean;
use super::super::edit::Place;
use super::super::editor::Editor;
use super::dialect;
use crate::{STEPS, Sample};
use itertools::Itertools;
use lockstep_interp::{Contract, verify};
use lockstep_ir::{Function, Literal, Region, Table, Value};
use lockstep_judge::Trial;
use rustc_hash::FxHashMap;

/// How many rounds of a loop are tried alone.
const ROUNDS: usize = 6;

impl Editor<'_> {
    pub fn entry(&mut self) -> &mut Function {
        let entry = self.program.entry_index();
        &mut self.program.functions[entry]
    }

    /// Makes a parameter of a value, if it was a tensor of numbers.
    fn supply_tensor(&mut self, value: Value) -> Option<()> {
        let literal = self.observed.get(value.index())?.as_ref()?;
        self.entry().types[value.index()] = literal.ty.clone();
        self.supply(self.program.entry_index(), value)
    }

    pub fn keep_around(&mut self, root: usize, depth: usize) -> Option<()> {
        let observed = self.observed;
        let dialect = dialect(&self.program);
        let uses = self.entry().use_counts();
        let mut ops = std::mem::take(&mut self.entry().body.ops);
        ops.truncate(root + 1);
        // What nothing reads may be scratch space, whose shape is the kernel's choice.
        let is_shown = |value: &Value| uses[value.index()] > 0 && observed[value.index()].is_some();
        let results = ops[root].results.iter().copied().filter(is_shown).collect_vec();
        let mut distance: FxHashMap<Value, usize> = results.iter().map(|&result| (result, 0)).collect();
        let mut kept = Vec::new();
        let mut missing = Vec::new();
        for op in ops.into_iter().rev() {
            let wanted = op.results.iter().copied().filter(|result| distance.contains_key(result)).collect_vec();
            let Some(nearest) = wanted.iter().map(|result| distance[result]).min() else { continue };
            let is_data = wanted.iter().all(|value| observed[value.index()].is_some());
            if nearest < depth || op.as_any_constant().is_some() || !is_data {
                op.reads().for_each(|operand| _ = distance.entry(operand).or_insert(nearest + 1));
                kept.insert(0, op);
            } else {
                missing.extend(wanted);
            }
        }
        // A program without inputs is there for the compiler to fold, so it gets none.
        if let Some(dialect) = dialect.filter(|_| self.entry().body.arguments.is_empty()) {
            let constant = |value: Value| Some(dialect.constant(value, observed[value.index()].as_ref()?));
            kept.splice(..0, missing.drain(..).filter_map(constant));
        }
        (!results.is_empty()).then(|| self.entry().body.ops = kept)?;
        self.return_only(&results);
        missing.into_iter().rev().try_for_each(|value| self.supply_tensor(value))
    }

    /// The body of a loop as a program, on what the loop carries into each round.
    pub(super) fn iterations(mut self, at: usize, which: usize, contract: &'static Contract) -> Option<Sample> {
        let function = self.program.entry_index();
        let mut op = self.entry().body.ops.swap_remove(at);
        let initial: Vec<_> = op.operands.iter().map(|it| self.observed[it.index()].clone()).collect::<Option<_>>()?;
        op.operands = initial.iter().map(|literal| self.entry().new_value(literal.ty.clone())).collect();
        let results = op.results.clone();
        self.entry().body = Region { arguments: op.operands.to_vec(), ops: vec![op] };
        self.return_only(&results);
        self.inline(Place { function, op: 0 }, which)?;
        let program = Some(self.program).filter(|program| verify(program).is_ok())?;
        let table = |rows: &[Vec<Literal>]| Table::from_rows(program.entry().parameters(), rows);
        let next = |row: &Vec<Literal>| {
            let trial = Trial::new(program.clone(), table(std::slice::from_ref(row)), contract, STEPS).ok()?;
            Some(trial.expected.values.row(0))
                .filter(|next| next.iter().map(|it| &it.ty).eq(row.iter().map(|it| &it.ty)))
        };
        let inputs = table(&std::iter::successors(Some(initial), next).take(ROUNDS).collect_vec());
        Some(clean(Sample { program, inputs }))
    }

    pub fn cut_statement(&mut self, at: usize) -> Option<()> {
        let op = self.entry().body.ops.remove(at);
        op.results.iter().try_for_each(|&value| self.supply_tensor(value))
    }

    pub(super) fn fold(&mut self, at: usize) -> Option<()> {
        let dialect = dialect(&self.program)?;
        let observed = self.observed;
        let ops = &mut self.entry().body.ops;
        let constant = |&result: &Value| Some(dialect.constant(result, observed[result.index()].as_ref()?));
        let constants: Vec<_> = ops[at].results.iter().map(constant).collect::<Option<_>>()?;
        ops.splice(at..=at, constants);
        Some(())
    }

    /// The operand may have another shape, which what follows then gets too.
    pub(super) fn forward(&mut self, place: Place, operand: usize, contract: &'static Contract) -> Option<()> {
        let op = self.op(place)?;
        let function = &self.program.functions[place.function];
        let [from, to] = [op.operands[operand], op.results[0]].map(|value| &function[value]);
        let is_same = from == to;
        let is_alike = from.is_tensor() && from.with_shape(&[]) == to.with_shape(&[]);
        (is_same || is_alike).then_some(())?;
        self.replace_by_operand(place, operand)?;
        if is_same { Some(()) } else { self.retype(contract) }
    }
}
