//! One run of a tournament, from whatever state its folder is in to its reports.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use super::admission::Admission;
use super::intake::{Intake, Memory, PassedOver};
use super::played::{Finish, Fixture, Played};
use super::report::{self, Report, Sources};
use super::request::{self, Request, Settled};
use super::store::{Kept, Store};
use super::terms::{Field, Format};
use super::{course, folder};
use crate::batch::{self, Attempts, Batch, Host, Lineup, Venue, lock};
use crate::referee::Entrant;
use crate::text::{IoContext, Result, count};

/// Hears how a run is going.
pub(crate) trait Watcher: Sync {
    fn note(&self, note: &str);
    /// A stretch of `total` steps begins.
    fn begin(&self, total: usize, unit: &str);
    fn step(&self);
}

/// What is needed to play a fixture and keep its result.
struct Ring<'a> {
    dir: &'a Path,
    settled: &'a Settled,
    field: &'a Field,
    bots: &'a [Entrant],
    store: &'a Mutex<Store>,
    watcher: &'a dyn Watcher,
}

/// The fixtures that have no result yet, each with its number.
struct Missing<'a> {
    ring: &'a Ring<'a>,
    matches: Vec<(u64, &'a Fixture)>,
}

/// What a run leaves.
pub(crate) struct Finished {
    pub(crate) report: Report,
    /// The number of matches that it played.
    pub(crate) played: usize,
    /// For the organiser alone, since files have their authors' real names.
    pub(crate) passed_over: Vec<PassedOver>,
}

/// Plays what the folder lacks, and writes the reports.
pub(crate) fn run(request: Request, watcher: &dyn Watcher) -> Result<Finished> {
    let (dir, host) = (&request.dir, Host::new(request.running.clone()));
    // A new folder is made only when the bots have been found.
    let open = || folder::claim(dir).and_then(|claim| Ok((claim, Store::open(dir)?)));
    let begun = dir.join(folder::DATABASE).exists().then(open).transpose()?;
    let memory = begun.as_ref().map(|(_, store)| Memory::read(store)).transpose()?;
    let mut intake = Intake::of(&request, memory.unwrap_or_default())?;
    let (candidates, memory, mut passed_over) =
        (&intake.candidates, &intake.memory, std::mem::take(&mut intake.passed_over));
    intake.warnings.iter().for_each(|warning| watcher.note(warning));
    host.unguarded(candidates.iter().map(|candidate| &candidate.spec))?.inspect(|missing| watcher.note(missing));
    let (_claim, store) = begun.map_or_else(open, Ok)?;
    let settled = request.settle(&store)?;
    let terms = &settled.terms;
    let mut venue = Venue::open(&request.server, &host, request.jobs, dir)?;

    let before: Option<Field> = store.fact("field")?;
    let mut field = request.empty_field(terms, before.as_ref());
    let store = Mutex::new(store);
    let entries = before.as_ref().map_or(&[][..], |field| &field.entries);
    let admission =
        Admission { request: &request, settled: &settled, host: &host, store: &store, before: entries, watcher };
    let bots = admission.admit(candidates, &mut field, &mut passed_over)?;
    request::check(terms, &field)?;
    memory.write(&lock(&store))?;
    changes(before.as_ref(), &field).iter().for_each(|change| watcher.note(change));
    let plan = {
        let store = lock(&store);
        store.set_fact("finished", &false)?;
        if before.is_some_and(|before| field.games < before.games) {
            store.trim_plan()?;
        }
        store.set_fact("field", &field)?;
        course::extended_plan(&store, terms, &field)?
    };

    let ring = Ring { dir, settled: &settled, field: &field, bots: &bots, store: &store, watcher };
    let mut played = 0;
    let course = course::follow(plan, terms, &field, &mut |fixtures| ring.results(fixtures, &mut venue, &mut played))?;
    #[cfg(feature = "cluster")]
    drop(venue);

    let store = store.into_inner().expect("no thread has panicked");
    let sources = Sources { terms, field: &field, course: &course };
    let report = Report::new(sources, &store)?;
    report.publish(sources, dir, request.jobs, watcher)?;
    store.set_fact("finished", &true)?;
    store.close()?;
    passed_over.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Finished { report, played, passed_over })
}

/// What has become of the entries since the last run.
fn changes(before: Option<&Field>, now: &Field) -> Vec<String> {
    let mut changes: Vec<String> = Vec::new();
    for bot in &now.excluded {
        changes.push(format!("{} is set aside: {}", bot.name, bot.reason.lines().next().unwrap_or_default()));
    }
    let Some(before) = before else { return changes };
    for entry in &now.entries {
        match before.entries.iter().find(|old| old.bot == entry.bot) {
            None => changes.push(format!("{} joins", entry.name)),
            Some(old) if old.version != entry.version => changes.push(format!("{} has changed", entry.name)),
            Some(_) => {}
        }
    }
    let named =
        |name: &str| now.entries.iter().any(|bot| bot.name == name) || now.excluded.iter().any(|bot| bot.name == name);
    let gone = before.entries.iter().filter(|old| !named(&old.name));
    changes.extend(gone.map(|old| format!("{} is withdrawn; its matches count again if it returns", old.name)));
    changes
}

impl Ring<'_> {
    /// The results of `fixtures`, playing those that have none, and adding their number to `played`.
    fn results(&self, fixtures: Vec<Fixture>, venue: &mut Venue, played: &mut usize) -> Result<Vec<Played>> {
        // Results are read only when all are in, so that a long run holds nothing but its fixtures.
        let numbers = lock(self.store).number(&self.field.entries, &fixtures)?;
        // A power cut can take a replay that the database remembers.
        let size = |number| fs::metadata(folder::replay_path(self.dir, number)).ok().map(|file| file.len());
        let lacking =
            numbers.iter().zip(&fixtures).filter(|((number, bytes), _)| bytes.is_none() || *bytes != size(*number));
        let missing =
            Missing { ring: self, matches: lacking.map(|(&(number, _), fixture)| (number, fixture)).collect() };
        if !missing.matches.is_empty() {
            if *played == 0 {
                let (matches, bots) = (count(missing.len(), "match"), count(self.bots.len(), "bot"));
                let first = if self.settled.terms.format == Format::League { "" } else { " first" };
                self.watcher.note(&format!("{bots}; {matches} to play{first}, {}", venue.describe()));
            }
            self.watcher.begin(missing.len(), "matches played");
            venue.play(&missing)?;
            *played += missing.len();
        }
        lock(self.store).results(&self.field.entries, fixtures)
    }
}

impl Batch for Missing<'_> {
    fn len(&self) -> usize {
        self.matches.len()
    }

    fn lineup(&self, index: usize) -> Lineup<'_> {
        let (Ring { settled, bots, .. }, (_, fixture)) = (self.ring, self.matches[index]);
        let arena = settled.tie_break.as_ref().filter(|_| fixture.sudden_death).unwrap_or(&settled.arena);
        let entrants = fixture.bots.iter().map(|&bot| &bots[bot]).collect();
        arena.lineup(fixture.map, fixture.seed, entrants, fixture.order.clone())
    }

    /// The files go first and the database last, so a match that it knows has its replay.
    fn finished(&self, index: usize, Attempts { first, last }: Attempts) -> Result<()> {
        let (Ring { dir, store, watcher, .. }, (number, _)) = (self.ring, self.matches[index]);
        let aside = folder::first_attempt_path(dir, number);
        // These are there if the match was played before, and its replay was lost.
        for stale in [&aside, &report::film_path(dir, number)].into_iter().filter(|stale| stale.exists()) {
            fs::remove_file(stale).cannot(|| format!("remove {}", stale.display()))?;
        }
        first.iter().try_for_each(|replay| folder::put(&aside, replay))?;
        folder::put(&folder::replay_path(dir, number), &last.replay)?;
        let lineup = self.lineup(index);
        let first_faults: Vec<_> =
            lineup.ids().into_iter().map(|id| batch::first_fault(&last.outcome, id, lineup.rules)).collect();
        let kept = Kept {
            finish: Finish::of(&last.outcome),
            replay_bytes: last.replay.len() as u64,
            second_attempt: first.is_some(),
        };
        lock(store).keep(number, &kept, &first_faults)?;
        watcher.step();
        Ok(())
    }

    #[cfg(feature = "cluster")]
    fn trial(&self) -> batch::Trial<'_> {
        self.ring.settled.trial()
    }

    #[cfg(feature = "cluster")]
    fn note(&self, note: &str) {
        self.ring.watcher.note(note);
    }
}
