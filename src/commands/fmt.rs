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
    let (source, mut kept) = (read_text(file)?, 0);
    for case in lockstep_interp::parse(&source) {
        status = status.max(match case {
            Ok(case) => {
                let (text, line) = (case.to_mlir(&Ops), Some(case.program.entry().line));
                kept += comments(&text);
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
    if let (Status::Clean, dropped @ 1..) = (status, comments(&source).saturating_sub(kept)) {
        eprintln!("{}: {dropped} of its comments are left out, because they are not above a program", file.display());
    }
    if status == Status::Unchecked {
        context.refuse(file, Some(1), "there is no function in this file")
    } else {
        Ok(status)
    }
}

/// How many lines have a comment with a word in it.
fn comments(text: &str) -> usize {
    let comments = text.lines().filter_map(|line| line.split_once("//"));
    let is_comment = |(code, comment): &(&str, &str)| {
        code.matches('"').count().is_multiple_of(2) && comment.contains(char::is_alphanumeric)
    };
    comments.filter(is_comment).count()
}
