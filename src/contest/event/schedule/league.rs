//! The league: as many matches as it takes for every bot to have its share, against everyone equally often.
//!
//! A plan is only ever added to. So a newcomer gets matches of its own, and what was played stays played.

use super::seating::Seating;
use crate::contest::event::rating::choose;
use crate::runner::batch::Fixture;
use crate::support::rng::{self, Dice, Stream};

/// The terms on which a league's matches are dealt.
#[derive(Clone)]
pub(crate) struct League {
    /// For each bot, the number of its camp. Two bots of one camp, such as those of one author, never meet.
    pub(crate) camps: Vec<usize>,
    pub(crate) maps: usize,
    /// The most bots in a match.
    pub(crate) seats: usize,
    /// The fewest matches for a bot.
    pub(crate) games: u32,
    pub(crate) seed: u64,
}

/// What a plan has given each bot so far.
struct PlanTally {
    games: Vec<u32>,
    meetings: Vec<Vec<u32>>,
    seating: Seating,
}

/// A bot's claim to a seat. The fields are compared in their order, and the least wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    is_wrong_kind: bool,
    games_up_to_quota: u32,
    /// How often it has met those who are already in the group.
    meetings: u32,
    games: u32,
}

impl League {
    /// How many bots play in each match.
    pub(crate) fn group_size(&self) -> usize {
        self.seats.min(
            self.camps
                .iter()
                .collect::<std::collections::BTreeSet<_>>()
                .len(),
        )
    }

    /// Whether a match that was planned for an earlier field is one that this field could have been given. The duels
    /// of the first two entries, say, stop counting when a third arrives.
    pub(crate) fn admits(&self, fixture: &Fixture, size: usize) -> bool {
        let camp = |seat: usize| self.camps[fixture.bots[seat]];
        fixture.bots.len() == size
            && (0..size).all(|seat| (0..seat).all(|other| camp(other) != camp(seat)))
    }

    /// The fewest matches that `plan` still needs.
    pub(crate) fn lacking(&self, plan: &[Fixture]) -> usize {
        let mut games = vec![0; self.camps.len()];
        for fixture in plan {
            for &bot in &fixture.bots {
                games[bot] += 1;
            }
        }
        let shortfalls = games
            .iter()
            .map(|&planned| self.games.saturating_sub(planned) as usize);
        let empty_seats: usize = shortfalls.clone().sum();
        let largest_shortfall = shortfalls.max().unwrap_or(0);
        empty_seats
            .div_ceil(self.group_size().max(1))
            .max(largest_shortfall)
    }

    /// The matches to add to `plan`.
    #[cfg(test)]
    pub(crate) fn complete(&self, plan: &[Fixture], next: u64) -> Vec<Fixture> {
        Dealer::new(self.clone(), plan, &[], next).collect()
    }
}

/// Deals the matches that a plan lacks, one at a time.
///
/// How a bot fares depends on its whole group. So those who are far behind, such as newcomers, must not be given only each
/// other, nor only the rest: groups have one, two or more of them as often as they would if all had started together.
pub(crate) struct Dealer {
    league: League,
    size: usize,
    tally: PlanTally,
    /// For each bot, whether it is one of those who are catching up.
    behind: Vec<bool>,
    /// How many groups have been dealt with none of them, with one, and so on.
    mixes: Vec<u32>,
    /// The number of the next seed, which no earlier match has had.
    next: u64,
}

impl Dealer {
    /// A dealer that adds to the plan `before`, and has already `added` some matches. `next` numbers its first
    /// seed.
    pub(crate) fn new(league: League, before: &[Fixture], added: &[Fixture], next: u64) -> Dealer {
        let bots = league.camps.len();
        let mut tally = PlanTally {
            games: vec![0; bots],
            meetings: vec![vec![0; bots]; bots],
            seating: Seating::default(),
        };
        for fixture in before {
            tally.record(fixture);
        }
        let mut dealer = Dealer {
            size: league.group_size(),
            league,
            tally,
            behind: vec![false; bots],
            mixes: Vec::new(),
            next,
        };
        dealer.find_who_is_behind();
        for fixture in added {
            dealer.record(fixture);
        }
        dealer
    }

    /// About how many matches are left to deal.
    pub(crate) fn remaining(&self) -> usize {
        let lacking: usize = (0..self.behind.len())
            .map(|bot| self.games_needed(bot) as usize)
            .sum();
        let shares = self.mix_shares();
        let each: f64 = shares
            .iter()
            .enumerate()
            .map(|(behind, share)| behind as f64 * share)
            .sum();
        (lacking as f64 / each.max(1.0)).ceil() as usize
    }

    /// How many more matches `bot` needs to have its share.
    fn games_needed(&self, bot: usize) -> u32 {
        self.league.games.saturating_sub(self.tally.games[bot])
    }

    /// Once those who were behind have caught up, marks as behind the bots that now need the most matches.
    fn find_who_is_behind(&mut self) {
        let bots = 0..self.behind.len();
        if !bots
            .clone()
            .any(|bot| self.behind[bot] && self.games_needed(bot) > 0)
        {
            let most = bots
                .clone()
                .map(|bot| self.games_needed(bot))
                .max()
                .unwrap_or(0);
            self.behind = bots.map(|bot| 2 * self.games_needed(bot) > most).collect();
            self.mixes = vec![0; self.size + 1];
        }
    }

    /// Counts a match that has been dealt.
    fn record(&mut self, fixture: &Fixture) {
        self.tally.record(fixture);
        self.mixes[fixture.bots.iter().filter(|&&bot| self.behind[bot]).count()] += 1;
        self.find_who_is_behind();
    }

    /// Of all the groups that have a bot that is behind, the share that has none of them, one, and so on.
    fn mix_shares(&self) -> Vec<f64> {
        let behind = self.behind.iter().filter(|&&behind| behind).count();
        let mut groups = vec![0.0; self.size + 1];
        for (mix, count) in groups.iter_mut().enumerate().skip(1) {
            *count = choose(behind, mix) * choose(self.behind.len() - behind, self.size - mix);
        }
        let all: f64 = groups.iter().sum();
        for count in &mut groups {
            *count /= all.max(1.0);
        }
        groups
    }

    /// The bot that most lacks matches, then one by one those that it has met least: `mix` who are behind, and then others.
    fn group(&self, mix: usize, dice: &mut Stream) -> Vec<usize> {
        let camps = &self.league.camps;
        let mut group: Vec<usize> = Vec::with_capacity(self.size);
        for seat in 0..self.size {
            let next = shuffled(camps.len(), dice)
                .filter(|&bot| group.iter().all(|&member| camps[member] != camps[bot]))
                .min_by_key(|&bot| self.priority(bot, &group, seat < mix));
            group.extend(next);
        }
        group
    }

    /// How good a claim `bot` has to the next seat of `group`, which is meant for a bot that is behind or for another.
    fn priority(&self, bot: usize, group: &[usize], wants_behind: bool) -> Priority {
        let games = self.tally.games[bot];
        Priority {
            is_wrong_kind: self.behind[bot] != wants_behind,
            games_up_to_quota: games.min(self.league.games),
            meetings: group
                .iter()
                .map(|&member| self.tally.meetings[member][bot])
                .sum(),
            games,
        }
    }

    /// How many matches the bots of `group` have had on `map`, added up.
    fn visits(&self, group: &[usize], map: usize) -> u32 {
        group
            .iter()
            .map(|&bot| self.tally.seating.visits(bot, map))
            .sum()
    }
}

impl Iterator for Dealer {
    type Item = Fixture;

    fn next(&mut self) -> Option<Fixture> {
        if !self.behind.contains(&true) {
            return None;
        }
        let shares = self.mix_shares();
        let dealt = f64::from(self.mixes.iter().sum::<u32>() + 1);
        let shortfall = |mix: usize| shares[mix] * dealt - f64::from(self.mixes[mix]);
        let mix = (1..=self.size)
            .filter(|&mix| shares[mix] > 0.0)
            .max_by(|&a, &b| shortfall(a).total_cmp(&shortfall(b)))?;
        let seed = rng::derive(self.league.seed, &format!("league {}", self.next));
        let mut dice = Stream::new(seed, "group");
        let group = self.group(mix, &mut dice);

        let map = shuffled(self.league.maps, &mut dice)
            .min_by_key(|&map| self.visits(&group, map))
            .unwrap_or(0);
        let fixture = self.tally.seating.deal(&group, map, seed);
        self.record(&fixture);
        self.next += 1;
        Some(fixture)
    }
}

impl PlanTally {
    fn record(&mut self, fixture: &Fixture) {
        self.seating.record(fixture);
        for &bot in &fixture.bots {
            self.games[bot] += 1;
            for &rival in &fixture.bots {
                self.meetings[bot][rival] += 1;
            }
        }
    }
}

/// The numbers below `count` in a drawn order, so that ties do not always go to the same one.
fn shuffled(count: usize, dice: &mut Stream) -> impl Iterator<Item = usize> + use<> {
    let mut all: Vec<usize> = (0..count).collect();
    dice.shuffle(&mut all);
    all.into_iter()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::hash::Hash;

    use super::*;

    fn league(bots: usize, games: u32) -> League {
        League {
            camps: (0..bots).collect(),
            maps: 3,
            seats: 4,
            games,
            seed: 7,
        }
    }

    /// How many different things there are, and how often the rarest and the commonest occur.
    fn spread<T: Eq + Hash>(things: impl Iterator<Item = T>) -> (usize, u32, u32) {
        let mut times = HashMap::new();
        for thing in things {
            *times.entry(thing).or_insert(0) += 1;
        }
        (
            times.len(),
            *times.values().min().unwrap(),
            *times.values().max().unwrap(),
        )
    }

    fn bots(plan: &[Fixture]) -> impl Iterator<Item = usize> {
        plan.iter().flat_map(|fixture| fixture.bots.clone())
    }

    fn pairs(plan: &[Fixture]) -> impl Iterator<Item = (usize, usize)> {
        let both = plan.iter().flat_map(|fixture| {
            fixture
                .bots
                .iter()
                .flat_map(|&a| fixture.bots.iter().map(move |&b| (a, b)))
        });
        both.filter(|(a, b)| a < b)
    }

    #[test]
    fn four_bots_go_through_all_24_seatings_on_each_map() {
        let plan = league(4, 72).complete(&[], 0);
        assert_eq!(
            spread(plan.iter().map(|fixture| (fixture.map, &fixture.bots))),
            (72, 1, 1)
        );
    }

    #[test]
    fn a_duel_plays_its_12_distinct_games_before_any_is_repeated() {
        let plan = league(2, 12).complete(&[], 0);
        assert_eq!(
            spread(
                plan.iter()
                    .map(|fixture| (fixture.map, &fixture.bots, &fixture.order))
            ),
            (12, 1, 1)
        );
    }

    #[test]
    fn forty_bots_get_equal_shares_of_opponents_maps_seats_and_turns() {
        let plan = league(40, 120).complete(&[], 0);
        assert_eq!(spread(bots(&plan)), (40, 120, 120));
        let mut seats = Vec::new();
        for fixture in &plan {
            for (seat, &bot) in fixture.bots.iter().enumerate() {
                seats.push((bot, seat, fixture.map));
            }
        }
        let turns = plan.iter().flat_map(|fixture| {
            fixture
                .order
                .iter()
                .enumerate()
                .map(|(turn, &seat)| (fixture.bots[seat], turn))
        });
        let shares = [
            ("opponents", spread(pairs(&plan)), 780, 120.0 * 3.0 / 39.0),
            (
                "maps",
                spread(seats.iter().map(|(bot, _, map)| (bot, map))),
                120,
                40.0,
            ),
            (
                "seats",
                spread(seats.iter().map(|(bot, seat, _)| (bot, seat))),
                160,
                30.0,
            ),
            ("seats on a map", spread(seats.iter()), 480, 10.0),
            ("turns", spread(turns), 160, 30.0),
        ];
        for (what, (kinds, least, most), expected, even) in shares {
            assert_eq!(kinds, expected, "{what}");
            assert!(
                even - f64::from(least) <= 3.0 && f64::from(most) - even <= 3.0,
                "{what}: {least} to {most}"
            );
        }
    }

    #[test]
    fn a_newcomer_is_in_every_added_match_and_meets_everyone() {
        let plan = league(12, 48).complete(&[], 0);
        let added = league(13, 48).complete(&plan, plan.len() as u64);
        assert_eq!(added.len(), 48);
        assert!(added.iter().all(|fixture| fixture.bots.contains(&12)));
        assert_eq!(spread(bots(&added).filter(|&bot| bot != 12)), (12, 12, 12));
        assert!(
            league(13, 48)
                .complete(&[plan, added].concat(), 999)
                .is_empty()
        );
    }

    #[test]
    fn four_newcomers_meet_the_others_as_often_as_each_other() {
        let plan = league(12, 60).complete(&[], 0);
        let added = league(16, 60).complete(&plan, plan.len() as u64);
        let (kinds, least, most) = spread(pairs(&added).filter(|&(_, later)| later >= 12));
        assert!(
            kinds == 54 && least >= 10 && most <= 14,
            "{kinds} pairs meet {least} to {most} times"
        );
    }

    #[test]
    fn four_that_join_four_come_in_every_mix_as_often_as_if_all_had_started_together() {
        let plan = league(4, 200).complete(&[], 0);
        let added = league(8, 200).complete(&plan, 200);
        for (mix, of_69) in [(1, 16), (2, 36), (3, 16), (4, 1)] {
            let groups = added
                .iter()
                .filter(|fixture| fixture.bots.iter().filter(|&&bot| bot >= 4).count() == mix)
                .count();
            assert!(
                groups.abs_diff(added.len() * of_69 / 69) <= 1,
                "{groups} groups have {mix}"
            );
        }
    }

    #[test]
    fn a_dealer_that_is_resumed_deals_what_an_unbroken_one_would() {
        let plan = league(5, 20).complete(&[], 0);
        let added = league(8, 30).complete(&plan, 100);
        for cut in [1, 17, added.len() - 1] {
            let rest: Vec<Fixture> =
                Dealer::new(league(8, 30), &plan, &added[..cut], 100 + cut as u64).collect();
            assert_eq!(rest, added[cut..]);
        }
    }

    #[test]
    fn large_groups_get_equal_shares_of_the_maps() {
        let plan = League {
            seats: 8,
            ..league(8, 30)
        }
        .complete(&[], 0);
        assert_eq!(
            spread(plan.iter().map(|fixture| (fixture.map, fixture.bots.len()))),
            (3, 10, 10)
        );
    }

    #[test]
    fn bots_of_one_camp_never_meet() {
        let league = League {
            camps: vec![0, 0, 0, 1, 1, 2],
            ..league(6, 20)
        };
        let plan = league.complete(&[], 0);
        assert!(pairs(&plan).all(|(a, b)| league.camps[a] != league.camps[b]));
        assert!(plan.iter().all(|fixture| league.admits(fixture, 3)));
        assert!(spread(bots(&plan)).1 >= 20);
    }
}
