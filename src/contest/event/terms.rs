//! What a tournament's folder remembers besides its matches. The database keeps these as JSON, so a field that is
//! added needs a default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::ids::{BotId, MatchId, VersionId};
use super::rating::RatingMethod;
use super::rulings::{self, Ruling};
use crate::contest::terms::Format;
use crate::engine::map::StoredMap;
use crate::engine::ruleset::Ruleset;
use crate::engine::spec::{Limits, Params};
use crate::runner::batch::Arena;
use crate::support::text::{Error, Result, list};

/// All that must stay the same for the matches of one folder to be comparable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FixedTerms {
    pub(in crate::contest) format: Format,
    pub(in crate::contest) seed: u64,
    pub(in crate::contest) engine: u32,
    #[serde(default, skip_serializing_if = "RatingMethod::is_first")]
    pub(in crate::contest) rating_method: RatingMethod,
    pub(in crate::contest) ground: StoredArena,
    /// Where a series is played when its extra matches have not broken a tie.
    pub(in crate::contest) tie_break: Option<StoredArena>,
    /// The most bots in a match.
    pub(in crate::contest) seats: usize,
    pub(in crate::contest) authors_apart: bool,
    pub(in crate::contest) time_limit_ms: u64,
    pub(in crate::contest) memory: u64,
    pub(in crate::contest) confined: bool,
    /// What the organiser announced beforehand, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::contest) commitment: Option<Commitment>,
}

/// A seed that was drawn beforehand, and the hash that was announced for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Commitment {
    pub(crate) seed: u64,
    pub(crate) salt: String,
    /// The SHA-256 of the seed, a space and the salt.
    pub(crate) hash: String,
}

impl Commitment {
    pub(in crate::contest) fn new(seed: u64, salt: String) -> Commitment {
        Commitment {
            hash: hex::encode(Sha256::digest(format!("{seed} {salt}"))),
            seed,
            salt,
        }
    }
}

/// A ruleset and the maps that it is played on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::contest) struct StoredArena {
    pub(in crate::contest) rules: String,
    pub(in crate::contest) fingerprint: String,
    pub(in crate::contest) rounds: u32,
    pub(in crate::contest) maps: Vec<StoredMap>,
}

impl StoredArena {
    pub(in crate::contest) fn of(arena: &Arena) -> StoredArena {
        StoredArena {
            rules: arena.rules.name().to_owned(),
            fingerprint: arena.rules.fingerprint().to_owned(),
            rounds: arena.rounds,
            maps: arena.maps.iter().map(StoredMap::of).collect(),
        }
    }

    /// The arena itself, given its `rules`.
    pub(in crate::contest) fn under(&self, rules: &Ruleset) -> Result<Arena> {
        if rules.fingerprint() != self.fingerprint {
            return Err(Error::new(format!(
                "its matches were played under other rules than `{}`",
                rules.name()
            )));
        }
        let maps = self
            .maps
            .iter()
            .map(|map| map.read(rules))
            .collect::<Result<_>>()?;
        Ok(Arena {
            rules: rules.clone(),
            maps,
            rounds: self.rounds,
        })
    }
}

/// What may change from one run to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Entries {
    pub(in crate::contest) title: String,
    /// The matches for each bot of a league, or of a series before its tie-breaks.
    pub(in crate::contest) games: u32,
    /// In the order of entry.
    pub(crate) entries: Vec<Entry>,
    pub(in crate::contest) excluded: Vec<Excluded>,
    /// The number of places at the top that a league spends its matches on.
    #[serde(default)]
    pub(in crate::contest) focus: Option<usize>,
    /// Whether the reports and the site leave out what bots and compilers wrote to standard error.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_private: bool,
    /// By a ruling's place in the log, the name that its bot has been given since.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(in crate::contest) renamed_in_rulings: BTreeMap<usize, String>,
    /// The matches that count though their replays are lost.
    #[serde(skip)]
    pub(crate) lost: Vec<MatchId>,
    #[serde(skip)]
    pub(in crate::contest) rulings: Vec<Ruling>,
}

/// One version of a bot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) bot: BotId,
    pub(crate) version: VersionId,
    pub(crate) name: String,
    pub(in crate::contest) author: Option<String>,
    /// A built-in bot has none.
    pub(crate) sha256: Option<String>,
    /// The same for bots that joined in one run, and higher for later ones.
    #[serde(default)]
    pub(in crate::contest) cohort: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::contest) language: Option<String>,
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub(crate) params: Params,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Excluded {
    pub(crate) name: String,
    pub(crate) reason: String,
}

impl Excluded {
    /// The reason without a compiler's or a bot's words, which often quote its source. A judge's reason is public.
    pub(in crate::contest) fn public_reason(&self, rulings: &[Ruling]) -> String {
        let is_a_ruling = rulings
            .iter()
            .any(|ruling| self.reason == format!("disqualified: {}", ruling.why));
        if is_a_ruling {
            self.reason.clone()
        } else {
            "it cannot play".to_owned()
        }
    }
}

impl FixedTerms {
    pub(in crate::contest) fn limits(&self) -> Limits {
        Limits {
            time: std::time::Duration::from_millis(self.time_limit_ms),
            memory: self.memory,
        }
    }

    pub(in crate::contest) fn ground(&self, sudden_death: bool) -> &StoredArena {
        self.tie_break
            .as_ref()
            .filter(|_| sudden_death)
            .unwrap_or(&self.ground)
    }

    /// Each way in which `asked` departs from these terms, in words.
    pub(in crate::contest) fn differences(&self, asked: &FixedTerms) -> Vec<String> {
        let describe = |terms: &FixedTerms| {
            let ground = &terms.ground;
            let maps = list(ground.maps.iter().map(|map| &map.name), "and");
            let drawings: Vec<_> = ground.maps.iter().map(|map| &map.rows).collect();
            let tie_break = terms
                .tie_break
                .as_ref()
                .filter(|_| self.format == asked.format && self.ground == asked.ground);
            let plain = |what: &'static str, value: String| (what, value, String::new());
            [
                plain("format", terms.format.to_string()),
                plain("seed", terms.seed.to_string()),
                plain("engine revision", terms.engine.to_string()),
                ("rules", String::new(), ground.fingerprint.clone()),
                plain("rounds", ground.rounds.to_string()),
                ("maps", maps, format!("{drawings:?}")),
                (
                    "tie-break rules",
                    String::new(),
                    tie_break
                        .map(|tie| tie.fingerprint.clone())
                        .unwrap_or_default(),
                ),
                plain("seats", terms.seats.to_string()),
                plain("authors apart", terms.authors_apart.to_string()),
                plain("time limit", format!("{}ms", terms.time_limit_ms)),
                plain("memory", format!("{}M", terms.memory >> 20)),
                plain(
                    "sandbox",
                    if terms.confined { "on" } else { "off" }.to_owned(),
                ),
            ]
        };
        let changed = describe(self)
            .into_iter()
            .zip(describe(asked))
            .filter(|(old, new)| old != new);
        let word =
            |((what, old, _), (_, new, _)): ((&str, String, String), (&str, String, String))| {
                match what {
                    _ if old != new => format!("{what}: {old} in the folder, {new} now"),
                    "rules" if self.ground.rules != asked.ground.rules => {
                        format!(
                            "rules: {} in the folder, {} now",
                            self.ground.rules, asked.ground.rules
                        )
                    }
                    _ => format!("{what}: edited since the folder was begun"),
                }
            };
        changed.map(word).collect()
    }
}

impl Entries {
    /// These entries as `rulings` leave them. A disqualified bot leaves a league, and keeps its place in a bracket's draw.
    pub(in crate::contest) fn under(mut self, mut rulings: Vec<Ruling>, format: Format) -> Entries {
        for (at, ruling) in rulings.iter_mut().enumerate() {
            if let Some(name) = self.renamed_in_rulings.get(&at) {
                ruling.bot = Some(name.clone());
            }
        }
        self.entries.retain(|entry| {
            let why = rulings::disqualification(&rulings, &entry.name)
                .filter(|_| format == Format::League);
            self.excluded.extend(why.map(|why| Excluded {
                name: entry.name.clone(),
                reason: format!("disqualified: {why}"),
            }));
            why.is_none()
        });
        Entries { rulings, ..self }
    }

    pub(in crate::contest) fn is_disqualified(&self, name: &str) -> bool {
        rulings::disqualification(&self.rulings, name).is_some()
    }

    /// The names in each group of entries that have the same files and parameters.
    pub(in crate::contest) fn identical(&self) -> Vec<Vec<String>> {
        let mut groups: BTreeMap<(&String, &Params), Vec<String>> = BTreeMap::new();
        for entry in &self.entries {
            let Some(sha256) = &entry.sha256 else {
                continue;
            };
            groups
                .entry((sha256, &entry.params))
                .or_default()
                .push(entry.name.clone());
        }
        let mut groups: Vec<_> = groups
            .into_values()
            .filter(|names| names.len() > 1)
            .collect();
        groups.sort();
        groups
    }

    /// For each entry, the first entry that it may not meet: itself, unless an author's bots are kept apart.
    pub(in crate::contest) fn camps(&self, authors_apart: bool) -> Vec<usize> {
        let author = |entry: &Entry| {
            entry
                .author
                .as_ref()
                .filter(|_| authors_apart)
                .map(|name| name.trim().to_lowercase())
        };
        let authors: Vec<Option<String>> = self.entries.iter().map(author).collect();
        let camp = |own: usize| {
            authors
                .iter()
                .position(|other| other.is_some() && *other == authors[own])
                .unwrap_or(own)
        };
        (0..authors.len()).map(camp).collect()
    }
}
