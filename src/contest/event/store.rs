//! The tournament's database. Each change is one transaction, so a kill at any moment leaves a state to go on from.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rusqlite::{ErrorCode, params};
use sha2::{Digest, Sha256};

use super::folder::{DATABASE, REPLAYS};
use super::ids::{BotId, MatchId, VersionId};
use super::played::{Finish, Played};
use super::rulings::{Ruling, RulingKind, matches_ruled};
use super::terms::{Entries, Entry, FixedTerms};
use crate::contest::database::{Database, json, parsed};
use crate::engine::referee::Usage;
use crate::runner::batch::Fixture;
use crate::support::files;
use crate::support::rng;
use crate::support::text::{Error, Result};

const MIGRATIONS: [&str; 3] = [
    include_str!("schema1.sql"),
    include_str!("schema2.sql"),
    include_str!("schema3.sql"),
];
/// The columns that tell one match from another.
const KEY: &str = "(seed, map, sudden_death, versions, turns)";

type MatchKey = (i64, i64, bool, String, String);

#[derive(derive_more::Deref)]
pub(in crate::contest) struct Store(Database);

/// What is kept of a finished match, beside its replay.
pub(in crate::contest) struct MatchRow {
    pub(in crate::contest) number: MatchId,
    pub(in crate::contest) finish: Finish,
    /// Seat by seat.
    pub(in crate::contest) first_faults: Vec<Option<String>>,
    pub(in crate::contest) usage: Vec<Option<Usage>>,
    pub(in crate::contest) replay_bytes: u64,
    pub(in crate::contest) second_attempt: bool,
}

impl Store {
    /// Opens the database of `dir` to write, making it if need be. The caller has claimed the folder.
    pub(in crate::contest) fn open(dir: &Path) -> Result<Store> {
        let store = Store(Database::open(dir.join(DATABASE), &MIGRATIONS, Error::new)?);
        if store.is_public_copy()? {
            return Err(Error::new(format!(
                "{} is a public copy, which can only be read",
                dir.display()
            ))
            .help("use the folder that it was published from"));
        }
        // To start again here would roll every match a second time.
        let has_replays = files::inside(&dir.join(REPLAYS)).next().is_some();
        if (store.version()? == 0 || !store.exists("SELECT 1 FROM matches", [])?) && has_replays {
            let message = format!(
                "{} knows of no match, but {} has replays",
                store.path.display(),
                dir.display()
            );
            return Err(Error::new(message)
                .help("put back a copy of the database, or play in a new folder"));
        }
        store.script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        store.migrate().map(|()| store)
    }

    /// Sees the database as it is now, whatever a run writes to it later.
    pub(in crate::contest) fn open_to_read(dir: &Path) -> Result<Store> {
        Database::open_to_read(dir.join(DATABASE), &MIGRATIONS, Error::new).map(Store)
    }

    /// A copy at `path` of what this reader sees, which is open to be changed.
    pub(in crate::contest) fn copy_to(&self, path: &Path) -> Result<Store> {
        let mut copy = Database::open(path.to_owned(), &MIGRATIONS, Error::new)?;
        copy.fill_from(self)?;
        Ok(Store(copy))
    }

    /// Whether this is what `publish` has left of a tournament's database.
    pub(in crate::contest) fn is_public_copy(&self) -> Result<bool> {
        Ok(self.fact("is_public_copy")? == Some(true))
    }

    /// Folds the log into the one file, which can then be copied alone, or read from a read-only disk. If somebody is
    /// reading, the last of them folds it.
    pub(in crate::contest) fn close(&self) -> Result<()> {
        self.with(
            |db| match db.execute_batch("PRAGMA journal_mode = DELETE") {
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Ok(()),
                closed => closed,
            },
        )
    }

    /// Whether any match has been finished. Until then nothing can be mixed up, and the terms may change.
    pub(in crate::contest) fn has_results(&self) -> Result<bool> {
        Ok(self.version()? > 0
            && self.exists("SELECT 1 FROM matches WHERE finish IS NOT NULL", [])?)
    }

    /// Forgets what was planned and tried under other terms.
    pub(in crate::contest) fn start_afresh(&self) -> Result<()> {
        let forget =
            "DELETE FROM facts WHERE name != 'commitment'; DELETE FROM plan; DELETE FROM matches;
                      UPDATE versions SET admitted = 0";
        self.transaction(|| self.script(forget))
    }

    /// Whether this is a live contest's ladder.
    pub(in crate::contest) fn is_ladder(&self) -> Result<bool> {
        Ok(self.fact("is_ladder")? == Some(true))
    }

    /// The ids of a bot and of this version of it, and whether that has passed its smoke match. If the version is new and
    /// `is_late`, each of its matches will draw a seed of its own.
    pub(in crate::contest) fn enter(
        &self,
        name: &str,
        sha256: &str,
        is_late: bool,
    ) -> Result<(BotId, VersionId, bool)> {
        self.transaction(|| {
            self.reserve(name)?;
            let bot: Option<BotId> = self.value("SELECT id FROM bots WHERE name = ?", [name])?;
            let insert = "INSERT OR IGNORE INTO versions (bot, sha256, is_late) VALUES (?, ?, ?)";
            self.change(insert, params![bot, sha256, is_late])?;
            let find = "SELECT bot, id, admitted FROM versions WHERE bot = ? AND sha256 = ?";
            self.with(|db| db.query_row(find, params![bot, sha256], |row| row.try_into()))
        })
    }

    /// Gives `name` its place in the order of entry, before it has a version.
    pub(in crate::contest) fn reserve(&self, name: &str) -> Result<()> {
        self.change("INSERT OR IGNORE INTO bots (name) VALUES (?)", [name])
    }

    /// Has every match that is still to be played draw a seed of its own.
    pub(in crate::contest) fn draw_every_seed(&self) -> Result<()> {
        self.change("UPDATE versions SET is_late = 1 WHERE NOT is_late", [])
    }

    /// Gives each entrant's bot its name, and a place in the order of entry if it is new. Gives the bots' ids.
    pub(in crate::contest) fn name_bots(&self, names: &[(u32, &str)]) -> Result<Vec<BotId>> {
        self.transaction(|| {
            let mut ids = Vec::new();
            for &(entrant, name) in names {
                // Another bot may have had this name. If that one still plays, it gets its new name in its turn.
                let give_way =
                    "UPDATE bots SET name = name || ' (bot ' || id || ')' WHERE name = ? AND entrant IS NOT ?";
                self.change(give_way, params![name, entrant])?;
                self.change("UPDATE bots SET name = ?1 WHERE entrant = ?2 AND name != ?1", params![name, entrant])?;
                self.change("INSERT OR IGNORE INTO bots (name, entrant) VALUES (?, ?)", params![name, entrant])?;
                ids.extend(self.value::<BotId>("SELECT id FROM bots WHERE name = ?", [name])?);
            }
            Ok(ids)
        })
    }

    /// The hash of the latest version of `name` that passed its smoke match.
    pub(in crate::contest) fn last_admitted(&self, name: &str) -> Result<Option<String>> {
        let find = "SELECT sha256 FROM versions JOIN bots ON bots.id = bot WHERE name = ? AND admitted ORDER BY versions.id DESC";
        self.value(find, [name])
    }

    pub(in crate::contest) fn admit(&self, version: VersionId) -> Result<()> {
        self.change("UPDATE versions SET admitted = 1 WHERE id = ?", [version])
    }

    /// The planned matches whose bots are all among `entries`, each with its id; and the highest id of any.
    pub(in crate::contest) fn plan(&self, entries: &[Entry]) -> Result<(Vec<(u64, Fixture)>, u64)> {
        let index: HashMap<BotId, usize> = entries.iter().map(|entry| entry.bot).zip(0..).collect();
        let mut plan = Vec::new();
        let mut last = 0;
        self.rows(
            "SELECT id, map, seed, bots, turns FROM plan ORDER BY id",
            [],
            |row| {
                last = row.get::<_, i64>(0)? as u64;
                let map = row.get::<_, u32>(1)? as usize;
                let seed = row.get::<_, i64>(2)? as u64;
                let order = parsed(row, 4)?;
                let bots: Option<_> = parsed::<Vec<BotId>>(row, 3)?
                    .iter()
                    .map(|bot| index.get(bot).copied())
                    .collect();
                plan.extend(bots.map(|bots| {
                    (
                        last,
                        Fixture {
                            map,
                            seed,
                            bots,
                            order,
                            sudden_death: false,
                        },
                    )
                }));
                Ok(())
            },
        )?;
        Ok((plan, last))
    }

    pub(in crate::contest) fn extend_plan(
        &self,
        entries: &[Entry],
        fixtures: &[Fixture],
    ) -> Result<()> {
        let insert = |fixture: &Fixture| {
            let bots = json(
                &fixture
                    .bots
                    .iter()
                    .map(|&bot| entries[bot].bot)
                    .collect::<Vec<_>>(),
            );
            let values = params![
                fixture.map as i64,
                fixture.seed as i64,
                bots,
                json(&fixture.order)
            ];
            self.change(
                "INSERT INTO plan (map, seed, bots, turns) VALUES (?, ?, ?, ?)",
                values,
            )
        };
        self.transaction(|| fixtures.iter().try_for_each(insert))
    }

    /// Takes out of the plan the matches that were never played.
    pub(in crate::contest) fn trim_plan(&self) -> Result<()> {
        self.change("DELETE FROM plan WHERE seed NOT IN (SELECT seed FROM matches WHERE finish IS NOT NULL)", [])
    }

    /// Those of `fixtures` that have no result, each with its number and the seed to play it on. A new one takes the next
    /// number.
    pub(in crate::contest) fn unplayed(
        &self,
        field: &Entries,
        fixtures: &[Fixture],
    ) -> Result<Vec<(MatchId, Fixture)>> {
        let find = format!(
            "SELECT number, finish IS NULL, drawn_seed FROM matches WHERE {KEY} = (?, ?, ?, ?, ?)"
        );
        let insert = format!("INSERT INTO matches {KEY} VALUES (?, ?, ?, ?, ?)");
        let replaced = matches_ruled(&field.rulings, RulingKind::Rematch);
        self.transaction(|| {
            let late = self.rows("SELECT id FROM versions WHERE is_late", [], |row| {
                row.get(0)
            })?;
            let late: BTreeSet<VersionId> = late.into_iter().collect();
            let mut unplayed = Vec::new();
            for fixture in fixtures {
                let key = self.key(field, fixture, &replaced)?;
                let mut seed = key.0.cast_unsigned();
                let row: Option<(MatchId, bool, Option<i64>)> =
                    self.rows(&find, key.clone(), |row| row.try_into())?.pop();
                let (number, drawn_seed) = match row {
                    Some((_, false, _)) => continue,
                    Some((number, true, drawn_seed)) => (number, drawn_seed),
                    None => (
                        MatchId(self.with(|db| db.prepare_cached(&insert)?.insert(key))? as u64),
                        None,
                    ),
                };
                if let Some(drawn_seed) = drawn_seed {
                    seed = drawn_seed.cast_unsigned();
                } else if fixture
                    .bots
                    .iter()
                    .any(|&bot| late.contains(&field.entries[bot].version))
                {
                    seed = rng::draw_seed()?;
                    let keep = "UPDATE matches SET drawn_seed = ? WHERE number = ?";
                    self.change(keep, params![seed.cast_signed(), number])?;
                }
                unplayed.push((
                    number,
                    Fixture {
                        seed,
                        ..fixture.clone()
                    },
                ));
            }
            Ok(unplayed)
        })
    }

    /// The results of those of `fixtures` that have been played, and the others.
    pub(in crate::contest) fn results(
        &self,
        field: &Entries,
        fixtures: Vec<Fixture>,
    ) -> Result<(Vec<Played>, Vec<Fixture>)> {
        let drawn_seed = self.drawn_seed_column()?;
        let find = format!(
            "SELECT number, finish, second_attempt, replay_bytes, {drawn_seed} FROM matches
             WHERE {KEY} = (?, ?, ?, ?, ?) AND finish IS NOT NULL"
        );
        let replaced = matches_ruled(&field.rulings, RulingKind::Rematch);
        let void = matches_ruled(&field.rulings, RulingKind::Void);
        let mut results = Vec::with_capacity(fixtures.len());
        let mut lacking = Vec::new();
        for fixture in fixtures {
            let key = self.key(field, &fixture, &replaced)?;
            let planned_seed = key.0;
            self.with(|db| {
                let mut find = db.prepare_cached(&find)?;
                let mut rows = find.query(key)?;
                let Some(row) = rows.next()? else {
                    lacking.push(fixture);
                    return Ok(());
                };
                let number = row.get(0)?;
                let drawn_seed: Option<i64> = row.get(4)?;
                results.push(Played {
                    number,
                    fixture: Fixture {
                        seed: drawn_seed.unwrap_or(planned_seed).cast_unsigned(),
                        ..fixture
                    },
                    finish: parsed(row, 1)?,
                    second_attempt: row.get(2)?,
                    replay_bytes: row.get::<_, i64>(3)?.cast_unsigned(),
                    has_drawn_seed: drawn_seed.is_some(),
                    is_void: void.contains(&number),
                });
                Ok(())
            })?;
        }
        Ok((results, lacking))
    }

    /// The values of the [`KEY`] columns for the match that stands for `fixture`. One that takes the place of a `replaced`
    /// match differs from it in its seed.
    fn key(
        &self,
        field: &Entries,
        fixture: &Fixture,
        replaced: &BTreeSet<MatchId>,
    ) -> Result<MatchKey> {
        let versions: Vec<VersionId> = fixture
            .bots
            .iter()
            .map(|&bot| field.entries[bot].version)
            .collect();
        let map = fixture.map as i64;
        let mut key = (
            fixture.seed.cast_signed(),
            map,
            fixture.sudden_death,
            json(&versions),
            json(&fixture.order),
        );
        if replaced.is_empty() {
            return Ok(key);
        }
        let find = format!("SELECT number FROM matches WHERE {KEY} = (?, ?, ?, ?, ?)");
        while self
            .rows(&find, key.clone(), |row| row.get(0))?
            .iter()
            .any(|number| replaced.contains(number))
        {
            key.0 = rng::derive(key.0.cast_unsigned(), "rematch").cast_signed();
        }
        Ok(key)
    }

    /// A folder of an earlier release is read without being upgraded, and lacks that column.
    fn drawn_seed_column(&self) -> Result<&'static str> {
        Ok(if self.version()? >= 3 {
            "drawn_seed"
        } else {
            "NULL"
        })
    }

    /// The numbers of the matches that were played under the tie-break rules, or else of the others.
    pub(in crate::contest) fn finished_matches(&self, is_tie_break: bool) -> Result<Vec<MatchId>> {
        let query = "SELECT number FROM matches WHERE finish IS NOT NULL AND sudden_death = ? ORDER BY number";
        self.rows(query, [is_tie_break], |row| row.get(0))
    }

    /// Records matches whose replays are on the disk.
    pub(in crate::contest) fn keep(&self, matches: &[MatchRow]) -> Result<()> {
        let update = "UPDATE matches SET finish = ?, first_faults = ?, usage = ?, replay_bytes = ?, second_attempt = ?
                      WHERE number = ?";
        let keep = |MatchRow {
                        number,
                        finish,
                        first_faults,
                        usage,
                        replay_bytes,
                        second_attempt,
                    }: &MatchRow| {
            let bytes = *replay_bytes as i64;
            self.change(
                update,
                params![
                    json(finish),
                    json(first_faults),
                    json(usage),
                    bytes,
                    second_attempt,
                    number
                ],
            )
        };
        self.transaction(|| matches.iter().try_for_each(keep))
    }

    /// For each of `bots`, the sum over `matches`, which are in order of number.
    pub(in crate::contest) fn usage(&self, matches: &[Played], bots: usize) -> Result<Vec<Usage>> {
        let mut sums = vec![Usage::default(); bots];
        if self.version()? < 2 {
            return Ok(sums);
        }
        self.rows(
            "SELECT number, usage FROM matches WHERE instr(usage, '{')",
            [],
            |row| {
                let Ok(at) = matches.binary_search_by_key(&row.get(0)?, |played| played.number)
                else {
                    return Ok(());
                };
                for (&bot, usage) in matches[at]
                    .fixture
                    .bots
                    .iter()
                    .zip(parsed::<Vec<Option<Usage>>>(row, 1)?)
                {
                    sums[bot].add(&usage.unwrap_or_default());
                }
                Ok(())
            },
        )?;
        Ok(sums)
    }

    /// Gives a usage to each finished match that has none.
    pub(in crate::contest) fn fill_usage(
        &self,
        usage: impl Fn(MatchId) -> Vec<Option<Usage>>,
    ) -> Result<()> {
        let lacking = "SELECT number FROM matches WHERE finish IS NOT NULL AND usage IS NULL";
        let fill = |it| {
            self.change(
                "UPDATE matches SET usage = ? WHERE number = ?",
                params![json(&usage(it)), it],
            )
        };
        self.transaction(|| {
            self.rows(lacking, [], |row| row.get(0))?
                .into_iter()
                .try_for_each(fill)
        })
    }

    /// Notes the size of a replay that was made again, or 0 for one that is dropped.
    pub(in crate::contest) fn set_replay_bytes(
        &self,
        number: MatchId,
        replay_bytes: u64,
    ) -> Result<()> {
        self.change(
            "UPDATE matches SET replay_bytes = ? WHERE number = ?",
            params![replay_bytes as i64, number],
        )
    }

    pub(in crate::contest) fn has_result(&self, number: MatchId) -> Result<bool> {
        self.exists(
            "SELECT 1 FROM matches WHERE number = ? AND finish IS NOT NULL",
            [number],
        )
    }

    pub(in crate::contest) fn rulings(&self) -> Result<Vec<Ruling>> {
        if self.version()? < 2 {
            return Ok(Vec::new());
        }
        self.rows("SELECT ruling FROM rulings ORDER BY number", [], |row| {
            parsed(row, 0)
        })
    }

    pub(in crate::contest) fn add_ruling(&self, ruling: &Ruling) -> Result<()> {
        self.transaction(|| {
            self.set_fact("finished", &false)?;
            self.change("INSERT INTO rulings (ruling) VALUES (?)", [json(ruling)])
        })
    }

    /// The terms, and the entries of the last run as the rulings leave them.
    pub(in crate::contest) fn state(&self) -> Result<(FixedTerms, Entries)> {
        let (Some(terms), Some(entries)) = (
            self.fact::<FixedTerms>("terms")?,
            self.fact::<Entries>("field")?,
        ) else {
            let error = Error::check(format!(
                "{} has no entries yet, so it is not finished",
                self.path.display()
            ));
            return Err(error.help(
                "run `scriptbot tournament` in its folder, or wait until that has built the bots",
            ));
        };
        let entries = Entries {
            lost: self.fact("lost")?.unwrap_or_default(),
            ..entries.under(self.rulings()?, terms.format)
        };
        Ok((terms, entries))
    }

    /// A hash of the terms, entries, plan, results and rulings. It takes them as they are stored, so that every later
    /// release gets the same hash.
    pub(in crate::contest) fn record_hash(&self) -> Result<String> {
        // A value that is NULL adds nothing to a line.
        let matches = format!(
            "SELECT concat_ws(' ', number, seed, map, sudden_death, versions, turns, finish, first_faults, second_attempt, {})
             FROM matches WHERE finish IS NOT NULL ORDER BY number",
            self.drawn_seed_column()?
        );
        let queries = [
            "SELECT name || ' ' || value FROM facts WHERE name IN ('terms', 'field', 'lost') ORDER BY name",
            "SELECT concat_ws(' ', id, map, seed, bots, turns) FROM plan ORDER BY id",
            &matches,
            "SELECT ruling FROM rulings ORDER BY number",
        ];
        let mut hash = Sha256::new();
        for query in queries {
            self.rows(query, [], |row| {
                hash.update(row.get_ref(0)?.as_bytes()?);
                hash.update("\n");
                Ok(())
            })?;
            hash.update("\n");
        }
        Ok(hex::encode(hash.finalize()))
    }

    /// Whether this folder's runs end with a seal, as all do from schema 2 on.
    pub(in crate::contest) fn is_sealed(&self) -> Result<bool> {
        Ok(self.version()? >= 2)
    }

    /// The names that the folder has seen, in the order of entry.
    pub(in crate::contest) fn order_of_entry(&self) -> Result<Vec<String>> {
        self.rows("SELECT name FROM bots ORDER BY id", [], |row| row.get(0))
    }

    pub(in crate::contest) fn first_fault(
        &self,
        number: MatchId,
        seat: usize,
    ) -> Result<Option<String>> {
        let find = "SELECT first_faults ->> ? FROM matches WHERE number = ?";
        self.with(|db| db.query_row(find, params![seat as i64, number], |row| row.get(0)))
    }
}
