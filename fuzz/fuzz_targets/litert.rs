//! Compares LiteRT and its converter with the reference, on programs in `tfl`, `tf` and `stablehlo`.

#![no_main]

use lockstep_fuzz::{Compiler, Input};

struct LiteRt;

impl Compiler for LiteRt {
    const NAME: &str = "litert";
}

libfuzzer_sys::fuzz_target!(|input: Input<LiteRt>| input.check());
