//! Two-handed gear, durability, ammunition and upgrades.

use super::{Scene, rules};
use crate::engine::game::Refusal;

fn armed(settings: &str, rows: &str) -> Scene {
    let items = "id|kind|price|min|max|modifiers|covers|durability|ammo|abilities|on_equip\n\
                 sword|main|100|20|20|-|-|2|-|-|-\n\
                 pike|main|-|30|30|-|off|-|-|-|-\n\
                 gun|main|-|15|15|-|-|-|2|shoot|-\n\
                 shield|off|-|-|-|defense:4|-|2|-|-|-\n\
                 charm|trinket|-|-|-|beauty:10|-|-|-|-|-\n\
                 rune|rune|-|-|-|damage:1|-|-|-|-|gain psychosis 30\n\
                 gold|misc|-|-|-|-|-|-|-|-|-";
    let tables = [
        ("items.txt", items),
        (
            "slots.txt",
            "id|holds|on\nmain|-|-\noff|-|-\nleft|trinket|-\nright|trinket|-\nrune|-|main",
        ),
        ("gauges.txt", "id|max|start|over\npsychosis|100|0|50 mad"),
        ("statuses.txt", "id|turns|blocks\njam|1|ammo\nmad|-|-"),
        ("shops.txt", "shop|shop|$|sword"),
    ];
    let abilities = "~shoot|foe|1|strike|-|2|5|-|1\nreload|self|2|reload\nfix|self|0|repair 1\njam|foe|0|apply jam|-|1|5";
    Scene::under(&rules(settings, abilities, &tables), rows)
}

#[test]
fn a_two_handed_weapon_takes_both_hands() {
    let mut duel = armed("bag = 3", "#12#");
    duel.give(1, "sword shield pike")
        .play("EQUIP sword; EQUIP shield")
        .give(1, "charm charm");
    assert_eq!(duel.refused("EQUIP pike"), Refusal::BagFull);
    assert_eq!(duel.gear(1), "sword shield");
    duel.play("DROP charm; EQUIP pike");
    assert_eq!(duel.gear(1), "pike");
    assert_eq!(duel.bag(1), "sword charm shield");
    duel.play("EQUIP shield");
    assert_eq!(duel.gear(1), "shield");
    assert_eq!(duel.bag(1), "sword charm pike");
}

#[test]
fn gear_wears_out_with_hits_keeps_its_wear_on_the_floor_and_can_be_repaired() {
    let mut duel = armed("", "# 12#");
    duel.give(1, "sword")
        .give(2, "shield")
        .play("EQUIP sword; PASS; EQUIP shield; PASS; ATTACK E");
    duel.play("UNEQUIP main; DROP sword; MOVE W 1; MOVE E 1; EQUIP sword");
    assert_eq!(
        duel.state("gear"),
        ["gear,1,main,sword,1,-", "gear,2,off,shield,1,-"]
    );
    duel.play("CAST fix; ATTACK E");
    assert_eq!(duel.gear(1), "sword");
    assert_eq!(duel.gear(2), "");
    duel.play("2x ATTACK E");
    assert_eq!(duel.gear(1), "");
    assert_eq!(duel.taken(2), 16 + 16 + 20 + 10);
}

#[test]
fn ammunition_runs_out_and_a_reload_costs_ep() {
    let mut duel = armed("", "#1 2#");
    duel.give(1, "gun").play("EQUIP gun; 2x CAST shoot");
    assert_eq!(duel.taken(2), 30);
    assert_eq!(duel.refused("CAST shoot"), Refusal::NoAmmo);
    duel.play("MOVE E 1; ATTACK E");
    assert_eq!(duel.taken(2), 40);
    assert_eq!(duel.ep(), 45);
    duel.play("CAST reload");
    assert_eq!(duel.ep(), 43);
    duel.play("ATTACK E");
    assert_eq!(duel.taken(2), 55);
    assert_eq!(duel.state("gear"), ["gear,1,main,gun,-,1"]);
}

#[test]
fn a_jam_blocks_only_weapons_that_use_ammunition() {
    let mut duel = armed("", "#1 2#");
    duel.give(1, "gun sword")
        .play("EQUIP gun; PASS; CAST jam; PASS");
    assert_eq!(duel.refused("CAST shoot"), Refusal::NoAmmo);
    duel.play("MOVE E 1; ATTACK E; EQUIP sword; ATTACK E");
    assert_eq!(duel.taken(2), 10 + 20);
}

#[test]
fn an_upgrade_on_an_item_needs_that_item_and_on_equip_acts_each_time() {
    let mut duel = armed("", "#12#");
    duel.give(1, "rune pike").play("EQUIP rune; ATTACK E");
    assert_eq!(duel.taken(2), 10);
    assert_eq!(duel.gauge(1, "psychosis"), 30);
    duel.play("EQUIP pike; ATTACK E");
    assert_eq!(duel.taken(2), 41);
    duel.play("UNEQUIP rune; EQUIP rune");
    assert_eq!(duel.statuses(1), "mad");
}

#[test]
fn trinkets_fill_their_slots_in_turn_and_beauty_betters_prices() {
    let mut duel = armed("gold = 100", "#1$2#");
    duel.give(1, "charm charm").play("2x EQUIP charm; MOVE E 1");
    assert_eq!(duel.gear(1), "charm charm");
    duel.play("BUY sword");
    assert_eq!(duel.gold(1), 20);
    duel.play("SELL sword");
    assert_eq!(duel.gold(1), 80);
}

/// A hero who starts with the `gear`, and with 10 of 100 psychosis of its own.
fn upgraded(gear: &str) -> Scene {
    let hero = format!("id|min|max|class|gear|abilities\nhero|10|10|1|{gear}|calm,rave");
    let tables = [
        ("creatures.txt", &*hero),
        (
            "items.txt",
            "id|kind|adds|durability\nheart|chest|psychosis 30|-\neye|face|psychosis 80|1",
        ),
        ("slots.txt", "chest|chest\nface|face"),
        ("gauges.txt", "id|max|start|over\npsychosis|100|10|50 mad"),
        ("statuses.txt", "mad|mad|0"),
    ];
    let abilities = "calm|self|0|lose psychosis 25\nrave|self|0|gain psychosis 5";
    Scene::under(&rules("respawn = 1", abilities, &tables), "#!12#")
}

#[test]
fn psychosis_is_what_is_inborn_plus_the_upgrades_that_are_worn() {
    let mut duel = upgraded("heart");
    assert_eq!(duel.gauge(1, "psychosis"), 40);
    let steps = [
        "UNEQUIP chest",
        "EQUIP heart",
        "UNEQUIP chest; EQUIP heart",
        "CAST rave",
        "CAST calm",
        "UNEQUIP chest",
    ];
    assert_eq!(
        steps.map(|step| duel.play(step).gauge(1, "psychosis")),
        [10, 40, 40, 45, 30, 0]
    );
}

#[test]
fn psychosis_stops_at_its_maximum_and_follows_an_upgrade_that_breaks_or_returns() {
    let mut duel = upgraded("heart");
    duel.give(1, "eye").play("EQUIP eye");
    assert_eq!(duel.gauge(1, "psychosis"), 100);
    assert_eq!(duel.statuses(1), "mad");
    duel.play("PASS; ATTACK W");
    assert_eq!(duel.gauge(1, "psychosis"), 40);
    assert_eq!(duel.statuses(1), "");
    duel.play("PUSH W 1").until(1);
    assert_eq!(duel.gauge(1, "psychosis"), 40);
}

#[test]
fn a_reload_can_need_an_item_for_each_round() {
    let tables = [
        (
            "items.txt",
            "id|kind|min|max|ammo|ammo_item\ngun|hand|15|15|2|bullet\nbullet|misc|-|-|-|-",
        ),
        ("slots.txt", "hand|hand"),
    ];
    let mut duel = Scene::under(&rules("", "reload|self|2|reload", &tables), "#12#");
    duel.give(1, "gun bullet bullet bullet")
        .play("EQUIP gun; 2x ATTACK E; CAST reload");
    assert_eq!(duel.bag(1), "bullet");
    assert_eq!(duel.state("gear"), ["gear,1,hand,gun,-,2"]);
    duel.play("2x ATTACK E; CAST reload");
    assert_eq!(duel.bag(1), "");
    assert_eq!(duel.state("gear"), ["gear,1,hand,gun,-,1"]);
    assert!(duel.state("cast").is_empty());
    assert_eq!(duel.refused("CAST reload"), Refusal::NotInBag);
}
