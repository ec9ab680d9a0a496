//! Drives real compilers for Lockstep, natively and under emulation.
