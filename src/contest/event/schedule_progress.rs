//! The course of a tournament: which matches count, and which are due. A run, a reader and a verification follow the
//! same course.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::ids::{BotId, MatchId};
use super::played::Played;
use super::schedule::Schedule;
use super::schedule::bracket::Bracket;
use super::schedule::focus::Focus;
use super::schedule::league::{Dealer, League};
use super::schedule::series::SeriesTerms;
use super::store::Store;
use super::terms::{Entries, FixedTerms};
use crate::contest::terms::Format;
use crate::runner::batch::Fixture;
use crate::support::text::Result;

/// How many of a league's matches are planned at a time, so that a large one starts at once.
const PLANNED_AHEAD: usize = 4000;

pub(crate) struct ScheduleProgress {
    pub(in crate::contest) schedule: Box<dyn Schedule>,
    /// The matches that count so far. When the course has been followed as far as it goes, they are in order of number.
    pub(crate) matches: Vec<Played>,
    /// The matches whose results are awaited. There are none when the tournament is over.
    pub(in crate::contest) due: Vec<Fixture>,
    /// How many of `matches` the schedule has been told of.
    told: usize,
    /// Adds to a league's stored plan, in a run.
    dealer: Option<Dealer>,
    /// The matches that a run would add to it, for a reader.
    lacking: usize,
}

/// The addition to a league's plan that is under way. A run that resumes it deals what an unbroken run would have.
#[derive(PartialEq, Serialize, Deserialize)]
struct Addition {
    bots: Vec<BotId>,
    games: u32,
    /// The id of the last planned match before it.
    after: u64,
}

impl ScheduleProgress {
    /// The course of a run, before any result is counted. A league plans the matches that its bots lack as it goes.
    pub(in crate::contest) fn plan(
        store: &Store,
        terms: &FixedTerms,
        entries: &Entries,
    ) -> Result<ScheduleProgress> {
        ScheduleProgress::begin(store, terms, entries, true)
    }

    /// The course as far as `store` has its results. It writes nothing.
    pub(in crate::contest) fn read(
        store: &Store,
        terms: &FixedTerms,
        entries: &Entries,
    ) -> Result<ScheduleProgress> {
        let mut course = ScheduleProgress::begin(store, terms, entries, false)?;
        while !course.due.is_empty() && course.advance(store, entries)? {}
        Ok(course)
    }

    fn begin(
        store: &Store,
        terms: &FixedTerms,
        entries: &Entries,
        may_plan: bool,
    ) -> Result<ScheduleProgress> {
        let maps = terms.ground.maps.len();
        let names: Vec<String> = entries
            .entries
            .iter()
            .map(|entry| entry.name.clone())
            .collect();
        let course = |schedule| ScheduleProgress {
            schedule,
            matches: Vec::new(),
            due: Vec::new(),
            told: 0,
            dealer: None,
            lacking: 0,
        };
        let mut course = if terms.format == Format::League {
            let camps = entries.camps(terms.authors_apart);
            let league = League {
                camps,
                maps,
                seats: terms.seats,
                games: entries.games,
                seed: terms.seed,
            };
            let cohorts = entries.entries.iter().map(|entry| entry.cohort).collect();
            let focus =
                Focus::new(league, names, entries.focus).with_cohorts(cohorts, terms.rating_method);
            let league = focus.first_stage();
            let (mut plan, last) = store.plan(&entries.entries)?;
            let size = league.group_size();
            plan.retain(|(_, fixture)| league.admits(fixture, size));
            let (ids, plan): (Vec<u64>, Vec<Fixture>) = plan.into_iter().unzip();
            let mut dealer = None;
            let lacking = league.lacking(&plan);
            if may_plan && lacking > 0 {
                let bots = entries.entries.iter().map(|entry| entry.bot).collect();
                let addition = Addition {
                    bots,
                    games: league.games,
                    after: last,
                };
                let begun = store.fact::<Addition>("addition")?;
                let begun = begun
                    .filter(|begun| begun.bots == addition.bots && begun.games == addition.games);
                let addition = begun.unwrap_or(addition);
                store.set_fact("addition", &addition)?;
                let (before, added) =
                    plan.split_at(ids.partition_point(|&id| id <= addition.after));
                dealer = Some(Dealer::new(league, before, added, last));
            }
            ScheduleProgress {
                due: plan,
                dealer,
                lacking: if may_plan { 0 } else { lacking },
                ..course(Box::new(focus))
            }
        } else {
            let series = SeriesTerms {
                disqualified: names
                    .iter()
                    .map(|name| entries.is_disqualified(name))
                    .collect(),
                names,
                maps,
                tie_maps: terms.ground(true).maps.len(),
                games: entries.games,
                seed: terms.seed,
            };
            // A series is a bracket whose one group has room for everybody.
            course(Box::new(Bracket::new(series, terms.seats)))
        };
        course.deal(store, entries)?;
        Ok(course)
    }

    /// About how many more matches a league will plan.
    pub(in crate::contest) fn unplanned(&self) -> usize {
        self.dealer.as_ref().map_or(self.lacking, Dealer::remaining)
    }

    /// Orders the `lacking` matches of a field of `bots` so that whoever has the fewest results plays next. Gives the
    /// number of results of each bot.
    pub(in crate::contest) fn put_neediest_first(
        &self,
        lacking: &mut [(MatchId, Fixture)],
        bots: usize,
    ) -> Vec<usize> {
        let mut results = vec![0_usize; bots];
        let fixtures = self
            .matches
            .iter()
            .map(|played| &played.fixture)
            .chain(&self.due);
        for &bot in fixtures.flat_map(|fixture| &fixture.bots) {
            results[bot] += 1;
        }
        for &bot in lacking.iter().flat_map(|(_, fixture)| &fixture.bots) {
            results[bot] -= 1;
        }
        // A match's turn comes when its neediest bot would have so many results.
        let mut expected = results.clone();
        let mut turns = HashMap::new();
        for (number, fixture) in lacking.iter() {
            for &bot in &fixture.bots {
                expected[bot] += 1;
            }
            turns.insert(*number, fixture.bots.iter().map(|&bot| expected[bot]).min());
        }
        lacking.sort_by_key(|(number, _)| turns[number]);
        results
    }

    /// Counts the results that `store` has of the matches that are due, and says whether it has them all. If so, the
    /// course moves on.
    pub(in crate::contest) fn advance(&mut self, store: &Store, entries: &Entries) -> Result<bool> {
        let (mut results, lacking) = store.results(entries, std::mem::take(&mut self.due))?;
        if self.matches.is_empty() {
            // To append would hold them twice for a moment.
            self.matches = results;
        } else {
            self.matches.append(&mut results);
        }
        let is_whole = lacking.is_empty();
        self.due = lacking;
        if is_whole {
            self.deal(store, entries)?;
        }
        if !is_whole || self.due.is_empty() {
            self.matches.retain(|played| !played.is_void);
            self.matches.sort_unstable_by_key(|played| played.number);
        }
        Ok(is_whole)
    }

    /// Adds the next part of a league's plan to what is due. If nothing is due then, the schedule has its turn.
    fn deal(&mut self, store: &Store, entries: &Entries) -> Result<()> {
        if let Some(dealer) = &mut self.dealer {
            let added: Vec<Fixture> = dealer.take(PLANNED_AHEAD).collect();
            store.extend_plan(&entries.entries, &added)?;
            self.due.extend(added);
        }
        if self.due.is_empty() {
            self.dealer = None;
            self.due = self.schedule.next(&self.matches[self.told..]);
            self.told = self.matches.len();
        }
        Ok(())
    }
}
