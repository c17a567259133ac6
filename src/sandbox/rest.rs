//! Keeps a program still between calls. If it went on computing, it would take CPU time from its rivals' turns.

use std::time::{Duration, Instant};

use super::launcher::Launcher;

/// The CPU time that a program has after its answer, to finish what it was doing.
const GRACE: Duration = Duration::from_millis(2);
/// How often a program is looked at while it is still busy.
const BUSY_TICK: Duration = Duration::from_millis(1);
/// How often a program is looked at once it is asleep or paused.
const IDLE_TICK: Duration = Duration::from_millis(40);
/// How often in a match a program may be found running while it is paused.
const MAX_ESCAPES: u32 = 3;

/// The state of a program that is running between calls.
#[derive(Default)]
pub(super) struct Rest {
    /// Whether it has been seen asleep since its answer.
    is_asleep: bool,
    /// Its CPU time since its answer, when it was paused.
    paused_at: Option<Duration>,
    /// Whether it has ever used up its grace. It is then paused even when asleep, since a timer may wake it.
    is_restless: bool,
    /// Whether its work after an answer has proved endless.
    never_settles: bool,
    /// How often it has been found computing while it was paused.
    escapes: u32,
}

impl Rest {
    /// How long the program may be left alone.
    pub(super) fn tick(&self) -> Duration {
        if self.is_asleep || self.paused_at.is_some() {
            IDLE_TICK
        } else {
            BUSY_TICK
        }
    }

    /// Pauses the program, which has just been inspected, if it is computing. Returns false if it cannot be kept still.
    pub(super) fn keep_still(&mut self, launcher: &mut impl Launcher) -> bool {
        let cpu = launcher.cpu().unwrap_or_default();
        let is_computing = cpu >= self.paused_at.unwrap_or_default() + GRACE;
        self.is_asleep = !launcher.is_runnable();
        if is_computing && self.paused_at.is_some() {
            self.escapes += 1;
        }
        self.is_restless |= is_computing;
        if is_computing || (self.is_restless && self.is_asleep && self.paused_at.is_none()) {
            launcher.pause(true);
            self.paused_at = Some(launcher.cpu().unwrap_or_default());
        }
        self.escapes <= MAX_ESCAPES
    }

    /// Lets the program go on. It first gets up to a quarter of `cpu_limit` to finish what it was doing, so that what it
    /// prints meanwhile is not taken for its next answer.
    pub(super) fn end(&mut self, launcher: &mut impl Launcher, cpu_limit: Duration) {
        self.is_asleep = false;
        if self.paused_at.take().is_none() {
            return;
        }
        launcher.pause(false);
        let began = Instant::now();
        while !self.never_settles && launcher.is_runnable() && began.elapsed() < 10 * cpu_limit {
            self.never_settles = launcher.cpu().is_none_or(|cpu| cpu > cpu_limit / 4);
            std::thread::sleep(BUSY_TICK / 10);
        }
    }
}
