//! The names that Moodle and Canvas give to what students hand in.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::privacy;
use crate::engine::spec::MAX_NAME_CHARS;
use crate::support::text::{printable, shorten};

/// `Ada Lovelace_4711_assignsubmission_file_bot.py`, or a folder without the last part. A group's has the group's name
/// and id, and the default group has no id.
const MOODLE: &str =
    r"^(?<person>.+?)(?:_(?<id>[0-9]+))?_assignsubmission_(?<plugin>[a-z0-9]+)(?:_|$)";
/// `LATE_anon_a1B2c_980001_bot.py`, under anonymous grading.
const CANVAS_ANONYMOUS: &str =
    r"^(?<late>LATE_)?anon_(?<id>[0-9A-Za-z]{5})_(?<upload>[0-9]{1,18})_";
/// `lovelaceada_LATE_4711_980001_bot-1.py`: the person, their id, and the number of the upload. A group's has the
/// group's name, and the id of one of its members.
const CANVAS: &str =
    r"^(?<person>[^\s.]*?)_(?<late>(?i:late)_)?(?<id>[0-9]+)_(?<upload>[0-9]{4,18})_";
/// `team_7_4711_980001_bot.py`, where the first number belongs to the group's name.
const CANVAS_NUMBERED_GROUP: &str =
    r"^(?<person>[^\s.]*?_[0-9]+)_(?<id>[0-9]+)_(?<upload>[0-9]{4,18})_";

/// The parts of a name that Moodle or Canvas gave to a file or a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ExportName {
    /// The part that the site wrote, which the student cannot choose.
    pub(super) prefix: String,
    /// The name of the student or the group. It is empty under Canvas's anonymous grading.
    pub(super) person: String,
    pub(super) id: String,
    pub(super) is_late: bool,
    /// Whether it is what the student typed into Moodle, and not an upload.
    pub(super) is_text: bool,
    /// The number of the upload, which Canvas gives in order. Moodle's names have none.
    pub(super) upload: Option<u64>,
    /// What the student called the file. Empty for a folder.
    pub(super) file: String,
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

impl ExportName {
    /// Reads `name`, if it has the form of Moodle's or Canvas's.
    pub(super) fn of(name: &str) -> Option<ExportName> {
        static PATTERNS: LazyLock<[Regex; 3]> =
            LazyLock::new(|| [CANVAS_ANONYMOUS, CANVAS, MOODLE].map(compile));
        // The shorter prefix is the site's; a longer one would take in what the student wrote.
        let found = PATTERNS
            .iter()
            .filter_map(|pattern| pattern.captures(name))
            .min_by_key(|found| found[0].len())?;
        Some(ExportName::from_captures(name, &found))
    }

    fn from_captures(name: &str, found: &Captures<'_>) -> ExportName {
        let part = |part: &str| found.name(part).map_or("", |part| part.as_str());
        let (prefix, file) = name.split_at(found[0].len());
        ExportName {
            prefix: prefix.to_owned(),
            person: part("person").to_owned(),
            id: part("id").to_owned(),
            is_late: !part("late").is_empty(),
            is_text: !["", "file"].contains(&part("plugin")),
            upload: part("upload").parse().ok(),
            file: file.to_owned(),
        }
    }

    /// The other way to read a name of Canvas's that has three numbers in a row.
    pub(super) fn as_numbered_group(&self) -> Option<ExportName> {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(CANVAS_NUMBERED_GROUP));
        let name = format!("{}{}", self.prefix, self.file);
        let other = ExportName::from_captures(&name, &PATTERN.captures(&name)?);
        let is_next_number =
            self.is_canvas() && other.person == format!("{}_{}", self.person, self.id);
        is_next_number.then_some(other)
    }

    pub(super) fn is_canvas(&self) -> bool {
        self.upload.is_some()
    }

    /// What is the same for all files of one student or group, and for no others.
    pub(super) fn key(&self) -> String {
        format!("{}_{}", self.person, self.id)
    }

    /// What its entry may be called in public, where no roster says.
    pub(super) fn public_name(&self) -> Option<String> {
        let person = self.person.trim();
        if person.is_empty() || privacy::looks_like_id(person) {
            return None;
        }
        Some(shorten(&printable(person), MAX_NAME_CHARS).into_owned())
    }

    /// The file's name without the `-1` that Canvas adds when a name is handed in again.
    pub(super) fn original_file_name(&self) -> String {
        static RESUBMITTED: LazyLock<Regex> =
            LazyLock::new(|| compile(r"^(.+)-[0-9]{1,3}((?:\.tar)?\.\w+)?$"));
        if self.is_canvas() {
            RESUBMITTED.replace(&self.file, "$1$2").into_owned()
        } else {
            self.file.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_person_the_id_and_the_file_are_told_apart() {
        for (name, person, is_late, file) in [
            (
                "Ada de_Vries_4711_assignsubmission_file_",
                "Ada de_Vries",
                false,
                "",
            ),
            ("Ada_4711_assignsubmission_file", "Ada", false, ""),
            (
                "Ada_4711_assignsubmission_file_my_bot-1.py",
                "Ada",
                false,
                "my_bot-1.py",
            ),
            (
                "Ada_4711_assignsubmission_file_12_980001_bot.py",
                "Ada",
                false,
                "12_980001_bot.py",
            ),
            (
                "vriesada_LATE_4711_980001_my_bot-2.py",
                "vriesada",
                true,
                "my_bot.py",
            ),
            (
                "vriesada_4711_980001_bot-1.tar.gz",
                "vriesada",
                false,
                "bot.tar.gz",
            ),
            (
                "vriesada_4711_980001_Bo_9_assignsubmission_file_",
                "vriesada",
                false,
                "Bo_9_assignsubmission_file_",
            ),
            ("team_red_4711_980001_bot.py", "team_red", false, "bot.py"),
            ("team_7_LATE_4711_980001_bot.py", "team_7", true, "bot.py"),
        ] {
            let found = ExportName::of(name).unwrap();
            assert_eq!((&*found.person, &*found.id), (person, "4711"));
            assert_eq!(
                (found.is_late, &*found.original_file_name()),
                (is_late, file)
            );
        }
        assert_eq!(
            ["hunter_2.py", "team_1_2_final.zip"].map(ExportName::of),
            [None, None]
        );
    }

    #[test]
    fn an_anonymous_id_is_no_name_even_if_it_is_all_digits() {
        for name in [
            "anon_a1B2c_980001_bot.py",
            "anon_12345_980001_bot.py",
            "LATE_anon_12345_980001_bot.py",
        ] {
            let found = ExportName::of(name).unwrap();
            assert_eq!((found.public_name(), &*found.file), (None, "bot.py"));
            assert_eq!(found.is_late, name.starts_with("LATE"));
        }
    }
}
