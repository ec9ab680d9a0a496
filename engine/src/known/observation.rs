//! One failure on one row of input, as known issues look at it.

use super::pattern::{Pattern, describe};
use super::scene::{Scene, Site};
use itertools::Itertools;
use lockstep_interp::replicas;
use lockstep_ir::{Function, Outcome};
use lockstep_judge::{Trial, Verdict};
use std::cell::OnceCell;
use std::sync::Arc;

/// A part of an outcome that is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// There are no results, or a trap or a shape is wrong.
    Whole,
    /// A result, and a position in it.
    Element(usize, usize),
}

/// What a compiler did on one row of a trial.
pub struct Observation<'a> {
    /// The kind of fault.
    pub verdict: Verdict,
    /// The program, and what the reference makes of it.
    pub trial: &'a Trial,
    /// The row.
    pub row: usize,
    /// The compiler's outcome, or else its message.
    pub actual: Result<Outcome, String>,
    /// The name of the mode. A reduction may still change it, so until that ends any mode is presumed.
    pub(super) mode: Option<String>,
    descriptions: OnceCell<Vec<Vec<String>>>,
    scenes: Vec<OnceCell<Arc<Scene>>>,
}

impl<'a> Observation<'a> {
    /// Nothing is computed until an issue asks for it.
    pub fn new(verdict: Verdict, trial: &'a Trial, row: usize, actual: Result<Outcome, String>) -> Observation<'a> {
        let scenes = vec![OnceCell::new(); trial.program.functions.len()];
        Observation { verdict, trial, row, actual, mode: None, descriptions: OnceCell::new(), scenes }
    }

    /// The same in the mode of this name.
    pub fn in_mode(self, mode: String) -> Observation<'a> {
        Observation { mode: Some(mode), ..self }
    }

    pub(super) fn wrong_parts(&self) -> Vec<Part> {
        let elements = self.actual.as_ref().ok().and_then(|actual| self.trial.wrong_elements(self.row, actual));
        match elements.filter(|elements| !elements.is_empty()) {
            Some(elements) => elements.into_iter().map(|(result, at)| Part::Element(result, at)).collect(),
            None => vec![Part::Whole],
        }
    }

    pub(super) fn has_op(&self, pattern: &Pattern) -> bool {
        self.descriptions().iter().flatten().any(|op| pattern.is_match(op))
    }

    /// The ops that a pattern matches.
    pub(super) fn sites(&self, pattern: &Pattern) -> Vec<Site> {
        let mut sites = Vec::new();
        for (function, ops) in self.descriptions().iter().enumerate() {
            let matching = ops.iter().positions(|op| pattern.is_match(op));
            sites.extend(matching.map(|at| Site { scene: self.scene(function), at }));
        }
        sites
    }

    fn descriptions(&self) -> &[Vec<String>] {
        let of = |function: &Function| function.body.walk().map(|op| describe(function, op)).collect();
        self.descriptions.get_or_init(|| self.trial.program.functions.iter().map(of).collect())
    }

    /// Only the values of the entry function are known. A replica cannot run without the others, so only its inputs are.
    fn scene(&self, index: usize) -> Arc<Scene> {
        let program = &self.trial.program;
        let function = &self.trial.program.functions[index];
        let values = || match replicas(program) {
            _ if index != program.entry_index() => Vec::new(),
            1 => self.trial.trace(self.row),
            _ => {
                let mut values = vec![None; function.types.len()];
                let inputs = function.body.arguments.iter().zip(self.trial.inputs.row(self.row));
                let results = function.body.yielded().iter().zip(self.trial.expected.values.row(self.row));
                inputs.chain(results).for_each(|(value, literal)| values[value.index()] = Some(literal));
                values
            }
        };
        self.scenes[index].get_or_init(|| Scene::new(function, values()).into()).clone()
    }
}
