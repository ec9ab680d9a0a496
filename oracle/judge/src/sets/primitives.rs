//! What the interpreter's primitives other than kernels do to allowed sets.

use super::allowed::{Allowed, Set};
use super::any_order;
use super::terms::Terms;
use lockstep_interp::domain::{Groups, Slack};
use lockstep_interp::elementwise::format;
use lockstep_interp::{Contract, Liberties, Liberty};
use lockstep_ir::{Element, Float, Type};
use smallvec::smallvec;

pub fn constant(contract: &Contract, element: Element, bits: u128) -> Allowed {
    let frees_nan = !contract.copies_keep_nan(format(element));
    Allowed::of(element, smallvec![bits], frees_nan, Liberties::NONE).narrowed(element, contract)
}

pub fn select(condition: &Allowed, [yes, no]: [&Allowed; 2], element: Element) -> Allowed {
    match condition.single() {
        Some(0) => no.clone(),
        Some(_) => yes.clone(),
        None if condition.liberties.contains(Liberty::Poison) => Allowed::any(condition.liberties),
        None if (yes.liberties | no.liberties).contains(Liberty::Poison) => Allowed::any(yes.liberties | no.liberties),
        None => yes.either(no, element, condition.liberties),
    }
}

pub fn part(number: &Allowed, which: usize) -> Allowed {
    if let Set::Parts(parts) = &number.set { &parts[which] } else { number }.clone()
}

pub fn sums(contract: &Contract, format: Float, sets: &[Allowed], groups: &Groups) -> Vec<Allowed> {
    let sums = groups.fold(Terms::NONE, |sum, at| sum.plus(Terms::of(&sets[at], format, contract)));
    let each = groups.iter().zip(sums);
    each.map(|(members, sum)| alone(contract, format, sets, members).unwrap_or_else(|| sum.allowed(format, contract)))
        .collect()
}

pub fn products(contract: &Contract, format: Float, sets: &[Allowed], groups: &Groups) -> Vec<Allowed> {
    let one = Terms::of(&Allowed::exactly(format.encode(1.0)), format, contract);
    let products =
        groups.fold(one, |product, at| product.times(Terms::of(&sets[at], format, contract).whole(), format));
    let allowed = |(members, product)| {
        alone(contract, format, sets, members).unwrap_or_else(|| any_order::product(product, format, contract))
    };
    groups.iter().zip(products).map(allowed).collect()
}

/// What a group of one member comes to.
fn alone(contract: &Contract, format: Float, sets: &[Allowed], members: &[usize]) -> Option<Allowed> {
    let &[only] = members else { return None };
    let mut set = if contract.flushes(format) { sets[only].with_flushing(format) } else { sets[only].clone() };
    set.free_nan(format);
    Some(set)
}

pub fn widen(set: &Allowed, ty: &Type, slack: Slack) -> Allowed {
    let element = ty.element();
    let format = format(element);
    match slack {
        Slack::Anything(reason) => Allowed::any(reason.into()),
        Slack::Settled => set.settled(),
        Slack::Nan => Allowed { nan: true, liberties: set.liberties | Liberty::NanOrder, ..set.clone() },
        Slack::Flushed => set.with_flushing(format),
        Slack::EitherZero => set.with_both_zeros(format),
        Slack::Finite => {
            let infinities = [f64::NEG_INFINITY, f64::INFINITY].into_iter();
            let members = infinities.filter(|&it| format.round(it) == it && set.contains(element, format.encode(it)));
            let last = members.map(|it| Allowed::exactly(format.encode(format.max_finite().copysign(it))));
            last.fold(set.clone(), |set, last| set.union(last, format, Liberty::FiniteConstants))
        }
        Slack::OrderedAsZero => {
            let set = set.with_flushing(format);
            if set.contains(element, format.sign()) { set.with_both_zeros(format) } else { set }
        }
        Slack::Estimated { ulps } => set.clone().estimated(format, ulps),
        Slack::Reordered => Allowed { liberties: set.liberties | Liberty::Order, ..set.clone().widened(format, 1) },
        Slack::Error { limit, liberty } => Allowed::range(format, [-limit, limit], liberty.into()),
        Slack::Quantized { steps, is_tabulated } => {
            set.with_steps(ty.quantization().expect("only quantized values are off by steps"), steps, is_tabulated)
        }
    }
}

/// The result of a bitcast, with what a rewrite may use of its source once the inverse has cancelled it.
pub fn remember(result: &Allowed, source: &Allowed) -> Allowed {
    let ideal = source.ideal.clone();
    Allowed { products: source.products.clone(), terms: source.terms.clone(), ideal, ..result.clone() }
}
