//! Elementwise ops: arithmetic, functions, comparisons and conversions.

use super::Kind::{Activation, Arithmetic, Compare, Convert, Function, Select, Unary};
use super::{Recipe, recipe};
use crate::tensor::cell::{Cell, F32, I32, quantized};
use crate::tensor::dialect::Dialect;
use crate::tensor::draft::{Draft, ResultType, computed, moved, real};
use crate::tensor::values::{Domain, NOTABLE};
use crate::tensor::writer::Writer;
use itertools::Itertools;
use lockstep_ir::{Attribute, Element, Type, Value};

pub const RECIPES: &[Recipe] = &[
    recipe(Unary, "hlo.negate tf.Neg tfl.neg chlo.square tf.Square tfl.square", unary).common(),
    recipe(
        Unary,
        "hlo.sign tf.Sign tfl.sign hlo.not tf.Invert tf.LogicalNot tfl.logical_not hlo.popcnt hlo.count_leading_zeros
        hlo.floor tf.Floor tfl.floor hlo.ceil tf.Ceil tfl.ceil hlo.round_nearest_afz hlo.round_nearest_even tf.Rint
        tf.Round tfl.round chlo.conj tf.Conj",
        unary,
    ),
    recipe(Unary, "hlo.abs tf.Abs tfl.abs", real_part).common(),
    recipe(Unary, "tf.ComplexAbs tfl.complex_abs tf.Angle tf.Real tfl.real tf.Imag tfl.imag", |w, x, name| {
        w.element(x).is_complex().then(|| real_part(w, x, name))?
    }),
    recipe(Unary, "hlo.real hlo.imag", real_part),
    recipe(Unary, "tf.Reciprocal tf.Inv", unary).on(Domain::Divisor),
    recipe(Unary, "tf.PopulationCount", |_, x, _| Some(moved(&[x]).with_element(Element::UInt(8)))),
    recipe(Unary, "hlo.reduce_precision", |w, x, _| {
        let exponent = w.pick(&[8, 5, 11, 4, 2]);
        let mantissa = w.pick(&[7, 10, 23, 2, 1, 52]);
        Some(moved(&[x]).narrow_int("exponent_bits", exponent).narrow_int("mantissa_bits", mantissa))
    }),
    recipe(Function, "hlo.exponential tf.Exp tfl.exp hlo.tanh tf.Tanh tfl.tanh", unary).common(),
    recipe(Function, "hlo.log tf.Log tfl.log hlo.sqrt tf.Sqrt tfl.sqrt hlo.rsqrt tf.Rsqrt tfl.rsqrt", unary)
        .on(Domain::POSITIVE)
        .common(),
    recipe(
        Function,
        "hlo.cbrt hlo.exponential_minus_one tf.Expm1 hlo.sine tf.Sin tfl.sin hlo.cosine tf.Cos tfl.cos hlo.tan chlo.tan
        tf.Tan chlo.atan tf.Atan chlo.sinh tf.Sinh chlo.cosh tf.Cosh chlo.asinh tf.Asinh chlo.erf tf.Erf chlo.erfc
        tf.Erfc tf.BesselI0e chlo.bessel_i1e tf.BesselI1e",
        unary,
    ),
    recipe(Function, "hlo.log_plus_one tf.Log1p chlo.lgamma tf.Lgamma chlo.digamma tf.Digamma", unary)
        .on(Domain::POSITIVE),
    recipe(Function, "chlo.asin tf.Asin chlo.acos tf.Acos chlo.atanh tf.Atanh chlo.erf_inv tf.Erfinv", unary)
        .on(Domain::UNIT),
    recipe(Function, "chlo.acosh tf.Acosh", unary).on(Domain::Within(1.0, 8.0)),
    recipe(Function, "chlo.zeta tf.Zeta", |w, x, _| of_order(w, x, &Domain::StrictlyWithin(1.5, 6.0))),
    recipe(Function, "chlo.polygamma tf.Polygamma", |w, x, _| of_order(w, x, &Domain::Whole(0, 4))),
    recipe(Activation, "tf.Relu tf.Relu6 tfl.relu tfl.relu6 hlo.logistic tf.Sigmoid tfl.logistic", unary).common(),
    recipe(
        Activation,
        "tfl.relu_0_to_1 tfl.relu_n1_to_1 tf.Elu tfl.elu tf.Selu tf.Softplus tf.Softsign tfl.hard_swish",
        unary,
    ),
    recipe(Activation, "tf.LeakyRelu tfl.leaky_relu", |w, x, _| Some(computed(&[x]).real("alpha", slope(w)))),
    recipe(Activation, "tfl.gelu", |w, x, _| Some(computed(&[x]).flag("approximate", w.coin()))),
    recipe(Activation, "tfl.prelu", |w, x, _| {
        let slopes = w.rescaled(x).with_shape(&w.narrower(&w.shape(x)[1..]));
        Some(computed(&[x, w.weights(&slopes)?]))
    })
    .least_rank(1),
    recipe(Activation, "hlo.clamp", |w, x, _| bounds(w, x).map(|Bounds { low, high }| moved(&[low, x, high]))).common(),
    recipe(Activation, "tf.ClipByValue", |w, x, _| bounds(w, x).map(|Bounds { low, high }| moved(&[x, low, high]))),
    recipe(Arithmetic, "hlo.add hlo.subtract hlo.multiply tf.AddV2 tf.Sub tf.Mul", binary).common(),
    recipe(Arithmetic, "tfl.add tfl.sub tfl.mul", |w, x, name| {
        // An unsigned integer cannot be clamped at -1.
        let is_plain = w.element(x).is_unsigned() && !w.is_quantized(x);
        binary(w, x, name)
            .map(|it| if is_plain { it.text("fused_activation_function", "NONE") } else { w.activated(it) })
    })
    .common(),
    recipe(Arithmetic, "hlo.maximum hlo.minimum tf.Maximum tf.Minimum tfl.maximum tfl.minimum", |w, x, _| {
        let y = w.partner(x, &w.scalar_type(x), &Domain::Any)?;
        Some(moved(&w.shuffled([x, y])))
    })
    .common(),
    recipe(
        Arithmetic,
        "tf.Add tf.SquaredDifference tfl.squared_difference hlo.atan2 tf.Atan2 tfl.atan2 hlo.and hlo.or hlo.xor
        tf.LogicalAnd tf.LogicalOr tfl.logical_and tfl.logical_or tf.BitwiseAnd tf.BitwiseOr tf.BitwiseXor
        tfl.bitwise_xor tf.MulNoNan tf.DivNoNan tf.Xdivy chlo.next_after tf.NextAfter chlo.mulhi chlo.broadcast_add
        chlo.broadcast_subtract chlo.broadcast_multiply chlo.broadcast_maximum chlo.broadcast_minimum
        chlo.broadcast_atan2 chlo.broadcast_and chlo.broadcast_or chlo.broadcast_xor",
        binary,
    ),
    recipe(Arithmetic, "stablehlo.fma", |w, x, _| {
        let y = w.partner(x, &w.rescaled(x), &Domain::Any)?;
        let z = w.partner(x, &w.rescaled(x), &Domain::Any)?;
        Some(computed(&w.shuffled([x, y, z])))
    }),
    recipe(Arithmetic, "hlo.divide tf.RealDiv", |w, x, name| second(w, x, name, &Domain::Divisor)).common(),
    recipe(Arithmetic, "tfl.div", |w, x, name| second(w, x, name, &Domain::Divisor).map(|draft| w.activated(draft))),
    recipe(
        Arithmetic,
        "hlo.remainder chlo.broadcast_divide chlo.broadcast_remainder tf.Div tf.TruncateDiv tf.FloorDiv tfl.floor_div
        tf.Mod tf.TruncateMod tf.FloorMod tfl.floor_mod",
        |w, x, name| second(w, x, name, &Domain::Divisor),
    ),
    recipe(Arithmetic, "tf.Xlogy tf.Xlog1py", |w, x, name| second(w, x, name, &Domain::POSITIVE)),
    recipe(Arithmetic, "hlo.power chlo.broadcast_power tf.Pow tfl.pow", |w, x, name| {
        let exponents = [Domain::Whole(0, 5), Domain::Any, Domain::Whole(-3, 3)];
        second(w, x, name, &exponents[w.below(if w.element(x).is_float() { 3 } else { 1 })])
    }),
    recipe(
        Arithmetic,
        "hlo.shift_left hlo.shift_right_logical hlo.shift_right_arithmetic chlo.broadcast_shift_left
        chlo.broadcast_shift_right_logical chlo.broadcast_shift_right_arithmetic tf.LeftShift tf.RightShift
        tfl.right_shift",
        |w, x, name| {
            let width = Some(w.element(x).width()).filter(|&width| width > 1)?;
            second(w, x, name, &Domain::Whole(0, i64::from(width) - 1))
        },
    ),
    recipe(Arithmetic, "tf.AddN tfl.add_n", |w, x, _| {
        let others: Option<Vec<_>> = (0..w.between(1, 4)).map(|_| w.like(x, &w.shape(x))).collect();
        Some(computed(&w.shuffled(others?.into_iter().chain([x]))))
    }),
    recipe(
        Arithmetic,
        "tf.ReluGrad tf.Relu6Grad tf.EluGrad tf.SeluGrad tf.SoftsignGrad tf.SigmoidGrad tf.TanhGrad tf.SqrtGrad
        tf.RsqrtGrad tf.SoftplusGrad",
        |w, x, _| Some(moved(&[x, w.like(x, &w.shape(x))?])),
    ),
    recipe(Arithmetic, "tf.LeakyReluGrad", |w, x, _| {
        Some(moved(&[x, w.like(x, &w.shape(x))?]).real("alpha", slope(w)))
    }),
    recipe(Arithmetic, "tf.BiasAdd tf.BiasAddV1", |w, x, name| {
        let is_first = name == "tf.BiasAdd" && w.rank(x) > 2 && w.one_in(4);
        let bias = w.weights(&w.ty(x).with_shape(&[w.shape(x)[if is_first { 1 } else { w.rank(x) - 1 }]]))?;
        Some(moved(&[x, bias]).when(is_first, |draft| draft.text("data_format", "NCHW")))
    })
    .least_rank(2)
    .common(),
    recipe(Convert, "hlo.complex tf.Complex", |w, x, _| {
        let format = w.element(x).float()?;
        Some(moved(&[x, w.partner(x, &w.scalar_type(x), &Domain::Any)?]).with_element(Element::Complex(format)))
    }),
    recipe(
        Compare,
        "tf.Less tf.LessEqual tf.Greater tf.GreaterEqual tf.Equal tf.NotEqual tfl.less tfl.less_equal tfl.greater
        tfl.greater_equal tfl.equal tfl.not_equal",
        |w, x, name| Some(binary(w, x, name)?.with_element(Element::BOOL)),
    )
    .common(),
    recipe(Compare, "hlo.compare", comparison).common(),
    recipe(Compare, "chlo.broadcast_compare", comparison),
    recipe(Compare, "tf.ApproximateEqual", |w, x, _| {
        Some(
            moved(&[x, w.like(x, &w.shape(x))?])
                .real("tolerance", w.pick(&[1e-5, 0.5, 2.0]))
                .with_element(Element::BOOL),
        )
    }),
    recipe(Compare, "hlo.is_finite chlo.is_inf tf.IsFinite tf.IsInf tf.IsNan", |_, x, _| {
        Some(moved(&[x]).with_element(Element::BOOL))
    }),
    recipe(Compare, "tf.ToBool", |w, x, _| {
        [F32, I32, Element::BOOL].contains(&w.element(x)).then(|| moved(&[x]).with_element(Element::BOOL))
    }),
    recipe(Compare, "tf.Bucketize tfl.bucketize", |w, x, _| {
        let boundaries = (0..w.between(1, 5)).map(|_| w.pick(&NOTABLE)).sorted_by(f64::total_cmp).map(real);
        Some(moved(&[x]).with("boundaries", Attribute::Array(boundaries.collect())).with_element(I32))
    }),
    recipe(Select, "hlo.select tf.Select tfl.select", |w, x, name| {
        let shape = w.shape(x);
        let leading =
            w.pick(&[shape.len(), shape.len(), 0, if name.starts_with("tf") { shape.len().min(1) } else { 0 }]);
        let condition = w.condition(x, &shape[..leading])?;
        let other = w.like(x, &shape)?;
        Some(moved(&[&[condition], &w.shuffled([x, other])[..]].concat()))
    }),
    recipe(Select, "tf.SelectV2 tfl.select_v2", |w, x, _| {
        let condition = w.condition(x, &w.broadcastable(&w.shape(x)))?;
        let other = w.partner(x, &w.scalar_type(x), &Domain::Any)?;
        Some(moved(&[&[condition], &w.shuffled([x, other])[..]].concat()))
    }),
    recipe(Convert, "hlo.convert tf.Cast tfl.cast", |w, x, name| {
        let to = destination(w, name, |cell| !cell.is_quantized && !w.is_quantized(x))?;
        let truncates = name == "tf.Cast" && w.one_in(8);
        Some(moved(&[x]).with_element(to.element).when(truncates, |draft| draft.flag("Truncate", true)))
    })
    .common(),
    recipe(Convert, "hlo.bitcast_convert tf.Bitcast tfl.bitcast", |w, x, name| {
        // Only `stablehlo` has a rule for complex numbers, which is that they stay so. A truth value has spare bits.
        let is_plain = |cell: Cell| !cell.is_quantized && cell.element.width() >= 8 && !cell.element.is_complex();
        let to = destination(w, name, |cell| is_plain(cell) && is_plain(Cell::of(&w.ty(x))))?;
        Some(moved(&[x]).with_element(to.element))
    }),
    recipe(Convert, "hlo.uniform_quantize tfl.quantize", |w, x, name| {
        let to = destination(w, name, |cell| cell.is_quantized && w.ty(x).expressed() == F32)?;
        let real = w.probe.value(x).filter(|_| !w.is_quantized(x));
        let cell = real.map_or_else(|| w.scalar_of(to), |real| w.calibrated(to.element, &real));
        Some(moved(&[x]).results([ResultType::Element(cell)]))
    })
    .common(),
    recipe(Convert, "hlo.uniform_dequantize tfl.dequantize", |w, x, _| {
        w.is_quantized(x).then(|| moved(&[x]).with_element(F32))
    })
    .common(),
    recipe(Convert, "tf.FakeQuantWithMinMaxArgs tfl.fake_quant", |w, x, _| {
        let [min, max] = fake_range(w);
        (w.element(x) == F32).then(|| fake_bits(w, moved(&[x]).real("min", min).real("max", max)))
    }),
    recipe(Convert, "tf.FakeQuantWithMinMaxVars tf.FakeQuantWithMinMaxVarsPerChannel", |w, x, name| {
        let shape = if name.ends_with("Channel") { &w.shape(x)[w.rank(x) - 1..] } else { &[] };
        let [min, max] = fake_range(w).map(|end| w.splat(&Type::tensor(shape, F32), end));
        Some(fake_bits(w, moved(&[x, min, max])))
    })
    .least_rank(1),
];

impl Writer<'_> {
    /// An op that computes a function. Those of `tfl` with a bounded result prescribe how that is quantized.
    pub fn function_of(&self, name: &str, operands: &[Value]) -> Draft {
        let storage = self.element(operands[0]);
        let (low, high) = match name {
            _ if !self.is_quantized(operands[0]) => return computed(operands),
            "tfl.logistic" | "tfl.softmax" if storage.width() == 8 => (0.0, 1.0),
            "tfl.logistic" | "tfl.softmax" | "tfl.tanh" | "tfl.l2_normalization" => (-1.0, 1.0),
            "tfl.log_softmax" => (-255.0 / 16.0, 1.0 / 16.0),
            "tfl.neg" | "tfl.floor" | "tfl.sign" => return moved(operands),
            _ => return computed(operands),
        };
        let scale = (high - low) / f64::from(1 << storage.width());
        let (least, _) = storage.range();
        let zero_point = least as i64 - (low / scale) as i64;
        moved(operands).results([ResultType::Element(quantized(storage, scale, zero_point))])
    }

    /// Fuses an activation into an op of `tfl`. Complex numbers have no order to clamp them by.
    pub fn activated(&self, draft: Draft) -> Draft {
        let activation = self.pick(&["NONE", "NONE", "NONE", "RELU", "RELU6", "RELU_N1_TO_1"]);
        let is_complex = self.element(draft.operands[0]).is_complex();
        draft.text("fused_activation_function", if is_complex { "NONE" } else { activation })
    }
}

fn unary(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    Some(w.function_of(name, &[x]))
}

fn real_part(w: &mut Writer, x: Value, _: &str) -> Option<Draft> {
    Some(match w.element(x) {
        Element::Complex(format) => moved(&[x]).with_element(Element::Float(format)),
        _ => computed(&[x]),
    })
}

/// An op whose operands may come in either order.
fn binary(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let mut draft = second(w, x, name, &Domain::Any)?;
    draft.operands = w.shuffled(draft.operands);
    Some(draft)
}

/// An op on `x` and a second operand from this domain.
fn second(w: &mut Writer, x: Value, name: &str, domain: &Domain) -> Option<Draft> {
    let y = match name.starts_with("chlo.broadcast_") {
        true => w.operand(&w.ty(x).with_shape(&w.broadcastable(&w.shape(x))), domain)?,
        false => w.partner(x, &w.rescaled(x), domain)?,
    };
    Some(computed(&[x, y]))
}

/// A function of an order from this domain, and of positive numbers in the shape of `x`.
fn of_order(w: &mut Writer, x: Value, domain: &Domain) -> Option<Draft> {
    Some(moved(&[
        w.partner(x, &w.scalar_type(x), domain)?,
        w.operand(&w.ty(x), &Domain::StrictlyWithin(0.01, 1000.0))?,
    ]))
}

fn comparison(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let directions = &["EQ", "NE", "LT", "GE", "GT", "LE"][..if w.element(x).is_complex() { 2 } else { 6 }];
    let (dialect, _) = name.split_once('.')?;
    let direction = format!("#{dialect}<comparison_direction {}>", w.pick(directions));
    let draft = binary(w, x, name)?.with_element(Element::BOOL).special("comparison_direction", direction);
    let is_total = w.element(x).is_float() && w.one_in(6);
    Some(draft.when(is_total, |draft| draft.special("compare_type", format!("#{dialect}<comparison_type TOTALORDER>"))))
}

struct Bounds {
    low: Value,
    high: Value,
}

/// The bounds of a clamp. Only `stablehlo` says what happens if they are the wrong way round.
fn bounds(w: &mut Writer, x: Value) -> Option<Bounds> {
    let ty = if w.coin() { w.scalar_type(x) } else { w.ty(x) };
    let is_free = w.dialect == Dialect::Stablehlo && w.coin();
    let within = |least, greatest| if is_free { Domain::Any } else { Domain::Whole(least, greatest) };
    Some(Bounds { low: w.operand(&ty, &within(-3, 1))?, high: w.operand(&ty, &within(1, 6))? })
}

fn slope(w: &Writer) -> f64 {
    w.pick(&[0.2, 0.01, 0.5, 0.0, 1.0, 2.0, -0.5])
}

/// A type to convert to: one of the program's own if any suits, so that conversions come back to where they began.
fn destination(w: &Writer, name: &str, suits: impl Fn(Cell) -> bool) -> Option<Cell> {
    let all = &w.vocabulary.form(name)?.cells;
    let own = w.swarm.cells.iter().copied().filter(|&cell| suits(cell) && all.contains(&cell));
    w.pick_any(own.collect_vec()).or_else(|| w.pick_any(all.iter().copied().filter(|&cell| suits(cell))))
}

fn fake_range(w: &Writer) -> [f64; 2] {
    w.pick(&[[-6.0, 6.0], [0.0, 6.0], [-1.0, 3.0], [-0.1, 2.3], [0.5, 4.0], [-3.0, -1.0]])
}

fn fake_bits(w: &Writer, draft: Draft) -> Draft {
    draft.int("num_bits", w.pick(&[8, 8, 4, 2, 16])).flag("narrow_range", w.coin())
}
