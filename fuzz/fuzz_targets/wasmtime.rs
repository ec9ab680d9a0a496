//! Compares Wasmtime with the reference, with its Cranelift, Winch and Pulley back ends.

#![no_main]

use lockstep_fuzz::{Compiler, Input};

struct Wasmtime;

impl Compiler for Wasmtime {
    const NAME: &str = "wasmtime";
}

libfuzzer_sys::fuzz_target!(|input: Input<Wasmtime>| input.check());
