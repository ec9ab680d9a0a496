//! Branches, loops and calls.

use super::{Generator, MAX_DEPTH};
use crate::choose::Choose;
use crate::numbers;
use itertools::Itertools;
use lockstep_ir::{Attribute, Attributes, Builder, Element, Function, Literal, Op, Region, Type, Value};

/// No loop runs more often than this.
const MAX_TRIPS: usize = 6;

/// Where a loop's counter starts, and what it is compared with.
struct Bounds {
    from: u128,
    to: u128,
}

impl Generator<'_, '_> {
    /// Writes a region. `body` is given its arguments and the position of its first value in the scope.
    pub fn region(
        &mut self,
        arguments: &[Type],
        terminator: &'static str,
        body: impl FnOnce(&mut Self, &[Value], usize) -> Vec<Value>,
    ) -> Region {
        let outer = std::mem::take(&mut self.builder.ops);
        let statements = std::mem::take(&mut self.scope.statements);
        let values = self.scope.values.len();
        let memories = self.scope.memories.len();
        let arguments = arguments.iter().map(|ty| self.builder.function.new_value(ty.clone())).collect_vec();
        self.depth += 1;
        let yielded = body(self, &arguments, values);
        self.depth -= 1;
        self.scope.values.truncate(values);
        self.scope.memories.truncate(memories);
        self.scope.statements = statements;
        self.builder.close(outer, arguments, terminator, &yielded)
    }

    /// A few statements, and then a value of each type that depends on what they computed.
    pub fn block(&mut self, types: &[Type], first: usize) -> Vec<Value> {
        let length = self.source.below(4);
        self.statements(length);
        let mut unused = self.unused(first);
        let value = |ty: &Type| {
            let fitting = unused.extract_if(.., |value| self.builder.function[*value] == *ty).collect_vec();
            self.combine(fitting, 0).pop().unwrap_or_else(|| self.operand(ty))
        };
        types.iter().map(value).collect()
    }

    /// A truth value, often one that has been tested before.
    pub fn condition(&mut self) -> Value {
        let ty = self.any_type().scalar();
        let made = match self.source.below(8) {
            0..=2 => None,
            3..=4 => self.predicate_idiom(),
            _ => self.attempt(|g| g.comparison(&ty)),
        };
        self.scope.values.extend(made);
        made.unwrap_or_else(|| self.variable(&Type::BOOL, &[]))
    }

    pub fn branch(&mut self) {
        if self.depth >= MAX_DEPTH {
            return self.op();
        }
        let condition = self.condition();
        self.branch_on(condition);
    }

    /// One comparison, used before and after other ops. Its flags must survive them, or be computed again.
    pub fn test_twice(&mut self) {
        let condition = self.condition();
        for ops_before in [0, self.source.between(1, 2)] {
            (0..ops_before).for_each(|_| self.op());
            if self.depth < MAX_DEPTH && self.source.one_in(2) {
                self.branch_on(condition);
                continue;
            }
            let x = self.any_variable();
            let y = self.operand(&self.builder.ty(x));
            let chosen = self.attempt(|g| Some(g.builder.select(condition, x, y)));
            self.scope.values.extend(chosen);
        }
    }

    fn branch_on(&mut self, condition: Value) {
        // A compiler learns facts from the test, so the arms favour the values that were compared.
        let test = self.builder.ops.iter().rfind(|op| op.results.contains(&condition) && op.predicate().is_some());
        let compared = test.map(|op| op.operands[0]);
        let types = (0..self.source.between(1, 2)).map(|_| self.any_type()).collect_vec();
        // A side effect keeps the branch from becoming a select.
        let has_effect = self.source.one_in(3);
        let regions = [has_effect, false].map(|has_effect| {
            self.region(&[], "scf.yield", |g, _, _| {
                g.scope.values.extend(compared);
                if has_effect {
                    g.effect();
                }
                g.block(&types, g.scope.values.len())
            })
        });
        let results = self.builder.add(Op { regions: regions.into(), ..Op::new("scf.if", &[condition], &[]) }, &types);
        self.scope.values.extend(results);
    }

    fn effect(&mut self) {
        if self.scope.memories.is_empty() || self.source.one_in(3) { self.empty_call() } else { self.store() }
    }

    /// A start from which `trips` steps end at a boundary, give or take one, and that boundary.
    fn bounds(&mut self, element: Element, step: i128, trips: usize) -> Bounds {
        let top = element.mask();
        let end = match self.source.below(4) {
            0 => numbers::number(self.source, element),
            1 => self.source.below(12) as u128,
            _ if step > 0 => {
                self.source.pick(&[top >> 1, top >> 1, top]) - self.source.below(3).saturating_sub(1) as u128
            }
            _ => self.source.pick(&[top / 2 + 1, top / 2 + 1, 0]) + self.source.below(3).saturating_sub(1) as u128,
        };
        let exact = end.wrapping_sub((step * trips as i128) as u128);
        Bounds { from: exact.wrapping_add(self.source.below(3) as u128).wrapping_sub(1), to: end }
    }

    pub fn carried(&mut self) -> (Vec<Type>, Vec<Value>) {
        let types = (0..self.source.between(1, 2)).map(|_| self.any_type()).collect_vec();
        let values = types.iter().map(|ty| self.operand(ty)).collect();
        (types, values)
    }

    /// The body of a loop: what it carries on depends on what it was given and on the counter.
    pub fn iteration(&mut self, counter: Value, carried: &[Value], first: usize) -> Vec<Value> {
        self.scope.values.extend(carried.iter().chain([&counter]));
        // What a compiler believes about the counter's range shows in comparisons with it.
        if self.source.one_in(2) {
            let predicate = *self.source.pick(&lockstep_ir::syntax::INT_PREDICATES);
            let bound = if self.source.one_in(2) {
                self.builder.like(counter, 0)
            } else {
                self.constant(&self.builder.ty(counter))
            };
            let test = self.builder.compare(predicate, counter, bound);
            let ty = self.builder.ty(carried[0]);
            let if_true = self.operand(&ty);
            let if_false = self.constant(&ty);
            let chosen = self.attempt(|g| Some(g.builder.select(test, if_true, if_false)));
            self.scope.values.extend(chosen);
        }
        let next = self.block(&carried.iter().map(|&value| self.builder.ty(value)).collect_vec(), first);
        carried
            .iter()
            .zip(next)
            .map(|(&old, new)| if self.source.one_in(4) { new } else { self.mix(old, new) })
            .collect()
    }

    pub fn counted_loop(&mut self) {
        if self.depth >= MAX_DEPTH {
            return self.op();
        }
        let ty = self.int_type();
        let is_unsigned = self.source.one_in(3);
        let trips = self.source.between(1, MAX_TRIPS);
        let Bounds { from, to } = self.bounds(ty.element(), 1, trips);
        // A step of one cannot jump over the end, so the loop is short or is never entered.
        let [from, to, step] = [from, to, 1].map(|bits| self.builder.constant(Literal::splat(&ty, bits)));
        let to = if self.source.one_in(3) { self.bounded_above(from) } else { to };
        let (types, initial) = self.carried();
        let arguments = [&[ty], &types[..]].concat();
        let body = self
            .region(&arguments, "scf.yield", |g, arguments, first| g.iteration(arguments[0], &arguments[1..], first));
        let attributes =
            if is_unsigned { Attributes::of("unsignedCmp", Attribute::Unit) } else { Attributes::default() };
        let op = Op {
            regions: vec![body],
            attributes,
            ..Op::new("scf.for", &[&[from, to, step], &initial[..]].concat(), &[])
        };
        let results = self.builder.add(op, &types);
        self.scope.values.extend(results);
    }

    /// A run-time value that is at most a few steps after `from`.
    fn bounded_above(&mut self, from: Value) -> Value {
        let x = self.variable(&self.builder.ty(from), &[]);
        let offset = self.builder.op_by("arith.andi", x, 3);
        self.builder.op("arith.addi", &[from, offset])
    }

    /// A loop with any test and any step, so that its counter may wrap. A second counter makes sure that it ends.
    pub fn while_loop(&mut self) {
        if self.depth >= MAX_DEPTH {
            return self.op();
        }
        let ty = self.int_type();
        let step = *self.source.pick(&[1, 1, 1, -1, -1, 2, 3, -2, 5, -7]);
        let trips = self.source.below(MAX_TRIPS - 2);
        let Bounds { from, to } = self.bounds(ty.element(), step, trips);
        let [from, to] = [from, to].map(|bits| {
            if self.source.one_in(5) {
                self.variable(&ty, &[])
            } else {
                self.builder.constant(Literal::splat(&ty, bits))
            }
        });
        let forward = ["slt", "sle", "slt", "sle", "ult", "ule", "ne"];
        let predicate =
            *self.source.pick(if step > 0 { &forward } else { &["sgt", "sge", "sgt", "sge", "ugt", "uge", "ne"] });
        let (types, initial) = self.carried();
        let fuel = self.builder.constant(Literal::splat(&Type::int(32), MAX_TRIPS as u128));
        let state = [&[ty, Type::int(32)], &types[..]].concat();
        let before = self.region(&state, "scf.condition", |g, state, _| {
            let counter = state[0];
            let fuel = state[1];
            let tests = [g.builder.compare(predicate, counter, to), g.builder.compare_to("ne", fuel, 0)];
            [&[g.builder.op("arith.andi", &tests)], state].concat()
        });
        let after = self.region(&state, "scf.yield", |g, state, first| {
            let counter = state[0];
            let fuel = state[1];
            let carried = g.iteration(counter, &state[2..], first);
            let counter = g.builder.op_by("arith.addi", counter, step as u128);
            let fuel = g.builder.op_by("arith.subi", fuel, 1);
            [vec![counter, fuel], carried].concat()
        });
        let op =
            Op { regions: vec![before, after], ..Op::new("scf.while", &[&[from, fuel], &initial[..]].concat(), &[]) };
        let results = self.builder.add(op, &state);
        self.scope.values.extend(results);
    }

    /// A call that does nothing, across which live values must be saved and memory may change.
    pub fn empty_call(&mut self) {
        let operands = (0..self.source.below(2)).map(|_| self.any_variable()).collect_vec();
        let mut callee = Builder::default();
        operands.iter().for_each(|&operand| _ = callee.parameter(self.builder.ty(operand)));
        self.call_of(Function { private: true, ..callee.finish("", &[]) }, &operands);
    }

    /// The same value, from a call, so that the compiler need know nothing about it.
    pub fn hidden(&mut self, value: Value) -> Value {
        let mut callee = Builder::default();
        let parameter = callee.parameter(self.builder.ty(value));
        self.call_of(Function { private: true, ..callee.finish("", &[parameter]) }, &[value]);
        self.scope.values.pop().unwrap_or(value)
    }

    pub fn call(&mut self) {
        if self.depth >= MAX_DEPTH || !self.source.one_in(3) {
            // What was computed before the call is wanted after it.
            let live = self.any_variable();
            self.empty_call();
            self.scope.values.push(live);
            return if self.source.one_in(2) { self.convert() } else { self.op() };
        }
        let memory = self.source.pick_any(&self.scope.memories).copied();
        let caller = std::mem::take(&mut self.builder);
        let scope = std::mem::take(&mut self.scope);
        let shared = memory.map(|memory| self.builder.parameter(caller.ty(memory)));
        self.scope.memories.extend(shared);
        self.depth += 1;
        let length = self.source.between(1, 5);
        self.statements(length);
        self.depth -= 1;
        let callee = self.finish("");
        self.builder = caller;
        self.scope = scope;
        let operands = callee
            .parameters()
            .map(|ty| memory.filter(|_| ty.is_memory()).unwrap_or_else(|| self.operand(ty)))
            .collect_vec();
        self.call_of(callee, &operands);
    }

    /// Equal functions are one, since each costs a compiler as much as a dozen ops.
    pub fn call_of(&mut self, callee: Function, operands: &[Value]) {
        let is_equal = |other: &Function| other.body == callee.body && other.types == callee.types;
        let at = self.callees.iter().position(is_equal).unwrap_or(self.callees.len());
        let name = format!("f{at}");
        let op = Op {
            attributes: Attributes::of("callee", Attribute::Symbol(name.clone())),
            ..Op::new("func.call", operands, &[])
        };
        let results = self.builder.add(op, &callee.results);
        self.scope.values.extend(results);
        if at == self.callees.len() {
            self.callees.push(Function { name, ..callee });
        }
    }
}
