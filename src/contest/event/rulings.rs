//! What a judge has ruled. The log is only ever added to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::ids::MatchId;
use crate::support::text::{Error, Result, is_unsafe_control};

const LONGEST_REASON: usize = 1000;

/// What a judge can rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RulingKind {
    Disqualify,
    Void,
    /// The match counts for nothing, and the same bots play another in its place.
    Rematch,
    Reinstate,
}

/// A judge's decision on either a bot or a match. Each field is a key in the database, and of `--json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ruling {
    pub(crate) kind: RulingKind,
    pub(crate) bot: Option<String>,
    #[serde(rename = "match")]
    pub(crate) number: Option<MatchId>,
    pub(crate) why: String,
    /// When it was made, in UTC, as in `2027-03-01T18:00:00Z`.
    pub(crate) time: String,
    /// The seal that the result had until this ruling, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seal_before: Option<String>,
}

impl Ruling {
    /// Makes a ruling on the bot `name`, or says why it makes no sense. `is_disqualified` is the bot's state so
    /// far.
    pub(crate) fn on_bot(
        kind: RulingKind,
        name: &str,
        is_disqualified: bool,
        why: &str,
    ) -> Result<Ruling> {
        match kind {
            RulingKind::Disqualify if is_disqualified => {
                Err(Error::new(format!("{name} is disqualified already")))
            }
            RulingKind::Reinstate if !is_disqualified => Err(nothing_to_lift(name)),
            _ => Ok(Ruling {
                bot: Some(name.to_owned()),
                ..Ruling::now(kind, why)?
            }),
        }
    }

    /// Makes a ruling on match `number`, or says why it makes no sense after the rulings in `log`.
    pub(crate) fn on_match(
        kind: RulingKind,
        number: MatchId,
        is_played: bool,
        log: &[Ruling],
        why: &str,
    ) -> Result<Ruling> {
        match (kind, rulings_in_force(log).get(&number)) {
            (RulingKind::Reinstate, None) => Err(nothing_to_lift(&number.to_string())),
            (RulingKind::Void, Some(RulingKind::Void)) => {
                Err(Error::new(format!("match {number} is void already")))
            }
            (RulingKind::Void | RulingKind::Rematch, Some(RulingKind::Rematch)) => Err(Error::new(
                format!("another match has taken the place of match {number}"),
            )
            .help("rule on that one; matches.csv has its number")),
            _ if !is_played => Err(Error::new(format!("no match {number} has been played"))
                .help("matches.csv has their numbers")),
            _ => Ok(Ruling {
                number: Some(number),
                ..Ruling::now(kind, why)?
            }),
        }
    }

    /// A ruling that is dated now, and has no subject yet.
    fn now(kind: RulingKind, why: &str) -> Result<Ruling> {
        let time = jiff::Timestamp::now()
            .strftime("%Y-%m-%dT%H:%M:%SZ")
            .to_string();
        let why = checked_reason(why, "a ruling")?;
        Ok(Ruling {
            kind,
            bot: None,
            number: None,
            why,
            time,
            seal_before: None,
        })
    }

    /// The ruling as a sentence, with the reason as the judge typed it. Escape it before printing.
    pub(crate) fn describe(&self) -> String {
        let seal = self
            .seal_before
            .as_ref()
            .map(|seal| format!(" (The seal until then: {seal})"));
        format!(
            "{:.10}: {}: {}{}",
            self.time,
            self.verdict(),
            self.why,
            seal.unwrap_or_default()
        )
    }

    /// What was ruled, as in `match 12 is void`.
    pub(crate) fn verdict(&self) -> String {
        let subject = self
            .bot
            .clone()
            .or(self.number.map(|number| format!("match {number}")))
            .unwrap_or_default();
        let verdict = match self.kind {
            RulingKind::Disqualify => "disqualified",
            RulingKind::Void => "void",
            RulingKind::Rematch => "played again",
            RulingKind::Reinstate => "reinstated",
        };
        format!("{subject} is {verdict}")
    }
}

/// Trims the reason `why`, and checks that it is one line of a fit length. The error says that `what` needs a
/// reason.
pub(crate) fn checked_reason(why: &str, what: &str) -> Result<String> {
    let why = why.trim();
    if why.is_empty() || why.chars().count() > LONGEST_REASON || why.contains(is_unsafe_control) {
        let help =
            format!("give it in 1 to {LONGEST_REASON} characters on one line; it stays on record");
        return Err(Error::new(format!("{what} needs its reason")).help(help));
    }
    Ok(why.to_owned())
}

fn nothing_to_lift(subject: &str) -> Error {
    Error::new(format!(
        "`{subject}` is no disqualified bot, and no void match"
    ))
    .help("`scriptbot standings` lists the rulings")
}

/// Why the bot `name` is disqualified, if it is.
pub(in crate::contest) fn disqualification<'a>(log: &'a [Ruling], name: &str) -> Option<&'a str> {
    let last = log
        .iter()
        .rfind(|ruling| ruling.bot.as_deref() == Some(name))?;
    if last.kind == RulingKind::Disqualify {
        Some(&last.why)
    } else {
        None
    }
}

/// The matches whose last ruling is of this `kind`.
pub(in crate::contest) fn matches_ruled(log: &[Ruling], kind: RulingKind) -> BTreeSet<MatchId> {
    rulings_in_force(log)
        .into_iter()
        .filter(|&(_, last)| last == kind)
        .map(|(number, _)| number)
        .collect()
}

/// The last ruling on each match, unless that reinstated it.
fn rulings_in_force(log: &[Ruling]) -> BTreeMap<MatchId, RulingKind> {
    let mut in_force: BTreeMap<_, _> = log
        .iter()
        .filter_map(|ruling| Some((ruling.number?, ruling.kind)))
        .collect();
    in_force.retain(|_, kind| *kind != RulingKind::Reinstate);
    in_force
}
