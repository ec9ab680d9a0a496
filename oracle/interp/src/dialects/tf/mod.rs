//! `tf` and its structural dialects, with the meanings that TensorFlow's op documentation gives them. An op that `tfl`
//! has in the same form stands here under both names.

mod collective;
mod control;
mod diagonals;
mod images;
mod indexing;
mod linear;
mod math;
mod neural;
mod reduce;
mod shape;
mod state;

use super::TensorOp;
pub use indexing::gather;
pub use linear::{channel_multiplied, padded};
pub use neural::{fake_quantize, response_normalized, softmax};
pub use reduce::axes;

pub const FAMILIES: &[&[TensorOp]] = &[
    math::OPS,
    neural::OPS,
    linear::OPS,
    reduce::OPS,
    shape::OPS,
    indexing::OPS,
    diagonals::OPS,
    images::OPS,
    control::OPS,
    state::OPS,
    collective::OPS,
];
