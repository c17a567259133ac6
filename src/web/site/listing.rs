//! Matches as lists show them, and the one that the front page recommends.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt::Write;

use serde::Serialize;
use serde_json::json;

use super::record;
use crate::contest::event::report::{Report, Sources};
use crate::contest::event::{MatchBrief, MatchId};
use crate::support::text::printable;

/// Has every match. A page loads it when its visitor first filters a list.
pub(super) const FILE: &str = "matches.js";

/// A line of a list of matches.
#[derive(Serialize)]
pub(super) struct Listed<'a> {
    number: MatchId,
    map: &'a str,
    rounds: u32,
    sudden_death: bool,
    second_attempt: bool,
    /// Place, name, whether it had a fault, and seat from 0; the best first.
    bots: Vec<(u8, &'a str, bool, usize)>,
}

impl<'a> Listed<'a> {
    pub(super) fn of(sources: Sources<'a>, played: &MatchBrief) -> Listed<'a> {
        let seats = played.seats().iter().enumerate();
        let mut bots: Vec<_> = seats
            .map(|(seat, it)| (it.place, sources.name(it.bot()), it.has_faults, seat))
            .collect();
        bots.sort_by_key(|&(place, ..)| place);
        Listed {
            number: played.number,
            map: sources.map_name(played),
            rounds: played.rounds,
            sudden_death: played.sudden_death,
            second_attempt: played.second_attempt,
            bots,
        }
    }
}

/// The text of [`FILE`], in the shape that `site.js` describes. It is a script, which is all that a page may load from
/// `file://`.
pub(super) fn script(report: &Report, sources: Sources, all: &[MatchBrief]) -> String {
    let rows = record::rows(report);
    let mut maps = HashMap::new();
    let mut matches = String::new();
    for played in all {
        let known = maps.len();
        let map = *maps.entry(sources.map_name(played)).or_insert(known);
        let flags = [
            played.sudden_death,
            report.lost.contains(&played.number),
            played.second_attempt,
        ];
        let flags = flags
            .into_iter()
            .rfold(0, |bits, flag| 2 * bits + u8::from(flag));
        let _ = write!(
            matches,
            "[{},{map},{},{flags}",
            played.number, played.rounds
        );
        for seat in played.seats() {
            let _ = write!(
                matches,
                ",[{},{},{}]",
                rows[seat.bot()],
                seat.place,
                u8::from(seat.has_faults)
            );
        }
        matches.push_str("],\n");
    }
    let mut maps: Vec<_> = maps.into_iter().collect();
    maps.sort_by_key(|&(_, index)| index);
    let names = |names: &mut dyn Iterator<Item = &str>| {
        json!(names.map(printable).collect::<Vec<_>>())
            .to_string()
            .replace('<', "\\u003c")
    };
    let bots = names(
        &mut report
            .standings
            .iter()
            .map(|standing| standing.name.as_str()),
    );
    let maps = names(&mut maps.into_iter().map(|(name, _)| name));
    format!("window.scriptbotMatches={{bots:{bots},maps:{maps},matches:[\n{matches}]}};\n")
}

/// The final's last match that its winner won. In a league, a fight with no fault between the best bots.
pub(super) fn featured<'a>(report: &Report, matches: &'a [MatchBrief]) -> Option<&'a MatchBrief> {
    let rows = record::rows(report);
    let watchable = matches
        .iter()
        .filter(|played| !report.lost.contains(&played.number));
    if let Some([last]) = report.stages.last().map(Vec::as_slice)
        && !last.matches.is_empty()
    {
        let is_winners = |played: &MatchBrief| played.winner().is_some_and(|bot| rows[bot] == 0);
        return watchable
            .filter(|it| last.matches.contains(&it.number))
            .max_by_key(|it| (is_winners(it), it.number));
    }
    watchable.min_by_key(|played| {
        let is_dull = played.dealt == 0
            || played.winner().is_none()
            || played.seats().iter().any(|it| it.has_faults);
        let mut field: Vec<usize> = played.seats().iter().map(|seat| rows[seat.bot()]).collect();
        field.sort_unstable();
        (is_dull, field[0], field[1], Reverse(played.dealt))
    })
}
