//! The viewer, and each match's data and replay. A visitor gets the private output of their own bot alone.

use std::path::Path;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::Regex;
use sha2::{Digest, Sha256};

use super::reply::{HTML, HttpError, Outgoing, SCRIPT};
use super::request::RequestContext;
use super::{Web, pages};
use crate::contest::event::{MatchId, folder, inspect};
use crate::contest::live::layout;
use crate::engine::replay::{Audience, Disclosure, redacted};
use crate::web::site;
use crate::web::viewer;

pub(super) fn viewer() -> Outgoing {
    static PAGE: LazyLock<(String, String)> = LazyLock::new(|| {
        let page = viewer::served();
        let inline = Regex::new(r"(?s)<(?:script|style)[^>]*>(.*?)</(?:script|style)>")
            .expect("the pattern is valid");
        let hash = |found: regex::Captures<'_>| {
            format!(" 'sha256-{}'", STANDARD.encode(Sha256::digest(&found[1])))
        };
        let own: String = inline.captures_iter(&page).map(hash).collect();
        let policy = format!(
            "default-src 'none'; script-src 'self'{own}; style-src{own}; style-src-attr 'unsafe-inline'; img-src data:; \
             base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        );
        (page, policy)
    });
    Outgoing::public(HTML, PAGE.0.as_str()).header("content-security-policy", &PAGE.1)
}

pub(super) fn module(_: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let found = viewer::MODULES
        .iter()
        .find(|(name, _)| request.part("file") == Some(name));
    Ok(Outgoing::public(
        SCRIPT,
        found.ok_or_else(HttpError::missing)?.1,
    ))
}

/// `17.js` for the viewer, or the replay `17.jsonl`.
pub(super) fn file(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    let (number, kind) = request
        .part("file")
        .and_then(|file| file.split_once('.'))
        .ok_or_else(HttpError::missing)?;
    let number: u32 = number.parse().map_err(|_| HttpError::missing())?;
    if request.path.starts_with("/practice/") {
        return practice_file(web, request, number, kind);
    }
    let member = request.member(web)?;
    let number = MatchId(number.into());
    let dir = pages::event_of(web, request)
        .ok_or_else(HttpError::missing)?
        .folder(&web.hub.dir);
    let seats = inspect::seats(&dir, number)?;
    // A name may have passed from one entrant to another, so a bot's owner is known by their id.
    let audience = |seat: usize, _: &str| {
        let Some(seat) = seats.get(seat) else {
            return Disclosure::default();
        };
        let is_shown = member
            .as_ref()
            .is_some_and(|member| member.is_organiser() || seat.entrant == Some(member.id));
        Disclosure {
            is_shown,
            name: Some(seat.name.clone()),
        }
    };
    replay_file(&folder::replay_path(&dir, number), kind, &audience)
}

fn practice_file(
    web: &Web,
    request: &RequestContext,
    number: u32,
    kind: &str,
) -> Result<Outgoing, HttpError> {
    let member = request.signed_in(web)?;
    let practice = web
        .hub
        .ledger()
        .practice(number)?
        .filter(|it| it.entrant == member.id || member.is_organiser());
    let practice = practice.ok_or_else(HttpError::missing)?;
    let audience = |_: usize, name: &str| {
        let is_shown = member.is_organiser() || practice.own_name.as_deref() == Some(name);
        Disclosure {
            is_shown,
            name: None,
        }
    };
    replay_file(
        &layout::practice_path(&web.hub.dir, practice.id),
        kind,
        &audience,
    )
}

fn replay_file(path: &Path, kind: &str, audience: Audience<'_>) -> Result<Outgoing, HttpError> {
    match kind {
        "js" if path.exists() => Ok(Outgoing::private(
            SCRIPT,
            site::playback(path, Some(audience))?,
        )),
        "jsonl" if path.exists() => Ok(Outgoing::private(
            "application/jsonl",
            redacted(path, audience)?,
        )),
        _ => Err(HttpError::missing()),
    }
}
