//! Reductions along axes and in windows, running totals, searches and sorts.

use super::Kind::{Arithmetic, Reduce};
use super::{Recipe, amounts, recipe};
use crate::tensor::cell::{I32, I64, scalar};
use crate::tensor::draft::{Draft, ResultType, computed, moved};
use crate::tensor::shapes::Border;
use crate::tensor::values::Domain;
use crate::tensor::writer::Writer;
use itertools::Itertools;
use lockstep_ir::{Element, Region, Type, Value};

pub const RECIPES: &[Recipe] = &[
    recipe(Reduce, "tf.Sum tf.Mean tfl.sum tfl.mean", |w, x, _| Some(along_axes(w, x, computed)))
        .least_rank(1)
        .common(),
    recipe(Reduce, "tf.Max tf.Min tfl.reduce_max tfl.reduce_min", |w, x, _| Some(along_axes(w, x, moved)))
        .least_rank(1)
        .common(),
    recipe(Reduce, "tf.Prod tfl.reduce_prod tf.All tf.Any tfl.reduce_all tfl.reduce_any", |w, x, _| {
        Some(along_axes(w, x, computed))
    })
    .least_rank(1),
    recipe(Reduce, "tf.ArgMax tf.ArgMin tfl.arg_max tfl.arg_min", |w, x, _| {
        Some(moved(&[x, w.int(w.either_end(w.axis(x), w.rank(x)))]).with_element(w.pick(&[I64, I32])))
    })
    .least_rank(1)
    .common(),
    recipe(Reduce, "tf.Cumsum tf.Cumprod tfl.cumsum", |w, x, _| {
        let axis = w.int(w.either_end(w.axis(x), w.rank(x)));
        Some(moved(&[x, axis]).flag("exclusive", w.coin()).flag("reverse", w.coin()))
    })
    .least_rank(1),
    recipe(Reduce, "tf.TopKV2 tfl.topk_v2", |w, x, _| Some(moved(&[x, w.i32(top(w, x))]).and(I32))).least_rank(1),
    recipe(Reduce, "chlo.top_k", |w, x, _| Some(moved(&[x]).int("k", top(w, x)).and(I32))).least_rank(1),
    recipe(
        Reduce,
        "tf.UnsortedSegmentSum tf.UnsortedSegmentProd tf.UnsortedSegmentMax tf.UnsortedSegmentMin
        tfl.unsorted_segment_sum tfl.unsorted_segment_prod tfl.unsorted_segment_max tfl.unsorted_segment_min",
        |w, x, _| {
            let count = w.small_size();
            let ids = w.indices(&w.shape(x)[..w.between(1, w.rank(x))], &Domain::Whole(-1, count as i64 - 1))?;
            Some(moved(&[x, ids, w.i32(count)]))
        },
    )
    .ranks(1, 3),
    recipe(Reduce, "tf.SegmentSum tfl.segment_sum", |w, x, _| {
        let next = |id: &mut usize, _| Some(std::mem::replace(id, *id + w.below(2)));
        Some(moved(&[x, w.ints(&(0..w.shape(x)[0]).scan(0, next).collect_vec())]))
    })
    .ranks(1, 3),
    recipe(Reduce, "tf.L2Loss", |_, x, _| Some(moved(&[x]))),
    recipe(Reduce, "tf.BiasAddGrad", |w, x, _| Some(moved(&[x]).text("data_format", w.pick(&["NHWC", "NCHW"]))))
        .ranks(3, 5),
    recipe(Reduce, "tf.Softmax tf.LogSoftmax tfl.log_softmax", |w, x, name| Some(w.function_of(name, &[x])))
        .least_rank(1),
    recipe(Reduce, "tfl.softmax", |w, x, name| {
        Some(w.function_of(name, &[x]).real("beta", w.pick(&[1.0, 1.0, 0.5, 2.0])))
    })
    .least_rank(1),
    recipe(Reduce, "tfl.l2_normalization", |w, x, name| {
        Some(w.function_of(name, &[x]).text("fused_activation_function", "NONE"))
    })
    .least_rank(1),
    recipe(Reduce, "tf.SoftmaxCrossEntropyWithLogits", |w, x, _| {
        Some(moved(&[x, w.operand(&w.ty(x), &Domain::Whole(0, 1))?]).times(2))
    })
    .rank(2),
    recipe(Reduce, "tf.SparseSoftmaxCrossEntropyWithLogits", |w, x, _| {
        Some(moved(&[x, w.indices(&w.shape(x)[..1], &Domain::below(w.shape(x)[1]))?]).times(2))
    })
    .rank(2),
    recipe(Reduce, "hlo.reduce", |w, x, _| {
        let draft = if w.one_in(6) { search(w, x)? } else { folded(w, x)? };
        Some(draft.list("dimensions", &w.some_axes(w.rank(x))))
    })
    .least_rank(1)
    .common(),
    recipe(Reduce, "hlo.reduce_window", |w, x, _| {
        let draft = folded(w, x)?;
        let spreads = (0..w.rank(x)).map(|_| w.pick(&[1, 1, 1, 1, 1, 2])).collect_vec();
        let (draft, dilations) = windows(w, x, draft, -1);
        Some(draft.list("base_dilations", &spreads).list("window_dilations", &dilations))
    })
    .least_rank(1)
    .common(),
    recipe(Reduce, "hlo.select_and_scatter", |w, x, _| {
        // The source has the shape of a pool over the same windows.
        let (pool, _) = windows(w, x, moved(&[]), 0);
        let Draft { operands, regions, .. } = folded(w, x)?;
        let pooled = w.commit("stablehlo.reduce_window", x, Draft { operands, regions, ..pool.clone() })?[0];
        let operands = vec![x, w.like(x, &w.shape(pooled))?, w.splat(&w.scalar_type(x), 0.0)];
        let select = ordering(w, &[w.scalar_type(x)], w.pick(&["GE", "LE"]))?;
        let add = w.combiner(x, "add")?;
        Some(Draft { operands, ..pool }.region(select).region(add))
    })
    .least_rank(1),
    recipe(Reduce, "hlo.sort", |w, x, _| {
        let payload = w.coin().then(|| w.operand(&Type::tensor(&w.shape(x), I32), &Domain::Any)).flatten();
        let operands = [&[x], payload.as_slice()].concat();
        let cells = operands.iter().map(|&value| w.scalar_type(value)).collect_vec();
        let draft = moved(&operands).region(ordering(w, &cells, w.pick(&["LT", "GT"]))?);
        let is_stable = payload.is_some() || w.coin();
        Some(
            draft
                .int("dimension", w.axis(x))
                .flag("is_stable", is_stable)
                .results(cells.into_iter().map(ResultType::Element)),
        )
    })
    .least_rank(1),
    recipe(Arithmetic, "hlo.map", |w, x, _| {
        let y = w.like(x, &w.shape(x))?;
        let region = w.on_scalars(&[w.scalar_type(x), w.scalar_type(x)], |w, pair| {
            let first = w.word(w.pick(&["add", "sub", "mul", "max"]), pair)?;
            Some(vec![w.word(w.pick(&["add", "sub", "mul", "min"]), &[first, w.pick(pair)])?])
        })?;
        Some(moved(&[x, y]).list("dimensions", &(0..w.rank(x)).collect_vec()).region(region))
    }),
];

/// An op of `stablehlo` that may combine elements in any order, and the number that it leaves alone.
#[derive(Clone, Copy)]
pub struct Monoid {
    pub op: &'static str,
    identity: f64,
}

impl Writer<'_> {
    /// One for the elements of `x`.
    pub fn monoid(&self, x: Value) -> Monoid {
        let monoid = |op, identity| Monoid { op, identity };
        let add = monoid("add", 0.0);
        let bitwise = |ones| self.pick(&[monoid("or", 0.0), monoid("and", ones), monoid("xor", 0.0)]);
        match self.element(x) {
            Element::BOOL => bitwise(1.0),
            Element::Complex(_) => add,
            Element::Int(_) if self.one_in(5) && !self.is_quantized(x) => bitwise(-1.0),
            _ => self.pick(&[
                add,
                add,
                monoid("maximum", f64::NEG_INFINITY),
                monoid("minimum", f64::INFINITY),
                monoid("multiply", 1.0),
            ]),
        }
    }
}

fn along_axes(w: &mut Writer, x: Value, draft: fn(&[Value]) -> Draft) -> Draft {
    let axes = w.some_axes(w.rank(x)).into_iter().map(|axis| w.either_end(axis, w.rank(x)));
    draft(&[x, w.ints(&w.shuffled(axes))]).flag("keep_dims", w.coin())
}

fn top(w: &Writer, x: Value) -> usize {
    let size = w.shape(x)[w.rank(x) - 1];
    w.pick(&[1, size, w.between(1, size)])
}

/// The operands and the region of a plain reduction.
fn folded(w: &mut Writer, x: Value) -> Option<Draft> {
    let Monoid { op, identity } = w.monoid(x);
    Some(moved(&[x, w.splat(&w.scalar_type(x), identity)]).region(w.combiner(x, op)?))
}

/// A reduction of two tensors at once: the greatest integer, and the least label among those that are as great.
fn search(w: &mut Writer, x: Value) -> Option<Draft> {
    (w.element(x).is_int() || w.element(x).is_unsigned()).then_some(())?;
    let cells = [w.scalar_type(x), scalar(I32)];
    let labels = w.operand(&Type::tensor(&w.shape(x), I32), &Domain::Any)?;
    let operands = [x, labels, w.splat(&cells[0], f64::NEG_INFINITY), w.splat(&cells[1], f64::INFINITY)];
    let region = w.on_scalars(&[cells.clone(), cells.clone()].concat(), |w, values| {
        let [a, i, b, j] = *values else { return None };
        let wins = w.word("gt", &[a, b])?;
        let ties = w.word("eq", &[a, b])?;
        let least = w.word("min", &[i, j])?;
        let label = w.word("select", &[wins, i, j])?;
        Some(vec![w.word("max", &[a, b])?, w.word("select", &[ties, least, label])?])
    })?;
    Some(moved(&operands).region(region).results(cells.map(ResultType::Element)))
}

/// Adds a window, a stride and padding of at least `least` for each axis. Gives dilations that suit them.
fn windows(w: &Writer, x: Value, draft: Draft, least: i64) -> (Draft, Vec<usize>) {
    let all = w.shape(x).into_iter().map(|size| w.coin().then(|| w.window(size, Border::Unpadded))).collect_vec();
    let field = |read: fn(_) -> usize| all.iter().map(|window| window.map_or(1, read)).collect_vec();
    let sizes = field(|window| window.size);
    // What a window of padding alone selects is not settled.
    let most = |axis: usize| if least < 0 { 2 } else { sizes[axis] as i64 - 1 };
    let padding = amounts(all.len(), |axis| all[axis].map_or(0, |_| w.pick(&[0, 0, 1, 2, least]).min(most(axis))));
    let draft = draft.list("window_dimensions", &sizes).list("window_strides", &field(|window| window.stride));
    (draft.pairs("padding", &padding), field(|window| window.dilation))
}

/// A region that takes a pair of each of these scalars, and compares the first pair. Floats have a total order, since a
/// NaN would make the result depend on the algorithm.
fn ordering(w: &mut Writer, cells: &[Type], direction: &str) -> Option<Region> {
    let pairs = cells.iter().flat_map(|cell| [cell.clone(), cell.clone()]).collect_vec();
    let element = Some(cells[0].element()).filter(|element| !element.is_complex())?;
    w.on_scalars(&pairs, |w, values| {
        let draft = moved(&values[..2])
            .with_element(Element::BOOL)
            .special("comparison_direction", format!("#stablehlo<comparison_direction {direction}>"))
            .when(element.is_float(), |draft| {
                draft.special("compare_type", "#stablehlo<comparison_type TOTALORDER>".into())
            });
        w.commit("stablehlo.compare", values[0], draft)
    })
}
