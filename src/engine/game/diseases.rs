//! Catching diseases, and getting over them.

use super::effects::Cause;
use super::{CreatureIndex, Game};
use crate::engine::ruleset::{Ref, Stat, Status};
use crate::support::rng::Dice;

/// How a disease is caught. Each way has its own chance, and its own stat that protects against it.
#[derive(Clone, Copy)]
enum Infection {
    Contagious,
    Random,
}

impl Game {
    /// Runs once in each turn of `who`. Its cures make progress. Then it may catch one disease from a bearer nearby,
    /// and one at random.
    pub(super) fn run_diseases(&mut self, who: CreatureIndex) {
        self.advance_cures(who);
        if self.rules().diseases.is_empty() {
            return;
        }

        let rules = self.rules();
        let mut nearby = Vec::new();
        let mut by_weight = Vec::new();
        for &disease in &rules.diseases {
            nearby.push(u64::from(self.is_near_bearer(who, disease)));
            by_weight.push(rules.statuses[disease].weight);
        }
        self.roll_disease(who, &nearby, Infection::Contagious);
        self.roll_disease(who, &by_weight, Infection::Random);
    }

    /// Whether another creature with `disease` is near enough to spread it to `who`.
    fn is_near_bearer(&self, who: CreatureIndex, disease: Ref<Status>) -> bool {
        let at = self.creatures[who].at;
        let spread = self.rules().statuses[disease].spread;
        self.creatures
            .iter()
            .filter(|other| other.at != at && other.has(disease))
            .any(|bearer| self.ground.grid.distance(at, bearer.at) <= spread)
    }

    /// Picks one of the ruleset's diseases by `weights`, and rolls whether `who` catches it.
    fn roll_disease(&mut self, who: CreatureIndex, weights: &[u64], infection: Infection) {
        let rules = self.ruleset.rules();
        let creature = &mut self.creatures[who];
        let Some(index) = creature.secrets.dice.diseases.weighted(weights) else {
            return;
        };
        let disease = rules.diseases[index];
        let row = &rules.statuses[disease];
        let (chance, protection) = match infection {
            Infection::Contagious => (row.chance, Stat::CONTAGIOUS_DISEASE_PROTECTION),
            Infection::Random => (row.random_chance, Stat::RANDOM_DISEASE_PROTECTION),
        };
        let chance = chance
            - creature.stat(rules, protection)
            - creature.stat(rules, Stat::DISEASE_PROTECTION);
        if creature.secrets.dice.diseases.chance(chance)
            && !creature.has(disease)
            && creature.can_get(disease, rules)
        {
            self.give_status(who, disease, None, None, &Cause::NOBODY);
        }
    }

    /// Adds progress to each cure whose gauge is high enough, and ends the statuses that reach 100 percent.
    fn advance_cures(&mut self, who: CreatureIndex) {
        let rules = self.ruleset.rules();
        let creature = &mut self.creatures[who];
        let curing = creature.stat(rules, Stat::CURING) as u32;
        for held in &mut creature.statuses {
            if let Some(cure) = rules.statuses[held.status].cure
                && creature.gauges[cure.gauge.index()] >= cure.needs
            {
                held.progress += cure.progress * curing / 100;
            }
        }
        self.end_statuses(who, |held| held.progress >= 100);
    }
}
