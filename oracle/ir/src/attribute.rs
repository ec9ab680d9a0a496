//! Attributes: the constant parts of an op.

use crate::{Element, Literal, Name, Parser, Type, sign_extend};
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
    /// `array<i32: 1, 2>` or `array<i1: true>`.
    NarrowIntegers(Element, Vec<i64>),
    /// `(i32) -> i32`.
    Signature(Vec<Type>, Vec<Type>),
    /// A value whose numbers cannot be had, kept as written: strings, or a resource that the file leaves out.
    Opaque(String, Type),
}

impl Attribute {
    /// An `i64` attribute.
    pub fn int(value: i64) -> Attribute {
        Attribute::Literal(Literal::splat(&Type::int(64), value as u128))
    }

    /// `true` or `false`.
    pub fn flag(value: bool) -> Attribute {
        Attribute::Literal(Literal::splat(&Type::BOOL, value.into()))
    }

    /// The type of a value.
    pub fn ty(&self) -> Option<&Type> {
        if let Attribute::Literal(Literal { ty, .. }) | Attribute::Opaque(_, ty) = self { Some(ty) } else { None }
    }

    /// The integers of one integer or of a short list, however it is written.
    pub fn to_integers(&self) -> Option<Vec<i64>> {
        match self {
            Attribute::Integers(values) | Attribute::NarrowIntegers(_, values) => Some(values.clone()),
            Attribute::Literal(literal) => {
                let element = literal.ty.element();
                let is_list = (element.is_int() || element.is_unsigned()) && literal.ty.count() <= 1 << 16;
                is_list.then(|| literal.elements().map(|bits| element.integer(bits) as i64).collect())
            }
            Attribute::Array(items) => {
                Some(items.iter().map(Attribute::to_integers).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    /// A string, or the case of an enumeration such as `#stablehlo<precision HIGH>`.
    pub fn keyword(&self) -> Option<&str> {
        match self {
            Attribute::String(text) => Some(text),
            // A list of flags is more than its last word.
            Attribute::Dialect(text) if !text.contains(',') => {
                let word = text.strip_suffix('>')?.trim_end().rsplit([' ', '<']).next()?;
                word.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(word)
            }
            _ => None,
        }
    }

    /// The fields of a dictionary, or of a dialect's record such as `#stablehlo.gather<offset_dims = [1]>`.
    pub fn fields(&self) -> Option<Attributes> {
        match self {
            Attribute::Dictionary(entries) => Some(entries.clone()),
            Attribute::Dialect(text) => {
                let fields =
                    text.split_once('<')?.1.strip_suffix('>')?.trim().trim_start_matches("raw").trim_end_matches(',');
                Parser::new(&format!("{{{fields}}}"), 0, None).whole(Parser::dictionary).ok()
            }
            _ => None,
        }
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

    /// Adds those of `more` whose names are new.
    pub fn extend(&mut self, more: Attributes) {
        let known = self.0.len();
        for (name, value) in more.0 {
            if self.0[..known].iter().all(|(key, _)| *key != name) {
                self.0.push((name, value));
            }
        }
    }

    /// Takes out the attribute with this name.
    pub fn remove(&mut self, name: &str) -> Option<Attribute> {
        let position = self.0.iter().position(|(key, _)| key == name)?;
        Some(self.0.remove(position).1)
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
            Attribute::NarrowIntegers(element, values) if values.is_empty() => write!(f, "array<{element}>"),
            Attribute::NarrowIntegers(element, values) => {
                write!(
                    f,
                    "array<{element}: {}>",
                    values.iter().map(|&value| element.decimal(value as u128 & element.mask())).format(", ")
                )
            }
            Attribute::Signature(operands, results) => {
                write!(f, "({}) -> ({})", operands.iter().format(", "), results.iter().format(", "))
            }
            Attribute::Opaque(text, ty) => write!(f, "{text} : {ty}"),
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
