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

/// An open SQLite file. Besides its own tables it has `facts`, which maps names to JSON values.
pub(crate) struct Database {
    connection: Connection,
    pub(crate) path: PathBuf,
    /// SQL scripts, each of which takes the schema to its next version. The first makes the table `facts`.
    migrations: &'static [&'static str],
    /// Makes the error for a damaged file, and so says whose problem that is.
    damage: fn(String) -> Error,
    /// The folder of a temporary copy, if that is open instead of the file at `path`.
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

    /// Opens the file at `path` to read. The reader sees it as it is now, whatever is written to it later.
    pub(crate) fn open_to_read(
        path: PathBuf,
        migrations: &'static [&str],
        damage: fn(String) -> Error,
    ) -> Result<Database> {
        match Database::begin_reading(path.clone(), migrations, damage) {
            // To read a database that was left with its log on, SQLite must write beside it. Somebody who may not
            // reads a copy.
            Err(error) if error.kind() == ErrorKind::Host => {
                let Ok((folder, copy)) = copy_with_log(&path) else {
                    return Err(error);
                };
                let Ok(database) = Database::begin_reading(copy, migrations, damage) else {
                    return Err(error);
                };
                Ok(Database {
                    path,
                    _copy: Some(folder),
                    ..database
                })
            }
            opened => opened,
        }
    }

    /// Opens a file that exists, and starts the transaction that fixes what this reader sees.
    fn begin_reading(
        path: PathBuf,
        migrations: &'static [&str],
        damage: fn(String) -> Error,
    ) -> Result<Database> {
        let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
        let database = Database::open_with(flags, path, migrations, damage)?;
        database.execute_batch("BEGIN")?;
        if database.version()? > 0 {
            return Ok(database);
        }

        // Its writer has made the file, but not yet the tables. The reader gets empty ones.
        let connection = Connection::open_in_memory()
            .map_err(|error| to_error(&database.path, &error, damage))?;
        let empty = Database {
            connection,
            ..database
        };
        empty.migrate()?;
        Ok(empty)
    }

    /// Makes this a copy of what `other` sees.
    pub(crate) fn fill_from(&mut self, other: &Database) -> Result<()> {
        let copied = Backup::new(&other.connection, &mut self.connection)
            .and_then(|backup| backup.run_to_completion(i32::MAX, Duration::ZERO, None));
        copied.map_err(|error| to_error(&self.path, &error, self.damage))
    }

    fn open_with(
        flags: OpenFlags,
        path: PathBuf,
        migrations: &'static [&str],
        damage: fn(String) -> Error,
    ) -> Result<Database> {
        // SQLite would take a relative path that starts with `file:` for a URI.
        let connection = Connection::open_with_flags(Path::new(".").join(&path), flags);
        let connection = connection.map_err(|error| to_error(&path, &error, damage))?;
        Ok(Database {
            connection,
            path,
            migrations,
            damage,
            _copy: None,
        })
    }

    /// The schema's version, which is the number of migrations that the file has had.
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

    /// Applies the migrations that the file has not had yet.
    pub(crate) fn migrate(&self) -> Result<()> {
        let latest = self.migrations.len();
        if self.version()? == latest {
            return Ok(());
        }
        self.transaction(|| {
            // Another process may have done it first, so the version is read again inside the transaction.
            let pending = self.migrations[self.version()?..].concat();
            self.execute_batch(&format!("{pending} PRAGMA user_version = {latest}"))
        })
    }

    /// Runs `work` on the connection, and turns SQLite's error into one that names the file.
    pub(crate) fn with_connection<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        work(&self.connection).map_err(|error| to_error(&self.path, &error, self.damage))
    }

    /// Does `work` as one transaction. It takes the lock at once, since one that began by reading could not wait for it.
    pub(crate) fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction_with_error(work)
    }

    /// Does `work`, which has an error type of its own, as one transaction.
    pub(crate) fn transaction_with_error<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let transaction = self.with_connection(|_| {
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)
        })?;
        let done = work()?;
        self.with_connection(|_| transaction.commit())?;
        Ok(done)
    }

    /// Runs SQL `statements` that have no parameters.
    pub(crate) fn execute_batch(&self, statements: &str) -> Result<()> {
        self.with_connection(|db| db.execute_batch(statements))
    }

    /// Runs one SQL `statement` that returns no rows.
    pub(crate) fn execute(&self, statement: &str, values: impl Params) -> Result<()> {
        self.with_connection(|db| db.prepare_cached(statement)?.execute(values).map(drop))
    }

    /// Runs `query`, and returns what `read` makes of each row.
    pub(crate) fn rows<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.with_connection(|db| db.prepare_cached(query)?.query_map(values, read)?.collect())
    }

    /// The first column of the first row, if there is one.
    pub(crate) fn value<T: rusqlite::types::FromSql>(
        &self,
        query: &str,
        values: impl Params,
    ) -> Result<Option<T>> {
        self.with_connection(|db| db.query_row(query, values, |row| row.get(0)).optional())
    }

    /// Whether `query` returns any row.
    pub(crate) fn exists(&self, query: &str, values: impl Params) -> Result<bool> {
        self.with_connection(|db| db.prepare(query)?.exists(values))
    }

    /// The value that the table `facts` holds as JSON under `name`, if any.
    pub(crate) fn fact<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        if self.version()? == 0 {
            return Ok(None);
        }
        let query = "SELECT value FROM facts WHERE name = ?";
        Ok(self.rows(query, [name], |row| json_column(row, 0))?.pop())
    }

    /// Stores `value` as JSON under `name` in the table `facts`.
    pub(crate) fn set_fact(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.execute("REPLACE INTO facts VALUES (?, ?)", [name, &to_json(value)])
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

/// `value` as JSON, to store in a column.
pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is plain data")
}

/// The value that `column` holds as JSON.
pub(crate) fn json_column<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
    })
}

/// Turns SQLite's `error` into one that names the file and says how to mend it.
fn to_error(path: &Path, error: &rusqlite::Error, damage: fn(String) -> Error) -> Error {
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
