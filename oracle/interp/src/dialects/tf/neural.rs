//! Activations, losses, normalisation and fake quantization.

use crate::dialects::hlo::{normalize, normalize_gradient};
use crate::dialects::{Call, TensorOp, many, op, pointwise};
use crate::domain::Slack;
use crate::tensor::{Fold, Result, Tensor, Window, each, require};
use lockstep_ir::Element;

const SELU_SCALE: f64 = 1.050_700_987_355_480_5;
const SELU_ALPHA: f64 = 1.673_263_242_354_377_2;
/// The product of the two, rounded only once.
const SELU_LIMIT: f64 = 1.758_099_340_847_376_8;

pub const OPS: &[TensorOp] = &[
    pointwise("tf.Relu", "O -> O", |c| c.x(0)?.max(0.0)),
    pointwise("tf.Relu6", "O -> O", |c| c.x(0)?.clamp(0.0, 6.0)),
    pointwise("tf.LeakyRelu", "R -> R", |c| c.x(0)?.gt(0.0)?.select(c.x(0)?, c.x(0)?.mul(c.real_or("alpha", 0.2))?)),
    pointwise("tf.Elu tfl.elu", "R -> R", |c| exponential_linear(c.x(0)?, 1.0)),
    pointwise("tf.Selu", "R -> R", |c| exponential_linear(c.x(0)?, SELU_ALPHA)?.mul(SELU_SCALE)),
    pointwise("tf.Softplus", "R -> R", |c| Tensor::float_function("kernel.softplus", &c.from(0)?)),
    pointwise("tf.Softsign", "R -> R", |c| c.x(0)?.div(c.x(0)?.abs()?.add(1.0)?)),
    // Each gradient takes the one that comes in, and then the activation's operand or result.
    pointwise("tf.ReluGrad", "O O -> O", |c| masked(c.x(0)?, &c.x(1)?.gt(0.0)?)),
    pointwise("tf.Relu6Grad", "O O -> O", |c| masked(c.x(0)?, &c.x(1)?.gt(0.0)?.and(c.x(1)?.lt(6.0)?)?)),
    pointwise("tf.LeakyReluGrad", "R R -> R", |c| {
        c.x(1)?.gt(0.0)?.select(c.x(0)?, c.x(0)?.mul(c.real_or("alpha", 0.2))?)
    }),
    pointwise("tf.EluGrad", "R R -> R", |c| c.x(1)?.lt(0.0)?.select(&c.x(1)?.add(1.0)?.mul(c.x(0)?)?, c.x(0)?)),
    // At 0 the two slopes differ.
    pointwise("tf.SeluGrad", "R R -> R", |c| {
        let below = c.x(1)?.add(SELU_LIMIT)?.mul(c.x(0)?)?;
        c.x(1)?.lt(0.0)?.select(&below, c.x(0)?.mul(SELU_SCALE)?)?.left_open_where(&c.x(1)?.eq(0.0)?)
    })
    .formula(),
    pointwise("tf.SoftplusGrad", "R R -> R", |c| c.x(0)?.mul(c.x(1)?.logistic()?)).formula(),
    pointwise("tf.SoftsignGrad", "R R -> R", |c| c.x(0)?.div(c.x(1)?.abs()?.add(1.0)?.square()?)).formula(),
    op("tf.Softmax", "R -> R", |c| softmax(c.x(0)?)),
    op("tf.LogSoftmax tfl.log_softmax", "R -> R", |c| log_softmax(c.x(0)?)),
    many("tf.SoftmaxCrossEntropyWithLogits", "R R -> R R", |c| {
        cross_entropy(&c.x(0)?.broadcast(&c.x(0)?.common_shape(c.x(1)?.shape())?)?, c.x(1)?)
    })
    .formula(),
    many("tf.SparseSoftmaxCrossEntropyWithLogits", "R i -> R R", |c| {
        let logits = c.x(0)?;
        let labels = c.x(1)?.convert(Element::Int(64))?;
        let classes = logits.dimensions::<2>()?[1];
        let labels = labels.along(logits, 0)?;
        let is_outside = labels.lt(0.0)?.or(labels.ge(classes as f64)?)?;
        cross_entropy(
            logits,
            &logits.iota(1, labels.element())?.eq(&labels)?.convert(logits.element())?.left_open_where(&is_outside)?,
        )
    })
    .formula(),
    op("tf.L2Loss", "R -> R", |c| c.x(0)?.square()?.flat()?.reduce(Fold::Add, &[0], false)?.mul(0.5)),
    op("tf.BiasAdd tf.BiasAddV1", "N N -> N", |c| c.x(0)?.add(c.x(1)?.along(c.x(0)?, channels(c)?)?)),
    op("tf.BiasAddGrad", "N -> N", |c| c.x(0)?.reduce(Fold::Add, &c.x(0)?.other_axes(&[channels(c)?]), false)),
    many("tf.FusedBatchNorm tf.FusedBatchNormV2 tf.FusedBatchNormV3", "R r r r r -> R r r r r r?", batch_norm),
    many(
        "tf.FusedBatchNormGrad tf.FusedBatchNormGradV2 tf.FusedBatchNormGradV3",
        "r R r r r r? -> R r r r r",
        batch_norm_gradient,
    )
    .formula(),
    op("tf.LRN", "R -> R", |c| response_normalized(c, c.int_or("depth_radius", 5)?)).formula(),
    op("tf.FakeQuantWithMinMaxArgs", "R -> R", fake_quantize).coarsening(),
    op("tf.FakeQuantWithMinMaxVars tf.FakeQuantWithMinMaxVarsPerChannel", "R R R -> R", fake_quantize).coarsening(),
];

/// The axis of the channels.
fn channels(c: &Call) -> Result<usize> {
    c.x(0)?.axis(if c.keyword_or("data_format", "NHWC").starts_with("NC") { 1 } else { -1 })
}

/// A gradient where it passes, and zero elsewhere. Some kernels multiply and some select, which differs if it is not finite.
fn masked(gradient: &Tensor, passes: &Tensor) -> Result<Tensor> {
    let product = passes.convert(gradient.element())?.mul(gradient)?;
    product.left_open_where(&product.ne(&product)?.and(passes.not()?)?)
}

/// Kernels compute `exp(x) - 1`, whose error near zero is that of `exp`.
fn exponential_linear(x: &Tensor, alpha: f64) -> Result<Tensor> {
    x.lt(0.0)?.select(&x.exp()?.sub(1.0)?.mul(alpha)?, x)
}

/// The logits less their greatest, their exponentials, and the sum of those.
fn exponentials(logits: &Tensor) -> Result<[Tensor; 3]> {
    let last = [logits.axis(-1)?];
    let shifted = logits.sub(logits.reduce(Fold::Max, &last, true)?)?;
    let powers = shifted.exp()?;
    let total = powers.reduce(Fold::Add, &last, true)?;
    Ok([shifted, powers, total])
}

pub fn softmax(logits: &Tensor) -> Result<Tensor> {
    let [_, powers, total] = exponentials(logits)?;
    let ulps = logits.mode.contract.estimate_ulps;
    Ok(powers.div(total)?.widened(Slack::Estimated { ulps }))
}

fn log_softmax(logits: &Tensor) -> Result<Tensor> {
    exponentials(logits).and_then(|[shifted, _, total]| shifted.sub(total.log()?))
}

/// The loss of each row, and its gradient.
fn cross_entropy(logits: &Tensor, labels: &Tensor) -> Result<Vec<Tensor>> {
    let loss = log_softmax(logits)?.neg()?.mul(labels)?.reduce(Fold::Add, &[logits.axis(-1)?], false)?;
    Ok(vec![loss, softmax(logits)?.sub(labels)?])
}

/// The results after the third are scratch space for the gradient, and may hold anything.
fn batch_norm(c: &Call) -> Result<Vec<Tensor>> {
    let axis = channels(c)?;
    let mut operands = c.from(0)?;
    operands[0] = operands[0].convert(operands[1].element())?;
    let mut reported = operands[3..].to_vec();
    if c.int_or("is_training", 1)? != 0 {
        let [mean, variance] = operands[0].moments(axis)?;
        let count = (operands[0].count() / mean.count().max(1)) as f64;
        let weight = c.real_or("exponential_avg_factor", 1.0);
        let batch = [mean.clone(), variance.mul(count / (count - 1.0).max(1.0))?];
        reported = each(batch.iter().zip(&reported), |(new, old)| {
            if weight == 1.0 { Ok(new.clone()) } else { new.mul(weight)?.add(old.mul(1.0 - weight)?) }
        })?;
        operands[3] = mean;
        operands[4] = variance;
    }
    let normalized = normalize(&operands, axis, c.real_or("epsilon", 1e-4))?.convert(c.element()?)?;
    // The gradient reads the statistics that were used from the next two.
    let saved = operands[3..].iter().map(Tensor::left_open).collect();
    Ok([vec![normalized], reported, saved, scratch(c, 5, &operands[1])?].concat())
}

/// Results from `first` on that may hold anything, with the shape of `model` unless they declare one.
fn scratch(c: &Call, first: usize, model: &Tensor) -> Result<Vec<Tensor>> {
    each(first..c.op.results.len(), |at| {
        let ty = c.declared(at);
        let shape = if model.ty().shape_fits(ty) { model.shape() } else { ty.shape() };
        Ok(model.scalar(0.0)?.broadcast(shape)?.left_open())
    })
}

fn batch_norm_gradient(c: &Call) -> Result<Vec<Tensor>> {
    let axis = channels(c)?;
    let scale = c.x(2)?;
    require!(c.x(0)?.shape() == c.x(1)?.shape(), "a gradient of the input's shape");
    let operands = each([1, 2, 3, 4, 0], |at| c.x(at)?.convert(scale.element()))?;
    let mut gradients =
        normalize_gradient(&operands, axis, c.real_or("epsilon", 1e-4), c.int_or("is_training", 1)? != 0)?;
    gradients[0] = gradients[0].convert(c.element()?)?;
    Ok([gradients, scratch(c, 3, scale)?].concat())
}

/// Divides by a power of the sum of squares over neighbouring channels.
pub fn response_normalized(c: &Call, radius: i64) -> Result<Tensor> {
    let x = c.x(0)?;
    let windows = [
        Window::POINT,
        Window::POINT,
        Window::POINT,
        Window { size: 2 * radius + 1, padding: [radius; 2], ..Window::POINT },
    ];
    let energy = x.square()?.pool_windows(Fold::Add, &windows)?;
    let energy = energy.mul(c.real_or("alpha", 1.0))?.add(c.real_or("bias", 1.0))?;
    // Kernels may keep a running sum along the channels. Our policy allows it a few places, and not the loss of digits.
    let energy = energy.widened(Slack::Estimated { ulps: 8 });
    x.mul(energy.pow(-c.real_or("beta", 0.5))?)
}

/// Rounds to a grid over the range from the operands or the attributes, which is first moved so that zero is on it.
pub fn fake_quantize(c: &Call) -> Result<Tensor> {
    let x = c.x(0)?;
    let bits = c.int_or("num_bits", 8)?;
    require!((2..=16).contains(&bits), "2 to 16 bits, not {bits}");
    let [min, max] = [(1, "min", -6.0), (2, "max", 6.0)]
        .map(|(at, name, default)| c.optional(at).cloned().map_or_else(|| x.scalar(c.real_or(name, default)), Ok));
    let min = min?;
    let max = max?;
    let first = f64::from(c.flag("narrow_range"));
    let last = f64::from((1 << bits) - 1);
    let scale = max.sub(&min)?.div(last - first)?;
    let zero_point = min.div(&scale)?.neg()?.add(first)?.clamp(first, last)?.round_away()?;
    let [low, high] = [first, last].map(|end| zero_point.neg()?.add(end)?.mul(&scale));
    let low = low?;
    let is_empty = min.eq(0.0)?.and(max.eq(0.0)?)?;
    let steps = x.clamp(&low, high?)?.sub(&low)?.div(&scale)?.add(0.5)?.floor()?;
    let rounded = steps.add(first)?.sub(&zero_point)?.mul(&scale)?;
    // The op's documentation defines it only for a range that runs upwards.
    is_empty.not()?.select(&rounded.left_open_where(&min.lt(&max)?.or(&is_empty)?.not()?)?, 0.0)
}
