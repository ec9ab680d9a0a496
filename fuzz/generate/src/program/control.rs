//! Branches, loops and calls.

use super::{Generator, MAX_DEPTH};
use crate::choose::Choose;
use crate::numbers;
use itertools::Itertools;
use lockstep_ir::{Attribute, Attributes, Builder, Element, Function, Literal, Op, Region, Type, Value};

/// No loop runs more often than this.
const MAX_TRIPS: usize = 6;

impl Generator<'_, '_> {
    /// Writes a region. `body` is given its arguments and the position of its first value in the scope.
    fn region(
        &mut self,
        arguments: &[Type],
        terminator: &'static str,
        body: impl FnOnce(&mut Self, &[Value], usize) -> Vec<Value>,
    ) -> Region {
        let (outer, statements) = (std::mem::take(&mut self.b.ops), std::mem::take(&mut self.scope.statements));
        let (values, memories) = (self.scope.values.len(), self.scope.memories.len());
        let arguments = arguments.iter().map(|ty| self.b.function.new_value(ty.clone())).collect_vec();
        self.depth += 1;
        let yielded = body(self, &arguments, values);
        self.depth -= 1;
        self.scope.values.truncate(values);
        self.scope.memories.truncate(memories);
        self.scope.statements = statements;
        self.b.close(outer, arguments, terminator, &yielded)
    }

    /// A few statements, and then a value of each type that depends on what they computed.
    fn block(&mut self, types: &[Type], first: usize) -> Vec<Value> {
        let length = self.source.below(4);
        self.statements(length);
        let mut unused = self.unused(first);
        let value = |ty: &Type| {
            let fitting = unused.extract_if(.., |value| self.b.function[*value] == *ty).collect_vec();
            self.combine(fitting, 0).pop().unwrap_or_else(|| self.operand(ty))
        };
        types.iter().map(value).collect()
    }

    /// A truth value, often one that has been tested before.
    fn condition(&mut self) -> Value {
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
            let y = self.operand(&self.b.ty(x));
            let chosen = self.attempt(|g| Some(g.b.select(condition, x, y)));
            self.scope.values.extend(chosen);
        }
    }

    fn branch_on(&mut self, condition: Value) {
        // A compiler learns facts from the test, so the arms favour the values that were compared.
        let test = self.b.ops.iter().rfind(|op| op.results.contains(&condition) && op.name.starts_with("arith.cmp"));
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
        let results = self.b.add(Op { regions: regions.into(), ..Op::new("scf.if", &[condition], &[]) }, &types);
        self.scope.values.extend(results);
    }

    fn effect(&mut self) {
        if self.scope.memories.is_empty() || self.source.one_in(3) { self.pause() } else { self.store() }
    }

    /// A start from which `trips` steps end at a boundary, give or take one, and that boundary.
    fn bounds(&mut self, element: Element, step: i128, trips: usize) -> [u128; 2] {
        let top = element.mask();
        let end = match self.source.below(4) {
            0 => numbers::number(self.source, element),
            1 => self.source.below(12) as u128,
            _ if step > 0 => {
                self.source.pick(&[top >> 1, top >> 1, top]) - self.source.below(3).saturating_sub(1) as u128
            }
            _ => self.source.pick(&[top / 2 + 1, top / 2 + 1, 0]) + self.source.below(3).saturating_sub(1) as u128,
        };
        [
            end.wrapping_sub((step * trips as i128) as u128).wrapping_add(self.source.below(3) as u128).wrapping_sub(1),
            end,
        ]
    }

    fn carried(&mut self) -> (Vec<Type>, Vec<Value>) {
        let types = (0..self.source.between(1, 2)).map(|_| self.any_type()).collect_vec();
        let values = types.iter().map(|ty| self.operand(ty)).collect();
        (types, values)
    }

    /// The body of a loop: what it carries on depends on what it was given and on the counter.
    fn iteration(&mut self, counter: Value, carried: &[Value], first: usize) -> Vec<Value> {
        self.scope.values.extend(carried.iter().chain([&counter]));
        // What a compiler believes about the counter's range shows in comparisons with it.
        if self.source.one_in(2) {
            let predicate = *self.source.pick(&lockstep_ir::syntax::INT_PREDICATES);
            let bound =
                if self.source.one_in(2) { self.b.like(counter, 0) } else { self.constant(&self.b.ty(counter)) };
            let (test, ty) = (self.b.compare(predicate, counter, bound), self.b.ty(carried[0]));
            let choices = [self.operand(&ty), self.constant(&ty)];
            let chosen = self.attempt(|g| Some(g.b.select(test, choices[0], choices[1])));
            self.scope.values.extend(chosen);
        }
        let next = self.block(&carried.iter().map(|&value| self.b.ty(value)).collect_vec(), first);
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
        let (ty, is_unsigned, trips) = (self.int_type(), self.source.one_in(3), self.source.between(1, MAX_TRIPS));
        let [from, to] = self.bounds(ty.element(), 1, trips);
        // A step of one cannot jump over the end, so the loop is short or is never entered.
        let [from, to, step] = [from, to, 1].map(|bits| self.b.constant(Literal::splat(&ty, bits)));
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
        let results = self.b.add(op, &types);
        self.scope.values.extend(results);
    }

    /// A run-time value that is at most a few steps after `from`.
    fn bounded_above(&mut self, from: Value) -> Value {
        let x = self.variable(&self.b.ty(from), &[]);
        let offset = self.b.op_by("arith.andi", x, 3);
        self.b.op("arith.addi", &[from, offset])
    }

    /// A loop with any test and any step, so that its counter may wrap. A second counter makes sure that it ends.
    pub fn while_loop(&mut self) {
        if self.depth >= MAX_DEPTH {
            return self.op();
        }
        let (ty, step) = (self.int_type(), *self.source.pick(&[1, 1, 1, -1, -1, 2, 3, -2, 5, -7]));
        let trips = self.source.below(MAX_TRIPS - 2);
        let bounds = self.bounds(ty.element(), step, trips);
        let [from, to] = bounds.map(|bits| {
            if self.source.one_in(5) { self.variable(&ty, &[]) } else { self.b.constant(Literal::splat(&ty, bits)) }
        });
        let forward = ["slt", "sle", "slt", "sle", "ult", "ule", "ne"];
        let predicate =
            *self.source.pick(if step > 0 { &forward } else { &["sgt", "sge", "sgt", "sge", "ugt", "uge", "ne"] });
        let (types, initial) = self.carried();
        let fuel = self.b.constant(Literal::splat(&Type::int(32), MAX_TRIPS as u128));
        let state = [&[ty, Type::int(32)], &types[..]].concat();
        let before = self.region(&state, "scf.condition", |g, state, _| {
            let tests = [g.b.compare(predicate, state[0], to), g.b.compare_to("ne", state[1], 0)];
            [&[g.b.op("arith.andi", &tests)], state].concat()
        });
        let after = self.region(&state, "scf.yield", |g, state, first| {
            let carried = g.iteration(state[0], &state[2..], first);
            [vec![g.b.op_by("arith.addi", state[0], step as u128), g.b.op_by("arith.subi", state[1], 1)], carried]
                .concat()
        });
        let op =
            Op { regions: vec![before, after], ..Op::new("scf.while", &[&[from, fuel], &initial[..]].concat(), &[]) };
        let results = self.b.add(op, &state);
        self.scope.values.extend(results);
    }

    /// A call that does nothing, across which live values must be saved and memory may change.
    pub fn pause(&mut self) {
        let operands = (0..self.source.below(2)).map(|_| self.any_variable()).collect_vec();
        let mut callee = Builder::default();
        operands.iter().for_each(|&operand| _ = callee.parameter(self.b.ty(operand)));
        self.call_of(Function { private: true, ..callee.finish("", &[]) }, &operands);
    }

    pub fn call(&mut self) {
        if self.depth >= MAX_DEPTH || !self.source.one_in(3) {
            // What was computed before the call is wanted after it.
            let live = self.any_variable();
            self.pause();
            self.scope.values.push(live);
            return if self.source.one_in(2) { self.convert() } else { self.op() };
        }
        let memory = self.source.pick_any(&self.scope.memories).copied();
        let (caller, scope) = (std::mem::take(&mut self.b), std::mem::take(&mut self.scope));
        let shared = memory.map(|memory| self.b.parameter(caller.ty(memory)));
        self.scope.memories.extend(shared);
        self.depth += 1;
        let length = self.source.between(1, 5);
        self.statements(length);
        self.depth -= 1;
        let callee = self.finish("");
        (self.b, self.scope) = (caller, scope);
        let operands = callee
            .parameters()
            .map(|ty| memory.filter(|_| ty.is_memory()).unwrap_or_else(|| self.operand(ty)))
            .collect_vec();
        self.call_of(callee, &operands);
    }

    fn call_of(&mut self, callee: Function, operands: &[Value]) {
        let name = format!("f{}", self.callees.len());
        let op = Op {
            attributes: Attributes::of("callee", Attribute::Symbol(name.clone())),
            ..Op::new("func.call", operands, &[])
        };
        let results = self.b.add(op, &callee.results);
        self.scope.values.extend(results);
        self.callees.push(Function { name, ..callee });
    }
}
