//! Items changing hands: chests, the floor, the bag and what is worn.
//!
//! Each command has a `check_` function, which changes nothing and so also tells whether the command is legal.

use super::bag::{Bag, Stack};
use super::creature::{Creature, Secrets};
use super::effects::Cause;
use super::event::{Event, Refusal};
use super::loot::Roller;
use super::{Game, Who};
use crate::engine::map::Cell;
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
        let needed = [Some(slot), rules.items[item].covers];
        rules.slots.all().filter(move |&other| {
            let fills = |worn: Stack| {
                [Some(other), rules.items[worn.item].covers]
                    .iter()
                    .any(|filled| filled.is_some() && needed.contains(filled))
            };
            self.worn(other).is_some_and(fills)
        })
    }

    fn rank_in(&self, slot: Ref<Slot>, rules: &Rules) -> Option<u32> {
        self.worn(slot).map(|worn| rules.items[worn.item].rank)
    }
}

impl Secrets {
    /// Puts as much of `stack` as fits into the purse or the bag. Returns how much that was.
    pub(super) fn stow(&mut self, stack: Stack, rules: &Rules) -> u32 {
        if Some(stack.item) == rules.gold {
            let count = stack.count.min(u32::MAX - self.gold);
            self.gold += count;
            return count;
        }
        let count = stack.count.min(self.bag.room(stack.item, rules));
        if self.bag.add(stack.times(count), rules) {
            count
        } else {
            0
        }
    }
}

/// What an `EQUIP` would do.
pub(super) struct Refit {
    item: Ref<Item>,
    slot: Ref<Slot>,
    new: Option<Stack>,
    /// The slots that it empties.
    displaced: Vec<Ref<Slot>>,
    /// As it is afterwards.
    bag: Bag,
    cost: u32,
}

impl Game {
    /// The item, and the EP that using it costs.
    pub(super) fn check_use(&self, who: Who, item: &str) -> Result<(Ref<Item>, u32), Refusal> {
        let item = self.carried(who, item)?;
        if self.rules().items[item].on_use.is_empty() {
            return Err(Refusal::NotUsable);
        }
        Ok((item, self.afford(who, Stat::USE_COST)?))
    }

    pub(super) fn consume(&mut self, who: Who, item: &str) -> Result<(), Refusal> {
        let (item, cost) = self.check_use(who, item)?;
        let ruleset = self.ruleset.clone();
        let Item { id, on_use, .. } = &ruleset.rules().items[item];
        self.creatures[who].ep -= cost;
        self.creatures[who].secrets.bag.take(item, 1);
        self.tell(|game| Event::Use {
            id: game.id(who),
            item: id.clone(),
        });
        self.inflict(on_use, who, who, &Cause::of(id, who));
        Ok(())
    }

    pub(super) fn check_equip(&self, who: Who, item: &str) -> Result<Refit, Refusal> {
        let (rules, creature) = (self.rules(), &self.creatures[who]);
        let item = self.carried(who, item)?;
        let slot = creature.slot_for(item, rules).ok_or(Refusal::NotGear)?;
        let cost = self.afford(who, Stat::EQUIP_COST)?;
        let displaced: Vec<Ref<Slot>> = creature.displaced_by(item, slot, rules).collect();
        let mut old = displaced.iter().filter_map(|&slot| creature.worn(slot));
        let mut bag = creature.secrets.bag.clone();
        let new = bag.swap(item, old.next());
        if !old.all(|piece| bag.add(piece, rules)) {
            return Err(Refusal::BagFull);
        }
        Ok(Refit {
            item,
            slot,
            new,
            displaced,
            bag,
            cost,
        })
    }

    pub(super) fn equip(&mut self, who: Who, item: &str) -> Result<(), Refusal> {
        let Refit {
            item,
            slot,
            new,
            displaced,
            bag,
            cost,
        } = self.check_equip(who, item)?;
        let creature = &mut self.creatures[who];
        (creature.ep, creature.secrets.bag, creature.secrets.picky) =
            (creature.ep - cost, bag, true);
        displaced
            .into_iter()
            .filter(|&other| other != slot)
            .for_each(|other| _ = self.wear(who, other, None));
        self.wear(who, slot, new);
        self.take_effect(who, item);
        Ok(())
    }

    fn take_effect(&mut self, who: Who, equipped: Ref<Item>) {
        let ruleset = self.ruleset.clone();
        let item = &ruleset.rules().items[equipped];
        self.inflict(&item.on_equip, who, who, &Cause::of(&item.id, who));
    }

    /// The slot, the bag as it is afterwards, and the EP that it costs.
    pub(super) fn check_unequip(
        &self,
        who: Who,
        slot: &str,
    ) -> Result<(Ref<Slot>, Bag, u32), Refusal> {
        let slot = self
            .rules()
            .slots
            .find(|known| &*known.id == slot)
            .ok_or(Refusal::UnknownSlot)?;
        let worn = self.creatures[who].worn(slot).ok_or(Refusal::EmptySlot)?;
        let cost = self.afford(who, Stat::EQUIP_COST)?;
        let mut bag = self.creatures[who].secrets.bag.clone();
        if bag.add(worn, self.rules()) {
            Ok((slot, bag, cost))
        } else {
            Err(Refusal::BagFull)
        }
    }

    pub(super) fn unequip(&mut self, who: Who, slot: &str) -> Result<(), Refusal> {
        let (slot, bag, cost) = self.check_unequip(who, slot)?;
        let creature = &mut self.creatures[who];
        creature.ep -= cost;
        creature.secrets.bag = bag;
        creature.secrets.picky = true;
        self.wear(who, slot, None);
        Ok(())
    }

    /// The item, and the EP that dropping it costs.
    pub(super) fn check_drop(&self, who: Who, item: &str) -> Result<(Ref<Item>, u32), Refusal> {
        Ok((
            self.carried(who, item)?,
            self.afford(who, Stat::EQUIP_COST)?,
        ))
    }

    pub(super) fn discard(&mut self, who: Who, item: &str, count: u32) -> Result<(), Refusal> {
        let (item, cost) = self.check_drop(who, item)?;
        self.creatures[who].ep -= cost;
        for stack in self.creatures[who].secrets.bag.take(item, count) {
            self.lay(who, self.creatures[who].at, stack);
        }
        Ok(())
    }

    /// Rolls the chest under `who`, if it is full, onto the floor.
    pub(super) fn open_chest(&mut self, who: Who) {
        let (rules, player, round) = (self.ruleset.rules(), &mut self.creatures[who], self.round);
        let at = player.at;
        let mut full = self
            .ground
            .chests
            .iter_mut()
            .filter(|chest| chest.full_from <= round);
        let Some(chest) = full
            .find(|chest| chest.at == at)
            .filter(|_| player.is_player())
        else {
            return;
        };
        let (kind, row) = (&rules.chests[chest.kind], chest.kind);
        chest.full_from = if kind.refill == 0 {
            u32::MAX
        } else {
            round + kind.refill
        };
        let roller = Roller {
            source_level: kind.level,
            round,
            ..Roller::default()
        }
        .with_stats_of(player, rules);
        let found = kind
            .hoard
            .map(|hoard| roller.roll(rules, hoard, &mut player.secrets.recall, &mut chest.dice));
        self.tell(|game| Event::Open {
            id: game.id(who),
            chest: game.rules().chests[row].id.clone(),
            at: game.point(at),
        });
        for stack in found.into_iter().flatten() {
            self.ground.lay(at, stack);
            self.tell(|game| Event::Find {
                id: game.id(who),
                item: game.item_id(stack.item),
                count: stack.count,
            });
        }
    }

    /// Takes all that fits from the floor under `who`, if that is a player.
    pub(super) fn pick_up(&mut self, who: Who) {
        let creature = &self.creatures[who];
        let at = creature.at;
        if !creature.is_player() || !creature.is_alive() {
            return;
        }
        let pile = self.ground.piles.remove(&at).unwrap_or_default();
        self.take(who, pile);
    }

    /// Puts on or stows all of `stacks` that fits, and leaves the rest under `who`.
    pub(super) fn take(&mut self, who: Who, stacks: Vec<Stack>) {
        let at = self.creatures[who].at;
        let mut equipped = Vec::new();
        for mut stack in stacks {
            while let Some(slot) = self
                .upgrade_slot(who, stack.item)
                .filter(|_| stack.count > 0)
            {
                stack.count -= 1;
                equipped.push(stack.item);
                self.tell(|game| Event::Pickup {
                    id: game.id(who),
                    item: game.item_id(stack.item),
                    count: 1,
                });
                let old = self.wear(who, slot, Some(stack.times(1)));
                if let Some(old) = old.filter(|&old| self.stow(who, old) == 0) {
                    self.lay(who, at, old);
                }
            }
            let count = self.stow(who, stack);
            if count > 0 {
                self.tell(|game| Event::Pickup {
                    id: game.id(who),
                    item: game.item_id(stack.item),
                    count,
                });
            }
            if count < stack.count {
                self.ground.lay(at, stack.times(stack.count - count));
            }
        }
        equipped
            .into_iter()
            .for_each(|item| self.take_effect(who, item));
    }

    /// The slot in which `item` is put on by itself: gear of a higher rank, for a player that never chose its own,
    /// if nothing in another slot has to come off for it.
    fn upgrade_slot(&self, who: Who, item: Ref<Item>) -> Option<Ref<Slot>> {
        let (rules, player) = (self.rules(), &self.creatures[who]);
        let better = |&slot: &Ref<Slot>| player.rank_in(slot, rules) < Some(rules.items[item].rank);
        let alone = |slot| {
            player
                .displaced_by(item, slot, rules)
                .all(|other| other == slot)
        };
        player
            .slot_for(item, rules)
            .filter(|slot| !player.secrets.picky && better(slot) && alone(*slot))
    }

    fn stow(&mut self, who: Who, stack: Stack) -> u32 {
        self.creatures[who]
            .secrets
            .stow(stack, self.ruleset.rules())
    }

    /// Changes what is in `slot`. Returns what was there.
    fn wear(&mut self, who: Who, slot: Ref<Slot>, new: Option<Stack>) -> Option<Stack> {
        let old = std::mem::replace(&mut self.creatures[who].gear[slot.index()], new);
        let slot = |game: &Game| game.rules().slots[slot].id.clone();
        if let Some(old) = old {
            self.tell(|game| Event::Unequip {
                id: game.id(who),
                item: game.item_id(old.item),
                slot: slot(game),
            });
        }
        if let Some(new) = new {
            self.tell(|game| Event::Equip {
                id: game.id(who),
                item: game.item_id(new.item),
                slot: slot(game),
            });
        }
        self.follow_gear(who);
        old
    }

    /// Puts `stack`, which comes from `who`, on the floor.
    pub(super) fn lay(&mut self, who: Who, at: Cell, stack: Stack) {
        self.ground.lay(at, stack);
        self.tell_of_drop(who, at, stack);
    }

    pub(super) fn tell_of_drop(&mut self, who: Who, at: Cell, stack: Stack) {
        self.tell(|game| Event::Drop {
            id: game.id(who),
            item: game.item_id(stack.item),
            count: stack.count,
            at: game.point(at),
        });
    }

    /// The item called `id`, if `who` has one in its bag.
    pub(super) fn carried(&self, who: Who, id: &str) -> Result<Ref<Item>, Refusal> {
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
