//! Compares Cranelift with the reference, on every ISA.

#![no_main]

lockstep_fuzz::compiler_target!("cranelift", lockstep_cranelift::Cranelift);
lockstep_fuzz::plain_schedule!();

/// The sanitizer's allocator would take longer than Cranelift, whose accesses it does not check anyway.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
