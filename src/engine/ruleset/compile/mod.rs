//! Turns tidy sheets into the rules that a game reads.

mod creatures;
mod gear;
mod places;
mod powers;
mod stats;

use super::check::{Check, no_gold};
use super::powers::StatusKind;
use super::rows::{Id, Ref, Rows};
use super::sheets::Sheets;
use super::things::{Closing, Damage, Item, Template, Trigger};
use super::{Figure, Rules, figure, loot, schema};
use crate::engine::protocol::Verb;
use crate::support::text::{Error, suggest};

/// The rules, which are only fit to play if no error was added, and the effects in them that cannot act.
pub(super) fn compile(sheets: &Sheets, errors: &mut Vec<Error>) -> (Rules, Vec<Error>) {
    let mut check = Check::new(sheets, std::mem::take(errors));
    let (mut stats, damage_types) = stats::declare(&check);
    check.stats = stats.iter().map(|stat| stat.id.clone()).collect();
    check.damage_types = damage_types
        .iter()
        .map(|kind| kind.id.to_string())
        .collect();
    let check = &check;
    let gauges = check.rows(&schema::GAUGES).map(stats::gauge).collect();
    stats::feed(check, &mut stats);
    stats::tire(check, &mut stats, &gauges);
    let slots = gear::slots(check);
    let items: Rows<Item> = check
        .rows(&schema::ITEMS)
        .map(|row| gear::item(row, &slots))
        .collect();
    let statuses: Rows<_> = check.rows(&schema::STATUSES).map(powers::status).collect();
    let templates: Rows<Template> = check
        .rows(&schema::CREATURES)
        .map(|row| creatures::template(row, &stats))
        .collect();
    let setting = |key| check.number(key).unsigned_abs();
    let mut rules = Rules {
        commands: commands(check),
        rounds: setting("rounds"),
        calls: setting("calls"),
        bag: setting("bag") as usize,
        start_gold: setting("gold"),
        sell_percent: setting("sell_percent"),
        unarmed: unarmed(check, &items),
        gold: gold(check),
        closing: closing(check),
        class: named(check, "class", &schema::CREATURES),
        points: setting("points"),
        constellation: setting("constellation"),
        summons: setting("summons") as usize,
        melee_range: setting("melee_range"),
        defeat_percent: setting("defeat_percent"),
        places: figure::places(check),
        goal: setting("goal"),
        respawn: setting("respawn"),
        sight: setting("sight"),
        has_triggers: has_triggers(check),
        legend: places::legend(check),
        traps: check.rows(&schema::TRAPS).map(places::trap).collect(),
        chests: check.rows(&schema::CHESTS).map(places::chest).collect(),
        shops: check.rows(&schema::SHOPS).map(places::shop).collect(),
        terrain: check.rows(&schema::TERRAIN).map(places::terrain).collect(),
        abilities: check
            .rows(&schema::ABILITIES)
            .map(powers::ability)
            .collect(),
        limbs: check.rows(&schema::LIMBS).map(powers::limb).collect(),
        diseases: statuses
            .all()
            .filter(|&status| statuses[status].kind == StatusKind::Disease)
            .collect(),
        behaviours: check
            .groups(&schema::BEHAVIOURS)
            .iter()
            .map(|rows| creatures::behaviour(rows))
            .collect(),
        parts: check.rows(&schema::PARTS).map(creatures::part).collect(),
        personalities: check
            .rows(&schema::PERSONALITIES)
            .map(|row| creatures::personality(row, &templates))
            .collect(),
        levels: creatures::levels(check),
        loot: loot::compile(check),
        tags: check.tags.iter().map(|tag| Id::new(tag)).collect(),
        stats,
        damage_types,
        gauges,
        slots,
        items,
        statuses,
        templates,
    };
    for &stat in check.modified.borrow().iter() {
        rules.stats[Ref::new(stat)].varies = true;
    }
    figure::check_goal(check, &rules);
    if rules.gold.is_none() && rules.places.contains(&Figure::Gold) {
        check.refuse("places", no_gold());
    }
    *errors = check.errors.take();
    (rules, check.idle.take())
}

fn has_triggers<'a>(check: &'a Check<'a>) -> bool {
    let mut rows = schema::TABLES.iter().flat_map(|table| check.rows(table));
    rows.any(|row| {
        Trigger::ALL
            .iter()
            .any(|trigger| row.text(trigger.column()).is_some())
    })
}

fn commands(check: &Check<'_>) -> Vec<Verb> {
    let mut verbs = vec![Verb::Pass];
    for word in check.words("commands") {
        let unknown = || {
            (
                format!("unknown command `{word}`"),
                suggest(&word, Verb::ALL.map(Verb::word)),
            )
        };
        match Verb::parse(&word) {
            Some(verb) => verbs.push(verb),
            None => check.refuse("commands", unknown()),
        }
    }
    verbs.sort();
    verbs.dedup();
    verbs
}

/// The row of `table` that the setting `key` names, if it names one.
fn named<T>(check: &Check<'_>, key: &str, table: &schema::Table) -> Option<Ref<T>> {
    check
        .find(table, &check.words(key).pop()?)
        .map_err(|mistake| check.refuse(key, mistake))
        .ok()
}

fn unarmed(check: &Check<'_>, items: &Rows<Item>) -> Damage {
    let item = named(check, "unarmed", &schema::ITEMS);
    item.and_then(|item| items[item].damage).unwrap_or(Damage {
        min: 1,
        max: 1,
        kind: None,
    })
}

fn gold<'a>(check: &'a Check<'a>) -> Option<Ref<Item>> {
    let gold = check.find(&schema::ITEMS, "gold").ok();
    match check.rows(&schema::SHOPS).next() {
        Some(shop) if gold.is_none() => shop.refuse("id", no_gold()),
        None if gold.is_none() && check.number("gold") > 0 => check.refuse("gold", no_gold()),
        _ => {}
    }
    gold
}

fn closing(check: &Check<'_>) -> Option<Closing> {
    let (start, end) = (
        check.number("closing_start") as u32,
        check.number("closing_end") as u32,
    );
    if start == 0 {
        return None;
    }
    if start < 2 || end <= start {
        let help = "start in round 2 or later, so that it can be announced, and set `closing_end` above that";
        check.refuse(
            "closing_start",
            (
                format!("the arena cannot close from round {start} to {end}"),
                help.to_owned(),
            ),
        );
    }
    Some(Closing {
        start,
        end,
        trap: named(check, "closing_trap", &schema::TRAPS)?,
    })
}
