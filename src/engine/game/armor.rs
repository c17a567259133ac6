//! Armor that guards one limb. Its defense and resists count, and it wears out, only where a blow lands on that limb.

use super::creature::Creature;
use crate::engine::ruleset::{Limb, Ref, Rules, Slot, Stat, Tags};

impl Creature {
    /// Whether the gear in `slot` protects `limb`. With no limb, it asks whether the gear protects the whole body.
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
            && rules.slots.indices().any(|slot| {
                self.worn(slot).is_some() && self.limb_guarded_by(slot, rules).is_some()
            })
    }

    /// Its defense or resist against what may land anywhere. That is the mean over its intact limbs, weighted by their
    /// shares of the blows.
    pub(super) fn mean_protection(&self, rules: &Rules, stat: Ref<Stat>, foe: Tags) -> i32 {
        if !rules.stats[stat].varies || !self.wears_limb_armor(rules) {
            return self.stat_against(rules, stat, foe);
        }
        let mut sum = 0;
        let mut total = 0;
        for limb_state in self.limbs.iter().filter(|limb_state| limb_state.has_hp()) {
            let weight = rules.limbs[limb_state.limb].weight as i64;
            sum += weight * i64::from(self.stat_at_limb(rules, stat, foe, Some(limb_state.limb)));
            total += weight;
        }
        if total == 0 {
            self.stat_against(rules, stat, foe)
        } else {
            (sum + total / 2).div_euclid(total) as i32
        }
    }

    /// The one limb that the gear in `slot` guards, or `None` if it guards the whole body. Armor for a limb that the
    /// creature lacks guards the whole body.
    fn limb_guarded_by(&self, slot: Ref<Slot>, rules: &Rules) -> Option<Ref<Limb>> {
        let limb = rules.slots[slot].guards?;
        if self.is_armor_local && self.limbs.iter().any(|state| state.limb == limb) {
            Some(limb)
        } else {
            None
        }
    }
}
