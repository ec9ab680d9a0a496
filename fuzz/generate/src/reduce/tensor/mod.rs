//! The reduction of tensor programs. Each candidate costs a compilation, so the stages are gone through once.

mod ops;
mod shapes;
mod values;

use super::Cost;
use super::edit::{Place, places};
use super::editor::{Editor, simpler_inputs};
use crate::{Dialect, Sample};
use itertools::Itertools;
use lockstep_interp::{Contract, Ops, facts, has_tensors};
use lockstep_ir::{Dialects, Element, Function, Literal, Op, Program, Region, Type, Value};
use lockstep_judge::Trial;
pub use shapes::restate_types;
use shapes::{Crop, Focus};

/// The most sizes, axes or amounts that an op takes in one operand.
const MAX_SHAPE_ELEMENTS: usize = 10;

/// A program of more ops than this is long.
const LONG: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Ops,
    Shapes,
    Values,
    /// Simpler values may have made more ops needless, as when a loop now fails in its first round.
    OpsAgain,
}

/// A statement is an op of the entry function that is in no region, by its position.
#[derive(Clone, Copy, Debug)]
enum Edit {
    /// Only this statement and those within some distance before it, on the values that they really had.
    Isolate { statement: usize, depth: usize },
    /// Return just this value, and drop all that follows it.
    Observe(Value),
    /// Make parameters of this statement's results.
    Cut { statement: usize },
    /// Replace this op by one of its regions, or by the body of a function that it names.
    Inline { place: Place, region: usize },
    /// Only this region or function of a loop that is a statement, with a row for each of its first rounds.
    Iterations { statement: usize, region: usize },
    /// Replace this op by one of its operands.
    Forward { place: Place, operand: usize },
    /// Replace this statement by the constants that it gave.
    Fold { statement: usize },
    /// Keep a part of some axes.
    Crop(Crop),
    /// Drop a first axis of size 1.
    Squeeze,
    /// Replace this constant by a simpler one.
    Constant { statement: usize, choice: usize },
    /// Try simpler inputs.
    Inputs,
}

/// What is left to try.
#[derive(Default)]
pub struct Plan {
    stage: Stage,
    /// Those of this stage, once they have been listed.
    edits: Option<std::vec::IntoIter<Edit>>,
    focus: Focus,
    /// The first result that is wrong.
    wrong: Option<Value>,
    /// Whether the compiler gave results. Otherwise each success may cost a new process, and values seldom matter.
    has_results: bool,
}

impl Plan {
    /// The plan for the candidate that has been adopted.
    pub fn continued(&self) -> Plan {
        Plan { stage: self.stage, ..Plan::default() }
    }

    pub fn has_fewest_ops(&self) -> bool {
        self.stage > Stage::Ops
    }

    pub fn aim(&mut self, trial: &Trial, wrong: Option<(usize, usize)>) {
        self.has_results = true;
        self.wrong = wrong.map(|(result, _)| trial.program.entry().body.yielded()[result]);
        self.focus =
            wrong.map(|(result, at)| Focus::new(&trial.expected.values.columns[result].ty, at)).unwrap_or_default();
    }

    pub fn next(&mut self, trial: &Trial, observed: &[Option<Literal>], contract: &'static Contract) -> Option<Sample> {
        while has_tensors(&trial.program) {
            let edits = self.edits.get_or_insert_with(|| self.stage.edits(&trial.program, self.wrong).into_iter());
            if let Some(sample) = edits.find_map(|edit| edit.apply(trial, observed, &self.focus, contract)) {
                return Some(sample);
            }
            let mut later =
                [Stage::Shapes].into_iter().chain(self.has_results.then_some(Stage::Values)).chain([Stage::OpsAgain]);
            self.stage = later.find(|&stage| stage > self.stage)?;
            self.edits = None;
        }
        None
    }
}

impl Stage {
    /// The most promising come first.
    fn edits(self, program: &Program, wrong: Option<Value>) -> Vec<Edit> {
        let entry = program.entry();
        let statements = entry.body.statements().iter().enumerate();
        let (constants, computed): (Vec<_>, Vec<_>) = statements.partition(|(_, op)| op.as_any_constant().is_some());
        let data = constants.iter().filter(|(_, op)| !is_shape_constant(entry, op)).map(|&(at, _)| at);
        let mut edits = Vec::new();
        match self {
            Stage::OpsAgain if program.size() <= 1 => {}
            Stage::Ops | Stage::OpsAgain => {
                edits.extend(wrong.filter(|_| entry.results.len() > 1).map(Edit::Observe));
                // Trying each op of a long program alone would take as many compilations, so it is first cut in parts.
                if let [.., (last, _)] = computed[..]
                    && computed.len() > LONG
                {
                    let quarter = computed.len() / 4;
                    edits.extend(
                        (1..4).filter_map(|at| computed[at * quarter].1.results.first().copied().map(Edit::Observe)),
                    );
                    edits.extend([4, quarter, 2 * quarter].map(|depth| Edit::Isolate { statement: last, depth }));
                }
                let alone =
                    |depth| computed.iter().rev().map(move |&(statement, _)| Edit::Isolate { statement, depth });
                edits.extend([1, 2, 3].into_iter().flat_map(alone));
                // What nothing reads may be scratch space, whose shape is the kernel's choice.
                let uses = entry.use_counts();
                let read = computed.iter().flat_map(|(_, op)| &op.results).filter(|value| uses[value.index()] > 0);
                edits.extend(read.map(|&value| Edit::Observe(value)));
                for (place, op) in places(program) {
                    edits.extend(
                        (0..op.regions.len().max(op.symbols().len())).map(|region| Edit::Inline { place, region }),
                    );
                }
                // The operands of a counted loop are not what it carries.
                let loops = computed.iter().filter(|(_, op)| facts(op).is_loop && op.name != "scf.for");
                edits.extend(
                    loops
                        .cartesian_product(0..2)
                        .map(|(&(statement, _), region)| Edit::Iterations { statement, region }),
                );
                edits.extend(computed.iter().map(|&(statement, _)| Edit::Cut { statement }));
                // A region that combines or orders elements must stay associative, or a strict order.
                let combines = |op: &&Op| facts(op).regions_combine;
                let fixed =
                    program.ops().filter(combines).flat_map(|op| &op.regions).flat_map(Region::walk).collect_vec();
                let is_free = |op: &Op| op.results.len() == 1 && !fixed.iter().any(|&other| std::ptr::eq(other, op));
                for (place, op) in places(program).into_iter().filter(|(_, op)| is_free(op)) {
                    edits.extend((0..op.operands.len()).map(|operand| Edit::Forward { place, operand }));
                }
                // If the last op's result fails as a constant too, that is another fault.
                edits.extend(
                    computed.iter().filter(|_| computed.len() > 1).map(|&(statement, _)| Edit::Fold { statement }),
                );
                edits.extend(data.map(|statement| Edit::Cut { statement }));
            }
            Stage::Shapes => edits.extend(Crop::all(entry).into_iter().map(Edit::Crop).chain([Edit::Squeeze])),
            Stage::Values => {
                edits.push(Edit::Inputs);
                edits.extend(
                    data.cartesian_product(0..3).map(|(statement, choice)| Edit::Constant { statement, choice }),
                );
            }
        }
        edits
    }
}

impl Edit {
    fn apply(
        self,
        trial: &Trial,
        observed: &[Option<Literal>],
        focus: &Focus,
        contract: &'static Contract,
    ) -> Option<Sample> {
        let mut editor = Editor::new(trial, observed);
        match self {
            Edit::Isolate { statement, depth } => editor.keep_around(statement, depth),
            Edit::Observe(value) => editor.observe(value),
            Edit::Cut { statement } => editor.cut_statement(statement),
            Edit::Inline { place, region } => editor.inline(place, region),
            Edit::Iterations { statement, region } => return editor.iterations(statement, region, contract),
            Edit::Forward { place, operand } => editor.forward(place, operand, contract),
            Edit::Fold { statement } => editor.fold(statement),
            Edit::Crop(crop) => editor.crop(crop, focus).and_then(|()| editor.retype(contract)),
            Edit::Squeeze => editor.squeeze().and_then(|()| editor.retype(contract)),
            Edit::Constant { statement, choice } => editor.simplify_constant(statement, choice),
            Edit::Inputs => return simpler_inputs(trial, values::simpler, values::complexity),
        }?;
        Some(editor.finish())
    }
}

/// Whether a constant may be sizes, axes or amounts, which have to stay as they are.
fn is_shape_constant(function: &Function, constant: &Op) -> bool {
    let value = constant.results[0];
    let mut ops = function.body.walk();
    matches!(&function[value], ty @ Type::Tensor(_, Element::Int(32 | 64)) if ty.count() <= MAX_SHAPE_ELEMENTS)
        && ops.any(|op| op.operands.contains(&value) && !facts(op).is_elementwise)
}

/// The dialect to write a constant in.
fn dialect(program: &Program) -> Option<Dialect> {
    program.ops().find_map(|op| Dialect::of(&op.name))
}

pub(super) fn cost(trial: &Trial, row: usize) -> Cost {
    let program = &trial.program;
    let entry = trial.program.entry();
    let constants = || program.ops().filter_map(Op::as_any_constant);
    let inputs = trial.inputs.row(row);
    Cost {
        ops: program.size(),
        structure: constants().count() + entry.results.len() + program.functions.len(),
        data: entry.types.iter().map(Type::count).sum(),
        arity: entry.types.iter().map(|ty| ty.shape().len()).sum(),
        constant_complexity: constants().map(values::complexity).sum(),
        input_complexity: inputs.iter().map(values::complexity).sum(),
    }
}

/// The ops, and the kind of number that they work on, since each kind has kernels of its own. Widths are left out, and
/// the versions of one op count as one.
pub fn cause(program: &Program) -> Vec<&str> {
    let ops = program.ops().filter(|op| op.as_any_constant().is_none() && !Ops.is_terminator(&op.name));
    let names = ops.filter(|op| op.name != "tfl.no_value").map(|op| match &*op.name {
        "tf.RealDiv" => "tf.Div",
        "tf.Inv" => "tf.Reciprocal",
        "tf.TruncateMod" => "tf.Mod",
        "chlo.tan" => "stablehlo.tan",
        name => ["V1", "V2", "V3"].iter().find_map(|version| name.strip_suffix(version)).unwrap_or(name),
    });
    let has = |test: fn(&Type) -> bool| program.functions.iter().flat_map(|function| &function.types).any(test);
    let kinds = [
        ("quantized", has(|ty| ty.quantization().is_some())),
        ("complex", has(|ty| ty.element().is_complex())),
        ("float", has(|ty| ty.element().is_float())),
    ];
    let kind = kinds.into_iter().find(|&(_, is_there)| is_there).map_or("integer", |(kind, _)| kind);
    names.sorted().dedup().chain([kind]).collect()
}
