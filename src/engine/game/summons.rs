//! Summoning and reviving. A side has a bounded number of such creatures, and a match a bounded number in all.

use super::creature::Creature;
use super::event::Event;
use super::{Game, Who};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Ref, Template};

/// The most creatures that a match keeps, the fallen included.
const MAX_CREATURES: usize = 400;

impl Game {
    /// Whether the side of `who` may have one more.
    pub(super) fn may_enlist(&self, who: Who) -> bool {
        let side = self.creatures[who].side;
        let enlisted = self
            .creatures
            .iter()
            .filter(|other| other.side == side && other.master.is_some() && other.is_alive());
        enlisted.count() < self.rules().summons && self.creatures[self.patron(who)].is_alive()
    }

    /// Where a summon would appear beside `near`, and the index that it would have.
    pub(super) fn summoning_place(&self, near: Who) -> Option<(Cell, Who)> {
        let beside = Direction::ALL.map(|way| self.ground.grid.step(self.creatures[near].at, way));
        let cell = beside.into_iter().find(|&cell| self.is_vacant(cell))?;
        // Not one that fell in this round, to which the command that is being played may still refer.
        let is_spent =
            |old: &Creature| old.master.is_some() && !old.is_alive() && old.fell < self.round;
        let index = self
            .creatures
            .iter()
            .position(is_spent)
            .unwrap_or(self.creatures.len());
        (index < MAX_CREATURES).then_some((cell, index))
    }

    /// Whether a creature can be put on `cell` with nothing happening to it.
    pub(super) fn is_vacant(&self, cell: Cell) -> bool {
        self.ground.tiles[cell].is_safe() && !self.halts(cell) && self.standing_on(cell).is_none()
    }

    pub(super) fn summon(&mut self, by: Who, near: Who, template: Ref<Template>) {
        let Some((at, who)) = self.summoning_place(near).filter(|_| self.may_enlist(by)) else {
            return;
        };
        let summon = self.new_monster(template, at);
        if who == self.creatures.len() {
            self.order.push(who);
            self.creatures.push(summon);
        } else {
            self.creatures[who] = summon;
        }
        self.enlist(who, by);
        let template = self.rules().templates[template].id.clone();
        self.tell(|game| Event::Summon {
            id: game.id(who),
            by: game.id(by),
            template,
            at: game.point(at),
        });
    }

    pub(super) fn revive(&mut self, by: Who, who: Who, percent: u32) {
        let at = self.creatures[who].at;
        if who < self.players || !self.is_vacant(at) || !self.may_enlist(by) {
            return;
        }
        let (rules, fallen) = (self.ruleset.rules(), &mut self.creatures[who]);
        fallen.heal_limbs(u32::MAX);
        fallen.hp = (fallen.max_hp(rules) * percent / 100).max(1);
        fallen.clamp(rules);
        fallen.hurt_limbs(fallen.max_hp(rules) - fallen.hp, None);
        fallen.clamp(rules);
        self.enlist(who, by);
        self.tell(|game| Event::Revive {
            id: game.id(who),
            by: game.id(by),
            hp: game.creatures[who].hp,
            at: game.point(at),
        });
    }

    fn enlist(&mut self, who: Who, by: Who) {
        let (side, master) = (self.creatures[by].side, self.patron(by));
        let creature = &mut self.creatures[who];
        (creature.side, creature.master, creature.ep) = (side, Some(master), 0);
        self.find_footing(who);
    }
}
