//! The viewer, and each match's data and replay. A visitor gets the standard error of their own bot alone.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::Regex;
use sha2::{Digest, Sha256};

use super::Web;
use super::reply::{HTML, HttpError, Outgoing, SCRIPT};
use super::visit::Visit;
use crate::replay::redacted;
use crate::serve::hub::Stage;
use crate::tournament::{MatchId, folder};
use crate::{site, viewer};

pub(super) fn viewer() -> Outgoing {
    static PAGE: LazyLock<(String, String)> = LazyLock::new(|| {
        let page = viewer::served();
        let inline = Regex::new(r"(?s)<(?:script|style)[^>]*>(.*?)</(?:script|style)>").expect("the pattern is valid");
        let hash = |found: regex::Captures<'_>| format!(" 'sha256-{}'", STANDARD.encode(Sha256::digest(&found[1])));
        let own: String = inline.captures_iter(&page).map(hash).collect();
        let policy = format!(
            "default-src 'none'; script-src 'self'{own}; style-src{own}; style-src-attr 'unsafe-inline'; img-src data:; \
             base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        );
        (page, policy)
    });
    Outgoing::public(HTML, PAGE.0.as_str()).header("content-security-policy", &PAGE.1)
}

pub(super) fn module(_: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let found = viewer::MODULES.iter().find(|(name, _)| visit.part("file") == Some(name));
    Ok(Outgoing::public(SCRIPT, found.ok_or_else(HttpError::missing)?.1))
}

/// `17.js` for the viewer, or the replay `17.jsonl`.
pub(super) fn file(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let (hub, member) = (&*web.hub, visit.member(&web.hub)?);
    let (number, kind) = visit.part("file").and_then(|file| file.split_once('.')).ok_or_else(HttpError::missing)?;
    let number: u32 = number.parse().map_err(|_| HttpError::missing())?;
    let path = if visit.path.starts_with("/practice/") {
        let member = visit.signed_in(hub)?;
        let practice = hub.ledger().practice(number)?.filter(|it| it.member == member.id || member.is_organiser());
        hub.practice_path(practice.ok_or_else(HttpError::missing)?.id)
    } else {
        let stage = if visit.path.starts_with("/final/") { Stage::Final } else { Stage::Ladder };
        folder::replay_path(&hub.folder(stage), MatchId(number.into()))
    };
    let shown = |name: &str| member.as_ref().is_some_and(|member| member.is_organiser() || member.name == name);
    match kind {
        "js" if path.exists() => Ok(Outgoing::private(SCRIPT, site::playback(&path, Some(&shown))?)),
        "jsonl" if path.exists() => Ok(Outgoing::private("application/jsonl", redacted(&path, shown)?)),
        _ => Err(HttpError::missing()),
    }
}
