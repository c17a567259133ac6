//! Writing a tournament's reports, and sealing them.

use std::fs;
use std::path::Path;

use super::course::Course;
use super::folder::{PLAYBACKS, SITE, STANDINGS};
use super::report::{Report, Sources};
use super::seal::Seal;
use super::store::Store;
use super::terms::{Entries, Terms};
use crate::text::{IoContext, Result};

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
    let sealed = Seal::read(dir).unwrap_or_default();
    let mut seal = Seal::take(dir, store.record_hash()?)?;
    let is_ours = store.fact::<String>("publisher")? == Some(publisher());
    let kept = || serde_json::from_slice(&fs::read(dir.join(STANDINGS)).ok()?).ok();
    let report = match (seal == sealed && is_ours && store.fact("seal")? == Some(seal.hash())).then(kept).flatten() {
        Some(report) => report,
        None => {
            // The site keeps the playbacks that it finds, so one that is not as it was sealed must go.
            let playbacks = format!("{SITE}/{PLAYBACKS}/");
            for (path, _) in
                seal.changes(&sealed).filter(|(path, how)| path.starts_with(&playbacks) && *how != "removed")
            {
                fs::remove_file(dir.join(path)).cannot(|| format!("remove {}", dir.join(path).display()))?;
            }
            let sources = Sources { terms, field: entries, course };
            let report = Report::new(sources, &store)?;
            report.publish(sources, dir)?;
            site(&report, sources)?;
            seal = Seal::take(dir, seal.record)?;
            seal.write(dir)?;
            store.set_fact("seal", &seal.hash())?;
            store.set_fact("publisher", &publisher())?;
            report
        }
    };
    store.set_fact("finished", &course.due.is_empty())?;
    store.close()?;
    Ok(Published { report, seal: seal.hash(), due: course.due.len() })
}

/// Tells this build of scriptbot from any other, whose reports may differ though its version is the same.
fn publisher() -> String {
    let binary = std::env::current_exe().and_then(fs::metadata).ok();
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), binary.map(|about| (about.len(), about.modified().ok())))
}
