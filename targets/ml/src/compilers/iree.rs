//! IREE's compiler and runtime.

use super::{Driver, MlCompiler, OLDEST_PYTHON, compiler};
use crate::{mlir, reproducer};
use include_dir::{Dir, include_dir};
use lockstep_interp::contract;
use lockstep_targets::Assets;

static CORPUS: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpora/iree");

pub static IREE: MlCompiler = MlCompiler {
    compiler: compiler("iree", &contract::STABLEHLO, &["stablehlo"], 3),
    variants: &[("x86_64", &["host", "x86-64"]), ("aarch64", &["neoverse-n1"])],
    contract: |_, _| &contract::STABLEHLO,
    builder: Some(&Driver {
        role: "compiler",
        source: include_str!("../python/build_iree.py"),
        tools: "",
        module: "iree.compiler",
        packages: &["iree-base-compiler==3.14.0"],
        aliases: &["iree-compiler"],
    }),
    builds_together: false,
    runner: &Driver {
        role: "runtime",
        source: include_str!("../python/run_iree.py"),
        tools: "",
        module: "iree.runtime",
        packages: &["iree-base-runtime==3.14.0"],
        aliases: &["iree-runtime"],
    },
    older_runner: None,
    oldest_python: OLDEST_PYTHON,
    oldest: "3.4.0",
    traps: &[],
    formats: &[],
    file_loader: "",
    runs_passes: false,
    drops_passes: false,
    converts: false,
    isa_limit: None,
    assets: Assets::new(&CORPUS),
    trivial_ops: ["stablehlo.negate", "stablehlo.abs"],
    write: |program, _| mlir::for_iree(program),
    scripts: reproducer::iree::scripts,
};
