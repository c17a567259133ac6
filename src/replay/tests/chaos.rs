//! Random rulesets, played by built-in bots and by bots that say anything.

use proptest::strategy::Strategy;

use crate::game::Event;
use crate::map::Map;
use crate::protocol::Answer;
use crate::referee::Record;
use crate::replay::{Replay, Writer};
use crate::rng::{Dice, Stream, seeded};
use crate::ruleset::tests::ruleset;
use crate::{Error, Match, Player, Seat, View};

const ARENA: &str = "#########\n#1 %m+ 2#\n# c^ $ !#\n#3 n  %4#\n#########";

/// Fills in a pattern, in which `{a/b}` is one of its choices and a capital letter stands for a random part.
fn expand(pattern: &str, dice: &mut Stream) -> String {
    let mut text = String::new();
    let mut rest = pattern;
    while let Some(c) = rest.chars().next() {
        rest = &rest[1..];
        let choices = match c {
            '{' => {
                let (choices, after) = rest.split_once('}').unwrap();
                rest = after;
                choices
            }
            'N' => "1/1/2/2/3/3/7/7/20/1000000",
            'K' => "1/3/1024",
            'Z' => "0/0/1/2/5",
            'S' => "s0/s1/s2/s3",
            'A' => "a0/a1/a2/a3",
            'G' => "g0/g1",
            'I' => "i0/i1/i2",
            'L' => "l0/l1/l2",
            'T' => {
                "max_hp/regen/ep/ep_cap/damage/defense/accuracy/damage_in/damage_out/healing/range/beauty/max_g0/regen_g1/\
                    might/resist_fire/resist_bog/trauma_chance/move_cost/ability_cost/plenty"
            }
            'M' => "-/T:N/T:-N/T:x0/T:x999.99/T:N vs red,T:x0.5 if red",
            'D' => {
                "harm N/harm Z fire/heal N/gain G N/lose G N/apply S/apply S N/apply S/cure S/push K/reload/repair N/9% kill"
            }
            'F' => "heal 1/D/self heal N/harm 2,D,self apply S",
            'E' => "-/-/F",
            'X' => "F/strike/strike 10000%,F/summon m/self summon n,F",
            'P' => "M|E|E|E|E|A",
            _ => {
                text.push(c);
                continue;
            }
        };
        let choices: Vec<&str> = choices.split('/').collect();
        text += &expand(choices[dice.below(choices.len() as u64) as usize], dice);
    }
    text
}

fn random_files(dice: &mut Stream) -> Vec<(&'static str, String)> {
    const PERKS: &str = "modifiers|on_turn|on_hit|on_hurt|on_defeat|abilities";
    let mut table = |header: &str, rows: &[&str], cells: &str| {
        let rows: String = rows.iter().map(|start| expand(&format!("{start}|{cells}\n"), dice)).collect();
        format!("{}\n{rows}", header.replace("PERKS", PERKS))
    };
    let status =
        "Z|{-/trait/disease/tie/-}|{-/-/turn/abilities/ammo}|{0/200}|Z|Z|{-/G N}|{0/50}|N|{-/G Z 50}|Z|{-/I}|{-/L}|P";
    vec![
        (
            "statuses.txt",
            table(
                "id|tags|turns|kind|blocks|immunity|cooldown|absorbs|holds|chance|spread|cure|uses|lends|grows|PERKS",
                &["s0|red", "s1|-", "s2|-", "s3|-"],
                status,
            ),
        ),
        (
            "abilities.txt",
            table(
                "id|target|effects|ep|costs|max|cooldown|ammo",
                &["a0|foe|X", "a1|{self/ally}|X", "a2|attacker|X", "a3|fallen|revive 50%,X"],
                "Z|{-/G 2}|{1/5}|Z|{0/0/1}",
            ),
        ),
        (
            "gauges.txt",
            table(
                "id|max|regen|on_hurt|under|over|tires",
                &["g0", "g1"],
                "N|{Z/-N}|-Z|{-/N S}|{-/Z S}|{-/damage:-1000}",
            ),
        ),
        (
            "items.txt",
            table(
                "id|kind|price|max|on_use|on_equip|covers|durability|ammo|PERKS",
                &["i0|hand", "i1|{hand/off}", "i2|{off/potion}", "gold|misc"],
                "N|{0/N}|E|E|{-/off}|Z|Z|P",
            ),
        ),
        ("slots.txt", table("id|on", &["hand", "off"], "{-/-/hand/l0}")),
        ("limbs.txt", table("id|hp|armor|trauma|modifiers", &["l0", "l1", "l2"], "{9/40/10000}|Z|{-/S}|M")),
        (
            "creatures.txt",
            table(
                "id|symbol|class|max|limbs|gear|PERKS",
                &["hero|-|1", "m|m|0", "n|n|0"],
                "N|{-/L,L,L}|{-/I,I}|P,a0,a1",
            ),
        ),
        ("terrain.txt", table("id|symbol|refill|modifiers|on_enter|on_turn", &["bog|%|0", "well|+|2"], "M|E|E")),
        ("traps.txt", table("id|symbol|effects", &["snare|^"], "F")),
        ("stats.txt", table("id|gives", &["might"], "{damage:1000/max_hp:-1000/max_g0:3}")),
        ("loot.txt", table("table|item|weight|min|max", &["t|I", "t|gold"], "{-1/1}|1|N")),
        ("chests.txt", table("id|symbol|loot|refill", &["c|c|t"], "Z")),
        ("shops.txt", table("id|symbol|sells", &["shop|$"], "I,I")),
        ("rules.toml", expand(SETTINGS, dice)),
    ]
}

const SETTINGS: &str = "commands = ['move', 'push', 'attack', 'use', 'equip', 'unequip', 'drop', 'buy', 'sell', 'cast']\n\
                        class = 'hero'\nhp = {60/200/N}\ngold = N\nconstellation = Z\nsummons = Z\nrounds = 12\n\
                        closing_start = {0/5}\nclosing_end = 12\nclosing_trap = '{pit/snare}'\ndamage_types = ['fire']";

struct Babbler;

impl Player for Babbler {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer, Error> {
        let mut dice = Stream::new(view.seed().into(), "babble");
        let forms = [
            "{move/move/push} {n/e/s/w} N",
            "attack {n/e/s/w}",
            "cast A",
            "cast A {e/s/1/10}",
            "{use/equip/drop/buy/sell} I",
            "unequip hand",
        ];
        assert!(view.state_file().contains("creature,") && view.rules_file().contains("ability,"));
        Ok(Answer::new(expand(forms[dice.below(forms.len() as u64) as usize], &mut dice)))
    }
}

#[test]
fn random_rulesets_never_panic_overflow_or_chain_without_end_and_every_match_verifies() {
    let cases = std::env::var("SCRIPTBOT_CHAOS").map_or(60, |cases| cases.parse().unwrap());
    let casts = std::cell::Cell::new(0);
    seeded(cases, proptest::num::u64::ANY.no_shrink(), |seed| {
        let files = random_files(&mut Stream::new(seed, "rules"));
        let ruleset = ruleset("classic", &files.iter().map(|(name, text)| (*name, &**text)).collect::<Vec<_>>());
        let seats = [Seat::new("a", Babbler), Seat::new("b", Babbler)]
            .into_iter()
            .chain(["warrior", "scholar"].map(|name| Seat::builtin(name, &ruleset).unwrap()));
        let game = seats.fold(Match::new(&Map::parse("chaos", ARENA, &ruleset).unwrap(), &ruleset, seed), Match::seat);
        let mut bytes = Vec::new();
        let mut writer = Writer::new("chaos", &mut bytes, false);
        let played = game.play_with(&mut |record: Record<'_>, game: &crate::Game| {
            let living = || game.creatures().iter().filter(|creature| creature.is_alive());
            assert!(living().all(|creature| creature.hp <= creature.max_hp(game.rules())
                && game.creatures().iter().filter(|other| other.is_alive() && other.at == creature.at).count() == 1));
            assert!(living().filter(|creature| creature.side == 1).count() <= 1 + game.rules().summons);
            assert!(matches!(record, Record::Header(_)) || game.events().len() < 5000);
            for event in game.events() {
                casts.set(casts.get() + u32::from(matches!(event, Event::Cast { .. })));
                if let Event::Hit { damage, sources, .. } = event {
                    assert_eq!(sources.iter().map(|share| share.1).sum::<i64>(), i64::from(*damage));
                }
            }
            crate::referee::Listener::hear(&mut writer, record, game)
        });
        drop(writer);
        assert_eq!(Replay::read("chaos", &bytes[..]).unwrap().verify().unwrap().digest, played.unwrap().digest);
    });
    assert!(casts.get() > 5 * cases, "only {} casts: the matches try too little", casts.get());
}
