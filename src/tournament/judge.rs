//! What a judge or an organiser does to a tournament's folder between its runs.

use std::path::Path;

use super::course::Course;
use super::folder;
use super::ids::MatchId;
use super::publish::{self, Published, SiteWriter};
use super::rulings::{self, Ruling, RulingKind};
use super::store::Store;
use super::terms::{Commitment, Entries};
use crate::rng;
use crate::text::{Error, Result, steers, suggest};

const LONGEST_REASON: usize = 1000;

/// Adds a ruling on `subject`, which is a bot's name or a match's number, and publishes the reports anew.
pub(crate) fn rule(dir: &Path, kind: RulingKind, subject: &str, why: &str, site: SiteWriter<'_>) -> Result<Published> {
    folder::expect_tournament(dir)?;
    let _claim = folder::claim(dir)?;
    log_ruling(dir, kind, subject, why)?;
    let store = Store::open(dir)?;
    let (terms, entries) = store.state()?;
    let course = Course::read(&store, &terms, &entries)?;
    publish::publish(dir, store, &terms, &entries, &course, site)
}

/// Adds a ruling to the log, for the next run to heed.
pub(crate) fn log_ruling(dir: &Path, kind: RulingKind, subject: &str, why: &str) -> Result<()> {
    let why = why.trim();
    if why.is_empty() || why.chars().count() > LONGEST_REASON || why.contains(steers) {
        let help = format!("give it in 1 to {LONGEST_REASON} characters on one line; every report will show it");
        return Err(Error::new("a ruling needs its reason").help(help));
    }
    folder::expect_tournament(dir)?;
    let store = Store::open(dir)?;
    store.state()?;
    let entries: Entries = store.fact("field")?.expect("the state was read from it");
    let log = store.rulings()?;
    let is_out = |name: &str| rulings::disqualification(&log, name).is_some();
    let number = subject.parse().ok().map(MatchId);
    let is_void = number.is_some_and(|number| rulings::void_matches(&log).contains(&number));
    let is_played = number.map(|number| store.has_result(number)).transpose()? == Some(true);
    let names = || entries.entries.iter().map(|entry| entry.name.as_str());
    let concerns_a_bot = match kind {
        RulingKind::Disqualify if is_out(subject) => Err(Error::new(format!("{subject} is disqualified already"))),
        RulingKind::Disqualify if !names().any(|name| name == subject) => {
            Err(Error::new(format!("no entry is called `{subject}`")).help(suggest(subject, names())))
        }
        RulingKind::Disqualify if names().filter(|name| !is_out(name)).count() <= 2 => {
            Err(Error::new("a tournament needs at least 2 bots that are not disqualified"))
        }
        RulingKind::Disqualify => Ok(true),
        RulingKind::Void if is_void => Err(Error::new(format!("match {subject} is void already"))),
        RulingKind::Void if !is_played => {
            Err(Error::new(format!("no match {subject} has been played")).help("matches.csv has their numbers"))
        }
        RulingKind::Void => Ok(false),
        RulingKind::Reinstate if is_out(subject) || is_void => Ok(is_out(subject)),
        RulingKind::Reinstate => Err(Error::new(format!("`{subject}` is no disqualified bot, and no void match"))
            .help("`scriptbot standings` lists the rulings")),
    }?;
    let time = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    let bot = concerns_a_bot.then(|| subject.to_owned());
    store.set_fact("finished", &false)?;
    store.add_ruling(&Ruling { kind, bot, number: number.filter(|_| !concerns_a_bot), why: why.to_owned(), time })
}

/// The names of the bots that are disqualified in `dir`.
pub(crate) fn disqualified(dir: &Path) -> Result<Vec<String>> {
    let log = Store::open_to_read(dir)?.rulings()?;
    let names = log.iter().filter_map(|ruling| ruling.bot.clone());
    Ok(names.filter(|name| rulings::disqualification(&log, name).is_some()).collect())
}

/// Draws the seed of the tournament that will be played in the new folder `dir`, and gives a hash that binds the
/// organiser to it. Asked again, it gives the same.
pub(crate) fn commit(dir: &Path) -> Result<String> {
    let _claim = folder::claim(dir)?;
    let store = Store::open(dir)?;
    let commitment = match store.fact::<Commitment>("commitment")? {
        Some(made) => made,
        None if store.has_results()? => {
            let error = Error::new(format!("{} has matches already, so its seed is known", dir.display()));
            return Err(error.help("commit to the seed of a new folder, and then play in that"));
        }
        None => {
            // Without the salt, the seed could be found by trying them all.
            let salt = (0..3).map(|_| rng::draw_seed().map(|part| format!("{part:014x}"))).collect::<Result<_>>()?;
            Commitment::new(rng::draw_seed()?, salt)
        }
    };
    store.set_fact("commitment", &commitment)?;
    store.close().map(|()| commitment.hash)
}
