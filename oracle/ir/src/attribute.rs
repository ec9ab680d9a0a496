//! Attributes: the constant parts of an op.

use crate::{Literal, Name, Type, sign_extend};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Write};

/// A constant attached to an op.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Attribute {
    /// Present, with no value.
    Unit,
    /// A number, or an array of numbers with a shaped type.
    Literal(Literal),
    /// `array<i64: 1, 2>`.
    Integers(Vec<i64>),
    /// Text.
    String(String),
    /// `@name`.
    Symbol(String),
    /// A type.
    Type(Type),
    /// `[a, b]`.
    Array(Vec<Attribute>),
    /// `{name = value}`.
    Dictionary(Attributes),
    /// `#dialect.name<...>`, kept as written.
    Dialect(String),
}

impl Attribute {
    /// An `i64` attribute.
    pub fn int(value: i64) -> Attribute {
        Attribute::Literal(Literal::splat(&Type::int(64), value as u128))
    }
}

/// Named attributes, in the order written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attributes(pub Vec<(Name, Attribute)>);

impl Attributes {
    /// A single attribute.
    pub fn of(name: &'static str, value: Attribute) -> Attributes {
        Attributes(vec![(name.into(), value)])
    }

    /// Adds an attribute.
    pub fn push(&mut self, name: impl Into<Name>, value: Attribute) {
        self.0.push((name.into(), value));
    }

    /// The attribute with this name.
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// The attribute with this name, if it is a literal.
    pub fn literal(&self, name: &str) -> Option<&Literal> {
        if let Attribute::Literal(literal) = self.get(name)? { Some(literal) } else { None }
    }

    /// The attribute with this name, if it is one integer.
    pub fn int(&self, name: &str) -> Option<i128> {
        let literal = self.literal(name).filter(|literal| literal.ty.is_scalar() && literal.ty.element().is_int())?;
        Some(sign_extend(literal.element(0), literal.ty.element().width()))
    }

    /// The attribute with this name, if it is an array of integers.
    pub fn integers(&self, name: &str) -> Option<&[i64]> {
        if let Attribute::Integers(values) = self.get(name)? { Some(values) } else { None }
    }

    /// The attribute with this name, if it is a string or a symbol.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Attribute::String(text) | Attribute::Symbol(text) = self.get(name)? { Some(text) } else { None }
    }
}

impl Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Attribute::Unit => f.write_str("unit"),
            Attribute::Literal(literal) => literal.fmt(f),
            Attribute::Integers(values) if values.is_empty() => f.write_str("array<i64>"),
            Attribute::Integers(values) => write!(f, "array<i64: {}>", values.iter().format(", ")),
            Attribute::String(text) => Quoted(text).fmt(f),
            Attribute::Symbol(name) => write!(f, "@{}", Identifier(name)),
            Attribute::Type(ty) => ty.fmt(f),
            Attribute::Array(items) => write!(f, "[{}]", items.iter().format(", ")),
            Attribute::Dictionary(entries) => entries.fmt(f),
            Attribute::Dialect(text) => f.write_str(text),
        }
    }
}

impl Display for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let entries = self.0.iter().format_with(", ", |(name, value), write| match value {
            Attribute::Unit => write(&Identifier(name)),
            _ => write(&format_args!("{} = {value}", Identifier(name))),
        });
        write!(f, "{{{entries}}}")
    }
}

/// Text as an MLIR string.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            if c == '"' || c == '\\' || c.is_ascii_control() {
                write!(f, "\\{:02X}", c as u8)?
            } else {
                f.write_char(c)?
            }
        }
        f.write_char('"')
    }
}

/// A name, in quotes only if it needs them.
pub(crate) struct Identifier<'a>(pub &'a str);

impl Display for Identifier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bare = self.0.starts_with(starts_word) && self.0.chars().all(continues_word);
        if bare { f.write_str(self.0) } else { Quoted(self.0).fmt(f) }
    }
}

pub(crate) fn starts_word(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_'
}

pub(crate) fn continues_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}
