//! What the targets for compilers share.

use arbitrary::{Arbitrary, Unstructured};
use libfuzzer_sys as _;
use lockstep_engine::harness::{Checked, Decoder, Harness};
use lockstep_engine::{Configuration, Event, Workspace};
use lockstep_interp::Ops;
use lockstep_targets::Isolation;
use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::fmt::{self, Debug};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;
use std::os::unix::ffi::OsStringExt;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

pub use lockstep_engine::backend::Backend;

/// Defines the target for the compiler of this name, which this back end has.
#[macro_export]
macro_rules! compiler_target {
    ($name:literal, $backend:path) => {
        struct Fuzzed;

        impl $crate::Compiler for Fuzzed {
            const NAME: &str = $name;
            const BACKENDS: &[&dyn $crate::Backend] = &[&$backend];
        }

        libfuzzer_sys::fuzz_target!(|input: $crate::Input<Fuzzed>| -> libfuzzer_sys::Corpus {
            if input.check() { libfuzzer_sys::Corpus::Keep } else { libfuzzer_sys::Corpus::Reject }
        });

        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate::<Fuzzed>(bytes, size, max_size, seed)
        });
    };
}

/// Turns libFuzzer's entropic schedule off, unless the user asks for it. With the edges of a whole compiler, its counts take
/// longer than compiling does.
#[macro_export]
macro_rules! plain_schedule {
    () => {
        #[unsafe(no_mangle)]
        extern "C" fn main() -> std::ffi::c_int {
            $crate::run_with_default("-entropic=0")
        }
    };
}

/// libFuzzer clears these before each input, and takes each that is set for an edge.
#[unsafe(link_section = "__libfuzzer_extra_counters")]
static FEATURES: [AtomicU8; 1 << 16] = [const { AtomicU8::new(0) }; _];

static RESULTS: AtomicU64 = AtomicU64::new(0);

/// The compiler that a target fuzzes.
pub trait Compiler {
    /// The first part of its targets' names.
    const NAME: &str;
    /// Its back end.
    const BACKENDS: &[&dyn Backend];
}

/// A fuzzer's bytes, which `cargo fuzz fmt` prints as the case that they stand for.
pub struct Input<'a, C>(&'a [u8], PhantomData<C>);

impl<'a, C> Arbitrary<'a> for Input<'a, C> {
    fn arbitrary(source: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(Input(source.bytes(source.len())?, PhantomData))
    }
}

impl<C: Compiler> Debug for Input<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let decoder = Decoder::for_compiler(&workspace::<C>(), C::NAME).map_err(|_| fmt::Error)?;
        f.write_str(&decoder.case(self.0).to_mlir(&Ops))
    }
}

impl<C: Compiler> Input<'_, C> {
    /// Compares the program on its target, and tells whether it is worth keeping.
    ///
    /// # Panics
    /// On a finding that is not a known issue, which is how libFuzzer is told of it.
    pub fn check(&self) -> bool {
        let Checked { finding, results, features } = with_harness::<C, _>(|harness| harness.check(self.0));
        if let Some(finding) = finding {
            panic!("{finding}");
        }
        for feature in features {
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(feature);
            FEATURES[hash as usize % FEATURES.len()].store(1, Relaxed);
        }
        RESULTS.fetch_add(results, Relaxed);
        results > 0 || self.0.is_empty()
    }
}

/// Puts the next input in the place of the first `size` bytes, and gives its size.
pub fn mutate<C: Compiler>(bytes: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mutant = with_harness::<C, _>(|harness| harness.mutate(&bytes[..size], max_size, seed.into()));
    bytes[..mutant.len()].copy_from_slice(&mutant);
    mutant.len()
}

/// Runs libFuzzer with a flag before those of the command line, where the last one wins.
pub fn run_with_default(flag: &str) -> c_int {
    type Test = unsafe extern "C" fn(*const u8, usize) -> c_int;
    unsafe extern "C" {
        fn LLVMFuzzerRunDriver(count: *mut c_int, words: *mut *mut *mut c_char, test: Test) -> c_int;
        fn LLVMFuzzerTestOneInput(bytes: *const u8, size: usize) -> c_int;
    }
    let mut words: Vec<_> = std::env::args_os().collect();
    words.insert(1, flag.into());
    let mut count = words.len() as c_int;
    let words = words.into_iter().map(|word| CString::new(word.into_vec()).expect("an argument has no NUL").into_raw());
    let mut words: Vec<_> = words.chain([std::ptr::null_mut()]).collect();
    // SAFETY: the arguments have the form that C's `main` gets them in, and they outlive the call.
    unsafe { LLVMFuzzerRunDriver(&mut count, &mut words.as_mut_ptr(), LLVMFuzzerTestOneInput) }
}

fn with_harness<C: Compiler, T>(work: impl FnOnce(&mut Harness) -> anyhow::Result<T>) -> T {
    thread_local!(static HARNESS: RefCell<Option<Harness>> = const { RefCell::new(None) });
    let start = || {
        // SAFETY: the function takes nothing, and only reads a static.
        unsafe { libc::atexit(print_results) };
        Harness::for_compiler(&workspace::<C>(), C::NAME, &show).unwrap_or_else(|error| give_up(error))
    };
    HARNESS.with_borrow_mut(|harness| work(harness.get_or_insert_with(start)).unwrap_or_else(|error| give_up(error)))
}

/// A machine that cannot run the compiler is no finding, so libFuzzer is not left to save an artifact.
fn give_up(error: anyhow::Error) -> ! {
    eprintln!("error: {error:#}");
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(2) }
}

extern "C" fn print_results() {
    eprintln!("{} results were compared", RESULTS.load(Relaxed));
}

/// The sanitizer still finds bad accesses. A compiler allocates too often for it to record a stack each time.
#[unsafe(no_mangle)]
extern "C" fn __asan_default_options() -> *const c_char {
    c"malloc_context_size=0:quarantine_size_mb=16:detect_leaks=0".as_ptr()
}

/// The compiler runs in this process, where the fuzzer sees its coverage.
fn workspace<C: Compiler>() -> Workspace {
    Workspace::new(C::BACKENDS, Configuration::default(), Isolation::None).expect("the default configuration is valid")
}

fn show(event: Event) -> anyhow::Result<()> {
    if let Event::Note(note) = event {
        eprintln!("{note}");
    }
    Ok(())
}
