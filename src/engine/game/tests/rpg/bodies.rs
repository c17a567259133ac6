//! Limbs and traumas.

use super::{Scene, rules};
use crate::engine::game::Event;
use crate::engine::game::limbs::LimbState;

/// A duel of heroes whose limbs have 100 HP in all. Nearly every blow lands on the arm while it is whole.
fn body(settings: &str, abilities: &str, more: &[(&str, &str)]) -> Scene {
    let tables = [
        (
            "creatures.txt",
            "id|min|max|class|limbs|abilities\nhero|10|10|1|arm,head,chest|aid",
        ),
        (
            "limbs.txt",
            "id|hp|armor|weight|trauma|modifiers\narm|16|2|10000|sprain|luck:1\nhead|24|-|1|-|-\nchest|60|-|1|-|-\ntail|10|-|1|-|-",
        ),
        (
            "statuses.txt",
            "id|turns|modifiers|grows\nsprain|-|damage:-1|-\ntailed|1|-|tail\ngiant|-|max_hp:x2|-",
        ),
    ];
    Scene::under(
        &rules(settings, abilities, &[&tables, more].concat()),
        "#12#",
    )
}

/// The HP of each limb of the creature `id`.
fn limbs(scene: &Scene, id: u32) -> Vec<u32> {
    scene.creature(id).limbs.iter().map(LimbState::hp).collect()
}

#[test]
fn a_creature_with_limbs_is_defeated_on_losing_80_percent_and_stats_shows_what_is_left() {
    let mut duel = body("", "aid|foe|0|harm 1", &[]);
    assert_eq!(duel.game.view().unwrap().stats_file(), "@,80HP\n2,80HP\n");
    for _ in 0..2 {
        duel.play("39x CAST aid").until(1);
    }
    duel.play("CAST aid");
    assert_eq!(duel.hp(2), 1);
    assert_eq!(limbs(&duel, 2).iter().sum::<u32>(), 21);
    duel.play("CAST aid");
    assert!(duel.is_over());
}

#[test]
fn a_limb_has_its_own_hp_and_armor_and_gives_its_trauma_when_destroyed() {
    let mut duel = body("", "aid|self|0|heal 1", &[]);
    assert_eq!(limbs(duel.play("ATTACK E"), 2), [8, 24, 60]);
    assert_eq!(duel.statuses(2), "");
    assert_eq!(duel.stat(2, "luck"), 1);
    assert_eq!(limbs(duel.play("ATTACK E"), 2), [0, 24, 60]);
    assert_eq!(duel.statuses(2), "sprain");
    assert_eq!(duel.stat(2, "luck"), 0);
    duel.play("ATTACK E");
    assert_eq!(duel.hp(2), 80 - 8 - 8 - 10);
}

#[test]
fn trauma_comes_by_chance_and_heals_by_chance_once_the_limb_is_whole() {
    let mut duel = body(
        "trauma_chance = 100\ntrauma_healing = 100",
        "aid|self|0|heal 1",
        &[],
    );
    duel.play("ATTACK E");
    assert_eq!(duel.statuses(2), "sprain");
    duel.play("PASS");
    assert_eq!(duel.statuses(2), "");
    duel.play("PASS; ATTACK E; PASS");
    assert_eq!(duel.statuses(2), "sprain");
    duel.play("CAST aid").until(2);
    assert_eq!(duel.statuses(2), "");
}

#[test]
fn healing_is_spread_over_the_wounded_limbs() {
    let mut duel = body("", "aid|self|0|harm 30, heal 12", &[]);
    assert_eq!(limbs(duel.play("CAST aid"), 1), [10, 18, 54]);
    assert_eq!(duel.hp(1), 62);
}

#[test]
fn limbs_grow_in_step_with_the_maximum_and_one_may_be_granted_for_some_turns() {
    assert_eq!(
        limbs(body("", "aid|self|0|apply giant", &[]).play("CAST aid"), 1),
        [32, 48, 120]
    );
    let mut duel = body("", "aid|self|0|apply tailed", &[]);
    assert_eq!(limbs(duel.play("CAST aid"), 1), [16, 24, 60, 10]);
    assert_eq!(duel.hp(1), 88);
    assert_eq!(limbs(duel.until(1).until(1), 1), [16, 24, 60]);
    assert_eq!(duel.hp(1), 80);
}

#[test]
fn an_upgrade_on_a_limb_works_only_while_the_limb_is_whole() {
    let tables = [
        ("slots.txt", "id|on\ngraft|arm"),
        ("items.txt", "sinew|sinew|graft|0|plenty:7"),
    ];
    let mut duel = body("", "aid|self|0|heal 1", &tables);
    duel.give(1, "sinew").play("EQUIP sinew; PASS; ATTACK W");
    assert_eq!(duel.stat(1, "plenty"), 107);
    duel.play("ATTACK W");
    assert_eq!(duel.stat(1, "plenty"), 100);
}

#[test]
fn a_blow_is_broken_down_by_source() {
    let items = "id|kind|min|max|modifiers\naxe|hand|20|20|might:2,damage_out:x1.5\nmail|hand|-|-|defense:3";
    let mut duel = body(
        "",
        "aid|self|0|heal 1",
        &[
            ("slots.txt", "hand|hand"),
            ("items.txt", items),
            ("stats.txt", "might|might|0|damage:2"),
        ],
    );
    duel.give(1, "mail")
        .give(2, "axe")
        .play("EQUIP mail; PASS; EQUIP axe; ATTACK W");
    let hit = duel
        .game
        .events()
        .iter()
        .find(|event| matches!(event, Event::Hit { .. }))
        .unwrap();
    let sources = serde_json::json!([
        ["axe", 20],
        ["might", 4],
        ["mail", -3],
        ["limb_armor", -2],
        ["damage_out", 9]
    ]);
    assert_eq!(&serde_json::to_value(hit).unwrap()["sources"], &sources);
    assert_eq!(duel.taken(1), 28);
}
