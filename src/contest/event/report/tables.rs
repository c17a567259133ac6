//! The standings, the matches and the grades as CSV.

use std::io::{self, Write};

use super::{GradeLine, PrivateFeedback, Report, Sources};
use crate::contest::event::rulings;
use crate::support::text::printable;

pub(super) fn standings(report: &Report, file: &mut dyn Write) -> io::Result<()> {
    let columns = "place,name,author,rating,low,high,best_rank,worst_rank,matches,distinct,wins,ties,faults,forfeits,sha256,disqualified";
    let means: String = report
        .figures
        .iter()
        .map(|id| format!(",mean_{id}"))
        .collect();
    let mut table = begin(file, &format!("{columns}{means}"))?;
    for standing in &report.standings {
        let (tally, author) = (
            &standing.tally,
            standing.author.as_deref().unwrap_or_default(),
        );
        let rating = (
            standing.rating,
            standing.low,
            standing.high,
            standing.best_rank,
            standing.worst_rank,
        );
        let counts = (
            tally.matches,
            tally.distinct,
            tally.wins,
            tally.ties,
            tally.faults,
            tally.forfeits,
        );
        let who = (standing.place, text(&standing.name), text(author));
        let row = (
            who,
            rating,
            counts,
            &standing.sha256,
            standing.disqualified,
            &standing.means,
        );
        table.serialize(row).map_err(unwrap_io)?;
    }
    table.flush()
}

/// The digest of each match, which stands for its rules, its map, its seed and every command in it.
pub(super) fn digests(sources: Sources, file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "match,digest")?;
    for played in &sources.course.matches {
        writeln!(
            file,
            "{},{}",
            played.number,
            hex::encode(played.finish.digest)
        )?;
    }
    Ok(())
}

/// A row for each bot in each match.
pub(super) fn matches(sources: Sources, file: &mut dyn Write) -> io::Result<()> {
    let figures = sources.figures();
    let more: String = figures.iter().map(|id| format!(",score_{id}")).collect();
    let mut table = begin(
        file,
        &format!(
            "match,rules,map,seed,rounds,seat,turn,name,place,hp,dealt,taken,faults,forfeit{more}"
        ),
    )?;
    for played in &sources.course.matches {
        let fixture = &played.fixture;
        let rules = text(&sources.terms.ground(fixture.sudden_death).rules);
        let game = (
            played.number,
            rules,
            text(sources.map_name(&played.into())),
            fixture.seed,
            played.finish.rounds,
        );
        for (seat, (bot, score)) in played.seats().enumerate() {
            let turn = fixture
                .order
                .iter()
                .position(|&mover| mover == seat)
                .map(|turn| turn + 1);
            let value = |id| {
                played
                    .finish
                    .figures
                    .iter()
                    .find(|(own, _)| own == id)?
                    .1
                    .get(seat)
                    .copied()
            };
            let values: Vec<Option<u32>> = figures.iter().map(value).collect();
            let score = (
                score.place,
                score.hp,
                score.dealt,
                score.taken,
                score.faults,
                score.forfeit,
                values,
            );
            table
                .serialize((&game, seat + 1, turn, text(sources.name(bot)), score))
                .map_err(unwrap_io)?;
        }
    }
    table.flush()
}

const GRADE_TITLES: [&str; 13] = [
    "name", "id", "status", "place", "rating", "low", "high", "matches", "wins", "faults",
    "forfeits", "page", "reason",
];
const MEMBER_TITLE: &str = "member";

/// A row for each line of the `roster`, in its order, and then for the other entrants.
pub(super) fn grades(
    report: &Report,
    slips: &[PrivateFeedback],
    roster: &[GradeLine],
    has_pages: bool,
    file: &mut dyn Write,
) -> io::Result<()> {
    let mut lines = roster.to_vec();
    for slip in slips {
        if !roster.iter().any(|line| line.name == slip.name) {
            lines.push(GradeLine {
                name: slip.name.clone(),
                ..GradeLine::default()
            });
        }
    }
    let leading = roster_titles(roster.iter().flat_map(|line| &line.leading_cells));
    let trailing = roster_titles(roster.iter().flat_map(|line| &line.trailing_cells));
    let has_teams = roster.iter().any(|line| line.member.is_some());

    let mut header: Vec<String> = leading.iter().map(|title| text(title)).collect();
    header.extend(GRADE_TITLES.map(str::to_owned));
    if has_teams {
        header.push(MEMBER_TITLE.to_owned());
    }
    header.extend(trailing.iter().map(|title| text(title)));
    let mut table = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(file);
    table.write_record(header).map_err(unwrap_io)?;

    for line in &lines {
        let slip = slips.iter().find(|slip| slip.name == line.name);
        let standing = slip
            .and_then(|slip| slip.row)
            .map(|row| &report.standings[row]);
        let status = match (standing, slip) {
            _ if rulings::disqualification(&report.rulings, &line.name).is_some() => "disqualified",
            (Some(_), _) => "played",
            (None, Some(_)) => "set aside",
            (None, None) => line
                .absence
                .as_ref()
                .map_or("absent", |absence| &absence.status),
        };
        let rating = standing
            .map(|it| [it.rating, it.low, it.high])
            .map_or([None; 3], |all| all.map(Some));
        let tally = standing.map(|it| {
            [
                it.tally.matches,
                it.tally.wins,
                it.tally.faults,
                it.tally.forfeits,
            ]
        });
        let page = slip.filter(|_| has_pages).map(|slip| &slip.page);
        let why_absent = line.absence.as_ref().map(|absence| &absence.reason);
        let reason = slip.and_then(|slip| slip.reason.as_ref()).or(why_absent);
        let reason = reason.and_then(|reason| reason.lines().next()).map(text);
        let who = (
            text(&line.name),
            text(&line.id),
            status,
            standing.map(|it| it.place),
        );

        let before = roster_cells(&leading, &line.leading_cells);
        let mut after = roster_cells(&trailing, &line.trailing_cells);
        if has_teams {
            after.insert(0, text(line.member.as_ref().unwrap_or(&line.name)));
        }
        table
            .serialize((
                before,
                who,
                rating,
                tally.unwrap_or_default(),
                page,
                reason,
                after,
            ))
            .map_err(unwrap_io)?;
    }
    table.flush()
}

/// Each title that `cells` have, once, unless one of the grades' own columns has it.
fn roster_titles<'a>(cells: impl Iterator<Item = &'a (String, String)>) -> Vec<&'a str> {
    let mut titles = Vec::new();
    for (title, _) in cells {
        let title = title.as_str();
        if !titles.contains(&title) && !GRADE_TITLES.contains(&title) && title != MEMBER_TITLE {
            titles.push(title);
        }
    }
    titles
}

/// What one person's `cells` hold under each of `titles`.
fn roster_cells(titles: &[&str], cells: &[(String, String)]) -> Vec<String> {
    let mut row = Vec::new();
    for title in titles {
        let value = cells
            .iter()
            .find(|(own, _)| own == title)
            .map_or("", |(_, value)| value);
        // Moodle writes a dash for "never" and expects to read it back. A dash alone is no formula.
        row.push(if value == "-" {
            value.to_owned()
        } else {
            text(value)
        });
    }
    row
}

/// The crate's own conversion would hide that the disk is full.
fn unwrap_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn begin<'a>(file: &'a mut dyn Write, columns: &str) -> io::Result<csv::Writer<&'a mut dyn Write>> {
    writeln!(file, "{columns}")?;
    Ok(csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(file))
}

/// `words` as a cell that a spreadsheet will not run as a formula, whether it splits cells at commas or at semicolons.
fn text(words: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part
            .trim_start_matches([' ', '"', '\u{a0}'])
            .starts_with(['=', '+', '-', '@']);
        if is_formula {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    printable(words)
        .split(';')
        .map(guard)
        .collect::<Vec<_>>()
        .join(";")
}
