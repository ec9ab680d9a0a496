//! Lockstep's reference interpreter, contracts and allowed results.
