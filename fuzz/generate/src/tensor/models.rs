//! Pieces of real models, which have the sequences of ops and the attributes that exporters write.

use super::values::Domain;
use super::writer::Writer;
use itertools::Itertools;
use lockstep_ir::{Op, Value};
use rustc_hash::FxHashMap;

/// The most ops that are taken, constants aside.
const MAX_OPS: usize = 60;

impl Writer<'_> {
    /// Starts the program with a run of a model's ops, with a few others put in between. What they read from the rest of
    /// the model becomes an input. Gives the last result.
    pub fn piece_of_a_model(&mut self) -> Option<Value> {
        let model = self.pick_any(&self.vocabulary.models)?.entry();
        self.trust_noise();
        // The ops keep the numbers of their values, also those inside their regions.
        self.builder.function.types.clone_from(&model.types);
        let (constants, ops): (Vec<_>, Vec<_>) = model.body.statements().iter().partition(|op| op.operands.is_empty());
        let mut new = FxHashMap::default();
        let mut last = None;
        for &op in ops.iter().skip(self.below(ops.len())).take(self.between(2, MAX_OPS)) {
            let is_closed = op.symbols().is_empty() && op.results.iter().all(|&it| self.ty(it).is_plain());
            if !is_closed || !op.operands.iter().any(|&x| self.has(&op.name, x)) {
                continue;
            }
            let mut copy = op.clone();
            for operand in &mut copy.operands {
                *operand = *new.entry(*operand).or_insert_with(|| self.outside_value(*operand, &constants));
            }
            for result in self.copied(copy).unwrap_or_default() {
                last = self.offer(&[result]).map(|x| if self.one_in(8) { self.body(x) } else { x });
                new.extend(last.map(|last| (result, last)));
            }
        }
        last
    }

    /// A constant of the model, or else an input. Integers are likely to be indices, and floats may be variances.
    fn outside_value(&mut self, value: Value, constants: &[&Op]) -> Value {
        let constant = constants.iter().find(|op| op.results.contains(&value));
        constant.and_then(|&op| self.copied(op.clone())?.pop()).unwrap_or_else(|| {
            let ty = self.ty(value);
            let domain = if ty.expressed().is_float() {
                self.pick(&[&Domain::POSITIVE, &Domain::UNIT])
            } else {
                &Domain::Whole(0, 1)
            };
            self.input(&ty, domain)
        })
    }

    fn copied(&mut self, op: Op) -> Option<Vec<Value>> {
        self.probe.run(&self.callees, &mut self.builder.function, &op)?;
        Some(self.builder.ops.push_mut(op).results.iter().copied().collect_vec())
    }
}
