//! Ratings: one Bradley–Terry fit over all finishing orders, each read as the duels within it.
//!
//! The duels of one match are not independent, and a repeated game is no new evidence. So the intervals come from a
//! sandwich estimate whose unit is the distinct game. `docs/organisers/ratings.md` has the method.

pub(super) mod collusion;
mod matrix;
#[cfg(test)]
mod tests;
pub(super) mod weights;

use matrix::Matrix;
pub(super) use weights::{RatingMethod, choose};

use super::played::Distinct;

/// The mean rating of a field.
const MEAN: f64 = 1500.0;
/// Rating points for each unit of log-odds: 400 points are odds of ten to one.
const SCALE: f64 = 400.0 / std::f64::consts::LN_10;
/// The precision of a normal prior with a deviation of 4 in log-odds, or 695 points. It keeps a clean sweep finite.
const PRIOR: f64 = 1.0 / 16.0;
/// The highest precision that a prior may have, which is that of a deviation of 43 points.
const TIGHTEST_PRIOR: f64 = 16.0;
/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A bot's rating, with the ends of its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(
    clippy::struct_field_names,
    reason = "the fields are named as in the standings"
)]
pub(super) struct Rating {
    pub(super) rating: f64,
    pub(super) low: f64,
    pub(super) high: f64,
    /// One more than the number of bots that are clearly stronger.
    pub(super) best_rank: usize,
    /// The number of bots that are not clearly weaker, itself included.
    pub(super) worst_rank: usize,
}

/// The strengths, in log-odds about a mean of 0, that best explain the games.
pub(super) struct Fit {
    strengths: Vec<f64>,
    /// The precision of the normal prior.
    prior: f64,
    /// The covariance if every duel were independent. It is the floor: without an upset, the sandwich would be 0.
    plain: Matrix,
    /// The sandwich estimate of the covariance, which allows for the duels of one game depending on each other.
    robust: Matrix,
}

impl Fit {
    /// Fits the strengths of so many `bots` to `games`, each of which has one of the `weights`.
    pub(super) fn new(bots: usize, games: &[Distinct], weights: &[f64]) -> Fit {
        Fit::weighted(bots, games, weights, PRIOR)
    }

    /// The fit that allows for late entries. `cohorts` says which bots entered together; it is empty if the matches
    /// are not meant to be an even sample.
    pub(super) fn of_cohorts(
        bots: usize,
        games: &[Distinct],
        cohorts: &[u32],
        method: RatingMethod,
    ) -> Fit {
        Fit::weighted(
            bots,
            games,
            &weights::by_cohort(games, cohorts, method),
            PRIOR,
        )
    }

    /// The fit for a league in which those who did well went on to meet each other. Some went on by luck, which their later
    /// matches cannot show. So the prior is the spread of this very field, which allows for that luck.
    pub(super) fn of_stages(bots: usize, games: &[Distinct], weights: &[f64]) -> Fit {
        // Against a prior that counts, the duels of a match of n must not pass for independent: they vary (n + 1) / 3 as much.
        let mut scaled = Vec::new();
        for (game, weight) in games.iter().zip(weights) {
            scaled.push(weight * 3.0 / (game.first.fixture.bots.len() + 1) as f64);
        }

        let mut fit = Fit::weighted(bots, games, &scaled, PRIOR);
        for _ in 0..4 {
            // MacKay's update: the strengths that the games pin down, over the sum of their squares.
            let known: f64 = (0..bots)
                .map(|bot| 1.0 - fit.prior * fit.plain[bot][bot])
                .sum();
            let squares: f64 = fit.strengths.iter().map(|strength| strength.powi(2)).sum();
            let prior = (known / squares.max(f64::EPSILON)).clamp(PRIOR, TIGHTEST_PRIOR);
            fit = Fit::weighted(bots, games, &scaled, prior);
        }
        fit.allow_for_prior_bias();
        fit
    }

    /// Widens the covariances by the prior's pull, which brings a bot that really is far from the mean too close to it.
    fn allow_for_prior_bias(&mut self) {
        let shifts: Vec<f64> = self
            .plain
            .iter()
            .map(|row| self.prior * matrix::dot(row, &self.strengths))
            .collect();
        for covariance in [&mut self.plain, &mut self.robust] {
            for (row, row_shift) in covariance.iter_mut().zip(&shifts) {
                for (cell, column_shift) in row.iter_mut().zip(&shifts) {
                    *cell += row_shift * column_shift;
                }
            }
        }
    }

    /// Fits the strengths under a normal prior whose precision is `prior`.
    fn weighted(bots: usize, games: &[Distinct], weights: &[f64], prior: f64) -> Fit {
        let mut points = matrix::diagonal(bots, 0.0);
        for (game, weight) in games.iter().zip(weights) {
            for duel in game.first.duels() {
                points[duel.bot][duel.rival] += weight * duel.points;
            }
        }
        let (strengths, plain) = maximise_posterior(&points, prior);
        let mut fit = Fit {
            strengths,
            prior,
            plain,
            robust: Vec::new(),
        };
        let mut scatter = matrix::diagonal(bots, prior);
        for (game, weight) in games.iter().zip(weights) {
            let surprises = fit.surprises(game);
            for &(bot, surprise) in &surprises {
                for &(other, other_surprise) in &surprises {
                    scatter[bot][other] += weight.powi(2) * surprise * other_surprise;
                }
            }
        }
        fit.robust = matrix::sandwich(&fit.plain, &scatter);
        fit
    }

    /// For each bot of `game`, the points that it got less those that the fit expects of it.
    fn surprises(&self, game: &Distinct) -> Vec<(usize, f64)> {
        let bots = &game.first.fixture.bots;
        let mut surprises = Vec::with_capacity(bots.len());
        for &bot in bots {
            let duels = game.first.duels().filter(|duel| duel.bot == bot);
            let surprise = duels
                .map(|duel| {
                    duel.points - win_chance(self.strengths[bot] - self.strengths[duel.rival])
                })
                .sum();
            surprises.push((bot, surprise));
        }
        surprises
    }

    /// Each bot's rating with its interval and its range of ranks, in the order of entry.
    pub(super) fn ratings(&self) -> Vec<Rating> {
        let bots = self.strengths.len();
        // A bot's range of ranks is wrong if any one of its comparisons is, so they share the 5% between them.
        let threshold = quantile(0.025 / (bots - 1).max(1) as f64);

        let mut ratings = Vec::new();
        for bot in 0..bots {
            // No game says anything about the field's mean, which is fixed; the prior's doubt about it is taken out.
            let margin =
                SCALE * Z * self.deviation(|m| m[bot][bot] - 1.0 / (self.prior * bots as f64));
            let rating = MEAN + SCALE * self.strengths[bot];
            let stronger = (0..bots).filter(|&rival| self.is_clearly_above(rival, bot, threshold));
            let weaker = (0..bots).filter(|&rival| self.is_clearly_above(bot, rival, threshold));
            ratings.push(Rating {
                rating,
                low: rating - margin,
                high: rating + margin,
                best_rank: 1 + stronger.count(),
                worst_rank: bots - weaker.count(),
            });
        }
        ratings
    }

    /// Whether bot `a` is stronger than bot `b` by more than `threshold` standard deviations.
    fn is_clearly_above(&self, a: usize, b: usize, threshold: f64) -> bool {
        if a == b {
            return false;
        }
        let deviation = self.deviation(|m| m[a][a] + m[b][b] - 2.0 * m[a][b]);
        self.strengths[a] - self.strengths[b] > threshold * deviation
    }

    /// The standard deviation of an estimate, whose `variance` is read from whichever covariance makes it larger.
    fn deviation(&self, variance: impl Fn(&Matrix) -> f64) -> f64 {
        variance(&self.plain).max(variance(&self.robust)).sqrt()
    }
}

/// The number of deviations that a normal variable exceeds with the chance `tail`.
fn quantile(tail: f64) -> f64 {
    let mut low = 0.0;
    let mut high = 10.0;
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        if libm::erfc(middle / std::f64::consts::SQRT_2) / 2.0 > tail {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// The chance of finishing ahead with a `lead` in log-odds.
fn win_chance(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// Newton's method on the log-posterior, which is concave. Gives its peak and the inverse of its curvature there.
fn maximise_posterior(points: &Matrix, prior: f64) -> (Vec<f64>, Matrix) {
    const MAX_STEPS: usize = 200;
    let bots = points.len();
    let mut strengths = vec![0.0; bots];
    let mut curvature = Matrix::new();
    for _ in 0..MAX_STEPS {
        let mut slope: Vec<f64> = strengths.iter().map(|strength| -prior * strength).collect();
        curvature = matrix::diagonal(bots, prior);
        for bot in 0..bots {
            for rival in 0..bots {
                let duels = points[bot][rival] + points[rival][bot];
                let ahead = win_chance(strengths[bot] - strengths[rival]);
                slope[bot] += points[bot][rival] - duels * ahead;
                curvature[bot][bot] += duels * ahead * (1.0 - ahead);
                curvature[bot][rival] -= duels * ahead * (1.0 - ahead);
            }
        }

        let step = matrix::solve(&curvature, slope);
        let longest = step
            .iter()
            .fold(0.0, |longest: f64, step| longest.max(step.abs()));
        if longest < 1e-8 {
            break;
        }
        // Far from the peak a full step can overshoot it.
        for (strength, step) in strengths.iter_mut().zip(step) {
            *strength += step / longest.max(1.0);
        }
    }
    (strengths, matrix::inverse(curvature))
}
