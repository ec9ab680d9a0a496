//! A random legal compiler: it takes the liberties that a contract grants, with arithmetic of its own.
//!
//! It is a [`Domain`] of the reference interpreter, so it shares the definitions of ops with the judge, and none of the
//! judge's bounds.

mod arithmetic;
mod elementwise;
mod exact;
mod habits;
mod number;
mod reductions;
mod rewrites;
mod slack;

pub use arithmetic::nearest;
use arithmetic::{Arithmetic, Order};
use habits::Habits;
use itertools::izip;
use lockstep_interp::domain::{Applied, Batch, Bounds, Domain, Groups, KernelCall, Products, Slack};
use lockstep_interp::elementwise::format;
use lockstep_interp::{Contract, Liberty};
use lockstep_ir::{Element, Float, MAX_ELEMENTS, Words};
pub use number::words_of;
use number::{Computed, Number, Origin, numbers_of, store};

/// A way to go wrong in the middle of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    DropsLastTerm,
    /// Every error that has a budget is ten times that, in either direction.
    ExceedsBudget,
}

pub struct Compiler {
    contract: &'static Contract,
    habits: Habits,
    defect: Option<Defect>,
}

impl Compiler {
    /// The seed decides which liberties it takes, and how.
    pub fn legal(contract: &'static Contract, seed: u64) -> Compiler {
        let habits = Habits::new(seed);
        habits.restart();
        Compiler { contract, habits, defect: None }
    }

    /// One that takes no liberty.
    pub fn plain(contract: &'static Contract, defect: Option<Defect>) -> Compiler {
        Compiler { contract, habits: Habits::none(), defect }
    }

    fn takes(&self, liberty: Liberty) -> bool {
        self.contract.allows(liberty) && self.habits.takes(liberty)
    }

    /// An error that a liberty allows up to so many places.
    fn error(&self, liberty: Liberty, budget: impl Into<i64>) -> i64 {
        match self.defect {
            Some(Defect::ExceedsBudget) => budget.into() * if self.habits.coin() { 10 } else { -10 },
            _ if self.takes(liberty) => self.habits.error(budget.into()),
            _ => 0,
        }
    }

    /// Chooses how one op on this format computes.
    fn arithmetic(&self, own: Float) -> Arithmetic {
        let format = if own.width() < 32 && self.takes(Liberty::ExcessPrecision) { Float::F32 } else { own };
        Arithmetic {
            format,
            flushes: self.contract.flushes(format) && self.takes(Liberty::Flushing),
            order: if self.takes(Liberty::Order) { self.habits.order() } else { Order::Forwards },
        }
    }

    /// Rounds a result to its own format, and remembers where it came from.
    fn stored(&self, format: Float, computed: Computed) -> Number {
        let bits = self.with_any_payload(format, format.encode(nearest(format, computed.value)));
        Number { bits, origin: Some(Origin::Float(computed).into()) }
    }

    fn with_any_payload(&self, format: Float, bits: u128) -> u128 {
        if !(format.decode(bits).is_nan() && self.takes(Liberty::NanBits)) {
            return bits;
        }
        let fraction = (1 << format.fraction_bits()) - 1;
        let quiet = u128::from(self.contract.quiets_nans) << (format.fraction_bits() - 1);
        let other = (bits ^ self.habits.rng.borrow_mut().u128(..) & (fraction | format.sign())) | quiet;
        if format.decode(other).is_nan() { other } else { bits }
    }

    fn with_either_zero(&self, x: f64) -> f64 {
        if x == 0.0 && self.takes(Liberty::ZeroSign) && self.habits.coin() { -x } else { x }
    }

    /// What stands where the contract gives no result.
    fn anything(&self, element: Element, customary: u128) -> Number {
        let is_wild = self.habits.takes(Liberty::Open);
        Number::plain(if is_wild { self.habits.rng.borrow_mut().u128(..) & element.mask() } else { customary })
    }
}

impl Domain for Compiler {
    fn max_elements(&self) -> usize {
        MAX_ELEMENTS
    }

    fn constant(&self, element: Element, words: Words) -> Box<dyn Bounds> {
        let changing = element.float().filter(|&format| !self.contract.copies_keep_nan(format));
        store(words.iter().map(|bits| Number::plain(changing.map_or(bits, |it| self.with_any_payload(it, bits)))))
    }

    fn apply(&self, call: KernelCall, operands: &[&Batch]) -> Applied {
        self.elementwise(call, operands)
    }

    fn select(&self, condition: &Batch, yes: &Batch, no: &Batch) -> Box<dyn Bounds> {
        let lanes = if condition.ty.is_scalar() { yes.ty.count() } else { 1 };
        let conditions = numbers_of(condition).iter().flat_map(|it| std::iter::repeat_n(it.bits != 0, lanes));
        store(izip!(conditions, numbers_of(yes), numbers_of(no)).map(|(holds, x, y)| if holds { x } else { y }.clone()))
    }

    fn part(&self, numbers: &Batch, which: usize) -> Box<dyn Bounds> {
        let format = format(numbers.ty.element());
        store(numbers_of(numbers).iter().map(|z| Number::plain(format.parts(z.bits)[which])))
    }

    fn complex(&self, real: &Batch, imaginary: &Batch) -> Box<dyn Bounds> {
        let format = format(real.ty.element());
        let parts = numbers_of(real).iter().zip(numbers_of(imaginary));
        store(parts.map(|(re, im)| Number::plain(format.complex([re.bits, im.bits]))))
    }

    fn sum(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds> {
        store(self.sums(floats, groups))
    }

    fn product(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds> {
        store(self.products(floats, groups))
    }

    fn sums_of_products(&self, floats: &Batch, weights: &Batch, products: &Products) -> Box<dyn Bounds> {
        store(self.contraction(floats, weights, products))
    }

    fn widen(&self, value: &Batch, slack: Slack) -> Box<dyn Bounds> {
        store(numbers_of(value).iter().map(|number| self.slackened(number, &value.ty, slack)))
    }

    /// Its operands are always single values, so only rows that have ended come here.
    fn give_up(&self, _: &mut Batch, _: usize, _: &[&Batch]) {}

    fn end_rows(&self, _: usize) {
        self.habits.restart();
    }
}
