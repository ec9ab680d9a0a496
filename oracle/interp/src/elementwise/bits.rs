//! Bitwise logic, shifts, rotations and bit counts.

use super::definition::{ElementwiseOp, NanHandling, Traps};
use super::flags::{DROPS_BITS, IS_ZERO, OVERLAPS, SHIFTS_OUT};
use crate::contract::LongShift;
use crate::kernel::{Fault, Int, Kernel, Lanes};
use crate::signature::{INT_BINARY, INT_UNARY, Signature, uniform};
use lockstep_ir::{Element, Trap, Words};

/// Cranelift, WebAssembly and Go all let a count have its own type, and the type decides how they compile the shift.
const COUNTED: Signature = Signature::generic(
    "an integer and a scalar integer count, giving the first type",
    |site| matches!((site.operands, site.results), ([x, count], [result]) if x == result && x.element().is_int() && count.is_scalar() && count.element().is_int()),
);

const BYTES: Signature =
    Signature::generic("an operand and a result of one integer type of two or more bytes", |site| {
        uniform(site, 1, 1, |element| element.is_int() && element.width() % 16 == 0)
    });

const TERNARY: Signature =
    Signature::generic("three operands and a result of one integer type", |site| uniform(site, 3, 1, Element::is_int));

const NUMBER: Signature = Signature::generic("an operand and a result of one integer or float type", |site| {
    uniform(site, 1, 1, |element| element.is_int() || element.is_float())
});

const LEFT: Kernel = |k| shift(k, |x, count| x.bits.unbounded_shl(count));
const RIGHT_UNSIGNED: Kernel = |k| shift(k, |x, count| x.bits.unbounded_shr(count));
const RIGHT_SIGNED: Kernel = |k| shift(k, |x, count| x.signed().unbounded_shr(count) as u128);

pub const OPS: &[ElementwiseOp] = &[
    ElementwiseOp::new("arith.andi", INT_BINARY, &[|k| k.bits(|[x, y]| x & y)]).vectorized(),
    ElementwiseOp::new("arith.ori", INT_BINARY, &[|k| k.bits(|[x, y]| x | y)]).poisoned_if(OVERLAPS).vectorized(),
    ElementwiseOp::new("arith.xori", INT_BINARY, &[|k| k.bits(|[x, y]| x ^ y)]).vectorized(),
    ElementwiseOp::new("lockstep.not", INT_UNARY, &[|k| k.bits(|[x]| !x)]),
    ElementwiseOp::new("lockstep.and_not", INT_BINARY, &[|k| k.bits(|[x, y]| x & !y)]),
    ElementwiseOp::new("lockstep.bitselect", TERNARY, &[|k| k.bits(|[mask, x, y]| x & mask | y & !mask)]),
    ElementwiseOp::new("arith.shli", INT_BINARY, &[LEFT]).poisoned_if(SHIFTS_OUT).shift(),
    ElementwiseOp::new("arith.shrui", INT_BINARY, &[RIGHT_UNSIGNED]).poisoned_if(DROPS_BITS).shift(),
    ElementwiseOp::new("arith.shrsi", INT_BINARY, &[RIGHT_SIGNED]).poisoned_if(DROPS_BITS).signed().shift(),
    ElementwiseOp::new("lockstep.shl", COUNTED, &[LEFT]).poisoned_if(SHIFTS_OUT).shift().traps(Traps::OnSignedCount),
    ElementwiseOp::new("lockstep.shr_u", COUNTED, &[RIGHT_UNSIGNED])
        .poisoned_if(DROPS_BITS)
        .shift()
        .traps(Traps::OnSignedCount),
    ElementwiseOp::new("lockstep.shr_s", COUNTED, &[RIGHT_SIGNED])
        .poisoned_if(DROPS_BITS)
        .shift()
        .traps(Traps::OnSignedCount),
    ElementwiseOp::new("lockstep.rotl", COUNTED, &[|k| k.ints(|[x, count]| funnel(x, x, modulo_width(count, x)))])
        .counted(),
    ElementwiseOp::new(
        "lockstep.rotr",
        COUNTED,
        &[|k| k.ints(|[x, count]| funnel(x, x, x.width - modulo_width(count, x)))],
    )
    .counted(),
    ElementwiseOp::new("math.ctpop", INT_UNARY, &[|k| k.bits(|[x]| x.count_ones())]),
    ElementwiseOp::new("math.ctlz", INT_UNARY, &[|k| k.ints(|[x]| x.bits.leading_zeros() - (128 - x.width))])
        .poisoned_if(IS_ZERO),
    ElementwiseOp::new("math.cttz", INT_UNARY, &[|k| k.ints(|[x]| x.bits.trailing_zeros().min(x.width))])
        .poisoned_if(IS_ZERO),
    // How many bits after the sign bit are equal to it.
    ElementwiseOp::new(
        "lockstep.cls",
        INT_UNARY,
        &[|k| k.ints(|[x]| (x.signed() ^ x.signed() >> 127).leading_zeros() - (129 - x.width))],
    ),
    ElementwiseOp::new("lockstep.bswap", BYTES, &[|k| k.ints(|[x]| x.bits.swap_bytes() >> (128 - x.width))]),
    ElementwiseOp::new("lockstep.bitrev", INT_UNARY, &[|k| k.ints(|[x]| x.bits.reverse_bits() >> (128 - x.width))]),
    // Two numbers side by side are shifted as one, and the upper or the lower half is kept.
    ElementwiseOp::new("lockstep.fshl", TERNARY, &[|k| k.ints(|[x, y, count]| funnel(x, y, modulo_width(count, x)))]),
    ElementwiseOp::new(
        "lockstep.fshr",
        TERNARY,
        &[|k| k.ints(|[x, y, count]| funnel(x, y, x.width - modulo_width(count, x)))],
    ),
    ElementwiseOp::new("lockstep.freeze", NUMBER, &[|k| k.bits(|[x]| x)]).nan_handling(NanHandling::Moves).freezing(),
];

#[inline]
fn modulo_width(count: Int, x: Int) -> u32 {
    if x.width.is_power_of_two() {
        count.bits as u32 & (x.width - 1)
    } else {
        (count.bits % u128::from(x.width)) as u32
    }
}

#[inline]
fn funnel(high: Int, low: Int, count: u32) -> u128 {
    high.bits.unbounded_shl(count) | low.bits.unbounded_shr(low.width - count)
}

fn shift(k: &mut Lanes, by: impl Fn(Int, u32) -> u128) -> Words {
    let long_shift = k.contract.long_shift;
    let negative_traps = k.contract.negative_shift_traps && k.attributes.get("signed_count").is_some();
    k.ints(|[x, count]| match long_shift {
        _ if negative_traps && count.signed() < 0 => Err(Fault::Trap(Trap::NegativeShift)),
        LongShift::Wraps => Ok(by(x, modulo_width(count, x))),
        LongShift::Open if count.bits >= x.width.into() => Err(Fault::Customary(by(x, 128))),
        LongShift::Poison if count.bits >= x.width.into() => Err(Fault::Poison),
        _ => Ok(by(x, count.bits.min(128) as u32)),
    })
}
