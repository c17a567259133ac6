//! One bot in one position, played until its expectations are settled.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::STAND_IN;
use super::expect::Examiner;
use super::file::{PositionOrigin, SavedPosition, relocate};
use crate::engine::game::Game;
use crate::engine::referee::{Listener, Match, Record, Referee};
use crate::engine::replay::{Story, Writer};
use crate::runner::LoadedBot;
use crate::runner::bot::Running;
use crate::support::files;
use crate::support::text::{Error, Result};

/// The most commands that a report lists.
const MAX_COMMANDS: usize = 100;

/// How a bot did in one position. The fields are those of `--json`.
#[derive(Serialize)]
pub(crate) struct PositionReport {
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) ok: bool,
    /// What was expected, and what happened instead.
    pub(crate) failure: Option<String>,
    /// What the bot said until the position was settled.
    pub(crate) commands: Vec<String>,
    /// The file `map` of its first call.
    pub(crate) map: String,
    /// Of the call that was a fault, or else of its first.
    pub(crate) stderr: String,
    /// The replay, if it was kept.
    pub(crate) replay: Option<String>,
}

pub(super) struct PositionAttempt<'a> {
    pub(super) position: &'a SavedPosition,
    pub(super) bot: &'a LoadedBot,
    /// The bots that positions name, by how they are named.
    pub(super) rivals: &'a BTreeMap<String, LoadedBot>,
    pub(super) running: &'a Running,
}

impl PositionAttempt<'_> {
    /// With a `replay`, the match is played to its end and kept in that file.
    pub(super) fn play(&self, name: &str, replay: Option<&Path>) -> Result<PositionReport> {
        let SavedPosition {
            source,
            you,
            expectations,
            ..
        } = self.position;
        replay
            .and_then(Path::parent)
            .into_iter()
            .try_for_each(files::make_folder)?;
        let mut writer = replay.map(Writer::create).transpose()?;
        let mut record = |record: Record<'_>, game: &Game| {
            writer.iter_mut().try_for_each(|it| it.hear(record, game))
        };
        let mut referee = self.start(&mut record)?;
        let story = Story::new(&referee.header, None)?;
        let mut examiner = Examiner::new(*you, expectations, &story, referee.session.game());
        let (mut commands, mut map, mut stderr) = (Vec::new(), None, None);
        while !examiner.is_done() {
            map = map.or_else(|| {
                referee
                    .session
                    .view()
                    .filter(|view| view.id() == *you)
                    .map(|view| view.map_file())
            });
            let Some(call) = referee.next_call()? else {
                break;
            };
            record(Record::Call(&call), referee.session.game())?;
            examiner.follow(&call, referee.session.game());
            if call.id == *you {
                stderr = stderr
                    .filter(|_| call.ruling.is_ok())
                    .or(Some(call.answer.stderr));
                commands.extend(
                    call.ruling
                        .ok()
                        .filter(|_| commands.len() < MAX_COMMANDS)
                        .map(|it| it.to_string()),
                );
            }
        }
        if replay.is_some() {
            referee.play_out(&mut record)?;
        }
        let failure = examiner.failure();
        Ok(PositionReport {
            name: name.to_owned(),
            file: source.name.clone(),
            ok: failure.is_none(),
            failure,
            commands,
            map: map.unwrap_or_default(),
            stderr: stderr.unwrap_or_default(),
            replay: replay.map(|path| path.display().to_string()),
        })
    }

    /// The bot that the position gives to player `id`.
    fn entrant(&self, id: u32) -> Option<LoadedBot> {
        let rival = self
            .position
            .rivals
            .get(&id)
            .map(|spec| &self.rivals[&spec.as_ref().to_string()]);
        if id == self.position.you {
            Some(self.bot)
        } else {
            rival
        }
        .cloned()
    }

    /// The match, brought to the position.
    fn start(&self, listener: &mut impl Listener) -> Result<Referee<'static>> {
        let (source, running) = (&self.position.source, self.running);
        let within = |error: Error| error.within(&source.name);
        match &self.position.origin {
            PositionOrigin::Recorded(fork) => {
                let mut seats = BTreeMap::new();
                for player in fork.living() {
                    let entrant = match self.entrant(player.id) {
                        Some(entrant) => entrant,
                        None if player.is_builtin() => LoadedBot::of_player(player)?,
                        None => LoadedBot::builtin(STAND_IN)?,
                    };
                    seats.insert(
                        player.id,
                        entrant
                            .seat(&fork.header.spec.ruleset, running)
                            .map_err(within)?,
                    );
                }
                fork.catch_up(fork.seat(seats, running).map_err(within)?, listener, drop)
            }
            PositionOrigin::Typed(typed, place) => {
                let mut spec = (**typed).clone();
                spec.limits = running.limits;
                let mut players = Vec::new();
                for player in &mut spec.players {
                    let entrant = self
                        .entrant(player.id)
                        .map_or_else(|| LoadedBot::builtin(STAND_IN), Ok)?;
                    let mut seat = entrant.seat(&typed.ruleset, running).map_err(within)?;
                    (seat.spec.id, seat.spec.setup.hp, seat.spec.setup.ep) =
                        (player.id, player.setup.hp, player.setup.ep);
                    *player = seat.spec;
                    players.push(seat.player);
                }
                let game = Match {
                    header: running.header(spec)?,
                    players,
                };
                let referee = game
                    .start()
                    .map_err(|error| relocate(error, source, place.clone()))?;
                listener.hear(Record::Header(&referee.header), referee.session.game())?;
                Ok(referee)
            }
        }
    }
}
