//! A roster as a table: which program wrote it, and which column holds what.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use super::moodle;
use crate::contest::tournament::intake::items::FolderItem;
use crate::contest::tournament::intake::words::squashed;
use crate::support::text::split::{self, TextCell};
use crate::support::text::{Result, Source, is_unsafe_control};

const LARGEST_FILE: usize = 8 << 20;
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
/// A header may have this many lines of title above it.
const MAX_TITLE_LINES: usize = 4;
pub(super) const LAYOUT: &str =
    "a roster has a header `name,id`, and then a line such as `Red Team,s1234` for each entry";

// In each list of titles the best is first. Case, accents, spaces and punctuation do not count.
/// Titles that only an organiser writes, so the names under them may be made up.
const PUBLIC_NAME_TITLES: &[&str] = &["name", "public name", "bot name", "display name"];
const FULL_NAME_TITLES: &[&str] = &["full name", "student", "student name", "Vollständiger Name"];
const FIRST_NAME_TITLES: &[&str] = &["first name", "given name", "Vorname"];
const LAST_NAME_TITLES: &[&str] = &["last name", "surname", "family name", "Nachname"];
const TEAM_TITLES: &[&str] = &[
    "team",
    "team name",
    "group",
    "group name",
    "Gruppe",
    "Groupe",
    "Grupo",
    "Gruppo",
    "Groep",
    "Grupp",
    "Grup",
    "Grupa",
    "Группа",
];
pub(super) const ID_TITLES: &[&str] = &[
    "id",
    "pattern",
    "id or pattern",
    "file",
    "identifier",
    "roster identifier",
    "canvas user id",
    "student id",
    "user id",
    "id number",
    "username",
    "login",
    "login id",
    "SIS user id",
    "SIS login id",
    "github username",
    "email",
    "email address",
    "E-Mail-Adresse",
];
/// The columns that Canvas's gradebook starts with, and that it wants back in the same place.
const CANVAS_TITLES: &[&str] = &[
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
];

/// Which program wrote a roster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum RosterKind {
    #[default]
    Plain,
    MoodleWorksheet,
    CanvasGradebook,
    GitHubClassroom,
}

/// The position in a line of each column that the roster is read by.
#[derive(Default)]
pub(super) struct Columns {
    /// One column, or the first name's and the last name's. Under anonymous grading there is none.
    pub(super) name: Vec<usize>,
    pub(super) id: Option<usize>,
    pub(super) team: Option<usize>,
    pub(super) github_username: Option<usize>,
    pub(super) submission_time: Option<usize>,
}

/// A roster's file, split into a header and lines of cells.
pub(in crate::contest::tournament::intake) struct RosterTable {
    pub(super) source: Source,
    pub(super) kind: RosterKind,
    /// Empty if the roster has no header.
    pub(super) header: Vec<TextCell>,
    pub(super) lines: Vec<Vec<TextCell>>,
    pub(super) columns: Columns,
}

impl RosterTable {
    /// Reads the roster at `path`, and works out its separator, its header and its kind.
    pub(in crate::contest::tournament::intake) fn read(path: &Path) -> Result<RosterTable> {
        let source = Source::read(path, LARGEST_FILE)?;
        let mut readings = SEPARATORS.map(|separator| split::rows(&source.text, separator));
        // The likeliest separator is the one that splits the most lines.
        readings.sort_by_key(|lines| Reverse(lines.iter().filter(|line| line.len() > 1).count()));
        // A title above the header may itself be a word such as `Team`, so a header that has ids is looked for first.
        for needs_id in [true, false] {
            for lines in &mut readings {
                for at in 0..lines.len().min(MAX_TITLE_LINES + 1) {
                    let Some((kind, columns)) = recognise(&lines[at], &lines[at + 1..]) else {
                        continue;
                    };
                    if needs_id && columns.id.is_none() && !columns.has_names_and_teams() {
                        continue;
                    }
                    let below = lines.split_off(at + 1);
                    let table = RosterTable {
                        source,
                        kind,
                        header: lines.remove(at),
                        lines: below,
                        columns,
                    };
                    table.check_shape()?;
                    return Ok(table);
                }
            }
        }
        let [lines, ..] = readings;
        if let Some(line) = lines
            .iter()
            .find(|line| width(line) > 2 || column(line, ID_TITLES).is_some())
        {
            return Err(source
                .error(span(line), "cannot tell which column has the names")
                .help(LAYOUT));
        }
        let columns = Columns {
            name: vec![0],
            id: Some(1),
            ..Columns::default()
        };
        Ok(RosterTable {
            source,
            kind: RosterKind::Plain,
            header: Vec::new(),
            lines,
            columns,
        })
    }

    /// Returns an error if the header has nothing to know files by, or a line is longer than the header.
    fn check_shape(&self) -> Result<()> {
        let is_enough =
            width(&self.header) == self.columns.name.len() || self.columns.has_names_and_teams();
        if self.columns.id.is_none() && !is_enough {
            let error = self.source.error(
                span(&self.header),
                "the header has no column `id` or `pattern`",
            );
            return Err(error.help("give that title to the column that the files are known by"));
        }
        if let Some(long) = self
            .lines
            .iter()
            .find(|line| width(line) > self.header.len())
        {
            let error = self
                .source
                .error(span(long), "this line has more cells than the header");
            return Err(error.help("put quotes around a name that holds the separator"));
        }
        Ok(())
    }

    /// Takes the column that has the names of an export's groups for the teams', where its title does not say so. That
    /// is in a worksheet in another language, and in Moodle's list of participants, whose `Groups` may be classes.
    pub(in crate::contest::tournament::intake) fn find_team_column(
        &mut self,
        items: &[FolderItem],
    ) {
        if self.columns.team.is_some() {
            return;
        }
        let exported: BTreeSet<&str> = items
            .iter()
            .filter_map(|item| Some(&*item.export.as_ref()?.person))
            .collect();
        for (at, title) in self.header.iter().enumerate() {
            let could_be =
                self.kind == RosterKind::MoodleWorksheet || has_title(title, &["groups"]);
            if !could_be || self.columns.name.contains(&at) || self.columns.id == Some(at) {
                continue;
            }
            let values: BTreeSet<String> = self
                .lines
                .iter()
                .map(|line| squashed(cell(line, Some(at))))
                .collect();
            let named = exported
                .iter()
                .filter(|person| moodle::names_a_group(person, &values))
                .count();
            if named * 2 > exported.len() {
                self.columns.team = Some(at);
                return;
            }
        }
    }

    /// The columns that hold ids and addresses.
    pub(super) fn id_columns(&self) -> Vec<usize> {
        (0..self.header.len())
            .filter(|&at| has_title(&self.header[at], ID_TITLES))
            .collect()
    }

    /// The columns that the grades repeat, so that the program that wrote the roster can tell whose each row is.
    pub(super) fn identifying_columns(&self) -> Vec<usize> {
        let mut columns = Vec::new();
        for (at, title) in self.header.iter().enumerate() {
            let is_name = self.columns.name.contains(&at);
            let is_wanted = match self.kind {
                RosterKind::CanvasGradebook => has_title(title, CANVAS_TITLES),
                // Moodle also wants the columns for the grade and its time, whose titles depend on the language.
                RosterKind::MoodleWorksheet => is_name || !self.holds_free_text(at),
                RosterKind::Plain | RosterKind::GitHubClassroom => {
                    let is_identifying =
                        is_name || has_title(title, ID_TITLES) || has_title(title, &["github id"]);
                    is_identifying && !has_title(title, &["name", "id"])
                }
            };
            if is_wanted && !title.text.is_empty() {
                columns.push(at);
            }
        }
        columns
    }

    /// Whether a column has texts such as feedback, which would not come through the grades and an import unchanged.
    fn holds_free_text(&self, column: usize) -> bool {
        let mut cells = self.lines.iter().map(|line| cell(line, Some(column)));
        cells.any(|text| text.contains(is_unsafe_control) || text.contains("</"))
    }
}

impl Columns {
    fn has_names_and_teams(&self) -> bool {
        self.team.is_some_and(|team| self.name != [team])
    }
}

/// What kind of roster has `header` above `lines`, unless that is no header.
fn recognise(header: &[TextCell], lines: &[Vec<TextCell>]) -> Option<(RosterKind, Columns)> {
    let mut columns = Columns {
        name: name_columns(header),
        id: column(header, ID_TITLES),
        team: column(header, TEAM_TITLES),
        github_username: column(header, &["github username"]),
        submission_time: None,
    };
    let has = |titles: &[&str]| column(header, titles).is_some();
    if columns.github_username.is_some() && has(&["identifier", "roster identifier"]) {
        return Some((RosterKind::GitHubClassroom, columns));
    }
    if has(&["Student", "LastName"]) && has(&["ID"]) && has(&["SIS Login ID", "Section"]) {
        return Some((RosterKind::CanvasGradebook, columns));
    }
    if !has(PUBLIC_NAME_TITLES) {
        let is_first_free =
            width(header) > 2 && !columns.name.contains(&0) && columns.team != Some(0);
        let first = if is_first_free { Some(0) } else { None };
        if let Some(id) = first
            .into_iter()
            .chain(columns.id)
            .find(|&at| moodle::has_identifiers(lines, at))
        {
            columns.id = Some(id);
            columns.submission_time = column(header, moodle::SUBMISSION_TIME_TITLES);
            let next = id + 1;
            if columns.name.is_empty()
                && columns.team != Some(next)
                && moodle::has_names(header, lines, next)
            {
                columns.name.push(next);
            }
            return Some((RosterKind::MoodleWorksheet, columns));
        }
    }
    if columns.name.is_empty() {
        columns.name.push(columns.team?);
    }
    Some((RosterKind::Plain, columns))
}

fn name_columns(header: &[TextCell]) -> Vec<usize> {
    if let Some(name) = column(header, PUBLIC_NAME_TITLES).or(column(header, FULL_NAME_TITLES)) {
        return vec![name];
    }
    match (
        column(header, FIRST_NAME_TITLES),
        column(header, LAST_NAME_TITLES),
    ) {
        (Some(first), Some(last)) => vec![first, last],
        _ => Vec::new(),
    }
}

/// The position in `header` of the best of `titles` that it has.
fn column(header: &[TextCell], titles: &[&str]) -> Option<usize> {
    let found: Vec<String> = header.iter().map(|cell| squashed(&cell.text)).collect();
    titles
        .iter()
        .map(|title| squashed(title))
        .find_map(|title| found.iter().position(|found_title| *found_title == title))
}

pub(super) fn has_title(cell: &TextCell, titles: &[&str]) -> bool {
    column(std::slice::from_ref(cell), titles).is_some()
}

/// The text of `line` in `column`. It is empty if there is no such cell.
pub(super) fn cell(line: &[TextCell], column: Option<usize>) -> &str {
    column
        .and_then(|at| line.get(at))
        .map_or("", |cell| &cell.text)
}

/// The number of cells up to the last that is filled.
fn width(line: &[TextCell]) -> usize {
    line.iter()
        .rposition(|cell| !cell.text.is_empty())
        .map_or(0, |last| last + 1)
}

/// Where `line` is in the file's text.
pub(super) fn span(line: &[TextCell]) -> Range<usize> {
    line[0].span.start..line[line.len() - 1].span.end
}
