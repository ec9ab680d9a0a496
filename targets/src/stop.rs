//! Ends work on compilers early, when time is up or the user interrupts.
//!
//! Every wait for a child process asks [`check`], so a compiler that hangs is stopped too. An interruption holds for the
//! whole process, and a deadline for the thread that set it.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    static HANGS: Cell<u64> = const { Cell::new(0) };
    /// Inside [`hastily`], how many programs have been given up on early.
    static QUICK_HANGS: Cell<Option<usize>> = const { Cell::new(None) };
}

/// The error of work that was cut short. It says nothing about the compiler.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("stopped before it was done")]
pub struct Stopped;

/// Stops the work of every thread, for good.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Whether [`interrupt`] has been called.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Fails if this thread's work is to stop. Work that takes long without a child process calls it now and then.
pub fn check() -> Result<(), Stopped> {
    let is_late = DEADLINE.get().is_some_and(|deadline| Instant::now() >= deadline);
    if is_late || is_interrupted() { Err(Stopped) } else { Ok(()) }
}

/// Does work that is stopped at a deadline, or at an earlier one that this thread has already.
pub fn within<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
    let outer = DEADLINE.replace(DEADLINE.get().into_iter().chain(deadline).min());
    let result = work();
    DEADLINE.set(outer);
    result
}

/// The same, with `None` for work that was stopped.
pub fn attempt<T>(deadline: Option<Instant>, work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<Option<T>> {
    within(deadline, || match work() {
        // An error that has been cached is only text, so the clock is asked as well.
        Err(error) if error.is::<Stopped>() || check().is_err() => Ok(None),
        result => result.map(Some),
    })
}

/// How many of this thread's children have hung, or were long overdue when they were stopped. Stopped work loses its
/// results, and this tells whether a hang may have been among them.
pub fn hangs() -> u64 {
    HANGS.get()
}

/// Counts one of those.
pub fn count_hang() {
    HANGS.set(HANGS.get() + 1);
}

/// Does work in which a back end may give up on a compiled program early, as it does not matter if a slow one is taken for a
/// hang. Also gives how many of the hangs were that quick.
pub fn hastily<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let outer = QUICK_HANGS.replace(Some(0));
    (work(), QUICK_HANGS.replace(outer).unwrap_or(0))
}

pub(crate) fn is_hasty() -> bool {
    QUICK_HANGS.get().is_some()
}

pub(crate) fn count_quick_hang() {
    QUICK_HANGS.set(QUICK_HANGS.get().map(|count| count + 1));
}
