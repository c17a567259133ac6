//! What stands above and below a match: its terms, its standings and what went wrong for whom.

use super::{colour, who};
use crate::cli::out::{BAD, BOLD, DIM, WARN, cells, paint, right, table};
use crate::engine::game::{Game, Standing};
use crate::engine::protocol::Answer;
use crate::engine::referee::{Branch, Header, Outcome};
use crate::engine::replay::{Story, edge};
use crate::engine::ruleset::Figure;
use crate::engine::spec::LONGEST_NAME;
use crate::support::text::{count, join, list, printable, printable_lines, shorten};

/// How many lines from the end of a faulty call's output are shown.
const TAIL: usize = 6;

pub(in crate::cli) fn title(header: &Header, story: &Story, game: &Game) -> String {
    let terms = &header.spec;
    let (map, rules) = (printable(terms.map.name()), printable(terms.ruleset.name()));
    let title = paint(
        BOLD,
        format_args!("{map}, {rules} rules, seed {}", terms.seed),
    );
    let order = join(
        terms.turn_order().iter().map(|&id| who(story, id, game)),
        ", ",
    );
    let branch = header
        .branch
        .as_ref()
        .map_or(String::new(), |it| format!("\n{}", branch(it, story, game)));
    format!("{title}\nTurn order: {order}{branch}")
}

fn branch(branch: &Branch, story: &Story, game: &Game) -> String {
    let replaced = branch
        .replaced
        .iter()
        .filter(|old| game.creature(old.id).is_some())
        .map(|old| {
            let new = who(story, old.id, game);
            match shorten(&printable(&old.name), LONGEST_NAME) {
                name if name == story.name(old.id, game) => format!("another version of {new}"),
                name => format!("{new} in the place of {name}"),
            }
        });
    let with = if branch.replaced.is_empty() {
        String::new()
    } else {
        format!(", with {}", list(replaced, "and"))
    };
    format!(
        "Played on from call {} of {}{with}.",
        branch.call,
        shorten(&printable(&branch.replay), 200)
    )
}

pub(in crate::cli) fn standings(outcome: &Outcome, story: &Story, game: &Game) -> String {
    let all = &outcome.standings;
    let row = |(index, standing): (usize, &Standing)| {
        let Standing {
            place,
            id,
            hp,
            dealt,
            taken,
            faults,
            ..
        } = *standing;
        let faults = if faults > 0 {
            paint(BAD, faults)
        } else {
            faults.to_string()
        };
        let player = cells([
            paint(colour(id), id),
            paint(colour(id), story.name(id, game)),
        ]);
        let further = cells(standing.further_figures().map(|(_, value)| value));
        format!(
            "{place}{player}{further}\t{hp}\t{dealt}\t{taken}\t{faults}\t{}",
            paint(DIM, edge(all, index))
        )
    };
    let further = right(all[0].further_figures().map(|(id, _)| Figure::label(id)));
    let header = format!(">place\t>id\tbot{further}\t>HP\t>dealt\t>taken\t>faults\t");
    format!(
        "{}\n\n{}",
        table(&header, all.iter().enumerate().map(row)),
        verdict(outcome, story, game)
    )
}

fn verdict(outcome: &Outcome, story: &Story, game: &Game) -> String {
    let first = outcome
        .standings
        .iter()
        .filter(|standing| standing.place == 1);
    let first: Vec<String> = first
        .map(|standing| who(story, standing.id, game))
        .collect();
    let verb = match (game.view().is_none(), first.len()) {
        (true, 1) => "wins",
        (true, _) => "share first place",
        (false, 1) => "leads",
        (false, _) => "share the lead",
    };
    let rounds = count(outcome.rounds, "round");
    format!(
        "{} {verb} after {rounds} and {}.",
        list(first, "and"),
        count(outcome.calls, "call")
    )
}

/// A paragraph for each player that faulted, forfeited or printed more than its command.
pub(in crate::cli) fn troubles(outcome: &Outcome, story: &Story, game: &Game) -> Vec<String> {
    let paragraphs = outcome.troubles.iter().map(|trouble| {
        let name = who(story, trouble.id, game);
        let mut lines = Vec::new();
        if let Some(call) = &trouble.first_fault {
            let cause = paint(BAD, story.remark(call, game).unwrap_or_default());
            lines.push(format!(
                "{name} first faulted in round {}, call {}: {cause}",
                call.round, call.n
            ));
            lines.extend(output(&call.answer));
        }
        if let Some(call) = &trouble.late_crash {
            let cause = paint(WARN, story.remark(call, game).unwrap_or_default());
            lines.push(format!(
                "{name} in round {}, call {}: {cause}",
                call.round, call.n
            ));
            lines.extend(output(&call.answer));
        }
        if let Some(answer) = &trouble.failed_at_result {
            let cause = paint(WARN, printable(&answer.cause(&[])));
            lines.push(format!(
                "{name} failed when it was told the result, which is no fault: {cause}"
            ));
            lines.extend(output(answer));
        }
        if let Some(reason) = trouble.forfeit {
            lines.push(format!(
                "{name} {}: {}",
                paint(BAD, "forfeited"),
                reason.explain()
            ));
        }
        if trouble.chatty_calls > 0 {
            let note = format!(
                "printed lines after its command in {}",
                count(trouble.chatty_calls, "call")
            );
            lines.push(format!(
                "{name} {}. They are ignored; notes belong on standard error.",
                paint(WARN, note)
            ));
        }
        lines.join("\n")
    });
    paragraphs.collect()
}

fn output(answer: &Answer) -> Vec<String> {
    let streams = [("stdout", &answer.stdout), ("stderr", &answer.stderr)].map(|(name, text)| {
        let text = printable_lines(text.trim_end());
        let lines: Vec<&str> = text.lines().collect();
        let tail = lines[lines.len().saturating_sub(TAIL)..].iter();
        tail.map(|line| {
            format!(
                "  {} {}",
                paint(DIM, format_args!("{name} |")),
                shorten(line, 160)
            )
        })
        .collect::<Vec<_>>()
    });
    streams.concat()
}
