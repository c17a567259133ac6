//! The rows of the final's `grades.csv`: one for everybody who was invited or is on the roster, whether they played or not.

use super::ledger::{EventRow, Ledger, LineupRow, Member};
use crate::contest::event::report::{Absence, GradeLine};
use crate::support::text::Result;

pub(super) fn lines(ledger: &Ledger, event: &EventRow) -> Result<Vec<GradeLine>> {
    let lineup = ledger.lineup_of(event.id)?;
    let mut lines = Vec::new();
    for entrant in ledger.members()?.iter().filter(|member| !member.is_house) {
        let row = lineup.iter().find(|row| row.member == entrant.id);
        let name = match row {
            Some(row) => row.name.clone(),
            // Somebody in the final may have had this name when it began.
            None if lineup.iter().any(|other| other.name == entrant.name) => {
                format!("{} (later)", entrant.name)
            }
            None => entrant.name.clone(),
        };
        let absence = absence(ledger, entrant, row)?;
        let people = if entrant.roster.is_empty() {
            &[GradeLine::default()][..]
        } else {
            &entrant.roster
        };
        for person in people {
            lines.push(GradeLine {
                name: name.clone(),
                absence: absence.clone(),
                ..person.clone()
            });
        }
    }
    Ok(lines)
}

/// Why the entrant has no bot in the final, if they have none.
fn absence(ledger: &Ledger, entrant: &Member, row: Option<&LineupRow>) -> Result<Option<Absence>> {
    let absent = |status: &str, reason: &str| {
        Ok(Some(Absence {
            status: status.to_owned(),
            reason: reason.to_owned(),
        }))
    };
    if let Some(ruling) = &entrant.disqualification {
        return absent("disqualified", &format!("disqualified: {}", ruling.why));
    }
    if row.is_some_and(|row| row.version.is_some()) {
        return Ok(None);
    }
    if let Some(why) = &entrant.removal {
        return absent("removed", why);
    }
    match ledger.versions_of(entrant.id)?.last() {
        None => absent("absent", "nothing was handed in"),
        Some(_) if row.is_none() => {
            absent("absent", "it was not in the contest when the final began")
        }
        Some(last) => {
            let checkup = ledger.checkup(last)?;
            let problem = checkup["findings"][0]["problem"]
                .as_str()
                .unwrap_or("it was not checked");
            absent(
                "set aside",
                &format!(
                    "no version passed its check; version {}: {problem}",
                    last.number
                ),
            )
        }
    }
}
