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
    /// From the tournament's folder.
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
    /// The same for the cells that go after the results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) trailing_cells: Vec<(String, String)>,
}

impl GradeLine {
    /// The lines that [`keep_roster`] has kept in the tournament folder `dir`, if it has kept any.
    pub(crate) fn kept_in(dir: &Path) -> Result<Option<Vec<GradeLine>>> {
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

/// Keeps each name on the roster with its id, for the grades of later runs and rulings. It is kept with the snapshots,
/// since the database may be published.
pub(crate) fn keep_roster(dir: &Path, roster: &[GradeLine]) -> Result<()> {
    let (path, json) = (dir.join(ROSTER), serde_json::json!(roster).to_string());
    if fs::read_to_string(&path).is_ok_and(|kept| kept == json) {
        Ok(())
    } else {
        files::put(&path, json)
    }
}

/// Writes the grades, if the tournament is private or has a roster. Gives the slips, if it is private.
pub(super) fn publish(
    report: &Report,
    sources: Sources,
    store: &Store,
    dir: &Path,
) -> Result<Vec<PrivateFeedback>> {
    let is_private = sources.field.is_private;
    let roster = match GradeLine::kept_in(dir)? {
        Some(roster) => roster,
        None if is_private => Vec::new(),
        None => return Ok(Vec::new()),
    };
    let slips = slips(report, sources, store)?;
    files::put_with(&dir.join(GRADES), |file| {
        tables::grades(report, &slips, &roster, is_private, file)
    })?;
    Ok(if is_private { slips } else { Vec::new() })
}

/// One for each entry that is not built in, and each that was set aside.
fn slips(report: &Report, sources: Sources, store: &Store) -> Result<Vec<PrivateFeedback>> {
    let mut faults: Vec<Vec<FirstFault>> = report.standings.iter().map(|_| Vec::new()).collect();
    for played in &sources.course.matches {
        for (seat, (bot, score)) in played.seats().enumerate() {
            if score.faults > 0 && faults[bot].len() < MAX_FAULTS {
                faults[bot].extend(FirstFault::read(store, played.number, seat)?);
            }
        }
    }
    let standings = report
        .standings
        .iter()
        .enumerate()
        .filter(|(_, standing)| standing.sha256.is_some());
    let playing = standings.map(|(row, it)| {
        (
            &it.name,
            Some(row),
            None,
            std::mem::take(&mut faults[it.bot]),
        )
    });
    let aside = sources
        .field
        .excluded
        .iter()
        .map(|it| (&it.name, None, Some(it.reason.clone()), Vec::new()));
    let mut all: Vec<_> = playing.chain(aside).collect();
    // In an order that no result changes, so that a page stays with its entrant.
    all.sort_by_key(|(name, ..)| *name);
    let mut taken = HashSet::new();
    let slip = |(name, row, reason, faults): (&String, _, _, _)| PrivateFeedback {
        name: name.clone(),
        page: format!("{PRIVATE}/{}.html", file_name(name, &mut taken)),
        row,
        reason,
        faults,
    };
    Ok(all.into_iter().map(slip).collect())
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
    let numbered = |nth| {
        if nth == 1 {
            stem.clone()
        } else {
            format!("{stem}_{nth}")
        }
    };
    (1..)
        .map(numbered)
        .find(|name| taken.insert(name.clone()))
        .unwrap_or_default()
}
