//! The liberty to let a product go into a sum unrounded.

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

fn is_power_of_two(format: Float, bits: u128) -> bool {
    bits.trailing_zeros() >= format.fraction_bits() && format.decode(bits).is_normal()
}
