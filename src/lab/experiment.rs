//! A run of matches in which no bot is favoured by its seat or its place in the turn order.

use crate::contest::terms::{Contest, MAX_SEATS};
use crate::engine::game::MatchSpec;
use crate::engine::referee::{Listener, Outcome};
use crate::engine::spec::BotSpec;
use crate::runner::LoadedBot;
use crate::runner::batch::{Arena, Attempts, Executor, Fixture, Job};
use crate::support::pool;
use crate::support::rng::{self, Dice, Stream};
use crate::support::text::{Error, Result};

const MAX_GENERATED_SEATS: usize = 8;

#[derive(Clone)]
pub(crate) struct Experiment {
    /// With more of them than a map has spawns, they take turns to sit out.
    pub(crate) bots: Vec<LoadedBot>,
    /// The rules, and the maps that were named.
    pub(crate) arena: Arena,
    /// How many more maps are generated from the seed.
    pub(crate) generate: u32,
    /// The most bots in a match.
    pub(crate) seats: usize,
    pub(crate) games: u32,
    pub(crate) seed: u64,
    pub(crate) executor: Executor,
}

/// An experiment with its maps generated and its bots checked.
pub(super) struct Rotation<'a> {
    experiment: &'a Experiment,
    pub(super) arena: Arena,
    pub(super) seats: usize,
}

/// One match of an experiment, and how it ended.
pub(super) struct Trial {
    pub(super) fixture: Fixture,
    pub(super) spec: MatchSpec,
    /// The players' ids, seat by seat.
    pub(super) ids: Vec<u32>,
    pub(super) outcome: Outcome,
    /// Equal for two matches in which the same bots did the same things, though a bot may have been named twice.
    pub(super) signature: u64,
}

impl Experiment {
    /// Loads the maps of `contest`, and then builds `bots`.
    pub(crate) fn new(
        contest: Contest,
        bots: &[BotSpec],
        games: u32,
        seed: u64,
        jobs: usize,
    ) -> Result<Experiment> {
        let arena = contest.arena()?;
        let bots = bots
            .iter()
            .map(|bot| LoadedBot::load(bot, &contest.running))
            .collect::<Result<_>>()?;
        let seats = contest.seats.unwrap_or(MAX_SEATS);
        let executor = Executor::new(contest.running, jobs);
        Ok(Experiment {
            bots,
            arena,
            generate: contest.generate,
            seats,
            games,
            seed,
            executor,
        })
    }

    pub(super) fn rotation(&self) -> Result<Rotation<'_>> {
        if self.bots.len() < 2 {
            return Err(Error::new("a match takes at least 2 bots")
                .help("add a rival, such as builtin:warrior"));
        }
        self.bots
            .iter()
            .try_for_each(|bot| bot.player_spec(&self.arena.rules).map(drop))?;
        let wanted = self.bots.len().min(self.seats);
        let mut arena = self.arena.clone();
        arena.generate(self.generate, wanted.min(MAX_GENERATED_SEATS), self.seed)?;
        Ok(Rotation {
            experiment: self,
            seats: wanted.min(arena.seats()),
            arena,
        })
    }
}

impl Rotation<'_> {
    /// Plays each match that `adjust` keeps, after it has had its say in it. `count` gets the match's number, its result,
    /// and the listener from `listen` that heard it.
    pub(super) fn play<L: Listener>(
        &self,
        listen: impl Fn() -> L + Sync,
        adjust: impl Fn(&Fixture, &mut Job) -> bool + Sync,
        count: impl Fn(u32, &Trial, L) -> Result<()> + Sync,
    ) -> Result<()> {
        let Experiment {
            bots,
            games,
            executor,
            ..
        } = self.experiment;
        pool::each(executor.jobs, 0..*games, |game| {
            let fixture = self.deal(game);
            let mut job = self.arena.job(&fixture, bots, executor.running.limits)?;
            if adjust(&fixture, &mut job) {
                let Attempts { last, outcome, .. } = executor.play(&job, &listen)?;
                let ids = job.spec.players.iter().map(|player| player.id).collect();
                let bots: Vec<_> = job
                    .spec
                    .players
                    .iter()
                    .map(|it| it.sha256.as_ref().unwrap_or(&it.name))
                    .collect();
                let signature = rng::derive(0, &format!("{bots:?} {}", outcome.play));
                count(
                    game,
                    &Trial {
                        fixture,
                        spec: job.spec,
                        ids,
                        outcome,
                        signature,
                    },
                    last,
                )?;
            }
            Ok(())
        })
    }

    /// Matches come in blocks on one map. A block shuffles the bots and the turn order, and then rotates both, so
    /// that in it each bot has each seat at each place in the order once.
    fn deal(&self, game: u32) -> Fixture {
        let Experiment { bots, seed, .. } = self.experiment;
        // Maps change after each rotation of the bots, so that a short experiment sees many of them.
        let lap = game as usize / bots.len();
        let map = lap % self.arena.maps.len();
        let visit = lap / self.arena.maps.len();
        let mut dice = Stream::new(*seed, &format!("block {map} {}", visit / self.seats));
        let mut seated: Vec<usize> = (0..bots.len()).collect();
        let mut order: Vec<usize> = (0..self.seats).collect();
        dice.shuffle(&mut seated);
        dice.shuffle(&mut order);
        seated.rotate_left(game as usize % bots.len());
        seated.truncate(self.seats);
        order.rotate_left(visit % self.seats);
        Fixture {
            map,
            seed: rng::derive(*seed, &format!("game {game}")),
            bots: seated,
            order,
            sudden_death: false,
        }
    }
}

impl Trial {
    pub(super) fn seat_of(&self, id: u32) -> Option<usize> {
        self.ids.iter().position(|&own| own == id)
    }

    /// The seat that took the first place alone.
    pub(super) fn winner(&self) -> Option<usize> {
        let standings = &self.outcome.standings;
        self.seat_of(standings[0].id)
            .filter(|_| standings[1].place > 1)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn each_bot_has_each_seat_at_each_place_in_the_order_equally_often_on_each_map() {
        for field in [2, 4, 5] {
            let seats = field.min(4);
            let contest = Contest {
                maps: vec!["pit".into(), "maze".into()],
                ..Contest::default()
            };
            let experiment =
                Experiment::new(contest, &vec![BotSpec::builtin("idle"); field], 0, 3, 1).unwrap();
            let rotation = experiment.rotation().unwrap();
            let mut met = BTreeMap::new();
            for fixture in (0..3 * 2 * field * seats).map(|game| rotation.deal(game as u32)) {
                for (place, &seat) in fixture.order.iter().enumerate() {
                    *met.entry((fixture.map, fixture.bots[seat], seat, place))
                        .or_insert(0) += 1;
                }
            }
            assert_eq!(
                met.into_values().collect::<Vec<_>>(),
                vec![3; 2 * field * seats * seats]
            );
        }
    }
}
