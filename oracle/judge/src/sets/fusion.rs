//! The liberty to compute a product and a sum with one rounding.

use super::allowed::{Allowed, Set};
use super::application::Application;
use itertools::Itertools;
use lockstep_interp::elementwise::{Role, format};
use lockstep_interp::{Liberty, Rewrite};
use lockstep_ir::Float;

impl Application<'_> {
    /// Remembers the factors of a product, and adds to a sum what it would be with that product unrounded.
    pub(super) fn fuse(&self, mut result: Allowed, operands: &[&Allowed]) -> Allowed {
        let format = format(self.result);
        let negated = |set: &Allowed| self.evaluate("arith.negf", &[set]);
        // The first factor may be a range of unrounded numbers, which a negation would round.
        let flipped = |set: &Allowed| set.products.iter().map(|[a, b]| [a.clone(), negated(b)]).collect_vec();
        // A compiler can drop a factor of 1 or -1, which uncovers the product before it.
        let scaled = |set: &Allowed, factor: &Allowed| match factor.single().map(|bits| format.decode(bits)) {
            Some(1.0) => set.products.clone(),
            Some(-1.0) => flipped(set),
            _ => Vec::new(),
        };
        match (self.op.role, operands) {
            (Role::Negation, [x]) => result.products = flipped(x),
            (Role::Product, [x, y]) => {
                result.products = [vec![[x.settled(), y.settled()]], scaled(x, y), scaled(y, x)].concat()
            }
            // Division by a power of two is a multiplication, and compilers know it.
            (Role::Quotient, [x, y]) if y.single().is_some_and(|bits| is_power_of_two(format, bits)) => {
                let reciprocal = self.evaluate("arith.divf", &[&Allowed::exactly(format.encode(1.0)), y]);
                result.products = [vec![[x.settled(), reciprocal]], scaled(x, y)].concat();
            }
            (Role::Sum | Role::Difference, [x, y])
                if self.may_any(Rewrite::FUSED_PRODUCT) && !(x.products.is_empty() && y.products.is_empty()) =>
            {
                let y = match self.op.role {
                    Role::Difference => &Allowed { products: flipped(y), ..negated(y) },
                    _ => *y,
                };
                for (product, addend) in [(*x, y), (y, *x)] {
                    for [a, b] in &product.products {
                        result =
                            result.union(self.evaluate("math.fma", &[a, b, addend]), format, Liberty::FusedMultiplyAdd);
                    }
                }
            }
            _ => {}
        }
        result
    }

    /// Remembers the addends of a sum with 1 or -1, which a product after it may be contracted with.
    pub(super) fn note_addends(&self, result: &mut Allowed, operands: &[&Allowed]) {
        let format = format(self.result);
        let negated = |set: &Allowed| self.evaluate("arith.negf", &[set]);
        let is_unit = |[_, set]: &[Allowed; 2]| set.single().is_some_and(|bits| format.decode(bits).abs() == 1.0);
        let with_unit = |x: Allowed, y: Allowed| [[x.clone(), y.clone()], [y, x]].into_iter().filter(is_unit).collect();
        let addends: Vec<_> = match (self.op.role, operands) {
            (Role::Sum, [x, y]) => with_unit(x.settled(), y.settled()),
            (Role::Difference, [x, y]) => with_unit(x.settled(), negated(y)),
            (Role::Negation, [x]) => addends_of(x).map(|pair| pair.each_ref().map(negated)).collect(),
            _ => return,
        };
        if !addends.is_empty() {
            result.ideal.get_or_insert_default().addends = addends;
        }
    }

    /// Adds `fma(x, y, y)` to the product `(x + 1) * y`, which leaves out the rounding of the sum.
    pub(super) fn with_contracted_sum(&self, mut product: Allowed, [x, y]: [&Allowed; 2]) -> Allowed {
        let format = format(self.result);
        // With these there is no rounding to leave out, and the formula may give NaN or the other zero.
        let is_special =
            |set: &Allowed| set.single().is_some_and(|bits| [0.0, f64::INFINITY].contains(&format.decode(bits).abs()));
        for (sum, factor) in [(x, y), (y, x)].into_iter().filter(|_| !is_special(x) && !is_special(y)) {
            for [other, unit] in addends_of(sum) {
                let fused = self.evaluate("math.fma", &[other, factor, &self.evaluate("arith.mulf", &[unit, factor])]);
                product = product.union(fused, format, Liberty::FusedMultiplyAdd);
            }
        }
        product
    }

    /// A function that ends in a product may be inlined, so a sum may take any number within its budget, unrounded.
    pub(super) fn note_inlined_product(&self, result: &mut Allowed) {
        let format = format(self.result);
        let is_inlined =
            self.op.accuracy.is_some_and(|it| it.ends_in_product) && self.contract.allows(Liberty::FusedMultiplyAdd);
        if is_inlined && let Some((low, high)) = result.bounds(format).filter(|(low, high)| low < high) {
            let unrounded = Allowed { set: Set::Between(low, high), ..result.clone() };
            result.products = vec![[unrounded, Allowed::exactly(format.encode(1.0))]];
        }
    }
}

fn addends_of(sum: &Allowed) -> impl Iterator<Item = &[Allowed; 2]> {
    sum.ideal.iter().flat_map(|ideal| &ideal.addends)
}

fn is_power_of_two(format: Float, bits: u128) -> bool {
    bits.trailing_zeros() >= format.fraction_bits() && format.decode(bits).is_normal()
}
