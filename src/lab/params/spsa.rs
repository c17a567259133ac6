//! Simultaneous perturbation stochastic approximation (Spall, 1992), over a cube whose sides run from 0 to 1.
//!
//! Each pair of matches moves every coordinate at once, up for one match and down for the other or the reverse, so its
//! cost does not grow with the number of coordinates. No single result is trusted: each only nudges the point.

use serde::{Deserialize, Serialize};

use crate::support::rng::{Dice, Stream};

/// How far a probe is from the point at first, and the power by which that falls.
const REACH: f64 = 0.25;
const REACH_DECAY: f64 = 0.101;
/// The first step is this over the root of the number of steps, so noise alone carries a search of any length equally far.
const STRIDE: f64 = 0.8;
const STRIDE_DECAY: f64 = 0.602;
const LONGEST_STRIDE: f64 = 0.15;

/// A search under way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Spsa {
    steps: u32,
    pub(super) done: u32,
    point: Vec<f64>,
    /// The sum of the points in the second half of the search.
    late_sum: Vec<f64>,
    /// The sum of the squares of all gains, and their number.
    squares: f64,
    gains: u32,
}

/// Two points on opposite sides of the search's.
pub(super) struct Perturbation {
    /// For each coordinate, 1 if the first point has the greater, and else -1.
    signs: Vec<f64>,
    pub(super) points: [Vec<f64>; 2],
}

impl Spsa {
    pub(super) fn new(start: Vec<f64>, steps: u32) -> Spsa {
        Spsa {
            steps,
            done: 0,
            late_sum: vec![0.0; start.len()],
            point: start,
            squares: 0.0,
            gains: 0,
        }
    }

    /// `least` is, for each coordinate, the smallest distance from the point that makes a difference.
    pub(super) fn perturb(&self, least: &[f64], dice: &mut Stream) -> Perturbation {
        let reach = REACH / libm::pow(1.0 + 100.0 * self.progress(), REACH_DECAY);
        let signs: Vec<f64> = self
            .point
            .iter()
            .map(|_| if dice.chance(50) { 1.0 } else { -1.0 })
            .collect();
        let moved = |way: f64| {
            let each = self.point.iter().zip(&signs).zip(least);
            each.map(|((at, sign), least)| (at + way * sign * reach.max(*least)).clamp(0.0, 1.0))
                .collect()
        };
        Perturbation {
            points: [moved(1.0), moved(-1.0)],
            signs,
        }
    }

    /// Takes a step, given by how much the first point of each perturbation did better than the second.
    pub(super) fn step(&mut self, results: &[(Perturbation, f64)]) {
        self.squares += results.iter().map(|(_, gain)| gain * gain).sum::<f64>();
        self.gains += results.len() as u32;
        // Gains are measured against their own spread, so a bot whose matches seldom differ moves as far as any.
        let noise = (self.squares / f64::from(self.gains) * results.len() as f64).sqrt();
        let first = (STRIDE / f64::from(self.steps).sqrt()).min(LONGEST_STRIDE);
        let stride = first / libm::pow(1.0 + 4.0 * self.progress(), STRIDE_DECAY);
        for (index, at) in self.point.iter_mut().enumerate().filter(|_| noise > 0.0) {
            let slope: f64 = results
                .iter()
                .map(|(probe, gain)| probe.signs[index] * gain)
                .sum();
            *at = (*at + stride * (slope / noise).clamp(-3.0, 3.0)).clamp(0.0, 1.0);
        }
        self.done += 1;
        if self.late_steps() > 0 {
            self.late_sum
                .iter_mut()
                .zip(&self.point)
                .for_each(|(sum, at)| *sum += at);
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.done >= self.steps
    }

    /// The best guess so far. In the second half it is the mean of the points, which is steadier than the last.
    pub(super) fn estimate(&self) -> Vec<f64> {
        match self.late_steps() {
            0 => self.point.clone(),
            steps => self
                .late_sum
                .iter()
                .map(|sum| sum / f64::from(steps))
                .collect(),
        }
    }

    /// Whether it could be a search of so many coordinates and steps.
    pub(super) fn fits(&self, coordinates: usize, steps: u32) -> bool {
        self.steps == steps && self.point.len() == coordinates && self.late_sum.len() == coordinates
    }

    fn progress(&self) -> f64 {
        f64::from(self.done) / f64::from(self.steps)
    }

    fn late_steps(&self) -> u32 {
        self.done.saturating_sub(self.steps / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How far from `best` a search of 1,000 pairs ends, where a match is won at a rate of `rate(distance)`.
    fn miss(best: &[f64], rate: impl Fn(f64) -> f64, seed: u64) -> f64 {
        let distance = |point: &[f64]| {
            point
                .iter()
                .zip(best)
                .map(|(a, b)| (a - b).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        let mut dice = Stream::new(seed, "test");
        let mut search = Spsa::new(vec![0.2; best.len()], 125);
        while !search.is_finished() {
            let mut pair = || {
                let probe = search.perturb(&vec![0.0; best.len()], &mut dice);
                let mut score = |point| {
                    f64::from(u8::from(
                        (dice.below(1000) as f64) < 1000.0 * rate(distance(point)),
                    ))
                };
                let gain = score(&probe.points[0]) - score(&probe.points[1]);
                (probe, gain)
            };
            let results: Vec<_> = (0..8).map(|_| pair()).collect();
            search.step(&results);
        }
        distance(&search.estimate())
    }

    #[test]
    fn it_ends_near_the_peak_though_every_result_is_a_toss_of_a_coin() {
        let even: fn(f64) -> f64 = |distance| 0.6 - 0.8 * distance * distance;
        let rare: fn(f64) -> f64 = |distance| 0.1 - 0.2 * distance * distance;
        for (best, rate) in [
            (&[0.7, 0.5][..], even),
            (&[0.7, 0.5], rare),
            (&[0.45; 6], even),
        ] {
            let mut misses: Vec<f64> = (0..100).map(|seed| miss(best, rate, seed)).collect();
            misses.sort_by(f64::total_cmp);
            println!(
                "{best:?}, peak {}: median miss {:.3}, and 9 in 10 within {:.3}",
                rate(0.0),
                misses[50],
                misses[89]
            );
            // Each search starts about 0.6 from its peak.
            assert!(misses[50] < 0.2 && misses[89] < 0.3);
        }
    }

    #[test]
    fn it_stays_where_it_is_while_no_pair_differs() {
        let mut search = Spsa::new(vec![0.25], 4);
        while !search.is_finished() {
            search.step(&[(search.perturb(&[0.0], &mut Stream::new(1, "test")), 0.0)]);
        }
        assert_eq!(search.estimate(), [0.25]);
    }
}
