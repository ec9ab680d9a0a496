//! Elementwise arithmetic. Each method picks, by element type, the scalar op that has the kernel.

use super::{Goal, Result, Stop, Tensor, each, require};
use crate::batch::{Batch, Cells};
use crate::kernel::{Fault, Kernel, Lanes};
use crate::lower::Code;
use crate::machine::Fate;
use crate::ops::{self, Meaning};
use crate::sets::Application;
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

/// The scalar op for floats, signed integers, unsigned integers, truth values and complex numbers.
type Choices = [&'static str; 5];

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

fn choose(choices: Choices, element: Element) -> &'static str {
    match element {
        Element::Float(_) => choices[0],
        Element::BOOL => choices[3],
        Element::Int(_) | Element::Index => choices[1],
        Element::UInt(_) => choices[2],
        Element::Complex(_) | Element::Opaque => choices[4],
    }
}

const fn floats(real: &'static str, complex: &'static str) -> Choices {
    [real, "", "", "", complex]
}

const fn bits(name: &'static str) -> Choices {
    ["", name, name, name, ""]
}

impl Tensor {
    methods! { binary
        add: ["arith.addf", "arith.addi", "arith.addi", "arith.ori", PARTS];
        sub: ["arith.subf", "arith.subi", "arith.subi", "", PARTS];
        mul: ["arith.mulf", "arith.muli", "arith.muli", "arith.andi", "complex.mul"];
        div: ["arith.divf", "arith.divsi", "arith.divui", "", "complex.div"];
        rem: ["arith.remf", "arith.remsi", "arith.remui", "", ""];
        max: ["arith.maximumf", "arith.maxsi", "arith.maxui", "arith.ori", "kernel.complex_max"];
        min: ["arith.minimumf", "arith.minsi", "arith.minui", "arith.andi", "kernel.complex_min"];
        pow: ["math.powf", "kernel.power_s", "kernel.power_u", "", "kernel.complex_pow"];
        floor_quotient: ["kernel.floor_div", "arith.floordivsi", "arith.divui", "", ""];
        atan2: floats("math.atan2", "kernel.complex_atan2");
        mul_high: ["", "lockstep.mulhi_s", "lockstep.mulhi_u", "", ""];
        and: bits("arith.andi");
        or: bits("arith.ori");
        xor: bits("arith.xori");
        shift_left: bits("arith.shli");
        shift_right_logical: bits("arith.shrui");
        shift_right_arithmetic: bits("arith.shrsi");
    }

    methods! { unary
        neg: ["arith.negf", "lockstep.neg", "lockstep.neg", "", PARTS];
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

    /// The one kernel that a method applies to elements of this type, if that is all it does.
    pub fn kernel_of(method: &str, element: Element) -> Option<Kernel> {
        let &(_, choices) = Tensor::UNARY.iter().chain(Tensor::BINARY).find(|(name, _)| *name == method)?;
        let name = Some(choose(choices, element)).filter(|name| !matches!(*name, "" | PARTS))?;
        let Meaning::Elementwise(meaning) = &ops::kernel(name).meaning else { return None };
        Some(meaning.kernels[0])
    }

    /// Applies a scalar op to each element of operands that broadcast by NumPy's rule.
    pub fn apply(name: &str, operands: &[&Tensor], result: Element, attributes: &Attributes) -> Result<Tensor> {
        let first = operands[0];
        if operands.iter().any(|operand| operand.shape() != first.shape()) {
            return Tensor::apply(name, &Tensor::together(operands)?.iter().collect::<Vec<_>>(), result, attributes);
        }
        let Meaning::Elementwise(meaning) = &ops::kernel(name).meaning else { unreachable!("{name} is elementwise") };
        let (mode, ty, kernel) = (&first.mode, first.ty().with_element(result), meaning.kernels[0]);
        let contract = &mode.contract;
        mode.spend(first.count())?;
        let cells = match mode.goal {
            Goal::Shapes => return Ok(mode.shaped(ty)),
            Goal::Code => return Code::apply(name, operands, result, attributes),
            Goal::Bits => {
                let operands: &SmallVec<[_; 3]> = &operands.iter().map(|x| (x.batch.words(), x.element())).collect();
                let mut lanes = Lanes { operands, result, attributes, contract, faults: Vec::new() };
                let words = kernel(&mut lanes);
                for (_, fault) in lanes.faults {
                    match fault {
                        Fault::Trap(trap) => return Err(Stop::Trap(trap)),
                        Fault::Open | Fault::Customary(_) => mode.open.set(true),
                        Fault::EitherZero => {}
                    }
                }
                Cells::Exact(words)
            }
            Goal::Sets => {
                let operands: Vec<_> = operands.iter().map(|x| (x.batch.sets(), x.element())).collect();
                match (Application { name, meaning, kernel, result, attributes, contract }).apply(&operands) {
                    (sets, fates) if fates.is_empty() => Cells::Sets(sets),
                    (_, fates) => {
                        return Err(if let Fate::Trapped(trap) = fates[0].1 {
                            Stop::Trap(trap)
                        } else {
                            Stop::Undecided
                        });
                    }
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
        let name = choose(choices, self.element());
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
            return Code::apply("arith.select", &[&all[0], &all[1], &all[2]], yes.element(), &Attributes::default());
        }
        let choose = || self.mode.wrap(ops::choose(&all[0].batch, &all[1].batch, &all[2].batch));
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
            _ => self.by_type(["math.absf", "math.absi", "kernel.same", "", ""], &[self]),
        }
    }

    /// -1, 0 or 1. A float zero or NaN stays as it is.
    pub fn sign(&self) -> Result<Tensor> {
        match self.element() {
            Element::Complex(_) => self.map("kernel.complex_sign", self.element()),
            _ => self.gt(0.0)?.select(&self.scalar(1.0)?, self.lt(0.0)?.select(&self.scalar(-1.0)?, self)?),
        }
    }

    /// Where a number is so large or so small that a product of a few like it could overflow or underflow, or is NaN.
    pub fn is_extreme(&self) -> Result<Tensor> {
        let (size, format) = (self.abs()?, crate::kernel::format(self.element()));
        let [least, greatest] = match format.width() {
            // With so few bits, every step of a formula loses much of any number.
            ..16 => [1.0, 0.0],
            _ if format.max_finite() < 1e30 => [1.0 / 128.0, 128.0],
            _ => [1e-9, 65536.0],
        };
        size.le(greatest)?.and(size.ge(least)?.or(size.eq(0.0)?)?)?.not()
    }

    /// Applies `math.isnan` or one of its kin.
    pub fn classify(&self, name: &str) -> Result<Tensor> {
        require!(self.element().is_float(), "floats in {}", self.ty());
        self.map(name, Element::BOOL)
    }

    /// The real part, 0, or the imaginary part, 1. A real number's imaginary part is zero.
    pub fn part(&self, which: usize) -> Result<Tensor> {
        match self.element() {
            Element::Complex(_) => Ok(self.mode.wrap(ops::part(&self.batch, which))),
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
            _ => self.mode.wrap(ops::join([0, 1].map(|at| Batch::clone(&parts[at].batch)))),
        })
    }

    pub fn conjugate(&self) -> Result<Tensor> {
        if self.element().is_complex() { self.part(0)?.complex(&self.part(1)?.neg()?) } else { Ok(self.clone()) }
    }
}
