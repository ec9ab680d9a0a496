//! Writes terms as a program. A term of an odd width lives, zero-extended, in the next integer type.

use fastrand::Rng;
use lockstep_ir::{Builder, Element, Float, Literal, Program, Type, Value};
use rustc_hash::FxHashMap;

use super::Trigger;
use super::disguise::Disguise;
use super::predicate::{Comparison, recognise};
use super::sketch::Sketch;
use crate::Number;
use crate::term::{FloatOp, Idiom, Op, Rounding, Term, ones};

struct Lifter<'a> {
    sketch: &'a Sketch,
    /// The values of the rule's variables.
    values: &'a [(String, Number)],
    out: Disguise,
    /// The least width of an integer parameter. One that is wider than its use brings junk along.
    parameter_bits: u32,
    /// Whether to mask shift counts, so that the compiler knows them to be bounded.
    bounds_counts: bool,
    /// The value of each term that has been written, as an integer or as a float.
    written: FxHashMap<Term, Value>,
    arguments: FxHashMap<Value, u64>,
}

pub(super) fn lift(sketch: &Sketch, values: &[(String, Number)], register: u32, mut random: Rng) -> Option<Trigger> {
    let (parameter_bits, bounds_counts) = (if random.bool() { register } else { 1 }, random.u8(..3) == 0);
    let (out, written, arguments) = (Disguise::new(random), FxHashMap::default(), FxHashMap::default());
    let mut lifter = Lifter { sketch, values, out, parameter_bits, bounds_counts, written, arguments };
    let results: Option<Vec<_>> =
        sketch.results.iter().map(|&(term, is_float)| lifter.result(term, is_float)).collect();
    let function = lifter.out.b.finish("main", &results?);
    // The parameters that are not the rule's get different values, so that a wrong choice between two shows.
    let argument =
        |(&value, other)| Literal::splat(&function[value], (*lifter.arguments.get(&value).unwrap_or(&other)).into());
    let arguments = function.body.arguments.iter().zip(1..).map(argument).collect();
    Some(Trigger { program: Program { functions: vec![function], ..Program::default() }, arguments })
}

fn integer_type(width: u32) -> Option<Type> {
    (width <= 64).then(|| Type::int(if width == 1 { 1 } else { width.next_power_of_two().max(8) }))
}

fn float_type(width: u32) -> Option<Type> {
    [(32, Float::F32), (64, Float::F64)].into_iter().find(|&(bits, _)| bits == width).map(|(_, it)| Type::float(it))
}

impl Lifter<'_> {
    fn b(&mut self) -> &mut Builder {
        &mut self.out.b
    }

    /// A result, sometimes put to a use that other rules look for: a choice, or an extension of its low bits.
    fn result(&mut self, term: Term, is_float: bool) -> Option<Value> {
        if is_float {
            return self.float(term);
        }
        let (value, use_, signed) = (self.int(term)?, self.out.random.u8(..4), self.out.random.bool());
        let other = Element::Int(8 << self.out.random.u32(..4));
        Some(match (term.width(), use_) {
            (1, 0 | 1) => {
                let [x, y] = [(); 2].map(|()| self.b().parameter(Type::Scalar(other)));
                self.b().select(value, x, y)
            }
            (8.., 0) => {
                let resized = self.b().resize(value, other, signed);
                self.b().resize(resized, Element::Int(64), signed)
            }
            _ => value,
        })
    }

    fn int(&mut self, term: Term) -> Option<Value> {
        self.typed(term, integer_type(term.width())?)
    }

    fn float(&mut self, term: Term) -> Option<Value> {
        self.typed(term, float_type(term.width())?)
    }

    fn typed(&mut self, term: Term, ty: Type) -> Option<Value> {
        let value = match self.written.get(&term) {
            Some(&value) => value,
            None => self.write(term, &ty)?,
        };
        self.written.insert(term, value);
        Some(self.convert(value, ty))
    }

    /// The low bits of a value, or all its bits below zeros.
    fn convert(&mut self, mut value: Value, to: Type) -> Value {
        let from = self.b().ty(value);
        if from == to {
            return value;
        }
        if from.element().is_float() {
            value = self.b().typed("arith.bitcast", &[value], Type::int(from.element().width()));
        }
        if to == Type::BOOL {
            return self.bit(value, 0);
        }
        value = self.b().resize(value, Element::Int(to.width() as _), false);
        if to.element().is_float() { self.b().typed("arith.bitcast", &[value], to) } else { value }
    }

    fn bit(&mut self, value: Value, index: u32) -> Value {
        if index + 1 == self.b().ty(value).element().width() {
            return self.b().compare_to("slt", value, 0);
        }
        let bit = self.b().op_by("arith.andi", value, 1 << index);
        self.b().compare_to("ne", bit, 0)
    }

    /// Clears all but `width` low bits.
    fn mask(&mut self, value: Value, width: u32) -> Value {
        let fills = self.b().ty(value).element().width() == width;
        if fills { value } else { self.b().op_by("arith.andi", value, ones(width)) }
    }

    /// Writes a term, in the type `ty` if it is free to choose.
    fn write(&mut self, term: Term, ty: &Type) -> Option<Value> {
        if let Some((idiom, operands)) = term.idiom().filter(|(idiom, _)| *idiom != Idiom::Count) {
            return self.idiom(idiom, &operands, term.width());
        }
        if let Some(Comparison { predicate, operands, of_floats }) =
            (term.width() == 1).then(|| recognise(term)).flatten()
        {
            let [x, y] = operands.map(|operand| if of_floats { self.float(operand) } else { self.int(operand) });
            return Some(self.b().compare(predicate, x?, y?));
        }
        let (op, args) = term.parts();
        match (op, &args[..]) {
            (Op::Const(bits), _) => Some(self.b().constant(Literal::splat(ty, bits))),
            (Op::Input(_), _) => self.unknown(term, 0, ty),
            (Op::Extract { low }, &[x]) => self.field(x, low, term.width(), ty),
            (Op::Concat, &[high, low]) => self.concat(high, low),
            (Op::SignExtend, &[x]) => self.sign_extend(x, term.width()),
            (Op::Select, &[condition, x, y]) => {
                let (condition, x, y) = (self.int(condition)?, self.typed(x, ty.clone())?, self.typed(y, ty.clone())?);
                Some(self.b().select(condition, x, y))
            }
            (Op::Float(op), _) => self.float_op(op, &args, term.width()),
            (_, &[x, y]) => self.binary(op, x, y),
            _ => None,
        }
    }

    /// The bits from `low` up of a step or a variable. A variable becomes a parameter of the type of its first use.
    fn unknown(&mut self, unknown: Term, low: u32, ty: &Type) -> Option<Value> {
        let is_number = ty.element().is_int() && *ty != Type::BOOL;
        if let Some(&step) = self.sketch.steps.get(&unknown) {
            return Some(match step.constant() {
                Some(bits) if is_number => self.out.constant(Literal::splat(ty, bits >> low)),
                Some(bits) => self.b().constant(Literal::splat(ty, bits >> low)),
                None => {
                    self.typed(step, ty.clone()).map(|value| if is_number { self.out.value(value) } else { value })?
                }
            });
        }
        let ty = if is_number { Type::int(ty.element().width().max(self.parameter_bits)) } else { ty.clone() };
        let (parameter, name) = (self.b().parameter(ty), unknown.name()?);
        let known = self.values.iter().find(|(variable, _)| *variable == name);
        self.arguments.extend(known.map(|(_, number)| (parameter, number.bits >> low)));
        self.written.insert(unknown, parameter);
        Some(parameter)
    }

    fn field(&mut self, x: Term, low: u32, width: u32, ty: &Type) -> Option<Value> {
        let is_whole = ty.element().width() == width && (low == 0 || ty.element().is_float());
        let is_free = self.sketch.steps.get(&x).is_none_or(|step| step.constant().is_some());
        match x.parts() {
            (Op::Input(_), _) if is_whole && is_free && !self.written.contains_key(&x) => {
                return self.unknown(x, low, ty);
            }
            (Op::Select, args) if is_whole => {
                return self.typed(args[0].select(args[1].field(low, width), args[2].field(low, width)), ty.clone());
            }
            _ => {}
        }
        let mut value = self.int(x)?;
        if width == 1 {
            return Some(self.bit(value, low));
        }
        if low > 0 {
            value = self.b().op_by("lockstep.shr_u", value, low.into());
        }
        value = self.convert(value, integer_type(width)?);
        Some(self.mask(value, width))
    }

    /// A term in a wider type. A few low bits of a number are masked at that width, as a programmer would.
    fn widened(&mut self, term: Term, ty: Type) -> Option<Value> {
        match term.parts() {
            (Op::Extract { low: 0 }, args) if integer_type(term.width())?.element().width() != term.width() => {
                let width = ty.element().width().min(args[0].width());
                let value = self.int(args[0].low(width))?;
                let value = self.convert(value, ty);
                Some(self.mask(value, term.width()))
            }
            _ => self.int(term).map(|value| self.convert(value, ty)),
        }
    }

    fn concat(&mut self, high: Term, low: Term) -> Option<Value> {
        let ty = integer_type(high.width() + low.width())?;
        let below = self.widened(low, ty.clone())?;
        if high.constant() == Some(0) {
            return Some(below);
        }
        let above = self.widened(high, ty)?;
        let above = self.b().op_by("lockstep.shl", above, low.width().into());
        Some(self.b().op("arith.ori", &[above, below]))
    }

    fn sign_extend(&mut self, x: Term, width: u32) -> Option<Value> {
        let (value, ty) = (self.int(x)?, integer_type(width)?);
        (integer_type(x.width())?.element().width() == x.width()).then_some(())?;
        let extended = self.b().resize(value, ty.element(), true);
        Some(self.mask(extended, width))
    }

    fn binary(&mut self, op: Op, x: Term, y: Term) -> Option<Value> {
        let (width, left) = (x.width(), self.int(x)?);
        let is_signed = matches!(op, Op::SDiv | Op::SRem | Op::Sar | Op::Slt);
        let name = match op {
            _ if is_signed && integer_type(width)?.element().width() != width => return None,
            Op::Xor if width >= 8 && y.constant() == Some(ones(width)) => {
                let complement = self.b().op("lockstep.not", &[left]);
                return Some(self.mask(complement, width));
            }
            Op::And => "arith.andi",
            Op::Or => "arith.ori",
            Op::Xor => "arith.xori",
            Op::Add => "arith.addi",
            Op::Sub => "arith.subi",
            Op::Mul => "arith.muli",
            Op::UDiv => "arith.divui",
            Op::URem => "arith.remui",
            Op::SDiv => "arith.divsi",
            Op::SRem => "arith.remsi",
            Op::Shl => "lockstep.shl",
            Op::Shr => "lockstep.shr_u",
            Op::Sar => "lockstep.shr_s",
            Op::Eq => "eq",
            Op::Ult => "ult",
            Op::Slt => "slt",
            _ => return None,
        };
        let right = if matches!(op, Op::Shl | Op::Shr | Op::Sar) { self.count(y)? } else { self.int(y)? };
        if matches!(op, Op::Eq | Op::Ult | Op::Slt) {
            return Some(self.b().compare(name, left, right));
        }
        let result = self.b().op(name, &[left, right]);
        Some(self.mask(result, width))
    }

    fn count(&mut self, count: Term) -> Option<Value> {
        let original = count.idiom().filter(|(idiom, _)| *idiom == Idiom::Count).map_or(count, |(_, args)| args[0]);
        let (value, is_open) = (self.int(original)?, original.constant().is_none() && count.width() >= 8);
        Some(if self.bounds_counts && is_open { self.mask(value, count.width().ilog2()) } else { value })
    }

    fn float_op(&mut self, op: FloatOp, args: &[Term], width: u32) -> Option<Value> {
        let name = match op {
            FloatOp::Add => "arith.addf",
            FloatOp::Mul => "arith.mulf",
            FloatOp::Div => "arith.divf",
            FloatOp::Fma => "math.fma",
            FloatOp::Sqrt => "math.sqrt",
            FloatOp::Round(Rounding::Even) => "math.roundeven",
            FloatOp::Round(Rounding::Away) => "math.round",
            FloatOp::Round(Rounding::Down) => "math.floor",
            FloatOp::Round(Rounding::Up) => "math.ceil",
            FloatOp::Round(Rounding::Zero) => "math.trunc",
            FloatOp::Resize if width == 64 => "arith.extf",
            FloatOp::Resize => "arith.truncf",
            FloatOp::FromInt { signed } => {
                let (name, x) = (if signed { "arith.sitofp" } else { "arith.uitofp" }, self.int(args[0])?);
                return Some(self.b().typed(name, &[x], float_type(width)?));
            }
            FloatOp::ToInt { .. } | FloatOp::Less | FloatOp::Equal => return None,
        };
        self.idiom(Idiom::OfFloats(name), args, width)
    }

    fn idiom(&mut self, idiom: Idiom, args: &[Term], width: u32) -> Option<Value> {
        let of_floats = matches!(idiom, Idiom::OfFloats(_) | Idiom::FloatToInt(_));
        let operands = args.iter().map(|&arg| if of_floats { self.float(arg) } else { self.int(arg) });
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        match idiom {
            Idiom::OfFloats(name) => Some(self.b().typed(name, &operands, float_type(width)?)),
            Idiom::OfIntegers(name) | Idiom::FloatToInt(name) => {
                Some(self.b().typed(name, &operands, integer_type(width)?))
            }
            Idiom::WithCarry(name) => {
                let types = [self.b().ty(operands[0]), Type::BOOL];
                Some(self.b().add(lockstep_ir::Op::new(name, &operands, &[]), &types)[usize::from(width == 1)])
            }
            Idiom::Count => None,
        }
    }
}
