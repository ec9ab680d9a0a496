//! For each op, a way to choose its other operands and its attributes, given its main operand.

mod collectives;
mod elementwise;
mod indexing;
mod layers;
mod linear;
mod movement;
mod reductions;
mod slices;
mod sources;
mod state;
mod structure;

use super::draft::Draft;
use super::shapes::MAX_RANK;
use super::values::Domain;
use super::writer::Writer;
use lockstep_ir::Value;
use std::ops::RangeInclusive;

static FAMILIES: &[&[Recipe]] = &[
    elementwise::RECIPES,
    movement::RECIPES,
    slices::RECIPES,
    sources::RECIPES,
    indexing::RECIPES,
    reductions::RECIPES,
    layers::RECIPES,
    linear::RECIPES,
    structure::RECIPES,
    state::RECIPES,
    collectives::RECIPES,
];

/// What an op is to an optimiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Arithmetic,
    /// An exact function of one number.
    Unary,
    /// A function from a math library.
    Function,
    Activation,
    Compare,
    Select,
    Convert,
    Move,
    Index,
    Reduce,
    Layer,
    /// It makes a tensor without reading the elements of its main operand.
    Source,
    Control,
    /// It takes several replicas, so a witness on one cannot run it.
    Collective,
}

/// Takes the main operand and the op's name. Gives `None` if the operand does not suit.
type Write = fn(&mut Writer, Value, &str) -> Option<Draft>;

pub struct Recipe {
    /// The ops' names, with spaces between them. `hlo.` stands for `stablehlo.`.
    names: &'static str,
    pub kind: Kind,
    /// How often it is chosen among its kind.
    pub weight: usize,
    /// The ranks that the main operand may have.
    pub ranks: RangeInclusive<usize>,
    /// What the main operand holds, if it is a new input.
    pub domain: Domain,
    pub write: Write,
}

const fn recipe(kind: Kind, names: &'static str, write: Write) -> Recipe {
    Recipe { names, kind, weight: 1, ranks: 0..=MAX_RANK, domain: Domain::Any, write }
}

impl Recipe {
    /// Marks the ops that real models are mostly made of, and that most rewrites are about.
    const fn common(mut self) -> Recipe {
        self.weight = 4;
        self
    }

    const fn ranks(mut self, least: usize, most: usize) -> Recipe {
        self.ranks = least..=most;
        self
    }

    const fn least_rank(self, least: usize) -> Recipe {
        self.ranks(least, MAX_RANK)
    }

    const fn rank(self, rank: usize) -> Recipe {
        self.ranks(rank, rank)
    }

    const fn on(mut self, domain: Domain) -> Recipe {
        // A constant function cannot drop the domain that it replaces.
        std::mem::forget(std::mem::replace(&mut self.domain, domain));
        self
    }
}

/// Every recipe, once under each of its names.
pub fn all() -> impl Iterator<Item = (String, &'static Recipe)> {
    let spelled = |name: &str| if name.starts_with("hlo.") { format!("stable{name}") } else { name.to_owned() };
    FAMILIES
        .iter()
        .copied()
        .flatten()
        .flat_map(move |recipe| recipe.names.split_whitespace().map(move |name| (spelled(name), recipe)))
}

/// The amounts before and after each axis.
fn amounts(axes: usize, mut amount: impl FnMut(usize) -> i64) -> Vec<[i64; 2]> {
    (0..axes).map(|axis| [amount(axis), amount(axis)]).collect()
}

/// A shape with one size changed.
fn resized(shape: &[usize], axis: usize, size: usize) -> Vec<usize> {
    [&shape[..axis], &[size], &shape[axis + 1..]].concat()
}
