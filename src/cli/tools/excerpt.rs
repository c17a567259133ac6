//! What a bot saw and printed, as lines with a margin.

use crate::cli::out::{DIM, paint};
use crate::support::text::{printable_lines, shorten};

/// The most lines that are shown of a build's output, and of each stream of a call.
const LINES: usize = 12;
/// A taller map would bury what is said of it. `--json` has it.
const TALLEST_MAP: usize = 21;

/// The text of a file `map`, if it is small.
pub(super) fn board(map: &str) -> Vec<String> {
    if map.lines().count() <= TALLEST_MAP {
        map.lines().map(|row| margin("map", row)).collect()
    } else {
        Vec::new()
    }
}

/// The start of `text` and its end: some languages name the trouble first, and some last.
pub(super) fn quote(name: &str, text: &str) -> Vec<String> {
    let text = printable_lines(text);
    let mut lines: Vec<String> = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(|line| margin(name, line))
        .collect();
    if lines.len() > LINES + 1 {
        let gap = margin(name, &format!("… {} more lines", lines.len() - LINES));
        lines.splice(LINES / 2..lines.len() - LINES / 2, [gap]);
    }
    lines
}

fn margin(name: &str, line: &str) -> String {
    format!(
        "  {} {}",
        paint(DIM, format_args!("{name:>6} |")),
        shorten(line, 160)
    )
}
