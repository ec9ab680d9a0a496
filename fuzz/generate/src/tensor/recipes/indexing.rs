//! Ops that find elements by tensors of indices. Those that define an index out of range are given some.

use super::Kind::Index;
use super::{Recipe, recipe};
use crate::tensor::cell::I64;
use crate::tensor::dialect::Dialect;
use crate::tensor::draft::{Draft, moved};
use crate::tensor::values::Domain;
use crate::tensor::writer::Writer;
use itertools::Itertools;
use lockstep_ir::{Element, Type, Value};

pub const RECIPES: &[Recipe] = &[
    recipe(Index, "tf.GatherV2 tfl.gather", |w, x, name| {
        let (shape, axis) = (w.shape(x), w.axis(x));
        let batch = if w.one_in(3) { w.between(0, axis) } else { 0 };
        let indices = w.indices(&[&shape[..batch], &batch_shape(w)].concat(), &Domain::below(shape[axis]))?;
        let axis = w.either_end(axis, shape.len());
        let draft = if name == "tfl.gather" {
            moved(&[x, indices]).int("axis", axis)
        } else {
            moved(&[x, indices, w.int(axis)])
        };
        Some(draft.int("batch_dims", batch))
    })
    .ranks(1, 4)
    .common(),
    recipe(Index, "tf.Gather", |w, x, _| Some(moved(&[x, w.indices(&batch_shape(w), &Domain::below(w.shape(x)[0]))?])))
        .ranks(1, 4),
    recipe(Index, "tfl.embedding_lookup", |w, x, _| {
        Some(moved(&[w.indices(&[w.small_size()], &Domain::below(w.shape(x)[0]))?, x]))
    })
    .ranks(2, 4),
    recipe(Index, "tf.GatherNd tfl.gather_nd", |w, x, _| {
        let sizes = w.shape(x)[..w.between(1, w.rank(x))].to_vec();
        Some(moved(&[x, w.indices(&[batch_shape(w), vec![sizes.len()]].concat(), &Domain::Places(sizes))?]))
    })
    .ranks(1, 4),
    recipe(Index, "tf.ScatterNd tfl.scatter_nd", |w, x, _| {
        let (shape, sizes) = (w.shape(x), (0..w.between(1, 2)).map(|_| w.small_size()).collect_vec());
        let indices = w.indices(&[shape[0], sizes.len()], &Domain::Places(sizes.clone()))?;
        Some(moved(&[indices, x, w.ints(&[&sizes, &shape[1..]].concat())]))
    })
    .ranks(1, 3),
    recipe(
        Index,
        "tf.TensorScatterUpdate tf.TensorScatterAdd tf.TensorScatterMax tf.TensorScatterMin",
        |w, x, name| {
            let shape = w.shape(x);
            let (sizes, slice) = shape.split_at(w.between(1, shape.len()));
            let count = w.small_size().min(sizes.iter().product());
            let places = if name.ends_with("Update") { Domain::DistinctPlaces } else { Domain::Places };
            let indices = w.indices(&[count, sizes.len()], &places(sizes.into()))?;
            Some(moved(&[x, indices, w.like(x, &[&[count], slice].concat())?]))
        },
    )
    .ranks(1, 4),
    recipe(Index, "tf.SparseToDense tfl.sparse_to_dense", |w, x, _| {
        let count = w.shape(x)[0];
        let sizes = w.shuffled([count + w.below(3), w.small_size()].into_iter().take(w.between(1, 2)));
        let indices = w.indices(&[count, sizes.len()], &Domain::DistinctPlaces(sizes.clone()))?;
        Some(moved(&[indices, w.ints(&sizes), x, w.like(x, &[])?]))
    })
    .rank(1),
    recipe(Index, "tf.DynamicStitch tf.ParallelDynamicStitch", |w, x, _| {
        let (shape, more) = (w.shape(x), w.small_size());
        let order = w.shuffled(0..Some(shape[0] + more).filter(|&count| count < 200)?);
        let other = w.like(x, &super::resized(&shape, 0, more))?;
        Some(moved(&[w.i32s(&order[more..]), w.i32s(&order[..more]), x, other]))
    })
    .ranks(1, 3),
    recipe(Index, "tf.OneHot tfl.one_hot", |w, x, _| {
        let (shape, depth) = (w.shape(x), w.small_size());
        let operands = [w.indices(&shape, &Domain::Stray(depth))?, w.i32(depth), w.like(x, &[])?, w.like(x, &[])?];
        Some(moved(&operands).int("axis", w.between(0, shape.len() + 1) as i64 - 1))
    })
    .ranks(0, 3),
    // The elements decide the shape of these two results, so they are constants.
    recipe(Index, "tf.Where tfl.where", |w, x, _| {
        Some(moved(&[w.constant(&w.ty(x), &Domain::Whole(0, 1))]).giving(I64))
    })
    .ranks(1, 4),
    recipe(Index, "tf.Unique tfl.unique", |w, x, _| {
        Some(moved(&[w.constant(&w.ty(x), &Domain::Whole(-3, 3))]).and(w.habits.index))
    })
    .rank(1),
    recipe(Index, "tf.ReverseSequence tfl.reverse_sequence", |w, x, _| {
        let (shape, axes) = (w.shape(x), w.shuffled(0..w.rank(x)));
        let lengths = w.indices(&[shape[axes[0]]], &Domain::below(shape[axes[1]] + 1))?;
        Some(moved(&[x, lengths]).int("batch_dim", axes[0]).int("seq_dim", axes[1]))
    })
    .ranks(2, 4),
    recipe(Index, "hlo.dynamic_slice tf.XlaDynamicSlice", |w, x, _| {
        let (operands, sizes) = ([vec![x], starts(w, x)?].concat(), block(w, x));
        Some(match w.dialect {
            Dialect::Stablehlo => moved(&operands).list("slice_sizes", &sizes),
            _ => moved(&[operands, vec![w.ints(&sizes)]].concat()),
        })
    })
    .ranks(1, 4)
    .common(),
    recipe(Index, "hlo.dynamic_update_slice tf.XlaDynamicUpdateSlice tfl.dynamic_update_slice", |w, x, _| {
        Some(moved(&[vec![x, w.like(x, &block(w, x))?], starts(w, x)?].concat()))
    })
    .ranks(1, 4)
    .common(),
    recipe(Index, "hlo.gather", gather).ranks(1, 4).common(),
    recipe(Index, "hlo.dynamic_gather", gather).ranks(1, 4),
    recipe(Index, "hlo.scatter", scatter).ranks(1, 4).common(),
    recipe(Index, "tf.MatrixBandPart", |w, x, _| {
        let (shape, rank) = (w.shape(x), w.rank(x));
        let [below, above] = [2, 1].map(|back| w.indices(&[], &Domain::Whole(-1, shape[rank - back] as i64)));
        Some(moved(&[x, below?, above?]))
    })
    .ranks(2, 4),
    recipe(Index, "tf.MatrixDiag tfl.matrix_diag", |_, x, _| Some(moved(&[x]))).ranks(1, 3),
    recipe(Index, "tf.MatrixDiagV2 tf.MatrixDiagV3", |w, x, name| {
        let low = w.below(5) as i64 - 2;
        let diagonals = if w.rank(x) > 1 && w.coin() { w.shape(x)[w.rank(x) - 2] as i64 } else { 1 };
        let operands = [x, w.i32s(&[low, low + diagonals - 1]), w.i32(-1), w.i32(-1), w.like(x, &[])?];
        Some(aligned(w, moved(&operands), name))
    })
    .ranks(1, 3),
    recipe(Index, "tf.MatrixDiagPartV2 tf.MatrixDiagPartV3", |w, x, name| {
        let operands = [x, w.i32s(&band(w, x).0), w.like(x, &[])?];
        Some(aligned(w, moved(&operands), name))
    })
    .ranks(2, 4),
    recipe(Index, "tf.MatrixSetDiagV2 tf.MatrixSetDiagV3", |w, x, name| {
        let (band, packed) = band(w, x);
        let operands = [x, w.like(x, &packed)?, w.i32s(&band)];
        Some(aligned(w, moved(&operands), name))
    })
    .ranks(2, 4),
    recipe(Index, "tf.MatrixSetDiag tfl.matrix_set_diag", |w, x, _| {
        let (shape, rank) = (w.shape(x), w.rank(x));
        Some(moved(&[x, w.like(x, &[&shape[..rank - 2], &[shape[rank - 2].min(shape[rank - 1])]].concat())?]))
    })
    .ranks(2, 4),
    recipe(Index, "tf.DiagPart", |w, x, _| Some(moved(&[w.like(x, &w.shape(x).repeat(2))?]))).ranks(1, 2),
];

/// The shape of a batch of indices.
fn batch_shape(w: &Writer) -> Vec<usize> {
    (0..w.pick(&[1, 1, 0, 2])).map(|_| w.small_size()).collect()
}

/// The shape of a block inside `x`.
fn block(w: &Writer, x: Value) -> Vec<usize> {
    w.shape(x).into_iter().map(|size| w.pick(&[size, 1, w.between(1, size)])).collect()
}

/// `stablehlo` takes indices of any integer type.
fn index_type(w: &Writer) -> Element {
    let others = [Element::UInt(32), Element::Int(8), Element::UInt(8), Element::Int(16), Element::UInt(64)];
    if w.one_in(4) { w.pick(&others) } else { w.habits.index }
}

/// Where a block starts: a scalar for each axis, or one vector.
fn starts(w: &mut Writer, x: Value) -> Option<Vec<Value>> {
    if w.dialect != Dialect::Stablehlo {
        return Some(vec![w.indices(&[w.rank(x)], &Domain::Stray(w.shape(x)[0]))?]);
    }
    let ty = Type::tensor(&[], index_type(w));
    w.shape(x).into_iter().map(|size| w.operand(&ty, &Domain::Stray(size))).collect()
}

/// What a gather and a scatter have in common.
struct Windows {
    indices: Value,
    /// The size of a window along each axis of the operand.
    sizes: Vec<usize>,
    /// The shape of what is gathered or scattered.
    shape: Vec<usize>,
    /// The dimension numbers, in the order that both ops have them.
    numbers: [Vec<usize>; 5],
    vector_axis: usize,
}

impl Windows {
    fn new(w: &mut Writer, x: Value) -> Option<Windows> {
        let (own, mut sizes, mut batch) = (w.shape(x), block(w, x), batch_shape(w));
        let axes = w.shuffled(0..own.len());
        let (paired, free) = axes.split_at(usize::from(own.len() > 1 && w.one_in(5)));
        let indexed = free[..w.between(1, free.len())].to_vec();
        let collapsed = free.iter().copied().filter(|axis| indexed.contains(axis) && w.coin()).sorted().collect_vec();
        collapsed.iter().chain(paired).for_each(|&axis| sizes[axis] = 1);
        batch.extend(paired.iter().map(|&axis| own[axis]));

        let vector_axis = w.pick(&[batch.len(), w.between(0, batch.len())]);
        let is_implicit = indexed.len() == 1 && vector_axis == batch.len() && w.coin();
        let vector = &[indexed.len()][usize::from(is_implicit)..];
        let ty = Type::tensor(&[&batch[..vector_axis], vector, &batch[vector_axis..]].concat(), index_type(w));
        let indices = w.operand(&ty, &Domain::Stray(own[indexed[0]]))?;
        let pairs = paired.iter().map(|_| batch.len() - usize::from(vector_axis == batch.len())).collect();

        let kept = (0..own.len()).filter(|axis| !collapsed.contains(axis) && !paired.contains(axis)).collect_vec();
        let rank = batch.len() + kept.len();
        let order = if w.coin() { w.shuffled(0..rank) } else { (0..rank).collect() };
        let window_axes = order[batch.len()..].iter().copied().sorted().collect_vec();
        let mut shape = batch;
        window_axes.iter().zip(kept).for_each(|(&at, axis)| shape.insert(at, sizes[axis]));
        Some(Windows {
            indices,
            sizes,
            shape,
            numbers: [window_axes, collapsed, paired.into(), pairs, indexed],
            vector_axis,
        })
    }

    fn record(&self, kind: &str, names: [&str; 5]) -> String {
        let lists = names.iter().zip(&self.numbers).filter(|(_, list)| !list.is_empty());
        let fields = lists.map(|(name, list)| format!("{name} = {list:?}, ")).join("");
        format!("#stablehlo.{kind}<{fields}index_vector_dim = {}>", self.vector_axis)
    }
}

fn gather(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let windows = Windows::new(w, x)?;
    let names = [
        "offset_dims",
        "collapsed_slice_dims",
        "operand_batching_dims",
        "start_indices_batching_dims",
        "start_index_map",
    ];
    let draft = match name.contains("dynamic") {
        true => moved(&[x, windows.indices, w.ints(&windows.sizes)]),
        false => moved(&[x, windows.indices]).list("slice_sizes", &windows.sizes),
    };
    Some(draft.special("dimension_numbers", windows.record("gather", names)))
}

fn scatter(w: &mut Writer, x: Value, _: &str) -> Option<Draft> {
    let windows = Windows::new(w, x)?;
    let names = [
        "update_window_dims",
        "inserted_window_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
        "scatter_dims_to_operand_dims",
    ];
    let draft = moved(&[x, windows.indices, w.like(x, &windows.shape)?]);
    let region = match w.one_in(4) {
        true => w.on_scalars(&[w.cell(x), w.cell(x)], |_, pair| Some(vec![pair[1]]))?,
        false => w.combiner(x, w.fold(x).0)?,
    };
    Some(draft.special("scatter_dimension_numbers", windows.record("scatter", names)).region(region))
}

/// The lowest and the highest of some diagonals of `x`, and the shape that holds them.
fn band(w: &Writer, x: Value) -> ([i64; 2], Vec<usize>) {
    let (shape, rank) = (w.shape(x), w.rank(x));
    let (rows, columns) = (shape[rank - 2] as i64, shape[rank - 1] as i64);
    let [a, b] = [(); 2].map(|()| (w.below(7) as i64 - 3).clamp(1 - rows, columns - 1));
    let (low, high) = (a.min(b), a.max(b));
    let packed = [(high - low + 1) as usize, (rows + high.min(0)).min(columns - low.max(0)) as usize];
    ([low, high], [&shape[..rank - 2], &packed[usize::from(low == high)..]].concat())
}

fn aligned(w: &Writer, draft: Draft, name: &str) -> Draft {
    let align = w.pick(&["RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"]);
    draft.when(name.ends_with("V3"), |draft| draft.text("align", align))
}
