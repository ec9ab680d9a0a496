//! Random tensor programs, and a sweep over each op on each type.
//!
//! No shape rule is written here. A recipe proposes operands and attributes, and the reference runs the op on a witness
//! input while the program is being written. That settles the result's type, and drops an op that is ill-formed, traps,
//! or leaves too little to judge.

mod cell;
mod control;
mod dialect;
mod draft;
mod formulas;
mod models;
mod networks;
mod operands;
mod recipes;
mod shapes;
mod strategies;
mod sweep;
mod values;
mod views;
mod writer;

use crate::{Sample, bytes_for};
pub use cell::Cell;
pub use dialect::Dialect;
use itertools::Itertools;
use lockstep_interp::Contract;
use lockstep_ir::Program;
use recipes::Recipe;
use writer::Writer;

/// An op, and the types that its main operand may have.
struct Form {
    name: String,
    recipe: &'static Recipe,
    cells: Vec<Cell>,
}

/// The ops and types that tensor programs of one dialect are made of, for one compiler.
pub struct TensorVocabulary {
    dialect: Dialect,
    contract: &'static Contract,
    forms: Vec<Form>,
    /// The most steps in a program, each of one to a few ops. A compilation has a high fixed cost, which long programs
    /// share out, but one op that the compiler lacks wastes them all.
    pub max_steps: usize,
    /// Whether an op is kept even if the bounds on its result are too wide to judge by.
    pub keeps_wide: bool,
    /// Whether all axes are short, which makes a program many times cheaper to judge.
    pub is_small: bool,
    /// Real models in its dialect, of which some programs start with a piece. Their regions read nothing from outside.
    pub models: Vec<Program>,
}

impl TensorVocabulary {
    /// `has` tells whether the compiler has an op for a type. Most lack many pairs, and one is enough to waste a program.
    pub fn new(dialect: Dialect, contract: &'static Contract, has: impl Fn(&str, Cell) -> bool) -> TensorVocabulary {
        let form = |(name, recipe): (String, &'static Recipe)| {
            let cells = Cell::all(dialect).filter(|&cell| has(&name, cell)).collect_vec();
            (dialect.owns(&name) && !cells.is_empty()).then_some(Form { name, recipe, cells })
        };
        let forms = recipes::all().filter_map(form).collect();
        TensorVocabulary {
            dialect,
            contract,
            forms,
            max_steps: 14,
            keeps_wide: false,
            is_small: false,
            models: Vec::new(),
        }
    }

    /// Whether it has no op at all.
    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    /// Any bytes make a sample; fewer make a smaller one.
    pub fn sample(&self, bytes: &[u8]) -> Sample {
        Writer::new(self, bytes).random_program()
    }

    /// The sample for pseudo-random bytes.
    pub fn sample_for(&self, seed: u64) -> Sample {
        self.sample(&bytes_for(seed))
    }

    fn form(&self, name: &str) -> Option<&Form> {
        self.forms.iter().find(|form| form.name == name)
    }
}
