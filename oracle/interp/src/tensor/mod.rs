//! The small array library that every tensor op is written in.
//!
//! Only a few primitives look at elements: a scalar op [applied](Tensor::apply) to each, a [choice](Tensor::take) of
//! them, a [fold](Tensor::fold) and a [sum of products](Tensor::products). They do what the [`Mode`] asks, so an op
//! that is written once computes bits, carries the bounds of any [`Domain`], or checks its own shapes for the verifier.

mod arithmetic;
mod bounds;
mod code;
mod convert;
mod fold;
mod movement;
mod parts;
mod products;
mod window;

pub use crate::domain::Groups;
use crate::domain::{Batch, Cells, Domain};
use crate::elementwise::Tolerance;
use crate::{Contract, Producers};
pub use code::{Code, MAX_OPS, Packing, too_long};
pub use convert::Rounding;
pub use fold::Fold;
use lockstep_ir::{Element, Literal, MAX_ELEMENTS, MAX_NESTING, Trap, Type, Words};
pub use movement::{NOWHERE, Padding, broadcast_shape, offsets, strides};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
pub use window::Window;

/// How many elements of work count as one step.
pub const ELEMENTS_PER_STEP: usize = 256;

/// Sizes, indices and strides saturate here, far outside every tensor, so that arithmetic on them cannot overflow.
pub const FAR: i64 = 1 << 32;

/// Why an op gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// What the op expects and did not find, worded to follow "expects".
    Invalid(String),
    Unsupported(String),
    /// A `check` op does not hold.
    Failed(String),
    Trap(Trap),
    /// The result depends on a value that is not known for certain.
    Undecided,
    /// The limit of steps is reached.
    Endless,
    /// Another process has yet to reach a collective op.
    Waiting,
    /// An op in a region or a callee has stopped the run already.
    Ended,
}

pub type Result<T, E = Stop> = std::result::Result<T, E>;

/// Stops with what the op expects, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($expectation:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::tensor::Stop::Invalid(format!($($expectation)+))),
        }
    };
}
pub(crate) use require;

/// What a run wants to know about each tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Bits,
    /// Bounds in the run's [domain](Mode::domain).
    Bounds,
    /// Only its type. Tensors have no cells, except the constants that the verifier supplies.
    Shapes,
    /// The scalar code that computes it. Cells hold [symbols](Code).
    Code,
}

/// What all tensors of one run share.
pub struct Mode {
    pub goal: Goal,
    pub contract: Contract,
    /// Whether the contract left something open, so that the run's bits prove nothing.
    pub open: Cell<bool>,
    /// How many elements `check` ops have compared.
    pub checked: Cell<u64>,
    pub code: RefCell<Code>,
    /// The accuracy that the running op asks for.
    pub tolerance: Cell<Option<Tolerance>>,
    domain: Option<Rc<dyn Domain>>,
    work_left: Cell<usize>,
}

impl Mode {
    /// For a goal other than bounds.
    pub fn new(goal: Goal, contract: &Contract, steps: usize) -> Rc<Mode> {
        Mode::with_domain(goal, contract, None, steps)
    }

    /// For bounds if there is a domain, and otherwise for bits.
    pub fn running(contract: &Contract, domain: Option<Rc<dyn Domain>>, steps: usize) -> Rc<Mode> {
        Mode::with_domain(if domain.is_some() { Goal::Bounds } else { Goal::Bits }, contract, domain, steps)
    }

    fn with_domain(goal: Goal, contract: &Contract, domain: Option<Rc<dyn Domain>>, steps: usize) -> Rc<Mode> {
        Rc::new(Mode {
            goal,
            contract: *contract,
            open: Cell::new(false),
            checked: Cell::new(0),
            code: RefCell::default(),
            tolerance: Cell::new(None),
            domain,
            work_left: Cell::new(steps.saturating_mul(ELEMENTS_PER_STEP)),
        })
    }

    /// There is one exactly if the goal is bounds.
    #[inline]
    pub fn domain(&self) -> Option<&dyn Domain> {
        self.domain.as_deref()
    }

    /// Accounts for work on this many elements before it is done.
    pub fn spend(&self, elements: usize) -> Result<()> {
        self.work_left.set(self.work_left.get().checked_sub(elements).ok_or(Stop::Endless)?);
        Ok(())
    }

    pub fn steps_left(&self) -> usize {
        self.work_left.get() / ELEMENTS_PER_STEP
    }

    /// Accounts for making a tensor of this shape, and gives its number of elements.
    pub fn admit(&self, shape: &[usize]) -> Result<usize> {
        let bound = shape.iter().fold(1_usize, |count, &size| count.saturating_mul(size.max(1)));
        if bound > MAX_ELEMENTS || shape.len() > MAX_NESTING {
            return Err(Stop::Unsupported(format!("the shape {shape:?} is over the limit of {MAX_ELEMENTS} elements")));
        }
        if self.domain().is_some_and(|domain| bound > domain.max_elements()) {
            return Err(Stop::Undecided);
        }
        self.spend(bound).map(|()| shape.iter().product())
    }

    pub fn wrap(self: &Rc<Self>, batch: impl Into<Rc<Batch>>) -> Tensor {
        Tensor { batch: batch.into(), mode: self.clone() }
    }

    /// A tensor whose elements nobody knows.
    pub fn shaped(self: &Rc<Self>, ty: Type) -> Tensor {
        self.wrap(Batch { ty, cells: Cells::Exact(Words::Narrow(Vec::new())) })
    }

    /// Known bits as a batch of this run.
    pub fn batch(&self, ty: &Type, words: Words) -> Batch {
        Batch { ty: ty.clone(), cells: self.cells(ty.element(), words) }
    }

    fn cells(&self, element: Element, words: Words) -> Cells {
        match self.domain() {
            Some(domain) => Cells::Bounded(domain.constant(element, words), Producers::NONE),
            None => Cells::Exact(words),
        }
    }

    /// A tensor of known bits.
    pub fn constant(self: &Rc<Self>, ty: Type, words: impl FnOnce() -> Words) -> Result<Tensor> {
        self.admit(ty.shape())?;
        let cells = match self.goal {
            Goal::Bits | Goal::Bounds => self.cells(ty.element(), words()),
            Goal::Shapes => return Ok(self.shaped(ty)),
            Goal::Code => {
                Code::scalar_type(ty.element()).map(|_| Cells::Exact(Words::Wide(words().iter().collect())))?
            }
        };
        Ok(self.wrap(Batch { ty, cells }))
    }

    pub fn literal(self: &Rc<Self>, literal: &Literal) -> Result<Tensor> {
        self.constant(literal.ty.clone(), || literal.to_words())
    }

    /// A tensor of the integers that `value` gives for each position, converted to `element`.
    pub fn integers(
        self: &Rc<Self>,
        shape: &[usize],
        element: Element,
        value: impl Fn(usize) -> i64,
    ) -> Result<Tensor> {
        let ty = Type::tensor(shape, Element::Int(64));
        let words = || Words::Narrow((0..shape.iter().product()).map(|at| value(at) as u64).collect());
        self.constant(ty, words)?.convert(element)
    }

    /// A tensor of the numbers that `value` gives for each position, rounded to `element`.
    pub fn reals(self: &Rc<Self>, shape: &[usize], element: Element, value: impl Fn(usize) -> f64) -> Result<Tensor> {
        let bits = |value: f64| match element {
            Element::Float(format) | Element::Complex(format) => format.encode(value),
            _ => (value as i128).clamp(element.range().0, element.range().1) as u128,
        };
        self.constant(Type::tensor(shape, element), || {
            Words::collect(element, (0..shape.iter().product()).map(|at| bits(value(at))))
        })
    }
}

/// An array of numbers, which is cheap to clone.
#[derive(Clone)]
pub struct Tensor {
    pub batch: Rc<Batch>,
    pub mode: Rc<Mode>,
}

impl Tensor {
    pub fn ty(&self) -> &Type {
        &self.batch.ty
    }

    pub fn shape(&self) -> &[usize] {
        self.ty().shape()
    }

    pub fn rank(&self) -> usize {
        self.shape().len()
    }

    pub fn count(&self) -> usize {
        self.ty().count()
    }

    pub fn element(&self) -> Element {
        self.ty().element()
    }

    /// The dimensions of a tensor that must have `N` of them.
    pub fn dimensions<const N: usize>(&self) -> Result<[usize; N]> {
        self.shape().try_into().map_err(|_| Stop::Invalid(format!("rank {N} in {}", self.ty())))
    }

    /// One of the axes. A negative one counts from the end.
    pub fn axis(&self, axis: i64) -> Result<usize> {
        axis_among(axis, self.rank())
    }

    /// Different axes, in the order given.
    pub fn axes(&self, axes: &[i64]) -> Result<Vec<usize>> {
        axes_among(axes, self.rank())
    }

    /// The axes that are not among these.
    pub fn other_axes(&self, axes: &[usize]) -> Vec<usize> {
        (0..self.rank()).filter(|axis| !axes.contains(axis)).collect()
    }

    pub fn sizes_of(&self, axes: &[usize]) -> Vec<usize> {
        axes.iter().map(|&axis| self.shape()[axis]).collect()
    }

    /// The shape, with one size changed.
    pub fn shape_with(&self, axis: usize, size: usize) -> Vec<usize> {
        let mut shape = self.shape().to_vec();
        shape[axis] = size;
        shape
    }

    /// The bits of every element, for an op whose shape or course depends on them.
    pub fn known_bits(&self) -> Result<Vec<u128>> {
        let known = |index| {
            self.batch
                .single(index)
                .filter(|&bits| self.mode.goal != Goal::Code || Code::is_constant(bits))
                .ok_or(Stop::Undecided)
        };
        if self.batch.count() == self.count() { (0..self.count()).map(known).collect() } else { Err(Stop::Undecided) }
    }

    /// Every element of a tensor of integers, saturated at [`FAR`].
    pub fn indices(&self) -> Result<Vec<i64>> {
        let element = self.element();
        require!(element.is_int() || element.is_unsigned(), "integers in {}", self.ty());
        let far = i128::from(FAR);
        Ok(self.known_bits()?.into_iter().map(|bits| element.integer(bits).clamp(-far, far) as i64).collect())
    }

    /// The only element of a tensor of integers.
    pub fn index(&self) -> Result<i64> {
        require!(self.count() == 1, "one number in {}", self.ty());
        Ok(self.indices()?[0])
    }

    /// The only element of a tensor of floats.
    pub fn real_number(&self) -> Result<f64> {
        require!(self.count() == 1 && self.element().is_float(), "one float in {}", self.ty());
        Ok(crate::kernel::format(self.element()).decode(self.known_bits()?[0]))
    }

    /// A tensor of rank 0 with this one's element type.
    pub fn scalar(&self, value: f64) -> Result<Tensor> {
        self.mode.reals(&[], self.element(), |_| value)
    }

    /// The same cells, read as another type of the same size.
    pub fn retype(&self, ty: Type) -> Tensor {
        if ty == *self.ty() { self.clone() } else { self.mode.wrap(Batch { ty, cells: self.batch.cells.clone() }) }
    }

    /// Accounts for a result of this shape, and gives it at once if there are no elements to compute.
    fn shortcut(&self, shape: &[usize]) -> Result<Option<Tensor>> {
        let is_trivial = self.mode.admit(shape)? == 0 || self.mode.goal == Goal::Shapes;
        let empty = || Words::collect(self.element(), []);
        is_trivial.then(|| self.mode.constant(self.ty().with_shape(shape), empty)).transpose()
    }
}

pub fn axis_among(axis: i64, rank: usize) -> Result<usize> {
    require!((-(rank as i64)..rank as i64).contains(&axis), "an axis of a tensor of rank {rank}, not {axis}");
    Ok(axis.rem_euclid(rank as i64) as usize)
}

pub fn axes_among(axes: &[i64], rank: usize) -> Result<Vec<usize>> {
    let axes = axes.iter().map(|&axis| axis_among(axis, rank)).collect::<Result<Vec<_>>>()?;
    require!(itertools::Itertools::all_unique(&mut axes.iter()), "different axes, not {axes:?}");
    Ok(axes)
}

/// Numbers as the sizes of a shape.
pub fn sizes(numbers: &[i64]) -> Result<Vec<usize>> {
    require!(numbers.iter().all(|&size| size >= 0), "sizes that are not negative, not {numbers:?}");
    Ok(numbers.iter().map(|&size| size as usize).collect())
}

/// The product of sizes that have not been admitted yet.
pub fn product(sizes: &[usize]) -> usize {
    sizes.iter().fold(1, |count, &size| count.saturating_mul(size))
}

/// Applies a step that can fail to each item.
pub fn each<T, U>(items: impl IntoIterator<Item = T>, step: impl FnMut(T) -> Result<U>) -> Result<Vec<U>> {
    items.into_iter().map(step).collect()
}
