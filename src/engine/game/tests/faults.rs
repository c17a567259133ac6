use super::Scene;
use crate::engine::protocol::Fault;

fn fault(scene: &mut Scene, fault: Fault, times: u32) {
    (0..times).for_each(|_| scene.game.fault(fault));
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
    assert_eq!(
        (duel.actor(), duel.ep(), duel.state("calls")),
        (1, 11, vec!["calls,1".to_owned()])
    );
    fault(&mut duel, Fault::Invalid, 1);
    assert_eq!((duel.actor(), duel.game.standings()[0].faults), (2, 11));
}

#[test]
fn a_timeout_ends_the_turn_and_the_third_forfeits() {
    let mut scene = Scene::new("#1 2 3#");
    for _ in 0..2 {
        fault(&mut scene, Fault::Timeout, 1);
        assert_eq!((scene.actor(), scene.hp(1)), (2, 10));
        scene.play("5x PASS");
    }
    fault(&mut scene, Fault::Timeout, 1);
    assert_eq!(
        (scene.row().as_str(), scene.hp(1), forfeits(&scene)),
        ("#  2 3#", 0, vec![1])
    );
}

#[test]
fn five_turns_in_a_row_without_a_valid_command_forfeit() {
    let mut duel = Scene::new("#12#");
    let silent_turns = |duel: &mut Scene, turns| {
        for _ in 0..turns {
            fault(duel, Fault::Crash, 11);
            duel.play("PASS");
        }
    };
    silent_turns(&mut duel, 4);
    duel.play("MOVE W 1; PASS; PASS");
    silent_turns(&mut duel, 4);
    assert!(!duel.is_over());
    fault(&mut duel, Fault::Invalid, 11);
    assert_eq!((duel.is_over(), forfeits(&duel)), (true, vec![1]));
}

#[test]
fn all_who_forfeit_share_the_last_place_whatever_they_dealt() {
    let mut scene = Scene::new("#12 3! 4 5#");
    scene.play("5x ATTACK E");
    scene.game.overtime(None);
    scene.game.overtime(None);
    scene.play("MOVE E 1");
    assert_eq!(scene.places(), "1:4 1:5 3:3 4:1 4:2");
}
