//! Areas, teleports, throws, and gains.

use std::collections::BTreeSet;

use super::{Scene, ruleset};
use crate::engine::game::{Event, MatchSpec};
use crate::engine::ruleset::Ruleset;

/// The loot rules with a trap, drawn as `=`, that has these `effects`.
fn with_trap(effects: &str) -> Ruleset {
    ruleset(
        "loot",
        &[(
            "traps.txt",
            &format!("id|symbol|effects\nspring|=|{effects}"),
        )],
    )
}

/// A scene in which player 1 carries a `flask` that has these `effects`. A `=` in `rows` is a teleport pad.
fn with_potion(effects: &str, rows: &str) -> Scene {
    let files = [
        (
            "items.txt",
            &*format!("id|kind|on_use\nflask|potion|{effects}"),
        ),
        ("terrain.txt", "id|symbol|on_enter\npad|=|teleport pad"),
    ];
    let mut scene = Scene::under(&ruleset("loot", &files), rows);
    scene.give(1, "flask");
    scene
}

#[test]
fn a_trap_throws_onward_and_credits_the_pusher() {
    let rules = with_trap("push 3");
    assert_eq!(
        Scene::under(&rules, "#1 =     2#").play("MOVE E 5").row(),
        "#  !  1  2#"
    );
    let mut scene = Scene::under(&rules, "#! =21 3#");
    scene.play("PUSH W 1");
    assert_eq!(scene.row(), "#! !1  3#");
    assert_eq!(scene.hp(2), 0);
    assert!(scene.dealt(1) > 0);
    let old = MatchSpec {
        engine: 1,
        ..Scene::spec(&rules, "#1 =     2#", 1)
    };
    assert_eq!(Scene::on(&old).play("MOVE E 5").row(), "#  1     2#");
}

#[test]
fn traps_that_throw_each_other_s_victims_back_come_to_rest() {
    let mut scene = Scene::under(
        &with_trap("push 9, around 9 push 9"),
        "#=1 2= 3=#/#=4  =  =#",
    );
    scene.play("PUSH W 1; MOVE W 1; PASS; MOVE E 1");
    let is_knock = |event: &Event| matches!(event, Event::Knock { .. });
    assert!(scene.events.iter().any(is_knock));
    assert!(scene.events.len() < 2000);
}

#[test]
fn an_area_reaches_all_in_sight_and_around_spares_the_middle() {
    assert_eq!(damage_taken("area 2 harm 3"), [3, 3, 0, 0]);
    assert_eq!(damage_taken("around 4 harm 3"), [0, 3, 3, 0]);
    assert_eq!(
        with_potion("around 1 push 2", "#  213   #")
            .play("USE flask")
            .row(),
        "#2  1  3 #"
    );
}

#[test]
fn pads_send_to_the_next_free_one_and_stop_there() {
    let mut scene = with_potion("teleport spawn", "#1= 2= =#");
    scene.play("MOVE E 1");
    assert_eq!(scene.row(), "#   21  #");
    scene.play("MOVE E 2");
    assert_eq!(scene.row(), "# 1 2   #");
    scene.play("USE flask");
    assert_eq!(scene.row(), "#1  2   #");
    let rules = ruleset(
        "loot",
        &[("items.txt", "id|kind|on_use\nflask|potion|teleport 2")],
    );
    let mut ends = BTreeSet::new();
    for seed in 0..40 {
        let mut scene = Scene::on(&Scene::spec(&rules, "# !12  #", seed));
        scene.give(1, "flask").play("USE flask");
        ends.insert(scene.row());
    }
    assert_eq!(Vec::from_iter(ends), ["# ! 21 #"]);
}

#[test]
fn gold_xp_and_ep_are_gained_and_lost_and_ep_waits_for_its_turn() {
    let mut scene = with_potion(
        "gain gold 9, lose gold 99, gain gold 4, gain xp 500, gain ep 5, around 2 lose ep 3",
        "#1 2#",
    );
    let ep = scene.ep();
    let next = scene.creature(2).next_turn_ep(scene.game.rules());
    scene.play("USE flask");
    assert_eq!(scene.ep(), ep + 5 - scene.stat(1, "use_cost") as u32);
    assert_eq!(scene.gold(1), 4);
    assert!(scene.creature(1).level > 1);
    scene.until(2);
    assert_eq!(scene.ep(), next - 3);
    scene.until(1).until(2);
    assert_eq!(scene.ep(), next);
    let mut scene = with_potion("around 2 lose ep 99", "#1 2#");
    scene.play("USE flask; PASS");
    assert_eq!(scene.actor(), 1);
    assert_eq!(scene.game.round(), 2);
}

#[test]
fn a_reset_ends_a_cooldown() {
    let files = [
        ("rules.toml", "commands = ['cast']\nclass = 'hero'"),
        ("creatures.txt", "id|class|abilities\nhero|1|zap, rest"),
        (
            "abilities.txt",
            "id|target|ep|effects|cooldown\nzap|foe|1|harm 1|5\nrest|self|1|reset zap|5",
        ),
    ];
    let mut scene = Scene::under(&ruleset("classic", &files), "#12#");
    scene.play("CAST zap; CAST zap; CAST rest; CAST zap; CAST rest; CAST zap");
    assert_eq!(scene.hp(2), 8);
}

/// The damage that each of four players takes when player 1 drinks a potion with this `effect`.
fn damage_taken(effect: &str) -> [u32; 4] {
    let mut scene = with_potion(effect, "#4#1 2 3#/#       #");
    scene.play("USE flask");
    [1, 2, 3, 4].map(|id| scene.taken(id))
}
