//! What only the ML compilers need: telling the converter's faults from the kernels', and judging a model op by op.

pub mod blame;
pub mod model;
pub mod screen;
pub mod steps;
