//! A turn as commands, each with the state in which it was meant to be given.

use std::collections::VecDeque;
use std::fmt;

use super::position::{Fight, ME, Position};
use super::turns::TurnStep;
use crate::engine::game::View;
use crate::engine::map::Cell;
use crate::engine::protocol::{Action, Command};

#[derive(Clone, Default)]
pub(in crate::engine::ai) struct TurnPlan(VecDeque<PlannedCommand>);

#[derive(Clone)]
struct PlannedCommand {
    command: Command,
    at: Cell,
    ep: u32,
}

impl TurnPlan {
    /// The commands of `steps`, from `position` with `ep` left.
    pub(super) fn of(
        fight: &Fight<'_>,
        mut position: Position,
        mut ep: u32,
        steps: &[TurnStep],
    ) -> TurnPlan {
        let (me, grid, mut plan) = (&fight.fighters[ME], fight.board.grid, TurnPlan::default());
        let mut give = |command: Command, at: Cell, cost: u32| {
            plan.add(command, at, ep);
            ep = ep.saturating_sub(cost);
        };
        let ahead =
            |cell: Cell, way, cells: u32| (0..cells).fold(cell, |cell, _| grid.step(cell, way));
        for &step in steps {
            let at = position[ME].at;
            let facing = |way| {
                position
                    .iter()
                    .position(|body| body.is_alive() && body.at == grid.step(at, way))
            };
            match step {
                TurnStep::Walk(goal) if goal == at => {}
                TurnStep::Walk(goal) => {
                    let others = fight.taken(&position).filter(|&cell| cell != at);
                    let field = fight
                        .board
                        .flood(at, others, u32::MAX, position[ME].next - 1);
                    for (back, cells) in field.legs_from(goal, grid).into_iter().rev() {
                        give(
                            Command::walk(back.opposite(), cells),
                            position[ME].at,
                            cells * me.move_cost,
                        );
                        position[ME].at = ahead(position[ME].at, back.opposite(), cells);
                    }
                }
                TurnStep::Strike(way, blows) => {
                    (0..blows).for_each(|_| give(Command::attack(way), at, me.attack_cost));
                    if let Some(target) = facing(way) {
                        fight.strike(&mut position, ME, target, blows);
                    }
                }
                TurnStep::Push(way, cells) => {
                    give(Command::push(way, cells), at, cells * me.push_cost);
                    let Some(target) = facing(way) else { continue };
                    (position[ME].at, position[target].at) =
                        (ahead(at, way, cells), ahead(at, way, cells + 1));
                    if let Some(trap) = fight.board.trap(position[target].at, position[ME].next - 1)
                    {
                        fight.spring(&mut position[target], target, trap);
                    }
                }
            }
        }
        give(Command::pass(), position[ME].at, 0);
        plan
    }

    pub(in crate::engine::ai) fn add(&mut self, command: Command, at: Cell, ep: u32) {
        self.0.push_back(PlannedCommand { command, at, ep });
    }

    /// Without its last `PASS`, so that the EP that is left can still be spent.
    pub(super) fn left_open(mut self) -> TurnPlan {
        self.0.pop_back();
        self
    }

    /// The calls that it takes. The last `PASS` needs none if they have run out.
    pub(super) fn calls(&self) -> u32 {
        self.0
            .iter()
            .filter(|order| order.command.0 != Action::Pass)
            .count() as u32
    }

    /// The next command, if the turn has gone as planned so far.
    pub(in crate::engine::ai) fn next(&mut self, view: &View<'_>) -> Option<Command> {
        self.0
            .pop_front()
            .filter(|order| (order.at, order.ep) == (view.me().at, view.ep()))
            .map(|order| order.command)
    }
}

impl fmt::Display for TurnPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let commands: Vec<&Command> = self.0.iter().map(|order| &order.command).collect();
        let runs = commands[..commands.len().min(self.calls().max(1) as usize)]
            .chunk_by(|a, b| a == b)
            .map(|run| match run.len() {
                1 => run[0].to_string(),
                times => format!("{} x{times}", run[0]),
            });
        f.write_str(&runs.collect::<Vec<_>>().join(", "))
    }
}
