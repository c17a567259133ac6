//! Gauges, and the statuses that hang on them.

use super::creature::{Creature, HeldStatus};
use super::event::Event;
use super::{CreatureIndex, Game};
use crate::engine::ruleset::{Gauge, Ref, Rules, Status};

impl Creature {
    /// Whether any of its gauges is past a threshold that gives `status`.
    fn is_past_threshold_of(&self, status: Ref<Status>, rules: &Rules) -> bool {
        for (gauge, &value) in rules.gauges.iter().zip(&self.gauges) {
            for threshold in &gauge.thresholds {
                if threshold.status == status && threshold.is_passed_by(value) {
                    return true;
                }
            }
        }
        false
    }

    /// Takes out of each gauge what its gear added, which leaves the creature's own part.
    pub(super) fn remove_gear_from_gauges(&mut self) {
        for (gauge, amount) in self.added.drain(..) {
            self.gauges[gauge.index()] = self.gauges[gauge.index()].saturating_sub(amount);
        }
    }

    /// Adds to each gauge what its gear gives, as far as there is room. Call [`Creature::remove_gear_from_gauges`]
    /// first.
    pub(super) fn add_gear_to_gauges(&mut self, rules: &Rules) {
        for slot in 0..self.gear.len() {
            let Some(worn) = self.gear[slot] else {
                continue;
            };
            for &(gauge, amount) in &rules.items[worn.item].adds {
                let max = self.stat(rules, rules.gauges[gauge].max) as u32;
                let amount = amount.min(max.saturating_sub(self.gauges[gauge.index()]));
                self.gauges[gauge.index()] += amount;
                self.added.push((gauge, amount));
            }
        }
    }
}

impl Game {
    /// Moves each gauge of `who` by its `regen`, at the start of a turn.
    pub(super) fn regain_gauges(&mut self, who: CreatureIndex) {
        for gauge in self.rules().gauges.indices() {
            self.shift_silently(who, gauge, self.stat(who, self.rules().gauges[gauge].regen));
            self.update_gauge_statuses(who, gauge);
        }
    }

    /// Moves each gauge of `who` by its `on_hurt`, after a hit.
    pub(super) fn shift_gauges_on_hurt(&mut self, who: CreatureIndex) {
        for gauge in self.rules().gauges.indices() {
            if self.shift_silently(who, gauge, self.rules().gauges[gauge].on_hurt) != 0 {
                self.update_gauge_statuses(who, gauge);
            }
        }
    }

    /// Updates `who` after a change of gear, and reports how that moves the gauges that gear adds to.
    pub(super) fn after_gear_change(&mut self, who: CreatureIndex) {
        let rules = self.ruleset.rules();
        let creature = &mut self.creatures[who];
        let before = creature.gauges.clone();
        let mut added = creature.added.clone();
        creature.clamp_to_maximums(rules);
        added.extend(&creature.added);
        for gauge in rules.gauges.indices() {
            if !added.iter().any(|&(other, _)| other == gauge) {
                continue;
            }
            let change =
                self.creatures[who].gauges[gauge.index()] as i32 - before[gauge.index()] as i32;
            self.report_shift(who, gauge, change);
        }
    }

    /// Moves a gauge, and reports it.
    pub(super) fn shift_gauge(&mut self, who: CreatureIndex, gauge: Ref<Gauge>, by: i32) {
        let change = self.shift_silently(who, gauge, by);
        self.report_shift(who, gauge, change);
    }

    /// Reports a `change` that was made to a gauge, and updates the statuses that depend on it.
    fn report_shift(&mut self, who: CreatureIndex, gauge: Ref<Gauge>, change: i32) {
        if change != 0 {
            let value = self.creatures[who].gauges[gauge.index()];
            self.emit(|game| Event::Gauge {
                id: game.id(who),
                gauge: game.rules().gauges[gauge].id.clone(),
                change,
                value,
            });
            self.update_gauge_statuses(who, gauge);
        }
    }

    /// Moves a gauge within its bounds, and never below what gear adds to it. Returns by how much.
    fn shift_silently(&mut self, who: CreatureIndex, gauge: Ref<Gauge>, by: i32) -> i32 {
        if by == 0 {
            return 0;
        }
        let max = self.stat(who, self.rules().gauges[gauge].max);
        let rules = self.ruleset.rules();
        let creature = &mut self.creatures[who];
        let before = creature.gauges[gauge.index()] as i32;
        let is_added_to = !creature.added.is_empty();
        creature.remove_gear_from_gauges();
        creature.gauges[gauge.index()] =
            (creature.gauges[gauge.index()] as i32 + by).clamp(0, max) as u32;
        if is_added_to {
            creature.add_gear_to_gauges(rules);
        }
        creature.gauges[gauge.index()] as i32 - before
    }

    /// Updates the statuses that depend on `gauge`. The newest ones that reserve it end while it is too low for them,
    /// and those of its thresholds are given or ended.
    fn update_gauge_statuses(&mut self, who: CreatureIndex, gauge: Ref<Gauge>) {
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
            let rules = self.rules();
            let creature = &self.creatures[who];
            let status = rules.gauges[gauge].thresholds[index].status;
            if !creature.is_past_threshold_of(status, rules) {
                self.end_statuses(who, |held| held.status == status && held.turns == 0);
            } else if !creature.has(status) && creature.can_get(status, rules) {
                self.add_status(who, HeldStatus::new(status, 0, rules));
            }
        }
    }
}
