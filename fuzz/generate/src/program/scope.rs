//! Choosing operands, and making sure that what is computed is also observed.

use super::Generator;
use crate::choose::Choose;
use crate::numbers;
use itertools::Itertools;
use lockstep_ir::{Element, Function, Literal, Type, Value};
use std::ops::Range;

const MAX_PARAMETERS: usize = 6;
const MAX_RESULTS: usize = 6;

/// What the next statement can refer to. Parameters are always visible, and are not listed.
#[derive(Default)]
pub struct Scope {
    /// Oldest first.
    pub values: Vec<Value>,
    pub memories: Vec<Value>,
    /// Where the statements of the open region are among its ops.
    pub statements: Vec<Range<usize>>,
    pub constants: Vec<(Element, u128)>,
}

impl Generator<'_, '_> {
    pub fn any_type(&mut self) -> Type {
        if self.source.one_in(3) { self.source.pick(&self.swarm.types) } else { &self.swarm.types[0] }.clone()
    }

    /// A scalar integer type: the swarm's own, if it has one.
    pub fn int_type(&mut self) -> Type {
        let own = self.swarm.types.iter().filter(|ty| ty.is_scalar() && ty.element().is_int()).collect_vec();
        self.source.pick_any(&own).map_or(Type::int(32), |&ty| ty.clone())
    }

    pub fn constant(&mut self, ty: &Type) -> Value {
        let earlier = self.scope.constants.iter().filter(|(element, _)| *element == ty.element()).collect_vec();
        let literal = match self.source.pick_any(&earlier) {
            Some(&&(element, bits)) if self.source.one_in(4) => {
                Literal::splat(ty, numbers::near(self.source, bits, element))
            }
            _ => numbers::literal(self.source, ty),
        };
        self.scope.constants.push((ty.element(), literal.element(0)));
        self.builder.constant(literal)
    }

    /// A value that is only known at run time, other than those in `except`.
    pub fn variable(&mut self, ty: &Type, except: &[Value]) -> Value {
        let parameters = &self.builder.function.body.arguments;
        let fits = |value: &Value| self.builder.function[*value] == *ty && !except.contains(value);
        let candidates = parameters.iter().chain(&self.scope.values).copied().filter(fits).collect_vec();
        let may_add = parameters.len() < MAX_PARAMETERS && ty.element() != Element::BOOL;
        match self.source.below(8) {
            _ if candidates.is_empty() => self.fresh(ty),
            0..=3 => candidates[candidates.len() - 1],
            4 if may_add => self.builder.parameter(ty.clone()),
            _ => *self.source.pick(&candidates),
        }
    }

    pub fn any_variable(&mut self) -> Value {
        let ty = self.any_type();
        self.variable(&ty, &[])
    }

    pub fn operand(&mut self, ty: &Type) -> Value {
        if self.source.percent(self.swarm.constant_percent) { self.constant(ty) } else { self.variable(ty, &[]) }
    }

    /// The first value of its type: a comparison, a scalar in every lane, or else a parameter.
    fn fresh(&mut self, ty: &Type) -> Value {
        let made = self.attempt(|g| match ty.element() {
            Element::BOOL if !g.source.one_in(8) => {
                let compared = g.swarm.types.iter().find(|compared| compared.shape() == ty.shape())?.clone();
                g.comparison(&compared)
            }
            _ if ty.is_vector() && g.source.one_in(3) => {
                let lane = g.narrowed(&ty.scalar());
                Some(g.builder.typed("vector.broadcast", &[lane], ty.clone()))
            }
            _ => None,
        });
        self.scope.values.extend(made);
        made.unwrap_or_else(|| self.builder.parameter(ty.clone()))
    }

    /// A value of this type; if it is a narrow integer, perhaps what is left of a wider one.
    pub fn narrowed(&mut self, ty: &Type) -> Value {
        if ty.is_scalar() && matches!(ty.element(), Element::Int(8..=32)) && self.source.one_in(2) {
            let wide = self.variable(&Type::int(64), &[]);
            return self.builder.resize(wide, ty.element(), false);
        }
        self.variable(ty, &[])
    }

    pub fn comparison(&mut self, ty: &Type) -> Option<Value> {
        let form = self.vocabulary.forms_on(|it| it == ty).find(|form| form.is_comparison())?;
        Some(self.apply(form)[0])
    }

    /// The values of the open region, from position `first` of the scope, that nothing has read.
    pub fn unused(&self, first: usize) -> Vec<Value> {
        let uses = self.builder.use_counts();
        self.scope.values[first..].iter().copied().filter(|value| uses[value.index()] == 0).unique().collect()
    }

    /// Folds each value after the first `kept` into an earlier one of its type.
    pub fn combine(&mut self, values: Vec<Value>, kept: usize) -> Vec<Value> {
        let mut combined: Vec<Value> = Vec::new();
        for value in values {
            let same_type =
                combined.iter().rposition(|&other| self.builder.function[other] == self.builder.function[value]);
            match same_type.filter(|_| combined.len() >= kept) {
                Some(at) => combined[at] = self.mix(combined[at], value),
                None => combined.push(value),
            }
        }
        combined
    }

    /// A value that changes when either of two does.
    pub fn mix(&mut self, x: Value, y: Value) -> Value {
        let name = match self.builder.function[x].element() {
            Element::BOOL => "arith.xori",
            Element::Float(_) => "arith.subf",
            Element::Complex(_) => "complex.sub",
            _ => self.source.pick(&["arith.xori", "arith.addi", "arith.subi"]),
        };
        self.builder.op(name, &[x, y])
    }

    /// Ends the function, returning all that nothing has read.
    pub fn finish(&mut self, name: &str) -> Function {
        self.read_back_memories();
        let unused = self.unused(0);
        let returned = self.combine(unused, MAX_RESULTS);
        self.scope = Scope::default();
        Function { private: name != "main", ..std::mem::take(&mut self.builder).finish(name, &returned) }
    }
}
