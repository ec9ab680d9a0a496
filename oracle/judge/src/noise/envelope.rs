//! The least and the greatest result of some disturbed runs.

use super::{LEANING, NoiseDomain};
use crate::numbers::numbers;
use crate::ranges::{Mark, Ranges, ranges_of};
use lockstep_interp::{Contract, Runner, Status};
use lockstep_ir::{Column, Element, Program, Table, Type, Words};
use std::rc::Rc;
use std::sync::Arc;

/// How many runs there are after each stage. Results that are plainly within the spread need only the first.
const STAGES: [usize; 5] = [3, 6, 12, COMPLETE, MOST];

/// So many runs show how far results spread.
const COMPLETE: usize = 32;

/// So many also show rare events, such as a divisor that two errors together make zero.
const MOST: usize = 256;

/// A program gets the most runs only if its values have no more elements than this.
const CHEAP: usize = 100_000;

/// How the results of one row spread.
pub struct Envelope {
    /// Each result, with the reference's own among its members. There are none if a run took another course.
    results: Option<Vec<Ranges>>,
    runs: usize,
}

/// How one real number spreads.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub middle: f64,
    pub radius: f64,
}

impl Envelope {
    /// How many deviations of a real compiler's error the radius is, once it is complete.
    pub const DEVIATIONS: f64 = 6.0;

    pub fn new(expected: &[Column], row: usize) -> Envelope {
        let points = |column: &Column| {
            Ranges::points(
                Words::collect(column.ty.element(), column.elements(row)),
                vec![Mark::Exact; column.ty.count()],
            )
        };
        Envelope { results: Some(expected.iter().map(points).collect()), runs: 0 }
    }

    /// Whether more runs would tell no more of the spread.
    pub fn is_complete(&self) -> bool {
        self.results.is_none() || self.runs >= COMPLETE
    }

    /// Whether a search for rare events is still to come.
    pub fn may_meet_rare_events(&self, program: &Program) -> bool {
        self.runs < MOST && is_cheap(program)
    }

    /// Whether a costly program has had enough runs to convict a result of which most is far outside them.
    pub fn shows_gross_errors(&self, program: &Program) -> bool {
        self.runs >= LEANING.end && !is_cheap(program)
    }

    pub fn is_empty(&self) -> bool {
        self.runs == 0
    }

    /// How many times as wide it can be expected to be once it is complete.
    pub fn growth(&self) -> f64 {
        ((COMPLETE as f64).ln() / (self.runs.min(COMPLETE) as f64).ln()).sqrt()
    }

    /// Adds the runs of the next stage. Their seeds are fixed, so a verdict is the same every time.
    pub fn grow(&mut self, program: &Program, inputs: &Table, row: usize, contract: &'static Contract, steps: usize) {
        let stage = STAGES.into_iter().find(|&runs| runs > self.runs).unwrap_or(self.runs);
        for seed in std::mem::replace(&mut self.runs, stage)..stage {
            let Some(results) = &mut self.results else { return };
            let domain = Rc::new(NoiseDomain::new(contract, seed));
            let run = Runner::new(program, contract, steps).in_domain(domain).run(inputs, &[row]).ok();
            let counts = results.iter().map(|it| it.marks.len());
            let run = run
                .filter(|run| run.statuses == [Status::Running] && run.columns.iter().map(|it| it.count()).eq(counts));
            let Some(run) = run else {
                self.results = None;
                return;
            };
            for (all, own) in results.iter_mut().zip(&run.columns) {
                let Ranges { low, marks, .. } = ranges_of(own);
                all.include(own.ty.element(), low.clone());
                Arc::make_mut(&mut all.marks).iter_mut().zip(&**marks).for_each(|(all, &own)| all.raise(own));
            }
        }
    }

    /// The ranges of one result, if the runs say anything.
    pub fn result(&self, position: usize) -> Option<&Ranges> {
        Some(&self.results.as_ref()?[position])
    }
}

fn is_cheap(program: &Program) -> bool {
    program.functions.iter().flat_map(|function| &function.types).map(Type::count).sum::<usize>() <= CHEAP
}

impl Spread {
    /// The spread of the real and of the imaginary part of an element, unless it is lost or not finite.
    #[inline]
    pub fn of(ranges: &Ranges, index: usize, ty: &Type) -> Option<[Spread; 2]> {
        let [low, high] = ranges.bits(index).map(|bits| numbers(ty, bits));
        // A quantized number stands for all within half a step.
        let half_step = ty
            .quantization()
            .filter(|_| ranges.marks[index] > Mark::Exact)
            .map_or(0.0, |own| own.steps[0].scale() / 2.0);
        let spread = |part: usize| Spread {
            middle: low[part] / 2.0 + high[part] / 2.0,
            radius: high[part] / 2.0 - low[part] / 2.0 + half_step,
        };
        let parts = [0, 1].map(spread);
        let is_number = matches!(ty.element(), Element::Float(_) | Element::Complex(_)) || ty.quantization().is_some();
        (is_number && ranges.marks[index] < Mark::Lost && parts.iter().all(|part| part.radius.is_finite()))
            .then_some(parts)
    }

    /// How many radii a number is from the middle.
    #[inline]
    pub fn distance(self, number: f64) -> f64 {
        match (number - self.middle).abs() {
            0.0 => 0.0,
            distance if distance.is_nan() => f64::INFINITY,
            distance => distance / self.radius,
        }
    }
}
