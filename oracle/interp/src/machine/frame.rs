//! The values of one call.

use super::slot::Slot;
use crate::domain::Batch;
use lockstep_ir::{Function, Op, Type, Value};
use std::cell::OnceCell;

pub struct Frame<'a> {
    pub function: &'a Function,
    pub slots: Vec<Option<Slot>>,
    /// For each value, the position of the last op in the function's body that needs it. Empty if none is dropped.
    pub last_uses: Vec<u32>,
    constants: OnceCell<Vec<bool>>,
}

impl<'a> Frame<'a> {
    pub fn new(function: &'a Function) -> Frame<'a> {
        Frame { function, slots: vec![None; function.types.len()], last_uses: Vec::new(), constants: OnceCell::new() }
    }

    /// Whether a value is computed from constants alone.
    pub fn is_constant(&self, value: Value) -> bool {
        self.constants.get_or_init(|| crate::constants(self.function))[value.index()]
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

    pub fn define(&mut self, values: &[Value], slots: impl IntoIterator<Item = Slot>) {
        values.iter().zip(slots).for_each(|(value, slot)| self.slots[value.index()] = Some(slot));
    }

    /// A frame that lets go of tensors as soon as it can.
    pub fn dropping(function: &'a Function) -> Frame<'a> {
        let mut frame = Frame::new(function);
        if function.types.iter().any(Type::is_tensor) {
            frame.last_uses = vec![0; function.types.len()];
            for (op, position) in function.body.ops.iter().zip(0..) {
                for_each_use(op, |value| frame.last_uses[value.index()] = position);
            }
        }
        frame
    }

    /// Drops what no op after this one, at this position in the function's body, needs.
    #[inline]
    pub fn drop_dead(&mut self, op: &Op, position: usize) {
        for_each_use(op, |value| {
            if self.last_uses[value.index()] as usize == position {
                self.slots[value.index()] = None;
            }
        });
    }
}

#[inline(always)]
fn for_each_use(op: &Op, mut visit: impl FnMut(Value)) {
    for values in [&op.operands[..], &op.results[..]] {
        for &value in values {
            visit(value);
        }
    }
    for region in &op.regions {
        region.walk().flat_map(|inner| &inner.operands).for_each(|&value| visit(value));
    }
}
