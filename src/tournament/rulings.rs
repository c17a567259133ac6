//! What a judge has ruled. The log is only ever added to.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::ids::MatchId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RulingKind {
    Disqualify,
    Void,
    Reinstate,
}

/// It concerns either a bot or a match. The fields are those of the database, and of `--json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ruling {
    pub(crate) kind: RulingKind,
    pub(crate) bot: Option<String>,
    #[serde(rename = "match")]
    pub(crate) number: Option<MatchId>,
    pub(crate) why: String,
    /// In UTC, as in `2027-03-01T18:00:00Z`.
    pub(crate) time: String,
}

impl Ruling {
    /// It is not yet printable.
    pub(crate) fn describe(&self) -> String {
        let subject = self.bot.clone().or(self.number.map(|number| format!("match {number}"))).unwrap_or_default();
        let verdict = match self.kind {
            RulingKind::Disqualify => "disqualified",
            RulingKind::Void => "void",
            RulingKind::Reinstate => "reinstated",
        };
        format!("{:.10}: {subject} is {verdict}: {}", self.time, self.why)
    }
}

/// Why the bot `name` is disqualified, if it is.
pub(super) fn disqualification<'a>(log: &'a [Ruling], name: &str) -> Option<&'a str> {
    let last = log.iter().rfind(|ruling| ruling.bot.as_deref() == Some(name))?;
    (last.kind == RulingKind::Disqualify).then_some(&last.why)
}

pub(super) fn void_matches(log: &[Ruling]) -> BTreeSet<MatchId> {
    let mut void = BTreeSet::new();
    for ruling in log {
        match (ruling.kind, ruling.number) {
            (RulingKind::Void, Some(number)) => _ = void.insert(number),
            (_, Some(number)) => _ = void.remove(&number),
            (_, None) => {}
        }
    }
    void
}
