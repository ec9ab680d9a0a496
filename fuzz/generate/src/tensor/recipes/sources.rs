//! Ops that make a tensor without reading the elements of their main operand.

use super::Kind::Source;
use super::{Recipe, recipe, resized};
use crate::tensor::cell::{I32, I64};
use crate::tensor::draft::{ResultType, moved};
use crate::tensor::values::{Domain, NOTABLE, encode};
use crate::tensor::writer::Writer;
use lockstep_ir::{Attribute, Element, Literal, Type, Value};

pub const RECIPES: &[Recipe] = &[
    recipe(Source, "tf.ZerosLike tf.OnesLike tfl.zeros_like", |_, x, _| Some(moved(&[x]))),
    recipe(Source, "tf.Fill tfl.fill", |w, x, _| Some(moved(&[w.ints(&w.shape(x)), w.like(x, &[])?]))).common(),
    recipe(Source, "tf.Empty", |w, x, _| Some(moved(&[w.i32s(&w.shape(x))]).flag("init", true))),
    recipe(Source, "chlo.constant", |w, x, _| {
        let value = Attribute::Literal(w.probe.value(x).filter(|_| !w.is_quantized(x))?);
        Some(moved(&[]).with("value", value).typed(w.ty(x)))
    }),
    recipe(Source, "hlo.rng", |w, x, _| {
        let operands = [
            w.splat(&w.scalar_type(x), 0.0),
            w.splat(&w.scalar_type(x), 5.0),
            w.integers(I64, &[w.rank(x)], &w.shape(x)),
        ];
        Some(moved(&operands).special("rng_distribution", "#stablehlo<rng_distribution UNIFORM>".into()))
    }),
    recipe(Source, "hlo.rng_bit_generator", |w, x, _| {
        let state = w.operand(&Type::tensor(&[2], Element::UInt(64)), &Domain::Any)?;
        let algorithm = format!("#stablehlo<rng_algorithm {}>", w.pick(&["THREE_FRY", "PHILOX"]));
        let results = [state, x].map(|value| ResultType::Exact(w.ty(value)));
        w.element(x).is_unsigned().then(|| moved(&[state]).special("rng_algorithm", algorithm).results(results))
    }),
    recipe(Source, "chlo.constant_like", |w, x, _| {
        let ty = w.ty(x).scalar();
        let value = Attribute::Literal(Literal::splat(&ty, encode(&ty, w.pick(&NOTABLE))));
        (!w.is_quantized(x)).then(|| moved(&[x]).with("value", value))
    }),
    recipe(Source, "hlo.iota hlo.dynamic_iota", |w, x, name| {
        // An index that the type cannot hold has no value by the specification.
        let element = w.element(x);
        let axis = w.axis(x);
        let (_, greatest) = element.range();
        let limit = element.float().map_or(greatest as usize, |format| 2 << format.fraction_bits());
        (w.shape(x)[axis] <= limit && element.width() > 1).then_some(())?;
        let shape = name.contains("dynamic").then(|| w.ints(&w.shape(x)));
        Some(moved(shape.as_slice()).int("iota_dimension", axis).typed(w.ty(x)))
    })
    .least_rank(1)
    .common(),
    recipe(Source, "tf.Range tfl.range", |w, x, _| {
        let start = w.pick(&NOTABLE);
        let step = w.pick(&[1.0, 2.0, -1.0, 3.0, 0.5, -0.25, -3.0]);
        let limit = start + step * (w.shape(x)[0] as f64 - w.pick(&[0.0, 0.5]));
        Some(moved(&[start, limit, step].map(|number| w.splat(&w.scalar_type(x), number))))
    })
    .rank(1)
    .common(),
    recipe(Source, "tf.Shape tfl.shape tf.Size", |w, x, _| Some(moved(&[x]).with_element(w.pick(&[I32, I64])))),
    recipe(Source, "tf.ShapeN", |_, x, _| Some(moved(&[x, x]).with_element(I32).times(2))),
    recipe(Source, "tf.Rank tfl.rank", |_, x, _| Some(moved(&[x]).with_element(I32))),
    recipe(Source, "hlo.get_dimension_size", |w, x, _| Some(moved(&[x]).int("dimension", w.axis(x)).with_element(I32)))
        .least_rank(1),
    recipe(Source, "tf.BroadcastArgs tfl.broadcast_args tf.BroadcastGradientArgs", |w, x, name| {
        let shapes =
            [w.shape(x), w.broadcastable(&w.shape(x))].map(|shape| w.integers(w.element(x), &[shape.len()], &shape));
        is_index(w, x).then(|| moved(&shapes).times(1 + usize::from(name.contains("Gradient"))))
    }),
    recipe(Source, "tf.ConcatOffset", |w, x, _| {
        let shape = w.shape(x);
        let axis = w.axis(x);
        let operands = [w.i32(axis), w.i32s(&shape), w.i32s(&resized(&shape, axis, w.small_size()))];
        Some(moved(&operands).times(2))
    })
    .least_rank(1),
    recipe(Source, "tf.InvertPermutation", |w, x, _| {
        let order = w.shuffled(0..w.shape(x)[0].min(40));
        is_index(w, x).then(|| moved(&[w.integers(w.element(x), &[order.len()], &order)]))
    })
    .rank(1),
];

fn is_index(w: &Writer, x: Value) -> bool {
    [I32, I64].contains(&w.element(x))
}
