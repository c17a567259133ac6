//! How much each match weighs in the fit.
//!
//! Early entries have met each other more often than they would have if all had entered together. So matches are sorted
//! into kinds, by the latest cohort in them and how many of it there are, and each kind weighs as much in all as it would
//! have in a league that started whole.

use std::collections::BTreeMap;

use crate::tournament::played::Distinct;

/// One weight for each of `games`. Together they add up to the number of independent matches that they are worth.
pub(super) fn of(games: &[Distinct], cohorts: &[u32]) -> Vec<f64> {
    let kind = |game: &Distinct| {
        let present = || game.first.fixture.bots.iter().filter_map(|&bot| cohorts.get(bot));
        let latest = present().max().copied().unwrap_or(0);
        (latest, present().filter(|&&cohort| cohort == latest).count(), present().count())
    };
    let mut played: BTreeMap<_, f64> = BTreeMap::new();
    games.iter().for_each(|game| *played.entry(kind(game)).or_default() += f64::from(game.times));
    let weigh = |(&(latest, newest, seats), matches): (&(u32, usize, usize), &f64)| {
        let size = cohorts.iter().filter(|&&cohort| cohort == latest).count();
        let earlier = cohorts.iter().filter(|&&cohort| cohort < latest).count();
        ((latest, newest, seats), choose(size, newest) * choose(earlier, seats - newest) / matches)
    };
    let each: BTreeMap<_, f64> = played.iter().map(weigh).collect();
    let sum = |power: i32| played.iter().map(|(kind, matches)| matches * each[kind].powi(power)).sum::<f64>();
    // A match counts as often as it happened, but all together weigh only as much as the distinct ones; and less, by Kish's
    // formula, where their weights are uneven.
    let worth = games.len() as f64 * sum(1).powi(2) / (sum(0) * sum(2));
    let scale = worth / sum(1);
    games.iter().map(|game| f64::from(game.times) * each[&kind(game)] * scale).collect()
}

/// The number of ways to pick `k` of `n`.
pub(crate) fn choose(n: usize, k: usize) -> f64 {
    (0..k).map(|taken| n.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
}
