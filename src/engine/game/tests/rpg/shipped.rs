//! The figures of the shipped `rpg` ruleset, and loadouts under it.

use super::Scene;
use crate::engine::ruleset::{
    Aim, Block, EffectKind, Loadout, Ruleset, SlotBase, Stat, StatusKind, Trigger, When,
};
use crate::support::text::Source;

fn rpg() -> Ruleset {
    Ruleset::load("rpg").unwrap()
}

fn loadout(text: &str, rules: &Ruleset) -> Result<Loadout, String> {
    Loadout::read(&Source::new("bot.toml", text), rules.rules()).map_err(|error| error.to_string())
}

#[test]
fn seven_ep_come_each_turn_and_are_carried_over_up_to_14() {
    let mut duel = Scene::under(&rpg(), "#1        2#");
    assert_eq!(
        [duel.ep(), duel.until(1).ep(), duel.until(1).ep()],
        [7, 14, 14]
    );
    duel.play("MOVE E 8; MOVE W 2").until(1);
    assert_eq!(duel.ep(), 11);
}

#[test]
fn stamina_and_focus_are_50_soul_is_100_and_a_shield_bars_another_for_20_turns() {
    let ruleset = rpg();
    let duel = Scene::under(&ruleset, "#12#");
    let rules = ruleset.rules();
    assert_eq!(
        ["stamina", "mana", "soul"].map(|gauge| duel.gauge(1, gauge)),
        [50, 50, 100]
    );
    assert!(
        rules
            .statuses
            .iter()
            .filter(|status| status.absorbs > 0)
            .all(|shield| shield.cooldown == 20)
    );
    assert!(
        rules
            .statuses
            .iter()
            .filter(|status| !status.blocks.is_empty())
            .all(|status| status.immunity == 200)
    );
    assert_eq!(rules.defeat_percent, 80);
    assert_eq!(rules.melee_range, 3);
}

#[test]
fn it_uses_every_system_of_statuses() {
    let ruleset = rpg();
    let statuses = || ruleset.rules().statuses.iter();
    for kind in [StatusKind::Trait, StatusKind::Disease, StatusKind::Tie] {
        assert!(statuses().any(|status| status.kind == kind));
    }
    for block in [Block::Turn, Block::Abilities, Block::Ammo] {
        assert!(statuses().any(|status| status.blocks.contains(&block)));
    }
    for trigger in Trigger::ALL {
        assert!(statuses().any(|status| !status.perks.on(trigger).is_empty()));
    }
    assert!(statuses().any(|status| status.absorbs > 0));
    assert!(statuses().any(|status| status.uses > 0));
    assert!(statuses().any(|status| status.lends.is_some()));
    assert!(statuses().any(|status| status.grows.is_some()));

    let modifiers = || statuses().flat_map(|status| &status.perks.modifiers);
    assert!(modifiers().any(|modifier| matches!(modifier.when, When::Against(_))));
    assert!(modifiers().any(|modifier| matches!(modifier.when, When::Bearing(_))));
}

#[test]
fn it_uses_every_system_of_abilities() {
    let ruleset = rpg();
    let abilities = &ruleset.rules().abilities;
    assert!(abilities.len() >= 12);
    for aim in [Aim::Foe, Aim::Caster, Aim::Ally, Aim::Fallen, Aim::Attacker] {
        assert!(abilities.iter().any(|ability| ability.aim == aim));
    }

    let effects = || abilities.iter().flat_map(|ability| &ability.effects);
    assert!(effects().any(|effect| matches!(effect.kind, EffectKind::Summon(_))));
    assert!(effects().any(|effect| matches!(effect.kind, EffectKind::Revive(_))));
    assert!(effects().any(|effect| effect.kind == EffectKind::Reload));
}

#[test]
fn it_uses_every_system_of_gear_and_terrain() {
    let ruleset = rpg();
    let rules = ruleset.rules();
    assert!(rules.items.iter().any(|item| item.covers.is_some()));
    assert!(rules.items.iter().any(|item| item.durability > 0));

    let hosts = || rules.slots.iter().filter_map(|slot| slot.host);
    assert!(hosts().any(|host| matches!(host, SlotBase::Limb(_))));
    assert!(hosts().any(|host| matches!(host, SlotBase::Slot(_))));

    assert!(rules.terrain.iter().any(|row| row.refill > 0));
    assert!(rules.terrain.iter().any(|row| !row.on_turn.is_empty()));
}

#[test]
fn it_uses_every_system_of_classes_gauges_and_stats() {
    let ruleset = rpg();
    let rules = ruleset.rules();
    let classes = rules.templates.iter().filter(|row| row.is_class);
    assert!(classes.filter(|class| !class.limbs.is_empty()).count() >= 4);
    assert_eq!(rules.constellation, 1);
    assert_eq!(rules.gauges.len(), 10);
    assert!(rules.stats.iter().any(|stat| !stat.tired_by.is_empty()));

    let stats = rules.stats.indexed().skip(Stat::EP_CAP.index());
    for (_, stat) in stats.take_while(|&(stat, _)| stat != Stat::BEAUTY) {
        assert!(stat.varies, "{}", stat.id);
    }
    assert!(rules.stats[Stat::BEAUTY].varies);
}

#[test]
fn a_bot_picks_its_class_traits_and_points_or_gets_the_default_class() {
    let ruleset = rpg();
    let mut spec = Scene::spec(&ruleset, "#12#", 1);
    let text = "name = 'x'\nclass = 'Mage'\ntraits = ['tough', 'keen', 'leech', 'thorny']\n[points]\nstrength = 2\nagility = 1";
    spec.players[0].setup.loadout = loadout(text, &ruleset).unwrap();
    let duel = Scene::on(&spec);
    let classes: Vec<String> = duel
        .state("creature")
        .iter()
        .map(|line| line.rsplit(',').next().unwrap().to_owned())
        .collect();
    assert_eq!(classes, ["mage", "knight"]);
    assert_eq!(duel.stat(1, "damage"), 2);
    assert_eq!(duel.gear(1), "staff");
    assert!(duel.statuses(1).starts_with("tough keen leech thorny "));
    assert_eq!(duel.creature(1).statuses.len(), 5);
    assert_eq!(
        loadout(text, &Ruleset::load("loot").unwrap()),
        Ok(Loadout::default())
    );
}

#[test]
fn a_loadout_that_is_wrong_or_over_budget_is_refused_at_its_place() {
    let cases = [
        ("class = 'goblin'", "bot.toml:1:9", "no class `goblin`"),
        (
            "traits = ['tough', 'keen', 'leech', 'thorny',\n  'nimble']",
            "bot.toml:2:3",
            "125 soul, and there is 100",
        ),
        (
            "traits = ['tuogh']",
            "bot.toml:1:11",
            "did you mean `tough`?",
        ),
        ("traits = ['keen', 'keen']", "bot.toml:1:19", "twice"),
        (
            "[points]\nagility = 2\nstrength = 2",
            "bot.toml:3:1",
            "costs 10 points, and the budget is 8",
        ),
        (
            "[points]\nmax_hp = 1",
            "bot.toml:2:1",
            "cannot go into `max_hp`",
        ),
        (
            "[points]\ncharisma = 21",
            "bot.toml:2:1",
            "cannot rise above 20",
        ),
        ("[points]\ncharisma = -1", "bot.toml:2:12", "-1"),
    ];
    for (text, place, cause) in cases {
        let report = loadout(text, &rpg()).unwrap_err();
        assert!(report.contains(place) && report.contains(cause), "{report}");
    }
}
