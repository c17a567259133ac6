//! When the standings last changed, and what they were before.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Report;
use crate::contest::event::store::Store;
use crate::support::text::Result;

const FACT: &str = "edition";

/// One state of the standings, by which the site shows who has moved up or down.
#[derive(Serialize, Deserialize)]
pub(crate) struct Edition {
    /// The day on which the standings changed, as in `3 March 2027`.
    pub(crate) date: String,
    matches: usize,
    /// Each bot's place, and its rating in tenths.
    standings: BTreeMap<String, (usize, i64)>,
    /// Each bot's place in the edition before, if there was one.
    pub(crate) places_before: Option<BTreeMap<String, usize>>,
}

impl Edition {
    /// The edition of `report`, which is stored. If the standings have not changed it is the last edition, so that a run
    /// with nothing to play shows the same movement.
    pub(super) fn next(report: &Report, store: &Store) -> Result<Edition> {
        let mut standings = BTreeMap::new();
        for standing in &report.standings {
            let tenths = (standing.rating * 10.0) as i64;
            standings.insert(standing.name.clone(), (standing.place, tenths));
        }

        let mut places_before = None;
        if let Some(last) = store.fact::<Edition>(FACT)? {
            if last.matches == report.matches && last.standings == standings {
                return Ok(last);
            }
            let places = last
                .standings
                .into_iter()
                .map(|(name, (place, _))| (name, place));
            places_before = Some(places.collect());
        }

        let today = jiff::ZonedDateTime::new(jiff::Timestamp::now(), jiff::tz::TimeZone::system());
        let edition = Edition {
            date: today.strftime("%-d %B %Y").to_string(),
            matches: report.matches,
            standings,
            places_before,
        };
        store.set_fact(FACT, &edition)?;
        Ok(edition)
    }
}
