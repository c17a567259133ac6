//! Shares of matches, and how far to trust them.

use serde::{Deserialize, Serialize};

/// The normal quantile for a two-sided 95% interval.
pub(super) const Z: f64 = 1.96;

/// How often something happened, of the times that it could.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Count {
    pub(super) hits: u32,
    pub(super) of: u32,
}

/// A share from 0 to 1, with its Wilson interval at 95%.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Rate {
    pub(crate) count: u32,
    pub(crate) of: u32,
    pub(crate) share: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Count {
    /// Counts one more time that it could happen, and whether it did.
    pub(super) fn add(&mut self, hit: bool) {
        self.hits += u32::from(hit);
        self.of += 1;
    }

    /// The count as a share. Only the `distinct_share` of the matches narrows its interval, since a repeated game is no new evidence.
    pub(super) fn rate(self, distinct_share: f64) -> Rate {
        let Count { hits: count, of } = self;
        if of == 0 {
            return Rate {
                count,
                of,
                share: 0.0,
                low: 0.0,
                high: 1.0,
            };
        }

        let share = f64::from(count) / f64::from(of);
        let trials = f64::from(of) * distinct_share;
        let correction = Z * Z / trials;
        let middle = share + correction / 2.0;
        let margin = (correction * share * (1.0 - share) + correction * correction / 4.0).sqrt();
        Rate {
            count,
            of,
            share,
            low: ((middle - margin) / (1.0 + correction)).clamp(0.0, 1.0),
            high: ((middle + margin) / (1.0 + correction)).clamp(0.0, 1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(hits: u32, of: u32, distinct_share: f64) -> String {
        let rate = Count { hits, of }.rate(distinct_share);
        format!("{:.4} {:.4}", rate.low, rate.high)
    }

    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(bounds(81, 263, 1.0), "0.2553 0.3662");
        assert_eq!(bounds(0, 20, 1.0), "0.0000 0.1611");
    }

    #[test]
    fn repeated_games_do_not_narrow_it() {
        assert_eq!(bounds(810, 2630, 0.1), bounds(81, 263, 1.0));
    }
}
