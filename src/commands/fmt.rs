//! `lockstep fmt`.

use super::{Context, Status};
use crate::files::read_text;
use lockstep_interp::Ops;
use lockstep_reports::Record;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A case file
    file: PathBuf,
}

pub fn run(Arguments { file }: &Arguments, context: &Context) -> anyhow::Result<Status> {
    let mut status = Status::Unchecked;
    let mut divider = "";
    for case in lockstep_interp::parse(&read_text(file)?) {
        status = status.max(match case {
            Ok(case) => {
                let (text, line) = (case.to_mlir(&Ops), Some(case.program.entry().line));
                let record = Record {
                    file: Some(file.display().to_string()),
                    line,
                    case: Some(text.clone()),
                    ..Record::new("pass")
                };
                context.print(&record, format_args!("{}{text}", std::mem::replace(&mut divider, "\n// -----\n\n")))?;
                Status::Clean
            }
            Err(error) => context.refuse(file, Some(error.line), error.message)?,
        });
    }
    if status == Status::Unchecked {
        context.refuse(file, Some(1), "there is no function in this file")
    } else {
        Ok(status)
    }
}
