//! Giving each candidate a name that no other has, and the same one in every run.

use std::collections::{BTreeMap, BTreeSet};

use super::bundle::Owner;
use super::export::ExportName;
use super::{Candidate, IntakeHistory, Readiness};
use crate::engine::spec::LONGEST_NAME;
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
                format!("{}{mark}", shorten(name, LONGEST_NAME - mark.len()))
            }
        }
    }

    fn could_be_called(&self, name: &str) -> bool {
        let last_word = name.rsplit(' ').next().unwrap_or_default();
        let rank = last_word.trim_matches(['(', ')']).parse().unwrap_or(1);
        name == self.choice(1) || name == self.choice(rank)
    }
}

/// A name of its own for each of `requests`. `earlier` has the name that each key had in the last run, and keeps.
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
    let reserved: BTreeSet<&String> = wanted.chain(earlier.values()).collect();
    // In the order of the keys, so that sorting a roster does not change who is who.
    let mut unnamed: Vec<usize> = (0..requests.len())
        .filter(|&at| names[at].is_empty())
        .collect();
    unnamed.sort_by(|&a, &b| natord::compare(&requests[a].key, &requests[b].key));
    for at in unnamed {
        for rank in 1.. {
            let name = requests[at].choice(rank);
            let is_own = requests[at].wanted.as_ref() == Some(&name);
            if (is_own || !reserved.contains(&name)) && taken.insert(name.clone()) {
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
    for bot in candidates
        .iter_mut()
        .filter(|bot| matches!(bot.readiness, Readiness::Refused(_)) && !bot.is_listed)
    {
        // A resubmission that cannot be read still stands for the entry that it replaces.
        let (before, plain) = (history.names.get(&bot.origin), name_at(bot.path()));
        let is_known =
            history.has_entry(&plain) || history.names.values().any(|(asked, _)| *asked == plain);
        if let Some(name) = before
            .map(|(asked, _)| asked.clone())
            .or(is_known.then_some(plain))
        {
            bot.name = name;
        }
    }
    let given = |bot: &Candidate| {
        history
            .names
            .get(&bot.origin)
            .filter(|(asked, _)| *asked == bot.name)
            .map(|it| it.1.clone())
    };
    let claim = |bot: &Candidate| match &bot.readiness {
        Readiness::BuiltIn(_) => 0,
        _ if bot.is_listed => 1,
        Readiness::External(it)
            if history
                .entries
                .iter()
                .any(|old| old.name == bot.name && old.sha256.as_deref() == Some(it.sha256())) =>
        {
            2
        }
        _ if given(bot).is_some() => 3,
        Readiness::External(_) if name_at(bot.path()) == bot.name => 4,
        Readiness::External(_) => 5,
        Readiness::Refused(_) => 6,
    };
    let mut order: Vec<(usize, Option<String>)> =
        candidates.iter().map(given).enumerate().collect();
    order.sort_by_key(|&(at, _)| claim(&candidates[at]));
    let asked_for: BTreeSet<String> = candidates.iter().map(|bot| bot.name.clone()).collect();
    let (mut taken, mut notes) = (BTreeSet::new(), Vec::new());
    for (at, given) in order {
        let bot = &mut candidates[at];
        let marked = |mark: &str| {
            format!(
                "{} ({mark})",
                shorten(&bot.name, LONGEST_NAME - 3 - mark.chars().count())
            )
        };
        let by_file = (!bot.is_listed).then(|| marked(&shorten(&bot.origin, LONGEST_NAME / 2)));
        let others = by_file
            .into_iter()
            .chain((2..).map(|number: u32| marked(&number.to_string())));
        let mut names = given
            .into_iter()
            .chain([bot.name.clone()])
            .chain(others.filter(|it| !asked_for.contains(it)));
        let name = names
            .find(|name| !taken.contains(name))
            .expect("there is no end of numbers");
        taken.insert(name.clone());
        if name != bot.name && matches!(bot.readiness, Readiness::External(_)) {
            notes.push(format!(
                "two entries are called {}, so {} plays as {name}",
                bot.name, bot.spec
            ));
        }
        if matches!(bot.readiness, Readiness::External(_)) && !bot.is_listed {
            history
                .names
                .insert(bot.origin.clone(), (bot.name.clone(), name.clone()));
        }
        bot.name = name;
    }
    notes
}
