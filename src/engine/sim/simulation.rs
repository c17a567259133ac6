//! A [`Session`] that also plays its built-in bots, gives their advice, and can be saved as a replay.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::history::{CallHistory, PastCall};
use super::lineup::{Lineup, builtin_name};
use crate::engine::ai::Builtin;
use crate::engine::game::{Event, Game, MatchSpec, View};
use crate::engine::player::Player;
use crate::engine::protocol::{Answer, Command};
use crate::engine::referee::{Branch, Header, Listener, Outcome, Record, Session};
use crate::engine::replay::{Replay, Writer};
use crate::engine::ruleset::Ruleset;
use crate::support::rng;
use crate::support::text::{Error, Result, count};

/// Python asks that its objects can be shared between threads. The mutex grants that, and is never locked.
struct BuiltinPlayer(Mutex<Box<dyn Player + Send>>);

impl BuiltinPlayer {
    fn new(builtin: &Builtin, ruleset: &Ruleset) -> Result<BuiltinPlayer> {
        Ok(BuiltinPlayer(Mutex::new(builtin.player(ruleset)?)))
    }

    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        self.0
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .answer(view)
    }
}

/// A match that waits whenever one of the caller's players is to act.
pub struct Simulation {
    dealt: Arc<DealtMatch>,
    session: Session,
    /// By id, each made when it first acts.
    bots: Vec<(u32, BuiltinPlayer)>,
    advisers: Vec<Adviser>,
    events: Vec<Event>,
    /// Only in a match that may be saved.
    history: Option<CallHistory>,
}

/// What never changes in a match.
struct DealtMatch {
    lineup: Arc<Lineup>,
    spec: MatchSpec,
    /// Seat by seat.
    builtins: Vec<Option<Builtin>>,
    /// Where it parts from the replay that it was taken up from, for the header of its own.
    branch: Option<Branch>,
}

/// A built-in bot that has been asked for the player `id`. It is kept while its advice is followed, since it may have
/// planned the rest of the turn.
struct Adviser {
    id: u32,
    name: String,
    player: BuiltinPlayer,
    /// For the present call, once it has been asked.
    advice: Option<Command>,
}

impl Simulation {
    /// Starts the match of `seed`, or of one that is drawn. It can be saved if it `records`.
    pub fn start(lineup: &Arc<Lineup>, seed: Option<u64>, records: bool) -> Result<Simulation> {
        let mut simulation = Simulation::deal(lineup, rng::seed(seed)?, records, None)?;
        simulation.play_others()?;
        Ok(simulation)
    }

    /// The match of a replay as it stood before its call number `call`.
    pub fn resume(path: &Path, call: u64, records: bool) -> Result<Simulation> {
        let mut replay = Replay::open(path)?;
        let spec = &replay.header().spec;
        let branch = records.then(|| {
            let digest = Replay::open(path)
                .and_then(|mut whole| whole.verify())
                .ok()
                .map(|outcome| outcome.digest);
            Branch {
                call,
                replay: path.display().to_string(),
                digest,
                replaced: Vec::new(),
            }
        });
        let mut simulation = Simulation::deal(
            &Arc::new(Lineup::of_recorded(spec)),
            spec.seed,
            records,
            branch,
        )?;
        while let Some(recorded) = replay.next_call()? {
            if recorded.n == call {
                simulation.play_others()?;
                return Ok(simulation);
            }
            simulation.events.clear();
            simulation.apply(recorded.answer, recorded.overtime);
        }
        let calls = count(simulation.calls(), "call");
        Err(Error::new(format!(
            "{} has no call {call}: it holds {calls}",
            path.display()
        ))
        .help("calls count from 1, as `replay show` and `replay explain` number them"))
    }

    fn deal(
        lineup: &Arc<Lineup>,
        seed: u64,
        records: bool,
        branch: Option<Branch>,
    ) -> Result<Simulation> {
        let (mut spec, builtins) = lineup.deal(seed);
        let session = Session::start(&mut spec)?;
        Ok(Simulation {
            dealt: Arc::new(DealtMatch {
                lineup: Arc::clone(lineup),
                spec,
                builtins,
                branch,
            }),
            events: session.game().events().to_vec(),
            session,
            bots: Vec::new(),
            advisers: Vec::new(),
            history: records.then(CallHistory::default),
        })
    }

    /// Its terms, from which more matches can be started.
    pub fn lineup(&self) -> &Arc<Lineup> {
        &self.dealt.lineup
    }

    /// What the player to act sees, or `None` when the match is over.
    pub fn view(&self) -> Option<View<'_>> {
        self.session.view()
    }

    /// Hands `list` each legal command.
    pub fn each_legal(&self, list: impl FnMut(Command)) {
        if let Some(view) = self.view() {
            view.each_legal(list);
        }
    }

    /// Reads a command of these rules.
    pub fn parse(&self, text: &str) -> Result<Command> {
        let allowed = &self.game().rules().commands;
        Command::parse(text, allowed).map_err(|why| {
            let message = if text.trim().is_empty() {
                "the command is empty".to_owned()
            } else {
                why.to_string()
            };
            Error::new(message).help("give one of the legal commands, such as `PASS`")
        })
    }

    /// Plays a command from [`Simulation::parse`] or from a [`Layout`](super::Layout), and then whatever the monsters
    /// and the built-in bots do before the caller is to act again.
    pub fn step(&mut self, command: Command) -> Result<()> {
        let id = self.expect_view()?.id();
        self.advisers
            .retain_mut(|it| it.id != id || it.advice.take().as_ref() == Some(&command));
        if let Some(history) = &mut self.history {
            history.add(PastCall::Command(command.clone()));
        }
        self.session.apply_command(command);
        self.events.clear();
        self.events.extend_from_slice(self.session.game().events());
        self.play_others()
    }

    /// What the built-in bot `name` would say in the place of the player to act.
    pub fn ask(&mut self, name: &str) -> Result<Command> {
        let view = self.session.view().ok_or_else(match_is_over)?;
        let name = builtin_name(name);
        let known = self
            .advisers
            .iter()
            .position(|adviser| adviser.id == view.id() && adviser.name == name);
        let index = known.unwrap_or(self.advisers.len());
        if known.is_none() {
            let builtin = Builtin::parse(name)?;
            if builtin.name() != builtin.kind() {
                return Err(
                    Error::new(format!("advice has no handicap, as `{name}` asks")).help(format!(
                        "ask `{}`, or give the handicap to one of the players",
                        builtin.kind()
                    )),
                );
            }
            let player = BuiltinPlayer::new(&builtin, &self.dealt.spec.ruleset)?;
            self.advisers.push(Adviser {
                id: view.id(),
                name: name.to_owned(),
                player,
                advice: None,
            });
        }
        let adviser = &mut self.advisers[index];
        let advice = match adviser.advice.take() {
            Some(advice) => advice,
            None => adviser
                .player
                .answer(&view)?
                .judge(&view.rules().commands)
                .unwrap_or(Command::pass()),
        };
        Ok(adviser.advice.insert(advice).clone())
    }

    /// What the last step led to.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The result as things stand.
    pub fn outcome(&self) -> Outcome {
        self.session.outcome()
    }

    /// The calls that have been played, by anybody.
    pub fn calls(&self) -> u64 {
        self.session.calls()
    }

    /// The seed of the match.
    pub fn seed(&self) -> u64 {
        self.dealt.spec.seed
    }

    /// The rules' own state.
    pub fn game(&self) -> &Game {
        self.session.game()
    }

    /// The ids of the players that the caller answers for.
    pub fn own_ids(&self) -> Vec<u32> {
        let seats = self.dealt.spec.players.iter().zip(&self.dealt.builtins);
        seats
            .filter(|(_, builtin)| builtin.is_none())
            .map(|(player, _)| player.id)
            .collect()
    }

    /// 0 until the match is over. Then the share of its rivals that the player `id` is ahead of, less the share that it
    /// is behind.
    pub fn reward(&self, id: u32) -> f64 {
        let game = self.game();
        let place = |id| game.creature(id).map(|player| game.place_of(player));
        if self.view().is_some() {
            return 0.0;
        }
        let players = &self.dealt.spec.players;
        let lead: i32 = players
            .iter()
            .map(|other| place(other.id).cmp(&place(id)) as i32)
            .sum();
        f64::from(lead) / (players.len() - 1) as f64
    }

    /// Writes the match so far as a replay, which is cut short unless the match is over.
    pub fn save(&self, path: &Path) -> Result<()> {
        let history = self
            .history
            .as_ref()
            .ok_or_else(|| Error::new("this match is not recorded"))?;
        let mut header = Header {
            branch: self.dealt.branch.clone(),
            ..Header::new(self.dealt.spec.clone())
        };
        let mut session = Session::start(&mut header.spec)?;
        let mut writer = Writer::create(path)?;
        writer.hear(Record::Header(&header), session.game())?;
        for past in history.calls() {
            let call = match past {
                PastCall::Command(command) => session.apply(command.clone().into(), false),
                PastCall::Answer { answer, overtime } => {
                    session.apply(Answer::clone(answer), *overtime)
                }
            };
            writer.hear(Record::Call(&call), session.game())?;
        }
        match session.view() {
            None => writer.hear(Record::Result(&session.outcome()), session.game()),
            Some(_) => writer.cut_short(),
        }
    }

    /// [`Simulation::view`], for what makes no sense once the match is over.
    pub fn expect_view(&self) -> Result<View<'_>> {
        self.view().ok_or_else(match_is_over)
    }

    fn play_others(&mut self) -> Result<()> {
        while let Some(answer) = self.others_answer()? {
            self.apply(answer, false);
        }
        Ok(())
    }

    /// What the creature to act says, if it is a monster or a built-in bot.
    fn others_answer(&mut self) -> Result<Option<Answer>> {
        if let Some(answer) = self.session.monster_answer() {
            return Ok(Some(answer));
        }
        let Some(view) = self.session.view() else {
            return Ok(None);
        };
        let DealtMatch { spec, builtins, .. } = &*self.dealt;
        let seat = spec
            .players
            .iter()
            .position(|player| player.id == view.id());
        let Some(builtin) = seat.and_then(|seat| builtins[seat].as_ref()) else {
            return Ok(None);
        };
        let index = self
            .bots
            .iter()
            .position(|&(id, _)| id == view.id())
            .unwrap_or(self.bots.len());
        if index == self.bots.len() {
            self.bots
                .push((view.id(), BuiltinPlayer::new(builtin, &spec.ruleset)?));
        }
        self.bots[index].1.answer(&view).map(Some)
    }

    fn apply(&mut self, answer: Answer, overtime: bool) {
        let call = self.session.apply(answer, overtime);
        self.events.extend_from_slice(self.session.game().events());
        if let Some(history) = &mut self.history {
            history.add(PastCall::Answer {
                answer: call.answer.into(),
                overtime,
            });
        }
    }
}

fn match_is_over() -> Error {
    Error::new("the match is over").help("start another with `reset`")
}

/// Between its turns a built-in bot keeps only caches, so a clone can start with none.
impl Clone for Simulation {
    fn clone(&self) -> Simulation {
        Simulation {
            dealt: Arc::clone(&self.dealt),
            session: self.session.clone(),
            bots: Vec::new(),
            advisers: Vec::new(),
            events: self.events.clone(),
            history: self.history.clone(),
        }
    }
}
