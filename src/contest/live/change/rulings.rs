//! Rulings and seals. A ruling on a bot holds in the ladder and the final alike; one on a match names its event.

use rusqlite::params;

use super::Applied;
use crate::contest::database::to_json;
use crate::contest::event::{EventKind, MatchId, Ruling, RulingKind, inspect};
use crate::contest::live::ledger::{EventRow, Ledger, Member};
use crate::support::text::{Error, Result, list};

/// What a ruling is about.
pub(crate) enum Subject {
    Bot(String),
    /// The ladder and the final each count their matches from 1.
    Match(EventKind, MatchId),
}

impl Subject {
    /// What somebody means by `text` in a ruling of this `kind`. A number is that of a match in `event`.
    pub(crate) fn read(
        ledger: &Ledger,
        kind: RulingKind,
        text: &str,
        event: EventKind,
    ) -> Result<Subject> {
        let is_disqualified = || {
            ledger
                .member_called(text)
                .is_ok_and(|member| member.disqualification.is_some())
        };
        match (kind, text.trim().parse()) {
            (RulingKind::Void | RulingKind::Rematch, Err(_)) => {
                Err(Error::new(format!("`{text}` is not the number of a match"))
                    .help("the list of matches has them"))
            }
            (RulingKind::Disqualify, _) | (_, Err(_)) => Ok(Subject::Bot(text.to_owned())),
            (RulingKind::Reinstate, Ok(_)) if is_disqualified() => {
                Ok(Subject::Bot(text.to_owned()))
            }
            (_, Ok(number)) => Ok(Subject::Match(event, MatchId(number))),
        }
    }
}

pub(super) fn rule(
    ledger: &Ledger,
    kind: RulingKind,
    subject: &Subject,
    why: &str,
) -> Result<Applied> {
    match subject {
        Subject::Bot(name) => rule_on_bot(ledger, kind, &ledger.member_called(name)?, why),
        Subject::Match(event, number) => rule_on_match(ledger, kind, *event, *number, why),
    }
}

fn rule_on_bot(ledger: &Ledger, kind: RulingKind, member: &Member, why: &str) -> Result<Applied> {
    let ruling = Ruling::on_bot(kind, &member.name, member.disqualification.is_some(), why)?;
    let in_force = if kind == RulingKind::Disqualify {
        Some(&ruling)
    } else {
        None
    };
    ledger.execute(
        "UPDATE members SET disqualification = ? WHERE id = ?",
        params![to_json(&in_force), member.id],
    )?;

    add(
        ledger,
        &ledger.current_ladder()?,
        Some(member.id),
        ruling.clone(),
    )?;
    let mut events = vec!["the ladder"];
    match ledger.current_final()? {
        None => events.push("the final to come"),
        Some(event) => {
            let lineup = ledger.lineup_of(event.id)?;
            if let Some(own) = lineup.iter().find(|row| row.member == member.id) {
                if kind == RulingKind::Disqualify {
                    expect_two_left(ledger, &event)?;
                }
                add(
                    ledger,
                    &event,
                    Some(member.id),
                    Ruling {
                        bot: Some(own.name.clone()),
                        ..ruling.clone()
                    },
                )?;
                events.push("the final");
            }
        }
    }
    let text = format!("{}, in {}.", ruling.verdict(), list(events, "and"));
    Ok(Applied::logged("ruling", text)
        .about(member.id)
        .because(ruling.why)
        .public())
}

fn expect_two_left(ledger: &Ledger, event: &EventRow) -> Result<()> {
    let mut left = 0;
    for row in ledger.lineup_of(event.id)? {
        let Some(member) = ledger.member(row.member)? else {
            continue;
        };
        if (member.is_house || row.version.is_some()) && member.disqualification.is_none() {
            left += 1;
        }
    }
    if left < 2 {
        Err(Error::new(
            "the final needs at least 2 bots that are not disqualified",
        ))
    } else {
        Ok(())
    }
}

fn rule_on_match(
    ledger: &Ledger,
    kind: RulingKind,
    event: EventKind,
    number: MatchId,
    why: &str,
) -> Result<Applied> {
    let not_begun = || Error::new("the final has not begun").help("rule on a match of the ladder");
    let event = ledger.current_event(event)?.ok_or_else(not_begun)?;
    // Until it is moved, the folder may still be that of the event before.
    let is_in_place = ledger
        .events()?
        .iter()
        .all(|other| other.is_moved || !other.is_superseded);
    let is_played = is_in_place && inspect::has_result(&event.folder(&ledger.dir), number)?;
    let log: Vec<Ruling> = ledger
        .rulings_of(event.id)?
        .into_iter()
        .map(|(_, ruling)| ruling)
        .collect();
    let place = format!("In the {}", event.kind);
    let ruling = Ruling::on_match(kind, number, is_played, &log, why)
        .map_err(|error| error.within(place.to_lowercase()))?;
    add(ledger, &event, None, ruling.clone())?;
    Ok(
        Applied::logged("ruling", format!("{place}, {}.", ruling.verdict()))
            .because(ruling.why)
            .public(),
    )
}

/// Puts a ruling on an event's record. If the event was sealed, it is no longer, and the ruling names that seal.
fn add(ledger: &Ledger, event: &EventRow, member: Option<u32>, mut ruling: Ruling) -> Result<()> {
    if event.is_sealed {
        ruling.seal_before.clone_from(&event.seal);
        ledger.execute("UPDATE events SET is_sealed = 0 WHERE id = ?", [event.id])?;
    }
    ledger.add_ruling(event.id, member, &ruling)
}

/// Puts the disqualifications of `members` on the record of a new event.
pub(super) fn carry_over(ledger: &Ledger, event: u32, members: &[Member]) -> Result<()> {
    for member in members {
        if let Some(ruling) = &member.disqualification {
            let ruling = Ruling {
                bot: Some(member.name.clone()),
                seal_before: None,
                ..ruling.clone()
            };
            ledger.add_ruling(event, Some(member.id), &ruling)?;
        }
    }
    Ok(())
}

/// Records the seal of an event's reports, which were written when it had so many `rulings`.
pub(super) fn seal(ledger: &Ledger, event: u32, rulings: usize, seal: &str) -> Result<Applied> {
    let Some(row) = ledger.events()?.into_iter().find(|row| row.id == event) else {
        return Ok(Applied::default());
    };
    // A ruling may have come while the reports were being written.
    let holds = ledger.rulings_of(event)?.len() == rulings;
    ledger.execute(
        "UPDATE events SET seal = ?, is_sealed = ? WHERE id = ?",
        params![seal, holds, event],
    )?;
    if row.is_superseded {
        let text = format!("The final that is superseded has the seal {seal}.");
        return Ok(Applied::logged("outdated seal", text).public());
    }
    if !holds && row.seal.as_deref() != Some(seal) {
        let text = format!(
            "The final had the seal {seal} before the last ruling, and will be sealed again."
        );
        return Ok(Applied::logged("outdated seal", text).public());
    }
    let text = match &row.seal {
        Some(earlier) if earlier == seal => String::new(),
        Some(earlier) => {
            format!("The final is sealed again. Its seal is {seal}, and was {earlier}.")
        }
        None => format!("The final is over. Its seal is {seal}."),
    };
    Ok(Applied::logged("seal", text).public())
}
