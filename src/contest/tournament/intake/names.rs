//! Giving each candidate a name that no other has, and the same one in every run.

use std::collections::{BTreeMap, BTreeSet};

use super::bundle::Owner;
use super::export::ExportName;
use super::{Candidate, IntakeHistory, Readiness};
use crate::engine::spec::MAX_NAME_CHARS;
use crate::runner::bot::name_at;
use crate::support::text::shorten;

/// Somebody who needs a public name.
pub(super) struct NameRequest {
    /// What they are known by from one run to the next. It is never shown.
    pub(super) key: String,
    /// `None` for somebody who has no name that may be shown.
    pub(super) wanted: Option<String>,
}

impl NameRequest {
    /// Its choice of name at `rank`, from 1: `Li Wei` and then `Li Wei (2)`, or `Entry 1` and then `Entry 2`.
    fn choice(&self, rank: usize) -> String {
        match &self.wanted {
            None => format!("Entry {rank}"),
            Some(name) if rank == 1 => name.clone(),
            Some(name) => {
                let mark = format!(" ({rank})");
                format!("{}{mark}", shorten(name, MAX_NAME_CHARS - mark.len()))
            }
        }
    }

    /// Whether `name` is one of its choices, at any rank.
    fn could_be_called(&self, name: &str) -> bool {
        let last_word = name.rsplit(' ').next().unwrap_or_default();
        let rank = last_word.trim_matches(['(', ')']).parse().unwrap_or(1);
        name == self.choice(1) || name == self.choice(rank)
    }
}

/// A name of its own for each of `requests`. A key keeps the name that it has in `earlier`, from the last run.
pub(super) fn distinct_names(
    requests: &[NameRequest],
    earlier: &BTreeMap<String, String>,
) -> Vec<String> {
    let mut names = vec![String::new(); requests.len()];
    let mut taken = BTreeSet::new();
    for (request, name) in requests.iter().zip(&mut names) {
        if let Some(before) = earlier.get(&request.key)
            && request.could_be_called(before)
            && taken.insert(before.clone())
        {
            name.clone_from(before);
        }
    }
    // A numbered name that was somebody else's is not given again, since the judge's rulings go by name.
    let wanted = requests
        .iter()
        .filter_map(|request| request.wanted.as_ref());
    let spoken_for: BTreeSet<&String> = wanted.chain(earlier.values()).collect();
    // In the order of the keys, so that sorting a roster does not change who is who.
    let mut unnamed: Vec<usize> = (0..requests.len())
        .filter(|&at| names[at].is_empty())
        .collect();
    unnamed.sort_by(|&a, &b| natord::compare(&requests[a].key, &requests[b].key));
    for at in unnamed {
        for rank in 1.. {
            let name = requests[at].choice(rank);
            let is_own = requests[at].wanted.as_ref() == Some(&name);
            if (is_own || !spoken_for.contains(&name)) && taken.insert(name.clone()) {
                names[at] = name;
                break;
            }
        }
    }
    names
}

/// Names the candidates that come from a site's export with no roster. Gives a note on each that has a number.
pub(super) fn name_exported(
    candidates: &mut [Candidate],
    history: &mut IntakeHistory,
) -> Vec<String> {
    // An earlier release named such entries after their files. They keep those names, and with them their rulings.
    let mut old_names = BTreeMap::new();
    for (origin, (_, name)) in &history.names {
        if let Some(export) = ExportName::of(origin) {
            old_names.entry(export.key()).or_insert(name);
        }
    }
    let earlier = &mut history.exported_names;
    let mut exported = Vec::new();
    let mut requests = Vec::new();
    for candidate in candidates {
        let Some(Owner::Exported(export)) = &candidate.owner else {
            continue;
        };
        let key = export.key();
        let wanted = match &candidate.readiness {
            _ if old_names.contains_key(&key) => Some(old_names[&key].clone()),
            // Its `bot.toml` names it.
            Readiness::External(bot) if bot.name() != name_at(candidate.path()) => {
                Some(bot.name().to_owned())
            }
            // A resubmission that cannot be read still stands for the entry that it replaces.
            Readiness::Refused(_) if earlier.contains_key(&key) => earlier.get(&key).cloned(),
            _ => export.public_name(),
        };
        requests.push(NameRequest { key, wanted });
        exported.push(candidate);
    }
    let names = distinct_names(&requests, earlier);
    let mut notes = Vec::new();
    for ((candidate, request), name) in exported.into_iter().zip(requests).zip(names) {
        if request.wanted.as_ref() != Some(&name) {
            notes.push(format!("{} plays as {name}", candidate.origin));
        }
        earlier.insert(request.key, name.clone());
        candidate.name = name;
    }
    notes
}

/// Renames those of `candidates` that ask for a name that another has a better claim to. Gives a note on each.
pub(super) fn tell_apart(candidates: &mut [Candidate], history: &mut IntakeHistory) -> Vec<String> {
    for bot in candidates.iter_mut() {
        if matches!(bot.readiness, Readiness::Refused(_)) && !bot.is_listed {
            name_unreadable(bot, history);
        }
    }
    let mut order: Vec<(usize, Option<String>)> = candidates
        .iter()
        .map(|bot| name_given_before(bot, history))
        .enumerate()
        .collect();
    order.sort_by_key(|&(at, _)| Claim::of(&candidates[at], history));

    let asked_for: BTreeSet<String> = candidates.iter().map(|bot| bot.name.clone()).collect();
    let mut taken = BTreeSet::new();
    let mut notes = Vec::new();
    for (at, given_before) in order {
        let bot = &mut candidates[at];
        let name = free_name(bot, given_before, &asked_for, &taken);
        taken.insert(name.clone());
        if matches!(bot.readiness, Readiness::External(_)) {
            if name != bot.name {
                notes.push(format!(
                    "two entries are called {}, so {} plays as {name}",
                    bot.name, bot.spec
                ));
            }
            if !bot.is_listed {
                history
                    .names
                    .insert(bot.origin.clone(), (bot.name.clone(), name.clone()));
            }
        }
        bot.name = name;
    }
    notes
}

/// A candidate's claim to the name that it asks for, from the strongest to the weakest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    BuiltIn,
    /// The roster or a site's export gives it the name.
    Listed,
    /// The same files played under the name in the last run.
    SameFiles,
    /// The same file or folder asked for the name before.
    SameOrigin,
    /// Its file or folder has the name.
    FileName,
    /// Only its `bot.toml` has the name.
    Manifest,
    Unreadable,
}

impl Claim {
    fn of(bot: &Candidate, history: &IntakeHistory) -> Claim {
        match &bot.readiness {
            Readiness::BuiltIn(_) => Claim::BuiltIn,
            _ if bot.is_listed => Claim::Listed,
            Readiness::External(files) if history.has_version(&bot.name, files.sha256()) => {
                Claim::SameFiles
            }
            _ if name_given_before(bot, history).is_some() => Claim::SameOrigin,
            Readiness::External(_) if name_at(bot.path()) == bot.name => Claim::FileName,
            Readiness::External(_) => Claim::Manifest,
            Readiness::Refused(_) => Claim::Unreadable,
        }
    }
}

/// Gives a resubmission that cannot be read the name of the entry that it replaces, for which it still stands.
fn name_unreadable(bot: &mut Candidate, history: &IntakeHistory) {
    let plain = name_at(bot.path());
    if let Some((asked, _)) = history.names.get(&bot.origin) {
        bot.name.clone_from(asked);
    } else if history.has_entry(&plain) || history.names.values().any(|(asked, _)| *asked == plain)
    {
        bot.name = plain;
    }
}

/// The name that an earlier run gave to the file or folder of `bot`, if that asked for the same name as now.
fn name_given_before(bot: &Candidate, history: &IntakeHistory) -> Option<String> {
    let (asked, given) = history.names.get(&bot.origin)?;
    if *asked == bot.name {
        Some(given.clone())
    } else {
        None
    }
}

/// The first name for `bot` that is not `taken`: the one that it had, its own, or its own with its file's name or a
/// number in brackets. A name with brackets must not be one that another candidate has `asked_for`.
fn free_name(
    bot: &Candidate,
    given_before: Option<String>,
    asked_for: &BTreeSet<String>,
    taken: &BTreeSet<String>,
) -> String {
    if let Some(name) = given_before
        && !taken.contains(&name)
    {
        return name;
    }
    if !taken.contains(&bot.name) {
        return bot.name.clone();
    }
    let is_free = |name: &String| !asked_for.contains(name) && !taken.contains(name);
    if !bot.is_listed {
        let by_file = with_mark(&bot.name, &shorten(&bot.origin, MAX_NAME_CHARS / 2));
        if is_free(&by_file) {
            return by_file;
        }
    }
    (2..=u32::MAX)
        .map(|number| with_mark(&bot.name, &number.to_string()))
        .find(is_free)
        .expect("there are more numbers than candidates")
}

/// `name (mark)`, with the name shortened to make room for the mark.
fn with_mark(name: &str, mark: &str) -> String {
    let room = MAX_NAME_CHARS - 3 - mark.chars().count();
    format!("{} ({mark})", shorten(name, room))
}
