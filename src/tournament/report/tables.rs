//! The standings and the matches as CSV.

use std::io::{self, Write};

use super::{Report, Sources};
use crate::text::printable;

pub(super) fn standings(report: &Report, file: &mut dyn Write) -> io::Result<()> {
    let columns = "place,name,author,rating,low,high,best_rank,worst_rank,matches,distinct,wins,ties,faults,forfeits,sha256,disqualified";
    let mut table = begin(file, columns)?;
    for standing in &report.standings {
        let (tally, author) = (&standing.tally, standing.author.as_deref().unwrap_or_default());
        let rating = (standing.rating, standing.low, standing.high, standing.best_rank, standing.worst_rank);
        let counts = (tally.matches, tally.distinct, tally.wins, tally.ties, tally.faults, tally.forfeits);
        table
            .serialize((
                standing.place,
                text(&standing.name),
                text(author),
                rating,
                counts,
                &standing.sha256,
                standing.disqualified,
            ))
            .map_err(unwrap_io)?;
    }
    table.flush()
}

/// A row for each bot in each match.
pub(super) fn matches(sources: Sources, file: &mut dyn Write) -> io::Result<()> {
    let mut table = begin(file, "match,rules,map,seed,rounds,seat,turn,name,place,hp,dealt,taken,faults,forfeit")?;
    for played in &sources.course.matches {
        let fixture = &played.fixture;
        let rules = text(&sources.terms.ground(fixture.sudden_death).rules);
        let game = (played.number, rules, text(sources.map_name(played)), fixture.seed, played.finish.rounds);
        for (seat, (bot, score)) in played.seats().enumerate() {
            let turn = fixture.order.iter().position(|&mover| mover == seat).map(|turn| turn + 1);
            let score = (score.place, score.hp, score.dealt, score.taken, score.faults, score.forfeit);
            table.serialize((&game, seat + 1, turn, text(sources.name(bot)), score)).map_err(unwrap_io)?;
        }
    }
    table.flush()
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
    Ok(csv::WriterBuilder::new().has_headers(false).from_writer(file))
}

/// `words` as a cell that a spreadsheet will not run as a formula, whether it splits cells at commas or at semicolons.
fn text(words: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"', '\u{a0}']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    printable(words).split(';').map(guard).collect::<Vec<_>>().join(";")
}
