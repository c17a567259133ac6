//! The organiser's list of who takes part: each one's public name, and what their files are known by.

use std::path::Path;

use wildmatch::WildMatch;

use super::export;
use crate::bot::{archive, is_name, stem_of};
use crate::text::split::{self, TextCell};
use crate::text::{Error, Result, Source};
use crate::tournament::report::GradeLine;

const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
/// The titles of the two columns, without spaces, the best first. Moodle's and Canvas's own lists have some of them.
const NAME_TITLES: [&str; 8] =
    ["name", "publicname", "botname", "displayname", "team", "teamname", "fullname", "student"];
const ID_TITLES: [&str; 10] =
    ["id", "pattern", "idorpattern", "file", "identifier", "studentid", "userid", "idnumber", "username", "login"];
const LAYOUT: &str = "a roster has a header `name,id`, and then a line such as `Red Team,s1234` for each entry";

pub(super) struct Roster {
    /// In the order of entry.
    pub(super) rows: Vec<RosterLine>,
}

pub(super) struct RosterLine {
    pub(super) name: String,
    /// The name, if the roster gives no id.
    pub(super) id: String,
}

impl Roster {
    pub(super) fn read(path: &Path) -> Result<Roster> {
        let source = Source::read(path, 1 << 20)?;
        let (name_at, id_at, lines) = layout(&source)?;
        let (mut rows, mut errors) = (Vec::<RosterLine>::new(), Vec::new());
        for line in lines {
            let text = |at: Option<usize>| at.and_then(|at| line.get(at)).map_or("", |cell| cell.text.as_str());
            let name = text(Some(name_at)).split_whitespace().collect::<Vec<_>>().join(" ");
            // Canvas's gradebook has this under its header.
            if name == "Points Possible" {
                continue;
            }
            let id = text(id_at).trim_start_matches("Participant").trim();
            let row = RosterLine { id: if id.is_empty() { name.clone() } else { id.to_owned() }, name };
            let mistake = if !is_name(&row.name) {
                Some(("this line has no name that can be shown".to_owned(), "a name is 1 to 64 characters on one line"))
            } else if rows.iter().any(|other| other.name == row.name) {
                Some((format!("two lines have the name `{}`", row.name), "give each a name of its own"))
            } else if rows.iter().any(|other| other.id.eq_ignore_ascii_case(&row.id)) {
                Some((format!("two lines have the id `{}`", row.id), "keep one of the two"))
            } else {
                None
            };
            match mistake {
                Some((message, help)) => errors.push(source.error(span(&line), message).help(help)),
                None if rows.len() == crate::tournament::MOST_ENTRIES => {
                    let message = format!("a roster has at most {} entries", rows.len());
                    return Err(source.error(span(&line), message).help("hold heats"));
                }
                None => rows.push(row),
            }
        }
        Error::gather(errors.into_iter().take(10))?;
        if rows.is_empty() {
            return Err(Error::new(format!("{} lists nobody", source.name)).help(LAYOUT));
        }
        Ok(Roster { rows })
    }

    pub(super) fn grade_lines(&self) -> Vec<GradeLine> {
        let line = |row: &RosterLine| GradeLine { name: row.name.clone(), id: row.id.clone(), absence: None };
        self.rows.iter().map(line).collect()
    }

    /// The positions of the rows that the item called `item` fits best. Several mean that it cannot be told.
    pub(super) fn owners(&self, item: &str) -> Vec<usize> {
        let export = export::Name::of(item);
        let fits: Vec<u8> = self.rows.iter().map(|row| row.fit(item, export.as_ref())).collect();
        let best = fits.iter().copied().max().filter(|&fit| fit > 0);
        let owners: Vec<usize> = (0..fits.len()).filter(|&at| Some(fits[at]) == best).collect();
        // `ann-marie_v2.zip` is not Ann's.
        let is_within = |at: usize, other: usize| {
            let [own, longer] = [at, other].map(|row| words(&self.rows[row].id));
            own.len() < longer.len() && has_run(&longer, &own)
        };
        owners.iter().copied().filter(|&at| !owners.iter().any(|&other| is_within(at, other))).collect()
    }
}

impl RosterLine {
    /// How well the item fits: 0 for not at all. In an export, only the part that the site wrote counts.
    fn fit(&self, item: &str, export: Option<&export::Name<'_>>) -> u8 {
        let stem = archive::stem(item).unwrap_or_else(|| stem_of(item));
        if self.id.contains(['*', '?']) {
            let names = export.map_or([item, stem], |export| [export.prefix, export.prefix.trim_end_matches('_')]);
            let pattern = WildMatch::new_case_insensitive(&self.id);
            return if names.iter().any(|name| pattern.matches(name)) { 3 } else { 0 };
        }
        let id = words(&self.id);
        match export {
            Some(export) if export.id == self.id => 4,
            Some(export) if is_person(&self.id, export.person) => 2,
            Some(export) => u8::from(is_person(&self.name, export.person) && self.id.parse::<u64>().is_err()),
            None if id.is_empty() => 4 * u8::from([item, stem].contains(&self.id.as_str())),
            None if [item, stem].iter().any(|name| words(name).concat() == id.concat()) => 4,
            None => 2 * u8::from(has_run(&words(stem), &id)),
        }
    }
}

/// Whether `name` is the site's `person`, who may be written surname first and without spaces.
fn is_person(name: &str, person: &str) -> bool {
    let (name, person) = (words(name), words(person).concat());
    (0..name.len()).any(|cut| [&name[cut..], &name[..cut]].concat().concat() == person)
}

/// The runs of letters and digits in `text`, in lower case and without accents.
fn words(text: &str) -> Vec<String> {
    let plain = deunicode::deunicode_with_tofu(text, "").to_lowercase();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn has_run(words: &[String], run: &[String]) -> bool {
    !run.is_empty() && words.windows(run.len()).any(|window| window == run)
}

fn span(line: &[TextCell]) -> std::ops::Range<usize> {
    line[0].span.start..line[line.len() - 1].span.end
}

/// Which columns have the name and the id, and the lines under the header. Without a header they are the first two.
fn layout(source: &Source) -> Result<(usize, Option<usize>, Vec<Vec<TextCell>>)> {
    let column = |line: &[TextCell], titles: &[&str]| {
        titles.iter().find_map(|title| line.iter().position(|cell| words(&cell.text).concat() == *title))
    };
    let width = |line: &Vec<TextCell>| line.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1);
    let mut readings = SEPARATORS.map(|separator| split::rows(&source.text, separator));
    // The separator is the one that splits the most lines.
    readings.sort_by_key(|lines| std::cmp::Reverse(lines.iter().filter(|line| line.len() > 1).count()));
    let titles = |line: &Vec<TextCell>| Some((column(line, &NAME_TITLES)?, column(line, &ID_TITLES)));
    for needs_id in [true, false] {
        for lines in &mut readings {
            let is_header = |line: &Vec<TextCell>| titles(line).is_some_and(|(_, id)| id.is_some() || !needs_id);
            let Some(at) = lines.iter().take(5).position(is_header) else { continue };
            let (header, rest) = (&lines[at], &lines[at + 1..]);
            let (name, id) = titles(header).unwrap_or_default();
            if id.is_none() && width(header) > 1 {
                let error = source.error(span(header), "the header has no column `id` or `pattern`");
                return Err(error.help("give that title to the column that the files are known by"));
            } else if let Some(long) = rest.iter().find(|line| width(line) > header.len()) {
                let error = source.error(span(long), "this line has more cells than the header");
                return Err(error.help("put quotes around a name that holds the separator"));
            }
            return Ok((name, id, lines.split_off(at + 1)));
        }
    }
    let [lines, ..] = readings;
    match lines.iter().find(|line| width(line) > 2 || column(line, &ID_TITLES).is_some()) {
        Some(line) => Err(source.error(span(line), "cannot tell which column has the names").help(LAYOUT)),
        None => Ok((0, Some(1), lines)),
    }
}
