//! Errors that stop a check from starting or finishing.

use std::path::{Path, PathBuf};

/// Bad input or a broken environment. A rule that merely cannot be judged is [`crate::Verdict::Unsupported`].
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is unreadable or, as a whole, not what it should be.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A rule is malformed.
    #[error("{}:{line}: {cause}", path.display())]
    Rule {
        /// The rule's file.
        path: PathBuf,
        /// The line on which the rule starts, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The solver did not start, or did not answer in SMT-LIB.
    #[error("solver {}: {cause}", path.display())]
    Solver {
        /// The solver's executable.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl ToString) -> Error {
        Error::File { path: path.into(), cause: cause.to_string() }
    }
}
