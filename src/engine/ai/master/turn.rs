//! Every way to play the rest of one turn.

use std::collections::HashSet;

use super::arena::{Beside, Floorplan};
use crate::engine::protocol::{Action, Command, Direction};

/// Where the two stand, by the arena's numbers, and the rival's HP, which is 0 once it is dead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Standoff {
    pub(super) own: usize,
    pub(super) its: usize,
    pub(super) its_hp: u32,
}

/// The standoffs that a turn can end in, cheapest first.
pub(super) struct Turns(Vec<Reached>);

struct Reached {
    standoff: Standoff,
    ep: u32,
    /// The index of the one before, and the command of 1 EP that leads on from it.
    from: Option<(usize, Command)>,
}

impl Turns {
    pub(super) fn new(arena: &Floorplan, start: Standoff, ep: u32) -> Turns {
        let (mut all, mut seen) = (
            vec![Reached {
                standoff: start,
                ep,
                from: None,
            }],
            HashSet::from([start]),
        );
        let mut index = 0;
        while let Some(&Reached {
            standoff: now,
            ep: ep @ 1..,
            ..
        }) = all.get(index)
        {
            let mut reach = |standoff: Standoff, command: Command| {
                all.extend(seen.insert(standoff).then_some(Reached {
                    standoff,
                    ep: ep - 1,
                    from: Some((index, command)),
                }));
            };
            for way in Direction::ALL.into_iter().filter(|_| now.its_hp > 0) {
                let Beside::Open(own) = arena.beside[now.own][way as usize] else {
                    continue;
                };
                if own != now.its {
                    reach(Standoff { own, ..now }, Command::walk(way, 1));
                    continue;
                }
                reach(
                    Standoff {
                        its_hp: now.its_hp - 1,
                        ..now
                    },
                    Command::attack(way),
                );
                match arena.beside[now.its][way as usize] {
                    Beside::Wall => {}
                    Beside::Trap => reach(Standoff { its_hp: 0, ..now }, Command::push(way, 1)),
                    Beside::Open(its) => reach(Standoff { own, its, ..now }, Command::push(way, 1)),
                }
            }
            index += 1;
        }
        Turns(all)
    }

    pub(super) fn ends(&self) -> impl Iterator<Item = Standoff> {
        self.0.iter().map(|reached| reached.standoff)
    }

    /// The commands that lead to `end`, and then `PASS`.
    pub(super) fn commands(&self, end: Standoff) -> Vec<Command> {
        let last = self
            .0
            .iter()
            .find(|reached| reached.standoff == end)
            .and_then(|reached| reached.from.as_ref());
        let mut commands = vec![Command::pass()];
        for (_, command) in std::iter::successors(last, |(before, _)| self.0[*before].from.as_ref())
        {
            match (&command.0, &mut commands[0].0) {
                (Action::Move(way, _), Action::Move(next, cells))
                | (Action::Push(way, _), Action::Push(next, cells))
                    if way == next =>
                {
                    *cells += 1;
                }
                _ => commands.insert(0, command.clone()),
            }
        }
        commands
    }
}
