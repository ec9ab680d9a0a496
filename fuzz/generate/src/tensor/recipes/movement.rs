//! Ops that reshape, repeat, join and split tensors.

use super::Kind::Move;
use super::{Recipe, recipe, resized};
use crate::tensor::dialect::Dialect::{Stablehlo, Tfl};
use crate::tensor::draft::{Draft, moved};
use crate::tensor::shapes::MAX_RANK;
use crate::tensor::values::Domain;
use crate::tensor::writer::Writer;
use itertools::Itertools;
use lockstep_ir::Value;

pub const RECIPES: &[Recipe] = &[
    recipe(Move, "hlo.reshape hlo.dynamic_reshape tf.Reshape tfl.reshape", reshape).common(),
    recipe(Move, "tf.ExpandDims tfl.expand_dims", |w, x, _| {
        Some(moved(&[x, w.int(w.either_end(w.between(0, w.rank(x)), w.rank(x) + 1))]))
    }),
    recipe(Move, "tf.Squeeze tfl.squeeze", |w, x, _| {
        let ones = w.shape(x).into_iter().positions(|size| size == 1).filter(|_| w.coin()).collect_vec();
        Some(moved(&[x]).list("squeeze_dims", &ones.iter().map(|&axis| w.either_end(axis, w.rank(x))).collect_vec()))
    }),
    recipe(Move, "hlo.transpose tf.Transpose tfl.transpose", |w, x, _| {
        let order = w.shuffled(0..w.rank(x));
        Some(if w.dialect == Stablehlo { moved(&[x]).list("permutation", &order) } else { moved(&[x, w.ints(&order)]) })
    })
    .least_rank(2)
    .common(),
    recipe(Move, "hlo.reverse", |w, x, _| Some(moved(&[x]).list("dimensions", &w.some_axes(w.rank(x))))).least_rank(1),
    recipe(Move, "tf.ReverseV2 tfl.reverse_v2", |w, x, _| {
        let axes = w.some_axes(w.rank(x)).into_iter().map(|axis| w.either_end(axis, w.rank(x))).collect_vec();
        Some(moved(&[x, w.ints(&axes)]))
    })
    .least_rank(1),
    recipe(Move, "hlo.broadcast", |w, x, _| Some(moved(&[x]).list("broadcast_sizes", &[w.small_size()]))),
    recipe(Move, "hlo.broadcast_in_dim", broadcast_in_dim).common(),
    recipe(Move, "hlo.dynamic_broadcast_in_dim", broadcast_in_dim),
    recipe(Move, "tf.BroadcastTo tfl.broadcast_to", |w, x, _| {
        let own = w.shape(x).into_iter().map(|size| if size == 1 { w.small_size() } else { size });
        let shape = (0..w.below(2)).map(|_| w.small_size()).chain(own).collect_vec();
        Some(moved(&[x, w.ints(&shape)]))
    }),
    recipe(Move, "tf.Tile tfl.tile", |w, x, _| {
        Some(moved(&[x, w.ints(&(0..w.rank(x)).map(|_| w.pick(&[1, 1, 2, 3])).collect_vec())]))
    })
    .least_rank(1),
    recipe(Move, "tf.Roll", |w, x, _| {
        let axes = (0..w.between(1, 2)).map(|_| w.either_end(w.axis(x), w.rank(x))).collect_vec();
        Some(moved(&[x, w.indices(&[axes.len()], &Domain::Whole(-9, 9))?, w.ints(&axes)]))
    })
    .least_rank(1),
    recipe(Move, "hlo.concatenate tf.ConcatV2 tfl.concatenation", concatenate).least_rank(1).common(),
    recipe(Move, "tf.Concat", concatenate).least_rank(1),
    recipe(Move, "tf.Pack tfl.pack", |w, x, _| {
        let others: Option<Vec<_>> = (0..w.below(4)).map(|_| w.like(x, &w.shape(x))).collect();
        let all = w.shuffled(others?.into_iter().chain([x]));
        let draft = moved(&all).int("axis", w.either_end(w.between(0, w.rank(x)), w.rank(x) + 1));
        Some(draft.when(w.dialect == Tfl, |draft| draft.int("values_count", all.len())))
    })
    .ranks(0, 3),
    recipe(Move, "tf.Unpack tfl.unpack", |w, x, _| {
        let axis = w.pick_any(w.shape(x).into_iter().positions(|size| size <= 4))?;
        let draft = moved(&[x]).int("axis", w.either_end(axis, w.rank(x))).times(w.shape(x)[axis]);
        Some(draft.when(w.dialect == Tfl, |draft| draft.int("num", w.shape(x)[axis])))
    })
    .least_rank(1),
    recipe(Move, "tf.Split tfl.split", |w, x, _| {
        let axis = w.axis(x);
        let parts = w.divisor(w.shape(x)[axis]);
        let draft = moved(&[w.i32(w.either_end(axis, w.rank(x))), x]).times(parts);
        Some(draft.when(w.dialect == Tfl, |draft| draft.int("num_splits", parts)))
    })
    .least_rank(1),
    recipe(Move, "tf.SplitV tfl.split_v", |w, x, _| {
        let axis = w.axis(x);
        let cuts = (0..w.below(3)).map(|_| w.between(0, w.shape(x)[axis])).chain([0, w.shape(x)[axis]]).sorted();
        let mut sizes = cuts.tuple_windows().map(|(from, to)| (to - from) as i64).collect_vec();
        open_one(w, &mut sizes);
        let draft = moved(&[x, w.ints(&sizes), w.i32(w.either_end(axis, w.rank(x)))]).times(sizes.len());
        Some(draft.when(w.dialect == Tfl, |draft| draft.int("num_splits", sizes.len())))
    })
    .least_rank(1),
];

/// Now and then leaves one size for the op to work out.
fn open_one(w: &Writer, sizes: &mut [i64]) {
    if let Some(size) = sizes.get_mut(w.below(3 * sizes.len())) {
        *size = -1;
    }
}

/// To the shape of another value if one fits, with an axis of 1 more or less, or to any shape.
fn reshape(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let own = w.shape(x);
    let count = w.ty(x).count();
    let known = w
        .scope
        .iter()
        .map(|&value| w.shape(value))
        .find(|shape| *shape != own && shape.iter().product::<usize>() == count);
    let at = w.between(0, own.len());
    let shape = match (w.below(6), known) {
        (0..=1, Some(shape)) => shape,
        (2, _) if own.len() < MAX_RANK => [&own[..at], &[1], &own[at..]].concat(),
        (3, _) if at < own.len() => [&own[..at], &[own[at..].iter().product()]].concat(),
        _ => w.factored(count, w.between(0, 4))?,
    };
    let mut sizes = shape.iter().map(|&size| size as i64).collect_vec();
    if w.dialect != Stablehlo {
        open_one(w, &mut sizes);
    }
    let sizes = (name != "stablehlo.reshape").then(|| w.i32s(&sizes));
    Some(moved(&[&[x], sizes.as_slice()].concat()).typed(w.ty(x).with_shape(&shape)))
}

/// The operand's axes may be placed in any order.
fn broadcast_in_dim(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let mut shape = (0..w.rank(x) + w.pick(&[1, 1, 0, 2])).map(|_| w.small_size().min(4)).collect_vec();
    let mut axes = w.shuffled(0..shape.len()).into_iter().take(w.rank(x)).collect_vec();
    if !w.one_in(4) {
        axes.sort_unstable();
    }
    axes.iter().zip(w.shape(x)).filter(|(_, size)| *size != 1).for_each(|(&axis, size)| shape[axis] = size);
    let sizes = name.contains("dynamic").then(|| w.ints(&shape));
    let draft = moved(&[&[x], sizes.as_slice()].concat()).list("broadcast_dimensions", &axes);
    Some(draft.typed(w.ty(x).with_shape(&shape)))
}

fn concatenate(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let shape = w.shape(x);
    let axis = w.axis(x);
    let other = |_| w.like(x, &resized(&shape, axis, w.pick(&[shape[axis], shape[axis], w.small_size(), 1])));
    let others: Option<Vec<_>> = (0..1 + shape.len() % 2 + axis % 2).map(other).collect();
    let all = w.shuffled(others?.into_iter().chain([x]));
    let signed = w.either_end(axis, shape.len());
    Some(match name {
        "tf.Concat" => moved(&[&[w.i32(axis)], &all[..]].concat()),
        "tf.ConcatV2" => moved(&[&all[..], &[w.int(signed)]].concat()),
        "tfl.concatenation" => moved(&all).int("axis", signed).text("fused_activation_function", "NONE"),
        _ => moved(&all).int("dimension", axis),
    })
}
