//! Catching diseases, and getting over them.

use super::effects::Cause;
use super::{Game, Who};
use crate::engine::ruleset::{Ref, Stat, Status};
use crate::support::rng::Dice;

impl Game {
    /// Once a round: cures make progress, and then two diseases are picked that `who` may catch.
    pub(super) fn run_diseases(&mut self, who: Who) {
        self.recover(who);
        if self.rules().diseases.is_empty() {
            return;
        }
        let (rules, at) = (self.ruleset.rules(), self.creatures[who].at);
        let is_near = |disease: Ref<Status>| {
            let mut bearers = self
                .creatures
                .iter()
                .filter(|other| other.at != at && other.has(disease));
            bearers.any(|bearer| {
                self.ground.grid.distance(at, bearer.at) <= rules.statuses[disease].spread
            })
        };
        let nearby: Vec<u64> = rules
            .diseases
            .iter()
            .map(|&disease| is_near(disease).into())
            .collect();
        let by_weight: Vec<u64> = rules
            .diseases
            .iter()
            .map(|&disease| rules.statuses[disease].weight)
            .collect();
        for (weights, is_caught) in [(nearby, true), (by_weight, false)] {
            let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
            let Some(disease) = creature
                .secrets
                .dice
                .diseases
                .weighted(&weights)
                .map(|pick| rules.diseases[pick])
            else {
                continue;
            };
            let chance = match is_caught {
                true => {
                    rules.statuses[disease].chance
                        - creature.stat(rules, Stat::CONTAGIOUS_DISEASE_PROTECTION)
                }
                false => {
                    rules.statuses[disease].random_chance
                        - creature.stat(rules, Stat::RANDOM_DISEASE_PROTECTION)
                }
            };
            let chance = chance - creature.stat(rules, Stat::DISEASE_PROTECTION);
            if creature.secrets.dice.diseases.chance(chance)
                && !creature.has(disease)
                && creature.can_get(disease, rules)
            {
                self.give_status(who, disease, None, None, &Cause::NOBODY);
            }
        }
    }

    fn recover(&mut self, who: Who) {
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let curing = creature.stat(rules, Stat::CURING) as u32;
        for held in &mut creature.statuses {
            let cure = rules.statuses[held.status]
                .cure
                .filter(|cure| creature.gauges[cure.gauge.index()] >= cure.needs);
            held.progress += cure.map_or(0, |cure| cure.progress * curing / 100);
        }
        self.end_statuses(who, |held| held.progress >= 100);
    }
}
