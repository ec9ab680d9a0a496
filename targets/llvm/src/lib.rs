//! LLVM: programs become LLVM IR, go through `opt` and `llc`, and are linked by `lld` to a runtime that is IR too. So no
//! architecture needs a cross toolchain or a C library.

mod arch;
mod blame;
mod builtins;
mod emit;
mod install;
mod instructions;
mod lift;
mod modes;
mod reproducer;
mod runtime;
mod session;
mod target;
mod toolchain;
mod tools;

use include_dir::{Dir, include_dir};
use lockstep_engine::backend::{Backend, Reader};
use lockstep_interp::Liberty;
use lockstep_interp::contract::{Contract, LLVM, NanBits};
use lockstep_targets::catalog::{Entry, Settings};
use lockstep_targets::{Compiler, Installer};

static COMPILER: Compiler = Compiler {
    name: "llvm",
    contract: &LLVM,
    dialects: &[],
    batch: 1200,
    candidates: 32,
    shares_programs: false,
    is_linked_in: false,
};

/// A float that is returned on 32-bit x86 passes through an x87 register, which makes a signalling NaN quiet. The
/// Language Reference lists that as an exception to its rules for NaN.
static I686: Contract = Contract { name: "llvm-i686", nan_bits: NanBits::Free, ..LLVM };

static NEON: Contract = Contract { name: "llvm-neon", ..LLVM }.extending(
    &LLVM,
    &[Liberty::Flushing.by_source("Arm Architecture Reference Manual, ARMv7-A: Advanced SIMD always flushes to zero")],
);

static CORPUS: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus");

/// The back end.
pub struct Llvm;

impl Backend for Llvm {
    fn targets(&self, settings: &Settings) -> Vec<Entry> {
        target::all(settings)
    }

    fn installer(&self) -> Option<&dyn Installer> {
        Some(self)
    }

    fn reader(&self) -> Option<Reader> {
        Some(Reader { extensions: &["ll"], read: lift::read })
    }
}
