//! Ends work on compilers early, when time is up or the user interrupts.

/// The error of work that was cut short. It says nothing about the compiler.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("stopped before it was done")]
pub struct Stopped;
