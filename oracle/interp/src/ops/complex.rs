//! Complex numbers. Sums work on the parts; products and quotients have a budget, since every library has its own
//! formula for them.

use super::OpDef;
use super::signature::{Signature, uniform};
use crate::allowed::{Allowed, Set};
use crate::batch::{Batch, Cells};
use crate::kernel::{Fault, Lanes, format};
use crate::machine::{Frame, Machine};
use lockstep_ir::{Attribute, Attributes, Element, Float, Op, Words, syntax};

fn is_complex(element: Element) -> bool {
    matches!(element, Element::Complex(_))
}

const UNARY: Signature =
    Signature::same_type("an operand and a result of one complex type", |site| uniform(site, 1, 1, is_complex));
const BINARY: Signature =
    Signature::same_type("two operands and a result of one complex type", |site| uniform(site, 2, 1, is_complex));

const PART: Signature = Signature::new(
    &syntax::COMPLEX_PART,
    "a complex number, giving the type of its parts",
    |site| matches!((site.operands, site.results), ([z], [part]) if part.element().float().is_some_and(|f| **z == part.with_element(Element::Complex(f)))),
);

const CREATE: Signature = Signature::new(
    &syntax::COMPLEX_CREATE,
    "two floats, giving a complex number of their type",
    |site| matches!((site.operands, site.results), ([re, im], [z]) if re == im && re.element().float().is_some_and(|f| **z == re.with_element(Element::Complex(f)))),
);

const EQUALITY: Signature = Signature::new(
    &syntax::TEST,
    "two complex numbers of one type, giving i1",
    |site| matches!((site.operands, site.results), ([x, y], [mask]) if x == y && is_complex(x.element()) && super::signature::is_mask_of(mask, x)),
);

pub const OPS: &[OpDef] = &[
    OpDef::value("complex.create", CREATE, |_, frame, op| join([0, 1].map(|at| frame.operand(op, at).clone()))),
    OpDef::value("complex.re", PART, |_, frame, op| part(frame.operand(op, 0), 0)),
    OpDef::value("complex.im", PART, |_, frame, op| part(frame.operand(op, 0), 1)),
    OpDef::value("complex.add", BINARY, |machine, frame, op| join(on_parts(machine, frame, op, "arith.addf"))),
    OpDef::value("complex.sub", BINARY, |machine, frame, op| join(on_parts(machine, frame, op, "arith.subf"))),
    OpDef::value("complex.neg", UNARY, |machine, frame, op| join(on_parts(machine, frame, op, "arith.negf"))),
    OpDef::value("complex.conj", UNARY, |machine, frame, op| {
        let [_, im] = on_parts(machine, frame, op, "arith.negf");
        join([part(frame.operand(op, 0), 0), im])
    }),
    OpDef::value("complex.abs", PART, |machine, frame, op| {
        let [re, im] = [0, 1].map(|at| part(frame.operand(op, 0), at));
        machine.apply("lockstep.hypot", &[&re, &im], re.ty.element(), &Attributes::default())
    }),
    OpDef::value("complex.eq", EQUALITY, |machine, frame, op| compare(machine, frame, op, "oeq", "arith.andi")),
    OpDef::value("complex.neq", EQUALITY, |machine, frame, op| compare(machine, frame, op, "une", "arith.ori")),
    OpDef::new("complex.mul", BINARY, &[|k| by_formula(k, |[a, b, c, d]| [a * c - b * d, a * d + b * c])])
        .approximate(),
    OpDef::new("complex.div", BINARY, &[|k| by_formula(k, quotient)]).approximate(),
];

pub fn part(z: &Batch, which: usize) -> Batch {
    let format = format(z.ty.element());
    let set = |z: &Allowed| if let Set::Parts(parts) = &z.set { parts[which].clone() } else { z.clone() };
    let cells = match &z.cells {
        Cells::Exact(words) => {
            Cells::Exact(Words::collect(Element::Float(format), words.iter().map(|z| format.parts(z)[which])))
        }
        Cells::Sets(sets) => Cells::Sets(sets.iter().map(set).collect()),
    };
    Batch { ty: z.ty.with_element(Element::Float(format)), cells }
}

pub fn join([re, im]: [Batch; 2]) -> Batch {
    let format = format(re.ty.element());
    let ty = re.ty.with_element(Element::Complex(format));
    let cells = match re.cells {
        Cells::Exact(re) => Cells::Exact(Words::collect(
            ty.element(),
            re.iter().zip(im.words().iter()).map(|(re, im)| format.complex([re, im])),
        )),
        Cells::Sets(re) => {
            Cells::Sets(re.into_iter().zip(im.sets()).map(|(re, im)| Allowed::complex([re, im.clone()])).collect())
        }
    };
    Batch { ty, cells }
}

fn parts(frame: &Frame, op: &Op, which: usize) -> Vec<Batch> {
    (0..op.operands.len()).map(|at| part(frame.operand(op, at), which)).collect()
}

fn on_parts(machine: &mut Machine, frame: &Frame, op: &Op, name: &str) -> [Batch; 2] {
    [0, 1].map(|which| {
        let parts = parts(frame, op, which);
        machine.apply(name, &parts.iter().collect::<Vec<_>>(), parts[0].ty.element(), &Attributes::default())
    })
}

fn compare(machine: &mut Machine, frame: &Frame, op: &Op, predicate: &str, combine: &str) -> Batch {
    let number = syntax::FLOAT_PREDICATES.iter().position(|&name| name == predicate).unwrap_or_default();
    let attributes = Attributes::of("predicate", Attribute::int(number as i64));
    let [re, im] = [0, 1].map(|which| {
        let parts = parts(frame, op, which);
        machine.apply("arith.cmpf", &[&parts[0], &parts[1]], Element::BOOL, &attributes)
    });
    machine.apply(combine, &[&re, &im], Element::BOOL, &Attributes::default())
}

fn quotient([a, b, c, d]: [f64; 4]) -> [f64; 2] {
    match c * c + d * d {
        0.0 => [a / c, b / c],
        norm => [(a * c + b * d) / norm, (b * c - a * d) / norm],
    }
}

/// Applies a textbook formula. Formulas disagree wherever a step can overflow or underflow, and no contract picks one,
/// so that is left open.
fn by_formula(k: &mut Lanes, formula: fn([f64; 4]) -> [f64; 2]) -> Words {
    let format = format(k.result);
    let limit = libm::exp2(if format == Float::F64 { 250.0 } else { 30.0 });
    k.bits(|[x, y]| {
        let ([a, b], [c, d]) = (format.parts(x), format.parts(y));
        let parts = [a, b, c, d].map(|bits| format.decode(bits));
        let is_tame = parts.iter().all(|part| *part == 0.0 || (1.0 / limit..limit).contains(&part.abs()));
        let result = formula(parts);
        let bits = format.complex(result.map(|part| format.encode(part)));
        if is_tame && result.iter().all(|part| part.is_finite()) { Ok(bits) } else { Err(Fault::Customary(bits)) }
    })
}
