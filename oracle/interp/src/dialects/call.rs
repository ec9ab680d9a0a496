//! One use of a tensor op: its operands and attributes going in, and the checks on its results coming out.

use super::{Quantized, Run, Shapes, TensorOp};
use crate::Liberty;
use crate::domain::Slack;
use crate::elementwise::Tolerance;
use crate::machine::{Frame, Instruction, MIN_STEPS, Machine, Slot};
use crate::tensor::{ELEMENTS_PER_STEP, FAR, Goal, Mode, Result, Rounding, Stop, Tensor, each, require};
use itertools::Itertools;
use lockstep_ir::{Attribute, Attributes, Element, Function, Op, Type};
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;
use std::rc::Rc;

/// The operands that are tensors.
type Operands = SmallVec<[Option<Tensor>; 4]>;

pub struct Call<'c, 'm, 'f> {
    pub definition: &'c TensorOp,
    pub op: &'c Op,
    pub function: &'c Function,
    pub mode: Rc<Mode>,
    operands: Operands,
    /// Whether the op is in a region that runs on many elements at once, so that its declared shapes do not apply.
    widened: bool,
    /// The verifier has none.
    machine: Option<RefCell<(&'c mut Machine<'m>, &'c mut Frame<'f>)>>,
}

impl<'c, 'm, 'f> Call<'c, 'm, 'f> {
    fn new(definition: &'c TensorOp, op: &'c Op, machine: &'c mut Machine<'m>, frame: &'c mut Frame<'f>) -> Self {
        let mode = machine.mode.clone();
        let widened = machine.widened;
        let operands = op.operands.iter().map(|&value| frame.slot(value).as_tensor(&mode)).collect();
        Call {
            definition,
            op,
            function: frame.function,
            mode,
            operands,
            widened,
            machine: Some(RefCell::new((machine, frame))),
        }
    }

    pub fn without_machine(
        definition: &'c TensorOp,
        op: &'c Op,
        function: &'c Function,
        operands: Operands,
        mode: Rc<Mode>,
    ) -> Self {
        Call { definition, op, function, mode, operands, widened: false, machine: None }
    }

    /// Lends the machine, to run code or to reach its state.
    pub fn with_machine<T>(&self, action: impl FnOnce(&mut Machine<'m>, &mut Frame<'f>) -> Result<T>) -> Result<T> {
        let (machine, frame) = &mut *self.machine.as_ref().ok_or(Stop::Undecided)?.borrow_mut();
        action(machine, frame)
    }

    /// Whether the op depends on no argument, so that a compiler can fold it.
    pub fn is_constant(&self) -> bool {
        self.with_machine(|_, frame| Ok(frame.is_constant(self.op.results[0]))).unwrap_or(false)
    }

    /// All operands, whatever they hold.
    pub fn slots(&self) -> Result<Vec<Slot>> {
        self.with_machine(|_, frame| Ok(frame.slots(&self.op.operands)))
    }

    /// An operand.
    pub fn x(&self, position: usize) -> Result<&Tensor> {
        require!(position < self.operands.len(), "at least {} operands", position + 1);
        self.optional(position).ok_or_else(|| {
            Stop::Unsupported(format!("{} is not a tensor of numbers", self.function[self.op.operands[position]]))
        })
    }

    /// An operand that may be missing or `none`.
    pub fn optional(&self, position: usize) -> Option<&Tensor> {
        self.operands.get(position)?.as_ref()
    }

    /// The operands from this position on.
    pub fn from(&self, first: usize) -> Result<Vec<Tensor>> {
        each(first..self.operands.len(), |position| self.x(position).cloned())
    }

    /// The integers of an operand.
    pub fn indices(&self, position: usize) -> Result<Vec<i64>> {
        self.x(position)?.indices()
    }

    /// The integers of an operand that holds a shape.
    pub fn sizes(&self, position: usize) -> Result<Vec<usize>> {
        crate::tensor::sizes(&self.indices(position)?)
    }

    /// The declared type of a result.
    pub fn declared(&self, position: usize) -> &Type {
        &self.function[self.op.results[position]]
    }

    /// The type of number that the first result holds or stands for.
    pub fn element(&self) -> Result<Element> {
        match self.declared(0).expressed() {
            Element::Opaque => Err(Stop::Unsupported(format!("{} is not a tensor of numbers", self.declared(0)))),
            element => Ok(element),
        }
    }

    /// The shape of the first result, for an op that has no other way to know it.
    pub fn shape(&self) -> Result<&[usize]> {
        match self.declared(0) {
            Type::Dynamic(_) => Err(Stop::Unsupported(format!("nothing settles the shape of {}", self.declared(0)))),
            ty => Ok(ty.shape()),
        }
    }

    pub fn attribute(&self, name: &str) -> Result<&'c Attribute> {
        self.op.attributes.get(name).ok_or_else(|| Stop::Invalid(format!("the attribute `{name}`")))
    }

    pub fn list(&self, name: &str) -> Result<Vec<i64>> {
        let values =
            self.attribute(name)?.to_integers().ok_or_else(|| Stop::Invalid(format!("integers in `{name}`")))?;
        Ok(values.into_iter().map(|value| value.clamp(-FAR, FAR)).collect())
    }

    /// A list of `length` integers, which are all `default` if it is missing or empty.
    pub fn list_or(&self, name: &str, length: usize, default: i64) -> Result<Vec<i64>> {
        let values = if self.has(name) { self.list(name)? } else { Vec::new() };
        require!(values.is_empty() || values.len() == length, "{length} integers in `{name}`, not {}", values.len());
        Ok(if values.is_empty() { vec![default; length] } else { values })
    }

    pub fn int(&self, name: &str) -> Result<i64> {
        self.list(name)?.into_iter().exactly_one().map_err(|_| Stop::Invalid(format!("one integer in `{name}`")))
    }

    pub fn int_or(&self, name: &str, default: i64) -> Result<i64> {
        if self.has(name) { self.int(name) } else { Ok(default) }
    }

    pub fn has(&self, name: &str) -> bool {
        self.op.attributes.get(name).is_some()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.op.attributes.get(name) == Some(&Attribute::Unit)
            || self.op.attributes.int(name).is_some_and(|value| value != 0)
    }

    pub fn real_or(&self, name: &str, default: f64) -> f64 {
        let real = |value: &lockstep_ir::Literal| Some(value.ty.element().float()?.decode(value.as_splat()?));
        self.op.attributes.literal(name).and_then(real).unwrap_or(default)
    }

    /// A string or the case of an enumeration.
    pub fn keyword_or(&self, name: &str, default: &'c str) -> &'c str {
        self.op.attributes.get(name).and_then(Attribute::keyword).unwrap_or(default)
    }

    /// The lists with these names in a record such as `#stablehlo.gather<...>`. One that is missing is empty.
    pub fn record<const N: usize>(&self, name: &str, fields: [&str; N]) -> Result<[Vec<i64>; N]> {
        let record = self.attribute(name)?.fields().ok_or_else(|| Stop::Invalid(format!("a record in `{name}`")))?;
        Ok(fields.map(|field| record.get(field).and_then(Attribute::to_integers).unwrap_or_default()))
    }

    /// The entries of a dictionary. One that is missing has none.
    pub fn fields(&self, name: &str) -> Attributes {
        self.op.attributes.get(name).and_then(Attribute::fields).unwrap_or_default()
    }

    /// Runs the op of this name on the same operands, with other attributes.
    pub fn as_op(&self, name: &str, attributes: Attributes) -> Result<Vec<Slot>> {
        let definition = super::find(name).expect("the caller knows the op");
        let op = &Op { name: name.to_owned().into(), attributes, ..self.op.clone() };
        let [operands, results] = [&op.operands, &op.results].map(|it| self.function.types_of(it).collect_vec());
        require!(definition.elements_fit(&operands, &results) && definition.regions == Some(0), "the types of {name}");
        self.with_machine(|machine, frame| definition.invoke(Call::new(definition, op, machine, frame)))
    }

    /// How the op's dialect quantizes.
    pub fn rounding(&self) -> Rounding {
        if self.op.dialect() == "tfl" { Rounding::Away } else { Rounding::Even }
    }
}

/// The error for a keyword that an op does not have.
pub fn unknown<T>(attribute: &str, keyword: &str) -> Result<T> {
    Err(Stop::Invalid(format!("another `{attribute}` than \"{keyword}\"")))
}

impl Instruction for TensorOp {
    fn execute(&'static self, machine: &mut Machine, frame: &mut Frame, op: &Op) -> Vec<Slot> {
        machine.tensor_op(frame, op, |machine, frame| self.invoke(Call::new(self, op, machine, frame)))
    }

    fn tensor_method(&self) -> Option<&'static str> {
        self.method
    }
}

impl TensorOp {
    /// Runs the op, and checks that its results have their declared types.
    pub(super) fn invoke(&self, mut call: Call) -> Result<Vec<Slot>> {
        call.mode.spend(MIN_STEPS * ELEMENTS_PER_STEP)?;
        if self.shapes == Shapes::Same && !call.widened {
            require!(call.operands.iter().flatten().map(Tensor::shape).all_equal(), "operands of one shape");
        }
        if call.mode.goal == Goal::Bounds {
            self.prepare_bounds(&mut call)?;
        }
        let results = match self.run {
            Run::Slots(run) => run(&call)?,
            _ => each(self.with_quantization(&mut call)?, |result| self.loosened(&call, result).map(Slot::from))?,
        };
        call.mode.tolerance.set(None);
        require!(results.len() == call.op.results.len(), "{} results", results.len());
        for (result, declared) in results.iter().zip(call.function.types_of(&call.op.results)) {
            let is_dead = matches!(result, Slot::Dead) && call.op.dialect() == "tf_executor";
            require!(
                is_dead || result.fits(declared, call.widened),
                "the result {}, not {declared}",
                result.describe()
            );
        }
        Ok(results)
    }

    /// Takes note of what the op and its definition say about its error.
    fn prepare_bounds(&self, call: &mut Call) -> Result<()> {
        let tolerance = call.op.attributes.get("result_accuracy").and_then(Tolerance::of);
        call.mode.tolerance.set(tolerance);
        for operand in call.operands.iter_mut().flatten() {
            // The tolerance is about this op's own operand, so it cannot be joined to the op before.
            if tolerance.is_some() {
                *operand = operand.settled();
            }
            if self.is_formula {
                *operand = operand.without_extremes()?;
            }
        }
        Ok(())
    }

    /// Adds what the contract allows of a whole op, whatever steps it is made of.
    fn loosened(&self, call: &Call, mut result: Tensor) -> Result<Tensor> {
        if call.mode.contract.isolates_ops || call.mode.tolerance.get().is_some() {
            result = result.settled();
        }
        let (Element::Float(format) | Element::Complex(format)) = result.element() else { return Ok(result) };
        // Even an op that only moves numbers may be compiled to arithmetic.
        if call.mode.contract.flushes(format) && !matches!(self.quantized, Quantized::Own) {
            result = result.widened(Slack::Flushed);
        }
        if call.mode.contract.frees_zero_sign() && !matches!(self.quantized, Quantized::Moves | Quantized::Own) {
            result = result.widened(Slack::EitherZero);
        }
        // A program in `tfl` has passed the converter already.
        let meets_converter = call.mode.contract.allows(Liberty::FiniteConstants) && call.op.dialect() != "tfl";
        if meets_converter && call.mode.goal == Goal::Bounds && result.element().is_float() && call.is_constant() {
            result = result.widened(Slack::Finite);
        }
        Ok(result)
    }

    fn compute(&self, call: &Call) -> Result<SmallVec<[Tensor; 2]>> {
        match self.run {
            Run::One(run) => Ok(smallvec![run(call)?]),
            Run::Many(run) => run(call).map(SmallVec::from),
            Run::Slots(_) | Run::Terminator => unreachable!("only ops on tensors are computed"),
        }
    }

    fn with_quantization(&self, call: &mut Call) -> Result<SmallVec<[Tensor; 2]>> {
        let function = call.function;
        let op = call.op;
        let declared = function.types_of(&op.results);
        let types = function.types_of(&op.operands).chain(declared.clone());
        let Some(first) = types.clone().find_map(Type::quantization) else { return self.compute(call) };
        let is_uniform = first.axis.is_none()
            && types.clone().filter(|ty| ty.expressed().is_float()).all(|ty| ty.quantization() == Some(first));
        let has_integers = !types.clone().any(|ty| ty.element().is_float());
        match self.quantized {
            Quantized::Own => self.compute(call),
            Quantized::Integer(kernel) if has_integers && call.mode.goal != Goal::Bounds => {
                Ok(smallvec![kernel(call)?])
            }
            Quantized::Moves if is_uniform => {
                call.operands.iter_mut().flatten().for_each(|operand| *operand = operand.stored());
                let tag = |(x, ty): (Tensor, &Type)| {
                    if x.element() == ty.element() { x.retype(ty.with_shape(x.shape())) } else { x }
                };
                Ok(self.compute(call)?.into_iter().zip(declared).map(tag).collect())
            }
            _ => {
                call.operands
                    .iter_mut()
                    .flatten()
                    .try_for_each(|operand| operand.dequantize().map(|real| *operand = real))?;
                let is_tabulated =
                    op.dialect() == "tfl" && matches!(self.quantized, Quantized::Real) && first.storage.width() > 8;
                let finish =
                    |(x, ty): (Tensor, &Type)| Ok(x.quantize(ty, call.rounding())?.with_quantized_slack(is_tabulated));
                self.compute(call)?.into_iter().zip(declared).map(finish).collect()
            }
        }
    }
}
