//! How far a run of matches has got: a bar on a terminal, and a line now and then in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use crate::cli::out;
use crate::contest::event::{Notice, Progress, Task};
use crate::support::pool::lock;
use crate::support::text::{count, printable_lines};

/// The first estimate of the time left waits for this many steps.
const STEPS_BEFORE_ESTIMATE: u64 = 6;
/// The first estimate also waits for this long.
const TIME_BEFORE_ESTIMATE: Duration = Duration::from_secs(3);
/// How often a log, which shows no bar, gets another estimate.
const ESTIMATE_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct TerminalProgress(Mutex<Option<RunningTask>>);

struct RunningTask {
    bar: ProgressBar,
    unit: &'static str,
    /// When the next estimate is printed. A visible bar has its own, so it gets only the first.
    next_estimate: Option<Instant>,
}

impl Progress for TerminalProgress {
    fn notice(&self, notice: Notice<'_>) {
        let say = || out::note(printable_lines(&in_words(notice)));
        match &*lock(&self.0) {
            Some(running) => running.bar.suspend(say),
            None => say(),
        }
    }

    fn begin(&self, task: Task, total: usize) {
        let unit = match task {
            Task::Admitting => "bots built and tried",
            Task::Playing => "matches played",
            Task::Publishing => "matches put on the site",
        };
        let running = RunningTask {
            bar: out::progress(total as u64, unit),
            unit,
            next_estimate: Some(Instant::now() + TIME_BEFORE_ESTIMATE),
        };
        *lock(&self.0) = if total > 0 { Some(running) } else { None };
    }

    fn step(&self) {
        let mut guard = lock(&self.0);
        let Some(RunningTask {
            bar,
            unit,
            next_estimate,
        }) = &mut *guard
        else {
            return;
        };
        bar.inc(1);
        let done = bar.position();
        let total = bar.length().unwrap_or(0);
        if done >= total {
            *guard = None;
            return;
        }
        let is_due = next_estimate.is_some_and(|due| Instant::now() >= due);
        if done >= STEPS_BEFORE_ESTIMATE && is_due {
            let left = HumanDuration(bar.elapsed().mul_f64((total - done) as f64 / done as f64));
            bar.suspend(|| out::note(format!("{done} of {total} {unit}; about {left} to go")));
            *next_estimate = if bar.is_hidden() {
                Some(Instant::now() + ESTIMATE_INTERVAL)
            } else {
                None
            };
        }
    }
}

fn in_words(notice: Notice<'_>) -> String {
    let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    match notice {
        Notice::SetAside { name, reason } => format!("{name} is set aside: {}", first_line(reason)),
        Notice::KeepsEarlierVersion { name, reason } => {
            format!("{name} plays an earlier version: {}", first_line(reason))
        }
        Notice::Joins(name) => format!("{name} joins"),
        Notice::Changed(name) => format!("{name} has changed"),
        Notice::Withdrawn(name) => {
            format!("{name} is withdrawn; its matches count again if it returns")
        }
        Notice::Starting {
            bots,
            matches,
            more_may_follow,
            place,
        } => {
            let first = if more_may_follow { " first" } else { "" };
            format!(
                "{}; {} to play{first}, {place}",
                count(bots, "bot"),
                count(matches, "match")
            )
        }
        Notice::ReplayGone {
            number,
            is_restored: true,
        } => {
            format!("the replay of match {number} was gone, and is restored")
        }
        Notice::ReplayGone { number, .. } => {
            format!("the replay of match {number} is lost; its result stands")
        }
        Notice::Remark(text) => text.to_owned(),
    }
}
