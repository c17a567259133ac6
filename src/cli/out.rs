//! Printing. Results go to standard output, progress and notes to standard error; colour is dropped for pipes and
//! under `NO_COLOR`. Text from bots or users goes through [`printable`] before it gets here.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::text::{Error, Result, printable};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();
pub(super) const WARN: Style = AnsiColor::Yellow.on_default();

/// Prints `text` and a line end to standard output.
pub(super) fn say(text: impl Display) -> Result<()> {
    anstream::stdout().write_all(format!("{text}\n").as_bytes()).map_err(|error| Error::output(&error))
}

/// Prints `value` as one line of JSON.
pub(super) fn json(value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string(value).map_err(|error| Error::host(format!("cannot write JSON: {error}")))?;
    writeln!(std::io::stdout(), "{text}").map_err(|error| Error::output(&error))
}

/// Prints `text` and a line end to standard error. A note that nobody reads is no reason to stop.
pub(super) fn note(text: impl Display) {
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// `word` as a POSIX shell must be given it.
pub(super) fn quote(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}

/// `word` as it is typed in a command that we suggest.
pub(super) fn typed(word: &str) -> String {
    let word = printable(word);
    match word.chars().all(|c| c.is_ascii_alphanumeric() || "_./:=,@+-".contains(c)) {
        _ if word.starts_with('-') => typed(&format!("./{word}")),
        // A shell gives `=` no meaning after the first character of an argument.
        true if !word.is_empty() && !word.starts_with('=') => word.into_owned(),
        _ => quote(&word),
    }
}

pub(super) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A bar of `total` steps, called `unit`, on standard error if that is a terminal. It vanishes when dropped.
pub(super) fn progress(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:24}} {{pos}}/{{len}} {unit}  {{msg}}  {{eta}} left");
    let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// Lines up `rows` under a dim `header`. A title that starts with `>` puts its column to the right.
pub(super) fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let width = |cell: &str| anstream::adapter::strip_str(cell).map(UnicodeWidthStr::width).sum::<usize>();
    let titles: Vec<String> = header.iter().map(|title| title.trim_start_matches('>').to_owned()).collect();
    let widest =
        |column: usize| rows.iter().chain([&titles]).filter_map(|row| row.get(column)).map(|cell| width(cell)).max();
    let widths: Vec<usize> = (0..header.len()).map(|column| widest(column).unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(header).zip(&widths).map(|((cell, title), room)| {
            let gap = " ".repeat(room - width(cell));
            if title.starts_with('>') { format!("{gap}{cell}") } else { format!("{cell}{gap}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    std::iter::once(paint(DIM, line(&titles))).chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n")
}

/// A bar that is `width` cells long at a `share` of 1, drawn to an eighth of a cell.
pub(super) fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
