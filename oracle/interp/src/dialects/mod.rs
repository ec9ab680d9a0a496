//! The tensor dialects. An op's names, type rule and meaning stand together in one [`TensorOp`], in a file per family.
//!
//! The meaning doubles as the rule for shapes: the verifier runs it on tensors that have no elements.

mod call;
mod check;
mod hlo;
mod regions;
mod replicas;
mod rule;
mod shardy;
mod table;
mod tf;
mod tfl;

use crate::Facts;
use crate::machine::Slot;
use crate::tensor::{Fold, Result, Tensor};
use call::Call;
use lockstep_ir::syntax::{self, Syntax};
use lockstep_ir::{Element, Float};
pub use replicas::replicas;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;
pub use table::op_table;

static FAMILIES: &[&[&[TensorOp]]] = &[hlo::FAMILIES, &[check::OPS, shardy::OPS], tf::FAMILIES, tfl::FAMILIES];

type Compute<T> = fn(&Call) -> Result<T>;

pub struct TensorOp {
    /// The op's names, with spaces between them. `hlo.` stands for both `stablehlo.` and `mhlo.`.
    names: &'static str,
    /// The element types that it takes and gives, in the notation of [`rule`].
    types: &'static str,
    pub syntax: &'static Syntax,
    run: Run,
    facts: Facts,
    /// The method of [`Tensor`] that the op is, if it is no more than that.
    method: Option<&'static str>,
    shapes: Shapes,
    quantized: Quantized,
    /// Whether it is a formula of many steps, which kernels arrange in their own ways.
    is_formula: bool,
    /// Whether a float result is an operand or a constant, at most with another sign, so that nothing is rounded.
    is_exact: bool,
    /// What a region that holds only this op comes to.
    fold: Option<Fold>,
    /// The activation that the op is, as `fused_activation_function` would name it.
    activation: Option<&'static str>,
    /// Whether it leaves a dead value on the edges of a graph that it does not take.
    pub is_switch: bool,
    replicas: Replicas,
    /// Those of its names under which its shapes are checked only when it runs. The dialect's own verifier does not
    /// check them, so valid files, TensorFlow's tests among them, have them wrong in functions that are never run.
    lax_names: &'static str,
    /// How many regions it has, if that is fixed.
    regions: Option<usize>,
    /// What the verifier checks that running on shapes would not show.
    check: Option<fn(&lockstep_ir::Site) -> Result<()>>,
}

#[derive(Clone, Copy)]
enum Run {
    One(Compute<Tensor>),
    Many(Compute<Vec<Tensor>>),
    /// The op handles values that are not tensors, or runs code.
    Slots(Compute<Vec<Slot>>),
    Terminator,
}

/// What the verifier can say about an op's shapes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shapes {
    /// The op is elementwise, and its operands have one shape.
    Same,
    /// The op is elementwise, and its operands broadcast by NumPy's rule.
    Broadcast,
    /// They follow from the meaning, if those of the operands are known.
    Derived,
}

/// What an op does with quantized tensors.
#[derive(Clone, Copy)]
enum Quantized {
    /// It works on the real numbers that they stand for, and its results are quantized again.
    Real,
    /// The same, but if all have one scale and zero point it works on the stored integers.
    Moves,
    /// It has this kernel of integers. Its meaning on real numbers gives the allowed results.
    Integer(Compute<Tensor>),
    /// Its meaning takes them as they are.
    Own,
}

/// What an op says of how many replicas there are.
#[derive(Clone, Copy)]
enum Replicas {
    Unmentioned,
    /// It starts its own.
    Launched,
    IdsInAttribute(&'static str),
    IdsInOperand(usize),
    CountInAttribute(&'static str),
    CountInOperand(usize),
}

const fn op(names: &'static str, types: &'static str, run: Compute<Tensor>) -> TensorOp {
    TensorOp::new(names, types, Run::One(run))
}

const fn many(names: &'static str, types: &'static str, run: Compute<Vec<Tensor>>) -> TensorOp {
    TensorOp::new(names, types, Run::Many(run))
}

const fn structure(names: &'static str, types: &'static str, run: Compute<Vec<Slot>>) -> TensorOp {
    TensorOp::new(names, types, Run::Slots(run)).quantized(Quantized::Own)
}

const fn terminator(names: &'static str) -> TensorOp {
    TensorOp::new(names, "_* ->", Run::Terminator).syntax(&syntax::RETURN)
}

/// An elementwise op whose operands have one shape.
const fn pointwise(names: &'static str, types: &'static str, run: Compute<Tensor>) -> TensorOp {
    op(names, types, run).shapes(Shapes::Same)
}

/// An elementwise op whose operands broadcast.
const fn broadcasting(names: &'static str, types: &'static str, run: Compute<Tensor>) -> TensorOp {
    op(names, types, run).shapes(Shapes::Broadcast)
}

impl TensorOp {
    const fn new(names: &'static str, types: &'static str, run: Run) -> TensorOp {
        TensorOp {
            names,
            types,
            syntax: &syntax::TENSOR,
            run,
            facts: Facts::NONE,
            method: None,
            shapes: Shapes::Derived,
            quantized: Quantized::Real,
            is_formula: false,
            is_exact: false,
            fold: None,
            activation: None,
            is_switch: false,
            replicas: Replicas::Unmentioned,
            lax_names: "",
            regions: Some(0),
            check: None,
        }
    }

    const fn syntax(self, syntax: &'static Syntax) -> TensorOp {
        TensorOp { syntax, ..self }
    }

    const fn method(self, method: &'static str) -> TensorOp {
        TensorOp { method: Some(method), ..self }
    }

    const fn shapes(self, shapes: Shapes) -> TensorOp {
        TensorOp { shapes, ..self }
    }

    const fn quantized(self, quantized: Quantized) -> TensorOp {
        TensorOp { quantized, ..self }
    }

    const fn formula(self) -> TensorOp {
        TensorOp { is_formula: true, ..self }
    }

    const fn moves(self) -> TensorOp {
        self.quantized(Quantized::Moves)
    }

    const fn integer(self, kernel: Compute<Tensor>) -> TensorOp {
        self.quantized(Quantized::Integer(kernel))
    }

    /// The regions see quantized values as they are.
    const fn regions(self, count: usize) -> TensorOp {
        TensorOp { regions: Some(count), quantized: Quantized::Own, ..self }
    }

    const fn any_regions(self) -> TensorOp {
        TensorOp { regions: None, ..self }
    }

    const fn check(self, check: fn(&lockstep_ir::Site) -> Result<()>) -> TensorOp {
        TensorOp { check: Some(check), ..self }
    }

    const fn exact(self) -> TensorOp {
        TensorOp { is_exact: true, ..self }
    }

    const fn fold(self, fold: Fold) -> TensorOp {
        TensorOp { fold: Some(fold), ..self }
    }

    const fn activation(self, activation: &'static str) -> TensorOp {
        TensorOp { activation: Some(activation), ..self }
    }

    const fn switch(self) -> TensorOp {
        TensorOp { is_switch: true, ..self }
    }

    const fn replicas(self, replicas: Replicas) -> TensorOp {
        TensorOp { replicas, ..self }
    }

    const fn lax(self, lax_names: &'static str) -> TensorOp {
        TensorOp { lax_names, ..self }
    }

    const fn constant(mut self) -> TensorOp {
        self.facts.is_constant = true;
        self
    }

    const fn conversion(mut self) -> TensorOp {
        self.facts.is_conversion = true;
        self
    }

    const fn looping(mut self) -> TensorOp {
        self.facts.is_loop = true;
        self
    }

    const fn collective(mut self) -> TensorOp {
        self.facts.is_collective = true;
        self
    }

    const fn combining(mut self) -> TensorOp {
        self.facts.regions_combine = true;
        self
    }

    const fn product(mut self) -> TensorOp {
        self.facts.is_product = true;
        self
    }

    const fn layer(mut self) -> TensorOp {
        self.facts.is_layer = true;
        self
    }

    const fn of_shapes(mut self) -> TensorOp {
        self.facts.reads_shapes = true;
        self
    }

    const fn stateful(mut self) -> TensorOp {
        self.facts.keeps_state = true;
        self
    }

    const fn call(mut self) -> TensorOp {
        self.facts.is_call = true;
        self
    }

    const fn requantizing(mut self) -> TensorOp {
        self.facts.requantizes = true;
        self
    }

    const fn coarsening(mut self) -> TensorOp {
        self.facts.coarsens = true;
        self
    }

    pub fn facts(&self) -> Facts {
        let scalar = self.method.and_then(|method| Tensor::scalar_op_of(method, Element::Float(Float::F32)));
        let is_monotone = scalar.is_some_and(|op| op.facts().is_monotone);
        Facts { is_elementwise: self.is_elementwise(), is_monotone, ..self.facts }
    }

    fn is_lax(&self, name: &str) -> bool {
        self.lax_names.split(' ').any(|lax| lax == name)
    }

    pub fn is_terminator(&self) -> bool {
        matches!(self.run, Run::Terminator)
    }

    fn is_elementwise(&self) -> bool {
        matches!(self.shapes, Shapes::Same | Shapes::Broadcast)
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.names.split(' ').flat_map(|name| match name.strip_prefix("hlo.") {
            Some(short) => vec![format!("stablehlo.{short}"), format!("mhlo.{short}")],
            None => vec![name.to_owned()],
        })
    }
}

/// Every tensor op, once under each of its names.
pub fn all() -> impl Iterator<Item = (String, &'static TensorOp)> {
    FAMILIES.iter().copied().flatten().copied().flatten().flat_map(|op| op.names().map(move |name| (name, op)))
}

static BY_NAME: LazyLock<FxHashMap<String, &TensorOp>> = LazyLock::new(|| all().collect());

pub fn find(name: &str) -> Option<&'static TensorOp> {
    BY_NAME.get(name).copied()
}
