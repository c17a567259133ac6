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
/// The test ends after this many pairs in a row that have equal places, or that repeat earlier pairs.
pub(crate) const PATIENCE: u32 = 150;

/// What the test says of the new bot.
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
pub(super) struct SequentialTest {
    /// The evidence from every pair. This keeps the promised error rates.
    all: LogWealth,
    /// The evidence from each distinct pair. It must agree, so that a handful of games cannot decide by being repeated.
    distinct: LogWealth,
    signatures: HashSet<String>,
    /// Whether the two bots have ever placed differently.
    differed: bool,
    /// The number of pairs in a row with equal places.
    equal_streak: u32,
    /// The number of pairs in a row that repeated an earlier one.
    repeat_streak: u32,
}

/// The logarithm of the wealth for each alternative.
#[derive(Default)]
struct LogWealth {
    better: [f64; 3],
    not_better: [f64; 3],
}

impl SequentialTest {
    /// Counts a pair of games, in which the new bot did better by `gain`, from -1 to 1. Pairs with the same
    /// `signature` are the same two games. Gives the verdict, once there is one.
    pub(super) fn add(&mut self, gain: f64, signature: String) -> Option<Verdict> {
        let is_new = self.signatures.insert(signature);
        self.all.add(gain);
        if is_new {
            self.distinct.add(gain);
        }
        self.differed |= gain != 0.0;
        self.equal_streak = if gain == 0.0 {
            self.equal_streak + 1
        } else {
            0
        };
        self.repeat_streak = if is_new { 0 } else { self.repeat_streak + 1 };

        if is_proof(self.all.better) && is_proof(self.distinct.better) {
            Some(Verdict::Better)
        } else if is_proof(self.all.not_better) && is_proof(self.distinct.not_better) {
            Some(Verdict::NotBetter)
        } else if self.equal_streak >= PATIENCE {
            Some(Verdict::Indistinguishable)
        } else if self.is_exhausted() {
            Some(Verdict::Undecided)
        } else {
            None
        }
    }

    /// The verdict when the games have run out before [`SequentialTest::add`] gave one.
    pub(super) fn verdict_at_the_limit(&self) -> Verdict {
        if self.differed {
            Verdict::Undecided
        } else {
            Verdict::Indistinguishable
        }
    }

    /// The number of pairs that did not repeat another.
    pub(super) fn distinct(&self) -> usize {
        self.signatures.len()
    }

    /// Whether the bots seem to have played every game that they can.
    pub(super) fn is_exhausted(&self) -> bool {
        self.repeat_streak >= PATIENCE
    }
}

impl LogWealth {
    fn add(&mut self, gain: f64) {
        // The shortfall is -1 for a whole gain. Its mean is at most 0 for a bot whose gain is worthwhile.
        let shortfall = ((2.0 * WORTHWHILE - 1.0) * gain.abs() - gain) / (2.0 - 2.0 * WORTHWHILE);
        for (wealth, share) in self.better.iter_mut().zip(GOOD_SHARES) {
            *wealth += ((2.0 * share - 1.0) * gain).ln_1p();
        }
        for (wealth, share) in self.not_better.iter_mut().zip(POOR_SHARES) {
            *wealth += ((1.0 - share / WORTHWHILE) * shortfall).ln_1p();
        }
    }
}

/// Whether the wealth has grown enough for a verdict.
fn is_proof(logarithms: [f64; 3]) -> bool {
    wealth(logarithms) >= ODDS
}

/// The mean wealth over the three alternatives.
fn wealth(logarithms: [f64; 3]) -> f64 {
    logarithms.into_iter().map(f64::exp).sum::<f64>() / logarithms.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::{Dice, Stream};

    /// The verdict on up to 2,000 pairs from `pair`, which gives a gain and the name of the games, and their number.
    fn verdict(mut pair: impl FnMut(u32) -> (f64, u32)) -> (Verdict, u32) {
        let mut test = SequentialTest::default();
        for nth in 1..=2000 {
            let (gain, name) = pair(nth);
            if let Some(verdict) = test.add(gain, name.to_string()) {
                return (verdict, nth);
            }
        }
        (test.verdict_at_the_limit(), 2000)
    }

    /// The part of 1,000 runs that end in `wanted`.
    fn rate(wanted: Verdict, gain: impl Fn(&mut Stream) -> f64) -> f64 {
        let mut dice = Stream::new(1, "sequential");
        let mut hits = 0;
        let mut all_pairs = 0;
        for _ in 0..1000 {
            let (reached, pairs) = verdict(|nth| (gain(&mut dice), nth));
            hits += u32::from(reached == wanted);
            all_pairs += pairs;
        }
        let rate = f64::from(hits) / 1000.0;
        println!("{wanted:?} in {rate}, after {} pairs", all_pairs / 1000);
        rate
    }

    /// Gains of 1 in `percent` of the pairs, and of -1 in the rest.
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
            for gain in [vec![1.0; gains], vec![0.0; 5], vec![-1.0; losses]].concat() {
                evidence.add(gain);
            }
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
        for sixths in b"4635246650435632645136" {
            evidence.add(f64::from(sixths - b'0') / 3.0 - 1.0);
        }
        assert!((wealth(evidence.better) - 14.527_530_046_7).abs() < 1e-9);
    }

    /// The gain between two equal bots that each take one of four places at random.
    fn random_places(dice: &mut Stream) -> f64 {
        (dice.below(4) as f64 - dice.below(4) as f64) / 3.0
    }

    /// The gain of a bot that gains a place three times as often as it loses, but then loses three.
    fn small_gains_and_large_losses(dice: &mut Stream) -> f64 {
        if dice.chance(75) { 1.0 / 3.0 } else { -1.0 }
    }

    #[test]
    fn an_equal_bot_is_called_better_in_at_most_one_run_of_twenty() {
        assert!(rate(Verdict::Better, coin(50)) <= 0.05);
        assert!(rate(Verdict::Better, random_places) <= 0.05);
        assert!(rate(Verdict::Better, small_gains_and_large_losses) <= 0.05);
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
