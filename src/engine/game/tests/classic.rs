//! The classic rules: turns, moving, pushing, attacking and places.

use std::collections::BTreeSet;

use super::Scene;
use crate::engine::game::{Game, MatchSpec, Refusal};
use crate::engine::map::Map;
use crate::engine::ruleset::Ruleset;

fn classic() -> Ruleset {
    Ruleset::load("classic").unwrap()
}

#[test]
fn a_match_takes_two_to_nine_players() {
    let map = Map::parse("nine", "###########\n#123456789#\n###########", &classic()).unwrap();
    let starts = |players| Game::new(&map, &classic(), players, 1).is_ok();
    assert_eq!([1, 2, 9, 10].map(starts), [false, true, true, false]);
}

#[test]
fn players_take_the_spawn_digits_in_rising_order_and_unused_spawns_are_floor() {
    let spec = Scene::spec(&classic(), "#7 9 3#", 1);
    let duel = Scene::on(&MatchSpec {
        order: None,
        ..spec.with_players(2)
    });
    assert_eq!(duel.row(), "#7   3#");
    assert_eq!(
        duel.game
            .creatures()
            .iter()
            .map(|player| player.id)
            .collect::<Vec<_>>(),
        [3, 7]
    );
}

/// The ids of those who act in the first two rounds of three players. Both rounds must have the same order.
fn two_rounds(seed: u64) -> Vec<u32> {
    let mut scene = Scene::on(&MatchSpec {
        order: None,
        ..Scene::spec(&classic(), "#1 2 3#", seed)
    });
    let mut turns = Vec::new();
    for _ in 0..6 {
        turns.push(scene.actor());
        scene.play("PASS");
    }
    assert_eq!(turns[..3], turns[3..]);
    turns
}

#[test]
fn the_seed_shuffles_the_turn_order_once() {
    assert_eq!(two_rounds(5), two_rounds(5));
    assert_eq!((0..60).map(two_rounds).collect::<BTreeSet<_>>().len(), 6);
}

#[test]
fn a_round_gives_each_living_player_one_turn() {
    let mut scene = Scene::new("#1 2! 3#");
    scene.play("PASS; MOVE E 1; PASS");
    assert_eq!(scene.game.round(), 2);
    assert_eq!(scene.actor(), 1);
    scene.play("PASS");
    assert_eq!(scene.actor(), 3);
}

#[test]
fn the_match_ends_at_once_when_one_player_is_left() {
    let mut duel = Scene::new("#12#");
    duel.play("9x ATTACK E");
    assert!(!duel.is_over());
    duel.play("ATTACK E");
    assert!(duel.is_over());
    assert_eq!(duel.game.round(), 1);
    assert_eq!(duel.ep(), 1);
}

#[test]
fn the_match_ends_after_round_100() {
    let mut duel = Scene::new("#12#");
    duel.play("199x PASS");
    assert!(!duel.is_over());
    duel.play("PASS");
    assert!(duel.is_over());
    assert_eq!(duel.game.round(), 100);
}

#[test]
fn a_player_at_full_health_has_10_hp_and_11_ep() {
    let duel = Scene::new("#12#");
    assert_eq!(duel.hp(1), 10);
    assert_eq!(duel.hp(2), 10);
    assert_eq!(duel.ep(), 11);
}

#[test]
fn a_wounded_player_heals_1_and_has_10_ep() {
    let mut duel = Scene::new("#12#");
    duel.play("2x ATTACK E; PASS");
    assert_eq!(duel.hp(2), 9);
    assert_eq!(duel.ep(), 10);
    duel.until(2);
    assert_eq!(duel.hp(2), 10);
    assert_eq!(duel.ep(), 10);
    duel.until(2);
    assert_eq!(duel.ep(), 11);
}

#[test]
fn unspent_ep_is_lost() {
    assert_eq!(Scene::new("#12#").play("PASS; PASS").ep(), 11);
}

#[test]
fn a_turn_ends_when_the_ep_is_spent() {
    assert_eq!(Scene::new("#1           2#").play("MOVE E 11").actor(), 2);
}

#[test]
fn a_turn_ends_after_11_calls() {
    let mut duel = Scene::new("#1 2#");
    duel.play("10x MOVE W 1");
    assert_eq!(duel.actor(), 1);
    assert_eq!(duel.ep(), 11);
    duel.play("MOVE W 1");
    assert_eq!(duel.actor(), 2);
}

#[test]
fn a_turn_ends_when_the_player_dies() {
    assert_eq!(Scene::new("#!1 2 3#").play("MOVE W 1").actor(), 2);
}

#[test]
fn moving_costs_1_ep_for_each_cell() {
    let mut duel = Scene::new("#1    2#");
    duel.play("MOVE E 3");
    assert_eq!(duel.row(), "#   1 2#");
    assert_eq!(duel.ep(), 8);
}

#[test]
fn north_is_up() {
    let mut duel = Scene::new("#   #/# 1 #/#  2#");
    duel.play("MOVE N 1");
    assert_eq!(duel.row(), "# 1 #/#   #/#  2#");
    duel.play("MOVE W 1; MOVE S 2");
    assert_eq!(duel.row(), "#   #/#   #/#1 2#");
}

#[test]
fn a_move_stops_before_a_wall_or_a_player_and_the_blocked_steps_are_free() {
    let mut duel = Scene::new("#  1 2#");
    duel.play("MOVE W 9");
    assert_eq!(duel.row(), "#1   2#");
    assert_eq!(duel.ep(), 9);
    duel.play("MOVE E 9");
    assert_eq!(duel.row(), "#   12#");
    assert_eq!(duel.ep(), 6);
    assert_eq!(duel.refused("MOVE E 1"), Refusal::Blocked);
    assert_eq!(duel.ep(), 6);
}

#[test]
fn a_move_stops_when_the_ep_runs_out() {
    assert_eq!(
        Scene::new("#1            !2#")
            .play("MOVE E 99999999999999999999")
            .row(),
        "#           1 !2#"
    );
}

#[test]
fn entering_a_trap_kills_and_adds_nothing_to_the_damage_taken() {
    let mut duel = Scene::new("#1 ! 2#");
    duel.play("MOVE E 3");
    assert_eq!(duel.row(), "#  ! 2#");
    assert_eq!(duel.hp(1), 0);
    assert_eq!(duel.taken(1), 0);
    assert_eq!(duel.dealt(2), 0);
}

#[test]
fn a_push_at_nobody_does_nothing() {
    let mut duel = Scene::new("#1 2 #");
    assert_eq!(duel.refused("PUSH E 2"), Refusal::Nobody);
    assert_eq!(duel.row(), "#1 2 #");
    assert_eq!(duel.ep(), 11);
}

#[test]
fn a_push_moves_both_for_1_ep_a_cell() {
    let mut duel = Scene::new("#12    #");
    duel.play("PUSH E 3");
    assert_eq!(duel.row(), "#   12 #");
    assert_eq!(duel.ep(), 8);
}

#[test]
fn a_wall_or_a_third_player_stops_a_push() {
    let mut walled = Scene::new("#12  #");
    let mut crowded = Scene::new("#12 3 #");
    walled.play("PUSH E 9");
    assert_eq!(walled.row(), "#  12#");
    assert_eq!(walled.ep(), 9);
    crowded.play("PUSH E 9");
    assert_eq!(crowded.row(), "# 123 #");
    assert_eq!(crowded.ep(), 10);
    assert_eq!(crowded.refused("PUSH E 1"), Refusal::Blocked);
    assert_eq!(crowded.ep(), 10);
}

#[test]
fn a_push_stops_when_the_ep_runs_out() {
    assert_eq!(
        Scene::new("#12  !#").play("9x ATTACK W; PUSH E 9").row(),
        "#  12!#"
    );
}

#[test]
fn pushing_a_rival_into_a_trap_credits_its_hp() {
    let mut duel = Scene::new("#12 !#");
    duel.play("PUSH E 5");
    assert_eq!(duel.row(), "#  1!#");
    assert_eq!(duel.dealt(1), 10);
    assert_eq!(duel.taken(2), 0);
    assert_eq!(duel.ep(), 9);
}

#[test]
fn a_trap_push_credits_only_the_hp_that_is_left() {
    let mut duel = Scene::new("#12!#");
    duel.play("3x ATTACK E; PUSH E 1");
    assert_eq!(duel.dealt(1), 10);
    assert_eq!(duel.taken(2), 3);
}

#[test]
fn an_attack_deals_1_damage_and_costs_1_ep_hit_or_not() {
    let mut duel = Scene::new("# 12#");
    duel.play("ATTACK E; ATTACK W; ATTACK N");
    assert_eq!(duel.hp(2), 9);
    assert_eq!(duel.dealt(1), 1);
    assert_eq!(duel.taken(2), 1);
    assert_eq!(duel.ep(), 8);
}

#[test]
fn an_attack_reaches_only_the_next_cell() {
    assert_eq!(Scene::new("#1 2#").play("ATTACK E").hp(2), 10);
}

#[test]
fn the_dead_have_0_hp_and_leave_the_board() {
    let mut scene = Scene::new("#12 3#");
    scene.play("10x ATTACK E; MOVE E 1");
    assert_eq!(scene.row(), "# 1 3#");
    assert_eq!(scene.hp(2), 0);
}

#[test]
fn healing_never_lowers_the_damage_taken() {
    let mut duel = Scene::new("#12#");
    duel.play("2x ATTACK E; 5x PASS");
    assert_eq!(duel.hp(2), 10);
    assert_eq!(duel.taken(2), 2);
}

#[test]
fn places_go_by_hp_then_damage_dealt_then_damage_taken() {
    let mut scene = Scene::new("#12 34#");
    scene.play("ATTACK E; PASS; PASS; 3x ATTACK E; PASS");
    // 4 is wounded; 3 dealt more than 1; 2 has healed, and took more than nobody.
    assert_eq!(scene.places(), "1:3 2:1 3:2 4:4");
    let mut scene = Scene::new("#1 23#");
    scene.play("PASS; ATTACK E; PASS");
    assert_eq!(scene.places(), "1:2 2:3 3:1");
}

#[test]
fn the_dead_are_placed_like_the_living_and_equals_share_a_place_by_id() {
    let mut scene = Scene::new("#!1 !2 !34#");
    scene.play("MOVE W 1; MOVE W 1; PASS; ATTACK W; PASS; PASS; PASS");
    assert_eq!(scene.places(), "1:4 2:3 3:1 3:2");
    assert_eq!(
        Scene::new("#!4 3 21#")
            .play("ATTACK W; PASS; PASS; PASS; MOVE W 1")
            .places(),
        "1:1 2:2 3:3 4:4"
    );
    assert_eq!(
        Scene::new("#1 2 3 4!#").play("3x PASS; MOVE E 1").places(),
        "1:1 1:2 1:3 4:4"
    );
}

#[test]
fn the_further_commands_do_nothing_under_the_classic_rules() {
    assert_eq!(
        Scene::new("#12#").refused("USE potion_heal"),
        Refusal::NotAllowed
    );
}

#[test]
fn a_handicap_takes_its_share_of_each_turn() {
    let mut spec = Scene::spec(&classic(), "#12#", 1);
    spec.players[0].setup.ep_percent = Some(80);
    let mut duel = Scene::on(&spec);
    assert_eq!(duel.ep(), 8);
    duel.play("PASS");
    assert_eq!(duel.ep(), 11);
}

#[test]
fn the_arena_closes_from_outside_a_round_after_it_is_announced() {
    let rules = super::ruleset(
        "classic",
        &[("rules.toml", "closing_start = 3\nclosing_end = 6")],
    );
    let mut scene = Scene::under(&rules, "#1 23  #");
    assert!(scene.state("closing").is_empty());
    scene.until(1);
    assert_eq!(scene.state("closing"), ["closing,1,1", "closing,6,1"]);
    assert_eq!(scene.row(), "#1 23  #");
    scene.until(2).until(2);
    assert_eq!(scene.row(), "#! 23 !#");
    assert_eq!(scene.hp(1), 0);
    assert_eq!(scene.taken(1), 0);
}

#[test]
fn sudden_death_leaves_one_of_four_idle_players() {
    let rules = Ruleset::load("sudden-death").unwrap();
    let mut game = Game::new(&Map::load("plaza", &rules).unwrap(), &rules, 4, 3).unwrap();
    while game.view().is_some() {
        game.apply(&crate::Command::pass());
    }
    assert_eq!(
        game.standings()
            .iter()
            .map(|standing| standing.hp)
            .collect::<Vec<_>>(),
        [10, 0, 0, 0]
    );
}
