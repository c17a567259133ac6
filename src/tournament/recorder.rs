//! Keeping finished matches. A replay reaches the disk before the database has its result, so that no power cut leaves a
//! result without its replay.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::folder;
use super::ids::MatchId;
use super::played::Finish;
use super::store::{Kept, Store};
use crate::batch::Attempts;
use crate::files;
use crate::game::MatchSpec;
use crate::pool::lock;
use crate::referee::{Outcome, Usage};
use crate::replay::Replay;
use crate::text::Result;

/// Waiting for the disk is slow, so results are stored together this often.
const INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Recorder<'a> {
    dir: &'a Path,
    store: &'a Mutex<Store>,
    waiting: Mutex<Vec<Kept>>,
    due: Mutex<Instant>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(dir: &'a Path, store: &'a Mutex<Store>) -> Recorder<'a> {
        Recorder { dir, store, waiting: Mutex::default(), due: Mutex::new(Instant::now()) }
    }

    pub(super) fn record(&self, number: MatchId, spec: &MatchSpec, attempts: &Attempts<Vec<u8>>) -> Result<()> {
        let aside = folder::first_attempt_path(self.dir, number);
        match &attempts.first {
            Some(replay) => files::put(&aside, replay)?,
            None if aside.exists() => files::remove(&aside)?,
            None => {}
        }
        files::put(&folder::replay_path(self.dir, number), &attempts.last)?;
        self.note(number, spec, &attempts.outcome, attempts.last.len() as u64)
    }

    /// Records match `number` from its replay, if a run that was killed has left a whole one.
    pub(super) fn recover(&self, number: MatchId, spec: impl FnOnce() -> Result<MatchSpec>) -> Result<bool> {
        let path = folder::replay_path(self.dir, number);
        let Ok(about) = fs::metadata(&path) else { return Ok(false) };
        let spec = spec()?;
        let Ok(outcome) = Replay::open(&path).and_then(|mut it| it.verify_as(&spec.outline())) else {
            return Ok(false);
        };
        self.note(number, &spec, &outcome, about.len()).map(|()| true)
    }

    fn note(&self, number: MatchId, spec: &MatchSpec, outcome: &Outcome, replay_bytes: u64) -> Result<()> {
        let first_faults = spec.players.iter().map(|it| outcome.describe_first_fault(it.id, &spec.ruleset)).collect();
        let second_attempt = folder::first_attempt_path(self.dir, number).exists();
        let usage = usage_by_seat(spec, outcome);
        let kept = Kept { number, finish: Finish::of(outcome), first_faults, usage, replay_bytes, second_attempt };
        lock(&self.waiting).push(kept);
        let mut due = lock(&self.due);
        if *due > Instant::now() {
            return Ok(());
        }
        *due = Instant::now() + INTERVAL;
        drop(due);
        self.flush()
    }

    /// Stores the results that are waiting.
    pub(super) fn flush(&self) -> Result<()> {
        let waiting = std::mem::take(&mut *lock(&self.waiting));
        if waiting.is_empty() {
            return Ok(());
        }
        folder::sync(self.dir, waiting.iter().map(|kept| kept.number))?;
        lock(self.store).keep(&waiting)
    }
}

fn usage_by_seat(spec: &MatchSpec, outcome: &Outcome) -> Vec<Option<Usage>> {
    spec.players.iter().map(|player| outcome.usage.iter().find(|(id, _)| *id == player.id).map(|it| it.1)).collect()
}

/// Reads the usage of the matches that an earlier release played from their replays. One that is lost has none.
pub(super) fn recover_usage(dir: &Path, store: &Store) -> Result<()> {
    store.fill_usage(|number| {
        let read = |mut replay: Replay<'_>| replay.verify().map(|it| usage_by_seat(&replay.header().spec, &it));
        Replay::open(folder::replay_path(dir, number)).and_then(read).unwrap_or_default()
    })
}
