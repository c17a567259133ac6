//! Armor that guards one limb. Its defense and resists count, and it wears out, only where a blow lands on that limb.

use super::creature::Creature;
use crate::engine::ruleset::{Limb, Ref, Rules, Slot, Stat, Tags};

impl Creature {
    /// Whether what is in `slot` protects `limb`, or with none the whole body.
    pub(super) fn is_guarded_by(
        &self,
        slot: Ref<Slot>,
        limb: Option<Ref<Limb>>,
        rules: &Rules,
    ) -> bool {
        self.limb_guarded_by(slot, rules)
            .is_none_or(|guarded| Some(guarded) == limb)
    }

    /// Whether some of its limbs may be better protected by gear than others.
    pub(super) fn wears_limb_armor(&self, rules: &Rules) -> bool {
        !self.limbs.is_empty()
            && rules.slots.all().any(|slot| {
                self.worn(slot).is_some() && self.limb_guarded_by(slot, rules).is_some()
            })
    }

    /// Its defense or resist against what may land anywhere: the mean over its whole limbs, by their shares of the blows.
    pub(super) fn mean_protection(&self, rules: &Rules, stat: Ref<Stat>, foe: Tags) -> i32 {
        if !rules.stats[stat].varies || !self.wears_limb_armor(rules) {
            return self.stat_against(rules, stat, foe);
        }
        let mut sum = 0;
        let mut total = 0;
        for member in self.limbs.iter().filter(|member| member.is_whole()) {
            let weight = rules.limbs[member.limb].weight as i64;
            sum += weight * i64::from(self.compute(rules, stat, foe, Some(member.limb)));
            total += weight;
        }
        if total == 0 {
            self.stat_against(rules, stat, foe)
        } else {
            (sum + total / 2).div_euclid(total) as i32
        }
    }

    /// On a creature that has no such limb, armor guards the whole body.
    fn limb_guarded_by(&self, slot: Ref<Slot>, rules: &Rules) -> Option<Ref<Limb>> {
        let has = |limb| self.limbs.iter().any(|member| member.limb == limb);
        rules.slots[slot]
            .guards
            .filter(|&limb| self.is_armor_local && has(limb))
    }
}
