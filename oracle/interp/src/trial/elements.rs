//! A comparison element by element: how many can be judged, how far off they are, and what one tolerance would say.

use super::judge::judge_element;
use super::{AllowedRow, Trial};
use crate::standing::Standing;
use crate::{Liberty, Tally, Verdict};
use lockstep_ir::{Element, Float, Outcome, Results, Type};
use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

/// The absolute and the relative tolerance that fuzzers of ML compilers commonly apply to every result.
const TOLERANCE: f64 = 1e-2;

/// Figures about the elements of a compiler's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measures {
    /// The count of elements.
    pub elements: Tally,
    /// The greatest distance of a finite float from the reference's, in units in the last place, or of a quantized
    /// number in steps. It leaves out elements that are unspecified, flushed to zero or chosen in place of a NaN.
    #[serde(skip)]
    pub worst_ulps: Option<u64>,
    /// Programs with a wrong element, all of whose elements are within a tolerance of 1e-2.
    pub missed_by_tolerance: u64,
    /// Programs with no wrong element, of which some element is outside it.
    pub flagged_by_tolerance: u64,
}

impl AddAssign for Measures {
    fn add_assign(&mut self, other: Measures) {
        self.elements += other.elements;
        self.worst_ulps = self.worst_ulps.max(other.worst_ulps);
        self.missed_by_tolerance += other.missed_by_tolerance;
        self.flagged_by_tolerance += other.flagged_by_tolerance;
    }
}

impl Trial {
    /// Measures a compiler's results, on the rows where both it and the reference return values of the same types.
    pub fn measure(&self, actual: &Results) -> Measures {
        let (ours, theirs) = (&self.expected.values.columns, &actual.values.columns);
        let (mut measures, mut is_outside) = (Measures::default(), false);
        if !ours.iter().map(|column| &column.ty).eq(theirs.iter().map(|column| &column.ty)) {
            return measures;
        }
        let doubtful = self.doubtful_rows(actual);
        self.derive_allowed(&doubtful);
        let allowed = self.allowed.borrow();
        for row in (0..self.inputs.rows).filter(|&row| self.expected.traps[row].or(actual.traps[row]).is_none()) {
            for (result, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                let ty = &ours.ty;
                let allowed = doubtful.binary_search(&row).is_ok().then(|| &allowed[&row]);
                let sets = if let Some(AllowedRow::Values(sets)) = allowed { &sets[result][..] } else { &[] };
                let mut sets = sets.iter().zip(Standing::of(sets, ty.element()));
                for (expected, actual) in ours.elements(row).zip(theirs.elements(row)) {
                    let (verdict, is_measured) = match (allowed, sets.next()) {
                        (None, _) => (Verdict::Agree, true),
                        (_, Some((set, standing))) => {
                            let jumps = [Liberty::Flushing, Liberty::NanOrder].map(|it| set.liberties.contains(it));
                            (judge_element(set, standing, ty, [expected, actual]), jumps == [false; 2])
                        }
                        _ => (Verdict::Unspecified, false),
                    };
                    measures.elements.count(verdict);
                    is_outside |= expected != actual && !is_within_tolerance(ty, expected, actual);
                    if is_measured && verdict != Verdict::Unspecified {
                        measures.worst_ulps = measures.worst_ulps.max(distance(ty, expected, actual));
                    }
                }
            }
        }
        let is_wrong = measures.elements.wrong > 0;
        Measures {
            missed_by_tolerance: (is_wrong && !is_outside).into(),
            flagged_by_tolerance: (!is_wrong && is_outside).into(),
            ..measures
        }
    }

    /// The first result that has a wrong element on a row, and the position of that element.
    pub fn first_wrong(&self, row: usize, actual: &Outcome) -> Option<(usize, usize)> {
        self.derive_allowed(&[row]);
        let (AllowedRow::Values(sets), Outcome::Values(values)) = (&self.allowed.borrow()[&row], actual) else {
            return None;
        };
        let mut results =
            sets.iter().zip(values).enumerate().filter(|(_, (sets, value))| sets.len() == value.ty.count());
        results.find_map(|(result, (sets, value))| {
            let mut elements = sets.iter().zip(value.elements());
            Some((result, elements.position(|(set, bits)| !set.contains(value.ty.element(), bits))?))
        })
    }
}

/// In a complex number, the unit is that of the larger part.
fn distance(ty: &Type, expected: u128, actual: u128) -> Option<u64> {
    match ty.element() {
        Element::Float(format) => {
            let is_finite = [expected, actual].iter().all(|&bits| format.decode(bits).is_finite());
            // The two zeros are neighbours by rank, and the same number.
            let place = |bits| format.rank(bits) + i128::from(format.rank(bits) < 0);
            // A step on the way to a tiny result may have been flushed.
            let is_flushed = format.min_normal() <= Float::F32.min_normal()
                && (format.decode(expected) - format.decode(actual)).abs() <= format.min_normal();
            is_finite.then(|| if is_flushed { 0 } else { place(expected).abs_diff(place(actual)) as u64 })
        }
        Element::Complex(format) => {
            let [[a, b], [c, d]] = [expected, actual].map(|bits| numbers(ty, bits));
            let larger = format.encode(a.abs().max(b.abs()).max(format.min_normal()));
            let ulps = (a - c).abs().max((b - d).abs()) / (format.decode(larger + 1) - format.decode(larger));
            [a, b, c, d, ulps].iter().all(|number| number.is_finite()).then_some(ulps.round() as u64)
        }
        element => ty.quantization().map(|_| element.integer(expected).abs_diff(element.integer(actual)) as u64),
    }
}

/// As NumPy's `allclose` has it, with every NaN equal.
fn is_within_tolerance(ty: &Type, expected: u128, actual: u128) -> bool {
    numbers(ty, expected).into_iter().zip(numbers(ty, actual)).all(|(expected, actual)| {
        let is_near = expected.is_finite() && (actual - expected).abs() <= TOLERANCE * (1.0 + expected.abs());
        is_near || expected == actual || expected.is_nan() && actual.is_nan()
    })
}

/// The real and the imaginary part of what some bits stand for.
pub(super) fn numbers(ty: &Type, bits: u128) -> [f64; 2] {
    let (scale, zero_point) =
        ty.quantization().map_or((1.0, 0), |own| (f64::from_bits(own.steps[0].0), own.steps[0].1));
    match ty.element() {
        Element::Float(format) => [format.decode(bits), 0.0],
        Element::Complex(format) => format.parts(bits).map(|part| format.decode(part)),
        element => [(element.integer(bits) - i128::from(zero_point)) as f64 * scale, 0.0],
    }
}
