//! A short way through the commonest tensor ops: one kernel, on operands that have the result's own type.
//!
//! On a few elements the general way costs many times what the kernel does. This one gives the same bits, and leaves
//! everything out of the ordinary, a trap or a limit included, to the general way.

use crate::batch::{Batch, Cells};
use crate::dialects::{MIN_STEPS, TensorOp};
use crate::kernel::{Kernel, Lanes};
use crate::machine::{Frame, Machine, Slot};
use crate::tensor::{ELEMENTS_PER_STEP, Goal, Tensor};
use lockstep_ir::{Element, Op, Type, Words};
use std::rc::Rc;

static NOTHING: Words = Words::Narrow(Vec::new());

/// The kernels that a run has looked up so far, by op and element type.
#[derive(Default)]
pub struct Kernels(Vec<(&'static TensorOp, Element, Option<Kernel>)>);

impl Kernels {
    #[inline]
    fn get(&mut self, definition: &'static TensorOp, element: Element) -> Option<Kernel> {
        let method = definition.method?;
        let known = self.0.iter().find(|known| std::ptr::eq(known.0, definition) && known.1 == element);
        known.map(|known| known.2).unwrap_or_else(|| {
            let kernel = Tensor::kernel_of(method, element);
            self.0.push((definition, element, kernel));
            kernel
        })
    }
}

impl Machine<'_> {
    /// Defines the op's result and says so, or else leaves the frame alone.
    #[inline]
    pub fn apply_directly(&mut self, definition: &'static TensorOp, frame: &mut Frame, op: &Op) -> bool {
        let Some(result) = self.direct_result(definition, frame, op) else { return false };
        frame.slots[op.results[0].index()] = Some(Slot::Data(Rc::new(result)));
        true
    }

    #[inline]
    fn direct_result(&mut self, definition: &'static TensorOp, frame: &Frame, op: &Op) -> Option<Batch> {
        let ty = &frame.function[*op.results.first().filter(|_| self.mode.goal == Goal::Bits)?];
        let &Type::Tensor(ref shape, element) = ty else { return None };
        let kernel = self.kernels.get(definition, element)?;
        let mut operands = [(&NOTHING, element); 2];
        for (operand, &value) in operands.iter_mut().zip(&op.operands) {
            let Slot::Data(batch) = frame.slot(value) else { return None };
            let Type::Tensor(own_shape, own) = &batch.ty else { return None };
            if *own != element || !own_shape.iter().eq(shape.iter()) {
                return None;
            }
            operand.0 = batch.words();
        }
        let operands = &operands[..op.operands.len()];
        self.mode.spend(MIN_STEPS * ELEMENTS_PER_STEP + operands[0].0.len()).ok()?;
        let (attributes, contract) = (&op.attributes, self.contract);
        let mut lanes = Lanes { operands, result: element, attributes, contract, faults: Vec::new() };
        let words = kernel(&mut lanes);
        lanes.faults.is_empty().then(|| Batch { ty: ty.clone(), cells: Cells::Exact(words) })
    }
}
