//! Cooldowns and immunities, which run for a number of a creature's own turns.

use super::creature::Creature;
use crate::engine::ruleset::{Ability, Ref, Status};

/// Counts a creature's turns, and keeps its cooldowns and immunities.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Clock {
    /// How many of its turns have begun.
    pub(super) begun: u32,
    /// How many of its turns have ended.
    ended: u32,
    /// Each running cooldown or immunity, with the last turn that it covers.
    waits: Vec<(Timer, u32)>,
}

/// Something that lasts for a number of a creature's turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timer {
    /// The ability cannot be used again yet.
    Cooldown(Ref<Ability>),
    /// The status cannot be given again yet.
    Immunity(Ref<Status>),
}

impl Clock {
    /// Makes `wait` cover what is left of the present turn, and `turns` more.
    pub(super) fn start(&mut self, wait: Timer, turns: u32) {
        let until = self.begun + turns;
        match self.waits.iter_mut().find(|(running, _)| *running == wait) {
            Some((_, later)) => *later = until.max(*later),
            None if until > self.ended => self.waits.push((wait, until)),
            None => {}
        }
    }

    pub(super) fn stop(&mut self, wait: Timer) {
        self.waits.retain(|(running, _)| *running != wait);
    }

    /// Counts the end of a turn, and forgets the waits that have run out.
    pub(super) fn end_turn(&mut self) {
        self.ended = self.begun;
        self.waits.retain(|&(_, until)| until > self.ended);
    }
}

impl Creature {
    /// Its cooldowns and immunities, each with the number of its turns that have to end first.
    pub(crate) fn timers(&self) -> impl Iterator<Item = (Timer, u32)> {
        self.clock
            .waits
            .iter()
            .map(|&(wait, until)| (wait, until - self.clock.ended))
    }

    /// The turns that have to end before `wait` does; 0 if it is not running.
    pub(crate) fn turns_left(&self, wait: Timer) -> u32 {
        self.timers()
            .find(|&(running, _)| running == wait)
            .map_or(0, |(_, turns)| turns)
    }
}
