//! What a ruleset's things do, for the viewer's tooltips and legend.

use serde::Serialize;

use crate::engine::ruleset::schema::{ABILITIES, CREATURES, ITEMS, PARTS, STATUSES, Table};
use crate::engine::ruleset::{Describer, Item, Ref, Rules, Stat, Template, When};
use crate::support::text::printable;

/// One thing of a ruleset. The page reads it as an array: its table, its name, and what it does.
#[derive(Serialize)]
pub(super) struct GlossaryEntry(&'static str, String, String);

/// An entry for each thing of the ruleset of which there is something to say.
pub(super) fn glossary(describer: Describer<'_>) -> Vec<GlossaryEntry> {
    let Describer { rules, names } = describer;
    let mut rows: Vec<(&Table, &str, String)> = Vec::new();
    for item in rules.items.iter() {
        rows.push((&ITEMS, &item.id, describer.item(item)));
    }
    for status in rules.statuses.iter() {
        rows.push((&STATUSES, &status.id, describer.status(status)));
    }
    for ability in rules.abilities.iter() {
        rows.push((&ABILITIES, &ability.id, describer.ability(ability)));
    }
    for part in rules.parts.iter() {
        rows.push((&PARTS, &part.perks.id, describer.perks(&part.perks)));
    }
    for template in rules.templates.iter() {
        rows.push((
            &CREATURES,
            &template.id,
            describe_creature(describer, template),
        ));
    }

    let mut entries = Vec::new();
    for (table, id, about) in rows {
        let name = printable(names.of(table, id)).into_owned();
        let about = printable(&about).into_owned();
        if !about.is_empty() {
            entries.push(GlossaryEntry(table.name, name, about));
        }
    }
    entries
}

/// Says what a kind of creature is like. Its HP and EP are given whole: the rules keep them as differences from the usual
/// ones, which would tell a reader little.
fn describe_creature(describer: Describer<'_>, template: &Template) -> String {
    let mut perks = template.perks.clone();
    let mut words = Vec::new();
    for (stat, unit) in [(Stat::MAX_HP, "HP"), (Stat::EP, "EP")] {
        let flat = perks.modifiers.extract_if(.., |modifier| {
            modifier.stat == stat && modifier.percent == 0 && modifier.when == When::Always
        });
        let extra = flat
            .map(|modifier| modifier.extra)
            .reduce(i32::saturating_add);
        if let Some(extra) = extra {
            let total = describer.rules.stats[stat].base.saturating_add(extra);
            words.push(format!("{total} {unit}"));
        }
    }
    if let Some(damage) = template.damage {
        words.push(format!("deals {}–{} damage", damage.min, damage.max));
    }
    let rest = describer.perks(&perks);
    if !rest.is_empty() {
        words.push(rest);
    }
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
