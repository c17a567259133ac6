//! Pairs whose results together differ from their results apart, as when one bot feeds itself to another.

use std::collections::BTreeMap;

use super::Fit;
use crate::contest::event::played::Distinct;

/// The chance that a tournament of honest bots shows any pair at all.
const FALSE_ALARMS: f64 = 0.05;
const EXAMPLES: usize = 5;

#[derive(Debug)]
pub(crate) struct SuspectPair {
    pub(crate) bot: usize,
    pub(crate) partner: usize,
    pub(crate) together: Sample,
    pub(crate) apart: Sample,
    /// Whether the bot does better beside its partner, the strength of the opponents allowed for.
    pub(crate) lifted: bool,
    /// The chance of so large a difference in any of the pairs, were there nothing in it.
    pub(crate) p: f64,
    /// The numbers of the shared matches that lean furthest that way.
    pub(crate) examples: Vec<crate::contest::event::MatchId>,
}

#[derive(Debug)]
pub(crate) struct Sample {
    pub(crate) games: usize,
    pub(crate) wins: usize,
}

/// The suspects, the surest first.
pub(crate) fn suspects(fit: &Fit, games: &[Distinct]) -> Vec<SuspectPair> {
    let mut histories = vec![Vec::new(); fit.strengths.len()];
    for game in games {
        fit.surprises(game)
            .into_iter()
            .for_each(|(bot, surprise)| histories[bot].push((game.first, surprise)));
    }
    let mut tests = 0.0;
    let mut suspects = Vec::new();
    for (bot, history) in histories.iter_mut().enumerate() {
        let mean = history.iter().map(|(_, surprise)| surprise).sum::<f64>() / history.len() as f64;
        history
            .iter_mut()
            .for_each(|(_, surprise)| *surprise -= mean);
        let surprises: Vec<f64> = history.iter().map(|&(_, surprise)| surprise).collect();
        let squares = surprises
            .iter()
            .map(|surprise| surprise * surprise)
            .sum::<f64>();
        let mut partners: BTreeMap<usize, (usize, f64)> = BTreeMap::new();
        for (played, surprise) in history.iter() {
            for &partner in &played.fixture.bots {
                let (shared, sum) = partners.entry(partner).or_default();
                (*shared, *sum) = (*shared + 1, *sum + surprise);
            }
        }
        for (partner, (shared, sum)) in partners
            .into_iter()
            .filter(|(_, (shared, _))| *shared < history.len())
        {
            tests += 1.0;
            let share = shared as f64 / history.len() as f64;
            // Within two deviations a pair is never reported, and most are spared the exact sum below.
            if sum * sum <= 4.0 * share * (1.0 - share) * squares + 1e-9 {
                continue;
            }
            let (mut together, apart): (Vec<_>, Vec<_>) = history
                .iter()
                .copied()
                .partition(|(played, _)| played.fixture.bots.contains(&partner));
            together.sort_by(|a, b| (b.1 * sum).total_cmp(&(a.1 * sum)));
            let examples = together
                .iter()
                .take(EXAMPLES)
                .map(|(played, _)| played.number)
                .collect();
            let [together, apart] = [together, apart].map(|games| Sample {
                games: games.len(),
                wins: games
                    .iter()
                    .filter(|(played, _)| played.winner() == Some(bot))
                    .count(),
            });
            let p = tail(&surprises, share, sum);
            suspects.push(SuspectPair {
                bot,
                partner,
                together,
                apart,
                lifted: sum > 0.0,
                p,
                examples,
            });
        }
    }
    suspects.iter_mut().for_each(|suspect| suspect.p *= tests);
    suspects.retain(|suspect| suspect.p < FALSE_ALARMS);
    suspects.sort_by(|a, b| a.p.total_cmp(&b.p));
    suspects
}

/// The two-sided chance that a random `share` of `values`, whose mean is 0, adds up to as much as `sum`.
///
/// It is a saddlepoint approximation. The normal one would accuse any strong bot whose few defeats fell beside the
/// same rival.
fn tail(values: &[f64], share: f64, sum: f64) -> f64 {
    // The rate is concave in the tilt, and peaks where the tilted values are expected to add up to `sum`.
    let expected = |tilt: f64| {
        values
            .iter()
            .map(|value| value * share / (share + (1.0 - share) * (-tilt * value).exp()))
            .sum()
    };
    let (mut short, mut over) = (0.0, 40.0 * sum.signum());
    for _ in 0..21 {
        let tilt = f64::midpoint(short, over);
        if f64::abs(expected(tilt)) < sum.abs() {
            short = tilt
        } else {
            over = tilt
        }
    }
    let tilt = f64::midpoint(short, over);
    let rate = tilt * sum
        - values
            .iter()
            .map(|value| (share * (tilt * value).exp_m1()).ln_1p())
            .sum::<f64>();
    let rate = rate.max(f64::MIN_POSITIVE);
    ((-rate).exp() / (std::f64::consts::PI * rate).sqrt()).min(1.0)
}
