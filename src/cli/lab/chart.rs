//! Shares as words and bars.

use crate::cli::out;
use crate::lab::Rate;

/// The width of the bar for a share of 1, in characters.
const WIDTH: usize = 30;

/// A share from 0 to 1, written as in `25.0%`.
pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// A rate's interval in percent, as in `21.3–28.7`.
pub(super) fn interval(rate: Rate) -> String {
    format!("{:.1}–{:.1}", rate.low * 100.0, rate.high * 100.0)
}

pub(super) fn bar(share: f64) -> String {
    out::bar(share, WIDTH)
}

/// The table cells for a rate: its share, its interval and its bar.
pub(super) fn rate(rate: Rate) -> String {
    format!(
        "{}\t{}\t{}",
        percent(rate.share),
        interval(rate),
        bar(rate.share)
    )
}

/// A bar chart of win rates.
pub(super) fn wins(title: &str, rows: impl Iterator<Item = (String, Rate)>) -> String {
    out::table(
        &format!("{title}\t>wins\t>interval\t"),
        rows.map(|(name, wins)| format!("{name}\t{}", rate(wins))),
    )
}

/// A bar chart of the parts of a whole.
pub(super) fn parts(title: &str, unit: &str, parts: Vec<(String, u32)>) -> String {
    let total: f64 = parts.iter().map(|&(_, count)| f64::from(count)).sum();
    let mut rows = Vec::new();
    for (name, count) in parts {
        let share = f64::from(count) / total.max(1.0);
        rows.push(format!(
            "{name}\t{count}\t{}\t{}",
            percent(share),
            bar(share)
        ));
    }
    out::table(&format!("{title}\t>{unit}\t>share\t"), rows)
}
