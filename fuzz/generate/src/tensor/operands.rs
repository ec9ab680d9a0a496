//! Where operands come from: parameters, constants, and the values that the program has already.

use super::cell::{I32, I64, scalar};
use super::dialect::Dialect;
use super::draft::{Number, moved};
use super::shapes::MAX_ELEMENTS;
use super::values::{Domain, NOTABLE, Style, encode};
use super::writer::Writer;
use crate::numbers::near;
use itertools::Itertools;
use lockstep_ir::{Element, Function, Literal, Op, Type, Value};

impl Writer<'_> {
    pub fn literal(&mut self, literal: &Literal) -> Value {
        let value = self.builder.function.new_value(literal.ty.clone());
        self.builder.ops.push(self.dialect.constant(value, literal));
        self.probe.define(value, literal);
        value
    }

    /// A constant with this number in every element.
    pub fn splat(&mut self, ty: &Type, number: f64) -> Value {
        self.literal(&Literal::splat(ty, encode(ty, number)))
    }

    pub fn integers(&mut self, element: Element, shape: &[usize], numbers: &[impl Number]) -> Value {
        self.literal(&Literal::new(&Type::tensor(shape, element), numbers.iter().map(|number| number.wide() as u128)))
    }

    /// A constant vector of sizes or axes.
    pub fn ints(&mut self, numbers: &[impl Number]) -> Value {
        self.integers(self.swarm.index, &[numbers.len()], numbers)
    }

    pub fn int(&mut self, number: impl Number) -> Value {
        self.integers(self.swarm.index, &[], &[number])
    }

    /// The same for an op that takes only `i32`.
    pub fn i32s(&mut self, numbers: &[impl Number]) -> Value {
        self.integers(I32, &[numbers.len()], numbers)
    }

    pub fn i32(&mut self, number: impl Number) -> Value {
        self.integers(I32, &[], &[number])
    }

    /// A constant matrix of the amounts before and after each axis.
    pub fn pairs(&mut self, pairs: &[[i64; 2]]) -> Value {
        self.integers(self.swarm.index, &[pairs.len(), 2], pairs.as_flattened())
    }

    /// A constant: one number that optimisers know, or many of any kind.
    pub fn constant(&mut self, ty: &Type, domain: &Domain) -> Value {
        let style = if self.one_in(8) { self.pick(&Style::ROWS).min(self.swarm.max_style) } else { self.swarm.style };
        let literal = match self.below(6) {
            0..=1 if domain.is_free(ty) => Literal::splat(ty, encode(ty, self.pick(&NOTABLE))),
            0..=2 if !matches!(domain, Domain::Indices(_) | Domain::DistinctIndices(_)) => {
                let style = if self.one_in(4) { Style::Special.min(self.swarm.max_style) } else { style };
                Literal::splat(ty, domain.draw(&mut self.rng, &ty.with_shape(&[]), style).element(0))
            }
            _ => domain.draw(&mut self.rng, ty, style),
        };
        self.literal(&literal)
    }

    /// A new parameter, or in a region a constant.
    pub fn input(&mut self, ty: &Type, domain: &Domain) -> Value {
        let witness = domain.draw(&mut self.rng, ty, self.swarm.style);
        if self.depth > 0 {
            return self.literal(&witness);
        }
        let value = self.builder.parameter(ty.clone());
        self.domains.push(domain.clone());
        self.probe.define(value, &witness);
        value
    }

    /// A value of this type, old or new.
    pub fn operand(&mut self, ty: &Type, domain: &Domain) -> Option<Value> {
        (ty.count() <= MAX_ELEMENTS).then_some(())?;
        let constants = self.builder.ops.iter().filter(|op| op.as_any_constant().is_some()).map(|op| op.results[0]);
        let known = self.scope.iter().copied().chain(constants).filter(|&value| self.builder.function[value] == *ty);
        let is_reused = domain.is_free(ty) && self.percent(self.swarm.reuse_percent);
        Some(match self.pick_any(known.filter(|_| is_reused)) {
            Some(value) => value,
            None if self.percent(self.swarm.constant_percent) => self.constant(ty, domain),
            None => self.input(ty, domain),
        })
    }

    /// A value of this shape with the type of element of `x`, and now and then with its very elements.
    pub fn like(&mut self, x: Value, shape: &[usize]) -> Option<Value> {
        let ty = self.ty(x).with_shape(shape);
        let view = self.percent(self.swarm.reuse_percent).then(|| self.view(x, &ty)).flatten();
        view.or_else(|| self.operand(&ty, &Domain::Any))
    }

    /// The other side of a product with `x`: weights, or a view of `x` if it has its sizes.
    pub fn factor(&mut self, x: Value, ty: &Type) -> Option<Value> {
        let is_alike = self.shape(x).iter().sorted().eq(ty.shape().iter().sorted());
        (is_alike && self.percent(2 * self.swarm.reuse_percent))
            .then(|| self.view(x, ty))
            .flatten()
            .or_else(|| self.weights(ty))
    }

    /// A layer's weights or bias, which in a real model are nearly always constants.
    pub fn weights(&mut self, ty: &Type) -> Option<Value> {
        let is_wide = ty.element() == I64 && self.dialect == Dialect::Tfl;
        let domain = if is_wide { Domain::Whole(-100_000, 100_000) } else { Domain::Any };
        if ty.count() <= MAX_ELEMENTS && (ty.quantization().is_some() || is_wide || self.coin()) {
            let literal = domain.draw(&mut self.rng, ty, self.swarm.style);
            return Some(self.literal(&literal));
        }
        self.operand(ty, &domain)
    }

    /// Indices, as a constant or as an input.
    pub fn indices(&mut self, shape: &[usize], domain: &Domain) -> Option<Value> {
        self.operand(&Type::tensor(shape, self.swarm.index), domain)
    }

    /// A second operand for an elementwise op on `x`, with the elements of `cell`.
    pub fn partner(&mut self, x: Value, cell: &Type, domain: &Domain) -> Option<Value> {
        let shape = self.shape(x);
        if self.dialect != Dialect::Stablehlo {
            return self.operand(&cell.with_shape(&self.broadcastable(&shape)), domain);
        }
        // Broadcasts and iotas are ops of their own here, which compilers move through what follows.
        let ty = cell.with_shape(&shape);
        let made = self.attempt(|w| match w.below(8) {
            0..=1 => {
                let axes = w.some_axes(shape.len()).into_iter().skip(w.below(2)).collect_vec();
                let small = w.operand(&ty.with_shape(&axes.iter().map(|&axis| shape[axis]).collect_vec()), domain)?;
                let draft = moved(&[small]).list("broadcast_dimensions", &axes).typed(ty.clone());
                w.helper("stablehlo.broadcast_in_dim", small, draft)
            }
            2 if *domain == Domain::Any && w.scalar_type(x) == *cell && !shape.is_empty() => {
                w.apply_named("stablehlo.iota", x)
            }
            _ => None,
        });
        made.or_else(|| self.operand(&ty, domain))
    }

    /// Truth values of this shape: mostly a comparison, if they may have the shape of `x`.
    pub fn condition(&mut self, x: Value, shape: &[usize]) -> Option<Value> {
        let ty = scalar(Element::BOOL).with_shape(shape);
        let compare = |w: &mut Self| {
            let test = w.pick(&["lt", "gt", "le", "ge", "eq", "ne"]);
            let other = w.like(x, shape)?;
            w.word(test, &[x, other])
        };
        let known = self.scope.iter().rev().copied().find(|&value| self.builder.function[value] == ty);
        let compared = known.or_else(|| (self.shape(x) == shape && !self.one_in(3)).then(|| self.attempt(compare))?);
        compared.or_else(|| self.operand(&ty, &Domain::Any))
    }

    /// A row of inputs made of the program's own constants, their small multiples and their neighbours, at which
    /// comparisons tie and quotients are whole.
    pub fn row_from_constants(&mut self, main: &Function) -> Option<Vec<Literal>> {
        let constants = main.body.walk().filter_map(Op::as_any_constant).collect_vec();
        let draw = |(ty, domain): (&Type, &Domain)| {
            let alike = constants.iter().filter(|it| {
                it.ty.element() == ty.element()
                    && it.ty.count() > 0
                    && *domain == Domain::Any
                    && ty.quantization().is_none()
            });
            let known = alike.collect_vec();
            if known.is_empty() {
                return domain.draw(&mut self.rng, ty, Style::Uniform);
            }
            let number = |at: usize| {
                // The element that this one meets, if the constant is broadcast along the first axes.
                let constant = known[self.rng.usize(..known.len())];
                let factor = self.rng.i32(-2..=6);
                let bits = constant.element(at % constant.ty.count());
                match ty.element() {
                    element if factor == 0 || element.is_complex() => near(&mut self.rng, bits, element),
                    Element::Float(format) => format.encode(format.decode(bits) * f64::from(factor)),
                    _ => bits.wrapping_mul(factor as u128),
                }
            };
            Literal::new(ty, (0..ty.count()).map(number).collect_vec())
        };
        (!constants.is_empty()).then(|| main.parameters().zip(&self.domains).map(draw).collect())
    }
}
