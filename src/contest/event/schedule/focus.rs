//! What follows a league's first stage: nothing, or smaller and smaller leagues of the bots that may still be on top.

use std::collections::HashSet;

use super::Schedule;
use super::league::{Dealer, League};
use crate::contest::event::played::{Distinct, Played, distinct};
use crate::contest::event::rating::{Fit, RatingMethod, weights};
use crate::runner::batch::Fixture;
use crate::support::rng;

/// The schedule of a league. Without a focus on the top places, it has only its first stage.
pub(crate) struct Focus {
    /// The league's terms. Its `games` are the budget of all the stages together, for each bot of the field.
    league: League,
    names: Vec<String>,
    /// The number of bots in each stage. Each stage has an equal share of the matches.
    sizes: Vec<usize>,
    dealt_stages: usize,
    results: Vec<Played>,
    /// The seeds of the matches that were dealt after the first stage.
    later_seeds: HashSet<u64>,
    /// Which bots entered together. It is empty if all did.
    cohorts: Vec<u32>,
    method: RatingMethod,
}

impl Focus {
    /// `top` is the number of places that matter, if not all do.
    pub(crate) fn new(league: League, names: Vec<String>, top: Option<usize>) -> Focus {
        let sizes = stage_sizes(names.len(), top, league.seats);
        Focus {
            league,
            names,
            sizes,
            dealt_stages: 1,
            results: Vec::new(),
            later_seeds: HashSet::new(),
            cohorts: Vec::new(),
            method: RatingMethod::LATEST,
        }
    }

    /// This schedule, for bots that entered in these `cohorts`.
    pub(crate) fn with_cohorts(self, cohorts: Vec<u32>, method: RatingMethod) -> Focus {
        Focus {
            cohorts,
            method,
            ..self
        }
    }

    /// The league of the whole field.
    pub(crate) fn first_stage(&self) -> League {
        League {
            games: self.games(self.names.len()),
            ..self.league.clone()
        }
    }

    /// The matches for each bot in a stage of `bots`.
    fn games(&self, bots: usize) -> u32 {
        let seats = u64::from(self.league.games) * self.names.len() as u64;
        seats.div_ceil((self.sizes.len() * bots) as u64) as u32
    }

    /// The `count` bots whose intervals reach highest, in the order of entry.
    fn leaders(&self, count: usize) -> Vec<usize> {
        let games = distinct(&self.results);
        let ratings = Fit::new(self.names.len(), &games, &self.weights(&games)).ratings();
        let mut bots: Vec<usize> = (0..ratings.len()).collect();
        // Whole points, so that the last digits of another machine's arithmetic change nothing.
        bots.sort_by_key(|&bot| -(ratings[bot].high.round() as i64));
        bots.truncate(count);
        bots.sort_unstable();
        bots
    }
}

impl Schedule for Focus {
    fn next(&mut self, results: &[Played]) -> Vec<Fixture> {
        let Some(&size) = self.sizes.get(self.dealt_stages) else {
            return Vec::new();
        };
        self.dealt_stages += 1;
        self.results
            .extend(results.iter().filter(|played| !played.is_void).cloned());
        let bots = self.leaders(size);
        // Seeds follow from the names, so a stage that has the same bots in a later run needs no new match.
        let names: Vec<&str> = bots.iter().map(|&bot| self.names[bot].as_str()).collect();
        let seed = rng::derive(
            self.league.seed,
            &format!("focus {}\n{}", self.dealt_stages, names.join("\n")),
        );
        let camps = bots.iter().map(|&bot| self.league.camps[bot]).collect();
        let stage = League {
            camps,
            seed,
            games: self.games(size),
            ..self.league.clone()
        };
        if stage.group_size() < 2 {
            return Vec::new();
        }
        let mut fixtures: Vec<Fixture> = Dealer::new(stage, &[], &[], 0).collect();
        // The stage numbers its own bots from 0, and the tournament knows them by their index in the field.
        for bot in fixtures.iter_mut().flat_map(|fixture| &mut fixture.bots) {
            *bot = bots[*bot];
        }
        self.later_seeds
            .extend(fixtures.iter().map(|fixture| fixture.seed));
        fixtures
    }

    fn weights(&self, games: &[Distinct]) -> Vec<f64> {
        let is_in_first_stage = |played: &Played| !self.later_seeds.contains(&played.fixture.seed);
        weights::in_stages(games, is_in_first_stage, &self.cohorts, self.method)
    }
}

/// The number of bots in each stage. The field is halved until twice the `top` are left, and never so few that
/// every match would have the same bots.
pub(crate) fn stage_sizes(bots: usize, top: Option<usize>, seats: usize) -> Vec<usize> {
    let last = top.map_or(bots, |top| (2 * top).max(seats + 2));
    let mut size = bots;
    let mut sizes = vec![size];
    while size > last {
        size = size.div_ceil(2).max(last);
        sizes.push(size);
    }
    sizes
}
