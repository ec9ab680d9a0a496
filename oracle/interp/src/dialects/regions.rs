//! How ops run the code that they hold or name.

use super::{Call, find};
use crate::machine::Slot;
use crate::tensor::{Fold, Goal, Groups, Result, Stop, Tensor, each, require};
use itertools::Itertools;
use lockstep_ir::{Attribute, Region, Site, Type};

impl Call<'_, '_, '_> {
    /// Runs one of the op's regions.
    pub fn region(&self, position: usize, arguments: Vec<Slot>) -> Result<Vec<Slot>> {
        self.with_machine(|machine, frame| machine.enter(frame, &self.op.regions[position], arguments, false))
    }

    /// Calls the function that an attribute names.
    pub fn call(&self, symbol: &Attribute, arguments: Vec<Slot>) -> Result<Vec<Slot>> {
        let Attribute::Symbol(name) = symbol else { return Err(Stop::Invalid(format!("a function, not {symbol}"))) };
        self.with_machine(|machine, _| machine.enter_function(name, arguments))
    }

    /// Runs a region of scalars on each element of vectors of one length: all at once, if it is only arithmetic.
    pub fn map_region(&self, position: usize, arguments: &[Tensor]) -> Result<Vec<Tensor>> {
        let region = &self.op.regions[position];
        let lanes = arguments[0].count();
        let yielded = self.function.types_of(region.yielded());
        require!(
            yielded.clone().chain(self.function.types_of(&region.arguments)).all(is_scalar),
            "a region of scalars"
        );
        if lanes == 0 || self.mode.goal == Goal::Shapes {
            require!(region.arguments.len() == arguments.len(), "a region of {} arguments", arguments.len());
            return each(yielded, |ty| {
                self.mode.constant(ty.with_shape(&[lanes]), || lockstep_ir::Words::collect(ty.element(), []))
            });
        }
        let run = |arguments: Vec<Tensor>, widened| {
            let slots = self.with_machine(|machine, frame| {
                machine.enter(frame, region, arguments.into_iter().map(Slot::from).collect(), widened)
            })?;
            each(&slots, |slot| slot.tensor(&self.mode))
        };
        if self.is_arithmetic(region) {
            return each(run(arguments.to_vec(), true)?, |result| result.broadcast(&[lanes]));
        }
        let rows = each(0..lanes, |lane| run(each(arguments, |argument| argument.at(0, lane))?, false))?;
        each(0..region.yielded().len(), |result| {
            Tensor::pool(&rows.iter().map(|row| row[result].clone()).collect_vec())
        })
    }

    /// The one result of [`map_region`](Self::map_region) for a region that compares.
    pub fn test_region(&self, position: usize, arguments: &[Tensor]) -> Result<Vec<i64>> {
        let results = self.map_region(position, arguments)?;
        require!(results.len() == 1 && results[0].element() == lockstep_ir::Element::BOOL, "a region that gives i1");
        results[0].indices()
    }

    fn is_arithmetic(&self, region: &Region) -> bool {
        region.statements().iter().all(|op| {
            let is_elementwise = op.as_any_constant().is_some() || find(&op.name).is_some_and(|op| op.is_elementwise());
            is_elementwise
                && self.function.types_of(&op.operands).chain(self.function.types_of(&op.results)).all(is_scalar)
        })
    }

    /// What a region does, if it only applies one op to its two arguments that may be applied in any order.
    pub fn simple_fold(&self, position: usize) -> Option<Fold> {
        let first = self.op.regions[position].arguments.first()?;
        self.only_op(position).filter(|_| self.function[*first].quantization().is_none())
    }

    /// The same, even if that op rounds and saturates its quantized results.
    fn only_op(&self, position: usize) -> Option<Fold> {
        let region = &self.op.regions[position];
        let ([op], &[x, y]) = (region.statements(), &region.arguments[..]) else { return None };
        let is_plain =
            [[x, y], [y, x]].iter().any(|pair| op.operands[..] == *pair) && op.results[..] == *region.yielded();
        find(&op.name)?.fold.filter(|_| is_plain)
    }

    /// Combines groups of elements of `pools` by a region, in the type that the region takes. Unless it is
    /// `in_order`, the region is taken to be associative.
    pub fn combine(
        &self,
        position: usize,
        pools: &[Tensor],
        shape: &[usize],
        in_order: bool,
        groups: impl FnOnce() -> Result<Groups>,
    ) -> Result<Vec<Tensor>> {
        let region = &self.op.regions[position];
        let taken = self.function.types_of(&region.arguments);
        let given = self.function.types_of(region.yielded());
        let fits = given.len() == pools.len()
            && taken.clone().eq(given.clone().chain(given.clone()))
            && given.clone().all(is_scalar);
        require!(fits, "a region from two lots of {} scalars to one", pools.len());
        let promote = |(pool, ty): (&Tensor, &Type)| match pool.ty().with_shape(&[]) == *ty {
            true => Ok(pool.clone()),
            false => pool.dequantize()?.convert(ty.expressed())?.quantize(ty, self.rounding()),
        };
        let pools = each(pools.iter().zip(given), promote)?;
        if let Some(fold) = self.simple_fold(position) {
            return Ok(vec![pools[0].fold(fold, shape, groups)?]);
        }
        if self.mode.admit(shape)? == 0 || self.mode.goal == Goal::Shapes {
            return each(&pools, |pool| pool.take(shape, || Ok(Vec::new())));
        }
        let groups = groups()?;
        let step = |x: &[Tensor], y: &[Tensor]| self.map_region(position, &[x, y].concat());
        let results = if in_order { groups.in_order(&pools, &step)? } else { groups.in_tree(&pools, &step)? };
        // A region that rounds is not associative, and one that scatters need not be. No bound is known for either,
        // except for a quantized sum.
        let rounds = |op: &lockstep_ir::Op| {
            let is_exact = op.as_constant().is_some() || find(&op.name).is_some_and(|op| op.is_exact);
            !is_exact
                && self.function.types_of(&op.results).any(|ty| ty.expressed().is_float() || ty.element().is_complex())
        };
        let does_round = region.walk().any(rounds);
        each(results, |result| match self.mode.goal {
            Goal::Bounds if in_order || does_round => {
                let contested = groups.iter().positions(|members| members.len() > 2).collect_vec();
                let picked = result.pick(&contested)?;
                let allowed = match self.only_op(position) {
                    Some(Fold::Add) => pools[0].quantized_sums(&groups)?.pick(&contested)?,
                    _ if does_round => picked.unbounded(),
                    _ => picked.left_open(),
                };
                result.put(&allowed, || Ok(contested))?.reshape(shape)
            }
            _ => result.reshape(shape),
        })
    }

    /// Runs `body` on the carried values for as long as `test` gives true.
    pub fn repeat(
        &self,
        test: impl Fn(Vec<Slot>) -> Result<Vec<Slot>>,
        body: impl Fn(Vec<Slot>) -> Result<Vec<Slot>>,
    ) -> Result<Vec<Slot>> {
        let mut carried = self.slots()?;
        loop {
            let mut tested = test(carried.clone())?;
            require!(!tested.is_empty(), "a condition that gives a value");
            let goes_on = is_true(&tested.remove(0).tensor(&self.mode)?)?;
            // TensorFlow's condition may pass new values on.
            carried = if tested.is_empty() { carried } else { tested };
            if !goes_on {
                return Ok(carried);
            }
            carried = body(carried)?;
        }
    }
}

fn is_scalar(ty: &Type) -> bool {
    matches!(ty, Type::Tensor(shape, _) | Type::Quantized(shape, _) if shape.is_empty())
}

/// A scalar is true unless it is zero, and any other tensor unless it is empty.
pub fn is_true(x: &Tensor) -> Result<bool> {
    Ok(if x.rank() == 0 { x.ne(0.0)?.index()? == 1 } else { x.count() > 0 })
}

/// Checks that every region of a branch yields the op's results.
pub fn branches_fit(site: &Site) -> Result<()> {
    require!(!site.op.regions.is_empty(), "at least one region");
    site.op
        .regions
        .iter()
        .try_for_each(|region| values_fit(site, region.yielded(), site.results, "regions that yield its results"))
}

/// Checks that a loop's regions take its operands, and that the second gives them back.
pub fn loop_fits(site: &Site) -> Result<()> {
    site.op
        .regions
        .iter()
        .try_for_each(|region| values_fit(site, &region.arguments, site.operands, "regions that take its operands"))?;
    values_fit(site, site.op.regions[1].yielded(), site.results, "a body that yields its results")
}

fn values_fit(site: &Site, values: &[lockstep_ir::Value], types: &[&Type], expectation: &str) -> Result<()> {
    let found = site.function.types_of(values);
    require!(
        found.len() == types.len() && found.clone().zip(types).all(|(a, b)| a.fits(b)),
        "{expectation}, not ({})",
        found.format(", ")
    );
    Ok(())
}
