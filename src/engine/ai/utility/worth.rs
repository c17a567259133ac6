//! What things are worth, read from their rows, so that a new row needs no new code. A point is about one gold.

use super::weigh;
use crate::engine::game::{Creature, Wait};
use crate::engine::ruleset::{
    Asset, Damage, Effect, EffectKind, Gauge, Item, Perks, Ref, Rules, Stat, Status, Trigger,
    Weights, When,
};

/// The worth of one more damage in each blow.
const PER_DAMAGE: i32 = 12;
const PER_ABILITY: i32 = 10;
/// The turns that a status without an end is expected to matter.
const HORIZON: u32 = 6;

/// Worth that helps to hurt, and worth that helps to last.
#[derive(Clone, Copy, Default)]
struct Worth {
    offense: i32,
    defense: i32,
}

impl Worth {
    fn plus(self, other: Worth, times: i32) -> Worth {
        let add = |own: i32, more: i32| own.saturating_add(more.saturating_mul(times));
        Worth {
            offense: add(self.offense, other.offense),
            defense: add(self.defense, other.defense),
        }
    }
}

/// The worth of one point of `stat`, in tenths.
fn per_point(stat: Ref<Stat>, rules: &Rules) -> Worth {
    const KNOWN: &[(Ref<Stat>, i32, i32)] = &[
        (Stat::DAMAGE, 10 * PER_DAMAGE, 0),
        (Stat::ACCURACY, 10, 0),
        (Stat::ATTACK_COST, -250, 0),
        (Stat::EP, 50, 50),
        (Stat::RESTED_EP, 20, 20),
        (Stat::MOVE_COST, -100, -200),
        (Stat::DEFENSE, 0, 120),
        (Stat::EVASION, 0, 10),
        (Stat::MAX_HP, 0, 25),
        (Stat::REGEN, 0, 100),
        (Stat::LUCK, 2, 2),
        (Stat::PLENTY, 1, 1),
        (Stat::DAMAGE_OUT, 6, 0),
        (Stat::DAMAGE_IN, 0, -6),
        (Stat::MELEE_ATTACK, 8, 0),
        (Stat::RANGED_ATTACK, 4, 0),
        (Stat::MELEE_DEFENSE, 0, 8),
        (Stat::RANGED_DEFENSE, 0, 4),
        (Stat::RANGE, 40, 0),
        (Stat::ABILITY_COST, -2, 0),
        (Stat::HEALING, 0, 2),
        (Stat::TRAUMA_CHANCE, 3, 0),
        (Stat::TRAUMA_HEALING, 0, 1),
        (Stat::DISEASE_PROTECTION, 0, 4),
        (Stat::BEAUTY, 2, 2),
    ];
    let resists = rules.damage_types.iter().map(|kind| (kind.resist, 0, 3));
    let (_, offense, defense) = KNOWN
        .iter()
        .copied()
        .chain(resists)
        .find(|known| known.0 == stat)
        .unwrap_or((stat, 0, 0));
    let fed = rules
        .stats
        .refs()
        .flat_map(|(fed, row)| row.fed_by.iter().map(move |&(by, each)| (fed, by, each)));
    fed.filter(|&(_, by, _)| by == stat)
        .fold(Worth { offense, defense }, |sum, (fed, _, each)| {
            sum.plus(per_point(fed, rules), each)
        })
}

fn perks(perks: &Perks, rules: &Rules, weights: Weights) -> i32 {
    let sum = perks
        .modifiers
        .iter()
        .fold(Worth::default(), |sum, modifier| {
            let points = modifier.extra.saturating_add(
                rules.stats[modifier.stat]
                    .base
                    .saturating_mul(modifier.percent)
                    / 100,
            );
            let points = if matches!(modifier.when, When::Against(_)) {
                points / 3
            } else {
                points
            };
            sum.plus(per_point(modifier.stat, rules), points)
        });
    let triggers = |trigger| {
        perks
            .on(trigger)
            .iter()
            .map(|effect| effect.chance * 15 / 100)
            .sum::<i32>()
    };
    let abilities = PER_ABILITY * perks.abilities.len() as i32;
    let offense = sum.offense / 10 + triggers(Trigger::Hit) + abilities;
    in_character(offense, sum.defense / 10 + triggers(Trigger::Hurt), weights)
}

fn in_character(offense: i32, defense: i32, weights: Weights) -> i32 {
    weigh(offense, (300 + weights.attack) / 4) + weigh(defense, (300 + weights.caution) / 4)
}

fn gear(item: &Item, rules: &Rules, weights: Weights) -> i32 {
    let twice_mean = |damage: Damage| (damage.min + damage.max) as i32;
    let over_fists = item.damage.map_or(0, |damage| {
        (twice_mean(damage) - twice_mean(rules.unarmed)) * PER_DAMAGE / 2
    });
    in_character(over_fists, 0, weights) + perks(&item.perks, rules, weights)
}

/// How much better off `me` is for wearing `item` in place of what it would replace; 0 for what is not gear.
pub(in crate::engine::ai) fn upgrade(
    item: Ref<Item>,
    me: &Creature,
    rules: &Rules,
    weights: Weights,
) -> i32 {
    me.slot_for(item, rules).map_or(0, |slot| {
        let displaced = me
            .displaced_by(item, slot, rules)
            .filter_map(|slot| me.worn(slot));
        gear(&rules.items[item], rules, weights)
            - displaced
                .map(|worn| gear(&rules.items[worn.item], rules, weights))
                .sum::<i32>()
    })
}

/// The worth to `bearer` of the modifiers, abilities and loans of `status`, for as long as it lasts.
pub(super) fn status(
    status: Ref<Status>,
    bearer: &Creature,
    rules: &Rules,
    weights: Weights,
) -> i32 {
    let row = &rules.statuses[status];
    let wielded = || {
        bearer
            .wielded(rules)
            .map_or(0, |(_, worn)| gear(&rules.items[worn.item], rules, weights))
    };
    let lent = row.lends.map(|item| &rules.items[item]);
    let lent = lent.map_or(0, |item| {
        gear(item, rules, weights) - if item.damage.is_some() { wielded() } else { 0 }
    });
    let grown = row.grows.map(|limb| &rules.limbs[limb]);
    let grown = grown.map_or(0, |limb| {
        limb.hp.min(100) as i32 + perks(&limb.perks, rules, weights)
    });
    perks(&row.perks, rules, weights) + lent + grown
}

/// 1 if more of `gauge` is better, -1 if it is worse, and 0 if nothing reads it.
fn polarity(gauge: Ref<Gauge>, rules: &Rules) -> i32 {
    const NEUTRAL: Weights = Weights {
        explore: 100,
        equip: 100,
        attack: 100,
        scheme: 100,
        caution: 100,
    };
    let names = |amounts: &[(Ref<Gauge>, u32)]| amounts.iter().any(|&(named, _)| named == gauge);
    if rules.abilities.iter().any(|ability| names(&ability.costs))
        || rules.statuses.iter().any(|status| names(&status.holds))
    {
        return 1;
    }
    let marks = rules.gauges[gauge].thresholds.iter();
    marks
        .map(|mark| {
            perks(&rules.statuses[mark.status].perks, rules, NEUTRAL).signum()
                * if mark.over { 1 } else { -1 }
        })
        .sum::<i32>()
        .signum()
}

/// The good that moving `gauge` does its bearer, on the scale of [`remedy`]. A gain that is half wasted is none.
pub(super) fn shift(gauge: Ref<Gauge>, by: i32, bearer: &Creature, rules: &Rules) -> i32 {
    let (value, max) = (
        bearer.gauges[gauge.index()] as i32,
        bearer.stat(rules, rules.gauges[gauge].max),
    );
    let change = (value + by).clamp(0, max) - value;
    if by > 0 && change * 3 < by.min(max) * 2 {
        0
    } else {
        polarity(gauge, rules) * change * 40 / max.max(1)
    }
}

/// Whether `effect` falls on the creature that it is aimed at, and not only on those around it.
pub(in crate::engine::ai) fn is_direct(effect: &Effect) -> bool {
    effect.area.is_none_or(|area| !area.spares_middle)
}

/// The damage to expect from `effects` on `target`, in hundredths of an HP.
pub(in crate::engine::ai) fn harm(effects: &[Effect], target: &Creature, rules: &Rules) -> i64 {
    let each = effects
        .iter()
        .filter(|effect| is_direct(effect))
        .map(|effect| {
            let twice = match effect.deed {
                EffectKind::Kill => 2 * i64::from(target.hp),
                EffectKind::Harm(damage) => i64::from(damage.min + damage.max),
                EffectKind::Apply(status, turns) if !target.has(status) => {
                    2 * lingering(status, turns.unwrap_or(rules.statuses[status].turns), rules)
                }
                _ => 0,
            };
            twice * i64::from(effect.chance) / 2
        });
    each.sum()
}

/// The HP that `status` takes over `turns`.
pub(super) fn lingering(status: Ref<Status>, turns: u32, rules: &Rules) -> i64 {
    let each_turn =
        rules.statuses[status]
            .perks
            .on(Trigger::Turn)
            .iter()
            .map(|effect| match effect.deed {
                EffectKind::Harm(damage) => {
                    i64::from(damage.min + damage.max) * i64::from(effect.chance) / 200
                }
                EffectKind::Heal(hp) => -i64::from(hp) * i64::from(effect.chance) / 100,
                _ => 0,
            });
    each_turn.sum::<i64>()
        * i64::from(if turns == 0 {
            HORIZON
        } else {
            turns.min(HORIZON)
        })
}

/// The good that `effects` would do `me` now, as a percent of its maximum HP. Healing that is half wasted is none.
pub(in crate::engine::ai) fn remedy(
    effects: &[Effect],
    me: &Creature,
    rules: &Rules,
    weights: Weights,
) -> i32 {
    let max = i64::from(me.max_hp(rules));
    let missing = max - i64::from(me.hp);
    let status = |status: Ref<Status>, turns: u32| {
        i64::from(self::status(status, me, rules, weights)) * 3 / 2
            - lingering(status, turns, rules) * 100 / max
    };
    let each = effects.iter().filter(|effect| is_direct(effect)).map(|effect| {
        let good = match effect.deed {
            EffectKind::Heal(hp) if missing * 3 >= i64::from(hp).min(max) * 2 => missing.min(hp.into()) * 100 / max,
            EffectKind::Cure(cured) => {
                me.statuses.iter().find(|held| held.status == cured).map_or(0, |held| -status(cured, held.turns))
            }
            EffectKind::Apply(given, turns) if !me.has(given) => status(given, turns.unwrap_or(rules.statuses[given].turns)),
            EffectKind::Shift(gauge, by) => shift(gauge, by, me, rules).into(),
            EffectKind::Repair(wear) if me.gear.iter().flatten().any(|worn| worn.wear * 3 >= wear * 2) => 15,
            EffectKind::Grant(Asset::Gold | Asset::Xp, by) => (10 * by.signum() + by.clamp(-50, 50)).into(),
            EffectKind::Reset(only) => {
                let waits = me.waits().filter(
                    |&(wait, _)| matches!(wait, Wait::Cooldown(ability) if only.is_none_or(|only| only == ability)),
                );
                waits.map(|(_, turns)| 5 * i64::from(turns.min(HORIZON))).sum()
            }
            EffectKind::Kill | EffectKind::Harm(_) => -harm(std::slice::from_ref(effect), me, rules) / max,
            _ => 0,
        };
        good * i64::from(effect.chance) / 100
    });
    each.sum::<i64>().clamp(-1000, 1000) as i32
}

pub(super) fn heals(item: &Item) -> bool {
    item.on_use
        .iter()
        .any(|effect| matches!(effect.deed, EffectKind::Heal(_)))
}

/// The worth of having a potion in the bag for later, when there are `held` of it already.
pub(in crate::engine::ai) fn supply(item: &Item, held: u32, rules: &Rules) -> i32 {
    let each = item.on_use.iter().map(|effect| match effect.deed {
        EffectKind::Heal(hp) => hp.min(100) as i32,
        EffectKind::Harm(damage) if !is_direct(effect) => (damage.min + damage.max).min(100) as i32,
        EffectKind::Grant(Asset::Ep, by) => 2 * by.clamp(-50, 50),
        EffectKind::Grant(_, by) => by.clamp(-100, 100),
        EffectKind::Cure(_)
        | EffectKind::Apply(..)
        | EffectKind::Repair(_)
        | EffectKind::Teleport(_)
        | EffectKind::Reset(_)
            if held == 0 =>
        {
            6
        }
        _ if effect.area.is_some() => 6,
        EffectKind::Shift(gauge, by) if held == 0 => 5 * polarity(gauge, rules) * by.signum(),
        _ => 0,
    });
    each.sum::<i32>() * 3 / (3 + held.min(100) as i32)
}
