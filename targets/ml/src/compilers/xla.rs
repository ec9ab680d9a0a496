//! XLA, as JAX ships it.

use super::{Driver, Format, MlCompiler, compiler, has_extension};
use crate::{gpu, mlir, reproducer};
use include_dir::{Dir, include_dir};
use lockstep_interp::contract;
use lockstep_targets::Assets;

static CORPUS: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpora/xla");

/// How MLIR's bytecode starts. No text has these bytes.
const BYTECODE: &[u8] = b"ML\xefR";

const RUNNER: Driver = Driver {
    role: "XLA",
    source: include_str!("../python/run_xla.py"),
    tools: include_str!("../python/tools_xla.py"),
    module: "jax",
    packages: &["jaxlib==0.12.2", "jax==0.12.2"],
    aliases: &[],
};

pub static XLA: MlCompiler = MlCompiler {
    compiler: compiler("xla", &contract::STABLEHLO, &["stablehlo"], 48),
    variants: &[("x86_64", &["host", "sse4_2", "avx", "avx2", "avx512"]), ("aarch64", &["neoverse-n1"])],
    contract: |_, _| &contract::STABLEHLO,
    builder: None,
    builds_together: false,
    runner: &RUNNER,
    // The last release for Python 3.11, which is that of Debian 12.
    older_runner: Some(&Driver { packages: &["jaxlib==0.10.2", "jax==0.10.2"], ..RUNNER }),
    oldest_python: 12,
    oldest: "0.8.0",
    traps: &[],
    formats: &[
        // XLA's own dumps end in `.txt`, and an export has no usual name.
        Format { name: "HLO text", is: |path, bytes| has_extension(path, "hlo") || bytes.starts_with(b"HloModule ") },
        Format {
            name: "MLIR bytecode",
            is: |path, bytes| has_extension(path, "mlirbc") || bytes.starts_with(BYTECODE),
        },
        Format {
            name: "a serialized export",
            is: |path, bytes| {
                has_extension(path, "jaxexport") || bytes.windows(BYTECODE.len()).any(|it| it == BYTECODE)
            },
        },
    ],
    file_loader: "",
    runs_passes: false,
    drops_passes: true,
    converts: false,
    // XLA reads its highest level once, from the environment.
    isa_limit: Some(|level| ("XLA_FLAGS", format!("--xla_cpu_max_isa={}", level.to_uppercase()))),
    assets: Assets::new(&CORPUS),
    trivial_ops: ["stablehlo.negate", "stablehlo.abs"],
    write: mlir::for_xla,
    scripts: reproducer::xla::scripts,
};

/// XLA on the first GPU. Its packages take gigabytes, so they have an environment of their own.
pub static XLA_CUDA: MlCompiler = MlCompiler {
    compiler: compiler("xla", &contract::STABLEHLO_CUDA, &["stablehlo"], 48),
    variants: &[(gpu::ARCH, &["gpu"])],
    contract: |_, _| &contract::STABLEHLO_CUDA,
    runner: &Driver {
        module: "jax_plugins",
        // The newest release of the plugin, which needs its own release of the others.
        packages: &["jaxlib==0.12.1", "jax==0.12.1", "jax-cuda12-plugin[with-cuda]==0.12.1"],
        ..RUNNER
    },
    older_runner: None,
    formats: &[],
    isa_limit: None,
    write: mlir::for_cuda,
    ..XLA
};
