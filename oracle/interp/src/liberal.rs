//! The liberties that only tensor compilers take with an elementwise op, as additions to its allowed sets.

use crate::allowed::{Allowed, Set};
use crate::any_order::Terms;
use crate::ops::{Fusion, Nature};
use crate::sets::{Application, Operands};
use crate::{Contract, Liberty};
use lockstep_ir::{Element, Float};

/// The error allowed to a formula that stands for a quotient by a square root, or for a product of two.
const ROOT_ULPS: u32 = 4;

impl Contract {
    /// Whether any of the liberties of this file applies.
    pub(crate) fn is_liberal(&self) -> bool {
        self.flushes_subnormals
            || self.excess_precision
            || self.reassociates
            || self.uses_reciprocals
            || self.orders_nan_freely
            || self.hides_overflow
            || self.ignores_signed_overflow
            || self.simplifies_zeros
            || self.narrows_to.is_some()
    }

    /// Narrower formats are mostly computed in `f32`, where their subnormals are normal.
    pub(crate) fn flushes(&self, format: Float) -> bool {
        self.flushes_subnormals
            && (format.min_normal() <= Float::F32.min_normal() || self.computes_in_f16 && format == Float::F16)
    }

    /// The least precise format that a computation in this one may use.
    pub(crate) fn precision_of(&self, format: Float) -> Float {
        self.narrows_to.filter(|_| format == Float::F32).unwrap_or(format)
    }

    /// Adds all numbers up to the nearest on each side that the narrower format has.
    #[inline]
    pub(crate) fn narrowed(&self, set: Allowed, element: Element) -> Allowed {
        let Some(narrow) = self.narrows_to.filter(|_| element == Element::Float(Float::F32)) else { return set };
        match set.ends(Float::F32).and_then(|ends| Allowed::enclosing(narrow, ends).ends(narrow)) {
            Some(ends) => Allowed {
                terms: None,
                ..set.union(Allowed::enclosing(Float::F32, ends), Float::F32, Liberty::Narrowing)
            },
            None => set,
        }
    }

    fn keeps_excess(&self, format: Float) -> bool {
        self.excess_precision && format.width() < 32
    }
}

impl Application<'_> {
    /// All that the op may take an operand to be.
    pub(crate) fn as_read(&self, operand: &Allowed, element: Element) -> Allowed {
        if self.may_ignore_overflow_of(operand) {
            return Allowed::any(Liberty::SignedOverflow.into());
        }
        // The sign of a zero picks the side of a branch cut.
        if let (Element::Complex(format), true) =
            (element, self.contract.simplifies_zeros && self.name.starts_with("kernel."))
        {
            return operand.with_both_zeros(format);
        }
        let Some(format) = element.float().filter(|_| self.meaning.nature != Nature::Reinterprets) else {
            return operand.clone();
        };
        let mut read = self.flushed(operand.clone(), format);
        if operand.liberties.contains(Liberty::HiddenOverflow) {
            read = unbounded(read, format);
        }
        // A function and the sum inside it may become one, as in `log1p`, so that the sum is never rounded.
        if let Some(terms) = operand.terms.as_ref().filter(|_| self.meaning.approximate) {
            read = read.union(terms.allowed(format, self.contract), format, Liberty::Reassociation);
        }
        // So may a function and a square root: `log(sqrt(x))` becomes `log(x) / 2`.
        if self.meaning.approximate && self.contract.reassociates && operand.liberties.contains(Liberty::Reciprocal) {
            read = estimated(read, format, 1);
        }
        // A narrow value that was never rounded lies between those that it might have been rounded to.
        if let Some((low, high)) =
            read.bounds(format).filter(|&(low, high)| self.contract.keeps_excess(format) && low < high)
        {
            read = read.hull(format);
            read.set = Set::Between(low, high);
        }
        read
    }

    /// Adds to each result what the contract's liberties can make of it.
    pub(crate) fn take_liberties(&self, results: &mut [Allowed], operands: &Operands) {
        if self.meaning.approximate && (operands.len() > 1 || self.result.is_complex())
            || self.name == "kernel.next_after"
        {
            self.open_on_subnormals(results, operands);
        }
        self.mark_signed_overflow(results, operands);
        let Some(format) = self.result.float().filter(|_| self.meaning.nature != Nature::Reinterprets) else { return };
        let rounds = !matches!(self.meaning.fusion, Fusion::None | Fusion::Negation)
            || matches!(self.name, "arith.truncf" | "arith.sitofp" | "arith.uitofp" | "math.sqrt");
        let unrounded = (self.contract.keeps_excess(format) && rounds)
            .then(|| Application { result: Element::Float(Float::F64), ..*self }.sample(operands).0);
        for (index, slot) in results.iter_mut().enumerate() {
            let mut result = std::mem::replace(slot, Allowed::exactly(0));
            let products = std::mem::take(&mut result.products);
            if let Some(ends) = unrounded.as_ref().and_then(|unrounded| unrounded[index].ends(Float::F64)) {
                result = result.union(Allowed::enclosing(format, ends), format, Liberty::ExcessPrecision);
            }
            if let [(x, _), (y, _)] = operands {
                result = self.rewritten(result, [&x[index], &y[index]], format);
            }
            // The processor decides on flushing before it rounds up to the least normal number.
            if let Some(least) =
                result.single().filter(|&bits| rounds && format.decode(bits).abs() == format.min_normal())
            {
                let zero = Allowed::exactly(if self.contract.flushes(format) { least & format.sign() } else { least });
                result = result.union(zero, format, Liberty::Flushing);
            }
            if self.contract.simplifies_zeros
                && (matches!(self.meaning.fusion, Fusion::Sum | Fusion::Difference) || self.name == "math.log")
            {
                result = result.with_both_zeros(format);
            }
            // The special cases that ignore a NaN do so only for a quiet one, and a NaN's bits are free.
            if matches!(self.name, "math.powf" | "lockstep.hypot") && operands.iter().any(|(sets, _)| sets[index].nan) {
                (result.nan, result.liberties) = (true, result.liberties | Liberty::NanBits);
            }
            // Without an infinity, the end of a range that overflows is NaN, and no longer bounds what lies before it.
            let is_range = |(sets, _): &(&[Allowed], Element)| matches!(sets[index].set, Set::Between(..));
            if result.nan && operands.iter().any(is_range) && format.round(f64::INFINITY).is_nan() {
                result = Allowed::any(result.liberties | Liberty::Unbounded);
            }
            if self.name == "math.sqrt" {
                result = estimated(result, format, self.contract.estimate_ulps);
            }
            *slot = Allowed { products, ..self.contract.narrowed(self.flushed(result, format), self.result) };
            // These marks are for the op that reads the result, so even a single value keeps them.
            if self.name == "math.sqrt" && self.contract.uses_reciprocals {
                slot.liberties |= Liberty::Reciprocal;
            }
            let is_lost = |end: &f64| {
                end.is_infinite()
                    || end.abs() < format.min_normal()
                        && !matches!(self.meaning.fusion, Fusion::Sum | Fusion::Difference)
            };
            if self.contract.hides_overflow
                && self.meaning.fusion != Fusion::None
                && slot.ends(format).is_some_and(|ends| ends.iter().any(is_lost))
                && operands.iter().all(|(sets, _)| is_ordinary(&sets[index], format))
            {
                slot.liberties |= Liberty::HiddenOverflow;
            }
        }
    }

    /// A library function that tells cases apart by its operands may take a subnormal one for zero in one step, and
    /// not in the next.
    fn open_on_subnormals(&self, results: &mut [Allowed], operands: &Operands) {
        for (sets, element) in operands {
            let format = crate::kernel::format(*element);
            let is_affected = |set: &Allowed| match &set.set {
                Set::Parts(parts) => parts.iter().any(|part| !self.subnormals(part, format).is_empty()),
                _ => !self.subnormals(set, format).is_empty(),
            };
            for (result, _) in results.iter_mut().zip(*sets).filter(|(_, set)| is_affected(set)) {
                *result = Allowed::any(result.liberties | Liberty::Flushing | Liberty::Open);
            }
        }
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
        self.subnormals(&set, format)
            .into_iter()
            .fold(set, |set, value| Allowed { terms: None, ..set.union(zero(value), format, Liberty::Flushing) })
    }

    /// What other formulas for a binary op give.
    fn rewritten(&self, mut result: Allowed, [x, y]: [&Allowed; 2], format: Float) -> Allowed {
        let (contract, fusion) = (self.contract, self.meaning.fusion);
        let reciprocal = || self.evaluate("arith.divf", &[&Allowed::exactly(format.encode(1.0)), y]);
        let ignoring_nan = [("arith.maximumf", "arith.maxnumf"), ("arith.minimumf", "arith.minnumf")]
            .into_iter()
            .find(|pair| pair.0 == self.name);
        if let Some((_, other)) = ignoring_nan.filter(|_| contract.orders_nan_freely) {
            result = result.union(self.evaluate(other, &[x, y]), format, Liberty::NanOrder);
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
                result = result.union(Allowed::exactly(format.encode(value)), format, Liberty::Flushing);
            }
        }
        if self.name == "kernel.floor_div" {
            let quotient = self.flushed(self.evaluate("arith.divf", &[x, y]), format);
            result = result.union(self.evaluate("math.floor", &[&quotient]), format, Liberty::Flushing);
            // A quotient just below a whole number need not be rounded up to it first.
            if let (Set::Few(xs), Set::Few(ys), true) = (&x.set, &y.set, contract.excess_precision) {
                let unrounded = |(&x, &y)| floor_of_exact_quotient(format.decode(x), format.decode(y));
                for whole in itertools::iproduct!(xs, ys).filter_map(unrounded) {
                    result = result.union(Allowed::exactly(format.encode(whole)), format, Liberty::ExcessPrecision);
                }
            }
        }
        if fusion == Fusion::Quotient && contract.uses_reciprocals {
            result = result.union(
                self.evaluate("arith.mulf", &[x, &self.flushed(reciprocal(), format)]),
                format,
                Liberty::Reciprocal,
            );
        }
        // `1 / y` may be an estimate, `x / sqrt(y)` a product with a reciprocal root, and a root's square its operand.
        let is_root = |set: &Allowed| set.liberties.contains(Liberty::Reciprocal);
        let is_root_or_reciprocal = |exponent| [-1.0, -0.5, 0.5].contains(&format.decode(exponent));
        let ulps = match fusion {
            _ if self.name == "math.powf" && result.single().and(y.single()).is_some_and(is_root_or_reciprocal) => {
                contract.estimate_ulps
            }
            Fusion::Quotient if is_root(y) => ROOT_ULPS,
            Fusion::Product if is_root(x) && is_root(y) => ROOT_ULPS,
            Fusion::Quotient if x.single().is_some_and(|bits| format.decode(bits) == 1.0) => contract.estimate_ulps,
            _ => 0,
        };
        result = estimated(result, format, ulps);
        // A library function and a sum may become another function, as in `expm1`.
        let is_sum = matches!(fusion, Fusion::Sum | Fusion::Difference);
        if is_sum && contract.reassociates && [x, y].iter().any(|set| set.liberties.contains(Liberty::Accuracy)) {
            result = estimated(result, format, contract.estimate_ulps);
        }
        let of = |set: &Allowed| Terms::of(set, format, contract);
        let terms = match fusion {
            _ if !contract.reassociates => return result,
            Fusion::Sum => of(x).plus(of(y)),
            Fusion::Difference => of(x).plus(of(y).negated()),
            Fusion::Product => of(x).times(of(y), format),
            Fusion::Quotient => {
                // A reciprocal may be out of range where the quotient is not.
                let inverse = if is_ordinary(y, format) { unbounded(reciprocal(), format) } else { reciprocal() };
                of(x).times(of(&inverse).inverting(&of(y)).rounded_before(), format)
            }
            Fusion::None | Fusion::Negation => return result,
        };
        let mut regrouped = terms.allowed(format, contract);
        let terms = regrouped.terms.take();
        // A plain product goes into a sum only by being fused, if its factors are known.
        let is_fused = |set: &Allowed, terms: &Terms| {
            is_sum && !terms.is_compound() && (!contract.fuses || !set.products.is_empty())
        };
        if [x, y].iter().any(|set| set.terms.as_ref().is_some_and(|terms| contract.factors || !is_fused(set, terms))) {
            let may_leave_range = !is_sum && terms.as_ref().is_some_and(|terms| terms.may_leave_range(format, 1.0));
            let regrouped = if may_leave_range { Allowed::any(Liberty::Open.into()) } else { regrouped };
            result = result.union(regrouped, format, Liberty::Reassociation);
        }
        // The terms know nothing of an estimate's error.
        Allowed { terms: terms.filter(|_| ulps == 0), ..result }
    }

    /// Whether a function that is not monotone everywhere is so on a range, apart from at -1, 0 and 1.
    pub(crate) fn is_monotone_on(&self, [low, high]: [f64; 2], operands: &[&Allowed], format: Float) -> bool {
        let quarter = |x: f64| libm::trunc(x / std::f64::consts::FRAC_PI_2);
        match self.name {
            "math.sin" | "math.cos" | "math.tan" => quarter(low) == quarter(high) && high.abs().max(low.abs()) < 1e9,
            "math.log1p" | "math.asin" | "math.acos" | "math.acosh" | "math.atanh" | "math.atan2"
            | "kernel.erf_inv" => true,
            "math.powf" => {
                matches!(operands[1].set, Set::Few(_)) || operands[0].ends(format).is_some_and(|[least, _]| least > 0.0)
            }
            _ => false,
        }
    }

    /// The results of a monotone op on ranges, given those at their ends.
    pub(crate) fn fill_between(&self, ends: Allowed) -> Allowed {
        let is_whole = ["floor", "ceil", ".trunc", "math.round", "roundeven", "floor_div"]
            .iter()
            .any(|name| self.name.ends_with(name));
        let Set::Few(values) = &ends.set else {
            return if let Some(format) = self.result.float() { ends.hull(format) } else { ends };
        };
        let between = match self.result {
            Element::Float(format) => match ends.ends(format) {
                Some([low, high]) if is_whole && high - low <= 8.0 && high.abs() < 1e15 => {
                    (low as i64 + 1..high as i64).map(|whole| format.encode(whole as f64)).collect()
                }
                _ => return ends.hull(format),
            },
            Element::BOOL => return ends,
            element => {
                let element = if self.name.contains("fptoui") { Element::UInt(element.width()) } else { element };
                match itertools::Itertools::minmax(values.iter().map(|&bits| element.integer(bits))).into_option() {
                    Some((low, high)) if high.abs_diff(low) <= 10 => {
                        (low..high).map(|whole| whole as u128 & element.mask()).collect::<Vec<_>>()
                    }
                    _ => return Allowed::any(ends.liberties),
                }
            }
        };
        let filled = Allowed::of(self.result, values.iter().copied().chain(between).collect(), false, ends.liberties);
        if ends.nan { Allowed { nan: true, liberties: ends.liberties, ..filled } } else { filled }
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

/// Widens a result by the error of an estimate, unless it is a zero or an infinity.
pub(crate) fn estimated(set: Allowed, format: Float, ulps: u32) -> Allowed {
    let is_ordinary = |value: f64| value != 0.0 && value.is_finite();
    let has_ordinary = |ends: [f64; 2]| match &set.set {
        Set::Few(values) => values.iter().any(|&bits| is_ordinary(format.decode(bits))),
        _ => ends.into_iter().any(is_ordinary),
    };
    match set.ends(format) {
        Some(ends) if ulps > 0 && has_ordinary(ends) => {
            // The step that refines an estimate is flushed long before the result is.
            let (ulps, flushed) = if format.width() < 32 { (1, 0.0) } else { (ulps, format.min_normal()) };
            let [low, high] = [ends[0] - flushed, ends[1] + flushed].map(|end| format.rank(format.encode(end)));
            let set = set.spanning(format, (low, high));
            Allowed { liberties: set.liberties | Liberty::Accuracy, ..set.widened(format, ulps) }
        }
        _ => set,
    }
}

/// Makes a range of a result that may have overflowed or underflowed, up to the nearest number that has not.
pub(crate) fn unbounded(set: Allowed, format: Float) -> Allowed {
    let Some([low, high]) = set.ends(format) else { return set };
    let (least, greatest) = (format.min_normal(), format.max_finite());
    let low = if low.abs() < least { if low.is_sign_negative() { -least } else { 0.0 } } else { low.min(greatest) };
    let high =
        if high.abs() < least { if high.is_sign_negative() { -0.0 } else { least } } else { high.max(-greatest) };
    let [low, high] = [low, high].map(|end| format.rank(format.encode(end)));
    if low == high { set } else { Allowed { set: Set::Between(low, high), ..set.hull(format) } }
}
