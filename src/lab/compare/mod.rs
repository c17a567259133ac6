//! Is the new bot better than the old? Both play the same games, until a sequential test can tell.

mod sequential;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::Serialize;

use self::sequential::Test;
pub(crate) use self::sequential::{PATIENCE, Verdict};
use crate::batch::{self, Arena, Attempts, Executor, Fixture, lock};
use crate::contest::{Contest, USUAL_SEATS};
use crate::game::MatchSpec;
use crate::referee::{Entrant, Outcome};
use crate::rng::{self, Dice, Stream};
use crate::ruleset::Ruleset;
use crate::spec::BotSpec;
use crate::text::{Error, IoContext, Result};

pub(crate) struct Comparison {
    /// The new one, the old one, and then their opponents.
    pub(crate) bots: Vec<Entrant>,
    executor: Executor,
    pub(crate) arena: Arena,
    /// The most bots in a game.
    pub(crate) seats: usize,
    /// The most games for each of the two.
    pub(crate) games: u32,
    pub(crate) seed: u64,
    /// Where the replays of the changed games are kept.
    pub(crate) replays: Option<PathBuf>,
}

/// The fields are those of `--json`.
#[derive(Serialize)]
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

#[derive(Serialize)]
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
    #[serde(skip)]
    pub(crate) gained: bool,
}

/// One match, as each of the two bots played it.
struct Pair {
    spec: MatchSpec,
    seat: usize,
    /// The new bot's and then the old one's. The replays are empty unless they are to be kept.
    results: [Attempts<Vec<u8>>; 2],
}

/// Pairs are counted in their own order, not in that of finishing, so the number of jobs changes nothing.
struct Ledger {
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
        seed: u64,
        jobs: usize,
    ) -> Result<Comparison> {
        let mut arena = contest.arena()?;
        let seats = contest.seats.unwrap_or(USUAL_SEATS);
        arena.generate(contest.generate, seats, seed)?;
        let personalities = arena.rules.rules().personalities.iter().filter(|_| against.is_empty());
        let opponents: Vec<BotSpec> =
            personalities.map(|row| BotSpec::builtin(&row.id)).chain(against.to_vec()).collect();
        if opponents.is_empty() {
            return Err(Error::new("these rules have no built-in personalities").help("name opponents with --against"));
        }
        let bots = pair
            .into_iter()
            .chain(&opponents)
            .map(|bot| Entrant::load(bot, &contest.running))
            .collect::<Result<_>>()?;
        let executor = Executor::new(contest.running, jobs);
        Ok(Comparison { bots, executor, seats: seats.min(arena.seats()), arena, games: 0, seed, replays: None })
    }

    /// `progress` hears of the matches gained and lost so far, after each.
    pub(crate) fn run(&self, progress: &(dyn Fn(u32, u32) + Sync)) -> Result<ComparisonReport> {
        if let Some(dir) = &self.replays {
            fs::create_dir_all(dir).cannot(|| format!("make {}", dir.display()))?;
        }
        let ledger =
            Mutex::new(Ledger { early: BTreeMap::new(), test: Test::default(), finding: self.blank(), decided: false });
        batch::each(self.executor.jobs, (1..=self.games).take_while(|_| !lock(&ledger).decided), |game| {
            let pair = self.play(game)?;
            let ledger = &mut *lock(&ledger);
            ledger.early.insert(game, pair);
            while let Some(pair) = ledger.early.remove(&(ledger.finding.games + 1)).filter(|_| !ledger.decided) {
                self.count(&pair, ledger)?;
                progress(ledger.finding.gained, ledger.finding.lost);
            }
            Ok(())
        })?;
        let Ledger { test, finding, decided, .. } = ledger.into_inner().expect("no thread has panicked");
        let verdict = if decided { finding.verdict } else { test.at_the_limit() };
        Ok(ComparisonReport { verdict, distinct: test.distinct(), exhausted: test.exhausted(), ..finding })
    }

    fn blank(&self) -> ComparisonReport {
        let side = |bot: &Entrant| ComparedBot { name: bot.name().to_owned(), wins: 0, faults: 0, first_fault: None };
        let [new, old] = [&self.bots[0], &self.bots[1]].map(side);
        let (verdict, seed, changed) = (Verdict::Undecided, self.seed, Vec::new());
        ComparisonReport {
            verdict,
            games: 0,
            distinct: 0,
            seed,
            gained: 0,
            lost: 0,
            new,
            old,
            changed,
            exhausted: false,
        }
    }

    /// Every game is drawn afresh, as the test's promise requires. The pairing, not the draw, cancels a seat's worth.
    fn play(&self, game: u32) -> Result<Pair> {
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
        let mut fixture = Fixture { map, seed, bots, order, sudden_death: false };
        let limits = self.executor.running.limits;
        let new = self.arena.job(&fixture, &self.bots, limits)?;
        fixture.bots[seat] = 1;
        let old = self.arena.job(&fixture, &self.bots, limits)?;
        let play = |job| match self.replays {
            Some(_) => self.executor.record(job),
            None => {
                self.executor.play(job, || ()).map(|it| Attempts { first: None, last: Vec::new(), outcome: it.outcome })
            }
        };
        Ok(Pair { results: [play(&new)?, play(&old)?], spec: new.spec, seat })
    }

    fn count(&self, pair: &Pair, ledger: &mut Ledger) -> Result<()> {
        let Pair { spec, seat, results } = pair;
        let finding = &mut ledger.finding;
        let id = spec.players[*seat].id;
        let [new, old] = results.each_ref().map(|result| &result.outcome);
        let (new_place, new_share) = finding.new.count(new, id, &spec.ruleset);
        let (old_place, old_share) = finding.old.count(old, id, &spec.ruleset);
        let gain = new_share - old_share;
        finding.games += 1;
        finding.gained += u32::from(gain > 0.0);
        finding.lost += u32::from(gain < 0.0);
        let against: Vec<String> =
            spec.players.iter().filter(|it| it.id != id).map(|rival| rival.name.clone()).collect();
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
            gained: gain > 0.0,
        });
        for (dir, (side, result)) in self.replays.iter().cycle().zip(["new", "old"].into_iter().zip(results)) {
            let path = dir.join(format!("{game}-{side}.jsonl.gz"));
            fs::write(&path, &result.last).cannot(|| format!("write {}", path.display()))?;
        }
        Ok(())
    }
}

impl ComparedBot {
    /// Counts a game played as `id`. Gives the place, and the share of the rivals beaten, a tie being half.
    fn count(&mut self, outcome: &Outcome, id: u32, rules: &Ruleset) -> (u32, f64) {
        let standings = &outcome.standings;
        let own = standings.iter().find(|standing| standing.id == id).expect("every player has a standing");
        let beaten = standings.iter().filter(|rival| rival.place > own.place).count();
        let (rivals, level) =
            (standings.len() - 1, standings.iter().filter(|rival| rival.place == own.place).count() - 1);
        self.wins += u32::from(beaten == rivals);
        self.faults += u64::from(own.faults);
        self.first_fault = self.first_fault.take().or_else(|| outcome.describe_first_fault(id, rules));
        (own.place, (2 * beaten + level) as f64 / (2 * rivals) as f64)
    }
}
