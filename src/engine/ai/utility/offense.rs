//! What one creature can do to another with its blows.

use crate::engine::game::Creature;
use crate::engine::protocol::Verb;
use crate::engine::ruleset::{Rules, Stat};

/// What one creature can do to another in a turn. Damage is expected damage, in hundredths of an HP.
#[derive(Clone, Copy)]
pub(super) struct Offense {
    pub(super) ep: u32,
    pub(super) move_cost: u32,
    pub(super) attack_cost: u32,
    pub(super) per_blow: i64,
    calls: u32,
    /// Whether a turn of its blows can come out better than expected.
    is_random: bool,
}

impl Offense {
    pub(super) fn of(attacker: &Creature, target: &Creature, rules: &Rules) -> Offense {
        let blow = attacker.blow(target, rules);
        let min = blow.weapon.min;
        let max = blow.weapon.max;
        let four_rolls = [min, min.midpoint(max), (min + max).div_ceil(2), max]
            .map(|roll| i64::from(blow.damage(roll)));
        let chance = if rules.commands.contains(&Verb::Attack) {
            blow.chance
        } else {
            0
        };
        Offense {
            ep: attacker.next_turn_ep(rules),
            move_cost: attacker.stat(rules, Stat::MOVE_COST) as u32,
            attack_cost: attacker.stat(rules, Stat::ATTACK_COST) as u32,
            per_blow: four_rolls.iter().sum::<i64>() * i64::from(chance) / 4,
            calls: rules.calls,
            is_random: chance < 100 || min < max,
        }
    }

    pub(super) fn with_ep(self, ep: u32) -> Offense {
        Offense { ep, ..self }
    }

    /// The damage of a whole turn in which it also walks `steps`.
    pub(super) fn damage_after(&self, steps: u32) -> i64 {
        let blows = self.ep.saturating_sub(steps * self.move_cost) / self.attack_cost;
        i64::from(blows.min(self.calls - u32::from(steps > 0))) * self.per_blow
    }

    /// The damage that its victim should allow for in such a turn. Where chance has a say, that is a third over the
    /// mean.
    pub(super) fn feared(&self, steps: u32) -> i64 {
        if self.is_random {
            self.damage_after(steps) * 4 / 3
        } else {
            self.damage_after(steps)
        }
    }

    /// The fewest steps away from it at which a victim with `hp`, in hundredths, outlasts its turn.
    #[expect(
        clippy::maybe_infinite_iter,
        reason = "no blow reaches beyond the EP that a turn has"
    )]
    pub(super) fn safe_gap(&self, hp: i64) -> u32 {
        (0..)
            .find(|&steps| self.feared(steps) < hp.max(1))
            .unwrap_or(0)
    }
}

/// A creature's HP in hundredths, which is the unit of damage here.
pub(super) fn health(creature: &Creature) -> i64 {
    i64::from(creature.hp) * 100
}
