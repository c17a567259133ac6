//! What `judge pair` and `judge copies` found, for the terminal.

use super::report::section;
use crate::cli::out::{self, DIM, WARN, paint};
use crate::contest::event::MatchId;
use crate::contest::event::evidence::copies::{Likeness, Likenesses};
use crate::contest::event::evidence::pair::{Contact, Treatment};
use crate::support::text::{count, list, printable};

const MAX_NUMBERS: usize = 12;

pub(super) fn treatments(treatments: &[Treatment]) -> String {
    if treatments.is_empty() {
        return "No bot attacks another clearly less often than it attacks the rest.".to_owned();
    }
    let mut rows = Vec::new();
    let mut remarks = Vec::new();
    for Treatment {
        bot,
        other,
        shared_matches,
        to_other,
        to_the_rest,
        p,
        spares,
        one_way,
    } in treatments
    {
        let [bot, other] = [bot, other].map(|name| printable(name));
        let row = |target: &str,
                   Contact {
                       chances,
                       taken,
                       blows,
                       pushes,
                       ..
                   }: &Contact| {
            format!("{bot} → {target}\t{chances}\t{taken}\t{blows}\t{pushes}")
        };
        rows.extend([row(&other, to_other), row("the rest", to_the_rest)]);
        if *spares {
            let remark = format!(
                "{bot} spares {other}: it attacks it less than it does the rest (p = {p:.1e})."
            );
            remarks.push(paint(WARN, remark));
        } else if *one_way {
            let remark = format!(
                "{bot} hardly ever strikes {other} back, but it is no gentler with it than with the rest."
            );
            remarks.push(paint(WARN, remark));
        }
        let (attacked, spared) = (numbers(&to_other.matches), numbers(&to_other.spared_in));
        let shared = count(shared_matches, "match");
        remarks.push(format!(
            "Of {shared} with {other}, {bot} attacked it in {attacked}, and let every chance go in {spared}."
        ));
    }
    let table = out::table("\t>chances\t>taken\t>blows\t>pushes", rows);
    let note = "A chance is a turn next to the other bot. Watch the matches before you judge.";
    format!("{table}\n\n{}\n{}", remarks.join("\n"), paint(DIM, note))
}

/// `2 (numbers 4 and 17)`.
fn numbers(matches: &std::collections::BTreeSet<MatchId>) -> String {
    let more = (matches.len() > MAX_NUMBERS).then(|| "more".to_owned());
    let listed = list(
        matches
            .iter()
            .take(MAX_NUMBERS)
            .map(MatchId::to_string)
            .chain(more),
        "and",
    );
    match matches.len() {
        0 => "none".to_owned(),
        1 => format!("1 (number {listed})"),
        several => format!("{several} (numbers {listed})"),
    }
}

pub(super) fn likenesses(found: &Likenesses) -> String {
    let names = |names: &[String]| list(names.iter().map(|name| printable(name)), "and");
    let lines = |pairs: &[Likeness]| {
        pairs
            .iter()
            .map(|it| format!("{}: {}%", names(&it.bots), it.percent))
            .collect()
    };
    let source = "Nearly the same source, apart from names, comments, layout and shipped code";
    let sections = [
        section(
            "The same files",
            found.same_files.iter().map(|group| names(group)).collect(),
        ),
        section(source, lines(&found.similar_source)),
        section(
            &format!(
                "The same answers, in {}",
                count(found.positions, "position")
            ),
            lines(&found.same_answers),
        ),
        section(
            "The same answers as a shipped bot",
            lines(&found.like_a_shipped_bot),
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
