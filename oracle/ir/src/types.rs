//! Types: an element, and the shape that holds it.

use crate::tensor::tensor_text;
use crate::{Dynamic, Float, Quantization};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::sync::Arc;

/// The type of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Element {
    /// A signless integer of 1 to 128 bits.
    Int(u32),
    /// A position in memory. It has 64 bits on every target.
    Index,
    /// A floating-point number.
    Float(Float),
    /// Two floating-point numbers, the real part in the low bits.
    Complex(Float),
    /// An unsigned integer of 1 to 128 bits. In the tensor dialects a signless one is signed.
    UInt(u32),
    /// Not a number: what a tuple or an opaque type has instead of one.
    Opaque,
}

impl Element {
    /// The result of a comparison.
    pub const BOOL: Element = Element::Int(1);

    /// Bits in a value.
    #[inline]
    pub fn width(self) -> u32 {
        match self {
            Element::Int(width) | Element::UInt(width) => width,
            Element::Opaque => 1,
            Element::Index => 64,
            Element::Float(format) => format.width(),
            Element::Complex(format) => 2 * format.width(),
        }
    }

    /// A value with every bit set.
    #[inline]
    pub fn mask(self) -> u128 {
        u128::MAX >> (128 - self.width())
    }

    /// Whether integer arithmetic applies.
    pub fn is_int(self) -> bool {
        matches!(self, Element::Int(_) | Element::Index)
    }

    /// Whether this is an unsigned integer type.
    pub fn is_unsigned(self) -> bool {
        matches!(self, Element::UInt(_))
    }

    /// Whether this is a complex type.
    pub fn is_complex(self) -> bool {
        matches!(self, Element::Complex(_))
    }

    /// The number that an integer's bits stand for in a tensor, where `i1` is 0 or 1.
    #[inline]
    pub fn integer(self, bits: u128) -> i128 {
        if matches!(self, Element::UInt(_) | Element::BOOL) { bits as i128 } else { sign_extend(bits, self.width()) }
    }

    /// The least and the greatest [`integer`](Self::integer).
    pub fn range(self) -> (i128, i128) {
        let greatest = (self.mask() >> u32::from(self.integer(self.mask()) < 0)) as i128;
        (self.integer(!greatest as u128 & self.mask()), greatest)
    }

    /// Whether this is a real floating-point type.
    pub fn is_float(self) -> bool {
        self.float().is_some()
    }

    /// The format of a real floating-point type.
    #[inline]
    pub fn float(self) -> Option<Float> {
        if let Element::Float(format) = self { Some(format) } else { None }
    }
}

/// Reads the low `width` bits as a two's complement number.
#[inline]
pub fn sign_extend(bits: u128, width: u32) -> i128 {
    if width <= 64 {
        ((bits as i64) << (64 - width) >> (64 - width)).into()
    } else {
        (bits as i128) << (128 - width) >> (128 - width)
    }
}

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Type {
    /// One number.
    Scalar(Element),
    /// A number of lanes.
    Vector(usize, Element),
    /// A reference to a number of mutable cells, which start as zero.
    MemRef(usize, Element),
    /// An array with these dimensions, in row-major order.
    Tensor(Arc<[usize]>, Element),
    /// An array of integers that stand for real numbers. Its [element](Type::element) is the stored integer.
    Quantized(Arc<[usize]>, Arc<Quantization>),
    /// A tensor whose shape its value settles. No value has this type itself.
    Dynamic(Arc<Dynamic>),
    /// Several values as one.
    Tuple(Arc<[Type]>),
    /// Anything that holds no numbers of its own, as it is written: a token, a string, a resource, a list.
    Opaque(Arc<str>),
    /// A vector of no dimensions or of several, in row-major order.
    NdVector(Arc<[usize]>, Element),
}

impl Type {
    /// `i1`.
    pub const BOOL: Type = Type::Scalar(Element::BOOL);
    /// `index`.
    pub const INDEX: Type = Type::Scalar(Element::Index);

    /// A scalar integer type.
    pub const fn int(width: u32) -> Type {
        Type::Scalar(Element::Int(width))
    }

    /// A scalar floating-point type.
    pub const fn float(format: Float) -> Type {
        Type::Scalar(Element::Float(format))
    }

    /// The vector type of this shape.
    pub fn vector(shape: &[usize], element: Element) -> Type {
        if let [lanes] = *shape { Type::Vector(lanes, element) } else { Type::NdVector(shape.into(), element) }
    }

    /// A type that is known only by its text.
    pub fn opaque(text: &str) -> Type {
        Type::Opaque(text.into())
    }

    /// For a handle of TensorFlow, whether it is a `variant` or a `resource`, and the text of the type that it holds.
    pub fn container(&self) -> Option<(&str, &str)> {
        let Type::Opaque(text) = self else { return None };
        let (kind, held) = text.strip_prefix("tensor<!tf_type.")?.strip_suffix(">>")?.split_once('<')?;
        ["variant", "resource"].contains(&kind).then_some((kind, held))
    }

    /// The type of each number.
    #[inline]
    pub fn element(&self) -> Element {
        match self {
            Type::Scalar(element) | Type::Vector(_, element) | Type::MemRef(_, element) | Type::Tensor(_, element) => {
                *element
            }
            Type::NdVector(_, element) => *element,
            Type::Quantized(_, quantization) => quantization.storage,
            Type::Dynamic(dynamic) => dynamic.cell.element(),
            Type::Tuple(_) | Type::Opaque(_) => Element::Opaque,
        }
    }

    /// The dimensions; a scalar has none, and nor has a type whose shape is not [known](Self::sizes).
    #[inline]
    pub fn shape(&self) -> &[usize] {
        match self {
            Type::Scalar(_) | Type::Dynamic(_) | Type::Tuple(_) | Type::Opaque(_) => &[],
            Type::Vector(length, _) | Type::MemRef(length, _) => std::slice::from_ref(length),
            Type::Tensor(shape, _) | Type::Quantized(shape, _) | Type::NdVector(shape, _) => shape,
        }
    }

    /// How many numbers a value holds.
    #[inline]
    pub fn count(&self) -> usize {
        self.shape().iter().product()
    }

    /// Bits in a whole value.
    pub fn width(&self) -> usize {
        self.count() * self.element().width() as usize
    }

    /// The same shape, holding other numbers.
    pub fn with_element(&self, element: Element) -> Type {
        match self {
            Type::Scalar(_) => Type::Scalar(element),
            Type::Vector(lanes, _) => Type::Vector(*lanes, element),
            Type::NdVector(shape, _) => Type::NdVector(shape.clone(), element),
            Type::MemRef(cells, _) => Type::MemRef(*cells, element),
            Type::Tensor(shape, _) | Type::Quantized(shape, _) => Type::Tensor(shape.clone(), element),
            Type::Dynamic(dynamic) => Type::Scalar(element).with_sizes(dynamic.sizes.clone()),
            Type::Tuple(_) | Type::Opaque(_) => self.clone(),
        }
    }

    /// The type of one lane or cell.
    pub fn scalar(&self) -> Type {
        Type::Scalar(self.element())
    }

    /// Whether this is one number.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Type::Scalar(_))
    }

    /// Whether this is a vector of any number of dimensions.
    pub fn has_lanes(&self) -> bool {
        matches!(self, Type::Vector(..) | Type::NdVector(..))
    }

    /// Whether this is a vector of one dimension.
    pub fn is_vector(&self) -> bool {
        matches!(self, Type::Vector(..))
    }

    /// Whether this is a reference to memory.
    pub fn is_memory(&self) -> bool {
        matches!(self, Type::MemRef(..))
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Element::Int(width) => write!(f, "i{width}"),
            Element::UInt(width) => write!(f, "ui{width}"),
            Element::Opaque => f.write_str("none"),
            Element::Index => f.write_str("index"),
            Element::Float(format) => f.write_str(format.name()),
            Element::Complex(format) => write!(f, "complex<{}>", format.name()),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Type::Scalar(element) => return element.fmt(f),
            Type::Vector(..) | Type::NdVector(..) => "vector<",
            Type::MemRef(..) => "memref<",
            Type::Tensor(..) => "tensor<",
            Type::Quantized(..) | Type::Dynamic(_) => {
                let cell = self.quantization().map_or(self.element().to_string(), ToString::to_string);
                return f.write_str(&tensor_text(&self.sizes(), cell));
            }
            Type::Tuple(members) => return write!(f, "tuple<{}>", members.iter().format(", ")),
            Type::Opaque(text) => return f.write_str(text),
        })?;
        self.shape().iter().try_for_each(|size| write!(f, "{size}x"))?;
        write!(f, "{}>", self.element())
    }
}
