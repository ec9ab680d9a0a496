//! Meanings outside any rule.

use super::{Meaning, Operands, Register, Value};
use crate::term::Term;
use crate::{Arch, GoTree, OpFacts};

/// The ops of one back end, with the generic ones under its conventions.
#[derive(Clone, Copy)]
pub(crate) struct Machine<'a> {
    pub tree: &'a GoTree,
    pub arch: Arch,
    pub pointer_bits: u32,
}

impl Machine<'_> {
    /// The back end that declares an op.
    pub fn owner(&self, op: &str) -> Option<Arch> {
        self.tree.op(self.arch, op).map(|facts| if facts.generic { Arch::Generic } else { self.arch })
    }

    pub fn meaning<'o>(&self, op: &'o str) -> Option<Meaning<'o>> {
        Meaning::find(self.owner(op)?, op)
    }

    /// The result of an op on values of these sizes in bytes, and whether its preconditions hold.
    pub fn apply(&self, op: &str, args: &[(Value, u32)], aux: [Term; 2]) -> Option<(Value, Term)> {
        let mut operands = Operands {
            args: args.iter().map(|&(value, _)| value).collect(),
            sizes: args.iter().map(|&(_, size)| Term::new(8, size)).collect(),
            ..Operands::new(self.arch, self.tree.op(self.arch, op)?, self.pointer_bits, aux)
        };
        Some((self.meaning(op)?.apply(&mut operands), operands.precondition.get()))
    }

    /// The register that holds a float.
    pub fn float(&self, bits: Term) -> Register {
        self.operands(vec![]).float(bits)
    }

    /// The float of `width` bits that a value holds.
    pub fn as_float(&self, value: Value, width: u32) -> Term {
        self.operands(vec![value]).float_operand(0, width)
    }

    fn operands(&self, args: Vec<Value>) -> Operands {
        Operands { args, ..Operands::new(self.arch, &OpFacts::default(), self.pointer_bits, [Term::new(64, 0); 2]) }
    }
}
