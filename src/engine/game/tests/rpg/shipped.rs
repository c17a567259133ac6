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
    assert_eq!(duel.play("MOVE E 8; MOVE W 2").until(1).ep(), 11);
}

#[test]
fn stamina_and_focus_are_50_soul_is_100_and_a_shield_bars_another_for_20_turns() {
    let ruleset = rpg();
    let (duel, rules) = (Scene::under(&ruleset, "#12#"), ruleset.rules());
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
    assert_eq!((rules.defeat_percent, rules.melee_range), (80, 3));
}

#[test]
fn it_uses_every_system() {
    let ruleset = rpg();
    let rules = ruleset.rules();
    let status = |wanted: &dyn Fn(&crate::engine::ruleset::Status) -> bool| {
        rules.statuses.iter().any(wanted)
    };
    let deed = |wanted: fn(&EffectKind) -> bool| {
        rules
            .abilities
            .iter()
            .flat_map(|ability| &ability.effects)
            .any(|effect| wanted(&effect.deed))
    };
    let when = |wanted: fn(When) -> bool| {
        status(&|status| {
            status
                .perks
                .modifiers
                .iter()
                .any(|modifier| wanted(modifier.when))
        })
    };
    let systems = [
        rules
            .templates
            .iter()
            .filter(|template| template.is_class && !template.limbs.is_empty())
            .count()
            >= 4,
        rules.abilities.len() >= 12,
        [Aim::Foe, Aim::Own, Aim::Ally, Aim::Fallen, Aim::Attacker]
            .iter()
            .all(|&aim| rules.abilities.iter().any(|ability| ability.aim == aim)),
        [StatusKind::Trait, StatusKind::Disease, StatusKind::Tie]
            .iter()
            .all(|&kind| status(&|status| status.kind == kind)),
        [Block::Turn, Block::Abilities, Block::Ammo]
            .iter()
            .all(|block| status(&|status| status.blocks.contains(block))),
        Trigger::ALL
            .iter()
            .all(|&trigger| status(&|status| !status.perks.on(trigger).is_empty())),
        status(&|status| status.absorbs > 0) && status(&|status| status.uses > 0),
        status(&|status| status.lends.is_some()) && status(&|status| status.grows.is_some()),
        when(|when| matches!(when, When::Against(_)))
            && when(|when| matches!(when, When::Bearing(_))),
        deed(|deed| matches!(deed, EffectKind::Summon(_)))
            && deed(|deed| matches!(deed, EffectKind::Revive(_)))
            && deed(|deed| *deed == EffectKind::Reload),
        rules.items.iter().any(|item| item.covers.is_some())
            && rules.items.iter().any(|item| item.durability > 0),
        rules
            .slots
            .iter()
            .any(|slot| matches!(slot.host, Some(SlotBase::Limb(_)))),
        rules
            .slots
            .iter()
            .any(|slot| matches!(slot.host, Some(SlotBase::Slot(_)))),
        rules.gauges.len() == 10 && rules.stats.iter().any(|stat| !stat.tired_by.is_empty()),
        rules.terrain.iter().any(|terrain| terrain.refill > 0)
            && rules
                .terrain
                .iter()
                .any(|terrain| !terrain.on_turn.is_empty()),
        rules
            .stats
            .refs()
            .skip(Stat::EP_CAP.index())
            .take_while(|&(stat, _)| stat != Stat::BEAUTY)
            .all(|(_, stat)| stat.varies),
        rules.stats[Stat::BEAUTY].varies && rules.constellation == 1,
    ];
    assert_eq!(systems, [true; 17]);
}

#[test]
fn a_bot_picks_its_class_traits_and_points_or_gets_the_default_class() {
    let ruleset = rpg();
    let mut terms = Scene::terms(&ruleset, "#12#", 1);
    let text = "name = 'x'\nclass = 'Mage'\ntraits = ['tough', 'keen', 'leech', 'thorny']\n[points]\nstrength = 2\nagility = 1";
    terms.players[0].setup.loadout = loadout(text, &ruleset).unwrap();
    let duel = Scene::on(&terms);
    let classes: Vec<String> = duel
        .state("creature")
        .iter()
        .map(|line| line.rsplit(',').next().unwrap().to_owned())
        .collect();
    assert_eq!(
        (classes, duel.stat(1, "damage"), duel.gear(1)),
        (vec!["mage".into(), "knight".into()], 2, "staff".into())
    );
    assert!(
        duel.statuses(1).starts_with("tough keen leech thorny ") && duel.of(1).statuses.len() == 5
    );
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
