//! The organiser's page, and what its forms do.

use minijinja::context;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::Web;
use super::reply::{HTML, HttpError, Outgoing, render};
use super::request::RequestContext;
use crate::contest::event::{EventKind, RulingKind};
use crate::contest::live::{Applied, Change, Given, Invitee, Subject, Who};
use crate::contest::terms::{Deadline, Shipped};
use crate::support::text::Error;

/// The most lines of the log on the page.
const LOG_LINES: u32 = 60;

pub(super) fn page(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    if request.member(web)?.is_none() {
        return Ok(Outgoing::redirect("login"));
    }
    request.organiser(web)?;
    page_with(web, &Applied::default(), None)
}

pub(super) fn act(web: &Web, request: &RequestContext) -> Result<Outgoing, HttpError> {
    request.organiser(web)?;
    let applied =
        change(web, request).and_then(|change| Ok(web.hub.apply(Who::OrganiserPage, change)?));
    match applied {
        // A link is shown only once, so it cannot wait for the next request.
        Ok(applied) if matches!(request.field("action"), "invite" | "new-link") => {
            page_with(web, &applied, None)
        }
        Ok(applied) if applied.text.is_empty() && !applied.notes.is_empty() => {
            page_with(web, &applied, None)
        }
        Ok(_) => Ok(Outgoing::redirect("organiser.html")),
        Err(error) if error.status.is_client_error() => {
            Ok(
                page_with(web, &Applied::default(), Some((&error.message, request)))?
                    .status(error.status),
            )
        }
        Err(error) => Err(error),
    }
}

/// The change that a form asks for.
fn change(web: &Web, request: &RequestContext) -> Result<Change, HttpError> {
    let text = |name: &str| request.field(name).to_owned();
    let entrant = Some(text("name")).filter(|name| !name.is_empty());
    let why = text("why");
    Ok(match request.field("action") {
        "invite" => {
            let names = request
                .field("names")
                .lines()
                .filter(|line| !line.trim().is_empty());
            Change::Invite {
                invitees: names.map(Invitee::called).collect(),
                replace: false,
            }
        }
        "new-link" => Change::ReplaceLink {
            entrant: request.number("entrant")?,
            link_id: text("link"),
        },
        "revoke" => Change::Revoke {
            entrant: request.number("entrant")?,
        },
        "rename" => Change::Rename {
            old: text("name"),
            new: text("new"),
        },
        "remove" => Change::Remove {
            name: text("name"),
            why,
        },
        "pause" => Change::Pause,
        "resume" => Change::Resume,
        "disqualify" => ruling(web, RulingKind::Disqualify, request)?,
        "void" => ruling(web, RulingKind::Void, request)?,
        "rematch" => ruling(web, RulingKind::Rematch, request)?,
        "reinstate" => ruling(web, RulingKind::Reinstate, request)?,
        "amend" => amendment(web, Given::typed(request.field("settings")), why)?,
        "amend-from-file" => {
            let file = web
                .hub
                .ledger()
                .last_file()?
                .ok_or_else(|| HttpError::bad("The contest has no file."))?;
            amendment(web, Given::read(Some(&file), Vec::new()), why)?
        }
        "extend" => Change::Extend {
            entrant,
            until: time(request.field("until"))?,
            why,
        },
        "reopen" if request.field("until").is_empty() => Change::Reopen {
            entrant,
            until: None,
            why,
        },
        "reopen" => Change::Reopen {
            entrant,
            until: time(request.field("until"))?,
            why,
        },
        "close" if request.field("sure") == "on" => Change::Close,
        "close" => {
            return Err(HttpError::bad(
                "Tick the box to show that you mean to close the contest.",
            ));
        }
        _ => return Err(HttpError::bad("There is no such action.")),
    })
}

fn ruling(web: &Web, kind: RulingKind, request: &RequestContext) -> Result<Change, HttpError> {
    let event: Option<EventKind> = request.field("event").parse().ok();
    let subject = Subject::read(
        &web.hub.ledger(),
        kind,
        request.field("subject"),
        event.unwrap_or(EventKind::Ladder),
    );
    let subject = subject.map_err(HttpError::told)?;
    if matches!(subject, Subject::Match(..))
        && event.is_none()
        && web.hub.state().final_event.is_some()
    {
        return Err(HttpError::bad(
            "The ladder and the final each number their own matches. Say which of the two you mean.",
        ));
    }
    Ok(Change::Rule {
        kind,
        subject,
        why: request.field("why").to_owned(),
    })
}

fn amendment(web: &Web, given: Result<Given, Error>, why: String) -> Result<Change, HttpError> {
    // It may take minutes to build a house bot, so this has a ledger of its own.
    let office = crate::contest::live::Office::open(&web.hub.dir)?;
    let proposal = given
        .and_then(|given| given.propose(&office.ledger, Shipped::Latest))
        .map_err(HttpError::told)?;
    Ok(Change::SetTerms {
        proposal: proposal.into(),
        why: Some(why),
    })
}

fn time(text: &str) -> Result<Option<Deadline>, HttpError> {
    Deadline::parse_or_none(text)
        .map_err(|mend| HttpError::bad(format!("`{text}` is no time: {mend}")))
}

/// The page, with what came of the last form: what was `applied`, or else why its request was `refused`.
fn page_with(
    web: &Web,
    applied: &Applied,
    refused: Option<(&str, &RequestContext)>,
) -> Result<Outgoing, HttpError> {
    let hub = &*web.hub;
    let state = hub.state();
    let ledger = hub.ledger();
    let members = ledger.members()?;
    let checks = ledger.versions_to_check()?;
    let practice = ledger.unplayed_practice()?;
    let log = ledger.log(LOG_LINES)?;
    let rulings: Vec<_> = ledger
        .public_log(u32::MAX)?
        .into_iter()
        .filter(|line| line.kind == "ruling")
        .collect();
    let file = ledger.last_file()?.map(|path| path.display().to_string());
    drop(ledger);

    let status = hub.status();
    let mut rows: Vec<Value> = Vec::new();
    for member in &members {
        let extension = if member.has_extension() {
            member.extension.as_ref()
        } else {
            None
        };
        rows.push(json!({
            "member": member,
            "extension": extension.map(Deadline::last_second),
            "is_busy": status.checking.contains_key(&member.id),
            "checks": checks.iter().filter(|version| version.entrant == member.id).count(),
            "practice": practice.iter().filter(|duel| duel.entrant == member.id).count(),
        }));
    }
    let mut held: Vec<(String, String)> = status
        .activities
        .values()
        .flat_map(|it| it.held.clone())
        .collect();
    for member in &members {
        held.extend(
            status
                .held_checks
                .get(&member.id)
                .map(|reason| (member.name.clone(), reason.clone())),
        );
    }
    held.sort();
    held.dedup();
    let final_activity = match &state.final_event {
        Some(event) if event.is_sealed => Some(json!({ "doing": "The final is over" })),
        Some(_) => Some(json!(
            status
                .activities
                .get(&EventKind::Final)
                .cloned()
                .unwrap_or_default()
        )),
        None => status
            .final_waits
            .as_ref()
            .map(|what| json!({ "doing": what })),
    };
    let ladder_activity = status
        .activities
        .get(&EventKind::Ladder)
        .cloned()
        .unwrap_or_default();
    let warnings = status.warnings.clone();
    drop(status);

    let links: Vec<Value> = applied
        .links
        .iter()
        .map(|link| json!({ "name": link.name, "link": web.url.link(&link.token) }))
        .collect();
    let values = context! {
        file,
        links => Serde(links),
        notes => Serde(&applied.notes),
        problem => refused.map(|(problem, _)| problem),
        typed => Serde(refused.map(|(_, request)| request.fields())),
        entrants => Serde(rows),
        ladder => Serde(ladder_activity),
        final => Serde(final_activity),
        held => Serde(held),
        warnings => Serde(warnings),
        log => Serde(log),
        rulings => Serde(rulings),
        checks => checks.len(),
        practice => practice.len(),
        is_paused => state.is_paused,
        is_open => !state.is_closed,
        has_final => state.final_event.is_some(),
        time_zone => jiff::ZonedDateTime::new(jiff::Timestamp::now(), jiff::tz::TimeZone::system()).strftime("%Z").to_string(),
    };
    Ok(Outgoing::private(
        HTML,
        render(hub, "organiser.html", values)?,
    ))
}
