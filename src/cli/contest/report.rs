//! A tournament's report, for the terminal.

use crate::cli::out::{self, BAD, BOLD, DIM, GOOD, paint};
use crate::contest::event::report::{BotStanding, Report, Suspect, percent};
use crate::contest::terms::Format;
use crate::support::text::{count, join, list, printable, printable_lines};

/// `lines` under a heading, unless there are none.
pub(super) fn section(title: &str, lines: Vec<String>) -> Option<String> {
    (!lines.is_empty()).then(|| {
        format!(
            "{}\n  {}",
            paint(BOLD, title),
            lines.join("\n").replace('\n', "\n  ")
        )
    })
}

/// The title, and each section that has something to say.
pub(super) fn blocks(report: &Report) -> Vec<String> {
    let title = paint(BOLD, printable(&report.title));
    let mut blocks = vec![format!(
        "{title}\n{}\n{}",
        printable(&report.headline()),
        printable(&report.conditions())
    )];
    let mut section = |title: &str, lines| blocks.extend(section(title, lines));
    for (index, stage) in report.stages.iter().enumerate() {
        let groups = stage.iter().map(|group| {
            let scores = group.scores(|name| printable(name).into_owned());
            let wins = scores
                .map(|scores| format!("\n  {}", paint(DIM, format!("wins: {scores}"))))
                .unwrap_or_default();
            format!(
                "{} {}{wins}",
                paint(GOOD, printable(&group.bots[0].name)),
                printable(&group.summary)
            )
        });
        section(&report.stage_name(index), groups.collect());
    }
    section("Standings", vec![standings(report)]);
    if report.format == Format::League {
        section("Wins by seat", vec![seats(report)]);
    }
    let faults = report.standings.iter().filter_map(|standing| {
        let first = standing.first_fault.as_ref()?;
        let name = paint(BAD, printable(&standing.name));
        Some(format!(
            "{name}, first in match {}: {}",
            first.number,
            excerpt(&first.text)
        ))
    });
    section("Faults", faults.collect());
    let suspect = |pair: &Suspect| {
        format!(
            "{}; see matches {}",
            printable(&pair.summary),
            list(&pair.matches, "and")
        )
    };
    section(
        "Pairs to look at",
        report.suspects.iter().map(suspect).collect(),
    );
    section(
        "Rulings",
        report
            .rulings
            .iter()
            .map(|ruling| printable(&ruling.describe()).into_owned())
            .collect(),
    );
    let aside = report.excluded.iter().map(|it| {
        format!(
            "{}: {}",
            paint(BAD, printable(&it.name)),
            excerpt(&it.reason)
        )
    });
    section("Set aside", aside.collect());
    blocks
}

/// The first lines of `text` and its advice, the later lines indented. The site has all of it.
pub(super) fn excerpt(text: &str) -> String {
    let text = printable_lines(text);
    let shown = text
        .lines()
        .enumerate()
        .filter(|(at, line)| *at < 6 || line.starts_with("help: "));
    join(shown.map(|(_, line)| line).take(9), "\n    ")
}

fn standings(report: &Report) -> String {
    let row = |standing: &BotStanding| {
        let tally = &standing.tally;
        let place = if standing.disqualified {
            paint(BAD, "out")
        } else {
            standing.place.to_string()
        };
        let merit = if report.is_by_rating() {
            let rating = paint(BOLD, format!("{:.0}", standing.rating));
            format!(
                "{rating}\t±{:.0}\t{}",
                standing.high - standing.rating,
                standing.ranks()
            )
        } else {
            report.reached(&standing.name)
        };
        let counts = out::cells([tally.matches, tally.distinct, tally.wins, tally.ties]);
        let faults = paint(if tally.faults > 0 { BAD } else { DIM }, tally.faults);
        let means = out::cells(standing.means.iter().map(|mean| format!("{mean:.1}")));
        format!(
            "{place}\t{}\t{merit}{counts}\t{faults}{means}",
            printable(&standing.name)
        )
    };
    let merit = if report.is_by_rating() {
        ">rating\t>95%\t>ranks"
    } else {
        "reached"
    };
    let means = out::right(report.mean_titles());
    let header = format!(">#\tbot\t{merit}\t>matches\t>distinct\t>wins\t>ties\t>faults{means}");
    out::table(&header, report.standings.iter().map(row))
}

/// A row for each map, or one for them all when they are many.
fn seats(report: &Report) -> String {
    const MAX_ROWS: usize = 8;
    let together = if report.maps.len() > MAX_ROWS {
        report.maps.len()
    } else {
        1
    };
    let seats = report.maps.first().map_or(0, |map| map.wins_by_seat.len());
    let rows = report.maps.chunks(together).map(|maps| {
        let matches = maps.iter().map(|map| map.matches).sum();
        let wins = (0..=seats).map(|seat| {
            maps.iter()
                .map(|map| map.wins_by_seat.get(seat).unwrap_or(&map.ties))
                .sum()
        });
        let name = if together > 1 {
            count(together, "map")
        } else {
            printable(&maps[0].name).into_owned()
        };
        name + &out::cells(wins.map(|wins| format!("{}%", percent(wins, matches))))
    });
    out::table(&format!("map{}\t>tied", out::right(1..=seats)), rows)
}
