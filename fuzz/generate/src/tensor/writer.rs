//! The program being written, and the one way in which an op gets into it.

use super::cell::{Cell, F32, I32, I64, scalar};
use super::draft::{Draft, ResultType};
use super::recipes::Kind;
use super::shapes::{Extent, MAX_ELEMENTS};
use super::values::{Domain, Style};
use super::{Dialect, Form, TensorVocabulary};
use crate::choose::Choose;
use crate::reduce::clean;
use crate::{STEPS, Sample};
use arbitrary::Unstructured;
use itertools::Itertools;
use lockstep_ir::{Attribute, Attributes, Builder, Element, Literal, Op, Program, Table, Type, Value};
use lockstep_judge::{Probe, Trial};
use std::cell::RefCell;

/// A program gets as many rows of input as come to about this many elements in all its values.
const ELEMENTS_PER_PROGRAM: usize = 12_000;
const MIN_ROWS: usize = 4;
const MAX_ROWS: usize = 15;

/// The least share of a result that must be decided on the witness, and the greatest that may be NaN.
const MIN_DECIDED: f64 = 0.97;
const MAX_NAN: f64 = 0.6;

/// The choices that hold for a whole program (swarm testing).
pub struct Swarm {
    /// The first is the main one.
    pub cells: Vec<Cell>,
    pub extent: Extent,
    /// How often a new operand is a constant.
    pub constant_percent: usize,
    /// How often an operand is a value that the program has already.
    pub reuse_percent: usize,
    /// The type of axes and sizes, where an op takes either.
    pub index: Element,
    /// The style of the witness, and of most constants.
    pub style: Style,
    /// No row and no constant has a later style.
    pub max_style: Style,
    /// How many replicas run the program, if it has a collective op.
    pub replicas: usize,
}

pub struct Writer<'a> {
    pub vocabulary: &'a TensorVocabulary,
    pub dialect: Dialect,
    pub swarm: Swarm,
    /// Choices are made in the middle of calls that borrow the writer.
    source: RefCell<Unstructured<'a>>,
    /// For elements, of which there are too many to take from the source.
    pub rng: fastrand::Rng,
    pub builder: Builder,
    /// The functions that the one being written calls.
    pub callees: Program,
    pub probe: Probe,
    /// The values that may be read here, the latest last.
    pub scope: Vec<Value>,
    /// The domain of each parameter.
    pub domains: Vec<Domain>,
    /// How many regions are open. They read nothing from outside, so that they can become functions.
    pub depth: usize,
    /// Whether an op is kept however little can be said of its result.
    pub is_lenient: bool,
}

impl<'a> Writer<'a> {
    pub fn new(vocabulary: &'a TensorVocabulary, bytes: &'a [u8]) -> Writer<'a> {
        let mut source = Unstructured::new(bytes);
        let is_used = |(_, cell): &(usize, Cell)| vocabulary.forms.iter().any(|form| form.cells.contains(cell));
        let cells = Cell::weighted(vocabulary.dialect).filter(is_used).collect_vec();
        let extents = [(45, Extent::Small), (36, Extent::Lanes), (13, Extent::Blocks), (6, Extent::Long)];
        let swarm = Swarm {
            cells: (0..source.between(2, 3)).map(|_| *source.weighted(&cells)).collect(),
            extent: if vocabulary.is_small { Extent::Small } else { *source.weighted(&extents) },
            constant_percent: *source.pick(&[40, 10, 70, 90]),
            reuse_percent: *source.pick(&[20, 5, 50]),
            index: *source.pick(&[I32, I32, if vocabulary.dialect == Dialect::Tfl { I32 } else { I64 }]),
            style: *source.pick(&Style::TAME),
            max_style: *source.pick(&[Style::Wide, Style::Edges]),
            replicas: *source.pick(&[2, 4, 3, 6]),
        };
        let probe = if vocabulary.keeps_wide { Probe::new } else { Probe::with_bounds };
        Writer {
            vocabulary,
            dialect: vocabulary.dialect,
            swarm,
            rng: fastrand::Rng::with_seed(source.bits(32) as u64),
            source: RefCell::new(source),
            builder: Builder::default(),
            callees: Program::default(),
            probe: probe(vocabulary.contract, STEPS / 2),
            scope: Vec::new(),
            domains: Vec::new(),
            depth: 0,
            is_lenient: false,
        }
    }

    /// Prepares for more ops than bounds can see through. Noise can, in `f32` and on ordinary numbers.
    pub fn trust_noise(&mut self) {
        self.probe = Probe::new(self.vocabulary.contract, STEPS / 2);
        self.swarm.cells = vec![Cell::of(&scalar(F32))];
        self.swarm.extent = self.pick(&[Extent::Small, Extent::Lanes]);
        self.swarm.max_style = Style::Uniform;
    }

    pub fn below(&self, bound: usize) -> usize {
        self.source.borrow_mut().below(bound)
    }

    pub fn between(&self, low: usize, high: usize) -> usize {
        self.source.borrow_mut().between(low, high)
    }

    pub fn one_in(&self, odds: usize) -> bool {
        self.source.borrow_mut().one_in(odds)
    }

    pub fn coin(&self) -> bool {
        self.one_in(2)
    }

    pub fn percent(&self, chance: usize) -> bool {
        self.source.borrow_mut().percent(chance)
    }

    pub fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn pick_any<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.source.borrow_mut().pick_any(&items.into_iter().collect_vec()).copied()
    }

    pub fn weighted<T: Copy>(&self, items: &[(usize, T)]) -> T {
        *self.source.borrow_mut().weighted(items)
    }

    pub fn shuffled<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = items.into_iter().collect_vec();
        (0..items.len()).for_each(|at| {
            let other = self.between(at, items.len() - 1);
            items.swap(at, other);
        });
        items
    }

    pub fn ty(&self, value: Value) -> Type {
        self.builder.ty(value)
    }

    pub fn shape(&self, value: Value) -> Vec<usize> {
        self.builder.function[value].shape().to_vec()
    }

    pub fn rank(&self, value: Value) -> usize {
        self.builder.function[value].shape().len()
    }

    pub fn element(&self, value: Value) -> Element {
        self.builder.function[value].element()
    }

    /// A scalar with the elements of a value.
    pub fn scalar_type(&self, value: Value) -> Type {
        self.builder.function[value].with_shape(&[])
    }

    pub fn is_quantized(&self, value: Value) -> bool {
        self.builder.function[value].quantization().is_some()
    }

    /// Whether the compiler has an op for the elements of a value.
    pub fn has(&self, name: &str, x: Value) -> bool {
        self.vocabulary.form(name).is_some_and(|form| form.cells.contains(&Cell::of(&self.builder.function[x])))
    }

    /// Keeps what `write` adds only if it succeeds.
    pub fn attempt<T>(&mut self, write: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let ops = self.builder.ops.len();
        let scope = self.scope.len();
        let result = write(self);
        if result.is_none() {
            self.builder.ops.truncate(ops);
            self.scope.truncate(scope);
        }
        result
    }

    /// Writes an op by its recipe, with `x` as its main operand. Gives one of its results.
    pub fn apply(&mut self, form: &Form, x: Value) -> Option<Value> {
        self.attempt(|w| {
            let draft = (form.recipe.write)(w, x, &form.name)?;
            let results = w.commit(&form.name, x, draft)?;
            w.offer(&results)
        })
    }

    /// Writes the op of this name, if the compiler has it for `x`.
    pub fn apply_named(&mut self, name: &str, x: Value) -> Option<Value> {
        self.apply(self.vocabulary.form(name).filter(|_| self.has(name, x))?, x)
    }

    /// Writes an op of one result that a recipe needs, if the compiler has it for `x`.
    pub fn helper(&mut self, name: &str, x: Value, draft: Draft) -> Option<Value> {
        self.has(name, x).then(|| self.commit(name, x, draft))??.pop()
    }

    /// Puts those results of the last op in scope that are worth computing with, and gives one.
    pub fn offer(&mut self, results: &[Value]) -> Option<Value> {
        let is_useful = |&result: &Value| {
            let Some(value) = self.probe.value(result) else { return false };
            let is_nan = |&bits: &u128| value.ty.element().float().is_some_and(|format| format.decode(bits).is_nan());
            let nans = value.elements().filter(is_nan).count() as f64;
            let is_decided = self.probe.decided(result) >= MIN_DECIDED && nans <= MAX_NAN * value.ty.count() as f64;
            is_decided && value.ty.count() > 0 || self.is_lenient && result == results[0]
        };
        let useful = results.iter().copied().filter(is_useful).collect_vec();
        self.scope.extend(&useful);
        self.pick_any(useful)
    }

    /// Has the reference run an op, and adds it if that works.
    pub fn commit(&mut self, name: &str, x: Value, draft: Draft) -> Option<Vec<Value>> {
        let Draft { operands, mut attributes, regions, results, scratch } = draft;
        attributes.0.iter_mut().for_each(|(_, value)| *value = self.dialect.spell(value.clone()));
        let mut op = Op { attributes, regions, ..Op::new(name.to_owned(), &operands, &[]) };
        let mut types = Vec::new();
        for given in results {
            types.push(match given {
                ResultType::Computed if self.is_quantized(x) => {
                    op.results = [self.builder.function.new_value(scalar(F32).with_sizes(None))].into_iter().collect();
                    self.probe.run(&self.callees, &mut self.builder.function, &op)?;
                    self.calibrated(self.element(x), &self.probe.value(op.results[0])?).with_sizes(None)
                }
                ResultType::Moved | ResultType::Computed => self.scalar_type(x).with_sizes(None),
                ResultType::Element(cell) => cell.with_sizes(None),
                ResultType::Exact(ty) => ty,
            });
        }
        op.results = types.into_iter().map(|ty| self.builder.function.new_value(ty)).collect();
        if self.vocabulary.form(name).is_some_and(|form| form.recipe.kind == Kind::Collective) {
            self.imitate(&op, x)?;
        } else {
            self.probe.run(&self.callees, &mut self.builder.function, &op)?;
        }
        self.builder.function.types_of(&op.results).all(|ty| ty.count() <= MAX_ELEMENTS).then_some(())?;
        if name == "tfl.quantize" {
            op.attributes.push("qtype", Attribute::Type(self.ty(op.results[0])));
        }
        let results = &self.builder.ops.push_mut(op).results;
        Some(results[..results.len() - scratch].to_vec())
    }

    /// The witness has one replica, so it takes a collective op's result to be made of the elements of `x`.
    fn imitate(&mut self, op: &Op, x: Value) -> Option<()> {
        let ty = self.ty(op.results[0]);
        let elements = self.probe.value(x)?.elements().collect_vec();
        (ty.count() <= MAX_ELEMENTS && !self.is_quantized(x)).then_some(())?;
        self.probe.define(op.results[0], &Literal::new(&ty, elements.into_iter().cycle().take(ty.count())));
        self.callees.attributes = Attributes::of("mhlo.num_replicas", Attribute::int(self.swarm.replicas as i64));
        Some(())
    }

    /// Ends the program. Its first row of input is the witness.
    pub fn finish(mut self, returned: &[Value]) -> Sample {
        let elements: usize =
            self.builder.ops.iter().flat_map(|op| &op.results).map(|&value| self.ty(value).count()).sum();
        let main = std::mem::take(&mut self.builder).finish("main", returned);
        let count = (ELEMENTS_PER_PROGRAM / elements.max(1)).clamp(MIN_ROWS, MAX_ROWS);
        let mut rows = vec![main.body.arguments.iter().flat_map(|&value| self.probe.value(value)).collect_vec()];
        rows.extend(self.row_from_constants(&main));
        // It is the first wrong row that gets reduced, so a fault on plain numbers is not hidden by one on special ones.
        let styles = Style::ROWS.into_iter().filter(|&style| style <= self.swarm.max_style);
        for style in styles.cycle().take(count - 1).sorted() {
            let draw = |(ty, domain): (&Type, &Domain)| domain.draw(&mut self.rng, ty, style);
            rows.push(main.parameters().zip(&self.domains).map(draw).collect());
        }
        let inputs = Table::from_rows(main.parameters(), &rows);
        self.callees.functions.push(main);
        let Sample { program, inputs } = clean(Sample { program: self.callees, inputs });
        // No dialect promises what an op does with operands that its kernels refuse, so those rows show nothing.
        let trial = Trial::new(program.clone(), inputs.clone(), self.vocabulary.contract, STEPS);
        let inputs = trial.map_or(inputs, |trial| {
            let rows = trial.expected.traps.iter().positions(Option::is_none);
            trial.inputs.select(&rows.take(if trial.inputs.columns.is_empty() { 1 } else { usize::MAX }).collect_vec())
        });
        Sample { program, inputs }
    }
}
