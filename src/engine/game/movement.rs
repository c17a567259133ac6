//! `MOVE` and `PUSH`, and what a cell does to whoever enters it.

use super::effects::Cause;
use super::event::{Event, Refusal};
use super::ground::Tile;
use super::{Game, Who};
use crate::engine::map::{Cell, Point};
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Ref, Stat};

impl Game {
    /// The steps that the walk would take, and the EP of each.
    pub(super) fn check_walk(
        &self,
        who: Who,
        way: Direction,
        cells: u32,
    ) -> Result<(u32, u32), Refusal> {
        self.plan(who, self.creatures[who].at, way, cells, Stat::MOVE_COST)
    }

    pub(super) fn walk(&mut self, who: Who, way: Direction, cells: u32) -> Result<(), Refusal> {
        let from = self.creatures[who].at;
        let (steps, cost) = self.check_walk(who, way, cells)?;
        self.tell(|game| Event::Move {
            id: game.id(who),
            from: game.point(from),
            to: game.point(game.ahead(from, way, steps)),
        });
        self.creatures[who].ep -= steps * cost;
        self.slide(who, way, steps, None);
        Ok(())
    }

    /// Throws `who` up to `cells` away from `source`, across or down, whichever it is further off. With no other
    /// source, a trap or terrain throws it onward.
    pub(super) fn knock(&mut self, who: Who, source: Who, cells: u32, cause: &Cause<'_>) {
        let from = self.creatures[who].at;
        let (own, its) = (self.point(from), self.point(self.creatures[source].at));
        let way = match own.x.abs_diff(its.x) >= own.y.abs_diff(its.y) {
            _ if own == its => match cause.heading {
                Some(onward) if self.may_chain() => onward,
                _ => return,
            },
            true if own.x > its.x => Direction::East,
            true => Direction::West,
            false if own.y > its.y => Direction::South,
            false => Direction::North,
        };
        let steps = self.free_run(from, way, cells);
        if steps > 0 {
            let to = self.point(self.ahead(from, way, steps));
            self.tell(|game| Event::Knock {
                id: game.id(who),
                from: own,
                to,
            });
            self.slide(who, way, steps, cause.by.filter(|&by| by != who));
        }
    }

    /// Takes `steps` that are known to be free, unless what it picks up on the way stops it.
    fn slide(&mut self, who: Who, way: Direction, steps: u32, pusher: Option<Who>) {
        let mut at = self.creatures[who].at;
        for _ in 0..steps {
            if !self.can_go_on(who, at, way) {
                return;
            }
            at = self.ground.grid.step(at, way);
            self.enter(who, at, pusher);
        }
    }

    /// Whether `who` is still on `cell`, with nobody ahead. Gear that is put on on the way can move anybody.
    fn can_go_on(&self, who: Who, cell: Cell, way: Direction) -> bool {
        let is_clear = || self.standing_on(self.ground.grid.step(cell, way)).is_none();
        self.creatures[who].is_alive()
            && self.creatures[who].at == cell
            && (self.rules().items.is_empty() || is_clear())
    }

    /// Who would be pushed, by how many steps, and the EP of each.
    pub(super) fn check_push(
        &self,
        who: Who,
        way: Direction,
        cells: u32,
    ) -> Result<(Who, u32, u32), Refusal> {
        let from = self.ground.grid.step(self.creatures[who].at, way);
        let target = self.standing_on(from).ok_or(Refusal::Nobody)?;
        // A target that survived a trap still stands on it, and the pusher who follows it in stops there.
        let cells = if self.halts(from) { 1 } else { cells };
        let (steps, cost) = self.plan(who, from, way, cells, Stat::PUSH_COST)?;
        Ok((target, steps, cost))
    }

    pub(super) fn push(&mut self, who: Who, way: Direction, cells: u32) -> Result<(), Refusal> {
        let (target, steps, cost) = self.check_push(who, way, cells)?;
        let from = self.creatures[target].at;
        self.tell(|game| {
            let (to, target) = (game.point(game.ahead(from, way, steps)), game.id(target));
            Event::Push {
                id: game.id(who),
                target,
                from: game.point(from),
                to,
            }
        });
        self.creatures[who].ep -= steps * cost;
        for _ in 0..steps {
            let (behind, left) = (self.creatures[who].at, self.creatures[target].at);
            self.enter(target, self.ground.grid.step(left, way), Some(who));
            // The target's defeat may have killed the pusher, or thrown somebody out of line.
            if self.standing_on(behind) == Some(who) && self.standing_on(left).is_none() {
                self.enter(who, left, None);
            }
            if self.standing_on(left) != Some(who)
                || !self.can_go_on(target, self.ground.grid.step(left, way), way)
            {
                break;
            }
        }
        Ok(())
    }

    /// How many of `cells` steps from `start` the EP of `payer` and the way allow, and the EP of each.
    fn plan(
        &self,
        payer: Who,
        start: Cell,
        way: Direction,
        cells: u32,
        cost: Ref<Stat>,
    ) -> Result<(u32, u32), Refusal> {
        let cost = self.afford(payer, cost)?;
        match self.free_run(start, way, cells.min(self.creatures[payer].ep / cost)) {
            0 => Err(Refusal::Blocked),
            steps => Ok((steps, cost)),
        }
    }

    /// How many of `cells` steps from `start` can be taken. The last may be into a cell that halts.
    fn free_run(&self, start: Cell, way: Direction, cells: u32) -> u32 {
        let (mut at, mut steps) = (start, 0);
        while steps < cells && (steps == 0 || !self.halts(at)) {
            at = self.ground.grid.step(at, way);
            if self.ground.tiles[at] == Tile::Wall || self.standing_on(at).is_some() {
                break;
            }
            steps += 1;
        }
        steps
    }

    /// Whether a walk or a push ends on entering `cell`.
    pub(super) fn halts(&self, cell: Cell) -> bool {
        match self.ground.tiles[cell] {
            Tile::Trap(_) => true,
            Tile::Terrain(terrain) => !self.rules().terrain[terrain].on_enter.is_empty(),
            _ => false,
        }
    }

    fn ahead(&self, start: Cell, way: Direction, steps: u32) -> Cell {
        (0..steps).fold(start, |at, _| self.ground.grid.step(at, way))
    }

    /// Moves `who` one step, into a free cell.
    pub(super) fn enter(&mut self, who: Who, cell: Cell, pusher: Option<Who>) {
        let from = std::mem::replace(&mut self.creatures[who].at, cell);
        self.find_footing(who);
        match self.ground.tiles[cell] {
            Tile::Terrain(terrain) => self.enter_terrain(who, terrain, from, pusher),
            Tile::Trap(_) => self.spring_trap(who, from, pusher),
            Tile::Chest(_) => self.open_chest(who),
            _ => {}
        }
        self.pick_up(who);
    }

    /// Springs the trap under `who`, which came from the cell `edge`.
    pub(super) fn spring_trap(&mut self, who: Who, edge: Cell, pusher: Option<Who>) {
        let at = self.creatures[who].at;
        let Tile::Trap(trap) = self.ground.tiles[at] else {
            return;
        };
        let ruleset = self.ruleset.clone();
        let trap = &ruleset.rules().traps[trap];
        self.tell(|game| Event::Trap {
            id: game.id(who),
            trap: trap.id.clone(),
            at: game.point(at),
        });
        // Nobody could fetch a victim's belongings from a trap that kills.
        let cause = Cause {
            what: Some(&trap.id),
            spill: trap.lethal.then_some(edge),
            ..self.entering(who, edge, pusher)
        };
        self.inflict(&trap.effects, who, who, &cause);
    }

    /// The cause of what a cell does to `who`, which has come into it from `edge`.
    pub(super) fn entering(&self, who: Who, edge: Cell, pusher: Option<Who>) -> Cause<'static> {
        let heading = Direction::ALL
            .into_iter()
            .find(|&way| self.ground.grid.step(edge, way) == self.creatures[who].at);
        Cause {
            by: pusher,
            trap: true,
            heading: heading.filter(|_| self.engine >= 2),
            ..Cause::NOBODY
        }
    }

    pub(super) fn point(&self, cell: Cell) -> Point {
        self.ground.grid.point(cell)
    }
}
