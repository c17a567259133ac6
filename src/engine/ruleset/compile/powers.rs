//! Statuses, abilities and limbs.

use crate::engine::ruleset::check::{Cells, amount};
use crate::engine::ruleset::powers::*;
use crate::engine::ruleset::{EffectKind, MOST, Stat, schema};

pub(super) fn status(row: Cells<'_>) -> Status {
    let blocks = row.choices("blocks");
    let cure = row.each("cure", |entry| {
        match *entry.split([' ', ':']).collect::<Vec<_>>() {
            [gauge, needs, progress] => Ok(Cure {
                gauge: row.check.find(&schema::GAUGES, gauge)?,
                needs: amount(needs, 0..=MOST as u32)?,
                progress: amount(progress.trim_end_matches('%'), 1..=100)?,
            }),
            _ => Err((
                format!("`{entry}` is not a cure"),
                "write a gauge and two numbers, as in `immunity 50 25`".to_owned(),
            )),
        }
    });
    Status {
        id: row.id(),
        kind: row.choices("kind").pop().unwrap_or(StatusKind::Plain),
        turns: row.amount("turns"),
        blocks,
        immunity: row.amount("immunity"),
        cooldown: row.amount("cooldown"),
        absorbs: row.amount("absorbs"),
        holds: row.gauge_amounts("holds"),
        barred: row.tags("barred"),
        weight: row.amount("weight").into(),
        chance: row.number("chance"),
        random_chance: row.number(if row.text("random_chance").is_some() {
            "random_chance"
        } else {
            "chance"
        }),
        spread: row.amount("spread"),
        cure: cure.first().copied(),
        uses: row.amount("uses"),
        lends: row.link("lends", &schema::ITEMS),
        grows: row.link("grows", &schema::LIMBS),
        perks: row.perks(),
    }
}

pub(super) fn ability(row: Cells<'_>) -> Ability {
    let aim = row
        .require("target")
        .choices("target")
        .pop()
        .unwrap_or(Aim::Foe);
    let effects = row.require("effects").effects("effects");
    if aim != Aim::Fallen
        && effects
            .iter()
            .any(|effect| matches!(effect.deed, EffectKind::Revive(_)))
    {
        row.refuse(
            "target",
            (
                "only the fallen can be revived".to_owned(),
                "write `fallen`".to_owned(),
            ),
        );
    }
    let (min, max) = row.range();
    Ability {
        id: row.id(),
        aim,
        ep: row.amount("ep"),
        costs: row.gauge_amounts("costs"),
        min_range: min as u32,
        max_range: max as u32,
        cooldown: row.amount("cooldown"),
        ammo: row.number("ammo") == 1,
        effects,
    }
}

pub(super) fn limb(row: Cells<'_>) -> Limb {
    row.check.modified.borrow_mut().insert(Stat::MAX_HP.index());
    Limb {
        id: row.id(),
        hp: row.amount("hp"),
        armor: row.number("armor"),
        weight: row.amount("weight").into(),
        trauma: row.link("trauma", &schema::STATUSES),
        perks: row.perks(),
    }
}
