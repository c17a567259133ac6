//! The ladder's ratings over time.

use std::collections::BTreeMap;

use rusqlite::params;

use super::{Ledger, now};
use crate::contest::database::{json_column, to_json};
use crate::support::text::Result;

const MAX_MOMENTS: usize = 240;

/// Each bot's rating, by its name.
type Ratings = BTreeMap<String, i32>;

impl Ledger {
    /// The oldest moment first.
    pub(crate) fn history(&self) -> Result<Vec<(i64, Ratings)>> {
        self.rows("SELECT * FROM history ORDER BY time", [], |row| {
            Ok((row.get(0)?, json_column(row, 1)?))
        })
    }

    /// When there are too many moments, the one that is closest to its neighbours goes.
    pub(in crate::contest::live) fn add_to_history(&self, ratings: &Ratings) -> Result<()> {
        self.transaction(|| {
            self.execute(
                "REPLACE INTO history VALUES (?, ?)",
                params![now(), to_json(ratings)],
            )?;
            let times: Vec<i64> =
                self.rows("SELECT time FROM history ORDER BY time", [], |row| {
                    row.get(0)
                })?;
            if times.len() > MAX_MOMENTS
                && let Some(crowded) = times.windows(3).min_by_key(|three| three[2] - three[0])
            {
                self.execute("DELETE FROM history WHERE time = ?", [crowded[1]])?;
            }
            Ok(())
        })
    }

    pub(in crate::contest::live) fn rename_in_history(&self, old: &str, new: &str) -> Result<()> {
        for (time, mut ratings) in self.history()? {
            if let Some(rating) = ratings.remove(old) {
                ratings.insert(new.to_owned(), rating);
                self.execute(
                    "UPDATE history SET ratings = ? WHERE time = ?",
                    params![to_json(&ratings), time],
                )?;
            }
        }
        Ok(())
    }
}
