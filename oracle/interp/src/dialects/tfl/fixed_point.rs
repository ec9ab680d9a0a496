//! The integer arithmetic of LiteRT's reference kernels, on tensors of `i64`.
//!
//! A real factor is kept as a 31-bit multiplier and a shift. Scales are `f32`, as they are in a model file.

use super::activation_range;
use crate::dialects::Call;
use crate::tensor::{Fold, Result, Stop, Tensor, product, require};
use itertools::Itertools;
use lockstep_ir::{Element, Float, Type};

const WIDE: Element = Element::Int(64);

/// The scale of each slice along the quantized axis, or the only one.
pub fn scales(ty: &Type) -> Result<Vec<f64>> {
    let quantization = ty.quantization().ok_or_else(|| Stop::Invalid(format!("quantized numbers in {ty}")))?;
    Ok(quantization.scales().map(|scale| (scale as f32).into()).collect())
}

pub fn scale(ty: &Type) -> Result<f64> {
    scales(ty)?
        .into_iter()
        .exactly_one()
        .map_err(|_| Stop::Unsupported(format!("the integer kernel takes one scale, not those of {ty}")))
}

/// A multiplier below 2^31, and the exponent that makes it the factor when it is read as a fraction.
fn multiplier(factor: f64) -> (i64, i64) {
    let (fraction, exponent) = libm::frexp(factor);
    match (libm::round(libm::ldexp(fraction, 31)) as i64, i64::from(exponent)) {
        (_, ..-31) => (0, 0),
        (0x8000_0000, exponent) => (1 << 30, (exponent + 1).min(30)),
        (multiplier, exponent) => (multiplier, exponent.min(30)),
    }
}

/// A number for each factor, to broadcast along the last axis.
fn per_factor(x: &Tensor, factors: &[(i64, i64)], number: impl Fn((i64, i64)) -> i64) -> Result<Tensor> {
    let shape = if factors.len() == 1 { &[][..] } else { &[factors.len()] };
    x.mode.integers(shape, WIDE, |at| number(factors[at]))
}

/// Multiplies with two roundings: of the high half of the product with ties up, then of the shift with ties away from 0.
pub fn rescale(x: &Tensor, factors: &[f64]) -> Result<Tensor> {
    rescale_by(x, &factors.iter().copied().map(multiplier).collect_vec())
}

fn rescale_by(x: &Tensor, factors: &[(i64, i64)]) -> Result<Tensor> {
    let high = x
        .mul(per_factor(x, factors, |(multiplier, exponent)| multiplier << exponent.max(0))?)?
        .add(f64::from(1 << 30))?
        .shift_right_arithmetic(31.0)?;
    let half = |less: i64| {
        per_factor(x, factors, move |(_, exponent)| if exponent < 0 { (1 << (-exponent - 1)) - less } else { 0 })
    };
    high.add(high.lt(0.0)?.select(&half(1)?, half(0)?)?)?.shift_right_arithmetic(per_factor(
        x,
        factors,
        |(_, exponent)| (-exponent).max(0),
    )?)
}

/// Multiplies a 64-bit sum with one rounding, ties up, by a multiplier that is first cut to 15 bits.
pub fn rescale_wide(x: &Tensor, factors: &[f64]) -> Result<Tensor> {
    let factors = &factors.iter().copied().map(multiplier).collect_vec();
    let shift = |(_, exponent): (i64, i64)| (15 - exponent).max(1);
    let product = x.mul(per_factor(x, factors, |(multiplier, _)| ((multiplier + (1 << 15)) >> 16).min(0x7fff))?)?;
    product
        .add(per_factor(x, factors, |factor| 1 << (shift(factor) - 1))?)?
        .shift_right_arithmetic(per_factor(x, factors, shift)?)
}

/// Multiplies in `f64`, and rounds once with ties away from zero.
pub fn rescale_exactly(x: &Tensor, factors: &[f64]) -> Result<Tensor> {
    let real = Element::Float(Float::F64);
    let product = x.convert(real)?.mul(x.mode.reals(&[factors.len()], real, |at| factors[at])?)?;
    product.clamp(-1e18, 1e18)?.round_away()?.convert(WIDE)
}

/// Adds the result's zero point, and clamps to its range and the activation's.
pub fn finish(c: &Call, x: &Tensor) -> Result<Tensor> {
    let (ty, scale) = (c.declared(0), scale(c.declared(0))? as f32);
    let own = ty.quantization().expect("a type with a scale is quantized");
    require!(
        !matches!(c.keyword_or("fused_activation_function", ""), "TANH" | "SIGN_BIT"),
        "an activation that only clamps"
    );
    let zero_point = own.steps[0].1 as f64;
    let [low, high] = activation_range(c)?.map(|end| {
        (zero_point + f64::from((end as f32 / scale).round())).clamp(own.range.0 as f64, own.range.1 as f64)
    });
    let stored = x.add(zero_point)?.clamp(low, high)?.convert(own.storage)?;
    Ok(stored.retype(ty.with_shape(stored.shape())))
}

/// The first operand, on the result's scale.
pub fn requantize(c: &Call) -> Result<Tensor> {
    finish(c, &rescale(&c.x(0)?.centred()?, &[scale(c.x(0)?.ty())? / scale(c.declared(0))?])?)
}

/// Both operands are shifted up and brought to one scale, before they are added or subtracted.
pub fn sum(c: &Call, combine: fn(&Tensor, &Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let headroom = f64::from(if c.x(0)?.element().width() > 8 { 1 << 15 } else { 1 << 20 });
    let common = 2.0 * scale(c.x(0)?.ty())?.max(scale(c.x(1)?.ty())?);
    let [x, y] = [0, 1].map(|at| rescale(&c.x(at)?.centred()?.mul(headroom)?, &[scale(c.x(at)?.ty())? / common]));
    finish(c, &rescale(&combine(&x?, &y?)?, &[common / (headroom * scale(c.declared(0))?)])?)
}

/// The division by the count is folded into the multiplier.
pub fn mean(c: &Call, axes: &[usize]) -> Result<Tensor> {
    let (x, count) = (c.x(0)?, product(&c.x(0)?.sizes_of(axes)).max(1) as i64);
    let (multiplier, exponent) = multiplier(scale(x.ty())? / scale(c.declared(0))?);
    let shift = i64::from(count.ilog2()).min(31 + exponent);
    let total = x.centred()?.reduce(Fold::Add, axes, c.flag("keep_dims"))?;
    finish(c, &rescale_by(&total, &[((multiplier << shift) / count, exponent - shift)])?)
}

/// `x * y / z` as the kernels that compute it in `f32` have it.
pub fn single_precision([x, y, z]: [f64; 3]) -> f64 {
    (x as f32 * y as f32 / z as f32).into()
}
