//! When the standings last changed, and what they were before.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Report;
use crate::contest::event::store::Store;
use crate::support::text::Result;

const FACT: &str = "edition";

#[derive(Serialize, Deserialize)]
pub(crate) struct Edition {
    /// `3 March 2027`.
    pub(crate) date: String,
    matches: usize,
    /// Each bot's place, and its rating in tenths.
    standings: BTreeMap<String, (usize, i64)>,
    /// Each bot's place in the edition before, if there was one.
    pub(crate) places_before: Option<BTreeMap<String, usize>>,
}

impl Edition {
    /// The stored edition if `report` has the same standings, so that a run with nothing to play shows the same movement.
    pub(super) fn next(report: &Report, store: &Store) -> Result<Edition> {
        let standings = report
            .standings
            .iter()
            .map(|it| (it.name.clone(), (it.place, (it.rating * 10.0) as i64)));
        let (standings, matches) = (standings.collect(), report.matches);
        let places_before = match store.fact::<Edition>(FACT)? {
            Some(last) if last.matches == matches && last.standings == standings => {
                return Ok(last);
            }
            last => last.map(|last| {
                last.standings
                    .into_iter()
                    .map(|(name, (place, _))| (name, place))
                    .collect()
            }),
        };
        let today = jiff::ZonedDateTime::new(jiff::Timestamp::now(), jiff::tz::TimeZone::system());
        let edition = Edition {
            date: today.strftime("%-d %B %Y").to_string(),
            matches,
            standings,
            places_before,
        };
        store.set_fact(FACT, &edition).map(|()| edition)
    }
}
