//! Files and folders, with errors that name them.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::support::text::{IoContext, Result};

/// The paths in `folder`, as far as it can be read.
pub(crate) fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(crate) fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).cannot(|| format!("make {}", path.display()))
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).cannot(|| format!("write {}", path.display()))
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).cannot(|| format!("remove {}", path.display()))
}

/// Writes a file so that, whenever the process dies, it is either whole or as it was before.
pub(crate) fn put(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    put_with(path, |file| file.write_all(content.as_ref()))
}

pub(crate) fn put_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    // The name is fixed, so the next run overwrites what a killed one left.
    let draft = path.with_file_name(format!(
        ".{}.part",
        path.file_name().unwrap_or_default().to_string_lossy()
    ));
    let attempt = || {
        let mut file = BufWriter::new(File::create(&draft).or_else(|_| {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            File::create(&draft)
        })?);
        write(&mut file)?;
        drop(file.into_inner()?);
        fs::rename(&draft, path)
    };
    attempt()
        .inspect_err(|_| _ = fs::remove_file(&draft))
        .cannot(|| format!("write {}", path.display()))
}
