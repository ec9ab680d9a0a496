//! Ops that reshape, cut, join, repeat and pad tensors, and ops that make them.

use super::Kind::{Move, Source};
use super::{Recipe, amounts, recipe, resized};
use crate::tensor::cell::{I32, I64};
use crate::tensor::dialect::Dialect::{Stablehlo, Tf, Tfl};
use crate::tensor::draft::{Draft, Given, moved};
use crate::tensor::values::{Domain, NOTABLE, encode};
use crate::tensor::writer::Writer;
use itertools::Itertools;
use lockstep_ir::{Attribute, Element, Literal, Type, Value};

pub const RECIPES: &[Recipe] = &[
    recipe(Move, "hlo.reshape hlo.dynamic_reshape tf.Reshape tfl.reshape", reshape).common(),
    recipe(Move, "tf.ExpandDims tfl.expand_dims", |w, x, _| {
        Some(moved(&[x, w.int(w.either_end(w.between(0, w.rank(x)), w.rank(x) + 1))]))
    })
    .ranks(0, 4),
    recipe(Move, "tf.Squeeze tfl.squeeze", |w, x, _| {
        let ones = w.shape(x).into_iter().positions(|size| size == 1).filter(|_| w.coin()).collect_vec();
        Some(moved(&[x]).list("squeeze_dims", &ones.iter().map(|&axis| w.either_end(axis, w.rank(x))).collect_vec()))
    }),
    recipe(Move, "hlo.transpose tf.Transpose tfl.transpose", |w, x, _| {
        let order = w.shuffled(0..w.rank(x));
        Some(if w.dialect == Stablehlo { moved(&[x]).list("permutation", &order) } else { moved(&[x, w.ints(&order)]) })
    })
    .ranks(2, 5)
    .common(),
    recipe(Move, "hlo.reverse", |w, x, _| Some(moved(&[x]).list("dimensions", &w.some_axes(w.rank(x))))).ranks(1, 5),
    recipe(Move, "tf.ReverseV2 tfl.reverse_v2", |w, x, _| {
        let axes = w.some_axes(w.rank(x)).into_iter().map(|axis| w.either_end(axis, w.rank(x))).collect_vec();
        Some(moved(&[x, w.ints(&axes)]))
    })
    .ranks(1, 5),
    recipe(Move, "hlo.broadcast", |w, x, _| Some(moved(&[x]).list("broadcast_sizes", &[w.small_size()]))).ranks(0, 4),
    recipe(Move, "hlo.broadcast_in_dim", broadcast_in_dim).ranks(0, 4).common(),
    recipe(Move, "hlo.dynamic_broadcast_in_dim", broadcast_in_dim).ranks(0, 4),
    recipe(Move, "tf.BroadcastTo tfl.broadcast_to", |w, x, _| {
        let own = w.shape(x).into_iter().map(|size| if size == 1 { w.small_size() } else { size });
        let shape = (0..w.below(2)).map(|_| w.small_size()).chain(own).collect_vec();
        Some(moved(&[x, w.ints(&shape)]))
    })
    .ranks(0, 4),
    recipe(Move, "tf.Tile tfl.tile", |w, x, _| {
        Some(moved(&[x, w.ints(&(0..w.rank(x)).map(|_| w.pick(&[1, 1, 2, 3])).collect_vec())]))
    })
    .ranks(1, 4),
    recipe(Move, "tf.Roll", |w, x, _| {
        let axes = (0..w.between(1, 2)).map(|_| w.either_end(w.axis(x), w.rank(x))).collect_vec();
        Some(moved(&[x, w.indices(&[axes.len()], &Domain::Whole(-9, 9))?, w.ints(&axes)]))
    })
    .ranks(1, 4),
    recipe(Move, "hlo.concatenate tf.ConcatV2 tfl.concatenation", concatenate).ranks(1, 5).common(),
    recipe(Move, "tf.Concat", concatenate).ranks(1, 5),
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
    .ranks(1, 5),
    recipe(Move, "tf.Split tfl.split", |w, x, _| {
        let axis = w.axis(x);
        let parts = w.divisor(w.shape(x)[axis]);
        let draft = moved(&[w.i32(w.either_end(axis, w.rank(x))), x]).times(parts);
        Some(draft.when(w.dialect == Tfl, |draft| draft.int("num_splits", parts)))
    })
    .ranks(1, 4),
    recipe(Move, "tf.SplitV tfl.split_v", |w, x, _| {
        let axis = w.axis(x);
        let cuts = (0..w.below(3)).map(|_| w.between(0, w.shape(x)[axis])).chain([0, w.shape(x)[axis]]).sorted();
        let mut sizes = cuts.tuple_windows().map(|(from, to)| (to - from) as i64).collect_vec();
        open_one(w, &mut sizes);
        let draft = moved(&[x, w.ints(&sizes), w.i32(w.either_end(axis, w.rank(x)))]).times(sizes.len());
        Some(draft.when(w.dialect == Tfl, |draft| draft.int("num_splits", sizes.len())))
    })
    .ranks(1, 4),
    recipe(Move, "tf.Slice tfl.slice", |w, x, _| {
        let size = |([start, end], whole): (&[usize; 2], usize)| {
            if *end == whole && w.coin() { -1 } else { (end - start) as i64 }
        };
        let ranges = ranges(w, x);
        let sizes = ranges.iter().zip(w.shape(x)).map(size).collect_vec();
        Some(moved(&[x, w.ints(&ranges.iter().map(|range| range[0]).collect_vec()), w.ints(&sizes)]))
    })
    .ranks(1, 5)
    .common(),
    recipe(Move, "hlo.slice", slice).ranks(1, 5).common(),
    recipe(Move, "hlo.real_dynamic_slice", slice).ranks(1, 5),
    recipe(Move, "tf.StridedSlice tfl.strided_slice", strided_slice).ranks(1, 4).common(),
    recipe(Move, "tf.Pad tfl.pad", |w, x, _| Some(moved(&[x, w.pairs(&padding(w, x))]))).ranks(1, 5).common(),
    recipe(Move, "tf.PadV2 tfl.padv2", |w, x, _| Some(moved(&[x, w.pairs(&padding(w, x)), w.like(x, &[])?])))
        .ranks(1, 5),
    recipe(Move, "tf.MirrorPad tfl.mirror_pad", |w, x, _| {
        let (mode, edge) = w.pick(&[("REFLECT", 1), ("SYMMETRIC", 0)]);
        let amount = |axis: usize| w.between(0, (w.shape(x)[axis] - edge).min(4)) as i64;
        let draft = moved(&[x, w.pairs(&amounts(w.rank(x), amount))]);
        Some(match w.dialect {
            Tf => draft.text("mode", mode),
            _ => draft.special("mode", format!("#tfl<mirror_pad_attr {mode}>")),
        })
    })
    .ranks(1, 4),
    recipe(Move, "hlo.pad", pad).ranks(1, 5).common(),
    recipe(Move, "hlo.dynamic_pad", pad).ranks(1, 5),
    recipe(Move, "tf.SpaceToDepth tfl.space_to_depth", |w, x, _| {
        let block = w.pick_any((2..=4).filter(|&block| w.shape(x)[1..3].iter().all(|size| size % block == 0)))?;
        Some(moved(&[x]).int("block_size", block))
    })
    .rank(4),
    recipe(Move, "tf.DepthToSpace tfl.depth_to_space", |w, x, _| {
        let block = w.pick_any((2..=4).filter(|&block| w.shape(x)[3].is_multiple_of(block * block)))?;
        Some(moved(&[x]).int("block_size", block))
    })
    .rank(4),
    recipe(Move, "tf.SpaceToBatchND tfl.space_to_batch_nd", |w, x, _| {
        let blocks = (2..w.rank(x)).map(|_| w.between(1, 3)).collect_vec();
        let padding = |(&block, size): (&usize, &usize)| {
            let before = w.below(3);
            [before, (before + size).next_multiple_of(block) - before - size].map(|amount| amount as i64)
        };
        let padding = blocks.iter().zip(&w.shape(x)[1..]).map(padding).collect_vec();
        Some(moved(&[x, w.ints(&blocks), w.pairs(&padding)]))
    })
    .ranks(3, 4),
    recipe(Move, "tf.BatchToSpaceND tfl.batch_to_space_nd", |w, x, _| {
        let blocks = w.factored(w.divisor(w.shape(x)[0]), w.rank(x) - 2)?;
        Some(moved(&[x, w.ints(&blocks), w.pairs(&amounts(blocks.len(), |_| w.pick(&[0, 0, 1])))]))
    })
    .ranks(3, 4),
    recipe(Move, "tf.BatchToSpace", |w, x, _| {
        Some(moved(&[x, w.pairs(&amounts(2, |_| w.pick(&[0, 0, 1])))]).int("block_size", 2))
    })
    .rank(4),
    recipe(Source, "tf.ZerosLike tf.OnesLike tfl.zeros_like", |_, x, _| Some(moved(&[x]))),
    recipe(Source, "tf.Fill tfl.fill", |w, x, _| Some(moved(&[w.ints(&w.shape(x)), w.like(x, &[])?]))).common(),
    recipe(Source, "tf.Empty", |w, x, _| Some(moved(&[w.i32s(&w.shape(x))]).flag("init", true))),
    recipe(Source, "chlo.constant", |w, x, _| {
        let value = Attribute::Literal(w.probe.value(x).filter(|_| !w.is_quantized(x))?);
        Some(moved(&[]).with("value", value).typed(w.ty(x)))
    }),
    recipe(Source, "hlo.rng", |w, x, _| {
        let operands = [w.splat(&w.cell(x), 0.0), w.splat(&w.cell(x), 5.0), w.integers(I64, &[w.rank(x)], &w.shape(x))];
        Some(moved(&operands).special("rng_distribution", "#stablehlo<rng_distribution UNIFORM>".into()))
    }),
    recipe(Source, "hlo.rng_bit_generator", |w, x, _| {
        let state = w.operand(&Type::tensor(&[2], Element::UInt(64)), &Domain::Any)?;
        let algorithm = format!("#stablehlo<rng_algorithm {}>", w.pick(&["THREE_FRY", "PHILOX"]));
        let results = [state, x].map(|value| Given::Type(w.ty(value)));
        w.element(x).is_unsigned().then(|| moved(&[state]).special("rng_algorithm", algorithm).results(results))
    }),
    recipe(Source, "chlo.constant_like", |w, x, _| {
        let ty = w.ty(x).scalar();
        let value = Attribute::Literal(Literal::splat(&ty, encode(&ty, w.pick(&NOTABLE))));
        (!w.is_quantized(x)).then(|| moved(&[x]).with("value", value))
    }),
    recipe(Source, "hlo.iota hlo.dynamic_iota", |w, x, name| {
        // An index that the type cannot hold has no value by the specification.
        let (element, axis) = (w.element(x), w.axis(x));
        let limit = element.float().map_or(element.range().1 as usize, |format| 2 << format.fraction_bits());
        (w.shape(x)[axis] <= limit && element.width() > 1).then_some(())?;
        let shape = name.contains("dynamic").then(|| w.ints(&w.shape(x)));
        Some(moved(shape.as_slice()).int("iota_dimension", axis).typed(w.ty(x)))
    })
    .ranks(1, 5)
    .common(),
    recipe(Source, "tf.Range tfl.range", |w, x, _| {
        let (start, step) = (w.pick(&NOTABLE), w.pick(&[1.0, 2.0, -1.0, 3.0, 0.5, -0.25, -3.0]));
        let limit = start + step * (w.shape(x)[0] as f64 - w.pick(&[0.0, 0.5]));
        Some(moved(&[start, limit, step].map(|number| w.splat(&w.cell(x), number))))
    })
    .rank(1)
    .common(),
    recipe(Source, "tf.Shape tfl.shape tf.Size", |w, x, _| Some(moved(&[x]).giving(w.pick(&[I32, I64])))),
    recipe(Source, "tf.ShapeN", |_, x, _| Some(moved(&[x, x]).giving(I32).times(2))),
    recipe(Source, "tf.Rank tfl.rank", |_, x, _| Some(moved(&[x]).giving(I32))),
    recipe(Source, "hlo.get_dimension_size", |w, x, _| Some(moved(&[x]).int("dimension", w.axis(x)).giving(I32)))
        .ranks(1, 5),
    recipe(Source, "tf.BroadcastArgs tfl.broadcast_args tf.BroadcastGradientArgs", |w, x, name| {
        let shapes =
            [w.shape(x), w.broadcastable(&w.shape(x))].map(|shape| w.integers(w.element(x), &[shape.len()], &shape));
        is_index(w, x).then(|| moved(&shapes).times(1 + usize::from(name.contains("Gradient"))))
    }),
    recipe(Source, "tf.ConcatOffset", |w, x, _| {
        let (shape, axis) = (w.shape(x), w.axis(x));
        let operands = [w.i32(axis), w.i32s(&shape), w.i32s(&resized(&shape, axis, w.small_size()))];
        Some(moved(&operands).times(2))
    })
    .ranks(1, 5),
    recipe(Source, "tf.InvertPermutation", |w, x, _| {
        let order = w.shuffled(0..w.shape(x)[0].min(40));
        is_index(w, x).then(|| moved(&[w.integers(w.element(x), &[order.len()], &order)]))
    })
    .rank(1),
];

fn is_index(w: &Writer, x: Value) -> bool {
    [I32, I64].contains(&w.element(x))
}

/// Now and then leaves one size for the op to work out.
fn open_one(w: &Writer, sizes: &mut [i64]) {
    if let Some(size) = sizes.get_mut(w.below(3 * sizes.len())) {
        *size = -1;
    }
}

/// To the shape of another value if one fits, with an axis of 1 more or less, or to any shape.
fn reshape(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let (own, count) = (w.shape(x), w.ty(x).count());
    let known = w
        .scope
        .iter()
        .map(|&value| w.shape(value))
        .find(|shape| *shape != own && shape.iter().product::<usize>() == count);
    let at = w.between(0, own.len());
    let shape = match (w.below(6), known) {
        (0..=1, Some(shape)) => shape,
        (2, _) if own.len() < 5 => [&own[..at], &[1], &own[at..]].concat(),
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
    let (shape, axis) = (w.shape(x), w.axis(x));
    let other = |_| w.like(x, &resized(&shape, axis, w.pick(&[shape[axis], shape[axis], w.small_size(), 1])));
    let others: Option<Vec<_>> = (0..1 + shape.len() % 2 + axis % 2).map(other).collect();
    let (all, signed) = (w.shuffled(others?.into_iter().chain([x])), w.either_end(axis, shape.len()));
    Some(match name {
        "tf.Concat" => moved(&[&[w.i32(axis)], &all[..]].concat()),
        "tf.ConcatV2" => moved(&[&all[..], &[w.int(signed)]].concat()),
        "tfl.concatenation" => moved(&all).int("axis", signed).text("fused_activation_function", "NONE"),
        _ => moved(&all).int("dimension", axis),
    })
}

/// A start and an end along each axis, often the whole of it.
fn ranges(w: &Writer, x: Value) -> Vec<[usize; 2]> {
    let range = |size: usize| {
        let start = w.pick(&[0, 0, 1.min(size - 1), w.below(size)]);
        [start, w.pick(&[size, size, w.between(start + 1, size)])]
    };
    w.shape(x).into_iter().map(range).collect()
}

fn slice(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let (starts, ends): (Vec<_>, Vec<_>) = ranges(w, x).into_iter().map(|[start, end]| (start, end)).unzip();
    let strides = w.shape(x).into_iter().map(|size| w.stride(size)).collect_vec();
    Some(match name.contains("dynamic") {
        true => moved(&[x, w.ints(&starts), w.ints(&ends), w.ints(&strides)]),
        false => moved(&[x]).list("start_indices", &starts).list("limit_indices", &ends).list("strides", &strides),
    })
}

/// Ranges may run backwards, count from the end or lie outside, and there may be fewer of them than axes.
fn strided_slice(w: &mut Writer, x: Value, _: &str) -> Option<Draft> {
    let (mut lists, mut masks) = ([vec![], vec![], vec![]], [0_usize; 5]);
    let [whole_start, whole_end, ellipsis, new_axis, shrink] = [0, 1, 2, 3, 4];
    let count = if w.one_in(4) { w.between(1, w.rank(x)) } else { w.rank(x) };
    let skipped = w.below(4 * count);
    for (axis, ([start, end], size)) in ranges(w, x).into_iter().zip(w.shape(x)).enumerate().take(count) {
        let (step, [start, end, size]) = (w.stride(size) as i64, [start, end, size].map(|number| number as i64));
        let spell = |index: i64| w.pick(&[index, index, index - size, if index >= size { size + 3 } else { index }]);
        let mut entry = if w.one_in(4) { [spell(end - 1), start - 1 - size, -step] } else { [start, end, step] };
        if entry[2] > 0 {
            entry = [spell(start), if end < size { spell(end) } else { w.pick(&[end, end + 3]) }, step];
        }
        let mask = match w.below(12) {
            _ if axis == skipped => Some(ellipsis),
            0..=1 => Some(whole_start),
            2..=3 => Some(whole_end),
            4 => Some(shrink),
            5 if axis + 1 == count => Some(new_axis),
            _ => None,
        };
        if mask == Some(shrink) {
            entry = [spell(start), start + 1, 1];
        }
        mask.into_iter().for_each(|mask| masks[mask] |= 1 << axis);
        lists.iter_mut().zip(entry).for_each(|(list, number)| list.push(number));
    }
    let [begins, ends, steps] = lists.map(|list| w.ints(&list));
    let names = ["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"];
    let draft =
        names.into_iter().zip(masks).fold(moved(&[x, begins, ends, steps]), |d, (name, mask)| d.int(name, mask));
    Some(draft.when(w.dialect == Tfl, |draft| draft.flag("offset", false)))
}

/// Often only around the middle axes, as before a convolution.
fn padding(w: &Writer, x: Value) -> Vec<[i64; 2]> {
    let (rank, is_spatial) = (w.rank(x), w.rank(x) > 2 && w.coin());
    amounts(rank, |axis| if is_spatial && (axis == 0 || axis + 1 == rank) { 0 } else { w.pick(&[0, 1, 1, 0, 2, 3]) })
}

/// Padding may be negative, and may go between the elements.
fn pad(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let (cuts, spreads) = (w.coin(), w.one_in(3));
    let edges =
        padding(w, x).into_iter().map(|pair| pair.map(|amount| if cuts && w.coin() { -amount } else { amount }));
    let (low, high): (Vec<_>, Vec<_>) = edges.map(|[low, high]| (low, high)).unzip();
    let between = (0..w.rank(x)).map(|_| if spreads { w.below(3) } else { 0 }).collect_vec();
    let value = if w.coin() { w.splat(&w.cell(x), 0.0) } else { w.like(x, &[])? };
    Some(match name.contains("dynamic") {
        true => moved(&[x, value, w.ints(&low), w.ints(&high), w.ints(&between)]),
        false => moved(&[x, value])
            .list("edge_padding_low", &low)
            .list("edge_padding_high", &high)
            .list("interior_padding", &between),
    })
}
