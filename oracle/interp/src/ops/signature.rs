//! Type rules that several families share.

use lockstep_ir::syntax::{self, Syntax};
use lockstep_ir::{Element, Site, Type};

/// How an op is written, and the types it takes.
#[derive(Clone, Copy)]
pub struct Signature {
    pub syntax: &'static Syntax,
    /// The rule in words, to follow "expects".
    pub expects: &'static str,
    pub holds: fn(&Site) -> bool,
}

impl Signature {
    pub const fn new(syntax: &'static Syntax, expects: &'static str, holds: fn(&Site) -> bool) -> Signature {
        Signature { syntax, expects, holds }
    }

    /// For an op of our own dialect.
    pub const fn generic(expects: &'static str, holds: fn(&Site) -> bool) -> Signature {
        Signature::new(&syntax::GENERIC, expects, holds)
    }

    pub const fn same_type(expects: &'static str, holds: fn(&Site) -> bool) -> Signature {
        Signature::new(&syntax::SAME_TYPE, expects, holds)
    }
}

/// Whether the op has this many operands and results, all of one type with a fitting element.
pub fn uniform(site: &Site, operands: usize, results: usize, fits: fn(Element) -> bool) -> bool {
    (site.operands.len(), site.results.len()) == (operands, results)
        && fits(site.operands[0].element())
        && site.operands.iter().chain(site.results).all(|ty| *ty == site.operands[0])
}

/// Whether `mask` holds a truth value for each element of `ty`.
pub fn is_mask_of(mask: &Type, ty: &Type) -> bool {
    *mask == ty.with_element(Element::BOOL)
}

/// Whether the op takes one value to one of the same shape, with elements that fit.
pub fn converts(site: &Site, fits: fn(Element, Element) -> bool) -> bool {
    matches!((site.operands, site.results), ([from], [to]) if from.with_element(to.element()) == **to && fits(from.element(), to.element()))
}

pub const INT_UNARY: Signature =
    Signature::same_type("an operand and a result of one integer type", |site| uniform(site, 1, 1, Element::is_int));
pub const INT_BINARY: Signature =
    Signature::same_type("two operands and a result of one integer type", |site| uniform(site, 2, 1, Element::is_int));
pub const FLOAT_UNARY: Signature =
    Signature::same_type("an operand and a result of one float type", |site| uniform(site, 1, 1, Element::is_float));
pub const FLOAT_BINARY: Signature =
    Signature::same_type("two operands and a result of one float type", |site| uniform(site, 2, 1, Element::is_float));
