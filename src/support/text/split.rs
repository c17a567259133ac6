//! Splits text into rows of cells.
//!
//! The `csv` crate does not tell where a cell was, which every error here must, nor read Markdown's `\|`.

use std::ops::Range;

/// The text of a cell without its quotes, and the bytes of the file where it stands.
pub(crate) struct TextCell {
    pub(crate) text: String,
    pub(crate) span: Range<usize>,
}

/// The rows of `text` that say something: no comments, empty rows, code fences or Markdown rules.
pub(crate) fn rows(text: &str, separator: char) -> Vec<Vec<TextCell>> {
    let mut rows = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let line = text[at..].split('\n').next().unwrap_or_default();
        if ["#", "```", "~~~"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
        {
            at += line.len() + 1;
            continue;
        }
        let mut row = Vec::new();
        loop {
            let (cell, end) = field(text, at, separator);
            row.push(cell);
            at = end + 1;
            if !text[end..].starts_with(separator) {
                break;
            }
        }
        if separator == '|' && line.trim_start().starts_with('|') {
            row.remove(0);
            row.pop_if(|last| last.text.is_empty());
        }
        let first = row.iter().find(|cell| !cell.text.is_empty());
        let ruled = row
            .iter()
            .all(|cell| cell.text.chars().all(|c| "-:=+".contains(c)));
        if !ruled && first.is_some_and(|cell| !cell.text.starts_with('#')) {
            rows.push(row);
        }
    }
    rows
}

/// The cell that starts at `start`, and where the separator or line end after it is.
fn field(text: &str, start: usize, separator: char) -> (TextCell, usize) {
    let blank = |c: char| c.is_whitespace() && c != separator && c != '\n';
    let rest = text[start..].trim_start_matches(blank);
    let start = text.len() - rest.len();
    if let Some((inner, length)) = quoted(rest) {
        let after = rest[length..].trim_start_matches(blank);
        if after.is_empty() || after.starts_with([separator, '\n']) {
            return (
                TextCell {
                    text: inner.trim().to_owned(),
                    span: start..start + length,
                },
                text.len() - after.len(),
            );
        }
    }
    let length = unquoted_length(rest, separator);
    let cell = rest[..length].trim_end();
    (
        TextCell {
            text: cell.replace("\\|", "|"),
            span: start..start + cell.len(),
        },
        start + length,
    )
}

/// The length of the unquoted cell that `text` starts with. In a Markdown table, `\|` does not end a cell.
fn unquoted_length(text: &str, separator: char) -> usize {
    for (at, c) in text.char_indices() {
        let is_escaped = c == '|' && text[..at].ends_with('\\');
        if c == '\n' || (c == separator && !is_escaped) {
            return at;
        }
    }
    text.len()
}

/// The inside of the quotes that `text` starts with, and their length.
fn quoted(text: &str) -> Option<(String, usize)> {
    let (mut rest, close) = match text.strip_prefix('"') {
        Some(rest) => (rest, '"'),
        None => (text.strip_prefix('“')?, '”'),
    };
    // A straight quote ends the search that the last one began, so such a cell may be as long as a student's essay. A
    // file full of opening curly quotes would take quadratic time without a limit.
    let reach = if close == '"' { usize::MAX } else { 4096 };
    let mut inner = String::new();
    loop {
        let (at, _) = rest.char_indices().take(reach).find(|&(_, c)| c == close)?;
        inner.push_str(&rest[..at]);
        rest = &rest[at + close.len_utf8()..];
        match rest.strip_prefix(close) {
            Some(after) => rest = after,
            None => return Some((inner, text.len() - rest.len())),
        }
        inner.push(close);
    }
}
