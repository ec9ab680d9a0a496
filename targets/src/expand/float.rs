//! Expansions of floating-point ops.

use super::op;
use lockstep_ir::{Builder, Op, Value};

pub fn expand(b: &mut Builder, op: &Op) -> Option<Vec<Value>> {
    let x = *op.operands.first()?;
    let format = b.ty(x).element().float()?;
    let magnitude_is = |b: &mut Builder, predicate, x, bound| {
        let magnitude = b.op("math.absf", &[x]);
        b.compare_to(predicate, magnitude, format.encode(bound))
    };
    let prefer = |b: &mut Builder, predicate, y| {
        let prefers_x = op!(b, "arith.ori", b.compare(predicate, x, y), b.compare("une", y, y));
        // A select alone would let a product through unrounded, to be fused with a later sum.
        let chosen = b.select(prefers_x, x, y);
        b.op("lockstep.round", &[chosen])
    };
    Some(vec![match (&*op.name, &op.operands[1..]) {
        // A compiler that lacks it never fuses.
        ("lockstep.round", []) => x,
        ("math.isnan", []) => b.compare("une", x, x),
        ("math.isinf", []) => magnitude_is(b, "oeq", x, f64::INFINITY),
        ("math.isfinite", []) => magnitude_is(b, "olt", x, f64::INFINITY),
        ("arith.minnumf", &[y]) => prefer(b, "olt", y),
        ("arith.maxnumf", &[y]) => prefer(b, "ogt", y),
        ("math.round", []) => {
            let whole = b.op("math.trunc", &[x]);
            let fraction = b.op("arith.subf", &[x, whole]);
            let away = op!(b, "arith.addf", whole, op!(b, "math.copysign", b.like(x, format.encode(1.0)), x));
            let rounds_away = magnitude_is(b, "oge", fraction, 0.5);
            b.select(rounds_away, away, whole)
        }
        ("arith.cmpf", &[y]) => match op.predicate()? {
            "false" => b.like(op.results[0], 0),
            "one" => op!(b, "arith.ori", b.compare("olt", x, y), b.compare("ogt", x, y)),
            "ord" => op!(b, "arith.andi", b.compare("oeq", x, x), b.compare("oeq", y, y)),
            unordered => {
                let holds = b.compare(opposite(unordered)?, x, y);
                b.op("lockstep.not", &[holds])
            }
        },
        _ => return None,
    }])
}

fn opposite(unordered: &str) -> Option<&'static str> {
    let pairs = [
        ("true", "false"),
        ("ueq", "one"),
        ("uno", "ord"),
        ("ult", "oge"),
        ("ule", "ogt"),
        ("ugt", "ole"),
        ("uge", "olt"),
    ];
    pairs.into_iter().find(|(name, _)| *name == unordered).map(|(_, opposite)| opposite)
}
