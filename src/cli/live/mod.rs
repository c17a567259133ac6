//! A match on the whole terminal as it is played, for someone who watches or takes part.

mod human;
mod picture;
mod terminal;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

pub(super) use self::human::{is_piped, seat};
use self::picture::Picture;
use self::terminal::{GLANCE, Terminal};
use super::out::{DIM, paint};
use crate::engine::game::{Event, Game};
use crate::engine::referee::Record;
use crate::support::text::{Error, Result};

const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0];
const NORMAL: usize = 2;

/// Shared by the match's listener and its human players. It has the terminal from the header to the result.
#[derive(Clone, Default)]
pub(super) struct Live(Rc<RefCell<Option<Show>>>);

struct Show {
    terminal: Terminal,
    picture: Picture,
    /// The ids of those who play at the keyboard.
    humans: Vec<u32>,
    /// The calls before this one are another match's, and are passed over.
    first_call: u64,
    /// An index into [`SPEEDS`].
    speed: usize,
    paused: bool,
    /// When the last call's picture had been shown for long enough.
    rested: Instant,
}

impl Live {
    pub(super) fn new() -> Result<Live> {
        if Terminal::is_there() {
            return Ok(Live::default());
        }
        Err(Error::new("there is no terminal to show the match on")
            .help("`--html PAGE` makes a page to watch later"))
    }

    /// Shows `record`, for as long as it deserves. Things are named in `language`.
    pub(super) fn follow(
        &self,
        record: Record<'_>,
        game: &Game,
        language: Option<&str>,
    ) -> Result<()> {
        let mut slot = self.0.borrow_mut();
        if let Record::Header(header) = record {
            let humans = header
                .spec
                .players
                .iter()
                .filter(|player| player.is_human());
            let humans: Vec<u32> = humans.map(|player| player.id).collect();
            let mut picture = Picture::new(header, game, language, humans.is_empty())?;
            picture.eye =
                eye(&humans, game).or(humans.first().copied().filter(|_| game.rules().sight > 0));
            picture.look(game);
            let (terminal, rested) = (Terminal::take()?, Instant::now());
            let first_call = header.branch.as_ref().map_or(1, |branch| branch.call);
            *slot = Some(Show {
                terminal,
                picture,
                humans,
                first_call,
                speed: NORMAL,
                paused: false,
                rested,
            });
        }
        let Some(show) = slot.as_mut() else {
            return Ok(());
        };
        let goes_on = match record {
            Record::Header(_) if !show.humans.is_empty() => true,
            Record::Header(_) => show.linger(800)?,
            Record::Call(call) => {
                show.picture.eye = eye(&show.humans, game).or(show.picture.eye);
                show.picture.follow(call, game);
                // Keys that were typed ahead are the player's next commands.
                let is_typing = game
                    .view()
                    .is_some_and(|next| next.id() == call.id && show.humans.contains(&call.id));
                is_typing
                    || call.n < show.first_call
                    || show.linger(game.events().iter().map(length).max().unwrap_or(0))?
            }
            Record::Result(_) => false,
        };
        slot.take_if(|_| !goes_on);
        Ok(())
    }

    /// Gives the terminal back.
    pub(super) fn close(&self) {
        self.0.take();
    }
}

/// Under fog, the person who is to act.
fn eye(humans: &[u32], game: &Game) -> Option<u32> {
    Some(game.actor().id).filter(|id| game.rules().sight > 0 && humans.contains(id))
}

/// The milliseconds for which `event` is shown at normal speed.
fn length(event: &Event) -> u64 {
    match event {
        Event::Death { .. } | Event::Forfeit { .. } => 900,
        Event::Push { .. } | Event::Trap { .. } | Event::Open { .. } => 400,
        Event::Turn { .. } | Event::Heal { .. } | Event::Refused { .. } => 30,
        _ => 180,
    }
}

impl Show {
    fn draw(&mut self, footer: &[String]) -> Result<()> {
        let lines = self.picture.lines(self.terminal.size(), footer);
        self.terminal.draw(lines)
    }

    /// Shows the picture for `millis`, less the time that the bot took, and obeys the keys meanwhile. Tells whether the
    /// watcher wants more.
    fn linger(&mut self, millis: u64) -> Result<bool> {
        let is_audience = self.humans.is_empty();
        let mut key = None;
        loop {
            match key {
                Some(KeyCode::Char('+' | '=')) => {
                    self.speed = (self.speed + 1).min(SPEEDS.len() - 1)
                }
                Some(KeyCode::Char('-')) => self.speed = self.speed.saturating_sub(1),
                Some(KeyCode::Char(' ')) if is_audience => self.paused = !self.paused,
                Some(KeyCode::Char('q') | KeyCode::Esc) if is_audience => return Ok(false),
                Some(KeyCode::Right) if is_audience => {
                    self.paused = true;
                    break;
                }
                _ => {}
            }
            let keys = match (is_audience, self.paused) {
                (true, true) => {
                    "paused  Space go on  → one call  q to the result  Ctrl-C stop".to_owned()
                }
                (true, false) => {
                    format!(
                        "{}×  + - speed  Space pause  q to the result  Ctrl-C stop",
                        SPEEDS[self.speed]
                    )
                }
                (false, _) => format!("{}×  + - speed  Ctrl-C stop", SPEEDS[self.speed]),
            };
            self.draw(&[String::new(), paint(DIM, keys)])?;
            let left = Duration::from_millis(millis)
                .div_f64(SPEEDS[self.speed])
                .saturating_sub(self.rested.elapsed());
            key = self
                .terminal
                .key(if self.paused { GLANCE } else { left })?
                .map(|key| key.code);
            if key.is_none() && left.is_zero() && !self.paused {
                break;
            }
        }
        self.rested = Instant::now();
        Ok(true)
    }
}
