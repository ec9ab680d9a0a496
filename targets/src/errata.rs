//! Instructions that old releases of qemu get wrong. A program that may use one is not run there, since a wrong result
//! would be no fault of the compiler.

use lockstep_ir::{Element, Float, Function, Type, Value};
use rustc_hash::FxHashSet;

/// One such instruction.
#[derive(Clone, Copy, Debug)]
pub struct Erratum {
    pub(crate) instruction: &'static str,
    /// The first major release that has it right.
    pub(crate) fixed_in: u64,
    /// Whether a compiler may choose it for a function.
    pub(crate) may_be_in: fn(&Function) -> bool,
}

/// RISC-V's count of a word's trailing zeros, which is in the Zbb extension, goes on into the upper half of the register.
pub const CTZW: Erratum = Erratum {
    instruction: "ctzw",
    fixed_in: 8,
    may_be_in: |f| f.body.walk().any(|op| op.name == "math.cttz" && f[op.operands[0]] == Type::int(32)),
};

/// The widening product of s390x reads the wrong half of its first register (qemu's commit fed9a4fe0ce0).
pub const MDEBR: Erratum = Erratum {
    instruction: "mdebr",
    fixed_in: 9,
    may_be_in: |f| {
        let widenings = f.body.walk().filter(|op| op.name == "arith.extf");
        let widened: FxHashSet<Value> = widenings.map(|op| op.results[0]).collect();
        let is_widened = |x: &Value| widened.contains(x) && f[*x].element() == Element::Float(Float::F64);
        f.body.walk().any(|op| op.name == "arith.mulf" && op.operands.iter().all(is_widened))
    },
};

/// In POWER's conversions of vectors to integers, a NaN in one lane spoils the others (qemu's issue 1941).
pub const XVCVSPSXWS: Erratum = Erratum {
    instruction: "xvcvspsxws",
    fixed_in: 9,
    may_be_in: |f| {
        f.body.walk().any(|op| ["arith.fptosi", "arith.fptoui"].contains(&&*op.name) && f[op.results[0]].count() > 1)
    },
};
