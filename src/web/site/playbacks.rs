//! The one viewer of a site, and the file that it opens for each match.

use std::fs;
use std::path::Path;

use crate::contest::event::folder::{self, PLAYBACKS, SITE};
use crate::contest::event::{MatchId, Played, Progress, Task};
use crate::engine::replay::{Audience, Replay, public, redacted};
use crate::sandbox;
use crate::support::files;
use crate::support::pool;
use crate::support::text::{IoContext, Result};
use crate::web::viewer;

/// The link from a page of the site to match `number`.
pub(super) fn link(number: u64) -> String {
    format!("viewer.html#m={number}")
}

/// The viewer's file for a replay, as `audience` may see it. Without one, it has all that the replay has.
pub(crate) fn playback(replay: &Path, audience: Option<Audience<'_>>) -> Result<String> {
    let Some(audience) = audience else {
        return viewer::viewer_data(&mut Replay::open(replay)?);
    };
    viewer::viewer_data(&mut Replay::read(
        &replay.to_string_lossy(),
        &redacted(replay, audience)?[..],
    )?)
}

/// Makes the playbacks that `matches` lack, and removes those of matches that no longer count.
pub(super) fn publish(
    matches: &[Played],
    lost: &[MatchId],
    is_private: bool,
    dir: &Path,
    jobs: usize,
    progress: &dyn Progress,
) -> Result<()> {
    let site = dir.join(SITE);
    let playbacks = site.join(PLAYBACKS);
    for (name, text) in viewer::viewer_files() {
        let text = if is_private {
            text + "<!-- private: commands only -->\n"
        } else {
            text
        };
        if fs::read(site.join(name)).ok().as_deref() != Some(text.as_bytes()) {
            // Another release's viewer may have read other playbacks, and a public site's have standard error.
            if playbacks.exists() {
                sandbox::remove(&playbacks).cannot(|| format!("remove {}", playbacks.display()))?;
            }
            files::put(&site.join(name), text)?;
        }
    }
    let mut missing = vec![true; matches.len()];
    for file in files::inside(&playbacks).flat_map(|shelf| files::inside(&shelf)) {
        let number = file.file_name().and_then(|name| {
            name.to_str()?
                .strip_suffix(".js")?
                .parse()
                .ok()
                .map(MatchId)
        });
        match number.and_then(|number| {
            matches
                .binary_search_by_key(&number, |played| played.number)
                .ok()
        }) {
            Some(index) => {
                missing[index] = !file.symlink_metadata().is_ok_and(|about| about.len() > 0)
            }
            None => files::remove(&file)?,
        }
    }
    let missing = matches
        .iter()
        .zip(missing)
        .filter(|&(played, missing)| missing && !lost.contains(&played.number));
    let missing: Vec<MatchId> = missing.map(|(played, _)| played.number).collect();
    progress.begin(Task::Publishing, missing.len());
    pool::each(jobs, missing.into_iter(), |number| {
        let playback = playback(
            &folder::replay_path(dir, number),
            is_private.then_some(&public),
        );
        let help = "or delete it: it is restored if playing it again gives the same match";
        files::put(
            &folder::playback_path(dir, number),
            playback.map_err(|error| error.help(help))?,
        )?;
        progress.step();
        Ok(())
    })
}
