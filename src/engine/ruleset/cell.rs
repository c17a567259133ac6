//! One cell of a table, in the many ways that people and spreadsheets spell it.

use super::mistake::Mistake;
use super::rows::Id;
use super::schema::ColumnKind;
use crate::support::text::{join, shorten};

/// The most characters in a cell.
const MAX_LENGTH: usize = 2000;
/// The characters that maps or tables use for themselves.
const RESERVED: &str = "#.@-|\"',;`\\";

/// The canonical spelling of a cell's `text`. It is `None` if the cell is blank or holds its column's default.
pub(super) fn tidy(kind: ColumnKind, text: &str) -> Result<Option<String>, Mistake> {
    if text.chars().count() > MAX_LENGTH {
        let message = format!("the cell is over the limit of {MAX_LENGTH} characters");
        return Err(Mistake::new(message, "shorten it"));
    }
    let text = if kind == ColumnKind::Text {
        text.trim().to_owned()
    } else {
        strip_markup(text)
    };
    if matches!(text.as_str(), "" | "-" | "–" | "—") {
        return Ok(None);
    }

    match kind {
        ColumnKind::Text => Ok(Some(join(text.split_whitespace(), " "))),
        ColumnKind::Id => tidy_id(&text).map(Some),
        ColumnKind::Symbol => tidy_symbol(text).map(Some),
        ColumnKind::List => Ok(tidy_list(&text)),
        ColumnKind::Number { default, min, max } => tidy_number(&text, default, min, max),
    }
}

/// The mistake that `text` is not what its column holds.
fn is_not(text: &str, expected: &str, help: &str) -> Mistake {
    Mistake::new(format!("`{}` is not {expected}", shorten(text, 40)), help)
}

fn tidy_id(text: &str) -> Result<String, Mistake> {
    let id = text.to_lowercase();
    if !Id::is_valid(&id) {
        let help = format!(
            "start with a letter, and use up to {} of a-z, 0-9 and _",
            Id::MAX_LENGTH
        );
        return Err(is_not(text, "an id", &help));
    }
    Ok(id)
}

fn tidy_symbol(text: String) -> Result<String, Mistake> {
    let is_letter_or_sign =
        matches!(text.as_bytes(), [byte] if byte.is_ascii_graphic() && !byte.is_ascii_digit());
    if !is_letter_or_sign || RESERVED.contains(&text) {
        let help = format!("use one ASCII letter or sign, other than {RESERVED}");
        return Err(is_not(&text, "a map symbol", &help));
    }
    Ok(text)
}

fn tidy_number(text: &str, default: i32, min: i32, max: i32) -> Result<Option<String>, Mistake> {
    let Some(number) = whole_number(text) else {
        let help = "write digits only, with no fraction, unit or thousands mark";
        return Err(is_not(text, "a whole number", help));
    };
    if number == i64::from(default) {
        return Ok(None);
    }
    if number < i64::from(min) || number > i64::from(max) {
        let help = format!("write a number from {min} to {max}");
        return Err(is_not(text, "in range", &help));
    }
    Ok(Some(number.to_string()))
}

/// `text` without the marks of Markdown, the apostrophe that keeps a spreadsheet from seeing a formula, or odd dashes.
pub(super) fn strip_markup(text: &str) -> String {
    let text = text.trim().trim_start_matches('\'').trim_matches('`');
    let text = text
        .strip_prefix("**")
        .and_then(|inner| inner.strip_suffix("**"))
        .unwrap_or(text);
    text.replace(['\\', '\u{200b}', '\u{feff}'], "")
        .replace(['−', '–', '—'], "-")
        .trim()
        .to_owned()
}

/// Reads a whole number, which may be written as `20.0` or `1 000`. `1,000` and `1.000` are one in some countries and a
/// thousand in others, so they are refused.
fn whole_number(text: &str) -> Option<i64> {
    let whole = [".00", ",00", ".0", ",0"]
        .iter()
        .find_map(|zeros| text.strip_suffix(zeros))
        .unwrap_or(text);
    let mut groups = whole.split([' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        if group.len() != 3 {
            return None;
        }
        digits += group;
    }
    digits.parse().ok()
}

/// The entries of a list with bare commas between them, or `None` if it has none.
fn tidy_list(text: &str) -> Option<String> {
    let entries = text
        .split([',', ';', '\n'])
        .map(tidy_entry)
        .filter(|entry| !entry.is_empty());
    let list = join(entries, ",");
    if list.is_empty() || list == "-" {
        None
    } else {
        Some(list)
    }
}

/// One entry of a list in lower case, with single spaces between its words and none around its signs.
fn tidy_entry(written: &str) -> String {
    let lower = written.to_lowercase().replace('×', "x");
    let mut entry = join(lower.split_whitespace(), " ");
    for sign in [":", "+", "*"] {
        entry = join(entry.split(sign).map(str::trim), sign);
    }
    entry
}

#[cfg(test)]
mod tests {
    use super::*;

    const NUMBER: ColumnKind = ColumnKind::Number {
        default: 0,
        min: -1,
        max: 5000,
    };

    #[test]
    fn spellings_of_one_value_become_one() {
        let cases = [
            (NUMBER, "20.0", "20"),
            (NUMBER, "+20", "20"),
            (NUMBER, "−1", "-1"),
            (NUMBER, "1\u{a0}000", "1000"),
            (ColumnKind::Id, "`Potion\\_Heal`", "potion_heal"),
            (
                ColumnKind::List,
                "Defense : 4; evasion:–5,",
                "defense:4,evasion:-5",
            ),
            (ColumnKind::List, "'@purse", "@purse"),
            (
                ColumnKind::List,
                "chain + potion_heal \\* 2",
                "chain+potion_heal*2",
            ),
        ];
        for (kind, written, canonical) in cases {
            assert_eq!(tidy(kind, written), Ok(Some(canonical.to_owned())));
        }
    }

    #[test]
    fn a_number_that_could_mean_two_things_is_refused() {
        for written in ["1,000", "1.000", "2.5", "1 2", "9999", "ten"] {
            assert!(tidy(NUMBER, written).is_err(), "{written}");
        }
    }
}
