//! The contracts of scalar code that several compilers share.

use super::{Budget, Contract, Grant, LongShift, NanBits, Settled};
use crate::{Liberties, Liberty};

const LIBRARY: Grant =
    Liberty::Accuracy.by_policy("No accuracy is promised, and the usual math libraries are within 4 ULP");

const ORDER: Grant =
    Liberty::Order.by_policy("Tensor programs are unrolled, and none of their dialects fixes an order");

/// MLIR's own meaning, for a program that names no target.
pub static MLIR: Contract = Contract {
    name: "mlir",
    division_by_zero: Settled::Open,
    division_overflow: Settled::Open,
    float_to_int: Settled::Open,
    long_shift: LongShift::Open,
    negative_shift_traps: false,
    may_skip_traps: false,
    nan_bits: NanBits::Kept,
    quiets_nans: false,
    spreads_signalling_nans: false,
    grants: &[],
    base: None,
    liberties: Liberties::NONE,
    isolates_ops: false,
    computes_in_f16: false,
    factors: false,
    frees_every_zero: false,
    estimate_ulps: 0,
    division_ulps: 0,
    narrows_to: None,
    default_budget: Budget { ulps: 4, operand_ulps: 0 },
    angle_ulps: 0,
    logistic_cutoff: 0.0,
    budgets: &[],
}
.granting(&[Liberty::NanBits.by_source("IEEE 754, 6.2.3 and 6.3"), LIBRARY, ORDER]);

/// WebAssembly and Cranelift, which define every result but the bits of a NaN.
pub static WASM: Contract = Contract {
    name: "wasm",
    division_by_zero: Settled::Trap,
    division_overflow: Settled::Trap,
    float_to_int: Settled::Trap,
    long_shift: LongShift::Wraps,
    quiets_nans: true,
    ..MLIR
}
.granting(&[Liberty::NanBits.by_source("WebAssembly specification, Numerics, NaN Propagation"), LIBRARY, ORDER]);

/// The attribute under which a program keeps the LLVM IR that it was read from.
pub const LLVM_SOURCE: &str = "lockstep.llvm";

/// The LLVM Language Reference.
pub static LLVM: Contract = Contract {
    name: "llvm",
    division_by_zero: Settled::Undefined,
    division_overflow: Settled::Undefined,
    float_to_int: Settled::Poison,
    long_shift: LongShift::Poison,
    // LangRef, `llvm.minnum`: releases differ on this, and each lets a signalling NaN be taken for a quiet one.
    spreads_signalling_nans: true,
    ..MLIR
}
.granting(&[
    Liberty::NanBits.by_source("LLVM Language Reference, Behavior of Floating-Point NaN values"),
    LIBRARY,
    ORDER,
]);
