//! The file `rules`: the ruleset's figures, in the form of `state`. Loot tables stay the designer's secret.

use crate::engine::ruleset::{
    Ability, Area, Damage, Destination, Effect, EffectKind, Id, Item, Perks, Rules, SlotBase,
    Status, StatusKind, Trigger, When,
};

pub(in crate::engine::game) fn rules(rules: &Rules, out: &mut Vec<u8>) {
    settings(rules, out);
    items(rules, out);
    places(rules, out);
    creatures(rules, out);
    statuses(rules, out);
    abilities(rules, out);
}

fn settings(rules: &Rules, out: &mut Vec<u8>) {
    for verb in &rules.commands {
        record!(out, "command", verb.word());
    }
    record!(out, "setting", "calls", rules.calls);
    record!(out, "setting", "bag", rules.bag);
    record!(out, "setting", "sell_percent", rules.sell_percent);
    record!(out, "setting", "summons", rules.summons);
    record!(out, "setting", "melee_range", rules.melee_range);
    record!(out, "setting", "defeat_percent", rules.defeat_percent);
    if rules.has_scoreboard() {
        record!(out, "setting", "goal", rules.goal);
        record!(out, "setting", "respawn", rules.respawn);
        record!(out, "setting", "sight", rules.sight);
        rules
            .places
            .iter()
            .for_each(|figure| record!(out, "places", *figure.id(rules)));
    }
    if let Some(closing) = rules.closing {
        record!(
            out,
            "closing",
            closing.start,
            closing.end,
            rules.traps[closing.trap].id
        );
    }
    for (_, stat) in rules
        .stats
        .refs()
        .filter(|(which, stat)| !stat.is_dormant(*which))
    {
        record!(out, "stat", stat.id, stat.base, stat.min, stat.max);
        for &(feeder, each) in &stat.fed_by {
            record!(out, "gives", rules.stats[feeder].id, stat.id, each);
        }
        for &(gauge, when_empty) in &stat.tired_by {
            record!(out, "tires", rules.gauges[gauge].id, stat.id, when_empty);
        }
    }
    for gauge in rules.gauges.iter() {
        record!(out, "gauge", gauge.id, gauge.on_hurt);
        for threshold in &gauge.thresholds {
            let side = if threshold.over { "over" } else { "under" };
            record!(
                out,
                "threshold",
                gauge.id,
                side,
                threshold.mark,
                rules.statuses[threshold.status].id
            );
        }
    }
}

fn items(rules: &Rules, out: &mut Vec<u8>) {
    for slot in rules.slots.iter() {
        let host = slot.host.map(|host| match host {
            SlotBase::Slot(slot) => &rules.slots[slot].id,
            SlotBase::Limb(limb) => &rules.limbs[limb].id,
        });
        slot.holds
            .iter()
            .for_each(|kind| record!(out, "slot", slot.id, kind, host));
        slot.guards
            .iter()
            .for_each(|&limb| record!(out, "guards", slot.id, rules.limbs[limb].id));
    }
    for item in rules.items.iter() {
        let (min, max, kind) = damage(item.damage, rules);
        let (cap, covers) = (
            Some(item.stack).filter(|&cap| cap < u32::MAX),
            item.covers.map(|slot| &rules.slots[slot].id),
        );
        let Item {
            id,
            price,
            rank,
            durability,
            ammo,
            ..
        } = item;
        record!(
            out, "item", id, item.kind, price, rank, cap, min, max, kind, durability, ammo, covers
        );
        item.ammo_item
            .iter()
            .for_each(|&ammo| record!(out, "ammo_item", id, rules.items[ammo].id));
        item.adds
            .iter()
            .for_each(|&(gauge, amount)| record!(out, "adds", id, rules.gauges[gauge].id, amount));
        effects("item", id, "on_use", &item.on_use, rules, out);
        effects("item", id, "on_equip", &item.on_equip, rules, out);
        perks("item", &item.perks, rules, out);
    }
}

fn places(rules: &Rules, out: &mut Vec<u8>) {
    for trap in rules.traps.iter() {
        record!(out, "trap", trap.id, trap.lethal);
        effects("trap", &trap.id, "on_enter", &trap.effects, rules, out);
    }
    for terrain in rules.terrain.iter() {
        record!(out, "terrain", terrain.id, terrain.refill);
        effects(
            "terrain",
            &terrain.id,
            "on_enter",
            &terrain.on_enter,
            rules,
            out,
        );
        effects(
            "terrain",
            &terrain.id,
            "on_turn",
            &terrain.on_turn,
            rules,
            out,
        );
        perks("terrain", &terrain.perks, rules, out);
    }
    for chest in rules.chests.iter() {
        record!(out, "chest", chest.id, chest.level, chest.refill);
    }
    for shop in rules.shops.iter() {
        shop.sells
            .iter()
            .for_each(|&item| record!(out, "sells", shop.id, rules.items[item].id));
    }
}

fn creatures(rules: &Rules, out: &mut Vec<u8>) {
    for template in rules.templates.iter() {
        record!(
            out,
            "template",
            template.id,
            template.level,
            template.xp,
            template.sight,
            template.is_class
        );
        perks("template", &template.perks, rules, out);
    }
    for part in rules.parts.iter() {
        perks("part", &part.perks, rules, out);
    }
    for limb in rules.limbs.iter() {
        record!(
            out,
            "limb",
            limb.id,
            limb.hp,
            limb.armor,
            limb.trauma.map(|status| &rules.statuses[status].id)
        );
        perks("limb", &limb.perks, rules, out);
    }
    for (level, number) in rules.levels.iter().zip(1_u32..) {
        record!(out, "level", number, level.xp);
    }
}

fn statuses(rules: &Rules, out: &mut Vec<u8>) {
    for status in rules.statuses.iter() {
        let Status {
            id,
            turns,
            immunity,
            cooldown,
            absorbs,
            uses,
            ..
        } = status;
        let (lends, grows) = (
            status.lends.map(|item| &rules.items[item].id),
            status.grows.map(|limb| &rules.limbs[limb].id),
        );
        record!(
            out,
            "status",
            id,
            turns,
            status.kind.as_ref(),
            immunity,
            cooldown,
            absorbs,
            uses,
            lends,
            grows
        );
        status
            .blocks
            .iter()
            .for_each(|block| record!(out, "blocks", id, block.as_ref()));
        status
            .holds
            .iter()
            .for_each(|&(gauge, amount)| record!(out, "holds", id, rules.gauges[gauge].id, amount));
        rules
            .tag_names(status.barred)
            .for_each(|tag| record!(out, "barred", id, tag));
        if let Some(cure) = status.cure {
            record!(
                out,
                "cure",
                id,
                rules.gauges[cure.gauge].id,
                cure.needs,
                cure.progress
            );
        }
        if status.kind == StatusKind::Disease {
            record!(
                out,
                "disease",
                id,
                status.chance,
                status.spread,
                status.random_chance
            );
        }
        perks("status", &status.perks, rules, out);
    }
}

fn abilities(rules: &Rules, out: &mut Vec<u8>) {
    for ability in rules.abilities.iter() {
        let Ability {
            id,
            ep,
            min_range,
            max_range,
            cooldown,
            ammo,
            ..
        } = ability;
        record!(
            out,
            "ability",
            id,
            ability.aim.as_ref(),
            ep,
            min_range,
            max_range,
            cooldown,
            ammo
        );
        ability
            .costs
            .iter()
            .for_each(|&(gauge, amount)| record!(out, "cost", id, rules.gauges[gauge].id, amount));
        effects("ability", id, "on_cast", &ability.effects, rules, out);
    }
}

fn damage(damage: Option<Damage>, rules: &Rules) -> (u32, u32, Option<&Id>) {
    damage.map_or((0, 0, None), |damage| {
        (
            damage.min,
            damage.max,
            damage.kind.map(|kind| &rules.damage_types[kind].id),
        )
    })
}

fn perks(table: &str, perks: &Perks, rules: &Rules, out: &mut Vec<u8>) {
    for modifier in &perks.modifiers {
        let (condition, tag) = match modifier.when {
            When::Always => (None, None),
            When::Against(tag) => (Some("vs"), rules.tag_names(tag).next()),
            When::Bearing(tag) => (Some("if"), rules.tag_names(tag).next()),
        };
        let stat = &rules.stats[modifier.stat].id;
        record!(
            out,
            "modifier",
            table,
            perks.id,
            stat,
            modifier.extra,
            modifier.percent,
            condition,
            tag
        );
    }
    rules
        .tag_names(perks.tags)
        .for_each(|tag| record!(out, "tag", table, perks.id, tag));
    perks
        .abilities
        .iter()
        .for_each(|&ability| record!(out, "grants", table, perks.id, rules.abilities[ability].id));
    for trigger in Trigger::ALL {
        effects(
            table,
            &perks.id,
            trigger.column(),
            perks.on(trigger),
            rules,
            out,
        );
    }
}

fn effects(
    table: &str,
    id: &Id,
    moment: &str,
    effects: &[Effect],
    rules: &Rules,
    out: &mut Vec<u8>,
) {
    for effect in effects {
        let word;
        let (deed, least, most, what) = match effect.deed {
            EffectKind::Grant(asset, by) => {
                word = Id::new(asset.as_ref());
                (
                    if by > 0 { "gain" } else { "lose" },
                    by.unsigned_abs(),
                    by.unsigned_abs(),
                    Some(&word),
                )
            }
            EffectKind::Teleport(Destination::Spawn) => ("teleport", 0, 0, None),
            EffectKind::Teleport(Destination::Next(pad)) => {
                ("teleport", 0, 0, Some(&rules.terrain[pad].id))
            }
            EffectKind::Teleport(Destination::Within(cells)) => ("teleport", 1, cells, None),
            EffectKind::Reset(ability) => (
                "reset",
                0,
                0,
                ability.map(|ability| &rules.abilities[ability].id),
            ),
            EffectKind::Kill => ("kill", 0, 0, None),
            EffectKind::Harm(harm) => {
                let (min, max, kind) = damage(Some(harm), rules);
                ("harm", min, max, kind)
            }
            EffectKind::Heal(hp) => ("heal", hp, hp, None),
            EffectKind::Shift(gauge, by) => {
                let amount = by.unsigned_abs();
                (
                    if by > 0 { "gain" } else { "lose" },
                    amount,
                    amount,
                    Some(&rules.gauges[gauge].id),
                )
            }
            EffectKind::Apply(status, turns) => {
                let turns = turns.unwrap_or(rules.statuses[status].turns);
                ("apply", turns, turns, Some(&rules.statuses[status].id))
            }
            EffectKind::Push(cells) => ("push", cells, cells, None),
            EffectKind::Reload => ("reload", 0, 0, None),
            EffectKind::Repair(wear) => ("repair", wear, wear, None),
            EffectKind::Strike(percent) => ("strike", percent, percent, None),
            EffectKind::Summon(template) => ("summon", 0, 0, Some(&rules.templates[template].id)),
            EffectKind::Revive(percent) => ("revive", percent, percent, None),
            EffectKind::Cure(status) => ("cure", 0, 0, Some(&rules.statuses[status].id)),
        };
        let on = if effect.on_self { "self" } else { "target" };
        record!(
            out,
            "effect",
            table,
            id,
            moment,
            effect.chance,
            on,
            deed,
            what,
            least,
            most
        );
        if let Some(Area {
            radius,
            spares_middle,
        }) = effect.area
        {
            out.pop();
            record!(
                out,
                "",
                if spares_middle { "around" } else { "area" },
                radius
            );
        }
    }
}
