//! Elementwise arithmetic. Each method picks, by element type, the scalar op that has the kernel.

use super::{Code, Goal, Result, Stop, Tensor, each, require};
use crate::Status;
use crate::domain::{Batch, Cells};
use crate::elementwise::{self, ElementwiseOp, Fault, Lanes};
use lockstep_ir::syntax::{FLOAT_PREDICATES, INT_PREDICATES};
use lockstep_ir::{Attribute, Attributes, Element, Float, Type};
use smallvec::SmallVec;

/// The second operand of a method: a tensor, or a number of the first one's type.
pub trait Operand {
    fn like(self, model: &Tensor) -> Result<Tensor>;
}

impl Operand for f64 {
    fn like(self, model: &Tensor) -> Result<Tensor> {
        model.scalar(self)
    }
}

impl Operand for &Tensor {
    fn like(self, model: &Tensor) -> Result<Tensor> {
        require!(self.element() == model.element(), "one element type in {} and {}", model.ty(), self.ty());
        Ok(self.clone())
    }
}

impl Operand for Tensor {
    fn like(self, model: &Tensor) -> Result<Tensor> {
        (&self).like(model)
    }
}

/// The name of the scalar op for each kind of element. It is empty where there is none.
#[derive(Clone, Copy)]
struct Choices {
    float: &'static str,
    signed: &'static str,
    unsigned: &'static str,
    boolean: &'static str,
    complex: &'static str,
}

/// Marks an op that treats the two parts of a complex number as floats.
const PARTS: &str = "parts";

macro_rules! methods {
    (unary $($name:ident: $choices:expr;)*) => {
        const UNARY: &[(&str, Choices)] = &[$((stringify!($name), $choices)),*];
        $(pub fn $name(&self) -> Result<Tensor> {
            self.by_type($choices, &[self])
        })*
    };
    (binary $($name:ident: $choices:expr;)*) => {
        const BINARY: &[(&str, Choices)] = &[$((stringify!($name), $choices)),*];
        $(pub fn $name(&self, other: impl Operand) -> Result<Tensor> {
            self.by_type($choices, &[self, &other.like(self)?])
        })*
    };
    (compare $($name:ident)*) => {$(
        pub fn $name(&self, other: impl Operand) -> Result<Tensor> {
            self.compare(stringify!($name), &other.like(self)?)
        }
    )*};
}

impl Choices {
    const NONE: Choices = Choices { float: "", signed: "", unsigned: "", boolean: "", complex: "" };

    const fn integers(self, name: &'static str) -> Choices {
        self.signed(name).unsigned(name)
    }

    const fn signed(self, signed: &'static str) -> Choices {
        Choices { signed, ..self }
    }

    const fn unsigned(self, unsigned: &'static str) -> Choices {
        Choices { unsigned, ..self }
    }

    const fn boolean(self, boolean: &'static str) -> Choices {
        Choices { boolean, ..self }
    }

    fn choose(self, element: Element) -> &'static str {
        match element {
            Element::Float(_) => self.float,
            Element::BOOL => self.boolean,
            Element::Int(_) | Element::Index => self.signed,
            Element::UInt(_) => self.unsigned,
            Element::Complex(_) | Element::Opaque => self.complex,
        }
    }
}

const fn floats(float: &'static str, complex: &'static str) -> Choices {
    Choices { float, complex, ..Choices::NONE }
}

const fn bits(name: &'static str) -> Choices {
    Choices::NONE.integers(name).boolean(name)
}

impl Tensor {
    methods! { binary
        add: floats("arith.addf", PARTS).integers("arith.addi").boolean("arith.ori");
        sub: floats("arith.subf", PARTS).integers("arith.subi");
        mul: floats("arith.mulf", "complex.mul").integers("arith.muli").boolean("arith.andi");
        div: floats("arith.divf", "complex.div").signed("arith.divsi").unsigned("arith.divui");
        rem: floats("arith.remf", "").signed("arith.remsi").unsigned("arith.remui");
        max: floats("arith.maximumf", "kernel.complex_max")
            .signed("arith.maxsi").unsigned("arith.maxui").boolean("arith.ori");
        min: floats("arith.minimumf", "kernel.complex_min")
            .signed("arith.minsi").unsigned("arith.minui").boolean("arith.andi");
        pow: floats("math.powf", "kernel.complex_pow").signed("kernel.power_s").unsigned("kernel.power_u");
        floor_quotient: floats("kernel.floor_div", "").signed("arith.floordivsi").unsigned("arith.divui");
        atan2: floats("math.atan2", "kernel.complex_atan2");
        mul_high: Choices::NONE.signed("lockstep.mulhi_s").unsigned("lockstep.mulhi_u");
        and: bits("arith.andi");
        or: bits("arith.ori");
        xor: bits("arith.xori");
        shift_left: bits("arith.shli");
        shift_right_logical: bits("arith.shrui");
        shift_right_arithmetic: bits("arith.shrsi");
    }

    methods! { unary
        neg: floats("arith.negf", PARTS).integers("lockstep.neg");
        not: bits("lockstep.not");
        count_ones: bits("math.ctpop");
        leading_zeros: bits("math.ctlz");
        floor: floats("math.floor", "");
        ceil: floats("math.ceil", "");
        trunc: floats("math.trunc", "");
        round_away: floats("math.round", "");
        round_even: floats("math.roundeven", "");
        sqrt: floats("math.sqrt", "kernel.complex_sqrt");
        rsqrt: floats("math.rsqrt", "kernel.complex_rsqrt");
        cbrt: floats("math.cbrt", "kernel.complex_cbrt");
        exp: floats("math.exp", "kernel.complex_exp");
        expm1: floats("math.expm1", "kernel.complex_expm1");
        log: floats("math.log", "kernel.complex_log");
        log1p: floats("math.log1p", "kernel.complex_log1p");
        logistic: floats("kernel.logistic", "kernel.complex_logistic");
        sin: floats("math.sin", "kernel.complex_sin");
        cos: floats("math.cos", "kernel.complex_cos");
        tan: floats("math.tan", "kernel.complex_tan");
        asin: floats("math.asin", "kernel.complex_asin");
        acos: floats("math.acos", "kernel.complex_acos");
        atan: floats("math.atan", "kernel.complex_atan");
        sinh: floats("math.sinh", "kernel.complex_sinh");
        cosh: floats("math.cosh", "kernel.complex_cosh");
        tanh: floats("math.tanh", "kernel.complex_tanh");
        asinh: floats("math.asinh", "kernel.complex_asinh");
        acosh: floats("math.acosh", "kernel.complex_acosh");
        atanh: floats("math.atanh", "kernel.complex_atanh");
    }

    methods!(compare eq ne lt le gt ge);

    /// The one scalar op that a method applies to elements of this type, if that is all it does.
    pub fn scalar_op_of(method: &str, element: Element) -> Option<&'static ElementwiseOp> {
        let &(_, choices) = Tensor::UNARY.iter().chain(Tensor::BINARY).find(|(name, _)| *name == method)?;
        Some(choices.choose(element)).filter(|name| !matches!(*name, "" | PARTS)).map(elementwise::named)
    }

    /// Applies a scalar op to each element of operands that broadcast by NumPy's rule.
    pub fn apply(name: &str, operands: &[&Tensor], result: Element, attributes: &Attributes) -> Result<Tensor> {
        let first = operands[0];
        if operands.iter().any(|operand| operand.shape() != first.shape()) {
            return Tensor::apply(name, &Tensor::together(operands)?.iter().collect::<Vec<_>>(), result, attributes);
        }
        let op = elementwise::named(name);
        let kernel = op.kernels[0];
        let mode = &first.mode;
        let ty = first.ty().with_element(result);
        mode.spend(first.count())?;
        let cells = match (mode.goal, mode.domain()) {
            (Goal::Shapes, _) => return Ok(mode.shaped(ty)),
            (Goal::Code, _) => return Code::apply(op, operands, result, attributes),
            (_, None) => {
                let operands: &SmallVec<[_; 3]> = &operands.iter().map(|x| (x.batch.words(), x.element())).collect();
                let mut lanes = Lanes { operands, result, attributes, contract: &mode.contract, faults: Vec::new() };
                let words = kernel(&mut lanes);
                for (_, fault) in lanes.faults {
                    match fault {
                        Fault::Trap(trap) => return Err(Stop::Trap(trap)),
                        Fault::Open | Fault::Customary(_) | Fault::Poison => mode.open.set(true),
                        Fault::EitherZero => {}
                    }
                }
                Cells::Exact(words)
            }
            (_, Some(_)) => {
                let operands: SmallVec<[_; 3]> = operands.iter().map(|x| &*x.batch).collect();
                let (cells, ends) = mode.apply_to_bounds(op, kernel, result, attributes, &operands);
                match ends.first() {
                    None => cells,
                    Some(&(_, Status::Trapped(trap))) => return Err(Stop::Trap(trap)),
                    Some(_) => return Err(Stop::Undecided),
                }
            }
        };
        Ok(mode.wrap(Batch { ty, cells }))
    }

    /// Applies a scalar op of this one operand.
    pub fn map(&self, name: &str, result: Element) -> Result<Tensor> {
        Tensor::apply(name, &[self], result, &Attributes::default())
    }

    /// Applies a scalar op that takes and gives floats of one type.
    pub fn float_function(name: &'static str, operands: &[Tensor]) -> Result<Tensor> {
        let operands = each(operands, |operand| operand.like(&operands[0]))?;
        operands[0].by_type(floats(name, ""), &operands.iter().collect::<Vec<_>>())
    }

    fn together(operands: &[&Tensor]) -> Result<Vec<Tensor>> {
        let shape =
            operands.iter().try_fold(Vec::new(), |shape, x| super::movement::broadcast_shape(&shape, x.shape()))?;
        each(operands, |operand| operand.broadcast(&shape))
    }

    fn by_type(&self, choices: Choices, operands: &[&Tensor]) -> Result<Tensor> {
        let name = choices.choose(self.element());
        require!(!name.is_empty(), "another element type than {}", self.element());
        if name == PARTS {
            let [re, im] = [0, 1].map(|which| {
                let parts = each(operands, |z| z.part(which))?;
                parts[0].by_type(choices, &parts.iter().collect::<Vec<_>>())
            });
            return re?.complex(&im?);
        }
        Tensor::apply(name, operands, self.element(), &Attributes::default())
    }

    /// Compares by `eq`, `ne`, `lt`, `le`, `gt` or `ge`. Complex numbers go by their real parts first.
    pub fn compare(&self, relation: &str, other: &Tensor) -> Result<Tensor> {
        let other = other.like(self)?;
        let (name, predicates, prefix): (_, &[&str], _) = match (self.element(), relation) {
            (Element::Complex(_), _) => {
                let [[a, b], [c, d]] = [[self.part(0)?, self.part(1)?], [other.part(0)?, other.part(1)?]];
                return a.eq(&c)?.select(&b.compare(relation, &d)?, &a.compare(relation, &c)?);
            }
            (Element::Float(_), _) => ("arith.cmpf", &FLOAT_PREDICATES, if relation == "ne" { "u" } else { "o" }),
            (_, "eq" | "ne") => ("arith.cmpi", &INT_PREDICATES, ""),
            (Element::UInt(_) | Element::BOOL, _) => ("arith.cmpi", &INT_PREDICATES, "u"),
            _ => ("arith.cmpi", &INT_PREDICATES, "s"),
        };
        let number = predicates.iter().position(|predicate| predicate.strip_prefix(prefix) == Some(relation));
        let number = number
            .filter(|_| relation.len() == 2)
            .ok_or_else(|| Stop::Invalid(format!("a comparison, not `{relation}`")))?;
        Tensor::apply(name, &[self, &other], Element::BOOL, &Attributes::of("predicate", Attribute::int(number as i64)))
    }

    /// `yes` where this tensor is true, and `no` elsewhere.
    pub fn select(&self, yes: &Tensor, no: impl Operand) -> Result<Tensor> {
        require!(self.element() == Element::BOOL, "truth values in {}", self.ty());
        let all = Tensor::together(&[self, yes, &no.like(yes)?])?;
        if self.mode.goal == Goal::Code {
            return Code::select(&all[0], &all[1], &all[2]);
        }
        let choose = || self.mode.wrap(self.mode.select(&all[0].batch, &all[1].batch, &all[2].batch));
        Ok(all[1].shortcut(all[1].shape())?.unwrap_or_else(choose))
    }

    pub fn clamp(&self, low: impl Operand, high: impl Operand) -> Result<Tensor> {
        self.max(low)?.min(high)
    }

    pub fn square(&self) -> Result<Tensor> {
        self.mul(self)
    }

    pub fn reciprocal(&self) -> Result<Tensor> {
        self.scalar(1.0)?.div(self)
    }

    pub fn abs(&self) -> Result<Tensor> {
        match self.element() {
            Element::Complex(_) => Tensor::float_function("lockstep.hypot", &[self.part(0)?, self.part(1)?]),
            _ => self.by_type(floats("math.absf", "").signed("math.absi").unsigned("kernel.same"), &[self]),
        }
    }

    /// -1, 0 or 1. A float zero or NaN stays as it is.
    pub fn sign(&self) -> Result<Tensor> {
        match self.element() {
            Element::Complex(_) => self.map("kernel.complex_sign", self.element()),
            _ => self.gt(0.0)?.select(&self.scalar(1.0)?, self.lt(0.0)?.select(&self.scalar(-1.0)?, self)?),
        }
    }

    /// Applies `math.isnan` or one of its kin.
    pub fn classify(&self, name: &str) -> Result<Tensor> {
        require!(self.element().is_float(), "floats in {}", self.ty());
        self.map(name, Element::BOOL)
    }

    /// Whether each number is finite, in both parts if it has two.
    pub fn is_finite(&self) -> Result<Tensor> {
        self.part(0)?.classify("math.isfinite")?.and(self.part(1)?.classify("math.isfinite")?)
    }

    /// The real part, 0, or the imaginary part, 1. A real number's imaginary part is zero.
    pub fn part(&self, which: usize) -> Result<Tensor> {
        match self.element() {
            Element::Complex(_) => Ok(self.mode.wrap(self.mode.part(&self.batch, which))),
            _ if which == 0 => Ok(self.clone()),
            _ => self.scalar(0.0)?.broadcast(self.shape()),
        }
    }

    /// The complex numbers with these real parts.
    pub fn complex(&self, imaginary: &Tensor) -> Result<Tensor> {
        let Element::Float(format @ (Float::F32 | Float::F64)) = self.element() else {
            return Err(Stop::Invalid(format!("f32 or f64 parts, not {}", self.element())));
        };
        let parts = Tensor::together(&[self, &imaginary.like(self)?])?;
        Ok(match self.mode.goal {
            Goal::Shapes => self.mode.shaped(Type::tensor(parts[0].shape(), Element::Complex(format))),
            Goal::Code => return Err(Stop::Unsupported("complex numbers are not lowered".into())),
            _ => self.mode.wrap(self.mode.complex(&parts[0].batch, &parts[1].batch)),
        })
    }

    pub fn conjugate(&self) -> Result<Tensor> {
        if self.element().is_complex() { self.part(0)?.complex(&self.part(1)?.neg()?) } else { Ok(self.clone()) }
    }
}
