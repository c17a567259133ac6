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
    write_viewer(&site, is_private)?;
    let exists = sweep_playbacks(&site.join(PLAYBACKS), matches)?;
    let mut missing = Vec::new();
    for (played, exists) in matches.iter().zip(exists) {
        if !exists && !lost.contains(&played.number) {
            missing.push(played.number);
        }
    }

    progress.begin(Task::Publishing, missing.len());
    pool::each(jobs, missing.into_iter(), |number| {
        write_playback(dir, number, is_private)?;
        progress.step();
        Ok(())
    })
}

/// Writes the viewer if it differs from the one that is there. The playbacks go first: another release's viewer may
/// have read other ones, and a public site's have standard error.
fn write_viewer(site: &Path, is_private: bool) -> Result<()> {
    let playbacks = site.join(PLAYBACKS);
    for (name, mut text) in viewer::viewer_files() {
        if is_private {
            text += "<!-- private: commands only -->\n";
        }
        let path = site.join(name);
        if fs::read(&path).is_ok_and(|stored| stored == text.as_bytes()) {
            continue;
        }
        if playbacks.exists() {
            sandbox::remove(&playbacks).cannot(|| format!("remove {}", playbacks.display()))?;
        }
        files::put(&path, text)?;
    }
    Ok(())
}

/// Removes each file that is not the playback of one of `matches`. Returns whether each of them has its playback.
fn sweep_playbacks(playbacks: &Path, matches: &[Played]) -> Result<Vec<bool>> {
    let mut exists = vec![false; matches.len()];
    for file in files::inside(playbacks).flat_map(|folder| files::inside(&folder)) {
        match index_of_match(&file, matches) {
            Some(index) => {
                exists[index] = file.symlink_metadata().is_ok_and(|about| about.len() > 0);
            }
            None => files::remove(&file)?,
        }
    }
    Ok(exists)
}

/// Finds the match that a file such as `17.js` is the playback of.
fn index_of_match(file: &Path, matches: &[Played]) -> Option<usize> {
    let name = file.file_name()?.to_str()?;
    let number = MatchId(name.strip_suffix(".js")?.parse().ok()?);
    matches
        .binary_search_by_key(&number, |played| played.number)
        .ok()
}

fn write_playback(dir: &Path, number: MatchId, is_private: bool) -> Result<()> {
    let audience: Option<Audience<'_>> = if is_private { Some(&public) } else { None };
    let help = "or delete it: it is restored if playing it again gives the same match";
    let script =
        playback(&folder::replay_path(dir, number), audience).map_err(|error| error.help(help))?;
    files::put(&folder::playback_path(dir, number), script)
}
