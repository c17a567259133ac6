//! Writing a tournament's reports, and sealing them.

use std::fs;
use std::path::Path;

use super::course::Course;
use super::folder::{PLAYBACKS, SITE, STANDINGS};
use super::recorder;
use super::report::{Report, Sources};
use super::seal::{self, Seal};
use super::store::Store;
use super::terms::{Entries, Terms};
use crate::text::Result;

/// Writes the site's pages, and whatever playbacks it lacks.
pub(crate) type SiteWriter<'a> = &'a dyn Fn(&Report, Sources<'_>) -> Result<()>;

pub(crate) struct Published {
    pub(crate) report: Report,
    /// The hash to announce.
    pub(crate) seal: String,
    /// The number of matches that the schedule is still waiting for.
    pub(crate) due: usize,
}

/// Writes the reports and the site, unless they are as the last run sealed them, and lets the database go.
pub(super) fn publish(
    dir: &Path,
    store: Store,
    terms: &Terms,
    entries: &Entries,
    course: &Course,
    site: SiteWriter<'_>,
) -> Result<Published> {
    let record = store.record_hash()?;
    let state = || format!("{record} {} {}", seal::glance(dir), publisher());
    let kept = || serde_json::from_slice(&fs::read(dir.join(STANDINGS)).ok()?).ok();
    let is_untouched = store.fact("published")? == Some(state());
    let (report, seal) = match is_untouched.then(kept).flatten().zip(store.fact("seal")?) {
        Some(as_it_was) => as_it_was,
        None => {
            // The site keeps the playbacks that it finds, so one that is not as it was sealed must go.
            Seal::read(dir).unwrap_or_default().weed(dir, &format!("{SITE}/{PLAYBACKS}"))?;
            let sources = Sources { terms, field: entries, course };
            recorder::recover_usage(dir, &store)?;
            let mut report = Report::new(sources, &store)?;
            report.publish(sources, &store, dir)?;
            site(&report, sources)?;
            let seal = Seal::take(dir, record.clone())?;
            seal.write(dir)?;
            store.set_fact("seal", &seal.hash())?;
            store.set_fact("published", &state())?;
            (report, seal.hash())
        }
    };
    store.set_fact("finished", &course.due.is_empty())?;
    store.close()?;
    Ok(Published { report, seal, due: course.due.len() })
}

/// Tells this build of scriptbot from any other, whose reports may differ though its version is the same.
fn publisher() -> String {
    let binary = std::env::current_exe().and_then(fs::metadata).ok();
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), binary.map(|about| (about.len(), about.modified().ok())))
}
