//! The `lockstep` command.

use clap::Parser;
use lockstep::commands::{Cli, Status};
use std::io::Write;
use std::process::ExitCode;

/// Programs, sets and compilers make many small allocations, which are slow in glibc.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let for_bad_input = cli.code_for_bad_input();
    let status = cli.run().unwrap_or_else(|error| {
        // The exit code must get out even if the message cannot.
        _ = writeln!(std::io::stderr(), "error: {error:#}");
        Status::BadInput
    });
    ExitCode::from(if status.code() == Status::BadInput.code() { for_bad_input } else { status.code() })
}
