//! A random program is a series of steps, each by one general strategy.

use super::cell::{Cell, F32, scalar};
use super::recipes::Kind::{self, *};
use super::recipes::Recipe;
use super::shapes::{Extent, MAX_RANK};
use super::values::Domain;
use super::writer::Writer;
use super::{Dialect, Form};
use crate::Sample;
use itertools::Itertools;
use lockstep_ir::{Float, Value};
use std::ops::RangeInclusive;

/// How many ops are tried for one step, since some do not suit the operand.
const TRIES: usize = 4;

const MAX_RESULTS: usize = 16;

/// A network's layers have square matrices of the length of its rows.
const MAX_ROW: usize = 100;

/// A dialect whose programs have fewer steps than this gets no whole networks.
const NETWORK_STEPS: usize = 8;

/// How often an op is of each kind.
const KINDS: [(usize, Kind); 12] = [
    (16, Arithmetic),
    (8, Unary),
    (8, Function),
    (5, Activation),
    (4, Compare),
    (3, Select),
    (6, Convert),
    (18, Move),
    (8, Index),
    (10, Reduce),
    (12, Layer),
    (2, Source),
];

/// The kinds of producer and consumer that optimisers fuse, swap or cancel.
const CHAINS: [&[Kind]; 24] = [
    &[Layer, Arithmetic, Activation],
    &[Layer, Arithmetic],
    &[Layer, Activation],
    &[Arithmetic, Layer],
    &[Move, Layer],
    &[Layer, Move],
    &[Layer, Move, Arithmetic],
    &[Arithmetic, Activation],
    &[Activation, Activation],
    &[Move, Move],
    &[Move, Move, Move],
    &[Move, Arithmetic, Move],
    &[Move, Index],
    &[Move, Reduce],
    &[Unary, Reduce],
    &[Function, Reduce],
    &[Activation, Reduce],
    &[Arithmetic, Reduce],
    &[Reduce, Reduce],
    &[Convert, Convert],
    &[Convert, Arithmetic, Convert],
    &[Convert, Compare],
    &[Source, Arithmetic, Compare],
    &[Function, Function],
];

impl<'a> Writer<'a> {
    pub fn random_program(mut self) -> Sample {
        let share = self.pick(&[100, 25, 10]);
        // Each program prefers some of the ops.
        let preferred = self.vocabulary.forms.iter().filter(|_| self.rng.usize(..100) < share).collect_vec();
        // With constants for inputs, it is the compiler's own arithmetic that gets checked.
        if self.one_in(12) {
            self.depth = 1;
        }
        // A program on several replicas cannot be reduced, so it has few ops, and no others.
        if self.one_in(40) && self.choose(&preferred, Collective, self.swarm.cells[0]).is_some() {
            (0..self.between(1, 3)).fold(None, |x, _| self.op(&preferred, Collective, x).or(x));
            let returned = self.results();
            return self.finish(&returned);
        }
        let mut last = match self.below(24) {
            _ if self.vocabulary.max_steps < NETWORK_STEPS || self.vocabulary.is_small => None,
            0 => return self.network(),
            1..=2 => self.piece_of_a_model(),
            _ => None,
        };
        // Long tensors are slow to run.
        let steps = if self.swarm.extent == Extent::Long { 1 } else { self.between(1, self.vocabulary.max_steps) };
        // Long chains give optimisers more to do, but only an op on a new input gets the numbers that were chosen for it.
        let chain_percent = self.pick(&[75, 20, 45]);
        for _ in 0..steps {
            if self.one_in(5) {
                self.swarm.cells.rotate_left(1);
            }
            let x = if self.one_in(4) { self.pick_any(self.scope.iter().copied()) } else { last };
            last = self.step(&preferred, x.filter(|_| self.percent(chain_percent))).or(last);
        }
        let returned = self.results();
        self.finish(&returned)
    }

    /// Layer after layer, to between 30 and 200 ops.
    fn network(mut self) -> Sample {
        self.trust_noise();
        let ops = self.between(30, 180);
        let shape = self.new_shape(self.between(2, 4)).into_iter().map(|size| size.max(2)).collect_vec();
        let mut x = self.input(&scalar(F32).with_shape(&shape), &Domain::Within(-4.0, 4.0));
        for _ in 0..ops {
            if self.builder.ops.len() >= ops {
                break;
            }
            let kind = self.pick(&[Move, Move, Activation, Layer]);
            let step = |w: &mut Self| if w.one_in(4) { w.op(&[], kind, Some(x)) } else { w.layer(x) };
            x = self.attempt(|w| step(w).filter(|&next| w.is_alive(next))).unwrap_or(x);
        }
        let returned = self.results();
        self.finish(&returned)
    }

    /// Whether a network can go on from a value: it has rows of `f32` that have neither died out nor blown up.
    fn is_alive(&self, x: Value) -> bool {
        let has_rows = matches!(self.shape(x)[..], [.., _, 2..=MAX_ROW]) && self.scalar_type(x) == scalar(F32);
        let Some(witness) = self.probe.value(x).filter(|_| has_rows) else { return false };
        let numbers = witness.elements().map(|bits| Float::F32.decode(bits));
        let changes = numbers.tuple_windows().map(|(a, b)| (a - b).abs()).sum::<f64>();
        (0.01..100.0).contains(&(changes / witness.ty.count() as f64))
    }

    /// Goes on from `x`, or from a new input.
    fn step(&mut self, preferred: &[&'a Form], x: Option<Value>) -> Option<Value> {
        match self.below(21) {
            0..=6 => self.op(preferred, self.weighted(&KINDS), x),
            7..=12 => {
                let chain = self.pick(&CHAINS);
                chain.iter().fold(x, |x, &kind| self.op(preferred, kind, x).or(x))
            }
            13..=16 => {
                let x = x.unwrap_or_else(|| self.fresh(self.swarm.cells[0], &(0..=3), &Domain::Any));
                (0..TRIES).find_map(|_| self.attempt(|w| w.formula(x)))
            }
            17..=18 => {
                let first = self.op(preferred, self.weighted(&KINDS), x)?;
                self.again(first).or(Some(first))
            }
            19 => self.op(preferred, Control, x),
            _ => {
                let x = x.unwrap_or_else(|| self.fresh(self.swarm.cells[0], &(2..=4), &Domain::Any));
                self.attempt(|w| w.layer(x))
            }
        }
    }

    fn op(&mut self, preferred: &[&'a Form], kind: Kind, x: Option<Value>) -> Option<Value> {
        let cell = x.map_or(self.swarm.cells[0], |x| Cell::of(&self.ty(x)));
        (0..TRIES).find_map(|_| {
            let form = self.choose(preferred, kind, cell)?;
            self.attempt(|w| {
                let Recipe { ranks, domain, .. } = form.recipe;
                let x = match x {
                    Some(x) if ranks.contains(&w.rank(x)) => x,
                    Some(x) => {
                        w.reshaped(x, &w.factored(w.ty(x).count(), w.rank(x).clamp(*ranks.start(), *ranks.end()))?)?
                    }
                    None => w.fresh(cell, ranks, domain),
                };
                w.apply(form, x)
            })
        })
    }

    fn choose(&self, preferred: &[&'a Form], kind: Kind, cell: Cell) -> Option<&'a Form> {
        let fits = |form: &&Form| form.recipe.kind == kind && form.cells.contains(&cell);
        let weighted = |form: &'a Form| (form.recipe.weight, form);
        let mut forms = preferred.iter().copied().filter(fits).map(weighted).collect_vec();
        if forms.is_empty() {
            forms.extend(self.vocabulary.forms.iter().filter(fits).map(weighted));
        }
        (!forms.is_empty()).then(|| self.weighted(&forms))
    }

    /// A new input of one of these ranks, mostly a low one.
    pub fn fresh(&mut self, cell: Cell, ranks: &RangeInclusive<usize>, domain: &Domain) -> Value {
        let rank = if self.one_in(10) { self.between(5, MAX_RANK) } else { self.pick(&[1, 2, 2, 1, 3, 3, 4, 4, 0, 2]) };
        let rank = rank.clamp(*ranks.start(), *ranks.end());
        let value = self.input(&self.scalar_of(cell).with_shape(&self.new_shape(rank)), domain);
        self.scope.push(value);
        value
    }

    /// The last op once more: on its own result, which may merge or cancel, or on its operand, which may be shared.
    fn again(&mut self, result: Value) -> Option<Value> {
        let op = self.builder.ops.last()?;
        let operand = op.operands.iter().copied().find(|operand| self.scope.contains(operand));
        let x = operand.filter(|_| self.one_in(3)).unwrap_or(result);
        let form = self.vocabulary.form(&op.name)?;
        form.recipe.ranks.contains(&self.rank(x)).then(|| self.apply_named(&form.name, x))?
    }

    /// A few ops that take `x` to another value of its type, for the body of a loop or a branch.
    pub fn body(&mut self, x: Value) -> Value {
        (0..self.between(1, 3)).fold(x, |x, _| {
            let kind = self.pick(&[Arithmetic, Arithmetic, Unary, Select, Index, Move]);
            let keeps_type = |w: &mut Self| w.op(&[], kind, Some(x)).filter(|&y| w.ty(y) == w.ty(x));
            (0..TRIES).find_map(|_| self.attempt(keeps_type)).unwrap_or(x)
        })
    }

    /// The values that nothing reads, and sometimes one that something does, which must then survive a fusion.
    fn results(&mut self) -> Vec<Value> {
        let uses = self.builder.use_counts();
        let is_unread = |value: &Value| uses[value.index()] == 0;
        let is_computed = |value: &Value| !self.builder.function.body.arguments.contains(value);
        let computed = self.scope.iter().rev().copied().filter(is_computed).unique().collect_vec();
        let inner = self.pick_any(computed.iter().copied()).filter(|_| self.one_in(5));
        let results = computed.into_iter().filter(is_unread).take(MAX_RESULTS).chain(inner).unique().collect_vec();
        if !results.is_empty() {
            return results;
        }
        let x = self.fresh(self.swarm.cells[0], &(1..=1), &Domain::Any);
        let identity = if self.dialect == Dialect::Tf { self.apply_named("tf.Identity", x) } else { None };
        vec![identity.or_else(|| self.reshaped(x, &self.shape(x))).unwrap_or(x)]
    }
}
