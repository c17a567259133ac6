//! The values that a search may give one parameter.

use crate::runner::bot::{ParamKind, Submission};
use crate::support::text::{Error, Result, shorten};

/// No bound is further from 0, so that every whole number between two is exact as a float.
const LARGEST: f64 = 1e15;

#[derive(Debug)]
pub(crate) struct ParamRange {
    pub(crate) name: String,
    low: f64,
    high: f64,
    is_whole: bool,
}

impl ParamRange {
    /// Reads `risk=0..1`, for a parameter of `bot`. Both ends are included.
    pub(crate) fn parse(text: &str, bot: &Submission) -> Result<ParamRange> {
        let wrong = |help: &str| {
            Error::new(format!("`--param {}` is no range", shorten(text, 80))).help(help)
        };
        let form = || wrong("write a name and two numbers, as in risk=0..1 or depth=1..6");
        let (name, bounds) = text.split_once('=').ok_or_else(form)?;
        let (name, kind) = bot.param(name.trim())?;
        let is_whole = match kind {
            ParamKind::Whole => true,
            ParamKind::Decimal => false,
            ParamKind::Switch | ParamKind::Text => {
                return Err(
                    Error::new(format!("`{name}` is no number, so it cannot be searched"))
                        .command_help(
                            "`scriptbot compare` sets two of its values against each other",
                        ),
                );
            }
        };
        let (low, high) = bounds
            .split_once("..")
            .filter(|_| !bounds.contains("..."))
            .ok_or_else(form)?;
        let number = |text: &str| {
            text.trim()
                .parse::<f64>()
                .ok()
                .filter(|number| number.is_finite())
                .ok_or_else(form)
        };
        let (low, high) = (
            number(low)?,
            number(high.strip_prefix('=').unwrap_or(high))?,
        );
        if low >= high {
            Err(wrong("the first number must be less than the second"))
        } else if low < -LARGEST || high > LARGEST {
            Err(wrong("keep both numbers between -1e15 and 1e15"))
        } else if is_whole && (low.fract() != 0.0 || high.fract() != 0.0) {
            Err(wrong(
                "it takes whole numbers; for fractions, give its default in bot.toml a decimal point, as in 1.0",
            ))
        } else {
            Ok(ParamRange {
                name: name.to_owned(),
                low,
                high,
                is_whole,
            })
        }
    }

    /// Where `value` lies, from 0 to 1. One outside the range counts as the nearer end.
    pub(super) fn share_of(&self, value: &str) -> f64 {
        value.parse::<f64>().map_or(0.5, |value| {
            ((value - self.low) / self.width()).clamp(0.0, 1.0)
        })
    }

    /// The value at `share` of the range. A whole number is rounded up if its fraction and `lift` make 1.
    pub(super) fn value_at(&self, share: f64, lift: f64) -> String {
        let exact = self.low + share * self.width();
        if self.is_whole {
            return ((exact + lift).floor().min(self.high) as i64).to_string();
        }
        // A thousandth of the range is finer than any number of matches can tell.
        let decimals = (3.0 - libm::log10(self.width()).floor()).clamp(0.0, 300.0) as usize;
        let rounded: f64 = format!("{exact:.decimals$}").parse().unwrap_or(exact);
        format!("{:?}", rounded.clamp(self.low, self.high) + 0.0)
    }

    /// The least distance, as a share of the range, at which the two sides of a point have different values.
    pub(super) fn least_reach(&self) -> f64 {
        if self.is_whole {
            0.5 / self.width()
        } else {
            0.0
        }
    }

    /// Whether `value` is in the outer twentieth of the range at either end.
    pub(crate) fn is_near_an_end(&self, value: &str) -> bool {
        (self.share_of(value) - 0.5).abs() >= 0.45
    }

    pub(crate) fn bounds(&self) -> String {
        format!("{}..{}", self.low, self.high)
    }

    fn width(&self) -> f64 {
        self.high - self.low
    }
}
