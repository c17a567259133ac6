//! The work that entrants ask for: checking an upload, and playing a practice match.
//!
//! An entrant has one errand under way at a time, and an errand has a time limit, so nobody can keep the others waiting.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::hub::{Errand, Hub};
use super::ledger::{Practice, Upload};
use crate::batch::{Executor, Fixture};
use crate::bot::{self, Submission};
use crate::contest::USUAL_SEATS;
use crate::interrupt::CancelToken;
use crate::pool::lock;
use crate::referee::Entrant;
use crate::spec::BotSpec;
use crate::text::{Error, ErrorKind, Result, count};
use crate::workshop::checkup::{Checkup, TestPosition};
use crate::{files, rng};

pub(super) const WORKERS: usize = 4;
pub(super) const LONGEST_ERRAND: Duration = Duration::from_secs(300);
/// An entrant's older practice replays are removed.
pub(super) const PRACTICE_KEPT: usize = 20;

enum Wish {
    Check(Upload),
    Play(Practice),
}

pub(super) fn keep_working(hub: &Hub) {
    loop {
        let seen = hub.wishes.get();
        match take_wish(hub) {
            Ok(Some((member, wish))) => {
                let done = match &wish {
                    Wish::Check(upload) => check(hub, upload),
                    Wish::Play(practice) => play(hub, practice),
                };
                done.unwrap_or_else(|error| hub.recover_from(&error));
                lock(&hub.busy).remove(&member);
                hub.wishes.raise();
            }
            Ok(None) => _ = hub.wait(Duration::MAX, || hub.wishes.get() != seen),
            Err(error) => hub.recover_from(&error),
        }
        if hub.stop.is_cancelled() {
            return;
        }
    }
}

/// Checks come before practice, and half the workers are kept for them. An entrant's second wish comes after everybody's first.
fn take_wish(hub: &Hub) -> Result<Option<(u32, Wish)>> {
    let mut busy = lock(&hub.busy);
    let may_practise =
        !hub.is_paused() && busy.values().filter(|errand| errand.version.is_none()).count() < WORKERS / 2;
    let ledger = hub.ledger();
    let checks = ledger.unchecked_uploads()?.into_iter().map(|upload| (upload.member, Wish::Check(upload)));
    let practice =
        ledger.unplayed_practice()?.into_iter().filter(|_| may_practise).map(|it| (it.member, Wish::Play(it)));
    let mut last_served = lock(&hub.last_served);
    let free = checks.chain(practice).filter(|(member, _)| !busy.contains_key(member) && !hub.stop.is_cancelled());
    let next = free.min_by_key(|(member, wish)| (matches!(wish, Wish::Play(_)), last_served.get(member).copied()));
    if let Some((member, wish)) = &next {
        let version = if let Wish::Check(upload) = wish { Some(upload.version) } else { None };
        let cancel = CancelToken::default();
        cancel.obey();
        busy.insert(*member, Errand { version, until: Instant::now() + LONGEST_ERRAND, cancel });
        last_served.insert(*member, Instant::now());
    }
    Ok(next)
}

/// An error is the machine's, and the upload waits to be tried again.
fn check(hub: &Hub, upload: &Upload) -> Result<()> {
    let (mut checkup, bytes) = match examine(hub, upload) {
        Ok(examined) => examined,
        Err(error) => (refusal("refused", &its_own(hub, error)?), 0),
    };
    hide_paths(hub, upload, &mut checkup);
    let is_good = checkup["ok"] == true;
    hub.ledger().record_check(upload, &checkup, if is_good { bytes } else { 0 })?;
    if !is_good {
        // Its findings are kept, and it takes none of the entrant's room.
        let _ = fs::remove_file(hub.upload_path(upload));
    }
    let name = hub.ledger().entrant(upload.member)?.map(|entrant| entrant.name).unwrap_or_default();
    hub.note(&format!(
        "Version {} of {name} {}.",
        upload.version,
        if is_good { "plays" } else { "has failed its check" }
    ));
    if is_good || hub.is_closed() {
        hub.changes.raise();
    }
    Ok(())
}

/// The checkup, and the bytes that the upload takes with the tournament's copy of it.
fn examine(hub: &Hub, upload: &Upload) -> Result<(Value, u64)> {
    let (contest, path) = (&hub.options.contest, hub.upload_path(upload));
    let bytes = upload.bytes + Submission::at(&path, &contest.running.languages)?.room();
    let others = hub.ledger().uploads_of(upload.member)?.into_iter().filter(|other| other.version != upload.version);
    if bytes + others.map(|other| other.bytes).sum::<u64>() > contest.live.entrant_disk {
        let message = format!("unpacked, it takes you over your {} MiB of disk", contest.live.entrant_disk >> 20);
        return Err(Error::new(message).help("leave out what the bot does not need, or ask the organiser for more"));
    }
    let positions = TestPosition::all(&hub.arena.maps, &hub.arena.rules)?;
    let spec = BotSpec::Path(path.display().to_string());
    Ok((json!(Checkup::of(&spec, &positions, &hub.arena.rules, &contest.running, || ())?), bytes))
}

/// The words for `error` if the entrant has caused it, or else the error.
fn its_own(hub: &Hub, error: Error) -> Result<String> {
    match error.kind() {
        ErrorKind::Input | ErrorKind::Check => Ok(error.plain()),
        ErrorKind::Interrupted if !hub.stop.is_cancelled() => {
            Ok(format!("it was stopped at the limit of {} seconds", LONGEST_ERRAND.as_secs()))
        }
        _ => Err(error),
    }
}

/// A checkup with one error, which has the `code` and is told by the first line of `text`.
pub(super) fn refusal(code: &str, text: &str) -> Value {
    let (problem, advice) = text.split_once('\n').unwrap_or((text, ""));
    let finding = json!({ "severity": "error", "code": code, "problem": problem, "advice": advice, "call": null });
    json!({ "ok": false, "findings": [finding] })
}

fn hide_paths(hub: &Hub, upload: &Upload, checkup: &mut Value) {
    match checkup {
        Value::String(text) => {
            let folder = hub.upload_path(upload).with_file_name("");
            let real = folder.canonicalize().map(|real| real.join(""));
            for (place, shown) in
                [(real.ok(), ""), (Some(folder), ""), (bot::cache_folder().ok().map(Into::into), "/cache")]
            {
                place.iter().for_each(|place| *text = text.replace(&*place.to_string_lossy(), shown));
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| hide_paths(hub, upload, item)),
        Value::Object(fields) => fields.values_mut().for_each(|field| hide_paths(hub, upload, field)),
        _ => {}
    }
}

fn play(hub: &Hub, practice: &Practice) -> Result<()> {
    let result = match duel(hub, practice) {
        Ok(result) => result,
        // The words may be a rival's compiler's.
        Err(error) => its_own(hub, error).map(|_| "could not be played".to_owned())?,
    };
    let ledger = hub.ledger();
    ledger.record_practice(practice.id, &result)?;
    for old in ledger.practice_of(practice.member)?.iter().rev().skip(PRACTICE_KEPT).take(PRACTICE_KEPT) {
        let _ = fs::remove_file(hub.practice_path(old.id));
    }
    Ok(())
}

/// Plays the match on a seed of its own, keeps its replay, and says how it went.
fn duel(hub: &Hub, practice: &Practice) -> Result<String> {
    let (contest, gone) = (&hub.options.contest, || Error::new("a bot has gone"));
    let running = &contest.running;
    let uploaded = |name: &str, upload: &Upload| {
        Ok::<_, Error>(Entrant::from(
            Submission::at(&hub.upload_path(upload), &running.languages)?.renamed(name).build(running)?,
        ))
    };
    let (own, upload, playing) = {
        let ledger = hub.ledger();
        (ledger.entrant(practice.member)?, ledger.upload(practice.member, practice.version)?, ledger.playing()?)
    };
    let rival =
        match (playing.iter().find(|it| it.0 == practice.rival), hub.house.iter().find(|it| it.0 == practice.rival)) {
            (Some((name, upload)), _) => uploaded(name, upload)?,
            (None, Some((_, spec))) => Entrant::load(spec, running)?,
            (None, None) => Entrant::builtin(practice.rival.strip_prefix("builtin:").ok_or_else(gone)?)?,
        };
    let bots = [uploaded(&own.ok_or_else(gone)?.name, &upload.ok_or_else(gone)?)?, rival];
    let (seed, mut arena) = (rng::draw_seed()?, hub.arena.clone());
    arena.generate(contest.generate.min(1), contest.seats.unwrap_or(USUAL_SEATS), seed)?;
    let (seat, first) = ((seed & 1) as usize, (seed >> 1 & 1) as usize);
    let map = (practice.map as usize).min(arena.maps.len() - 1);
    let fixture = Fixture { map, seed, bots: vec![seat, 1 - seat], order: vec![first, 1 - first], sudden_death: false };
    let job = arena.job(&fixture, &bots, running.limits)?;
    let played = Executor::new(running.clone(), 1).record(&job)?;
    files::put(&hub.practice_path(practice.id), &played.last)?;
    let standing =
        |seat: usize| played.outcome.standings.iter().find(|it| it.id == job.spec.players[seat].id).ok_or_else(gone);
    let (own, other) = (standing(seat)?, standing(1 - seat)?);
    let verdict = ["won", "tied", "lost"][(own.place.cmp(&other.place) as i8 + 1) as usize];
    let faults = if own.faults > 0 { format!(", with {}", count(own.faults, "fault")) } else { String::new() };
    Ok(format!("{verdict} after {}{faults}", count(played.outcome.rounds, "round")))
}
