//! Simultaneous perturbation stochastic approximation (Spall, 1992), over a cube whose sides run from 0 to 1.
//!
//! Each pair of matches moves every coordinate at once, up for one match and down for the other or the reverse, so its
//! cost does not grow with the number of coordinates. No single result is trusted: each only nudges the point.

use serde::{Deserialize, Serialize};

use crate::support::rng::{Dice, Stream};

/// How far the two sides of a perturbation are from the point at first, and the power by which that distance falls.
const FIRST_OFFSET: f64 = 0.25;
const OFFSET_DECAY: f64 = 0.101;
/// The first step is this over the root of the number of steps, so noise alone carries a search of any length equally far.
const STEP_SCALE: f64 = 0.8;
const STEP_DECAY: f64 = 0.602;
const MAX_STEP_SIZE: f64 = 0.15;

/// A search under way. Checkpoints store the fields by these names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Spsa {
    steps: u32,
    /// The number of steps that have been taken.
    pub(super) done: u32,
    point: Vec<f64>,
    /// The sum of the points in the second half of the search.
    late_sum: Vec<f64>,
    /// The sum of the squares of all gains.
    squares: f64,
    /// The number of gains in that sum.
    gains: u32,
}

/// Two points on opposite sides of the search's point.
pub(super) struct Perturbation {
    /// For each coordinate, 1 if it is greater in the first point, and else -1.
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

    /// Draws two points around the search's. `min_offsets` has, for each coordinate, the smallest distance from the
    /// point that makes a difference.
    pub(super) fn perturb(&self, min_offsets: &[f64], dice: &mut Stream) -> Perturbation {
        let offset = FIRST_OFFSET / libm::pow(1.0 + 100.0 * self.progress(), OFFSET_DECAY);
        let mut signs = Vec::new();
        let mut first = Vec::new();
        let mut second = Vec::new();
        for (coordinate, &min_offset) in self.point.iter().zip(min_offsets) {
            let sign = if dice.chance(50) { 1.0 } else { -1.0 };
            let shift = sign * offset.max(min_offset);
            signs.push(sign);
            first.push((coordinate + shift).clamp(0.0, 1.0));
            second.push((coordinate - shift).clamp(0.0, 1.0));
        }
        Perturbation {
            signs,
            points: [first, second],
        }
    }

    /// Takes a step. Each result is a perturbation and its gain: by how much its first point did better than its second.
    pub(super) fn step(&mut self, results: &[(Perturbation, f64)]) {
        self.squares += results.iter().map(|(_, gain)| gain * gain).sum::<f64>();
        self.gains += results.len() as u32;
        // Gains are measured against their own spread, so a bot whose matches seldom differ moves as far as any.
        let noise = (self.squares / f64::from(self.gains) * results.len() as f64).sqrt();
        if noise > 0.0 {
            self.climb(results, noise);
        }

        self.done += 1;
        if self.late_steps() > 0 {
            for (sum, coordinate) in self.late_sum.iter_mut().zip(&self.point) {
                *sum += coordinate;
            }
        }
    }

    /// Moves each coordinate towards the side that did better in `results`.
    fn climb(&mut self, results: &[(Perturbation, f64)], noise: f64) {
        let first_size = (STEP_SCALE / f64::from(self.steps).sqrt()).min(MAX_STEP_SIZE);
        let size = first_size / libm::pow(1.0 + 4.0 * self.progress(), STEP_DECAY);
        for (index, coordinate) in self.point.iter_mut().enumerate() {
            let slope: f64 = results
                .iter()
                .map(|(probe, gain)| probe.signs[index] * gain)
                .sum();
            let change = size * (slope / noise).clamp(-3.0, 3.0);
            *coordinate = (*coordinate + change).clamp(0.0, 1.0);
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.done >= self.steps
    }

    /// The best guess so far. In the second half it is the mean of the points, which is steadier than the last.
    pub(super) fn estimate(&self) -> Vec<f64> {
        if self.late_steps() == 0 {
            return self.point.clone();
        }
        let steps = f64::from(self.late_steps());
        self.late_sum.iter().map(|sum| sum / steps).collect()
    }

    /// Whether it could be a search of so many coordinates and steps.
    pub(super) fn has_shape(&self, coordinates: usize, steps: u32) -> bool {
        self.steps == steps && self.point.len() == coordinates && self.late_sum.len() == coordinates
    }

    /// The share of the steps that have been taken.
    fn progress(&self) -> f64 {
        f64::from(self.done) / f64::from(self.steps)
    }

    /// The number of steps that have been taken in the second half.
    fn late_steps(&self) -> u32 {
        self.done.saturating_sub(self.steps / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(point: &[f64], other: &[f64]) -> f64 {
        let squares = point.iter().zip(other).map(|(a, b)| (a - b).powi(2));
        squares.sum::<f64>().sqrt()
    }

    /// Returns 1 with this `chance`, and else 0.
    fn toss(chance: f64, dice: &mut Stream) -> f64 {
        f64::from((dice.below(1000) as f64) < 1000.0 * chance)
    }

    /// How far from `best` a search of 1,000 pairs ends, where a match is won at a rate of `rate(distance)`.
    fn miss(best: &[f64], rate: impl Fn(f64) -> f64, seed: u64) -> f64 {
        let mut dice = Stream::new(seed, "test");
        let mut search = Spsa::new(vec![0.2; best.len()], 125);
        while !search.is_finished() {
            let mut results = Vec::new();
            for _ in 0..8 {
                let probe = search.perturb(&vec![0.0; best.len()], &mut dice);
                let first = toss(rate(distance(&probe.points[0], best)), &mut dice);
                let second = toss(rate(distance(&probe.points[1], best)), &mut dice);
                results.push((probe, first - second));
            }
            search.step(&results);
        }
        distance(&search.estimate(), best)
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
            let probe = search.perturb(&[0.0], &mut Stream::new(1, "test"));
            search.step(&[(probe, 0.0)]);
        }
        assert_eq!(format!("{:?}", search.estimate()), "[0.25]");
    }
}
