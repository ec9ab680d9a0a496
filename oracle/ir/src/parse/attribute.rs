//! Attributes and literals.

use super::Parser;
use crate::attribute::continues_word;
use crate::{Attribute, Attributes, Element, Error, Float, Literal, Result, Type};

impl<'a> Parser<'a> {
    /// Reads an attribute.
    pub fn attribute(&mut self) -> Result<Attribute> {
        Ok(if self.at_number() || ["true", "false", "dense", "#complex.number"].iter().any(|word| self.peek(word)) {
            Attribute::Literal(self.literal()?)
        } else if self.peek("\"") {
            Attribute::String(self.string()?)
        } else if self.peek("@") {
            Attribute::Symbol(self.symbol()?)
        } else if self.peek("[") {
            Attribute::Array(self.list("[", "]", Self::attribute)?)
        } else if self.peek("{") {
            Attribute::Dictionary(self.dictionary()?)
        } else if self.eat("unit") {
            Attribute::Unit
        } else if self.eat("array") {
            self.expect("<")?;
            self.element()?;
            let values = if self.eat(":") { self.separated(Self::integer)? } else { Vec::new() };
            self.expect(">")?;
            Attribute::Integers(values)
        } else if self.eat("#") {
            let name = self.word("an attribute")?;
            let parameters = if self.peek("<") { self.bracketed()? } else { "" };
            // One line, so that the text printed from it cannot be taken for a comment or a case's divider.
            Attribute::Dialect(format!("#{name}{}", parameters.replace(['\r', '\n'], " ")))
        } else {
            Attribute::Type(self.ty()?)
        })
    }

    /// Reads `{name = value, flag}`.
    pub fn dictionary(&mut self) -> Result<Attributes> {
        let entry = |parser: &mut Self| {
            let name = parser.identifier("an attribute name")?;
            Ok((name.into(), if parser.eat("=") { parser.attribute()? } else { Attribute::Unit }))
        };
        self.list("{", "}", entry).map(Attributes)
    }

    /// Reads a typed value: `5 : i32`, `true`, `dense<[1.0, 2.0]> : vector<2xf64>`.
    pub fn literal(&mut self) -> Result<Literal> {
        let line = self.line;
        let mut dense = Dense::default();
        let ty = if self.eat("dense") {
            self.expect("<")?;
            if !self.peek(">") {
                self.dense(&mut dense, 0)?;
            }
            self.expect(">")?;
            self.expect(":")?;
            let ty = self.ty()?;
            if ty.is_scalar() || ty.is_memory() {
                return Err(Error { line, message: format!("a dense value cannot have the type {ty}") });
            }
            ty
        } else if self.eat("#complex.number") {
            self.expect("<")?;
            self.expect(":")?;
            let format = self.element()?.float().ok_or_else(|| self.error("a complex number has float parts"))?;
            dense.numbers = self.separated(Self::scalar)?;
            self.expect(">")?;
            if self.eat(":") {
                self.ty()?;
            }
            Type::Scalar(Element::Complex(format))
        } else {
            let text = self.scalar()?;
            dense.numbers.push(text);
            match text {
                _ if self.eat(":") => Type::Scalar(self.element()?),
                "true" | "false" => Type::BOOL,
                _ if text.contains('.') => Type::float(Float::F64),
                _ => Type::int(64),
            }
        };
        dense.typed(&ty).map_err(|message| Error { line, message })
    }

    fn scalar(&mut self) -> Result<&'a str> {
        if self.peek("true") || self.peek("false") { Ok(self.take_while(continues_word)) } else { self.number() }
    }

    fn dense(&mut self, dense: &mut Dense<'a>, depth: usize) -> Result<()> {
        let size = if self.peek("[") {
            Some(self.list("[", "]", |parser| parser.dense(dense, depth + 1))?.len())
        } else if self.peek("(") {
            dense.numbers.extend(self.list("(", ")", Self::scalar)?);
            None
        } else {
            dense.numbers.push(self.scalar()?);
            None
        };
        dense.sizes.resize(dense.sizes.len().max(depth + 1), None);
        if *dense.sizes[depth].get_or_insert(size) == size {
            Ok(())
        } else {
            Err(self.error("the rows of this value have different lengths"))
        }
    }
}

/// The numbers of a literal, read before its type.
#[derive(Default)]
struct Dense<'a> {
    numbers: Vec<&'a str>,
    /// What was met at each depth: lists of some length, or numbers.
    sizes: Vec<Option<Option<usize>>>,
}

impl Dense<'_> {
    fn typed(&self, ty: &Type) -> Result<Literal, String> {
        let shape: Vec<usize> = self.sizes.iter().filter_map(|size| size.flatten()).collect();
        let is_splat = shape.is_empty() && !self.numbers.is_empty();
        let parts = if matches!(ty.element(), Element::Complex(_)) { 2 } else { 1 };
        let count = if is_splat { 1 } else { ty.count() };
        if self.numbers.len() != count * parts || !(is_splat || count == 0 || shape == ty.shape()) {
            return Err(format!("{} numbers in the shape {shape:?} do not make a {ty}", self.numbers.len()));
        }
        let element = |texts: &[&str]| match ty.element() {
            Element::Complex(format) => Ok(format.complex([float(texts[0], format)?, float(texts[1], format)?])),
            Element::Float(format) => float(texts[0], format),
            element => integer(texts[0], element),
        };
        Ok(Literal::new(ty, self.numbers.chunks(parts).map(element).collect::<Result<Vec<_>, _>>()?))
    }
}

/// Integers are signless, so both the signed and the unsigned range are accepted.
fn integer(text: &str, element: Element) -> Result<u128, String> {
    let digits = text.trim_start_matches(['-', '+']);
    let magnitude = match digits.strip_prefix("0x") {
        _ if element == Element::BOOL && matches!(text, "true" | "false") => Ok((text == "true").into()),
        Some(hex) => u128::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    match magnitude {
        Ok(magnitude) if text.starts_with('-') && magnitude <= element.mask() / 2 + 1 => Ok(magnitude.wrapping_neg()),
        Ok(magnitude) if !text.starts_with('-') && magnitude <= element.mask() => Ok(magnitude),
        _ => Err(format!("`{text}` is not a value of type {element}")),
    }
}

/// A hexadecimal float gives the bits.
fn float(text: &str, format: Float) -> Result<u128, String> {
    if text.starts_with("0x") {
        return integer(text, Element::Float(format));
    }
    text.parse()
        .map(|value| format.encode(value))
        .map_err(|_| format!("`{text}` is not a value of type {}", format.name()))
}
