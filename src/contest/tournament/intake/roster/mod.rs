//! The organiser's list of who takes part: the people, the entries that they make alone or in teams, and their names.
//!
//! Start at [`Roster::new`]. `table` reads the file, and `matching` says whose each item is. `moodle` and `classroom` know
//! the ways of those two sites.

mod classroom;
mod matching;
mod moodle;
mod table;

use std::collections::BTreeMap;

use jiff::civil::DateTime;

pub(super) use self::table::RosterTable;
use self::table::{LAYOUT, RosterKind, cell, span};
use super::names::{NameRequest, distinct_names};
use super::privacy;
use super::words::{single_spaced, spelling};
use crate::contest::event::MAX_ENTRIES;
use crate::contest::event::report::GradeLine;
use crate::engine::spec::MAX_NAME_CHARS;
use crate::runner::bot::is_name;
use crate::support::text::split::TextCell;
use crate::support::text::{Error, Result, printable, shorten};

const MAX_PEOPLE: usize = 10 * MAX_ENTRIES;
const MAX_ERRORS: usize = 10;

pub(super) struct Roster {
    kind: RosterKind,
    /// Whether it has columns for first and last names, as a list of students has whose ids are not Moodle's.
    has_split_names: bool,
    /// In the order of their lines.
    pub(super) people: Vec<Person>,
    /// In the order of entry.
    pub(super) entries: Vec<RosterEntry>,
}

/// One line of the roster.
pub(super) struct Person {
    /// The person's name. It is empty under anonymous grading.
    name: String,
    /// The person's id, or their name if the roster gives no id.
    pub(super) id: String,
    github_username: String,
    /// The position of the person's entry.
    entry: usize,
    /// When Moodle's worksheet says that their submission was last changed.
    pub(super) worksheet_time: Option<DateTime>,
    /// Their ids and addresses.
    pub(super) private_words: Vec<String>,
    /// The title and the text of each cell that the grades repeat.
    identifying_cells: Vec<(String, String)>,
}

/// A team, or a person who is in none.
pub(super) struct RosterEntry {
    /// What the reports call it. No other entry has this name.
    pub(super) name: String,
    /// The team's name as the roster has it.
    pub(super) team: Option<String>,
    /// The [`spelling`] of the team's name, by which teams that were typed by hand are compared.
    team_spelling: Option<String>,
    /// The position of its first member.
    first_member: usize,
}

impl Roster {
    /// The roster in `table`. Those who had a numbered name among the `earlier` lines keep it.
    pub(super) fn new(table: &RosterTable, earlier: &[GradeLine]) -> Result<Roster> {
        let mut roster = Roster {
            kind: table.kind,
            has_split_names: table.columns.name.len() == 2,
            people: Vec::new(),
            entries: Vec::new(),
        };
        let identifying_columns = table.identifying_columns();
        let id_columns = table.id_columns();
        let mut errors = Vec::new();
        for line in &table.lines {
            let mut person = Person::read(line, table);
            if is_no_student(&person, line, table) {
                continue;
            }
            for &at in &identifying_columns {
                person.identifying_cells.push((
                    table.header[at].text.clone(),
                    cell(line, Some(at)).to_owned(),
                ));
            }
            person
                .private_words
                .extend(id_columns.iter().map(|&at| cell(line, Some(at)).to_owned()));
            if let Err((message, help)) = roster.add(person, team_of(line, table)) {
                errors.push(table.source.error(span(line), message).help(help));
            }
            if roster.entries.len() > MAX_ENTRIES || roster.people.len() > MAX_PEOPLE {
                let message =
                    format!("a roster has at most {MAX_ENTRIES} entries and {MAX_PEOPLE} people");
                return Err(table.source.error(span(line), message).help("hold heats"));
            }
            if errors.len() == MAX_ERRORS {
                break;
            }
        }
        Error::gather(errors)?;
        if roster.people.is_empty() {
            return Err(Error::new(format!("{} lists nobody", table.source.name)).help(LAYOUT));
        }
        roster.name_entries(earlier);
        Ok(roster)
    }

    /// Adds a line, or says what is wrong with it and how to mend that.
    fn add(
        &mut self,
        mut person: Person,
        team: Option<String>,
    ) -> Result<(), (String, &'static str)> {
        if self.kind == RosterKind::Plain && !is_name(team.as_ref().unwrap_or(&person.name)) {
            let message = "this line has no name that can be shown".to_owned();
            return Err((message, "a name is 1 to 64 characters on one line"));
        }
        if self.kind != RosterKind::Plain && person.id.is_empty() {
            return Err((
                "this line has no id".to_owned(),
                "fill it in, or delete the line",
            ));
        }
        let is_participant = person.id.bytes().all(|byte| byte.is_ascii_digit());
        if self.kind == RosterKind::MoodleWorksheet && !is_participant && person.name.is_empty() {
            return Err((
                "this line has neither a participant's number nor a name".to_owned(),
                "delete the line",
            ));
        }
        let known_team = team.as_ref().and_then(|team| self.team_position(team));
        person.entry = known_team.unwrap_or(self.entries.len());
        // The members of a team may share its pattern, and a name that stands in for an id may be another team's too.
        let is_by_name = person.id == person.name;
        let mut others = self
            .people
            .iter()
            .filter(|other| other.entry != person.entry);
        let has_twin = others.any(|other| other.id.eq_ignore_ascii_case(&person.id));
        if has_twin && !(is_by_name && team.is_some()) {
            return Err(if is_by_name {
                (
                    format!("two lines have the name `{}`", person.name),
                    "give each an id, or a name of its own",
                )
            } else {
                (
                    format!("two lines have the id `{}`", person.id),
                    "keep one of the two",
                )
            });
        }
        if known_team.is_none() {
            let team_spelling = team.as_deref().map(spelling);
            self.entries.push(RosterEntry {
                name: String::new(),
                team,
                team_spelling,
                first_member: self.people.len(),
            });
        }
        self.people.push(person);
        Ok(())
    }

    /// The position of the entry of `team`, if it has one yet.
    fn team_position(&self, team: &str) -> Option<usize> {
        if self.has_sites_teams() {
            return self
                .entries
                .iter()
                .position(|entry| entry.team.as_deref() == Some(team));
        }
        // In a column that was typed by hand, `red` is a slip for `Red`.
        let wanted = Some(spelling(team));
        self.entries
            .iter()
            .position(|entry| entry.team_spelling == wanted)
    }

    /// Whether a site wrote the teams' names, so that `red` and `Red` may well be two teams.
    fn has_sites_teams(&self) -> bool {
        [RosterKind::MoodleWorksheet, RosterKind::GitHubClassroom].contains(&self.kind)
    }

    /// Gives each entry a public name of its own. One that had a numbered name among the `earlier` lines keeps it.
    fn name_entries(&mut self, earlier: &[GradeLine]) {
        let mut requests = Vec::new();
        for entry in &self.entries {
            let key = self.people[entry.first_member].id.clone();
            requests.push(NameRequest {
                key,
                wanted: self.wanted_name(entry),
            });
        }
        let earlier: BTreeMap<String, String> = earlier
            .iter()
            .map(|line| (line.id.clone(), line.name.clone()))
            .collect();
        for (entry, name) in self
            .entries
            .iter_mut()
            .zip(distinct_names(&requests, &earlier))
        {
            entry.name = name;
        }
    }

    /// The name of the team or the person, unless there is none, or an id stands in its place.
    fn wanted_name(&self, entry: &RosterEntry) -> Option<String> {
        let name = entry
            .team
            .as_ref()
            .unwrap_or(&self.people[entry.first_member].name);
        let is_from_site = self.kind != RosterKind::Plain && entry.team.is_none();
        if name.is_empty()
            || privacy::looks_like_address(name)
            || (is_from_site && privacy::looks_like_id(name))
        {
            return None;
        }
        Some(shorten(&printable(name), MAX_NAME_CHARS).into_owned())
    }

    /// A note on each entry whose name is another's too, or nearly so.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let mut teams = BTreeMap::new();
        for entry in &self.entries {
            if let Some(spelling) = &entry.team_spelling
                && let Some(other) = teams.insert(spelling, &entry.name)
            {
                notes.push(format!(
                    "{other} and {} are two teams; if they are one, spell them alike",
                    entry.name
                ));
            }
            if let Some(wanted) = self
                .wanted_name(entry)
                .filter(|wanted| *wanted != entry.name)
            {
                let id = &self.people[entry.first_member].id;
                notes.push(format!(
                    "the name {wanted} is not unique, so {id} plays as {}",
                    entry.name
                ));
            }
        }
        notes
    }

    pub(super) fn members(&self, entry: usize) -> impl Iterator<Item = &Person> {
        self.people
            .iter()
            .filter(move |person| person.entry == entry)
    }

    /// A line of the grades for each person, in the roster's order.
    pub(super) fn grade_lines(&self) -> Vec<GradeLine> {
        let mut lines = Vec::new();
        for person in &self.people {
            let entry = &self.entries[person.entry];
            let mut line = GradeLine {
                name: entry.name.clone(),
                id: person.id.clone(),
                ..GradeLine::default()
            };
            if entry.team.as_ref().is_some_and(|team| *team != person.name) {
                line.member = Some(person.name.clone());
            }
            if self.kind == RosterKind::CanvasGradebook {
                line.leading_cells.clone_from(&person.identifying_cells);
            } else {
                line.trailing_cells.clone_from(&person.identifying_cells);
            }
            lines.push(line);
        }
        lines
    }

    /// Whether `lines` are about the same people as this roster, in the same order.
    pub(super) fn has_the_people_of(&self, lines: &[GradeLine]) -> bool {
        self.people
            .iter()
            .map(|person| &person.id)
            .eq(lines.iter().map(|line| &line.id))
    }
}

impl Person {
    fn read(line: &[TextCell], table: &RosterTable) -> Person {
        let columns = &table.columns;
        let name_parts: Vec<&str> = columns
            .name
            .iter()
            .map(|&at| cell(line, Some(at)))
            .collect();
        let name = single_spaced(&name_parts.join(" "));
        let github_username = cell(line, columns.github_username);
        let written = without_decimals(cell(line, columns.id));
        let id = match moodle::split_identifier(written) {
            Some((word, number))
                if table.kind == RosterKind::MoodleWorksheet || word == moodle::PARTICIPANT =>
            {
                number
            }
            _ if !written.is_empty() => written,
            _ if !github_username.is_empty() => github_username,
            _ => &name,
        };
        Person {
            id: id.to_owned(),
            private_words: vec![id.to_owned()],
            name,
            github_username: github_username.to_owned(),
            entry: 0,
            worksheet_time: moodle::parse_time(cell(line, columns.submission_time)),
            identifying_cells: Vec::new(),
        }
    }
}

/// `4711` for the `4711.0` that a program makes of it, in a column with an empty cell.
fn without_decimals(id: &str) -> &str {
    match id.strip_suffix(".0") {
        Some(number) if number.parse::<u64>().is_ok() => number,
        _ => id,
    }
}

fn team_of(line: &[TextCell], table: &RosterTable) -> Option<String> {
    let team = single_spaced(cell(line, table.columns.team));
    if team.is_empty() || moodle::is_no_group(&team) {
        None
    } else {
        Some(team)
    }
}

/// Whether this is one of the rows that Canvas adds: how grades are posted, the points possible, or its test student.
fn is_no_student(person: &Person, line: &[TextCell], table: &RosterTable) -> bool {
    let has_id = !cell(line, table.columns.id).is_empty();
    if person.name == "Points Possible" && !has_id {
        return true;
    }
    let is_test_student = ["Student, Test", "Test Student"].contains(&person.name.as_str());
    table.kind == RosterKind::CanvasGradebook
        && (is_test_student || (person.name.is_empty() && !has_id))
}
