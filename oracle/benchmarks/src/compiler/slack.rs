//! What the compiler does where an op's definition says that kernels differ from its formula.

use super::Compiler;
use super::arithmetic::{moved, nearest};
use super::number::Number;
use lockstep_interp::Liberty;
use lockstep_interp::domain::Slack;
use lockstep_interp::elementwise::format;
use lockstep_ir::Type;

/// Into how many places a stated limit is divided.
const PLACES: i32 = 1 << 10;

impl Compiler {
    pub(super) fn slackened(&self, number: &Number, ty: &Type, slack: Slack) -> Number {
        let element = ty.element();
        let format = format(element);
        let x = format.decode(number.bits);
        let is_tiny = x.abs() < format.min_normal();
        let other = match slack {
            Slack::Settled => return Number::plain(number.bits),
            Slack::Anything(Liberty::Open) => return self.anything(element, number.bits),
            Slack::Quantized { steps, .. } => {
                let own = ty.quantization().expect("only quantized values are off by steps");
                let stored =
                    element.integer(number.bits) + i128::from(self.error(Liberty::QuantizedRounding, steps as i64));
                return Number::plain(stored.clamp(own.min.into(), own.max.into()) as u128 & element.mask());
            }
            _ if !element.is_float() => return number.clone(),
            Slack::Nan if self.takes(Liberty::NanOrder) => return Number::plain(format.encode(f64::NAN)),
            Slack::Flushed if is_tiny && self.takes(Liberty::Flushing) => 0.0_f64.copysign(x),
            Slack::OrderedAsZero if is_tiny && self.takes(Liberty::Flushing) => 0.0,
            Slack::Finite if x.is_infinite() && self.takes(Liberty::FiniteConstants) => format.max_finite().copysign(x),
            Slack::EitherZero => self.with_either_zero(x),
            Slack::Estimated { ulps } => {
                moved(format, x, self.error(Liberty::Accuracy, if format.width() < 32 { ulps.min(1) } else { ulps }))
            }
            Slack::Reordered if self.takes(Liberty::Order) => {
                moved(format, x, self.habits.rng.borrow_mut().i64(-1..=1))
            }
            // Such limits are worst cases of many roundings, which have no common sign.
            Slack::Error { limit, liberty } => {
                let size = limit * self.error(liberty, PLACES) as f64 / f64::from(PLACES);
                nearest(format, if self.habits.coin() { size } else { -size })
            }
            Slack::Anything(_)
            | Slack::Nan
            | Slack::Flushed
            | Slack::Finite
            | Slack::OrderedAsZero
            | Slack::Reordered => x,
        };
        if x.is_nan() || other.to_bits() == x.to_bits() { number.clone() } else { Number::plain(format.encode(other)) }
    }
}
