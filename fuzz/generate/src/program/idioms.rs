//! Expressions that programmers write and compilers therefore look for. Now and then one part is changed, because a
//! pattern that matches too much is a common fault. So are its masks or its changes of width left out.
//!
//! In a pattern, `x`, `y` and `z` are run-time values, `n` is a run-time count, `c` and `d` are any constants, `k` and `j`
//! are constant counts, `p` is a power of two, `m` is a mask of low bits, and `w` is the width.

use super::{Generator, identities};
use crate::choose::Choose;
use crate::numbers;
use lockstep_interp::Ops;
use lockstep_ir::syntax::{FLOAT_PREDICATES, INT_PREDICATES};
use lockstep_ir::{Element, Float, Literal, Op, Type, Value, sign_extend};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// `a|b` is either op. `cmp` is any comparison, and `same` is one throughout.
/// `wide` and `half` change the width, and `own` changes it back. `both` keeps two results that are often wanted together.
const INTEGERS: &[&str] = &[
    "(ori|xori|addi (shl x k) (shr_u x w-k))",
    "(ori|xori|addi (shl x k) (shr_u y w-k))",
    "(ori|xori|addi (shl x (andi n w-1)) (shr_u x (andi (neg n) w-1)))",
    "(ori|xori|addi (shr_u x (andi n w-1)) (shl x (subi w (andi n w-1))))",
    "(shl|shr_u|shr_s|rotl|rotr x (andi|remui n w-1|w|m))",
    "(shl|shr_u|shr_s|rotl|rotr x (addi|subi c|w|k n))",
    "(shl|shr_u|shr_s (shl|shr_u|shr_s x k) j|k)",
    "(andi (shr_u|shr_s|shl|rotl x k) m|c)",
    "(shl|shr_u|shr_s (andi|ori|addi|muli x m|c|p) k)",
    "(shl|shr_u|shr_s (addi|subi|muli|andi|ori|xori x x|y) k|n)",
    "(ori (andi x (not m)) (andi y m))",
    "(xori x (andi (xori x y) z))",
    "(addi|subi|andi|ori|xori x (shl|shr_u|shr_s|rotl y k))",
    "(addi|subi x (own (half y)))",
    "(addi|subi x (shl (own (half y)) k))",
    "(addi|subi x (muli y z|c))",
    "(addi (addi x c) (shl y k))",
    "(muli|addi|subi (muli|addi|subi x c) d)",
    "(addi|subi (muli x y|c) (muli x z|d))",
    "(andi|ori|xori (andi|ori|xori x c|y) (andi|ori|xori x d|z))",
    "(andi|ori|xori x (subi|addi x 1))",
    "(andi|ori|xori x (neg|not x|y))",
    "(neg|not (addi|subi|muli|andi|ori|xori x y|1))",
    "(andi|ori|xori|and_not x (shl 1 n))",
    "(andi x (subi (shl 1 n) 1))",
    "(subi (xori x (shr_s x w-1)) (shr_s x w-1))",
    "(select (cmp x y|0|c) x y|0|c)",
    "(select (cmp x 0) (neg|not x) x)",
    "(select (cmp x y) (addi|subi z 1) z)",
    "(select (cmp x y|c) 1|0|-1|c 0|1|d)",
    "(minsi|minui (maxsi|maxui x c) d)",
    "(addi|subi|muli|andi|ori x (own (cmp y z|c)))",
    "(subi (own (sgt|ugt x y)) (own (slt|ult x y)))",
    "(subi x (muli (divsi|divui x c|y) c|y))",
    "(divsi|divui|remsi|remui x p|c)",
    "(divsi|divui|remsi|remui x|c (ori y 1))",
    "(divsi|divui|remsi|remui (andi|shr_u x m|k) p|c)",
    "(divui|remui|muli x (shl 1 n))",
    "(own (shr_u|shr_s (muli (wide x) (wide y|c)) (wide w)))",
    "(own (shr_u|shr_s (addi (addi (wide x) (wide y)) (wide 1|0)) (wide 1)))",
    "(own (addi|subi|muli|divsi|divui|remsi|remui|shr_s|shr_u (half x) (half y|c)))",
    "(addi|subi|muli|divsi|divui|remsi|remui (own (half x)) (own (half y)))",
    "(own (half (shr_u|shr_s|shl|andi|addi x k|m|y)))",
    "(shr_u|shr_s|shl|andi (own (half x)) k|m|n)",
    "(subi w|w-1 (ctlz x))",
    "(cttz|ctlz|ctpop (ori|andi|not x p|m))",
    "(ori (shl (andi x m) k) (andi (shr_u x k) m))",
    "(ori (shl (andi x 255) 8) (andi (shr_u x 8) 255))",
    "(ori (ori (shl x 24) (shl (andi x 65280) 8)) (ori (andi (shr_u x 8) 65280) (shr_u x 24)))",
    "(own (minsi|minui (maxsi|maxui (addi|subi|muli (wide x) (wide y)) (wide 0|c)) (wide m)))",
    "(own (absi (subi (wide x) (wide y))))",
    "(select (ult|ugt (addi|subi x y) x) -1|0 (addi|subi x y))",
    "(both (divsi x c) (remsi x c))",
    "(both (divui x c) (remui x c))",
    "(both (minsi|minui x y) (maxsi|maxui x y))",
    "(both (addi|subi|andi x y) (subi|xori|cmp x y))",
];

/// Each basic op on the result of each other.
const PAIRS: &[&str] = &[
    "(addi|subi|muli|andi|ori|xori|cmp (addi|subi|muli|andi|ori|xori x x|y|c) x|y|d)",
    "(addi|subi|muli|andi|ori|xori|cmp (shl|shr_u|shr_s|rotl x k) x|y|c)",
    "(shl|shr_u|shr_s|rotl (addi|subi|muli|andi|ori|xori x x|y|c) k)",
    "(shl|shr_u|shr_s|rotl (shl|shr_u|shr_s|rotl x k) j)",
];

/// How many a program of short expressions has.
const EXPRESSIONS: usize = 32;

const PREDICATES: &[&str] = &[
    "(cmp (addi|subi|andi|ori|xori|muli x y|c) 0)",
    "(cmp (addi|subi x c|1) x|y|d)",
    "(cmp (addi|subi x (muli y z)) 0)",
    "(cmp (neg|not x) y|c)",
    "(cmp x (neg|not y))",
    "(cmp x (shl|shr_u|shr_s y k))",
    "(cmp (shl|shr_u|shr_s|andi x k|m) c|0)",
    "(cmp (own (half x)) x|y|c)",
    "(eq|ne (andi x p|m|y) 0|p)",
    "(eq|ne (andi x (shl 1 n)) 0)",
    "(eq|ne (andi (shr_u|shr_s x n|k) 1) 0|1)",
    "(eq|ne (remsi|remui x c|p) 0|1)",
    "(andi|ori (cmp x c|0|y) (cmp x d|z))",
    "(andi|ori|xori (cmp x y) (cmp x|y y|x))",
    "(andi|ori (same x z|c) (same y z|c))",
    "(not (cmp x y|c))",
];

const FLOATS: &[&str] = &[
    "(addf|subf (mulf x y|c) z|d)",
    "(addf|subf z (mulf x y))",
    "(addf|subf (round (mulf x y)) z)",
    "(negf|absf (addf|subf|mulf|divf x y))",
    "(negf (addf|subf (mulf x y) z))",
    "(addf|subf|mulf|divf (negf x) y)",
    "(addf|subf|mulf|divf x 0|1|-1|2|p|x)",
    "(addf|subf|mulf|divf 0|1|-1 x)",
    "(fma (negf x) y (negf z))",
    "(select (cmp x y|0|c) x y|0|c)",
    "(own (addf|subf|mulf|divf|copysign|minimumf (wide x) (wide y|c)))",
    "(own (sqrt|absf|negf|floor|ceil|trunc|roundeven (wide x)))",
    "(own (half x))",
    "(cmp (wide x) (wide y|c))",
    "(cmp (absf|negf x) 0|c|y)",
    "(andi|ori (same x z|c) (same y z|c))",
    "(andi|ori (cmp x y|c) (cmp x z|d))",
    "(not (cmp x y|x))",
];

/// An op by its name without the dialect. Ours win where names clash.
fn full_name(short: &str) -> Option<&'static str> {
    static NAMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let in_dialect =
            |dialect| Ops::names().filter_map(move |name: &'static str| Some((name.strip_prefix(dialect)?, name)));
        ["math.", "arith.", "lockstep."].into_iter().flat_map(in_dialect).collect()
    });
    NAMES.get(short).copied()
}

/// One use of a pattern.
struct Instance<'p> {
    rest: &'p str,
    ty: Type,
    /// Whether changes of width treat integers as signed.
    signed: bool,
    /// The width that `half` gives.
    narrow: u32,
    /// The value of `k`.
    count: u128,
    /// Decides the predicate of `same`.
    predicate: usize,
    /// The ops that stand for their first operand.
    omitted: &'static [&'static str],
    bound: FxHashMap<&'p str, Value>,
}

impl<'p> Instance<'p> {
    /// The next word, or one of its alternatives.
    fn word(&mut self, source: &mut impl Choose) -> &'p str {
        let (word, rest) = self.rest.split_at(self.rest.find([' ', ')']).unwrap_or(self.rest.len()));
        self.rest = rest;
        word.split('|').nth(source.below(word.split('|').count())).unwrap_or(word)
    }

    fn eat(&mut self, token: char) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }
}

impl Generator<'_, '_> {
    pub fn idiom(&mut self) {
        let ty = self.any_type();
        let patterns = match ty.element() {
            Element::Complex(_) => return self.op(),
            Element::Float(_) => FLOATS,
            _ if self.source.one_in(4) => PREDICATES,
            _ => INTEGERS,
        };
        match self.instantiate(patterns, ty) {
            Some(value) => self.scope.values.push(value),
            None => self.op(),
        }
    }

    /// Many expressions of the parameters alone. In a chain, one hides what another gets wrong, and the rarer cases of
    /// a rule take many tries.
    pub fn short_expressions(&mut self) {
        let are_pairs = !self.source.one_in(3);
        let mut values = Vec::new();
        for _ in 0..if are_pairs { EXPRESSIONS } else { EXPRESSIONS / 4 } {
            let ty = self.any_type();
            match (are_pairs && ty.element().is_int()).then(|| self.instantiate(PAIRS, ty)).flatten() {
                Some(value) => values.push(value),
                None => self.idiom(),
            }
            values.append(&mut self.scope.values);
        }
        self.scope.values = values;
    }

    /// A few expressions that an optimiser could make smaller.
    pub fn identities(&mut self) {
        let ty = Some(self.any_type()).filter(|ty| ty.element().is_int()).unwrap_or_else(|| self.int_type());
        for _ in 0..self.source.between(1, 3) {
            let value = identities::pattern(self.source).and_then(|pattern| self.instantiate(&[&pattern], ty.clone()));
            self.scope.values.extend(value);
        }
    }

    pub fn predicate_idiom(&mut self) -> Option<Value> {
        let ty = self.int_type();
        self.instantiate(PREDICATES, ty)
    }

    fn instantiate(&mut self, patterns: &[&str], ty: Type) -> Option<Value> {
        // The more ops a pattern has, the less often a chain of random ones comes out as it.
        let rest =
            *self.source.weighted(&patterns.iter().map(|&it| (it.matches('(').count().max(1), it)).collect::<Vec<_>>());
        let signed = self.source.one_in(2);
        let count = numbers::count(self.source, ty.element().width());
        let narrow = (ty.element().width() >> self.source.pick(&[1, 1, 2, 3])).max(8);
        let predicate = self.source.below(INT_PREDICATES.len() * FLOAT_PREDICATES.len());
        let omitted = *self.source.weighted(&[(6, &[][..]), (1, &["andi"]), (2, &["wide", "half", "own"])]);
        let instance =
            &mut Instance { rest, ty, signed, narrow, count, predicate, omitted, bound: FxHashMap::default() };
        let whole = self.attempt(|g| g.expression(instance))?;
        // Where only a part of the result is wanted, a compiler takes more for the same thing.
        let part = |g: &mut Self| {
            (g.builder.ty(whole) == instance.ty && g.source.one_in(5)).then_some(())?;
            let low = g.change_width(whole, instance.narrow, instance)?;
            g.change_width(low, instance.ty.element().width(), instance)
        };
        self.attempt(part).or(Some(whole))
    }

    fn expression(&mut self, instance: &mut Instance) -> Option<Value> {
        if !instance.eat('(') {
            let symbol = instance.word(self.source);
            return Some(self.symbol(symbol, instance));
        }
        let name = instance.word(self.source);
        let mut operands = Vec::new();
        while instance.eat(' ') {
            operands.push(self.expression(instance)?);
        }
        instance.eat(')');
        let x = operands[0];
        let own = instance.ty.element();
        let is_float = self.builder.function[x].element().is_float();
        if operands.len() == 2
            && ["addi", "muli", "andi", "ori", "xori", "addf", "mulf"].contains(&name)
            && self.source.one_in(3)
        {
            operands.swap(0, 1);
        }
        let predicates = if is_float { &FLOAT_PREDICATES[1..15] } else { &INT_PREDICATES[..] };
        Some(match name {
            _ if instance.omitted.contains(&name) => x,
            "same" => self.builder.compare(predicates[instance.predicate % predicates.len()], x, operands[1]),
            "wide" => self.change_width(x, own.width() * 2, instance)?,
            "half" => self.change_width(x, instance.narrow, instance)?,
            "own" => self.change_width(x, own.width(), instance)?,
            "extui" | "extsi" => self.builder.resize(x, own, name == "extsi"),
            "cmp" => self.builder.compare(predicates[self.source.below(predicates.len())], x, operands[1]),
            _ if INT_PREDICATES.contains(&name) => self.builder.compare(name, x, operands[1]),
            "both" => {
                self.scope.values.push(x);
                operands[1]
            }
            "select" => self.builder.select(x, operands[1], operands[2]),
            "neg" | "not" | "negf" | "absf" | "ctlz" | "cttz" | "ctpop" | "absi" => {
                self.builder.op(full_name(name)?, &[x])
            }
            "shl" | "shr_u" | "shr_s" | "rotl" | "rotr" => {
                let width = if self.source.one_in(2) { own.width().min(64) } else { *self.source.pick(&[64, 32, 8]) };
                let count = self.shift_count(full_name(name)?, [x, operands[1]], width);
                self.builder.op(full_name(name)?, &[x, count])
            }
            _ => self.builder.op(full_name(name)?, &operands),
        })
    }

    /// A count as a scalar of this width. Its type decides which rules apply, and a vector has no other kind.
    fn shift_count(&mut self, op: &str, [x, count]: [Value; 2], width: u32) -> Value {
        let ty = Type::int(width);
        let own = self.builder.ty(count);
        match self.builder.ops.iter().rfind(|op| op.results.contains(&count)).and_then(Op::as_constant) {
            Some(value) => {
                let count = sign_extend(value.element(0), own.element().width()) as u128;
                let count = self.vocabulary.constant_count(op, count, &self.builder.ty(x));
                self.builder.constant(Literal::splat(&ty, count))
            }
            None if own.is_vector() => self.variable(&ty, &[]),
            None => self.builder.resize(count, ty.element(), false),
        }
    }

    fn change_width(&mut self, x: Value, width: u32, instance: &Instance) -> Option<Value> {
        let ty = self.builder.ty(x);
        let signed = instance.signed != self.source.one_in(8);
        let own = instance.ty.element();
        match ty.element() {
            Element::Float(from) if from.width() != width => {
                let formats = own.float().into_iter().chain([Float::F16, Float::F32, Float::F64]);
                let to = formats.into_iter().find(|format| format.width() == width)?;
                let name = if width > from.width() { "arith.extf" } else { "arith.truncf" };
                Some(self.builder.typed(name, &[x], ty.with_element(Element::Float(to))))
            }
            Element::Float(_) => Some(x),
            Element::Int(_) if width <= 128 => Some(self.builder.resize(x, Element::Int(width), signed)),
            _ => None,
        }
    }

    fn symbol<'p>(&mut self, symbol: &'p str, instance: &mut Instance<'p>) -> Value {
        let is_changed = self.source.one_in(16);
        if let Some(&value) = instance.bound.get(symbol).filter(|_| !is_changed) {
            return value;
        }
        let ty = &instance.ty;
        let element = instance.ty.element();
        let width = u128::from(element.width());
        let taken = instance.bound.values().copied().collect::<Vec<_>>();
        let number = |value: i128| element.float().map_or(value as u128, |format| format.encode(value as f64));
        let bits = match symbol {
            "x" | "y" | "z" | "n" => {
                return *instance.bound.entry(symbol).insert_entry(self.variable(ty, &taken)).get();
            }
            "c" | "d" => return *instance.bound.entry(symbol).insert_entry(self.constant(ty)).get(),
            "true" | "false" => {
                return self
                    .builder
                    .constant(Literal::splat(&ty.with_element(Element::BOOL), (symbol == "true").into()));
            }
            "k" => instance.count,
            "w-k" => width.wrapping_sub(instance.count),
            "j" => numbers::count(self.source, element.width()),
            "w" => width,
            "w-1" => width - 1,
            "p" => number(1 << self.source.below(width.min(127) as usize)),
            "m" => element.mask() >> self.source.below(width as usize),
            _ => number(symbol.parse().expect("patterns have no other symbols")),
        };
        let bits = if is_changed { numbers::near(self.source, bits, element) } else { bits };
        *instance.bound.entry(symbol).insert_entry(self.builder.constant(Literal::splat(ty, bits))).get()
    }
}
