//! The practice matches that entrants have asked for.

use rusqlite::{Params, params};
use serde::Serialize;

use super::{Ledger, now};
use crate::support::text::Result;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Practice {
    pub(crate) id: u32,
    pub(crate) entrant: u32,
    pub(crate) version: u32,
    /// `builtin:NAME`, or the name of an entrant or a house bot.
    pub(crate) rival: String,
    pub(crate) map: u32,
    pub(crate) time: i64,
    pub(crate) result: Option<String>,
    /// The name that the replay gives the entrant's own bot.
    pub(crate) own_name: Option<String>,
}

impl Ledger {
    fn practice_where(&self, condition: &str, values: impl Params) -> Result<Vec<Practice>> {
        self.rows(
            &format!("SELECT * FROM practice WHERE {condition} ORDER BY id"),
            values,
            |row| {
                let (id, entrant, version, rival, map, time, result, own_name) = row.try_into()?;
                Ok(Practice {
                    id,
                    entrant,
                    version,
                    rival,
                    map,
                    time,
                    result,
                    own_name,
                })
            },
        )
    }

    /// The oldest first.
    pub(crate) fn practice_of(&self, entrant: u32) -> Result<Vec<Practice>> {
        self.practice_where("member = ?", [entrant])
    }

    pub(crate) fn practice(&self, id: u32) -> Result<Option<Practice>> {
        Ok(self.practice_where("id = ?", [id])?.pop())
    }

    pub(crate) fn unplayed_practice(&self) -> Result<Vec<Practice>> {
        self.practice_where("result IS NULL", [])
    }

    pub(in crate::contest::live) fn add_practice(
        &self,
        entrant: u32,
        version: u32,
        rival: &str,
        map: u32,
    ) -> Result<()> {
        let insert =
            "INSERT INTO practice (member, version, rival, map, time) VALUES (?, ?, ?, ?, ?)";
        self.execute(insert, params![entrant, version, rival, map, now()])
    }

    pub(in crate::contest::live) fn record_practice(
        &self,
        id: u32,
        own_name: &str,
        result: &str,
    ) -> Result<()> {
        self.execute(
            "UPDATE practice SET result = ?, own_name = ? WHERE id = ?",
            params![result, own_name, id],
        )
    }
}
