//! Scorers for abilities. Each is valued from its effects, in hundredths of an HP won or taken, against what the same
//! EP would do as plain blows.

use super::choice::{Act, Choices, Goal};
use super::danger::{Arm, DEADLY, health};
use super::{Situation, pursue, roam, weigh, worth};
use crate::engine::game::Creature;
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{
    self, Ability, Asset, Block, Effect, EffectKind, Figure, Ref, Rules, Stat, Status, Template,
};

/// What the best use of a turn gains, on the scale of a strike at the best odds.
const BEST: i64 = 400;
const KILL: i32 = 1000;
/// Within this many cells of a foe, it is worth preparing for a fight.
const BATTLE: u32 = 7;
/// The turns for which a summon or a status is expected to matter.
const TURNS: i64 = 3;

pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    if now.rules.abilities.is_empty() {
        return;
    }
    let (grid, nearest) = (now.view.ground().grid, nearest_foe(now));
    let mut casts = now.view.casts();
    casts.sort_by_key(|(_, target)| now.rank(target.at));
    for (which, target) in casts {
        let ability = &now.rules.abilities[which];
        let gain = gain(
            now,
            ability,
            target,
            grid.distance(now.me.at, target.at),
            nearest,
        );
        if let Some(score) = now.score_here(gain, ability.ep) {
            choices.offer(Goal::Cast(target.id), Act::Cast(which, target.id), score);
        }
    }
    nearest
        .into_iter()
        .for_each(|foe| come_into_range(now, foe, choices));
}

/// The foe to prepare a fight with.
fn nearest_foe<'a>(now: &Situation<'a>) -> Option<&'a Creature> {
    let apart = |foe: &Creature| now.view.ground().grid.distance(now.me.at, foe.at);
    let foes = now.view.others().filter(|other| other.is_foe_of(now.me));
    let nearest = foes.min_by_key(|foe| (apart(foe), now.rank(foe.at)));
    nearest.filter(|foe| apart(foe) <= BATTLE.min(foe.sight(now.rules).saturating_add(2)))
}

/// Offers the shortest walk after which it can still pay for an ability at `foe`.
fn come_into_range(now: &Situation<'_>, foe: &Creature, choices: &mut Choices) {
    let (rules, ground) = (now.rules, now.view.ground());
    for which in now.me.abilities(rules) {
        let ability = &rules.abilities[which];
        let is_usable = ability.aim == ruleset::Aim::Foe && now.me.can_use(which, rules).is_ok();
        let Some(left) = now
            .me
            .ep
            .checked_sub(now.me.casting_ep(ability, rules))
            .filter(|_| is_usable)
        else {
            continue;
        };
        let reach = now.me.reach(ability, rules);
        let mut in_reach = now
            .paths
            .cells()
            .take_while(|&(_, steps)| steps <= left / now.move_cost);
        let Some((cell, 1..)) = in_reach.find(|&(cell, _)| ground.reaches(&reach, cell, foe.at))
        else {
            continue;
        };
        let gain = gain(
            now,
            ability,
            foe,
            ground.grid.distance(cell, foe.at),
            Some(foe),
        ) * 3
            / 4;
        let risk = now.danger.at(cell);
        if let Some(route) = now
            .paths
            .route(now.atlas, cell)
            .filter(|route| route.legs < now.view.calls_left())
            && roam::is_worth(now, gain, risk)
        {
            choices.offer(
                Goal::Cast(foe.id),
                Act::Move(route.first, route.cells),
                now.score(gain, risk),
            );
        }
    }
}

/// Offers the items in its bag that act on an area, teleport it or give it EP, valued as abilities are.
pub(super) fn use_items(now: &Situation<'_>, choices: &mut Choices) {
    let is_tactical = |effect: &Effect| {
        effect.area.is_some()
            || matches!(
                effect.deed,
                EffectKind::Teleport(_) | EffectKind::Grant(Asset::Ep, _)
            )
    };
    for stack in now.view.bag().slots() {
        let (effects, cost) = (
            &now.rules.items[stack.item].on_use,
            now.cost(Stat::USE_COST),
        );
        if effects.iter().any(is_tactical)
            && let Some(score) = now.score_here(
                outcome(now, (effects, cost, 100), now.me, nearest_foe(now)),
                cost,
            )
        {
            choices.offer(Goal::Gambit, Act::Use(stack.item), score);
        }
    }
}

fn gain(
    now: &Situation<'_>,
    ability: &Ability,
    target: &Creature,
    apart: u32,
    battle: Option<&Creature>,
) -> i32 {
    let chance = if ability.aim == ruleset::Aim::Foe {
        now.me.aim(target, apart, now.rules)
    } else {
        100
    };
    let costs = ability
        .costs
        .iter()
        .map(|&(gauge, amount)| now.stakes.of(Figure::Gauge(gauge), amount));
    outcome(
        now,
        (&ability.effects, ability.ep, chance.into()),
        target,
        battle,
    ) - costs.sum::<i32>()
}

/// All on whom `effect` falls, if it is aimed at `middle`.
fn reached<'a>(
    now: &Situation<'a>,
    effect: &Effect,
    middle: &'a Creature,
) -> impl Iterator<Item = &'a Creature> + use<'a> {
    let (ground, area) = (now.view.ground(), effect.area);
    let everybody = area.map(|_| now.view.in_turn_order()).into_iter().flatten();
    let near = everybody.filter(move |other| {
        let is_near =
            area.is_some_and(|area| ground.grid.distance(middle.at, other.at) <= area.radius);
        other.id != middle.id && is_near && ground.in_sight(middle.at, other.at)
    });
    near.chain(worth::is_direct(effect).then_some(middle))
}

/// The gain from these effects on `target`, for so many EP and with such a chance to land.
fn outcome(
    now: &Situation<'_>,
    (effects, ep, chance): (&[Effect], u32, i64),
    target: &Creature,
    battle: Option<&Creature>,
) -> i32 {
    let (me, weight) = (now.me, (now.weights.scheme + now.weights.attack) / 2);
    let (mut harm, mut rest, mut points) = (0, 0, 0);
    for effect in effects {
        for on in reached(now, effect, if effect.on_self { me } else { target }) {
            let is_foe = on.is_foe_of(me) && on.is_alive();
            let (damage, other) = if is_foe {
                against(now, effect, on)
            } else {
                (0, in_aid(now, effect, on, battle))
            };
            let (aimed, splashed) = if effect.area.is_none() || on.id == target.id {
                (damage, 0)
            } else {
                (0, damage)
            };
            harm += aimed * i64::from(effect.chance) / 100;
            rest += (other + splashed) * i64::from(effect.chance) / 100;
            points += i64::from(for_the_places(now, effect, on));
        }
    }
    let points = (points * chance / 100).clamp(-100_000, 100_000) as i32;
    let weight = if target.is_foe_of(me) {
        weigh(weight, pursue::grudge(now, target))
    } else {
        weight
    };
    if target.is_foe_of(me) && target.is_alive() && harm * chance / 100 >= health(target) {
        return weigh(if target.is_player() { KILL } else { KILL / 3 }, weight) + points;
    }
    let for_each_ep = (harm + rest) * chance / 100 / i64::from(ep.max(1));
    let by_blows = per_ep(me, battle.unwrap_or(target), now.rules).max(50);
    weigh((250 * for_each_ep / by_blows).min(BEST) as i32, weight) + points
}

/// The points that `effect` brings it by falling on `who`: its own, or those that a rival loses.
fn for_the_places(now: &Situation<'_>, effect: &Effect, who: &Creature) -> i32 {
    let moves = matches!(effect.deed, EffectKind::Teleport(_) | EffectKind::Push(_));
    let points = now.stakes.effect(effect, now.rules)
        - if moves {
            now.stakes.post(who.at) * effect.chance / 100
        } else {
            0
        };
    match () {
        // Points at hand come before a walk to others.
        () if who.id == now.me.id => 3 * points,
        () if who.is_player() => -points,
        () => 0,
    }
}

/// The damage of `effect` to `foe`, and what else it is worth.
fn against(now: &Situation<'_>, effect: &Effect, foe: &Creature) -> (i64, i64) {
    let (rules, me) = (now.rules, now.me);
    match effect.deed {
        EffectKind::Kill => (health(foe), 0),
        EffectKind::Harm(harm) => {
            let suffered = |roll| i64::from(foe.suffers(harm, roll, Some(me), rules));
            (50 * (suffered(harm.min) + suffered(harm.max)), 0)
        }
        EffectKind::Strike(percent) => {
            let blow = me.blow(foe, rules);
            let extremes =
                i64::from(blow.damage(blow.weapon.min)) + i64::from(blow.damage(blow.weapon.max));
            (extremes * i64::from(percent) / 2, 0)
        }
        EffectKind::Push(cells) => {
            let beside = Direction::ALL
                .into_iter()
                .find(|&way| now.atlas.step(me.at, way) == foe.at);
            let trap = beside
                .and_then(|way| now.atlas.trap_ahead(foe.at, way))
                .filter(|&(_, steps)| steps <= cells);
            trap.map_or((0, 20), |(trap, _)| {
                (worth::harm(&rules.traps[trap].effects, foe, rules), 0)
            })
        }
        EffectKind::Apply(status, turns) => (0, -benefit(now, status, turns, foe, me)),
        EffectKind::Shift(gauge, by) => (0, -10 * i64::from(worth::shift(gauge, by, foe, rules))),
        EffectKind::Heal(hp) => (0, -100 * i64::from(hp)),
        EffectKind::Grant(Asset::Ep, by) => (0, -i64::from(by) * per_ep(foe, me, rules)),
        EffectKind::Grant(_, by) => (0, -10 * i64::from(by.clamp(-50, 50))),
        // It is spared the foe's next turn.
        EffectKind::Teleport(_) => (0, Arm::of(foe, me, rules).after(0)),
        _ => (0, 0),
    }
}

/// What `effect` is worth on itself or an ally. What only helps in a fight needs a foe to `battle`.
fn in_aid(now: &Situation<'_>, effect: &Effect, ally: &Creature, battle: Option<&Creature>) -> i64 {
    let rules = now.rules;
    match (effect.deed, battle) {
        (EffectKind::Apply(status, turns), Some(foe)) => benefit(now, status, turns, ally, foe),
        (EffectKind::Apply(..), None) => 0,
        (EffectKind::Summon(template), Some(_)) => servant(now, template),
        (EffectKind::Revive(percent), _) => {
            ally.template.map_or(0, |template| servant(now, template)) * i64::from(percent) / 100
        }
        (EffectKind::Grant(Asset::Ep, by), Some(foe)) => {
            2 * i64::from(by) * per_ep(ally, foe, rules)
        }
        (EffectKind::Teleport(_), _)
            if ally.id == now.me.id && now.danger.refuge(u32::MAX).1 >= DEADLY =>
        {
            health(ally)
        }
        (EffectKind::Reload, _) => {
            let rounds = ally
                .gear
                .iter()
                .flatten()
                .map(|worn| (worn.spent, rules.items[worn.item].ammo));
            rounds
                .map(|(spent, ammo)| {
                    if spent > 0 && (spent == ammo || battle.is_none()) {
                        500
                    } else {
                        0
                    }
                })
                .sum()
        }
        _ => {
            let sure = [Effect {
                chance: 100,
                area: None,
                ..effect.clone()
            }];
            i64::from(worth::remedy(&sure, ally, rules, now.weights))
                * i64::from(ally.max_hp(rules))
        }
    }
}

/// The damage that an EP is good for.
fn per_ep(attacker: &Creature, target: &Creature, rules: &Rules) -> i64 {
    let arm = Arm::of(attacker, target, rules);
    arm.per_blow / i64::from(arm.attack_cost)
}

/// What a new `status` does for `bearer` in a fight with `foe`; below 0 if it hurts.
fn benefit(
    now: &Situation<'_>,
    status: Ref<Status>,
    turns: Option<u32>,
    bearer: &Creature,
    foe: &Creature,
) -> i64 {
    let (rules, row) = (now.rules, &now.rules.statuses[status]);
    if bearer.has(status) || !bearer.can_get(status, rules) {
        return 0;
    }
    let turns = turns.unwrap_or(row.turns);
    let lasting = if turns == 0 {
        TURNS
    } else {
        TURNS.min(turns.into())
    };
    let a_turn = Arm::of(bearer, foe, rules).after(0);
    let blocked = row.blocks.iter().map(|block| match block {
        Block::Turn => a_turn,
        Block::Abilities if !bearer.abilities(rules).is_empty() => a_turn.max(400) / 2,
        Block::Ammo
            if bearer
                .wielded(rules)
                .is_some_and(|(_, worn)| rules.items[worn.item].ammo > 0) =>
        {
            a_turn / 2
        }
        _ => 0,
    });
    // A point of worth is a twelfth of one damage, in each of some two blows a turn.
    let each_turn =
        12 * i64::from(worth::status(status, bearer, rules, now.weights)) - blocked.sum::<i64>();
    each_turn * lasting
        + 100 * (i64::from(row.absorbs) / 2 - worth::lingering(status, turns, rules))
}

/// The damage that a summon can be expected to deal and to draw.
fn servant(now: &Situation<'_>, template: Ref<Template>) -> i64 {
    let weapon = now.rules.templates[template]
        .damage
        .unwrap_or(now.rules.unarmed);
    TURNS * 50 * i64::from(weapon.min + weapon.max) + 300
}
