//! Ratings: one Bradley–Terry fit over all finishing orders, each read as the duels within it.
//!
//! The duels of one match are not independent, and a repeated game is no new evidence. So the intervals come from a
//! sandwich estimate whose unit is the distinct game. `docs/organisers/ratings.md` has the method and its checks.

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
/// That of a deviation of 43 points.
const TIGHTEST_PRIOR: f64 = 16.0;
/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq)]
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
    robust: Matrix,
}

impl Fit {
    /// There is one of the `weights` for each of the `games`.
    pub(super) fn new(bots: usize, games: &[Distinct], weights: &[f64]) -> Fit {
        Fit::weighted(bots, games, weights, PRIOR)
    }

    /// `cohorts` says which bots entered together; it is empty if the matches are not meant to be an even sample.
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
        let worth = |(game, weight): (&Distinct, f64)| {
            weight * 3.0 / (game.first.fixture.bots.len() + 1) as f64
        };
        let weights: Vec<f64> = games
            .iter()
            .zip(weights.iter().copied())
            .map(worth)
            .collect();
        let mut fit = (0..4).fold(Fit::weighted(bots, games, &weights, PRIOR), |fit, _| {
            // MacKay's update: the strengths that the games pin down, over the sum of their squares.
            let known: f64 = (0..bots)
                .map(|bot| 1.0 - fit.prior * fit.plain[bot][bot])
                .sum();
            let squares: f64 = fit.strengths.iter().map(|strength| strength.powi(2)).sum();
            Fit::weighted(
                bots,
                games,
                &weights,
                (known / squares.max(f64::EPSILON)).clamp(PRIOR, TIGHTEST_PRIOR),
            )
        });
        fit.doubt_the_prior();
        fit
    }

    /// The prior pulls a bot that really is far from the mean too close to it. So its pull counts as doubt.
    fn doubt_the_prior(&mut self) {
        let shift = |row: &Vec<f64>| {
            self.prior
                * row
                    .iter()
                    .zip(&self.strengths)
                    .map(|(a, b)| a * b)
                    .sum::<f64>()
        };
        let shifts: Vec<f64> = self.plain.iter().map(shift).collect();
        for (row, own) in [&mut self.plain, &mut self.robust]
            .into_iter()
            .flat_map(|it| it.iter_mut().zip(&shifts))
        {
            row.iter_mut()
                .zip(&shifts)
                .for_each(|(cell, other)| *cell += own * other);
        }
    }

    fn weighted(bots: usize, games: &[Distinct], weights: &[f64], prior: f64) -> Fit {
        let mut points = matrix::diagonal(bots, 0.0);
        for (game, weight) in games.iter().zip(weights) {
            game.first
                .duels()
                .for_each(|(bot, rival, got)| points[bot][rival] += weight * got);
        }
        let (strengths, plain) = climb(&points, prior);
        let mut fit = Fit {
            strengths,
            prior,
            plain,
            robust: Vec::new(),
        };
        let mut scatter = matrix::diagonal(bots, prior);
        for (game, weight) in games.iter().zip(weights) {
            let surprises = fit.surprises(game);
            for &(bot, own) in &surprises {
                surprises.iter().for_each(|&(other, theirs)| {
                    scatter[bot][other] += weight.powi(2) * own * theirs
                });
            }
        }
        fit.robust = matrix::sandwich(&fit.plain, &scatter);
        fit
    }

    /// For each bot of `game`, the points that it got less those that the fit expects of it.
    fn surprises(&self, game: &Distinct) -> Vec<(usize, f64)> {
        let surprise = |bot: usize| {
            let own = game.first.duels().filter(|duel| duel.0 == bot);
            own.map(|(_, rival, got)| got - chance(self.strengths[bot] - self.strengths[rival]))
                .sum()
        };
        game.first
            .fixture
            .bots
            .iter()
            .map(|&bot| (bot, surprise(bot)))
            .collect()
    }

    pub(super) fn ratings(&self) -> Vec<Rating> {
        let bots = self.strengths.len();
        let deviation = |variance: &dyn Fn(&Matrix) -> f64| {
            variance(&self.plain).max(variance(&self.robust)).sqrt()
        };
        // A bot's range of ranks is wrong if any one of its comparisons is, so they share the 5% between them.
        let strict = quantile(0.025 / (bots - 1).max(1) as f64);
        let clearly_above = |a: usize, b: usize| {
            a != b
                && self.strengths[a] - self.strengths[b]
                    > strict * deviation(&|m| m[a][a] + m[b][b] - 2.0 * m[a][b])
        };
        let rate = |bot: usize| {
            // No game says anything about the field's mean, which is fixed; the prior's doubt about it is taken out.
            let margin = SCALE * Z * deviation(&|m| m[bot][bot] - 1.0 / (self.prior * bots as f64));
            let rating = MEAN + SCALE * self.strengths[bot];
            let best_rank = 1 + (0..bots).filter(|&rival| clearly_above(rival, bot)).count();
            let worst_rank = bots - (0..bots).filter(|&rival| clearly_above(bot, rival)).count();
            Rating {
                rating,
                low: rating - margin,
                high: rating + margin,
                best_rank,
                worst_rank,
            }
        };
        (0..bots).map(rate).collect()
    }
}

/// The number of deviations that a normal variable exceeds with the chance `tail`.
fn quantile(tail: f64) -> f64 {
    let bounds = (0..50).fold([0.0, 10.0], |[low, high]: [f64; 2], _| {
        let middle = low.midpoint(high);
        if libm::erfc(middle / std::f64::consts::SQRT_2) / 2.0 > tail {
            [middle, high]
        } else {
            [low, middle]
        }
    });
    bounds[0]
}

/// The chance of finishing ahead with a `lead` in log-odds.
fn chance(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// Newton's method on the log-posterior, which is concave. Gives its peak and the inverse of its curvature there.
fn climb(points: &Matrix, prior: f64) -> (Vec<f64>, Matrix) {
    const MAX_STEPS: usize = 200;
    let bots = points.len();
    let mut strengths = vec![0.0; bots];
    let mut curvature = Matrix::new();
    for _ in 0..MAX_STEPS {
        let mut slope: Vec<f64> = strengths.iter().map(|strength| -prior * strength).collect();
        curvature = matrix::diagonal(bots, prior);
        for (bot, rival) in (0..bots).flat_map(|bot| (0..bots).map(move |rival| (bot, rival))) {
            let (duels, ahead) = (
                points[bot][rival] + points[rival][bot],
                chance(strengths[bot] - strengths[rival]),
            );
            slope[bot] += points[bot][rival] - duels * ahead;
            curvature[bot][bot] += duels * ahead * (1.0 - ahead);
            curvature[bot][rival] -= duels * ahead * (1.0 - ahead);
        }
        let step = matrix::solve(&curvature, slope);
        let longest = step
            .iter()
            .fold(0.0, |longest: f64, step| longest.max(step.abs()));
        if longest < 1e-8 {
            break;
        }
        // Far from the peak a full step can overshoot it.
        strengths
            .iter_mut()
            .zip(step)
            .for_each(|(strength, step)| *strength += step / longest.max(1.0));
    }
    (strengths, matrix::inverse(curvature))
}
