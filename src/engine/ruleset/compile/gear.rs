//! Slots and items.

use crate::engine::ruleset::check::{Cells, Check};
use crate::engine::ruleset::{Id, Item, Ref, Rows, Slot, SlotBase, schema};
use crate::support::text::suggest;

const MAX_SLOTS: usize = 64;

pub(super) fn slots<'a>(check: &'a Check<'a>) -> Rows<Slot> {
    let mut slots: Rows<Slot> = check.rows(&schema::SLOTS).enumerate().map(slot).collect();
    // A slot guards what the slots under it do. They may sit on each other in a ring.
    for which in slots.all().take(MAX_SLOTS) {
        let under = |slot: &&Slot| match slot.host? {
            SlotBase::Slot(host) => Some(&slots[host]),
            SlotBase::Limb(_) => None,
        };
        let guards = std::iter::successors(Some(&slots[which]), under)
            .take(MAX_SLOTS)
            .find_map(|slot| slot.guards);
        slots[which].guards = guards;
    }
    slots
}

fn slot((index, row): (usize, Cells<'_>)) -> Slot {
    if index == MAX_SLOTS {
        row.refuse(
            "id",
            (
                format!("this is over the limit of {MAX_SLOTS} slots"),
                "use fewer".to_owned(),
            ),
        );
    }
    let holds = row.each("holds", |kind| match Id::is_valid(kind) {
        true => Ok(Id::new(kind)),
        false => Err((
            format!("`{kind}` is not a kind of item"),
            "use a-z, 0-9 and _".to_owned(),
        )),
    });
    let host = row.each("on", |id| {
        let limb = row.check.find(&schema::LIMBS, id).map(SlotBase::Limb);
        limb.or_else(|_| row.check.find(&schema::SLOTS, id).map(SlotBase::Slot))
    });
    let host = host.first().copied();
    let limb_under = if let Some(SlotBase::Limb(limb)) = host {
        Some(limb)
    } else {
        None
    };
    let guards = row.link("guards", &schema::LIMBS).or(limb_under);
    Slot {
        id: row.id(),
        holds: if holds.is_empty() {
            vec![row.id()]
        } else {
            holds
        },
        host,
        guards,
    }
}

pub(super) fn item(row: Cells<'_>, slots: &Rows<Slot>) -> Item {
    const STACKING: [&str; 2] = ["potion", "misc"];
    let kind = Id::new(row.require("kind").text("kind").unwrap_or("misc"));
    let stacks = STACKING.contains(&&*kind);
    let taking = slots
        .refs()
        .take(MAX_SLOTS)
        .filter(|(_, slot)| !stacks && slot.holds.contains(&kind));
    let taking: Vec<Ref<Slot>> = taking.map(|(slot, _)| slot).collect();
    if !stacks && taking.is_empty() {
        let known = slots
            .iter()
            .flat_map(|slot| &slot.holds)
            .map(|kind| &**kind)
            .chain(STACKING);
        row.refuse(
            "kind",
            (
                format!("no slot holds the kind `{kind}`"),
                suggest(&kind, known),
            ),
        );
    }
    if &*row.id() == "none" {
        row.refuse(
            "id",
            (
                "`none` means no item in loot tables".to_owned(),
                "choose another id".to_owned(),
            ),
        );
    }
    if row.text("ammo_item").is_some() && row.amount("ammo") == 0 {
        row.refuse(
            "ammo_item",
            (
                "it holds no ammunition".to_owned(),
                "give it `ammo`".to_owned(),
            ),
        );
    }
    if row.text("ammo_item") == Some("gold") {
        row.refuse(
            "ammo_item",
            (
                "gold is not kept in the bag".to_owned(),
                "name another item".to_owned(),
            ),
        );
    }
    if row.text("adds").is_some() && stacks {
        row.refuse(
            "adds",
            (
                format!("a `{kind}` is never worn"),
                "write `gain` in `on_use` instead".to_owned(),
            ),
        );
    }
    let cap = [row.amount("stack"), row.check.number("stack") as u32]
        .into_iter()
        .find(|&cap| cap > 0);
    Item {
        id: row.id(),
        kind,
        price: row.amount("price"),
        rank: row.amount("rank"),
        level: row.amount("level"),
        stack: if stacks { cap.unwrap_or(u32::MAX) } else { 1 },
        slots: taking,
        damage: row.damage(),
        on_use: row.effects("on_use"),
        on_equip: row.effects("on_equip"),
        covers: row.link("covers", &schema::SLOTS),
        durability: row.amount("durability"),
        ammo: row.amount("ammo"),
        ammo_item: row.link("ammo_item", &schema::ITEMS),
        adds: row.gauge_amounts("adds"),
        perks: row.perks(),
    }
}
