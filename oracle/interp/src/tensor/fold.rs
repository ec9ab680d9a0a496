//! Reductions. Whatever is reduced, along axes, in windows or by scattering, is first sorted into [`Groups`].

use super::{Goal, NOWHERE, Result, Tensor, each, offsets, product, strides};
use crate::domain::{Groups, Slack};
use crate::{Liberty, Producers};
use itertools::Itertools;
use lockstep_ir::Element;

/// A group longer than this is combined in pairs first, so that each pass over it has many elements to work on.
const MAX_IN_ORDER: usize = 512;

/// An operation that may be applied in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Add,
    Mul,
    Max,
    Min,
    And,
    Or,
}

impl Fold {
    pub fn apply(self, x: &Tensor, y: &Tensor) -> Result<Tensor> {
        match self {
            Fold::Add => x.add(y),
            Fold::Mul => x.mul(y),
            Fold::Max => x.max(y),
            Fold::Min => x.min(y),
            Fold::And => x.and(y),
            Fold::Or => x.or(y),
        }
    }

    /// The value that changes nothing, in the element type of `model`.
    pub fn identity(self, model: &Tensor) -> Result<Tensor> {
        match self {
            Fold::Add | Fold::Or => model.scalar(0.0),
            Fold::Mul => model.scalar(1.0),
            Fold::Max => model.scalar(f64::NEG_INFINITY),
            Fold::Min => model.scalar(f64::INFINITY),
            Fold::And => model.scalar(0.0)?.not(),
        }
    }
}

/// Combines the running values with the next ones, for many groups at once.
pub type Step<'a> = &'a dyn Fn(&[Tensor], &[Tensor]) -> Result<Vec<Tensor>>;

impl Groups {
    /// What a reduction of `x` along `axes` combines, each group starting with the element that follows `x` in a pool.
    pub(crate) fn along(x: &Tensor, axes: &[usize]) -> Groups {
        let strides = strides(x.shape());
        let positions = |axes: &[usize]| offsets(&x.sizes_of(axes), |at, index| index * strides[axes[at]]);
        let inner = positions(&axes.iter().copied().sorted().collect_vec());
        let mut groups = Groups::default();
        for base in positions(&x.other_axes(axes)) {
            groups.push(std::iter::once(x.count()).chain(inner.iter().map(|offset| base + offset)));
        }
        groups
    }

    /// Each of `count` elements, and then the updates sent to it, which follow all the elements in a pool.
    pub(crate) fn scattered(count: usize, targets: &[usize]) -> Groups {
        let sent = (0..targets.len()).filter(|&update| targets[update] != NOWHERE);
        let mut updates = sent.sorted_by_key(|&update| targets[update]).peekable();
        let mut groups = Groups::default();
        for target in 0..count {
            let own = updates.peeking_take_while(|&update| targets[update] == target);
            groups.push(std::iter::once(target).chain(own.map(|update| count + update)));
        }
        groups
    }

    /// Combines each group from first to last.
    pub(crate) fn in_order(&self, pools: &[Tensor], step: Step) -> Result<Vec<Tensor>> {
        let pick = |tensors: &[Tensor], positions: &[usize]| each(tensors, |tensor| tensor.pick(positions));
        let mut running = pick(pools, &self.iter().map(|members| members[0]).collect_vec())?;
        let mut active = (0..self.count()).collect_vec();
        for round in 1.. {
            active.retain(|&group| self.get(group).len() > round);
            if active.is_empty() {
                break;
            }
            let next = pick(pools, &active.iter().map(|&group| self.get(group)[round]).collect_vec())?;
            running = if active.len() == self.count() {
                step(&running, &next)?
            } else {
                let stepped = step(&pick(&running, &active)?, &next)?;
                each(running.into_iter().zip(&stepped), |(all, some)| all.put(some, || Ok(active.clone())))?
            };
        }
        Ok(running)
    }

    /// Combines each group in some tree that keeps its members in order.
    pub(crate) fn in_tree(&self, pools: &[Tensor], step: Step) -> Result<Vec<Tensor>> {
        if self.iter().all(|members| members.len() <= MAX_IN_ORDER) {
            return self.in_order(pools, step);
        }
        let mut pairs = Groups::default();
        let mut halved = Groups::default();
        for members in self.iter() {
            let first = pairs.count();
            members.chunks(2).for_each(|pair| pairs.push(pair.iter().copied()));
            halved.push(first..pairs.count());
        }
        halved.in_tree(&pairs.in_order(pools, step)?, step)
    }
}

impl Tensor {
    /// Combines groups of elements. The reference takes one order, and allows what any other would give.
    pub fn fold(&self, fold: Fold, shape: &[usize], groups: impl FnOnce() -> Result<Groups>) -> Result<Tensor> {
        if let Some(trivial) = self.shortcut(shape)? {
            return Ok(trivial);
        }
        self.fold_groups(fold, &groups()?)?.reshape(shape)
    }

    fn fold_groups(&self, fold: Fold, groups: &Groups) -> Result<Tensor> {
        let shape = [groups.count()];
        let pool = std::slice::from_ref(self);
        let step = |x: &[Tensor], y: &[Tensor]| Ok(vec![fold.apply(&x[0], &y[0])?]);
        let contract = &self.mode.contract;
        match (self.mode.domain(), self.element(), fold) {
            (_, Element::Float(_) | Element::Complex(_), Fold::Add | Fold::Mul) if !contract.allows(Liberty::Order) => {
                Ok(groups.in_order(pool, &|x, y| step(&[x[0].settled()], y))?.remove(0))
            }
            (Some(_), Element::Complex(_), Fold::Add) => {
                self.part(0)?.fold_groups(fold, groups)?.complex(&self.part(1)?.fold_groups(fold, groups)?)
            }
            (Some(domain), Element::Float(_), Fold::Add) => {
                Ok(self.with_bounds(&shape, domain.sum(&self.batch, groups), Producers::REDUCTION))
            }
            (Some(domain), Element::Float(_), Fold::Mul) => {
                Ok(self.with_bounds(&shape, domain.product(&self.batch, groups), Producers::REDUCTION))
            }
            // Either every NaN is passed over or the result is one. A kernel may not forget the numbers before it.
            (Some(_), Element::Float(_), Fold::Max | Fold::Min) if contract.allows(Liberty::NanOrder) => {
                let is_nan = self.classify("math.isnan")?;
                let extreme = groups.in_tree(&[is_nan.select(&fold.identity(self)?, self)?], &step)?.remove(0);
                is_nan.fold_groups(Fold::Or, groups)?.select(&extreme.widened(Slack::Nan), &extreme)
            }
            _ => Ok(groups.in_tree(&[self.beside_identity(fold)?], &step)?.remove(0)),
        }
    }

    /// What any order gives for each group of these quantized numbers. The stored integers add up exactly, but for the
    /// slack of each addition. There is no bound where some partial sum saturates, or a float cannot hold the integers.
    pub(crate) fn quantized_sums(&self, groups: &Groups) -> Result<Tensor> {
        let own = self.ty().quantization().expect("other sums are folds");
        let zero_point = own.steps[0].zero_point as f64;
        let total = |terms: Tensor| terms.fold_groups(Fold::Add, groups)?.add(zero_point);
        let terms = self.centred()?;
        let is_safe = total(terms.min(0.0)?)?.ge(own.min as f64)?.and(total(terms.max(0.0)?)?.le(own.max as f64)?)?;
        let stored = total(terms)?.clamp(own.min as f64, own.max as f64)?.convert(own.storage)?;
        let additions = groups.iter().map(|members| members.len() - 1).max().unwrap_or(0);
        let sums = stored.retype(self.ty().with_shape(stored.shape())).off_by_steps(additions);
        match own.storage.width() + 2 <= own.expressed.fraction_bits() {
            true => is_safe.select(&sums, sums.unbounded()),
            false => Ok(sums.unbounded()),
        }
    }

    /// Combines the elements along some axes, which stay with size 1 if `keep` is set.
    pub fn reduce(&self, fold: Fold, axes: &[usize], keep: bool) -> Result<Tensor> {
        let kept = (0..self.rank()).filter(|axis| keep || !axes.contains(axis));
        let shape = kept.map(|axis| if axes.contains(&axis) { 1 } else { self.shape()[axis] }).collect_vec();
        Tensor::pool(&[self.clone(), fold.identity(self)?])?.fold(fold, &shape, || Ok(Groups::along(self, axes)))
    }

    /// Combines each update with the element at its target, or drops it if that is [`NOWHERE`].
    pub fn scatter(
        &self,
        fold: Fold,
        updates: &Tensor,
        targets: impl FnOnce() -> Result<Vec<usize>>,
    ) -> Result<Tensor> {
        Tensor::pool(&[self.clone(), updates.clone()])?
            .fold(fold, self.shape(), || Ok(Groups::scattered(self.count(), &targets()?)))
    }

    /// The mean along some axes. That of integers is exact, however large their sum, and is cut towards zero.
    pub fn mean(&self, axes: &[usize], keep: bool) -> Result<Tensor> {
        let wide = match self.element() {
            Element::Int(width) | Element::UInt(width) => Element::Int(if width <= 32 { 64 } else { 128 }),
            Element::Float(format) if format.width() < 32 => Element::Float(lockstep_ir::Float::F32),
            element => element,
        };
        let count = product(&self.sizes_of(axes)).max(usize::from(wide.is_int()));
        // A sum of narrow floats may round at every step, but must not overflow where the mean does not.
        if self.element().is_float() && self.mode.goal == Goal::Bounds && wide != self.element() && count > 1 {
            let shares = self.convert(wide)?.div(count as f64)?.convert(self.element())?;
            return shares.widened(Slack::Reordered).reduce(Fold::Add, axes, keep);
        }
        let total = self.convert(wide)?.reduce(Fold::Add, axes, keep)?;
        total.div(count as f64)?.convert(self.element())
    }

    /// These elements, any of which a kernel may first combine with the identity. That changes only a complex factor
    /// with a part that is not finite, since the part meets the zero in `1 + 0i`.
    fn beside_identity(&self, fold: Fold) -> Result<Tensor> {
        if self.mode.goal != Goal::Bounds || fold != Fold::Mul || !self.element().is_complex() {
            return Ok(self.clone());
        }
        self.left_open_where(&self.is_finite()?.not()?)
    }

    /// Combines each element with all before it along an axis.
    pub fn scan(&self, fold: Fold, axis: usize) -> Result<Tensor> {
        let size = self.shape()[axis];
        let rounds = self.element().is_float() || self.element().is_complex() && fold == Fold::Add;
        if rounds && (self.mode.goal == Goal::Bounds || !self.mode.contract.allows(Liberty::Order)) {
            let order = [self.other_axes(&[axis]), vec![axis]].concat();
            let rows = self.transpose(&order)?;
            let totals = Tensor::pool(&[rows.clone(), fold.identity(self)?])?.fold(fold, rows.shape(), || {
                let mut groups = Groups::default();
                for at in 0..rows.count() {
                    // Even the first element may have been combined with the identity.
                    if at % size == 0 { groups.push([rows.count(), at]) } else { groups.push_longer(at) }
                }
                Ok(groups)
            })?;
            return totals.untranspose(&order);
        }
        // Each pass doubles how many elements every position covers.
        let mut distances =
            std::iter::successors(Some(1), |distance| Some(distance * 2)).take_while(|&distance| distance < size);
        distances.try_fold(self.beside_identity(fold)?, |x, distance| {
            let later =
                fold.apply(&x.narrow(axis, 0, size - distance)?, &x.narrow(axis, distance, size - distance)?)?;
            Tensor::concatenate(&[x.narrow(axis, 0, distance)?, later], axis)
        })
    }

    /// For each place along the last axis, the position of the element that a stable sort puts there. `before` tells,
    /// for two lists of positions, where the first element must come before the second.
    pub fn sorted_positions(&self, before: impl Fn(&[usize], &[usize]) -> Result<Vec<i64>>) -> Result<Vec<usize>> {
        let size = self.shape().last().copied().unwrap_or(1);
        let mut order = (0..self.count()).collect_vec();
        // Batcher's odd-even merge sort: which places a pass compares does not depend on the data, so it is one call.
        for run in (0..size.next_power_of_two().ilog2()).map(|level| 1 << level) {
            for gap in std::iter::successors(Some(run), |&gap: &usize| (gap > 1).then_some(gap / 2)) {
                let is_low = |&at: &usize| {
                    (at / gap % 2 == 0) == (gap == run) && at + gap < size && at / (2 * run) == (at + gap) / (2 * run)
                };
                let places = (0..order.len()).filter(|place| is_low(&(place % size))).collect_vec();
                let [early, late]: [Vec<usize>; 2] = [usize::min, usize::max]
                    .map(|which| places.iter().map(|&at| which(order[at], order[at + gap])).collect());
                for (pair, overtakes) in before(&late, &early)?.into_iter().enumerate() {
                    (order[places[pair]], order[places[pair] + gap]) =
                        if overtakes == 1 { (late[pair], early[pair]) } else { (early[pair], late[pair]) };
                }
            }
        }
        Ok(order)
    }

    /// The `k` greatest elements along the last axis and their indices. Of equal ones the first comes first.
    pub fn top(&self, k: usize, index: Element) -> Result<Vec<Tensor>> {
        let contract = self.mode.contract;
        let keys = match self.element().float() {
            None => return self.top_by(self, k, index),
            // Kernels that compare as floats do take a subnormal number, and -0, for 0.
            Some(_) if contract.frees_zero_sign() => self.widened(Slack::OrderedAsZero).total_order()?,
            Some(_) => self.total_order()?,
        };
        let strict = self.top_by(&keys, k, index)?;
        if self.mode.goal != Goal::Bounds || contract.frees_zero_sign() || !contract.allows(Liberty::ZeroSign) {
            return Ok(strict);
        }
        // CHLO does not say whether -0, whose key is -1, is less than 0 or equal to it.
        let lax = self.top_by(&keys.eq(-1.0)?.select(&keys.scalar(0.0)?, &keys)?, k, index)?;
        let either = self.scalar(0.0)?.widened(Slack::EitherZero).total_order()?.lt(0.0)?;
        lax.iter().zip(&strict).map(|(lax, strict)| either.select(lax, strict)).collect()
    }

    fn top_by(&self, keys: &Tensor, k: usize, index: Element) -> Result<Vec<Tensor>> {
        let last = self.axis(-1)?;
        let order = self
            .shortcut(self.shape())?
            .is_none()
            .then(|| keys.sorted_positions(|x, y| keys.pick(x)?.gt(keys.pick(y)?)?.indices()));
        let order = order.transpose()?.unwrap_or_default();
        each([self.clone(), self.iota(last, index)?], |x| {
            x.take(self.shape(), || Ok(order.clone()))?.narrow(last, 0, k)
        })
    }
}
