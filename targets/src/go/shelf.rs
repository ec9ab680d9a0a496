//! Folders whose entries are removed when nobody needs them, so that neither caches nor killed runs fill the disk.
//!
//! A process holds a lock on each entry that it uses. The system lets go of it however the process ends.

use anyhow::Context;
use itertools::Itertools;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

/// An entry this young may be one whose maker has yet to lock it.
const GRACE: Duration = Duration::from_secs(10);

const SCRATCH: &str = "lockstep-go-";

/// A folder that is not removed while this exists.
#[derive(Debug)]
pub struct Held {
    pub path: PathBuf,
    _lock: File,
}

/// The entry `name` of a shelf, made if need be. Of the others, only the last `keep` to be used stay.
pub fn take(shelf: &Path, name: &str, keep: usize) -> anyhow::Result<Held> {
    let path = shelf.join(name);
    let held = fs::create_dir_all(&path).and_then(|()| hold(&path));
    let held = held.with_context(|| format!("cannot use the cache folder {}", path.display()))?;
    clear(shelf, |other| other != name, keep);
    Ok(held)
}

/// A temporary folder that is removed when this is dropped, or by a later process if this one is killed.
pub struct Scratch {
    folder: TempDir,
    _held: Held,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

pub fn scratch() -> anyhow::Result<Scratch> {
    static CLEARED: std::sync::Once = std::sync::Once::new();
    CLEARED.call_once(|| clear(&std::env::temp_dir(), |name| name.starts_with(SCRATCH), 0));
    let folder = tempfile::Builder::new().prefix(SCRATCH).tempdir()?;
    Ok(Scratch { _held: hold(folder.path())?, folder })
}

fn hold(path: &Path) -> std::io::Result<Held> {
    let lock = File::open(path)?;
    // Without locks, or on a shelf that belongs to someone else, nothing gets removed either.
    _ = lock.lock_shared();
    _ = lock.set_modified(SystemTime::now());
    Ok(Held { path: path.into(), _lock: lock })
}

fn clear(shelf: &Path, is_candidate: impl Fn(&str) -> bool, keep: usize) {
    let entries = fs::read_dir(shelf).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_name().to_str().is_some_and(&is_candidate));
    let aged =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?.elapsed().ok()?, entry.path())));
    for (_, path) in aged.sorted().skip(keep).filter(|(age, _)| *age > GRACE) {
        if let Ok(lock) = File::open(&path)
            && lock.try_lock().is_ok()
        {
            _ = fs::remove_dir_all(&path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shelf_keeps_what_is_recent_or_in_use() {
        let shelf = tempfile::tempdir().unwrap();
        let in_use = take(shelf.path(), "a", 9).unwrap();
        for (name, hours) in [("a", 5), ("b", 4), ("c", 3), ("d", 2), ("e", 1)] {
            fs::create_dir_all(shelf.path().join(name).join("inside")).unwrap();
            let long_ago = SystemTime::now() - Duration::from_secs(3600 * hours);
            File::open(shelf.path().join(name)).unwrap().set_modified(long_ago).unwrap();
        }
        take(shelf.path(), "f", 2).unwrap();
        let left = fs::read_dir(shelf.path()).unwrap().map(|entry| entry.unwrap().file_name()).sorted().collect_vec();
        assert_eq!(left, ["a", "d", "e", "f"]);
        drop(in_use);
    }
}
