//! Templates, what generates and steers them, and the levels of players.

use super::places::hoard;
use crate::engine::ruleset::check::{Cells, Check};
use crate::engine::ruleset::things::*;
use crate::engine::ruleset::{Id, Modifier, Rows, Stat, When, schema};

const MAX_LIMBS: usize = 32;

pub(super) fn template(row: Cells<'_>, stats: &Rows<Stat>) -> Template {
    let mut perks = row.perks();
    for (column, stat) in [("hp", Stat::MAX_HP), ("ep", Stat::EP)] {
        if row.number(column) > 0 {
            let extra = row.number(column) - stats[stat].base;
            perks.modifiers.push(Modifier {
                stat,
                extra,
                percent: 0,
                when: When::Always,
            });
            row.check.modified.borrow_mut().insert(stat.index());
        }
    }
    if row.number("power") > 0 && row.check.rows(&schema::PARTS).next().is_none() {
        row.refuse(
            "power",
            (
                "there are no parts to generate it from".into(),
                "add a table `parts`".into(),
            ),
        );
    }
    let limbs = row.links("limbs", &schema::LIMBS);
    if limbs.len() > MAX_LIMBS {
        row.refuse(
            "limbs",
            (
                format!("this is over the limit of {MAX_LIMBS} limbs"),
                "use fewer".to_owned(),
            ),
        );
    }
    if !limbs.is_empty() && row.number("hp") > 0 {
        row.refuse(
            "hp",
            (
                "its limbs decide its HP".to_owned(),
                "write - here, or add a `max_hp` modifier".to_owned(),
            ),
        );
    }
    Template {
        limbs,
        gear: row.links("gear", &schema::ITEMS),
        is_class: row.number("class") == 1,
        id: row.id(),
        damage: row.damage(),
        level: row.amount("level"),
        xp: row.amount("xp"),
        hoard: hoard(row, row.amount("rolls")),
        sight: row.amount("sight"),
        personality: row.link("personality", &schema::PERSONALITIES),
        behaviour: row.link("behaviour", &schema::BEHAVIOURS),
        power: row.number("power"),
        perks,
    }
}

pub(super) fn behaviour(rows: &[Cells<'_>]) -> Behaviour {
    let mood = |row: &Cells<'_>| {
        row.require("action")
            .choices("action")
            .pop()
            .unwrap_or(Mood::Rest)
    };
    Behaviour {
        moods: rows.iter().map(mood).collect(),
        weights: rows.iter().map(|row| row.amount("weight").into()).collect(),
    }
}

pub(super) fn part(row: Cells<'_>) -> Part {
    Part {
        kind: row
            .require("kind")
            .choices("kind")
            .pop()
            .unwrap_or(PartKind::Buff),
        power: row.number("power"),
        weight: row.amount("weight").into(),
        hoard: hoard(row, 1),
        excludes: row.links("excludes", &schema::PARTS),
        perks: row.perks(),
    }
}

pub(super) fn levels<'a>(check: &'a Check<'a>) -> Vec<Level> {
    let mut rows: Vec<Cells<'_>> = check.rows(&schema::LEVELS).collect();
    rows.sort_by_key(|row| row.number("level"));
    rows.dedup_by_key(|row| row.number("level"));
    let mut levels: Vec<Level> = Vec::new();
    for (row, expected) in rows.into_iter().zip(1..) {
        let xp = row.amount("xp");
        if row.number("level") != expected {
            row.refuse(
                "level",
                (
                    format!("level {expected} is missing"),
                    "number the levels 1, 2, 3 and so on".into(),
                ),
            );
            break;
        }
        if levels.last().map_or(xp > 0, |below| xp <= below.xp) {
            let help = "start at 0 XP, and rise from there".to_owned();
            row.refuse("xp", (format!("level {expected} is out of order"), help));
        }
        let mut perks = levels.last().map_or_else(
            || Perks {
                id: Id::new("level"),
                ..Perks::default()
            },
            |below| below.perks.clone(),
        );
        for gain in row.perks().modifiers {
            match perks
                .modifiers
                .iter_mut()
                .find(|held| (held.stat, held.when) == (gain.stat, gain.when))
            {
                Some(held) => {
                    held.extra = held.extra.saturating_add(gain.extra);
                    held.percent = held.percent.saturating_add(gain.percent);
                }
                None => perks.modifiers.push(gain),
            }
        }
        levels.push(Level { xp, perks });
    }
    levels
}

pub(super) fn personality(row: Cells<'_>, templates: &Rows<Template>) -> Personality {
    if ["idle", "random", "champion"].contains(&&*row.id()) {
        row.refuse(
            "id",
            (
                format!("there is a built-in bot `{}` already", row.id()),
                "choose another id".to_owned(),
            ),
        );
    }
    let weights = Weights::from_columns(Weights::COLUMNS.map(|column| row.number(column)));
    let class = row.link("class", &schema::CREATURES);
    if class.is_some_and(|class| !templates[class].is_class) {
        row.refuse(
            "class",
            (
                "that creature is no class".to_owned(),
                "give it a 1 in its column `class`".to_owned(),
            ),
        );
    }
    Personality {
        id: row.id(),
        class,
        weights,
    }
}
