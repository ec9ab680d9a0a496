//! Judges whether a result is one that a compiler's contract allows.
//!
//! A [`Trial`] runs a program on many rows of input at once. Results are first compared bit for bit. A row that differs
//! goes through further [`Tier`]s, which tell whether the [`Contract`](lockstep_interp::Contract) allows the difference:
//! dense bounds, exact sets, and rounding noise. Each is a [`Domain`](lockstep_interp::domain::Domain) of the reference
//! interpreter.
//!
//! ```
//! use lockstep_interp::{contract, parse};
//! use lockstep_judge::{Trial, Verdict};
//!
//! let text = "// INPUT: 7 : i8, 0 : i8
//!     func.func @main(%x: i8, %y: i8) -> i8 {
//!       %q = arith.divui %x, %y : i8
//!       return %q : i8
//!     }";
//! let case = parse(text).remove(0)?;
//! let trial = Trial::new(case.program.clone(), case.inputs(), &contract::WASM, 1_000)?;
//! assert_eq!(trial.expected.outcome(0).to_string(), "trap divide-by-zero");
//! assert_eq!(trial.judge(&trial.expected).verdict, Verdict::Agree);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each group of modules imports only from the groups above it.
mod budget;
mod cancelled;
mod exactness;
mod numbers;
mod ranges;
mod tightness;

mod dense;
mod noise;
mod sets;

mod probe;
mod verdict;

mod trial;

mod sample;

mod equiv;
mod evaluate;

pub use equiv::{Counterexample, Departure, Equiv, Equivalence, results_of_rewrite};
pub use evaluate::{Assurance, Evaluation, Evaluator};
pub use probe::Probe;
pub use sample::{Sampler, Values};
pub use sets::Extent;
pub use trial::{Judgement, Measures, Source, Trial};
pub use verdict::{Share, Sharpness, Tally, Tier, Verdict};
