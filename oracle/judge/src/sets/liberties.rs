//! The liberties that rewrite an elementwise op on floats, as additions to its allowed sets.

use super::allowed::{Allowed, Set};
use super::application::{Application, ElementOperands, Operands};
use super::terms::Terms;
use crate::budget::tells_cases_apart;
use lockstep_interp::Liberty::*;
use lockstep_interp::Producers;
use lockstep_interp::elementwise::{NanHandling, Role, format};
use lockstep_interp::{Liberties, Rewrite};
use lockstep_ir::{Element, Float};

/// The error allowed to a formula that stands for a quotient by a square root, or for a product of two.
const ROOT_ULPS: u32 = 4;

impl Application<'_> {
    /// Whether the contract has any of the liberties of this file.
    pub(super) fn may_be_rewritten(&self) -> bool {
        let of_every_contract = Liberties::of(&[NanBits, Accuracy, Order, FusedMultiplyAdd]);
        self.contract.liberties.without(of_every_contract) != Liberties::NONE || self.contract.narrows_to.is_some()
    }

    /// All that the op may take the operand at this position to be.
    pub(super) fn as_read(&self, position: usize, operand: &Allowed, element: Element) -> Allowed {
        // The sign of a zero picks the side of a branch cut.
        if let (Element::Complex(format), true) = (element, self.contract.allows(ZeroSign) && self.op.has_branch_cuts) {
            return operand.with_both_zeros(format);
        }
        let Some(format) = element.float().filter(|_| self.op.nan_handling != NanHandling::Reinterprets) else {
            return operand.clone();
        };
        let mut read = self.flushed(operand.clone(), format);
        read.free_nan(format);
        if self.flags.no_signed_zeros {
            read = read.with_both_zeros(format);
        }
        if self.may(Rewrite::HIDDEN_OVERFLOW, position) && operand.ideal.as_ref().is_some_and(|it| it.has_left_range) {
            read = read.past_overflow(format);
            read.liberties |= HiddenOverflow;
        }
        if let Some(terms) = operand.terms.as_ref().filter(|_| self.may(Rewrite::SUM_IN_FUNCTION, position)) {
            read = read.union(terms.allowed(format, self.contract), format, Reassociation);
        }
        // A budget covers the rounding of a function that a sum takes in, unless it is forbidden.
        let is_unrounded = self.may(Rewrite::FUNCTION_IN_SUM, position) && !self.contract.allows(Accuracy);
        if is_unrounded || self.may(Rewrite::ROOT_IN_FUNCTION, position) {
            read = read.estimated(format, 1);
        }
        Allowed { ideal: operand.ideal.clone(), ..read }
    }

    /// Adds to each result what the contract's liberties can make of it.
    pub(super) fn take_liberties(&self, results: &mut [Allowed], operands: &Operands) {
        if tells_cases_apart(self, operands.len()) {
            self.open_on_subnormals(results, operands);
        }
        let Some(format) = self.result.float().filter(|_| self.op.nan_handling != NanHandling::Reinterprets) else {
            return;
        };
        let role = self.op.role;
        for (index, slot) in results.iter_mut().enumerate() {
            let mut result = std::mem::replace(slot, Allowed::exactly(0));
            let products = std::mem::take(&mut result.products);
            if let [(x, _), (y, _)] = operands {
                result = self.rewritten(result, [&x[index], &y[index]], format);
            }
            if role == Role::Negation {
                result.terms = operands[0].0[index].terms.as_ref().map(|terms| terms.negated().into());
            }
            // The processor decides on flushing before it rounds up to the least normal number.
            if self.op.rounds && self.contract.flushes(format) {
                for sign in [0, format.sign()] {
                    if result.contains(self.result, sign | format.encode(format.min_normal())) {
                        result = result.union(Allowed::exactly(sign), format, Flushing);
                    }
                }
            }
            if self.flags.no_signed_zeros
                || self.contract.allows(ZeroSign) && (role.is_sum() || role == Role::Logarithm)
                || matches!(role, Role::Extremum { .. }) && self.ties_by_flushing(operands, index, format)
            {
                result = self.flushed(result, format).with_both_zeros(format);
            }
            // The special cases that ignore a NaN do so only for a quiet one, and a NaN's bits are free.
            if self.op.ignores_quiet_nan && operands.iter().any(|(sets, _)| sets[index].nan) {
                result.nan = true;
                result.liberties |= NanBits;
            }
            // Without an infinity, the end of a range that overflows is NaN, and no longer bounds what lies before it.
            let is_range = |(sets, _): &(&[Allowed], Element)| matches!(sets[index].set, Set::Between(..));
            if result.nan && operands.iter().any(is_range) && format.round(f64::INFINITY).is_nan() {
                result = Allowed::any(result.liberties | Unbounded);
            }
            if role == Role::SquareRoot {
                result = result.estimated(format, self.contract.estimate_ulps);
            }
            *slot = Allowed { products, ..self.flushed(result, format).narrowed(self.result, self.contract) };
            let is_lost = |end: &f64| end.is_infinite() || end.abs() < format.min_normal() && !role.is_sum();
            if self.contract.allows(HiddenOverflow)
                && role.is_fusable()
                && slot.ends(format).is_some_and(|ends| ends.iter().any(is_lost))
                && operands.iter().all(|(sets, _)| is_ordinary(&sets[index], format))
            {
                slot.ideal.get_or_insert_default().has_left_range = true;
            }
            if self.flags.contracts {
                self.note_addends(slot, &operands.iter().map(|(sets, _)| &sets[index]).collect::<ElementOperands>());
            }
        }
    }

    /// A library function that tells cases apart by its operands may take a subnormal one for zero in one step, and
    /// not in the next.
    fn open_on_subnormals(&self, results: &mut [Allowed], operands: &Operands) {
        for (sets, element) in operands {
            let format = format(*element);
            let is_affected = |set: &Allowed| match &set.set {
                Set::Parts(parts) => parts.iter().any(|part| !self.subnormals(part, format).is_empty()),
                _ => !self.subnormals(set, format).is_empty(),
            };
            for (result, _) in results.iter_mut().zip(*sets).filter(|(_, set)| is_affected(set)) {
                *result = Allowed::any(result.liberties | Flushing | Open);
            }
        }
    }

    /// Whether two operands may compare as equal only because a subnormal number is taken for zero. Either may then be
    /// chosen, whatever its sign.
    fn ties_by_flushing(&self, operands: &Operands, index: usize, format: Float) -> bool {
        let mut sets = operands.iter().map(|(sets, _)| &sets[index]);
        let is_tiny = |[low, high]: [f64; 2]| low < format.min_normal() && high > -format.min_normal();
        sets.clone().all(|set| set.ends(format).is_some_and(is_tiny))
            && sets.any(|set| !self.subnormals(set, format).is_empty())
    }

    /// Those members of a small set, or ends of a range, that may be flushed.
    fn subnormals(&self, set: &Allowed, format: Float) -> Vec<f64> {
        let is_subnormal = |value: &f64| *value != 0.0 && value.abs() < format.min_normal();
        match &set.set {
            _ if !self.contract.flushes(format) => Vec::new(),
            Set::Few(values) => values.iter().map(|&bits| format.decode(bits)).filter(is_subnormal).collect(),
            _ => set.ends(format).into_iter().flatten().filter(is_subnormal).collect(),
        }
    }

    fn flushed(&self, set: Allowed, format: Float) -> Allowed {
        let zero = |value: f64| Allowed::exactly(format.encode(0.0_f64.copysign(value)));
        self.subnormals(&set, format).into_iter().fold(set, |mut set, value| {
            // The terms allow for a flush already.
            let terms = set.terms.take();
            Allowed { terms, ..set.union(zero(value), format, Flushing) }
        })
    }

    /// What other formulas for a binary op give.
    fn rewritten(&self, mut result: Allowed, [x, y]: [&Allowed; 2], format: Float) -> Allowed {
        let contract = self.contract;
        let role = self.op.role;
        let reciprocal = || self.evaluate("arith.divf", &[&Allowed::exactly(format.encode(1.0)), y]);
        let ignoring_nan = if let Role::Extremum { ignoring_nan } = role { Some(ignoring_nan) } else { None };
        if let Some(other) = ignoring_nan.filter(|_| contract.allows(NanOrder)) {
            result = result.union(self.evaluate(other, &[x, y]), format, NanOrder);
        }
        // A subnormal number that is compared as zero may be passed on as it is.
        if ignoring_nan.is_some() && [0, format.sign()].iter().any(|&zero| result.contains(self.result, zero)) {
            let greatest = format.decode(format.encode(format.min_normal()) - 1);
            let inner = |set: &Allowed| {
                [-greatest, greatest]
                    .into_iter()
                    .filter(|&end| set.contains(self.result, format.encode(end)))
                    .collect::<Vec<_>>()
            };
            let inner = [x, y].into_iter().filter(|_| contract.flushes(format)).flat_map(inner);
            for value in [x, y].into_iter().flat_map(|set| self.subnormals(set, format)).chain(inner) {
                result = result.union(Allowed::exactly(format.encode(value)), format, Flushing);
            }
        }
        if role == Role::FlooredQuotient {
            let quotient = self.flushed(self.evaluate("arith.divf", &[x, y]), format);
            result = result.union(self.evaluate("math.floor", &[&quotient]), format, Flushing);
            // A quotient just below a whole number need not be rounded up to it first.
            if let (Set::Few(xs), Set::Few(ys), true) = (&x.set, &y.set, contract.allows(ExcessPrecision)) {
                let unrounded = |(&x, &y)| floor_of_exact_quotient(format.decode(x), format.decode(y));
                for whole in itertools::iproduct!(xs, ys).filter_map(unrounded) {
                    result = result.union(Allowed::exactly(format.encode(whole)), format, ExcessPrecision);
                }
            }
        }
        if role == Role::Product && self.flags.contracts {
            result = self.with_contracted_sum(result, [x, y]);
        }
        if role == Role::Quotient && contract.allows(Reciprocal) {
            result = result.union(
                self.evaluate("arith.mulf", &[x, &self.flushed(reciprocal(), format)]),
                format,
                Reciprocal,
            );
        }
        // `1 / y` may be an estimate, `x / sqrt(y)` a product with a reciprocal root, and a root's square its operand.
        let is_root = |operand| self.may(Rewrite::RECIPROCAL_ROOT, operand);
        let is_root_or_reciprocal = |exponent| [-1.0, -0.5, 0.5].contains(&format.decode(exponent));
        let is_reciprocal = || {
            (x.single().is_some() || self.producers[0] == Producers::NONE)
                && x.contains(self.result, format.encode(1.0))
        };
        let ulps = match role {
            Role::Power if result.single().and(y.single()).is_some_and(is_root_or_reciprocal) => contract.estimate_ulps,
            Role::Quotient if is_root(1) => ROOT_ULPS,
            Role::Product if is_root(0) && is_root(1) => ROOT_ULPS,
            Role::Quotient if is_reciprocal() => contract.estimate_ulps,
            _ => 0,
        };
        result = result.estimated(format, ulps);
        if role == Role::Quotient {
            result = result.estimated(format, contract.quotient_ulps(format));
        }
        if role == Role::Quotient && is_root(1) && format.width() < 32 {
            // The reciprocal root is rounded too.
            result = result.estimated(format, 1);
        }
        let is_sum = role.is_sum();
        if self.may_any(Rewrite::FUNCTION_IN_SUM) {
            result = result.estimated(format, contract.estimate_ulps);
            result = if contract.allows(Accuracy) { result } else { result.hull(format) };
        }
        let of = |set: &Allowed| Terms::of(set, format, contract);
        let terms = match role {
            _ if !contract.allows(Reassociation) => return result,
            Role::Sum => of(x).plus(of(y)),
            Role::Difference => of(x).plus(of(y).negated()),
            Role::Product => of(x).times(of(y), format),
            Role::Quotient => {
                // A reciprocal may be out of range where the quotient is not.
                let inverse = if is_ordinary(y, format) { reciprocal().past_overflow(format) } else { reciprocal() };
                if is_ordinary(y, format) && inverse.ends(format).is_none() {
                    // In a format without infinity it is then NaN, which says nothing of the quotient itself.
                    return result;
                }
                of(x).times(of(&inverse).inverting(&of(y)).rounded_before(), format)
            }
            _ => return result,
        };
        let mut regrouped = terms.allowed(format, contract);
        let terms = regrouped.terms.take();
        let ideal = regrouped.ideal.take();
        // A plain product goes into a sum only by being fused, if its factors are known.
        let is_fused = |set: &Allowed, terms: &Terms| {
            is_sum && !terms.is_compound() && (!contract.allows(FusedMultiplyAdd) || !set.products.is_empty())
        };
        let has_terms =
            |set: &&Allowed| set.terms.as_ref().is_some_and(|terms| contract.factors || !is_fused(set, terms));
        if self.may_any(Rewrite::REGROUPING) && [x, y].iter().any(has_terms) {
            // `a * c + b * c` may become `(a + b) * c`, whose sum can overflow though no product does.
            let is_huge = |set: &Allowed| {
                let products = set.terms.as_ref().filter(|it| it.roundings > 0.0 || it.magnitude() == 0.0);
                products.is_some_and(|it| it.extremes.high > format.max_finite() / 2.0)
            };
            let may_leave_range = match is_sum {
                true => contract.factors && is_huge(x) && is_huge(y),
                false => terms.as_ref().is_some_and(|terms| terms.may_leave_range(format, 1.0)),
            };
            let regrouped = if may_leave_range { Allowed::any(Open.into()) } else { regrouped };
            result = Allowed { ideal, ..result.union(regrouped, format, Reassociation) };
        }
        // A place of an estimate's error is up to two roundings.
        let roundings = 2.0 * f64::from(if format.width() < 32 { ulps.min(2) } else { ulps });
        Allowed { terms: terms.map(|terms| terms.with_roundings(roundings).into()), ..result }
    }
}

/// Whether an end of the set is finite and not zero.
fn is_ordinary(set: &Allowed, format: Float) -> bool {
    set.ends(format).is_some_and(|ends| ends.iter().any(|end| end.is_finite() && *end != 0.0))
}

/// The floor of `x / y` before any rounding, if all three are finite.
fn floor_of_exact_quotient(x: f64, y: f64) -> Option<f64> {
    let floor = libm::floor(x / y);
    let was_rounded_up = floor == x / y && libm::fma(-floor, y, x) * y.signum() < 0.0;
    (floor.is_finite() && y.is_finite()).then_some(if was_rounded_up { floor - 1.0 } else { floor })
}
