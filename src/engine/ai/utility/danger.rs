//! What the foes could do to a creature that ends its turn on a cell.

use super::bearing::Bearing;
use super::paths::{Atlas, Distances};
use crate::engine::game::{Creature, View};
use crate::engine::map::Cell;
use crate::engine::protocol::{Direction, Verb};
use crate::engine::ruleset::{Rules, Stat};

/// The risk of a cell on which it can be killed. Any lesser wound is a risk below 170.
pub(super) const DEADLY: i32 = 800;
/// The risk of a cell that is about to become a trap.
const DOOMED: i32 = 6000;
const MAX_FOES: usize = 8;
const LONGEST_REACH: usize = 32;

/// What one creature can do to another in a turn. Damage is expected damage, in hundredths of an HP.
#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub(super) ep: u32,
    pub(super) move_cost: u32,
    pub(super) attack_cost: u32,
    pub(super) per_blow: i64,
    calls: u32,
    /// Whether a turn of its blows can come out better than expected.
    chancy: bool,
}

impl Arm {
    pub(super) fn of(attacker: &Creature, target: &Creature, rules: &Rules) -> Arm {
        let blow = attacker.blow(target, rules);
        let (min, max) = (blow.weapon.min, blow.weapon.max);
        let four_rolls = [min, (min + max) / 2, (min + max).div_ceil(2), max]
            .map(|roll| i64::from(blow.damage(roll)));
        let chance = if rules.commands.contains(&Verb::Attack) {
            blow.chance
        } else {
            0
        };
        Arm {
            ep: attacker.turn_ep(rules),
            move_cost: attacker.stat(rules, Stat::MOVE_COST) as u32,
            attack_cost: attacker.stat(rules, Stat::ATTACK_COST) as u32,
            per_blow: four_rolls.iter().sum::<i64>() * i64::from(chance) / 4,
            calls: rules.calls,
            chancy: chance < 100 || min < max,
        }
    }

    pub(super) fn with_ep(self, ep: u32) -> Arm {
        Arm { ep, ..self }
    }

    /// The damage of a whole turn in which it also walks `steps`.
    pub(super) fn after(&self, steps: u32) -> i64 {
        let blows = self.ep.saturating_sub(steps * self.move_cost) / self.attack_cost;
        i64::from(blows.min(self.calls - u32::from(steps > 0))) * self.per_blow
    }

    /// What its victim should allow for of such a turn: a good one, where chance has a say.
    fn feared(&self, steps: u32) -> i64 {
        if self.chancy {
            self.after(steps) * 4 / 3
        } else {
            self.after(steps)
        }
    }

    /// The fewest steps away from it at which `hp` outlasts its turn.
    pub(super) fn safe_gap(&self, hp: i64) -> u32 {
        (0..)
            .find(|&steps| self.feared(steps) < hp.max(1))
            .unwrap_or(0)
    }
}

/// HP in the unit of [`Arm`].
pub(super) fn health(creature: &Creature) -> i64 {
    i64::from(creature.hp) * 100
}

/// The risk in losing `percent` of the HP that is left.
pub(super) fn risk_of(percent: i32) -> i32 {
    if percent >= 100 {
        DEADLY
    } else {
        percent * percent / 60
    }
}

pub(super) fn percent(part: i64, whole: i64) -> i32 {
    (part * 100 / whole.max(1)).min(1000) as i32
}

struct Threat {
    id: u32,
    /// By the steps from the foe to a cell, the percent of its HP that a creature there can lose.
    losses: [i32; LONGEST_REACH + 1],
    arm: Arm,
    push_cost: Option<u32>,
}

/// The buffers behind a [`Danger`].
#[derive(Default)]
pub(super) struct Lookout {
    /// From each threat in turn, ignoring who stands in its way.
    fields: Vec<Distances>,
    threats: Vec<Threat>,
    refuges: Vec<(Cell, i32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Danger<'a> {
    view: View<'a>,
    atlas: &'a Atlas,
    fields: &'a [Distances],
    threats: &'a [Threat],
    /// By steps allowed, the safest cell within them and its risk.
    refuges: &'a [(Cell, i32)],
    /// The risk where it stands.
    pub(super) here: i32,
}

impl Lookout {
    /// Sizes up the foes near a creature that can still walk `steps`. One that is not `wary` sees none.
    pub(super) fn survey<'a>(
        &'a mut self,
        view: &View<'a>,
        atlas: &'a Atlas,
        paths: &Distances,
        steps: u32,
        wary: bool,
    ) -> Danger<'a> {
        let (rules, me) = (view.rules(), view.me());
        self.threats.clear();
        let foes = view.others().filter(|other| wary && other.is_foe_of(me));
        let furthest = last_heeded(view, foes.clone());
        for foe in foes.filter(|foe| {
            furthest.is_none_or(|(bearing, last)| urgency(view, bearing, foe) <= last)
        }) {
            let apart = view.ground().grid.distance(me.at, foe.at);
            let sight = foe.sight(rules);
            if apart > steps + sight.min(LONGEST_REACH as u32) {
                continue;
            }
            let arm = Arm::of(foe, me, rules);
            let radius = (arm.ep / arm.move_cost + 1)
                .min(sight)
                .min(LONGEST_REACH as u32);
            if apart > steps + radius {
                continue;
            }
            self.watch(atlas, foe.at, radius);
            let mut losses = [0; LONGEST_REACH + 1];
            for far in 0..=radius {
                losses[far as usize] = percent(arm.feared(far.saturating_sub(1)), health(me));
            }
            let pushes = foe.is_player() && rules.commands.contains(&Verb::Push);
            self.threats.push(Threat {
                id: foe.id,
                losses,
                arm,
                push_cost: pushes.then(|| foe.stat(rules, Stat::PUSH_COST) as u32),
            });
        }
        let mut danger = Danger {
            view: *view,
            atlas,
            fields: &self.fields,
            threats: &self.threats,
            refuges: &[],
            here: 0,
        };
        danger.here = danger.at(me.at);
        self.refuges.clear();
        let mut safest = (me.at, danger.here);
        for (cell, far) in paths.cells().take_while(|&(_, far)| far <= steps) {
            if safest.1 == 0 {
                break;
            }
            if self.refuges.len() < far as usize {
                self.refuges.push(safest);
            }
            if danger.at_least(cell) < safest.1 {
                safest = std::cmp::min_by_key(safest, (cell, danger.at(cell)), |&(_, risk)| risk);
            }
        }
        self.refuges.push(safest);
        Danger {
            refuges: &self.refuges,
            ..danger
        }
    }

    /// Makes the next threat's field the flood from `origin`, which an earlier call may have made already.
    fn watch(&mut self, atlas: &Atlas, origin: Cell, radius: u32) {
        let slot = self.threats.len();
        if slot == self.fields.len() {
            self.fields.push(Distances::default());
        }
        match self.fields[slot..]
            .iter()
            .position(|field| field.is_flood_of(atlas, origin, radius))
        {
            Some(found) => self.fields.swap(slot, slot + found),
            None => self.fields[slot].flood(
                atlas,
                (origin, Bearing::default()),
                std::iter::empty(),
                radius,
                usize::MAX,
            ),
        }
    }
}

/// Players come first, and then the monsters that would wake soonest. By id, a bot would overlook those in the south.
type Urgency = (bool, u32, (u32, u32));

fn urgency(view: &View<'_>, bearing: Bearing, foe: &Creature) -> Urgency {
    let grid = view.ground().grid;
    let asleep = grid
        .distance(view.me().at, foe.at)
        .saturating_sub(foe.sight(view.rules()));
    (!foe.is_player(), asleep, bearing.rank(grid.point(foe.at)))
}

/// The least urgent of the `foes` that it still heeds, if there are too many to heed them all.
fn last_heeded<'a>(
    view: &View<'a>,
    foes: impl Iterator<Item = &'a Creature> + Clone,
) -> Option<(Bearing, Urgency)> {
    foes.clone().nth(MAX_FOES)?;
    let bearing = Bearing::of(view);
    let mut all: Vec<Urgency> = foes.map(|foe| urgency(view, bearing, foe)).collect();
    Some((bearing, *all.select_nth_unstable(MAX_FOES - 1).1))
}

impl Danger<'_> {
    pub(super) fn at(&self, cell: Cell) -> i32 {
        self.without(cell, 0)
    }

    /// A quick bound on [`Danger::at`], from the worst foe's blows alone.
    fn at_least(&self, cell: Cell) -> i32 {
        let threats = self.threats.iter().zip(self.fields);
        let losses = threats.map(|(threat, field)| {
            field
                .steps(cell)
                .map_or(0, |far| threat.losses[far as usize])
        });
        risk_of(losses.fold(0, i32::max))
    }

    /// The risk on `cell` from all but the foe `id`. The worst foe counts in full and the others by half, since they
    /// have each other to fear.
    pub(super) fn without(&self, cell: Cell, id: u32) -> i32 {
        if self.view.is_closing(cell) {
            return DOOMED;
        }
        let exposed = self.atlas.is_exposed(cell);
        let (mut worst, mut all) = (0, 0);
        for (threat, field) in self
            .threats
            .iter()
            .zip(self.fields)
            .filter(|(threat, _)| threat.id != id)
        {
            let Some(far) = field.steps(cell) else {
                continue;
            };
            let loss = if exposed && self.can_push(threat, field, cell) {
                100
            } else {
                threat.losses[far as usize]
            };
            (worst, all) = (worst.max(loss), all + loss);
        }
        let loss = if worst >= 100 {
            worst
        } else {
            ((worst + all) / 2).min(99)
        };
        // Of two deadly cells, the one that takes more to kill on is better.
        risk_of(loss) + (loss - 100).clamp(0, 200) / 10
    }

    /// The safest cell within `steps`, and its risk.
    pub(super) fn refuge(&self, steps: u32) -> (Cell, i32) {
        self.refuges[(steps as usize).min(self.refuges.len() - 1)]
    }

    fn can_push(&self, threat: &Threat, field: &Distances, cell: Cell) -> bool {
        Direction::ALL.into_iter().any(|way| {
            let cost = || {
                let cells = self.atlas.brink_ahead(cell, way)?;
                let behind = field.steps(self.atlas.step(cell, way.opposite()))?;
                Some(behind * threat.arm.move_cost + cells * threat.push_cost?)
            };
            cost().is_some_and(|cost| cost <= threat.arm.ep)
        })
    }
}
