//! Carries the allowed set of every element through a program.

use super::allowed::Allowed;
use super::application::Application;
use super::primitives;
use super::storage::{Sets, sets_of, store};
use super::terms::Terms;
use crate::tightness::{Losses, Tightness};
use itertools::{Itertools, izip};
use lockstep_interp::domain::{Applied, Batch, Bounds, Domain, Groups, KernelCall, Products, Slack, Step};
use lockstep_interp::elementwise::format;
use lockstep_interp::{Contract, Liberties, Liberty};
use lockstep_ir::{Element, Words};
use std::cell::RefCell;

/// How many elements a tensor of allowed sets may have. A run that needs more is left unjudged.
const MAX_ELEMENTS: usize = 1 << 23;

pub struct SetDomain {
    contract: &'static Contract,
    log: RefCell<LossLog>,
}

#[derive(Default)]
struct LossLog {
    running: Vec<Losses>,
    ended: Vec<Losses>,
}

impl SetDomain {
    pub fn new(contract: &'static Contract) -> SetDomain {
        SetDomain { contract, log: RefCell::default() }
    }

    /// Where the sets grew too wide on the row at this position in a run that has ended.
    pub fn losses(&self, position: usize) -> Losses {
        self.log.borrow().ended[position].clone()
    }
}

impl Domain for SetDomain {
    fn max_elements(&self) -> usize {
        MAX_ELEMENTS
    }

    fn constant(&self, element: Element, words: Words) -> Box<dyn Bounds> {
        store(words.iter().map(|bits| primitives::constant(self.contract, element, bits)))
    }

    fn apply(&self, call: KernelCall, operands: &[&Batch]) -> Applied {
        let operands = operands.iter().map(|operand| (sets_of(operand), operand.ty.element())).collect_vec();
        let (elements, ends) = Application(call).apply(&operands);
        Applied { bounds: Box::new(Sets { elements }), ends }
    }

    fn select(&self, condition: &Batch, yes: &Batch, no: &Batch) -> Box<dyn Bounds> {
        let lanes = if condition.ty.is_scalar() { yes.ty.count() } else { 1 };
        let conditions = sets_of(condition).iter().flat_map(|condition| std::iter::repeat_n(condition, lanes));
        let choices = izip!(conditions, sets_of(yes), sets_of(no));
        store(choices.map(|(condition, x, y)| primitives::select(condition, [x, y], yes.ty.element())))
    }

    fn part(&self, numbers: &Batch, which: usize) -> Box<dyn Bounds> {
        store(sets_of(numbers).iter().map(|z| primitives::part(z, which)))
    }

    fn complex(&self, real: &Batch, imaginary: &Batch) -> Box<dyn Bounds> {
        store(sets_of(real).iter().zip(sets_of(imaginary)).map(|(re, im)| Allowed::complex([re.clone(), im.clone()])))
    }

    fn sum(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds> {
        store(primitives::sums(self.contract, format(floats.ty.element()), sets_of(floats), groups))
    }

    fn product(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds> {
        store(primitives::products(self.contract, format(floats.ty.element()), sets_of(floats), groups))
    }

    fn sums_of_products(&self, floats: &Batch, weights: &Batch, products: &Products) -> Box<dyn Bounds> {
        let format = format(floats.ty.element());
        let terms = |batch| sets_of(batch).iter().map(|set| Terms::of(set, format, self.contract)).collect_vec();
        let multiply_add = |x: Terms, y, sum: Terms| sum.plus(x.times(y, format));
        let [xs, weights] = [floats, weights].map(terms);
        let factor = |at: usize| Some(xs.get(at).copied().unwrap_or(Terms::PADDING));
        store(products.sums(factor, &weights, Terms::NONE, multiply_add).map(|sum| sum.allowed(format, self.contract)))
    }

    fn widen(&self, value: &Batch, slack: Slack) -> Box<dyn Bounds> {
        store(sets_of(value).iter().map(|set| primitives::widen(set, &value.ty, slack)))
    }

    fn remember_source(&self, result: &Batch, source: &Batch) -> Box<dyn Bounds> {
        store(sets_of(result).iter().zip(sets_of(source)).map(|(own, before)| primitives::remember(own, before)))
    }

    fn give_up(&self, result: &mut Batch, row: usize, operands: &[&Batch]) {
        let lanes = operands.iter().flat_map(|it| &sets_of(it)[row * it.ty.count()..][..it.ty.count()]);
        let poison = lanes.clone().any(|set| set.liberties.contains(Liberty::Poison)).then_some(Liberty::Poison);
        let is_open = lanes.filter(|set| set.single().is_none()).all(Allowed::is_left_open);
        let reason = if is_open { Liberty::Open } else { Liberty::Unbounded };
        let count = result.ty.count();
        result.bounds_mut::<Sets>().elements[row * count..][..count]
            .fill(Allowed::any(Liberties::from(reason) | poison.unwrap_or(reason)));
    }

    fn observe(&self, step: Step) {
        let running = &mut self.log.borrow_mut().running;
        running.resize(step.live.len(), Losses::default());
        for (row, losses) in running.iter_mut().enumerate() {
            let tightnesses = step.results.iter().flat_map(|batch| {
                let count = batch.count() / step.live.len();
                Tightness::of(&sets_of(batch)[row * count..][..count], batch.ty.element())
            });
            losses.note(step, row, tightnesses);
        }
    }

    fn end_rows(&self, count: usize) {
        let LossLog { running, ended } = &mut *self.log.borrow_mut();
        // A row on which no op ran has lost nothing.
        let rows = std::mem::take(running).into_iter().cycle().pad_using(count, |_| Losses::default());
        ended.extend(rows.take(count));
    }
}
