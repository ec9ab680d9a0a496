//! Comparisons and selection.

use super::OpDef;
use super::signature::{Signature, is_mask_of};
use crate::allowed::{Allowed, Set};
use crate::batch::{Batch, Cells};
use crate::kernel::Lanes;
use crate::machine::{Frame, Machine};
use lockstep_ir::syntax::{self, FLOAT_PREDICATES, INT_PREDICATES};
use lockstep_ir::{Element, Op, Site, Type, Words};
use std::cmp::Ordering;

const INTS: Signature =
    Signature::new(&syntax::COMPARE, "a predicate and two integers of one type, giving i1", |site| {
        compares(site, Element::is_int)
    });
const FLOATS: Signature =
    Signature::new(&syntax::COMPARE, "a predicate and two floats of one type, giving i1", |site| {
        compares(site, Element::is_float)
    });

const CLASS: Signature = Signature::new(
    &syntax::TEST,
    "a float, giving i1",
    |site| matches!((site.operands, site.results), ([x], [mask]) if x.element().is_float() && is_mask_of(mask, x)),
);

const CHOICE: Signature = Signature::new(
    &syntax::SELECT,
    "a condition, and two operands and a result of one type",
    |site| matches!((site.operands, site.results), ([condition, x, y], [result]) if x == y && x == result && (**condition == Type::BOOL || is_mask_of(condition, x))),
);

pub const OPS: &[OpDef] = &[
    OpDef::new("arith.cmpi", INTS, &[compare_ints]),
    OpDef::new("arith.cmpf", FLOATS, &[compare_floats]).monotone(),
    OpDef::new("math.isnan", CLASS, &[|k| k.floats(|[x]| x.is_nan())]).monotone(),
    OpDef::new("math.isinf", CLASS, &[|k| k.floats(|[x]| x.is_infinite())]).monotone(),
    OpDef::new("math.isfinite", CLASS, &[|k| k.floats(|[x]| x.is_finite())]).monotone(),
    OpDef::value("arith.select", CHOICE, select),
];

fn compares(site: &Site, fits: fn(Element) -> bool) -> bool {
    site.op.predicate().is_some()
        && matches!((site.operands, site.results), ([x, y], [mask]) if x == y && fits(x.element()) && is_mask_of(mask, x))
}

fn predicate(k: &Lanes, names: &[&'static str]) -> &'static str {
    names[k.attributes.int("predicate").unwrap_or_default() as usize]
}

/// Whether a predicate holds of less, equal and greater operands. Its first letter is not about that.
fn holds_for(predicate: &str) -> impl Fn(Ordering) -> bool {
    let relation = |endings: [&str; 5]| endings.iter().any(|ending| predicate.ends_with(ending));
    let table = [["lt", "le", "ne"], ["eq", "le", "ge"], ["gt", "ge", "ne"]]
        .map(|[a, b, c]| relation([a, b, c, "ord", "true"]));
    move |ordering| table[(ordering as isize + 1) as usize]
}

fn compare_ints(k: &mut Lanes) -> Words {
    let predicate = predicate(k, &INT_PREDICATES);
    // Flipping the sign bits turns signed order into unsigned order.
    let flip = u128::from(predicate.starts_with('s')) << (k.operand().width() - 1);
    let holds = holds_for(predicate);
    k.bits(|[x, y]| holds((x ^ flip).cmp(&(y ^ flip))))
}

fn compare_floats(k: &mut Lanes) -> Words {
    let predicate = predicate(k, &FLOAT_PREDICATES);
    let (holds, if_unordered) = (holds_for(predicate), predicate.starts_with('u') || predicate == "true");
    k.floats(|[x, y]| x.partial_cmp(&y).map_or(if_unordered, &holds))
}

fn select(_: &mut Machine, frame: &Frame, op: &Op) -> Batch {
    let [condition, x, y] = [0, 1, 2].map(|position| frame.operand(op, position));
    choose(condition, x, y)
}

/// `x` where the condition holds, and `y` elsewhere.
pub fn choose(condition: &Batch, x: &Batch, y: &Batch) -> Batch {
    let lanes_per_condition = if condition.ty.is_scalar() { x.ty.count() } else { 1 };
    let mut result = y.clone();
    for index in 0..result.len() {
        let at = if lanes_per_condition == 1 { index } else { index / lanes_per_condition };
        match (condition.single(at), &mut result.cells) {
            (Some(0), _) => {}
            (None, Cells::Sets(sets)) => {
                sets[index] = either(&x.sets()[index], &sets[index], x.ty.element(), &condition.sets()[at])
            }
            _ => result.copy(index, x, index),
        }
    }
    result
}

fn either(x: &Allowed, y: &Allowed, element: Element, condition: &Allowed) -> Allowed {
    let liberties = x.liberties | y.liberties | condition.liberties;
    match (&x.set, &y.set) {
        (Set::Few(xs), Set::Few(ys)) if x.products.is_empty() && y.products.is_empty() => {
            let both = Allowed::of(element, xs.iter().chain(ys).copied().collect(), false, liberties);
            let nan = both.nan || x.nan || y.nan;
            Allowed { nan, liberties: if nan { liberties } else { both.liberties }, ..both }
        }
        _ => match element.float() {
            Some(format) => Allowed {
                products: [&x.products[..], &y.products].concat(),
                terms: None,
                ..x.clone().union(y.clone(), format, liberties)
            },
            None => Allowed::any(liberties),
        },
    }
}
