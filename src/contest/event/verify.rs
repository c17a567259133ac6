//! Checks a tournament's folder: each replay, and that the standings follow from them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::folder::{self, STANDINGS};
use super::ids::MatchId;
use super::live::EventKind;
use super::played::{Finish, Played};
use super::report::{MATCH_LISTS, Report, Sources};
use super::rulings::Ruling;
use super::schedule_progress::ScheduleProgress;
use super::seal::{self, Seal};
use super::store::Store;
use super::terms::{Commitment, Entries, Entry, FixedTerms};
use crate::engine::game::{MatchOutline, PlayerSpec};
use crate::engine::replay::Replay;
use crate::support::pool;
use crate::support::text::{Error, IoContext, Result, Source, count, list};

/// The most bad replays that are named.
const MAX_NAMED: usize = 20;
const RESTORING: &str = "put back the referee's own copies; or delete these replays and run the tournament again, which \
                         restores those that play the same way";
/// The fields of a standing that are checked. Ratings may differ in their last digit from one machine to another.
const CHECKED: [&str; 13] = [
    "name", "sha256", "place", "matches", "distinct", "wins", "ties", "faults", "forfeits",
    "rating", "low", "high", "author",
];

/// How often a folder is read if a server keeps changing it meanwhile.
const MAX_READINGS: usize = 5;

/// A folder that has been borne out.
#[derive(Default)]
pub(crate) struct Verified {
    pub(crate) bots: usize,
    /// The matches that count, and whose replays were checked.
    pub(crate) matches: Vec<MatchId>,
    /// How many more count, whose replays a ladder has dropped.
    pub(crate) dropped: usize,
    /// How many were played on seeds that do not follow from the tournament's.
    pub(crate) drawn_seeds: usize,
    /// Whether its reports are written, and so were checked too.
    pub(crate) is_finished: bool,
    /// A folder that was last run by the first release has none.
    pub(crate) seal: Option<String>,
    pub(crate) commitment: Option<Commitment>,
    pub(crate) rulings: Vec<Ruling>,
}

/// Checks a tournament that is over.
pub(crate) fn verify(dir: &Path) -> Result<Verified> {
    let _still = folder::hold_still(dir)?;
    let store = Store::open_to_read(dir)?;
    if store.fact("finished")? != Some(true) {
        return Err(Error::check(format!(
            "the tournament in {} is not finished",
            dir.display()
        ))
        .help("run its `scriptbot tournament` command again"));
    }
    verify_store(dir, &store, false)
}

/// Checks an event of a live contest as far as it has been played. A server may be playing on meanwhile.
pub(crate) fn verify_so_far(dir: &Path, kind: EventKind) -> Result<Verified> {
    let state = |store: &Store| -> Result<String> {
        let dropped: Option<i64> =
            store.value("SELECT count(*) FROM matches WHERE replay_bytes = 0", [])?;
        Ok(format!(
            "{:?} {:?} {dropped:?}",
            store.fact::<bool>("finished")?,
            store.fact::<String>("seal")?
        ))
    };
    let mut readings = 0;
    loop {
        if !folder::is_tournament(dir) {
            return Ok(Verified::default());
        }
        let store = Store::open_to_read(dir)?;
        if store.fact::<Entries>("field")?.is_none() {
            return Ok(Verified::default());
        }
        let verified = verify_store(dir, &store, kind == EventKind::Ladder);
        readings += 1;
        if verified.is_ok()
            || readings == MAX_READINGS
            || state(&store)? == state(&Store::open_to_read(dir)?)?
        {
            return verified;
        }
    }
}

/// Only a ladder `may_drop_replays`.
fn verify_store(dir: &Path, store: &Store, may_drop_replays: bool) -> Result<Verified> {
    let (terms, field) = store.state()?;
    if terms
        .commitment
        .as_ref()
        .is_some_and(|made| *made != Commitment::new(terms.seed, made.salt.clone()))
    {
        return Err(Error::check(
            "the seed is not the one that was committed to",
        ));
    }
    let is_finished = store.fact("finished")? == Some(true);
    if !is_finished && field.entries.len() < 2 {
        return Ok(Verified {
            bots: field.entries.len(),
            ..Verified::default()
        });
    }
    let course = ScheduleProgress::read(store, &terms, &field)?;
    if is_finished && !course.due.is_empty() {
        let message = format!(
            "the database in {} lacks the results of {}",
            dir.display(),
            count(course.due.len(), "match")
        );
        return Err(Error::check(message).help("put back the referee's own copy"));
    }
    let kept: Vec<&Played> = course
        .matches
        .iter()
        .filter(|played| !(may_drop_replays && played.is_dropped()))
        .collect();
    let failure = |played: &Played| {
        let error = check(dir, &terms, &field, played).err();
        Ok(error.map(|error| format!("match {}: {}", played.number, error.message())))
    };
    let failures = pool::map(pool::default_jobs(), kept.iter().copied(), failure)?;
    let failures: Vec<String> = failures.into_iter().flatten().collect();
    let named = failures.iter().take(MAX_NAMED).map(Error::check);
    let total = Error::check(format!(
        "{} of {} failed",
        failures.len(),
        count(course.matches.len(), "match")
    ))
    .help(RESTORING)
    .help("a match whose replay is lost cannot be proved; `scriptbot judge void` takes it out");
    Error::gather(named.chain((!failures.is_empty()).then_some(total)))?;
    let mut seal = None;
    if is_finished {
        let sources = Sources {
            terms: &terms,
            field: &field,
            course: &course,
        };
        compare(&Report::new(sources, store)?, &dir.join(STANDINGS))?;
        if store.is_public_copy()? {
            seal = Some(check_public_copy(dir, sources)?);
        } else if store.is_sealed()? || dir.join(seal::FILE).exists() {
            seal = Some(check_seal(dir, store)?);
        }
    }
    Ok(Verified {
        bots: field.entries.len(),
        matches: kept.iter().map(|played| played.number).collect(),
        dropped: course.matches.len() - kept.len(),
        drawn_seeds: course
            .matches
            .iter()
            .filter(|played| played.has_drawn_seed)
            .count(),
        is_finished,
        seal,
        commitment: terms.commitment,
        rulings: field.rulings,
    })
}

fn check_seal(dir: &Path, store: &Store) -> Result<String> {
    let broken =
        |what: String| Error::check(format!("the seal of {} is broken: {what}", dir.display()));
    let sealed = Seal::read(dir).ok_or_else(|| broken(format!("{} is missing", seal::FILE)))?;
    let found = Seal::take(dir, store.record_hash()?)?;
    let mut changes: Vec<String> = found
        .changes(&sealed)
        .take(MAX_NAMED)
        .map(|(path, how)| format!("{path} was {how}"))
        .collect();
    changes.extend((found.record != sealed.record).then(|| "the database was edited".to_owned()));
    if changes.is_empty() && store.fact("seal")? != Some(found.hash()) {
        changes.push(format!("{} was edited", seal::FILE));
    }
    match changes.is_empty() {
        true => Ok(found.hash()),
        false => Err(broken(list(changes, "and")).help("get the referee's own copy of the folder")),
    }
}

/// Checks the sealed files of a public copy. Its replays and its database are not as they were sealed, so the matches that
/// they give must be those of the sealed lists.
fn check_public_copy(dir: &Path, sources: Sources<'_>) -> Result<String> {
    let broken =
        |what: String| Error::check(format!("the seal of {} is broken: {what}", dir.display()));
    let sealed = Seal::read(dir).ok_or_else(|| broken(format!("{} is missing", seal::FILE)))?;
    let found = Seal::take(dir, String::new())?;
    let changes = found
        .changes(&sealed)
        .filter(|(path, _)| !Path::new(path).starts_with(folder::REPLAYS));
    let changes: Vec<String> = changes
        .take(MAX_NAMED)
        .map(|(path, how)| format!("{path} was {how}"))
        .collect();
    if !changes.is_empty() {
        return Err(broken(list(changes, "and")).help("get the organiser's own copy"));
    }
    for (name, write) in MATCH_LISTS {
        // An earlier release listed no digests.
        if name == "digests.csv" && !sealed.files.contains_key(name) {
            continue;
        }
        let mut derived = Vec::new();
        write(sources, &mut derived).cannot(|| format!("work out {name}"))?;
        if !has_the_rows_of(&dir.join(name), &derived).unwrap_or(false) {
            return Err(broken(format!("its replays are not the matches of {name}")));
        }
    }
    Ok(sealed.hash())
}

/// Whether the CSV file at `path` has the rows of `derived`, in the columns that it has. A later release may add some.
fn has_the_rows_of(path: &Path, derived: &[u8]) -> csv::Result<bool> {
    let mut sealed = csv::Reader::from_path(path)?.into_deserialize::<BTreeMap<String, String>>();
    for derived in csv::Reader::from_reader(derived).deserialize::<BTreeMap<String, String>>() {
        let derived = derived?;
        let Some(row) = sealed.next().transpose()? else {
            return Ok(false);
        };
        if row
            .iter()
            .any(|(column, cell)| derived.get(column) != Some(cell))
        {
            return Ok(false);
        }
    }
    Ok(sealed.next().is_none())
}

fn check(dir: &Path, terms: &FixedTerms, field: &Entries, played: &Played) -> Result<()> {
    let fixture = &played.fixture;
    let arena = terms.ground(fixture.sudden_death);
    let verify = |path: PathBuf| {
        let mut replay = Replay::open(path)?;
        let recorded = &replay.header().spec;
        // A character is chosen in the bot's own files, which a published folder does not have.
        let player = |(seat, &bot): (usize, &usize)| {
            let Entry {
                name,
                sha256,
                params,
                ..
            } = field.entries[bot].clone();
            PlayerSpec {
                name,
                sha256,
                params,
                ..recorded.players.get(seat).cloned().unwrap_or_default()
            }
        };
        let asked = MatchOutline {
            engine: terms.engine,
            map: arena.maps[fixture.map].rows.clone(),
            ruleset: arena.fingerprint.clone(),
            seed: fixture.seed,
            rounds: arena.rounds,
            order: Some(fixture.turn_order(&recorded.map.spawns())),
            players: fixture.bots.iter().enumerate().map(player).collect(),
            limits: terms.limits(),
        };
        replay.verify_as(&asked)
    };
    if played.second_attempt && folder::first_attempt_path(dir, played.number).exists() {
        verify(folder::first_attempt_path(dir, played.number))?;
    }
    if Finish::of(&verify(folder::replay_path(dir, played.number))?) != played.finish {
        return Err(Error::check("its replay does not end as the database says"));
    }
    Ok(())
}

fn compare(report: &Report, path: &Path) -> Result<()> {
    let wrong = |how: String| {
        Error::check(format!(
            "{} does not follow from the replays: {how}",
            path.display()
        ))
        .help("running the tournament's command again writes it anew")
    };
    let text = Source::read(path, 256 << 20)
        .map_err(|error| wrong(error.message().to_owned()))?
        .text;
    let published: Value = serde_json::from_str(&text).map_err(|error| wrong(error.to_string()))?;
    let listed = published["standings"]
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    if listed.len() != report.standings.len() || published["matches"] != report.matches {
        let bots = count(report.standings.len(), "bot");
        return Err(wrong(format!(
            "they are {} of {bots}",
            count(report.matches, "match")
        )));
    }
    let derived = serde_json::json!(report);
    for key in ["seed", "rules", "rulings", "commitment"] {
        // The first release's reports have only some of these.
        if published
            .get(key)
            .is_some_and(|value| *value != derived[key])
        {
            return Err(wrong(format!("its `{key}` and the database's differ")));
        }
    }
    for (standing, listed) in report.standings.iter().zip(listed) {
        let derived = serde_json::to_value(standing).map_err(|error| wrong(error.to_string()))?;
        let near = |a: &Value, b: &Value| {
            a == b
                || a.as_f64()
                    .zip(b.as_f64())
                    .is_some_and(|(a, b)| (a - b).abs() < 0.15)
        };
        if let Some(key) = CHECKED
            .into_iter()
            .find(|&key| !near(&derived[key], &listed[key]))
        {
            return Err(wrong(format!(
                "`{key}` of {} is {}, not {}",
                standing.name, derived[key], listed[key]
            )));
        }
    }
    Ok(())
}
