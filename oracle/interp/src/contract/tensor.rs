//! The contracts of the tensor dialects.

use super::{Budget, Contract, Grant, MLIR, NanBits, Settled};
use crate::Liberty;

const NAN_BITS: Grant = Liberty::NanBits.by_source("IEEE 754, 6.2.3 and 6.3");
const LIBRARY: Grant = Liberty::Accuracy
    .by_policy("No accuracy is promised. XLA's exhaustive tests allow 20 epsilons, so we allow 20 ULP");
const FUSED: Grant = Liberty::FusedMultiplyAdd.by_policy("It only leaves out a rounding");
const FLUSHING: Grant =
    Liberty::Flushing.by_policy("No dialect promises subnormals, and they are slow on most processors");
const WIDER: Grant =
    Liberty::ExcessPrecision.by_policy("Few processors compute in less than `f32`, and it only adds precision");
const RECIPROCAL: Grant = Liberty::Reciprocal.by_policy("It costs one more rounding");
const HIDDEN_OVERFLOW: Grant =
    Liberty::HiddenOverflow.by_policy("The result is nearer the true one. Compilers' makers disagree about it");
const ZERO_SIGN: Grant = Liberty::ZeroSign.by_policy("Dropping `x + 0` changes no number");
const NAN_ORDER: Grant = Liberty::NanOrder.by_policy("The ops' documentation does not say what NaN does");
const QUANTIZED: Grant =
    Liberty::QuantizedRounding.by_policy("Kernels scale by fixed-point factors, and their own tests allow one step");

const FORMULAS_MAY_CHANGE: &str = "TensorFlow's version compatibility guide, Floating point numerical details";

/// StableHLO as XLA and IREE compile it.
pub static STABLEHLO: Contract = Contract {
    name: "stablehlo",
    nan_bits: NanBits::KeptByCopies,
    default_budget: Budget { ulps: 20, operand_ulps: 0 },
    ..MLIR
}
.granting(&[
    NAN_BITS,
    Liberty::Order.by_source("StableHLO specification, `reduce`, `reduce_window` and `scatter`"),
    LIBRARY,
    FUSED,
    FLUSHING,
    Liberty::ExcessPrecision.by_source("XLA's option `xla_allow_excess_precision`, which is on by default"),
    Liberty::Reassociation.by_source("JAX's FAQ, on `jit` changing the exact numerics of outputs"),
    RECIPROCAL,
    HIDDEN_OVERFLOW,
    Liberty::SignedOverflow.by_source("StableHLO specification, Errors: integer overflow is implementation-defined"),
    ZERO_SIGN,
]);

/// StableHLO as XLA compiles it for NVIDIA's GPUs.
pub static STABLEHLO_CUDA: Contract = Contract { name: "stablehlo-cuda", division_ulps: 2, ..STABLEHLO }.extending(
    &STABLEHLO,
    &[
        Liberty::Order.by_source(
            "StableHLO specification, `reduce`, `reduce_window` and `scatter`. XLA's page Determinism (GPU) adds that \
         scatters, products and convolutions may differ from run to run",
        ),
        Liberty::Accuracy.by_source(
            "A quotient in `f32` has 2 ULP by NVIDIA's PTX ISA, on `div.full.f32`, which XLA's NVPTX back end chooses. \
         The 20 ULP of a library function are our policy, as on a CPU; XLA's `accuracy_budget.h` allows a GPU up to 7",
        ),
        Liberty::TensorFloat.by_source("JAX's documentation of `lax.Precision`, for `DEFAULT` and `HIGH` on a GPU"),
    ],
);

/// TensorFlow's graphs, which Grappler or XLA rewrite.
pub static TENSORFLOW: Contract = Contract {
    name: "tensorflow",
    division_by_zero: Settled::Trap,
    may_skip_traps: true,
    nan_bits: NanBits::Free,
    factors: true,
    frees_every_zero: true,
    estimate_ulps: 3,
    ..STABLEHLO
}
.granting(&[
    NAN_BITS,
    Liberty::Order.by_source(FORMULAS_MAY_CHANGE),
    LIBRARY,
    FUSED,
    FLUSHING,
    WIDER,
    Liberty::Reassociation.by_source(FORMULAS_MAY_CHANGE),
    RECIPROCAL,
    HIDDEN_OVERFLOW,
    Liberty::SignedOverflow.by_policy("The ops' documentation does not say that integers wrap"),
    ZERO_SIGN,
    NAN_ORDER,
    QUANTIZED,
]);

/// TensorFlow's kernels, run one at a time. Each has the same liberties within itself.
pub static TENSORFLOW_EAGER: Contract = Contract { name: "tensorflow-eager", isolates_ops: true, ..TENSORFLOW };

/// LiteRT's converter and kernels.
pub static LITERT: Contract = Contract {
    name: "litert",
    computes_in_f16: true,
    // The logistic of -9.
    logistic_cutoff: 1.23395e-4,
    ..TENSORFLOW
}
.granting(&[
    NAN_BITS,
    Liberty::Order.by_policy("No op's documentation fixes an order"),
    Liberty::Accuracy.by_policy(
        "No accuracy is promised, so we allow the 20 ULP that XLA has. Below -9 a logistic may be the exponential, as \
         a comment in the reference kernel `logistic.h` intends",
    ),
    FUSED,
    FLUSHING,
    WIDER,
    Liberty::Reassociation.by_policy("The converter folds constants into layers, as TensorFlow may"),
    RECIPROCAL,
    HIDDEN_OVERFLOW,
    ZERO_SIGN,
    NAN_ORDER,
    Liberty::QuantizedRounding.by_source("LiteRT's quantization specification, which promises no exact bits"),
    Liberty::FiniteConstants
        .by_source("The converter's option `canonicalizing_inf_as_min_max_float`, which is on by default"),
]);

/// The same for the kernels that compute `f16` in `f32`, where its subnormals are normal.
pub static LITERT_WITHOUT_F16: Contract = Contract { name: "litert-without-f16", computes_in_f16: false, ..LITERT };
