//! The ways in which LLVM is asked to compile.

use crate::arch::{Arch, NEVER};
use itertools::Itertools;
use lockstep_interp::contract::LLVM_SOURCE;
use lockstep_ir::{Element, Float, Program, Type};
use lockstep_targets::written;
use std::fmt::{self, Display};

/// The tools that a program goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pipeline {
    /// The level of `opt`, if it runs.
    pub opt: Option<u8>,
    /// The flags of `llc`.
    pub llc: &'static str,
    /// Those of each function.
    pub attributes: &'static str,
}

pub const PLAIN: Pipeline = Pipeline { opt: None, llc: "-O2", attributes: "" };

/// `opt` spares a back end many forms that it must still get right, so as many pipelines optimise without it as with it.
/// GlobalISel hands a function that it cannot select to the other selector.
const PIPELINES: [Pipeline; 11] = [
    Pipeline { opt: Some(2), ..PLAIN },
    PLAIN,
    Pipeline { opt: Some(3), llc: "-O3", ..PLAIN },
    Pipeline { opt: Some(1), llc: "-O1", ..PLAIN },
    // The outliner shares code between programs, so a failure would depend on the others in its batch.
    Pipeline { opt: Some(2), attributes: " minsize optsize", llc: "-O2 -enable-machine-outliner=never" },
    Pipeline { llc: "-O3", ..PLAIN },
    Pipeline { llc: "-O1", ..PLAIN },
    Pipeline { attributes: " optsize", ..PLAIN },
    Pipeline { llc: "-O0 -fast-isel -global-isel=0", ..PLAIN },
    Pipeline { llc: "-O2 -global-isel -global-isel-abort=0", ..PLAIN },
    Pipeline { llc: "-O0 -global-isel -global-isel-abort=0", ..PLAIN },
];

/// How a program gets its inputs and gives its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// As arguments, which tests the calling convention.
    Arguments,
    /// By loads and stores, which may be folded into other instructions. Its own functions may be inlined too.
    Memory,
    /// By volatile ones, which may not be narrowed.
    Volatile,
}

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub pipeline: Pipeline,
    pub passing: Passing,
}

impl Pipeline {
    fn is_global(self) -> bool {
        self.llc.contains("-abort")
    }
}

impl Mode {
    /// A mode has the same position in every release. Where one has no GlobalISel yet, those modes are `llc` alone.
    pub fn all(arch: &Arch, release: u32) -> impl Iterator<Item = Mode> {
        let pipelines = PIPELINES.into_iter().filter(|it| !it.is_global() || arch.global_isel_since < NEVER);
        let pipelines =
            pipelines.map(move |it| if it.is_global() && release < arch.global_isel_since { PLAIN } else { it });
        let all = pipelines.cartesian_product([Passing::Arguments, Passing::Memory, Passing::Volatile]);
        all.map(|(pipeline, passing)| Mode { pipeline, passing })
    }

    /// The one at a position, for a program. No release tells `bfloat` from `half` in GlobalISel, and an experimental one
    /// gets only the scalars of C and a user's own IR without `half`, so other programs go to `llc` alone.
    pub fn of(program: &Program, arch: &Arch, release: u32, position: usize) -> Mode {
        let mode = Mode::all(arch, release).nth(position).expect("it is one of the target's modes");
        let is_selected = |ty: &Type| match ty.element() {
            Element::Float(Float::BF16) => false,
            _ if arch.has_whole_global_isel => true,
            Element::Float(Float::F16) => false,
            _ if written::source(program, LLVM_SOURCE).is_some() => true,
            element => {
                !ty.is_vector()
                    && matches!(
                        element,
                        Element::Int(1 | 8 | 16 | 32 | 64) | Element::Index | Element::Float(Float::F32 | Float::F64)
                    )
            }
        };
        let fits = !mode.pipeline.is_global() || program.functions.iter().flat_map(|it| &it.types).all(is_selected);
        // These results come back wrongly through memory, whatever the program does. Each has a known issue.
        let results = &program.entry().results;
        let is_packed = |ty: &Type| ty.is_vector() && !ty.element().width().is_multiple_of(8);
        let pops_twice = fits && mode.pipeline.is_global() && arch.global_isel_pops_twice && results.len() > 1;
        let is_returned = mode.passing == Passing::Arguments && (pops_twice || results.iter().any(is_packed));
        Mode {
            pipeline: if fits { mode.pipeline } else { PLAIN },
            passing: if is_returned { Passing::Memory } else { mode.passing },
        }
    }
}

impl Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Pipeline { opt, llc, attributes } = self.pipeline;
        opt.iter().try_for_each(|level| write!(f, "opt -O{level}{attributes} | "))?;
        let passing = match self.passing {
            Passing::Arguments => "arguments",
            Passing::Memory => "loads",
            Passing::Volatile => "volatile loads",
        };
        let scope = if self.pipeline.is_global() { " if that has the program's types" } else { "" };
        write!(f, "llc {llc}{}{scope}, inputs as {passing}", if opt.is_none() { attributes } else { "" })
    }
}
