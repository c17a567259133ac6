//! The series: one group plays a free-for-all on each map, and most wins takes it.

use std::cmp::Reverse;

use serde::Serialize;

use super::seating::Seating;
use crate::batch::Fixture;
use crate::rng;
use crate::tournament::ids::MatchId;
use crate::tournament::played::Played;

/// The most extra matches under the tournament's rules, and then again under the tie-break rules. Careful bots can
/// tie for ever.
pub(crate) const EXTRA_MATCHES: usize = 6;

/// What all the series of a tournament have in common.
pub(crate) struct SeriesTerms {
    /// The name of each bot. Seeds follow from names, so a group that is drawn again needs no new match.
    pub(crate) names: Vec<String>,
    /// For each bot, whether it may not go on.
    pub(crate) disqualified: Vec<bool>,
    pub(crate) maps: usize,
    /// How many maps the tie-break rules have.
    pub(crate) tie_maps: usize,
    /// The matches before any tie-break.
    pub(crate) games: usize,
    pub(crate) seed: u64,
}

/// The step of the ladder that settled a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Decision {
    Bye,
    Wins,
    ExtraMatches,
    TieBreakRules,
    Damage,
    OrderOfEntry,
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// The winner, then the others by wins, damage dealt and order of entry.
    pub(crate) lines: Vec<SeriesScore>,
    pub(crate) decision: Decision,
    /// Whether the winner has taken the place of a disqualified one.
    pub(crate) is_inherited: bool,
    /// The numbers of its matches.
    pub(crate) matches: Vec<MatchId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeriesScore {
    pub(crate) bot: usize,
    pub(crate) wins: u32,
    /// Those of its wins that came in extra matches.
    pub(crate) extra_wins: u32,
    pub(crate) dealt: u64,
    /// Whether it shared the lead when the extra matches began.
    pub(crate) was_tied: bool,
    /// Whether it can still take the series.
    contender: bool,
}

impl SeriesTerms {
    /// The matches that `series` needs next: all the first ones at once, and then one at a time while it is tied.
    pub(super) fn next(&self, series: &Series, seating: &mut Seating) -> Vec<Fixture> {
        let group: Vec<usize> = series.lines.iter().map(|line| line.bot).collect();
        let done = series.matches.len();
        let end = if series.tied() { (done + 1).max(self.games).min(self.games + 2 * EXTRA_MATCHES) } else { done };
        (done..end).map(|nth| self.fixture(&group, nth, seating)).collect()
    }

    fn fixture(&self, group: &[usize], nth: usize, seating: &mut Seating) -> Fixture {
        let names: Vec<&str> = group.iter().map(|&bot| self.names[bot].as_str()).collect();
        let seed = rng::derive(self.seed, &format!("series {nth}\n{}", names.join("\n")));
        let sudden_death = nth >= self.games + EXTRA_MATCHES;
        let map = nth % if sudden_death { self.tie_maps } else { self.maps };
        let fixture = Fixture { sudden_death, ..seating.deal(group, map, seed) };
        seating.note(&fixture);
        fixture
    }
}

impl Series {
    pub(super) fn of(bots: &[usize]) -> Series {
        let score = |&bot| SeriesScore { bot, contender: true, ..SeriesScore::default() };
        Series {
            lines: bots.iter().map(score).collect(),
            decision: Decision::Bye,
            is_inherited: false,
            matches: Vec::new(),
        }
    }

    pub(crate) fn winner(&self) -> usize {
        self.lines[0].bot
    }

    fn tied(&self) -> bool {
        self.lines.iter().filter(|line| line.contender).count() > 1
    }

    /// Counts a match. After the first `games` the whole group plays on, but only those tied for the lead can win.
    pub(super) fn count(&mut self, played: &Played, games: usize) {
        self.matches.push(played.number);
        let is_extra = self.matches.len() > games;
        self.lines.iter_mut().for_each(|line| line.was_tied |= is_extra && line.contender);
        for line in self.lines.iter_mut().filter(|_| !played.is_void) {
            let has_won = played.winner() == Some(line.bot);
            line.wins += u32::from(has_won);
            line.extra_wins += u32::from(has_won && is_extra);
            line.dealt += played.seats().find(|&(bot, _)| bot == line.bot).map_or(0, |(_, score)| score.dealt.into());
        }
        match self.matches.len().checked_sub(games) {
            None => {}
            Some(0) => self.narrow(Decision::Wins, |line| line.wins),
            Some(..=EXTRA_MATCHES) => self.narrow(Decision::ExtraMatches, |line| line.wins),
            Some(_) => self.narrow(Decision::TieBreakRules, |line| line.wins),
        }
    }

    /// Keeps the contenders with the most of `merit`.
    fn narrow<M: Ord>(&mut self, step: Decision, merit: impl Fn(&SeriesScore) -> M) {
        if self.tied() {
            let best = self.lines.iter().filter(|line| line.contender).map(&merit).max();
            self.lines.iter_mut().for_each(|line| line.contender &= Some(merit(line)) == best);
            self.decision = step;
        }
    }

    pub(super) fn settled(mut self, disqualified: &[bool]) -> Series {
        self.narrow(Decision::Damage, |line| line.dealt);
        self.narrow(Decision::OrderOfEntry, |line| Reverse(line.bot));
        self.lines.sort_by_key(|line| (Reverse((line.contender, line.wins, line.dealt)), line.bot));
        self.is_inherited = disqualified[self.winner()] && self.lines.iter().any(|line| !disqualified[line.bot]);
        self.lines.sort_by_key(|line| disqualified[line.bot]);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::played::simulated::finished;
    use crate::tournament::schedule::bracket::Bracket;
    use crate::tournament::schedule::{Schedule, play_out};

    /// A series of three bots in which match n is won by `winners[n]`; `-` and all further matches are tied.
    /// Bot `bruiser` deals 1 damage in each.
    fn series(winners: &str, bruiser: Option<usize>) -> (usize, Decision, Vec<Played>) {
        let mut winners = winners.chars().map(|winner| winner.to_digit(10).map(|bot| bot as usize));
        let play = |fixture: Fixture| {
            let winner = winners.next().flatten();
            let places: Vec<u32> =
                fixture.bots.iter().map(|&bot| 1 + u32::from(winner.is_some_and(|w| w != bot))).collect();
            let mut played = finished(fixture, &places);
            for (score, &bot) in played.finish.scores.iter_mut().zip(&played.fixture.bots) {
                score.dealt = u32::from(bruiser == Some(bot));
            }
            played
        };
        let terms = SeriesTerms {
            names: ["a", "b", "c"].map(String::from).into(),
            disqualified: vec![false; 3],
            maps: 3,
            tie_maps: 3,
            games: 3,
            seed: 1,
        };
        let mut bracket = Bracket::new(terms, 3);
        let all = play_out(&mut bracket, play);
        let series = &bracket.stages()[0][0];
        (series.winner(), series.decision, all)
    }

    #[test]
    fn most_wins_takes_a_series_of_one_match_on_each_map() {
        let (winner, decision, matches) = series("121", None);
        assert_eq!((winner, decision), (1, Decision::Wins));
        assert_eq!(matches.iter().map(|played| played.fixture.map).collect::<Vec<_>>(), [0, 1, 2]);
    }

    #[test]
    fn only_a_bot_that_was_tied_for_the_lead_can_take_the_extra_matches() {
        let (winner, decision, matches) = series("12-0002", None);
        assert_eq!((winner, decision, matches.len()), (2, Decision::ExtraMatches, 7));
    }

    #[test]
    fn the_tie_break_rules_follow_six_extra_matches() {
        let (winner, decision, matches) = series("----------2", None);
        assert_eq!((winner, decision), (2, Decision::TieBreakRules));
        assert_eq!(matches.iter().position(|played| played.fixture.sudden_death), Some(9));
    }

    #[test]
    fn endless_ties_go_to_damage_and_then_to_the_order_of_entry() {
        let (winner, decision, matches) = series("", Some(1));
        assert_eq!((winner, decision, matches.len()), (1, Decision::Damage, 15));
        let (winner, decision, _) = series("", None);
        assert_eq!((winner, decision), (0, Decision::OrderOfEntry));
    }
}
