//! The limit on the clock. Only the time that a program sleeps or computes counts, so a busy machine costs it nothing.

use std::time::{Duration, Instant};

/// The most that one look at a program stands for. A longer gap means that the machine held us up too.
const LONGEST_GAP: Duration = Duration::from_millis(20);
/// A call is given up when it has been ready to run for this many times its limit.
const PATIENCE: u32 = 20;

/// Divides the wall-clock time of one call into time asleep and time ready to run.
pub(super) struct CallClock {
    began: Instant,
    last_look: Instant,
    /// The time for which none of its threads was ready to run.
    pub(super) asleep: Duration,
    /// The time for which one of its threads was ready to run, whether it ran or waited for a CPU.
    ready: Duration,
}

impl CallClock {
    pub(super) fn start() -> CallClock {
        let now = Instant::now();
        CallClock {
            began: now,
            last_look: now,
            asleep: Duration::ZERO,
            ready: Duration::ZERO,
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// Counts the time since the last look as ready or as asleep.
    pub(super) fn look(&mut self, is_runnable: bool) {
        let now = Instant::now();
        let gap = (now - self.last_look).min(LONGEST_GAP);
        if is_runnable {
            self.ready += gap;
        } else {
            self.asleep += gap;
        }
        self.last_look = now;
    }

    /// Whether a call that has used this much `cpu` time has run out of its `limit` on the clock.
    pub(super) fn is_over(&self, cpu: Duration, limit: Duration) -> bool {
        self.has_waited_too_long(limit) || (self.asleep + cpu > limit && self.elapsed() > limit)
    }

    /// Whether the machine is to blame for the timeout. `queued` is the kernel's account of the wait for a CPU.
    pub(super) fn was_starved(&self, limit: Duration, queued: impl FnOnce() -> Duration) -> bool {
        self.has_waited_too_long(limit) && queued() > self.ready / 2
    }

    fn has_waited_too_long(&self, limit: Duration) -> bool {
        self.ready > PATIENCE * limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// The clock of a call that began two seconds ago.
    fn clock(tenths_asleep: u32, seconds_ready: u32) -> CallClock {
        CallClock {
            began: Instant::now().checked_sub(2 * SECOND).unwrap(),
            asleep: tenths_asleep * SECOND / 10,
            ready: seconds_ready * SECOND,
            ..CallClock::start()
        }
    }

    /// Whether the call is over a limit of one second, and whether the machine is to blame.
    fn verdict(clock: &CallClock, seconds_queued: u32) -> (bool, bool) {
        let is_over = clock.is_over(SECOND / 10, SECOND);
        let was_starved = clock.was_starved(SECOND, || seconds_queued * SECOND);
        (is_over, was_starved)
    }

    #[test]
    fn only_a_long_wait_that_the_kernel_bears_out_is_the_machines_fault() {
        assert_eq!(verdict(&clock(5, 19), 19), (false, false));
        assert_eq!(verdict(&clock(10, 19), 19), (true, false));
        assert_eq!(verdict(&clock(0, 21), 19), (true, true));
        assert_eq!(verdict(&clock(0, 21), 1), (true, false));
    }
}
