//! Compares Wasmtime with the reference, with its Cranelift, Winch and Pulley back ends.

#![no_main]

lockstep_fuzz::compiler_target!("wasmtime", lockstep_wasmtime::Wasmtime);
lockstep_fuzz::plain_schedule!();
