//! What is kept between runs: builds, unpacked archives and starters, and hashes. All of it can be deleted between runs.

use std::env;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::Dir;
use sha2::{Digest, Sha256};

use crate::sandbox::remove;
use crate::text::{Error, IoContext, Result};

static ROOT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let usual = named("XDG_CACHE_HOME").or(named("LOCALAPPDATA")).or_else(|| Some(env::home_dir()?.join(".cache")));
    let usable = |root: PathBuf| {
        fs::create_dir_all(&root).and_then(|()| tempfile::tempfile_in(&root)).and_then(|_| root.canonicalize()).ok()
    };
    usual.and_then(|folder| usable(folder.join("scriptbot"))).or_else(|| usable(homeless()?))
});

/// A folder for a user with no home, unless somebody else has made it first.
#[cfg(unix)]
fn homeless() -> Option<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    let user = rustix::process::geteuid().as_raw();
    let folder = env::temp_dir().join(format!("scriptbot-cache-{user}"));
    let _ = fs::DirBuilder::new().mode(0o700).create(&folder);
    folder.symlink_metadata().is_ok_and(|about| about.is_dir() && about.uid() == user).then_some(folder)
}

#[cfg(not(unix))]
fn homeless() -> Option<PathBuf> {
    None
}

pub(crate) fn root() -> Result<&'static Path> {
    ROOT.as_deref().ok_or_else(|| {
        Error::host("there is no folder to keep builds in").help("set XDG_CACHE_HOME to a folder that you can write to")
    })
}

/// The folder on `shelf` for `key`. If there is none, `fill` makes it; it appears whole or not at all.
pub(super) fn folder(shelf: &str, key: &[u8], fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let shelf = root()?.join(shelf);
    let folder = shelf.join(digest(key));
    if folder.is_dir() {
        return Ok(folder);
    }
    let writing = || format!("write to {}", shelf.display());
    let draft = fs::create_dir_all(&shelf).and_then(|()| tempfile::tempdir_in(&shelf)).cannot(writing)?.keep();
    let made = fill(&draft).and_then(|()| match fs::rename(&draft, &folder) {
        // Another process made it meanwhile.
        Err(_) if folder.is_dir() => Ok(()),
        moved => moved.cannot(writing),
    });
    let _ = remove(&draft);
    made.map(|()| folder)
}

/// The folder on `shelf` that holds files embedded in the binary, under the paths that they have there.
pub(super) fn embedded(shelf: &str, files: &Dir<'_>) -> Result<PathBuf> {
    fn describe(folder: &Dir<'_>, key: &mut Vec<u8>) {
        for file in folder.files() {
            key.extend(format!("{:?} {}", file.path(), file.contents().len()).as_bytes().iter().chain(file.contents()));
        }
        folder.dirs().for_each(|inner| describe(inner, key));
    }
    let mut key = Vec::new();
    describe(files, &mut key);
    folder(shelf, &key, |to| {
        fs::create_dir_all(to.join(files.path()))
            .and_then(|()| files.extract(to))
            .cannot(|| format!("unpack the {shelf}"))
    })
}

/// What `work` gave for `subject` the last time, if its `state` was the same then.
pub(super) fn remember(subject: &str, state: &str, work: impl FnOnce() -> Result<String>) -> Result<String> {
    let Ok(shelf) = root().map(|root| root.join("hashes")) else { return work() };
    let (file, state) = (shelf.join(digest(subject.as_bytes())), digest(state.as_bytes()));
    if let Some(value) = fs::read_to_string(&file).ok().as_ref().and_then(|text| text.strip_prefix(&state))
        && let Some(value) = value.strip_suffix('\n')
    {
        return Ok(value.to_owned());
    }
    let value = work()?;
    // If this fails, the work is only done again.
    let _ = fs::create_dir_all(&shelf).and_then(|()| {
        let mut draft = tempfile::NamedTempFile::new_in(&shelf)?;
        writeln!(draft, "{state}{value}")?;
        Ok(draft.persist(file)?)
    });
    Ok(value)
}

fn digest(key: &[u8]) -> String {
    hex::encode(&Sha256::digest(key)[..16])
}
