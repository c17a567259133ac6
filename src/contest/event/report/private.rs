//! What only the organiser and each entrant see. None of it is sealed, since it is not to be published.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FirstFault, Report, Sources, tables};
use crate::contest::event::folder::{GRADES, PRIVATE, ROSTER};
use crate::contest::event::store::Store;
use crate::support::files;
use crate::support::text::{IoContext, Result};

/// The most matches whose faults an entrant is shown.
const MAX_FAULTS: usize = 10;

/// What one entrant is told.
#[derive(Serialize)]
pub(crate) struct PrivateFeedback {
    pub(crate) name: String,
    /// The path of the entrant's page, from the tournament's folder.
    pub(crate) page: String,
    /// Its index in the standings, unless it was set aside.
    pub(crate) row: Option<usize>,
    /// Why it was set aside, with the compiler's words.
    pub(crate) reason: Option<String>,
    /// Its first fault in each of the first matches that had one.
    pub(crate) faults: Vec<FirstFault>,
}

/// Somebody who gets a row in `grades.csv`. Folders store these as JSON, so a field that is added needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GradeLine {
    /// The name of the entry that the row is about.
    pub(crate) name: String,
    pub(crate) id: String,
    /// Why a live contest has no entry of that name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) absence: Option<Absence>,
    /// The person's own name, if the entry is a team's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) member: Option<String>,
    /// The title and the text of each of the roster's own cells that go before the results, where Canvas wants them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) leading_cells: Vec<(String, String)>,
    /// The title and the text of each of the roster's own cells that go after the results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) trailing_cells: Vec<(String, String)>,
}

impl GradeLine {
    /// Reads the roster that is stored in the tournament folder `dir`, if there is one.
    pub(crate) fn read_roster(dir: &Path) -> Result<Option<Vec<GradeLine>>> {
        let path = dir.join(ROSTER);
        if !path.exists() {
            return Ok(None);
        }
        let reading = || format!("read {}", path.display());
        let lines = serde_json::from_slice(&fs::read(&path).cannot(reading)?).cannot(reading);
        lines.map(Some).map_err(|error| {
            error.help("run the tournament again with its roster, or delete this file")
        })
    }
}

/// The `status` and `reason` of a row in `grades.csv` that has no result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Absence {
    pub(crate) status: String,
    pub(crate) reason: String,
}

/// Stores each name on the roster with its id, for the grades of later runs and rulings. It is stored beside
/// the snapshots, since the database may be published.
pub(crate) fn store_roster(dir: &Path, roster: &[GradeLine]) -> Result<()> {
    let path = dir.join(ROSTER);
    let json = serde_json::json!(roster).to_string();
    if fs::read_to_string(&path).is_ok_and(|stored| stored == json) {
        Ok(())
    } else {
        files::put(&path, json)
    }
}

/// Writes the grades, if the tournament is private or has a roster. Returns each entrant's feedback, if it is
/// private.
pub(super) fn publish(
    report: &Report,
    sources: Sources,
    store: &Store,
    dir: &Path,
) -> Result<Vec<PrivateFeedback>> {
    let is_private = sources.field.is_private;
    let roster = match GradeLine::read_roster(dir)? {
        Some(roster) => roster,
        None if is_private => Vec::new(),
        None => return Ok(Vec::new()),
    };
    let feedback = collect_feedback(report, sources, store)?;
    files::put_with(&dir.join(GRADES), |file| {
        tables::grades(report, &feedback, &roster, is_private, file)
    })?;
    Ok(if is_private { feedback } else { Vec::new() })
}

/// The feedback for each entry that is not built in, and for each that was set aside.
fn collect_feedback(
    report: &Report,
    sources: Sources,
    store: &Store,
) -> Result<Vec<PrivateFeedback>> {
    let mut faults: Vec<Vec<FirstFault>> = report.standings.iter().map(|_| Vec::new()).collect();
    for played in &sources.schedule_progress.matches {
        for (seat, (bot, score)) in played.seats().enumerate() {
            if score.faults > 0 && faults[bot].len() < MAX_FAULTS {
                faults[bot].extend(FirstFault::read(store, played.number, seat)?);
            }
        }
    }

    // The pages are named below, once the entrants are in order.
    let mut all = Vec::new();
    for (row, standing) in report.standings.iter().enumerate() {
        if standing.sha256.is_some() {
            all.push(PrivateFeedback {
                name: standing.name.clone(),
                page: String::new(),
                row: Some(row),
                reason: None,
                faults: std::mem::take(&mut faults[standing.bot]),
            });
        }
    }
    for excluded in &sources.field.excluded {
        all.push(PrivateFeedback {
            name: excluded.name.clone(),
            page: String::new(),
            row: None,
            reason: Some(excluded.reason.clone()),
            faults: Vec::new(),
        });
    }

    // No result changes this order, so a page stays with its entrant.
    all.sort_by(|a, b| a.name.cmp(&b.name));
    let mut taken = HashSet::new();
    for feedback in &mut all {
        feedback.page = format!("{PRIVATE}/{}.html", file_name(&feedback.name, &mut taken));
    }
    Ok(all)
}

/// A name for a file on any system, that is not yet `taken`.
fn file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let plain = deunicode::deunicode(name).to_lowercase();
    let words: Vec<&str> = plain
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem = if words.is_empty() {
        "entry".to_owned()
    } else {
        format!("{:.64}", words.join("-"))
    };
    let mut free_name = stem.clone();
    let mut nth = 1;
    while !taken.insert(free_name.clone()) {
        nth += 1;
        free_name = format!("{stem}_{nth}");
    }
    free_name
}
