//! A tournament at work, from whatever state its folder is in to its reports.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::admission::Admission;
use super::course::Course;
use super::folder;
use super::ids::MatchId;
use super::intake::{Intake, IntakeHistory, PassedOver};
use super::played::Finish;
use super::progress::{Notice, Progress, Task};
use super::report::{Report, Sources};
use super::request::{self, Request, Settled};
use super::store::{Kept, Store};
use super::terms::{Entries, Terms};
use crate::batch::{Attempts, Batch, Executor, Fixture, Job, lock};
use crate::contest::Format;
use crate::referee::Entrant;
use crate::text::{Error, IoContext, Result};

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
}

impl<'a> Tournament<'a> {
    /// Claims the folder, and admits the bots that `request` names. From here on, this thread obeys its token.
    pub(crate) fn admit(request: Request, progress: &'a dyn Progress) -> Result<Tournament<'a>> {
        request.cancel.obey();
        let dir = &request.dir;
        // A new folder is made only when the bots have been found.
        let open = || folder::claim(dir).and_then(|claim| Ok((claim, Store::open(dir)?)));
        let begun = dir.join(folder::DATABASE).exists().then(open).transpose()?;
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
        let admission = Admission {
            request: &request,
            settled: &settled,
            executor: &executor,
            store: &store,
            before: earlier,
            progress,
        };
        let bots = admission.admit(&intake.candidates, &mut entries, &mut intake.passed_over)?;
        request::check(&settled.terms, &entries)?;
        tell_changes(before.as_ref(), &entries, progress);
        let course = {
            let store = lock(&store);
            intake.history.write(&store)?;
            store.set_fact("finished", &false)?;
            if before.is_some_and(|before| entries.games < before.games) {
                store.trim_plan()?;
            }
            store.set_fact("field", &entries)?;
            Course::plan(&store, &settled.terms, &entries)?
        };
        let mut passed_over = intake.passed_over;
        passed_over.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Tournament {
            dir: request.dir,
            store,
            _claim: claim,
            settled,
            entries,
            bots,
            course,
            executor,
            progress,
            passed_over,
        })
    }

    /// Plays all that the folder lacks, and gives the number of those matches.
    pub(crate) fn play(&mut self) -> Result<usize> {
        let mut played = 0;
        while let Some(matches) = self.next()? {
            if played == 0 {
                let more_may_follow = self.settled.terms.format != Format::League;
                let place = &self.executor.describe();
                self.progress.notice(Notice::Starting {
                    bots: self.bots.len(),
                    matches: matches.len(),
                    more_may_follow,
                    place,
                });
            }
            played += matches.len();
            self.progress.begin(Task::Playing, matches.len());
            self.executor.play_batch(&Due { tournament: self, matches })?;
        }
        Ok(played)
    }

    /// The matches that must be [recorded](Tournament::record) before the schedule can go on. `None` when it is over.
    fn next(&mut self) -> Result<Option<Vec<(MatchId, Fixture)>>> {
        let store = lock(&self.store);
        while !self.course.due.is_empty() {
            // A power cut can take a replay that the database remembers.
            let size = |number| fs::metadata(folder::replay_path(&self.dir, number)).ok().map(|file| file.len());
            let numbered = store.number(&self.entries.entries, &self.course.due)?.into_iter().zip(&self.course.due);
            let lacking = numbered.filter(|((number, bytes), _)| bytes.is_none() || *bytes != size(*number));
            let lacking: Vec<_> = lacking.map(|((number, _), fixture)| (number, fixture.clone())).collect();
            if !lacking.is_empty() {
                return Ok(Some(lacking));
            }
            self.course.advance(&store, &self.entries)?;
        }
        Ok(None)
    }

    fn job(&self, fixture: &Fixture) -> Result<Job> {
        let Settled { terms, arena, tie_break, .. } = &self.settled;
        let arena = tie_break.as_ref().filter(|_| fixture.sudden_death).unwrap_or(arena);
        let mut job = arena.job(fixture, &self.bots, self.executor.running.limits)?;
        job.spec.engine = terms.engine;
        Ok(job)
    }

    /// Keeps a finished match. The files go first and the database last, so a match that it knows has its replay.
    fn record(&self, number: MatchId, attempts: Attempts<Vec<u8>>) -> Result<()> {
        let Attempts { first, last, outcome } = attempts;
        let aside = folder::first_attempt_path(&self.dir, number);
        // These are there if the match was played before, and its replay was lost.
        for stale in [&aside, &folder::playback_path(&self.dir, number)].into_iter().filter(|stale| stale.exists()) {
            fs::remove_file(stale).cannot(|| format!("remove {}", stale.display()))?;
        }
        first.iter().try_for_each(|replay| folder::put(&aside, replay))?;
        folder::put(&folder::replay_path(&self.dir, number), &last)?;
        let mut ids: Vec<u32> = outcome.standings.iter().map(|standing| standing.id).collect();
        ids.sort_unstable();
        let first_faults: Vec<_> =
            ids.into_iter().map(|id| outcome.describe_first_fault(id, &self.settled.arena.rules)).collect();
        let kept =
            Kept { finish: Finish::of(&outcome), replay_bytes: last.len() as u64, second_attempt: first.is_some() };
        lock(&self.store).keep(number, &kept, &first_faults)?;
        self.progress.step();
        Ok(())
    }

    /// Writes the reports, has `site` write its pages, and lets the folder go.
    pub(crate) fn publish(self, site: impl FnOnce(&Report, Sources<'_>) -> Result<()>) -> Result<Report> {
        let store = self.store.into_inner().expect("no thread has panicked");
        let sources = Sources { terms: &self.settled.terms, field: &self.entries, course: &self.course };
        let report = Report::new(sources, &store)?;
        report.publish(sources, &self.dir)?;
        site(&report, sources)?;
        store.set_fact("finished", &true)?;
        store.close()?;
        Ok(report)
    }
}

/// The standings of the tournament in `dir` from the results that it has so far, and the number of matches that are due.
/// A run may be writing to the folder meanwhile.
pub(crate) fn standings(dir: &Path) -> Result<(Report, usize)> {
    folder::expect_tournament(dir)?;
    let store = Store::open_to_read(dir)?;
    let (Some(terms), Some(entries)) = (store.fact::<Terms>("terms")?, store.fact("field")?) else {
        let error = Error::new(format!("the tournament in {} has admitted no bots yet", dir.display()));
        return Err(error.help("ask again when its run has built them"));
    };
    let course = Course::read(&store, &terms, &entries)?;
    let report = Report::new(Sources { terms: &terms, field: &entries, course: &course }, &store)?;
    Ok((report, course.due.len()))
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
    before
        .entries
        .iter()
        .filter(|old| !is_named(&old.name))
        .for_each(|old| progress.notice(Notice::Withdrawn(&old.name)));
}

impl Batch for Due<'_> {
    fn len(&self) -> usize {
        self.matches.len()
    }

    fn job(&self, index: usize) -> Result<Job> {
        self.tournament.job(&self.matches[index].1)
    }

    fn finished(&self, index: usize, attempts: Attempts<Vec<u8>>) -> Result<()> {
        self.tournament.record(self.matches[index].0, attempts)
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
