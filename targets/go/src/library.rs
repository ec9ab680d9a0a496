//! The ops that are calls into Go's standard library.

use crate::function::Writer;
use crate::syntax::{Expression, is_integer, type_name};
use itertools::Itertools;
use lockstep_ir::{Element, Float, Function, Op, Type};

const FMA_SINCE: u32 = 14;

/// Each function of package `math`, by the op's name without its dialect.
const MATH: [(&str, &str); 39] = [
    ("sqrt", "Sqrt"),
    ("absf", "Abs"),
    ("copysign", "Copysign"),
    ("ceil", "Ceil"),
    ("floor", "Floor"),
    ("trunc", "Trunc"),
    ("round", "Round"),
    ("roundeven", "RoundToEven"),
    ("remf", "Mod"),
    ("remainder", "Remainder"),
    ("logb", "Logb"),
    ("least", "Min"),
    ("greatest", "Max"),
    ("exp", "Exp"),
    ("exp2", "Exp2"),
    ("expm1", "Expm1"),
    ("log", "Log"),
    ("log2", "Log2"),
    ("log10", "Log10"),
    ("log1p", "Log1p"),
    ("powf", "Pow"),
    ("cbrt", "Cbrt"),
    ("hypot", "Hypot"),
    ("sin", "Sin"),
    ("cos", "Cos"),
    ("tan", "Tan"),
    ("asin", "Asin"),
    ("acos", "Acos"),
    ("atan", "Atan"),
    ("atan2", "Atan2"),
    ("sinh", "Sinh"),
    ("cosh", "Cosh"),
    ("tanh", "Tanh"),
    ("asinh", "Asinh"),
    ("acosh", "Acosh"),
    ("atanh", "Atanh"),
    ("erf", "Erf"),
    ("erfc", "Erfc"),
    ("gamma", "Gamma"),
];

/// The call that an op is. In it, `{0}` is the first operand, `{w}` its width, and `{t}` the type of the result.
/// Integers are read and given as unsigned.
fn template(function: &Function, op: &Op, minor: u32) -> Option<String> {
    let (from, to) = (&function[*op.operands.first()?], &function[*op.results.first()?]);
    let name = op.name.split_once('.')?.1;
    let is_word = is_integer(from) && from.width() >= 32;
    if from.is_vector() {
        return big_number(name, to.count());
    }
    let math = MATH.iter().find(|(op, _)| *op == name).map(|(_, function)| function);
    Some(String::from(match (name, from.element()) {
        // A conversion may lose the sign of a NaN.
        ("copysign", Element::Float(Float::F32)) => {
            "float32(math.Copysign(float64({0}), float64(int32(math.Float32bits({1})))))"
        }
        (_, Element::Float(format)) if math.is_some() => {
            let (operand, result) =
                if format == Float::F64 { ("{#}", "{call}") } else { ("float64({#})", "float32({call})") };
            let operands = (0..op.operands.len()).map(|at| operand.replace('#', &at.to_string())).join(", ");
            return Some(result.replace("{call}", &format!("math.{}({operands})", math?)));
        }
        ("fma", Element::Float(Float::F64)) if minor >= FMA_SINCE => "math.FMA({0}, {1}, {2})",
        ("ldexp", _) => "math.Ldexp({0}, int(int16({1})))",
        ("ilogb", _) => "uint32(math.Ilogb({0}))",
        ("significand", Element::Float(Float::F64)) => {
            "func(x float64) float64 { f, _ := math.Frexp(x); return f }({0})"
        }
        // These are inlined, and only the conversions keep a product out of their subtractions.
        ("dim", _) => "{t}(math.Dim(float64({0}), float64({1})))",
        ("fraction", Element::Float(Float::F64)) => {
            "func(x float64) float64 { _, f := math.Modf(x); return f }(float64({0}))"
        }
        ("isnan", _) => "math.IsNaN(float64({0}))",
        ("isinf", _) => "math.IsInf(float64({0}), 0)",
        // Only a conversion keeps a product from being fused with a later sum.
        ("bitcast", Element::Float(_)) if from == to => "{t}({0})",
        ("bitcast", _) if from == to => "({0})",
        ("bitcast", Element::Float(_)) => "math.Float{w}bits({0})",
        ("bitcast", _) => "math.Float{w}frombits({0})",
        ("conj", _) => "complex(real({0}), -imag({0}))",
        ("abs", Element::Complex(_)) => "{t}(math.Hypot(float64(real({0})), float64(imag({0}))))",
        _ if !is_integer(from) => return None,
        ("ctlz", _) => "{t}(bits.LeadingZeros{w}({0}))",
        ("cttz", _) => "{t}(bits.TrailingZeros{w}({0}))",
        ("ctpop", _) => "{t}(bits.OnesCount{w}({0}))",
        ("bswap", _) => "bits.ReverseBytes{w}({0})",
        ("bitrev", _) => "bits.Reverse{w}({0})",
        ("rotl", _) => "bits.RotateLeft{w}({0}, int({1}))",
        ("rotr", _) => "bits.RotateLeft{w}({0}, -int({1}))",
        ("mulhi_u" | "mului_extended", _) if is_word => "bits.Mul{w}({0}, {1})",
        ("div_wide", _) if is_word => "bits.Div{w}({0}, {1}, {2})",
        ("addui_extended", _) if is_word => "bits.Add{w}({0}, {1}, 0)",
        ("sub_overflow_u", _) if is_word => "bits.Sub{w}({0}, {1}, 0)",
        ("add_carry", _) if is_word => "bits.Add{w}({0}, {1}, {2})",
        ("sub_borrow", _) if is_word => "bits.Sub{w}({0}, {1}, {2})",
        _ => return None,
    }))
}

/// The helpers are those of `big.go` and `curve.go`.
fn big_number(name: &str, limbs: usize) -> Option<String> {
    if let Some((bits, operation)) = name.strip_prefix('p').and_then(|rest| rest.split_once('_')) {
        let call = match operation {
            "base_mul" => "baseMultiple({curve}, {0})",
            "mul" => "multiple({curve}, {0}, {1})",
            _ => "sum({curve}, {0}, {1})",
        };
        return Some(call.replace("{curve}", &format!("elliptic.P{}()", bits.parse::<u32>().ok()?)));
    }
    let number = match name.strip_prefix("big_")? {
        "add" => "new(big.Int).Add(number({0}), number({1}))",
        "distance" => "new(big.Int).Sub(number({0}), number({1}))",
        "mul" => "new(big.Int).Mul(number({0}), number({1}))",
        "square" => "square(number({0}))",
        "div" => "new(big.Int).Div(number({0}), number({1}))",
        "mod" => "new(big.Int).Mod(number({0}), number({1}))",
        "exp" => "new(big.Int).Exp(number({0}), number({1}), modulus({2}))",
        "mod_inverse" => "inverse(number({0}), modulus({1}))",
        _ => return None,
    };
    Some(format!("limbs({number}, {limbs})"))
}

pub fn has(function: &Function, op: &Op, minor: u32) -> bool {
    template(function, op, minor).is_some()
}

impl Writer<'_> {
    pub fn library(&mut self, op: &Op) -> Option<()> {
        let function = self.function;
        let mut call = template(self.function, op, self.minor)?;
        let (from, to) = (&function[op.operands[0]], &function[op.results[0]]);
        call = call.replace("{w}", &from.width().to_string()).replace("{t}", &type_name(to, false));
        for (at, &operand) in op.operands.iter().enumerate() {
            let text =
                if function[operand] == Type::BOOL { self.carry(op, from) } else { self.get(operand, false).text };
            call = call.replace(&format!("{{{at}}}"), &text);
        }
        match (&*op.name, &op.results[..]) {
            ("lockstep.mulhi_u", &[high]) => {
                let name = self.variable(high, false);
                self.line(format!("{name}, _ := {call}"));
            }
            (_, &[first, second]) => {
                let mut names = [first, second].map(|result| self.variable(result, false));
                if function[second] == Type::BOOL {
                    self.originals.insert(second, names[1].clone());
                    self.bind(second, Expression::compound(format!("{} != 0", names[1]), false));
                }
                if op.name == "arith.mului_extended" {
                    names.reverse();
                }
                self.line(format!("{} := {call}", names.join(", ")));
            }
            _ => {
                self.define(op, Expression::atom(call, false));
                return Some(());
            }
        }
        self.touch_unused(&op.results);
        Some(())
    }

    /// A carry as 0 or 1. One that came straight from another call is passed on as it is, so that the compiler sees a chain.
    fn carry(&mut self, op: &Op, ty: &Type) -> String {
        if let Some(chained) = self.originals.get(&op.operands[2]) {
            return format!("{}({chained})", type_name(ty, false));
        }
        let condition = self.get(op.operands[2], false).text;
        let name = self.new_name();
        for line in [
            format!("var {name} {}", type_name(ty, false)),
            format!("if {condition} {{"),
            format!("\t{name} = 1"),
            "}".into(),
        ] {
            self.line(line);
        }
        name
    }
}
