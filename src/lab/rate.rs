//! Shares of matches, and how far to trust them.

use serde::Serialize;

/// The normal quantile for a two-sided 95% interval.
pub(super) const Z: f64 = 1.96;

/// How often something happened, of the times that it could.
#[derive(Clone, Copy, Debug, Default)]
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
    pub(super) fn add(&mut self, hit: bool) {
        self.hits += u32::from(hit);
        self.of += 1;
    }

    /// `novelty` is the share of the matches that were distinct: a repeated game is no new evidence.
    pub(super) fn rate(self, novelty: f64) -> Rate {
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
        let (share, trials) = (f64::from(count) / f64::from(of), f64::from(of) * novelty);
        let pull = Z * Z / trials;
        let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        let bound = |margin: f64| ((share + pull / 2.0 + margin) / (1.0 + pull)).clamp(0.0, 1.0);
        Rate {
            count,
            of,
            share,
            low: bound(-margin),
            high: bound(margin),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(hits: u32, of: u32, novelty: f64) -> String {
        let rate = Count { hits, of }.rate(novelty);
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
