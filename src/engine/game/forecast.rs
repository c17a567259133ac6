//! The chance and the expected damage of an attack or a cast, from the sums that the blow itself would use.

use super::{Creature, Game, Who};
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Ability, Aim, Damage, Effect, EffectKind, Ref, Rules};

/// The probability of what is sure to happen.
const CERTAIN: u128 = 1 << 48;
/// The most outcomes that are told apart, so that a roll of up to a million costs no more than one of up to a hundred.
const MAX_OUTCOMES: usize = 100;

/// What an attack or a cast can be expected to do to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Forecast {
    /// That it lands, in percent.
    pub(super) chance: i32,
    /// The mean loss of HP, misses included, in hundredths.
    pub(super) hundredths: u64,
}

/// Each amount of damage that may be done, with its probability.
struct DamageSpread(Vec<(u64, u128)>);

impl Game {
    /// For each neighbour that the creature to act could attack now.
    pub(super) fn attack_forecasts(&self) -> impl Iterator<Item = (Direction, Who, Forecast)> {
        let (rules, me) = (self.rules(), self.actor());
        Direction::ALL.into_iter().filter_map(move |way| {
            let target = self
                .standing_on(self.ground.grid.step(me.at, way))
                .filter(|_| self.can_attack())?;
            let other = &self.creatures[target];
            Some((
                way,
                target,
                DamageSpread::of_strike(me, other, 100, rules)
                    .forecast(me.aim(other, 1, rules), other),
            ))
        })
    }

    /// For each of [`Game::casts`].
    pub(super) fn cast_forecasts(&self) -> Vec<(Ref<Ability>, Who, Forecast)> {
        let mut forecasts = Vec::new();
        for casts in self.casts().chunk_by(|one, next| one.0 == next.0) {
            let which = casts[0].0;
            let ability = &self.rules().abilities[which];
            // The gauges are paid before the roll, and a tired caster aims worse.
            let paid = (!ability.costs.is_empty() && is_risky(ability)).then(|| {
                let mut paid = Game {
                    events: Vec::new(),
                    imagined: true,
                    ..self.clone()
                };
                paid.pay_gauges(self.acting(), which);
                paid
            });
            let game = paid.as_ref().unwrap_or(self);
            forecasts.extend(
                casts
                    .iter()
                    .map(|&(_, target)| (which, target, game.forecast_cast(ability, target))),
            );
        }
        forecasts
    }

    fn forecast_cast(&self, ability: &Ability, target: Who) -> Forecast {
        let (rules, me, other) = (self.rules(), self.actor(), &self.creatures[target]);
        let mut total = DamageSpread::sure(0);
        let falls_on_it =
            |effect: &&Effect| match (if effect.on_self { me } else { other }, effect.area) {
                (middle, area) if middle.id == other.id => {
                    !area.is_some_and(|area| area.spares_middle)
                }
                (middle, area) => area.is_some_and(|area| {
                    self.ground.grid.distance(middle.at, other.at) <= area.radius
                }),
            };
        for effect in ability.effects.iter().filter(falls_on_it) {
            let damage = match effect.deed {
                EffectKind::Strike(power) => DamageSpread::of_strike(me, other, power, rules),
                EffectKind::Harm(harm) => {
                    DamageSpread::of_roll(harm, |roll| other.suffers(harm, roll, Some(me), rules))
                }
                EffectKind::Kill => DamageSpread::sure(u64::from(other.hp) + shield(other)),
                _ => continue,
            };
            total = total.plus(&damage.at_chance(effect.chance));
        }
        let apart = self.ground.grid.distance(me.at, other.at);
        total.forecast(
            if ability.aim == Aim::Foe {
                me.aim(other, apart, rules)
            } else {
                100
            },
            other,
        )
    }
}

/// Whether it can miss or do damage.
fn is_risky(ability: &Ability) -> bool {
    ability.aim == Aim::Foe
        || ability
            .effects
            .iter()
            .any(|it| matches!(it.deed, EffectKind::Strike(_) | EffectKind::Harm(_)))
}

fn shield(creature: &Creature) -> u64 {
    creature
        .statuses
        .iter()
        .find(|held| held.absorbs > 0)
        .map_or(0, |held| held.absorbs.into())
}

impl DamageSpread {
    fn sure(damage: u64) -> DamageSpread {
        DamageSpread(vec![(damage, CERTAIN)])
    }

    /// Of a wide range, the middle rolls of equal parts stand for the rest.
    fn of_roll(Damage { min, max, .. }: Damage, damage: impl Fn(u32) -> u32) -> DamageSpread {
        let faces = u64::from(max - min) + 1;
        let parts = faces.min(MAX_OUTCOMES as u64);
        let rolls = (0..parts).map(|part| min + ((2 * part + 1) * faces / (2 * parts)) as u32);
        DamageSpread(
            rolls
                .map(|roll| (damage(roll).into(), CERTAIN / u128::from(parts)))
                .collect(),
        )
    }

    fn of_strike(
        attacker: &Creature,
        target: &Creature,
        power: u32,
        rules: &Rules,
    ) -> DamageSpread {
        let blow = attacker.blow(target, rules);
        let on = |limb| {
            let blow = blow.landing(limb, power, attacker, target, rules);
            DamageSpread::of_roll(blow.weapon, |roll| blow.damage(roll))
        };
        let weights = target.limb_weights(rules);
        let total: u128 = weights.iter().copied().map(u128::from).sum();
        if total == 0 {
            return on(None);
        }
        let outcomes = target
            .limbs
            .iter()
            .zip(weights)
            .flat_map(|(member, weight)| {
                on(Some(member.limb))
                    .0
                    .into_iter()
                    .map(move |(damage, odds)| (damage, odds * u128::from(weight) / total))
            });
        DamageSpread::merged(outcomes.collect())
    }

    /// This damage `percent` times in a hundred, and else none.
    fn at_chance(mut self, percent: i32) -> DamageSpread {
        self.0
            .iter_mut()
            .for_each(|(_, odds)| *odds = *odds * percent as u128 / 100);
        self.0.push((0, CERTAIN * (100 - percent) as u128 / 100));
        self
    }

    /// The sum of this damage and `more`.
    fn plus(&self, more: &DamageSpread) -> DamageSpread {
        let sums = self.0.iter().flat_map(|&(damage, odds)| {
            more.0
                .iter()
                .map(move |&(added, its_odds)| (damage + added, odds * its_odds / CERTAIN))
        });
        DamageSpread::merged(sums.collect())
    }

    /// Joins equal outcomes, and then neighbours for as long as there are too many.
    fn merged(mut outcomes: Vec<(u64, u128)>) -> DamageSpread {
        let join = |some: &[(u64, u128)]| {
            let odds: u128 = some.iter().map(|&(_, odds)| odds).sum();
            let sum: u128 = some
                .iter()
                .map(|&(damage, odds)| u128::from(damage) * odds)
                .sum();
            (((sum + odds / 2) / odds) as u64, odds)
        };
        outcomes.retain(|&(_, odds)| odds > 0);
        outcomes.sort_unstable();
        outcomes = outcomes
            .chunk_by(|one, next| one.0 == next.0)
            .map(join)
            .collect();
        if outcomes.len() > MAX_OUTCOMES {
            outcomes = outcomes
                .chunks(outcomes.len().div_ceil(MAX_OUTCOMES))
                .map(join)
                .collect();
        }
        DamageSpread(outcomes)
    }

    /// For damage that lands on `target` at this `chance`. Its shield comes off, and it loses no more than it has.
    fn forecast(&self, chance: i32, target: &Creature) -> Forecast {
        let lost = |damage: u64| damage.saturating_sub(shield(target)).min(target.hp.into());
        let mean: u128 = self
            .0
            .iter()
            .map(|&(damage, odds)| u128::from(lost(damage)) * odds)
            .sum();
        Forecast {
            chance,
            hundredths: ((mean * chance as u128 + CERTAIN / 2) / CERTAIN) as u64,
        }
    }
}
