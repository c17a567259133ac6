//! The shape of the tables that a ruleset may have. `tables.rs` lists them all, with their columns.

mod tables;

pub(crate) use self::tables::*;

/// The largest number in a cell, and the largest value of a stat.
pub(crate) const MAX_VALUE: i32 = 1_000_000;

/// The definition of a table, such as `items`.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) name: &'static str,
    /// What the manual and an exported file say of it.
    pub(crate) about: &'static str,
    /// Its columns, in the order that holds without a header row. The first is the key.
    pub(crate) columns: &'static [Column],
    /// The fewest cells in a row of a table without a header.
    pub(crate) min_cells: usize,
    /// Whether rows share a key, and are replaced together by a ruleset that extends this one.
    pub(crate) grouped: bool,
}

#[derive(Debug)]
pub(crate) struct Column {
    pub(crate) name: &'static str,
    pub(crate) kind: ColumnKind,
    /// What the manual and an exported file say of it.
    pub(crate) about: &'static str,
    /// Whether the column can change what a command does, and so belongs in a match's digest.
    pub(crate) decides_play: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnKind {
    /// Letters, digits and `_`, in any letter case.
    Id,
    /// Free text.
    Text,
    /// One character of a map.
    Symbol,
    /// Entries split by commas.
    List,
    Number {
        default: i32,
        min: i32,
        max: i32,
    },
}

impl Table {
    pub(crate) fn named(name: &str) -> Option<&'static Table> {
        TABLES.iter().copied().find(|table| table.name == name)
    }

    /// The name of the column that says which row is which.
    pub(crate) fn key(&self) -> &'static str {
        self.columns[0].name
    }

    /// The column of that name. A name in another language, such as `name.de`, is the column `name`.
    pub(crate) fn column(&self, name: &str) -> Option<&'static Column> {
        let name = if name.starts_with("name.") {
            "name"
        } else {
            name
        };
        self.columns.iter().find(|column| column.name == name)
    }
}

impl Column {
    /// The same column, left out of the digest: only displays or built-in bots read it.
    const fn advisory(self) -> Column {
        Column {
            decides_play: false,
            ..self
        }
    }
}
