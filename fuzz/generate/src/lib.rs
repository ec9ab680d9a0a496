//! Lockstep's program generator and reducer.
