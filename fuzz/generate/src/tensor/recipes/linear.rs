//! Matrix products, and the solvers and transforms.

use super::Kind::Layer;
use super::layers::Parameters;
use super::{Recipe, recipe};
use crate::tensor::cell::{F32, I32, I64};
use crate::tensor::draft::{Draft, computed, moved};
use crate::tensor::values::{Domain, encode};
use crate::tensor::writer::Writer;
use itertools::Itertools;
use lockstep_ir::{Element, Float, Literal, Value};

pub const RECIPES: &[Recipe] = &[
    recipe(Layer, "tf.MatMul", |w, x, _| matrices(w, x, &[], "transpose_a", "transpose_b")).rank(2).common(),
    recipe(Layer, "tf.SparseMatMul", |w, x, _| {
        Some(matrices(w, x, &[], "transpose_a", "transpose_b")?.with_element(F32))
    })
    .rank(2),
    recipe(Layer, "tf.BatchMatMul tf.BatchMatMulV3", batch_product).least_rank(2),
    recipe(Layer, "tf.BatchMatMulV2 tfl.batch_matmul", batch_product).least_rank(2).common(),
    recipe(Layer, "tfl.fully_connected", |w, x, _| {
        let Parameters { weights, bias } = w.weights_and_bias(x, &[w.new_size(), w.shape(x)[w.rank(x) - 1]], 0)?;
        let bias = if w.one_in(3) { w.no_value(x)? } else { bias };
        Some(
            w.activated(computed(&[x, weights, bias]))
                .flag("keep_num_dims", w.coin())
                .text("weights_format", "DEFAULT"),
        )
    })
    .ranks(2, 4)
    .common(),
    recipe(Layer, "hlo.dot", |w, x, _| {
        let shape = [w.shape(x)[w.rank(x) - 1], w.new_size()];
        let y = w.weights(&w.ty(x).with_shape(&shape[..w.between(1, 2)]))?;
        Some(w.accumulated(x, computed(&[x, y])))
    })
    .ranks(1, 2),
    recipe(Layer, "hlo.dot_general", |w, x, _| {
        let Contraction { y, batch, summed } = Contraction::new(w, x)?;
        let lists = [("batching", batch), ("contracting", summed)].into_iter().filter(|(_, axes)| !axes.lhs.is_empty());
        let mut fields = lists.map(|(role, AxisPairs { lhs, rhs })| {
            format!("lhs_{role}_dimensions = {lhs:?}, rhs_{role}_dimensions = {rhs:?}")
        });
        let numbers = format!("#stablehlo.dot<{}>", fields.join(", "));
        Some(w.accumulated(x, computed(&[x, y]).special("dot_dimension_numbers", numbers)))
    })
    .least_rank(1)
    .common(),
    recipe(Layer, "chlo.ragged_dot", |w, x, _| {
        let shape = w.shape(x);
        let groups = w.small_size();
        let y = w.weights(&w.ty(x).with_shape(&[groups, shape[1], w.new_size()]))?;
        let lengths = w.indices(&[groups], &Domain::below(shape[0] / groups + 1))?;
        let numbers = "#chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], \
                       lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>";
        Some(computed(&[x, y, lengths]).special("ragged_dot_dimension_numbers", numbers.into()))
    })
    .rank(2),
    recipe(Layer, "tf.Einsum", einsum).least_rank(1),
    recipe(Layer, "hlo.cholesky", |w, x, _| Some(moved(&[dominant(w, x)?]).flag("lower", w.coin()))).rank(2),
    recipe(Layer, "hlo.triangular_solve", |w, x, _| {
        let form = format!("#stablehlo<transpose {}>", w.pick(&["NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"]));
        let draft = moved(&[dominant(w, x)?, x]).flag("left_side", true).flag("lower", w.coin());
        Some(draft.flag("unit_diagonal", w.coin()).special("transpose_a", form))
    })
    .rank(2),
    recipe(Layer, "tf.FFT tf.IFFT", |_, x, _| Some(moved(&[x]))).ranks(1, 3),
    recipe(Layer, "tf.RFFT tf.RFFT2D tfl.rfft2d", |w, x, name| {
        // The kernels do not pad, which the Python wrappers do for them.
        let sizes = &w.shape(x)[w.rank(x) - if name == "tf.RFFT" { 1 } else { 2 }..];
        let lengths = sizes.iter().map(|size| 1_usize << size.ilog2()).collect_vec();
        let format = w.element(x).float()?;
        Some(moved(&[x, w.i32s(&lengths)]).with_element(Element::Complex(format)))
    })
    .ranks(2, 3),
    recipe(Layer, "tf.IRFFT", |w, x, _| {
        let Element::Complex(format) = w.element(x) else { return None };
        Some(moved(&[x, w.i32s(&[2 * w.shape(x)[w.rank(x) - 1] - 1])]).with_element(Element::Float(format)))
    })
    .ranks(1, 3),
    recipe(Layer, "hlo.fft", |w, x, _| {
        let (kind, result) = match w.element(x) {
            Element::Float(format @ (Float::F32 | Float::F64)) => ("RFFT", Element::Complex(format)),
            complex @ Element::Complex(_) => (w.pick(&["FFT", "IFFT"]), complex),
            _ => return None,
        };
        let draft = moved(&[x]).list("fft_length", &w.shape(x)[w.axis(x)..]).with_element(result);
        Some(draft.special("fft_type", format!("#stablehlo<fft_type {kind}>")))
    })
    .ranks(1, 3),
];

impl Writer<'_> {
    /// Now and then a sum of products has a wider type than its factors.
    pub fn accumulated(&self, x: Value, draft: Draft) -> Draft {
        let wider = match self.element(x) {
            _ if self.is_quantized(x) || !self.one_in(3) => return draft,
            Element::Float(format) if format.width() < 32 => F32,
            Element::Int(2..32) | Element::UInt(..32) => I32,
            Element::Int(32) => I64,
            _ => return draft,
        };
        draft.with_element(wider)
    }
}

/// `x` times matrices in a batch of this shape. The attributes of these names transpose each side.
fn matrices(
    w: &mut Writer,
    x: Value,
    batch: &[usize],
    lhs_flag: &'static str,
    rhs_flag: &'static str,
) -> Option<Draft> {
    let flips_x = w.one_in(3);
    let flips_y = w.one_in(3);
    let inner = w.shape(x)[w.rank(x) - 1 - usize::from(flips_x)];
    let outer = if w.one_in(3) { w.shape(x)[w.rank(x) - 2 + usize::from(flips_x)] } else { w.new_size() };
    let shape = [batch, &if flips_y { [outer, inner] } else { [inner, outer] }].concat();
    let y = w.factor(x, &w.rescaled(x).with_shape(&shape))?;
    Some(computed(&[x, y]).flag(lhs_flag, flips_x).flag(rhs_flag, flips_y))
}

fn batch_product(w: &mut Writer, x: Value, name: &str) -> Option<Draft> {
    let own = w.shape(x)[..w.rank(x) - 2].to_vec();
    matrices(w, x, &if name == "tf.BatchMatMul" { own } else { w.broadcastable(&own) }, "adj_x", "adj_y")
}

/// Axes of the two operands that correspond, in order.
struct AxisPairs {
    lhs: Vec<usize>,
    rhs: Vec<usize>,
}

/// A second operand, and the axes of both that go together and that are summed over.
struct Contraction {
    y: Value,
    batch: AxisPairs,
    summed: AxisPairs,
}

impl Contraction {
    fn new(w: &mut Writer, x: Value) -> Option<Contraction> {
        let own = w.shape(x);
        let axes = w.shuffled(0..w.rank(x));
        let summed = w.pick(&[1, 1, 1, 2, 0]).min(own.len());
        let shared = &axes[..summed + w.pick(&[0, 0, 1, 2]).min(own.len() - summed)];
        // With all the sizes of `x`, the other side may be `x` too.
        let is_alike = w.one_in(3);
        let places = w.shuffled(0..if is_alike { own.len() } else { shared.len() + w.pick(&[1, 1, 0, 2]) });
        let mut shape = places.iter().map(|_| w.new_size()).collect_vec();
        if is_alike { &axes } else { shared }.iter().zip(&places).for_each(|(&axis, &place)| shape[place] = own[axis]);
        Some(Contraction {
            y: w.factor(x, &w.ty(x).with_shape(&shape))?,
            batch: AxisPairs { lhs: shared[summed..].into(), rhs: places[summed..shared.len()].into() },
            summed: AxisPairs { lhs: shared[..summed].into(), rhs: places[..summed].into() },
        })
    }
}

fn einsum(w: &mut Writer, x: Value, _: &str) -> Option<Draft> {
    let Contraction { y, batch, summed } = Contraction::new(w, x)?;
    let ours = ('a'..).take(w.rank(x)).collect_vec();
    let mut theirs = ('p'..).take(w.rank(y)).collect_vec();
    [&batch, &summed].iter().flat_map(|axes| axes.lhs.iter().zip(&axes.rhs)).for_each(|(&a, &b)| theirs[b] = ours[a]);
    let is_kept = |label: &char| !summed.lhs.iter().any(|&axis| ours[axis] == *label) && !w.one_in(8);
    let kept = w.shuffled(ours.iter().chain(&theirs).copied().unique().filter(is_kept));
    let [ours, theirs, kept] = [&ours, &theirs, &kept].map(String::from_iter);
    Some(moved(&[x, y]).text("equation", &format!("{ours},{theirs}->{kept}")))
}

/// A symmetric matrix with as many rows as `x`, whose diagonal outweighs the rest.
fn dominant(w: &mut Writer, x: Value) -> Option<Value> {
    let size = Some(w.shape(x)[0]).filter(|&size| size <= 40)?;
    let ty = w.ty(x).with_shape(&[size, size]);
    let others = Domain::Whole(-1, 1).draw(&mut w.rng, &ty, w.swarm.style);
    let entry = |(row, column): (usize, usize)| match row == column {
        true => encode(&ty, size as f64 + 1.0),
        false => others.element(row.min(column) * size + row.max(column)),
    };
    Some(w.literal(&Literal::new(&ty, (0..size).cartesian_product(0..size).map(entry))))
}
