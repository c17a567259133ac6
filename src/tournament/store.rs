//! The tournament's database. Each change is one transaction, so a kill at any moment leaves a state to go on from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, Transaction, TransactionBehavior, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::folder::{DATABASE, REPLAYS};
use super::ids::{BotId, MatchId, VersionId};
use super::played::{Finish, Played};
use super::rulings::Ruling;
use super::terms::{Entries, Entry, Terms};
use crate::batch::Fixture;
use crate::referee::Usage;
use crate::text::{Error, Result};

/// Each takes the database from one version of the schema to the next, starting from none.
const MIGRATIONS: [&str; 2] = [include_str!("schema1.sql"), include_str!("schema2.sql")];
const SCHEMA: i64 = MIGRATIONS.len() as i64;
/// The columns that tell one match from another.
const KEY: &str = "(seed, map, sudden_death, versions, turns)";

pub(super) struct Store {
    db: Connection,
    path: PathBuf,
}

/// What is kept of a finished match, beside its replay.
pub(super) struct Kept {
    pub(super) number: MatchId,
    pub(super) finish: Finish,
    /// Seat by seat.
    pub(super) first_faults: Vec<Option<String>>,
    pub(super) usage: Vec<Option<Usage>>,
    pub(super) replay_bytes: u64,
    pub(super) second_attempt: bool,
}

impl Store {
    /// Opens the database of `dir` to write, making it if need be. The caller has claimed the folder.
    pub(super) fn open(dir: &Path) -> Result<Store> {
        let store = Store::connect(dir)?;
        let version = store.version()?;
        // To start again here would roll every match a second time.
        let has_replays = dir.join(REPLAYS).read_dir().is_ok_and(|mut inside| inside.next().is_some());
        let emptied = || {
            Error::new(format!("{} knows of no match, but {} has replays", store.path.display(), dir.display()))
                .help("put back a copy of the database, or play in a new folder")
        };
        if has_replays && version == 0 {
            return Err(emptied());
        }
        store.with(|db| db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"))?;
        for (from, migration) in MIGRATIONS.iter().enumerate().skip(version as usize) {
            let to = from + 1;
            store.with(|db| db.execute_batch(&format!("BEGIN; {migration} PRAGMA user_version = {to}; COMMIT")))?;
        }
        if has_replays && !store.with(|db| db.prepare("SELECT 1 FROM matches")?.exists([]))? {
            return Err(emptied());
        }
        Ok(store)
    }

    /// Sees the database as it is now, whatever a run writes to it later.
    pub(super) fn open_to_read(dir: &Path) -> Result<Store> {
        let store = Store::connect(dir)?;
        store.with(|db| db.execute_batch("BEGIN"))?;
        store.version()?;
        Ok(store)
    }

    fn connect(dir: &Path) -> Result<Store> {
        // SQLite would take a relative path that starts with `file:` for a URI.
        let path = dir.join(DATABASE);
        let db = Connection::open(Path::new(".").join(&path)).map_err(|error| explain(&path, &error))?;
        Ok(Store { db, path })
    }

    fn version(&self) -> Result<i64> {
        let version = self.with(|db| db.query_row("PRAGMA user_version", [], |row| row.get(0)))?;
        if version > SCHEMA {
            return Err(Error::new(format!(
                "{} was written by a newer scriptbot (schema {version})",
                self.path.display()
            ))
            .help("upgrade scriptbot"));
        }
        Ok(version)
    }

    /// Folds the log into the one file, which can then be copied alone, or read from a read-only disk. If somebody is
    /// reading, the last of them folds it.
    pub(super) fn close(self) -> Result<()> {
        self.with(|db| match db.execute_batch("PRAGMA journal_mode = DELETE") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Ok(()),
            closed => closed,
        })
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.db).map_err(|error| explain(&self.path, &error))
    }

    fn at_once<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.with(|db| {
            // A ruling may be logged meanwhile, which a transaction that began by reading could not wait for.
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let done = work(db)?;
            transaction.commit().map(|()| done)
        })
    }

    pub(super) fn fact<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        if self.version()? == 0 {
            return Ok(None);
        }
        self.with(|db| db.query_row("SELECT value FROM facts WHERE name = ?", [name], |row| parsed(row, 0)).optional())
    }

    pub(super) fn set_fact(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.with(|db| db.execute("REPLACE INTO facts VALUES (?, ?)", [name, &json(value)?]).map(drop))
    }

    /// Whether any match has been finished. Until then nothing can be mixed up, and the terms may change.
    pub(super) fn has_results(&self) -> Result<bool> {
        self.with(|db| db.prepare("SELECT 1 FROM matches WHERE finish IS NOT NULL")?.exists([]))
    }

    /// Forgets what was planned and tried under other terms.
    pub(super) fn start_afresh(&self) -> Result<()> {
        self.at_once(|db| {
            db.execute_batch(
                "DELETE FROM facts WHERE name != 'commitment'; DELETE FROM plan; DELETE FROM matches;
                 UPDATE versions SET admitted = 0",
            )
        })
    }

    /// The ids of a bot and of this version of it, and whether that has passed its smoke match.
    pub(super) fn enter(&self, name: &str, sha256: &str) -> Result<(BotId, VersionId, bool)> {
        self.at_once(|db| {
            db.execute("INSERT OR IGNORE INTO bots (name) VALUES (?)", [name])?;
            let bot: BotId = db.query_row("SELECT id FROM bots WHERE name = ?", [name], |row| row.get(0))?;
            db.execute("INSERT OR IGNORE INTO versions (bot, sha256) VALUES (?, ?)", params![bot, sha256])?;
            let find = "SELECT bot, id, admitted FROM versions WHERE bot = ? AND sha256 = ?";
            db.query_row(find, params![bot, sha256], |row| row.try_into())
        })
    }

    /// Gives `name` its place in the order of entry, before it has a version.
    pub(super) fn reserve(&self, name: &str) -> Result<()> {
        self.with(|db| db.execute("INSERT OR IGNORE INTO bots (name) VALUES (?)", [name]).map(drop))
    }

    /// The hash of the latest version of `name` that passed its smoke match.
    pub(super) fn last_admitted(&self, name: &str) -> Result<Option<String>> {
        let find = "SELECT sha256 FROM versions JOIN bots ON bots.id = bot WHERE name = ? AND admitted ORDER BY versions.id DESC";
        self.with(|db| db.query_row(find, [name], |row| row.get(0)).optional())
    }

    pub(super) fn admit(&self, version: VersionId) -> Result<()> {
        self.with(|db| db.execute("UPDATE versions SET admitted = 1 WHERE id = ?", [version]).map(drop))
    }

    /// The planned matches whose bots are all among `entries`, each with its id; and the highest id of any.
    pub(super) fn plan(&self, entries: &[Entry]) -> Result<(Vec<(u64, Fixture)>, u64)> {
        let index: HashMap<BotId, usize> =
            entries.iter().enumerate().map(|(index, entry)| (entry.bot, index)).collect();
        self.with(|db| {
            let mut query = db.prepare("SELECT id, map, seed, bots, turns FROM plan ORDER BY id")?;
            let mut rows = query.query([])?;
            let (mut plan, mut next) = (Vec::new(), 0);
            while let Some(row) = rows.next()? {
                next = row.get::<_, i64>(0)? as u64;
                let (map, seed) = (row.get::<_, u32>(1)? as usize, row.get::<_, i64>(2)? as u64);
                let order = parsed(row, 4)?;
                let bots: Option<_> = parsed::<Vec<BotId>>(row, 3)?.iter().map(|bot| index.get(bot).copied()).collect();
                plan.extend(bots.map(|bots| (next, Fixture { map, seed, bots, order, sudden_death: false })));
            }
            Ok((plan, next))
        })
    }

    pub(super) fn extend_plan(&self, entries: &[Entry], fixtures: &[Fixture]) -> Result<()> {
        self.at_once(|db| {
            let mut insert = db.prepare("INSERT INTO plan (map, seed, bots, turns) VALUES (?, ?, ?, ?)")?;
            fixtures.iter().try_for_each(|fixture| {
                let bots = json(&fixture.bots.iter().map(|&bot| entries[bot].bot).collect::<Vec<_>>())?;
                insert.execute(params![fixture.map as i64, fixture.seed as i64, bots, json(&fixture.order)?]).map(drop)
            })
        })
    }

    /// Takes out of the plan the matches that were never played.
    pub(super) fn trim_plan(&self) -> Result<()> {
        let trim = "DELETE FROM plan WHERE seed NOT IN (SELECT seed FROM matches WHERE finish IS NOT NULL)";
        self.with(|db| db.execute(trim, []).map(drop))
    }

    /// Those of `fixtures` that have no result, each with its number. A new one takes the next.
    pub(super) fn unplayed(&self, entries: &[Entry], fixtures: &[Fixture]) -> Result<Vec<(MatchId, Fixture)>> {
        self.at_once(|db| {
            let mut find =
                db.prepare(&format!("SELECT number, finish IS NULL FROM matches WHERE {KEY} = (?, ?, ?, ?, ?)"))?;
            let mut insert = db.prepare(&format!("INSERT INTO matches {KEY} VALUES (?, ?, ?, ?, ?)"))?;
            let mut unplayed = Vec::new();
            for fixture in fixtures {
                let key = key(entries, fixture)?;
                match find.query_row(key.clone(), |row| row.try_into()).optional()? {
                    Some((_, false)) => {}
                    Some((number, true)) => unplayed.push((number, fixture.clone())),
                    None => unplayed.push((MatchId(insert.insert(key)? as u64), fixture.clone())),
                }
            }
            Ok(unplayed)
        })
    }

    /// The results of those of `fixtures` that have been played, and the others.
    pub(super) fn results(&self, entries: &[Entry], fixtures: Vec<Fixture>) -> Result<(Vec<Played>, Vec<Fixture>)> {
        self.with(|db| {
            let columns = "SELECT number, finish, second_attempt, replay_bytes FROM matches";
            let mut find = db.prepare(&format!("{columns} WHERE {KEY} = (?, ?, ?, ?, ?) AND finish IS NOT NULL"))?;
            let mut results = Vec::with_capacity(fixtures.len());
            let mut lacking = Vec::new();
            for fixture in fixtures {
                match find.query(key(entries, &fixture)?)?.next()? {
                    Some(row) => results.push(Played {
                        number: row.get(0)?,
                        fixture,
                        finish: parsed(row, 1)?,
                        second_attempt: row.get(2)?,
                        replay_bytes: row.get::<_, i64>(3)? as u64,
                        is_void: false,
                    }),
                    None => lacking.push(fixture),
                }
            }
            Ok((results, lacking))
        })
    }

    /// Records matches whose replays are on the disk.
    pub(super) fn keep(&self, matches: &[Kept]) -> Result<()> {
        let update = "UPDATE matches SET finish = ?, first_faults = ?, usage = ?, replay_bytes = ?, second_attempt = ?
                      WHERE number = ?";
        self.at_once(|db| {
            let mut update = db.prepare_cached(update)?;
            matches.iter().try_for_each(|kept| {
                let Kept { number, finish, first_faults, usage, replay_bytes, second_attempt } = kept;
                let (finish, faults, usage) = (json(finish)?, json(first_faults)?, json(usage)?);
                update.execute(params![finish, faults, usage, *replay_bytes as i64, second_attempt, number]).map(drop)
            })
        })
    }

    /// For each of `bots`, the sum over `matches`, which are in order of number.
    pub(super) fn usage(&self, matches: &[Played], bots: usize) -> Result<Vec<Usage>> {
        let mut sums = vec![Usage::default(); bots];
        if self.version()? < 2 {
            return Ok(sums);
        }
        self.with(|db| {
            let mut query = db.prepare("SELECT number, usage FROM matches WHERE instr(usage, '{')")?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                let number: MatchId = row.get(0)?;
                let Ok(at) = matches.binary_search_by_key(&number, |played| played.number) else { continue };
                for (&bot, usage) in matches[at].fixture.bots.iter().zip(parsed::<Vec<Option<Usage>>>(row, 1)?) {
                    sums[bot].add(&usage.unwrap_or_default());
                }
            }
            Ok(sums)
        })
    }

    /// Gives a usage to each finished match that has none.
    pub(super) fn fill_usage(&self, usage: impl Fn(MatchId) -> Vec<Option<Usage>>) -> Result<()> {
        self.at_once(|db| {
            let mut lacking = db.prepare("SELECT number FROM matches WHERE finish IS NOT NULL AND usage IS NULL")?;
            let lacking: Vec<MatchId> = lacking.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
            let mut update = db.prepare("UPDATE matches SET usage = ? WHERE number = ?")?;
            lacking.into_iter().try_for_each(|number| update.execute(params![json(&usage(number))?, number]).map(drop))
        })
    }

    /// Notes the size of a replay that was made again.
    pub(super) fn restore(&self, number: MatchId, replay_bytes: u64) -> Result<()> {
        let update = "UPDATE matches SET replay_bytes = ? WHERE number = ?";
        self.with(|db| db.execute(update, params![replay_bytes as i64, number]).map(drop))
    }

    pub(super) fn has_result(&self, number: MatchId) -> Result<bool> {
        self.with(|db| db.prepare("SELECT 1 FROM matches WHERE number = ? AND finish IS NOT NULL")?.exists([number]))
    }

    pub(super) fn rulings(&self) -> Result<Vec<Ruling>> {
        if self.version()? < 2 {
            return Ok(Vec::new());
        }
        self.with(|db| {
            db.prepare("SELECT ruling FROM rulings ORDER BY number")?.query_map([], |row| parsed(row, 0))?.collect()
        })
    }

    pub(super) fn add_ruling(&self, ruling: &Ruling) -> Result<()> {
        self.with(|db| db.execute("INSERT INTO rulings (ruling) VALUES (?)", [json(ruling)?]).map(drop))
    }

    /// The terms, and the entries of the last run as the rulings leave them.
    pub(super) fn state(&self) -> Result<(Terms, Entries)> {
        let (Some(terms), Some(entries)) = (self.fact::<Terms>("terms")?, self.fact::<Entries>("field")?) else {
            let error = Error::check(format!("{} has no entries yet, so it is not finished", self.path.display()));
            return Err(error.help("run `scriptbot tournament` in its folder, or wait until that has built the bots"));
        };
        let entries =
            Entries { lost: self.fact("lost")?.unwrap_or_default(), ..entries.under(self.rulings()?, terms.format) };
        Ok((terms, entries))
    }

    /// A hash of the terms, entries, plan, results and rulings. It takes them as they are stored, so that every later
    /// release gets the same hash.
    pub(super) fn record_hash(&self) -> Result<String> {
        let queries = [
            "SELECT name || ' ' || value FROM facts WHERE name IN ('terms', 'field', 'lost') ORDER BY name",
            "SELECT concat_ws(' ', id, map, seed, bots, turns) FROM plan ORDER BY id",
            "SELECT concat_ws(' ', number, seed, map, sudden_death, versions, turns, finish, first_faults, second_attempt)
             FROM matches WHERE finish IS NOT NULL ORDER BY number",
            "SELECT ruling FROM rulings ORDER BY number",
        ];
        self.with(|db| {
            let mut hash = Sha256::new();
            for query in queries {
                let mut query = db.prepare(query)?;
                let mut rows = query.query([])?;
                while let Some(row) = rows.next()? {
                    hash.update(row.get_ref(0)?.as_bytes()?);
                    hash.update("\n");
                }
                hash.update("\n");
            }
            Ok(hex::encode(hash.finalize()))
        })
    }

    /// Whether this folder's runs end with a seal, as all do from schema 2 on.
    pub(super) fn is_sealed(&self) -> Result<bool> {
        Ok(self.version()? >= 2)
    }

    /// The names that the folder has seen, in the order of entry.
    pub(super) fn order_of_entry(&self) -> Result<Vec<String>> {
        self.with(|db| db.prepare("SELECT name FROM bots ORDER BY id")?.query_map([], |row| row.get(0))?.collect())
    }

    pub(super) fn first_fault(&self, number: MatchId, seat: usize) -> Result<Option<String>> {
        let find = "SELECT first_faults ->> ? FROM matches WHERE number = ?";
        self.with(|db| db.query_row(find, params![seat as i64, number], |row| row.get(0)))
    }
}

/// The values of the [`KEY`] columns.
fn key(entries: &[Entry], fixture: &Fixture) -> rusqlite::Result<(i64, i64, bool, String, String)> {
    let versions = json(&fixture.bots.iter().map(|&bot| entries[bot].version).collect::<Vec<_>>())?;
    Ok((fixture.seed as i64, fixture.map as i64, fixture.sudden_death, versions, json(&fixture.order)?))
}

fn json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

fn parsed<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let message = format!("cannot use {}: {error}", path.display());
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            Error::host(message).help("free some space, and try again")
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            Error::host(message).help("close the program that has it open")
        }
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
            Error::host(message).help("check its owner and permissions, and that the disk has room")
        }
        _ => Error::new(message).help("the file is damaged or was edited: put back a copy, or use a new folder"),
    }
}
