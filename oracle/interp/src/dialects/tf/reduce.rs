//! Reductions along axes, running totals, searches and segments.

use crate::dialects::{Call, TensorOp, many, op};
use crate::tensor::{Fold, NOWHERE, Padding, Result, Stop, Tensor, each, product, require, sizes};
use itertools::Itertools;
use lockstep_ir::{Element, Trap};

pub const OPS: &[TensorOp] = &[
    op("tf.Sum tfl.sum", "N i -> N", |c| reduce(c, Fold::Add)).lax("tfl.sum"),
    op("tf.Prod tfl.reduce_prod", "N i -> N", |c| reduce(c, Fold::Mul)).lax("tfl.reduce_prod"),
    op("tf.Max tfl.reduce_max", "O i -> O", |c| reduce(c, Fold::Max)).lax("tfl.reduce_max").moves(),
    op("tf.Min tfl.reduce_min", "O i -> O", |c| reduce(c, Fold::Min)).moves(),
    op("tf.All tfl.reduce_all", "B i -> B", |c| reduce(c, Fold::And)).lax("tfl.reduce_all"),
    op("tf.Any tfl.reduce_any", "B i -> B", |c| reduce(c, Fold::Or)).lax("tfl.reduce_any"),
    op("tf.Mean", "N i -> N", |c| c.x(0)?.mean(&axes(c)?, c.flag("keep_dims"))),
    op("tf.ArgMax tfl.arg_max", "O i -> i", |c| search(c, Fold::Max)).lax("tfl.arg_max"),
    op("tf.ArgMin tfl.arg_min", "O i -> i", |c| search(c, Fold::Min)),
    op("tf.Cumsum tfl.cumsum", "N i -> N", |c| running(c, Fold::Add)),
    op("tf.Cumprod", "N i -> N", |c| running(c, Fold::Mul)),
    many("tf.TopKV2 tfl.topk_v2", "O i -> O i", |c| {
        let top = c.x(0)?.top(sizes(&[c.x(1)?.index()?])?[0], c.declared(1).element())?;
        Ok(if c.int_or("sorted", 1)? == 0 { top.iter().map(Tensor::left_open).collect() } else { top })
    })
    .moves(),
    op("tf.UnsortedSegmentSum tfl.unsorted_segment_sum", "N i i -> N", |c| segments(c, Fold::Add, c.x(2)?.index()?)),
    op("tf.UnsortedSegmentProd tfl.unsorted_segment_prod", "N i i -> N", |c| segments(c, Fold::Mul, c.x(2)?.index()?)),
    op("tf.UnsortedSegmentMax tfl.unsorted_segment_max", "O i i -> O", |c| segments(c, Fold::Max, c.x(2)?.index()?)),
    op("tf.UnsortedSegmentMin tfl.unsorted_segment_min", "O i i -> O", |c| segments(c, Fold::Min, c.x(2)?.index()?)),
    op("tf.SegmentSum tfl.segment_sum", "N i -> N", |c| {
        let ids = c.indices(1)?;
        require!(ids.is_sorted() && ids.first().is_none_or(|&first| first >= 0), "segments in order from 0 on");
        segments(c, Fold::Add, ids.last().map_or(0, |last| last + 1))
    }),
];

/// LiteRT lets an axis be named twice, and TensorFlow does not.
pub fn axes(c: &Call) -> Result<Vec<usize>> {
    let axes = each(c.indices(1)?, |axis| c.x(0)?.axis(axis))?;
    require!(c.op.dialect() == "tfl" || axes.iter().all_unique(), "each axis at most once");
    Ok(axes.into_iter().unique().collect())
}

fn reduce(c: &Call, fold: Fold) -> Result<Tensor> {
    c.x(0)?.reduce(fold, &axes(c)?, c.flag("keep_dims"))
}

/// The first index of the extreme. Nothing says where NaN ranks.
fn search(c: &Call, fold: Fold) -> Result<Tensor> {
    let x = c.x(0)?;
    let axis = c.x(0)?.axis(c.x(1)?.index()?)?;
    require!(x.shape()[axis] > 0, "elements along axis {axis}");
    let is_extreme = x.eq(x.reduce(fold, &[axis], true)?)?;
    let first = is_extreme.select(&x.iota(axis, Element::Int(64))?, (x.shape()[axis] - 1) as f64)?.reduce(
        Fold::Min,
        &[axis],
        false,
    )?;
    let has_nan = if x.element().is_float() {
        x.classify("math.isnan")?.reduce(Fold::Or, &[axis], false)?
    } else {
        return first.convert(c.element()?);
    };
    first.convert(c.element()?)?.left_open_where(&has_nan)
}

fn running(c: &Call, fold: Fold) -> Result<Tensor> {
    let x = c.x(0)?;
    let axis = c.x(0)?.axis(c.x(1)?.index()?)?;
    let reversed: &[usize] = if c.flag("reverse") { &[axis] } else { &[] };
    let shift = (0..x.rank())
        .map(|at| if at == axis && c.flag("exclusive") { Padding::edges(1, -1) } else { Padding::default() })
        .collect_vec();
    x.reverse(reversed)?.pad(&fold.identity(x)?, &shift)?.scan(fold, axis)?.reverse(reversed)
}

/// A negative id drops its slice. An empty segment of a maximum or a minimum has the last finite number.
fn segments(c: &Call, fold: Fold, count: i64) -> Result<Tensor> {
    let x = c.x(0)?;
    let ids = c.x(1)?;
    require!(x.shape().starts_with(ids.shape()), "ids for the leading axes");
    let slice = &x.shape()[ids.rank()..];
    let start = fold.identity(x)?;
    let start = x
        .element()
        .float()
        .map_or(Ok(start.clone()), |format| start.clamp(-format.max_finite(), format.max_finite()))?;
    start.broadcast(&[&sizes(&[count])?, slice].concat())?.scatter(fold, x, || {
        let ids = ids.indices()?;
        let length = product(slice);
        if ids.iter().any(|&id| id >= count) {
            return Err(Stop::Trap(Trap::OutOfBounds));
        }
        Ok(ids
            .into_iter()
            .flat_map(|id| (0..length).map(move |at| if id < 0 { NOWHERE } else { id as usize * length + at }))
            .collect())
    })
}
