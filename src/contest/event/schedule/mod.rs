//! Who plays whom, where and in which seat: the league, the series and the bracket.
//!
//! Start at [`Schedule`]. `focus` implements it for a league, whose matches `league` deals. `bracket` implements it for
//! a bracket and for a single `series`. `seating` and `lap` choose the seats and the turn orders.

pub(super) mod bracket;
pub(super) mod focus;
mod lap;
pub(super) mod league;
mod seating;
pub(super) mod series;

use self::series::Series;
use super::played::{Distinct, Played};
use super::rating::weights;
use crate::contest::terms::Format;
use crate::runner::batch::Fixture;

/// The usual matches for each bot of a league, which go twice through the 24 seatings of four bots.
const LEAGUE_GAMES: u32 = 48;

/// The `games` of a tournament whose organiser has set none.
pub(super) fn usual_games(format: Format) -> u32 {
    match format {
        Format::League => LEAGUE_GAMES,
        Format::Series | Format::Bracket => series::IN_LAPS,
    }
}

/// Deals a tournament's matches, one stage after another.
pub(in crate::contest) trait Schedule: Send + Sync {
    /// The next fixtures, given the `results` of the last ones in their order. None, when the tournament is over.
    fn next(&mut self, results: &[Played]) -> Vec<Fixture>;

    /// The series of each stage that has ended. A league has none.
    fn stages(&self) -> &[Vec<Series>] {
        &[]
    }

    /// How much each of `games` weighs in the ratings of a tournament that has several stages.
    fn weights(&self, games: &[Distinct]) -> Vec<f64> {
        weights::even(games)
    }
}

/// Follows `schedule` to its end with made-up results.
#[cfg(test)]
pub(super) fn play_out(
    schedule: &mut dyn Schedule,
    mut play: impl FnMut(Fixture) -> Played,
) -> Vec<Played> {
    let mut all = Vec::new();
    let mut due = schedule.next(&[]);
    while !due.is_empty() {
        let results: Vec<Played> = due.into_iter().map(&mut play).collect();
        due = schedule.next(&results);
        all.extend(results);
    }
    all
}
