//! Moodle's grading worksheet. Its titles are in the teacher's language, so it is known by the shape of its cells.
//!
//! Its first column has an identifier such as `Participant 4711`. The student's name follows, unless grading is
//! anonymous. Then come the fields that the site has chosen, the status, and the group if the assignment has groups.

use std::collections::BTreeSet;

use jiff::civil::DateTime;

use super::table::{ID_TITLES, cell, has_title};
use crate::contest::tournament::intake::words::{squashed, words};
use crate::support::text::split::TextCell;

/// The word of an identifier in English, which is also every student's name under anonymous grading.
pub(super) const PARTICIPANT: &str = "Participant";
pub(super) const SUBMISSION_TIME_TITLES: &[&str] =
    &["Last modified (submission)", "Zuletzt geändert (Abgabe)"];
const STATUS_TITLES: &[&str] = &["Status", "Statut", "Estado", "Estatus", "Stato", "Статус"];
/// How the column of groups begins for a student who cannot hand in, for having no group or several.
const NO_GROUP: [&str; 2] = ["Not a member of any group", "Member of more than one group"];
/// How each month's name begins in English and in German, without accents.
const MONTHS: [[&str; 2]; 12] = [
    ["jan", "jan"],
    ["feb", "feb"],
    ["mar", "mar"],
    ["apr", "apr"],
    ["may", "mai"],
    ["jun", "jun"],
    ["jul", "jul"],
    ["aug", "aug"],
    ["sep", "sep"],
    ["oct", "okt"],
    ["nov", "nov"],
    ["dec", "dez"],
];

/// The word and the number of an identifier such as `Participant 4711` or `Teilnehmer/in4711`.
pub(super) fn split_identifier(text: &str) -> Option<(&str, &str)> {
    const SHORTEST_LATIN_WORD: usize = 5;
    let (word, number) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    // An organiser's own ids, such as `s1234`, start with no such word.
    let is_word = !word.is_ascii()
        || (word.len() >= SHORTEST_LATIN_WORD && word.starts_with(char::is_uppercase));
    let is_number = number.bytes().all(|byte| byte.is_ascii_digit());
    if is_word && is_number && !word.contains(['_', '-']) {
        Some((word.trim(), number))
    } else {
        None
    }
}

/// Whether the first of `lines` and most others have an identifier with the same word in `column`.
pub(super) fn has_identifiers(lines: &[Vec<TextCell>], column: usize) -> bool {
    let identifiers = lines
        .iter()
        .filter_map(|line| split_identifier(cell(line, Some(column))));
    let found: Vec<&str> = identifiers.map(|(word, _)| word).collect();
    let starts_with_one = lines
        .first()
        .is_some_and(|line| split_identifier(cell(line, Some(column))).is_some());
    starts_with_one && found.len() * 2 > lines.len() && found.iter().all(|word| *word == found[0])
}

/// Whether `column` has names, and not the status that an anonymous worksheet has in their place.
pub(super) fn has_names(header: &[TextCell], lines: &[Vec<TextCell>], column: usize) -> bool {
    let Some(title) = header.get(column) else {
        return false;
    };
    let values: BTreeSet<&str> = lines.iter().map(|line| cell(line, Some(column))).collect();
    // A status is the same for many students, and its parts are joined by dashes.
    let looks_like_status =
        values.len() * 2 <= lines.len() || values.iter().all(|value| value.contains(" -"));
    !has_title(title, STATUS_TITLES) && !has_title(title, ID_TITLES) && !looks_like_status
}

/// Whether `text` is what Moodle writes for a student who is in no group, or in several.
pub(super) fn is_no_group(text: &str) -> bool {
    NO_GROUP.iter().any(|start| text.starts_with(start))
}

/// Whether `person`, from the name of an exported file, is one of `groups`, which are squashed. Older versions of
/// Moodle write a member's name after the group's, as in `Red-Ada Lovelace`.
pub(super) fn names_a_group(person: &str, groups: &BTreeSet<String>) -> bool {
    let ends = person
        .match_indices('-')
        .map(|(at, _)| at)
        .chain([person.len()]);
    ends.map(|end| squashed(&person[..end]))
        .any(|name| !name.is_empty() && groups.contains(&name))
}

/// Whether `person`, from the name of an exported file, is unlike a student's name, which has two words and no number.
pub(super) fn looks_like_group(person: &str) -> bool {
    let words = words(person);
    let has_group_word = words
        .iter()
        .any(|word| word == "team" || word == "group" || word.parse::<u32>().is_ok());
    person != PARTICIPANT && (words.len() < 2 || has_group_word)
}

/// A time as the worksheet shows it: `Monday, 1 March 2027, 5:59 PM` or `Montag, 1. März 2027, 17:59`.
pub(super) fn parse_time(text: &str) -> Option<DateTime> {
    let words = words(text);
    let month = MONTHS.iter().position(|starts| {
        words
            .iter()
            .any(|word| starts.iter().any(|start| word.starts_with(start)))
    })?;
    let numbers: Vec<i16> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let [day, year, mut hour, minute] = numbers[..] else {
        return None;
    };
    match words.last()?.as_str() {
        "am" => hour %= 12,
        "pm" => hour = hour % 12 + 12,
        _ => {}
    }
    let month = i8::try_from(month + 1).ok()?;
    let day = i8::try_from(day).ok()?;
    let hour = i8::try_from(hour).ok()?;
    let minute = i8::try_from(minute).ok()?;
    DateTime::new(year, month, day, hour, minute, 0, 0).ok()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_worksheets_times_are_read_in_english_and_german() {
        for (text, hour) in [
            ("Monday, 3 May 2027, 5:07 PM", 17),
            ("Monday, May 3, 2027, 12:07 AM", 0),
            ("Monday, 3 May 2027, 12:07 PM", 12),
            ("Montag, 3. Mai 2027, 17:07", 17),
        ] {
            assert_eq!(
                parse_time(text),
                Some(date(2027, 5, 3).at(hour, 7, 0, 0)),
                "{text}"
            );
        }
        assert_eq!(["-", "", "3/5/2027 17:07"].map(parse_time), [None; 3]);
    }
}
