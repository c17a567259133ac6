//! Rolls of loot tables, their odds, and generated monsters.

use std::collections::BTreeSet;

use super::{LootMemory, Odds, RollTally, Roller, generate};
use crate::engine::game::tests::Scene;
use crate::engine::ruleset::tests::ruleset;
use crate::engine::ruleset::{LootDrop, LootTable, PartKind, Ref, Ruleset};
use crate::support::rng::{Dice, Stream};

/// The random generator that the known answers were worked out with.
struct Mulberry32(u32);

impl Dice for Mulberry32 {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x6d2b_79f5);
        let mut z = (self.0 ^ (self.0 >> 15)).wrapping_mul(self.0 | 1);
        z ^= z.wrapping_add((z ^ (z >> 7)).wrapping_mul(z | 0x3d));
        u64::from(z ^ (z >> 14)) % bound
    }
}

/// One player, who rolls once a round.
struct Rolls<D> {
    ruleset: Ruleset,
    roller: Roller,
    loot_memory: LootMemory,
    dice: D,
}

fn rolls(tables: &str) -> Rolls<Stream> {
    Rolls::with(
        ruleset("loot", &[("loot.txt", tables)]),
        Stream::new(1, "test"),
    )
}

fn table(ruleset: &Ruleset, id: &str) -> Ref<LootTable> {
    ruleset.rules().loot.find(|table| &*table.id == id).unwrap()
}

impl<D: Dice> Rolls<D> {
    fn with(ruleset: Ruleset, dice: D) -> Rolls<D> {
        Rolls {
            ruleset,
            roller: Roller::default(),
            loot_memory: LootMemory::default(),
            dice,
        }
    }

    /// Rolls the table `id` once, and lists what it gave, as in `5 gold, 1 chain`.
    fn next(&mut self, id: &str) -> String {
        let rules = self.ruleset.rules();
        let found = self.roller.roll(
            rules,
            LootDrop {
                table: table(&self.ruleset, id),
                rolls: 1,
            },
            &mut self.loot_memory,
            &mut self.dice,
        );
        self.roller.round += 1;
        found
            .iter()
            .map(|stack| format!("{} {}", stack.count, rules.items[stack.item].id))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn many(&mut self, id: &str, times: usize) -> Vec<String> {
        (0..times).map(|_| self.next(id)).collect()
    }

    /// The different results of 300 rolls, sorted.
    fn kinds(&mut self, id: &str) -> Vec<String> {
        self.many(id, 300)
            .into_iter()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The long-run chance of `item`.
    fn odds(&self, id: &str, item: &str) -> f64 {
        let odds = Odds::of(self.ruleset.rules(), table(&self.ruleset, id), &self.roller);
        odds.long_run
            .all()
            .find(|(found, _)| *found == self.ruleset.rules().item(item))
            .unwrap()
            .1
    }
}

#[test]
fn six_known_kills_fill_a_bag_of_three() {
    let mut rolls = Rolls::with(Ruleset::load("loot").unwrap(), Mulberry32(6));
    let drops =
        ["goblin", "goblin", "goblin", "golem", "goblin", "goblin"].map(|id| rolls.next(id));
    assert_eq!(
        drops,
        [
            "",
            "1 potion_heal",
            "1 spear",
            "2 ore",
            "1 potion_mana",
            "1 potion_heal"
        ]
    );
    let mut hero = Scene::under(&ruleset("loot", &[("rules.toml", "bag = 3")]), "#12#");
    let fitted = drops
        .iter()
        .filter_map(|drop| drop.split_once(' '))
        .map(|(count, item)| hero.offer(1, item, count.parse().unwrap()));
    assert_eq!(fitted.collect::<Vec<_>>(), [true, true, true, false, true]);
    assert_eq!(hero.bag(1), "potion_heal*2 spear ore*2");
}

#[test]
fn a_thousand_known_goblins() {
    let ruleset = Ruleset::load("loot").unwrap();
    let tally = RollTally::of(
        ruleset.rules(),
        table(&ruleset, "goblin"),
        Roller::default(),
        1000,
        &mut Mulberry32(2026),
    );
    let counts = ["none", "potion_heal", "potion_mana", "spear", "leather"]
        .map(|id| tally.record(ruleset.rules().item(id)).rolls);
    assert_eq!(counts, [396, 300, 117, 91, 96]);
}

#[test]
fn a_draw_walks_the_rows_subtracting() {
    struct Fixed(u64);
    impl Dice for Fixed {
        fn below(&mut self, _: u64) -> u64 {
            self.0
        }
    }
    assert_eq!(
        [0, 49, 50, 79, 80, 99].map(|draw| Fixed(draw).weighted(&[50, 30, 20]).unwrap()),
        [0, 0, 1, 1, 2, 2]
    );
}

#[test]
fn sets_sure_rows_counts_and_nesting() {
    let mut rolls = rolls("t|gold|-1|5|5\nt|chain+potion_heal*2|1|1|2\nt|@u|1|3|3\nu|ore|1|1|1");
    assert_eq!(
        rolls.kinds("t"),
        [
            "5 gold, 1 chain, 2 potion_heal",
            "5 gold, 2 chain, 4 potion_heal",
            "5 gold, 3 ore"
        ]
    );
}

#[test]
fn a_depleting_table_gives_each_weight_once_before_it_refills() {
    for bag in rolls("t|ore|3|1|1|deplete\nt|none|2|0|0\nt|mace|1|1|1")
        .many("t", 60)
        .chunks_mut(6)
    {
        bag.sort();
        assert_eq!(bag, ["", "", "1 mace", "1 ore", "1 ore", "1 ore"]);
    }
}

#[test]
fn an_empty_table_gives_nothing_until_it_refreshes() {
    let given: String = rolls("t|gold|2|1|1|deplete,refresh:4")
        .many("t", 12)
        .iter()
        .map(|found| if found.is_empty() { '.' } else { 'g' })
        .collect();
    assert_eq!(given, "gg...gg...gg");
}

#[test]
fn pity_bounds_the_misses_in_a_row() {
    let ruleset = ruleset(
        "loot",
        &[("loot.txt", "t|none|10000|0|0\nt|mace|1|1|1|pity:20")],
    );
    let tally = RollTally::of(
        ruleset.rules(),
        table(&ruleset, "t"),
        Roller::default(),
        5000,
        &mut Stream::new(1, "test"),
    );
    assert_eq!(
        tally.record(ruleset.rules().item("mace")).longest_drought,
        20
    );
}

#[test]
fn memory_is_kept_for_each_player() {
    let tables = [
        ("loot.txt", "chest|ore|1|1|1|deplete,refresh:50"),
        ("chests.txt", "id|rolls\nchest|1"),
    ];
    let mut scene = Scene::under(&ruleset("loot", &tables), "#1cc c2#");
    scene.play("MOVE E 2; PASS; MOVE W 1");
    assert_eq!(scene.bag(1), "ore");
    assert_eq!(scene.bag(2), "ore");
}

#[test]
fn luck_lowers_the_weight_of_none() {
    let mut rolls = rolls("t|none|30|0|0\nt|ore|10|1|1");
    rolls.roller.luck = 20;
    assert_eq!(rolls.odds("t", "ore").to_bits(), 0.5_f64.to_bits());
    rolls.roller.luck = 99;
    assert_eq!(rolls.kinds("t"), ["1 ore"]);
}

#[test]
fn plenty_scales_counts_and_low_loot_the_weight_of_items_below_ones_level() {
    let mut rolls = rolls("t|spear|10|1|1\nt|war_axe|10|3|3");
    rolls.roller = Roller {
        plenty: 150,
        low_loot: 0,
        ..rolls.roller
    };
    assert_eq!(rolls.kinds("t"), ["1 spear", "4 war_axe"]);
    rolls.roller.level = 3;
    assert_eq!(rolls.kinds("t"), ["4 war_axe"]);
}

#[test]
fn odds_are_those_worked_out_by_hand() {
    let rolls = rolls(
        "p|none|1|0|0\np|mace|1|1|1|pity:2\nr|gold|5|1|1|deplete,refresh:10\nn|@c|1|2|2\nc|none|1|0|0\nc|ore|1|0|1",
    );
    // A run ends after 1, 2 or 3 rolls with chances 1/2, 1/3 and 1/6, so it is 5/3 long.
    for (id, item, chance) in [
        ("p", "mace", 0.6),
        ("r", "gold", 5.0 / 14.0),
        ("n", "ore", 7.0 / 16.0),
        ("n", "none", 9.0 / 16.0),
    ] {
        assert!(
            (rolls.odds(id, item) - chance).abs() < 1e-12,
            "{item} from {id}: {}",
            rolls.odds(id, item)
        );
    }
}

#[test]
fn odds_are_exact_where_one_roll_draws_twice_from_a_bag_and_flagged_where_they_cannot_be() {
    let tables = "t|@b|1|2|2\nb|ore|1|1|9|deplete\nb|none|3|0|0\nu|@v|1|2|2\nv|ore|900|1|1|deplete\nv|none|900|0|0";
    let rolls = rolls(tables);
    let odds = |id| {
        Odds::of(
            rolls.ruleset.rules(),
            table(&rolls.ruleset, id),
            &rolls.roller,
        )
    };
    // Two of four cards; independent draws would give 7/16.
    assert!(odds("t").trials.is_none());
    assert!((rolls.odds("t", "ore") - 0.5).abs() < 1e-12);
    let huge = odds("u");
    assert_eq!(huge.trials, Some(200_000));
    assert!((huge.long_run.all().next().unwrap().1 - 0.25).abs() < 0.005);
}

#[test]
fn odds_are_exact_however_often_nested_tables_draw_from_a_bag() {
    let rolls = rolls(
        "a|@b|-1|1|9\nb|@c|-1|1|9\nc|@d|-1|1|9\nd|@e|-1|1|9\ne|mace|3|1|1|deplete\ne|ore|1|1|1",
    );
    let odds = Odds::of(
        rolls.ruleset.rules(),
        table(&rolls.ruleset, "a"),
        &rolls.roller,
    );
    // The ore is missed only by one, two or three draws. The chances of so few are found a level at a time.
    let [one, two, three] = (0..4).fold([1.0, 0.0, 0.0], |[one, two, three]: [f64; 3], _| {
        [one, two + one * one, three + 2.0 * one * two + one.powi(3)].map(|ways| ways / 9.0)
    });
    let ore = odds.first.all().last().unwrap().1;
    assert!(
        odds.trials.is_none()
            && (1.0 - ore - (0.75 * one + 0.5 * two + 0.25 * three)).abs() < 1e-12,
        "{ore}"
    );
}

#[test]
fn odds_are_exact_where_pity_makes_rolls_all_but_take_turns() {
    let rolls = rolls("t|@u|-1|2|2\nu|mace|1|1|1|pity:5\nu|ore|10000|1|1");
    let odds = Odds::of(
        rolls.ruleset.rules(),
        table(&rolls.ruleset, "t"),
        &rolls.roller,
    );
    // All but a few maces come with every sixth draw, and so with every third roll.
    assert!(odds.trials.is_none());
    assert!((rolls.odds("t", "mace") - 1.0 / 3.0).abs() < 0.001);
}

#[test]
fn tables_that_draw_often_from_a_large_bag_get_fewer_trials() {
    let rolls = rolls("a|@b|1|50|50\na|none|1|0|0\nb|mace|9000|1|1|deplete\nb|ore|9000|1|1");
    let odds = Odds::within(
        rolls.ruleset.rules(),
        table(&rolls.ruleset, "a"),
        &rolls.roller,
        5_000_000,
    );
    assert!(
        odds.trials
            .is_some_and(|trials| (500..2000).contains(&trials)),
        "{:?}",
        odds.trials
    );
    assert!(
        odds.long_run
            .all()
            .all(|(_, chance)| (chance - 0.5).abs() < 0.06)
    );
}

#[test]
fn rolls_agree_with_the_odds_under_a_chi_squared_test() {
    const TIMES: u32 = 10_000;
    /// With one degree of freedom, passed by chance once in 100,000 times; there are some 150 comparisons.
    const CRITICAL: f64 = 19.5;
    let boss = "boss|gold|-1|20|40\nboss|none|50|0|0\nboss|chain+potion_heal*2|30|1|1|share:25\n\
                boss|@purse|19|1|1|level:3\nboss|silver_sword|1|1|1|pity:20";
    let ruleset = ruleset("loot", &[("loot.txt", boss)]);
    let veteran = Roller {
        level: 4,
        source_level: 3,
        luck: 1,
        plenty: 125,
        low_loot: 50,
        ..Roller::default()
    };
    let mut compared = 0;
    for (roller, (which, table)) in [Roller::default(), veteran]
        .into_iter()
        .flat_map(|roller| ruleset.rules().loot.indexed().map(move |row| (roller, row)))
    {
        let tally = RollTally::of(
            ruleset.rules(),
            which,
            roller,
            TIMES,
            &mut Stream::new(2, &table.id),
        );
        for (item, chance) in Odds::of(ruleset.rules(), which, &roller).long_run.all() {
            let seen = f64::from(tally.record(item).rolls);
            let expected = f64::from(TIMES) * chance;
            let chi_squared = (seen - expected).powi(2) / (expected * (1.0 - chance)).max(1e-3);
            assert!(
                chi_squared < CRITICAL,
                "{item:?} from {}: {seen} for {expected}",
                table.id
            );
            compared += 1;
        }
    }
    assert!(compared > 100);
}

#[test]
fn generated_monsters_come_near_their_power_with_no_parts_that_exclude_each_other() {
    let ruleset = Ruleset::load("loot").unwrap();
    let rules = ruleset.rules();
    let mut seen = BTreeSet::new();
    for (seed, target) in (0..300).zip([20, 40, 55].into_iter().cycle()) {
        let chosen = generate(rules, target, &mut Stream::new(seed, "test"));
        let parts = || chosen.iter().map(|&part| &rules.parts[part]);
        assert!(
            parts().map(|part| part.power).sum::<i32>().abs_diff(target) <= target as u32 / 5,
            "seed {seed}"
        );
        assert!(parts().all(|part| part.excludes.iter().all(|other| !chosen.contains(other))));
        for kind in [
            PartKind::Movement,
            PartKind::Attack,
            PartKind::Defense,
            PartKind::Treasure,
        ] {
            assert_eq!(parts().filter(|part| part.kind == kind).count(), 1);
        }
        seen.extend(chosen.iter().map(|part| part.index()));
    }
    assert_eq!(seen.len(), rules.parts.len());
    let unreachable = generate(rules, 1_000_000, &mut Stream::new(1, "test"));
    assert!(
        unreachable
            .iter()
            .map(|&part| rules.parts[part].power)
            .sum::<i32>()
            > 50
    );
}
