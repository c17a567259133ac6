//! An SQLite file whose schema is migrated, and whose errors name it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::types::Type;
use rusqlite::{
    Connection, ErrorCode, OpenFlags, OptionalExtension, Params, Row, Transaction,
    TransactionBehavior,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::support::text::{Error, ErrorKind, Result};

pub(crate) struct Database {
    connection: Connection,
    pub(crate) path: PathBuf,
    /// Each takes the schema from one version to the next, starting from none. The first makes the table `facts`.
    migrations: &'static [&'static str],
    /// Makes the error for a damaged file, and so says whose problem that is.
    damage: fn(String) -> Error,
    /// The folder of the copy that is open in the place of `path`, if one is.
    _copy: Option<TempDir>,
}

impl Database {
    /// Opens the file at `path`, which is made if need be.
    pub(crate) fn open(
        path: PathBuf,
        migrations: &'static [&str],
        damage: fn(String) -> Error,
    ) -> Result<Database> {
        Database::open_with(OpenFlags::default(), path, migrations, damage)
    }

    /// Sees the file at `path` as it is now, whatever is written to it later.
    pub(crate) fn open_to_read(
        path: PathBuf,
        migrations: &'static [&str],
        damage: fn(String) -> Error,
    ) -> Result<Database> {
        let begin = |path: PathBuf| {
            let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
            let database = Database::open_with(flags, path, migrations, damage)?;
            database.script("BEGIN")?;
            database.version().map(|_| database)
        };
        match begin(path.clone()) {
            // To read a database that was left with its log on, SQLite must write beside it. Somebody who may not
            // reads a copy.
            Err(error) if error.kind() == ErrorKind::Host => {
                let Ok((folder, copy)) = copy_with_log(&path) else {
                    return Err(error);
                };
                Ok(Database {
                    path,
                    _copy: Some(folder),
                    ..begin(copy).map_err(|_| error)?
                })
            }
            opened => opened,
        }
    }

    /// Makes this a copy of what `other` sees.
    pub(crate) fn fill_from(&mut self, other: &Database) -> Result<()> {
        let copied = Backup::new(&other.connection, &mut self.connection)
            .and_then(|backup| backup.run_to_completion(i32::MAX, Duration::ZERO, None));
        copied.map_err(|error| explain(&self.path, &error, self.damage))
    }

    fn open_with(
        flags: OpenFlags,
        path: PathBuf,
        migrations: &'static [&str],
        damage: fn(String) -> Error,
    ) -> Result<Database> {
        // SQLite would take a relative path that starts with `file:` for a URI.
        let connection = Connection::open_with_flags(Path::new(".").join(&path), flags);
        let connection = connection.map_err(|error| explain(&path, &error, damage))?;
        Ok(Database {
            connection,
            path,
            migrations,
            damage,
            _copy: None,
        })
    }

    /// The number of migrations that it has had.
    pub(crate) fn version(&self) -> Result<usize> {
        let version = self.value::<u32>("PRAGMA user_version", [])?.unwrap_or(0) as usize;
        if version > self.migrations.len() {
            let message = format!(
                "{} was written by a newer scriptbot (schema {version})",
                self.path.display()
            );
            return Err(Error::new(message).help("upgrade scriptbot"));
        }
        Ok(version)
    }

    pub(crate) fn migrate(&self) -> Result<()> {
        let latest = self.migrations.len();
        // Another process may do it first, so the version is read again inside the transaction.
        let lacking = || Ok::<_, Error>(self.migrations[self.version()?..].concat());
        let apply = || self.script(&format!("{} PRAGMA user_version = {latest}", lacking()?));
        if self.version()? < latest {
            self.transaction(apply)
        } else {
            Ok(())
        }
    }

    pub(crate) fn with<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, &error, self.damage))
    }

    /// Does `work` as one transaction. It takes the lock at once, since one that began by reading could not wait for it.
    pub(crate) fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction_or(work)
    }

    /// [`Database::transaction`] for work that has an error of its own.
    pub(crate) fn transaction_or<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let transaction = self.with(|_| {
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)
        })?;
        let done = work()?;
        self.with(|_| transaction.commit())?;
        Ok(done)
    }

    pub(crate) fn script(&self, statements: &str) -> Result<()> {
        self.with(|db| db.execute_batch(statements))
    }

    pub(crate) fn change(&self, statement: &str, values: impl Params) -> Result<()> {
        self.with(|db| db.prepare_cached(statement)?.execute(values).map(drop))
    }

    pub(crate) fn rows<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> Read<T>,
    ) -> Result<Vec<T>> {
        self.with(|db| db.prepare_cached(query)?.query_map(values, read)?.collect())
    }

    /// The first column of the first row, if there is one.
    pub(crate) fn value<T: rusqlite::types::FromSql>(
        &self,
        query: &str,
        values: impl Params,
    ) -> Result<Option<T>> {
        self.with(|db| db.query_row(query, values, |row| row.get(0)).optional())
    }

    pub(crate) fn exists(&self, query: &str, values: impl Params) -> Result<bool> {
        self.with(|db| db.prepare(query)?.exists(values))
    }

    pub(crate) fn fact<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let find = || {
            Ok(self
                .rows("SELECT value FROM facts WHERE name = ?", [name], |row| {
                    parsed(row, 0)
                })?
                .pop())
        };
        if self.version()? == 0 {
            Ok(None)
        } else {
            find()
        }
    }

    pub(crate) fn set_fact(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.change("REPLACE INTO facts VALUES (?, ?)", [name, &json(value)])
    }
}

/// Copies a database and its write-ahead log into a temporary folder. Gives that, and the path of the copy.
fn copy_with_log(path: &Path) -> std::io::Result<(TempDir, PathBuf)> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("copy.db");
    // The bytes are copied, and not the permissions.
    std::io::copy(&mut File::open(path)?, &mut File::create(&copy)?)?;
    if let Ok(mut log) = File::open(path.with_extension("db-wal")) {
        std::io::copy(&mut log, &mut File::create(copy.with_extension("db-wal"))?)?;
    }
    Ok((folder, copy))
}

type Read<T> = rusqlite::Result<T>;

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is plain data")
}

/// The value that `column` holds as JSON.
pub(crate) fn parsed<T: DeserializeOwned>(row: &Row, column: usize) -> Read<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
    })
}

fn explain(path: &Path, error: &rusqlite::Error, damage: fn(String) -> Error) -> Error {
    let message = format!("cannot use {}: {error}", path.display());
    let help = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => "free some space, and try again",
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "close the program that has it open"
        }
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
            "check its owner and permissions, and that the disk has room"
        }
        _ => {
            return damage(message)
                .help("the file is damaged or was edited: put back a copy, or use a new folder");
        }
    };
    Error::host(message).help(help)
}
