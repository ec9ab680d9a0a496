//! What can be known of an op without running it.

/// Facts about an op, as its definition declares them. None holds of an op that the reference lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    /// It is one of the scalar and SIMD ops, which take only plain types. Calls and returns take any, and are not.
    pub is_scalar: bool,
    /// It gives the number or the tensor in its `value` attribute.
    pub is_constant: bool,
    /// It is a tensor op of which each element depends only on the same element of its operands.
    pub is_elementwise: bool,
    /// It runs some code over and over.
    pub is_loop: bool,
    /// It exchanges values between replicas, starts them, or tells which replica or partition is running.
    pub is_collective: bool,
    /// It is scalar arithmetic that some contract makes trap on some operands.
    pub may_trap: bool,
    /// It is a shift or a rotation of scalars or lanes, whose second operand says how far.
    pub takes_count: bool,
    /// It is such a shift, by which bits are lost.
    pub is_shift: bool,
    /// It is a scalar op that gives a quotient of integers, or a remainder of at most 128 bits.
    /// The last operand is the divisor.
    pub is_division: bool,
    /// It is arithmetic on unsigned numbers of any number of limbs.
    pub is_big_number: bool,
    /// It gives new memory.
    pub allocates: bool,
    /// It loads from memory.
    pub reads_memory: bool,
    /// It is one elementwise kernel, which on floats is monotone in each operand on either side of zero.
    pub is_monotone: bool,
    /// It is a scalar op that compilers only approximate, within the contract's budget.
    pub is_approximate: bool,
    /// It is the plain elementwise multiplication of a tensor dialect.
    pub is_product: bool,
    /// It is a tensor op that takes one element type to any other, by value or by bits.
    pub is_conversion: bool,
    /// It is a layer of a network: each result is a sum of products and perhaps a bias, before any fused activation.
    pub is_layer: bool,
    /// Its regions combine or order elements, so they must be associative, or a strict order.
    pub regions_combine: bool,
    /// Its results depend only on the shapes of its operands.
    pub reads_shapes: bool,
    /// It has state, which a runtime keeps from one call to the next.
    pub keeps_state: bool,
    /// It only calls the function that it names, with its own operands and results.
    pub is_call: bool,
    /// It only changes how real numbers are stored: it quantizes or dequantizes them.
    pub requantizes: bool,
    /// It may round floats more coarsely than their type does.
    pub coarsens: bool,
}

impl Facts {
    pub(crate) const NONE: Facts = Facts {
        is_scalar: false,
        is_constant: false,
        is_elementwise: false,
        is_loop: false,
        is_collective: false,
        may_trap: false,
        takes_count: false,
        is_shift: false,
        is_division: false,
        is_big_number: false,
        allocates: false,
        reads_memory: false,
        is_monotone: false,
        is_approximate: false,
        is_product: false,
        is_conversion: false,
        is_layer: false,
        regions_combine: false,
        reads_shapes: false,
        keeps_state: false,
        is_call: false,
        requantizes: false,
        coarsens: false,
    };

    pub(crate) const SCALAR: Facts = Facts { is_scalar: true, ..Facts::NONE };

    /// Whether its results depend on nothing but the values that it reads.
    pub fn is_pure(self) -> bool {
        !(self.keeps_state || self.is_collective || self.allocates || self.reads_memory)
    }
}
