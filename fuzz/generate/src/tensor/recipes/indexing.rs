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
        let shape = w.shape(x);
        let axis = w.axis(x);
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
    .least_rank(1)
    .common(),
    recipe(Index, "tf.Gather", |w, x, _| Some(moved(&[x, w.indices(&batch_shape(w), &Domain::below(w.shape(x)[0]))?])))
        .least_rank(1),
    recipe(Index, "tfl.embedding_lookup", |w, x, _| {
        Some(moved(&[w.indices(&[w.small_size()], &Domain::below(w.shape(x)[0]))?, x]))
    })
    .least_rank(2),
    recipe(Index, "tf.GatherNd tfl.gather_nd", |w, x, _| {
        let sizes = w.shape(x)[..w.between(1, w.rank(x))].to_vec();
        Some(moved(&[x, w.indices(&[batch_shape(w), vec![sizes.len()]].concat(), &Domain::Indices(sizes))?]))
    })
    .least_rank(1),
    recipe(Index, "tf.ScatterNd tfl.scatter_nd", |w, x, _| {
        let shape = w.shape(x);
        let sizes = (0..w.between(1, 2)).map(|_| w.small_size()).collect_vec();
        let indices = w.indices(&[shape[0], sizes.len()], &Domain::Indices(sizes.clone()))?;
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
            let places = if name.ends_with("Update") { Domain::DistinctIndices } else { Domain::Indices };
            let indices = w.indices(&[count, sizes.len()], &places(sizes.into()))?;
            Some(moved(&[x, indices, w.like(x, &[&[count], slice].concat())?]))
        },
    )
    .least_rank(1),
    recipe(Index, "tf.SparseToDense tfl.sparse_to_dense", |w, x, _| {
        let count = w.shape(x)[0];
        let sizes = w.shuffled([count + w.below(3), w.small_size()].into_iter().take(w.between(1, 2)));
        let indices = w.indices(&[count, sizes.len()], &Domain::DistinctIndices(sizes.clone()))?;
        Some(moved(&[indices, w.ints(&sizes), x, w.like(x, &[])?]))
    })
    .rank(1),
    recipe(Index, "tf.DynamicStitch tf.ParallelDynamicStitch", |w, x, _| {
        let shape = w.shape(x);
        let more = w.small_size();
        let order = w.shuffled(0..Some(shape[0] + more).filter(|&count| count < 200)?);
        let other = w.like(x, &super::resized(&shape, 0, more))?;
        Some(moved(&[w.i32s(&order[more..]), w.i32s(&order[..more]), x, other]))
    })
    .ranks(1, 3),
    recipe(Index, "tf.OneHot tfl.one_hot", |w, x, _| {
        let shape = w.shape(x);
        let depth = w.small_size();
        let operands =
            [w.indices(&shape, &Domain::UncheckedIndex(depth))?, w.i32(depth), w.like(x, &[])?, w.like(x, &[])?];
        Some(moved(&operands).int("axis", w.between(0, shape.len() + 1) as i64 - 1))
    })
    .ranks(0, 3),
    // The elements decide the shape of these two results, so they are constants.
    recipe(Index, "tf.Where tfl.where", |w, x, _| {
        Some(moved(&[w.constant(&w.ty(x), &Domain::Whole(0, 1))]).with_element(I64))
    })
    .least_rank(1),
    recipe(Index, "tf.Unique tfl.unique", |w, x, _| {
        Some(moved(&[w.constant(&w.ty(x), &Domain::Whole(-3, 3))]).and(w.swarm.index))
    })
    .rank(1),
    recipe(Index, "tf.ReverseSequence tfl.reverse_sequence", |w, x, _| {
        let shape = w.shape(x);
        let axes = w.shuffled(0..w.rank(x));
        let lengths = w.indices(&[shape[axes[0]]], &Domain::below(shape[axes[1]] + 1))?;
        Some(moved(&[x, lengths]).int("batch_dim", axes[0]).int("seq_dim", axes[1]))
    })
    .least_rank(2),
    recipe(Index, "hlo.dynamic_slice tf.XlaDynamicSlice", |w, x, _| {
        let operands = [vec![x], starts(w, x)?].concat();
        let sizes = block(w, x);
        Some(match w.dialect {
            Dialect::Stablehlo => moved(&operands).list("slice_sizes", &sizes),
            _ => moved(&[operands, vec![w.ints(&sizes)]].concat()),
        })
    })
    .least_rank(1)
    .common(),
    recipe(Index, "hlo.dynamic_update_slice tf.XlaDynamicUpdateSlice tfl.dynamic_update_slice", |w, x, _| {
        Some(moved(&[vec![x, w.like(x, &block(w, x))?], starts(w, x)?].concat()))
    })
    .least_rank(1)
    .common(),
    recipe(Index, "hlo.gather", gather).least_rank(1).common(),
    recipe(Index, "hlo.dynamic_gather", gather).least_rank(1),
    recipe(Index, "hlo.scatter", scatter).least_rank(1).common(),
    recipe(Index, "tf.MatrixBandPart", |w, x, _| {
        let shape = w.shape(x);
        let rank = w.rank(x);
        let [below, above] = [2, 1].map(|back| w.indices(&[], &Domain::Whole(-1, shape[rank - back] as i64)));
        Some(moved(&[x, below?, above?]))
    })
    .least_rank(2),
    recipe(Index, "tf.MatrixDiag tfl.matrix_diag", |_, x, _| Some(moved(&[x]))).ranks(1, 3),
    recipe(Index, "tf.MatrixDiagV2 tf.MatrixDiagV3", |w, x, name| {
        let low = w.below(5) as i64 - 2;
        let diagonals = if w.rank(x) > 1 && w.coin() { w.shape(x)[w.rank(x) - 2] as i64 } else { 1 };
        let operands = [x, w.i32s(&[low, low + diagonals - 1]), w.i32(-1), w.i32(-1), w.like(x, &[])?];
        Some(aligned(w, moved(&operands), name))
    })
    .ranks(1, 3),
    recipe(Index, "tf.MatrixDiagPartV2 tf.MatrixDiagPartV3", |w, x, name| {
        let Band { low, high, .. } = band(w, x);
        let operands = [x, w.i32s(&[low, high]), w.like(x, &[])?];
        Some(aligned(w, moved(&operands), name))
    })
    .least_rank(2),
    recipe(Index, "tf.MatrixSetDiagV2 tf.MatrixSetDiagV3", |w, x, name| {
        let Band { low, high, packed } = band(w, x);
        let operands = [x, w.like(x, &packed)?, w.i32s(&[low, high])];
        Some(aligned(w, moved(&operands), name))
    })
    .least_rank(2),
    recipe(Index, "tf.MatrixSetDiag tfl.matrix_set_diag", |w, x, _| {
        let shape = w.shape(x);
        let rank = w.rank(x);
        Some(moved(&[x, w.like(x, &[&shape[..rank - 2], &[shape[rank - 2].min(shape[rank - 1])]].concat())?]))
    })
    .least_rank(2),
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
    if w.one_in(4) { w.pick(&others) } else { w.swarm.index }
}

/// Where a block starts: a scalar for each axis, or one vector.
fn starts(w: &mut Writer, x: Value) -> Option<Vec<Value>> {
    if w.dialect != Dialect::Stablehlo {
        return Some(vec![w.indices(&[w.rank(x)], &Domain::UncheckedIndex(w.shape(x)[0]))?]);
    }
    let ty = Type::tensor(&[], index_type(w));
    w.shape(x).into_iter().map(|size| w.operand(&ty, &Domain::UncheckedIndex(size))).collect()
}

/// What a gather and a scatter have in common.
struct Windows {
    indices: Value,
    /// The size of a window along each axis of the operand.
    sizes: Vec<usize>,
    /// The shape of what is gathered or scattered.
    shape: Vec<usize>,
    /// The axes of that which run along a window.
    window_axes: Vec<usize>,
    /// The axes of the operand along which a window has one element, and no axis.
    collapsed: Vec<usize>,
    /// The axes of the operand and of the indices that go together.
    operand_batching: Vec<usize>,
    indices_batching: Vec<usize>,
    /// The axis of the operand for each component of an index.
    indexed: Vec<usize>,
    vector_axis: usize,
}

impl Windows {
    fn new(w: &mut Writer, x: Value) -> Option<Windows> {
        let own = w.shape(x);
        let mut sizes = block(w, x);
        let mut batch = batch_shape(w);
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
        let indices = w.operand(&ty, &Domain::UncheckedIndex(own[indexed[0]]))?;
        let indices_batching = paired.iter().map(|_| batch.len() - usize::from(vector_axis == batch.len())).collect();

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
            window_axes,
            collapsed,
            operand_batching: paired.into(),
            indices_batching,
            indexed,
            vector_axis,
        })
    }

    /// The attribute of dimension numbers, with these lists of axes.
    fn dimension_numbers(&self, kind: &str, lists: &[(&str, &Vec<usize>)]) -> String {
        let lists = lists.iter().filter(|(_, list)| !list.is_empty());
        let fields = lists.map(|(name, list)| format!("{name} = {list:?}, ")).join("");
        format!("#stablehlo.{kind}<{fields}index_vector_dim = {}>", self.vector_axis)
    }
}

fn gather(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let windows = Windows::new(w, x)?;
    let lists = [
        ("offset_dims", &windows.window_axes),
        ("collapsed_slice_dims", &windows.collapsed),
        ("operand_batching_dims", &windows.operand_batching),
        ("start_indices_batching_dims", &windows.indices_batching),
        ("start_index_map", &windows.indexed),
    ];
    let draft = match name.contains("dynamic") {
        true => moved(&[x, windows.indices, w.ints(&windows.sizes)]),
        false => moved(&[x, windows.indices]).list("slice_sizes", &windows.sizes),
    };
    Some(draft.special("dimension_numbers", windows.dimension_numbers("gather", &lists)))
}

fn scatter(w: &mut Writer, x: Value, _: &str) -> Option<Draft> {
    let windows = Windows::new(w, x)?;
    let lists = [
        ("update_window_dims", &windows.window_axes),
        ("inserted_window_dims", &windows.collapsed),
        ("input_batching_dims", &windows.operand_batching),
        ("scatter_indices_batching_dims", &windows.indices_batching),
        ("scatter_dims_to_operand_dims", &windows.indexed),
    ];
    let draft = moved(&[x, windows.indices, w.like(x, &windows.shape)?]);
    let region = match w.one_in(4) {
        true => w.on_scalars(&[w.scalar_type(x), w.scalar_type(x)], |_, pair| Some(vec![pair[1]]))?,
        false => w.combiner(x, w.monoid(x).op)?,
    };
    Some(draft.special("scatter_dimension_numbers", windows.dimension_numbers("scatter", &lists)).region(region))
}

/// The lowest and the highest of some diagonals, and the shape that holds them.
struct Band {
    low: i64,
    high: i64,
    packed: Vec<usize>,
}

fn band(w: &Writer, x: Value) -> Band {
    let shape = w.shape(x);
    let rank = w.rank(x);
    let (rows, columns) = (shape[rank - 2] as i64, shape[rank - 1] as i64);
    let [a, b] = [(); 2].map(|()| (w.below(7) as i64 - 3).clamp(1 - rows, columns - 1));
    let (low, high) = (a.min(b), a.max(b));
    let packed = [(high - low + 1) as usize, (rows + high.min(0)).min(columns - low.max(0)) as usize];
    Band { low, high, packed: [&shape[..rank - 2], &packed[usize::from(low == high)..]].concat() }
}

fn aligned(w: &Writer, draft: Draft, name: &str) -> Draft {
    let align = w.pick(&["RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"]);
    draft.when(name.ends_with("V3"), |draft| draft.text("align", align))
}
