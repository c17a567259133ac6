//! The two bots that do not think.

use crate::engine::game::View;
use crate::engine::player::Player;
use crate::engine::protocol::{Answer, Command, Direction};
use crate::support::rng::{Dice, Stream};
use crate::support::text::Result;

/// A bot that always passes.
pub(super) struct Idle;

/// A bot that gives random commands, drawn from its `SCRIPTBOT_SEED`.
pub(super) struct Random;

impl Player for Idle {
    fn answer(&mut self, _: &View<'_>) -> Result<Answer> {
        Ok(Command::pass().into())
    }
}

impl Player for Random {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        let mut dice = Stream::new(view.seed().into(), "random");
        let way = Direction::ALL[dice.below(4) as usize];
        let command = match dice.below(10) {
            0..5 => Command::walk(way, dice.between(1, 3)),
            5..8 => Command::attack(way),
            8 => Command::push(way, dice.between(1, 3)),
            _ => Command::pass(),
        };
        Ok(command.into())
    }
}
