//! Reads the user's files.

use anyhow::{Context, ensure};
use std::io::Read;
use std::path::Path;

const MAX_FILE_SIZE: u64 = 1 << 30;

/// Whether a file that is met in a folder is a case.
pub fn is_case(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mlir"))
}

pub fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= MAX_FILE_SIZE, "{} is over the limit of {MAX_FILE_SIZE} bytes", path.display());
    Ok(bytes)
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    read_bytes(path).map(|bytes| decode(&bytes))
}

/// UTF-8, or UTF-16 with a byte-order mark. Other bytes can only be harmless in a comment, and are refused elsewhere.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
