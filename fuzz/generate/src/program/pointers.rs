//! Pointers that may alias, copies that may overlap, atomic ops, and loops over all cells of a memory.

use super::{Generator, MAX_DEPTH};
use crate::choose::Choose;
use itertools::Itertools;
use lockstep_ir::syntax::ATOMIC_KINDS;
use lockstep_ir::{Attribute, Attributes, Op, Type, Value};

/// The first kinds of atomic op are those that processors have.
const NATIVE_KINDS: usize = 9;

impl Generator<'_, '_> {
    /// A memory whose cells differ, so that one which is moved to the wrong place shows.
    fn varied_memory(&mut self, cells: usize) -> Value {
        let ty = self.int_type();
        let memory = self.builder.typed("memref.alloca", &[], Type::MemRef(cells, ty.element()));
        let start = self.variable(&ty, &[]);
        let bound = self.number(&Type::int(32), cells);
        self.count_to(bound, &[], |g, state, _| {
            let counter = g.builder.resize(state[0], ty.element(), false);
            let value = g.builder.op("arith.addi", &[start, counter]);
            let index = g.builder.resize(state[0], Type::INDEX.element(), false);
            g.store_at(value, memory, index);
            Vec::new()
        });
        self.scope.memories.push(memory);
        memory
    }

    /// Two parts of one memory, and accesses through both. The compiler may know where they are, or that they are in one
    /// memory, or nothing.
    pub fn aliases(&mut self) {
        if self.depth >= MAX_DEPTH {
            return self.op();
        }
        // The commonest pointer is to one variable.
        let cells = *self.source.pick(&[1, 1, 1, 1, 2, 3, 4, 5, 8, 8, 12]);
        let spare = self.source.below(4);
        let whole = self.varied_memory(cells + spare);
        let ty = Type::MemRef(cells, self.builder.ty(whole).element());
        let parts = [(); 2].map(|()| {
            let index = self.index(whole, cells);
            self.builder.typed("lockstep.view", &[whole, index], ty.clone())
        });
        if self.source.one_in(2) {
            return self.access_both(parts);
        }
        let caller = std::mem::take(&mut self.builder);
        let scope = std::mem::take(&mut self.scope);
        let first = self.builder.parameter(ty.clone());
        let second = if self.source.one_in(4) { first } else { self.builder.parameter(ty.clone()) };
        self.access_both([first, second]);
        let callee = self.finish("");
        (self.builder, self.scope) = (caller, scope);
        let mut parts = parts.into_iter();
        let operand = |ty: &Type| ty.is_memory().then(|| parts.next()).flatten().unwrap_or_else(|| self.operand(ty));
        let operands = callee.parameters().map(operand).collect_vec();
        self.call_of(callee, &operands);
    }

    /// Stores and copies, mostly at one index, and a load of what they leave.
    fn access_both(&mut self, parts: [Value; 2]) {
        let parts = parts.map(|part| if self.source.one_in(3) { self.hidden(part) } else { part });
        let ty = self.builder.ty(parts[0]).scalar();
        let usual = self.index(parts[0], 1);
        let first = self.source.below(2);
        for turn in first..first + self.source.between(1, 3) {
            let [own, other] = [turn, turn + 1].map(|at| parts[at % 2]);
            if self.source.one_in(3) {
                self.builder.ops.push(Op::new("memref.copy", &[other, own], &[]));
                continue;
            }
            let index = if self.source.one_in(4) { self.index(own, 1) } else { usual };
            let value = if self.source.one_in(4) { self.number(&ty, 0) } else { self.operand(&ty) };
            self.store_at(value, own, index);
        }
        let loaded = self.load_at(parts[first], usual, ty);
        self.scope.values.push(loaded);
    }

    /// An update of a cell that has a value, by an operand that may have dirty upper bits.
    pub fn atomic(&mut self) {
        let ty = if self.source.one_in(2) { self.int_type() } else { Type::int(8 << self.source.below(4)) };
        let memory = self.memory(ty.element(), 1);
        let index = self.index(memory, 1);
        let held = self.operand(&ty);
        self.store_at(held, memory, index);
        let x = if self.source.one_in(4) { self.constant(&ty) } else { self.narrowed(&ty) };
        let op = match ATOMIC_KINDS[..NATIVE_KINDS].get(self.source.below(NATIVE_KINDS + 2)) {
            Some((kind, _)) => Op {
                attributes: Attributes::of("kind", Attribute::String(kind.to_string())),
                ..Op::new("memref.atomic_rmw", &[x, memory, index], &[])
            },
            None => Op::new("lockstep.compare_exchange", &[x, self.operand(&ty), memory, index], &[]),
        };
        let old = self.builder.add(op, &[ty]);
        self.scope.values.extend(old);
    }

    /// A loop that loads each cell of a memory in turn.
    pub fn range_loop(&mut self) {
        if self.depth >= MAX_DEPTH {
            return self.op();
        }
        let cells = self.source.between(2, 6);
        let memory = self.varied_memory(cells);
        let bound = self.number(&Type::int(64), cells);
        let (_, initial) = self.carried();
        self.count_to(bound, &initial, |g, state, first| {
            let index = g.builder.resize(state[0], Type::INDEX.element(), true);
            let cell = g.load_at(memory, index, g.builder.ty(memory).scalar());
            g.scope.values.push(cell);
            if g.source.one_in(2) {
                g.assert_in_range(state[0], cells);
            }
            g.iteration(state[0], &state[1..], first)
        });
    }

    /// A test at an end of a counter's range, which traps if it fails, as a bounds check does. It mostly just holds.
    fn assert_in_range(&mut self, counter: Value, rounds: usize) {
        let shift = *self.source.pick(&[1, 0, 1, -1, 2]);
        let (predicate, end) =
            *self.source.pick(&[("slt", 0), ("sle", -1), ("sge", rounds as i128), ("sgt", rounds as i128 - 1)]);
        let nudge = *self.source.pick(&[0, 0, 0, 0, 0, 1, -1]);
        let moved = if shift == 0 { counter } else { self.builder.op_by("arith.addi", counter, shift as u128) };
        let fails = self.builder.compare_to(predicate, moved, (end + shift + nudge) as u128);
        let regions = [true, false].map(|traps| {
            self.region(&[], "scf.yield", |g, _, _| {
                traps.then(|| g.builder.op_by("arith.divsi", counter, 0));
                Vec::new()
            })
        });
        self.builder.add(Op { regions: regions.into(), ..Op::new("scf.if", &[fails], &[]) }, &[]);
    }
}
