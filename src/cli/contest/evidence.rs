//! What `judge pair` and `judge copies` found, for the terminal.

use super::report::section;
use crate::cli::out::{self, DIM, WARN, paint};
use crate::contest::event::MatchId;
use crate::contest::event::evidence::copies::{Likeness, Likenesses};
use crate::contest::event::evidence::pair::{Contact, Treatment};
use crate::support::text::{count, list, printable};

const MAX_NUMBERS: usize = 12;

/// A table of how each bot treated another bot and the rest, and what stands out in it.
pub(super) fn treatments(treatments: &[Treatment]) -> String {
    if treatments.is_empty() {
        return "No bot attacks another clearly less often than it attacks the rest.".to_owned();
    }
    let mut rows = Vec::new();
    let mut remarks = Vec::new();
    for treatment in treatments {
        let bot = printable(&treatment.bot);
        let other = printable(&treatment.other);
        rows.push(contact_row(&bot, &other, &treatment.to_other));
        rows.push(contact_row(&bot, "the rest", &treatment.to_the_rest));

        if treatment.spares {
            let p = treatment.p;
            let remark = format!(
                "{bot} spares {other}: it attacks it less than it does the rest (p = {p:.1e})."
            );
            remarks.push(paint(WARN, remark));
        } else if treatment.one_way {
            let remark = format!(
                "{bot} hardly ever strikes {other} back, but it is no gentler with it than with the rest."
            );
            remarks.push(paint(WARN, remark));
        }
        let attacked = numbers(&treatment.to_other.matches);
        let spared = numbers(&treatment.to_other.spared_in);
        let shared = count(treatment.shared_matches, "match");
        remarks.push(format!("Of {shared} with {other}, {bot} attacked it in {attacked}, and let every chance go in {spared}."));
    }
    let table = out::table("\t>chances\t>taken\t>blows\t>pushes", rows);
    let note = "A chance is a turn next to the other bot. Watch the matches before you judge.";
    format!("{table}\n\n{}\n{}", remarks.join("\n"), paint(DIM, note))
}

fn contact_row(bot: &str, target: &str, contact: &Contact) -> String {
    let Contact {
        chances,
        taken,
        blows,
        pushes,
        ..
    } = contact;
    format!("{bot} → {target}\t{chances}\t{taken}\t{blows}\t{pushes}")
}

/// How many `matches` there are and which, such as `2 (numbers 4 and 17)`.
fn numbers(matches: &std::collections::BTreeSet<MatchId>) -> String {
    let mut numbers: Vec<String> = matches
        .iter()
        .take(MAX_NUMBERS)
        .map(MatchId::to_string)
        .collect();
    if matches.len() > MAX_NUMBERS {
        numbers.push("more".to_owned());
    }
    let listed = list(numbers, "and");
    match matches.len() {
        0 => "none".to_owned(),
        1 => format!("1 (number {listed})"),
        several => format!("{several} (numbers {listed})"),
    }
}

fn names(names: &[String]) -> String {
    list(names.iter().map(|name| printable(name)), "and")
}

fn percentages(pairs: &[Likeness]) -> Vec<String> {
    pairs
        .iter()
        .map(|pair| format!("{}: {}%", names(&pair.bots), pair.percent))
        .collect()
}

/// A section for each way in which some entries are alike.
pub(super) fn likenesses(found: &Likenesses) -> String {
    let same_files: Vec<String> = found.same_files.iter().map(|group| names(group)).collect();
    let source_title =
        "Nearly the same source, apart from names, comments, layout and shipped code";
    let answers_title = format!(
        "The same answers, in {}",
        count(found.positions, "position")
    );
    let sections = [
        section("The same files", &same_files),
        section(source_title, &percentages(&found.similar_source)),
        section(&answers_title, &percentages(&found.same_answers)),
        section(
            "The same answers as a shipped bot",
            &percentages(&found.like_a_shipped_bot),
        ),
    ];
    let mut blocks: Vec<String> = sections.into_iter().flatten().collect();
    let caution = "This is evidence, not a verdict: two people can have the same idea. Read the sources in entries/.";
    blocks.push(if blocks.is_empty() {
        "No two entries are alike.".to_owned()
    } else {
        paint(DIM, caution)
    });
    if !found.not_compared.is_empty() {
        blocks.push(paint(
            WARN,
            format!("Could not be read or run: {}.", names(&found.not_compared)),
        ));
    }
    blocks.join("\n\n")
}
