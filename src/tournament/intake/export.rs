//! The names that Moodle and Canvas give to what students hand in.

use std::sync::LazyLock;

use regex::Regex;

/// `Ada Lovelace_4711_assignsubmission_file_bot.py`, or a folder without the last part.
const MOODLE: &str = r"^(?<person>.+?)_(?<id>[0-9]+)_assignsubmission_(?:file|onlinetext)(?:_|$)";
/// `lovelaceada_LATE_4711_980001_bot-1.py`: the person, their id, and the number of the upload.
const CANVAS: &str = r"^(?<person>[^_\s.]+)_(?<late>(?i:late)_)?(?<id>[0-9]+)_(?<upload>[0-9]{4,18})_";

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Name<'a> {
    /// The part that the site wrote, which the student cannot choose.
    pub(super) prefix: &'a str,
    pub(super) person: &'a str,
    pub(super) id: &'a str,
    pub(super) is_late: bool,
    /// Canvas numbers its uploads in order.
    pub(super) upload: Option<u64>,
    /// What the student called the file. Empty for a folder.
    pub(super) file: &'a str,
}

impl Name<'_> {
    pub(super) fn of(name: &str) -> Option<Name<'_>> {
        static PATTERNS: LazyLock<[Regex; 2]> =
            LazyLock::new(|| [CANVAS, MOODLE].map(|pattern| Regex::new(pattern).expect("the pattern is valid")));
        // The shorter prefix is the site's; a longer one would take in what the student wrote.
        let found = PATTERNS.iter().filter_map(|pattern| pattern.captures(name)).min_by_key(|found| found[0].len())?;
        let (prefix, file) = name.split_at(found[0].len());
        Some(Name {
            prefix,
            person: found.name("person")?.as_str(),
            id: found.name("id")?.as_str(),
            is_late: found.name("late").is_some(),
            upload: found.name("upload").and_then(|number| number.as_str().parse().ok()),
            file,
        })
    }

    /// The file's name without the `-1` that Canvas adds when a name is handed in again.
    pub(super) fn first_name(&self) -> String {
        static AGAIN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(.+)-[0-9]{1,3}((?:\.tar)?\.\w+)?$").expect("the pattern is valid"));
        if self.upload.is_some() { AGAIN.replace(self.file, "$1$2").into_owned() } else { self.file.to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_person_the_id_and_the_file_are_told_apart() {
        for (name, person, is_late, file) in [
            ("Ada de_Vries_4711_assignsubmission_file_", "Ada de_Vries", false, ""),
            ("Ada_4711_assignsubmission_file", "Ada", false, ""),
            ("Ada_4711_assignsubmission_file_my_bot-1.py", "Ada", false, "my_bot-1.py"),
            ("vriesada_LATE_4711_980001_my_bot-2.py", "vriesada", true, "my_bot.py"),
            ("vriesada_4711_980001_bot-1.tar.gz", "vriesada", false, "bot.tar.gz"),
            ("vriesada_4711_980001_Bo_9_assignsubmission_file_", "vriesada", false, "Bo_9_assignsubmission_file_"),
        ] {
            let found = Name::of(name).unwrap();
            assert_eq!((found.person, found.id, found.is_late, &*found.first_name()), (person, "4711", is_late, file));
        }
        assert_eq!(["hunter_2.py", "team_1_2_final.zip"].map(Name::of), [None, None]);
    }
}
