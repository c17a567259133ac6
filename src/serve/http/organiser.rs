//! The organiser's page, and what its forms do.

use minijinja::context;
use minijinja::value::Serde;
use serde_json::json;

use super::Web;
use super::reply::{HTML, HttpError, Outgoing, render};
use super::visit::Visit;
use crate::pool::lock;
use crate::serve::hub::{Hub, Stage};
use crate::serve::{Invitation, invitations};
use crate::tournament::{RulingKind, judge};

pub(super) fn page(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    if visit.member(&web.hub)?.is_none() {
        return Ok(Outgoing::redirect("login"));
    }
    visit.organiser(&web.hub)?;
    page_with(&web.hub, &[])
}

fn page_with(hub: &Hub, invited: &[Invitation]) -> Result<Outgoing, HttpError> {
    let busy: Vec<u32> = lock(&hub.busy).keys().copied().collect();
    let (entrants, checks, practice) = {
        let ledger = hub.ledger();
        (ledger.entrants()?, ledger.unchecked_uploads()?, ledger.unplayed_practice()?)
    };
    let row = |entrant: &crate::serve::ledger::Participant| {
        json!({
            "member": entrant,
            "is_busy": busy.contains(&entrant.id),
            "checks": checks.iter().filter(|upload| upload.member == entrant.id).count(),
            "practice": practice.iter().filter(|practice| practice.member == entrant.id).count(),
        })
    };
    let board = hub.latest_board();
    let rulings: Vec<String> =
        board.iter().flat_map(|it| &it.standings.report.rulings).map(|it| it.describe()).collect();
    let values = context! {
        rulings,
        invited => Serde(invited),
        entrants => Serde(entrants.iter().map(row).collect::<Vec<_>>()),
        activity => Serde(lock(&hub.activity).clone()),
        checks => checks.len(),
        practice => practice.len(),
        is_paused => hub.is_paused(),
        is_open => !hub.is_closed(),
    };
    Ok(Outgoing::private(HTML, render(hub, "organiser.html", values)?))
}

pub(super) fn act(web: &Web, visit: &Visit) -> Result<Outgoing, HttpError> {
    let hub = &*web.hub;
    visit.organiser(hub)?;
    match visit.field("action") {
        "invite" => {
            let names: Vec<String> =
                visit.field("names").lines().filter(|it| !it.trim().is_empty()).map(str::to_owned).collect();
            let invited = invitations(&hub.ledger(), &names, &hub.url).map_err(HttpError::told)?;
            return page_with(hub, &invited);
        }
        "revoke" => {
            let entrant = hub.ledger().entrant(visit.number("entrant")?)?.ok_or_else(HttpError::missing)?;
            hub.ledger().revoke(&entrant)?;
        }
        "pause" => hub.pause(true)?,
        "resume" => hub.pause(false)?,
        "disqualify" => rule(hub, RulingKind::Disqualify, visit)?,
        "void" => rule(hub, RulingKind::Void, visit)?,
        "reinstate" => rule(hub, RulingKind::Reinstate, visit)?,
        "close" if visit.field("sure") == "on" => close(hub)?,
        "close" => return Err(HttpError::bad("Closing cannot be undone, so tick the box to show that you mean it.")),
        _ => return Err(HttpError::bad("There is no such action.")),
    }
    Ok(Outgoing::redirect("organiser.html"))
}

/// Once the final has begun, a ruling is about the final.
fn rule(hub: &Hub, kind: RulingKind, visit: &Visit) -> Result<(), HttpError> {
    let stage = if hub.board(Stage::Final).is_some() { Stage::Final } else { Stage::Ladder };
    judge::log_ruling(&hub.folder(stage), kind, visit.field("subject"), visit.field("why")).map_err(HttpError::told)?;
    hub.changes.raise();
    hub.results.raise();
    Ok(())
}

/// A contest that has no final to play is not closed by a slip of the hand.
fn close(hub: &Hub) -> Result<(), HttpError> {
    if hub.house.len() + hub.ledger().playing()?.len() < 2 {
        return Err(HttpError::bad("A final needs at least two bots that can play."));
    }
    Ok(hub.close()?)
}
