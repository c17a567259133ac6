//! Giving each candidate a name that no other has, and the same one in every run.

use std::collections::BTreeSet;

use super::{Candidate, IntakeHistory, Readiness};
use crate::bot::{LONGEST_NAME, name_at};
use crate::text::shorten;

/// Renames those of `candidates` that ask for a name that another has a better claim to. Gives a note on each.
pub(super) fn tell_apart(candidates: &mut [Candidate], history: &mut IntakeHistory) -> Vec<String> {
    for bot in candidates.iter_mut().filter(|bot| matches!(bot.readiness, Readiness::Refused(_)) && !bot.is_listed) {
        // A resubmission that cannot be read still stands for the entry that it replaces.
        let (before, plain) = (history.names.get(&bot.origin), name_at(bot.path()));
        let is_known = history.has_entry(&plain) || history.names.values().any(|(asked, _)| *asked == plain);
        if let Some(name) = before.map(|(asked, _)| asked.clone()).or(is_known.then_some(plain)) {
            bot.name = name;
        }
    }
    let given =
        |bot: &Candidate| history.names.get(&bot.origin).filter(|(asked, _)| *asked == bot.name).map(|it| it.1.clone());
    let claim = |bot: &Candidate| match &bot.readiness {
        Readiness::BuiltIn(_) => 0,
        _ if bot.is_listed => 1,
        Readiness::External(it)
            if history.entries.iter().any(|old| old.name == bot.name && old.sha256.as_deref() == Some(it.sha256())) =>
        {
            2
        }
        _ if given(bot).is_some() => 3,
        Readiness::External(_) if name_at(bot.path()) == bot.name => 4,
        Readiness::External(_) => 5,
        Readiness::Refused(_) => 6,
    };
    let mut order: Vec<(usize, Option<String>)> = candidates.iter().map(given).enumerate().collect();
    order.sort_by_key(|&(at, _)| claim(&candidates[at]));
    let asked_for: BTreeSet<String> = candidates.iter().map(|bot| bot.name.clone()).collect();
    let (mut taken, mut notes) = (BTreeSet::new(), Vec::new());
    for (at, given) in order {
        let bot = &mut candidates[at];
        let marked = |mark: &str| format!("{} ({mark})", shorten(&bot.name, LONGEST_NAME - 3 - mark.chars().count()));
        let by_file = (!bot.is_listed).then(|| marked(&shorten(&bot.origin, LONGEST_NAME / 2)));
        let others = by_file.into_iter().chain((2..).map(|number: u32| marked(&number.to_string())));
        let mut names = given.into_iter().chain([bot.name.clone()]).chain(others.filter(|it| !asked_for.contains(it)));
        let name = names.find(|name| !taken.contains(name)).expect("there is no end of numbers");
        taken.insert(name.clone());
        if name != bot.name && matches!(bot.readiness, Readiness::External(_)) {
            notes.push(format!("two entries are called {}, so {} plays as {name}", bot.name, bot.spec));
        }
        if matches!(bot.readiness, Readiness::External(_)) && !bot.is_listed {
            history.names.insert(bot.origin.clone(), (bot.name.clone(), name.clone()));
        }
        bot.name = name;
    }
    notes
}
