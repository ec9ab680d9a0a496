//! Types.

use super::{MAX_ELEMENTS, Parser};
use crate::{Element, Float, Result, Type};

impl Parser<'_> {
    /// Reads a type.
    pub fn ty(&mut self) -> Result<Type> {
        let Some(kind) = ["vector", "memref", "tensor"].into_iter().find(|kind| self.eat(kind)) else {
            return self.element().map(Type::Scalar);
        };
        self.expect("<")?;
        let (shape, element) = (self.shape()?, self.element()?);
        let ty = match (kind, &shape[..]) {
            ("tensor", _) => Type::Tensor(shape.into(), element),
            ("vector", &[lanes]) if lanes > 0 => Type::Vector(lanes, element),
            ("memref", &[cells]) if cells > 0 => Type::MemRef(cells, element),
            ("memref", &[]) => return Err(self.error("write a memref of one cell as `memref<1x...>`")),
            _ => return Err(self.error(format!("a {kind} must have one dimension, of at least 1"))),
        };
        self.expect(">")?;
        Ok(ty)
    }

    /// Reads one type, or any number of them in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.peek("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// Reads `(i32, i32) -> i32`.
    pub fn signature(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        let operands = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok((operands, self.result_types()?))
    }

    fn shape(&mut self) -> Result<Vec<usize>> {
        let (mut shape, mut count) = (Vec::new(), 1_usize);
        while self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let size = self.take_while(|c| c.is_ascii_digit()).parse().unwrap_or(usize::MAX);
            count = count.saturating_mul(size.max(1));
            if count > MAX_ELEMENTS || shape.len() == super::MAX_NESTING {
                return Err(self.error(format!("this shape is over the limit of {MAX_ELEMENTS} elements")));
            }
            shape.push(size);
            if !self.rest.starts_with('x') {
                return Err(self.expected("`x`"));
            }
            self.advance(1);
        }
        Ok(shape)
    }

    pub(super) fn element(&mut self) -> Result<Element> {
        if self.eat("complex") {
            return match self.list("<", ">", Self::element)?[..] {
                [Element::Float(format)] => Ok(Element::Complex(format)),
                _ => Err(self.error("the parts of a complex number must be floats")),
            };
        }
        let line = self.line;
        let name = self.word("a type")?;
        let float = Float::ALL.into_iter().find(|format| format.name() == name).map(Element::Float);
        let width =
            name.strip_prefix('i').and_then(|width| width.parse().ok()).filter(|width| (1..=128).contains(width));
        let element = float.or(width.map(Element::Int)).or((name == "index").then_some(Element::Index));
        element.ok_or_else(|| crate::Error { line, message: format!("unknown type `{name}`") })
    }
}
