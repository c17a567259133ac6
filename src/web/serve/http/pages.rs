//! What everybody may see.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use minijinja::context;
use minijinja::value::Serde;

use super::reply::{self, HTML, HttpError, JSON, Outgoing, SCRIPT, render};
use super::request::RequestContext;
use super::{Web, matches};
use crate::contest::event::EventKind;
use crate::contest::live::{EventRow, Hub};
use crate::contest::terms::Deadline;
use crate::contest::terms::{Terms, USUAL_SEATS};
use crate::runner::bot;
use crate::support::pool::lock;
use crate::web::serve::{kit, markdown};
use crate::web::site::{self, Pages};

/// The most changes that the task's page lists.
const CHANGES_SHOWN: u32 = 100;
const STYLE: &str = "text/css; charset=utf-8";
/// The pages of the manual that an entrant needs.
const MANUAL: [(&str, &str); 7] = [
    (
        "protocol",
        include_str!("../../../../docs/authors/protocol.md"),
    ),
    ("rules", include_str!("../../../../docs/authors/rules.md")),
    ("loot", include_str!("../../../../docs/authors/loot.md")),
    ("rpg", include_str!("../../../../docs/authors/rpg.md")),
    (
        "running-bots",
        include_str!("../../../../docs/authors/running-bots.md"),
    ),
    (
        "languages",
        include_str!("../../../../docs/authors/languages.md"),
    ),
    (
        "sandbox",
        include_str!("../../../../docs/authors/sandbox.md"),
    ),
];

/// What is made from the terms, and kept for as long as those are the same.
#[derive(Default)]
pub(super) struct TaskCache(Mutex<Option<Arc<Task>>>);

struct Task {
    terms: Arc<Terms>,
    kit: Bytes,
    /// The organiser's page, as HTML.
    own_page: String,
    seats: usize,
}

impl TaskCache {
    fn get(&self, hub: &Hub) -> Result<Arc<Task>, HttpError> {
        let terms = Arc::clone(&hub.state().terms);
        let mut cached = lock(&self.0);
        if let Some(task) = cached
            .as_ref()
            .filter(|task| Arc::ptr_eq(&task.terms, &terms))
        {
            return Ok(Arc::clone(task));
        }
        let spawns = terms
            .arena()?
            .maps
            .into_iter()
            .map(|map| map.spawns().len());
        let task = Task {
            kit: kit::zip(&terms)?.into(),
            own_page: markdown::to_html(&terms.page, str::to_owned),
            seats: spawns.fold(terms.seats.unwrap_or(USUAL_SEATS), usize::min),
            terms,
        };
        Ok(Arc::clone(cached.insert(Arc::new(task))))
    }
}

#[expect(clippy::unnecessary_wraps, reason = "every route has this signature")]
pub(super) fn home(web: &Web, _: &RequestContext) -> Result<Outgoing, HttpError> {
    Ok(Outgoing::redirect(
        if web.hub.state().final_event.is_some() {
            "final/index.html"
        } else {
            "task.html"
        },
    ))
}

pub(super) fn kit(web: &Web, _: &RequestContext) -> Result<Outgoing, HttpError> {
    Ok(Outgoing::public(
        "application/zip",
        web.task.get(&web.hub)?.kit.clone(),
    ))
}

pub(super) fn task(web: &Web, _: &RequestContext) -> Result<Outgoing, HttpError> {
    let hub = &*web.hub;
    let task = web.task.get(hub)?;
    let terms = &task.terms;
    let offered = terms
        .languages
        .rows()
        .iter()
        .filter(|row| terms.languages.allows(row) && bot::program_of(row).is_some());
    let changes = hub.ledger().public_log(CHANGES_SHOWN)?;
    let values = context! {
        own => &task.own_page,
        rules => terms.rules.ruleset.name(),
        rounds => terms.rounds(),
        seats => task.seats,
        maps => Serde(terms.maps.iter().map(|map| (&map.name, map.rows.join("\n"))).collect::<Vec<_>>()),
        generated => terms.generate,
        time_ms => terms.limits.time.as_millis() as u64,
        memory_mib => terms.limits.memory >> 20,
        languages => offered.map(|row| row.name.clone()).collect::<Vec<_>>(),
        deadline => terms.deadline.as_ref().map(Deadline::last_second),
        format => terms.format.to_string(),
        uploads_an_hour => terms.allowances.uploads_an_hour,
        upload_size => bot::size_in_words(terms.allowances.upload_size),
        changes => Serde(changes),
        past => hub.state().past.iter().map(EventRow::name).collect::<Vec<_>>(),
    };
    Ok(Outgoing::public(HTML, render(hub, "task.html", values)?))
}

/// The standings of the event that is asked for. Otherwise they are the final's if it has any, or else the ladder's.
pub(super) fn standings(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let state = web.hub.state();
    let kinds = match request.field("event") {
        "" => vec![EventKind::Final, EventKind::Ladder],
        asked => vec![
            asked
                .parse()
                .map_err(|_| HttpError::bad("`event` is `ladder` or `final`."))?,
        ],
    };
    for event in kinds.iter().filter_map(|&kind| state.event(kind)) {
        if let Some(board) = web.hub.board(event)? {
            return Ok(Outgoing::public(
                JSON,
                Bytes::from_owner(Arc::clone(&board.json)),
            ));
        }
    }
    let event = kinds[kinds.len() - 1].to_string();
    let empty = serde_json::json!({ "event": event, "title": state.terms.contest_title(), "matches": 0, "standings": [] });
    Ok(Outgoing::public(JSON, empty.to_string()))
}

/// The event whose pages the request is among.
pub(super) fn event_of(web: &Web, request: &RequestContext) -> Option<EventRow> {
    let state = web.hub.state();
    match request.part("event") {
        Some(name) => state
            .past
            .iter()
            .find(|event| event.name() == name)
            .cloned(),
        None if request.path.starts_with("/final/") => state.final_event.clone(),
        None => Some(state.ladder.clone()),
    }
}

/// A file of the site, of the manual, or that these need.
pub(super) fn file(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let file = request.part("file").unwrap_or_default();
    let (area, _) = request.path.rsplit_once('/').unwrap_or_default();
    match (area, file) {
        (_, "site.css") => Ok(Outgoing::public(STYLE, site::STYLE)),
        (_, "site.js") => Ok(Outgoing::public(SCRIPT, site::SCRIPT)),
        (_, "live.css") => Ok(Outgoing::public(STYLE, include_str!("../web/live.css"))),
        (_, "live.js") => Ok(Outgoing::public(SCRIPT, include_str!("../web/live.js"))),
        (_, "viewer.html") => Ok(matches::viewer()),
        ("/practice", _) => Ok(Outgoing::redirect("../me.html#practice")),
        _ => {
            if let Some((_, text)) = MANUAL
                .iter()
                .find(|(name, _)| request.path == format!("/manual-{name}.html"))
            {
                return manual_page(&web.hub, text);
            }
            match event_of(web, request) {
                Some(event) => site_page(&web.hub, &event, file),
                None if request.path == "/final/index.html" => {
                    Ok(Outgoing::redirect("../index.html"))
                }
                None => Err(HttpError::missing()),
            }
        }
    }
}

fn site_page(hub: &Hub, event: &EventRow, file: &str) -> Result<Outgoing, HttpError> {
    let Some(board) = hub
        .board(event)?
        .filter(|board| board.standings.report.matches > 0)
    else {
        return match file {
            "index.html" | "matches-1.html" => nothing_yet(hub, event),
            _ => Err(HttpError::missing()),
        };
    };
    let standings = &board.standings;
    let key = format!(
        "{file} {:?} {}",
        reply::banner(hub, event)?,
        hub.state().terms.contest_title()
    );
    let make = || match reply::templates(hub, event, true) {
        Ok(templates) => Pages::new(
            &standings.report,
            standings.sources(),
            &standings.matches,
            templates,
        )
        .named(file),
        Err(error) => Some(Err(error)),
    };
    let page = board.page(&key, make)?.map(Bytes::from_owner);
    let kind = match file.rsplit('.').next() {
        Some("js") => SCRIPT,
        Some("svg") => "image/svg+xml",
        _ => HTML,
    };
    Ok(Outgoing::public(kind, page.ok_or_else(HttpError::missing)?))
}

pub(super) fn nothing_yet(hub: &Hub, event: &EventRow) -> Result<Outgoing, HttpError> {
    let message = match event.kind {
        _ if event.is_moved => "It was superseded before any match was played.",
        EventKind::Ladder => {
            "Matches begin as soon as two bots can play. This page fills in by itself."
        }
        EventKind::Final => {
            "The first matches of the final are being played. This page fills in by itself."
        }
    };
    let values = context! { heading => "No matches yet", message, waits => true };
    Ok(Outgoing::public(
        HTML,
        reply::render_in(hub, event, "message.html", values)?,
    ))
}

fn manual_page(hub: &Hub, text: &str) -> Result<Outgoing, HttpError> {
    let relink = |address: &str| match address.split_once(".md") {
        Some((name, _)) if MANUAL.iter().any(|page| page.0 == name) => {
            format!("manual-{name}.html")
        }
        _ if address.starts_with("https:") => address.to_owned(),
        _ => "#".to_owned(),
    };
    Ok(Outgoing::public(
        HTML,
        render(
            hub,
            "message.html",
            context! { prose => markdown::to_html(text, relink) },
        )?,
    ))
}
