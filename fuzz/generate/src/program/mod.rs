//! Random programs. A program is a series of statements, each written by one general strategy.

mod arrays;
mod control;
mod identities;
mod idioms;
mod memory;
mod pointers;
mod scope;

use crate::choose::Choose;
use crate::numbers;
use crate::swarm::Swarm;
use crate::vocabulary::{Form, Vocabulary, is_auxiliary};
use arbitrary::Unstructured;
use itertools::Itertools;
use lockstep_interp::Ops;
use lockstep_ir::{Builder, Function, Literal, Op, Program, Type, Value};
use rustc_hash::FxHashMap;
use scope::Scope;
use std::ops::Range;

/// How deep regions and calls nest.
const MAX_DEPTH: usize = 2;

/// One scalar program in this many is loops over arrays. It takes as long as several others, to compile and to run.
const ARRAY_ODDS: usize = 12;

/// One in this many of the others is short expressions.
const EXPRESSION_ODDS: usize = 8;

type Strategy = fn(&mut Generator);

/// Each strategy, with its weight in a program that uses it.
const STRATEGIES: [(usize, Strategy); 17] = [
    (12, |g| g.op()),
    (8, |g| g.idiom()),
    (6, |g| g.identities()),
    (4, |g| g.branch()),
    (2, |g| g.test_twice()),
    (2, |g| g.call()),
    (1, |g| g.counted_loop()),
    (1, |g| g.while_loop()),
    (4, |g| g.access()),
    (2, |g| g.bytes()),
    (1, |g| g.aliases()),
    (1, |g| g.atomic()),
    (1, |g| g.range_loop()),
    (2, |g| g.repeat()),
    (2, |g| g.sibling()),
    (2, |g| g.convert()),
    (1, |g| g.pressure()),
];

pub fn generate(vocabulary: &Vocabulary, source: &mut Unstructured) -> Program {
    let swarm = Swarm::new(vocabulary, source);
    let share = *source.pick(&[0, 25, 50, 50, 75]);
    let strategies =
        STRATEGIES.iter().enumerate().filter(|&(at, _)| at == 0 || source.percent(share)).map(|(_, s)| *s).collect();
    let length = *source.pick(&[3, 6, 10, 14, 20]);
    let mut generator = Generator {
        vocabulary,
        source,
        swarm,
        strategies,
        builder: Builder::default(),
        scope: Scope::default(),
        callees: Vec::new(),
        depth: 0,
        statements_left: 3 * length,
    };
    let is_cell = |ty: &Type| ty.is_scalar() && !ty.element().is_complex();
    if generator.swarm.types.iter().all(is_cell) && generator.source.one_in(ARRAY_ODDS) {
        generator.array_loops();
    } else if generator.source.one_in(EXPRESSION_ODDS) {
        generator.short_expressions();
    } else {
        generator.statements(length);
    }
    if generator.source.one_in(2) {
        generator.hoist();
    }
    let main = generator.finish("main");
    Program { functions: generator.callees.into_iter().chain([main]).collect(), ..Program::default() }
}

struct Generator<'a, 'bytes> {
    vocabulary: &'a Vocabulary,
    source: &'a mut Unstructured<'bytes>,
    swarm: Swarm<'a>,
    strategies: Vec<(usize, Strategy)>,
    /// The function being written.
    builder: Builder,
    scope: Scope,
    callees: Vec<Function>,
    depth: usize,
    statements_left: usize,
}

impl Generator<'_, '_> {
    fn statements(&mut self, count: usize) {
        for _ in 0..count {
            let Some(left) = self.statements_left.checked_sub(1) else { return };
            self.statements_left = left;
            let start = self.builder.ops.len();
            let strategy = *self.source.weighted(&self.strategies);
            strategy(self);
            self.scope.statements.push(start..self.builder.ops.len());
        }
    }

    /// One op of the swarm.
    fn op(&mut self) {
        let forms = self.source.pick(&self.swarm.ops);
        // An op that goes on from the last value makes chains, which is what peephole rules look for.
        let last = self.scope.values.last().map(|&value| &self.builder.function[value]);
        let continuing = forms.iter().copied().filter(|form| Some(&form.operands[0]) == last).collect_vec();
        let form = *self.source.pick(if continuing.is_empty() || self.source.is_empty() { forms } else { &continuing });
        let results = self.apply(form);
        self.scope.values.extend(results);
    }

    fn apply(&mut self, form: &Form) -> Vec<Value> {
        let mut operands: Vec<Value> = Vec::new();
        for (position, ty) in form.operands.iter().enumerate() {
            let previous = operands.last().copied().filter(|&previous| self.builder.function[previous] == *ty);
            let is_count = form.is_count(position);
            // Constants mostly come second, as people write them.
            let constant_percent = if position == 0 {
                self.swarm.constant_percent / 6
            } else {
                self.swarm.constant_percent + 20 * usize::from(is_count)
            };
            operands.push(match previous {
                Some(previous) if !is_count && self.source.percent(self.swarm.repeat_percent) => previous,
                _ if !self.source.percent(constant_percent) => {
                    let variable = self.variable(ty, &operands);
                    match () {
                        _ if form.is_divisor(position) => self.guard_divisor(variable),
                        _ if is_count && self.vocabulary.loses_long_shifts => {
                            self.guard_count(variable, &form.operands[0])
                        }
                        _ => variable,
                    }
                }
                _ if is_count => {
                    let count = numbers::count(self.source, form.operands[0].element().width());
                    let count = self.vocabulary.constant_count(form.name, count, &form.operands[0]);
                    self.builder.constant(Literal::splat(ty, count))
                }
                _ => self.constant(ty),
            });
        }
        let op = Op { attributes: form.attributes(self.source), ..Op::new(form.name, &operands, &[]) };
        self.builder.add(op, &form.results).to_vec()
    }

    /// Often a divisor that cannot be zero: fewer rows then trap, and the compiler drops its check.
    fn guard_divisor(&mut self, divisor: Value) -> Value {
        let guard = |g: &mut Self| match g.source.below(4) {
            0 => None,
            1 => Some(g.builder.op_by("arith.maxsi", divisor, 1)),
            _ => Some(g.builder.op_by("arith.ori", divisor, 1)),
        };
        self.attempt(guard).unwrap_or(divisor)
    }

    /// Mostly a count that is in range, since any other loses the row.
    fn guard_count(&mut self, count: Value, shifted: &Type) -> Value {
        let width = shifted.element().width();
        let guard = |g: &mut Self| match g.source.below(8) {
            0..=4 => Some(g.builder.op_by("arith.andi", count, (1 << width.ilog2()) - 1)),
            5 => Some(g.builder.op_by("arith.minui", count, u128::from(width) - 1)),
            _ => None,
        };
        self.attempt(guard).unwrap_or(count)
    }

    /// Another op on the operands of an earlier one, as a remainder is beside a quotient. A compiler may compute one from
    /// the other.
    fn sibling(&mut self) {
        let Builder { function, ops } = &self.builder;
        let plain = ops.iter().filter(|op| !op.operands.is_empty() && self.vocabulary.has(function, op));
        // The slower an op is, the more a compiler does to share it.
        let plain = plain.map(|op| (if Ops::facts(&op.name).is_division { 8 } else { 1 }, op)).collect_vec();
        if plain.is_empty() {
            return self.op();
        }
        let earlier = *self.source.weighted(&plain);
        let kind = |name| (Ops::facts(name).is_division, Ops::facts(name).takes_count);
        let fits = |form: &&Form| {
            form.operands.iter().eq(function.types_of(&earlier.operands))
                && !form.results.contains(&Type::INDEX)
                && kind(form.name) == kind(&earlier.name)
                && !Ops::facts(form.name).is_approximate
        };
        let forms = self.vocabulary.forms_on(|ty| *ty == function[earlier.operands[0]]).filter(fits).collect_vec();
        let Some(&form) = self.source.pick_any(&forms) else { return self.op() };
        let mut op = Op { attributes: form.attributes(self.source), ..Op::new(form.name, &earlier.operands, &[]) };
        if matches!(&form.operands[..], [x, y] if x == y) && self.source.one_in(5) {
            op.operands.reverse();
        }
        let results = self.builder.add(op, &form.results);
        self.scope.values.extend(results);
    }

    /// Takes a value to another type. A truncated value has dirty upper bits, which whatever reads it must ignore.
    fn convert(&mut self) {
        let x = self.any_variable();
        let ty = self.builder.ty(x);
        let converts =
            |form: &&Form| form.operands.len() == 1 && form.results[0] != ty && !is_auxiliary(&form.results[0]);
        let forms = self.vocabulary.forms_on(|it| *it == ty).filter(converts).collect_vec();
        let stays = forms
            .iter()
            .copied()
            .filter(|form| {
                form.results[0].element().is_int() == ty.element().is_int() && form.results[0].count() == ty.count()
            })
            .collect_vec();
        let forms = if stays.is_empty() || self.source.one_in(4) { forms } else { stays };
        if let Some(form) = self.source.pick_any(&forms) {
            let op = Op { attributes: form.attributes(self.source), ..Op::new(form.name, &[x], &[]) };
            let converted = self.builder.add(op, &form.results);
            self.scope.values.extend(converted);
        }
    }

    /// More live values than there are registers, perhaps across a call.
    fn pressure(&mut self) {
        let first = self.scope.values.len();
        let count = self.source.between(6, 34);
        (0..count).for_each(|_| self.op());
        let live = self.scope.values[first..].to_vec();
        if self.source.one_in(2) {
            self.empty_call();
        }
        let combined = self.combine(live.into_iter().rev().collect(), 0);
        self.scope.values.extend(combined);
    }

    /// Writes an earlier statement again, on the same operands. The compiler may share the two, and must not when
    /// something has changed between them.
    fn repeat(&mut self) {
        match self.source.pick_any(&self.scope.statements).cloned() {
            Some(earlier) => self.write_again(earlier),
            None => self.op(),
        }
    }

    fn write_again(&mut self, earlier: Range<usize>) {
        if self.source.one_in(2) {
            self.empty_call();
        }
        let mut copy = lockstep_ir::Region { arguments: Vec::new(), ops: self.builder.ops[earlier].to_vec() };
        let mut renamed = FxHashMap::default();
        copy.walk_mut(&mut |op| {
            op.operands.iter_mut().for_each(|operand| *operand = renamed.get(operand).copied().unwrap_or(*operand));
            for value in op.results.iter_mut().chain(op.regions.iter_mut().flat_map(|region| &mut region.arguments)) {
                *value = *renamed.entry(*value).or_insert(self.builder.function.new_value(self.builder.ty(*value)));
            }
        });
        let offered = copy
            .ops
            .last()
            .into_iter()
            .flat_map(|op| &op.results)
            .filter(|&&value| !self.builder.function[value].is_memory());
        self.scope.values.extend(offered);
        self.builder.ops.extend(copy.ops);
    }

    /// Moves some ops up to where their operands are ready. Strategies write in one order, and which of two ops a
    /// compiler meets first can decide which it rewrites.
    fn hoist(&mut self) {
        let Builder { function, ops } = &mut self.builder;
        for at in 0..ops.len() {
            if !ops[at].operands.is_empty() && self.vocabulary.has(function, &ops[at]) && self.source.one_in(2) {
                let is_needed = |earlier: &Op| earlier.results.iter().any(|it| ops[at].operands.contains(it));
                let first = ops[..at].iter().rposition(is_needed).map_or(0, |last| last + 1);
                ops[first..=at].rotate_right(1);
            }
        }
    }

    /// Keeps what `write` adds only if the compiler has all of it.
    fn attempt<T>(&mut self, write: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let ops = self.builder.ops.len();
        let values = self.scope.values.len();
        let memories = self.scope.memories.len();
        let is_known = |this: &Self| {
            let is_plain = |op: &&Op| op.regions.is_empty() && op.dialect() != "memref" && op.callee().is_none();
            this.builder.ops[ops..].iter().filter(is_plain).all(|op| this.vocabulary.has(&this.builder.function, op))
        };
        let result = write(self).filter(|_| is_known(self));
        if result.is_none() {
            self.builder.ops.truncate(ops);
            self.scope.values.truncate(values);
            self.scope.memories.truncate(memories);
        }
        result
    }
}
