//! Other views of the elements of a value, so that one value can reach an op by two ways.

use super::dialect::Dialect;
use super::draft::moved;
use super::writer::Writer;
use itertools::Itertools;
use lockstep_ir::{Type, Value};

impl Writer<'_> {
    /// A value of this type made of the elements of `x`: `x` itself, its transpose, a slice of it or another shape.
    pub fn view(&mut self, x: Value, ty: &Type) -> Option<Value> {
        let own = self.shape(x);
        let wanted = ty.shape();
        (self.ty(x).with_shape(wanted) == *ty).then_some(())?;
        if own == wanted && !self.one_in(4) {
            return Some(x);
        }
        self.attempt(|w| {
            if own.len() > 1 && own.iter().sorted().eq(wanted.iter().sorted()) {
                let mut left = w.shuffled(0..own.len());
                let mut axis_of = |size| Some(left.remove(left.iter().position(|&axis| own[axis] == size)?));
                w.transposed(x, &wanted.iter().map(|&size| axis_of(size)).collect::<Option<Vec<_>>>()?)
            } else if own.len() == wanted.len() && own.iter().zip(wanted).all(|(own, wanted)| own >= wanted) {
                let starts = own.iter().zip(wanted).map(|(own, wanted)| w.between(0, own - wanted)).collect_vec();
                w.sliced(x, &starts, wanted)
            } else {
                (w.ty(x).count() == ty.count()).then(|| w.reshaped(x, wanted))?
            }
        })
    }

    /// `x` in another shape.
    pub fn reshaped(&mut self, x: Value, shape: &[usize]) -> Option<Value> {
        let draft = match self.dialect {
            Dialect::Stablehlo => moved(&[x]).typed(self.ty(x).with_shape(shape)),
            _ => moved(&[x, self.i32s(shape)]),
        };
        self.helper(&self.dialect.op("reshape"), x, draft)
    }

    /// `x` with its axes in this order.
    pub fn transposed(&mut self, x: Value, order: &[usize]) -> Option<Value> {
        let draft = match self.dialect {
            Dialect::Stablehlo => moved(&[x]).list("permutation", order),
            _ => moved(&[x, self.i32s(order)]),
        };
        self.helper(&self.dialect.op("transpose"), x, draft)
    }

    fn sliced(&mut self, x: Value, starts: &[usize], sizes: &[usize]) -> Option<Value> {
        (!sizes.is_empty()).then_some(())?;
        let draft = match self.dialect {
            Dialect::Stablehlo => {
                let limits = starts.iter().zip(sizes).map(|(start, size)| start + size).collect_vec();
                let draft = moved(&[x]).list("start_indices", starts).list("limit_indices", &limits);
                draft.list("strides", &vec![1; sizes.len()])
            }
            _ => moved(&[x, self.i32s(starts), self.i32s(sizes)]),
        };
        self.helper(&self.dialect.op("slice"), x, draft)
    }
}
