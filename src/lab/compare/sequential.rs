//! The sequential test behind `compare`: it may be looked at after every pair of games, and stopped at will.
//!
//! It bets on each pair. A gambler who stakes a fixed part of their wealth on fair or losing bets reaches 20 times
//! what they began with in at most one run of 20, however long they play (Ville's inequality). When every pair is a
//! plain gain or loss, the wealth is the likelihood ratio of Wald's test, averaged over three alternatives.

use std::collections::HashSet;

use serde::Serialize;

/// Each verdict is wrong in at most one run of this many.
const ODDS: f64 = 20.0;
/// The alternatives to "no better", as the new bot's share of the places that change hands.
const GOOD_SHARES: [f64; 3] = [0.6, 0.75, 0.9];
/// The smallest share that `not-better` rules out, and the alternatives to it.
const WORTHWHILE: f64 = 0.6;
const POOR_SHARES: [f64; 3] = [0.5, 0.35, 0.2];
/// So many pairs in a row with equal places, or with no new game, end the test.
pub(crate) const PATIENCE: u32 = 150;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Better,
    NotBetter,
    Indistinguishable,
    #[default]
    Undecided,
}

#[derive(Default)]
pub(super) struct Test {
    /// Every pair: this keeps the promised error rates.
    all: LogWealth,
    /// Each distinct pair once. It must agree, so that a handful of games cannot decide by being repeated.
    distinct: LogWealth,
    seen: HashSet<String>,
    differed: bool,
    equal_run: u32,
    stale_run: u32,
}

/// The logarithm of the wealth for each alternative.
#[derive(Default)]
struct LogWealth {
    better: [f64; 3],
    not_better: [f64; 3],
}

impl Test {
    /// Counts a pair of games, in which the new bot did better by `gain`, from -1 to 1. Pairs with the same `play`
    /// are the same two games. Gives the verdict, once there is one.
    pub(super) fn add(&mut self, gain: f64, play: String) -> Option<Verdict> {
        let fresh = self.seen.insert(play);
        self.all.add(gain);
        if fresh {
            self.distinct.add(gain);
        }
        self.differed |= gain != 0.0;
        self.equal_run = if gain == 0.0 { self.equal_run + 1 } else { 0 };
        self.stale_run = if fresh { 0 } else { self.stale_run + 1 };
        let proves = |side: fn(&LogWealth) -> [f64; 3]| {
            wealth(side(&self.all)).min(wealth(side(&self.distinct))) >= ODDS
        };
        if proves(|evidence| evidence.better) {
            Some(Verdict::Better)
        } else if proves(|evidence| evidence.not_better) {
            Some(Verdict::NotBetter)
        } else if self.equal_run >= PATIENCE {
            Some(Verdict::Indistinguishable)
        } else {
            self.exhausted().then_some(Verdict::Undecided)
        }
    }

    /// The verdict when the games have run out before [`Test::add`] gave one.
    pub(super) fn at_the_limit(&self) -> Verdict {
        if self.differed {
            Verdict::Undecided
        } else {
            Verdict::Indistinguishable
        }
    }

    pub(super) fn distinct(&self) -> usize {
        self.seen.len()
    }

    /// Whether the bots seem to have played every game that they can.
    pub(super) fn exhausted(&self) -> bool {
        self.stale_run >= PATIENCE
    }
}

impl LogWealth {
    fn add(&mut self, gain: f64) {
        // Scaled to -1 for a whole gain. Its mean is at most 0 for a bot whose gain is worthwhile.
        let shortfall = ((2.0 * WORTHWHILE - 1.0) * gain.abs() - gain) / (2.0 - 2.0 * WORTHWHILE);
        for (wealth, share) in self.better.iter_mut().zip(GOOD_SHARES) {
            *wealth += ((2.0 * share - 1.0) * gain).ln_1p();
        }
        for (wealth, share) in self.not_better.iter_mut().zip(POOR_SHARES) {
            *wealth += ((1.0 - share / WORTHWHILE) * shortfall).ln_1p();
        }
    }
}

fn wealth(logarithms: [f64; 3]) -> f64 {
    logarithms.into_iter().map(f64::exp).sum::<f64>() / logarithms.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::{Dice, Stream};

    /// The verdict on up to 2,000 pairs from `pair`, which gives a gain and the name of the games, and their number.
    fn verdict(mut pair: impl FnMut(u32) -> (f64, u32)) -> (Verdict, u32) {
        let mut test = Test::default();
        let decided = (1..=2000).find_map(|nth| {
            let (gain, play) = pair(nth);
            Some((test.add(gain, play.to_string())?, nth))
        });
        decided.unwrap_or((test.at_the_limit(), 2000))
    }

    /// The part of 1,000 runs that end in `wanted`.
    fn rate(wanted: Verdict, gain: impl Fn(&mut Stream) -> f64) -> f64 {
        let mut dice = Stream::new(1, "sequential");
        let verdicts: Vec<_> = (0..1000)
            .map(|_| verdict(|nth| (gain(&mut dice), nth)))
            .collect();
        let rate = verdicts
            .iter()
            .filter(|(verdict, _)| *verdict == wanted)
            .count() as f64
            / 1000.0;
        println!(
            "{wanted:?} in {rate}, after {} pairs",
            verdicts.iter().map(|(_, pairs)| pairs).sum::<u32>() / 1000
        );
        rate
    }

    fn coin(percent: i32) -> impl Fn(&mut Stream) -> f64 {
        move |dice| if dice.chance(percent) { 1.0 } else { -1.0 }
    }

    /// The numbers are from SciPy 1.17: the mean of `binom.pmf(gains, n, p) / binom.pmf(gains, n, null)`, over
    /// p = 0.6, 0.75, 0.9 against 0.5, and over p = 0.5, 0.35, 0.2 against 0.6.
    #[test]
    fn the_wealth_is_the_binomial_likelihood_ratio() {
        let known: [(usize, usize, f64, f64); 4] = [
            (7, 0, 27.297041, 0.10084082),
            (30, 10, 72.468646, 0.013082068),
            (100, 100, 0.0056234398, 19.760151),
            (40, 55, 0.0022912786, 105.57427),
        ];
        for (gains, losses, better, not_better) in known {
            let mut evidence = LogWealth::default();
            [vec![1.0; gains], vec![0.0; 5], vec![-1.0; losses]]
                .concat()
                .into_iter()
                .for_each(|gain| evidence.add(gain));
            assert!(
                (wealth(evidence.better) / better - 1.0).abs() < 1e-6,
                "{gains} to {losses}"
            );
            assert!(
                (wealth(evidence.not_better) / not_better - 1.0).abs() < 1e-6,
                "{gains} to {losses}"
            );
        }
    }

    /// The number is from confseq 0.0.11 (Howard, Waudby-Smith and Ramdas): the mean of `betting_mart` at our three
    /// stakes, on these sixths against a mean of a half.
    #[test]
    fn the_wealth_from_gains_of_any_size_agrees_with_confseq() {
        let mut evidence = LogWealth::default();
        b"4635246650435632645136"
            .iter()
            .for_each(|sixths| evidence.add(f64::from(sixths - b'0') / 3.0 - 1.0));
        assert!((wealth(evidence.better) - 14.527_530_046_7).abs() < 1e-9);
    }

    #[test]
    fn an_equal_bot_is_called_better_in_at_most_one_run_of_twenty() {
        assert!(rate(Verdict::Better, coin(50)) <= 0.05);
        assert!(
            rate(Verdict::Better, |dice| (dice.below(4) as f64
                - dice.below(4) as f64)
                / 3.0)
                <= 0.05
        );
        // It gains a place three times as often as it loses, but then loses three.
        assert!(
            rate(Verdict::Better, |dice| if dice.chance(75) {
                1.0 / 3.0
            } else {
                -1.0
            }) <= 0.05
        );
    }

    #[test]
    fn a_worthwhile_gain_is_found_and_a_loss_is_too() {
        assert!(rate(Verdict::Better, coin(60)) >= 0.95);
        assert!(rate(Verdict::Better, coin(75)) >= 0.99);
        assert!(rate(Verdict::NotBetter, coin(40)) >= 0.99);
    }

    #[test]
    fn pairs_that_keep_coming_out_equal_are_indistinguishable() {
        assert_eq!(
            verdict(|nth| (0.0, nth)),
            (Verdict::Indistinguishable, PATIENCE)
        );
    }

    #[test]
    fn a_few_games_do_not_decide_by_being_repeated() {
        let two_gains_in_twelve = |nth| (f64::from(nth % 12 < 2), nth % 12);
        assert_eq!(
            verdict(two_gains_in_twelve),
            (Verdict::Undecided, 12 + PATIENCE)
        );
        assert_eq!(verdict(|nth| (1.0, nth % 12)), (Verdict::Better, 7));
    }

    #[test]
    fn varied_gains_do_not_outweigh_a_loss_that_always_looks_the_same() {
        assert_ne!(
            verdict(|nth| if nth % 10 == 0 { (1.0, nth) } else { (-1.0, 0) }).0,
            Verdict::Better
        );
    }
}
