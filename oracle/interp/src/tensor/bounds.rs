//! What an op's definition can say about the results that are right beside the reference's own.

use super::{Goal, Mode, Result, Tensor};
use crate::domain::{Applied, Batch, Bounds, Cells, KernelCall, Slack};
use crate::elementwise::{ElementwiseOp, Flags, Kernel};
use crate::{Liberty, Producers, Status};
use lockstep_ir::{Attributes, Element};

impl Mode {
    /// Applies a kernel in the run's domain. Also gives the elements that end their row.
    pub fn apply_to_bounds(
        &self,
        op: &'static ElementwiseOp,
        kernel: Kernel,
        result: Element,
        attributes: &Attributes,
        operands: &[&Batch],
    ) -> (Cells, Vec<(usize, Status)>) {
        let flags = Flags::of(attributes);
        let contract = &flags.loosen(self.contract);
        let producers = KernelCall::producers_of(operands);
        let call =
            KernelCall { op, kernel, result, attributes, flags, contract, tolerance: self.tolerance.get(), producers };
        let Applied { bounds, ends } = self.domain().expect("only a domain has bounds").apply(call, operands);
        (Cells::Bounded(bounds, Producers::of(op, producers[0] | producers[1] | producers[2])), ends)
    }
}

impl Tensor {
    /// This result, where the contract would allow any other.
    pub fn left_open(&self) -> Tensor {
        self.mode.open.set(true);
        self.widened(Slack::Anything(Liberty::Open))
    }

    /// This result, where the contract would allow any other wherever `condition` holds.
    pub fn left_open_where(&self, condition: &Tensor) -> Result<Tensor> {
        let holds = self.mode.goal == Goal::Bounds || self.mode.goal == Goal::Bits && condition.indices()?.contains(&1);
        condition.select(&if holds { self.left_open() } else { self.clone() }, self)
    }

    /// This result, where a liberty also allows each element of another. That is computed only for bounds.
    pub fn or_else(&self, liberty: Liberty, other: impl FnOnce() -> Result<Tensor>) -> Result<Tensor> {
        if self.mode.goal != Goal::Bounds || !self.mode.contract.allows(liberty) {
            return Ok(self.clone());
        }
        let other = other()?.settled();
        let differs = other.ne(self.settled())?;
        differs.select(&differs.widened(Slack::Anything(liberty)).select(&other, self)?, self)
    }

    /// This result, where the reference cannot say which others are right.
    pub fn unbounded(&self) -> Tensor {
        self.widened(Slack::Anything(Liberty::Unbounded))
    }

    /// This operand of a formula that kernels arrange in their own ways. Nothing bounds what depends on an element that
    /// is NaN, or so large or so small that a product of a few like it could overflow or underflow.
    pub fn without_extremes(&self) -> Result<Tensor> {
        if self.mode.goal != Goal::Bounds || !(self.element().is_float() || self.element().is_complex()) {
            return Ok(self.clone());
        }
        let format = crate::kernel::format(self.element());
        let limits = match format.width() {
            // With so few bits, every step of a formula loses much of any number.
            ..16 => [1.0, 0.0],
            _ if format.max_finite() < 1e30 => [1.0 / 128.0, 128.0],
            _ => [1e-9, 65536.0],
        };
        self.is_sized(limits)?.select(self, self.unbounded())
    }

    /// This result of a formula that kernels may also compute by way of `steps`. Limits on the operands do not keep
    /// those in range, since a sum grows with its length. Nothing bounds an element where one overflows or underflows.
    pub fn by_way_of(&self, steps: impl FnOnce() -> Result<Vec<Tensor>>) -> Result<Tensor> {
        if self.mode.goal != Goal::Bounds {
            return Ok(self.clone());
        }
        steps()?.iter().try_fold(self.clone(), |result, step| {
            let format = crate::kernel::format(step.element());
            step.is_sized([format.min_normal(), format.max_finite()])?.select(&result, result.unbounded())
        })
    }

    /// Whether each element is zero or has a magnitude between two limits.
    fn is_sized(&self, [least, greatest]: [f64; 2]) -> Result<Tensor> {
        let size = self.abs()?;
        size.le(greatest)?.and(size.ge(least)?.or(size.eq(0.0)?)?)
    }

    /// This result, where each real number may be off by what `error` gives. That is computed only for bounds.
    pub fn within(&self, error: impl FnOnce() -> Result<Tensor>) -> Result<Tensor> {
        self.off_by(Liberty::Accuracy, error)
    }

    /// The same for an error that this liberty allows.
    pub fn off_by(&self, liberty: Liberty, error: impl FnOnce() -> Result<Tensor>) -> Result<Tensor> {
        if self.mode.goal != Goal::Bounds {
            return Ok(self.clone());
        }
        let error = error()?.settled();
        let moved = |part: Tensor| {
            let unit = part.scalar(0.0)?.broadcast(part.shape())?.widened(Slack::Error { limit: 1.0, liberty });
            part.settled().add(unit.mul(error.convert(part.element())?)?.settled()).map(|sum| sum.settled())
        };
        if self.element().is_complex() {
            moved(self.part(0)?)?.complex(&moved(self.part(1)?)?)
        } else {
            moved(self.clone())
        }
    }

    /// This result, where kernels may also give what `slack` says. Only bounds are changed by that.
    pub fn widened(&self, slack: Slack) -> Tensor {
        let producers = if slack == Slack::Settled { Producers::NONE } else { self.batch.producers() };
        let is_allowed = match slack {
            Slack::Error { liberty, .. } => self.mode.contract.allows(liberty),
            Slack::Estimated { .. } => self.mode.contract.allows(Liberty::Accuracy),
            _ => true,
        };
        match self.mode.domain().filter(|_| is_allowed) {
            Some(domain) => self.with_bounds(self.shape(), domain.widen(&self.batch, slack), producers),
            None => self.clone(),
        }
    }

    /// This result as it was computed. No later op is rewritten together with those before.
    pub fn settled(&self) -> Tensor {
        if self.batch.producers() == Producers::NONE { self.clone() } else { self.widened(Slack::Settled) }
    }

    pub(super) fn with_bounds(&self, shape: &[usize], bounds: Box<dyn Bounds>, producers: Producers) -> Tensor {
        self.mode.wrap(Batch { ty: self.ty().with_shape(shape), cells: Cells::Bounded(bounds, producers) })
    }
}
