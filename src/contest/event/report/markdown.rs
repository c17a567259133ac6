//! The standings as Markdown, to paste into a post.

use super::{BotStanding, Report, percent};
use crate::support::text::{count, join, list, printable};

pub(super) fn render(report: &Report) -> String {
    let mut blocks = vec![
        format!("# {}", text(&report.title)),
        format!("{}.", text(&report.headline())),
    ];
    blocks.push(standings(report));
    let ratings = " A rating's interval and its range of ranks are at 95%; a lead of 400 points is odds of ten to one on \
                   finishing ahead.";
    blocks.push(format!(
        "A win is a first place alone.{}",
        if report.is_by_rating() { ratings } else { "" }
    ));
    blocks.push(text(&report.conditions()));
    blocks.extend(report.cautions().iter().map(|caution| text(caution)));
    let mut section = |title: &str, items: Vec<String>| {
        if !items.is_empty() {
            blocks.push(format!("## {title}\n\n- {}", items.join("\n- ")));
        }
    };
    for (index, stage) in report.stages.iter().enumerate() {
        let groups = stage.iter().map(|group| {
            let wins = group
                .scores(text)
                .map(|scores| format!(" Wins: {scores}."))
                .unwrap_or_default();
            format!(
                "**{}** {}.{wins}",
                text(&group.bots[0].name),
                text(&group.summary)
            )
        });
        section(&report.stage_name(index), groups.collect());
    }
    section(
        "Rulings",
        report
            .rulings
            .iter()
            .map(|ruling| text(&ruling.describe()))
            .collect(),
    );
    let excluded = report.excluded.iter();
    let first_line = |words: &str| text(words.lines().next().unwrap_or_default());
    section(
        "Set aside",
        excluded
            .map(|bot| format!("**{}**: {}", text(&bot.name), first_line(&bot.reason)))
            .collect(),
    );
    let faults = report.standings.iter().filter_map(|standing| {
        let (first, faults) = (
            standing.first_fault.as_ref()?,
            count(standing.tally.faults, "fault"),
        );
        let name = text(&standing.name);
        Some(format!(
            "**{name}**: {faults}, first in match {}: {}",
            first.number,
            first_line(&first.text)
        ))
    });
    section("Faults", faults.collect());
    let suspects = report.suspects.iter();
    let suspects = suspects.map(|pair| {
        format!(
            "See matches {}: {}.",
            list(&pair.matches, "and"),
            text(&pair.summary)
        )
    });
    section("Pairs to look at", suspects.collect());
    blocks.push(format!("## Wins by seat\n\n{}", seats(report)));
    blocks.join("\n\n") + "\n"
}

fn standings(report: &Report) -> String {
    let (titles, sides) = if report.is_by_rating() {
        ("Rating | Interval | Ranks", "--:|:-:|:-:")
    } else {
        ("Reached", ":--")
    };
    let means: String = report
        .mean_titles()
        .iter()
        .map(|title| format!(" {title} |"))
        .collect();
    let mut rows = vec![
        format!("| Place | Bot | {titles} | Matches | Distinct | Wins | Ties | Faults |{means}"),
        format!(
            "|--:|:--|{sides}|{}",
            "--:|".repeat(5 + report.figures.len())
        ),
    ];
    for standing in &report.standings {
        let author = standing
            .author
            .as_ref()
            .map(|author| format!(" by {}", text(author)))
            .unwrap_or_default();
        let tally = &standing.tally;
        let counts = [
            tally.matches,
            tally.distinct,
            tally.wins,
            tally.ties,
            tally.faults,
        ]
        .map(|n| n.to_string());
        let counts = join(
            counts
                .into_iter()
                .chain(standing.means.iter().map(|mean| format!("{mean:.1}"))),
            " | ",
        );
        let BotStanding {
            place,
            name,
            rating,
            low,
            high,
            ..
        } = standing;
        let rating = match report.is_by_rating() {
            true => format!("{rating:.0} | {low:.0} to {high:.0} | {}", standing.ranks()),
            false => report.reached(name),
        };
        rows.push(format!(
            "| {place} | {}{author} | {rating} | {counts} |",
            text(name)
        ));
    }
    rows.join("\n")
}

fn seats(report: &Report) -> String {
    let seats = report.maps.first().map_or(0, |map| map.wins_by_seat.len());
    let titles = join((1..=seats).map(|seat| format!("Seat {seat}")), " | ");
    let mut rows = vec![format!(
        "| Map | Matches | {titles} | Tied |\n|:--|{}",
        "--:|".repeat(seats + 2)
    )];
    for map in &report.maps {
        let shares = map
            .wins_by_seat
            .iter()
            .chain([&map.ties])
            .map(|&wins| format!("{}%", percent(wins, map.matches)));
        rows.push(format!(
            "| {} | {} | {} |",
            text(&map.name),
            map.matches,
            join(shares, " | ")
        ));
    }
    rows.join("\n")
}

/// `words` as inline text that no dialect of Markdown takes for markup, a link or a mention. It must not begin a line.
fn text(words: &str) -> String {
    let mut safe = String::new();
    let words = printable(words);
    let mut chars = words.chars().peekable();
    while let Some(c) = chars.next() {
        // Sites find addresses and mentions after they have undone escapes. An invisible joiner breaks those up.
        let is_breaking = match (c, chars.peek()) {
            ('@' | '#', _) | (':', Some('/')) => true,
            ('.', Some(next)) => next.is_alphabetic(),
            _ => false,
        };
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '{' | '}' => {
                safe.extend(['\\', c])
            }
            _ => safe.push(c),
        }
        if is_breaking {
            safe.push_str("&NoBreak;");
        }
    }
    safe
}
