//! The commands, and their text.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::support::text::shorten;

/// A way to face. North is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Up.
    North,
    /// Right.
    East,
    /// Down.
    South,
    /// Left.
    West,
}

impl Direction {
    /// All four, clockwise from north.
    pub const ALL: [Direction; 4] = [
        Direction::North,
        Direction::East,
        Direction::South,
        Direction::West,
    ];

    pub(crate) fn opposite(self) -> Direction {
        Direction::ALL[(self as usize + 2) % 4]
    }

    pub(crate) fn letter(self) -> &'static str {
        ["N", "E", "S", "W"][self as usize]
    }

    fn word(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }

    fn parse(word: &str) -> Option<Direction> {
        Direction::ALL.into_iter().find(|way| {
            word.eq_ignore_ascii_case(way.letter()) || word.eq_ignore_ascii_case(way.word())
        })
    }
}

/// The first word of a command. A ruleset says which ones it allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verb {
    Move,
    Push,
    Attack,
    Pass,
    Use,
    Equip,
    Unequip,
    Drop,
    Buy,
    Sell,
    Cast,
}

impl Verb {
    pub(crate) const ALL: [Verb; 11] = [
        Verb::Move,
        Verb::Push,
        Verb::Attack,
        Verb::Pass,
        Verb::Use,
        Verb::Equip,
        Verb::Unequip,
        Verb::Drop,
        Verb::Buy,
        Verb::Sell,
        Verb::Cast,
    ];

    /// The verb's word, and the form of the arguments that follow it.
    pub(crate) fn grammar(self) -> (&'static str, &'static str) {
        match self {
            Verb::Move => ("MOVE", " <N|E|S|W> <cells>"),
            Verb::Push => ("PUSH", " <N|E|S|W> <cells>"),
            Verb::Attack => ("ATTACK", " <N|E|S|W>"),
            Verb::Pass => ("PASS", ""),
            Verb::Use => ("USE", " <item>"),
            Verb::Equip => ("EQUIP", " <item>"),
            Verb::Unequip => ("UNEQUIP", " <slot>"),
            Verb::Drop => ("DROP", " <item> [count]"),
            Verb::Buy => ("BUY", " <item>"),
            Verb::Sell => ("SELL", " <item> [count]"),
            Verb::Cast => ("CAST", " <ability> [creature or direction]"),
        }
    }

    pub(crate) fn word(self) -> &'static str {
        self.grammar().0
    }

    pub(crate) fn parse(word: &str) -> Option<Verb> {
        Verb::ALL
            .into_iter()
            .find(|verb| word.eq_ignore_ascii_case(verb.word()))
    }
}

/// One command of a player. Make one by parsing its text, or with the functions for the classic four.
///
/// ```
/// use scriptbot::{Command, Direction};
///
/// assert_eq!("move north 3".parse(), Ok(Command::walk(Direction::North, 3)));
/// assert_eq!(Command::attack(Direction::East).to_string(), "ATTACK E");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command(pub(crate) Action);

/// What a [`Command`] asks for. Names are in lower case; a count too large to hold is `u32::MAX`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Move(Direction, u32),
    Push(Direction, u32),
    Attack(Direction),
    Pass,
    Use(String),
    Equip(String),
    Unequip(String),
    Drop(String, u32),
    Buy(String),
    Sell(String, u32),
    Cast(String, Option<Target>),
}

/// Whom an ability is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// The creature with this id.
    Creature(u32),
    /// The first creature that way.
    Toward(Direction),
}

/// Why a line is not a command.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
pub struct InvalidCommand(String);

impl Command {
    /// `MOVE`: walks up to `cells` cells, at least 1.
    pub fn walk(direction: Direction, cells: u32) -> Command {
        Command(Action::Move(direction, cells.max(1)))
    }

    /// `PUSH`: shoves the neighbour up to `cells` cells, at least 1.
    pub fn push(direction: Direction, cells: u32) -> Command {
        Command(Action::Push(direction, cells.max(1)))
    }

    /// `ATTACK`: strikes the neighbour.
    pub fn attack(direction: Direction) -> Command {
        Command(Action::Attack(direction))
    }

    /// `PASS`: ends the turn.
    pub fn pass() -> Command {
        Command(Action::Pass)
    }

    pub(crate) fn verb(&self) -> Verb {
        match self.0 {
            Action::Move(..) => Verb::Move,
            Action::Push(..) => Verb::Push,
            Action::Attack(_) => Verb::Attack,
            Action::Pass => Verb::Pass,
            Action::Use(_) => Verb::Use,
            Action::Equip(_) => Verb::Equip,
            Action::Unequip(_) => Verb::Unequip,
            Action::Drop(..) => Verb::Drop,
            Action::Buy(_) => Verb::Buy,
            Action::Sell(..) => Verb::Sell,
            Action::Cast(..) => Verb::Cast,
        }
    }

    /// Reads `line` as a command with one of the `allowed` verbs.
    pub(crate) fn parse(line: &str, allowed: &[Verb]) -> Result<Command, InvalidCommand> {
        let mut words = line.split_whitespace();
        let Some(first) = words.next() else {
            return Err(InvalidCommand("it printed nothing".to_owned()));
        };
        let invalid = |why: String| InvalidCommand(format!("`{}` {why}", shorten(line.trim(), 40)));
        let verb = Verb::parse(first).ok_or_else(|| invalid("is not a command".to_owned()))?;
        let (word, arguments) = verb.grammar();
        if !allowed.contains(&verb) {
            return Err(invalid(format!(
                "is not a command: these rules have no {word}"
            )));
        }

        if let Some(action) = Action::parse(verb, words.next(), words.next())
            && words.next().is_none()
        {
            return Ok(Command(action));
        }
        let takes_count = matches!(verb, Verb::Move | Verb::Push | Verb::Drop | Verb::Sell);
        let range = if takes_count { ", from 1 up" } else { "" };
        Err(invalid(format!(
            "is not of the form {word}{arguments}{range}"
        )))
    }
}

impl Action {
    /// Reads the two words that follow `verb`, of which either may be missing.
    fn parse(verb: Verb, first: Option<&str>, second: Option<&str>) -> Option<Action> {
        let count = || second.map_or(Some(1), number);
        Some(match (verb, first, second) {
            (Verb::Move, Some(way), Some(cells)) => {
                Action::Move(Direction::parse(way)?, number(cells)?)
            }
            (Verb::Push, Some(way), Some(cells)) => {
                Action::Push(Direction::parse(way)?, number(cells)?)
            }
            (Verb::Attack, Some(way), None) => Action::Attack(Direction::parse(way)?),
            (Verb::Pass, None, _) => Action::Pass,
            (Verb::Use, Some(item), None) => Action::Use(item.to_ascii_lowercase()),
            (Verb::Equip, Some(item), None) => Action::Equip(item.to_ascii_lowercase()),
            (Verb::Unequip, Some(slot), None) => Action::Unequip(slot.to_ascii_lowercase()),
            (Verb::Drop, Some(item), _) => Action::Drop(item.to_ascii_lowercase(), count()?),
            (Verb::Buy, Some(item), None) => Action::Buy(item.to_ascii_lowercase()),
            (Verb::Sell, Some(item), _) => Action::Sell(item.to_ascii_lowercase(), count()?),
            (Verb::Cast, Some(ability), None) => Action::Cast(ability.to_ascii_lowercase(), None),
            (Verb::Cast, Some(ability), Some(target)) => {
                let target = Direction::parse(target)
                    .map(Target::Toward)
                    .or_else(|| number(target).map(Target::Creature));
                Action::Cast(ability.to_ascii_lowercase(), Some(target?))
            }
            _ => return None,
        })
    }
}

/// Reads decimal digits as a number from 1 up. One that is too large to hold is `u32::MAX`.
fn number(word: &str) -> Option<u32> {
    if !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    match word.parse().unwrap_or(u32::MAX) {
        0 => None,
        number => Some(number),
    }
}

impl FromStr for Command {
    type Err = InvalidCommand;

    fn from_str(line: &str) -> Result<Command, InvalidCommand> {
        Command::parse(line, &Verb::ALL)
    }
}

impl Command {
    /// Writes the canonical text, which the digest of a match hashes. Every call does, so it avoids the cost of `write!`.
    pub(crate) fn write(&self, out: &mut impl fmt::Write) -> fmt::Result {
        let mut digits = itoa::Buffer::new();
        let arguments = match &self.0 {
            Action::Pass => [None, None],
            Action::Move(way, cells) | Action::Push(way, cells) => {
                [Some(way.letter()), Some(digits.format(*cells))]
            }
            Action::Attack(way) => [Some(way.letter()), None],
            Action::Use(name) | Action::Equip(name) | Action::Unequip(name) | Action::Buy(name) => {
                [Some(&**name), None]
            }
            Action::Drop(item, count) | Action::Sell(item, count) => {
                [Some(&**item), Some(digits.format(*count))]
            }
            Action::Cast(ability, None) => [Some(&**ability), None],
            Action::Cast(ability, Some(Target::Creature(id))) => {
                [Some(&**ability), Some(digits.format(*id))]
            }
            Action::Cast(ability, Some(Target::Toward(way))) => {
                [Some(&**ability), Some(way.letter())]
            }
        };

        out.write_str(self.verb().word())?;
        for word in arguments.into_iter().flatten() {
            out.write_char(' ')?;
            out.write_str(word)?;
        }
        Ok(())
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}

impl std::error::Error for InvalidCommand {}
