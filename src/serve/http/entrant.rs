//! An entrant's own page, versions and practice.

use std::fs;

use axum::http::StatusCode;
use minijinja::context;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::Web;
use super::reply::{HTML, HttpError, JSON, Outgoing, render};
use super::upload::{expect_open, expect_quota};
use super::visit::Visit;
use crate::pool::lock;
use crate::referee::Entrant;
use crate::serve::checks::PRACTICE_KEPT;
use crate::serve::hub::{Hub, Stage};
use crate::serve::ledger::{Participant, Upload};
use crate::{ai, site};

/// The most versions on the page, beside the one that plays.
const VERSIONS_SHOWN: usize = 30;

/// A version as `/api/submissions` gives it.
pub(super) fn describe(hub: &Hub, entrant: &Participant, upload: &Upload) -> Result<Value, HttpError> {
    let is_being_checked =
        lock(&hub.busy).get(&entrant.id).is_some_and(|errand| errand.version == Some(upload.version));
    let state = match upload.is_good {
        None if is_being_checked => "checking",
        None => "queued",
        Some(false) => "failed",
        Some(true) if entrant.playing == Some(upload.version) => "playing",
        Some(true) => "passed",
    };
    let mut check = if upload.is_good.is_some() { hub.ledger().checkup(upload)? } else { Value::Null };
    let findings = check.as_object_mut().and_then(|check| check.remove("findings")).unwrap_or(json!([]));
    let time =
        jiff::Timestamp::from_second(upload.time).map(|time| time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()).ok();
    Ok(
        json!({ "version": upload.version, "file": upload.file, "time": time, "state": state, "findings": findings, "check": check }),
    )
}

/// The entrant and their uploads at one moment.
fn uploads(hub: &Hub, visit: &Visit) -> Result<(Participant, Vec<Upload>), HttpError> {
    let id = visit.owner(hub)?.id;
    let ledger = hub.ledger();
    Ok((ledger.entrant(id)?.ok_or_else(HttpError::missing)?, ledger.uploads_of(id)?))
}

pub(super) fn submissions(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let (entrant, uploads) = uploads(&web.hub, visit)?;
    let versions = uploads.iter().map(|upload| describe(&web.hub, &entrant, upload));
    Ok(Outgoing::private(JSON, Value::Array(versions.collect::<Result<_, _>>()?).to_string()))
}

pub(super) fn page(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let hub = &*web.hub;
    let is_guest = match visit.member(hub)? {
        None => return Ok(Outgoing::redirect("login")),
        Some(member) if member.is_organiser() && visit.field("entrant").is_empty() => {
            return Ok(Outgoing::redirect("organiser.html"));
        }
        Some(member) => member.is_organiser(),
    };
    let (entrant, uploads) = uploads(hub, visit)?;
    let is_shown = |(nth, upload): &(usize, &Upload)| *nth < VERSIONS_SHOWN || entrant.playing == Some(upload.version);
    let versions = uploads.iter().rev().enumerate().filter(is_shown).map(|(_, upload)| describe(hub, &entrant, upload));
    let versions: Vec<Value> = versions.collect::<Result<_, _>>()?;
    let practice: Vec<_> = hub.ledger().practice_of(entrant.id)?.into_iter().rev().take(PRACTICE_KEPT).collect();
    let watchable: Vec<bool> =
        practice.iter().map(|it| it.result.is_some() && hub.practice_path(it.id).exists()).collect();
    let board = hub.board(Stage::Ladder);
    let standings = board.as_ref().map_or(&[][..], |board| &board.standings.report.standings);
    let standing = standings.iter().find(|standing| standing.name == entrant.name);
    let bot_page = standing.zip(board.as_ref()).map(|(it, board)| site::bot_page(board.standings.sources(), it.bot));
    let values = context! {
        is_guest, bot_page, watchable,
        entrant => Serde(&entrant),
        versions => Serde(versions),
        practice => Serde(practice),
        standing => Serde(standing),
        bots => standings.len(),
        rivals => rivals(hub, &entrant)?,
        maps => Serde(maps(hub)),
        is_open => !hub.is_closed(),
        url => hub.url.to_string(),
        limits => Serde(&hub.options.contest.live),
    };
    Ok(Outgoing::private(HTML, render(hub, "me.html", values)?))
}

/// Whom `entrant` may practise against.
fn rivals(hub: &Hub, entrant: &Participant) -> Result<Vec<String>, HttpError> {
    let can_play = |name: &&str| Entrant::builtin(name).and_then(|it| it.player_spec(&hub.arena.rules)).is_ok();
    let built_in = ai::DEFAULT_FIELD.into_iter().chain(["champion", "master", "random", "idle"]).filter(can_play);
    let house = hub.house.iter().filter(|(_, spec)| !spec.is_builtin()).map(|(name, _)| name.clone());
    let others = hub.ledger().entrants()?.into_iter().filter(|other| other.playing.is_some() && other.id != entrant.id);
    Ok(built_in.map(|name| format!("builtin:{name}")).chain(house).chain(others.map(|other| other.name)).collect())
}

fn maps(hub: &Hub) -> Vec<&str> {
    let generated = (hub.options.contest.generate > 0).then_some("a generated map");
    hub.arena.maps.iter().map(|map| map.name()).chain(generated).collect()
}

pub(super) fn source(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let entrant = visit.owner(&web.hub)?;
    let upload = web.hub.ledger().upload(entrant.id, visit.number("version")?)?.ok_or_else(HttpError::missing)?;
    let bytes = fs::read(web.hub.upload_path(&upload)).map_err(|_| HttpError::missing())?;
    let name = upload.file.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_");
    Ok(Outgoing::private("application/octet-stream", bytes)
        .header("content-disposition", format!("attachment; filename=\"{name}\"")))
}

pub(super) fn go_back(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let (hub, entrant) = (&web.hub, visit.entrant(&web.hub)?);
    let ledger = hub.ledger();
    expect_open(hub)?;
    let upload = ledger.upload(entrant.id, visit.number("version")?)?.filter(|upload| upload.is_good == Some(true));
    let upload = upload.ok_or_else(|| HttpError::bad("Only a version of yours that has passed its check can play."))?;
    // Each change makes the ladder start anew.
    let mut switches = lock(&hub.switches);
    let own = switches.entry(entrant.id).or_default();
    expect_quota(own.iter().copied(), hub.options.contest.live.uploads_an_hour, "switch")?;
    own.push(crate::serve::ledger::now());
    ledger.play(&upload)?;
    hub.changes.raise();
    Ok(Outgoing::redirect("me.html"))
}

pub(super) fn practise(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let (hub, entrant) = (&web.hub, visit.entrant(&web.hub)?);
    let (rival, map) = (visit.field("rival"), visit.number("map")?);
    if !rivals(hub, &entrant)?.iter().any(|known| known == rival) || map as usize >= maps(hub).len() {
        return Err(HttpError::bad("Choose a rival and a map from the lists."));
    }
    let ledger = hub.ledger();
    expect_open(hub)?;
    let upload = entrant.playing.map(|version| ledger.upload(entrant.id, version)).transpose()?.flatten();
    let upload =
        upload.ok_or_else(|| HttpError::new(StatusCode::CONFLICT, "Upload a bot that passes its check first."))?;
    let earlier = ledger.practice_of(entrant.id)?;
    expect_quota(earlier.iter().map(|it| it.time), hub.options.contest.live.practice_an_hour, "practice match")?;
    ledger.add_practice(&upload, rival, map)?;
    hub.wishes.raise();
    Ok(Outgoing::redirect("me.html#practice"))
}
