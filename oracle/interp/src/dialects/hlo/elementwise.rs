//! Elementwise ops. Those that take one operand are the same in every dialect, so all their names stand here.

use crate::dialects::{Call, Quantized, TensorOp, broadcasting, op, pointwise};
use crate::tensor::{Fold, Goal, Result, Tensor, require};
use lockstep_ir::{Element, Float, syntax};

/// An op of `stablehlo` and `mhlo`, and the one of `chlo` that broadcasts first.
macro_rules! binary {
    ($name:literal, $types:literal, $method:ident) => {
        [
            pointwise(concat!("hlo.", $name), $types, |c| c.x(0)?.$method(c.x(1)?)).method(stringify!($method)),
            op(concat!("chlo.broadcast_", $name), $types, |c| aligned(c).and_then(|[x, y]| x.$method(&y))),
        ]
    };
}

macro_rules! unary {
    ($names:literal, $types:literal, $method:ident) => {
        pointwise($names, $types, |c| c.x(0)?.$method()).method(stringify!($method))
    };
    ($names:literal, $kernel:literal) => {
        pointwise($names, "R -> R", |c| Tensor::float_function($kernel, &c.from(0)?))
    };
}

/// Marks a pair of [`binary`] ops as an operation that may be applied in any order.
const fn folding(fold: Fold, [own, broadcasting]: [TensorOp; 2]) -> [TensorOp; 2] {
    match fold {
        Fold::Mul => [own.fold(fold).product(), broadcasting],
        Fold::Max | Fold::Min => [own.fold(fold).exact(), broadcasting.exact()],
        _ => [own.fold(fold), broadcasting],
    }
}

pub const BINARY: &[TensorOp] = [
    folding(Fold::Add, binary!("add", "T T -> T", add)),
    binary!("subtract", "N N -> N", sub),
    folding(Fold::Mul, binary!("multiply", "T T -> T", mul)),
    binary!("divide", "N N -> N", div),
    binary!("remainder", "N N -> N", rem),
    binary!("power", "N N -> N", pow),
    folding(Fold::Max, binary!("maximum", "T T -> T", max)),
    folding(Fold::Min, binary!("minimum", "T T -> T", min)),
    binary!("atan2", "F F -> F", atan2),
    folding(Fold::And, binary!("and", "I I -> I", and)),
    folding(Fold::Or, binary!("or", "I I -> I", or)),
    binary!("xor", "I I -> I", xor),
    binary!("shift_left", "I I -> I", shift_left),
    binary!("shift_right_logical", "I I -> I", shift_right_logical),
    binary!("shift_right_arithmetic", "I I -> I", shift_right_arithmetic),
]
.as_flattened();

pub const OPS: &[TensorOp] = &[
    unary!("hlo.abs tf.Abs tf.ComplexAbs tfl.abs tfl.complex_abs", "N -> O", abs).exact(),
    unary!("hlo.negate tf.Neg tfl.neg", "N -> N", neg).exact(),
    // Kernels build the result from a comparison and the operand's own bits, which disagree if it is flushed.
    pointwise("hlo.sign tf.Sign tfl.sign", "N -> N", |c| {
        let x = c.x(0)?;
        let sign = c.x(0)?.sign()?;
        match x.element().float().filter(|&format| c.mode.goal == Goal::Bounds && c.mode.contract.flushes(format)) {
            Some(format) => sign.left_open_where(&x.abs()?.lt(format.min_normal())?.and(x.ne(0.0)?)?),
            None => Ok(sign),
        }
    }),
    unary!("hlo.not tf.Invert", "I -> I", not),
    unary!("tf.LogicalNot tfl.logical_not", "B -> B", not),
    unary!("hlo.popcnt", "I -> I", count_ones),
    unary!("hlo.count_leading_zeros", "I -> I", leading_zeros),
    unary!("hlo.floor tf.Floor tfl.floor", "R -> R", floor),
    unary!("hlo.ceil tf.Ceil tfl.ceil", "R -> R", ceil),
    unary!("hlo.round_nearest_afz", "R -> R", round_away),
    unary!("hlo.round_nearest_even tf.Rint tfl.round", "R -> R", round_even),
    unary!("hlo.sqrt tf.Sqrt tfl.sqrt", "F -> F", sqrt),
    unary!("hlo.rsqrt tf.Rsqrt tfl.rsqrt", "F -> F", rsqrt),
    unary!("hlo.cbrt", "F -> F", cbrt),
    unary!("hlo.exponential tf.Exp tfl.exp", "F -> F", exp),
    unary!("hlo.exponential_minus_one tf.Expm1", "F -> F", expm1),
    unary!("hlo.log tf.Log tfl.log", "F -> F", log),
    unary!("hlo.log_plus_one tf.Log1p", "F -> F", log1p),
    unary!("hlo.logistic tf.Sigmoid tfl.logistic", "F -> F", logistic),
    unary!("hlo.sine tf.Sin tfl.sin", "F -> F", sin),
    unary!("hlo.cosine tf.Cos tfl.cos", "F -> F", cos),
    unary!("hlo.tan chlo.tan tf.Tan", "F -> F", tan),
    unary!("hlo.tanh tf.Tanh tfl.tanh", "F -> F", tanh),
    unary!("chlo.asin tf.Asin", "F -> F", asin),
    unary!("chlo.acos tf.Acos", "F -> F", acos),
    unary!("chlo.atan tf.Atan", "F -> F", atan),
    unary!("chlo.sinh tf.Sinh", "F -> F", sinh),
    unary!("chlo.cosh tf.Cosh", "F -> F", cosh),
    unary!("chlo.asinh tf.Asinh", "F -> F", asinh),
    unary!("chlo.acosh tf.Acosh", "F -> F", acosh),
    unary!("chlo.atanh tf.Atanh", "F -> F", atanh),
    unary!("chlo.square tf.Square tfl.square", "N -> N", square),
    unary!("chlo.conj tf.Conj", "N -> N", conjugate),
    unary!("chlo.erf mhlo.erf tf.Erf", "math.erf"),
    unary!("chlo.erfc tf.Erfc", "math.erfc"),
    unary!("chlo.erf_inv tf.Erfinv", "kernel.erf_inv"),
    unary!("chlo.lgamma tf.Lgamma", "kernel.lgamma"),
    // At its pole, libraries give NaN or an infinity.
    pointwise("chlo.digamma tf.Digamma", "R -> R", |c| {
        Tensor::float_function("kernel.digamma", &c.from(0)?)?.left_open_where(&c.x(0)?.eq(0.0)?)
    }),
    unary!("tf.BesselI0e", "kernel.bessel_i0e"),
    unary!("chlo.bessel_i1e tf.BesselI1e", "kernel.bessel_i1e"),
    broadcasting("chlo.next_after tf.NextAfter", "R R -> R", |c| {
        Tensor::float_function("kernel.next_after", &c.from(0)?)
    }),
    broadcasting("chlo.zeta tf.Zeta", "R R -> R", |c| Tensor::float_function("kernel.zeta", &c.from(0)?)),
    broadcasting("chlo.polygamma tf.Polygamma", "R R -> R", |c| {
        Tensor::float_function("kernel.polygamma", &c.from(0)?)
    }),
    pointwise("stablehlo.fma", "R R R -> R", |c| Tensor::float_function("math.fma", &c.from(0)?)),
    pointwise("chlo.mulhi", "I I -> I", |c| c.x(0)?.mul_high(c.x(1)?)),
    pointwise("hlo.is_finite tf.IsFinite", "R -> B", |c| c.x(0)?.classify("math.isfinite")),
    pointwise("chlo.is_inf tf.IsInf", "R -> B", |c| c.x(0)?.classify("math.isinf")),
    pointwise("tf.IsNan", "R -> B", |c| c.x(0)?.classify("math.isnan")),
    pointwise("hlo.real tf.Real tfl.real", "F -> R", |c| c.x(0)?.part(0)),
    pointwise("hlo.imag tf.Imag tfl.imag", "F -> R", |c| c.x(0)?.part(1)),
    pointwise("hlo.complex", "R R -> C", |c| c.x(0)?.complex(c.x(1)?)).syntax(&syntax::RESULT_TYPED),
    pointwise("hlo.compare", "T T -> B", |c| compare(c, c.x(0)?, c.x(1)?)),
    op("chlo.broadcast_compare", "T T -> B", |c| aligned(c).and_then(|[x, y]| compare(c, &x, &y))),
    broadcasting("hlo.select", "B T T -> T", |c| whole_or_scalar(c, &[0], 1)?.x(0)?.select(c.x(1)?, c.x(2)?))
        .exact()
        .moves(),
    broadcasting("hlo.clamp", "T T T -> T", |c| whole_or_scalar(c, &[0, 2], 1)?.x(1)?.clamp(c.x(0)?, c.x(2)?)),
    pointwise("hlo.convert tfl.cast", "T -> U", |c| c.x(0)?.convert(c.element()?)).conversion(),
    pointwise("hlo.uniform_quantize hlo.uniform_dequantize tfl.dequantize", "r -> r", |c| {
        c.x(0)?.convert(c.element()?)
    })
    .requantizing()
    .lax("tfl.dequantize"),
    pointwise("hlo.reduce_precision", "R -> R", reduce_precision).coarsening(),
    op("hlo.bitcast_convert tf.Bitcast tfl.bitcast", "T -> U", |c| {
        let bits = c.x(0)?.stored().bitcast(c.element().map(|_| c.declared(0).element())?)?;
        Ok(bits.retype(c.declared(0).with_shape(bits.shape())))
    })
    .conversion()
    .quantized(Quantized::Own),
];

fn reduce_precision(c: &Call) -> Result<Tensor> {
    require!(c.int("exponent_bits")? > 0 && c.int("mantissa_bits")? >= 0, "a format with an exponent");
    let x = c.x(0)?;
    let format = crate::kernel::format(c.element()?);
    let reduce = |x: &Tensor| Tensor::apply("kernel.reduce_precision", &[x], x.element(), &c.op.attributes);
    let reduced = reduce(x)?;
    // The specification rounds "the mantissa bits", which for a subnormal number are not its significant bits.
    let mut is_open = x.abs()?.lt(format.min_normal())?.and(x.ne(0.0)?)?;
    // Nor does it say whether the extra exponents of a format without infinity fit in as many bits as it has.
    if format.round(f64::INFINITY).is_nan() {
        let wide = Element::Float(Float::F32);
        is_open = is_open.or(reduce(&x.convert(wide)?)?.ne(reduced.convert(wide)?)?)?;
    }
    reduced.left_open_where(&is_open)
}

fn compare(c: &Call, x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let relation = c.keyword_or("comparison_direction", "").to_lowercase();
    if c.keyword_or("compare_type", "") == "TOTALORDER" && matches!(x.element(), Element::Float(_)) {
        return x.total_order()?.compare(&relation, &y.total_order()?);
    }
    x.compare(&relation, y)
}

/// Checks that all operands have the shape of the one at `model`, except that those at `scalars` may have rank 0.
fn whole_or_scalar<'a, 'c, 'm, 'f>(
    c: &'a Call<'c, 'm, 'f>,
    scalars: &[usize],
    model: usize,
) -> Result<&'a Call<'c, 'm, 'f>> {
    let types = Vec::from_iter(c.function.types_of(&c.op.operands));
    let fits = |at: usize| types[at].shape_fits(types[model]) || scalars.contains(&at) && types[at].shape().is_empty();
    require!((0..types.len()).all(fits), "operands of one shape, or scalars where it allows them");
    Ok(c)
}

/// The two operands, with the axes of the one of lower rank placed as `broadcast_dimensions` says.
fn aligned(c: &Call) -> Result<[Tensor; 2]> {
    let mut operands = [c.x(0)?.clone(), c.x(1)?.clone()];
    let lower = usize::from(operands[1].rank() < operands[0].rank());
    let rank = operands[0].rank().max(operands[1].rank());
    if operands[lower].rank() < rank && c.has("broadcast_dimensions") {
        let places = crate::tensor::axes_among(&c.list("broadcast_dimensions")?, rank)?;
        let mut shape = vec![1; rank];
        places.iter().zip(operands[lower].shape()).for_each(|(&place, &size)| shape[place] = size);
        operands[lower] = operands[lower].broadcast_in(&shape, &places)?;
    }
    Ok(operands)
}
