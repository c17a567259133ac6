//! Who plays whom, where and in which seat: the league, the series and the bracket.

pub(super) mod bracket;
pub(super) mod focus;
pub(super) mod league;
mod seating;
pub(super) mod series;

use self::series::Series;
use super::played::Played;
use crate::batch::Fixture;

/// Deals a tournament's matches, one stage after another.
pub(super) trait Schedule: Send + Sync {
    /// The next fixtures, given the `results` of the last ones in their order. None, when the tournament is over.
    fn next(&mut self, results: &[Played]) -> Vec<Fixture>;

    /// The series of each stage that has ended. A league has none.
    fn stages(&self) -> &[Vec<Series>] {
        &[]
    }
}

/// Follows `schedule` to its end with made-up results.
#[cfg(test)]
pub(super) fn play_out(schedule: &mut dyn Schedule, mut play: impl FnMut(Fixture) -> Played) -> Vec<Played> {
    let mut all = Vec::new();
    let mut due = schedule.next(&[]);
    while !due.is_empty() {
        let results: Vec<Played> = due.into_iter().map(&mut play).collect();
        due = schedule.next(&results);
        all.extend(results);
    }
    all
}
