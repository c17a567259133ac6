//! How far a run of matches has got: a bar on a terminal, and a line now and then in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use crate::cli::out;
use crate::contest::event::{Notice, Progress, Task};
use crate::support::pool::lock;
use crate::support::text::{count, printable_lines};

/// The first estimate waits for so many steps and so long, and a log gets another at each `LATER`.
const FEWEST: u64 = 6;
const FIRST: Duration = Duration::from_secs(3);
const LATER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct TerminalProgress(Mutex<Option<Stretch>>);

struct Stretch {
    bar: ProgressBar,
    unit: &'static str,
    next_estimate: Instant,
}

impl Progress for TerminalProgress {
    fn notice(&self, notice: Notice<'_>) {
        let say = || out::note(printable_lines(&in_words(notice)));
        match &*lock(&self.0) {
            Some(stretch) => stretch.bar.suspend(say),
            None => say(),
        }
    }

    fn begin(&self, task: Task, total: usize) {
        let unit = match task {
            Task::Admitting => "bots built and tried",
            Task::Playing => "matches played",
            Task::Publishing => "matches put on the site",
        };
        let stretch = Stretch {
            bar: out::progress(total as u64, unit),
            unit,
            next_estimate: Instant::now() + FIRST,
        };
        *lock(&self.0) = (total > 0).then_some(stretch);
    }

    fn step(&self) {
        let mut guard = lock(&self.0);
        let Some(Stretch {
            bar,
            unit,
            next_estimate,
        }) = &mut *guard
        else {
            return;
        };
        bar.inc(1);
        let (done, total) = (bar.position(), bar.length().unwrap_or(0));
        if done >= total {
            *guard = None;
        } else if done >= FEWEST && Instant::now() >= *next_estimate {
            let left = HumanDuration(bar.elapsed().mul_f64((total - done) as f64 / done as f64));
            bar.suspend(|| out::note(format!("{done} of {total} {unit}; about {left} to go")));
            *next_estimate = Instant::now()
                + if bar.is_hidden() {
                    LATER
                } else {
                    1_000_000 * LATER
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
