//! Body parts. A creature's HP is what it can still lose before defeat; its limbs record where the losses went.

use super::creature::Creature;
use super::effects::Cause;
use super::{Game, Who};
use crate::engine::ruleset::{Limb, Ref, Rules, Stat};
use crate::support::rng::Dice;

/// One limb of one creature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LimbState {
    pub(crate) limb: Ref<Limb>,
    pub(crate) max: u32,
    lost: u32,
}

impl LimbState {
    pub(super) fn new(limb: Ref<Limb>) -> LimbState {
        LimbState {
            limb,
            max: 1,
            lost: 0,
        }
    }

    pub(crate) fn hp(&self) -> u32 {
        self.max - self.lost
    }

    /// Whether it has any HP left.
    pub(crate) fn is_whole(&self) -> bool {
        self.lost < self.max
    }
}

impl Creature {
    /// The loss that defeats a body of its limbs as their rows have them.
    fn natural_hp(&self, rules: &Rules) -> u64 {
        let total: u64 = self
            .limbs
            .iter()
            .map(|member| u64::from(rules.limbs[member.limb].hp))
            .sum();
        (total * u64::from(rules.defeat_percent)).div_ceil(100)
    }

    /// What its limbs add to `max_hp`. A template's own limbs take the place of the base.
    pub(super) fn hp_from_limbs(&self, rules: &Rules) -> i64 {
        let has_body = self
            .template
            .is_some_and(|template| !rules.templates[template].limbs.is_empty());
        self.natural_hp(rules) as i64
            - if has_body {
                rules.stats[Stat::MAX_HP].base.into()
            } else {
                0
            }
    }

    /// How likely a blow is to land on each of its limbs.
    pub(super) fn limb_weights(&self, rules: &Rules) -> Vec<u64> {
        self.limbs
            .iter()
            .map(|member| {
                if member.is_whole() {
                    rules.limbs[member.limb].weight
                } else {
                    0
                }
            })
            .collect()
    }

    /// Keeps its limbs in step with its maximum HP, so that defeat stays at the same share of them.
    pub(super) fn resize_limbs(&mut self, rules: &Rules) {
        if self.limbs.is_empty() {
            return;
        }
        let (max_hp, natural) = (u64::from(self.max_hp(rules)), self.natural_hp(rules));
        for member in &mut self.limbs {
            member.max = (u64::from(rules.limbs[member.limb].hp) * max_hp).div_ceil(natural) as u32;
            member.lost = member.lost.min(member.max);
        }
    }

    /// Puts a loss on the limb `first`, and spreads what that cannot take, or all of it without one, over the rest.
    pub(super) fn hurt_limbs(&mut self, mut loss: u32, first: Option<usize>) {
        if let Some(member) = first.and_then(|index| self.limbs.get_mut(index)) {
            let taken = loss.min(member.hp());
            (member.lost, loss) = (member.lost + taken, loss - taken);
        }
        self.spread(loss, LimbState::hp, |member, share| member.lost += share);
    }

    pub(super) fn heal_limbs(&mut self, amount: u32) {
        self.spread(
            amount,
            |member| member.lost,
            |member, share| member.lost -= share,
        );
    }

    /// Shares `amount` evenly among the limbs that have `room`. The first ones get what does not divide.
    fn spread(
        &mut self,
        mut amount: u32,
        room: fn(&LimbState) -> u32,
        give: fn(&mut LimbState, u32),
    ) {
        while let open @ 1.. = self
            .limbs
            .iter()
            .filter(|member| amount > 0 && room(member) > 0)
            .count() as u32
        {
            let even = (amount / open).max(1);
            for member in &mut self.limbs {
                let share = even.min(room(member)).min(amount);
                give(member, share);
                amount -= share;
            }
        }
    }
}

impl Game {
    /// The limb that a blow by `who` lands on, of those that are whole.
    pub(super) fn pick_limb(&mut self, who: Who, target: Who) -> Option<usize> {
        let weights = self.creatures[target].limb_weights(self.rules());
        self.creatures[who].secrets.dice.blows.weighted(&weights)
    }

    /// Gives `who` the trauma of each limb that is destroyed, and of the one that is `maimed`.
    pub(super) fn traumatise(&mut self, who: Who, maimed: Option<Ref<Limb>>, cause: &Cause<'_>) {
        for member in self.creatures[who].limbs.clone() {
            let trauma = self.rules().limbs[member.limb]
                .trauma
                .filter(|&trauma| !self.creatures[who].has(trauma));
            if let Some(trauma) =
                trauma.filter(|_| !member.is_whole() || maimed == Some(member.limb))
            {
                self.give_status(who, trauma, None, None, cause);
            }
        }
    }

    /// Each trauma may end, unless a limb that causes it is still destroyed.
    pub(super) fn mend_traumas(&mut self, who: Who) {
        for held in self.creatures[who].statuses.clone() {
            let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
            let mut causes = creature
                .limbs
                .iter()
                .filter(|member| rules.limbs[member.limb].trauma == Some(held.status))
                .peekable();
            let can_heal = causes.peek().is_some() && causes.all(LimbState::is_whole);
            let chance = creature.stat(rules, Stat::TRAUMA_HEALING);
            if can_heal && creature.secrets.dice.effects.chance(chance) {
                self.end_statuses(who, |other| other.status == held.status);
            }
        }
    }
}
