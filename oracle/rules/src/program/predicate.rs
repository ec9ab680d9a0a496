//! Finds the comparison behind a test of flags, by trying the test on operands in every order.

use rustc_hash::FxHashSet;

use crate::term::{FloatOp, Op, Term};

const INTEGERS: [(i8, i8); 5] = [(1, 1), (1, 2), (2, 1), (-1, 1), (1, -1)];
const FLOATS: [(f64, f64); 4] = [(1.0, 1.0), (1.0, 2.0), (2.0, 1.0), (f64::NAN, 1.0)];

/// On which of the pairs above a predicate holds, the first in the lowest bit; the predicate; and its negation.
type Predicates = [(u128, &'static str, &'static str); 5];

const ON_INTEGERS: Predicates = [
    (0b00001, "eq", "ne"),
    (0b01010, "slt", "sge"),
    (0b10100, "sgt", "sle"),
    (0b10010, "ult", "uge"),
    (0b01100, "ugt", "ule"),
];
const ON_FLOATS: Predicates = [
    (0b0001, "oeq", "une"),
    (0b0010, "olt", "uge"),
    (0b0100, "ogt", "ule"),
    (0b0011, "ole", "ugt"),
    (0b0101, "oge", "ult"),
];

/// A predicate of `arith.cmpi` or `arith.cmpf`, and its operands.
pub(super) struct Comparison {
    pub predicate: &'static str,
    pub operands: [Term; 2],
    pub of_floats: bool,
}

/// The one comparison that a truth value amounts to, if there is one.
pub(super) fn recognise(truth: Term) -> Option<Comparison> {
    let mut pairs = vec![];
    compared(truth, &mut FxHashSet::default(), &mut pairs);
    // The test for a NaN compares a float's bits as an integer.
    pairs.sort_by_key(|&(_, of_floats)| !of_floats);
    pairs.into_iter().find_map(|(operands, of_floats)| {
        let width = operands[0].width();
        let (samples, predicates) = if of_floats {
            (FLOATS.map(|(x, y)| [x, y].map(|number| Term::float(width, number))).to_vec(), ON_FLOATS)
        } else {
            (INTEGERS.map(|(x, y)| [x, y].map(|number| Term::new(width, number))).to_vec(), ON_INTEGERS)
        };
        let outcome =
            |[x, y]: [Term; 2]| truth.replace(&mut [(operands[0], x), (operands[1], y)].into_iter().collect());
        let table = samples.iter().try_rfold(0, |table, &sample| Some(table << 1 | outcome(sample).constant()?))?;
        let negated = table ^ ((1 << samples.len()) - 1);
        let predicate = predicates.into_iter().find_map(|(holds, predicate, negation)| {
            (holds == table).then_some(predicate).or((holds == negated).then_some(negation))
        })?;
        Some(Comparison { predicate, operands, of_floats })
    })
}

/// Collects the pairs of numbers that are compared within a term, innermost first, and whether they are floats.
fn compared(term: Term, seen: &mut FxHashSet<Term>, pairs: &mut Vec<([Term; 2], bool)>) {
    if !seen.insert(term) {
        return;
    }
    let (op, args) = term.parts();
    args.iter().for_each(|&arg| compared(arg, seen, pairs));
    match (op, &args[..]) {
        (Op::Eq | Op::Ult | Op::Slt, &[x, y]) if x.width() >= 8 => pairs.push(([x, y], false)),
        (Op::Float(FloatOp::Less | FloatOp::Equal), &[x, y]) => pairs.push(([x, y], true)),
        _ => {}
    }
}
