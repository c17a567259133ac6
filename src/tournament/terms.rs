//! What a tournament's folder remembers besides its matches. The database keeps these as JSON, so a field that is
//! added needs a default.

use serde::{Deserialize, Serialize};

use super::ids::{BotId, VersionId};
use crate::contest::Format;
use crate::spec::Limits;
use crate::text::list;

/// All that must stay the same for the matches of one folder to be comparable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(super) format: Format,
    pub(super) seed: u64,
    pub(super) engine: u32,
    pub(super) ground: StoredArena,
    /// Where a series is played when its extra matches have not broken a tie.
    pub(super) tie_break: Option<StoredArena>,
    /// The most bots in a match.
    pub(super) seats: usize,
    pub(super) authors_apart: bool,
    pub(super) time_limit_ms: u64,
    pub(super) memory: u64,
    pub(super) confined: bool,
}

/// A ruleset and the maps that it is played on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredArena {
    pub(super) rules: String,
    pub(super) fingerprint: String,
    pub(super) rounds: u32,
    pub(super) maps: Vec<StoredMap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredMap {
    pub(super) name: String,
    pub(super) rows: Vec<String>,
}

/// What may change from one run to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entries {
    pub(super) title: String,
    /// The matches for each bot of a league, or of a series before its tie-breaks.
    pub(super) games: u32,
    /// In the order of entry.
    pub(crate) entries: Vec<Entry>,
    pub(super) excluded: Vec<Excluded>,
}

/// One version of a bot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) bot: BotId,
    pub(super) version: VersionId,
    pub(super) name: String,
    pub(super) author: Option<String>,
    /// A built-in bot has none.
    pub(super) sha256: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Excluded {
    pub(crate) name: String,
    pub(crate) reason: String,
}

impl Terms {
    pub(super) fn limits(&self) -> Limits {
        Limits { time: std::time::Duration::from_millis(self.time_limit_ms), memory: self.memory }
    }

    pub(super) fn ground(&self, sudden_death: bool) -> &StoredArena {
        self.tie_break.as_ref().filter(|_| sudden_death).unwrap_or(&self.ground)
    }

    /// Each way in which `asked` departs from these terms, in words.
    pub(super) fn differences(&self, asked: &Terms) -> Vec<String> {
        let describe = |terms: &Terms| {
            let ground = &terms.ground;
            let maps = list(ground.maps.iter().map(|map| &map.name), "and");
            let drawings: Vec<_> = ground.maps.iter().map(|map| &map.rows).collect();
            let tie_break =
                terms.tie_break.as_ref().filter(|_| self.format == asked.format && self.ground == asked.ground);
            let plain = |what: &'static str, value: String| (what, value, String::new());
            [
                plain("format", terms.format.name().to_owned()),
                plain("seed", terms.seed.to_string()),
                plain("engine revision", terms.engine.to_string()),
                ("rules", String::new(), ground.fingerprint.clone()),
                plain("rounds", ground.rounds.to_string()),
                ("maps", maps, format!("{drawings:?}")),
                ("tie-break rules", String::new(), tie_break.map(|tie| tie.fingerprint.clone()).unwrap_or_default()),
                plain("seats", terms.seats.to_string()),
                plain("authors apart", terms.authors_apart.to_string()),
                plain("time limit", format!("{}ms", terms.time_limit_ms)),
                plain("memory", format!("{}M", terms.memory >> 20)),
                plain("sandbox", if terms.confined { "on" } else { "off" }.to_owned()),
            ]
        };
        let changed = describe(self).into_iter().zip(describe(asked)).filter(|(old, new)| old != new);
        let word = |((what, old, _), (_, new, _)): ((&str, String, String), (&str, String, String))| match what {
            _ if old != new => format!("{what}: {old} in the folder, {new} now"),
            "rules" if self.ground.rules != asked.ground.rules => {
                format!("rules: {} in the folder, {} now", self.ground.rules, asked.ground.rules)
            }
            _ => format!("{what}: edited since the folder was begun"),
        };
        changed.map(word).collect()
    }
}

impl Entries {
    /// For each entry, the first entry that it may not meet: itself, unless an author's bots are kept apart.
    pub(super) fn camps(&self, authors_apart: bool) -> Vec<usize> {
        let author =
            |entry: &Entry| entry.author.as_ref().filter(|_| authors_apart).map(|name| name.trim().to_lowercase());
        let authors: Vec<Option<String>> = self.entries.iter().map(author).collect();
        let camp =
            |own: usize| authors.iter().position(|other| other.is_some() && *other == authors[own]).unwrap_or(own);
        (0..authors.len()).map(camp).collect()
    }
}
