//! One position, played until the bot has been called enough, has fallen or has faulted.

use std::time::Duration;

use super::{PositionResult, Subject, TestPosition};
use crate::engine::game::{Event, Game};
use crate::engine::protocol::{Answer, Command, Fault};
use crate::engine::referee::{Call, Match};
use crate::runner::LoadedBot;
use crate::support::text::{Error, Result};

/// A checkup of an unchanged bot says the same each time.
const SEED: u64 = 1;

pub(super) struct PositionRun<'a> {
    pub(super) position: &'a TestPosition,
    pub(super) exchanges: Vec<Exchange>,
    /// Whether a rival has fallen by the end.
    pub(super) rival_fell: bool,
}

/// One call of the bot: what it saw, what it said, and what came of that.
pub(super) struct Exchange {
    pub(super) ep: u32,
    pub(super) map: String,
    pub(super) stats: String,
    pub(super) answer: Answer,
    pub(super) ruling: Result<Command, Fault>,
    pub(super) events: Vec<Event>,
}

impl<'a> PositionRun<'a> {
    /// Calls the bot, which moves first, at most `calls` times, or to the end of its first turn if the position asks that.
    pub(super) fn play(
        position: &'a TestPosition,
        calls: usize,
        bot: &LoadedBot,
        subject: &Subject<'_>,
    ) -> Result<PositionRun<'a>> {
        let own = position.seat;
        let mut order = position.map.spawns();
        order.sort_by_key(|&id| id != own);
        let mut game = Match::new(&position.map, subject.ruleset, SEED).order(order);
        game.header.spec.limits = subject.running.limits;
        let rival = LoadedBot::builtin(&position.rival)?;
        for id in position.map.spawns() {
            game = game
                .seat(if id == own { bot } else { &rival }.seat(subject.ruleset, subject.running)?);
        }
        let mut referee = game.start()?;

        let mut run = PositionRun {
            position,
            exchanges: Vec::new(),
            rival_fell: false,
        };
        let is_alive = |game: &Game| game.creature(own).is_some_and(|bot| bot.is_alive());
        let is_first_turn = |game: &Game| game.round() == 1 && game.actor().id == own;
        let is_due = |made: usize, game: &Game| {
            is_alive(game) && (made < calls || (position.needs_whole_turn && is_first_turn(game)))
        };
        while run.fault().is_none() && is_due(run.exchanges.len(), referee.session.game()) {
            let view = referee.session.view().filter(|view| view.id() == own);
            let files = view.map(|view| (view.map_file(), view.stats_file()));
            let Some(Call {
                ep, answer, ruling, ..
            }) = referee.next_call()?
            else {
                break;
            };
            if answer.starved {
                return Err(
                    Error::host("the machine is too busy to give the bot any CPU time")
                        .help("try again"),
                );
            }
            if let Some((map, stats)) = files {
                let events = referee.session.game().events().to_vec();
                run.exchanges.push(Exchange {
                    ep,
                    map,
                    stats,
                    answer,
                    ruling,
                    events,
                });
            }
        }
        run.rival_fell = referee
            .session
            .game()
            .standings()
            .iter()
            .any(|player| player.id != own && player.hp == 0);
        Ok(run)
    }

    /// The fault of its last call.
    pub(super) fn fault(&self) -> Option<Fault> {
        self.exchanges.last()?.ruling.as_ref().err().copied()
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = &Command> {
        self.exchanges
            .iter()
            .filter_map(|exchange| exchange.ruling.as_ref().ok())
    }

    pub(super) fn verdict(&self) -> PositionResult {
        let commands = self.commands().map(Command::to_string).collect();
        PositionResult {
            name: self.position.name.clone(),
            commands,
            fault: self.fault(),
        }
    }
}

/// The CPU times of the calls, rising. A resident bot's first call has an allowance of its own, and is left out.
pub(super) fn times(runs: &[PositionRun<'_>], subject: &Subject<'_>) -> Vec<Duration> {
    let calls = runs
        .iter()
        .flat_map(|run| run.exchanges.iter().skip(subject.resident.into()));
    let mut times: Vec<Duration> = calls.map(|exchange| exchange.answer.cpu).collect();
    times.sort_unstable();
    times
}
