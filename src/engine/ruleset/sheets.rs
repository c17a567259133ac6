//! A ruleset as text: its settings and the cells of its tables, before names become indices.
//!
//! This is the form that a replay carries, so a replay's rules are checked by the same code as a folder's.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cell;
use super::mistake::Mistake;
use super::schema::{TABLES, Table};
use super::settings::{Setting, Value};
use crate::support::text::{Error, Source, suggest};

/// The most rows in a table.
pub(crate) const MAX_ROWS: usize = 10_000;

/// The settings and tables of a ruleset, as text.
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

/// The file and the span at which a value was written. A value from a replay has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Origin(Option<(Arc<Source>, Range<usize>)>);

/// One row of a table, with its cells by the names of their columns.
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

    /// The error for a `mistake` at this place.
    pub(super) fn report(&self, mistake: Mistake) -> Error {
        self.error(mistake.message).help(mistake.help)
    }
}

impl Row {
    pub(super) fn text(&self, column: &str) -> Option<&str> {
        self.cells.get(column).map(|cell| cell.value.as_str())
    }

    /// An error at the cell in `column`, or at the row's key if the table has no such column.
    pub(super) fn error(&self, table: &Table, column: &str, message: impl Into<String>) -> Error {
        if let Some(place) = self.place_of(column) {
            return place
                .error(message)
                .label(format!("in the column `{column}`"));
        }
        let place = self.place_of(table.key()).cloned().unwrap_or_default();
        place.error(message).label("in this row")
    }

    fn place_of(&self, column: &str) -> Option<&Origin> {
        match self.cells.get(column) {
            Some(cell) => Some(&cell.place),
            None => self.blanks.get(column),
        }
    }

    /// The row's key in its canonical spelling. It is empty if the key is missing or wrong.
    fn key(&self, table: &Table) -> String {
        let text = self.text(table.key()).unwrap_or_default();
        let tidied = cell::tidy(table.columns[0].kind, text);
        tidied.ok().flatten().unwrap_or_default()
    }

    /// Gives each cell its canonical spelling. Those that are blank, hold a default or are wrong move to `blanks`.
    fn tidy(&mut self, table: &Table, errors: &mut Vec<Error>) {
        for (name, Placed { value, place }) in std::mem::take(&mut self.cells) {
            let tidied = match table.column(&name) {
                Some(column) => cell::tidy(column.kind, &value),
                None => Err(Mistake::new(
                    format!("unknown column `{name}`"),
                    "a newer scriptbot may know it",
                )),
            };
            match tidied {
                Ok(Some(value)) => {
                    self.cells.insert(name, Placed { value, place });
                }
                Ok(None) => {
                    self.blanks.insert(name, place);
                }
                Err(mistake) => {
                    errors.push(
                        place
                            .report(mistake)
                            .label(format!("in the column `{name}`")),
                    );
                    self.broken = true;
                    self.blanks.insert(name, place);
                }
            }
        }
    }

    /// The cells that decide play, as a match's digest hashes them.
    fn encode(&self, table: &Table) -> String {
        let mut text = String::new();
        for (name, cell) in &self.cells {
            if table.column(name).is_some_and(|column| column.decides_play) {
                text += &format!("|{name}={}", cell.value);
            }
        }
        text
    }
}

impl Sheets {
    pub(super) fn rows(&self, table: &Table) -> &[Row] {
        self.tables.get(table.name).map_or(&[], Vec::as_slice)
    }

    /// The value of the setting `key`, or its default. It panics if there is no such setting.
    pub(super) fn setting(&self, key: &str) -> Value {
        match self.settings.get(key) {
            Some(setting) => setting.value.clone(),
            None => Setting::named(key).expect("the setting exists").default(),
        }
    }

    /// Lays `rows` over the table: a row with a known key changes only the cells that it has.
    pub(super) fn overlay(&mut self, table: &Table, rows: Vec<Row>) {
        let below = self.tables.entry(table.name.to_owned()).or_default();
        let mut unchanged: BTreeMap<String, usize> =
            below.iter().map(|row| row.key(table)).zip(0..).collect();
        if table.grouped {
            // A group is replaced as a whole.
            for row in &rows {
                unchanged.remove(&row.key(table));
            }
            below.retain(|row| unchanged.contains_key(&row.key(table)));
            below.extend(rows);
            return;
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
        let Some((name, key)) = path.split_once('.') else {
            return false;
        };
        let Some(table) = Table::named(name) else {
            return false;
        };
        let rows = self.tables.entry(table.name.to_owned()).or_default();
        let before = rows.len();
        rows.retain(|row| row.key(table) != key);
        rows.len() < before
    }

    /// Brings every value to its one canonical spelling, and drops the cells that hold their defaults.
    pub(super) fn tidy(&mut self, errors: &mut Vec<Error>) {
        for (key, Placed { value, place }) in std::mem::take(&mut self.settings) {
            match Setting::tidy(&key, &value) {
                Ok(value) => {
                    self.settings.insert(key, Placed { value, place });
                }
                Err(mistake) => errors.push(place.report(mistake)),
            }
        }

        for (name, mut rows) in std::mem::take(&mut self.tables) {
            let Some(table) = Table::named(&name) else {
                let help = suggest(&name, TABLES.iter().map(|table| table.name));
                errors.push(Error::new(format!("unknown table `{name}`")).help(help));
                continue;
            };
            if let Some(row) = rows.get(MAX_ROWS) {
                let message = format!("the table `{name}` is over the limit of {MAX_ROWS} rows");
                let error = row.error(table, "", message);
                errors.push(error.help("remove this row and those after it"));
                rows.truncate(MAX_ROWS);
            }
            for row in &mut rows {
                row.tidy(table, errors);
            }
            if !rows.is_empty() {
                self.tables.insert(name, rows);
            }
        }
    }

    /// The values that decide play, a line each, as a match's digest hashes them.
    pub(super) fn encode(&self) -> String {
        let mut text = String::new();
        for (key, Placed { value, .. }) in &self.settings {
            let is_changed = Setting::named(key).is_some_and(|setting| setting.default() != *value);
            if is_changed && key != "map" {
                text += &format!("set {key}={value}\n");
            }
        }
        for (name, rows) in &self.tables {
            let Some(table) = Table::named(name) else {
                continue;
            };
            for row in rows {
                let cells = row.encode(table);
                if !cells.is_empty() {
                    text += &format!("row {name}{cells}\n");
                }
            }
        }
        text
    }
}
