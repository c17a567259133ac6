//! Monsters, what they drop, and the levels that they bring.

use super::{Scene, ruleset};
use crate::engine::game::{Event, Game, MatchSpec};
use crate::engine::ruleset::{Mood, Ruleset};

/// Rules in which every blow lands for 1, and an ogre, drawn as `o`, has 4 HP and these `loot` tables.
fn rules(loot: &str) -> Ruleset {
    let settings =
        "accuracy = 100\ndefense = 0\nattack_cost = 1\nregen = 0\nunarmed = ''\ngold = 0";
    let ogre = "id|symbol|hp|xp|level|sight|loot\nogre|o|4|60|2|3|ogre";
    ruleset(
        "loot",
        &[
            ("rules.toml", settings),
            ("creatures.txt", ogre),
            ("loot.txt", loot),
        ],
    )
}

#[test]
fn a_slain_monster_gives_xp_and_drops_its_loot_where_it_falls() {
    let mut hunt = Scene::under(&rules("ogre|gold|-1|7|7\nogre|ore|1|2|2"), "#1o    2#");
    hunt.play("4x ATTACK E");
    assert_eq!(hunt.row(), "#1     2#");
    assert_eq!(hunt.pile(2), "gold*7 ore*2");
    assert_eq!(hunt.creature(1).level, 3);
    assert_eq!(hunt.state("xp"), ["xp,60"]);
    assert_eq!(hunt.hp(1), 30);
    assert_eq!(hunt.stat(1, "max_hp"), 38);
    assert_eq!(hunt.stat(1, "damage"), 1);
}

#[test]
fn a_monster_acts_after_the_players_and_sleeps_while_none_is_in_sight() {
    let mut hunt = Scene::under(&rules("ogre|none|1|0|0"), "#1    o    2#");
    hunt.play("PASS; PASS");
    assert_eq!(hunt.actor(), 1);
    hunt.play("MOVE E 2; PASS; PASS");
    assert_eq!(hunt.actor(), 10);
}

/// The ids of the monsters on a mirrored map, in turn order under this `engine` revision.
fn monster_order(engine: u32) -> Vec<u32> {
    let rows = "#1o o o o2#/#  o   o  #/#  o   o  #/#3o o o o4#";
    let spec = Scene::spec(&rules("ogre|none|1|0|0"), rows, 1);
    let game = Game::start(&MatchSpec { engine, ..spec }).unwrap();
    game.in_turn_order()
        .skip(4)
        .map(|monster| monster.id)
        .collect()
}

#[test]
fn mirrored_monsters_act_in_mirrored_order() {
    assert_eq!(
        monster_order(2),
        [10, 13, 18, 21, 11, 12, 19, 20, 14, 15, 16, 17]
    );
    assert_eq!(monster_order(1), (10..=21).collect::<Vec<_>>());
}

#[test]
fn monsters_neither_end_a_match_nor_pick_anything_up() {
    let mut hunt = Scene::under(&rules("ogre|none|1|0|0"), "#1o c 2!#");
    hunt.lay(3, "spear", 1).play("PASS; PASS; MOVE E 2; PASS");
    assert_eq!(hunt.pile(3), "spear");
    assert_eq!(hunt.state("chest"), ["chest,4,1,chest,1,-"]);
    hunt.play("PASS; MOVE E 1");
    assert!(hunt.is_over());
}

#[test]
fn a_row_can_need_a_share_of_the_damage_or_a_level() {
    let table = "ogre|ore|-1|1|1|share:50\nogre|robe|-1|1|1|source_level:2\nogre|staff|-1|1|1|source_level:3\nogre|mace|-1|1|1|level:2";
    let dropped = |commands| Scene::under(&rules(table), "#1o2#").play(commands).pile(2);
    assert_eq!(dropped("2x ATTACK E; PASS; 2x ATTACK W"), "ore robe");
    assert_eq!(dropped("3x ATTACK E; PASS; ATTACK W"), "robe");
}

#[test]
fn each_player_that_dealt_the_share_gets_the_drop_and_only_the_slayer_gets_the_rest() {
    let tables = "ogre|ore|-1|1|1|share:50\nogre|robe|-1|1|1\nogre|@prize|1|2|2\nprize|gold|-1|1|1\nprize|antidote|1|1|1|share:25";
    let spoils = |engine, commands| {
        let mut hunt = Scene::on(&MatchSpec {
            engine,
            ..Scene::spec(&rules(tables), "#1o2 3#", 1)
        });
        hunt.play(commands);
        [hunt.bag(1), hunt.bag(3), hunt.pile(2)]
    };
    let halves = "2x ATTACK E; PASS; 2x ATTACK W";
    assert_eq!(
        spoils(2, halves),
        ["ore antidote*2", "", "ore robe gold*2 antidote*2"]
    );
    assert_eq!(
        spoils(2, "ATTACK E; PASS; 3x ATTACK W"),
        ["antidote*2", "", "ore robe gold*2 antidote*2"]
    );
    assert_eq!(
        spoils(2, "3x ATTACK E; PASS; ATTACK W"),
        ["ore antidote*2", "", "robe gold*2 antidote*2"]
    );
    assert_eq!(spoils(1, halves), ["", "", "ore robe gold*2 antidote*2"]);
}

#[test]
fn a_monster_pushed_into_a_pit_rewards_the_pusher() {
    let mut hunt = Scene::under(&rules("ogre|ore|1|1|1"), "#21o!#");
    hunt.play("PUSH E 1");
    assert_eq!(hunt.bag(1), "ore");
    assert_eq!(hunt.creature(1).level, 3);
}

#[test]
fn a_simple_monster_rolls_its_action_from_a_table() {
    let mut hunt = Scene::under(
        &ruleset(
            "loot",
            &[("rules.toml", "rounds = 1000\nclosing_start = 0")],
        ),
        "#1 r 2#",
    );
    hunt.play("3000x PASS");
    let times = |mood| {
        hunt.events
            .iter()
            .filter(|event| matches!(event, Event::Mood { action, .. } if *action == mood))
            .count()
    };
    // Weights of 6, 2 and 2, give or take three standard deviations.
    for (mood, expected) in [
        (Mood::Fight, 600),
        (Mood::Wander, 200),
        (Mood::Flee, 200),
        (Mood::Rest, 0),
    ] {
        assert!(
            times(mood).abs_diff(expected) <= 47.min(expected),
            "{mood:?}: {}",
            times(mood)
        );
    }
}

#[test]
fn generated_monsters_of_one_match_are_alike_and_differ_between_matches() {
    let rules = Ruleset::load("loot").unwrap();
    let parts = |seed| {
        let scene = Scene::on(&Scene::spec(&rules, "#1 X X 2#", seed));
        assert_eq!(scene.creature(10).parts, scene.creature(11).parts);
        scene.state("part")
    };
    assert!(parts(1).len() >= 8);
    assert!((2..6).any(|seed| parts(seed) != parts(1)));
}
