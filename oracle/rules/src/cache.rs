//! The solver's answers by the digest of the question, in a file that is only appended to.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::Error;
use crate::solver::Answer;

/// The format's version is in the name, so that versions share a folder without reading each other's files.
const FILE_NAME: &str = "answers-v1.jsonl";

/// A larger file is begun again. The answers for a whole tree take about a hundredth of this.
const MAX_SIZE: u64 = 64 << 20;

#[derive(Default)]
pub(crate) struct Cache {
    answers: RwLock<FxHashMap<String, Answer>>,
    file: Option<(PathBuf, File)>,
}

/// 128 bits of SHA-256, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))[..32].into()
}

impl Cache {
    pub fn open(folder: &Path) -> Result<Cache, Error> {
        let path = folder.join(FILE_NAME);
        let opened = std::fs::create_dir_all(folder)
            .and_then(|()| OpenOptions::new().create(true).append(true).open(&path))
            .and_then(|file| if file.metadata()?.len() > MAX_SIZE { file.set_len(0).map(|()| file) } else { Ok(file) })
            .and_then(|file| Ok((file, std::fs::read(&path)?)));
        let (file, content) = opened.map_err(|cause| Error::file(&path, cause))?;
        // A line that an interrupted run left unfinished is only an answer to find again.
        let answers =
            content.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect();
        Ok(Cache { answers: RwLock::new(answers), file: Some((path, file)) })
    }

    pub fn get(&self, question: &str) -> Option<Answer> {
        self.answers.read().ok()?.get(&digest(question)).cloned()
    }

    pub fn put(&self, question: &str, answer: &Answer) -> Result<(), Error> {
        let key = digest(question);
        if let Some((path, file)) = &self.file {
            // One write for each line keeps the lines of concurrent runs apart.
            let line = format!("\n{}", serde_json::json!([key, answer]));
            (&*file).write_all(line.as_bytes()).map_err(|cause| Error::file(path, cause))?;
        }
        if let Ok(mut answers) = self.answers.write() {
            answers.insert(key, answer.clone());
        }
        Ok(())
    }
}
