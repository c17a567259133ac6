//! The loop: show a player its view, take its answer, apply it, emit a record.

mod digest;
mod record;
mod session;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use self::record::Outcome;
pub(crate) use self::record::{Branch, Call, Header, Listener, Record, Usage};
pub use self::session::Session;
use crate::engine::ai::Builtin;
use crate::engine::game::{MatchSpec, PlayerSpec};
use crate::engine::map::Map;
use crate::engine::player::Player;
use crate::engine::protocol::Answer;
use crate::engine::ruleset::Ruleset;
use crate::support::interrupt;
use crate::support::text::{Error, Result};

/// A player forfeits when its calls in one match pass this many time limits, computing or asleep.
const LIMITS_IN_A_MATCH: u32 = 300;

/// A player, and what a replay says about it.
pub struct Seat<'a> {
    pub(crate) spec: PlayerSpec,
    pub(crate) player: Box<dyn Player + 'a>,
}

impl<'a> Seat<'a> {
    /// A seat for a player of your own.
    pub fn new(name: impl Into<String>, player: impl Player + 'a) -> Seat<'a> {
        Seat {
            spec: PlayerSpec {
                name: name.into(),
                ..PlayerSpec::default()
            },
            player: Box::new(player),
        }
    }

    /// A seat for a built-in bot, such as `warrior` or `warrior@80`.
    pub fn builtin(name: &str, ruleset: &Ruleset) -> Result<Seat<'static>> {
        let builtin = Builtin::parse(name)?;
        Ok(Seat {
            spec: builtin.player_spec(ruleset)?,
            player: builtin.player(ruleset)?,
        })
    }
}

/// A match that is ready to be played once it has its seats.
#[must_use]
pub struct Match<'a> {
    pub(crate) header: Header,
    /// One for each player of the spec.
    pub(crate) players: Vec<Box<dyn Player + 'a>>,
}

/// A match under way, with the players that answer its calls.
pub(crate) struct Referee<'a> {
    pub(crate) header: Header,
    pub(crate) session: Session,
    players: Vec<Box<dyn Player + 'a>>,
    /// The time that each player's calls have taken.
    spent: Vec<Duration>,
}

impl<'a> Match<'a> {
    /// A match with nobody seated yet.
    pub fn new(map: &Map, ruleset: &Ruleset, seed: u64) -> Match<'a> {
        Match {
            header: Header::new(MatchSpec::new(map, ruleset, seed)),
            players: Vec::new(),
        }
    }

    /// Seats a player on the lowest spawn that is free.
    pub fn seat(mut self, seat: Seat<'a>) -> Match<'a> {
        self.header.spec.seat(seat.spec);
        self.players.push(seat.player);
        self
    }

    /// Fixes the turn order, as the players' ids, which the seed would otherwise shuffle.
    pub fn order(mut self, ids: impl Into<Vec<u32>>) -> Match<'a> {
        self.header.spec.order = Some(ids.into());
        self
    }

    /// Ends the match after this many rounds, whatever the ruleset says.
    pub fn rounds(mut self, rounds: u32) -> Match<'a> {
        self.header.spec.rounds = rounds;
        self
    }

    /// Plays the match to its end, with no replay.
    pub fn play(self) -> Result<Outcome> {
        self.play_with(&mut ())
    }

    /// Plays the match to its end, and tells `listener` each record.
    pub(crate) fn play_with(self, listener: &mut impl Listener) -> Result<Outcome> {
        let referee = self.start()?;
        listener.hear(Record::Header(&referee.header), referee.session.game())?;
        referee.play_out(listener)
    }

    pub(crate) fn start(self) -> Result<Referee<'a>> {
        let Match {
            mut header,
            players,
        } = self;
        let session = Session::start(&mut header.spec)?;
        Ok(Referee {
            header,
            session,
            spent: vec![Duration::ZERO; players.len()],
            players,
        })
    }
}

impl Referee<'_> {
    /// Calls the creature to act, and applies its answer. `None` when the match is over.
    pub(crate) fn next_call(&mut self) -> Result<Option<Call>> {
        if interrupt::requested() && self.session.view().is_some() {
            return Err(Error::interrupted());
        }
        if let Some(answer) = self.session.monster_answer() {
            return Ok(Some(self.session.apply(answer, false)));
        }
        let Some((answer, overtime)) = self.ask()? else {
            return Ok(None);
        };
        Ok(Some(self.session.apply(answer, overtime)))
    }

    /// Calls the player to act, if that is one, and applies nothing. Also tells whether it has used up its time for the
    /// match.
    pub(crate) fn ask(&mut self) -> Result<Option<(Answer, bool)>> {
        let Some(view) = self.session.view() else {
            return Ok(None);
        };
        let spec = &self.header.spec;
        let Some(seat) = spec
            .players
            .iter()
            .position(|player| player.id == view.id())
        else {
            return Ok(None);
        };
        let answer = self.players[seat].answer(&view)?;
        self.spent[seat] += answer.own_time();
        Ok(Some((
            answer,
            self.spent[seat] > spec.limits.time * LIMITS_IN_A_MATCH,
        )))
    }

    /// Plays what is left of the match, and tells `listener` each call and the result.
    pub(crate) fn play_out(mut self, listener: &mut impl Listener) -> Result<Outcome> {
        while let Some(call) = self.next_call()? {
            listener.hear(Record::Call(&call), self.session.game())?;
        }
        let mut outcome = self.session.outcome();
        for (spec, player) in self.header.spec.players.iter().zip(&mut self.players) {
            let said = player.hear_result(spec.id, &outcome.standings)?;
            if let Some(failure) = said.filter(Answer::has_failed) {
                outcome.trouble(spec.id).failed_at_result = Some(failure);
            }
        }
        listener.hear(Record::Result(&outcome), self.session.game())?;
        Ok(outcome)
    }
}
