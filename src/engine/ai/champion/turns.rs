//! Lists the whole turns that a fighter can play: walks, blows with a retreat, and pushes, in any useful order.

use super::board::StepMap;
use super::position::{Fight, ME, Position};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;

/// The most pushes that one listing tries in order to set up a kill.
const MAX_SETUPS: u32 = 600;

/// A part of a turn: a walk to a cell, a number of blows, or a push of a number of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TurnStep {
    Walk(Cell),
    Strike(Direction, u32),
    Push(Direction, u32),
}

/// Which turns are wanted. The champion aims at anybody, and a rival only at the champion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Every turn, with the kills that take several pushes.
    All,
    /// No kills that take several pushes, and only a few cells to end on.
    Plain,
    /// The turns of `Plain` that do harm.
    Attacks,
    /// Every way to do the most harm, with no thought of getting away.
    Onslaughts,
}

/// The fighter whose turn has begun, with the EP and the calls that it has left.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub(super) who: usize,
    pub(super) ep: u32,
    pub(super) calls: u32,
}

/// Blows that do not kill, from one side of the target, and the walks that are still possible after the first.
struct HitAndRun<'a> {
    way: Direction,
    stand: &'a PartialTurn,
    retreats: StepMap,
}

/// A cell to end the turn on, which sorts by its merit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EndCell {
    merit: u32,
    cell: Cell,
    steps: u32,
}

/// A turn in the making.
#[derive(Clone, Copy)]
struct PartialTurn {
    position: Position,
    ep: u32,
    /// The calls that are left. A walk is counted as one call, so a turn that is chosen has to be counted again.
    calls: u32,
    /// Whom it has just pushed, to no harm yet, and which way. It goes on only to kill.
    setup: Option<(usize, Direction)>,
}

/// The state of one listing. `steps` are those of the turn that is being built.
struct Lister<'a> {
    fight: &'a Fight<'a>,
    who: usize,
    scope: Scope,
    setups_left: u32,
    steps: Vec<TurnStep>,
    visit: &'a mut dyn FnMut(&Position, &[TurnStep]),
}

/// Hands `visit` the position after each turn that `mover` can play, with the steps of that turn.
pub(super) fn list(
    fight: &Fight<'_>,
    position: &Position,
    mover: Mover,
    scope: Scope,
    visit: &mut dyn FnMut(&Position, &[TurnStep]),
) {
    let Mover { who, ep, calls } = mover;
    let setups_left = if matches!(scope, Scope::All | Scope::Onslaughts) {
        MAX_SETUPS
    } else {
        0
    };
    let stage = PartialTurn {
        position: *position,
        ep,
        calls,
        setup: None,
    };
    let mut lister = Lister {
        fight,
        who,
        scope,
        setups_left,
        steps: Vec::new(),
        visit,
    };
    lister.explore(&stage);
}

impl Lister<'_> {
    /// Lists every way to go on from `stage`.
    fn explore(&mut self, stage: &PartialTurn) {
        let Lister { fight, who, .. } = *self;
        let is_over =
            !stage.position[ME].is_alive() || fight.rivals(&stage.position).next().is_none();
        if is_over || stage.calls == 0 {
            (self.visit)(&stage.position, &self.steps);
            return;
        }
        let field = fight.walks(&stage.position, who, stage.ep);
        if stage.setup.is_none() && (who == ME || !self.steps.is_empty()) {
            self.walk_off(stage, &field);
        }

        for other in 0..fight.fighters.len() {
            let is_of_use = self.aims_at(other) || self.setups_left > 0;
            if other == who || !stage.position[other].is_alive() || !is_of_use {
                continue;
            }
            let mut stands = Vec::new();
            for way in Direction::ALL {
                if let Some(there) = self.approach(stage, &field, other, way) {
                    stands.push((way, there));
                }
            }
            if self.aims_at(other) {
                self.strike(&stands, other);
            }
            for (way, there) in &stands {
                self.push(there, other, *way);
            }
        }
    }

    /// Ends the turn with a walk over `field`.
    fn walk_off(&mut self, stage: &PartialTurn, field: &StepMap) {
        let mut end = stage.position;
        for (cell, _) in self.ends(field, &stage.position) {
            end[self.who].at = cell;
            self.finish_with(&[TurnStep::Walk(cell)], &end);
        }
    }

    /// The cells of `field` to end the turn on, with their steps. Deep in the search, only two are tried at each
    /// distance: the furthest from the foes, and the furthest from the traps.
    fn ends(&self, field: &StepMap, position: &Position) -> Vec<(Cell, u32)> {
        let fight = self.fight;
        let board = fight.board;
        match self.scope {
            Scope::All => return field.cells().collect(),
            Scope::Onslaughts => return field.cells().take(1).collect(),
            Scope::Plain | Scope::Attacks => {}
        }
        let foes = (0..fight.players).filter(|&foe| self.aims_at(foe) && position[foe].is_alive());
        let foes: Vec<&StepMap> = foes.map(|foe| board.steps_from(position[foe].at)).collect();
        let horizon = fight.horizon(&position[self.who]);

        let mut rings: Vec<[EndCell; 2]> = Vec::new();
        for (cell, steps) in field.cells() {
            if steps > 0 && !board.is_open(cell, horizon) {
                continue;
            }
            let to_foe = foes
                .iter()
                .filter_map(|foe| foe.steps(cell))
                .min()
                .unwrap_or(0);
            let to_trap = board.trap_distance(cell);
            let merits = [16 * to_foe + to_trap, 2 * to_foe + 3 * to_trap];
            let picks = merits.map(|merit| EndCell { merit, cell, steps });
            match rings.last_mut() {
                Some(ring) if ring[0].steps == steps => {
                    *ring = [ring[0].max(picks[0]), ring[1].max(picks[1])];
                }
                _ => rings.push(picks),
            }
        }
        let mut ends: Vec<_> = rings
            .into_iter()
            .flatten()
            .map(|end| (end.cell, end.steps))
            .collect();
        ends.dedup();
        ends
    }

    /// Whether the mover tries to harm `other`.
    fn aims_at(&self, other: usize) -> bool {
        other != self.who && (self.who == ME || other == ME)
    }

    /// Calls `go_on` with `steps` added to the turn, and then takes them off again.
    fn with(&mut self, steps: &[TurnStep], go_on: impl FnOnce(&mut Self)) {
        self.steps.extend_from_slice(steps);
        go_on(self);
        self.steps.truncate(self.steps.len() - steps.len());
    }

    /// Lists the turn that ends in `end` after these last `steps`.
    fn finish_with(&mut self, steps: &[TurnStep], end: &Position) {
        self.with(steps, |lister| (lister.visit)(end, &lister.steps));
    }

    /// The stage in which it has walked up to `other` and faces it that `way`.
    fn approach(
        &self,
        stage: &PartialTurn,
        field: &StepMap,
        other: usize,
        way: Direction,
    ) -> Option<PartialTurn> {
        let stand = self
            .fight
            .board
            .grid
            .step(stage.position[other].at, way.opposite());
        let steps = field.steps(stand)?;
        let ep = stage.ep - steps * self.fight.fighters[self.who].move_cost;
        let calls = stage.calls - steps.min(1);
        if ep == 0 || calls == 0 {
            return None;
        }
        let mut there = PartialTurn {
            ep,
            calls,
            ..*stage
        };
        there.position[self.who].at = stand;
        Some(there)
    }

    /// Lists the blows at `target` from each of its `stands`: a kill and all that can follow it, or else hit-and-runs.
    fn strike(&mut self, stands: &[(Direction, PartialTurn)], target: usize) {
        let Lister { fight, who, .. } = *self;
        let attack_cost = fight.fighters[who].attack_cost;
        let ep_at_nearest = stands.iter().map(|(_, stand)| stand.ep).max();

        let mut attacks = Vec::new();
        for &(way, ref stand) in stands {
            let most = self.blows_before_walking(stand, 0);
            if let Some(needed) = fight.blow(who, target).needed(stand.position[target].hp)
                && needed <= most
            {
                self.kill(stand, target, way, needed);
                continue;
            }
            let is_wanted = self.scope == Scope::All || Some(stand.ep) == ep_at_nearest;
            if most > 0 && stand.setup.is_none() && is_wanted {
                let spare = if self.scope == Scope::Onslaughts {
                    0
                } else {
                    stand.ep - attack_cost
                };
                let retreats = fight.walks(&stand.position, who, spare);
                attacks.push(HitAndRun {
                    way,
                    stand,
                    retreats,
                });
            }
        }
        for index in 0..attacks.len() {
            self.hit_and_run(&attacks, index, target);
        }
    }

    /// The most blows from `stand` that leave the EP and the call to walk `steps` afterwards.
    fn blows_before_walking(&self, stand: &PartialTurn, steps: u32) -> u32 {
        let fighter = &self.fight.fighters[self.who];
        let ep = stand.ep - steps * fighter.move_cost;
        (ep / fighter.attack_cost).min(stand.calls - steps.min(1))
    }

    /// Kills `target` with so many `blows`, and lists all that can follow.
    fn kill(&mut self, stand: &PartialTurn, target: usize, way: Direction, blows: u32) {
        let Lister { fight, who, .. } = *self;
        let mut after = PartialTurn {
            position: stand.position,
            ep: stand.ep - blows * fight.fighters[who].attack_cost,
            calls: stand.calls - blows,
            setup: None,
        };
        fight.strike(&mut after.position, who, target, blows);
        let steps = [
            TurnStep::Walk(stand.position[who].at),
            TurnStep::Strike(way, blows),
        ];
        self.with(&steps, |lister| lister.explore(&after));
    }

    /// Lists, for each cell to end on, the most blows of `attacks[index]` that leave the EP to get there.
    fn hit_and_run(&mut self, attacks: &[HitAndRun<'_>], index: usize, target: usize) {
        let Lister { fight, who, .. } = *self;
        let HitAndRun {
            way,
            stand,
            ref retreats,
        } = attacks[index];
        let mut end = stand.position;
        let mut struck = 0;
        for (cell, steps) in self.ends(retreats, &stand.position) {
            let blows = self.blows_before_walking(stand, steps);
            if blows == 0 || self.is_outdone(attacks, index, cell, blows) {
                continue;
            }
            if blows != struck {
                end = stand.position;
                fight.strike(&mut end, who, target, blows);
                struck = blows;
            }
            end[who].at = cell;
            let steps = [
                TurnStep::Walk(stand.position[who].at),
                TurnStep::Strike(way, blows),
                TurnStep::Walk(cell),
            ];
            self.finish_with(&steps, &end);
        }
    }

    /// Whether another of the `attacks` ends on `cell` with more than these `blows`, or an earlier one with as many.
    fn is_outdone(&self, attacks: &[HitAndRun<'_>], index: usize, cell: Cell, blows: u32) -> bool {
        for (other_index, other) in attacks.iter().enumerate() {
            let Some(steps) = other.retreats.steps(cell) else {
                continue;
            };
            let other_blows = self.blows_before_walking(other.stand, steps);
            if other_blows > blows || (other_blows == blows && other_index < index) {
                return true;
            }
        }
        false
    }

    /// Pushes `other` into the trap that lies that `way`, or short of it to set up a kill. In a closing arena the champion
    /// also shoves a rival just to take its ground.
    fn push(&mut self, there: &PartialTurn, other: usize, way: Direction) {
        let Lister { fight, who, .. } = *self;
        let board = fight.board;
        // Whoever pushes a creature off a trap follows it in.
        let is_on_trap = !board.is_open(there.position[other].at, there.position[who].next - 1);
        if is_on_trap || there.setup == Some((other, way)) {
            return;
        }

        let cost = fight.fighters[who].push_cost;
        let horizon = fight.horizon(&there.position[other]);
        let shoves = who == ME && other < fight.players && board.closes_within(0);
        let mut after = *there;
        after.calls -= 1;
        for cells in 1..=there.ep / cost {
            let left = after.position[other].at;
            let entered = board.grid.step(left, way);
            let trap = board.trap(entered, horizon);
            let is_wall = trap.is_none() && !board.is_open(entered, horizon);
            if is_wall || fight.taken(&after.position).any(|cell| cell == entered) {
                return;
            }
            after.position[who].at = left;
            after.position[other].at = entered;
            after.ep -= cost;

            let steps = [
                TurnStep::Walk(there.position[who].at),
                TurnStep::Push(way, cells),
            ];
            if let Some(trap) = trap {
                after.position[who].dealt +=
                    fight.spring_trap(&mut after.position[other], other, trap);
                after.setup = if self.aims_at(other) {
                    None
                } else {
                    Some((other, way))
                };
                self.with(&steps, |lister| lister.explore(&after));
                return;
            }
            if shoves && after.calls > 0 {
                let field = fight.walks(&after.position, who, after.ep);
                self.with(&steps, |lister| lister.walk_off(&after, &field));
            }
            after.setup = Some((other, way));
            if self.setups_left > 0 && after.calls > 0 && self.may_kill(&after, other) {
                self.setups_left -= 1;
                self.with(&steps, |lister| lister.explore(&after));
            }
        }
    }

    /// Whether the EP that is left after it has `pushed` somebody might pay for a kill.
    fn may_kill(&self, stage: &PartialTurn, pushed: usize) -> bool {
        let position = &stage.position;
        let mut targets = (0..self.fight.players)
            .filter(|&target| self.aims_at(target) && position[target].is_alive());
        targets.any(|target| self.least_ep_to_kill(position, target, target == pushed) <= stage.ep)
    }

    /// A lower bound on the EP that it takes to kill `target`.
    fn least_ep_to_kill(&self, position: &Position, target: usize, was_pushed: bool) -> u32 {
        let board = self.fight.board;
        let fighter = &self.fight.fighters[self.who];
        let victim = &position[target];
        let step_cost = fighter.move_cost.min(fighter.push_cost);
        let by_trap = board
            .trap_distance(victim.at)
            .saturating_mul(fighter.push_cost);
        if was_pushed {
            // It has to walk round to another side.
            return (2 * step_cost).saturating_add(by_trap);
        }

        let blows = self.fight.blow(self.who, target).needed(victim.hp);
        let by_blows = blows
            .unwrap_or(u32::MAX)
            .saturating_mul(fighter.attack_cost);
        let steps = board.grid.distance(position[self.who].at, victim.at) - 1;
        (steps * step_cost).saturating_add(by_trap.min(by_blows))
    }
}
