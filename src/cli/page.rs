//! The file of a match's web page.

use std::fs;
use std::path::{Path, PathBuf};

use super::out;
use crate::support::text::{Error, IoContext, Result, printable};
use crate::web::viewer;

/// A path at which a page can be written.
pub(super) struct Page(PathBuf);

impl Page {
    /// Checks that a page can go at `path`, and that it would not overwrite `replay`. Call it before the work of making one.
    pub(super) fn begin(path: &Path, replay: Option<&Path>) -> Result<Page> {
        if replay.is_some_and(|replay| resolved(replay) == resolved(path)) {
            let message = format!("the page would overwrite the replay {}", path.display());
            return Err(
                Error::new(message).help("give the page a name of its own, such as match.html")
            );
        }
        check_writable(path).cannot(|| format!("write the page {}", path.display()))?;
        Ok(Page(path.to_owned()))
    }

    pub(super) fn finish(self, playback: &[u8]) -> Result<()> {
        let name = self.0.to_string_lossy();
        fs::write(&self.0, viewer::page(playback)).cannot(|| format!("write the page {name}"))?;
        out::hint(format_args!(
            "Wrote {}: open it in a browser.",
            printable(&name)
        ));
        Ok(())
    }
}

/// `path` from the root, with its links resolved if it exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    path.canonicalize()
        .or_else(|_| std::path::absolute(path))
        .ok()
}

/// Opens `path` for writing, and leaves it as it was.
fn check_writable(path: &Path) -> std::io::Result<()> {
    let existed = path.symlink_metadata().is_ok();
    fs::File::options().append(true).create(true).open(path)?;
    if !existed {
        fs::remove_file(path)?;
    }
    Ok(())
}
