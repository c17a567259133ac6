//! Keeping finished matches. A replay reaches the disk before the database has its result, so that no power cut leaves a
//! result without its replay.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::folder;
use super::ids::MatchId;
use super::played::Finish;
use super::store::{MatchRow, Store};
use crate::engine::game::MatchSpec;
use crate::engine::referee::{Outcome, Usage};
use crate::engine::replay::Replay;
use crate::runner::batch::Attempts;
use crate::support::files;
use crate::support::pool::lock;
use crate::support::text::Result;

/// Waiting for the disk is slow, so results are stored together this often.
const INTERVAL: Duration = Duration::from_millis(500);

/// Writes the replays of finished matches at once, and stores their results in batches.
pub(in crate::contest) struct Recorder {
    dir: PathBuf,
    waiting: Mutex<Vec<MatchRow>>,
    /// When the results that are waiting are to be stored.
    due: Mutex<Instant>,
}

impl Recorder {
    pub(in crate::contest) fn new(dir: &Path) -> Recorder {
        Recorder {
            dir: dir.to_owned(),
            waiting: Mutex::default(),
            due: Mutex::new(Instant::now()),
        }
    }

    /// Writes the replays of match `number`. Its result waits for the next flush.
    pub(in crate::contest) fn record(
        &self,
        number: MatchId,
        spec: &MatchSpec,
        attempts: &Attempts<Vec<u8>>,
    ) -> Result<()> {
        let first_attempt = folder::first_attempt_path(&self.dir, number);
        match &attempts.first {
            Some(replay) => files::put(&first_attempt, replay)?,
            None if first_attempt.exists() => files::remove(&first_attempt)?,
            None => {}
        }
        files::put(&folder::replay_path(&self.dir, number), &attempts.last)?;
        self.queue_result(number, spec, &attempts.outcome, attempts.last.len() as u64);
        Ok(())
    }

    /// Records match `number` from its replay, if a run that was killed has left a whole one.
    pub(in crate::contest) fn recover(
        &self,
        number: MatchId,
        spec: impl FnOnce() -> Result<MatchSpec>,
    ) -> Result<bool> {
        let path = folder::replay_path(&self.dir, number);
        let Ok(metadata) = fs::metadata(&path) else {
            return Ok(false);
        };
        let spec = spec()?;
        let Ok(outcome) =
            Replay::open(&path).and_then(|mut replay| replay.verify_as(&spec.outline()))
        else {
            return Ok(false);
        };
        self.queue_result(number, &spec, &outcome, metadata.len());
        Ok(true)
    }

    /// Adds the result of match `number` to those that wait for the next flush.
    fn queue_result(
        &self,
        number: MatchId,
        spec: &MatchSpec,
        outcome: &Outcome,
        replay_bytes: u64,
    ) {
        let first_faults = spec
            .players
            .iter()
            .map(|player| outcome.describe_first_fault(player.id, &spec.ruleset))
            .collect();
        let second_attempt = folder::first_attempt_path(&self.dir, number).exists();
        let usage = usage_by_seat(spec, outcome);
        let row = MatchRow {
            number,
            finish: Finish::of(outcome),
            first_faults,
            usage,
            replay_bytes,
            second_attempt,
        };
        lock(&self.waiting).push(row);
    }

    /// When the next flush is due, if any result is waiting for it.
    pub(in crate::contest) fn next_flush(&self) -> Option<Instant> {
        if lock(&self.waiting).is_empty() {
            None
        } else {
            Some(*lock(&self.due))
        }
    }

    pub(in crate::contest) fn flush_if_due(&self, store: &Mutex<Store>) -> Result<()> {
        if self.next_flush().is_some_and(|due| due <= Instant::now()) {
            self.flush(store)
        } else {
            Ok(())
        }
    }

    /// Stores the results that are waiting.
    pub(in crate::contest) fn flush(&self, store: &Mutex<Store>) -> Result<()> {
        let waiting = std::mem::take(&mut *lock(&self.waiting));
        if waiting.is_empty() {
            return Ok(());
        }
        *lock(&self.due) = Instant::now() + INTERVAL;
        folder::sync(&self.dir, waiting.iter().map(|row| row.number))?;
        lock(store).store_results(&waiting)
    }
}

fn usage_by_seat(spec: &MatchSpec, outcome: &Outcome) -> Vec<Option<Usage>> {
    let mut by_seat = Vec::new();
    for player in &spec.players {
        let found = outcome.usage.iter().find(|(id, _)| *id == player.id);
        by_seat.push(found.map(|&(_, usage)| usage));
    }
    by_seat
}

/// Reads the usage of the matches that an earlier release played from their replays. One that is lost has none.
pub(in crate::contest) fn recover_usage(dir: &Path, store: &Store) -> Result<()> {
    store.fill_usage(|number| usage_in_replay(dir, number).unwrap_or_default())
}

fn usage_in_replay(dir: &Path, number: MatchId) -> Result<Vec<Option<Usage>>> {
    let mut replay = Replay::open(folder::replay_path(dir, number))?;
    let outcome = replay.verify()?;
    Ok(usage_by_seat(&replay.header().spec, &outcome))
}
