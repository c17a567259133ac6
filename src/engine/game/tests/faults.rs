//! Bad calls, and the forfeits that they lead to.

use super::Scene;
use crate::engine::protocol::Fault;

fn fault(scene: &mut Scene, fault: Fault, times: u32) {
    for _ in 0..times {
        scene.game.fault(fault);
    }
}

fn forfeits(scene: &Scene) -> Vec<u32> {
    scene
        .game
        .standings()
        .iter()
        .filter(|standing| standing.forfeit)
        .map(|standing| standing.id)
        .collect()
}

#[test]
fn an_invalid_call_or_a_crash_spends_the_call_and_no_ep() {
    let mut duel = Scene::new("#12#");
    fault(&mut duel, Fault::Invalid, 5);
    fault(&mut duel, Fault::Crash, 5);
    assert_eq!(duel.actor(), 1);
    assert_eq!(duel.ep(), 11);
    assert_eq!(duel.state("calls"), ["calls,1"]);
    fault(&mut duel, Fault::Invalid, 1);
    assert_eq!(duel.actor(), 2);
    assert_eq!(duel.game.standings()[0].faults, 11);
}

#[test]
fn a_timeout_ends_the_turn_and_the_third_forfeits() {
    let mut scene = Scene::new("#1 2 3#");
    for _ in 0..2 {
        fault(&mut scene, Fault::Timeout, 1);
        assert_eq!(scene.actor(), 2);
        assert_eq!(scene.hp(1), 10);
        scene.play("5x PASS");
    }
    fault(&mut scene, Fault::Timeout, 1);
    assert_eq!(scene.row(), "#  2 3#");
    assert_eq!(scene.hp(1), 0);
    assert_eq!(forfeits(&scene), [1]);
}

/// Player 1 crashes through this many whole turns, while player 2 passes.
fn silent_turns(duel: &mut Scene, turns: u32) {
    for _ in 0..turns {
        fault(duel, Fault::Crash, 11);
        duel.play("PASS");
    }
}

#[test]
fn five_turns_in_a_row_without_a_valid_command_forfeit() {
    let mut duel = Scene::new("#12#");

    silent_turns(&mut duel, 4);
    duel.play("MOVE W 1; PASS; PASS");
    silent_turns(&mut duel, 4);
    assert!(!duel.is_over());
    fault(&mut duel, Fault::Invalid, 11);
    assert!(duel.is_over());
    assert_eq!(forfeits(&duel), [1]);
}

#[test]
fn all_who_forfeit_share_the_last_place_whatever_they_dealt() {
    let mut scene = Scene::new("#12 3! 4 5#");
    scene.play("5x ATTACK E");
    scene.game.forfeit_for_overtime(None);
    scene.game.forfeit_for_overtime(None);
    scene.play("MOVE E 1");
    assert_eq!(scene.places(), "1:4 1:5 3:3 4:1 4:2");
}
