//! What there is to know about each ML compiler: its targets, its packages, and the Python that drives it.

use super::{mlir, script};
use crate::{Compiler, Failure};
use lockstep_interp::{Contract, contract, has_tensors};
use lockstep_ir::{Program, Table};

pub static KITS: [&Kit; 4] = [&TF, &LITERT, &XLA, &IREE];

/// What every environment has, besides the packages of its drivers.
pub const COMMON_PACKAGES: [&str; 2] = ["numpy==2.4.6", "ml-dtypes==0.7.0"];

pub struct Kit {
    pub compiler: Compiler,
    /// The variants of each architecture, with the default first.
    pub variants: &'static [(&'static str, &'static [&'static str])],
    /// Has `build(text, variant)`, which gives the bytes that the runner loads in place of the text.
    pub builder: Option<&'static Driver>,
    /// Has `load(text, variant, replicas)`, which gives a function from arrays to arrays.
    pub runner: &'static Driver,
    /// Ops on one float that any build which works has.
    pub trivial_ops: [&'static str; 2],
    /// Writes a program that will get these inputs, if they are known, in the compiler's language.
    write: fn(&Program, Option<&Table>) -> Result<String, Failure>,
}

/// A Python file that drives one package.
pub struct Driver {
    /// What messages call it.
    pub role: &'static str,
    pub source: &'static str,
    /// More functions, for models and passes, which reproducers do without.
    pub tools: &'static str,
    /// The module that it needs.
    pub module: &'static str,
    /// The releases that Lockstep is tested with. The first has the module.
    pub packages: &'static [&'static str],
    /// Other distributions that have the module.
    pub aliases: &'static [&'static str],
}

impl Kit {
    pub fn drivers(&self) -> impl Iterator<Item = &'static Driver> {
        self.builder.into_iter().chain([self.runner])
    }

    pub fn source(&self, program: &Program, inputs: Option<&Table>) -> Result<String, Failure> {
        let entry = program.entry();
        if !has_tensors(program) {
            return Err(Failure::Unsupported("it takes only tensor programs".into()));
        }
        if let Some(ty) = entry.parameters().chain(&entry.results).find(|ty| super::tensor::dtype(ty).is_none()) {
            return Err(Failure::Unsupported(format!("its entry function cannot take or return {ty}")));
        }
        (self.write)(&program.rooted_at(program.entry_index()), inputs)
    }
}

impl Driver {
    /// The distribution that has the module, and its pinned version.
    pub fn pin(&self) -> (&'static str, &'static str) {
        self.packages[0].split_once("==").expect("every package is pinned")
    }
}

const fn compiler(
    name: &'static str,
    contract: &'static Contract,
    dialects: &'static [&'static str],
    batch: usize,
) -> Compiler {
    // Each program is compiled alone, so a reduction gains nothing by trying several at once.
    Compiler { name, contract, dialects, batch, candidates: 1, shares_programs: false, is_linked_in: false }
}

static TF: Kit = Kit {
    compiler: compiler("tf", &contract::TENSORFLOW, &["tf"], 96),
    variants: &[("x86_64", &["kernels", "grappler", "xla"])],
    builder: None,
    runner: &Driver {
        role: "TensorFlow",
        source: include_str!("python/run_tf.py"),
        tools: include_str!("python/tools_tf.py"),
        module: "tensorflow",
        packages: &["tensorflow-cpu==2.21.0"],
        aliases: &["tensorflow", "tf-nightly", "tf-nightly-cpu"],
    },
    trivial_ops: ["tf.Neg", "tf.Abs"],
    write: |program, _| script::write(program),
};

const KERNEL_SETS: &[&str] = &["xnnpack", "optimized", "reference"];

static LITERT: Kit = Kit {
    compiler: compiler("litert", &contract::LITERT, &["tfl", "tf", "stablehlo"], 72),
    variants: &[("x86_64", KERNEL_SETS), ("aarch64", KERNEL_SETS)],
    builder: Some(&Driver {
        role: "converter",
        source: include_str!("python/build_litert.py"),
        tools: include_str!("python/tools_litert.py"),
        module: "litert_converter",
        packages: &["litert-converter==0.5.0"],
        aliases: &["litert-converter-nightly"],
    }),
    runner: &Driver {
        role: "runtime",
        source: include_str!("python/run_litert.py"),
        tools: "",
        module: "ai_edge_litert",
        packages: &["ai-edge-litert==2.4.1"],
        aliases: &["ai-edge-litert-nightly"],
    },
    trivial_ops: ["tfl.neg", "tfl.abs"],
    write: mlir::for_litert,
};

static XLA: Kit = Kit {
    compiler: compiler("xla", &contract::STABLEHLO, &["stablehlo"], 48),
    variants: &[("x86_64", &["host", "sse4_2", "avx", "avx2", "avx512"]), ("aarch64", &["neoverse-n1"])],
    builder: None,
    runner: &Driver {
        role: "XLA",
        source: include_str!("python/run_xla.py"),
        tools: "",
        module: "jax",
        packages: &["jaxlib==0.10.2", "jax==0.10.2"],
        aliases: &[],
    },
    trivial_ops: ["stablehlo.negate", "stablehlo.abs"],
    write: mlir::for_xla,
};

static IREE: Kit = Kit {
    compiler: compiler("iree", &contract::STABLEHLO, &["stablehlo"], 3),
    variants: &[("x86_64", &["host", "x86-64"]), ("aarch64", &["neoverse-n1"])],
    builder: Some(&Driver {
        role: "compiler",
        source: include_str!("python/build_iree.py"),
        tools: "",
        module: "iree.compiler",
        packages: &["iree-base-compiler==3.14.0"],
        aliases: &["iree-compiler"],
    }),
    runner: &Driver {
        role: "runtime",
        source: include_str!("python/run_iree.py"),
        tools: "",
        module: "iree.runtime",
        packages: &["iree-base-runtime==3.14.0"],
        aliases: &["iree-runtime"],
    },
    trivial_ops: ["stablehlo.negate", "stablehlo.abs"],
    write: |program, _| mlir::for_iree(program),
};
