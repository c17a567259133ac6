//! A tournament at work, from whatever state its folder is in to its reports.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use super::admission::Admission;
use super::course::Course;
use super::folder;
use super::ids::{BotId, MatchId};
use super::intake::{Intake, IntakeHistory, PassedOver};
use super::origins::Origins;
use super::played::Played;
use super::progress::{Notice, Progress, Task};
use super::publish::{self, Published, SiteWriter};
use super::recorder::Recorder;
use super::report;
use super::request::{self, Request, Settled};
use super::rulings;
use super::store::Store;
use super::terms::{Entries, Entry};
use crate::batch::{Arena, Attempts, Batch, Executor, Fixture, Job};
use crate::contest::{Contest, Format};
use crate::files;
use crate::pool::{self, lock};
use crate::referee::Entrant;
use crate::text::Result;

/// The most matches that are played between two looks at whether to go on.
const LARGEST_SLICE: usize = 2048;

/// A tournament whose folder this process has claimed.
pub(crate) struct Tournament<'a> {
    dir: PathBuf,
    store: Mutex<Store>,
    /// After the store, so that it is let go last.
    _claim: File,
    settled: Settled,
    entries: Entries,
    /// Entry by entry.
    bots: Vec<Entrant>,
    /// The same, as they play under the tie-break rules.
    tie_break_bots: Vec<Entrant>,
    course: Course,
    executor: Executor,
    progress: &'a dyn Progress,
    /// For the organiser alone, since files have their authors' real names.
    pub(crate) passed_over: Vec<PassedOver>,
}

/// Matches that have no result yet.
struct Due<'a> {
    tournament: &'a Tournament<'a>,
    matches: Vec<(MatchId, Fixture)>,
    recorder: Recorder<'a>,
}

impl<'a> Tournament<'a> {
    /// Claims the folder, and admits the bots that `request` names. From here on, this thread obeys its token.
    pub(crate) fn admit(mut request: Request, progress: &'a dyn Progress) -> Result<Tournament<'a>> {
        request.cancel.obey();
        let dir = &request.dir.clone();
        // A new folder is made only when the bots have been found.
        let open = || folder::claim(dir).and_then(|claim| Ok((claim, Store::open(dir)?)));
        let begun = dir.join(folder::DATABASE).exists().then(open).transpose()?;
        if let Some((_, store)) = &begun
            && request.resume(store)?
        {
            let name = request.arena.rules.name();
            progress.notice(Notice::Remark(&format!("the tournament goes on under `{name}` as it was when it began")));
        }
        let history = begun.as_ref().map(|(_, store)| IntakeHistory::read(store)).transpose()?;
        let mut intake = Intake::of(&request, history.unwrap_or_default())?;
        if intake.candidates.iter().any(|candidate| !candidate.spec.is_builtin()) {
            intake.warnings.extend(request.contest.running.confinement()?.missing());
        }
        intake.warnings.iter().for_each(|warning| progress.notice(Notice::Remark(warning)));
        let (claim, store) = begun.map_or_else(open, Ok)?;
        let settled = request.settle(&store)?;
        let mut executor = Executor::new(request.contest.running.clone(), request.jobs);
        executor.connect(&request.server, dir)?;

        let before: Option<Entries> = store.fact("field")?;
        let mut entries = request.no_entries(&settled.terms, before.as_ref());
        let store = Mutex::new(store);
        let earlier = before.as_ref().map_or(&[][..], |before| &before.entries);
        let admission =
            Admission { request: &request, settled: &settled, executor: &executor, store: &store, earlier, progress };
        if let Some(earlier) = &request.contest.tournament.order_from {
            folder::expect_tournament(earlier)?;
            Store::open_to_read(earlier)?.order_of_entry()?.iter().try_for_each(|name| lock(&store).reserve(name))?;
        }
        let rulings = lock(&store).rulings()?;
        if settled.terms.format != Format::League {
            let disqualified =
                earlier.iter().filter(|entry| rulings::disqualification(&rulings, &entry.name).is_some());
            for entry in disqualified {
                intake.pin(entry, &request)?;
            }
        }
        let bots = admission.admit(&intake.candidates, &mut entries, &mut intake.passed_over)?;
        assign_cohorts(&mut entries, earlier, &lock(&store))?;
        let ruled = entries.clone().under(rulings, settled.terms.format);
        request::check(&settled.terms, &ruled)?;
        tell_changes(before.as_ref(), &entries, progress);
        intake.roster.iter().try_for_each(|roster| report::keep_roster(dir, roster))?;
        let course = {
            let store = lock(&store);
            intake.history.write(&store)?;
            store.set_fact("finished", &false)?;
            if before.is_some_and(|before| entries.games < before.games || entries.focus != before.focus) {
                store.trim_plan()?;
            }
            store.set_fact("field", &entries)?;
            Course::plan(&store, &settled.terms, &ruled)?
        };
        let is_playing = |entry: &Entry| ruled.entries.binary_search_by_key(&entry.bot, |it| it.bot).is_ok();
        let bots: Vec<Entrant> =
            bots.into_iter().zip(&entries.entries).filter(|(_, it)| is_playing(it)).map(|(bot, _)| bot).collect();
        let adapt =
            |tie_break: &Arena| bots.iter().map(|bot| bot.adapted(&settled.arena.rules, &tie_break.rules)).collect();
        let tie_break_bots = settled.tie_break.as_ref().map_or(Vec::new(), adapt);
        let mut passed_over = intake.passed_over;
        passed_over.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Tournament {
            dir: request.dir,
            store,
            _claim: claim,
            settled,
            entries: ruled,
            bots,
            tie_break_bots,
            course,
            executor,
            progress,
            passed_over,
        })
    }

    /// Makes `dir` a tournament's folder that has no entries yet, unless it is one.
    pub(crate) fn found(dir: &Path) -> Result<()> {
        if folder::is_tournament(dir) {
            return Ok(());
        }
        let _claim = folder::claim(dir)?;
        Store::open(dir)?.close()
    }

    /// The arena of `contest`, as it was when the tournament in `dir` began.
    pub(crate) fn arena(dir: &Path, contest: &Contest, asked: Arena) -> Result<Arena> {
        Origins::read(&Store::open_to_read(dir)?)?.map_or(Ok(asked.clone()), |origins| origins.arena(&asked, contest))
    }

    /// An error if the folder has matches that were played on other terms than those of `request`.
    pub(crate) fn check_terms(request: &Request) -> Result<()> {
        let _claim = folder::claim(&request.dir)?;
        let store = Store::open(&request.dir)?;
        request.settle(&store)?;
        store.close()
    }

    /// Plays all that the folder lacks, and gives the number of those matches.
    pub(crate) fn play(&mut self) -> Result<usize> {
        let mut played = 0;
        let mut announced = 0;
        while let Some(matches) = self.next()? {
            self.announce(matches.len(), played, &mut announced);
            played += matches.len();
            self.play_batch(matches)?;
        }
        Ok(played + self.restore_replays()?)
    }

    /// Plays a few seconds' worth of matches at a time, for as long as `goes_on` says so, and those of the bots that have
    /// the fewest results first. Says whether all were played.
    pub(crate) fn play_while(&mut self, goes_on: impl Fn() -> bool) -> Result<bool> {
        let mut played = 0;
        let mut announced = 0;
        let mut slice = 2 * self.executor.jobs;
        while let Some(mut matches) = self.next()? {
            self.announce(matches.len(), played, &mut announced);
            played += matches.len();
            self.course.put_neediest_first(&mut matches, self.bots.len());
            while !matches.is_empty() {
                if !goes_on() {
                    return Ok(false);
                }
                let began = Instant::now();
                self.play_batch(matches.drain(..slice.min(matches.len())).collect())?;
                slice = match began.elapsed().as_secs() {
                    0..2 => (2 * slice).min(LARGEST_SLICE),
                    2..6 => slice,
                    _ => (slice / 2).max(4 * self.executor.jobs),
                };
            }
        }
        self.restore_replays().map(|_| true)
    }

    /// Tells of `due` matches after those `played`, unless they are among the `announced`.
    fn announce(&self, due: usize, played: usize, announced: &mut usize) {
        let ahead = due + self.course.unplanned();
        if played == 0 {
            let more_may_follow = self.settled.terms.format != Format::League || self.entries.focus.is_some();
            let place = &self.executor.describe();
            self.progress.notice(Notice::Starting { bots: self.bots.len(), matches: ahead, more_may_follow, place });
        }
        if played >= *announced {
            *announced = played + ahead;
            self.progress.begin(Task::Playing, ahead);
        }
    }

    fn play_batch(&self, matches: Vec<(MatchId, Fixture)>) -> Result<()> {
        let due = Due { tournament: self, matches, recorder: Recorder::new(&self.dir, &self.store) };
        let ended = self.executor.play_batch(&due);
        due.recorder.flush().and(ended)
    }

    /// The matches that must be recorded before the course can go on. `None` when it is over.
    fn next(&mut self) -> Result<Option<Vec<(MatchId, Fixture)>>> {
        while !self.course.due.is_empty() {
            let unplayed = lock(&self.store).unplayed(&self.entries.entries, &self.course.due)?;
            let recorder = Recorder::new(&self.dir, &self.store);
            let mut lacking = Vec::new();
            for (number, fixture) in unplayed {
                if !recorder.recover(number, || Ok(self.job(&fixture)?.spec))? {
                    lacking.push((number, fixture));
                }
            }
            recorder.flush()?;
            if !lacking.is_empty() {
                return Ok(Some(lacking));
            }
            self.course.advance(&lock(&self.store), &self.entries)?;
        }
        Ok(None)
    }

    fn job(&self, fixture: &Fixture) -> Result<Job> {
        let Settled { terms, arena, tie_break, .. } = &self.settled;
        let limits = self.executor.running.limits;
        let mut job = match tie_break.as_ref().filter(|_| fixture.sudden_death) {
            Some(tie_break) => tie_break.job(fixture, &self.tie_break_bots, limits)?,
            None => arena.job(fixture, &self.bots, limits)?,
        };
        job.spec.engine = terms.engine;
        Ok(job)
    }

    /// A recorded result stands. So a match whose replay is gone is played once more, and that replay is kept only if it
    /// is the same match; otherwise the replay is lost. Gives the number of matches that were played.
    fn restore_replays(&mut self) -> Result<usize> {
        let size = |number| fs::metadata(folder::replay_path(&self.dir, number)).ok().map(|file| file.len());
        let known: Vec<MatchId> = lock(&self.store).fact("lost")?.unwrap_or_default();
        let missing = self.course.matches.iter().filter(|played| size(played.number) != Some(played.replay_bytes));
        let (lost, untried): (Vec<&Played>, Vec<&Played>) = missing.partition(|played| known.contains(&played.number));
        self.progress.begin(Task::Playing, untried.len());
        let newly_lost = pool::map(self.executor.jobs, untried.iter(), |played| {
            let again = self.executor.record(&self.job(&played.fixture)?)?;
            let is_restored = again.outcome.digest == hex::encode(played.finish.digest);
            if is_restored {
                files::put(&folder::replay_path(&self.dir, played.number), &again.last)?;
                lock(&self.store).restore(played.number, again.last.len() as u64)?;
            }
            self.progress.notice(Notice::ReplayGone { number: played.number, is_restored });
            self.progress.step();
            Ok((!is_restored).then_some(played.number))
        })?;
        let played = untried.len();
        self.entries.lost = lost.iter().map(|played| played.number).chain(newly_lost.into_iter().flatten()).collect();
        self.entries.lost.sort_unstable();
        lock(&self.store).set_fact("lost", &self.entries.lost).map(|()| played)
    }

    /// Writes and seals the reports, and lets the folder go.
    pub(crate) fn publish(self, site: SiteWriter<'_>) -> Result<Published> {
        let store = self.store.into_inner().expect("no thread has panicked");
        publish::publish(&self.dir, store, &self.settled.terms, &self.entries, &self.course, site)
    }
}

/// Gives each entry the cohort that its bot first had, and those that are new a cohort of their own.
fn assign_cohorts(entries: &mut Entries, earlier: &[Entry], store: &Store) -> Result<()> {
    let mut cohorts: BTreeMap<BotId, u32> = store.fact("cohorts")?.unwrap_or_default();
    cohorts.extend(earlier.iter().map(|entry| (entry.bot, entry.cohort)));
    let new = cohorts.values().max().filter(|_| !earlier.is_empty()).map_or(0, |latest| latest + 1);
    entries.entries.iter_mut().for_each(|entry| entry.cohort = *cohorts.entry(entry.bot).or_insert(new));
    store.set_fact("cohorts", &cohorts)
}

/// Tells what has become of the entries since the last run.
fn tell_changes(before: Option<&Entries>, now: &Entries, progress: &dyn Progress) {
    now.excluded.iter().for_each(|bot| progress.notice(Notice::SetAside { name: &bot.name, reason: &bot.reason }));
    let Some(before) = before else { return };
    for entry in &now.entries {
        match before.entries.iter().find(|old| old.bot == entry.bot) {
            None => progress.notice(Notice::Joins(&entry.name)),
            Some(old) if old.version != entry.version => progress.notice(Notice::Changed(&entry.name)),
            Some(_) => {}
        }
    }
    let is_named =
        |name: &str| now.entries.iter().any(|bot| bot.name == name) || now.excluded.iter().any(|bot| bot.name == name);
    for old in before.entries.iter().filter(|old| !is_named(&old.name)) {
        progress.notice(Notice::Withdrawn(&old.name));
    }
}

impl Batch for Due<'_> {
    fn len(&self) -> usize {
        self.matches.len()
    }

    fn job(&self, index: usize) -> Result<Job> {
        self.tournament.job(&self.matches[index].1)
    }

    fn finished(&self, index: usize, attempts: Attempts<Vec<u8>>) -> Result<()> {
        self.recorder.record(self.matches[index].0, &self.job(index)?.spec, &attempts)?;
        self.tournament.progress.step();
        Ok(())
    }

    #[cfg(feature = "cluster")]
    fn smoke_match(&self) -> &crate::game::MatchSpec {
        &self.tournament.settled.smoke_match
    }

    #[cfg(feature = "cluster")]
    fn note(&self, note: &str) {
        self.tournament.progress.notice(Notice::Remark(note));
    }
}
