//! The `lockstep` command.

use clap::Parser;
use lockstep::commands::{Cli, Status};
use std::process::ExitCode;

fn main() -> ExitCode {
    let status = Cli::parse().run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        Status::BadInput
    });
    ExitCode::from(status.code())
}
