//! Changes of element type: by value, by bits, and by quantization.

use super::{Goal, Result, Tensor, require};
use crate::Liberty;
use crate::domain::Slack;
use lockstep_ir::{Element, Float, Quantization, Type};

/// The tolerance of LiteRT's own tests of 16-bit activations, 2 / 4096, in steps of their results.
const TABLE_STEPS: i128 = 16;

/// How a dialect rounds a real number to a stored integer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    /// The zero point is added first, and then ties go to even.
    Even,
    /// Ties go away from zero, and then the zero point is added.
    Away,
}

impl Tensor {
    /// The nearest value of another type. Integers wrap, floats are cut towards zero, and an imaginary part is lost.
    pub fn convert(&self, to: Element) -> Result<Tensor> {
        let is_unsigned = |element| matches!(element, Element::UInt(_) | Element::BOOL);
        let name = match (self.element(), to) {
            (from, _) if from == to => return Ok(self.clone()),
            (_, Element::Complex(format)) => {
                let [re, im] = [0, 1].map(|which| self.part(which)?.convert(Element::Float(format)));
                return re?.complex(&im?);
            }
            (Element::Complex(_), _) => return self.part(0)?.convert(to),
            (_, Element::BOOL) => return self.ne(0.0),
            (Element::Float(from), Element::Float(to)) => {
                if from.width() < to.width() {
                    "arith.extf"
                } else {
                    "arith.truncf"
                }
            }
            (Element::Float(_), _) => {
                if is_unsigned(to) {
                    "arith.fptoui"
                } else {
                    "arith.fptosi"
                }
            }
            (from, Element::Float(_)) => {
                if is_unsigned(from) {
                    "arith.uitofp"
                } else {
                    "arith.sitofp"
                }
            }
            (from, _) if from.width() > to.width() => "arith.trunci",
            (from, _) => {
                if is_unsigned(from) {
                    "arith.extui"
                } else {
                    "arith.extsi"
                }
            }
        };
        self.map(name, to)
    }

    /// The same bits as another type. A last axis comes or goes if the widths differ; the low bits come first in it.
    pub fn bitcast(&self, to: Element) -> Result<Tensor> {
        let from = self.element();
        let wide = self.element().width().max(to.width());
        let narrow = self.element().width().min(to.width());
        require!(wide.is_multiple_of(narrow), "widths of which one divides the other, not {from} and {to}");
        if from == to {
            return Ok(self.clone());
        } else if let Element::Complex(format) = to {
            let parts = self.bitcast(Element::UInt(to.width()))?.bitcast(Element::Float(format))?;
            return parts.at(parts.rank() - 1, 0)?.complex(&parts.at(parts.rank() - 1, 1)?);
        } else if from.is_complex() {
            let parts = Tensor::stack(&[self.part(0)?, self.part(1)?], self.rank())?;
            return parts.bitcast(Element::UInt(from.width()))?.bitcast(to);
        } else if wide == narrow {
            return Ok(self.map("arith.bitcast", to)?.with_origins_of(self));
        }
        let pieces = (wide / narrow) as usize;
        let whole = Element::UInt(wide);
        let shifts = self.mode.integers(&[pieces], whole, |piece| piece as i64 * i64::from(narrow))?;
        let bits = self.map("arith.bitcast", Element::UInt(from.width()))?;
        let bits = if from.width() == wide {
            bits.expand(self.rank())?.shift_right_logical(shifts)?.convert(Element::UInt(narrow))?
        } else {
            require!(self.shape().last() == Some(&pieces), "a last axis of {pieces} in {}", self.ty());
            bits.convert(whole)?.shift_left(shifts)?.reduce(super::Fold::Or, &[self.rank() - 1], false)?
        };
        bits.map("arith.bitcast", to)
    }

    /// Keeps what each float was computed from, since a compiler cancels a bitcast and its inverse and then fuses across
    /// them. Below 32 bits, the way back could lead to another format.
    fn with_origins_of(self, source: &Tensor) -> Tensor {
        match self.mode.domain().filter(|_| self.element().width() >= 32) {
            Some(domain) => self.with_bounds(
                self.shape(),
                domain.remember_source(&self.batch, &source.batch),
                self.batch.producers(),
            ),
            None => self,
        }
    }

    /// Integers that compare as these floats do in IEEE 754's total order.
    pub fn total_order(&self) -> Result<Tensor> {
        let bits = self.bitcast(Element::Int(self.element().width()))?;
        bits.lt(0.0)?.select(&bits.xor(bits.scalar(f64::INFINITY)?)?, &bits)
    }

    /// The stored integers of a quantized tensor.
    pub fn stored(&self) -> Tensor {
        self.retype(self.ty().with_element(self.element()))
    }

    /// A value for each step of a quantization, shaped to broadcast over this tensor.
    pub fn per_step(
        &self,
        quantization: &Quantization,
        element: Element,
        values: impl Iterator<Item = f64>,
    ) -> Result<Tensor> {
        let values: Vec<f64> = values.collect();
        let vector = self.mode.reals(&[values.len()], element, |step| values[step])?;
        match quantization.axis {
            Some(axis) if values.len() > 1 => vector.along(self, self.axis(axis as i64)?),
            _ => vector.reshape(&[]),
        }
    }

    /// The stored integers less their zero points, as `i64`.
    pub fn centred(&self) -> Result<Tensor> {
        let wide = self.convert(Element::Int(64))?.stored();
        match self.ty().quantization() {
            Some(own) => wide.sub(self.per_step(own, wide.element(), own.zero_points().map(|zero| zero as f64))?),
            None => Ok(wide),
        }
    }

    /// The real numbers that a tensor stands for, whether or not it is quantized.
    pub fn dequantize(&self) -> Result<Tensor> {
        let Some(own) = self.ty().quantization() else { return Ok(self.clone()) };
        let real = self.ty().expressed();
        // Kernels may multiply the stored integer and the zero point apart, which only a difference of floats allows for.
        let centred = if self.mode.goal == Goal::Bounds && own.storage.width() <= 16 && own.expressed == Float::F32 {
            self.convert(real)?.sub(self.per_step(own, real, own.zero_points().map(|zero| zero as f64))?)?
        } else {
            self.centred()?.convert(real)?
        };
        centred.mul(self.per_step(own, real, own.scales())?)
    }

    /// These real numbers as a tensor with the elements of `model`, if that is quantized.
    pub fn quantize(&self, model: &Type, rounding: Rounding) -> Result<Tensor> {
        let Some(to) = model.quantization() else { return Ok(self.clone()) };
        let real = model.expressed();
        let exact = Element::Float(Float::F64);
        let scaled = self.convert(real)?.div(self.per_step(to, real, to.scales())?)?;
        let zero_points = |element| self.per_step(to, element, to.zero_points().map(|zero| zero as f64));
        let whole = match rounding {
            Rounding::Even => scaled.add(zero_points(real)?)?.round_even()?.convert(exact)?,
            Rounding::Away => scaled.round_away()?.convert(exact)?.add(zero_points(exact)?)?,
        };
        let stored = whole.clamp(to.min as f64, to.max as f64)?.convert(to.storage)?;
        Ok(stored.retype(model.with_shape(stored.shape())))
    }

    /// Allows each stored integer to be off by a step, if the contract does. LiteRT's 16-bit functions
    /// interpolate in a table, so their error is that of a library function.
    pub fn with_quantized_slack(&self, is_tabulated: bool) -> Tensor {
        match is_tabulated {
            true => self.stepped(Slack::Quantized { steps: TABLE_STEPS, is_tabulated }),
            false => self.off_by_steps(1),
        }
    }

    /// Allows each stored integer the slack of so many quantized ops.
    pub(super) fn off_by_steps(&self, ops: usize) -> Tensor {
        // The 16-bit kernels scale by a multiplier of only 15 bits, which costs up to one more step.
        let steps = ops as i128 * (1 + i128::from(self.element().width() > 8));
        self.stepped(Slack::Quantized { steps, is_tabulated: false })
    }

    fn stepped(&self, slack: Slack) -> Tensor {
        let is_allowed = self.ty().quantization().is_some() && self.mode.contract.allows(Liberty::QuantizedRounding);
        if is_allowed { self.widened(slack) } else { self.clone() }
    }
}
