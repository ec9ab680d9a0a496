//! Aux values, between the typed form that a rule's Go code sees and the bits that a meaning reads.

use crate::OpFacts;
use crate::go::{Eval, Evaluator, Val, op_code, unsupported};
use crate::meaning::ARM64_CONDITIONS;
use crate::term::Term;

#[derive(Clone, Copy)]
pub(super) enum AuxValue {
    Bool,
    /// An integer of this width and signedness, and the name of its type if the tree declares one.
    Int(u32, bool, &'static str),
    Float(u32),
    /// An ARM64 condition, as the op that tests it.
    Condition,
    Rotation,
}

impl AuxValue {
    /// The kinds of an op's `AuxInt` and `Aux`.
    pub fn of(facts: &OpFacts) -> Eval<[Option<AuxValue>; 2]> {
        use AuxValue::*;
        // A symbol is its address, and nil is zero.
        const SYMBOL: AuxValue = Int(64, false, "");
        Ok(match facts.aux.as_str() {
            "" => [None, None],
            "Bool" => [Some(Bool), None],
            "Int8" => [Some(Int(8, true, "")), None],
            "Int16" => [Some(Int(16, true, "")), None],
            "Int32" => [Some(Int(32, true, "")), None],
            "Int64" => [Some(Int(64, true, "")), None],
            "UInt8" => [Some(Int(8, false, "")), None],
            "Float32" => [Some(Float(32)), None],
            "Float64" => [Some(Float(64)), None],
            "CCop" => [Some(Condition), None],
            "FlagConstant" => [Some(Int(8, false, "flagConstant")), None],
            "ARM64BitField" => [Some(Int(16, true, "arm64BitField")), None],
            "Sym" => [None, Some(SYMBOL)],
            "SymOff" => [Some(Int(32, true, "")), Some(SYMBOL)],
            "S390XCCMask" => [None, Some(Int(8, false, "s390x.CCMask"))],
            "S390XRotateParams" => [None, Some(Rotation)],
            other => return unsupported(format!("an aux value of kind {other}")),
        })
    }

    /// How many bits choose a value of this kind.
    pub fn unknown_bits(self) -> u32 {
        match self {
            AuxValue::Bool => 1,
            AuxValue::Int(width, ..) | AuxValue::Float(width) => width,
            AuxValue::Condition => 5,
            AuxValue::Rotation => 24,
        }
    }

    /// The Go value that `raw` chooses.
    pub fn load(self, raw: Term, go: &mut Evaluator) -> Val {
        match self {
            AuxValue::Bool => Val::Bool(raw),
            AuxValue::Int(_, signed, name) => {
                Val::Int { bits: raw, signed, named: (!name.is_empty()).then(|| name.into()) }
            }
            AuxValue::Float(_) => Val::Float(raw),
            AuxValue::Condition => {
                let codes = ARM64_CONDITIONS.map(|(name, _)| op_code(&format!("OpARM64{name}")));
                Val::integer(
                    codes.iter().zip(0..).fold(codes[0], |other, (&code, i)| raw.equals(i).select(code, other)),
                    true,
                )
            }
            AuxValue::Rotation => {
                let mut rotation = go.zero_of_named("s390x.RotateParams").unwrap_or(Val::Nil);
                if let Val::Struct { fields, .. } = &mut rotation {
                    for ((_, field), low) in fields.iter_mut().zip([0, 8, 16]) {
                        *field = Val::integer(raw.field(low, 8), false);
                    }
                }
                rotation
            }
        }
    }

    /// The 64 bits that stand for `value`.
    pub fn store(self, value: &Val) -> Eval<Term> {
        Ok(match (self, value) {
            (AuxValue::Bool, _) => value.truth()?.zext(64),
            (AuxValue::Int(width, ..), _) => value.bits(width)?.sext(64),
            (AuxValue::Float(width), _) => value.float(width)?.fresize(64),
            (AuxValue::Condition, _) => value.bits(64)?,
            (AuxValue::Rotation, Val::Struct { fields, .. })
                if let [(_, start), (_, end), (_, amount)] = &fields[..] =>
            {
                amount.bits(8)?.concat(end.bits(8)?).concat(start.bits(8)?).zext(64)
            }
            (AuxValue::Rotation, _) => return unsupported("an aux value that is not s390x.RotateParams"),
        })
    }
}
