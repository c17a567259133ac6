//! What a map's symbols stand for.

use crate::engine::ruleset::check::{Cells, Check};
use crate::engine::ruleset::{
    ChestKind, EffectKind, Feature, Hoard, Ref, Shop, Stat, Terrain, Trap, Trigger, schema,
};

pub(super) fn legend<'a>(check: &'a Check<'a>) -> Vec<(u8, Feature)> {
    type OfRow = fn(usize) -> Feature;
    let placed: [(_, OfRow); 5] = [
        (&schema::TRAPS, |index| Feature::Trap(Ref::new(index))),
        (&schema::CHESTS, |index| Feature::Chest(Ref::new(index))),
        (&schema::SHOPS, |index| Feature::Shop(Ref::new(index))),
        (&schema::CREATURES, |index| {
            Feature::Monster(Ref::new(index))
        }),
        (&schema::TERRAIN, |index| Feature::Terrain(Ref::new(index))),
    ];
    let mut legend: Vec<(u8, Feature)> = Vec::new();
    for (table, feature) in placed {
        for (index, row) in check.rows(table).enumerate() {
            row.each("symbol", |symbol| {
                if legend
                    .iter()
                    .any(|&(taken, _)| [taken] == symbol.as_bytes())
                {
                    return Err((
                        format!("the symbol `{symbol}` is taken"),
                        "choose another".to_owned(),
                    ));
                }
                legend.push((symbol.as_bytes()[0], feature(index)));
                Ok(())
            });
        }
    }
    legend
}

pub(super) fn trap(row: Cells<'_>) -> Trap {
    let effects = row.require("effects").effects("effects");
    let lethal = effects.iter().any(|effect| {
        effect.deed == EffectKind::Kill
            && effect.chance == 100
            && !effect.area.is_some_and(|area| area.spares_middle)
    });
    Trap {
        id: row.id(),
        effects,
        lethal,
    }
}

pub(super) fn hoard(row: Cells<'_>, rolls: u32) -> Option<Hoard> {
    row.link("loot", &schema::LOOT)
        .map(|table| Hoard { table, rolls })
}

pub(super) fn chest(row: Cells<'_>) -> ChestKind {
    let hoard = hoard(*row.require("loot"), row.amount("rolls"));
    ChestKind {
        id: row.id(),
        hoard,
        refill: row.amount("refill"),
        level: row.amount("level"),
    }
}

pub(super) fn shop(row: Cells<'_>) -> Shop {
    let sells = row.each("sells", |item| match item {
        "gold" => Err((
            "gold cannot be bought".to_owned(),
            "remove it from the list".to_owned(),
        )),
        _ => row.check.find(&schema::ITEMS, item),
    });
    Shop {
        id: row.id(),
        sells,
    }
}

pub(super) fn terrain(row: Cells<'_>) -> Terrain {
    let mut perks = row.perks();
    // Unlike other triggers, this one can be resisted.
    let on_turn = std::mem::take(&mut perks.effects[Trigger::Turn as usize]);
    let resist = row
        .check
        .stat(&format!("resist_{}", row.id()))
        .unwrap_or(Stat::LUCK);
    Terrain {
        id: row.id(),
        resist,
        on_enter: row.effects("on_enter"),
        on_turn,
        refill: row.amount("refill"),
        perks,
    }
}
