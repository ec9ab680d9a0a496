//! Compares Cranelift with the reference, on every ISA.

#![no_main]

use lockstep_fuzz::{Compiler, Input};

struct Cranelift;

impl Compiler for Cranelift {
    const NAME: &str = "cranelift";
}

libfuzzer_sys::fuzz_target!(|input: Input<Cranelift>| input.check());
