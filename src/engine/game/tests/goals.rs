//! The settings `places`, `goal` and `respawn`.

use super::{Scene, ruleset};
use crate::engine::protocol::Fault;

/// A scene in which a turn on a `+` gains 2 `crown` and loses 1 `breath`.
fn hill(settings: &str, rows: &str) -> Scene {
    let files = [
        ("rules.toml", settings),
        ("gauges.txt", "id|max|start\ncrown|100|0\nbreath|9|100"),
        (
            "terrain.txt",
            "id|symbol|on_turn\nhill|+|gain crown 2, lose breath 1",
        ),
    ];
    Scene::under(&ruleset("classic", &files), rows)
}

#[test]
fn the_first_to_the_goal_ends_the_match_and_wins_whatever_its_hp() {
    let mut scene = hill("places = ['crown', 'hp']\ngoal = 4", "#1+2#");
    scene.play("MOVE E 1; PASS; 5x ATTACK W; PASS; PASS");
    assert_eq!(
        scene.state("score"),
        [
            "score,1,crown,2",
            "score,1,hp,6",
            "score,2,crown,0",
            "score,2,hp,10"
        ]
    );
    scene.play("PASS");
    assert!(scene.is_over());
    assert_eq!(scene.places(), "1:1 2:2");
    assert_eq!(scene.game.round(), 3);
    assert_eq!(
        scene.game.standings()[0].figures,
        [("crown".to_owned(), 4), ("hp".to_owned(), 7)]
    );
}

#[test]
fn kills_count_rivals_and_survival_counts_whole_rounds() {
    let cases = [
        ("['kills']", "1:1 1:3 3:2 3:4", [1, 1, 0, 0]),
        ("['survived']", "1:1 1:3 3:4 4:2", [3, 3, 1, 0]),
    ];
    for (setting, places, figures) in cases {
        let mut scene = hill(&format!("places = {setting}\nrounds = 3"), "#!21 34!#");
        scene.play("PUSH W 1; PASS; PASS; PASS; PASS; PUSH E 1; PASS; PASS; PASS");
        assert!(scene.is_over());
        assert_eq!(scene.places(), places);
        let standings = scene.game.standings();
        let first_figures: Vec<u32> = standings
            .iter()
            .map(|standing| standing.figures[0].1)
            .collect();
        assert_eq!(first_figures, figures);
    }
}

#[test]
fn a_fallen_player_misses_its_rounds_and_returns_whole_beside_a_spawn_that_is_taken() {
    let mut scene = hill("places = ['crown']\nrespawn = 2", "# 12+!#");
    scene.play("PASS; MOVE E 1; PASS; PASS; MOVE E 1");
    assert_eq!(scene.state("player")[1], "player,2,1,3,1,5");
    scene.play("MOVE E 1; PASS; PASS");
    assert_eq!(scene.game.round(), 5);
    assert_eq!(scene.actor(), 1);
    assert_eq!(scene.row(), "#  1 !#");
    scene.play("PASS");
    assert_eq!(scene.actor(), 2);
    assert_eq!(scene.hp(2), 10);
    assert_eq!(scene.ep(), 11);
    assert_eq!(scene.row(), "# 21 !#");
    assert_eq!(scene.gauge(2, "crown"), 2);
    assert_eq!(scene.gauge(2, "breath"), 9);
}

#[test]
fn one_that_returns_keeps_its_gear_and_leaves_its_bag_and_gold() {
    let mut scene = Scene::under(
        &ruleset("loot", &[("rules.toml", "respawn = 1")]),
        "#1 2 !#",
    );
    scene
        .give(2, "spear potion_heal")
        .give_gold(2, 7)
        .play("PASS; EQUIP spear; MOVE E 2")
        .until(2);
    assert_eq!(scene.gear(2), "spear");
    assert_eq!(scene.bag(2), "");
    assert_eq!(scene.gold(2), 0);
    assert_eq!(scene.pile(4), "potion_heal gold*7");
}

#[test]
fn a_match_with_respawning_outlasts_the_fall_of_all_but_not_a_forfeit() {
    let mut scene = hill("respawn = 3", "#!12!#");
    scene.play("MOVE W 1; MOVE E 1");
    assert_eq!(scene.actor(), 1);
    assert_eq!(scene.game.round(), 5);
    for _ in 0..3 {
        scene.game.fault(Fault::Timeout);
        scene.game.apply(&crate::Command::pass());
    }
    assert!(scene.is_over());
    assert_eq!(scene.places(), "1:2 2:1");
}
