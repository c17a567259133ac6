//! Casting: costs, ranges, cooldowns, defensive abilities and summons.

use super::{Scene, rules, scene};
use crate::engine::game::{Event, Refusal};

const FOCUS: (&str, &str) = ("gauges.txt", "focus|focus|50");

#[test]
fn a_cast_pays_its_ep_and_its_gauges_and_one_that_cannot_be_done_says_why() {
    let abilities = "bolt|foe|4|harm 5|focus 20|2|4\nnova|self|51|heal 1\n~secret|self|0|heal 1";
    let mut scene = scene(abilities, &[FOCUS], "#12 3  4#/# #######/#  5#####");
    let cases = [
        ("CAST secret", Refusal::UnknownAbility),
        ("CAST nova", Refusal::NoEp),
        ("CAST bolt 1", Refusal::BadTarget),
        ("CAST bolt 2", Refusal::OutOfRange),
        ("CAST bolt 4", Refusal::OutOfRange),
        ("CAST bolt 5", Refusal::OutOfRange),
        ("CAST bolt 77", Refusal::Nobody),
        ("CAST bolt S", Refusal::Nobody),
    ];
    for (command, reason) in cases {
        assert_eq!(scene.refused(command), reason, "{command}");
        assert_eq!(scene.ep(), 50, "{command}");
        assert_eq!(scene.gauge(1, "focus"), 50, "{command}");
    }
    assert_eq!(scene.state("cast"), ["cast,bolt,3,100,5.00"]);
    scene.play("CAST bolt; CAST bolt 3");
    assert_eq!(scene.taken(3), 10);
    assert_eq!(scene.ep(), 42);
    assert_eq!(scene.gauge(1, "focus"), 10);
    assert_eq!(scene.refused("CAST bolt"), Refusal::Exhausted);
}

#[test]
fn stats_change_an_abilitys_cost_its_range_and_its_healing() {
    let statuses = (
        "statuses.txt",
        "id|modifiers\nadept|ability_cost:x0.5,range:2,healing:x2",
    );
    let mut duel = scene(
        "study|self|0|apply adept\nbolt|foe|0|harm 5, self heal 3|focus 20|1|4",
        &[FOCUS, statuses],
        "#1     2#",
    );
    duel.creature_mut(1).hp = 1;
    assert_eq!(duel.refused("CAST bolt E"), Refusal::OutOfRange);
    duel.play("CAST study; CAST bolt E");
    assert_eq!(duel.taken(2), 5);
    assert_eq!(duel.gauge(1, "focus"), 40);
    assert_eq!(duel.hp(1), 7);
}

#[test]
fn up_to_3_cells_is_melee_and_each_kind_has_its_own_rolls() {
    let near = "#1  2#";
    let far = "#1   2#";
    assert_eq!(
        [
            lands("melee_defense = 100", near),
            lands("melee_defense = 100", far)
        ],
        [0, 20]
    );
    assert_eq!(
        [
            lands("ranged_defense = 100", near),
            lands("ranged_defense = 100", far)
        ],
        [20, 0]
    );
    assert_eq!(
        [
            lands("accuracy = 0\nmelee_attack = 100", near),
            lands("accuracy = 0\nranged_attack = 100", far)
        ],
        [20, 20]
    );
}

#[test]
fn a_cooldown_is_kept_on_the_creature_so_a_second_source_does_not_escape_it() {
    let tables = [
        ("slots.txt", "wand|wand"),
        ("items.txt", "id|kind|abilities\noak|wand|zap\nash|wand|zap"),
    ];
    let mut duel = scene("~zap|foe|0|harm 1|-|1|1|3", &tables, "#12#");
    duel.give(1, "oak ash")
        .play("EQUIP oak; CAST zap; EQUIP ash");
    assert_eq!(duel.refused("CAST zap"), Refusal::Cooldown);
    assert_eq!(duel.state("ability"), ["ability,1,zap,3"]);
    assert_eq!(
        [(); 3].map(|()| duel.until(1).play("CAST zap").taken(2)),
        [1, 1, 2]
    );
}

#[test]
fn an_ability_may_be_granted_for_some_turns_or_for_some_uses() {
    let statuses = (
        "statuses.txt",
        "id|turns|abilities|uses\nloan|1|zap|-\ncharge|-|zap|2",
    );
    let abilities = "borrow|self|0|apply loan\ncharge|self|0|apply charge\n~zap|foe|0|harm 1";
    let mut duel = scene(abilities, &[statuses], "#12#");
    duel.play("CAST charge; 3x CAST zap");
    assert_eq!(duel.taken(2), 2);
    duel.play("CAST charge; CAST borrow")
        .until(1)
        .play("3x CAST zap");
    assert_eq!(duel.taken(2), 5);
    duel.until(1).play("3x CAST zap");
    assert_eq!(duel.taken(2), 7);
}

#[test]
fn an_item_may_be_lent_for_some_turns() {
    let tables = [
        ("slots.txt", "hand|hand"),
        ("items.txt", "id|kind|min|max\nblade|hand|30|30"),
        ("statuses.txt", "id|turns|lends\nloan|1|blade"),
    ];
    let mut duel = scene("conjure|self|0|apply loan", &tables, "#12#");
    duel.play("CAST conjure; ATTACK E");
    assert_eq!(duel.taken(2), 30);
    assert_eq!(duel.gear(1), "");
    duel.until(1).until(1).play("ATTACK E");
    assert_eq!(duel.taken(2), 40);
}

#[test]
fn a_defensive_ability_fires_when_its_owner_is_attacked_and_sets_off_no_other() {
    let mut duel = scene("riposte|attacker|0|strike 50%|-|1|1|1", &[], "#12#");
    duel.play("2x ATTACK E");
    assert_eq!(duel.taken(1), 5);
    assert_eq!(duel.taken(2), 20);
    duel.until(1).play("ATTACK E");
    assert_eq!(duel.taken(1), 10);
    assert_eq!(duel.refused("CAST riposte"), Refusal::UnknownAbility);
    duel.until(1).creature_mut(1).hp = 5;
    duel.play("ATTACK E");
    assert_eq!(duel.hp(1), 0);
    assert_eq!(duel.taken(2), 30);
}

#[test]
fn an_ability_can_throw_a_foe_into_a_trap() {
    let mut duel = scene("gust|foe|0|push 3|-|1|5", &[], "#1 2    !#");
    duel.play("CAST gust");
    assert_eq!(duel.row(), "#1    2 !#");
    duel.play("CAST gust");
    assert_eq!(duel.hp(2), 0);
    assert_eq!(duel.dealt(1), 100);
    assert_eq!(duel.taken(2), 0);
}

const WOLVES: (&str, &str) = (
    "creatures.txt",
    "id|symbol|hp|min|max|class|abilities|xp|sight\nhero|-|-|10|10|1|call,raise|-|-\nwolf|w|10|3|3|-|-|5|9",
);
const CALLS: &str = "call|self|0|summon wolf\nraise|fallen|0|revive 50%|-|1|3";

#[test]
fn a_summons_damage_counts_for_its_summoner_and_it_goes_with_its_master() {
    let mut scene = scene(CALLS, &[WOLVES], "#!1 2 3#");
    scene.play("CAST call; 3x PASS");
    assert_eq!(scene.row(), "#!1m2 3#");
    assert_eq!(scene.actor(), 10);
    scene.play("ATTACK E; ATTACK W; PASS");
    assert_eq!(scene.dealt(1), 3);
    assert_eq!(scene.dealt(10), 0);
    assert_eq!(scene.taken(2), 3);
    scene.play("MOVE W 1");
    assert_eq!(scene.row(), "#!  2 3#");
}

#[test]
fn summons_are_bounded_and_the_places_of_the_fallen_are_used_again() {
    let mut duel = scene(CALLS, &[WOLVES], "#    #/# 1 2#/#    #");
    duel.play("2x CAST call");
    assert_eq!(duel.refused("CAST call"), Refusal::NoRoom);
    for _ in 0..30 {
        duel.play("ATTACK N; ATTACK E; 2x CAST call").until(1);
    }
    assert_eq!(
        duel.count(|event| matches!(event, Event::Summon { .. })),
        62
    );
    assert!(duel.game.creatures().len() <= 6);
}

#[test]
fn a_fallen_monster_is_revived_on_the_casters_side_and_gives_nothing_twice() {
    let mut duel = scene(CALLS, &[WOLVES, ("levels.txt", "1|0")], "#1w2#");
    assert_eq!(duel.refused("CAST raise 10"), Refusal::BadTarget);
    duel.play("ATTACK E");
    assert_eq!(duel.state("fallen"), ["fallen,10,2,1,wolf"]);
    duel.play("CAST raise E");
    assert_eq!(duel.hp(10), 5);
    assert_eq!(duel.creature(10).side, 1);
    duel.play("PASS; ATTACK W");
    assert_eq!(duel.state("xp"), ["xp,0"]);
}

#[test]
fn modifiers_move_the_least_range_the_ep_of_a_cast_and_what_a_heal_gives() {
    let statuses = "id|modifiers\nfar|min_range:2\nnear|min_range:-1\nslow|ability_ep:3\nhale|heal_bonus:2,healing:x2";
    let abilities = "shot|foe|1|harm 1|-|3|9\nfar|self|0|apply far\nnear|self|0|apply near\nslow|self|0|apply slow\n\
                     hale|self|0|apply hale, harm 50, heal 10";
    let duel = |rows| scene(abilities, &[("statuses.txt", statuses)], rows);
    assert_eq!(
        duel("#1   2#")
            .play("CAST shot 2; CAST far")
            .refused("CAST shot 2"),
        Refusal::OutOfRange
    );
    assert_eq!(duel("#1    2#").play("CAST far; CAST shot 2").taken(2), 1);
    assert_eq!(duel("#1 2#").refused("CAST shot 2"), Refusal::OutOfRange);
    assert_eq!(duel("#1 2#").play("CAST near; CAST shot 2").taken(2), 1);
    assert_eq!(duel("#1  2#").play("CAST slow; CAST shot 2").ep(), 46);
    assert_eq!(duel("#12#").play("CAST hale").hp(1), 74);
}

/// How many of 20 bolts hit player 2 under these `settings`.
fn lands(settings: &str, rows: &str) -> u32 {
    let mut duel = Scene::under(&rules(settings, "bolt|foe|0|harm 1|-|1|9", &[]), rows);
    duel.play("20x CAST bolt").taken(2)
}
