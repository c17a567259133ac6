//! The league: as many matches as it takes for every bot to have its share, against everyone equally often.
//!
//! A plan is only ever added to. So a newcomer gets matches of its own, and what was played stays played.

use super::seating::Seating;
use crate::batch::Fixture;
use crate::rng::{self, Dice, Stream};

pub(crate) struct League {
    /// For each bot, its camp. Two bots of one camp never meet.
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

impl League {
    /// How many bots play in each match.
    pub(crate) fn group_size(&self) -> usize {
        self.seats.min(self.camps.iter().collect::<std::collections::BTreeSet<_>>().len())
    }

    /// Whether a match that was planned for an earlier field is one that this field could have been given. The duels
    /// of the first two entries, say, stop counting when a third arrives.
    pub(crate) fn admits(&self, fixture: &Fixture, size: usize) -> bool {
        let camp = |seat: usize| self.camps[fixture.bots[seat]];
        fixture.bots.len() == size && (0..size).all(|seat| (0..seat).all(|other| camp(other) != camp(seat)))
    }

    /// The matches to add to `plan`. Their seeds are numbered from `next`, which no earlier match has had.
    pub(crate) fn complete(&self, plan: &[Fixture], next: u64) -> Vec<Fixture> {
        let (bots, size) = (self.camps.len(), self.group_size());
        let mut tally =
            PlanTally { games: vec![0; bots], meetings: vec![vec![0; bots]; bots], seating: Seating::default() };
        plan.iter().for_each(|fixture| tally.note(fixture));
        // Newcomers all lack matches, and would be given only each other: no rating could then place them among the
        // rest. So they meet no more often than any two bots would have, had all started together.
        let share = (self.games * (size as u32 - 1)).div_ceil(bots as u32 - 1);
        let quota = if plan.is_empty() { u32::MAX } else { share };
        let mut added = Vec::new();
        while tally.games.iter().any(|&games| games < self.games) {
            let seed = rng::derive(self.seed, &format!("league {}", next + added.len() as u64));
            let mut dice = Stream::new(seed, "group");
            let group = self.group(&tally, size, quota, &mut dice);
            let visits = |&map: &usize| group.iter().map(|&bot| tally.seating.visits(bot, map)).sum::<u32>();
            let map = from_anywhere(self.maps, &mut dice).min_by_key(visits).unwrap_or(0);
            let fixture = tally.seating.deal(&group, map, seed);
            tally.note(&fixture);
            added.push(fixture);
        }
        added
    }

    /// The bot that most lacks matches, then one by one those that it has met least.
    fn group(&self, tally: &PlanTally, size: usize, quota: u32, dice: &mut Stream) -> Vec<usize> {
        let mut group: Vec<usize> = Vec::with_capacity(size);
        for _ in 0..size {
            let rank = |&bot: &usize| {
                let met = |&member: &usize| tally.meetings[member][bot];
                let spent = group.iter().any(|member| tally.games[*member] < self.games && met(member) >= quota);
                (spent, tally.games[bot].min(self.games), group.iter().map(met).sum::<u32>(), tally.games[bot])
            };
            let welcome = |&bot: &usize| group.iter().all(|&member| self.camps[member] != self.camps[bot]);
            let next = from_anywhere(self.camps.len(), dice).filter(welcome).min_by_key(rank);
            group.extend(next);
        }
        group
    }
}

impl PlanTally {
    fn note(&mut self, fixture: &Fixture) {
        self.seating.note(fixture);
        for &bot in &fixture.bots {
            self.games[bot] += 1;
            fixture.bots.iter().for_each(|&rival| self.meetings[bot][rival] += 1);
        }
    }
}

/// The numbers below `count` in a drawn order, so that ties do not always go to the same one.
fn from_anywhere(count: usize, dice: &mut Stream) -> impl Iterator<Item = usize> + use<> {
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
        League { camps: (0..bots).collect(), maps: 3, seats: 4, games, seed: 7 }
    }

    /// How many different things there are, and how often the rarest and the commonest occur.
    fn spread<T: Eq + Hash>(things: impl Iterator<Item = T>) -> (usize, u32, u32) {
        let mut times = HashMap::new();
        things.for_each(|thing| *times.entry(thing).or_insert(0) += 1);
        (times.len(), *times.values().min().unwrap(), *times.values().max().unwrap())
    }

    fn bots(plan: &[Fixture]) -> impl Iterator<Item = usize> {
        plan.iter().flat_map(|fixture| fixture.bots.clone())
    }

    fn pairs(plan: &[Fixture]) -> impl Iterator<Item = (usize, usize)> {
        let both = plan.iter().flat_map(|f| f.bots.iter().flat_map(|&a| f.bots.iter().map(move |&b| (a, b))));
        both.filter(|(a, b)| a < b)
    }

    #[test]
    fn four_bots_go_through_all_24_seatings_on_each_map() {
        let plan = league(4, 72).complete(&[], 0);
        assert_eq!(spread(plan.iter().map(|fixture| (fixture.map, &fixture.bots))), (72, 1, 1));
    }

    #[test]
    fn a_duel_plays_its_12_distinct_games_before_any_is_repeated() {
        let plan = league(2, 12).complete(&[], 0);
        assert_eq!(spread(plan.iter().map(|fixture| (fixture.map, &fixture.bots, &fixture.order))), (12, 1, 1));
    }

    #[test]
    fn forty_bots_get_equal_shares_of_opponents_maps_seats_and_turns() {
        let plan = league(40, 120).complete(&[], 0);
        assert_eq!(spread(bots(&plan)), (40, 120, 120));
        let seats = || plan.iter().flat_map(|f| f.bots.iter().enumerate().map(move |(seat, &bot)| (bot, seat, f.map)));
        let turns = plan.iter().flat_map(|f| f.order.iter().enumerate().map(|(turn, &seat)| (f.bots[seat], turn)));
        let shares = [
            ("opponents", spread(pairs(&plan)), 780, 120.0 * 3.0 / 39.0),
            ("maps", spread(seats().map(|(bot, _, map)| (bot, map))), 120, 40.0),
            ("seats", spread(seats().map(|(bot, seat, _)| (bot, seat))), 160, 30.0),
            ("seats on a map", spread(seats()), 480, 10.0),
            ("turns", spread(turns), 160, 30.0),
        ];
        for (what, (kinds, least, most), expected, even) in shares {
            assert_eq!(kinds, expected, "{what}");
            assert!(even - f64::from(least) <= 3.0 && f64::from(most) - even <= 3.0, "{what}: {least} to {most}");
        }
    }

    #[test]
    fn a_newcomer_is_in_every_added_match_and_meets_everyone() {
        let plan = league(12, 48).complete(&[], 0);
        let added = league(13, 48).complete(&plan, plan.len() as u64);
        assert_eq!(added.len(), 48);
        assert!(added.iter().all(|fixture| fixture.bots.contains(&12)));
        assert_eq!(spread(bots(&added).filter(|&bot| bot != 12)), (12, 12, 12));
        assert!(league(13, 48).complete(&[plan, added].concat(), 999).is_empty());
    }

    #[test]
    fn four_newcomers_meet_the_others_as_often_as_each_other() {
        let plan = league(12, 60).complete(&[], 0);
        let added = league(16, 60).complete(&plan, plan.len() as u64);
        let (kinds, least, most) = spread(pairs(&added).filter(|&(_, later)| later >= 12));
        assert!(kinds == 54 && least >= 11 && most <= 13, "{kinds} pairs meet {least} to {most} times");
    }

    #[test]
    fn bots_of_one_camp_never_meet() {
        let league = League { camps: vec![0, 0, 0, 1, 1, 2], ..league(6, 20) };
        let plan = league.complete(&[], 0);
        assert!(pairs(&plan).all(|(a, b)| league.camps[a] != league.camps[b]));
        assert!(plan.iter().all(|fixture| league.admits(fixture, 3)));
        assert!(spread(bots(&plan)).1 >= 20);
    }
}
