//! Plays matches on this machine, so that its own slowness is never a bot's loss.

use std::sync::{Arc, PoisonError, RwLock};

use super::Lineup;
use crate::ai;
use crate::bot::Running;
use crate::game::Game;
use crate::map::Map;
use crate::referee::{Conditions, Entrant, Match, Outcome, Record};
use crate::replay::Writer;
use crate::ruleset::Ruleset;
use crate::text::{Error, Result, shorten};

/// Five turns without a valid command are a forfeit.
const SMOKE_ROUNDS: u32 = 5;

/// Threads share one, and may each be playing a match.
pub(crate) struct Host {
    pub(super) running: Running,
    /// Its name in the replays, if it is a worker of a cluster.
    pub(super) worker: Option<String>,
    /// Every match holds this to read; a second attempt holds it to write, and so runs alone.
    pub(super) floor: Arc<RwLock<()>>,
}

/// A match and its gzipped replay.
pub(crate) struct Recorded {
    pub(crate) outcome: Outcome,
    pub(crate) replay: Vec<u8>,
}

pub(crate) struct Attempts {
    /// The replay of an attempt in which a call ran out of time on the clock, but not in CPU time.
    pub(crate) first: Option<Vec<u8>>,
    /// The one that counts.
    pub(crate) last: Recorded,
}

/// Where a smoke match is played.
pub(crate) struct Trial<'a> {
    pub(crate) rules: &'a Ruleset,
    pub(crate) map: &'a Map,
    pub(crate) seed: u64,
    pub(crate) seats: usize,
}

impl Host {
    pub(crate) fn new(running: Running) -> Host {
        Host { running, worker: None, floor: Arc::default() }
    }

    pub(crate) fn running(&self) -> &Running {
        &self.running
    }

    /// What the sandbox lacks, if any of the bots that `specs` name needs one. An error if it is required.
    pub(crate) fn unguarded<'a>(&self, specs: impl IntoIterator<Item = &'a String>) -> Result<Option<String>> {
        let external = specs.into_iter().any(|spec| !spec.starts_with(ai::PREFIX));
        Ok(if external { self.running.confinement()?.missing() } else { None })
    }

    /// Plays a match once, handing `listener` each record with the game as it stands after it.
    pub(crate) fn play(
        &self,
        lineup: &Lineup,
        listener: impl FnMut(Record<'_>, &Game) -> Result<()>,
    ) -> Result<Outcome> {
        let external = lineup.entrants.iter().any(|entrant| entrant.bot().is_some());
        let conditions = Conditions { worker: self.worker.clone(), ..Conditions::of(&self.running, external)? };
        let mut game = Match::new(lineup.map, lineup.rules, lineup.seed).order(lineup.turns()).rounds(lineup.rounds);
        for entrant in &lineup.entrants {
            game = game.seat(entrant.seat(lineup.rules, &self.running)?);
        }
        game.conditions(conditions).play_with(listener)
    }

    /// The outcome of the attempt that counts, with no replay.
    pub(crate) fn outcome(&self, lineup: &Lineup) -> Result<Outcome> {
        let attempt = || Ok(Recorded { outcome: self.play(lineup, |_, _| Ok(()))?, replay: Vec::new() });
        Ok(self.fairly(attempt)?.last.outcome)
    }

    pub(crate) fn record(&self, lineup: &Lineup) -> Result<Attempts> {
        self.fairly(|| {
            let mut replay = Vec::new();
            let mut writer = Writer::new("in memory", &mut replay, true);
            let outcome = self.play(lineup, |record, game| writer.write(record, game))?;
            drop(writer);
            Ok(Recorded { outcome, replay })
        })
    }

    /// A short match among idle bots; an error if `entrant` forfeits it. Such a bot would win only by others' caution.
    pub(crate) fn smoke(&self, trial: &Trial, entrant: &Entrant) -> Result<()> {
        let &Trial { rules, map, seed, seats } = trial;
        let idle = Entrant::load("builtin:idle", &self.running)?;
        let entrants = (0..seats).map(|seat| if seat == 0 { entrant } else { &idle }).collect();
        let lineup = Lineup { rules, map, rounds: SMOKE_ROUNDS, seed, entrants, order: (0..seats).collect() };
        let (outcome, id) = (self.outcome(&lineup)?, lineup.ids()[0]);
        if outcome.standings.iter().any(|standing| standing.id == id && standing.forfeit) {
            let fault = first_fault(&outcome, id, rules).unwrap_or_else(|| "it took too long".to_owned());
            let said = outcome.troubles.iter().find(|trouble| trouble.id == id).and_then(|it| it.first_fault.as_ref());
            let error = Error::new(format!("it forfeited its smoke match: {fault}"));
            return Err(self.running.languages.advise(error, said.map_or("", |call| &call.answer.stderr)));
        }
        Ok(())
    }

    fn fairly(&self, attempt: impl Fn() -> Result<Recorded>) -> Result<Attempts> {
        let shared = self.floor.read().unwrap_or_else(PoisonError::into_inner);
        let first = attempt()?;
        drop(shared);
        if first.outcome.troubles.iter().all(|trouble| trouble.clock_timeouts == 0) {
            return Ok(Attempts { first: None, last: first });
        }
        let _alone = self.floor.write().unwrap_or_else(PoisonError::into_inner);
        Ok(Attempts { first: Some(first.replay), last: attempt()? })
    }
}

/// The first fault of player `id` in words, with the end of what it wrote to standard error. It is not yet printable.
pub(crate) fn first_fault(outcome: &Outcome, id: u32, rules: &Ruleset) -> Option<String> {
    let call = outcome.troubles.iter().find(|trouble| trouble.id == id)?.first_fault.as_ref()?;
    let (fault, cause) = (call.ruling.as_ref().err()?, call.answer.cause(&rules.rules().commands));
    let lines: Vec<&str> = call.answer.stderr.lines().filter(|line| !line.trim().is_empty()).collect();
    let end = lines[lines.len().saturating_sub(3)..].iter().map(|line| format!("\n{}", shorten(line, 160)));
    Some(format!("{fault} in round {}: {cause}{}", call.round, end.collect::<String>()))
}
