//! Applies an op's kernel to batches.

use crate::allowed::Allowed;
use crate::batch::{Batch, Cells};
use crate::kernel::{Fault, Int, Lanes};
use crate::machine::{Fate, Machine, Precision};
use crate::ops::{self, Elementwise, Meaning};
use crate::sets::Application;
use crate::{Liberties, Liberty};
use itertools::Itertools;
use lockstep_ir::{Attributes, Element, Type, Words};
use std::borrow::Cow;

impl Machine<'_> {
    /// Computes the result at `position` of an elementwise op. A scalar operand stands for each lane.
    pub fn elementwise(
        &mut self,
        name: &str,
        meaning: &Elementwise,
        position: usize,
        operands: &[&Batch],
        ty: &Type,
        attributes: &Attributes,
    ) -> Batch {
        let (count, result, contract, rows) = (ty.count(), ty.element(), self.contract, self.rows);
        let operands = operands.iter().map(|&operand| match operand.ty.count() == count {
            true => Cow::Borrowed(operand),
            false => Cow::Owned(operand.lanes(&ty.with_element(operand.ty.element()), rows, |_| 0)),
        });
        let (operands, kernel) = (operands.collect_vec(), meaning.kernels[position]);
        let cells = match self.precision {
            Precision::Exact => {
                let operands = &operands.iter().map(|operand| (operand.words(), operand.ty.element())).collect_vec();
                let mut lanes = Lanes { operands, result, attributes, contract, faults: Vec::new() };
                let words = kernel(&mut lanes);
                for (index, fault) in lanes.faults {
                    match fault {
                        Fault::Trap(trap) => self.end(index / count, Fate::Trapped(trap)),
                        Fault::Open | Fault::Customary(_) => self.open[index / count] |= self.live[index / count],
                        Fault::EitherZero => {}
                    }
                }
                Cells::Exact(words)
            }
            Precision::Sets => {
                let operands = operands.iter().map(|operand| (operand.sets(), operand.ty.element())).collect_vec();
                let (sets, fates) =
                    Application { name, meaning, kernel, result, attributes, contract }.apply(&operands);
                fates.into_iter().for_each(|(index, fate)| self.end(index / count, fate));
                Cells::Sets(sets)
            }
        };
        Batch { ty: ty.clone(), cells }
    }

    /// Applies another op, for ops that are defined in terms of it. The result has the first operand's shape.
    pub fn apply(&mut self, name: &str, operands: &[&Batch], result: Element, attributes: &Attributes) -> Batch {
        let Meaning::Elementwise(meaning) = &ops::definition(name).meaning else {
            unreachable!("{name} is elementwise")
        };
        self.elementwise(name, meaning, 0, operands, &operands[0].ty.with_element(result), attributes)
    }

    /// Computes an op on integers whose lanes depend on each other, one row at a time. A row whose operands are not
    /// single values may give anything.
    pub fn per_row(
        &mut self,
        operands: &[&Batch],
        ty: &Type,
        compute: impl Fn(&[Vec<Int>]) -> Result<Vec<u128>, Fault>,
    ) -> Batch {
        let (mut words, mut unknown) = (Vec::with_capacity(self.rows * ty.count()), Vec::new());
        for row in 0..self.rows {
            let lanes = |operand: &&Batch| {
                let (count, width) = (operand.ty.count(), operand.ty.element().width());
                (0..count).map(|lane| Some(Int { bits: operand.single(row * count + lane)?, width })).collect()
            };
            let lanes: Option<Vec<Vec<Int>>> = operands.iter().map(lanes).collect();
            match lanes.filter(|_| self.live[row]).ok_or(Fault::Open).and_then(|lanes| compute(&lanes)) {
                Ok(result) => words.extend(result),
                Err(Fault::Trap(trap)) => self.end(row, Fate::Trapped(trap)),
                Err(_) => unknown.push(row),
            }
            words.resize((row + 1) * ty.count(), 0);
        }
        let mut batch = self.batch(ty, Words::collect(ty.element(), words));
        for row in unknown {
            self.open[row] |= self.live[row];
            if let Cells::Sets(sets) = &mut batch.cells {
                let lanes = operands.iter().flat_map(|it| &it.sets()[row * it.ty.count()..][..it.ty.count()]);
                let is_open = lanes.filter(|set| set.single().is_none()).all(Allowed::is_left_open);
                let reason = if is_open { Liberty::Open } else { Liberty::Unbounded };
                sets[row * ty.count()..][..ty.count()].fill(Allowed::any(Liberties::from(reason)));
            }
        }
        batch
    }
}
