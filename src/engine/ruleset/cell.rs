//! One cell of a table, in the many ways that people and spreadsheets spell it.

use super::rows::Id;
use super::schema::ColumnKind;
use crate::support::text::shorten;

/// The most characters in a cell.
const LONGEST: usize = 2000;
/// The characters that maps or tables use for themselves.
const RESERVED: &str = "#.@-|\"',;`\\";

/// The canonical spelling of `text`, `None` for nothing or the default, or a message and its mend.
pub(super) fn tidy(kind: ColumnKind, text: &str) -> Result<Option<String>, (String, String)> {
    if text.chars().count() > LONGEST {
        return Err((
            format!("the cell is over the limit of {LONGEST} characters"),
            "shorten it".to_owned(),
        ));
    }
    let text = if kind == ColumnKind::Text {
        text.trim().to_owned()
    } else {
        unmarked(text)
    };
    if matches!(text.as_str(), "" | "-" | "–" | "—") {
        return Ok(None);
    }
    let bad =
        |what: &str, help: String| Err((format!("`{}` is not {what}", shorten(&text, 40)), help));
    match kind {
        ColumnKind::Text => Ok(Some(text.split_whitespace().collect::<Vec<_>>().join(" "))),
        ColumnKind::Id if Id::is_valid(&text.to_lowercase()) => Ok(Some(text.to_lowercase())),
        ColumnKind::Id => bad(
            "an id",
            format!(
                "start with a letter, and use up to {} of a-z, 0-9 and _",
                Id::LONGEST
            ),
        ),
        ColumnKind::Symbol => match text.as_bytes() {
            [byte]
                if byte.is_ascii_graphic()
                    && !byte.is_ascii_digit()
                    && !RESERVED.contains(&text) =>
            {
                Ok(Some(text))
            }
            _ => bad(
                "a map symbol",
                format!("use one ASCII letter or sign, other than {RESERVED}"),
            ),
        },
        ColumnKind::List => {
            Ok(Some(list(&text)).filter(|entries| !entries.is_empty() && entries != "-"))
        }
        ColumnKind::Number { default, min, max } => match whole_number(&text) {
            Some(number) if number == i64::from(default) => Ok(None),
            Some(number) if (min.into()..=max.into()).contains(&number) => {
                Ok(Some(number.to_string()))
            }
            Some(_) => bad("in range", format!("write a number from {min} to {max}")),
            None => bad(
                "a whole number",
                "write digits only, with no fraction, unit or thousands mark".to_owned(),
            ),
        },
    }
}

/// `text` without the marks of Markdown, the apostrophe that keeps a spreadsheet from seeing a formula, or odd dashes.
pub(super) fn unmarked(text: &str) -> String {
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

/// Also `20.0` and `1 000`. `1,000` and `1.000` are one in some countries and a thousand in others, so they are refused.
fn whole_number(text: &str) -> Option<i64> {
    let whole = [".00", ",00", ".0", ",0"]
        .iter()
        .find_map(|zeros| text.strip_suffix(zeros))
        .unwrap_or(text);
    let mut groups = whole.split([' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let first = groups.next()?.to_owned();
    groups
        .try_fold(first, |digits, group| {
            (group.len() == 3).then(|| digits + group)
        })?
        .parse()
        .ok()
}

fn list(text: &str) -> String {
    let entries = text.split([',', ';', '\n']).map(|entry| {
        let words = entry
            .to_lowercase()
            .replace('×', "x")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        [":", "+", "*"].iter().fold(words, |words, sign| {
            words
                .split(sign)
                .map(str::trim)
                .collect::<Vec<_>>()
                .join(sign)
        })
    });
    entries
        .filter(|entry| !entry.is_empty())
        .collect::<Vec<_>>()
        .join(",")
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
