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
    let terms = Scene::terms(&classic(), "#7 9 3#", 1);
    let duel = Scene::on(&MatchSpec {
        order: None,
        ..terms.with_players(2)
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

#[test]
fn the_seed_shuffles_the_turn_order_once() {
    let two_rounds = |seed| {
        let mut scene = Scene::on(&MatchSpec {
            order: None,
            ..Scene::terms(&classic(), "#1 2 3#", seed)
        });
        let turns: Vec<u32> = (0..6)
            .map(|_| (scene.actor(), scene.play("PASS")).0)
            .collect();
        assert_eq!(turns[..3], turns[3..]);
        turns
    };
    assert_eq!(two_rounds(5), two_rounds(5));
    assert_eq!((0..60).map(two_rounds).collect::<BTreeSet<_>>().len(), 6);
}

#[test]
fn a_round_gives_each_living_player_one_turn() {
    let mut scene = Scene::new("#1 2! 3#");
    scene.play("PASS; MOVE E 1; PASS");
    assert_eq!((scene.game.round(), scene.actor()), (2, 1));
    assert_eq!(scene.play("PASS").actor(), 3);
}

#[test]
fn the_match_ends_at_once_when_one_player_is_left() {
    let mut duel = Scene::new("#12#");
    assert!(!duel.play("9x ATTACK E").is_over());
    assert!(duel.play("ATTACK E").is_over());
    assert_eq!((duel.game.round(), duel.ep()), (1, 1));
}

#[test]
fn the_match_ends_after_round_100() {
    let mut duel = Scene::new("#12#");
    assert!(!duel.play("199x PASS").is_over());
    assert!(duel.play("PASS").is_over());
    assert_eq!(duel.game.round(), 100);
}

#[test]
fn a_player_at_full_health_has_10_hp_and_11_ep() {
    let duel = Scene::new("#12#");
    assert_eq!((duel.hp(1), duel.hp(2), duel.ep()), (10, 10, 11));
}

#[test]
fn a_wounded_player_heals_1_and_has_10_ep() {
    let mut duel = Scene::new("#12#");
    duel.play("2x ATTACK E; PASS");
    assert_eq!((duel.hp(2), duel.ep()), (9, 10));
    duel.until(2);
    assert_eq!((duel.hp(2), duel.ep()), (10, 10));
    assert_eq!(duel.until(2).ep(), 11);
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
    assert_eq!((duel.play("10x MOVE W 1").actor(), duel.ep()), (1, 11));
    assert_eq!(duel.play("MOVE W 1").actor(), 2);
}

#[test]
fn a_turn_ends_when_the_player_dies() {
    assert_eq!(Scene::new("#!1 2 3#").play("MOVE W 1").actor(), 2);
}

#[test]
fn moving_costs_1_ep_for_each_cell() {
    let mut duel = Scene::new("#1    2#");
    duel.play("MOVE E 3");
    assert_eq!((duel.row().as_str(), duel.ep()), ("#   1 2#", 8));
}

#[test]
fn north_is_up() {
    let mut duel = Scene::new("#   #/# 1 #/#  2#");
    assert_eq!(duel.play("MOVE N 1").row(), "# 1 #/#   #/#  2#");
    assert_eq!(duel.play("MOVE W 1; MOVE S 2").row(), "#   #/#   #/#1 2#");
}

#[test]
fn a_move_stops_before_a_wall_or_a_player_and_the_blocked_steps_are_free() {
    let mut duel = Scene::new("#  1 2#");
    assert_eq!(
        (duel.play("MOVE W 9").row().as_str(), duel.ep()),
        ("#1   2#", 9)
    );
    assert_eq!(
        (duel.play("MOVE E 9").row().as_str(), duel.ep()),
        ("#   12#", 6)
    );
    assert_eq!((duel.refused("MOVE E 1"), duel.ep()), (Refusal::Blocked, 6));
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
    assert_eq!(
        (
            duel.row().as_str(),
            duel.hp(1),
            duel.taken(1),
            duel.dealt(2)
        ),
        ("#  ! 2#", 0, 0, 0)
    );
}

#[test]
fn a_push_at_nobody_does_nothing() {
    let mut duel = Scene::new("#1 2 #");
    assert_eq!(
        (duel.refused("PUSH E 2"), duel.row().as_str(), duel.ep()),
        (Refusal::Nobody, "#1 2 #", 11)
    );
}

#[test]
fn a_push_moves_both_for_1_ep_a_cell() {
    let mut duel = Scene::new("#12    #");
    assert_eq!(
        (duel.play("PUSH E 3").row().as_str(), duel.ep()),
        ("#   12 #", 8)
    );
}

#[test]
fn a_wall_or_a_third_player_stops_a_push() {
    let (mut walled, mut crowded) = (Scene::new("#12  #"), Scene::new("#12 3 #"));
    assert_eq!(
        (walled.play("PUSH E 9").row().as_str(), walled.ep()),
        ("#  12#", 9)
    );
    assert_eq!(
        (crowded.play("PUSH E 9").row().as_str(), crowded.ep()),
        ("# 123 #", 10)
    );
    assert_eq!(
        (crowded.refused("PUSH E 1"), crowded.ep()),
        (Refusal::Blocked, 10)
    );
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
    assert_eq!((duel.dealt(1), duel.taken(2), duel.ep()), (10, 0, 9));
}

#[test]
fn a_trap_push_credits_only_the_hp_that_is_left() {
    let mut duel = Scene::new("#12!#");
    duel.play("3x ATTACK E; PUSH E 1");
    assert_eq!((duel.dealt(1), duel.taken(2)), (10, 3));
}

#[test]
fn an_attack_deals_1_damage_and_costs_1_ep_hit_or_not() {
    let mut duel = Scene::new("# 12#");
    duel.play("ATTACK E; ATTACK W; ATTACK N");
    assert_eq!(
        (duel.hp(2), duel.dealt(1), duel.taken(2), duel.ep()),
        (9, 1, 1, 8)
    );
}

#[test]
fn an_attack_reaches_only_the_next_cell() {
    assert_eq!(Scene::new("#1 2#").play("ATTACK E").hp(2), 10);
}

#[test]
fn the_dead_have_0_hp_and_leave_the_board() {
    let mut scene = Scene::new("#12 3#");
    scene.play("10x ATTACK E; MOVE E 1");
    assert_eq!((scene.row().as_str(), scene.hp(2)), ("# 1 3#", 0));
}

#[test]
fn healing_never_lowers_the_damage_taken() {
    let mut duel = Scene::new("#12#");
    duel.play("2x ATTACK E; 5x PASS");
    assert_eq!((duel.hp(2), duel.taken(2)), (10, 2));
}

#[test]
fn places_go_by_hp_then_damage_dealt_then_damage_taken() {
    let mut scene = Scene::new("#12 34#");
    scene.play("ATTACK E; PASS; PASS; 3x ATTACK E; PASS");
    // 4 is wounded; 3 dealt more than 1; 2 has healed, and took more than nobody.
    assert_eq!(scene.places(), "1:3 2:1 3:2 4:4");
    let mut scene = Scene::new("#1 23#");
    assert_eq!(scene.play("PASS; ATTACK E; PASS").places(), "1:2 2:3 3:1");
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
    let mut terms = Scene::terms(&classic(), "#12#", 1);
    terms.players[0].setup.ep_percent = Some(80);
    let mut duel = Scene::on(&terms);
    assert_eq!((duel.ep(), duel.play("PASS").ep()), (8, 11));
}

#[test]
fn the_arena_closes_from_outside_a_round_after_it_is_announced() {
    let rules = super::ruleset(
        "classic",
        &[("rules.toml", "closing_start = 3\nclosing_end = 6")],
    );
    let mut scene = Scene::under(&rules, "#1 23  #");
    assert!(scene.state("closing").is_empty());
    assert_eq!(
        scene.until(1).state("closing"),
        ["closing,1,1", "closing,6,1"]
    );
    assert_eq!(scene.row(), "#1 23  #");
    assert_eq!(scene.until(2).until(2).row(), "#! 23 !#");
    assert_eq!((scene.hp(1), scene.taken(1)), (0, 0));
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
