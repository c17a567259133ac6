//! The file of a match's web page.

use std::fs;
use std::path::{Path, PathBuf};

use super::out;
use crate::support::text::{Error, IoContext, Result, printable};
use crate::web::viewer;

pub(super) struct Page(PathBuf);

impl Page {
    /// Checks, before the work of making it, that a page can go at `path`, and that it would not overwrite `replay`.
    pub(super) fn begin(path: &Path, replay: Option<&Path>) -> Result<Page> {
        let real = |path: &Path| {
            path.canonicalize()
                .or_else(|_| std::path::absolute(path))
                .ok()
        };
        if replay.is_some_and(|replay| real(replay) == real(path)) {
            return Err(Error::new(format!(
                "the page would overwrite the replay {}",
                path.display()
            ))
            .help("give the page a name of its own, such as match.html"));
        }
        let existed = path.symlink_metadata().is_ok();
        let probe = fs::File::options().append(true).create(true).open(path);
        let probe = probe.map(drop).and_then(|()| {
            if existed {
                Ok(())
            } else {
                fs::remove_file(path)
            }
        });
        probe.cannot(|| format!("write the page {}", path.display()))?;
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
