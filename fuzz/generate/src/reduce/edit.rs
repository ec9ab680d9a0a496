//! The ways to make a program smaller. An edit need not keep the program's meaning, or even its types: what does not
//! verify is dropped.

use super::cause::stand_ins;
use super::cleanup::is_pure;
use itertools::Itertools;
use lockstep_ir::{Function, Op, Program, Value};

/// How many simpler values are tried for a constant.
const CONSTANT_CHOICES: usize = 4;

/// An op: its function, and its position in that function's [`walk`](Region::walk).
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub function: usize,
    pub op: usize,
}

/// Every op, with its place.
pub fn places(program: &Program) -> Vec<(Place, &Op)> {
    let ops_of = |(function, body): (usize, &'_ Function)| {
        body.body.walk().enumerate().map(move |(op, _)| Place { function, op }).collect_vec()
    };
    program.functions.iter().enumerate().flat_map(ops_of).zip(program.ops()).collect()
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// Only this op and those within some distance before it, on the values that they really had.
    Isolate(Place, usize),
    /// Return just this value, and drop all that follows it.
    Observe(Value),
    /// Only this op, a call that its result must survive, and that result extended to 64 bits, signed or not. This is the
    /// plainest way to show wrong upper bits in a saved register, so the many ways that do so reduce to one.
    Spill(Place, bool),
    /// Drop the parameters of called functions that they never read. Passing one may be what keeps a value alive.
    TrimCalls,
    /// Drop this op and up to so many after it. What they gave becomes a parameter.
    Cut(Place, usize),
    /// Replace this op by one of its regions, or by its callee's body.
    Flatten(Place, usize),
    /// Replace this op by one of its operands.
    Forward(Place, usize),
    /// Replace this op by the constant that it gave.
    Fold(Place),
    /// Stop carrying a value round this loop.
    Uncarry(Place, usize),
    /// Replace this op by a plain one, on new parameters or on its own operands.
    StandIn(Place, &'static str, bool),
    /// Spell this op as MLIR does.
    Respell(Place),
    /// Replace this constant by a simpler one.
    Constant(Place, usize),
    /// Try simpler inputs.
    Inputs,
}

impl Edit {
    /// Every edit of a program, the most promising first.
    pub fn all(program: &Program) -> Vec<Edit> {
        let places = places(program);
        let computed = places.iter().filter(|(_, op)| is_pure(op) && op.as_constant().is_none()).collect_vec();
        let (entry, mut edits) = (program.entry_index(), Vec::new());
        for depth in [1, 2, 4] {
            edits.extend(
                computed
                    .iter()
                    .filter(|(place, _)| place.function == entry)
                    .map(|(place, _)| Edit::Isolate(*place, depth)),
            );
        }
        let has_call = program.ops().any(|op| op.callee().is_some());
        let own = computed.iter().filter(|(place, _)| has_call && place.function == entry);
        edits.extend(own.cartesian_product([true, false]).map(|((place, _), signed)| Edit::Spill(*place, signed)));
        let body = &program.entry().body;
        let statements = body.statements().iter().filter(|op| op.as_constant().is_none());
        edits.extend(
            body.yielded()
                .iter()
                .chain(statements.flat_map(|op| &op.results))
                .unique()
                .map(|&value| Edit::Observe(value)),
        );
        edits.push(Edit::TrimCalls);
        for (place, op) in &places {
            edits.extend(
                (0..op.regions.len().max(op.callee().iter().len())).map(|region| Edit::Flatten(*place, region)),
            );
        }
        // From the last, so that one step folds as much as it can.
        let folded = places
            .iter()
            .rev()
            .filter(|(place, op)| place.function == entry && op.as_constant().is_none() && !op.results.is_empty());
        let takes_nothing = body.arguments.is_empty();
        edits.extend(folded.clone().filter(|_| takes_nothing).map(|(place, _)| Edit::Fold(*place)));
        for length in [64, 16, 4, 1].into_iter().filter(|&length| length == 1 || 2 * length < places.len()) {
            edits.extend(places.iter().step_by(length.div_ceil(2)).map(|(place, _)| Edit::Cut(*place, length)));
        }
        for (place, op) in &places {
            edits.extend(
                (0..op.operands.len()).filter(|_| op.results.len() == 1).map(|operand| Edit::Forward(*place, operand)),
            );
            edits.extend(
                (0..op.results.len())
                    .filter(|_| op.name == "scf.for" || op.name == "scf.while")
                    .map(|at| Edit::Uncarry(*place, at)),
            );
        }
        edits.extend(folded.filter(|_| !takes_nothing).map(|(place, _)| Edit::Fold(*place)));
        for (place, op) in computed {
            let names = stand_ins(&program.functions[place.function][op.results[0]]);
            edits.extend(
                names.iter().cartesian_product([true, false]).map(|(name, fresh)| Edit::StandIn(*place, name, fresh)),
            );
            edits.push(Edit::Respell(*place));
        }
        let constants = places.iter().filter(|(_, op)| op.as_constant().is_some());
        edits.extend(
            constants.cartesian_product(0..CONSTANT_CHOICES).map(|((place, _), choice)| Edit::Constant(*place, choice)),
        );
        edits.push(Edit::Inputs);
        edits
    }
}
