//! Gauges, and the statuses that hang on them.

use super::creature::{Creature, Held};
use super::event::Event;
use super::{Game, Who};
use crate::engine::ruleset::{Gauge, Ref, Rules};

impl Creature {
    /// Leaves in each gauge only what is its own, and not its gear's.
    pub(super) fn remove_added(&mut self) {
        for (gauge, amount) in self.added.drain(..) {
            self.gauges[gauge.index()] = self.gauges[gauge.index()].saturating_sub(amount);
        }
    }

    /// Follows [`Creature::remove_added`]: adds what its gear does, as far as each gauge has room.
    pub(super) fn add_from_gear(&mut self, rules: &Rules) {
        for slot in 0..self.gear.len() {
            for &(gauge, amount) in
                self.gear[slot].map_or(&[][..], |worn| &rules.items[worn.item].adds)
            {
                let max = self.stat(rules, rules.gauges[gauge].max) as u32;
                let amount = amount.min(max.saturating_sub(self.gauges[gauge.index()]));
                self.gauges[gauge.index()] += amount;
                self.added.push((gauge, amount));
            }
        }
    }
}

impl Game {
    /// What the start of a turn does to each gauge.
    pub(super) fn regain_gauges(&mut self, who: Who) {
        for gauge in self.rules().gauges.all() {
            self.shift(who, gauge, self.stat(who, self.rules().gauges[gauge].regen));
            self.settle(who, gauge);
        }
    }

    /// What a hit does to each gauge.
    pub(super) fn jolt_gauges(&mut self, who: Who) {
        for gauge in self.rules().gauges.all() {
            if self.shift(who, gauge, self.rules().gauges[gauge].on_hurt) != 0 {
                self.settle(who, gauge);
            }
        }
    }

    /// Follows a change of what `who` wears, and reports what that does to the gauges that gear adds to.
    pub(super) fn follow_gear(&mut self, who: Who) {
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let (values, mut added) = (creature.gauges.clone(), creature.added.clone());
        creature.clamp(rules);
        added.extend(&creature.added);
        for gauge in rules
            .gauges
            .all()
            .filter(|&gauge| added.iter().any(|&(other, _)| other == gauge))
        {
            let change =
                self.creatures[who].gauges[gauge.index()] as i32 - values[gauge.index()] as i32;
            self.tell_of_shift(who, gauge, change);
        }
    }

    /// Moves a gauge, and reports it.
    pub(super) fn shift_aloud(&mut self, who: Who, gauge: Ref<Gauge>, by: i32) {
        let change = self.shift(who, gauge, by);
        self.tell_of_shift(who, gauge, change);
    }

    fn tell_of_shift(&mut self, who: Who, gauge: Ref<Gauge>, change: i32) {
        if change != 0 {
            let value = self.creatures[who].gauges[gauge.index()];
            self.tell(|game| Event::Gauge {
                id: game.id(who),
                gauge: game.rules().gauges[gauge].id.clone(),
                change,
                value,
            });
            self.settle(who, gauge);
        }
    }

    /// Moves a gauge within its bounds, and never below what gear adds to it. Returns by how much.
    fn shift(&mut self, who: Who, gauge: Ref<Gauge>, by: i32) -> i32 {
        if by == 0 {
            return 0;
        }
        let max = self.stat(who, self.rules().gauges[gauge].max);
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let before = creature.gauges[gauge.index()] as i32;
        let is_added_to = !creature.added.is_empty();
        creature.remove_added();
        creature.gauges[gauge.index()] =
            (creature.gauges[gauge.index()] as i32 + by).clamp(0, max) as u32;
        if is_added_to {
            creature.add_from_gear(rules);
        }
        creature.gauges[gauge.index()] as i32 - before
    }

    /// Ends the newest holders of `gauge` while it falls short of them, and gives or ends its thresholds' statuses.
    fn settle(&mut self, who: Who, gauge: Ref<Gauge>) {
        let value = self.creatures[who].gauges[gauge.index()];
        while self.creatures[who].reserved(gauge, self.rules()) > value {
            let newest = self.creatures[who]
                .statuses
                .iter()
                .rfind(|held| held.holds(gauge, self.rules()) > 0)
                .copied();
            self.end_statuses(who, |held| Some(*held) == newest);
        }
        for index in 0..self.rules().gauges[gauge].thresholds.len() {
            let (rules, creature) = (self.rules(), &self.creatures[who]);
            let status = rules.gauges[gauge].thresholds[index].status;
            let gauges = rules.gauges.iter().zip(&creature.gauges);
            let mut marks = gauges
                .flat_map(|(row, value)| row.thresholds.iter().map(move |mark| (mark, *value)));
            let is_due =
                marks.any(|(mark, value)| mark.status == status && mark.is_passed_by(value));
            if !is_due {
                self.end_statuses(who, |held| held.status == status && held.turns == 0);
            } else if !creature.has(status) && creature.can_get(status, rules) {
                self.put_on(who, Held::new(status, 0, rules));
            }
        }
    }
}
