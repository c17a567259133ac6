//! What a live contest asks of an event's folder, and does to it, while no [`Event`](super::Event) has it open.

use std::path::Path;

use super::entries::{Entries, Entry};
use super::folder::{self, DATABASE};
use super::ids::MatchId;
use super::report::{self, GradeLine, Report, Sources};
use super::rulings::Ruling;
use super::schedule_progress::ScheduleProgress;
use super::seal;
use super::store::Store;
use crate::sandbox;
use crate::support::files;
use crate::support::text::{IoContext, Result};

/// The entries, rulings and seal that an event's folder has on record.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) entries: Vec<Entry>,
    pub(crate) rulings: Vec<Ruling>,
    /// The seal, if the last run finished.
    pub(crate) seal: Option<String>,
}

/// A bot in a match of a live contest.
pub(crate) struct Seat {
    /// The bot's name in the event now. A replay may have an earlier one.
    pub(crate) name: String,
    pub(crate) entrant: Option<u32>,
}

/// The record of `dir`, which is empty if that is no tournament's folder yet.
pub(crate) fn record(dir: &Path) -> Result<Record> {
    if !folder::is_tournament(dir) {
        return Ok(Record::default());
    }
    let store = Store::open_to_read(dir)?;
    let entries = store.fact::<Entries>("field")?.unwrap_or_default().entries;
    let seal = if store.is_finished()? {
        store.fact("seal")?
    } else {
        None
    };
    Ok(Record {
        entries,
        rulings: store.rulings()?,
        seal,
    })
}

/// Whether `dir` is a tournament's folder in which a match has been played.
pub(crate) fn has_results(dir: &Path) -> Result<bool> {
    Ok(folder::is_tournament(dir) && Store::open_to_read(dir)?.has_results()?)
}

pub(crate) fn has_result(dir: &Path, number: MatchId) -> Result<bool> {
    Ok(folder::is_tournament(dir) && Store::open_to_read(dir)?.has_result(number)?)
}

/// Who played match `number`, seat by seat. Nobody, if there is no such match.
pub(crate) fn seats(dir: &Path, number: MatchId) -> Result<Vec<Seat>> {
    if !folder::is_tournament(dir) {
        return Ok(Vec::new());
    }
    let query = "SELECT name, entrant FROM matches, json_each(matches.versions) AS seat
                 JOIN versions ON versions.id = seat.value JOIN bots ON bots.id = versions.bot
                 WHERE number = ? ORDER BY seat.key";
    Store::open_to_read(dir)?.rows(query, [number], |row| {
        Ok(Seat {
            name: row.get(0)?,
            entrant: row.get(1)?,
        })
    })
}

/// The names that `dir` has seen, in the order of entry.
pub(crate) fn order_of_entry(dir: &Path) -> Result<Vec<String>> {
    folder::expect_tournament(dir)?;
    Store::open_to_read(dir)?.order_of_entry()
}

/// Records the entrant of each bot, in a folder that knew its bots only by their `names`.
pub(crate) fn assign_entrants(dir: &Path, names: &[(u32, String)]) -> Result<()> {
    let _claim = folder::claim_event(dir)?;
    let store = Store::open(dir)?;
    store.transaction(|| {
        for (entrant, name) in names {
            store.execute(
                "UPDATE bots SET entrant = ? WHERE name = ?",
                rusqlite::params![entrant, name],
            )?;
        }
        Ok(())
    })?;
    store.close()
}

/// Makes `lines` the rows of the grades in `dir`. If its result is sealed, the grades are written anew; no seal covers
/// them.
pub(crate) fn regrade(dir: &Path, lines: &[GradeLine]) -> Result<()> {
    report::store_roster(dir, lines)?;
    let store = Store::open_to_read(dir)?;
    if !store.is_finished()? {
        return Ok(());
    }
    let (terms, field) = store.terms_and_entries()?;
    let schedule_progress = ScheduleProgress::read(&store, &terms, &field)?;
    let sources = Sources {
        terms: &terms,
        field: &field,
        schedule_progress: &schedule_progress,
    };
    Report::new(sources, &store)?.write_grades(sources, &store, dir)
}

/// Makes a ladder ready to be archived. If it has changed since it was sealed, it gets reports of its last
/// standings, and loses the site and the seal that are out of date.
pub(crate) fn retire_ladder(dir: &Path) -> Result<()> {
    if !folder::is_tournament(dir) {
        return Ok(());
    }
    let _claim = folder::claim_event(dir)?;
    let store = Store::open(dir)?;
    if !store.is_finished()? && store.has_results()? {
        for stale in [folder::SITE, seal::FILE]
            .into_iter()
            .chain(folder::REPORTS)
        {
            let path = dir.join(stale);
            sandbox::remove(&path).cannot(|| format!("remove {}", path.display()))?;
        }
        let (terms, field) = store.terms_and_entries()?;
        if field.entries.len() >= 2 {
            let schedule_progress = ScheduleProgress::read(&store, &terms, &field)?;
            let sources = Sources {
                terms: &terms,
                field: &field,
                schedule_progress: &schedule_progress,
            };
            Report::new(sources, &store)?.publish(sources, &store, dir)?;
        }
    }
    store.close()
}

/// Moves a tournament out of `from`, which holds other things too. After a kill, it can be called again.
pub(crate) fn move_tournament(from: &Path, to: &Path) -> Result<()> {
    files::make_folder(to)?;
    let logs = ["-wal", "-shm"].map(|ending| format!("{DATABASE}{ending}"));
    let parts = [folder::ENTRIES, folder::REPLAYS, folder::SITE, seal::FILE]
        .into_iter()
        .chain(folder::REPORTS);
    for name in parts
        .chain(logs.iter().map(String::as_str))
        .chain([DATABASE])
    {
        let path = from.join(name);
        if path.exists() {
            std::fs::rename(&path, to.join(name)).cannot(|| format!("move {}", path.display()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_database_whose_tables_are_not_made_yet_has_no_matches() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join(folder::DATABASE), "").unwrap();
        assert!(!has_result(dir.path(), MatchId(1)).unwrap());
        assert!(seats(dir.path(), MatchId(1)).unwrap().is_empty());
        assert!(record(dir.path()).unwrap().rulings.is_empty());
    }
}
