//! Folders whose entries are removed when nobody needs them, so that neither caches nor killed runs fill the disk.
//!
//! A process holds a lock on each entry that it uses. The system lets go of it however the process ends. Only
//! entries that Lockstep made are removed: a name proves nothing in a folder such as `/tmp`.

use super::install::is_version;
use anyhow::Context;
use itertools::Itertools;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

/// An entry this young may be one whose maker has yet to lock it.
const GRACE: Duration = Duration::from_secs(10);

const SCRATCH: &str = "lockstep-go-";

/// A file in each entry that Lockstep made. It holds the entry's name, so that a copy which someone keeps stays.
const MARK: &str = ".lockstep-may-remove";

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
    clear(shelf, |other| other != path && (is_marked(other) || is_unmarked_cache_entry(other)), keep);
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
    let is_scratch = |path: &Path| name_of(path).starts_with(SCRATCH.as_bytes()) && is_marked(path);
    CLEARED.call_once(|| clear(&std::env::temp_dir(), is_scratch, 0));
    let folder = tempfile::Builder::new().prefix(SCRATCH).tempdir();
    let scratch = folder.and_then(|folder| Ok(Scratch { _held: hold(folder.path())?, folder }));
    scratch.with_context(|| format!("cannot use the temporary folder {} (TMPDIR)", std::env::temp_dir().display()))
}

fn hold(path: &Path) -> std::io::Result<Held> {
    let lock = File::open(path)?;
    // Without locks, or on a shelf that belongs to someone else, nothing gets removed either.
    _ = lock.lock_shared();
    if fs::read_dir(path)?.next().is_none() {
        fs::write(path.join(MARK), name_of(path))?;
    }
    _ = lock.set_modified(SystemTime::now());
    Ok(Held { path: path.into(), _lock: lock })
}

fn name_of(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

fn is_marked(path: &Path) -> bool {
    fs::read(path.join(MARK)).is_ok_and(|name| name == name_of(path))
}

/// Version 0.1.0 left no marks. Its entries are told by their names together with what is in them.
fn is_unmarked_cache_entry(path: &Path) -> bool {
    let name = String::from_utf8_lossy(name_of(path));
    let ends_in_digest =
        name.rsplit('-').next().is_some_and(|end| end.len() >= 12 && u64::from_str_radix(end, 16).is_ok());
    let has = |file| path.join(file).is_file();
    ends_in_digest && (has("compile") || has("README") && path.join("ff").is_dir())
        || is_version(&name) && has("prefix/complete")
}

fn clear(shelf: &Path, is_ours: impl Fn(&Path) -> bool, keep: usize) {
    let entries = fs::read_dir(shelf).into_iter().flatten().flatten().filter(|entry| is_ours(&entry.path()));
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
    fn a_shelf_keeps_what_is_recent_or_in_use_or_not_its_own() {
        let shelf = tempfile::tempdir().unwrap();
        let in_use = take(shelf.path(), "a", 9).unwrap();
        for name in ["b", "c", "d", "e", "renamed"] {
            take(shelf.path(), name, 9).unwrap();
        }
        fs::rename(shelf.path().join("renamed"), shelf.path().join("kept")).unwrap();
        fs::create_dir_all(shelf.path().join("mine/inside")).unwrap();
        take(shelf.path(), "mine", 9).unwrap();
        for (name, hours) in [("mine", 7), ("kept", 6), ("a", 5), ("b", 4), ("c", 3), ("d", 2), ("e", 1)] {
            fs::create_dir_all(shelf.path().join(name).join("inside")).unwrap();
            let long_ago = SystemTime::now() - Duration::from_secs(3600 * hours);
            File::open(shelf.path().join(name)).unwrap().set_modified(long_ago).unwrap();
        }
        take(shelf.path(), "f", 2).unwrap();
        let left = fs::read_dir(shelf.path()).unwrap().map(|entry| entry.unwrap().file_name()).sorted().collect_vec();
        assert_eq!(left, ["a", "d", "e", "f", "kept", "mine"]);
        drop(in_use);
    }

    #[test]
    fn unmarked_entries_are_cleared_only_if_both_name_and_contents_are_lockstep_s() {
        let entries = [
            ("1.22.5", "prefix/complete", false),
            ("0123456789abcdef", "compile", false),
            ("1.26.3-0123456789ab", "README", false),
            ("1.22.6", "notes", true),
            ("backup", "prefix/complete", true),
            ("mine", "compile", true),
            ("1.26.4-0123456789ab", "notes", true),
        ];
        let shelf = tempfile::tempdir().unwrap();
        for (name, file, _) in entries {
            let entry = shelf.path().join(name);
            ["prefix", "ff"].iter().for_each(|folder| fs::create_dir_all(entry.join(folder)).unwrap());
            fs::write(entry.join(file), "").unwrap();
            File::open(entry).unwrap().set_modified(SystemTime::now() - 2 * GRACE).unwrap();
        }
        take(shelf.path(), "new", 0).unwrap();
        for (name, _, stays) in entries {
            assert_eq!(shelf.path().join(name).exists(), stays, "{name}");
        }
    }
}
