//! How the three dialects spell what they have in common.

use lockstep_ir::{Attribute, Attributes, Literal, Op, Type, Value};
use std::str::FromStr;

/// A dialect that programs are generated in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `tf`.
    Tf,
    /// `tfl`.
    Tfl,
    /// `stablehlo`, with `chlo`.
    Stablehlo,
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Dialect, String> {
        match name {
            "tf" => Ok(Dialect::Tf),
            "tfl" => Ok(Dialect::Tfl),
            "stablehlo" | "mhlo" | "chlo" => Ok(Dialect::Stablehlo),
            _ => Err(format!("there is no tensor dialect `{name}`")),
        }
    }
}

impl Dialect {
    /// The dialect that an op belongs to.
    pub fn of(op: &str) -> Option<Dialect> {
        op.split_once('.')?.0.parse().ok()
    }

    pub(crate) fn owns(self, op: &str) -> bool {
        Dialect::of(op) == Some(self)
    }

    /// What the names of its own ops start with, before the dot.
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Dialect::Tf => "tf",
            Dialect::Tfl => "tfl",
            Dialect::Stablehlo => "stablehlo",
        }
    }

    /// The name of an op that is called by the same word in all three, which `tf` writes with a capital.
    pub(crate) fn op(self, word: &str) -> String {
        let (first, rest) = word.split_at(1);
        format!("{}.{}{rest}", self.prefix(), if self == Dialect::Tf { first.to_uppercase() } else { first.into() })
    }

    pub(crate) fn constant(self, result: Value, literal: &Literal) -> Op {
        let ty = &literal.ty;
        let is_quantized = literal.ty.quantization().is_some();
        let stored = Literal::new(&ty.with_element(ty.element()), literal.elements());
        let mut attributes = Attributes::of("value", Attribute::Literal(stored));
        let name = match self {
            Dialect::Tf => "tf.Const",
            Dialect::Tfl if is_quantized => {
                attributes.push("qtype", Attribute::Type(ty.clone()));
                "tfl.pseudo_qconst"
            }
            Dialect::Tfl => "tfl.pseudo_const",
            Dialect::Stablehlo => "stablehlo.constant",
        };
        Op { attributes, ..Op::new(name, &[], &[result]) }
    }

    pub(crate) fn terminator(self) -> &'static str {
        match self {
            Dialect::Tf => "tf.Yield",
            Dialect::Tfl => "tfl.yield",
            Dialect::Stablehlo => "stablehlo.return",
        }
    }

    /// An integer or a list of them, as this dialect's ops declare it.
    pub(crate) fn spell(self, attribute: Attribute) -> Attribute {
        match (self, attribute) {
            (Dialect::Tfl, Attribute::Literal(number)) if number.ty == Type::int(64) => {
                Attribute::Literal(Literal::splat(&Type::int(32), number.element(0)))
            }
            (Dialect::Tf | Dialect::Tfl, Attribute::Integers(list)) => {
                Attribute::Array(list.into_iter().map(Attribute::int).collect())
            }
            (_, attribute) => attribute,
        }
    }
}
