//! Dropping the replays of versions that no longer play in a ladder. Their results stay.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use super::entries::Entries;
use super::folder;
use super::ids::{BotId, MatchId, VersionId};
use super::store::Store;
use crate::contest::database::json_column;
use crate::support::text::Result;

/// Keeps, for each entrant in `room`, the newest replays of their superseded versions that fit in so many bytes. Says
/// whether it dropped any.
pub(in crate::contest) fn drop_replays(
    dir: &Path,
    store: &Store,
    room: &BTreeMap<u32, u64>,
) -> Result<bool> {
    let owners = owners_of_superseded_versions(store)?;
    if owners.is_empty() {
        return Ok(false);
    }
    let mut room = room.clone();
    let mut dropped: Vec<MatchId> = Vec::new();
    let newest_first = "SELECT number, versions, replay_bytes FROM matches WHERE replay_bytes > 0 ORDER BY number DESC";
    store.rows(newest_first, [], |row| {
        let bytes = row.get::<_, i64>(2)?.cast_unsigned();
        let versions: Vec<VersionId> = json_column(row, 1)?;
        let mut fits = true;
        for owner in versions.iter().filter_map(|version| owners.get(version)) {
            let Some(left) = room.get_mut(owner) else {
                continue;
            };
            fits &= bytes <= *left;
            *left = left.saturating_sub(bytes);
        }
        if !fits {
            dropped.push(row.get(0)?);
        }
        Ok(())
    })?;
    if dropped.is_empty() {
        return Ok(false);
    }
    // The database goes first, so that it never counts on a replay that is gone.
    store.transaction(|| {
        store.set_fact("finished", &false)?;
        for &number in &dropped {
            store.set_replay_bytes(number, 0)?;
        }
        Ok(())
    })?;
    for number in dropped {
        for path in [
            folder::replay_path,
            folder::first_attempt_path,
            folder::playback_path,
        ] {
            let _ = fs::remove_file(path(dir, number));
        }
    }
    Ok(true)
}

/// The entrant of each version whose place another version of the same bot has taken.
fn owners_of_superseded_versions(store: &Store) -> Result<HashMap<VersionId, u32>> {
    let field: Entries = store.fact("field")?.unwrap_or_default();
    let playing: HashMap<BotId, VersionId> = field
        .entries
        .iter()
        .map(|entry| (entry.bot, entry.version))
        .collect();
    let query = "SELECT versions.id, bot, entrant FROM versions JOIN bots ON bots.id = bot WHERE entrant IS NOT NULL";
    let mut owners = HashMap::new();
    for (version, bot, entrant) in
        store.rows::<(VersionId, BotId, u32)>(query, [], |row| row.try_into())?
    {
        if playing.get(&bot).is_some_and(|&playing| playing != version) {
            owners.insert(version, entrant);
        }
    }
    Ok(owners)
}
