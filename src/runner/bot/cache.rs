//! What is kept between runs: builds, unpacked archives and starters, and hashes. All of it can be deleted.

use std::env;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use crate::support::text::{Error, Result};

static ROOT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let named = |variable| {
        env::var_os(variable)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let usual = named("XDG_CACHE_HOME")
        .or(named("LOCALAPPDATA"))
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    let usable = |root: PathBuf| {
        fs::create_dir_all(&root)
            .and_then(|()| tempfile::tempfile_in(&root))
            .and_then(|_| root.canonicalize())
            .ok()
    };
    usual
        .and_then(|folder| usable(folder.join("scriptbot")))
        .or_else(|| usable(homeless()?))
});

/// A folder for a user with no home, unless somebody else has made it first.
#[cfg(unix)]
fn homeless() -> Option<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    let user = rustix::process::geteuid().as_raw();
    let folder = env::temp_dir().join(format!("scriptbot-cache-{user}"));
    let _ = fs::DirBuilder::new().mode(0o700).create(&folder);
    folder
        .symlink_metadata()
        .is_ok_and(|about| about.is_dir() && about.uid() == user)
        .then_some(folder)
}

#[cfg(not(unix))]
fn homeless() -> Option<PathBuf> {
    None
}

pub(crate) fn root() -> Result<&'static Path> {
    ROOT.as_deref().ok_or_else(|| {
        Error::host("there is no folder to keep builds in")
            .help("set XDG_CACHE_HOME to a folder that you can write to")
    })
}

/// What `work` gave for `subject` the last time, if its `state` was the same then.
pub(super) fn remember(
    subject: &str,
    state: &str,
    work: impl FnOnce() -> Result<String>,
) -> Result<String> {
    let Ok(shelf) = root().map(|root| root.join("hashes")) else {
        return work();
    };
    let (file, state) = (
        shelf.join(digest(subject.as_bytes())),
        digest(state.as_bytes()),
    );
    if let Some(value) = fs::read_to_string(&file)
        .ok()
        .as_ref()
        .and_then(|text| text.strip_prefix(&state))
        && let Some(value) = value.strip_suffix('\n')
    {
        return Ok(value.to_owned());
    }
    let value = work()?;
    // If this fails, the work is only done again.
    let _ = keep(&file, &format!("{state}{value}\n"));
    Ok(value)
}

/// Replaces `file` whole or not at all, though other processes may be doing the same.
pub(crate) fn keep(file: &Path, text: &str) -> io::Result<()> {
    let shelf = file.parent().unwrap_or(file);
    fs::create_dir_all(shelf)?;
    let mut draft = tempfile::NamedTempFile::new_in(shelf)?;
    draft.write_all(text.as_bytes())?;
    Ok(draft.persist(file).map(drop)?)
}

pub(crate) fn digest(key: &[u8]) -> String {
    hex::encode(&Sha256::digest(key)[..16])
}
