//! Gear, the bag, the shop, potions, traps and chests.

use super::{Scene, ruleset};
use crate::engine::game::{Event, Refusal};
use crate::engine::ruleset::Ruleset;

/// The figures that the known answers were worked out with, whatever the shipped ones become, and plenty of EP.
const FIGURES: &str = "hp = 30\naccuracy = 70\ndefense = 1\nregen = 0\npush_cost = 2\nep = 100\ncalls = 100\ngold = 0\n";

fn loot(settings: &str, tables: &[(&str, &str)]) -> Ruleset {
    ruleset(
        "loot",
        &[tables, &[("rules.toml", &format!("{FIGURES}{settings}"))]].concat(),
    )
}

fn scene(settings: &str, rows: &str) -> Scene {
    Scene::under(&loot(settings, &[]), rows)
}

#[test]
fn a_stat_is_the_base_plus_what_is_worn_and_a_lower_maximum_clamps() {
    let mut hero = scene("", "#1 2#");
    hero.give(1, "spear leather ring_life war_axe potion_heal");
    // After each command: the HP, `max_hp`, `defense` and `accuracy`.
    let steps = [
        ("MOVE W 1", [30, 30, 1, 70]),
        ("EQUIP spear", [30, 30, 1, 75]),
        ("EQUIP leather", [30, 30, 3, 75]),
        ("EQUIP ring_life", [30, 40, 3, 75]),
        ("USE potion_heal", [40, 40, 3, 75]),
        ("EQUIP war_axe", [40, 40, 3, 65]),
        ("UNEQUIP ring", [30, 30, 3, 65]),
    ];
    for (command, [hp, max_hp, defense, accuracy]) in steps {
        hero.play(command);
        assert_eq!(hero.hp(1), hp as u32, "{command}");
        assert_eq!(hero.stat(1, "max_hp"), max_hp, "{command}");
        assert_eq!(hero.stat(1, "defense"), defense, "{command}");
        assert_eq!(hero.stat(1, "accuracy"), accuracy, "{command}");
    }
}

#[test]
fn mana_is_not_refilled_by_a_higher_maximum_and_is_clamped_by_a_lower_one() {
    let mut hero = scene("", "#1 2#");
    hero.give(1, "ring_mana potion_mana")
        .play("EQUIP ring_mana");
    assert_eq!(hero.gauge(1, "mana"), 20);
    hero.play("USE potion_mana");
    assert_eq!(hero.gauge(1, "mana"), 28);
    hero.play("UNEQUIP ring");
    assert_eq!(hero.gauge(1, "mana"), 20);
    hero.creature_mut(1).gauges[0] = 2;
    hero.give(1, "potion_mana").play("USE potion_mana");
    assert_eq!(hero.gauge(1, "mana"), 17);
}

#[test]
fn equipping_puts_the_old_item_in_the_bag_slot_of_the_new_one() {
    let mut hero = scene("bag = 3", "#1 2#");
    hero.give(1, "spear")
        .play("EQUIP spear")
        .give(1, "ore mace antidote")
        .play("EQUIP mace");
    assert_eq!(hero.bag(1), "ore spear antidote");
    assert_eq!(hero.gear(1), "mace");
    assert_eq!(hero.refused("UNEQUIP weapon"), Refusal::BagFull);
}

#[test]
fn potions_stack_and_gear_takes_a_slot_each() {
    let mut hero = scene("bag = 4", "#1 2#");
    let adds = [
        ("potion_heal", 2),
        ("spear", 1),
        ("potion_heal", 1),
        ("potion_mana", 1),
        ("leather", 1),
        ("chain", 1),
        ("potion_heal", 1),
        ("ore", 1),
    ];
    assert_eq!(
        adds.map(|(item, count)| hero.offer(1, item, count)),
        [true, true, true, true, true, false, true, false]
    );
    assert_eq!(hero.bag(1), "potion_heal*4 spear potion_mana leather");
    hero.play("DROP potion_heal 3; DROP spear").give(1, "chain");
    assert_eq!(hero.bag(1), "potion_heal potion_mana leather chain");
    assert_eq!(hero.pile(1), "potion_heal*3 spear");
}

#[test]
fn a_stack_has_a_cap_and_adding_is_all_or_nothing() {
    let mut hero = scene("bag = 3\nstack = 5", "#1 2#");
    assert!(hero.offer(1, "potion_heal", 4));
    assert_eq!(hero.bag(1), "potion_heal*4");
    assert!(hero.offer(1, "potion_heal", 3));
    assert_eq!(hero.bag(1), "potion_heal*5 potion_heal*2");
    assert!(hero.offer(1, "potion_mana", 2));
    assert_eq!(hero.bag(1), "potion_heal*5 potion_heal*2 potion_mana*2");

    let full = "potion_heal*5 potion_heal*5 potion_mana*2";
    assert!(hero.offer(1, "potion_heal", 3));
    assert_eq!(hero.bag(1), full);
    assert!(!hero.offer(1, "potion_heal", 1));
    assert_eq!(hero.bag(1), full);
    assert!(!hero.offer(1, "potion_mana", 4));
    assert_eq!(hero.bag(1), full);
}

#[test]
fn buying_checks_gold_then_room_and_selling_pays_half() {
    let mut hero = scene("bag = 3", "#1$ 2#");
    hero.give_gold(1, 100).play("MOVE E 1");
    hero.play("BUY potion_heal");
    assert_eq!(hero.gold(1), 85);
    hero.play("BUY potion_heal");
    assert_eq!(hero.gold(1), 70);
    assert_eq!(hero.refused("BUY chain"), Refusal::NoGold);
    assert_eq!(hero.gold(1), 70);
    hero.play("BUY leather");
    assert_eq!(hero.gold(1), 40);
    assert_eq!(hero.refused("BUY war_axe"), Refusal::NoGold);
    assert_eq!(hero.gold(1), 40);
    hero.play("SELL leather");
    assert_eq!(hero.gold(1), 55);
    hero.play("BUY potion_mana");
    assert_eq!(hero.gold(1), 40);
    hero.play("BUY antidote");
    assert_eq!(hero.gold(1), 30);
    assert_eq!(hero.refused("BUY leather"), Refusal::BagFull);
    assert_eq!(hero.gold(1), 30);
    assert_eq!(hero.refused("BUY chain"), Refusal::NoGold);
    hero.play("SELL potion_heal");
    assert_eq!(hero.gold(1), 37);
}

#[test]
fn a_count_beyond_what_is_held_sells_or_drops_all_of_it() {
    let mut hero = scene("", "#1$ 2#");
    hero.give(1, "ore ore antidote antidote")
        .play("MOVE E 1; SELL ore 99; DROP antidote 99");
    assert_eq!(hero.gold(1), 8);
    assert_eq!(hero.bag(1), "");
    assert_eq!(hero.pile(2), "antidote*2");
}

#[test]
fn each_command_that_cannot_be_done_says_why_and_costs_no_ep() {
    let mut hero = scene("", "#1$ 2#");
    hero.give(1, "ore").give_gold(1, 500);
    let cases = [
        ("USE unicorn", Refusal::UnknownItem),
        ("USE potion_heal", Refusal::NotInBag),
        ("USE ore", Refusal::NotUsable),
        ("EQUIP ore", Refusal::NotGear),
        ("UNEQUIP hat", Refusal::UnknownSlot),
        ("UNEQUIP ring", Refusal::EmptySlot),
        ("DROP gold", Refusal::NotInBag),
        ("BUY mace", Refusal::NoShop),
        ("SELL ore", Refusal::NoShop),
    ];
    for (command, reason) in cases {
        assert_eq!(hero.refused(command), reason, "{command}");
        assert_eq!(hero.ep(), 101, "{command}");
    }
    hero.play("MOVE E 1");
    assert_eq!(hero.refused("BUY silver_sword"), Refusal::NotSold);
    hero.creature_mut(1).ep = 2;
    assert_eq!(hero.refused("ATTACK E"), Refusal::NoEp);
    assert_eq!(hero.ep(), 2);
}

#[test]
fn entering_a_cell_picks_up_all_that_fits_and_leaves_the_rest() {
    let mut hero = scene("bag = 2\nstack = 5", "#1   2#");
    hero.lay(2, "ore", 3)
        .lay(2, "gold", 40)
        .lay(3, "antidote", 7)
        .lay(3, "potion_heal", 1)
        .play("MOVE E 3");
    assert_eq!(hero.bag(1), "ore*3 antidote*5");
    assert_eq!(hero.gold(1), 40);
    assert_eq!(hero.pile(2), "");
    assert_eq!(hero.pile(3), "antidote*2 potion_heal");
}

#[test]
fn gear_of_a_higher_rank_is_put_on_by_itself() {
    let mut hero = scene("", "#1    2#");
    hero.lay(2, "spear", 1)
        .lay(3, "mace", 2)
        .lay(4, "staff", 1)
        .lay(4, "robe", 1)
        .play("MOVE E 4");
    assert_eq!(hero.gear(1), "mace robe");
    assert_eq!(hero.bag(1), "spear mace staff");
}

#[test]
fn better_gear_is_put_on_even_with_a_full_bag_and_the_old_piece_is_left() {
    let mut hero = scene("bag = 0", "#1  2#");
    hero.lay(2, "spear", 1).lay(3, "mace", 1).play("MOVE E 2");
    assert_eq!(hero.gear(1), "mace");
    assert_eq!(hero.pile(3), "spear");
}

#[test]
fn nothing_is_put_on_for_a_bot_that_has_chosen_its_own() {
    let mut hero = scene("", "#1 2#");
    hero.give(1, "staff")
        .lay(2, "mace", 1)
        .play("EQUIP staff; MOVE E 1");
    assert_eq!(hero.gear(1), "staff");
    assert_eq!(hero.bag(1), "mace");
}

/// The damage of each hit among 2,000 blows by player 1 at player 2. The arguments are the gear that they wear.
fn blows(attacker: &str, target: &str) -> Vec<u32> {
    let rules = ruleset(
        "loot",
        &[(
            "rules.toml",
            "hp = 100000\naccuracy = 70\ndefense = 1\nattack_cost = 1\nep = 999\ncalls = 1000",
        )],
    );
    let mut duel = Scene::under(&rules, "#12#");
    for (id, gear) in [(1, attacker), (2, target)] {
        for item in gear.split_whitespace() {
            duel.give(id, item).play(&format!("EQUIP {item}"));
        }
        duel.play("PASS");
    }
    duel.play("1000x ATTACK E; PASS; 1000x ATTACK E");
    let mut hits = Vec::new();
    for event in &duel.events {
        if let Event::Hit { damage, .. } = event {
            hits.push(*damage);
        }
    }
    hits
}

/// The least and the greatest damage of [`blows`].
fn damage_range(attacker: &str, target: &str) -> (u32, u32) {
    let hits = blows(attacker, target);
    (*hits.iter().min().unwrap(), *hits.iter().max().unwrap())
}

#[test]
fn accuracy_less_evasion_is_the_chance_to_hit() {
    // Three standard deviations of 2,000 blows are about 62.
    for (attacker, target, percent) in [
        ("", "", 70),
        ("longbow", "chain", 85),
        ("", "ring_agility", 62),
    ] {
        assert!(
            blows(attacker, target).len().abs_diff(20 * percent) < 65,
            "{attacker} against {target}"
        );
    }
}

#[test]
fn damage_is_the_roll_plus_strength_less_defense_and_at_least_1() {
    assert_eq!(damage_range("mace", ""), (4, 7));
    assert_eq!(damage_range("mace ring_strength", "leather"), (4, 7));
    assert_eq!(damage_range("", "scale"), (1, 1));
}

#[test]
fn poison_hurts_for_its_turns_and_an_antidote_cures_it() {
    let mut hero = scene("", "#1~ 2#");
    hero.play("MOVE E 2");
    assert_eq!(hero.row(), "# 1 2#");
    assert_eq!(hero.statuses(1), "poison");
    let mut cured = hero.clone();
    assert_eq!(
        [(); 6].map(|()| hero.until(1).hp(1)),
        [28, 26, 24, 22, 22, 22]
    );
    assert_eq!(hero.statuses(1), "");
    assert_eq!(hero.taken(1), 0);
    cured.give(1, "antidote").play("USE antidote").until(1);
    assert_eq!(cured.hp(1), 30);
}

#[test]
fn a_push_into_a_trap_that_wounds_or_poisons_is_credited_to_the_pusher() {
    let mut spiked = scene("", "#12 ^ #");
    spiked.play("PUSH E 3");
    assert_eq!(spiked.row(), "#  12 #");
    assert!((6..=10).contains(&spiked.dealt(1)));
    assert_eq!(spiked.hp(2) + spiked.dealt(1), 30);
    assert_eq!(spiked.taken(2), 0);
    let mut poisoned = scene("", "#12~#");
    poisoned.play("PUSH E 1; 9x PASS");
    assert_eq!(poisoned.dealt(1), 8);
    assert_eq!(poisoned.taken(2), 0);
}

#[test]
fn a_pusher_that_follows_its_target_onto_a_trap_springs_it() {
    let mut duel = scene("", "#12~  #");
    duel.play("PUSH E 1; PUSH E 3");
    assert_eq!(duel.row(), "#  12 #");
    assert_eq!(duel.statuses(1), "poison");
}

#[test]
fn a_fallen_player_drops_all_that_it_has_at_the_edge_of_a_pit() {
    let mut scene = scene("", "#1 !2 3#");
    scene
        .give(1, "spear ore")
        .give_gold(1, 9)
        .play("EQUIP spear; MOVE E 2");
    assert_eq!(scene.pile(2), "spear ore gold*9");
    assert_eq!(scene.pile(3), "");
    assert_eq!(scene.gold(1), 0);
}

#[test]
fn a_chest_rolls_its_table_when_entered_and_refills_after_its_rounds() {
    let tables = [
        ("loot.txt", "chest|ore|1|1|1"),
        ("chests.txt", "id|rolls|refill\nchest|3|2"),
    ];
    let mut hero = Scene::under(&loot("", &tables), "#1c 2#");
    hero.play("MOVE E 1; MOVE W 1; MOVE E 1");
    assert_eq!(hero.bag(1), "ore*3");
    assert_eq!(hero.state("chest"), ["chest,2,1,chest,0,3"]);
    hero.until(1).play("MOVE W 1; MOVE E 1");
    assert_eq!(hero.bag(1), "ore*3");
    hero.until(1).play("MOVE W 1; MOVE E 1");
    assert_eq!(hero.bag(1), "ore*6");
}

#[test]
fn an_extra_attack_never_changes_what_a_chest_holds() {
    let rules = loot("", &[]);
    let found = |seed, commands| {
        let mut hero = Scene::on(&Scene::spec(&rules, "#21Cc#", seed));
        hero.play(commands).play("MOVE E 2");
        (hero.bag(1), hero.gear(1), hero.gold(1))
    };
    assert!((0..20).all(|seed| found(seed, "ATTACK N") == found(seed, "3x ATTACK W")));
    assert!((1..20).any(|seed| found(seed, "ATTACK N") != found(0, "ATTACK N")));
}

#[test]
fn under_loot_a_staff_spends_mana_and_the_longbow_shoots() {
    let mut duel = Scene::under(
        &ruleset("loot", &[("rules.toml", "accuracy = 100\nhp = 99")]),
        "#1  2#",
    );
    duel.give(1, "staff longbow potion_mana")
        .play("EQUIP staff; 3x CAST arcane_dart");
    assert_eq!(duel.gauge(1, "mana"), 2);
    assert!((12..=21).contains(&duel.taken(2)));
    duel.until(1);
    assert_eq!(duel.refused("CAST arcane_dart"), Refusal::Exhausted);
    let before = duel
        .play("USE potion_mana; CAST arcane_dart; EQUIP longbow")
        .taken(2);
    assert_eq!(duel.gauge(1, "mana"), 11);
    assert!((4..=7).contains(&(duel.play("CAST long_shot").taken(2) - before)));
}
