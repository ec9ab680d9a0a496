//! Sums of products: matrix products and convolutions.

use super::{Fold, Goal, NOWHERE, Result, Tensor, Window, offsets, product, require, strides};
use crate::domain::{Batch, Cells, Products, Rows};
use crate::{Liberty, Producers};
use itertools::Itertools;
use lockstep_ir::{Element, Float, Words};

/// How many multiply-adds count as one element of work.
const PRODUCTS_PER_ELEMENT: usize = 8;

/// Past this many products, narrow floats are added up in `f32`, which is as legal and far quicker.
const MAX_NARROW_PRODUCTS: usize = 1 << 22;

impl Tensor {
    /// Multiplies rows of this tensor by `weights`, `[groups, depth, columns]`, to give `[rows, groups, columns]`.
    fn products(&self, rows: &Rows, weights: &Tensor) -> Result<Tensor> {
        require!(self.element() == weights.element(), "one element type in {} and {}", self.ty(), weights.ty());
        let [groups, depth, columns] = weights.dimensions()?;
        let shape = [rows.count, groups, columns];
        let element = self.element();
        if let Some(trivial) = self.shortcut(&shape)? {
            return Ok(trivial);
        }
        self.mode.spend(product(&shape) * depth / PRODUCTS_PER_ELEMENT)?;
        let products = Products { rows, groups, depth, columns };
        if element.is_float() && !self.mode.contract.allows(Liberty::Order) {
            return self.spelled_out_products(rows, weights);
        }
        if let Some(domain) = self.mode.domain().filter(|_| element.is_float()) {
            let bounds = domain.sums_of_products(&self.batch, &weights.batch, &products);
            return Ok(self.with_bounds(&shape, bounds, Producers::REDUCTION));
        }
        fn decoded<T>(operands: [&Tensor; 2], decode: impl Fn(u128) -> T) -> [Vec<T>; 2] {
            operands.map(|operand| operand.batch.words().iter().map(&decode).collect())
        }
        fn padded<T: Copy>(factors: &[T], padding: Option<T>) -> impl Fn(usize) -> Option<T> {
            move |at| factors.get(at).copied().or(padding)
        }
        // A zero of the padding matters only if it meets a weight that is not finite.
        let padding = |format: Float| {
            weights.batch.words().iter().any(|bits| !format.decode(bits).is_finite()).then_some(0.0_f32)
        };
        let is_long = product(&shape) * depth > MAX_NARROW_PRODUCTS;
        let words = match (self.mode.goal, element) {
            (Goal::Bits, Element::Float(format)) if format == Float::F32 || format.width() < 32 && is_long => {
                let [xs, ys] = decoded([self, weights], |bits| format.decode(bits) as f32);
                let sums = products.sums(padded(&xs, padding(format)), &ys, 0.0, |x, y, sum| sum + x * y);
                Words::collect(element, sums.map(|sum| format.encode(sum.into())))
            }
            (Goal::Bits, Element::Float(format)) => {
                let [xs, ys] = decoded([self, weights], |bits| format.decode(bits));
                let xs = padded(&xs, padding(format).map(f64::from));
                let encode = |sum| format.encode(sum);
                let rounding = |x: f64, y: f64, sum: f64| format.round(sum + format.round(x * y));
                match format {
                    Float::F64 => {
                        Words::collect(element, products.sums(xs, &ys, 0.0, |x, y, sum| sum + x * y).map(encode))
                    }
                    _ => Words::collect(element, products.sums(xs, &ys, 0.0, rounding).map(encode)),
                }
            }
            (Goal::Bits, Element::Int(2..=64) | Element::UInt(..=64)) => {
                let [xs, ys] = decoded([self, weights], |bits| bits as u64);
                let sums = products.sums(padded(&xs, None), &ys, 0, |x, y, sum| sum.wrapping_add(x.wrapping_mul(y)));
                Words::collect(element, sums.map(u128::from))
            }
            _ => return self.spelled_out_products(rows, weights),
        };
        Ok(self.mode.wrap(Batch { ty: self.ty().with_shape(&shape), cells: Cells::Exact(words) }))
    }

    /// The same by elementwise ops, for the types that have no loop of their own.
    fn spelled_out_products(&self, rows: &Rows, weights: &Tensor) -> Result<Tensor> {
        let [groups, depth, _] = weights.dimensions()?;
        let in_groups = |taps: Vec<usize>| {
            offsets(&[groups, depth], |axis, at| if axis == 0 { at * rows.group_stride } else { taps[at] })
        };
        let positions = || Ok((0..rows.count).map(rows.taps).flat_map(in_groups).collect());
        self.take_or(&self.scalar(0.0)?, &[rows.count, groups, depth, 1], positions)?.mul(weights)?.reduce(
            Fold::Add,
            &[2],
            false,
        )
    }

    /// Sums products over the `contracted` axes of both operands. The result has the `batch` axes, then the other
    /// axes of this operand, then those of `other`.
    pub fn dot(&self, other: &Tensor, batch: [&[usize]; 2], contracted: [&[usize]; 2]) -> Result<Tensor> {
        for (axes, kind) in [(batch, "batch"), (contracted, "contracted")] {
            let ours = self.sizes_of(axes[0]);
            let theirs = other.sizes_of(axes[1]);
            require!(ours == theirs, "the same {kind} sizes, not {ours:?} and {theirs:?}");
        }
        let free = [(self, 0), (other, 1)].map(|(x, side)| x.other_axes(&[batch[side], contracted[side]].concat()));
        let shapes = [self.sizes_of(batch[0]), self.sizes_of(&free[0]), other.sizes_of(&free[1])];
        let [groups, count, columns] = shapes.each_ref().map(|shape| product(shape));
        let depth = product(&self.sizes_of(contracted[0]));
        let x = self.transpose(&[batch[0], &free[0], contracted[0]].concat())?;
        let weights =
            other.transpose(&[batch[1], contracted[1], &free[1]].concat())?.reshape(&[groups, depth, columns])?;
        let rows = Rows { count, taps: &|row| (row * depth..(row + 1) * depth).collect(), group_stride: count * depth };
        let sums = x.products(&rows, &weights)?;
        if groups == 1 { sums } else { sums.transpose(&[1, 0, 2])? }.reshape(&shapes.concat())
    }

    /// Multiplies matrices in the last two axes. The axes before them broadcast.
    pub fn matmul(&self, other: &Tensor) -> Result<Tensor> {
        require!(self.rank() >= 2 && other.rank() >= 2, "matrices in {} and {}", self.ty(), other.ty());
        let [(ours, left), (theirs, right)] = [self, other].map(|x| x.shape().split_at(x.rank() - 2));
        let leading = super::movement::broadcast_shape(ours, theirs)?;
        let batch = (0..leading.len()).collect_vec();
        let rank = leading.len();
        let x = self.broadcast(&[&leading, left].concat())?;
        let y = other.broadcast(&[&leading, right].concat())?;
        x.dot(&y, [&batch; 2], [&[rank + 1], &[rank]])
    }

    /// Correlates `[batch, places.., channels]` with a filter `[taps.., channels of a group, outputs]`. The outputs
    /// are shared out among groups of channels, or among `batch_groups` parts of the batch.
    pub fn convolve(
        &self,
        filter: &Tensor,
        windows: &[Window],
        channel_groups: usize,
        batch_groups: usize,
    ) -> Result<Tensor> {
        let spatial = windows.len();
        require!(
            self.rank() == spatial + 2 && filter.rank() == spatial + 2,
            "rank {} in {} and {}",
            spatial + 2,
            self.ty(),
            filter.ty()
        );
        let [batch, channels] = [0, spatial + 1].map(|axis| self.shape()[axis]);
        let [depth, outputs] = [0, 1].map(|at| filter.shape()[spatial + at]);
        let groups = channel_groups.max(batch_groups);
        require!(channel_groups.min(batch_groups) == 1, "positive group counts, of which one is 1");
        require!(
            depth * channel_groups == channels,
            "{channel_groups} times the filter's {depth} channels in the input, not {channels}"
        );
        require!(
            outputs.is_multiple_of(groups) && batch.is_multiple_of(batch_groups),
            "{outputs} outputs and a batch of {batch} that divide into {groups} groups"
        );
        let taps = product(&filter.shape()[..=spatial]);
        let weights = filter.reshape(&[taps, groups, outputs / groups])?.transpose(&[1, 0, 2])?;
        let over_batch = Window { padding: [0, (batch / batch_groups) as i64 - batch as i64], ..Window::POINT };
        let windows = [&[over_batch], windows].concat();
        let places = self.window_places(&windows)?;
        let under = self.taps(&windows, &places);
        let taps = |row| {
            let mut taps = Vec::with_capacity(taps);
            under(row)
                .into_iter()
                .for_each(|at| taps.extend((0..depth).map(|channel| if at == NOWHERE { at } else { at + channel })));
            taps
        };
        let group_stride = if batch_groups > 1 { places[0] * strides(self.shape())[0] } else { depth };
        self.products(&Rows { count: product(&places), taps: &taps, group_stride }, &weights)?
            .reshape(&[&places[..], &[outputs]].concat())
    }

    /// The gradient of [`convolve`](Self::convolve) with respect to an input of the given spatial sizes.
    pub fn convolve_transposed(&self, filter: &Tensor, windows: &[Window], input: &[usize]) -> Result<Tensor> {
        let spatial = windows.len();
        require!(self.rank() == spatial + 2 && input.len() == spatial, "rank {} in {}", spatial + 2, self.ty());
        let backwards =
            super::each(windows.iter().zip(input).zip(&self.shape()[1..]), |((window, &input), &places)| {
                require!(
                    window.places(input)? == places,
                    "{} places for an input of {input}, not {places}",
                    window.places(input)?
                );
                let after = input as i64 + window.padding[0] - (places as i64 - 1) * window.stride - 1;
                Ok(Window {
                    stride: 1,
                    padding: [window.span() - 1 - window.padding[0], after],
                    input_dilation: window.stride,
                    ..*window
                })
            })?;
        self.convolve(&filter.reverse(&(0..spatial).collect_vec())?.transpose_matrices(true)?, &backwards, 1, 1)
    }
}
