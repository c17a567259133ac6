//! Text from outside: decoding it, pointing at its mistakes, and making it safe to print.

mod error;
mod paths;
mod source;
pub(crate) mod split;

use std::borrow::Cow;
use std::fmt::Display;

pub use error::Error;
pub(crate) use error::{ErrorKind, IoContext, Result, split_bot_error};
pub(crate) use paths::{hide_path, hide_path_in_any_form};
pub(crate) use source::{BYTE_ORDER_MARK, Source, decode, without_byte_order_mark};

/// `text` on one line, with whatever could steer a terminal or reorder a line written as an escape, such as `\x1b`.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_unsafe_control) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\n' => safe.push_str("\\n"),
            '\r' => safe.push_str("\\r"),
            '\t' => safe.push_str("\\t"),
            _ if !is_unsafe_control(c) => safe.push(c),
            ..='\u{ff}' => safe += &format!("\\x{:02x}", u32::from(c)),
            _ => safe += &format!("\\u{{{:x}}}", u32::from(c)),
        }
    }
    Cow::Owned(safe)
}

/// Like [`printable`], but the lines stay lines and tabs become spaces.
pub(crate) fn printable_lines(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return text.strip_suffix('\n').unwrap_or(text).to_owned();
    }
    text.lines()
        .map(|line| printable(&line.replace('\t', "    ")).into_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Whether `c` is unsafe to print. That is so of control characters, line separators and the marks that change the direction of writing.
pub(crate) fn is_unsafe_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// At most `limit` characters of `text`, ending in `…` if it was longer.
pub(crate) fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        None => Cow::Borrowed(text),
        Some(_) => Cow::Owned(
            text.chars()
                .take(limit.saturating_sub(1))
                .chain(['…'])
                .collect(),
        ),
    }
}

/// Advice for a `wrong` word: the known word that it resembles, or else the words to choose from.
pub(crate) fn suggest<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> String {
    const MAX_LISTED: usize = 16;
    let known: Vec<String> = known
        .into_iter()
        .map(|word| format!("`{}`", word.as_ref()))
        .collect();
    let wrong = format!("`{}`", shorten(wrong, 64).to_lowercase());
    let nearest = known
        .iter()
        .map(|word| (strsim::osa_distance(&wrong, &word.to_lowercase()), word))
        .min();
    match nearest {
        None => "none is defined yet".to_owned(),
        Some((distance, word)) if distance <= wrong.len() / 4 => format!("did you mean {word}?"),
        Some(_) if known.len() > MAX_LISTED => {
            format!("choose from {}, …", known[..MAX_LISTED].join(", "))
        }
        Some(_) => format!("choose from {}", list(&known, "or")),
    }
}

pub(crate) fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
}

/// Lists `items` as a sentence does: `a`, `a and b`, `a, b and c`.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} {conjunction} {last}", items.join(", "))
    }
}

/// A number with its noun, in the plural if need be: `1 round`, `2 rounds`, `2 matches`.
pub(crate) fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = match noun {
        _ if number == "1" => "",
        _ if ["ch", "sh", "s"].iter().any(|end| noun.ends_with(end)) => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_marks_are_spelled_out() {
        assert_eq!(
            printable("\x1b[2Jhi\n\u{9b}\u{202e}é"),
            "\\x1b[2Jhi\\n\\x9b\\u{202e}é"
        );
        assert_eq!(printable_lines("a\r\n\tb\x07\n"), "a\n    b\\x07");
    }

    #[test]
    fn a_near_miss_is_suggested_and_a_far_one_gets_the_list() {
        assert_eq!(suggest("plasa", ["maze", "plaza"]), "did you mean `plaza`?");
        assert_eq!(
            suggest("colosseum", ["maze", "plaza"]),
            "choose from `maze` or `plaza`"
        );
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(
            (shorten("меч и щит", 4), shorten("меч", 3)),
            ("меч…".into(), "меч".into())
        );
    }
}
