//! Durability and ammunition, which a piece of gear keeps wherever it goes.

use super::bag::Stack;
use super::creature::Creature;
use super::event::Event;
use super::{Game, Who};
use crate::engine::ruleset::{Limb, Ref, Rules, Slot};

impl Creature {
    /// How many of the rounds that a `worn` piece lacks a reload would put back.
    fn rounds_at_hand(&self, worn: Stack, rules: &Rules) -> u32 {
        rules.items[worn.item].ammo_item.map_or(worn.spent, |ammo| {
            worn.spent.min(self.secrets.bag.count(ammo))
        })
    }

    /// Whether it has something to reload, and nothing to do it with.
    pub(super) fn lacks_rounds(&self, rules: &Rules) -> bool {
        let mut spent = self
            .gear
            .iter()
            .flatten()
            .filter(|worn| worn.spent > 0)
            .peekable();
        spent.peek().is_some() && spent.all(|&worn| self.rounds_at_hand(worn, rules) == 0)
    }
}

impl Game {
    /// Uses a round of the weapon that `who` wields, if it takes ammunition.
    pub(super) fn spend_round(&mut self, who: Who) {
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let slot = creature
            .wielded(rules)
            .filter(|(_, worn)| rules.items[worn.item].ammo > 0)
            .and_then(|(slot, _)| slot);
        if let Some(worn) = slot.and_then(|slot| creature.gear[slot.index()].as_mut()) {
            worn.spent += 1;
        }
    }

    /// A hit wears the weapon that dealt it, and all that its target wears but weapons and the armor of other limbs.
    pub(super) fn wear_out(&mut self, who: Who, target: Who, limb: Option<Ref<Limb>>) {
        if let Some((Some(slot), _)) = self.creatures[who].wielded(self.rules()) {
            self.wear_down(who, slot);
        }
        for slot in self.rules().slots.all() {
            let (rules, struck) = (self.rules(), &self.creatures[target]);
            if struck
                .worn(slot)
                .is_some_and(|worn| rules.items[worn.item].damage.is_none())
                && struck.is_guarded_by(slot, limb, rules)
            {
                self.wear_down(target, slot);
            }
        }
    }

    fn wear_down(&mut self, who: Who, slot: Ref<Slot>) {
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let place = &mut creature.gear[slot.index()];
        let Some(worn) = place
            .as_mut()
            .filter(|worn| rules.items[worn.item].durability > 0)
        else {
            return;
        };
        worn.wear += 1;
        if let Some(broken) = place.take_if(|worn| worn.wear == rules.items[worn.item].durability) {
            self.tell(|game| Event::Break {
                id: game.id(who),
                item: game.item_id(broken.item),
            });
            self.follow_gear(who);
        }
    }

    pub(super) fn reload(&mut self, who: Who) {
        for slot in 0..self.rules().slots.len() {
            let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
            let Some(worn) = creature.gear[slot] else {
                continue;
            };
            let rounds @ 1.. = creature.rounds_at_hand(worn, rules) else {
                continue;
            };
            creature.gear[slot] = Some(Stack {
                spent: worn.spent - rounds,
                ..worn
            });
            let ammo = rules.items[worn.item].ammo_item;
            ammo.into_iter()
                .for_each(|ammo| drop(creature.secrets.bag.take(ammo, rounds)));
            self.tell(|game| Event::Reload {
                id: game.id(who),
                item: game.item_id(worn.item),
                used: ammo.map(|ammo| game.item_id(ammo)),
                count: ammo.map(|_| rounds),
            });
        }
    }

    /// Takes up to `wear` off each piece that `who` wears.
    pub(super) fn repair(&mut self, who: Who, wear: u32) {
        for slot in 0..self.rules().slots.len() {
            if let Some(worn) = self.creatures[who].gear[slot]
                .as_mut()
                .filter(|worn| worn.wear > 0)
            {
                let (item, amount) = (worn.item, wear.min(worn.wear));
                worn.wear -= amount;
                self.tell(|game| Event::Repair {
                    id: game.id(who),
                    item: game.item_id(item),
                    amount,
                });
            }
        }
    }
}
