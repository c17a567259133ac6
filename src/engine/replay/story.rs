//! Events in words, for every display.

use std::collections::BTreeMap;

use crate::engine::game::{Creature, Event, Game, PlayerSpec, Wait};
use crate::engine::map::Point;
use crate::engine::referee::{Call, Header};
use crate::engine::ruleset::schema::{
    ABILITIES, CHESTS, CREATURES, GAUGES, ITEMS, LIMBS, STATUSES, TERRAIN, TRAPS,
};
use crate::engine::ruleset::{Id, Mood, Names};
use crate::engine::spec::LONGEST_NAME;
use crate::support::text::{Result, count, list, printable, shorten};

/// Tells one match. All that it returns is printable.
pub(crate) struct Story {
    names: Names,
    players: BTreeMap<u32, String>,
}

/// "`subject` `predicate`".
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sentence {
    /// A creature's id. Without one, the predicate is the whole sentence.
    pub(crate) subject: Option<u32>,
    pub(crate) predicate: String,
}

impl Story {
    /// Things are named in `language`, as far as the ruleset has it.
    pub(crate) fn new(header: &Header, language: Option<&str>) -> Result<Story> {
        let named = |player: &PlayerSpec| {
            (
                player.id,
                shorten(&printable(&player.name), LONGEST_NAME).into_owned(),
            )
        };
        let players = header.spec.players.iter().map(named).collect();
        Ok(Story {
            names: Names::new(&header.spec.ruleset, language)?,
            players,
        })
    }

    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    /// A creature's name, without its id.
    pub(crate) fn name(&self, id: u32, game: &Game) -> String {
        let template = || Some(&game.rules().templates[game.creature(id)?.template?].id);
        match (self.players.get(&id), template()) {
            (Some(name), _) => name.clone(),
            (None, Some(template)) => printable(self.names.of(&CREATURES, template)).into_owned(),
            (None, None) => "creature".to_owned(),
        }
    }

    /// `hunter (2)`.
    pub(crate) fn who(&self, id: u32, game: &Game) -> String {
        format!("{} ({id})", self.name(id, game))
    }

    /// The whole of `sentence`.
    pub(crate) fn say(&self, sentence: &Sentence, game: &Game) -> String {
        match sentence.subject {
            Some(id) => format!("{} {}", self.who(id, game), sentence.predicate),
            None => sentence.predicate.clone(),
        }
    }

    /// What was wrong with `call`, or what was ignored in it.
    pub(crate) fn remark(&self, call: &Call, game: &Game) -> Option<String> {
        match (&call.ruling, call.answer.ignored_lines()) {
            (Err(fault), _) => Some(format!(
                "{fault}: {}",
                printable(&call.answer.cause(&game.rules().commands))
            )),
            (Ok(_), _) if call.answer.has_failed() => Some(format!(
                "crashed after its command, which stands ({})",
                call.answer.cause(&game.rules().commands)
            )),
            (Ok(_), 0) => None,
            (Ok(_), lines) => Some(format!(
                "{} after the command ignored",
                count(lines, "line")
            )),
        }
    }

    /// Where the damage of a blow came from, as in `spear 5, strength +2, leather armor -2`, if it is more than a roll.
    pub(crate) fn breakdown(&self, event: &Event) -> Option<String> {
        let Event::Hit { sources, .. } = event else {
            return None;
        };
        let [first, rest @ ..] = &sources[..] else {
            return None;
        };
        let rest: String = rest
            .iter()
            .map(|share| format!(", {} {:+}", self.source(&share.0), share.1))
            .collect();
        Some(format!("{} {}{rest}", self.source(&first.0), first.1))
    }

    /// The name of something that bears on a blow's damage.
    pub(crate) fn source(&self, id: &str) -> String {
        printable(self.names.any(id)).replace('_', " ")
    }

    /// [`Story::tell`] for each of `events`. Where one creature finds, takes, equips or drops several things in a row, the
    /// first event of each kind tells them all, and the others are left out.
    pub(crate) fn tell_briefly<'a>(
        &self,
        events: &'a [Event],
        game: &Game,
    ) -> Vec<(&'a Event, Option<Sentence>)> {
        let subject = |event: &Event| handling(event).map(|(id, ..)| id);
        let mut told = Vec::with_capacity(events.len());
        for run in events.chunk_by(|a, b| subject(a).is_some() && subject(a) == subject(b)) {
            let Some(id) = subject(&run[0]) else {
                told.push((&run[0], self.tell(&run[0], game)));
                continue;
            };
            let of_kind = |verb| {
                run.iter()
                    .filter(move |event| handling(event).is_some_and(|it| it.1 == verb))
            };
            let things = |verb| -> Vec<String> {
                let mut sums: Vec<(&Id, u32)> = Vec::new();
                for (.., item, number) in of_kind(verb).filter_map(handling) {
                    match sums.iter_mut().find(|(known, _)| *known == item) {
                        Some((_, sum)) => *sum = sum.saturating_add(number),
                        None => sums.push((item, number)),
                    }
                }
                sums.into_iter()
                    .map(|(item, number)| self.some(item, number))
                    .collect()
            };
            for verb in ["finds", "picks up", "equips", "drops"] {
                let Some(first) = of_kind(verb).next() else {
                    continue;
                };
                let predicate = match things(verb) {
                    all if verb == "picks up" && all == things("finds") => {
                        "takes it all".to_owned()
                    }
                    all => format!("{verb} {}", list(all, "and")),
                };
                told.push((
                    first,
                    Some(Sentence {
                        subject: Some(id),
                        predicate,
                    }),
                ));
            }
        }
        told
    }

    /// `spear`, or `12 gold`.
    pub(crate) fn some(&self, item: &Id, number: u32) -> String {
        let name = printable(self.names.of(&ITEMS, item));
        if number == 1 {
            name.into_owned()
        } else {
            format!("{number} {name}")
        }
    }

    /// A phrase for each of a creature's statuses and shields, wounded limbs, cooldowns and immunities.
    pub(crate) fn condition(&self, creature: &Creature, game: &Game) -> Vec<String> {
        let rules = game.rules();
        let name = |table, id: &Id| printable(self.names.of(table, id)).into_owned();
        let statuses = creature.statuses.iter().map(|held| {
            let counts = [
                (held.absorbs, "point"),
                (held.uses, "use"),
                (held.turns, "turn"),
            ];
            let left: Vec<String> = counts
                .iter()
                .filter(|(left, _)| *left > 0)
                .map(|(left, unit)| count(left, unit))
                .collect();
            let status = name(&STATUSES, &rules.statuses[held.status].id);
            if left.is_empty() {
                status
            } else {
                format!("{status} ({})", left.join(", "))
            }
        });
        let wounded = creature
            .limbs
            .iter()
            .filter(|member| member.hp() < member.max);
        let limbs = wounded.map(|member| {
            format!(
                "{} {}/{}",
                name(&LIMBS, &rules.limbs[member.limb].id),
                member.hp(),
                member.max
            )
        });
        let waits = creature.waits().map(|(wait, turns)| match wait {
            Wait::Cooldown(ability) => {
                format!(
                    "{} ready in {}",
                    name(&ABILITIES, &rules.abilities[ability].id),
                    count(turns, "turn")
                )
            }
            Wait::Immunity(status) => {
                format!(
                    "no {} for {}",
                    name(&STATUSES, &rules.statuses[status].id),
                    count(turns, "turn")
                )
            }
        });
        statuses.chain(limbs).chain(waits).collect()
    }

    /// `event` in words, unless the events beside it say it all.
    pub(crate) fn tell(&self, event: &Event, game: &Game) -> Option<Sentence> {
        let who = |id: &u32| self.who(*id, game);
        let name = |table, id: &Id| printable(self.names.of(table, id)).into_owned();
        let some = |item: &Id, number: &u32| self.some(item, *number);
        let any = |id: &Id| printable(self.names.any(id)).into_owned();
        let gain = |change: &i32| {
            format!(
                "{} {}",
                if *change > 0 { "gains" } else { "loses" },
                change.unsigned_abs()
            )
        };
        let (id, predicate) = match event {
            Event::Turn { .. } => return None,
            Event::Close { cells, .. } => {
                let predicate = format!("the arena closes by {}", count(cells, "cell"));
                return Some(Sentence {
                    subject: None,
                    predicate,
                });
            }
            Event::Refused { id, reason } => (id, format!("cannot: {}", reason.explain())),
            Event::Move { id, from, to } => (id, format!("walks {}", stretch(*from, *to))),
            Event::Push {
                id,
                target,
                from,
                to,
            } => (
                id,
                format!("pushes {} {}", who(target), stretch(*from, *to)),
            ),
            Event::Hit {
                id,
                target,
                damage,
                hp,
                limb,
                ..
            } => {
                let limb = limb
                    .as_ref()
                    .map(|limb| format!(" in the {}", name(&LIMBS, limb)))
                    .unwrap_or_default();
                (
                    id,
                    format!("hits {}{limb} for {damage}, leaving {hp} HP", who(target)),
                )
            }
            Event::Miss {
                id,
                target: Some(target),
                ..
            } => (id, format!("misses {}", who(target))),
            Event::Miss {
                id, target: None, ..
            } => (id, "strikes the air".to_owned()),
            Event::Trap { id, trap, at } => (
                id,
                format!("is caught by the {} at {at}", name(&TRAPS, trap)),
            ),
            Event::Harm {
                id,
                cause,
                damage,
                hp,
                by,
            } => {
                // An ability's caster has just been named.
                let is_cast = game
                    .rules()
                    .abilities
                    .iter()
                    .any(|ability| ability.id == *cause);
                let is_foe = |by: &u32| {
                    game.creature(*by)
                        .zip(game.creature(*id))
                        .is_some_and(|(a, b)| a.is_foe_of(b))
                };
                let scorer = by.filter(|by| !is_cast && is_foe(by));
                let credit = scorer.map_or(String::new(), |by| {
                    format!(", with {} credited {damage}", who(&by))
                });
                (
                    id,
                    format!("loses {damage} HP to {}, leaving {hp}{credit}", any(cause)),
                )
            }
            Event::Heal { id, amount, hp } => (id, format!("heals {amount}, to {hp} HP")),
            Event::Death {
                id,
                cause,
                by,
                credited,
                ..
            } => {
                let how = cause
                    .as_ref()
                    .map(|cause| format!(" ({})", any(cause)))
                    .unwrap_or_default();
                let credit = if *credited > 0 {
                    format!(", who is credited {credited}")
                } else {
                    String::new()
                };
                let slain = |by| format!("is slain by {}{how}{credit}", who(&by));
                (
                    id,
                    by.filter(|by| by != id).map_or(format!("dies{how}"), slain),
                )
            }
            Event::Forfeit { id, reason } => (id, format!("forfeits: {}", reason.explain())),
            Event::Status { id, status, turns } => {
                let length = turns
                    .map(|turns| format!(" for {}", count(turns, "turn")))
                    .unwrap_or_default();
                (id, format!("has {}{length}", name(&STATUSES, status)))
            }
            Event::StatusEnd { id, status } => {
                (id, format!("no longer has {}", name(&STATUSES, status)))
            }
            Event::Gauge {
                id,
                gauge,
                change,
                value,
            } => (
                id,
                format!("{} {}, to {value}", gain(change), name(&GAUGES, gauge)),
            ),
            Event::Open { id, chest, at } => {
                (id, format!("opens the {} at {at}", name(&CHESTS, chest)))
            }
            Event::Find { id, item, count } => (id, format!("finds {}", some(item, count))),
            Event::Drop {
                id, item, count, ..
            } => (id, format!("drops {}", some(item, count))),
            Event::Pickup { id, item, count } => (id, format!("picks up {}", some(item, count))),
            Event::Equip { id, item, .. } => (id, format!("equips {}", name(&ITEMS, item))),
            Event::Unequip { id, item, .. } => (id, format!("takes off {}", name(&ITEMS, item))),
            Event::Use { id, item } => (id, format!("uses {}", name(&ITEMS, item))),
            Event::Buy { id, item, gold } => {
                (id, format!("buys {} for {gold} gold", name(&ITEMS, item)))
            }
            Event::Sell {
                id,
                item,
                count,
                gold,
            } => (id, format!("sells {} for {gold} gold", some(item, count))),
            Event::Cast {
                id,
                ability,
                target,
            } if id == target => (id, format!("casts {}", name(&ABILITIES, ability))),
            Event::Cast {
                id,
                ability,
                target,
            } => (
                id,
                format!("casts {} at {}", name(&ABILITIES, ability), who(target)),
            ),
            Event::Knock { id, from, to } => (id, format!("is thrown {}", stretch(*from, *to))),
            Event::Absorb {
                id,
                status,
                damage,
                left,
            } => (
                id,
                format!(
                    "is spared {damage} by its {}, which has {left} left",
                    name(&STATUSES, status)
                ),
            ),
            Event::Resist { id, status } => (id, format!("cannot get {}", name(&STATUSES, status))),
            Event::Stunned { id, status } => {
                (id, format!("loses its turn to {}", name(&STATUSES, status)))
            }
            Event::Summon { id, by, at, .. } => (by, format!("summons {} to {at}", who(id))),
            Event::Revive { id, by, hp, .. } => (by, format!("raises {} with {hp} HP", who(id))),
            Event::Vanish { id } => (id, "vanishes with its master".to_owned()),
            Event::Terrain { id, terrain, at } => (
                id,
                format!("comes to the {} at {at}", name(&TERRAIN, terrain)),
            ),
            Event::Break { id, item } => (id, format!("breaks its {}", name(&ITEMS, item))),
            Event::Reload {
                id,
                item,
                used: Some(used),
                count: Some(count),
            } => (
                id,
                format!(
                    "loads its {} with {}",
                    name(&ITEMS, item),
                    some(used, count)
                ),
            ),
            Event::Reload { id, item, .. } => (id, format!("loads its {}", name(&ITEMS, item))),
            Event::Repair { id, item, amount } => (
                id,
                format!("repairs its {} by {amount}", name(&ITEMS, item)),
            ),
            Event::Teleport { id, to, .. } => (id, format!("is teleported to {to}")),
            Event::Return { id, at, hp } => (id, format!("returns at {at} with {hp} HP")),
            Event::Grant {
                id,
                what,
                change,
                value,
            } => {
                let what = match &**what {
                    "gold" => name(&ITEMS, what),
                    "next_ep" => "EP for its next turn".to_owned(),
                    other => other.to_uppercase(),
                };
                (id, format!("{} {what}, to {value}", gain(change)))
            }
            Event::Reset { id, ability } => {
                (id, format!("can cast {} again", name(&ABILITIES, ability)))
            }
            Event::Xp { id, amount } => (id, format!("gains {amount} XP")),
            Event::Level { id, level } => (id, format!("reaches level {level}")),
            Event::Mood {
                action: Mood::Fight,
                ..
            } => return None,
            Event::Mood { id, action } => (id, format!("decides to {}", action.as_ref())),
        };
        Some(Sentence {
            subject: Some(*id),
            predicate,
        })
    }
}

/// Who does what with how many of which item.
fn handling(event: &Event) -> Option<(u32, &'static str, &Id, u32)> {
    match event {
        Event::Find { id, item, count } => Some((*id, "finds", item, *count)),
        Event::Pickup { id, item, count } => Some((*id, "picks up", item, *count)),
        Event::Equip { id, item, .. } => Some((*id, "equips", item, 1)),
        Event::Drop {
            id, item, count, ..
        } => Some((*id, "drops", item, *count)),
        _ => None,
    }
}

/// `3 east to 5,2`.
fn stretch(from: Point, to: Point) -> String {
    let way = match () {
        () if to.y < from.y => "north",
        () if to.x > from.x => "east",
        () if to.y > from.y => "south",
        () => "west",
    };
    format!(
        "{} {way} to {to}",
        from.x.abs_diff(to.x) + from.y.abs_diff(to.y)
    )
}
