//! Ops that cut and pad tensors, and that move blocks of them between axes.

use super::Kind::Move;
use super::{Recipe, amounts, recipe};
use crate::tensor::dialect::Dialect::{Tf, Tfl};
use crate::tensor::draft::{Draft, moved};
use crate::tensor::writer::Writer;
use itertools::Itertools;
use lockstep_ir::Value;
use std::ops::Range;

pub const RECIPES: &[Recipe] = &[
    recipe(Move, "tf.Slice tfl.slice", |w, x, _| {
        let size = |(range, whole): (&Range<usize>, usize)| {
            if range.end == whole && w.coin() { -1 } else { range.len() as i64 }
        };
        let ranges = ranges(w, x);
        let sizes = ranges.iter().zip(w.shape(x)).map(size).collect_vec();
        Some(moved(&[x, w.ints(&ranges.iter().map(|range| range.start).collect_vec()), w.ints(&sizes)]))
    })
    .least_rank(1)
    .common(),
    recipe(Move, "hlo.slice", slice).least_rank(1).common(),
    recipe(Move, "hlo.real_dynamic_slice", slice).least_rank(1),
    recipe(Move, "tf.StridedSlice tfl.strided_slice", strided_slice).least_rank(1).common(),
    recipe(Move, "tf.Pad tfl.pad", |w, x, _| Some(moved(&[x, w.pairs(&padding(w, x))]))).least_rank(1).common(),
    recipe(Move, "tf.PadV2 tfl.padv2", |w, x, _| Some(moved(&[x, w.pairs(&padding(w, x)), w.like(x, &[])?])))
        .least_rank(1),
    recipe(Move, "tf.MirrorPad tfl.mirror_pad", |w, x, _| {
        let (mode, edge) = w.pick(&[("REFLECT", 1), ("SYMMETRIC", 0)]);
        let amount = |axis: usize| w.between(0, (w.shape(x)[axis] - edge).min(4)) as i64;
        let draft = moved(&[x, w.pairs(&amounts(w.rank(x), amount))]);
        Some(match w.dialect {
            Tf => draft.text("mode", mode),
            _ => draft.special("mode", format!("#tfl<mirror_pad_attr {mode}>")),
        })
    })
    .least_rank(1),
    recipe(Move, "hlo.pad", pad).least_rank(1).common(),
    recipe(Move, "hlo.dynamic_pad", pad).least_rank(1),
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
];

/// A start and an end along each axis, often the whole of it.
fn ranges(w: &Writer, x: Value) -> Vec<Range<usize>> {
    let range = |size: usize| {
        let start = w.pick(&[0, 0, 1.min(size - 1), w.below(size)]);
        start..w.pick(&[size, size, w.between(start + 1, size)])
    };
    w.shape(x).into_iter().map(range).collect()
}

fn slice(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let (starts, ends): (Vec<_>, Vec<_>) = ranges(w, x).into_iter().map(|range| (range.start, range.end)).unzip();
    let strides = w.shape(x).into_iter().map(|size| w.stride(size)).collect_vec();
    Some(match name.contains("dynamic") {
        true => moved(&[x, w.ints(&starts), w.ints(&ends), w.ints(&strides)]),
        false => moved(&[x]).list("start_indices", &starts).list("limit_indices", &ends).list("strides", &strides),
    })
}

/// What a strided slice takes along one axis.
struct Span {
    begin: i64,
    end: i64,
    step: i64,
}

/// The ways in which a strided slice can treat an axis apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mask {
    Begin,
    End,
    Ellipsis,
    NewAxis,
    Shrink,
}

const MASKS: [(Mask, &str); 5] = [
    (Mask::Begin, "begin_mask"),
    (Mask::End, "end_mask"),
    (Mask::Ellipsis, "ellipsis_mask"),
    (Mask::NewAxis, "new_axis_mask"),
    (Mask::Shrink, "shrink_axis_mask"),
];

/// Ranges may run backwards, count from the end or lie outside, and there may be fewer of them than axes.
fn strided_slice(w: &mut Writer, x: Value, _: &str) -> Option<Draft> {
    let mut spans = Vec::new();
    let mut masks = Vec::new();
    let count = if w.one_in(4) { w.between(1, w.rank(x)) } else { w.rank(x) };
    let skipped = w.below(4 * count);
    for (axis, (range, size)) in ranges(w, x).into_iter().zip(w.shape(x)).enumerate().take(count) {
        let step = w.stride(size) as i64;
        let [start, end, size] = [range.start, range.end, size].map(|number| number as i64);
        let spell = |index: i64| w.pick(&[index, index, index - size, if index >= size { size + 3 } else { index }]);
        let span = if w.one_in(4) {
            Span { begin: spell(end - 1), end: start - 1 - size, step: -step }
        } else {
            Span { begin: spell(start), end: if end < size { spell(end) } else { w.pick(&[end, end + 3]) }, step }
        };
        let mask = match w.below(12) {
            _ if axis == skipped => Some(Mask::Ellipsis),
            0..=1 => Some(Mask::Begin),
            2..=3 => Some(Mask::End),
            4 => Some(Mask::Shrink),
            5 if axis + 1 == count => Some(Mask::NewAxis),
            _ => None,
        };
        spans.push(if mask == Some(Mask::Shrink) {
            Span { begin: spell(start), end: start + 1, step: 1 }
        } else {
            span
        });
        masks.push(mask);
    }
    let mut list = |read: fn(&Span) -> i64| w.ints(&spans.iter().map(read).collect_vec());
    let mut draft = moved(&[x, list(|span| span.begin), list(|span| span.end), list(|span| span.step)]);
    for (mask, name) in MASKS {
        let bits: usize = masks.iter().positions(|&own| own == Some(mask)).map(|axis| 1 << axis).sum();
        draft = draft.int(name, bits);
    }
    Some(draft.when(w.dialect == Tfl, |draft| draft.flag("offset", false)))
}

/// Often only around the middle axes, as before a convolution.
fn padding(w: &Writer, x: Value) -> Vec<[i64; 2]> {
    let rank = w.rank(x);
    let is_spatial = w.rank(x) > 2 && w.coin();
    amounts(rank, |axis| if is_spatial && (axis == 0 || axis + 1 == rank) { 0 } else { w.pick(&[0, 1, 1, 0, 2, 3]) })
}

/// Padding may be negative, and may go between the elements.
fn pad(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let cuts = w.coin();
    let spreads = w.one_in(3);
    let edges =
        padding(w, x).into_iter().map(|pair| pair.map(|amount| if cuts && w.coin() { -amount } else { amount }));
    let (low, high): (Vec<_>, Vec<_>) = edges.map(|[low, high]| (low, high)).unzip();
    let between = (0..w.rank(x)).map(|_| if spreads { w.below(3) } else { 0 }).collect_vec();
    let value = if w.coin() { w.splat(&w.scalar_type(x), 0.0) } else { w.like(x, &[])? };
    Some(match name.contains("dynamic") {
        true => moved(&[x, value, w.ints(&low), w.ints(&high), w.ints(&between)]),
        false => moved(&[x, value])
            .list("edge_padding_low", &low)
            .list("edge_padding_high", &high)
            .list("interior_padding", &between),
    })
}
