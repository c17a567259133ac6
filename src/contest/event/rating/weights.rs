//! How much each match weighs in the fit.
//!
//! Early entries have met each other more often than they would have if all had entered together. So matches are sorted
//! into kinds, by the latest cohort in them and how many of it there are, and each kind weighs as much in all as it would
//! have in a league that started whole.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::contest::event::played::{Distinct, Played};

/// A revision of the rating method. A tournament keeps the one that it began with, so that its standings still verify.
///
/// The revisions differ in what all the matches of a league with late entries weigh together. That total decides how
/// hard the prior pulls, and so how far a bot that wins nearly every match is rated above the rest. The first also makes no
/// allowance for late entries in a league with a focus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RatingMethod {
    /// The total is Kish's effective sample size, which is more than a league that started whole would have played.
    #[default]
    EffectiveSize,
    /// The total is that of a league that started whole.
    WholeLeague,
}

impl RatingMethod {
    pub(crate) const LATEST: RatingMethod = RatingMethod::WholeLeague;

    /// Whether this is the method of the folders that record none.
    pub(crate) fn is_first(&self) -> bool {
        *self == RatingMethod::default()
    }
}

/// What matches are sorted by, to weigh them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MatchKind {
    /// The latest cohort in the match.
    cohort: u32,
    /// How many of its bots are of that cohort.
    newcomers: usize,
    seats: usize,
}

/// The matches of one kind.
struct Stratum {
    matches: f64,
    /// The weight of each of them, before all weights are scaled.
    weight: f64,
}

/// One weight for each of `games`. A match counts as often as it happened, but all together weigh only as much as the
/// distinct ones.
pub(crate) fn even(games: &[Distinct]) -> Vec<f64> {
    by_cohort(games, &[], RatingMethod::EffectiveSize)
}

/// One weight for each of `games`, which allows for bots having entered in these `cohorts`.
pub(super) fn by_cohort(games: &[Distinct], cohorts: &[u32], method: RatingMethod) -> Vec<f64> {
    let mut strata: BTreeMap<MatchKind, Stratum> = BTreeMap::new();
    for game in games {
        let stratum = strata
            .entry(MatchKind::of(game, cohorts))
            .or_insert(Stratum {
                matches: 0.0,
                weight: 0.0,
            });
        stratum.matches += f64::from(game.times);
    }
    for (kind, stratum) in &mut strata {
        stratum.weight = kind.groups(cohorts) / stratum.matches;
    }
    let total = if method == RatingMethod::WholeLeague && strata.len() > 1 {
        whole_league_size(games, cohorts, &strata)
    } else {
        effective_size(games, &strata)
    };
    let scale = total / sum_of_powers(&strata, 1);
    games
        .iter()
        .map(|game| f64::from(game.times) * strata[&MatchKind::of(game, cohorts)].weight * scale)
        .collect()
}

/// One weight for each of `games` in a league with a focus. Only its first stage has matches from before a late
/// entry, since the later stages are dealt anew.
pub(crate) fn in_stages(
    games: &[Distinct],
    is_in_first_stage: impl Fn(&Played) -> bool,
    cohorts: &[u32],
    method: RatingMethod,
) -> Vec<f64> {
    if method.is_first() || cohorts.iter().all(|&cohort| cohort == cohorts[0]) {
        return even(games);
    }
    let (first, later): (Vec<Distinct>, Vec<Distinct>) =
        games.iter().partition(|game| is_in_first_stage(game.first));
    let mut of_first = by_cohort(&first, cohorts, method).into_iter();
    let mut of_later = even(&later).into_iter();
    let mut weights = Vec::new();
    for game in games {
        weights.extend(if is_in_first_stage(game.first) {
            of_first.next()
        } else {
            of_later.next()
        });
    }
    weights
}

/// The number of distinct games, lessened by Kish's formula where the weights are uneven.
fn effective_size(games: &[Distinct], strata: &BTreeMap<MatchKind, Stratum>) -> f64 {
    games.len() as f64 * sum_of_powers(strata, 1).powi(2)
        / (sum_of_powers(strata, 0) * sum_of_powers(strata, 2))
}

/// The number of distinct games in a league that started whole, and gave each bot as many matches as the latest cohort has had.
fn whole_league_size(
    games: &[Distinct],
    cohorts: &[u32],
    strata: &BTreeMap<MatchKind, Stratum>,
) -> f64 {
    let latest = strata.keys().map(|kind| kind.cohort).max();
    let mut seats_taken = 0.0;
    let mut seats_weighted = 0.0;
    for (kind, stratum) in strata {
        if Some(kind.cohort) == latest {
            seats_taken += kind.newcomers as f64 * stratum.matches;
            seats_weighted += kind.newcomers as f64 * stratum.matches * stratum.weight;
        }
    }
    let mut size = 0.0;
    for game in games {
        // That league would have had this many matches for each one of this kind.
        let share = strata[&MatchKind::of(game, cohorts)].weight * seats_taken / seats_weighted;
        // With fewer of them, it has the game if it has any one of the game's repeats.
        size += if share < 1.0 {
            1.0 - (1.0 - share).powf(f64::from(game.times))
        } else {
            share
        };
    }
    size
}

/// The sum, over all matches, of the weight to this `power`.
fn sum_of_powers(strata: &BTreeMap<MatchKind, Stratum>, power: i32) -> f64 {
    strata
        .values()
        .map(|stratum| stratum.matches * stratum.weight.powi(power))
        .sum()
}

impl MatchKind {
    fn of(game: &Distinct, cohorts: &[u32]) -> MatchKind {
        let present = game
            .first
            .fixture
            .bots
            .iter()
            .filter_map(|&bot| cohorts.get(bot));
        let cohort = present.clone().max().copied().unwrap_or(0);
        let newcomers = present.clone().filter(|&&other| other == cohort).count();
        MatchKind {
            cohort,
            newcomers,
            seats: present.count(),
        }
    }

    /// How many different groups are of this kind.
    fn groups(self, cohorts: &[u32]) -> f64 {
        let same = cohorts
            .iter()
            .filter(|&&cohort| cohort == self.cohort)
            .count();
        let earlier = cohorts
            .iter()
            .filter(|&&cohort| cohort < self.cohort)
            .count();
        choose(same, self.newcomers) * choose(earlier, self.seats - self.newcomers)
    }
}

/// The number of ways to pick `k` of `n`.
pub(crate) fn choose(n: usize, k: usize) -> f64 {
    (0..k)
        .map(|taken| n.saturating_sub(taken) as f64 / (taken + 1) as f64)
        .product()
}
