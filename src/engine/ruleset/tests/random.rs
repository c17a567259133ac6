//! Random rulesets.

use super::ruleset;
use crate::engine::ruleset::Ruleset;
use crate::support::rng::{Dice, Stream};

/// Fills in a pattern, in which `{a/b}` is one of its choices and a capital letter stands for a random part.
pub(crate) fn expand(pattern: &str, dice: &mut Stream) -> String {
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
                    might/resist_fire/resist_bog/trauma_chance/move_cost/ability_cost/plenty/min_range/curing/ability_ep/heal_bonus"
            }
            'M' => "-/T:N/T:-N/T:x0/T:x999.99/T:N vs red,T:x0.5 if red",
            'D' => {
                "harm N/harm Z fire/heal N/gain G N/lose G N/apply S/apply S N/apply S/cure S/push K/reload/repair N/9% kill/\
                    teleport spawn/teleport well/teleport K/reset/reset A/gain gold N/lose gold N/gain xp N/lose xp N/gain ep N/lose ep N"
            }
            'F' => "heal 1/D/area K D/self around 2 D/self heal N/harm 2,D,self apply S",
            'E' => "-/-/F",
            'X' => "F/strike/strike 10000%,F/area 2 strike/summon m/self summon n,F",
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

fn random_files(dice: &mut Stream, more: &str) -> Vec<(&'static str, String)> {
    const PERKS: &str = "modifiers|on_turn|on_hit|on_hurt|on_defeat|abilities";
    let mut table = |header: &str, rows: &[&str], cells: &str| {
        let rows: String = rows
            .iter()
            .map(|start| expand(&format!("{start}|{cells}\n"), dice))
            .collect();
        format!("{}\n{rows}", header.replace("PERKS", PERKS))
    };
    let status = "Z|{-/trait/disease/tie/-}|{-/-/turn/abilities/ammo}|{0/200}|Z|Z|{-/G N}|{0/50}|N|{-/G Z 50}|Z|{-/I}|{-/L}|P";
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
                &[
                    "a0|foe|X",
                    "a1|{self/ally}|X",
                    "a2|attacker|X",
                    "a3|fallen|revive 50%,X",
                ],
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
                "id|kind|adds|price|max|on_use|on_equip|covers|durability|ammo|ammo_item|PERKS",
                &[
                    "i0|hand|{-/G N}",
                    "i1|{hand/off}|{-/G 2}",
                    "i2|{off/potion}|-",
                    "gold|misc|-",
                ],
                "N|{0/N}|E|E|{-/off}|Z|{Z|-/Z|-/2|I}|P",
            ),
        ),
        (
            "slots.txt",
            table("id|on|guards", &["hand", "off"], "{-/-/hand/l0}|{-/L}"),
        ),
        (
            "limbs.txt",
            table(
                "id|hp|armor|trauma|modifiers",
                &["l0", "l1", "l2"],
                "{9/40/10000}|Z|{-/S}|M",
            ),
        ),
        (
            "creatures.txt",
            table(
                "id|symbol|class|max|limbs|gear|PERKS",
                &["hero|-|1", "m|m|0", "n|n|0"],
                "N|{-/L,L,L}|{-/I,I}|P,a0,a1",
            ),
        ),
        (
            "terrain.txt",
            table(
                "id|symbol|refill|modifiers|on_enter|on_turn",
                &["bog|%|0", "well|+|2"],
                "M|E|E",
            ),
        ),
        ("traps.txt", table("id|symbol|effects", &["snare|^"], "F")),
        (
            "stats.txt",
            table(
                "id|gives",
                &["might"],
                "{damage:1000/max_hp:-1000/max_g0:3}",
            ),
        ),
        (
            "loot.txt",
            table(
                "table|item|weight|min|max",
                &["t|I", "t|gold"],
                "{-1/1}|1|N",
            ),
        ),
        (
            "chests.txt",
            table("id|symbol|loot|refill", &["c|c|t"], "Z"),
        ),
        ("shops.txt", table("id|symbol|sells", &["shop|$"], "I,I")),
        (
            "rules.toml",
            expand(&format!("{SETTINGS}\n{GAME}\n{more}"), dice),
        ),
    ]
}

const SETTINGS: &str = "commands = ['move', 'push', 'attack', 'use', 'equip', 'unequip', 'drop', 'buy', 'sell', 'cast']\n\
                        class = 'hero'\nhp = {60/200/N}\ngold = N\nconstellation = Z\nsummons = Z\nrounds = 12\n\
                        closing_start = {0/5}\nclosing_end = 12\nclosing_trap = '{pit/snare}'\ndamage_types = ['fire']";

const GAME: &str = "{#/#/places = ['kills', 'survived']/places = ['g1', 'gold', 'hp']/places = ['xp']\ngoal = N/\
                    places = ['dealt', 'g0']\ngoal = N}\nrespawn = Z";

/// Tables that use every mechanism, with the pattern `more` added to the settings.
pub(crate) fn random_ruleset(seed: u64, more: &str) -> Ruleset {
    let files = random_files(&mut Stream::new(seed, "rules"), more);
    ruleset(
        "classic",
        &files
            .iter()
            .map(|(name, text)| (*name, &**text))
            .collect::<Vec<_>>(),
    )
}
