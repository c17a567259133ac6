//! Reads a file of loot tables that belongs to no ruleset, for `scriptbot loot`.

use std::collections::BTreeSet;
use std::path::Path;

use super::rows::Id;
use super::schema::{ITEMS, LOOT};
use super::sheets::{Origin, Placed, Row, Sheets};
use super::table::{self, MAX_FILE_BYTES};
use super::{Loaded, Ruleset};
use crate::support::text::{Result, Source};

/// A ruleset that holds only the loot tables of the file at `path`, and an item for every id that they name.
pub(super) fn read(path: &Path) -> Result<Ruleset> {
    let mut errors = Vec::new();
    let mut sheets = Sheets {
        name: path.display().to_string(),
        ..Sheets::default()
    };
    let source = Source::read(path, MAX_FILE_BYTES)?;
    sheets.overlay(&LOOT, table::read(&LOOT, source, &mut errors));
    sheets.tidy(&mut errors);

    let item_ids: BTreeSet<&str> = sheets
        .rows(&LOOT)
        .iter()
        .filter_map(|row| row.text("item"))
        .flat_map(|set| set.split(['+', '*']))
        .filter(|&id| Id::is_valid(id) && id != "none")
        .collect();
    let items = item_ids.into_iter().map(placeholder_item).collect();
    sheets.overlay(&ITEMS, items);
    Loaded::checked(sheets, errors).map(Ruleset::from)
}

/// A row for an item of which only the `id` is known.
fn placeholder_item(id: &str) -> Row {
    let mut row = Row::default();
    for (column, text) in [("id", id), ("kind", "misc")] {
        let cell = Placed {
            value: text.to_owned(),
            place: Origin::default(),
        };
        row.cells.insert(column.to_owned(), cell);
    }
    row
}
