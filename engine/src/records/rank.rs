//! How much a finding matters to those who maintain or use the compiler. The lines between the ranks are our policy.

use lockstep_interp::has_tensors;
use lockstep_ir::{Element, Float, Literal, Program, Table, Type};
use lockstep_judge::Verdict;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// A float is ordinary if its square is still a normal `f32`.
const ORDINARY_SIZES: std::ops::RangeInclusive<f64> = 1e-18..=1e18;

/// The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    /// A wrong result on ordinary inputs.
    Ordinary,
    /// A crash, a hang, or a program that is wrongly refused or accepted.
    Crash,
    /// A wrong result that needs a special value or a rare type.
    Special,
    /// A result that is near the right one.
    Accuracy,
}

impl Rank {
    /// That of a reduced case, which has only the values and the types that its failure needs.
    pub fn of(verdict: Verdict, program: &Program, inputs: &Table) -> Rank {
        let is_tensor_program = has_tensors(program);
        let is_ordinary = || {
            let mut types = program.functions.iter().flat_map(|function| &function.types);
            types.all(|ty| is_common(ty, is_tensor_program))
                && (0..inputs.rows).flat_map(|row| inputs.row(row)).all(|value| is_plain(&value))
                && program.ops().filter_map(|op| op.as_any_constant()).all(is_plain)
        };
        match verdict {
            Verdict::Mismatch if is_ordinary() => Rank::Ordinary,
            Verdict::Mismatch => Rank::Special,
            Verdict::Inaccurate => Rank::Accuracy,
            _ => Rank::Crash,
        }
    }
}

/// Floats of 16 bits are common in models, and rare elsewhere.
fn is_common(ty: &Type, is_tensor_program: bool) -> bool {
    let has_common_element = match ty.element() {
        Element::Int(width) | Element::UInt(width) => matches!(width, 1 | 8 | 16 | 32 | 64),
        Element::Float(Float::F16 | Float::BF16) => is_tensor_program,
        Element::Float(format) => Float::ALL.contains(&format),
        Element::Complex(_) => false,
        Element::Index | Element::Opaque => true,
    };
    has_common_element && (!ty.is_vector() || ty.count().is_power_of_two() && ty.count() > 1)
}

/// Every integer is. NaN, infinities, the negative zero and floats near the ends of their range are not.
fn is_plain(value: &Literal) -> bool {
    let Element::Float(format) = value.ty.element() else { return true };
    let is_plain = |size: f64| ORDINARY_SIZES.contains(&size) && size >= format.min_normal();
    value.elements().all(|bits| bits == 0 || is_plain(format.decode(bits).abs()))
}

impl Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Rank::Ordinary => "wrong on ordinary inputs",
            Rank::Crash => "a crash, a hang or a refusal",
            Rank::Special => "wrong only on special values or rare types",
            Rank::Accuracy => "inaccurate",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(verdict: Verdict, ty: &str, input: &str, constant: &str) -> Rank {
        let op = if ty.contains('f') { "arith.addf" } else { "arith.addi" };
        let text = format!(
            "// INPUT: {input} : {ty}
            func.func @main(%x: {ty}) -> {ty} {{
              %c = arith.constant {constant} : {ty}  %r = {op} %x, %c : {ty}  return %r : {ty}
            }}"
        );
        let case = lockstep_interp::parse(&text).remove(0).unwrap();
        Rank::of(verdict, &case.program, &case.inputs())
    }

    #[test]
    fn a_wrong_result_is_ordinary_unless_it_needs_a_special_value_or_a_rare_type() {
        for (ty, input, constant, expected) in [
            ("f32", "-1000.0", "0.0", Rank::Ordinary),
            ("i64", "-9223372036854775808", "1", Rank::Ordinary),
            ("vector<4xi32>", "dense<1>", "dense<2>", Rank::Ordinary),
            ("f32", "0x7FC00000", "1.0", Rank::Special),
            ("f32", "1.0", "0x7F800000", Rank::Special),
            ("f32", "-0.0", "1.0", Rank::Special),
            ("f64", "1.0e-300", "1.0", Rank::Special),
            ("bf16", "1.0", "1.0", Rank::Special),
            ("i33", "1", "1", Rank::Special),
            ("vector<3xi32>", "dense<1>", "dense<2>", Rank::Special),
        ] {
            assert_eq!(rank(Verdict::Mismatch, ty, input, constant), expected, "{input}, {constant} : {ty}");
        }
        let others = [Verdict::Crash, Verdict::Inaccurate].map(|verdict| rank(verdict, "f32", "1.0", "1.0"));
        assert_eq!(others, [Rank::Crash, Rank::Accuracy]);
    }
}
