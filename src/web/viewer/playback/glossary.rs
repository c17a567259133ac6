//! What a ruleset's things do, for the viewer's tooltips and legend.

use serde::Serialize;

use crate::engine::ruleset::schema::{ABILITIES, CREATURES, ITEMS, PARTS, STATUSES, Table};
use crate::engine::ruleset::{Describer, Item, Ref, Rules, Stat, Template, When};
use crate::support::text::printable;

/// Its table, its name, and what it does.
#[derive(Serialize)]
pub(super) struct Gloss(&'static str, String, String);

pub(super) fn glossary(describer: Describer<'_>) -> Vec<Gloss> {
    let Describer { rules, names } = describer;
    let gloss = |table: &Table, id: &str, about: String| {
        Gloss(
            table.name,
            printable(names.of(table, id)).into_owned(),
            printable(&about).into_owned(),
        )
    };
    let items = rules
        .items
        .iter()
        .map(|item| gloss(&ITEMS, &item.id, describer.item(item)));
    let statuses = rules
        .statuses
        .iter()
        .map(|status| gloss(&STATUSES, &status.id, describer.status(status)));
    let abilities = rules
        .abilities
        .iter()
        .map(|ability| gloss(&ABILITIES, &ability.id, describer.ability(ability)));
    let parts = rules
        .parts
        .iter()
        .map(|part| gloss(&PARTS, &part.perks.id, describer.perks(&part.perks)));
    let templates = rules
        .templates
        .iter()
        .map(|row| gloss(&CREATURES, &row.id, creature(describer, row)));
    items
        .chain(statuses)
        .chain(abilities)
        .chain(parts)
        .chain(templates)
        .filter(|gloss| !gloss.2.is_empty())
        .collect()
}

/// The rules keep a creature's HP and EP as differences from the usual ones, which would tell a reader little.
fn creature(describer: Describer<'_>, template: &Template) -> String {
    let mut perks = template.perks.clone();
    let mut words = Vec::new();
    for (stat, unit) in [(Stat::MAX_HP, "HP"), (Stat::EP, "EP")] {
        let own = perks.modifiers.extract_if(.., |it| {
            it.stat == stat && it.percent == 0 && it.when == When::Always
        });
        let extra = own.map(|it| it.extra).reduce(i32::saturating_add);
        words.extend(extra.map(|extra| {
            format!(
                "{} {unit}",
                describer.rules.stats[stat].base.saturating_add(extra)
            )
        }));
    }
    words.extend(
        template
            .damage
            .map(|damage| format!("deals {}–{} damage", damage.min, damage.max)),
    );
    words.extend(Some(describer.perks(&perks)).filter(|rest| !rest.is_empty()));
    words.join("; ")
}

/// The picture that stands for an item on the floor.
pub(super) fn icon(which: Ref<Item>, rules: &Rules) -> &'static str {
    let item = &rules.items[which];
    match &*item.kind {
        _ if rules.gold == Some(which) => "gold",
        _ if item.damage.is_some() && item.ammo > 0 => "bow",
        _ if item.damage.is_some() => "weapon",
        "armor" | "armour" | "clothes" | "offhand" => "armour",
        _ if !item.slots.is_empty() => "ring",
        _ if !item.on_use.is_empty() => "potion",
        _ => "gem",
    }
}
