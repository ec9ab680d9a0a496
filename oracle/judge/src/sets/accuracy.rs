//! Widens the result of a library function by the contract's budget, in the form that the op declares.

use super::allowed::{Allowed, Set};
use super::application::Application;
use crate::budget::{absolute_error, complex_error, own_ulps, ulps};
use itertools::Itertools;
use lockstep_interp::elementwise::{Accuracy, Role, format};
use lockstep_interp::{Liberty, Rewrite};
use lockstep_ir::{Element, Float};

impl Application<'_> {
    /// All that an implementation may give, where the reference gives `result`. `operand` is the first one's type.
    pub(super) fn allow_error(
        &self,
        accuracy: Accuracy,
        mut result: Allowed,
        operands: &[&Allowed],
        operand: Element,
    ) -> Allowed {
        let format = format(self.result);
        let budget = self.budget();
        if let Set::Parts(parts) = &result.set {
            return self.allow_complex_error(parts, operands);
        }
        if result.bounds(format).is_none() || self.is_special_case(&result, operands) {
            return result;
        }
        if let Some((tolerance, [low, high])) = self.tolerance.zip(result.ends(format)) {
            let error = |y: f64| tolerance.absolute + tolerance.relative * y.abs().min(f64::MAX);
            let ranks = [low - error(low), high + error(high)].map(|end| format.rank(format.encode(end)));
            result.liberties |= Liberty::Accuracy;
            return result.widened(format, tolerance.ulps.max(own_ulps(format))).spanning(format, ranks.into());
        }
        if let Some(([least, greatest], [low, high])) = operands[0].ends(format).zip(result.ends(format)) {
            let error = |y| absolute_error(self, least.abs().max(greatest.abs()), y);
            let ends = [low - error(low), high + error(high)];
            if error(low) > 0.0 && !ends.iter().any(|end| end.is_nan()) {
                result = result.spanning(format, ends.map(|end| format.rank(format.encode(end))).into());
            }
        }
        if budget.operand_ulps > 0 && operand == self.result {
            let ulps = |at| if accuracy.takes_order && at == 0 { 0 } else { budget.operand_ulps };
            let nudged =
                operands.iter().enumerate().map(|(at, &set)| set.clone().widened(format, ulps(at))).collect_vec();
            let nearby = self.evaluate(self.op.name, &nudged.iter().collect_vec());
            result = match nearby.bounds(format) {
                Some(bounds) => result.spanning(format, bounds),
                None if nearby.set == Set::Any => nearby,
                None => result,
            };
        }
        // A step on the way to a tiny result may be flushed, or may overflow even in a format that is not flushed.
        if self.contract.allows(Liberty::Flushing)
            && result.ends(format).is_some_and(|ends| ends.iter().any(|end| end.abs() < format.min_normal()))
        {
            result = result.spanning(format, (-1, 0));
        }
        if let Some([low, high]) = result.ends(format).filter(|_| self.contract.flushes(format)) {
            let [low, high] =
                [low - format.min_normal(), high + format.min_normal()].map(|end| format.rank(format.encode(end)));
            result = result.spanning(format, (low, high));
        }
        result.liberties |= Liberty::Accuracy;
        result.widened(format, ulps(budget, format))
    }

    /// Whether standards list the case, so that its result must be exact.
    fn is_special_case(&self, result: &Allowed, operands: &[&Allowed]) -> bool {
        let format = format(self.result);
        let is_special = |bits| [0.0, 1.0, f64::INFINITY].contains(&format.decode(bits).abs());
        let has_special_operand = operands.iter().any(|set| set.nan || set.single().is_some_and(is_special));
        let is_unit = |bits: Option<u128>| bits.is_some_and(|bits| format.decode(bits).abs() == 1.0);
        let is_special_result = |bits| match self.op.role {
            // No standard lists the finite results of the functions that only tensor ops have.
            _ if self.op.is_internal => format.decode(bits).is_infinite(),
            // Go lists `pow(x, 1)`, but C and IEEE 754, which the tensor dialects follow, do not.
            Role::Power if self.may_be_rewritten() => is_special(bits),
            // Nor is a root of 1 listed.
            _ if operands.len() == 1 && [Some(bits), operands[0].single()].into_iter().all(is_unit) => false,
            // A result may be the first operand only by rounding, as in `atan2(x, 1)`.
            role if role != Role::Power && operands[1..].iter().any(|set| is_unit(set.single())) => is_special(bits),
            _ => is_special(bits) || operands[0].single() == Some(bits),
        };
        has_special_operand && result.single().is_some_and(is_special_result)
    }

    /// The error of complex arithmetic is relative to the whole number, since either part can cancel to nothing.
    fn allow_complex_error(&self, parts: &[Allowed; 2], operands: &[&Allowed]) -> Allowed {
        let format = format(self.result);
        let size = magnitude(parts, format);
        let size_of = |set: &&Allowed| if let Set::Parts(parts) = &set.set { magnitude(parts, format) } else { 0.0 };
        let least = match &operands[0].set {
            // `log(1 + z)` may become `log1p(z)`, and the rounding of the sum is an absolute error in its logarithm.
            Set::Parts(parts)
                if self.op.role == Role::Logarithm
                    && self.may(Rewrite::SUM_IN_FUNCTION, 0)
                    && parts[0].terms.is_some() =>
            {
                libm::ldexp(1.0, -(format.fraction_bits() as i32))
            }
            _ if self.contract.flushes(format) => format.min_normal(),
            _ => 0.0,
        };
        // A product may be multiplied out, and each of its terms then rounded by itself.
        let multiplied_out = |(sum, factor): (&&Allowed, &&Allowed)| match &sum.set {
            Set::Parts(parts) if self.op.distributes && self.may_any(Rewrite::SUM_IN_FUNCTION) => {
                let terms = parts.iter().filter_map(|part| part.terms.as_ref().filter(|terms| terms.additions > 0.0));
                terms.map(|terms| terms.magnitude() * size_of(factor)).sum()
            }
            _ => 0.0,
        };
        let size = operands.iter().zip(operands.iter().rev()).map(multiplied_out).fold(size, f64::max);
        let error = complex_error(self, &operands.iter().map(size_of).collect_vec(), size).max(least);
        Allowed::complex(parts.clone().map(|mut part| {
            let Some([low, high]) = part.ends(format) else { return part };
            part.liberties |= Liberty::Accuracy;
            let [low, high] = [low - error, high + error].map(|end| format.rank(format.encode(end)));
            part.spanning(format, (low - 1, high + 1))
        }))
    }
}

/// The larger part of the largest number in a set of complex ones.
fn magnitude(parts: &[Allowed; 2], format: Float) -> f64 {
    parts.iter().filter_map(|part| part.ends(format)).flatten().map(f64::abs).fold(0.0, f64::max)
}
