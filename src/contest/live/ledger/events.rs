//! The ladders and the finals, who plays in them, and what has been ruled on each.

use std::path::{Path, PathBuf};

use rusqlite::params;

use super::Ledger;
use crate::contest::database::{json_column, to_json};
use crate::contest::event::{EventKind, Ruling};
use crate::contest::live::layout;
use crate::support::text::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EventRow {
    pub(crate) id: u32,
    pub(crate) kind: EventKind,
    /// From 1, among the events of its kind.
    pub(crate) number: u32,
    /// Whether an amendment or a reopening has ended it.
    pub(crate) is_superseded: bool,
    /// Whether its folder is in `past`.
    pub(crate) is_moved: bool,
    /// The last seal that a final was given.
    pub(crate) seal: Option<String>,
    /// Whether that seal holds, since no ruling has come after it.
    pub(crate) is_sealed: bool,
}

/// A member of the contest as a final knows them.
pub(in crate::contest::live) struct LineupRow {
    pub(in crate::contest::live) member: u32,
    pub(in crate::contest::live) name: String,
    pub(in crate::contest::live) version: Option<u32>,
}

impl EventRow {
    /// Its folder, in the contest's folder `dir`.
    pub(crate) fn folder(&self, dir: &Path) -> PathBuf {
        if self.is_moved {
            layout::past_folder(dir, self.kind, self.number)
        } else {
            layout::current_folder(dir, self.kind)
        }
    }

    /// As in `ladder-2`, which is what its folder is called in `past`.
    pub(crate) fn name(&self) -> String {
        format!("{}-{}", self.kind, self.number)
    }
}

impl Ledger {
    /// The oldest first.
    pub(crate) fn events(&self) -> Result<Vec<EventRow>> {
        let query = "SELECT id, kind, number, is_superseded, is_moved, seal, is_sealed FROM events ORDER BY id";
        self.rows(query, [], |row| {
            Ok(EventRow {
                id: row.get(0)?,
                kind: row
                    .get_ref(1)?
                    .as_str()?
                    .parse()
                    .unwrap_or(EventKind::Ladder),
                number: row.get(2)?,
                is_superseded: row.get(3)?,
                is_moved: row.get(4)?,
                seal: row.get(5)?,
                is_sealed: row.get(6)?,
            })
        })
    }

    pub(in crate::contest::live) fn current_event(
        &self,
        kind: EventKind,
    ) -> Result<Option<EventRow>> {
        Ok(self
            .events()?
            .into_iter()
            .find(|event| event.kind == kind && !event.is_superseded))
    }

    pub(crate) fn current_ladder(&self) -> Result<EventRow> {
        let missing = || {
            Error::host(format!("{} has no ladder", self.path.display())).help("put back a copy")
        };
        self.current_event(EventKind::Ladder)?.ok_or_else(missing)
    }

    /// The final, if it has begun.
    pub(crate) fn current_final(&self) -> Result<Option<EventRow>> {
        self.current_event(EventKind::Final)
    }

    /// Adds an event with no rulings, and gives its id.
    pub(in crate::contest::live) fn add_event(&self, kind: EventKind) -> Result<u32> {
        let insert =
            "INSERT INTO events (kind, number) SELECT ?1, count(*) + 1 FROM events WHERE kind = ?1";
        self.execute(insert, [kind.to_string()])?;
        Ok(self
            .value("SELECT max(id) FROM events", [])?
            .unwrap_or_default())
    }

    /// In the order of entry.
    pub(in crate::contest::live) fn lineup_of(&self, event: u32) -> Result<Vec<LineupRow>> {
        self.rows(
            "SELECT member, name, version FROM lineups WHERE event = ? ORDER BY rowid",
            [event],
            |row| {
                Ok(LineupRow {
                    member: row.get(0)?,
                    name: row.get(1)?,
                    version: row.get(2)?,
                })
            },
        )
    }

    pub(in crate::contest::live) fn add_to_lineup(
        &self,
        event: u32,
        row: &LineupRow,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO lineups VALUES (?, ?, ?, ?)",
            params![event, row.member, row.name, row.version],
        )
    }

    /// The rulings of an event, the oldest first, each with the id of the member that it is about.
    pub(in crate::contest::live) fn rulings_of(
        &self,
        event: u32,
    ) -> Result<Vec<(Option<u32>, Ruling)>> {
        let query = "SELECT member, ruling FROM rulings WHERE event = ? ORDER BY id";
        self.rows(query, [event], |row| {
            Ok((row.get(0)?, json_column(row, 1)?))
        })
    }

    pub(in crate::contest::live) fn add_ruling(
        &self,
        event: u32,
        member: Option<u32>,
        ruling: &Ruling,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO rulings VALUES (NULL, ?, ?, ?)",
            params![event, member, to_json(ruling)],
        )
    }
}
