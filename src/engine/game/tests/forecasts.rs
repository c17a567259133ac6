//! The chance and the expected damage that `state` gives for each attack and cast.

use super::{Scene, ruleset};
use crate::engine::game::Event;
use crate::engine::ruleset::Ruleset;

/// Two players side by side, of whom the first has the one ability `spell`.
fn caster(spell: &str) -> Scene {
    let abilities = format!(
        "id | target | ep | effects | costs | min | max\nspell | foe | 1 | {spell} | 1 | 5"
    );
    let creatures = "id | abilities | limbs | class\nknight | spell | head, torso, arms, legs | 1";
    let files = [
        ("rules.toml", "constellation = 0"),
        ("abilities.txt", &abilities),
        ("creatures.txt", creatures),
    ];
    Scene::under(&ruleset("rpg", &files), "#12  #")
}

/// The chance and the expected damage in an `attack` or `cast` record.
fn forecast_in(record: &str) -> (f64, f64) {
    let fields: Vec<&str> = record.split(',').collect();
    (fields[3].parse().unwrap(), fields[4].parse().unwrap())
}

/// Asserts that `command`, played under many dice, has the chance and the damage that the record of `kind` forecasts.
#[track_caller]
fn assert_borne_out(scene: &Scene, kind: &str, command: &str) {
    const TRIES: u32 = 3000;
    let record = &scene.state(kind)[0];
    let (chance, damage) = forecast_in(record);
    let mut hits = 0;
    let mut losses = Vec::new();
    for guess in 0..TRIES {
        let mut game = scene
            .game
            .view()
            .unwrap()
            .imagine(guess.into())
            .with_events();
        game.apply(&command.parse().unwrap());
        hits += u32::from(
            !game
                .events()
                .iter()
                .any(|event| matches!(event, Event::Miss { .. })),
        );
        losses.push(f64::from(game.creature(2).unwrap().taken - scene.taken(2)));
    }
    let tries = f64::from(TRIES);
    let mean = losses.iter().sum::<f64>() / tries;
    let error = losses
        .iter()
        .map(|loss| (loss - mean).powi(2))
        .sum::<f64>()
        .sqrt()
        / tries;
    assert!(
        (f64::from(hits) / tries * 100.0 - chance).abs() < 3.0,
        "{record}, but {hits} hits"
    );
    assert!(
        (mean - damage).abs() < 4.0 * error + 0.01,
        "{record}, but {mean} damage"
    );
}

#[test]
fn state_lists_an_attack_for_each_neighbour_while_the_ep_lasts() {
    assert_eq!(
        Scene::new("#213#/# 4 #").state("attack"),
        [
            "attack,E,3,100,1.00",
            "attack,S,4,100,1.00",
            "attack,W,2,100,1.00"
        ]
    );
    assert_eq!(Scene::new("#1 2#").state("attack"), [""; 0]);
    let mut scene = Scene::under(&Ruleset::load("loot").unwrap(), "#12#");
    scene.play("2x ATTACK W");
    assert_eq!(scene.state("attack").len(), 1);
    scene.play("ATTACK W");
    assert_eq!(scene.state("attack"), [""; 0]);
}

#[test]
fn expected_damage_counts_misses_defense_and_the_last_hp() {
    let mut scene = Scene::under(&Ruleset::load("loot").unwrap(), "#12#");
    // A spear rolls 3 to 6, less a defense of 1, and lands 3 times in 4.
    scene.give(1, "spear").play("EQUIP spear");
    assert_eq!(scene.state("attack"), ["attack,E,2,75,2.63"]);
    scene.creature_mut(2).hp = 2;
    assert_eq!(scene.state("attack"), ["attack,E,2,75,1.50"]);
}

#[test]
fn a_forecast_is_borne_out_with_limbs_tiredness_shields_and_effects_by_chance() {
    let mut armed = caster("strike 130% | stamina 45");
    armed.give(1, "spear").play("EQUIP spear");
    assert_borne_out(&armed, "attack", "ATTACK E");
    assert_borne_out(&armed, "cast", "CAST spell");
    assert_borne_out(
        &caster("harm 4-30 fire, 30% harm 1-9, self harm 2 | -"),
        "cast",
        "CAST spell",
    );
    assert_borne_out(&caster("20% kill, harm 2 | -"), "cast", "CAST spell");

    let mut shielded = caster("harm 1-15, harm 1-6 | -");
    let rules = shielded.game.rules();
    let shield = rules
        .statuses
        .find(|status| &*status.id == "energy_shield")
        .unwrap();
    let held = crate::engine::game::creature::HeldStatus::new(shield, 3, rules);
    shielded.creature_mut(2).statuses.push(held);
    assert_borne_out(&shielded, "cast", "CAST spell");
}

#[test]
fn a_huge_roll_is_estimated() {
    let mut scene = caster("harm 1-1000000, harm 1-1000000, harm 1-1000000 | -");
    scene.creature_mut(2).hp = 5_000_000;
    let record = &scene.state("cast")[0];
    let (chance, damage) = forecast_in(record);
    assert!((damage / chance / 15_000.0 - 1.0).abs() < 0.001, "{record}");
}
