//! The values that a search may give one parameter.

use crate::runner::bot::{ParamKind, Submission};
use crate::support::text::{Error, Result, shorten};

/// No bound is further from 0, so that every whole number between two is exact as a float.
const MAX_BOUND: f64 = 1e15;

/// A parameter and the bounds of its search. Its `Debug` text is part of a checkpoint's name, so renaming the type or a
/// field would leave stored searches behind.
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
        let malformed = || {
            bad_range(
                text,
                "write a name and two numbers, as in risk=0..1 or depth=1..6",
            )
        };
        let (name, bounds) = text.split_once('=').ok_or_else(malformed)?;
        let (name, kind) = bot.param(name.trim())?;
        let is_whole = match kind {
            ParamKind::Whole => true,
            ParamKind::Decimal => false,
            ParamKind::Switch | ParamKind::Text => {
                let error = Error::new(format!("`{name}` is no number, so it cannot be searched"));
                return Err(error.command_help(
                    "`scriptbot compare` sets two of its values against each other",
                ));
            }
        };

        let (low, high) = parse_bounds(bounds).ok_or_else(malformed)?;
        if low >= high {
            return Err(bad_range(
                text,
                "the first number must be less than the second",
            ));
        }
        if low < -MAX_BOUND || high > MAX_BOUND {
            return Err(bad_range(text, "keep both numbers between -1e15 and 1e15"));
        }
        if is_whole && (low.fract() != 0.0 || high.fract() != 0.0) {
            let help = "it takes whole numbers; for fractions, give its default in bot.toml a decimal point, as in 1.0";
            return Err(bad_range(text, help));
        }
        Ok(ParamRange {
            name: name.to_owned(),
            low,
            high,
            is_whole,
        })
    }

    /// Where `value` lies in the range, from 0 to 1. One outside the range counts as the nearer end.
    pub(super) fn share_of(&self, value: &str) -> f64 {
        match value.parse::<f64>() {
            Ok(value) => ((value - self.low) / self.width()).clamp(0.0, 1.0),
            Err(_) => 0.5,
        }
    }

    /// The value at `share` of the range. A whole number is rounded up if its fraction and `rounding` make 1.
    pub(super) fn value_at(&self, share: f64, rounding: f64) -> String {
        let exact = self.low + share * self.width();
        if self.is_whole {
            return ((exact + rounding).floor().min(self.high) as i64).to_string();
        }
        // A thousandth of the range is finer than any number of matches can tell.
        let decimals = (3.0 - libm::log10(self.width()).floor()).clamp(0.0, 300.0) as usize;
        let rounded: f64 = format!("{exact:.decimals$}").parse().unwrap_or(exact);
        // Adding 0 turns a negative zero into a plain one.
        format!("{:?}", rounded.clamp(self.low, self.high) + 0.0)
    }

    /// The least distance, as a share of the range, at which the two sides of a point have different values.
    pub(super) fn min_offset(&self) -> f64 {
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

    /// The range as it is typed, such as `0..1`.
    pub(crate) fn bounds(&self) -> String {
        format!("{}..{}", self.low, self.high)
    }

    fn width(&self) -> f64 {
        self.high - self.low
    }
}

/// Reads `0..1` or `0..=1`. Three dots are refused, since `0...1` could end at 1 or at 0.1.
fn parse_bounds(text: &str) -> Option<(f64, f64)> {
    if text.contains("...") {
        return None;
    }
    let (low, high) = text.split_once("..")?;
    let high = high.strip_prefix('=').unwrap_or(high);
    Some((parse_finite(low)?, parse_finite(high)?))
}

fn parse_finite(text: &str) -> Option<f64> {
    let number: f64 = text.trim().parse().ok()?;
    if number.is_finite() {
        Some(number)
    } else {
        None
    }
}

/// The error for a `--param` with this `text`.
fn bad_range(text: &str, help: &str) -> Error {
    Error::new(format!("`--param {}` is no range", shorten(text, 80))).help(help)
}
