//! A recorded match as it stood before one of its calls, from which bots can play on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compare_calls;
use crate::engine::game::{Game, PlayerSpec, View};
use crate::engine::player::Player;
use crate::engine::protocol::Answer;
use crate::engine::referee::{Branch, Call, Header, Listener, Match, Record, Referee, Seat};
use crate::engine::replay::{Replay, Story};
use crate::runner::bot::Running;
use crate::support::interrupt;
use crate::support::text::{Error, Result, count, list};

pub(crate) struct Fork {
    path: PathBuf,
    /// That of the recorded match.
    pub(crate) header: Header,
    /// The first call to be played anew.
    pub(crate) call: u64,
    /// As it stood before that call.
    pub(crate) game: Game,
    /// That call as it was recorded, unless the replay is cut short just before it.
    pub(crate) recorded: Option<Call>,
    digest: Option<String>,
}

/// The player of a seat whose bot has fallen for good, and so need not be at hand.
struct Fallen;

impl Player for Fallen {
    fn answer(&mut self, _: &View<'_>) -> Result<Answer> {
        Err(Error::new("a player that has fallen was called")
            .help("the replay may have changed while it was read"))
    }
}

/// Whether the creature `id` is alive, or has fallen and will return.
pub(crate) fn is_in_play(id: u32, game: &Game) -> bool {
    game.creature(id)
        .is_some_and(|creature| creature.is_alive() || game.returns_in(creature).is_some())
}

pub(super) fn no_such_call(n: u64, calls: u64) -> Error {
    Error::new(format!(
        "there is no call {n}: the match has {}",
        count(calls, "call")
    ))
    .help("calls count from 1, as `replay show` and `replay explain` number them")
}

impl Fork {
    /// Reads all of the replay at `path`, which may be cut short, but not damaged.
    pub(crate) fn read(path: &Path, call: u64) -> Result<Fork> {
        let mut replay = Replay::open(path)?;
        let mut found = None;
        for n in 1.. {
            let game = (n == call && replay.game().view().is_some()).then(|| replay.game().clone());
            let recorded = replay.next_call()?;
            let is_over = recorded.is_none();
            found = found.or(game.map(|game| (game, recorded)));
            if is_over {
                break;
            }
        }
        let outcome = replay.outcome_so_far();
        let (game, recorded) = found.ok_or_else(|| no_such_call(call, outcome.calls))?;
        let digest = (!replay.is_cut()).then_some(outcome.digest);
        Ok(Fork {
            path: path.to_owned(),
            header: replay.header().clone(),
            call,
            game,
            recorded,
            digest,
        })
    }

    /// The players that are still in the match.
    pub(crate) fn living(&self) -> impl Iterator<Item = &PlayerSpec> {
        let is_player = |id| self.game.creature(id).is_some_and(|it| it.is_player());
        self.header
            .spec
            .players
            .iter()
            .filter(move |player| is_player(player.id) && is_in_play(player.id, &self.game))
    }

    /// The player `id`, if it is still in the match.
    pub(crate) fn player(&self, id: u32) -> Result<&PlayerSpec> {
        self.living().find(|player| player.id == id).ok_or_else(|| {
            let living = list(
                self.living()
                    .map(|player| format!("{} ({})", player.name, player.id)),
                "and",
            );
            Error::new(format!(
                "no player {id} is in the match at call {}",
                self.call
            ))
            .help(format!("the players then are {living}"))
        })
    }

    /// The match from its start, with `seats` for the living players. A new bot has the character and the handicap of the
    /// one whose seat it takes, since the earlier calls were played with those.
    pub(crate) fn seat(
        &self,
        mut seats: BTreeMap<u32, Seat<'static>>,
        running: &Running,
    ) -> Result<Match<'static>> {
        let mut spec = self.header.spec.clone();
        spec.limits = running.limits;
        let (mut players, mut replaced) = (Vec::<Box<dyn Player>>::new(), Vec::new());
        for recorded in &mut spec.players {
            let Some(Seat { spec: new, player }) = seats.remove(&recorded.id) else {
                players.push(Box::new(Fallen));
                continue;
            };
            if new.setup.ep_percent.is_some() && new.setup.ep_percent != recorded.setup.ep_percent {
                return Err(Error::new(format!(
                    "{} cannot bring its handicap into a match under way",
                    new.name
                ))
                .help("name it without the @ and the number"));
            }
            players.push(player);
            if is_same_bot(recorded, &new) {
                recorded.bot = new.bot;
            } else {
                let new = PlayerSpec {
                    id: recorded.id,
                    setup: recorded.setup.clone(),
                    ..new
                };
                replaced.push(std::mem::replace(recorded, new));
            }
        }
        let replay = self.path.display().to_string();
        let branch = Branch {
            call: self.call,
            replay,
            digest: self.digest.clone(),
            replaced,
        };
        Ok(Match {
            header: Header {
                branch: Some(branch),
                ..running.header(spec)?
            },
            players,
        })
    }

    /// Takes the match from [`Fork::seat`] through the recorded calls. Each living bot is given its earlier calls too, so
    /// that it has its `data` and its memory. `doubt` hears the first call at which a recorded bot now says otherwise.
    pub(crate) fn catch_up(
        &self,
        game: Match<'static>,
        listener: &mut impl Listener,
        mut doubt: impl FnMut(Error),
    ) -> Result<Referee<'static>> {
        let mut referee = game.start()?;
        listener.hear(Record::Header(&referee.header), referee.session.game())?;
        let story = Story::new(&referee.header, None)?;
        let is_program = |id| {
            referee
                .header
                .spec
                .player(id)
                .is_some_and(|player| !player.is_human())
        };
        let shown: Vec<u32> = self
            .living()
            .map(|player| player.id)
            .filter(|&id| is_program(id))
            .collect();
        let is_replaced = |id| {
            referee
                .header
                .branch
                .iter()
                .flat_map(|it| &it.replaced)
                .any(|old| old.id == id)
        };
        let mut trusted: Vec<u32> = shown
            .iter()
            .copied()
            .filter(|&id| !is_replaced(id))
            .collect();
        let mut replay = Replay::open(&self.path)?;
        for _ in 1..self.call {
            interrupt::check()?;
            let recorded = replay
                .next_call()?
                .ok_or_else(|| no_such_call(self.call, replay.outcome_so_far().calls))?;
            let answer = if shown.contains(&recorded.id) {
                referee.ask()?
            } else {
                None
            };
            let call = referee.session.apply(recorded.answer, recorded.overtime);
            let game = referee.session.game();
            if let Some((answer, _)) = answer.filter(|_| trusted.contains(&call.id))
                && let Some(difference) = compare_calls::difference(&call, &answer, &story, game)
            {
                trusted.retain(|&id| id != call.id);
                doubt(difference);
            }
            listener.hear(Record::Call(&call), game)?;
        }
        Ok(referee)
    }
}

/// An external bot is known by its files and parameters, and any other by its name and weights.
fn is_same_bot(recorded: &PlayerSpec, new: &PlayerSpec) -> bool {
    match &recorded.sha256 {
        Some(_) => recorded.sha256 == new.sha256 && recorded.params == new.params,
        None => {
            new.sha256.is_none() && recorded.name == new.name && recorded.weights == new.weights
        }
    }
}
