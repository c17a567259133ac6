//! Modifiers, statuses and gauges.

use std::collections::BTreeSet;

use super::{Scene, rules, scene};
use crate::engine::game::{Event, Refusal};

#[test]
fn multipliers_add_up_rather_than_multiply_and_damage_has_a_floor() {
    let statuses = "id|modifiers\na|damage_out:x0.5\nb|damage_out:x1.55\nc|damage_out:x1.25\nd|damage_out:x0.1,healing:x0\ne|healing:x0.5,damage:10";
    let cases = [
        ("apply a, apply b", [105, 100, 10]),
        ("apply c, apply a", [75, 100, 7]),
        ("apply a, apply d, apply e", [20, 0, 4]),
    ];
    for (effects, [damage_out, healing, taken]) in cases {
        let ability = format!("buff|self|0|{effects}");
        let mut duel = scene(&ability, &[("statuses.txt", statuses)], "#12#");
        duel.play("CAST buff; ATTACK E");
        assert_eq!(duel.stat(1, "damage_out"), damage_out, "{effects}");
        assert_eq!(duel.stat(1, "healing"), healing, "{effects}");
        assert_eq!(duel.taken(2), taken as u32, "{effects}");
    }
}

#[test]
fn a_value_is_the_base_plus_extras_times_the_multipliers() {
    let mut duel = scene(
        "buff|self|0|apply a",
        &[("statuses.txt", "id|modifiers\na|ep:10,ep:x1.5,ep:-4")],
        "#12#",
    );
    duel.play("CAST buff").until(1);
    assert_eq!(duel.ep(), 84);
}

#[test]
fn a_modifier_may_hold_only_against_a_tag_or_only_for_one() {
    let statuses = "id|modifiers|tags\nbane|damage:5 vs undead,defense:3 if undead|-\nrot|-|undead";
    let mut duel = scene(
        "bane|self|0|apply bane\nrot|self|0|apply rot",
        &[("statuses.txt", statuses)],
        "#12#",
    );
    duel.play("CAST bane; ATTACK E");
    assert_eq!(duel.taken(2), 10);
    duel.play("PASS; CAST rot; ATTACK W; PASS; ATTACK E");
    assert_eq!(duel.taken(2), 25);
    assert_eq!(duel.taken(1), 10);
    duel.play("CAST rot; PASS; ATTACK W");
    assert_eq!(duel.taken(1), 17);
}

#[test]
fn resists_lessen_damage_of_their_type() {
    let tables = [("statuses.txt", "id|modifiers\nward|resist_fire:50")];
    let rules = rules(
        "damage_types = ['fire', 'frost']",
        "ward|self|0|apply ward\nburn|foe|0|harm 9 fire, harm 9 frost",
        &tables,
    );
    assert_eq!(
        Scene::under(&rules, "#12#")
            .play("CAST ward; PASS; CAST burn")
            .taken(1),
        4 + 9
    );
}

#[test]
fn a_status_acts_in_each_of_its_turns_and_the_giver_is_credited() {
    let mut duel = scene(
        "curse|foe|1|apply rot",
        &[("statuses.txt", "id|turns|on_turn\nrot|3|harm 2")],
        "#12#",
    );
    duel.play("CAST curse; 12x PASS");
    assert_eq!(duel.taken(2), 6);
    assert_eq!(duel.dealt(1), 6);
    assert_eq!(duel.statuses(2), "");
}

#[test]
fn triggers_fire_on_a_hit_on_being_hit_and_on_defeat() {
    let statuses =
        "id|on_hit|on_hurt|on_defeat\nfangs|harm 1,self heal 4|-|-\nthorns|-|harm 7|harm 20";
    let mut scene = scene(
        "fangs|self|0|apply fangs\nthorns|self|0|apply thorns",
        &[("statuses.txt", statuses)],
        "#12 3#",
    );
    scene.play("CAST fangs; PASS; CAST thorns; PASS; PASS; 2x ATTACK E");
    assert_eq!(scene.hp(1), 100 - 7 + 4 - 7);
    assert_eq!(scene.hp(2), 78);
    scene.creature_mut(2).hp = 5;
    scene.play("ATTACK E");
    assert_eq!(scene.hp(1), 90 - 20 + 4);
    assert_eq!(scene.hp(2), 0);
}

#[test]
fn a_stun_takes_its_turns_and_then_grants_immunity_for_twice_as_many() {
    let statuses = "id|turns|blocks|immunity\nstun|2|turn|200";
    let mut duel = scene(
        "bash|foe|1|apply stun",
        &[("statuses.txt", statuses)],
        "#12#",
    );
    for _ in 0..9 {
        duel.play("CAST bash").until(1);
    }
    assert_eq!(duel.lost_turns(2), [1, 2, 7, 8]);
}

#[test]
fn a_mute_blocks_abilities_until_it_ends() {
    let statuses = "id|turns|blocks|immunity\nmute|1|abilities|200";
    let mut duel = scene(
        "hush|foe|1|apply mute",
        &[("statuses.txt", statuses)],
        "#12#",
    );
    duel.play("CAST hush; PASS");
    assert_eq!(duel.refused("CAST hush"), Refusal::Muted);
    duel.play("ATTACK W; PASS; CAST hush");
    assert_eq!(duel.state("immune"), ["immune,2,mute,2"]);
    duel.play("PASS; CAST hush");
    assert_eq!(duel.statuses(1), "mute");
}

#[test]
fn four_traits_fit_in_100_soul_and_losing_soul_removes_the_newest() {
    let statuses = "id|kind|holds\na|trait|soul 25\nb|trait|soul 25\nc|trait|soul 25\nd|trait|soul 25\ne|trait|soul 25";
    let abilities =
        "learn|self|0|apply a, apply b, apply c, apply d, apply e\nrend|foe|0|lose soul 26";
    let mut duel = scene(
        abilities,
        &[("statuses.txt", statuses), ("gauges.txt", "soul|soul|100")],
        "#12#",
    );
    duel.play("CAST learn");
    assert_eq!(duel.statuses(1), "a b c d");
    duel.play("PASS; CAST rend");
    assert_eq!(duel.statuses(1), "a b");
}

#[test]
fn a_constellation_is_a_seeded_trait_outside_the_souls_budget() {
    let tables = [
        (
            "statuses.txt",
            "id|kind|holds\na|trait|soul 25\nb|trait|soul 25\nc|trait|soul 25",
        ),
        ("gauges.txt", "soul|soul|25"),
    ];
    let rules = rules("constellation = 1", "rend|foe|0|lose soul 25", &tables);
    let mut outcomes = BTreeSet::new();
    for seed in 0..20 {
        let mut spec = Scene::spec(&rules, "#12#", seed);
        spec.players[1].setup.loadout.traits = vec!["a".to_owned()];
        let mut duel = Scene::on(&spec);
        let before = duel.statuses(2);
        duel.play("CAST rend");
        outcomes.insert(format!("{before} > {}", duel.statuses(2)));
    }
    assert_eq!(Vec::from_iter(outcomes), ["a b > b", "a c > c"]);
}

#[test]
fn a_disease_passes_to_those_in_range_unless_they_are_protected_or_barred() {
    let statuses = "id|kind|weight|chance|spread|barred|modifiers|tags\npox|disease|0|100|2|stone|-|-\n\
                    mask|-|-|-|-|-|disease_protection:100|-\nflint|-|-|-|-|-|-|stone";
    let abilities = "sicken|self|0|apply pox\nmask|self|0|apply mask\nflint|self|0|apply flint";
    let mut scene = scene(abilities, &[("statuses.txt", statuses)], "#1243   5#");
    scene.play("CAST mask; PASS; CAST flint; PASS; PASS; CAST sicken; 12x PASS");
    assert_eq!(
        [1, 2, 3, 5].map(|id| scene.statuses(id)),
        ["mask", "flint", "pox", ""]
    );
}

#[test]
fn a_disease_is_picked_by_weight_each_round_and_cured_with_enough_immunity() {
    let statuses =
        "id|kind|weight|chance|cure\npox|disease|3|100|immunity 50 25\nflu|disease|1|0|-";
    let tables = [
        ("statuses.txt", statuses),
        ("gauges.txt", "immunity|immunity|100"),
    ];
    let mut duel = scene("weaken|self|0|lose immunity 51", &tables, "#1     2#");
    duel.play("CAST weaken; 1200x PASS");
    let caught =
        |wanted| duel.count(|event| matches!(event, Event::Status { id, .. } if *id == wanted));
    // Four turns to a cure, and then a third of a turn on average until the next pick of it.
    assert!(
        caught(1) == 1 && caught(2).abs_diff(600 * 3 / 13) < 6,
        "{} and {}",
        caught(1),
        caught(2)
    );
}

/// Whether a player beside a bearer, and one far from any, catch a disease with these `chances`.
fn sick(chances: &str, settings: &str) -> [bool; 2] {
    let statuses = format!("id|kind|spread|chance|random_chance\npox|disease|1|{chances}");
    let tables = [("statuses.txt", &*statuses)];
    let ruleset = rules(settings, "sicken|foe|0|apply pox", &tables);
    let mut scene = Scene::under(&ruleset, "#12     3#");
    scene.play("CAST sicken 2; 6x PASS");
    [1, 3].map(|id| scene.statuses(id) == "pox")
}

#[test]
fn caught_and_random_diseases_each_have_their_own_chance_and_protection() {
    assert_eq!(
        sick("100|-", "random_disease_protection = 100"),
        [true, false]
    );
    assert_eq!(sick("100|0", ""), [true, false]);
    assert_eq!(
        sick("100|0", "contagious_disease_protection = 100"),
        [false, false]
    );
    assert_eq!(
        sick("0|100", "contagious_disease_protection = 100"),
        [true, true]
    );
    assert_eq!(sick("100|-", "disease_protection = 100"), [false, false]);
}

#[test]
fn curing_scales_the_progress_of_a_cure() {
    let statuses = "id|kind|cure|modifiers\npox|disease|immunity 50 20|curing:x1.5";
    let tables = [
        ("statuses.txt", statuses),
        ("gauges.txt", "immunity|immunity|100"),
    ];
    let mut duel = scene(
        "sicken|self|0|apply pox\nweaken|self|0|lose immunity 51",
        &tables,
        "#12#",
    );
    duel.play("CAST sicken").until(1);
    assert_eq!(duel.state("status"), ["status,1,pox,0,-,-,30,-"]);
    duel.play("CAST weaken").until(1);
    assert_eq!(duel.state("status"), ["status,1,pox,0,-,-,30,-"]);
}

#[test]
fn a_tie_is_one_way_and_lasts_while_the_other_creature_is_in_the_match() {
    let mut scene = scene(
        "vow|foe|0|self apply grudge|-|1|5",
        &[("statuses.txt", "id|kind\ngrudge|tie")],
        "#1 2! 3!#",
    );
    scene.play("CAST vow 2");
    assert_eq!(scene.state("status"), ["status,1,grudge,0,-,-,-,2"]);
    scene.play("5x PASS");
    assert_eq!(scene.statuses(1), "grudge");
    scene.play("PASS; PASS; MOVE E 1");
    assert_eq!(scene.statuses(1), "");
}

#[test]
fn a_shield_takes_damage_first_and_bars_any_other_for_20_turns_from_when_it_is_put_on() {
    let statuses = "id|turns|absorbs|cooldown\nshield|5|15|20\nward|5|1|0";
    let mut duel = scene(
        "shield|self|0|apply shield\nward|self|0|apply ward",
        &[("statuses.txt", statuses)],
        "#12#",
    );
    let mut idle = duel.play("CAST shield").clone();
    duel.play("PASS; ATTACK W");
    assert_eq!(duel.hp(1), 100);
    assert_eq!(duel.statuses(1), "shield");
    duel.play("ATTACK W");
    assert_eq!(duel.hp(1), 95);
    assert_eq!(duel.statuses(1), "");
    assert_eq!(
        [(); 6].map(|()| idle.until(1).statuses(1).len()),
        [6, 6, 6, 6, 6, 0]
    );
    loop {
        duel.until(1).play("CAST ward; CAST shield");
        if !duel.statuses(1).is_empty() {
            break;
        }
    }
    assert_eq!(duel.game.round(), 21);
}

#[test]
fn needs_fall_with_time_and_with_hits_and_grant_a_status_past_their_mark() {
    let gauges = "id|max|start|regen|on_hurt|under|over\nfood|10|100|-3|-|5 hungry|-\nsanity|10|100|-|-4|5 shaken|-\nmuse|10|0|-|-|-|5 inspired";
    let tables = [
        ("gauges.txt", gauges),
        ("statuses.txt", "id\nhungry\nshaken\ninspired"),
    ];
    let mut duel = scene("feast|self|0|gain food 99, gain muse 6", &tables, "#12#");
    duel.play("PASS; 2x ATTACK W; PASS");
    assert_eq!(duel.statuses(1), "shaken hungry");
    assert_eq!(duel.gauge(1, "food"), 4);
    duel.play("CAST feast");
    assert_eq!(duel.statuses(1), "shaken inspired");
    assert_eq!(duel.gauge(1, "food"), 10);
}

#[test]
fn the_share_of_a_gauge_that_is_spent_is_tiredness() {
    let mut duel = scene(
        "sprint|self|0|heal 1|stamina 20",
        &[("gauges.txt", "id|max|tires\nstamina|50|damage:-5")],
        "#12#",
    );
    duel.play("CAST sprint");
    assert_eq!(duel.state("gauge")[0], "gauge,1,stamina,30,50,40");
    duel.play("ATTACK E");
    assert_eq!(duel.taken(2), 8);
}

#[test]
fn terrain_changes_stats_and_gauges_unless_it_is_resisted() {
    let terrain = "id|symbol|modifiers|on_turn\nbog|%|defense:-5|gain adaptation 20, harm 1";
    let tables = [
        ("terrain.txt", terrain),
        (
            "gauges.txt",
            "id|max|start|over\nadaptation|100|0|30 adapted",
        ),
        ("statuses.txt", "id|modifiers\nadapted|resist_bog:100"),
    ];
    let mut duel = scene("", &tables, "#1%%2#");
    duel.play("MOVE E 2; PASS; ATTACK W");
    assert_eq!(duel.hp(1), 85);
    duel.play("9x PASS");
    assert_eq!(duel.hp(1), 83);
    assert_eq!(duel.gauge(1, "adaptation"), 40);
    assert_eq!(duel.taken(1), 15);
    duel.play("MOVE W 2");
    assert_eq!(duel.stat(1, "defense"), 0);
}

#[test]
fn a_shrine_stops_a_walk_blesses_and_then_rests() {
    let tables = [
        (
            "terrain.txt",
            "id|symbol|on_enter|refill\nshrine|+|gain blessing 10|2",
        ),
        ("gauges.txt", "blessing|b|100|0"),
    ];
    let mut duel = scene("", &tables, "#1+ 2#");
    duel.play("MOVE E 2");
    assert_eq!(duel.row(), "# 1 2#");
    assert_eq!(duel.state("terrain"), ["terrain,2,1,shrine,0"]);
    assert_eq!(
        [(); 2].map(|()| duel
            .until(1)
            .play("MOVE W 1; MOVE E 1")
            .gauge(1, "blessing")),
        [10, 20]
    );
}
