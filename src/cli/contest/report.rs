//! A tournament's report, for the terminal.

use crate::cli::out::{self, BAD, BOLD, DIM, GOOD, paint};
use crate::contest::Format;
use crate::text::{count, list, printable, printable_lines};
use crate::tournament::report::{BotStanding, Report, percent};

/// `lines` under a heading, unless there are none.
pub(super) fn section(title: &str, lines: &[String]) -> Option<String> {
    (!lines.is_empty()).then(|| format!("{}\n  {}", paint(BOLD, title), lines.join("\n").replace('\n', "\n  ")))
}

/// The title, and each section that has something to say.
pub(super) fn blocks(report: &Report) -> Vec<String> {
    let mut blocks = vec![format!(
        "{}\n{}\n{}",
        paint(BOLD, printable(&report.title)),
        printable(&report.headline()),
        printable(&report.conditions())
    )];
    let mut section = |title: &str, lines: Vec<String>| blocks.extend(section(title, &lines));
    for (index, stage) in report.stages.iter().enumerate() {
        let groups = stage.iter().map(|group| {
            let scores = group.scores(|name| printable(name).into_owned());
            let wins =
                scores.map(|scores| format!("\n  {}", paint(DIM, format!("wins: {scores}")))).unwrap_or_default();
            format!("{} {}{wins}", paint(GOOD, printable(&group.bots[0].name)), printable(&group.summary))
        });
        section(&report.stage_name(index), groups.collect());
    }
    section("Standings", vec![standings(report)]);
    if report.format == Format::League {
        section("Wins by seat", vec![seats(report)]);
    }
    let faults = report.standings.iter().filter_map(|standing| {
        let first = standing.first_fault.as_ref()?;
        Some(format!(
            "{}, first in match {}: {}",
            paint(BAD, printable(&standing.name)),
            first.number,
            excerpt(&first.text)
        ))
    });
    section("Faults", faults.collect());
    let suspects = report.suspects.iter();
    let suspects =
        suspects.map(|pair| format!("{}; see matches {}", printable(&pair.summary), list(&pair.matches, "and")));
    section("Pairs to look at", suspects.collect());
    section("Rulings", report.rulings.iter().map(|ruling| printable(&ruling.describe()).into_owned()).collect());
    let excluded = report.excluded.iter();
    section(
        "Set aside",
        excluded.map(|bot| format!("{}: {}", paint(BAD, printable(&bot.name)), excerpt(&bot.reason))).collect(),
    );
    blocks
}

/// The first lines of `text` and its advice, the later lines indented. The site has all of it.
pub(super) fn excerpt(text: &str) -> String {
    let text = printable_lines(text);
    let shown = text.lines().enumerate().filter(|(at, line)| *at < 6 || line.starts_with("help: "));
    shown.map(|(_, line)| line).take(9).collect::<Vec<_>>().join("\n    ")
}

fn standings(report: &Report) -> String {
    let row = |standing: &BotStanding| {
        let tally = &standing.tally;
        let place = if standing.disqualified { paint(BAD, "out") } else { standing.place.to_string() };
        let mut row = vec![place, printable(&standing.name).into_owned()];
        if report.is_by_rating() {
            row.push(paint(BOLD, format!("{:.0}", standing.rating)));
            row.extend([format!("±{:.0}", standing.high - standing.rating), standing.ranks()]);
        } else {
            row.push(report.reached(&standing.name));
        }
        row.extend([tally.matches, tally.distinct, tally.wins, tally.ties].map(|number| number.to_string()));
        row.push(paint(if tally.faults > 0 { BAD } else { DIM }, tally.faults));
        row.extend(standing.means.iter().map(|mean| format!("{mean:.1}")));
        row
    };
    let merit: &[&str] = if report.is_by_rating() { &[">rating", ">95%", ">ranks"] } else { &["reached"] };
    let means: Vec<String> = report.mean_titles().iter().map(|title| format!(">{title}")).collect();
    let means: Vec<&str> = means.iter().map(String::as_str).collect();
    let header = [&[">#", "bot"], merit, &[">matches", ">distinct", ">wins", ">ties", ">faults"], &means].concat();
    out::table(&header, &report.standings.iter().map(row).collect::<Vec<_>>())
}

/// A row for each map, or one for them all when they are many.
fn seats(report: &Report) -> String {
    const MOST_ROWS: usize = 8;
    let together = if report.maps.len() > MOST_ROWS { report.maps.len() } else { 1 };
    let seats = report.maps.first().map_or(0, |map| map.wins_by_seat.len());
    let rows = report.maps.chunks(together).map(|maps| {
        let matches = maps.iter().map(|map| map.matches).sum();
        let wins = (0..=seats).map(|seat| maps.iter().map(|map| map.wins_by_seat.get(seat).unwrap_or(&map.ties)).sum());
        let name = if together > 1 { count(together, "map") } else { printable(&maps[0].name).into_owned() };
        [name].into_iter().chain(wins.map(|wins| format!("{}%", percent(wins, matches)))).collect()
    });
    let titles: Vec<String> = (1..=seats).map(|seat| format!(">{seat}")).collect();
    let header: Vec<&str> = ["map"].into_iter().chain(titles.iter().map(String::as_str)).chain([">tied"]).collect();
    out::table(&header, &rows.collect::<Vec<_>>())
}
