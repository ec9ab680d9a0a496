//! Sizes, axes and windows, with a taste for those at which kernels change their course.

use super::writer::Writer;
use itertools::Itertools;
use lockstep_ir::Value;

/// No tensor has more elements.
pub const MAX_ELEMENTS: usize = 1 << 18;

/// No op gets a main operand with more axes.
pub const MAX_RANK: usize = 7;

/// How large a program's tensors are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Small,
    /// One axis is about as long as one or several vector registers.
    Lanes,
    /// Two are, which makes matrix kernels work in blocks.
    Blocks,
    /// One axis is long enough to be split among threads, or to overflow a narrow counter.
    Long,
}

/// Whether a window may reach past the ends of its axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Border {
    Padded,
    Unpadded,
}

/// How a window moves along one axis.
#[derive(Clone, Copy)]
pub struct Window {
    pub size: usize,
    pub stride: usize,
    pub dilation: usize,
}

impl Writer<'_> {
    pub fn small_size(&self) -> usize {
        self.pick(&[2, 1, 3, 2, 4, 1, 3, 5, 6])
    }

    /// A size for an axis that an op brings in, such as its output channels.
    pub fn new_size(&self) -> usize {
        if self.swarm.extent == Extent::Blocks || self.one_in(8) { self.near_power(2, 5) } else { self.small_size() }
    }

    /// A power of two with an exponent between these, or a number near it.
    fn near_power(&self, low: usize, high: usize) -> usize {
        let power = 1 << self.between(low, high);
        self.pick(&[power, power + 1, power - 1, power + self.below(power / 2)])
    }

    pub fn new_shape(&self, rank: usize) -> Vec<usize> {
        let (longer, others) = match self.swarm.extent {
            Extent::Small => (vec![], 6),
            Extent::Lanes => (vec![self.near_power(2, 6)], 4),
            Extent::Blocks => (vec![self.near_power(2, 6), self.near_power(2, 5)], 3),
            Extent::Long => (vec![if self.coin() { self.near_power(15, 16) } else { self.near_power(7, 14) }], 2),
        };
        let mut shape = (0..rank).map(|_| self.small_size().min(if rank > 4 { 2 } else { others })).collect_vec();
        let mut axes = self.shuffled(0..rank);
        if self.coin() {
            axes.sort_by_key(|&axis| axis + 1 != rank);
        }
        axes.iter().zip(longer).for_each(|(&axis, size)| shape[axis] = size);
        for &axis in axes.iter().rev() {
            if shape.iter().product::<usize>() > MAX_ELEMENTS / 2 {
                shape[axis] = 1;
            }
        }
        shape
    }

    /// A shape of this rank with this many elements.
    pub fn factored(&self, count: usize, rank: usize) -> Option<Vec<usize>> {
        let mut left = count;
        let mut size = |axis| {
            let factor = if axis + 1 == rank { left } else { self.divisor(left) };
            left /= factor.max(1);
            factor
        };
        (rank > 0 || count == 1).then(|| self.shuffled((0..rank).map(&mut size)))
    }

    /// A small divisor.
    pub fn divisor(&self, number: usize) -> usize {
        self.pick(&(1..=8).filter(|&divisor| number.is_multiple_of(divisor)).collect_vec())
    }

    /// A shape that broadcasts with this one: the same, a scalar, a row, one with some axes of 1, or a larger one.
    pub fn broadcastable(&self, shape: &[usize]) -> Vec<usize> {
        let vary = |&size: &usize| if size == 1 && self.one_in(3) { self.small_size() } else { self.pick(&[size, 1]) };
        match self.below(10) {
            0..=3 => shape.to_vec(),
            4..=5 => Vec::new(),
            6 => shape[shape.len().saturating_sub(1)..].to_vec(),
            7..=8 => shape[self.pick(&[0, self.between(0, shape.len())])..].iter().map(vary).collect(),
            _ => [self.small_size().min(3)].into_iter().chain(shape.iter().map(vary)).collect(),
        }
    }

    /// A shape that broadcasts to this one.
    pub fn narrower(&self, shape: &[usize]) -> Vec<usize> {
        shape[self.between(0, shape.len())..].iter().map(|&size| self.pick(&[size, size, 1])).collect()
    }

    pub fn axis(&self, x: Value) -> usize {
        self.below(self.rank(x))
    }

    /// Some of these axes, in order; seldom none.
    pub fn some_axes(&self, rank: usize) -> Vec<usize> {
        let count = if self.one_in(12) { 0 } else { self.pick(&[1, self.between(0, rank).max(1)]) };
        self.shuffled(0..rank).into_iter().take(count).sorted().collect()
    }

    /// An index as `tf` and `tfl` may write it: counted from the start or from the end.
    pub fn either_end(&self, index: usize, size: usize) -> i64 {
        index as i64 - if self.one_in(3) { size as i64 } else { 0 }
    }

    /// A step along an axis: mostly small, sometimes about the whole axis, or at the end of a narrow integer type.
    pub fn stride(&self, size: usize) -> usize {
        match self.below(16) {
            0..=7 => 1,
            8..=12 => self.between(2, 3),
            13 => self.pick(&[size / 2, size.saturating_sub(1), size, size + 1]).max(1),
            _ => (1 << self.pick(&[7, 8, 15, 16])) + self.below(3) - 1,
        }
    }

    /// A window that fits in an axis, unless that is padded.
    pub fn window(&self, input: usize, border: Border) -> Window {
        let is_padded = border == Border::Padded;
        let room = if is_padded { input + 2 } else { input.max(1) };
        let size = if self.one_in(8) && input <= 70 { input.max(1) } else { self.pick(&[1, 2, 3, 3, 2, 5]).min(room) };
        let dilation = if self.one_in(4) { self.stride(input).max(2) } else { 1 };
        let fits = (size - 1) * dilation < room || is_padded && self.coin();
        Window { size, stride: self.stride(input), dilation: if fits { dilation } else { 1 } }
    }
}
