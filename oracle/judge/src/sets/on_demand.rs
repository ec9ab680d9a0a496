//! The domain whose sets are computed on demand, from a [`Tape`].

use super::allowed::Allowed;
use super::application::Application;
use super::primitives;
use super::tape::{Places, Recipe, Subset, Tape};
use super::terms::Terms;
use itertools::{Itertools, izip};
use lockstep_interp::Contract;
use lockstep_interp::domain::{Applied, Batch, Bounds, Domain, Factors, Groups, KernelCall, Products, Slack};
use lockstep_interp::elementwise::format;
use lockstep_ir::{Element, Float, MAX_ELEMENTS, Words};
use std::rc::Rc;

/// Its runs do not notice traps, so it is for rows on which there is none.
pub struct OnDemand {
    contract: &'static Contract,
    tape: Rc<Tape>,
}

#[derive(Clone)]
struct Deferred {
    tape: Rc<Tape>,
    places: Places,
}

impl OnDemand {
    pub fn new(contract: &'static Contract) -> OnDemand {
        OnDemand { contract, tape: Rc::default() }
    }

    /// The sets at some positions of a value of such a run, unless they depend on too many others.
    pub fn sets(value: &Batch, positions: &[usize]) -> Option<Vec<Allowed>> {
        value.bounds::<Deferred>().sets(positions)
    }

    fn write(&self, count: usize, operands: &[&Batch], recipe: impl Recipe + 'static) -> Box<dyn Bounds> {
        let operands = operands.iter().map(|operand| operand.bounds::<Deferred>().places.clone()).collect();
        Box::new(Deferred { places: self.tape.write(count, operands, recipe), tape: self.tape.clone() })
    }

    fn elementwise(
        &self,
        operands: &[&Batch],
        compute: impl Fn(&[Subset]) -> Vec<Allowed> + 'static,
    ) -> Box<dyn Bounds> {
        self.write(
            operands[0].count(),
            operands,
            Elementwise(move |_: &[usize], operands: &[Subset]| compute(operands)),
        )
    }

    fn reduction(&self, floats: &Batch, groups: &Groups, combine: Combine) -> Box<dyn Bounds> {
        let format = format(floats.ty.element());
        self.write(
            groups.count(),
            &[floats],
            Reduction { contract: self.contract, format, groups: groups.clone(), combine },
        )
    }
}

impl Domain for OnDemand {
    fn max_elements(&self) -> usize {
        MAX_ELEMENTS
    }

    fn constant(&self, element: Element, words: Words) -> Box<dyn Bounds> {
        let contract = self.contract;
        let count = words.len();
        let sets = move |wanted: &[usize], _: &[Subset]| {
            wanted.iter().map(|&at| primitives::constant(contract, element, words.get(at))).collect()
        };
        self.write(count, &[], Elementwise(sets))
    }

    fn apply(&self, call: KernelCall, operands: &[&Batch]) -> Applied {
        let KernelCall { op, kernel, result, flags, tolerance, producers, .. } = call;
        let attributes = call.attributes.clone();
        let contract = *call.contract;
        let elements = operands.iter().map(|operand| operand.ty.element()).collect_vec();
        let bounds = self.elementwise(operands, move |operands| {
            let operands = operands.iter().map(|it| &it.sets[..]).zip(elements.iter().copied()).collect_vec();
            let call = KernelCall {
                op,
                kernel,
                result,
                attributes: &attributes,
                flags,
                contract: &contract,
                tolerance,
                producers,
            };
            Application(call).apply(&operands).0
        });
        Applied { bounds, ends: Vec::new() }
    }

    fn select(&self, condition: &Batch, yes: &Batch, no: &Batch) -> Box<dyn Bounds> {
        let element = yes.ty.element();
        let lanes = yes.count() / condition.count().max(1);
        self.write(yes.count(), &[condition, yes, no], Selection { element, lanes })
    }

    fn part(&self, numbers: &Batch, which: usize) -> Box<dyn Bounds> {
        self.elementwise(&[numbers], move |operands| {
            operands[0].sets.iter().map(|z| primitives::part(z, which)).collect()
        })
    }

    fn complex(&self, real: &Batch, imaginary: &Batch) -> Box<dyn Bounds> {
        self.elementwise(&[real, imaginary], |parts| {
            izip!(&parts[0].sets, &parts[1].sets).map(|(re, im)| Allowed::complex([re.clone(), im.clone()])).collect()
        })
    }

    fn sum(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds> {
        self.reduction(floats, groups, primitives::sums)
    }

    fn product(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds> {
        self.reduction(floats, groups, primitives::products)
    }

    fn sums_of_products(&self, floats: &Batch, weights: &Batch, products: &Products) -> Box<dyn Bounds> {
        let format = format(floats.ty.element());
        let recipe =
            Contraction { contract: self.contract, format, factors: products.factors(), count: floats.count() };
        self.write(products.count(), &[floats, weights], recipe)
    }

    fn widen(&self, value: &Batch, slack: Slack) -> Box<dyn Bounds> {
        let ty = value.ty.clone();
        self.elementwise(&[value], move |operands| {
            operands[0].sets.iter().map(|set| primitives::widen(set, &ty, slack)).collect()
        })
    }

    fn remember_source(&self, result: &Batch, source: &Batch) -> Box<dyn Bounds> {
        self.elementwise(&[result, source], |both| {
            izip!(&both[0].sets, &both[1].sets).map(|(own, before)| primitives::remember(own, before)).collect()
        })
    }

    fn give_up(&self, result: &mut Batch, _: usize, _: &[&Batch]) {
        let anything = self.widen(result, Slack::Anything(lockstep_interp::Liberty::Unbounded));
        *result.bounds_mut::<Deferred>() =
            *(anything as Box<dyn std::any::Any>).downcast().expect("it is this domain's");
    }
}

struct Elementwise<F>(F);

impl<F: Fn(&[usize], &[Subset]) -> Vec<Allowed>> Recipe for Elementwise<F> {
    fn compute(&self, wanted: &[usize], operands: &[Subset]) -> Vec<Allowed> {
        self.0(wanted, operands)
    }
}

struct Selection {
    element: Element,
    /// How many elements share a condition.
    lanes: usize,
}

impl Recipe for Selection {
    fn needs(&self, operand: usize, element: usize, positions: &mut Vec<usize>) {
        positions.push(if operand == 0 { element / self.lanes } else { element });
    }

    fn compute(&self, wanted: &[usize], operands: &[Subset]) -> Vec<Allowed> {
        let condition = |element: usize| &operands[0].sets[operands[0].index(element / self.lanes)];
        let choices = izip!(wanted, &operands[1].sets, &operands[2].sets);
        choices.map(|(&element, yes, no)| primitives::select(condition(element), [yes, no], self.element)).collect()
    }
}

type Combine = fn(&Contract, Float, &[Allowed], &Groups) -> Vec<Allowed>;

struct Reduction {
    contract: &'static Contract,
    format: Float,
    groups: Groups,
    combine: Combine,
}

impl Recipe for Reduction {
    fn needs(&self, _: usize, element: usize, positions: &mut Vec<usize>) {
        positions.extend(self.groups.get(element));
    }

    fn compute(&self, wanted: &[usize], operands: &[Subset]) -> Vec<Allowed> {
        let mut groups = Groups::default();
        wanted.iter().for_each(|&group| groups.push(self.groups.get(group).iter().map(|&at| operands[0].index(at))));
        (self.combine)(self.contract, self.format, &operands[0].sets, &groups)
    }
}

struct Contraction {
    contract: &'static Contract,
    format: Float,
    factors: Factors,
    /// How many factors there are. Positions past them are padding.
    count: usize,
}

impl Recipe for Contraction {
    fn needs(&self, operand: usize, element: usize, positions: &mut Vec<usize>) {
        let pairs = self.factors.of(element);
        positions.extend(pairs.filter_map(|(factor, weight)| match operand {
            0 => (factor < self.count).then_some(factor),
            _ => Some(weight),
        }));
    }

    fn compute(&self, wanted: &[usize], operands: &[Subset]) -> Vec<Allowed> {
        let Contraction { contract, format, .. } = *self;
        let [xs, weights] =
            [0, 1].map(|at| operands[at].sets.iter().map(|set| Terms::of(set, format, contract)).collect_vec());
        let multiply_add = |sum: Terms, (factor, weight)| {
            let x = if factor < self.count { xs[operands[0].index(factor)] } else { Terms::PADDING };
            sum.plus(x.times(weights[operands[1].index(weight)], format))
        };
        wanted.iter().map(|&at| self.factors.of(at).fold(Terms::NONE, multiply_add).allowed(format, contract)).collect()
    }
}

impl Subset {
    /// Where among the sets that of one position is.
    fn index(&self, position: usize) -> usize {
        self.positions.partition_point(|&own| own < position)
    }
}

impl Deferred {
    fn sets(&self, positions: &[usize]) -> Option<Vec<Allowed>> {
        self.tape.sets(&positions.iter().map(|&at| self.places.get(at)).collect_vec())
    }
}

impl std::fmt::Debug for Deferred {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.places.fmt(f)
    }
}

impl Bounds for Deferred {
    fn count(&self) -> usize {
        self.places.count()
    }

    fn single(&self, index: usize) -> Option<u128> {
        self.sets(&[index])?[0].single()
    }

    fn contains(&self, index: usize, element: Element, bits: u128) -> bool {
        self.sets(&[index]).is_some_and(|sets| sets[0].contains(element, bits))
    }

    fn duplicate(&self) -> Box<dyn Bounds> {
        Box::new(self.clone())
    }

    fn pick(&self, positions: &[usize]) -> Box<dyn Bounds> {
        let places = Places::Listed(Rc::new(positions.iter().map(|&at| self.places.get(at)).collect()));
        Box::new(Deferred { tape: self.tape.clone(), places })
    }

    fn copy(&mut self, to: usize, source: &Batch, from: usize) {
        self.places.list()[to] = source.bounds::<Deferred>().places.get(from);
    }

    fn append(&mut self, more: &Batch) {
        let more = &more.bounds::<Deferred>().places;
        self.places.list().extend((0..more.count()).map(|at| more.get(at)));
    }
}
