//! The matches that count: a league of the versions that are playing, and after the close a final on fresh seeds.

use std::time::{Duration, Instant};

use super::checks;
use super::hub::{Hub, Stage};
use crate::contest::Format;
use crate::interrupt::CancelToken;
use crate::pool::lock;
use crate::site;
use crate::spec::BotSpec;
use crate::text::Result;
use crate::tournament::{Notice, Progress, Request, Task, Tournament, judge};

pub(super) fn keep_playing(hub: &Hub) {
    while !hub.stop.is_cancelled() {
        let seen = hub.changes.get();
        match play_all(hub, seen) {
            Ok(rest) => {
                set_doing(hub, rest, 0);
                hub.results.raise();
                hub.wait(Duration::MAX, || hub.changes.get() != seen);
            }
            Err(_) if hub.changes.get() != seen => {}
            Err(error) => hub.recover_from(&error),
        }
    }
}

/// Plays until all is played or something has changed, and says why it rests.
fn play_all(hub: &Hub, seen: u64) -> Result<&'static str> {
    if hub.is_paused() {
        return Ok("Paused");
    }
    if !hub.is_closed() {
        return play(hub, Stage::Ladder, seen);
    }
    if !hub.ledger().unchecked_uploads()?.is_empty() {
        return Ok("Checking the last uploads before the final");
    }
    let rest = play(hub, Stage::Final, seen)?;
    hub.results.raise();
    // The ladder is finished too, so that its folder verifies.
    play(hub, Stage::Ladder, seen).map(|_| rest)
}

fn play(hub: &Hub, stage: Stage, seen: u64) -> Result<&'static str> {
    let cancel = CancelToken::default();
    let request = request(hub, stage, cancel.clone())?;
    let out = judge::disqualified(&hub.folder(Stage::Ladder))?;
    if request.named.iter().filter(|(name, _)| !out.contains(name)).count() < 2 {
        return Ok("Waiting for two bots that can play");
    }
    let goes_on = || hub.changes.get() == seen;
    let (dir, progress) = (request.dir.clone(), LadderProgress { hub, named: request.named.clone() });
    let is_played = std::sync::atomic::AtomicBool::new(false);
    let is_publishing = || is_played.load(std::sync::atomic::Ordering::SeqCst);
    std::thread::scope(|scope| {
        // Matches under way are finished when something changes, but not when the server stops. With the reports it is
        // the other way round, so that a server that is stopped at rest leaves a folder that verifies.
        scope.spawn(|| {
            while !cancel.is_cancelled() && if is_publishing() { goes_on() } else { !hub.stop.is_cancelled() } {
                std::thread::sleep(Duration::from_millis(20));
            }
            cancel.cancel();
        });
        let _ends_the_watch = CancelOnDrop(cancel.clone());
        let began = Instant::now();
        let mut tournament = Tournament::admit(request, &progress)?;
        let overhead = began.elapsed();
        hub.results.raise();
        if !tournament.play_while(goes_on)? {
            return Ok("Starting anew");
        }
        is_played.store(true, std::sync::atomic::Ordering::SeqCst);
        hub.results.raise();
        // The reports of a large ladder are dear, and would soon be out of date if uploads are coming in.
        hub.wait(if stage == Stage::Ladder { 10 * overhead } else { Duration::ZERO }, || !goes_on());
        if !goes_on() {
            return Ok("Starting anew");
        }
        let site = |report: &_, sources: crate::tournament::report::Sources<'_>| {
            site::publish(report, sources, &dir, hub.options.jobs, &progress)
        };
        let seal = tournament.publish(&site)?.seal;
        if stage == Stage::Final {
            hub.note(&format!("The final is over. Its site is {}, and its seal is {seal}", dir.join("site").display()));
        }
        Ok(if stage == Stage::Final { "The final is over" } else { "All matches are played" })
    })
}

pub(super) fn request(hub: &Hub, stage: Stage, cancel: CancelToken) -> Result<Request> {
    let (options, ladder) = (&hub.options, hub.folder(Stage::Ladder));
    let uploads = hub.ledger().playing()?.into_iter();
    let uploads = uploads.map(|(name, upload)| (name, BotSpec::Path(hub.upload_path(&upload).display().to_string())));
    let mut named: Vec<_> = hub.house.iter().cloned().chain(uploads).collect();
    let mut contest = options.contest.clone();
    let terms = &mut contest.tournament;
    (terms.title, terms.private, terms.roster, terms.deadline) = (Some(hub.title().to_owned()), Some(true), None, None);
    if stage == Stage::Final {
        let out = judge::disqualified(&ladder)?;
        named.retain(|(name, _)| !out.contains(name));
        (terms.seed, terms.order_from, terms.games) = (None, Some(ladder), contest.live.final_games.or(terms.games));
    } else {
        (terms.format, terms.focus) = (Format::League, None);
    }
    Ok(Request {
        bots: Vec::new(),
        entries: Vec::new(),
        named,
        dir: hub.folder(stage),
        contest,
        arena: hub.arena.clone(),
        jobs: options.jobs,
        server: options.server.clone(),
        cancel,
    })
}

struct CancelOnDrop(CancelToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn set_doing(hub: &Hub, doing: &str, total: usize) {
    let mut activity = lock(&hub.activity);
    (activity.doing, activity.done, activity.total) = (doing.to_owned(), 0, total);
}

struct LadderProgress<'a> {
    hub: &'a Hub,
    /// The bots of this run.
    named: Vec<(String, BotSpec)>,
}

impl LadderProgress<'_> {
    /// A version that passed its check has failed its smoke match, so an earlier one must take its place.
    fn set_aside(&self, name: &str, reason: &str) -> Result<()> {
        let ledger = self.hub.ledger();
        let was_tried =
            |path: &std::path::Path| self.named.iter().any(|(own, spec)| own == name && spec.path() == Some(path));
        if let Some((_, upload)) = ledger.playing()?.iter().find(|(_, it)| was_tried(&self.hub.upload_path(it))) {
            ledger.record_check(upload, &checks::refusal("smoke_match", reason), upload.bytes)?;
            self.hub.changes.raise();
        }
        Ok(())
    }
}

impl Progress for LadderProgress<'_> {
    fn begin(&self, task: Task, total: usize) {
        let doing = match task {
            Task::Admitting => "Getting the bots ready",
            Task::Playing => "Playing",
            Task::Publishing => "Writing the site",
        };
        set_doing(self.hub, doing, total);
    }

    fn step(&self) {
        let mut activity = lock(&self.hub.activity);
        activity.done += 1;
        if activity.doing == "Playing" {
            self.hub.results.raise();
        }
    }

    fn notice(&self, notice: Notice<'_>) {
        match notice {
            Notice::SetAside { name, reason } if !reason.starts_with("disqualified") => {
                self.hub.note(&format!("{name} is set aside, since it cannot play."));
                self.set_aside(name, reason).unwrap_or_else(|error| self.hub.note(&error.plain()));
            }
            Notice::Starting { place, .. } => lock(&self.hub.activity).place = place.to_owned(),
            Notice::Remark(remark) => self.hub.note(remark),
            _ => {}
        }
    }
}
