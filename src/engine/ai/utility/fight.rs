//! Scorers for blows, trap pushes and closing in.

use super::choice::{Act, Choices, Goal};
use super::danger::{Arm, DEADLY, health, percent, risk_of};
use super::{Situation, pursue, roam, weigh, worth};
use crate::engine::ai::stakes::has_objective;
use crate::engine::game::{Creature, Tile};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{EffectKind, Figure, Ref, Stat, Trap};

/// Odds are the share of the target's HP that it can take this turn, against the share of its own that the reply takes.
const ODDS_TO_ATTACK: i32 = 130;
const ODDS_TO_HOLD: i32 = 80;
const BEST_ODDS: i32 = 300;
/// In steps.
const FURTHEST_TARGET: u32 = 40;
const KILL: i32 = 1000;
const BYSTANDER: i32 = 250;

/// One foe, and how to get at it.
struct Duel<'a> {
    foe: &'a Creature,
    mine: Arm,
    its: Arm,
    /// The nearest cell beside it, the way to face there, and the steps to it.
    stand: Cell,
    facing: Direction,
    steps: u32,
}

pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    let mut quarry: Option<(i32, u32, Cell)> = None;
    let foes = now.view.others().filter(|other| other.is_foe_of(now.me));
    let mut foes: Vec<_> = foes
        .filter_map(|foe| Some((foe, nearest_stand(now, foe)?)))
        .collect();
    // The nearer of two equals wins, or it would turn round each time that it crossed the middle of the map.
    foes.sort_unstable_by_key(|&(foe, (steps, ..))| (steps, now.rank(foe.at)));
    let has_bystander = foes.iter().any(|(foe, _)| is_bystander(now, foe));
    for (foe, (steps, stand, facing)) in foes {
        let is_distraction = has_bystander && foe.is_player() && !is_bystander(now, foe);
        // The EP that it has now is about to be spent, so none of it is carried into the turns that it compares.
        let mine = Arm::of(now.me, foe, now.rules).with_ep(now.me.fresh_ep(now.rules));
        let its = Arm::of(foe, now.me, now.rules);
        let duel = Duel {
            foe,
            mine,
            its,
            stand,
            facing,
            steps,
        };
        if steps * now.move_cost < now.me.ep {
            strike(now, &duel, is_distraction, choices);
            push(now, foe, choices);
        }
        let pull = match () {
            () if is_distraction => 0,
            () if has_bystander && foe.is_player() => {
                weigh(BYSTANDER - steps as i32, now.weights.attack.min(100))
            }
            () => lure(now, &duel),
        };
        if quarry.is_none_or(|(best, ..)| pull > best) {
            quarry = Some((pull, foe.id, stand));
        }
    }
    if let Some((pull, id, stand)) = quarry {
        roam::head_for(now, stand, pull, Goal::Stalk(id), choices);
    }
}

/// Whether `foe` would win on HP by keeping out of a fight that the others have been at for half the match.
fn is_bystander(now: &Situation<'_>, foe: &Creature) -> bool {
    now.view.round() * 2 > now.view.rounds()
        && foe.dealt * 8 < now.me.dealt
        && (now.rules.closing.is_none() && now.rules.places[0] == Figure::Hp)
        && (now.me.is_player() && foe.is_player())
        && foe.hp == foe.max_hp(now.rules)
        && now
            .view
            .others()
            .any(|other| other.is_player() && other.id != foe.id)
}

/// The steps to the best cell to strike `foe` from, that cell, and the way to face there.
fn nearest_stand(now: &Situation<'_>, foe: &Creature) -> Option<(u32, Cell, Direction)> {
    let beside = now.bearing.ways().into_iter().filter_map(|facing| {
        let stand = now.atlas.step(foe.at, facing.opposite());
        Some((now.paths.steps(stand)?, stand, facing))
    });
    let nearest = beside.min_by_key(|&(steps, stand, _)| (now.view.is_closing(stand), steps));
    nearest.filter(|&(steps, ..)| steps <= FURTHEST_TARGET || is_bystander(now, foe))
}

/// The first command of a walk to `stand` that ends in `then`, and the calls that are left on arriving.
pub(super) fn approach(now: &Situation<'_>, stand: Cell, then: Act) -> (Act, u32) {
    match now.paths.route(now.atlas, stand) {
        Some(route) => (
            Act::Move(route.first, route.cells),
            now.view.calls_left().saturating_sub(route.legs),
        ),
        None => (then, now.view.calls_left()),
    }
}

/// Players are fought for the fight's sake, and monsters as much for what they drop.
fn appetite(now: &Situation<'_>, foe: &Creature) -> i32 {
    let usual = match () {
        () if foe.is_player() => now.weights.attack,
        () if now.hoards => 100,
        () => (now.weights.attack + now.weights.explore) / 2,
    };
    weigh(usual, pursue::grudge(now, foe))
}

/// A kill if the EP is there; else as many blows as leave the EP to step out of reach of a deadly reply. With a
/// foe that only distracts it, it trades no blows.
fn strike(now: &Situation<'_>, duel: &Duel<'_>, is_distraction: bool, choices: &mut Choices) {
    let Duel {
        foe,
        mine,
        its,
        stand,
        steps,
        ..
    } = *duel;
    let (act, calls) = approach(now, stand, Act::Attack(duel.facing));
    let ep = now.me.ep - steps * now.move_cost;
    let damage = |ep: u32, gap: u32| {
        let blows = ep.saturating_sub(gap * now.move_cost) / mine.attack_cost;
        i64::from(blows.min(calls.saturating_sub(u32::from(gap > 0)))) * mine.per_blow
    };
    if damage(ep, 0) == 0 {
        return;
    }
    let others = now.danger.without(stand, foe.id);
    if damage(ep, 0) >= health(foe) {
        let gain = weigh(
            if foe.is_player() { KILL } else { KILL / 3 },
            appetite(now, foe),
        );
        return choices.offer(Goal::Kill(foe.id), act, now.score(gain, others));
    }
    let damage = |gap: u32| damage(ep.saturating_sub(pursue::way_back(now, stand)), gap);
    if is_distraction || damage(0) == 0 {
        return;
    }
    // Once struck, it is no longer rested.
    let rested = if foe.hp < foe.max_hp(now.rules) {
        0
    } else {
        foe.stat(now.rules, Stat::RESTED_EP) as u32
    };
    let its = its.with_ep(its.ep.saturating_sub(rested));
    let wary = now.weights.caution > 0;
    let gap = if wary {
        its.safe_gap(health(now.me))
    } else {
        0
    };
    // The danger was surveyed before the blow, when the foe had its rested EP.
    let has_room =
        steps > 0 || gap == 0 || now.danger.refuge(gap + rested.div_ceil(its.move_cost)).1 < DEADLY;
    if damage(gap) > 0 && has_room {
        // A rival that could be finished off next turn will keep the EP to get away itself.
        let its_gap = if foe.is_player() {
            mine.safe_gap(health(foe) - damage(gap) + regained(now, foe))
        } else {
            0
        };
        let reply = percent(its.after(gap + its_gap), health(now.me));
        let dealt = percent(
            if steps == 0 {
                mine.after(0)
            } else {
                damage(gap)
            },
            health(foe),
        )
        .min(100);
        let odds = (dealt * 100 / reply.max(1)).min(BEST_ODDS);
        if !wary
            || odds
                >= weigh(
                    if steps == 0 {
                        ODDS_TO_HOLD
                    } else {
                        ODDS_TO_ATTACK
                    },
                    now.nerve,
                )
        {
            let gain = weigh(odds.max(ODDS_TO_HOLD), appetite(now, foe));
            let risk = if wary {
                risk_of(reply).max(others)
            } else {
                others
            };
            return choices.offer(
                Goal::Strike {
                    target: foe.id,
                    odds,
                },
                act,
                now.score(gain, risk),
            );
        }
    }
    // Blows that cost it no safety are free.
    let (spare, all) = (
        ep.saturating_sub(mine.attack_cost) / now.move_cost,
        ep / now.move_cost,
    );
    if steps == 0
        && now.danger.refuge(if calls > 1 { spare } else { 0 }).1 == now.danger.refuge(all).1
    {
        let score = now.score(now.weights.attack.min(30), now.danger.refuge(all).1);
        choices.offer(Goal::LastStand(foe.id), act, score);
    }
}

fn regained(now: &Situation<'_>, foe: &Creature) -> i64 {
    i64::from(foe.stat(now.rules, Stat::REGEN)) * 100
}

fn push(now: &Situation<'_>, foe: &Creature, choices: &mut Choices) {
    for way in now.bearing.ways() {
        let Some((trap, cells)) = now.atlas.trap_ahead(foe.at, way) else {
            continue;
        };
        let stand = now.atlas.step(foe.at, way.opposite());
        let Some(steps) = now.paths.steps(stand) else {
            continue;
        };
        let line = || {
            std::iter::successors(Some(foe.at), |&at| Some(now.atlas.step(at, way)))
                .take(cells as usize + 1)
        };
        if steps * now.move_cost + cells * now.cost(Stat::PUSH_COST) > now.me.ep
            || line()
                .skip(1)
                .any(|cell| now.view.others().any(|other| other.at == cell))
        {
            continue;
        }
        let (act, calls) = approach(now, stand, Act::Push(way, cells));
        let harm = fall(
            now,
            foe,
            (line().nth(cells as usize).unwrap_or(stand), way),
            trap,
        );
        let end = line().nth(cells as usize - 1).unwrap_or(stand);
        let (gain, risk) = match percent(harm, health(foe)) {
            100.. => (
                if foe.is_player() { KILL } else { KILL / 3 },
                now.danger.without(end, foe.id),
            ),
            share => (3 * share, now.danger.at(end)),
        };
        if calls > 0 && now.weights.scheme > 0 {
            let weight = weigh(now.weights.scheme, pursue::grudge(now, foe));
            choices.offer(
                Goal::Trap(foe.id),
                act,
                now.score(weigh(gain, weight), risk),
            );
        }
    }
}

/// The harm to `foe` of entering `trap` on that cell and going that way, and of the next trap if it is thrown into one.
fn fall(now: &Situation<'_>, foe: &Creature, (at, way): (Cell, Direction), trap: Ref<Trap>) -> i64 {
    let harm = |trap: Ref<Trap>| worth::harm(&now.rules.traps[trap].effects, foe, now.rules);
    let onward = now.rules.traps[trap].effects.iter().filter_map(|effect| {
        let EffectKind::Push(cells) = effect.deed else {
            return None;
        };
        let line = std::iter::successors(Some(at), |&at| Some(now.atlas.step(at, way)))
            .skip(1)
            .take(cells as usize);
        let mut tiles = line.map(|cell| now.view.ground().tiles[cell]);
        let Tile::Trap(next) = tiles.find(|tile| !tile.is_safe())? else {
            return None;
        };
        Some(harm(next) * i64::from(effect.chance) / 100)
    });
    harm(trap) + onward.sum::<i64>()
}

/// How strongly a foe draws it from afar.
fn lure(now: &Situation<'_>, duel: &Duel<'_>) -> i32 {
    let Duel {
        foe,
        mine,
        its,
        steps,
        ..
    } = *duel;
    if now.stakes.is_empty() {
        return lure_to_fight(now, duel);
    }
    let (dealt, reply) = (
        percent(mine.after(0), health(foe)),
        percent(its.after(0), health(now.me)),
    );
    let dares = now.weights.caution == 0 || dealt * 100 >= reply * weigh(ODDS_TO_HOLD, now.nerve);
    // A foe that takes many turns to defeat is worth less a turn.
    let spoils = if dares {
        weigh(
            pursue::pull(pursue::spoils(now, foe), steps),
            dealt.clamp(25, 100),
        )
    } else {
        0
    };
    let weight = if foe.is_player() {
        now.weights.attack
    } else {
        (now.weights.attack + now.weights.explore) / 2
    };
    weigh(spoils, weight) + lure_to_fight(now, duel) / if has_objective(now.rules) { 10 } else { 1 }
}

/// Players grow bolder as the match runs out.
fn lure_to_fight(now: &Situation<'_>, duel: &Duel<'_>) -> i32 {
    let Duel {
        foe,
        mine,
        its,
        steps,
        ..
    } = *duel;
    let nearness = 100 - steps as i32;
    if now.weights.caution == 0 {
        let apart = now.view.ground().grid.distance(now.me.at, foe.at);
        return if apart <= now.me.sight(now.rules) {
            weigh(nearness * 2 / 3, appetite(now, foe))
        } else {
            0
        };
    }
    let (dealt, reply) = (
        percent(mine.after(0), health(foe)),
        percent(its.after(0), health(now.me)),
    );
    let odds = (dealt * 100 / reply.max(1)).min(BEST_ODDS);
    if !foe.is_player() {
        return if odds >= ODDS_TO_ATTACK {
            weigh(odds * 6 / (steps as i32 + 15), appetite(now, foe))
        } else {
            0
        };
    }
    let weight = if now.atlas.is_exposed(foe.at) {
        now.weights.attack.max(now.weights.scheme)
    } else {
        now.weights.attack
    };
    // Where there is gear to be had, that comes first.
    let at_first = if now.rules.items.is_empty() { 200 } else { 70 };
    let boldness = (at_first + (700 - at_first) * now.view.round() / now.view.rounds()) as i32;
    if odds >= ODDS_TO_HOLD {
        weigh(
            weigh(weigh(odds * 30 / 100, boldness), nearness),
            (weight + 100) / 2,
        )
        .min(weight * 4)
    } else {
        0
    }
}
