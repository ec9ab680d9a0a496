//! The machine's side of a tensor op: starting it, running the code that it asks for, and stopping when it cannot go on.

use crate::dialects::{Call, TensorOp};
use crate::machine::{Fate, Frame, Machine, Slot};
use crate::tensor::{ELEMENTS_PER_STEP, Goal, Result, Stop, require};
use itertools::Itertools;
use lockstep_ir::{Function, Op, Region, Type, Value};

/// What it counts as to enter a region or a function.
const ENTRY_STEPS: usize = 8;

/// Why and where a run stopped.
#[derive(Clone, Debug)]
pub struct Halt {
    pub line: u32,
    /// The op's name, and the types that it was given.
    pub op: String,
    pub operands: String,
    pub stop: Stop,
}

impl<'a> Machine<'a> {
    /// Gives no results if the op stops the run.
    pub fn tensor_op(&mut self, definition: &TensorOp, frame: &mut Frame, op: &Op) -> Vec<Slot> {
        if self.mode.goal == Goal::Code {
            self.mode.code.borrow_mut().line = op.line;
        }
        definition.invoke(Call::new(op, self, frame)).unwrap_or_else(|stop| {
            let operands = frame.slots(&op.operands).iter().map(Slot::describe).join(", ");
            self.stop(Halt { line: op.line, op: op.name.to_string(), operands, stop });
            Vec::new()
        })
    }

    pub fn stop(&mut self, halt: Halt) {
        if self.live[0] {
            let fate = match halt.stop {
                Stop::Trap(trap) => Fate::Trapped(trap),
                Stop::Undecided => Fate::Undecided,
                Stop::Endless => Fate::Endless,
                _ => Fate::Halted,
            };
            self.end(0, fate);
            self.halt = Some(halt);
        }
    }

    /// If the run stopped only to wait for another process, lets it go on.
    pub fn resume_waiting(&mut self) -> bool {
        let waits = self.halt.take_if(|halt| halt.stop == Stop::Waiting).is_some();
        if waits {
            (self.live[0], self.fates[0]) = (true, Fate::Running);
        }
        waits
    }

    pub fn function(&self, name: &str) -> Result<&'a Function> {
        let index = self.symbols.get(name).ok_or_else(|| Stop::Unsupported(format!("@{name} is not in this file")))?;
        Ok(&self.program.functions[*index])
    }

    /// Runs a region for a tensor op. If it is `widened`, its scalars hold whole vectors.
    pub fn enter(
        &mut self,
        frame: &mut Frame,
        region: &Region,
        arguments: Vec<Slot>,
        widened: bool,
    ) -> Result<Vec<Slot>> {
        let types = frame.function.types_of(&region.arguments);
        let fits = arguments.len() == types.len()
            && arguments.iter().zip(types.clone()).all(|(slot, ty)| slot.fits(ty, widened));
        require!(
            fits,
            "code that takes ({}), not ({})",
            arguments.iter().map(Slot::describe).join(", "),
            types.format(", ")
        );
        self.mode.spend(ENTRY_STEPS * ELEMENTS_PER_STEP)?;
        // A tensor op takes much more of the host's stack than a scalar one.
        (self.widened, self.depth) = (widened, self.depth + 3);
        let results = self.region(frame, region, arguments);
        (self.widened, self.depth) = (false, self.depth - 3);
        if self.live[0] { Ok(results) } else { Err(Stop::Ended) }
    }

    pub fn enter_function(&mut self, name: &str, arguments: Vec<Slot>) -> Result<Vec<Slot>> {
        let function = self.function(name)?;
        self.enter(&mut Frame::dropping(function), &function.body, arguments, false)
    }
}

impl<'a> Frame<'a> {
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
