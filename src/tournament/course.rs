//! The course of a tournament: which matches count, and which are due. A run, a reader and a verification follow the
//! same course.

use super::played::Played;
use super::schedule::Schedule;
use super::schedule::bracket::Bracket;
use super::schedule::league::League;
use super::schedule::series::SeriesTerms;
use super::store::Store;
use super::terms::{Entries, Terms};
use crate::batch::Fixture;
use crate::contest::Format;
use crate::text::Result;

pub(crate) struct Course {
    pub(super) schedule: Box<dyn Schedule>,
    /// The matches that count so far, by number.
    pub(crate) matches: Vec<Played>,
    /// The matches whose results the schedule is waiting for. There are none when the tournament is over.
    pub(super) due: Vec<Fixture>,
}

impl Course {
    /// The course of a run, before any result is counted. A league first stores whatever matches its bots lack.
    pub(super) fn plan(store: &Store, terms: &Terms, entries: &Entries) -> Result<Course> {
        Course::begin(store, terms, entries, true)
    }

    /// The course as far as `store` has its results. It writes nothing.
    pub(super) fn read(store: &Store, terms: &Terms, entries: &Entries) -> Result<Course> {
        let mut course = Course::begin(store, terms, entries, false)?;
        while !course.due.is_empty() && course.advance(store, entries)? {}
        Ok(course)
    }

    fn begin(store: &Store, terms: &Terms, entries: &Entries, may_plan: bool) -> Result<Course> {
        let maps = terms.ground.maps.len();
        let mut schedule: Box<dyn Schedule> = match terms.format {
            Format::League => {
                let camps = entries.camps(terms.authors_apart);
                let league = League { camps, maps, seats: terms.seats, games: entries.games, seed: terms.seed };
                let (mut plan, next) = store.plan(&entries.entries)?;
                let size = league.group_size();
                plan.retain(|fixture| league.admits(fixture, size));
                if may_plan {
                    let added = league.complete(&plan, next);
                    store.extend_plan(&entries.entries, &added)?;
                    plan.extend(added);
                }
                Box::new(plan)
            }
            // A series is a bracket whose one group has room for everybody.
            Format::Series | Format::Bracket => {
                let series = SeriesTerms {
                    names: entries.entries.iter().map(|entry| entry.name.clone()).collect(),
                    maps,
                    tie_maps: terms.ground(true).maps.len(),
                    games: entries.games as usize,
                    seed: terms.seed,
                };
                Box::new(Bracket::new(series, terms.seats))
            }
        };
        Ok(Course { due: schedule.next(&[]), schedule, matches: Vec::new() })
    }

    /// Counts the results that `store` has of the matches that are due, and says whether it has them all. If so, the
    /// schedule moves on.
    pub(super) fn advance(&mut self, store: &Store, entries: &Entries) -> Result<bool> {
        let (results, lacking) = store.results(&entries.entries, std::mem::take(&mut self.due))?;
        let is_whole = lacking.is_empty();
        self.due = if is_whole { self.schedule.next(&results) } else { lacking };
        self.matches.extend(results);
        self.matches.sort_unstable_by_key(|played| played.number);
        Ok(is_whole)
    }
}
