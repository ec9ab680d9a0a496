//! Lockstep's types, values and programs, and their MLIR text.
