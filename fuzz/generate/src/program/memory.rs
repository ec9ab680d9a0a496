//! Loads and stores.

use super::Generator;
use crate::choose::Choose;
use itertools::Itertools;
use lockstep_ir::{Element, Literal, Op, Type, Value};

/// What is done at one index of a memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Store,
    StoreThenLoad,
    Load,
    /// A load, an op and a store.
    Update,
}

impl Generator<'_, '_> {
    /// A memory of at least `cells` such elements; a new one if there is none.
    pub fn memory(&mut self, element: Element, cells: usize) -> Value {
        let fits = |memory: &Value| {
            self.builder.function[*memory].element() == element && self.builder.function[*memory].count() >= cells
        };
        let fitting = self.scope.memories.iter().copied().filter(fits).collect_vec();
        if let Some(&memory) = self.source.pick_any(&fitting).filter(|_| !self.source.one_in(8)) {
            return memory;
        }
        let ty = Type::MemRef((cells << self.source.below(2)).max(4), element);
        let memory = self.builder.typed("memref.alloca", &[], ty);
        self.scope.memories.push(memory);
        memory
    }

    pub fn position(&mut self, position: usize) -> Value {
        self.builder.constant(Literal::splat(&Type::INDEX, position as u128))
    }

    /// Where to access `count` cells: mostly in bounds, in ways that a compiler may or may not be able to prove.
    pub fn index(&mut self, memory: Value, count: usize) -> Value {
        let starts = self.builder.function[memory].count() + 1 - count;
        let ty = self.int_type();
        if !self.source.one_in(if starts == 1 { 8 } else { 2 }) || ty.width() > 64 {
            let position = self.source.below(starts);
            return self.position(position);
        }
        let x = self.variable(&ty, &[]);
        let index = match self.source.below(8) {
            0..=3 => self.builder.op_by("arith.andi", x, (1 << starts.ilog2()) - 1),
            4 => self.builder.op_by("arith.remui", x, starts as u128),
            5 => self.builder.op_by(
                "arith.shrui",
                x,
                (ty.width() as u128).saturating_sub(starts.ilog2().into()).min(ty.width() as u128 - 1),
            ),
            6 => self.builder.op_by("arith.remsi", x, starts as u128 + self.source.below(2) as u128),
            _ => self.builder.op_by("arith.minui", x, starts as u128 - self.source.below(2) as u128),
        };
        self.builder.resize(index, Element::Index, self.source.one_in(2))
    }

    pub fn load_at(&mut self, memory: Value, index: Value, ty: Type) -> Value {
        self.builder.typed(if ty.is_vector() { "vector.load" } else { "memref.load" }, &[memory, index], ty)
    }

    pub fn store_at(&mut self, value: Value, memory: Value, index: Value) {
        let name = if self.builder.function[value].is_vector() { "vector.store" } else { "memref.store" };
        self.builder.ops.push(Op::new(name, &[value, memory, index], &[]));
    }

    /// Stores into a memory that exists already.
    pub fn store(&mut self) {
        let memory = *self.source.pick(&self.scope.memories);
        let value = self.operand(&self.builder.ty(memory).scalar());
        let index = self.index(memory, 1);
        self.store_at(value, memory, index);
    }

    /// A store, a load, or both with an op between them.
    pub fn access(&mut self) {
        let ty = self.any_type();
        let memory = self.memory(ty.element(), ty.count());
        let index = self.index(memory, ty.count());
        let access = *self.source.pick(&[Access::Store, Access::StoreThenLoad, Access::Load, Access::Update]);
        if matches!(access, Access::Store | Access::StoreThenLoad) {
            let value = self.operand(&ty);
            self.store_at(value, memory, index);
        }
        if access != Access::Store {
            // Otherwise the stored value is simply forwarded, and no load is left.
            if access == Access::StoreThenLoad && !self.source.one_in(4) {
                self.empty_call();
            }
            let loaded = self.load_at(memory, index, ty.clone());
            self.scope.values.push(loaded);
        }
        if access == Access::Update {
            self.op();
            let changed = self.variable(&ty, &[]);
            self.store_at(changed, memory, index);
        }
    }

    /// Moves an integer to or from memory in pieces, in either order. Compilers merge these into one access.
    pub fn bytes(&mut self) {
        let (piece, width) =
            *self.source.pick(&[(8, 16), (8, 32), (8, 64), (8, 16), (8, 32), (16, 32), (16, 64), (32, 64)]);
        let pieces = (width / piece) as usize;
        let big_endian = self.source.one_in(2);
        let memory = self.memory(Element::Int(piece), pieces);
        let first = self.source.below(self.builder.function[memory].count() + 1 - pieces);
        let places = (0..pieces)
            .map(|at| (first + at, u128::from(piece) * if big_endian { pieces - 1 - at } else { at } as u128));
        if self.source.one_in(3) {
            let join = |(position, shift)| {
                let index = self.position(position);
                let loaded = self.load_at(memory, index, Type::int(piece));
                let wide = self.builder.resize(loaded, Element::Int(width), false);
                if shift == 0 { wide } else { self.builder.op_by("arith.shli", wide, shift) }
            };
            let joined =
                places.map(join).collect_vec().into_iter().reduce(|x, y| self.builder.op("arith.ori", &[x, y]));
            return self.scope.values.extend(joined);
        }
        let whole = self.widened(width);
        let start = self.builder.ops.len();
        for (position, shift) in places {
            let shifted = if shift == 0 { whole } else { self.builder.op_by("arith.shrui", whole, shift) };
            let value = self.builder.resize(shifted, Element::Int(piece), false);
            let index = self.position(position);
            self.store_at(value, memory, index);
        }
        if self.source.one_in(3) {
            self.write_again(start..self.builder.ops.len());
        }
    }

    /// An integer of this width, made from a recent one of any width.
    fn widened(&mut self, width: u32) -> Value {
        let ty = if self.source.one_in(3) { self.int_type() } else { Type::int(width >> self.source.below(2)) };
        let x = self.variable(&ty, &[]);
        self.builder.resize(x, Element::Int(width), self.source.one_in(2))
    }

    /// Loads every cell of the function's own memories, so that a wrong store shows in its results.
    pub fn read_back_memories(&mut self) {
        let own = self.builder.ops.iter().filter(|op| op.name == "memref.alloca").map(|op| op.results[0]);
        let own = own.filter(|memory| self.scope.memories.contains(memory)).collect_vec();
        if !own.is_empty() && !self.source.one_in(4) {
            self.empty_call();
        }
        for memory in own {
            let ty = self.builder.ty(memory);
            let whole_vectors =
                self.swarm.types.iter().find(|vector| vector.is_vector() && vector.element() == ty.element());
            let unit = whole_vectors
                .filter(|vector| ty.count().is_multiple_of(vector.count()))
                .cloned()
                .unwrap_or(ty.scalar());
            let load = |position| {
                let index = self.position(position);
                self.load_at(memory, index, unit.clone())
            };
            let cells = (0..ty.count()).step_by(unit.count()).map(load).collect();
            let combined = self.combine(cells, 0);
            self.scope.values.extend(combined);
        }
    }
}
