//! A ruleset as text: its settings and the cells of its tables, before names become indices.
//!
//! This is the form that a replay carries, so a replay's rules are checked by the same code as a folder's.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cell;
use super::schema::{TABLES, Table};
use super::settings::{Setting, Value};
use crate::support::text::{Error, Source, suggest};

/// The most rows in a table.
pub(crate) const MAX_ROWS: usize = 10_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sheets {
    pub(crate) name: String,
    pub(super) settings: BTreeMap<String, Placed<Value>>,
    #[serde(default)]
    pub(super) tables: BTreeMap<String, Vec<Row>>,
}

/// A value, and where it was written if it came from a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Placed<T> {
    pub(super) value: T,
    #[serde(skip)]
    pub(super) place: Origin,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Origin(Option<(Arc<Source>, Range<usize>)>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Row {
    pub(super) cells: BTreeMap<String, Placed<String>>,
    /// The cells that say nothing, or that were wrong, kept so that an error can point at them.
    #[serde(skip)]
    pub(super) blanks: BTreeMap<String, Origin>,
    /// Whether a mistake in it was reported already, so that what follows from that mistake is not.
    #[serde(skip)]
    pub(super) broken: bool,
}

impl Origin {
    pub(super) fn new(source: &Arc<Source>, span: Range<usize>) -> Origin {
        Origin(Some((Arc::clone(source), span)))
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        match &self.0 {
            Some((source, span)) => source.error(span.clone(), message),
            None => Error::new(message),
        }
    }
}

impl Row {
    pub(super) fn text(&self, column: &str) -> Option<&str> {
        self.cells.get(column).map(|cell| cell.value.as_str())
    }

    /// An error at the cell in `column`, or at the row's key if the table has no such column.
    pub(super) fn error(&self, table: &Table, column: &str, message: impl Into<String>) -> Error {
        let place = |column: &str| {
            self.cells
                .get(column)
                .map(|cell| &cell.place)
                .or(self.blanks.get(column))
        };
        match place(column) {
            Some(place) => place
                .error(message)
                .label(format!("in the column `{column}`")),
            None => place(table.key())
                .cloned()
                .unwrap_or_default()
                .error(message)
                .label("in this row"),
        }
    }

    fn key(&self, table: &Table) -> String {
        self.text(table.key())
            .and_then(|text| cell::tidy(table.columns[0].kind, text).ok()?)
            .unwrap_or_default()
    }

    fn tidy(&mut self, table: &Table, errors: &mut Vec<Error>) {
        for (name, mut written) in std::mem::take(&mut self.cells) {
            let tidied = match table.column(&name) {
                Some(column) => cell::tidy(column.kind, &written.value),
                None => Err((
                    format!("unknown column `{name}`"),
                    "a newer scriptbot may know it".to_owned(),
                )),
            };
            match tidied {
                Ok(Some(text)) => {
                    written.value = text;
                    self.cells.insert(name, written);
                    continue;
                }
                Ok(None) => {}
                Err((message, help)) => {
                    errors.push(
                        written
                            .place
                            .error(message)
                            .label(format!("in the column `{name}`"))
                            .help(help),
                    );
                    self.broken = true;
                }
            }
            self.blanks.insert(name, written.place);
        }
    }
}

impl Sheets {
    pub(super) fn rows(&self, table: &Table) -> &[Row] {
        self.tables.get(table.name).map_or(&[], Vec::as_slice)
    }

    /// The value of a setting that exists.
    pub(super) fn setting(&self, key: &str) -> Value {
        let default = || Setting::named(key).expect("the setting exists").default();
        self.settings
            .get(key)
            .map_or_else(default, |setting| setting.value.clone())
    }

    /// Lays `rows` over the table: a row with a known key changes only the cells that it has.
    pub(super) fn overlay(&mut self, table: &Table, rows: Vec<Row>) {
        let below = self.tables.entry(table.name.to_owned()).or_default();
        let mut unchanged: BTreeMap<String, usize> =
            below.iter().map(|row| row.key(table)).zip(0..).collect();
        if table.grouped {
            rows.iter()
                .for_each(|row| _ = unchanged.remove(&row.key(table)));
            below.retain(|row| unchanged.contains_key(&row.key(table)));
            return below.extend(rows);
        }
        for row in rows {
            match unchanged.remove(&row.key(table)) {
                Some(index) => {
                    below[index].broken |= row.broken;
                    below[index].cells.extend(row.cells);
                }
                None => below.push(row),
            }
        }
    }

    /// Removes the rows that `path`, such as `items.mace`, names. Tells whether there were any.
    pub(super) fn remove(&mut self, path: &str) -> bool {
        let Some((table, key)) = path
            .split_once('.')
            .and_then(|(name, key)| Some((Table::named(name)?, key)))
        else {
            return false;
        };
        let rows = self.tables.entry(table.name.to_owned()).or_default();
        let before = rows.len();
        rows.retain(|row| row.key(table) != key);
        rows.len() < before
    }

    /// Brings every value to its one canonical spelling, and drops the cells that hold their defaults.
    pub(super) fn tidy(&mut self, errors: &mut Vec<Error>) {
        self.settings
            .retain(|key, setting| match Setting::tidy(key, &setting.value) {
                Ok(value) => {
                    setting.value = value;
                    true
                }
                Err((message, help)) => {
                    errors.push(setting.place.error(message).help(help));
                    false
                }
            });
        self.tables.retain(|name, rows| {
            let Some(table) = Table::named(name) else {
                let help = suggest(name, TABLES.iter().map(|table| table.name));
                errors.push(Error::new(format!("unknown table `{name}`")).help(help));
                return false;
            };
            if let Some(row) = rows.get(MAX_ROWS) {
                let message = format!("the table `{name}` is over the limit of {MAX_ROWS} rows");
                errors.push(
                    row.error(table, "", message)
                        .help("remove this row and those after it"),
                );
                rows.truncate(MAX_ROWS);
            }
            rows.iter_mut().for_each(|row| row.tidy(table, errors));
            !rows.is_empty()
        });
    }

    /// The values that decide play, a line each, as a match's digest hashes them.
    pub(super) fn encode(&self) -> String {
        let mut text = String::new();
        for (key, Placed { value, .. }) in &self.settings {
            if key != "map"
                && Setting::named(key).is_some_and(|setting| setting.default() != *value)
            {
                let _ = writeln!(text, "set {key}={value}");
            }
        }
        for (table, rows) in self
            .tables
            .iter()
            .filter_map(|(name, rows)| Some((Table::named(name)?, rows)))
        {
            for row in rows {
                let decides =
                    |name: &str| table.column(name).is_some_and(|column| column.decides_play);
                let cells = row.cells.iter().filter(|(name, _)| decides(name));
                let cells: String = cells
                    .map(|(name, cell)| format!("|{name}={}", cell.value))
                    .collect();
                if !cells.is_empty() {
                    let _ = writeln!(text, "row {}{cells}", table.name);
                }
            }
        }
        text
    }
}
