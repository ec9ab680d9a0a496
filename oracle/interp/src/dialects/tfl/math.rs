//! Arithmetic with fused activations, the activations themselves, and the remaining small ops.

use super::activate;
use super::fixed_point::{finish, mean, requantize, rescale, scale, single_precision, sum};
use crate::dialects::tf::{axes, fake_quantize, gather, response_normalized, softmax};
use crate::dialects::{Call, TensorOp, broadcasting, op, pointwise, structure};
use crate::domain::Slack;
use crate::machine::Slot;
use crate::tensor::{Fold, Goal, Result, Tensor};
use lockstep_ir::{Element, Float};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

pub const OPS: &[TensorOp] = &[
    broadcasting("tfl.add", "T T -> T", |c| activate(c, &c.x(0)?.add(c.x(1)?)?)).integer(|c| sum(c, |x, y| x.add(y))),
    broadcasting("tfl.sub", "N N -> N", |c| activate(c, &c.x(0)?.sub(c.x(1)?)?)).integer(|c| sum(c, |x, y| x.sub(y))),
    broadcasting("tfl.mul", "T T -> T", |c| activate(c, &c.x(0)?.mul(c.x(1)?)?)).product().integer(|c| {
        let factor = single_precision([scale(c.x(0)?.ty())?, scale(c.x(1)?.ty())?, scale(c.declared(0))?]);
        finish(c, &rescale(&c.x(0)?.centred()?.mul(c.x(1)?.centred()?)?, &[factor])?)
    }),
    broadcasting("tfl.div", "N N -> N", |c| activate(c, &c.x(0)?.div(c.x(1)?)?)),
    pointwise("tfl.quantize", "r -> r", |c| c.x(0)?.convert(c.element()?))
        .conversion()
        .requantizing()
        .integer(requantize),
    rectifier("tfl.relu", "RELU"),
    rectifier("tfl.relu6", "RELU6"),
    rectifier("tfl.relu_0_to_1", "RELU_0_TO_1"),
    rectifier("tfl.relu_n1_to_1", "RELU_N1_TO_1"),
    pointwise("tfl.leaky_relu", "R -> R", |c| c.x(0)?.gt(0.0)?.select(c.x(0)?, c.x(0)?.mul(c.real_or("alpha", 0.0))?))
        .integer(|c| leaky(c, &c.x(0)?.centred()?, c.real_or("alpha", 0.0))),
    broadcasting("tfl.prelu", "R R -> R", |c| c.x(0)?.ge(0.0)?.select(c.x(0)?, c.x(0)?.mul(c.x(1)?)?))
        .integer(|c| leaky(c, &c.x(0)?.centred()?.mul(c.x(1)?.centred()?)?, scale(c.x(1)?.ty())?)),
    pointwise("tfl.hard_swish", "R -> R", |c| {
        // Kernels may divide by 6 before they add, so the sum has the error of a rounded term.
        let x = c.x(0)?;
        x.mul(x.widened(Slack::Estimated { ulps: 2 }).add(3.0)?.clamp(0.0, 6.0)?)?.div(6.0)
    }),
    pointwise("tfl.gelu", "R -> R", |c| {
        let x = c.x(0)?;
        let curve = if c.flag("approximate") {
            x.square()?.mul(x)?.mul(0.044715)?.add(x)?.mul(FRAC_2_SQRT_PI * FRAC_1_SQRT_2)?.tanh()?.add(1.0)?
        } else if x.mode.goal == Goal::Bits {
            Tensor::float_function("math.erfc", &[x.mul(-FRAC_1_SQRT_2)?])?
        } else {
            // Kernels may also use this sum, which cancels for a negative operand.
            Tensor::float_function("math.erf", &[x.mul(FRAC_1_SQRT_2)?])?.add(1.0)?
        };
        curve.mul(x.mul(0.5)?)
    }),
    op("tfl.mean", "N i -> N", |c| c.x(0)?.mean(&axes(c)?, c.flag("keep_dims")))
        .lax("tfl.mean")
        .integer(|c| mean(c, &axes(c)?)),
    op("tfl.softmax", "R -> R", |c| softmax(&c.x(0)?.mul(c.real_or("beta", 1.0))?)),
    op("tfl.l2_normalization", "R -> R", |c| {
        let x = c.x(0)?;
        // A kernel sums the squares of narrow floats in `f32`, where they do not overflow.
        let wide = if x.element().width() < 32 { x.convert(Element::Float(Float::F32))? } else { x.clone() };
        let length = wide.square()?.reduce(Fold::Add, &[x.axis(-1)?], true)?.sqrt()?;
        activate(c, &wide.div(length.max(1e-6)?)?.convert(x.element())?)
    }),
    op("tfl.local_response_normalization", "R -> R", |c| response_normalized(c, c.int("radius")?)).formula(),
    op("tfl.fake_quant", "R -> R", fake_quantize),
    op("tfl.concatenation", "T T* -> T", |c| {
        let joined = Tensor::concatenate(&c.from(0)?, c.x(0)?.axis(c.int("axis")?)?)?;
        // Stored integers cannot take an activation, and the kernel refuses one.
        if c.declared(0).quantization().is_some() { Ok(joined) } else { activate(c, &joined) }
    })
    .moves(),
    op("tfl.gather", "T i -> T", |c| gather(c.x(0)?, c.x(1)?, c.int_or("axis", 0)?, c.int_or("batch_dims", 0)?))
        .moves(),
    op("tfl.embedding_lookup", "i T -> T", |c| gather(c.x(1)?, c.x(0)?, 0, 0)).moves(),
    structure("tfl.no_value", "-> _", |_| Ok(vec![Slot::Token])),
];

/// An op that only clamps, as the fused activation of this name does.
const fn rectifier(name: &'static str, activation: &'static str) -> TensorOp {
    pointwise(name, "O -> O", |c| activate(c, c.x(0)?)).activation(activation).integer(|c| {
        let centred = c.x(0)?.centred()?;
        finish(c, &rescale(&centred, &[single_precision([scale(c.x(0)?.ty())?, 1.0, scale(c.declared(0))?])])?)
    })
}

/// The first operand where it is not negative, and elsewhere `scaled`, whose steps are `slope` times as large.
fn leaky(c: &Call, scaled: &Tensor, slope: f64) -> Result<Tensor> {
    let x = c.x(0)?.centred()?;
    let from = scale(c.x(0)?.ty())?;
    let to = scale(c.declared(0))?;
    let [above, below] =
        [(&x, 1.0), (scaled, slope)].map(|(x, slope)| rescale(x, &[single_precision([from, slope, to])]));
    finish(c, &x.ge(0.0)?.select(&above?, below?)?)
}
