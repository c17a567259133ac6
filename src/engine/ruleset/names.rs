//! What people call the things of a ruleset, in the language that they chose.

use std::collections::{BTreeMap, BTreeSet};

use super::Ruleset;
use super::schema::{TABLES, Table};
use super::sheets::Row;
use crate::support::text::{Error, Result, suggest};

/// The name of each row, by table and id. They are as the designer typed them, so escape them before printing.
#[derive(Clone, Debug)]
pub(crate) struct Names(BTreeMap<&'static str, BTreeMap<String, String>>);

impl Names {
    /// The names in `language`, or the plain ones where a row has none in it.
    pub(crate) fn new(ruleset: &Ruleset, language: Option<&str>) -> Result<Names> {
        let sheets = &ruleset.0.sheets;
        let language = language.map(str::to_lowercase).unwrap_or_default();
        let columns = TABLES
            .iter()
            .flat_map(|table| sheets.rows(table))
            .flat_map(|row| row.cells.keys());
        let known: BTreeSet<&str> = columns
            .filter_map(|column| column.strip_prefix("name."))
            .chain(["en"])
            .collect();
        if !language.is_empty() && !known.contains(language.as_str()) {
            let message = format!(
                "the ruleset `{}` has no column `name.{language}`",
                ruleset.name()
            );
            return Err(Error::new(message).help(suggest(&language, known)));
        }

        let column = format!("name.{language}");
        let mut by_table = BTreeMap::new();
        for table in TABLES {
            by_table.insert(table.name, names_by_id(sheets.rows(table), &column));
        }
        Ok(Names(by_table))
    }

    /// The name of the row `id` of `table`, or the id if it has none.
    pub(crate) fn of<'a>(&'a self, table: &Table, id: &'a str) -> &'a str {
        self.0[table.name].get(id).map_or(id, String::as_str)
    }

    /// The name of `id` in whichever table has it first, for a cause that may be a trap, an item or a status.
    pub(crate) fn of_any_table<'a>(&'a self, id: &'a str) -> &'a str {
        TABLES
            .iter()
            .find_map(|table| self.0[table.name].get(id))
            .map_or(id, String::as_str)
    }
}

/// The name of each of `rows` that has one: the one in `column`, or else the plain one.
fn names_by_id(rows: &[Row], column: &str) -> BTreeMap<String, String> {
    let mut names = BTreeMap::new();
    for row in rows {
        if let Some(id) = row.text("id")
            && let Some(name) = row.text(column).or(row.text("name"))
        {
            names.insert(id.to_owned(), name.to_owned());
        }
    }
    names
}
