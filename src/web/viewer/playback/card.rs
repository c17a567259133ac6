//! What a creature has and suffers, as labelled bars and chips that a display can draw without knowing the ruleset.

use serde::Serialize;

use crate::engine::game::{Creature, Game, Stack, Wait};
use crate::engine::ruleset::schema::{
    ABILITIES, CREATURES, GAUGES, ITEMS, LIMBS, PARTS, SLOTS, STATUSES, Table,
};
use crate::engine::ruleset::{Names, Rules, StatusKind};
use crate::support::text::{count, printable};

/// All of its text is printable.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Card {
    pub(crate) bars: Vec<Bar>,
    pub(crate) chips: Vec<Chip>,
}

/// Its kind, its label, its value and the most that this can be.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Bar(
    pub(crate) ChipKind,
    pub(crate) String,
    pub(crate) u32,
    pub(crate) u32,
);

/// Its kind, its label, and a detail that may be empty.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Chip(pub(crate) ChipKind, pub(crate) String, pub(crate) String);

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ChipKind {
    Class,
    Level,
    Gold,
    /// A gauge that abilities are paid from, or any gauge where there are no abilities.
    Gauge,
    /// Any other gauge.
    Need,
    Shield,
    Limb,
    Status,
    Immunity,
    Trait,
    Part,
    Ability,
    Cooldown,
    Gear,
    Bag,
}

impl ChipKind {
    /// Whether it belongs even on a card that has little room.
    pub(crate) fn is_pressing(self) -> bool {
        !matches!(
            self,
            ChipKind::Need
                | ChipKind::Limb
                | ChipKind::Immunity
                | ChipKind::Trait
                | ChipKind::Ability
        )
    }
}

/// A card in the making.
struct Draft<'a> {
    card: Card,
    creature: &'a Creature,
    rules: &'a Rules,
    names: &'a Names,
}

impl Card {
    pub(crate) fn of(creature: &Creature, names: &Names, game: &Game) -> Card {
        let mut draft = Draft {
            card: Card::default(),
            creature,
            rules: game.rules(),
            names,
        };
        let (bag, gold) = game.belongings(creature);
        draft.rank(gold);
        draft.body();
        draft.statuses();
        draft.abilities();
        draft.items(bag.slots());
        draft.card
    }
}

impl Draft<'_> {
    fn name(&self, table: &Table, id: &str) -> String {
        printable(self.names.of(table, id)).into_owned()
    }

    fn chip(
        &mut self,
        kind: ChipKind,
        table: &Table,
        id: &str,
        details: impl IntoIterator<Item = Option<String>>,
    ) {
        let details: Vec<String> = details.into_iter().flatten().collect();
        self.card
            .chips
            .push(Chip(kind, self.name(table, id), details.join(", ")));
    }

    fn rank(&mut self, gold: u32) {
        let Self {
            creature, rules, ..
        } = *self;
        if let Some(class) = creature.template.filter(|_| creature.is_player()) {
            self.chip(ChipKind::Class, &CREATURES, &rules.templates[class].id, []);
        }
        if !rules.levels.is_empty() {
            self.card.chips.push(Chip(
                ChipKind::Level,
                format!("level {}", creature.level),
                String::new(),
            ));
        }
        if gold > 0 {
            self.card
                .chips
                .push(Chip(ChipKind::Gold, format!("{gold} gold"), String::new()));
        }
    }

    fn body(&mut self) {
        let Self {
            creature, rules, ..
        } = *self;
        for ((which, gauge), &value) in rules.gauges.refs().zip(&creature.gauges) {
            let mut costs = rules.abilities.iter().flat_map(|ability| &ability.costs);
            let is_spent = rules.abilities.is_empty() || costs.any(|&(paid, _)| paid == which);
            let kind = if is_spent {
                ChipKind::Gauge
            } else {
                ChipKind::Need
            };
            let most = creature.stat(rules, gauge.max);
            self.card
                .bars
                .push(Bar(kind, self.name(&GAUGES, &gauge.id), value, most as u32));
        }
        for member in &creature.limbs {
            let name = self.name(&LIMBS, &rules.limbs[member.limb].id);
            self.card
                .bars
                .push(Bar(ChipKind::Limb, name, member.hp(), member.max));
        }
        for &part in &creature.parts {
            self.chip(ChipKind::Part, &PARTS, &rules.parts[part].perks.id, []);
        }
    }

    fn statuses(&mut self) {
        let Self {
            creature, rules, ..
        } = *self;
        for held in &creature.statuses {
            let status = &rules.statuses[held.status];
            if status.absorbs > 0 {
                let most = status.absorbs.max(held.absorbs);
                self.card.bars.push(Bar(
                    ChipKind::Shield,
                    self.name(&STATUSES, &status.id),
                    held.absorbs,
                    most,
                ));
            }
            let kind = if status.kind == StatusKind::Trait {
                ChipKind::Trait
            } else {
                ChipKind::Status
            };
            let cure = status.cure.map(|_| format!("{}% cured", held.progress));
            self.chip(
                kind,
                &STATUSES,
                &status.id,
                [some(held.turns, "turn"), some(held.uses, "use"), cure],
            );
        }
        for (wait, turns) in creature.waits() {
            if let Wait::Immunity(status) = wait {
                let name = format!("no {}", self.name(&STATUSES, &rules.statuses[status].id));
                self.card
                    .chips
                    .push(Chip(ChipKind::Immunity, name, count(turns, "turn")));
            }
        }
    }

    fn abilities(&mut self) {
        let Self {
            creature, rules, ..
        } = *self;
        for ability in creature.abilities(rules) {
            let wait = some(creature.waits_for(Wait::Cooldown(ability)), "turn")
                .map(|turns| format!("in {turns}"));
            let kind = if wait.is_some() {
                ChipKind::Cooldown
            } else {
                ChipKind::Ability
            };
            self.chip(kind, &ABILITIES, &rules.abilities[ability].id, [wait]);
        }
    }

    fn items(&mut self, bag: &[Stack]) {
        let Self {
            creature, rules, ..
        } = *self;
        let worn = rules
            .slots
            .iter()
            .zip(&creature.gear)
            .filter_map(|(slot, worn)| Some((Some(slot), worn.as_ref()?)));
        for (slot, stack) in worn.chain(bag.iter().map(|stack| (None, stack))) {
            let item = &rules.items[stack.item];
            let left = |what, lost: u32, all: u32| {
                (all > 0).then(|| format!("{what} {}/{all}", all.saturating_sub(lost)))
            };
            let details = [
                slot.map(|slot| self.name(&SLOTS, &slot.id)),
                (stack.count > 1).then(|| format!("×{}", stack.count)),
                left("durability", stack.wear, item.durability),
                left("ammo", stack.spent, item.ammo),
            ];
            self.chip(
                if slot.is_some() {
                    ChipKind::Gear
                } else {
                    ChipKind::Bag
                },
                &ITEMS,
                &item.id,
                details,
            );
        }
    }
}

fn some(number: u32, noun: &str) -> Option<String> {
    (number > 0).then(|| count(number, noun))
}
