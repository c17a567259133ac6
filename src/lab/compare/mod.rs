//! Is the new bot better than the old? Both play the same games, until a sequential test can tell.

mod sequential;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::Serialize;

use self::sequential::Test;
pub(crate) use self::sequential::{PATIENCE, Verdict};
use crate::contest::terms::{Contest, USUAL_SEATS};
use crate::engine::game::{MatchSpec, PlayerSpec, Standing};
use crate::engine::map::Map;
use crate::engine::referee::Outcome;
use crate::engine::ruleset::Ruleset;
use crate::engine::spec::BotSpec;
use crate::runner::LoadedBot;
use crate::runner::batch::{Arena, Attempts, Executor, Fixture};
use crate::support::files;
use crate::support::pool::{self, lock};
use crate::support::rng::{self, Dice, Stream};
use crate::support::text::{Error, Result};

#[derive(Clone)]
pub(crate) struct Comparison {
    /// The new one, the old one, and then their opponents.
    pub(crate) bots: Vec<LoadedBot>,
    executor: Executor,
    pub(crate) arena: Arena,
    /// How many of the arena's maps, at its end, follow from the seed; and the seats that they are made for.
    generated: (u32, usize),
    /// The most bots in a game.
    pub(crate) seats: usize,
    /// The most games for each of the two.
    pub(crate) games: u32,
    pub(crate) seed: u64,
    /// Where the replays of the changed games are kept.
    pub(crate) replays: Option<PathBuf>,
}

/// The fields are those of `--json`.
#[derive(Default, Serialize)]
pub(crate) struct ComparisonReport {
    pub(crate) verdict: Verdict,
    pub(crate) games: u32,
    pub(crate) distinct: usize,
    pub(crate) seed: u64,
    pub(crate) gained: u32,
    pub(crate) lost: u32,
    pub(crate) new: ComparedBot,
    pub(crate) old: ComparedBot,
    pub(crate) changed: Vec<Change>,
    /// Whether it stopped because no new game came.
    #[serde(skip)]
    pub(crate) exhausted: bool,
}

#[derive(Default, Serialize)]
pub(crate) struct ComparedBot {
    pub(crate) name: String,
    pub(crate) wins: u32,
    pub(crate) faults: u64,
    pub(crate) first_fault: Option<String>,
}

/// A game in which the two bots placed differently.
#[derive(Serialize)]
pub(crate) struct Change {
    pub(crate) game: u32,
    pub(crate) map: String,
    pub(crate) seed: u64,
    pub(crate) id: u32,
    pub(crate) order: Vec<u32>,
    pub(crate) against: Vec<String>,
    pub(crate) new_place: u32,
    pub(crate) old_place: u32,
    /// The commands that play its two matches again. They are empty until whoever knows the flags fills them in.
    pub(crate) new_command: String,
    pub(crate) old_command: String,
    #[serde(skip)]
    pub(crate) specs: [MatchSpec; 2],
    #[serde(skip)]
    pub(crate) gained: bool,
}

/// One match, as each of the two bots played it.
pub(super) struct Pair {
    /// The new bot's and then the old one's.
    specs: [MatchSpec; 2],
    /// The seat of the two bots.
    id: u32,
    /// In the same order. The replays are empty unless they are to be kept.
    results: [Attempts<Vec<u8>>; 2],
}

/// Pairs are counted in their own order, not in that of finishing, so the number of jobs changes nothing.
#[derive(Default)]
struct PairLedger {
    early: BTreeMap<u32, Pair>,
    test: Test,
    finding: ComparisonReport,
    decided: bool,
}

impl Comparison {
    /// Builds `pair`, which is the new bot and the old, and their opponents. Without any, those are the personalities.
    pub(crate) fn new(
        contest: Contest,
        pair: [&BotSpec; 2],
        against: &[BotSpec],
        games: u32,
        seed: u64,
        jobs: usize,
    ) -> Result<Comparison> {
        let mut arena = contest.arena()?;
        let seats = contest.seats.unwrap_or(USUAL_SEATS);
        arena.generate(contest.generate, seats, seed)?;
        let personalities = arena
            .rules
            .rules()
            .personalities
            .iter()
            .filter(|_| against.is_empty());
        let opponents: Vec<BotSpec> = personalities
            .map(|row| BotSpec::builtin(&row.id))
            .chain(against.to_vec())
            .collect();
        if opponents.is_empty() {
            return Err(Error::new("these rules have no built-in personalities")
                .help("name opponents with --against"));
        }
        let load = |bot| LoadedBot::load(bot, &contest.running);
        let bots = pair
            .into_iter()
            .chain(&opponents)
            .map(load)
            .collect::<Result<_>>()?;
        let executor = Executor::new(contest.running, jobs);
        let generated = (contest.generate, seats);
        let seats = seats.min(arena.seats());
        Ok(Comparison {
            bots,
            executor,
            generated,
            seats,
            arena,
            games,
            seed,
            replays: None,
        })
    }

    /// The same comparison on the games, and the generated maps, of another seed.
    pub(super) fn with_seed(&self, seed: u64) -> Result<Comparison> {
        let (mut arena, (generated, seats)) = (self.arena.clone(), self.generated);
        arena.maps.truncate(arena.maps.len() - generated as usize);
        arena.generate(generated, seats, seed)?;
        Ok(Comparison {
            arena,
            seed,
            ..self.clone()
        })
    }

    pub(super) fn jobs(&self) -> usize {
        self.executor.jobs
    }

    /// All that decides its games, as text. It does not depend on where the bots and the maps are.
    pub(super) fn terms(&self) -> Result<String> {
        let Arena {
            rules,
            maps,
            rounds,
        } = &self.arena;
        let bot = |bot: &LoadedBot| {
            Ok(PlayerSpec {
                bot: None,
                ..bot.player_spec(rules)?
            })
        };
        let bots: Vec<PlayerSpec> = self.bots.iter().map(bot).collect::<Result<_>>()?;
        let maps: Vec<_> = maps.iter().map(Map::rows).collect();
        let numbers = (
            rounds,
            self.seats,
            self.games,
            self.seed,
            self.executor.running.limits,
        );
        Ok(format!(
            "{} {}",
            env!("CARGO_PKG_VERSION"),
            serde_json::json!([bots, maps, rules.sheets(), numbers])
        ))
    }

    /// `progress` hears of the matches gained and lost so far, after each.
    pub(crate) fn run(&self, progress: &(dyn Fn(u32, u32) + Sync)) -> Result<ComparisonReport> {
        if let Some(folder) = &self.replays {
            let is_a_replay = |path: &PathBuf| {
                ["-new.jsonl.gz", "-old.jsonl.gz"]
                    .iter()
                    .any(|end| path.to_string_lossy().ends_with(end))
            };
            if let Some(earlier) = files::inside(folder).find(is_a_replay) {
                return Err(
                    Error::new(format!("{} is already there", earlier.display()))
                        .help("give --replays another folder, or remove the earlier replays"),
                );
            }
            files::make_folder(folder)?;
        }
        let [new, old] = [0, 1].map(|at| ComparedBot {
            name: self.bots[at].name().to_owned(),
            ..Default::default()
        });
        let finding = ComparisonReport {
            seed: self.seed,
            new,
            old,
            ..Default::default()
        };
        let ledger = Mutex::new(PairLedger {
            finding,
            ..PairLedger::default()
        });
        pool::each(
            self.executor.jobs,
            (1..=self.games).take_while(|_| !lock(&ledger).decided),
            |game| {
                let pair = self.play(game, [self.bots[0].clone(), self.bots[1].clone()])?;
                let ledger = &mut *lock(&ledger);
                ledger.early.insert(game, pair);
                while let Some(pair) = ledger
                    .early
                    .remove(&(ledger.finding.games + 1))
                    .filter(|_| !ledger.decided)
                {
                    self.count(&pair, ledger)?;
                    progress(ledger.finding.gained, ledger.finding.lost);
                }
                Ok(())
            },
        )?;
        let PairLedger {
            test,
            finding,
            decided,
            ..
        } = ledger.into_inner().expect("no thread has panicked");
        let verdict = if decided {
            finding.verdict
        } else {
            test.at_the_limit()
        };
        Ok(ComparisonReport {
            verdict,
            distinct: test.distinct(),
            exhausted: test.exhausted(),
            ..finding
        })
    }

    /// Every game is drawn afresh, as the test's promise requires. The pairing, not the draw, cancels a seat's worth.
    /// `sides` take the places of the new bot and the old.
    pub(super) fn play(&self, game: u32, sides: [LoadedBot; 2]) -> Result<Pair> {
        let seed = rng::derive(self.seed, &format!("game {game}"));
        let mut dice = Stream::new(seed, "lineup");
        let mut bots: Vec<usize> = (2..self.bots.len()).collect();
        dice.shuffle(&mut bots);
        bots.truncate(self.seats - 1);
        let seat = dice.below(bots.len() as u64 + 1) as usize;
        bots.insert(seat, 0);
        let mut order: Vec<usize> = (0..bots.len()).collect();
        dice.shuffle(&mut order);
        let map = dice.below(self.arena.maps.len() as u64) as usize;
        let mut fixture = Fixture {
            map,
            seed,
            bots,
            order,
            sudden_death: false,
        };
        let limits = self.executor.running.limits;
        let field = [&sides, &self.bots[2..]].concat();
        let new = self.arena.job(&fixture, &field, limits)?;
        fixture.bots[seat] = 1;
        let old = self.arena.job(&fixture, &field, limits)?;
        let unrecorded = |played: Attempts<()>| Attempts {
            first: None,
            last: Vec::new(),
            outcome: played.outcome,
        };
        let play = |job| match self.replays {
            Some(_) => self.executor.record(job),
            None => self.executor.play(job, || ()).map(unrecorded),
        };
        Ok(Pair {
            results: [play(&new)?, play(&old)?],
            id: new.spec.players[seat].id,
            specs: [new.spec, old.spec],
        })
    }

    fn count(&self, pair: &Pair, ledger: &mut PairLedger) -> Result<()> {
        let &Pair {
            ref specs,
            id,
            ref results,
        } = pair;
        let (spec, finding) = (&specs[0], &mut ledger.finding);
        let [new, old] = results.each_ref().map(|result| &result.outcome);
        let new_place = finding.new.count(new, id, &spec.ruleset);
        let old_place = finding.old.count(old, id, &spec.ruleset);
        let gain = pair.gain();
        finding.games += 1;
        finding.gained += u32::from(gain > 0.0);
        finding.lost += u32::from(gain < 0.0);
        let against: Vec<String> = spec
            .players
            .iter()
            .filter(|it| it.id != id)
            .map(|rival| rival.name.clone())
            .collect();
        let play = format!("{id} {against:?} {} {}", new.play, old.play);
        if let Some(verdict) = ledger.test.add(gain, play) {
            (finding.verdict, ledger.decided) = (verdict, true);
        }
        if gain == 0.0 {
            return Ok(());
        }
        let game = finding.games;
        finding.changed.push(Change {
            game,
            map: spec.map.name().to_owned(),
            seed: spec.seed,
            id,
            order: spec.turn_order().to_vec(),
            against,
            new_place,
            old_place,
            new_command: String::new(),
            old_command: String::new(),
            specs: specs.clone(),
            gained: gain > 0.0,
        });
        for (dir, (side, result)) in self
            .replays
            .iter()
            .cycle()
            .zip(["new", "old"].into_iter().zip(results))
        {
            files::write(&dir.join(format!("{game}-{side}.jsonl.gz")), &result.last)?;
        }
        Ok(())
    }
}

impl Pair {
    /// The new bot's share of its rivals beaten, less the old one's.
    pub(super) fn gain(&self) -> f64 {
        share_beaten(&self.results[0].outcome, self.id)
            - share_beaten(&self.results[1].outcome, self.id)
    }

    /// For each of the two bots, its number of faults and the first in words.
    pub(super) fn faults(&self) -> [(u32, Option<String>); 2] {
        self.results.each_ref().map(|Attempts { outcome, .. }| {
            (
                standing(outcome, self.id).faults,
                outcome.describe_first_fault(self.id, &self.specs[0].ruleset),
            )
        })
    }
}

impl ComparedBot {
    /// Counts a game played as `id`, and gives the place.
    fn count(&mut self, outcome: &Outcome, id: u32, rules: &Ruleset) -> u32 {
        let own = standing(outcome, id);
        self.wins += u32::from(share_beaten(outcome, id) == 1.0);
        self.faults += u64::from(own.faults);
        self.first_fault = self
            .first_fault
            .take()
            .or_else(|| outcome.describe_first_fault(id, rules));
        own.place
    }
}

fn standing(outcome: &Outcome, id: u32) -> &Standing {
    outcome
        .standings
        .iter()
        .find(|standing| standing.id == id)
        .expect("every player has a standing")
}

/// The share of its rivals that player `id` placed above, a tie being half.
fn share_beaten(outcome: &Outcome, id: u32) -> f64 {
    let (standings, place) = (&outcome.standings, standing(outcome, id).place);
    let beaten = standings.iter().filter(|rival| rival.place > place).count();
    let level = standings
        .iter()
        .filter(|rival| rival.place == place)
        .count()
        - 1;
    (2 * beaten + level) as f64 / (2 * (standings.len() - 1)) as f64
}
