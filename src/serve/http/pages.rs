//! What everybody may see.

use minijinja::context;
use minijinja::value::Serde;

use super::reply::{self, HTML, HttpError, JSON, Outgoing, SCRIPT, render};
use super::visit::Visit;
use super::{Web, matches};
use crate::serve::hub::{Hub, Stage};
use crate::serve::markdown;
use crate::site::{self, Pages};
use crate::text::Source;
use crate::{bot, contest};

const STYLE: &str = "text/css; charset=utf-8";
/// The pages of the manual that an entrant needs.
const MANUAL: [(&str, &str); 7] = [
    ("protocol", include_str!("../../../docs/protocol.md")),
    ("rules", include_str!("../../../docs/rules.md")),
    ("loot", include_str!("../../../docs/loot.md")),
    ("rpg", include_str!("../../../docs/rpg.md")),
    ("running-bots", include_str!("../../../docs/running-bots.md")),
    ("languages", include_str!("../../../docs/languages.md")),
    ("sandbox", include_str!("../../../docs/sandbox.md")),
];

/// The organiser's Markdown page, as HTML.
pub(super) fn own_page(hub: &Hub) -> crate::text::Result<String> {
    let source = hub.options.contest.live.page.as_deref().map(|path| Source::read(path, 1 << 20)).transpose()?;
    Ok(source.map_or(String::new(), |source| markdown::to_html(&source.text, str::to_owned)))
}

pub(super) fn home(web: &Web, _: &Visit) -> Result<Outgoing, HttpError> {
    Ok(Outgoing::redirect(if web.hub.board(Stage::Final).is_some() { "final/index.html" } else { "task.html" }))
}

pub(super) fn kit(web: &Web, _: &Visit) -> Result<Outgoing, HttpError> {
    Ok(Outgoing::public("application/zip", web.kit.clone()))
}

pub(super) fn task(web: &Web, _: &Visit) -> Result<Outgoing, HttpError> {
    let (hub, contest) = (&*web.hub, &web.hub.options.contest);
    let (running, terms) = (&contest.running, &contest.tournament);
    let offered =
        running.languages.rows().iter().filter(|row| running.languages.allows(row) && bot::program_of(row).is_some());
    let values = context! {
        own => &web.task,
        rules => hub.arena.rules.name(),
        rounds => hub.arena.rounds,
        seats => contest.seats.unwrap_or(contest::USUAL_SEATS).min(Some(hub.arena.seats()).filter(|&it| it > 0).unwrap_or(usize::MAX)),
        maps => Serde(hub.arena.maps.iter().map(|map| (map.name(), map.rows().join("\n"))).collect::<Vec<_>>()),
        generated => contest.generate,
        time_ms => running.limits.time.as_millis() as u64,
        memory_mib => running.limits.memory >> 20,
        languages => offered.map(|row| row.name.clone()).collect::<Vec<_>>(),
        deadline => terms.deadline.as_ref().map(|deadline| deadline.last_second()),
        format => terms.format.to_string(),
        limits => Serde(&contest.live),
    };
    Ok(Outgoing::public(HTML, render(hub, "task.html", values)?))
}

pub(super) fn standings(web: &Web, _: &Visit) -> Result<Outgoing, HttpError> {
    let empty = || serde_json::json!({ "title": web.hub.title(), "matches": 0, "standings": [] }).to_string().into();
    Ok(Outgoing::public(JSON, web.hub.latest_board().map_or_else(empty, |board| board.json.clone())))
}

/// A file of the site, of the manual, or that these need.
pub(super) fn file(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let file = visit.part("file").unwrap_or_default();
    let (area, _) = visit.path.rsplit_once('/').unwrap_or_default();
    match (area, file) {
        (_, "site.css") => Ok(Outgoing::public(STYLE, site::STYLE)),
        (_, "site.js") => Ok(Outgoing::public(SCRIPT, site::SCRIPT)),
        (_, "live.css") => Ok(Outgoing::public(STYLE, include_str!("../web/live.css"))),
        (_, "live.js") => Ok(Outgoing::public(SCRIPT, include_str!("../web/live.js"))),
        (_, "viewer.html") => Ok(matches::viewer()),
        ("/practice", _) => Ok(Outgoing::redirect("../me.html#practice")),
        ("/final", _) => site_page(&web.hub, Stage::Final, file),
        _ => match MANUAL.iter().find(|(name, _)| file == format!("manual-{name}.html")) {
            Some((_, text)) => manual_page(&web.hub, text),
            None => site_page(&web.hub, Stage::Ladder, file),
        },
    }
}

fn site_page(hub: &Hub, stage: Stage, file: &str) -> Result<Outgoing, HttpError> {
    let board = hub.board(stage).filter(|board| board.standings.report.matches > 0);
    let Some(board) = board else {
        return match (stage, file) {
            (Stage::Final, "index.html") => Ok(Outgoing::redirect("../index.html")),
            (Stage::Ladder, "index.html" | "matches-1.html") => nothing_yet(hub),
            _ => Err(HttpError::missing()),
        };
    };
    let standings = &board.standings;
    let make = || match reply::templates(hub, stage, true) {
        Ok(templates) => Pages::new(&standings.report, standings.sources(), &standings.matches, templates).named(file),
        Err(error) => Some(Err(error)),
    };
    let page = board.page(&format!("{file} {:?}", reply::banner(hub, stage)), make)?;
    let kind = match file.rsplit('.').next() {
        Some("js") => SCRIPT,
        Some("svg") => "image/svg+xml",
        _ => HTML,
    };
    Ok(Outgoing::public(kind, page.ok_or_else(HttpError::missing)?))
}

pub(super) fn nothing_yet(hub: &Hub) -> Result<Outgoing, HttpError> {
    let message = "Matches begin as soon as two bots can play. This page fills in by itself.";
    Ok(Outgoing::public(
        HTML,
        render(hub, "message.html", context! { heading => "No matches yet", message, waits => true })?,
    ))
}

fn manual_page(hub: &Hub, text: &str) -> Result<Outgoing, HttpError> {
    let relink = |address: &str| match address.split_once(".md") {
        Some((name, _)) if MANUAL.iter().any(|page| page.0 == name) => format!("manual-{name}.html"),
        _ if address.starts_with("https:") => address.to_owned(),
        _ => "#".to_owned(),
    };
    Ok(Outgoing::public(HTML, render(hub, "message.html", context! { prose => markdown::to_html(text, relink) })?))
}
