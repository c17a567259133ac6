//! How a bot fared: against each rival, on each map and from each seat.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::contest::event::MatchBrief;
use crate::contest::event::report::{Report, Sources};
use crate::engine::referee::Usage;

/// All that a bot's page says of it, beyond its row of the standings.
#[derive(Serialize)]
pub(super) struct BotRecord<'a> {
    /// Its index in the standings.
    row: usize,
    /// The stage of a bracket that it reached.
    reached: String,
    usage: Usage,
    /// The rivals that it has met, in the order of the standings.
    rivals: Vec<(&'a str, Meetings)>,
    maps: Vec<(&'a str, Results)>,
    /// By seat, counted from 1.
    seats: Vec<(usize, Results)>,
}

/// How a bot fared against another.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Meetings {
    ahead: u64,
    level: u64,
    behind: u64,
}

/// How a bot fared on one map, or from one seat.
#[derive(Default, Serialize)]
struct Results {
    matches: u64,
    wins: u64,
    /// The sum of its places.
    places: u64,
}

impl<'a> BotRecord<'a> {
    pub(super) fn of(
        report: &'a Report,
        sources: Sources<'a>,
        row: usize,
        history: &[&MatchBrief],
        meetings: &[Meetings],
    ) -> BotRecord<'a> {
        let standing = &report.standings[row];
        let mut maps = BTreeMap::<_, Results>::new();
        let mut seats = BTreeMap::<_, Results>::new();
        for played in history {
            let Some(seat) = played.seat_of(standing.bot) else {
                continue;
            };
            for results in [
                maps.entry(sources.map_name(played)).or_default(),
                seats.entry(seat + 1).or_default(),
            ] {
                results.matches += 1;
                results.wins += u64::from(played.winner() == Some(standing.bot));
                results.places += u64::from(played.seats()[seat].place);
            }
        }
        let mut maps: Vec<_> = maps.into_iter().collect();
        maps.sort_by(|a, b| natord::compare(a.0, b.0));
        let rivals = report
            .standings
            .iter()
            .map(|rival| rival.name.as_str())
            .zip(meetings.iter().copied());
        BotRecord {
            row,
            reached: report.reached(&standing.name),
            usage: standing.usage,
            rivals: rivals
                .filter(|(_, met)| met.ahead + met.level + met.behind > 0)
                .collect(),
            maps,
            seats: seats.into_iter().collect(),
        }
    }
}

/// How each bot fared against each other one. Rows and columns are in the order of the standings.
pub(super) fn head_to_head<'a>(
    report: &Report,
    matches: impl Iterator<Item = &'a MatchBrief>,
) -> Vec<Vec<Meetings>> {
    let bots = report.standings.len();
    let row = standing_rows(report);
    let mut grid = vec![vec![Meetings::default(); bots]; bots];
    for seats in matches.map(MatchBrief::seats) {
        let pairs = seats
            .iter()
            .flat_map(|own| seats.iter().map(move |rival| (own, rival)));
        for (own, rival) in pairs.filter(|(own, rival)| own.bot() != rival.bot()) {
            let meetings = &mut grid[row[own.bot()]][row[rival.bot()]];
            match own.place.cmp(&rival.place) {
                Ordering::Less => meetings.ahead += 1,
                Ordering::Equal => meetings.level += 1,
                Ordering::Greater => meetings.behind += 1,
            }
        }
    }
    grid
}

/// For each bot in the order of entry, its index in the standings.
pub(super) fn standing_rows(report: &Report) -> Vec<usize> {
    let mut rows = vec![0; report.standings.len()];
    for (row, standing) in report.standings.iter().enumerate() {
        rows[standing.bot] = row;
    }
    rows
}
