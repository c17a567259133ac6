//! What the foes could do to a creature that ends its turn on a cell.

use super::offense::{Offense, health};
use super::paths::Distances;
use super::quadrant::Quadrant;
use super::tile_cache::TileCache;
use crate::engine::game::{Creature, View};
use crate::engine::map::Cell;
use crate::engine::protocol::{Direction, Verb};
use crate::engine::ruleset::Stat;

/// The risk of a cell on which it can be killed. Any lesser wound is a risk below 170.
pub(super) const DEADLY: i32 = 800;
/// The risk of a cell that is about to become a trap.
const DOOMED: i32 = 6000;
/// The most foes that a creature heeds.
const MAX_FOES: usize = 8;
/// The most steps from which a foe counts as a threat.
const LONGEST_REACH: usize = 32;

/// The risk in losing `percent` of the HP that is left.
pub(super) fn risk_of(percent: i32) -> i32 {
    if percent >= 100 {
        DEADLY
    } else {
        percent * percent / 60
    }
}

/// `part` in percent of `whole`, up to 1000.
pub(super) fn percent(part: i64, whole: i64) -> i32 {
    (part * 100 / whole.max(1)).min(1000) as i32
}

/// A foe that could attack in its next turn.
struct Threat {
    id: u32,
    /// By the steps from the foe to a cell, the percent of its HP that a creature there can lose.
    losses: [i32; LONGEST_REACH + 1],
    offense: Offense,
    push_cost: Option<u32>,
}

/// The safest cell within some number of steps.
#[derive(Clone, Copy)]
pub(super) struct Refuge {
    pub(super) cell: Cell,
    pub(super) risk: i32,
}

/// The buffers behind a [`Danger`].
#[derive(Default)]
pub(super) struct DangerBuffers {
    /// The walks of each threat, ignoring who stands in its way.
    fields: Vec<Distances>,
    threats: Vec<Threat>,
    refuges: Vec<Refuge>,
}

/// The risk of ending the turn on each cell.
#[derive(Clone, Copy)]
pub(super) struct Danger<'a> {
    view: View<'a>,
    tile_cache: &'a TileCache,
    fields: &'a [Distances],
    threats: &'a [Threat],
    /// By steps allowed, the safest cell within them and its risk.
    refuges: &'a [Refuge],
    /// The risk where it stands.
    pub(super) here: i32,
}

impl DangerBuffers {
    /// Sizes up the foes near a creature that can still walk `steps`. One that is not `wary` sees none.
    pub(super) fn survey<'a>(
        &'a mut self,
        view: &View<'a>,
        tile_cache: &'a TileCache,
        paths: &Distances,
        steps: u32,
        wary: bool,
    ) -> Danger<'a> {
        let me = view.me();
        self.threats.clear();
        if wary {
            let foes = view.others().filter(|other| other.is_foe_of(me));
            let limit = last_heeded(view, foes.clone());
            for foe in foes {
                if limit.is_none_or(|(quadrant, last)| urgency(view, quadrant, foe) <= last) {
                    self.add_threat(view, tile_cache, foe, steps);
                }
            }
        }

        let mut danger = Danger {
            view: *view,
            tile_cache,
            fields: &self.fields,
            threats: &self.threats,
            refuges: &[],
            here: 0,
        };
        danger.here = danger.at(me.at);
        danger.find_refuges(paths, steps, &mut self.refuges);
        Danger {
            refuges: &self.refuges,
            ..danger
        }
    }

    /// Lists `foe` as a threat, if it could reach a cell within `steps` of the acting creature.
    fn add_threat(&mut self, view: &View<'_>, tile_cache: &TileCache, foe: &Creature, steps: u32) {
        let rules = view.rules();
        let me = view.me();
        let apart = view.ground().grid.distance(me.at, foe.at);
        let sight = foe.sight(rules).min(LONGEST_REACH as u32);
        if apart > steps + sight {
            return;
        }
        let offense = Offense::of(foe, me, rules);
        let radius = (offense.ep / offense.move_cost + 1).min(sight);
        if apart > steps + radius {
            return;
        }

        self.flood_from_threat(tile_cache, foe.at, radius);
        let mut losses = [0; LONGEST_REACH + 1];
        for distance in 0..=radius {
            losses[distance as usize] =
                percent(offense.feared(distance.saturating_sub(1)), health(me));
        }
        let push_cost = if foe.is_player() && rules.commands.contains(&Verb::Push) {
            Some(foe.stat(rules, Stat::PUSH_COST) as u32)
        } else {
            None
        };
        self.threats.push(Threat {
            id: foe.id,
            losses,
            offense,
            push_cost,
        });
    }

    /// Makes the next threat's field the flood from `origin`, which an earlier call may have made already.
    fn flood_from_threat(&mut self, tile_cache: &TileCache, origin: Cell, radius: u32) {
        let slot = self.threats.len();
        if slot == self.fields.len() {
            self.fields.push(Distances::default());
        }
        let known = self.fields[slot..]
            .iter()
            .position(|field| field.is_flood_of(tile_cache, origin, radius));
        if let Some(offset) = known {
            self.fields.swap(slot, slot + offset);
        } else {
            let blockers = std::iter::empty();
            self.fields[slot].flood(
                tile_cache,
                origin,
                Quadrant::default(),
                blockers,
                radius,
                usize::MAX,
            );
        }
    }
}

/// Sorts foes from the most urgent: players first, and then the monsters that would wake soonest. Sorted by id, a bot
/// would overlook those in the south.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Urgency {
    is_monster: bool,
    steps_to_wake: u32,
    rank: (u32, u32),
}

fn urgency(view: &View<'_>, quadrant: Quadrant, foe: &Creature) -> Urgency {
    let grid = view.ground().grid;
    let apart = grid.distance(view.me().at, foe.at);
    Urgency {
        is_monster: !foe.is_player(),
        steps_to_wake: apart.saturating_sub(foe.sight(view.rules())),
        rank: quadrant.rank(grid.point(foe.at)),
    }
}

/// The least urgent of the `foes` that it still heeds, if there are too many to heed them all.
fn last_heeded<'a>(
    view: &View<'a>,
    foes: impl Iterator<Item = &'a Creature> + Clone,
) -> Option<(Quadrant, Urgency)> {
    foes.clone().nth(MAX_FOES)?;
    let quadrant = Quadrant::of(view);
    let mut all: Vec<Urgency> = foes.map(|foe| urgency(view, quadrant, foe)).collect();
    let (_, last, _) = all.select_nth_unstable(MAX_FOES - 1);
    Some((quadrant, *last))
}

impl Danger<'_> {
    /// The risk on `cell` from all foes.
    pub(super) fn at(&self, cell: Cell) -> i32 {
        self.without(cell, 0)
    }

    /// Fills `refuges` with the safest cell within 0 steps, within 1 step and so on, up to `steps` or a cell of no risk.
    fn find_refuges(&self, paths: &Distances, steps: u32, refuges: &mut Vec<Refuge>) {
        refuges.clear();
        let mut safest = Refuge {
            cell: self.view.me().at,
            risk: self.here,
        };
        for (cell, distance) in paths.cells() {
            if distance > steps || safest.risk == 0 {
                break;
            }
            if refuges.len() < distance as usize {
                refuges.push(safest);
            }
            if self.at_least(cell) < safest.risk {
                let risk = self.at(cell);
                if risk < safest.risk {
                    safest = Refuge { cell, risk };
                }
            }
        }
        refuges.push(safest);
    }

    /// A quick lower bound on [`Danger::at`], from the worst foe's blows alone.
    fn at_least(&self, cell: Cell) -> i32 {
        let mut worst = 0;
        for (threat, field) in self.threats.iter().zip(self.fields) {
            if let Some(distance) = field.steps(cell) {
                worst = worst.max(threat.losses[distance as usize]);
            }
        }
        risk_of(worst)
    }

    /// The risk on `cell` from all but the foe `id`. The worst foe counts in full and the others by half, since they
    /// have each other to fear.
    pub(super) fn without(&self, cell: Cell, id: u32) -> i32 {
        if self.view.is_closing(cell) {
            return DOOMED;
        }
        let exposed = self.tile_cache.is_exposed(cell);
        let mut worst = 0;
        let mut all = 0;
        for (threat, field) in self.threats.iter().zip(self.fields) {
            if threat.id == id {
                continue;
            }
            let Some(distance) = field.steps(cell) else {
                continue;
            };
            let loss = if exposed && self.can_push(threat, field, cell) {
                100
            } else {
                threat.losses[distance as usize]
            };
            worst = worst.max(loss);
            all += loss;
        }
        let loss = if worst >= 100 {
            worst
        } else {
            i32::midpoint(worst, all).min(99)
        };
        // Of two deadly cells, the one that takes more to kill on is better.
        risk_of(loss) + (loss - 100).clamp(0, 200) / 10
    }

    /// The safest cell within `steps`, and its risk.
    pub(super) fn refuge(&self, steps: u32) -> Refuge {
        self.refuges[(steps as usize).min(self.refuges.len() - 1)]
    }

    /// The least risk that it can still get to in this turn.
    pub(super) fn least_risk(&self) -> i32 {
        self.refuge(u32::MAX).risk
    }

    /// Whether `threat`, whose walks are `field`, can push a creature on `cell` to its death.
    fn can_push(&self, threat: &Threat, field: &Distances, cell: Cell) -> bool {
        let Some(push_cost) = threat.push_cost else {
            return false;
        };
        for way in Direction::ALL {
            if let Some(cells) = self.tile_cache.death_ahead(cell, way)
                && let Some(steps) = field.steps(self.tile_cache.step(cell, way.opposite()))
                && steps * threat.offense.move_cost + cells * push_cost <= threat.offense.ep
            {
                return true;
            }
        }
        false
    }
}
