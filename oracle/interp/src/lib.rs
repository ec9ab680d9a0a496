//! The reference interpreter: what each op means, and what each compiler promises.
//!
//! A [`Runner`] runs a program on many rows of input at once. It computes the reference's own bits or, given a
//! [`Domain`](domain::Domain), bounds on all that a [`Contract`] allows.
//! `lockstep-judge` compares a compiler with both.
//!
//! ```
//! use lockstep_interp::{Runner, Status, contract, parse};
//! use lockstep_ir::Trap;
//!
//! let text = "// INPUT: 7 : i8, 2 : i8
//!     // INPUT: 7 : i8, 0 : i8
//!     func.func @main(%x: i8, %y: i8) -> i8 {
//!       %q = arith.divui %x, %y : i8
//!       return %q : i8
//!     }";
//! let case = parse(text).remove(0)?;
//! let run = Runner::new(&case.program, &contract::WASM, 1_000).run(&case.inputs(), &[0, 1])?;
//! assert_eq!(run.statuses, [Status::Running, Status::Trapped(Trap::DivideByZero)]);
//! assert_eq!(run.columns[0].single(0), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each group of modules imports only from the groups above it.
pub mod contract;
mod facts;
mod liberty;
mod lookup;
mod refusal;
mod signature;
mod status;

mod kernel;

pub mod elementwise;

mod rewrite;

pub mod domain;

mod tensor;

mod machine;

mod dialects;
mod ops;

mod registry;

mod support;

mod run;
mod stepper;

mod lower;

pub use contract::Contract;
pub use dialects::{op_table, replicas};
pub use facts::Facts;
pub use liberty::{Liberties, Liberty};
use lockstep_ir::{Case, Program};
pub use lower::Lowered;
pub use ops::vector::combiner;
pub use refusal::{Refusal, Unsupported};
pub use registry::{Ops, constants, facts};
pub use rewrite::{Producers, Rewrite};
pub use run::{MAX_STEPS, Run, Runner};
pub use status::Status;
pub use stepper::Stepper;
pub use support::{check_support, has_tensors};
pub use tensor::Packing;

/// Reads and verifies each case of a file.
pub fn parse(text: &str) -> Vec<lockstep_ir::Result<Case>> {
    Case::parse_all(text, &Ops)
}

/// Checks a program that was built rather than read.
pub fn verify(program: &Program) -> lockstep_ir::Result<()> {
    lockstep_ir::verify(program, &Ops)
}
