//! `USE`, `EQUIP`, `UNEQUIP` and `DROP`.
//!
//! Each command has a `check_` function, which changes nothing and so also tells whether the command is legal.

use super::bag::{Bag, Stack};
use super::creature::Creature;
use super::effects::Cause;
use super::event::{Event, Refusal};

use super::{CreatureIndex, Game};

use crate::engine::ruleset::{Id, Item, Ref, Rules, Slot, Stat};

impl Creature {
    /// The slot that `item` would go into: a free one, or else the one with the lowest rank in it.
    pub(crate) fn slot_for(&self, item: Ref<Item>, rules: &Rules) -> Option<Ref<Slot>> {
        rules.items[item]
            .slots
            .iter()
            .copied()
            .min_by_key(|&slot| self.rank_in(slot, rules))
    }

    /// The slots that must be emptied for `item` to go into `slot`: that one, and any that a two-handed piece shares.
    pub(crate) fn displaced_by(
        &self,
        item: Ref<Item>,
        slot: Ref<Slot>,
        rules: &Rules,
    ) -> impl Iterator<Item = Ref<Slot>> {
        let covered = rules.items[item].covers;
        let is_needed = move |other| other == slot || Some(other) == covered;
        rules
            .slots
            .indices()
            .filter(move |&other| match self.worn(other) {
                Some(worn) => {
                    is_needed(other) || rules.items[worn.item].covers.is_some_and(is_needed)
                }
                None => false,
            })
    }

    /// The rank of the item in `slot`, or `None` if it is empty.
    pub(super) fn rank_in(&self, slot: Ref<Slot>, rules: &Rules) -> Option<u32> {
        self.worn(slot).map(|worn| rules.items[worn.item].rank)
    }
}

/// What an `EQUIP` would do.
pub(super) struct EquipPlan {
    item: Ref<Item>,
    slot: Ref<Slot>,
    new: Option<Stack>,
    /// The slots that it empties.
    displaced: Vec<Ref<Slot>>,
    /// The bag as it would be afterwards.
    bag: Bag,
    /// The EP that it costs.
    cost: u32,
}

/// What an `UNEQUIP` would do.
pub(super) struct UnequipPlan {
    slot: Ref<Slot>,
    /// The bag as it would be afterwards.
    bag: Bag,
    /// The EP that it costs.
    cost: u32,
}

impl Game {
    /// Checks a `USE`. Returns the item, and the EP that using it costs.
    pub(super) fn check_use(
        &self,
        who: CreatureIndex,
        item: &str,
    ) -> Result<(Ref<Item>, u32), Refusal> {
        let item = self.carried(who, item)?;
        if self.rules().items[item].on_use.is_empty() {
            return Err(Refusal::NotUsable);
        }
        Ok((item, self.check_ep(who, Stat::USE_COST)?))
    }

    pub(super) fn use_item(&mut self, who: CreatureIndex, item: &str) -> Result<(), Refusal> {
        let (item, cost) = self.check_use(who, item)?;
        let ruleset = self.ruleset.clone();
        let Item { id, on_use, .. } = &ruleset.rules().items[item];
        self.creatures[who].ep -= cost;
        self.creatures[who].secrets.bag.take(item, 1);
        self.emit(|game| Event::Use {
            id: game.id(who),
            item: id.clone(),
        });
        self.apply_effects(on_use, who, who, &Cause::of(id, who));
        Ok(())
    }

    pub(super) fn check_equip(&self, who: CreatureIndex, item: &str) -> Result<EquipPlan, Refusal> {
        let rules = self.rules();
        let creature = &self.creatures[who];
        let item = self.carried(who, item)?;
        let slot = creature.slot_for(item, rules).ok_or(Refusal::NotGear)?;
        let cost = self.check_ep(who, Stat::EQUIP_COST)?;
        let displaced: Vec<Ref<Slot>> = creature.displaced_by(item, slot, rules).collect();
        let mut old = displaced.iter().filter_map(|&slot| creature.worn(slot));
        let mut bag = creature.secrets.bag.clone();
        let new = bag.swap(item, old.next());
        for piece in old {
            if !bag.add(piece, rules) {
                return Err(Refusal::BagFull);
            }
        }
        Ok(EquipPlan {
            item,
            slot,
            new,
            displaced,
            bag,
            cost,
        })
    }

    pub(super) fn equip(&mut self, who: CreatureIndex, item: &str) -> Result<(), Refusal> {
        let plan = self.check_equip(who, item)?;
        let creature = &mut self.creatures[who];
        creature.ep -= plan.cost;
        creature.secrets.bag = plan.bag;
        creature.secrets.chooses_gear = true;
        for other in plan.displaced {
            if other != plan.slot {
                self.wear(who, other, None);
            }
        }
        self.wear(who, plan.slot, plan.new);
        self.apply_on_equip(who, plan.item);
        Ok(())
    }

    /// Applies the `on_equip` effects of an item that `who` has just put on.
    pub(super) fn apply_on_equip(&mut self, who: CreatureIndex, equipped: Ref<Item>) {
        let ruleset = self.ruleset.clone();
        let item = &ruleset.rules().items[equipped];
        self.apply_effects(&item.on_equip, who, who, &Cause::of(&item.id, who));
    }

    /// Checks an `UNEQUIP`, and works out what it would do.
    pub(super) fn check_unequip(
        &self,
        who: CreatureIndex,
        slot: &str,
    ) -> Result<UnequipPlan, Refusal> {
        let slot = self
            .rules()
            .slots
            .find(|known| &*known.id == slot)
            .ok_or(Refusal::UnknownSlot)?;
        let worn = self.creatures[who].worn(slot).ok_or(Refusal::EmptySlot)?;
        let cost = self.check_ep(who, Stat::EQUIP_COST)?;
        let mut bag = self.creatures[who].secrets.bag.clone();
        if bag.add(worn, self.rules()) {
            Ok(UnequipPlan { slot, bag, cost })
        } else {
            Err(Refusal::BagFull)
        }
    }

    pub(super) fn unequip(&mut self, who: CreatureIndex, slot: &str) -> Result<(), Refusal> {
        let UnequipPlan { slot, bag, cost } = self.check_unequip(who, slot)?;
        let creature = &mut self.creatures[who];
        creature.ep -= cost;
        creature.secrets.bag = bag;
        creature.secrets.chooses_gear = true;
        self.wear(who, slot, None);
        Ok(())
    }

    /// Checks a `DROP`. Returns the item, and the EP that dropping it costs.
    pub(super) fn check_drop(
        &self,
        who: CreatureIndex,
        item: &str,
    ) -> Result<(Ref<Item>, u32), Refusal> {
        Ok((
            self.carried(who, item)?,
            self.check_ep(who, Stat::EQUIP_COST)?,
        ))
    }

    pub(super) fn drop_item(
        &mut self,
        who: CreatureIndex,
        item: &str,
        count: u32,
    ) -> Result<(), Refusal> {
        let (item, cost) = self.check_drop(who, item)?;
        self.creatures[who].ep -= cost;
        for stack in self.creatures[who].secrets.bag.take(item, count) {
            self.lay(who, self.creatures[who].at, stack);
        }
        Ok(())
    }

    /// Changes what is in `slot`. Returns what was there.
    pub(super) fn wear(
        &mut self,
        who: CreatureIndex,
        slot: Ref<Slot>,
        new: Option<Stack>,
    ) -> Option<Stack> {
        let old = std::mem::replace(&mut self.creatures[who].gear[slot.index()], new);
        let slot = |game: &Game| game.rules().slots[slot].id.clone();
        if let Some(old) = old {
            self.emit(|game| Event::Unequip {
                id: game.id(who),
                item: game.item_id(old.item),
                slot: slot(game),
            });
        }
        if let Some(new) = new {
            self.emit(|game| Event::Equip {
                id: game.id(who),
                item: game.item_id(new.item),
                slot: slot(game),
            });
        }
        self.after_gear_change(who);
        old
    }

    /// The item called `id`, if `who` has one in its bag.
    pub(super) fn carried(&self, who: CreatureIndex, id: &str) -> Result<Ref<Item>, Refusal> {
        let item = self.rules().item(id).ok_or(Refusal::UnknownItem)?;
        if self.creatures[who].secrets.bag.count(item) > 0 {
            Ok(item)
        } else {
            Err(Refusal::NotInBag)
        }
    }

    pub(super) fn item_id(&self, item: Ref<Item>) -> Id {
        self.rules().items[item].id.clone()
    }
}
