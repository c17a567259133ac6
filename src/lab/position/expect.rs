//! What a position expects of a bot, and whether the play so far has settled that.

use std::collections::BTreeSet;
use std::fmt;

use crate::engine::game::{Event, Game};
use crate::engine::protocol::{Command, Verb};
use crate::engine::referee::Call;
use crate::engine::replay::Story;
use crate::runner::rerun::is_in_play;
use crate::support::text::{count, list, printable};

#[derive(Clone, Debug)]
pub(super) enum Expectation {
    /// Its first command begins with one of these.
    Says(Vec<String>),
    /// Its first command begins with none of these.
    Avoids(Vec<String>),
    /// It is alive after so many rounds.
    Survives(u32),
    /// It slays this creature, or with `None` any foe.
    Kills {
        target: Option<u32>,
        within: Option<u32>,
    },
    Wins {
        within: Option<u32>,
    },
}

/// Follows the play from a position until its expectations are settled.
pub(super) struct Examiner<'a> {
    you: u32,
    /// The round of the position.
    start: u32,
    story: &'a Story,
    pending: Vec<Expectation>,
    first_command: Option<Command>,
    slain: BTreeSet<u32>,
    /// How the bot fell, in words.
    death: Option<String>,
    failure: Option<String>,
}

/// `text` as the first words of a command, in the form that commands are displayed in. Or else what is wrong with it.
pub(super) fn command_start(text: &str, allowed: &[Verb]) -> Result<String, String> {
    let words = text.split_whitespace().count();
    let parsed = Command::parse(text, allowed)
        .or_else(|why| Command::parse(&format!("{text} 1"), allowed).or(Err(why)));
    match (
        parsed,
        Verb::parse(text.trim()).filter(|verb| allowed.contains(verb)),
    ) {
        (Ok(command), _) => Ok(command
            .to_string()
            .split(' ')
            .take(words)
            .collect::<Vec<_>>()
            .join(" ")),
        (_, Some(verb)) => Ok(verb.word().to_owned()),
        (Err(_), _) if words == 0 => Err("it is empty".to_owned()),
        (Err(why), _) => Err(why.to_string()),
    }
}

fn begins_with(command: &Command, starts: &[String]) -> bool {
    let command = format!("{command} ");
    starts
        .iter()
        .any(|start| command.starts_with(&format!("{start} ")))
}

/// Completes "it is expected to".
impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted =
            |starts: &[String]| list(starts.iter().map(|start| format!("`{start}`")), "or");
        let limit = |within: &Option<u32>| {
            within.map_or(String::new(), |n| format!(" within {}", count(n, "round")))
        };
        match self {
            Expectation::Says(starts) => write!(f, "say {}", quoted(starts)),
            Expectation::Avoids(starts) => write!(f, "avoid {}", quoted(starts)),
            Expectation::Survives(rounds) => write!(f, "survive {}", count(rounds, "round")),
            Expectation::Kills {
                target: Some(id),
                within,
            } => write!(f, "kill {id}{}", limit(within)),
            Expectation::Kills {
                target: None,
                within,
            } => write!(f, "kill a foe{}", limit(within)),
            Expectation::Wins { within } => write!(f, "win{}", limit(within)),
        }
    }
}

impl<'a> Examiner<'a> {
    pub(super) fn new(
        you: u32,
        expectations: &[Expectation],
        story: &'a Story,
        game: &Game,
    ) -> Examiner<'a> {
        let mut examiner = Examiner {
            you,
            start: game.round(),
            story,
            pending: expectations.to_vec(),
            first_command: None,
            slain: BTreeSet::new(),
            death: None,
            failure: None,
        };
        examiner.settle(game);
        examiner
    }

    pub(super) fn is_done(&self) -> bool {
        self.pending.is_empty() || self.failure.is_some()
    }

    /// The first expectation that the bot did not meet and what happened instead, or its first fault. It is printable.
    pub(super) fn failure(self) -> Option<String> {
        self.failure
    }

    /// `game` is as `call` left it.
    pub(super) fn follow(&mut self, call: &Call, game: &Game) {
        match &call.ruling {
            _ if call.id != self.you => {}
            Ok(command) => _ = self.first_command.get_or_insert_with(|| command.clone()),
            Err(_) => {
                let remark = self.story.remark(call, game).unwrap_or_default();
                self.failure = Some(format!("it had a fault in call {} ({remark})", call.n));
                return;
            }
        }
        for event in game.events() {
            match *event {
                Event::Death { id, .. } | Event::Forfeit { id, .. } if id == self.you => {
                    let told = self.story.tell(event, game);
                    self.death =
                        told.map(|told| format!("in call {} it {}", call.n, told.predicate));
                }
                Event::Death { id, by, .. } if by == Some(self.you) => {
                    let is_own = game.creature(id).is_some_and(|it| it.side == self.you);
                    self.slain.extend((!is_own).then_some(id));
                }
                _ => {}
            }
        }
        self.settle(game);
    }

    fn settle(&mut self, game: &Game) {
        for expectation in std::mem::take(&mut self.pending) {
            match self.judge(&expectation, game) {
                None => self.pending.push(expectation),
                Some(Ok(())) => {}
                Some(Err(but)) => {
                    _ = self
                        .failure
                        .get_or_insert(format!("it should {expectation}, but {but}"))
                }
            }
        }
    }

    /// `None` while it is too early to tell. A failure completes "but".
    fn judge(&self, expectation: &Expectation, game: &Game) -> Option<Result<(), String>> {
        let is_over = game.view().is_none();
        // Under some rules a fallen player returns.
        let fell = self.death.as_ref().filter(|_| !is_in_play(self.you, game));
        let ended = || {
            fell.cloned()
                .or(is_over.then(|| "the match ended first".to_owned()))
        };
        let is_late =
            |within: Option<u32>| within.is_some_and(|rounds| self.have_passed(rounds, game));
        match *expectation {
            Expectation::Says(ref starts) | Expectation::Avoids(ref starts) => match &self
                .first_command
            {
                None => ended().map(Err),
                Some(said)
                    if begins_with(said, starts) == matches!(expectation, Expectation::Says(_)) =>
                {
                    Some(Ok(()))
                }
                Some(said) => Some(Err(format!("it said `{}`", printable(&said.to_string())))),
            },
            Expectation::Survives(rounds) => match &self.death {
                Some(death) => Some(Err(death.clone())),
                None => (is_over || self.have_passed(rounds, game)).then_some(Ok(())),
            },
            Expectation::Kills { target, within } => match target {
                _ if self
                    .slain
                    .iter()
                    .any(|&id| target.is_none_or(|target| target == id)) =>
                {
                    Some(Ok(()))
                }
                Some(id) if !is_in_play(id, game) => Some(Err(format!(
                    "{} fell to something else",
                    self.story.who(id, game)
                ))),
                _ if fell.is_some() || !(is_over || is_late(within)) => ended().map(Err),
                Some(id) => {
                    let hp = game.creature(id).map_or(0, |it| it.hp);
                    Some(Err(format!(
                        "{} is left with {hp} HP",
                        self.story.who(id, game)
                    )))
                }
                None => Some(Err("none fell to it".to_owned())),
            },
            Expectation::Wins { .. } if is_over => {
                let standings = game.standings();
                let place = standings
                    .iter()
                    .find(|standing| standing.id == self.you)?
                    .place;
                Some(match (place, standings[1].place) {
                    (1, 1) => Err("it shares the first place".to_owned()),
                    (1, _) => Ok(()),
                    _ => Err(fell.cloned().unwrap_or(format!("it ends in place {place}"))),
                })
            }
            Expectation::Wins { within } => is_late(within)
                .then(|| Err(fell.cloned().unwrap_or("the match goes on".to_owned()))),
        }
    }

    /// A round is counted from the position to the start of the bot's turn in the next, so that every foe has replied.
    fn have_passed(&self, rounds: u32, game: &Game) -> bool {
        let end = self.start.saturating_add(rounds);
        game.round() > end || (game.round() == end && game.actor().id == self.you)
    }
}
