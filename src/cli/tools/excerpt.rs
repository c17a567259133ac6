//! What a bot saw and printed, as lines with a margin.

use crate::cli::out::{DIM, paint};
use crate::support::text::{printable_lines, shorten};

/// The most lines that are shown of a build's output, and of each stream of a call.
const MAX_LINES: usize = 12;
/// The most rows of a map that is shown. A taller one would bury what is said of it, and `--json` has it.
const MAX_MAP_ROWS: usize = 21;

/// The lines of the file `map`, or none if it is too tall.
pub(super) fn board(map: &str) -> Vec<String> {
    if map.lines().count() <= MAX_MAP_ROWS {
        map.lines().map(|row| with_margin("map", row)).collect()
    } else {
        Vec::new()
    }
}

/// The lines of `text`, with `name` in their margin. Of a long text it gives the start and the end, since some
/// languages name the trouble first, and some last.
pub(super) fn quote(name: &str, text: &str) -> Vec<String> {
    let text = printable_lines(text);
    let mut lines: Vec<String> = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(|line| with_margin(name, line))
        .collect();
    if lines.len() > MAX_LINES + 1 {
        let gap = with_margin(name, &format!("… {} more lines", lines.len() - MAX_LINES));
        lines.splice(MAX_LINES / 2..lines.len() - MAX_LINES / 2, [gap]);
    }
    lines
}

fn with_margin(name: &str, line: &str) -> String {
    format!(
        "  {} {}",
        paint(DIM, format_args!("{name:>6} |")),
        shorten(line, 160)
    )
}
