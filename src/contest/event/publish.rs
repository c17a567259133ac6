//! Writing a tournament's reports, and sealing them.

use std::fs;
use std::path::Path;

use super::folder::{PLAYBACKS, SITE, STANDINGS};
use super::progress::Progress;
use super::recorder;
use super::report::{Report, Sources};
use super::seal::{self, Seal};
use super::store::Store;
use crate::support::text::Result;

/// Writes the site's pages into a tournament's folder, and whatever playbacks it lacks, on so many threads.
pub(crate) type SiteWriter = fn(&Report, Sources<'_>, &Path, usize, &dyn Progress) -> Result<()>;

pub(crate) struct Published {
    pub(crate) report: Report,
    /// The hash to announce.
    pub(crate) seal: String,
    /// The number of matches that the schedule is still waiting for.
    pub(crate) due: usize,
}

/// Writes the reports and the site, unless they are as the last run sealed them.
pub(in crate::contest) fn publish(
    dir: &Path,
    store: &Store,
    sources: Sources<'_>,
    site: SiteWriter,
    jobs: usize,
    progress: &dyn Progress,
) -> Result<Published> {
    let record = store.record_hash()?;
    let state = || format!("{record} {} {}", seal::mtime_fingerprint(dir), publisher());
    let kept = || serde_json::from_slice(&fs::read(dir.join(STANDINGS)).ok()?).ok();
    let is_untouched = store.fact("published")? == Some(state());
    let (report, seal) = match is_untouched.then(kept).flatten().zip(store.fact("seal")?) {
        Some(as_it_was) => as_it_was,
        None => {
            // The site keeps the playbacks that it finds, so one that is not as it was sealed must go.
            Seal::read(dir)
                .unwrap_or_default()
                .remove_unsealed(dir, &format!("{SITE}/{PLAYBACKS}"))?;
            recorder::recover_usage(dir, store)?;
            let mut report = Report::new(sources, store)?;
            report.publish(sources, store, dir)?;
            site(&report, sources, dir, jobs, progress)?;
            let seal = Seal::take(dir, record.clone())?;
            seal.write(dir)?;
            store.set_fact("seal", &seal.hash())?;
            store.set_fact("published", &state())?;
            (report, seal.hash())
        }
    };
    let due = sources.course.due.len();
    store.set_fact("finished", &(due == 0))?;
    Ok(Published { report, seal, due })
}

/// Tells this build of scriptbot from any other, whose reports may differ though its version is the same.
fn publisher() -> String {
    let binary = std::env::current_exe().and_then(fs::metadata).ok();
    format!(
        "{} {:?}",
        env!("CARGO_PKG_VERSION"),
        binary.map(|about| (about.len(), about.modified().ok()))
    )
}
