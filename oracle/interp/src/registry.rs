//! Every op that the reference knows, by name.

use crate::Facts;
use crate::dialects::{self, TensorOp};
use crate::elementwise::{self, ElementwiseOp, Traps};
use crate::machine::Instruction;
use crate::ops::{self, OpDef};
use itertools::{Itertools, chain};
use lockstep_ir::syntax::{self, Syntax};
use lockstep_ir::{Dialects, Expectation, Function, Op, Region, Site};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub enum Definition {
    Elementwise(&'static ElementwiseOp),
    Scalar(&'static OpDef),
    Tensor(&'static TensorOp),
}

impl Definition {
    pub fn facts(self) -> Facts {
        match self {
            Definition::Elementwise(op) => op.facts(),
            Definition::Scalar(op) => op.facts,
            Definition::Tensor(op) => op.facts(),
        }
    }
}

/// The scalar and SIMD ops. Generators draw them by position, so another order gives each seed another program.
fn scalar_ops() -> impl Iterator<Item = (&'static str, Definition)> {
    let elementwise = |ops: &'static [ElementwiseOp]| ops.iter().map(|op| (op.name, Definition::Elementwise(op)));
    let others = |ops: &'static [OpDef]| ops.iter().map(|op| (op.name, Definition::Scalar(op)));
    chain!(
        elementwise(elementwise::integer::OPS),
        elementwise(elementwise::bits::OPS),
        elementwise(elementwise::float::OPS),
        elementwise(elementwise::library::OPS),
        others(ops::big::OPS),
        elementwise(elementwise::convert::OPS),
        elementwise(elementwise::compare::OPS),
        others(ops::select::OPS),
        others(ops::complex::OPS),
        elementwise(elementwise::complex::OPS),
        others(ops::vector::OPS),
        others(ops::lanes::OPS),
        others(ops::memory::OPS),
        others(ops::control::OPS),
    )
}

static SCALAR_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| scalar_ops().map(|(name, _)| name).collect());

static BY_NAME: LazyLock<FxHashMap<String, Definition>> = LazyLock::new(|| {
    let scalar = scalar_ops().map(|(name, op)| (name.into(), op));
    scalar.chain(dialects::all().map(|(name, op)| (name, Definition::Tensor(op)))).collect()
});

pub fn definition(name: &str) -> Option<Definition> {
    BY_NAME.get(name).copied()
}

/// What a machine runs for the op of this name.
pub fn instruction(name: &str) -> Option<&'static dyn Instruction> {
    Some(match definition(name)? {
        Definition::Elementwise(op) => op,
        Definition::Scalar(op) => op,
        Definition::Tensor(op) => op,
    })
}

/// The facts about one use of an op.
pub fn facts(op: &Op) -> Facts {
    match definition(&op.name) {
        Some(Definition::Elementwise(own)) if own.traps == Traps::OnSignedCount => {
            Facts { may_trap: op.attributes.get("signed_count").is_some(), ..own.facts() }
        }
        Some(own) if op.attributes.get("algorithm").is_some() => Facts { coarsens: true, ..own.facts() },
        definition => definition.map_or(Facts::NONE, Definition::facts),
    }
}

/// For each value of a function, whether it is computed from constants alone.
pub fn constants(function: &Function) -> Vec<bool> {
    let mut constants = vec![false; function.types.len()];
    for op in function.body.walk() {
        let is_pure = op.regions.iter().flat_map(Region::walk).chain([op]).all(|op| facts(op).is_pure());
        let is_constant = is_pure && op.reads().all(|value| constants[value.index()]);
        op.results.iter().for_each(|result| constants[result.index()] = is_constant);
    }
    constants
}

/// Every op that the reference knows.
pub struct Ops;

impl Ops {
    /// The name of each scalar and SIMD op, family by family.
    pub fn names() -> impl Iterator<Item = &'static str> {
        SCALAR_NAMES.iter().copied()
    }

    /// The name of each op of the tensor dialects.
    pub fn tensor_names() -> impl Iterator<Item = String> {
        dialects::all().map(|(name, _)| name)
    }

    /// The facts that hold of some use of the op with this name.
    pub fn facts(name: &str) -> Facts {
        definition(name).map_or(Facts::NONE, Definition::facts)
    }

    /// Whether the element types of a tensor op fit its rule, whatever the shapes. Those of any other op count as fit.
    pub fn elements_fit(function: &Function, op: &Op) -> bool {
        let [operands, results] = [&op.operands, &op.results].map(|values| function.types_of(values).collect_vec());
        dialects::find(&op.name).is_none_or(|rule| rule.elements_fit(&operands, &results))
    }
}

impl Dialects for Ops {
    fn shared_name(&self, name: &str) -> Option<&'static str> {
        BY_NAME.get_key_value(name).map(|(name, _)| name.as_str())
    }

    fn syntax(&self, name: &str) -> Option<&'static Syntax> {
        Some(match definition(name)? {
            // MLIR's tools do not know our own dialect, and so read it only in generic form.
            _ if name.starts_with("lockstep.") => &syntax::GENERIC,
            Definition::Elementwise(op) => op.signature.syntax,
            Definition::Scalar(op) => op.signature.syntax,
            Definition::Tensor(op) => op.syntax,
        })
    }

    fn is_terminator(&self, name: &str) -> bool {
        match definition(name) {
            Some(Definition::Scalar(op)) => op.is_terminator(),
            Some(Definition::Tensor(op)) => op.is_terminator(),
            _ => false,
        }
    }

    fn check(&self, site: &Site) -> Result<(), Expectation> {
        match definition(&site.op.name) {
            Some(Definition::Elementwise(op)) => op.signature.check(site),
            Some(Definition::Scalar(op)) => op.signature.check(site),
            // An op that is unknown might end a region.
            Some(Definition::Tensor(op)) => {
                op.verify(site, |name| definition(name).is_none() || Ops.is_terminator(name))
            }
            None => Ok(()),
        }
    }
}
