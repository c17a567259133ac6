//! An entrant's own page, versions and practice.

use std::fs;

use minijinja::context;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::Web;
use super::reply::{HTML, HttpError, JSON, Outgoing, render, utc};
use super::request::RequestContext;
use crate::contest::live::{self, Change, Hub, Member, PRACTICE_KEPT, Version, Who, layout};
use crate::contest::terms::Deadline;
use crate::contest::terms::Terms;
use crate::web::site;

/// The most versions on the page, beside the one that plays.
const VERSIONS_SHOWN: usize = 30;

/// A version as `/api/submissions` gives it. `playing` is the number of its entrant's version that plays.
pub(super) fn describe(
    hub: &Hub,
    playing: Option<u32>,
    version: &Version,
) -> Result<Value, HttpError> {
    let is_being_checked = hub.status().checking.get(&version.entrant) == Some(&version.number);
    let state = match version.is_good {
        _ if version.awaits_check && is_being_checked => "checking",
        _ if version.awaits_check => "queued",
        Some(true) if playing == Some(version.number) => "playing",
        Some(true) => "passed",
        _ => "failed",
    };
    let mut check = if version.awaits_check {
        Value::Null
    } else {
        hub.ledger().checkup(version)?
    };
    let findings = check
        .as_object_mut()
        .and_then(|check| check.remove("findings"))
        .unwrap_or(json!([]));
    let is_held = version.awaits_check && hub.status().held_checks.contains_key(&version.entrant);
    Ok(json!({
        "version": version.number,
        "file": version.file,
        "time": utc(version.time),
        "state": state,
        "held": is_held,
        "findings": findings,
        "check": check,
    }))
}

/// The entrant whose things are asked for, and their versions at one moment.
fn versions(web: &Web, request: &RequestContext) -> Result<(Member, Vec<Version>), HttpError> {
    let id = request.owner(web)?.id;
    let ledger = web.hub.ledger();
    Ok((
        ledger.member(id)?.ok_or_else(HttpError::missing)?,
        ledger.versions_of(id)?,
    ))
}

pub(super) fn submissions(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let (entrant, versions) = versions(web, request)?;
    let described = versions
        .iter()
        .map(|version| describe(&web.hub, entrant.playing, version));
    Ok(Outgoing::private(
        JSON,
        Value::Array(described.collect::<Result<_, _>>()?).to_string(),
    ))
}

pub(super) fn page(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let hub = &*web.hub;
    let is_guest = match request.member(web)? {
        None => return Ok(Outgoing::redirect("login")),
        Some(member) if member.is_organiser() && request.field("entrant").is_empty() => {
            return Ok(Outgoing::redirect("organiser.html"));
        }
        Some(member) => member.is_organiser(),
    };
    let state = hub.state();
    let (entrant, all_versions) = versions(web, request)?;
    let mut versions = Vec::new();
    for (nth, version) in all_versions.iter().rev().enumerate() {
        if nth < VERSIONS_SHOWN || entrant.playing == Some(version.number) {
            let mut described = describe(hub, entrant.playing, version)?;
            described["has_file"] = (version.bytes > 0).into();
            versions.push(described);
        }
    }
    let practice: Vec<_> = hub
        .ledger()
        .practice_of(entrant.id)?
        .into_iter()
        .rev()
        .take(PRACTICE_KEPT)
        .collect();
    let watchable: Vec<bool> = practice
        .iter()
        .map(|duel| duel.result.is_some() && layout::practice_path(&hub.dir, duel.id).exists())
        .collect();

    let board = hub.board(&state.ladder)?;
    let standings = board
        .as_ref()
        .map_or(&[][..], |board| &board.standings.report.standings);
    let standing = standings
        .iter()
        .find(|standing| standing.name == entrant.name);
    let bot_page = standing
        .zip(board.as_ref())
        .map(|(it, board)| site::bot_page(board.standings.sources(), it.bot));
    let is_held = hub
        .status()
        .activities
        .values()
        .flat_map(|it| &it.held)
        .any(|(name, _)| *name == entrant.name);
    let rivals = live::rivals(&hub.ledger(), &entrant)?;
    let is_open = hub.ledger().is_open_to(&entrant)?;
    let extension = entrant
        .extension
        .as_ref()
        .filter(|until| !until.has_passed())
        .map(Deadline::last_second);
    let values = context! {
        is_guest, is_open, is_held, extension, bot_page, watchable, rivals,
        entrant => Serde(&entrant),
        versions => Serde(versions),
        practice => Serde(practice),
        standing => Serde(standing),
        bots => standings.len(),
        maps => Serde(map_names(&state.terms)),
        url => web.url.to_string(),
        limits => Serde(&state.terms.allowances),
    };
    Ok(Outgoing::private(HTML, render(hub, "me.html", values)?))
}

fn map_names(terms: &Terms) -> Vec<&str> {
    let mut names: Vec<&str> = terms.maps.iter().map(|map| map.name.as_str()).collect();
    if terms.generate > 0 {
        names.push("a generated map");
    }
    names
}

pub(super) fn source(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let entrant = request.owner(web)?;
    let version = web
        .hub
        .ledger()
        .find_version(entrant.id, request.number("version")?)?;
    let version = version.ok_or_else(HttpError::missing)?;
    let path = web.hub.ledger().path_of(&version);
    let bytes = fs::read(path).map_err(|_| HttpError::missing())?;
    let name = version.file.replace(
        |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c),
        "_",
    );
    Ok(Outgoing::private("application/octet-stream", bytes).header(
        "content-disposition",
        format!("attachment; filename=\"{name}\""),
    ))
}

pub(super) fn go_back(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let entrant = request.entrant(web)?.id;
    web.hub.apply(
        Who::Entrant,
        Change::Choose {
            entrant,
            version: request.number("version")?,
        },
    )?;
    Ok(Outgoing::redirect("me.html"))
}

pub(super) fn practise(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let entrant = request.entrant(web)?.id;
    let rival = request.field("rival").to_owned();
    web.hub.apply(
        Who::Entrant,
        Change::Practise {
            entrant,
            rival,
            map: request.number("map")?,
        },
    )?;
    Ok(Outgoing::redirect("me.html#practice"))
}
