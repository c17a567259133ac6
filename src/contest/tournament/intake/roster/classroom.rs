//! Whose each of GitHub Classroom's repositories is.
//!
//! A repository is called `ASSIGNMENT-USERNAME` or `ASSIGNMENT-TEAM`, and any of those may have dashes of its own. The
//! assignment is what most of the repositories have before a known name. So `hw1-mary-ann` is not taken for Ann's.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Roster;
use crate::contest::tournament::intake::items::FolderItem;
use crate::contest::tournament::intake::words::words;
use crate::runner::bot::archive;

/// One way to split a repository's name.
struct Reading {
    assignment: String,
    entry: usize,
}

/// For each of `items`, the positions of the entries that it may belong to.
pub(super) fn owners(roster: &Roster, items: &[FolderItem]) -> Vec<Vec<usize>> {
    let mut known: BTreeMap<Vec<String>, Vec<usize>> = BTreeMap::new();
    for person in &roster.people {
        known
            .entry(words(&person.github_username))
            .or_default()
            .push(person.entry);
    }
    for (at, entry) in roster.entries.iter().enumerate() {
        known
            .entry(words(entry.team.as_deref().unwrap_or_default()))
            .or_default()
            .push(at);
    }
    let all_readings: Vec<Vec<Vec<Reading>>> =
        items.iter().map(|item| readings(item, &known)).collect();
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for reading in all_readings.iter().flatten().flatten() {
        *votes.entry(&reading.assignment).or_default() += 1;
    }
    let best = votes
        .into_iter()
        .max_by_key(|&(assignment, votes)| (votes, Reverse(assignment.len())));
    let assignment = best.map(|(assignment, _)| assignment);

    let mut owners = Vec::new();
    for forms in &all_readings {
        let mut entries = Vec::new();
        for form in forms {
            if entries.is_empty() {
                entries.extend(
                    form.iter()
                        .filter(|reading| Some(&*reading.assignment) == assignment)
                        .map(|reading| reading.entry),
                );
            }
        }
        entries.sort_unstable();
        entries.dedup();
        owners.push(entries);
    }
    owners
}

/// The readings of the item's whole name, and then those of its name without what GitHub may have added: a number if
/// the name was taken, or the branch of a download.
fn readings(item: &FolderItem, known: &BTreeMap<Vec<String>, Vec<usize>>) -> Vec<Vec<Reading>> {
    let name = words(archive::stem(&item.name).unwrap_or(&item.name));
    let mut forms = vec![splits(&name, known)];
    if let Some((last, rest)) = name.split_last()
        && (last == "main" || last == "master" || last.parse::<u8>().is_ok())
    {
        forms.push(splits(rest, known));
    }
    forms
}

/// Each way to cut `name` into an assignment and a `known` username or team.
fn splits(name: &[String], known: &BTreeMap<Vec<String>, Vec<usize>>) -> Vec<Reading> {
    let mut readings = Vec::new();
    for cut in 0..name.len() {
        for &entry in known.get(&name[cut..]).into_iter().flatten() {
            readings.push(Reading {
                assignment: name[..cut].join("-"),
                entry,
            });
        }
    }
    readings
}
