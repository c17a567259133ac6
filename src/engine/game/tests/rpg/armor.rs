//! Armor that guards one limb.

use std::collections::BTreeMap;

use super::{Scene, rules};
use crate::engine::game::{Event, MatchSpec};
use crate::engine::ruleset::Ruleset;

/// Both players wear the `gear`, and strike for 10 with fire. A head takes a quarter of the blows.
fn armored(gear: &str, limbs: &str) -> Ruleset {
    let hero = format!(
        "id|min|max|type|class|limbs|gear|abilities\nhero|10|10|fire|1|{limbs}|{gear}|burn"
    );
    let items = "id|kind|modifiers|durability\nhelm|helmet|defense:5,luck:1|-\nplume|crest|defense:1|-\n\
                 hood|helmet|resist_fire:80|-\ncap|helmet|defense:5|3\nboots|feet|defense:2|-\ncape|back|defense:1|-";
    let tables = [
        ("creatures.txt", &*hero),
        ("items.txt", items),
        (
            "slots.txt",
            "id|on|guards\nhelmet|head|-\ncrest|helmet|-\nfeet|-|legs\nback|-|-",
        ),
        ("limbs.txt", "id|hp|weight\nhead|1000|1\nlegs|1000|3"),
    ];
    rules(
        "damage_types = ['fire']",
        "burn|foe|0|harm 100 fire",
        &tables,
    )
}

/// The damage of each blow so far, by the limb that it landed on. Each is the sum of its sources.
fn blows(duel: &Scene) -> BTreeMap<String, Vec<u32>> {
    let mut blows: BTreeMap<String, Vec<u32>> = BTreeMap::new();
    for event in &duel.events {
        if let Event::Hit {
            damage,
            limb,
            sources,
            ..
        } = event
        {
            assert_eq!(
                sources.iter().map(|share| share.1).sum::<i64>(),
                i64::from(*damage)
            );
            blows
                .entry(limb.as_deref().unwrap_or("body").to_owned())
                .or_default()
                .push(*damage);
        }
    }
    blows
}

/// What 40 blows did, as in `head 5, legs 10`.
fn damages(mut duel: Scene) -> String {
    let blows = blows(duel.play("40x ATTACK E"));
    assert!(
        blows
            .values()
            .all(|damages| damages.iter().all(|&damage| damage == damages[0])),
        "{blows:?}"
    );
    blows
        .iter()
        .map(|(limb, damages)| format!("{limb} {}", damages[0]))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn armor_guards_only_the_limb_that_wears_it() {
    let wearing = |gear| Scene::under(&armored(gear, "head,legs"), "#12#");
    assert_eq!(damages(wearing("helm")), "head 5, legs 10");
    assert_eq!(damages(wearing("helm,plume,boots,cape")), "head 3, legs 7");
    assert_eq!(damages(wearing("hood")), "head 2, legs 10");
    assert_eq!(
        [
            wearing("helm,cape").stat(1, "defense"),
            wearing("helm").stat(1, "luck")
        ],
        [1, 1]
    );
}

#[test]
fn under_engine_revision_1_armor_guards_every_limb() {
    let spec = MatchSpec {
        engine: 1,
        ..Scene::spec(&armored("helm", "head,legs"), "#12#", 1)
    };
    assert_eq!(damages(Scene::on(&spec)), "head 5, legs 5");
}

#[test]
fn armor_for_a_limb_that_a_creature_lacks_guards_its_whole_body() {
    assert_eq!(
        damages(Scene::under(&armored("boots", "head"), "#12#")),
        "head 8"
    );
}

#[test]
fn harm_meets_the_mean_resist_of_the_limbs() {
    assert_eq!(
        Scene::under(&armored("hood", "head,legs"), "#12#")
            .play("CAST burn")
            .taken(2),
        80
    );
}

#[test]
fn state_tells_the_defense_of_each_limb_and_allows_for_it_in_the_odds() {
    let duel = Scene::under(&armored("helm,cape", "head,legs"), "#12#");
    assert_eq!(
        duel.state("limb")[..2],
        ["limb,1,head,1000,1000,6", "limb,1,legs,1000,1000,1"]
    );
    assert_eq!(duel.state("attack"), ["attack,E,2,100,7.75"]);
}

#[test]
fn only_blows_on_its_limb_wear_armor_out() {
    let mut duel = Scene::under(&armored("cap", "head,legs"), "#12#");
    assert_eq!(blows(duel.play("45x ATTACK E"))["head"][..4], [5, 5, 5, 10]);
}

#[test]
fn under_rpg_body_armor_guards_the_torso() {
    let mut duel = Scene::under(&Ruleset::load("rpg").unwrap(), "#12#");

    assert_eq!(defenses(&duel), [1, 1, 1, 1]);
    assert_eq!(
        defenses(
            duel.give(1, "chain iron_cap")
                .play("EQUIP chain; EQUIP iron_cap")
        ),
        [4, 5, 1, 1]
    );
}

/// The defense of each limb of player 1, as `state` gives it.
fn defenses(duel: &Scene) -> Vec<i32> {
    duel.state("limb")[..4]
        .iter()
        .map(|limb| limb.rsplit(',').next().unwrap().parse().unwrap())
        .collect()
}
