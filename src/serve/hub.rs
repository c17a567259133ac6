//! What the server's threads share.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;

use super::ServeOptions;
use super::board::LiveBoard;
use super::ledger::{Ledger, Upload, now};
use super::url::PublicUrl;
use crate::batch::Arena;
use crate::interrupt::CancelToken;
use crate::pool::lock;
use crate::spec::BotSpec;
use crate::text::{Error, Result};

/// How often a thread that has nothing to do looks for work.
const TICK: Duration = Duration::from_millis(50);
/// How long a thread waits after the machine has failed it.
const RETRY: Duration = Duration::from_secs(3);
const MOST_NOTES: usize = 40;

pub(super) struct Hub {
    pub(super) options: ServeOptions,
    pub(super) arena: Arena,
    pub(super) house: Vec<(String, BotSpec)>,
    pub(super) url: PublicUrl,
    pub(super) stop: CancelToken,
    ledger: Mutex<Ledger>,
    is_paused: AtomicBool,
    is_closed: AtomicBool,
    /// Rises when the matches to be played may have changed.
    pub(super) changes: Counter,
    /// Rises when the standings may have changed.
    pub(super) results: Counter,
    /// Rises when there may be something to check or to practise.
    pub(super) wishes: Counter,
    pub(super) activity: Mutex<Activity>,
    /// What is being checked or played for each entrant.
    pub(super) busy: Mutex<BTreeMap<u32, Errand>>,
    pub(super) last_served: Mutex<BTreeMap<u32, Instant>>,
    /// When each entrant went back to an earlier version.
    pub(super) switches: Mutex<BTreeMap<u32, Vec<i64>>>,
    /// The entrants from whom an upload is arriving.
    pub(super) uploading: Mutex<BTreeSet<u32>>,
    /// By [`Stage`].
    boards: [Mutex<Option<Arc<LiveBoard>>>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Ladder,
    Final,
}

#[derive(Default)]
pub(super) struct Counter(AtomicU64);

/// What the tournament is doing, for the organiser.
#[derive(Clone, Default, Serialize)]
pub(super) struct Activity {
    pub(super) doing: String,
    pub(super) done: usize,
    pub(super) total: usize,
    /// Where matches are played, as in `with 2 jobs`.
    pub(super) place: String,
    /// With their times, the latest first.
    pub(super) notes: VecDeque<(i64, String)>,
}

pub(super) struct Errand {
    /// The version that is being checked; none for a practice match.
    pub(super) version: Option<u32>,
    pub(super) until: Instant,
    pub(super) cancel: CancelToken,
}

impl Counter {
    pub(super) fn raise(&self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn get(&self) -> u64 {
        self.0.load(Ordering::SeqCst)
    }
}

impl Hub {
    pub(super) fn new(
        options: ServeOptions,
        arena: Arena,
        house: Vec<(String, BotSpec)>,
        url: PublicUrl,
        ledger: Ledger,
        stop: CancelToken,
    ) -> Result<Hub> {
        let is_set = |name| Ok::<_, Error>(AtomicBool::new(ledger.fact(name)? == Some(true)));
        Ok(Hub {
            is_paused: is_set("paused")?,
            is_closed: is_set("closed")?,
            ledger: Mutex::new(ledger),
            options,
            arena,
            house,
            url,
            stop,
            changes: Counter::default(),
            results: Counter::default(),
            wishes: Counter::default(),
            activity: Mutex::default(),
            busy: Mutex::default(),
            last_served: Mutex::default(),
            switches: Mutex::default(),
            uploading: Mutex::default(),
            boards: Default::default(),
        })
    }

    pub(super) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }

    pub(super) fn title(&self) -> &str {
        self.options.contest.tournament.title.as_deref().filter(|title| !title.is_empty()).unwrap_or("Contest")
    }

    /// The tournament's folder.
    pub(super) fn folder(&self, stage: Stage) -> PathBuf {
        if stage == Stage::Final { self.options.dir.join("final") } else { self.options.dir.clone() }
    }

    pub(super) fn upload_path(&self, upload: &Upload) -> PathBuf {
        self.options.dir.join(format!("uploads/{}/{}", upload.member, upload.version)).join(&upload.file)
    }

    pub(super) fn practice_path(&self, id: u32) -> PathBuf {
        self.options.dir.join(format!("practice/{id}.jsonl.gz"))
    }

    pub(super) fn board(&self, stage: Stage) -> Option<Arc<LiveBoard>> {
        lock(&self.boards[stage as usize]).clone()
    }

    /// The final's board, if it has begun, or else the ladder's.
    pub(super) fn latest_board(&self) -> Option<Arc<LiveBoard>> {
        self.board(Stage::Final).or_else(|| self.board(Stage::Ladder))
    }

    pub(super) fn set_board(&self, stage: Stage, board: LiveBoard) {
        *lock(&self.boards[stage as usize]) = Some(Arc::new(board));
    }

    pub(super) fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::SeqCst)
    }

    pub(super) fn pause(&self, is_paused: bool) -> Result<()> {
        self.ledger().set_fact("paused", &is_paused)?;
        self.is_paused.store(is_paused, Ordering::SeqCst);
        self.note(if is_paused { "Play is paused." } else { "Play goes on." });
        self.changes.raise();
        self.results.raise();
        Ok(())
    }

    pub(super) fn is_closed(&self) -> bool {
        let deadline = self.options.contest.tournament.deadline.as_ref();
        self.is_closed.load(Ordering::SeqCst) || deadline.is_some_and(|it| it.is_missed_at(SystemTime::now()))
    }

    pub(super) fn close(&self) -> Result<()> {
        // An upload is entered under the same lock, so none slips in behind.
        let ledger = self.ledger();
        ledger.set_fact("closed", &true)?;
        self.is_closed.store(true, Ordering::SeqCst);
        self.note("The contest is closed.");
        self.changes.raise();
        self.results.raise();
        Ok(())
    }

    /// Tells the organiser, on their page and in the log.
    pub(super) fn note(&self, note: &str) {
        let notes = &mut lock(&self.activity).notes;
        if notes.front().is_none_or(|(_, last)| last != note) {
            (self.options.log)(note);
            notes.push_front((now(), note.to_owned()));
            notes.truncate(MOST_NOTES);
        }
    }

    /// Waits until `is_over`, or for `longest`. False if the server is stopping.
    pub(super) fn wait(&self, longest: Duration, is_over: impl Fn() -> bool) -> bool {
        let began = Instant::now();
        while !self.stop.is_cancelled() && !is_over() && began.elapsed() < longest {
            std::thread::sleep(TICK);
        }
        !self.stop.is_cancelled()
    }

    /// Notes a failure of the machine, and lets some time pass before the work is tried again.
    pub(super) fn recover_from(&self, error: &Error) {
        if !self.stop.is_cancelled() {
            self.note(&error.plain());
            self.wait(RETRY, || false);
        }
    }

    /// Closes the contest at its deadline, and ends the errands that last too long.
    pub(super) fn keep_watch(&self) {
        while self.wait(2 * TICK, || false) {
            lock(&self.busy).values().filter(|it| it.until < Instant::now()).for_each(|it| it.cancel.cancel());
            if self.is_closed() && !self.is_closed.load(Ordering::SeqCst) {
                self.close().unwrap_or_else(|error| self.recover_from(&error));
            }
        }
        lock(&self.busy).values().for_each(|errand| errand.cancel.cancel());
    }
}
