//! Lists the whole turns that a fighter can play: walks, blows with a retreat, and pushes, in any useful order.

use super::board::StepMap;
use super::position::{Fight, ME, Position};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;

/// The most pushes that one listing tries in order to set up a kill.
const MAX_SETUPS: u32 = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TurnStep {
    Walk(Cell),
    Strike(Direction, u32),
    Push(Direction, u32),
}

/// Which turns are wanted. The champion aims at anybody, and a rival only at the champion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// With the kills that take several pushes.
    All,
    /// Without them, and with few cells to end on.
    Plain,
    /// Those of `Plain` that do harm.
    Attacks,
    /// Every way to do the most harm, with no thought of getting away.
    Onslaughts,
}

/// A turn in the making.
#[derive(Clone, Copy)]
struct PartialTurn {
    position: Position,
    ep: u32,
    /// A walk is counted as one call, so a turn that is chosen has to be counted again.
    calls: u32,
    /// Whom it has just pushed, to no harm yet, and which way. It goes on only to kill.
    setup: Option<(usize, Direction)>,
}

struct Lister<'a> {
    fight: &'a Fight<'a>,
    who: usize,
    scope: Scope,
    setups_left: u32,
    steps: Vec<TurnStep>,
    visit: &'a mut dyn FnMut(&Position, &[TurnStep]),
}

/// Hands `visit` the position after each turn that `who`, whose turn has begun, can play for `ep` and `calls`.
pub(super) fn list(
    fight: &Fight<'_>,
    position: &Position,
    (who, ep, calls): (usize, u32, u32),
    scope: Scope,
    visit: &mut dyn FnMut(&Position, &[TurnStep]),
) {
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
    Lister {
        fight,
        who,
        scope,
        setups_left,
        steps: Vec::new(),
        visit,
    }
    .explore(&stage);
}

impl Lister<'_> {
    fn explore(&mut self, stage: &PartialTurn) {
        let (fight, who) = (self.fight, self.who);
        let is_over =
            !stage.position[ME].is_alive() || fight.rivals(&stage.position).next().is_none();
        if is_over || stage.calls == 0 {
            return (self.visit)(&stage.position, &self.steps);
        }
        let field = fight.walks(&stage.position, who, stage.ep);
        if stage.setup.is_none() && (who == ME || !self.steps.is_empty()) {
            self.walk_off(stage, &field);
        }
        for other in (0..fight.fighters.len())
            .filter(|&other| other != who && stage.position[other].is_alive())
        {
            if self.setups_left == 0 && !self.aims_at(other) {
                continue;
            }
            let beside = |way: Direction| {
                self.approach(stage, &field, other, way)
                    .map(|there| (way, there))
            };
            let stands: Vec<(Direction, PartialTurn)> =
                Direction::ALL.into_iter().filter_map(beside).collect();
            if self.aims_at(other) {
                self.strike(&stands, other);
            }
            stands
                .iter()
                .for_each(|(way, there)| self.push(there, other, *way));
        }
    }

    /// Ends the turn with a walk over `field`.
    fn walk_off(&mut self, stage: &PartialTurn, field: &StepMap) {
        let mut end = stage.position;
        for (cell, _) in self.ends(field, &stage.position) {
            end[self.who].at = cell;
            self.with(&[TurnStep::Walk(cell)], |lister| {
                (lister.visit)(&end, &lister.steps)
            });
        }
    }

    /// The cells of `field` to end the turn on, with their steps. Deep in the search, only two are tried at each
    /// distance: the furthest from the foes, and the furthest from the traps.
    fn ends(&self, field: &StepMap, position: &Position) -> Vec<(Cell, u32)> {
        let (fight, board) = (self.fight, self.fight.board);
        match self.scope {
            Scope::All => return field.cells().collect(),
            Scope::Onslaughts => return field.cells().take(1).collect(),
            Scope::Plain | Scope::Attacks => {}
        }
        let foes = (0..fight.players).filter(|&foe| self.aims_at(foe) && position[foe].is_alive());
        let foes: Vec<&StepMap> = foes.map(|foe| board.from(position[foe].at)).collect();
        let (mut rings, horizon) = (
            Vec::<[(u32, Cell, u32); 2]>::new(),
            fight.horizon(&position[self.who]),
        );
        for (cell, steps) in field
            .cells()
            .filter(|&(cell, steps)| steps == 0 || board.is_open(cell, horizon))
        {
            let far = foes
                .iter()
                .filter_map(|foe| foe.steps(cell))
                .min()
                .unwrap_or(0);
            let picks = [
                16 * far + board.brink(cell),
                2 * far + 3 * board.brink(cell),
            ]
            .map(|merit| (merit, cell, steps));
            match rings.last_mut().filter(|ring| ring[0].2 == steps) {
                Some(ring) => *ring = [ring[0].max(picks[0]), ring[1].max(picks[1])],
                None => rings.push(picks),
            }
        }
        let mut ends: Vec<_> = rings
            .into_iter()
            .flatten()
            .map(|(_, cell, steps)| (cell, steps))
            .collect();
        ends.dedup();
        ends
    }

    fn aims_at(&self, other: usize) -> bool {
        other != self.who && (self.who == ME || other == ME)
    }

    fn with(&mut self, steps: &[TurnStep], go_on: impl FnOnce(&mut Self)) {
        self.steps.extend_from_slice(steps);
        go_on(self);
        self.steps.truncate(self.steps.len() - steps.len());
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
        let (ep, calls) = (
            stage.ep - steps * self.fight.fighters[self.who].move_cost,
            stage.calls - steps.min(1),
        );
        let mut there = (ep > 0 && calls > 0).then_some(PartialTurn {
            ep,
            calls,
            ..*stage
        })?;
        there.position[self.who].at = stand;
        Some(there)
    }

    /// A kill and all that can follow it; else, for each cell to end on, the most blows that leave the EP to get there.
    fn strike(&mut self, stands: &[(Direction, PartialTurn)], target: usize) {
        let (fight, who) = (self.fight, self.who);
        let (blow_cost, step_cost) = (
            fight.fighters[who].attack_cost,
            fight.fighters[who].move_cost,
        );
        let (mut retreats, nearest) = (Vec::new(), stands.iter().map(|(_, there)| there.ep).max());
        for (way, there) in stands {
            let most = (there.ep / blow_cost).min(there.calls);
            match fight
                .blow(who, target)
                .needed(there.position[target].hp)
                .filter(|&needed| needed <= most)
            {
                Some(blows) => {
                    let (ep, calls) = (there.ep - blows * blow_cost, there.calls - blows);
                    let mut after = PartialTurn {
                        ep,
                        calls,
                        setup: None,
                        ..*there
                    };
                    fight.strike(&mut after.position, who, target, blows);
                    let steps = [
                        TurnStep::Walk(there.position[who].at),
                        TurnStep::Strike(*way, blows),
                    ];
                    self.with(&steps, |lister| lister.explore(&after));
                }
                None if most > 0
                    && there.setup.is_none()
                    && (self.scope == Scope::All || Some(there.ep) == nearest) =>
                {
                    let spare = if self.scope == Scope::Onslaughts {
                        0
                    } else {
                        there.ep - blow_cost
                    };
                    retreats.push((*way, there, fight.walks(&there.position, who, spare)));
                }
                None => {}
            }
        }
        let blows = |there: &PartialTurn, steps: u32| {
            ((there.ep - steps * step_cost) / blow_cost).min(there.calls - steps.min(1))
        };
        for (nth, (way, there, field)) in retreats.iter().enumerate() {
            let (mut end, mut struck) = (there.position, 0);
            for (cell, count) in self
                .ends(field, &there.position)
                .into_iter()
                .map(|(cell, steps)| (cell, blows(there, steps)))
            {
                let outdone = retreats
                    .iter()
                    .enumerate()
                    .any(|(other, (_, there, field))| {
                        field
                            .steps(cell)
                            .is_some_and(|steps| (blows(there, steps), nth) > (count, other))
                    });
                if outdone || count == 0 {
                    continue;
                }
                if count != struck {
                    (end, struck) = (there.position, count);
                    fight.strike(&mut end, who, target, count);
                }
                end[who].at = cell;
                let steps = [
                    TurnStep::Walk(there.position[who].at),
                    TurnStep::Strike(*way, count),
                    TurnStep::Walk(cell),
                ];
                self.with(&steps, |lister| (lister.visit)(&end, &lister.steps));
            }
        }
    }

    /// Pushes `other` into the trap that lies that `way`, or short of it to set up a kill. In a closing arena the champion
    /// also shoves a rival just to take its ground.
    fn push(&mut self, there: &PartialTurn, other: usize, way: Direction) {
        let (fight, who, board) = (self.fight, self.who, self.fight.board);
        let (cost, horizon) = (
            fight.fighters[who].push_cost,
            fight.horizon(&there.position[other]),
        );
        // Whoever pushes a creature off a trap follows it in.
        if there.setup == Some((other, way))
            || !board.is_open(there.position[other].at, there.position[who].next - 1)
        {
            return;
        }
        let shoves = who == ME && other < fight.players && board.closes_within(0);
        let mut after = PartialTurn {
            calls: there.calls - 1,
            ..*there
        };
        for cells in 1..=there.ep / cost {
            let (left, entered) = (
                after.position[other].at,
                board.grid.step(after.position[other].at, way),
            );
            let trap = board.trap(entered, horizon);
            let is_wall = trap.is_none() && !board.is_open(entered, horizon);
            if is_wall || fight.taken(&after.position).any(|cell| cell == entered) {
                return;
            }
            (after.position[who].at, after.position[other].at, after.ep) =
                (left, entered, after.ep - cost);
            let steps = [
                TurnStep::Walk(there.position[who].at),
                TurnStep::Push(way, cells),
            ];
            if let Some(trap) = trap {
                after.position[who].dealt += fight.spring(&mut after.position[other], other, trap);
                after.setup = (!self.aims_at(other)).then_some((other, way));
                return self.with(&steps, |lister| lister.explore(&after));
            }
            if shoves && after.calls > 0 {
                self.with(&steps, |lister| {
                    lister.walk_off(&after, &fight.walks(&after.position, who, after.ep))
                });
            }
            after.setup = Some((other, way));
            if self.setups_left > 0 && after.calls > 0 && self.may_kill(&after, other) {
                self.setups_left -= 1;
                self.with(&steps, |lister| lister.explore(&after));
            }
        }
    }

    /// False if the EP that is left after it has `pushed` somebody cannot pay for any kill.
    fn may_kill(&self, stage: &PartialTurn, pushed: usize) -> bool {
        let (fight, fighter, position) =
            (self.fight, &self.fight.fighters[self.who], &stage.position);
        let step_cost = fighter.move_cost.min(fighter.push_cost);
        (0..fight.players)
            .filter(|&target| self.aims_at(target) && position[target].is_alive())
            .any(|target| {
                let by_trap = fight
                    .board
                    .brink(position[target].at)
                    .saturating_mul(fighter.push_cost);
                let (steps, cost) = if target == pushed {
                    // It has to walk round to another side.
                    (2, by_trap)
                } else {
                    let blows = fight
                        .blow(self.who, target)
                        .needed(position[target].hp)
                        .unwrap_or(u32::MAX);
                    let steps = fight
                        .board
                        .grid
                        .distance(position[self.who].at, position[target].at)
                        - 1;
                    (
                        steps,
                        by_trap.min(blows.saturating_mul(fighter.attack_cost)),
                    )
                };
                (steps * step_cost).saturating_add(cost) <= stage.ep
            })
    }
}
