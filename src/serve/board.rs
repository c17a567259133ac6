//! The standings as the pages show them. They are worked out here, now and then, so that a reader costs next to nothing.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::body::Bytes;

use super::hub::{Hub, Stage};
use crate::pool::lock;
use crate::text::{ErrorKind, Result};
use crate::tournament::{Standings, folder};

/// Of the time, the most that goes into working out the standings is one part in this many.
const SHARE: u32 = 16;
/// Results are stored within this time of a match's end.
const SOONEST: Duration = Duration::from_millis(700);
/// The most pages that are kept ready.
const MOST_KEPT: usize = 24;

pub(super) struct LiveBoard {
    pub(super) standings: Standings,
    pub(super) json: Bytes,
    pages: Mutex<HashMap<String, Bytes>>,
}

impl LiveBoard {
    fn read(hub: &Hub, stage: Stage) -> Result<LiveBoard> {
        let mut standings = Standings::read(&hub.folder(stage))?;
        // The seeds of the matches to come follow from this one.
        if stage == Stage::Ladder || standings.seal.is_none() {
            (standings.report.seed, standings.report.commitment) = (None, None);
        }
        let json = serde_json::to_vec(&standings.report).unwrap_or_default().into();
        Ok(LiveBoard { standings, json, pages: Mutex::default() })
    }

    /// The page for `key`, which `make` is asked for only once. `None` if there is no such page.
    pub(super) fn page(&self, key: &str, make: impl FnOnce() -> Option<Result<String>>) -> Result<Option<Bytes>> {
        let mut pages = lock(&self.pages);
        if let Some(page) = pages.get(key) {
            return Ok(Some(page.clone()));
        }
        let Some(page) = make().transpose()?.map(Bytes::from) else { return Ok(None) };
        if pages.len() >= MOST_KEPT {
            pages.retain(|key, _| key.starts_with("index"));
        }
        pages.insert(key.to_owned(), page.clone());
        Ok(Some(page))
    }
}

pub(super) fn keep_fresh(hub: &Hub) {
    let mut last_ratings = BTreeMap::new();
    loop {
        let (seen, began) = (hub.results.get(), Instant::now());
        match refresh(hub, &mut last_ratings) {
            Ok(()) => {
                hub.wait(SOONEST.max(SHARE * began.elapsed()), || false);
                hub.wait(Duration::MAX, || hub.results.get() != seen);
            }
            Err(error) => hub.recover_from(&error),
        }
        if hub.stop.is_cancelled() {
            return;
        }
    }
}

fn refresh(hub: &Hub, last_ratings: &mut BTreeMap<String, i32>) -> Result<()> {
    for stage in [Stage::Ladder, Stage::Final].into_iter().filter(|&stage| folder::is_tournament(&hub.folder(stage))) {
        match LiveBoard::read(hub, stage) {
            Ok(board) => {
                let noted = if stage == Stage::Ladder { note_ratings(hub, &board, last_ratings) } else { Ok(()) };
                hub.set_board(stage, board);
                noted?;
            }
            // It has no entries yet.
            Err(error) if error.kind() == ErrorKind::Check => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn note_ratings(hub: &Hub, board: &LiveBoard, last_ratings: &mut BTreeMap<String, i32>) -> Result<()> {
    let rated = board.standings.report.standings.iter().filter(|standing| standing.tally.matches > 0);
    let ratings: BTreeMap<String, i32> = rated.map(|it| (it.name.clone(), it.rating.round() as i32)).collect();
    if ratings != *last_ratings && !ratings.is_empty() {
        hub.ledger().add_to_history(&ratings)?;
        *last_ratings = ratings;
    }
    Ok(())
}
