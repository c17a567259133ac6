//! Every way to play the rest of one turn.

use std::collections::HashSet;

use super::floorplan::{Beside, Floorplan};
use crate::engine::protocol::{Action, Command, Direction};

/// Where the two stand, by the floorplan's numbers, and the rival's HP, which is 0 once it is dead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Standoff {
    pub(super) own_cell: usize,
    pub(super) rival_cell: usize,
    pub(super) rival_hp: u32,
}

/// The standoffs that a turn can end in, cheapest first.
pub(super) struct Turns(Vec<Reached>);

struct Reached {
    standoff: Standoff,
    ep: u32,
    /// The index of the one before, and the command of 1 EP that leads on from it.
    from: Option<(usize, Command)>,
}

impl Standoff {
    /// The standoffs that one EP can lead to, each with its command. There is none once the rival is dead.
    fn successors(self, floorplan: &Floorplan) -> Vec<(Standoff, Command)> {
        let mut next = Vec::new();
        if self.rival_hp == 0 {
            return next;
        }
        for way in Direction::ALL {
            let Beside::Open(own_cell) = floorplan.beside[self.own_cell][way as usize] else {
                continue;
            };
            if own_cell != self.rival_cell {
                next.push((Standoff { own_cell, ..self }, Command::walk(way, 1)));
                continue;
            }

            let struck = Standoff {
                rival_hp: self.rival_hp - 1,
                ..self
            };
            next.push((struck, Command::attack(way)));
            let pushed = match floorplan.beside[self.rival_cell][way as usize] {
                Beside::Wall => continue,
                Beside::Trap => Standoff {
                    rival_hp: 0,
                    ..self
                },
                Beside::Open(rival_cell) => Standoff {
                    own_cell,
                    rival_cell,
                    ..self
                },
            };
            next.push((pushed, Command::push(way, 1)));
        }
        next
    }
}

impl Turns {
    /// Searches breadth first from `start`, for a turn with `ep` left.
    pub(super) fn new(floorplan: &Floorplan, start: Standoff, ep: u32) -> Turns {
        let mut all = vec![Reached {
            standoff: start,
            ep,
            from: None,
        }];
        let mut seen = HashSet::from([start]);
        let mut index = 0;
        while let Some(current) = all.get(index)
            && current.ep > 0
        {
            let ep = current.ep - 1;
            for (standoff, command) in current.standoff.successors(floorplan) {
                if seen.insert(standoff) {
                    all.push(Reached {
                        standoff,
                        ep,
                        from: Some((index, command)),
                    });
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
        let mut reached = self.0.iter().find(|reached| reached.standoff == end);
        let mut commands = vec![Command::pass()];
        // The commands are met from last to first, and steps or pushes in one direction are joined.
        while let Some(Reached {
            from: Some((before, command)),
            ..
        }) = reached
        {
            reached = Some(&self.0[*before]);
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
