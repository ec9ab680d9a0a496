//! Basic arithmetic and library functions on floats.

use super::arithmetic::{Arithmetic, moved, nearest};
use super::number::{Computed, Form, Number, numbers_of, store};
use super::{Compiler, Defect};
use itertools::Itertools;
use lockstep_interp::domain::{Applied, Batch, KernelCall};
use lockstep_interp::elementwise::{Role, format};
use lockstep_interp::{Liberty, Producers, Rewrite};
use lockstep_ir::{Element, Float, Words};

pub const DOUBLE: Element = Element::Float(Float::F64);

/// The budget of a library function in a format narrower than `f32`.
const NARROW_ULPS: u32 = 2;

/// How far off the `f64` functions are that stand for the true ones.
const OWN_ULPS: u32 = 2;

/// One use of an elementwise op.
pub struct Site<'a> {
    pub compiler: &'a Compiler,
    pub call: KernelCall<'a>,
    pub operands: &'a [&'a Batch],
    pub arithmetic: Arithmetic,
}

impl Compiler {
    pub(super) fn elementwise(&self, call: KernelCall, operands: &[&Batch]) -> Applied {
        let own = call.result.float().unwrap_or(format(operands[0].ty.element()));
        let site = Site { compiler: self, call, operands, arithmetic: self.arithmetic(own) };
        let is_on_floats = call.result.is_float() && operands.iter().all(|it| it.ty.element().is_float());
        let results = match call.op.accuracy {
            Some(_) if is_on_floats => site.library(),
            None if call.op.role == Role::MultiplyAdd => site.each(|at| {
                let [x, y, addend] = [0, 1, 2].map(|position| site.read(position, at).value);
                Computed::atom(site.arithmetic.fused(x, y, addend))
            }),
            None if is_on_floats && (call.op.rounds || call.op.role == Role::Negation && site.may_move_nans()) => {
                site.each(|at| site.basic(at))
            }
            _ => return site.by_kernel(),
        };
        Applied { bounds: store(results.into_iter().map(|it| self.stored(own, it))), ends: Vec::new() }
    }
}

impl Site<'_> {
    pub fn each<T>(&self, element: impl FnMut(usize) -> T) -> Vec<T> {
        (0..self.operands[0].count()).map(element).collect()
    }

    pub fn number(&self, position: usize, at: usize) -> &Number {
        &numbers_of(self.operands[position])[at]
    }

    /// Whether this rewrite joins the op to the operand at this position, this time.
    pub fn joins(&self, rewrite: Rewrite, position: usize) -> bool {
        self.call.may(rewrite, position) && self.compiler.habits.takes(rewrite.liberty)
    }

    /// What a rewrite reads in place of a stored float: the number before it overflowed, or before it was rounded.
    pub fn ideal(&self, position: usize, at: usize) -> Option<f64> {
        let computed = self.number(position, at).computed()?;
        let is_narrow = self.operands[position].ty.element().width() < 32;
        let unrounded = || {
            let is_read = is_narrow && self.arithmetic.format.width() >= 32 && self.joins(Rewrite::UNROUNDED, position);
            is_read.then(|| self.arithmetic.flush(computed.value))
        };
        computed.beyond_range.filter(|_| self.joins(Rewrite::HIDDEN_OVERFLOW, position)).or_else(unrounded)
    }

    /// A stored float, or zero if it is flushed.
    pub fn flushed(&self, position: usize, at: usize) -> f64 {
        let format = format(self.operands[position].ty.element());
        let flushes = self.arithmetic.flushes && self.call.contract.flushes(format);
        Arithmetic { format, flushes, ..self.arithmetic }.flush(format.decode(self.number(position, at).bits))
    }

    fn read(&self, position: usize, at: usize) -> Computed {
        let form = self.number(position, at).computed().map_or(Form::Atom, |it| it.form.clone());
        Computed::new(self.ideal(position, at).unwrap_or_else(|| self.flushed(position, at)), form)
    }

    fn basic(&self, at: usize) -> Computed {
        let role = self.call.op.role;
        let x = self.read(0, at);
        let y = match role {
            Role::Negation => return x.negated(),
            Role::SquareRoot => return Computed::new(self.estimate(x.value.sqrt()), Form::Root(x.value)),
            Role::Sum | Role::Product | Role::Quotient => self.read(1, at),
            Role::Difference => self.read(1, at).negated(),
            _ => return Computed::atom(self.arithmetic.round(x.value)),
        };
        let operands = [x, y];
        let result = self.rewritten(&operands).unwrap_or_else(|| self.as_written(&operands));
        if role.is_sum() { Computed { value: self.compiler.with_either_zero(result.value), ..result } } else { result }
    }

    fn as_written(&self, [x, y]: &[Computed; 2]) -> Computed {
        let arithmetic = self.arithmetic;
        let [[a, b], [c, d]] = [x.ratio(), y.ratio()];
        let (exact, form) = match self.call.op.role {
            Role::Product => {
                let last_product = Some([x.value, y.value]);
                (x.value * y.value, Form::Ratio { factors: [a, c].concat(), divisors: [b, d].concat(), last_product })
            }
            Role::Quotient => {
                let form = Form::Ratio { factors: [a, d].concat(), divisors: [b, c].concat(), last_product: None };
                if x.value == 1.0 && self.call.producers[0] == Producers::NONE {
                    return Computed::new(self.estimate(1.0 / y.value), form);
                } else if self.compiler.takes(Liberty::Reciprocal) {
                    return Computed::new(arithmetic.round(x.value * arithmetic.round(1.0 / y.value)), form);
                }
                (x.value / y.value, form)
            }
            _ => (x.value + y.value, Form::Sum([x.terms(), y.terms()].concat())),
        };
        let own = format(self.call.result);
        let has_left_range = exact.is_normal() && !(own.min_normal()..=own.max_finite()).contains(&exact.abs());
        let beyond_range = (has_left_range && nearest(own, exact) != exact).then_some(exact);
        Computed { value: arithmetic.round(exact), beyond_range, form }
    }

    /// A square root or a reciprocal, which some contracts let the processor estimate.
    fn estimate(&self, exact: f64) -> f64 {
        let format = self.arithmetic.format;
        let budget = if format.width() < 32 { 0 } else { self.call.contract.estimate_ulps };
        moved(format, self.arithmetic.round(exact), self.compiler.error(Liberty::Accuracy, budget))
    }

    /// The result of a library function, with an error. Those of narrow formats are computed in `f32`.
    pub fn approximate(&self, exact: f64) -> f64 {
        let own = format(self.call.result);
        let budget = self.call.tolerance.map_or(self.call.budget().ulps, |it| it.ulps);
        let (format, budget) = match self.compiler.defect {
            None if own == Float::F64 => (own, budget.saturating_sub(OWN_ULPS)),
            _ if own.width() >= 32 => (own, budget),
            Some(Defect::ExceedsBudget) => (own, budget.min(NARROW_ULPS)),
            _ => (Float::F32, budget),
        };
        self.arithmetic.round(moved(format, nearest(format, exact), self.compiler.error(Liberty::Accuracy, budget)))
    }

    fn library(&self) -> Vec<Computed> {
        let read = (0..self.operands.len()).map(|position| self.each(|at| self.read(position, at))).collect_vec();
        let doubles = |all: &Vec<Computed>| Words::collect(DOUBLE, all.iter().map(|it| Float::F64.encode(it.value)));
        let columns = read.iter().map(doubles).collect_vec();
        let (exact, _) =
            KernelCall { result: DOUBLE, ..self.call }.run(&columns.iter().map(|it| (it, DOUBLE)).collect_vec());
        let is_special = |x: f64| x.is_nan() || [0.0, 1.0, f64::INFINITY].contains(&x.abs());
        self.each(|at| {
            let x = &read[0][at];
            let exact = self.function_of_rewritten(x).unwrap_or(Float::F64.decode(exact.get(at)));
            let rounded = nearest(format(self.call.result), exact);
            // Standards list these cases, so they have no budget.
            let is_listed =
                read.iter().any(|all| is_special(all[at].value)) && (is_special(rounded) || rounded == x.value);
            let form = if self.call.op.name == "math.exp" { Form::Exponential(x.value) } else { Form::Atom };
            Computed::new(if is_listed { self.arithmetic.round(exact) } else { self.approximate(exact) }, form)
        })
    }
}
