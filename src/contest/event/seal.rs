//! One hash over a tournament: its database's record, and every file that it publishes.
//!
//! The file `seal.txt` has the record's hash as a comment, and then a line for each file, as `sha256sum` writes them. The
//! seal is the hash of that file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::folder::{GRADES, PRIVATE, REPLAYS, REPORTS, ROSTER, SITE};
use crate::support::files;
use crate::support::pool;
use crate::support::text::{IoContext, Result};

pub(in crate::contest) const FILE: &str = "seal.txt";
const RECORD_PREFIX: &str = "# record ";

/// The hashes of a tournament's record and of its published files.
#[derive(Default)]
pub(in crate::contest) struct Seal {
    /// The hash of the database's terms, entries, plan, results and rulings.
    pub(in crate::contest) record: String,
    /// Each file's hash, by its path from the folder.
    pub(in crate::contest) files: BTreeMap<Box<str>, [u8; 32]>,
}

impl Seal {
    /// The seal of `dir` as it is now.
    pub(in crate::contest) fn compute(dir: &Path, record: String) -> Result<Seal> {
        let files = pool::map(
            pool::default_jobs(),
            sealed_files(dir).into_iter(),
            |path| {
                let hash = hash_file(&dir.join(&path))
                    .cannot(|| format!("read {}", dir.join(&path).display()))?;
                Ok((path.replace('\n', "?").into(), hash))
            },
        )?;
        Ok(Seal {
            record,
            files: files.into_iter().collect(),
        })
    }

    /// The seal that was last written into `dir`. What cannot be read of it is left out, and so differs from any true one.
    pub(in crate::contest) fn read(dir: &Path) -> Option<Seal> {
        let mut seal = Seal::default();
        for line in BufReader::new(File::open(dir.join(FILE)).ok()?)
            .lines()
            .map_while(Result::ok)
        {
            match line.strip_prefix(RECORD_PREFIX) {
                Some(record) => record.clone_into(&mut seal.record),
                None => seal.files.extend(parse_file_line(&line)),
            }
        }
        Some(seal)
    }

    /// Removes each file in `folder` of `dir` that is not as this seal has it.
    pub(in crate::contest) fn remove_unsealed(&self, dir: &Path, folder: &str) -> Result<()> {
        let names = existing_files(dir, &[], &[folder]);
        pool::each(pool::default_jobs(), names.into_iter(), |name| {
            let path = dir.join(&name);
            let is_sealed = self
                .files
                .get(&*name)
                .is_some_and(|sealed| hash_file(&path).ok() == Some(*sealed));
            if is_sealed {
                Ok(())
            } else {
                files::remove(&path)
            }
        })
    }

    pub(in crate::contest) fn write(&self, dir: &Path) -> Result<()> {
        files::put_with(&dir.join(FILE), |file| {
            for line in self.lines() {
                file.write_all(line.as_bytes())?;
            }
            Ok(())
        })
    }

    /// The hash to announce.
    pub(in crate::contest) fn hash(&self) -> String {
        hex::encode(
            self.lines()
                .fold(Sha256::new(), Digest::chain_update)
                .finalize(),
        )
    }

    /// Each file that is not as in `sealed`, and what has become of it.
    pub(in crate::contest) fn changes<'a>(
        &'a self,
        sealed: &'a Seal,
    ) -> Vec<(&'a str, &'static str)> {
        let mut changes = Vec::new();
        for (path, hash) in &self.files {
            match sealed.files.get(path) {
                Some(old) if old == hash => {}
                Some(_) => changes.push((&**path, "edited")),
                None => changes.push((&**path, "added")),
            }
        }
        for path in sealed.files.keys() {
            if !self.files.contains_key(path) {
                changes.push((&**path, "removed"));
            }
        }
        changes
    }

    /// The lines of `seal.txt`.
    fn lines(&self) -> impl Iterator<Item = String> {
        let files = self
            .files
            .iter()
            .map(|(path, hash)| format!("{}  {path}\n", hex::encode(hash)));
        [format!("{RECORD_PREFIX}{}\n", self.record)]
            .into_iter()
            .chain(files)
    }
}

/// The path and the hash in one line of `seal.txt`.
fn parse_file_line(line: &str) -> Option<(Box<str>, [u8; 32])> {
    let (hash, path) = line.split_once("  ")?;
    Some((path.into(), hex::decode(hash).ok()?.try_into().ok()?))
}

/// Whether `name` is a path from the folder that a seal could name.
pub(in crate::contest) fn covers(name: &str) -> bool {
    let mut parts = name.split('/');
    let is_in_a_sealed_folder = parts
        .next()
        .is_some_and(|top| [REPLAYS, SITE].contains(&top));
    REPORTS.contains(&name) || (is_in_a_sealed_folder && parts.all(|part| !part.starts_with('.')))
}

/// The files that a seal covers. Hidden ones are left out, since systems and servers add them.
fn sealed_files(dir: &Path) -> Vec<String> {
    existing_files(dir, &REPORTS, &[REPLAYS, SITE])
}

/// The paths from `dir` of those of `files` that exist, and of all files in `folders` that are not hidden. It
/// walks by hand, since cutting each of a large league's paths out of a full one slows a run that has nothing
/// to do.
fn existing_files(dir: &Path, files: &[&str], folders: &[&str]) -> Vec<String> {
    let mut paths: Vec<String> = files
        .iter()
        .filter(|name| dir.join(name).exists())
        .map(|&name| name.to_owned())
        .collect();
    let mut folders: Vec<String> = folders.iter().map(|&name| name.to_owned()).collect();
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(dir.join(&folder))
            .into_iter()
            .flatten()
            .flatten()
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            match entry.file_type() {
                _ if name.starts_with('.') => {}
                Ok(kind) if kind.is_dir() => folders.push(format!("{folder}/{name}")),
                _ => paths.push(format!("{folder}/{name}")),
            }
        }
    }
    paths
}

/// A hash of the sizes and times of the sealed files and the private ones. It tells quickly that none was touched, but
/// proves nothing.
pub(in crate::contest) fn mtime_fingerprint(dir: &Path) -> String {
    let mut paths = sealed_files(dir);
    paths.extend(existing_files(dir, &[GRADES, ROSTER], &[PRIVATE]));
    paths.sort_unstable();
    let mut hash = Sha256::new();
    for path in paths.iter().map(String::as_str).chain([FILE]) {
        let metadata = fs::metadata(dir.join(path)).ok();
        let size_and_time = metadata.map(|metadata| (metadata.len(), metadata.modified().ok()));
        hash.update(format!("{path} {size_and_time:?}\n"));
    }
    hex::encode(hash.finalize())
}

fn hash_file(path: &Path) -> std::io::Result<[u8; 32]> {
    let mut hash = Sha256::new();
    // A pipe in a stranger's folder must not be waited for.
    if fs::metadata(path).is_ok_and(|metadata| metadata.is_file()) {
        let mut file = File::open(path)?;
        let mut buffer = [0; 16 * 1024];
        while let length @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..length]);
        }
    }
    Ok(hash.finalize().into())
}
