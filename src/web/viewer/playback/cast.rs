//! The creatures of a playback, and how they change.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::card::{Bar, Card, Chip};
use super::edits::{Edit, edits};
use crate::engine::game::{Creature, Game};
use crate::engine::map::Cell;
use crate::engine::replay::Story;
use crate::engine::ruleset::{Feature, Id};

#[derive(Default)]
pub(super) struct Cast {
    /// As in the last frame, by index in the game. A summon may take the index of one that is gone.
    seen: Vec<Seen>,
    roles: BTreeMap<u32, Role>,
    /// The frames so far.
    frames: u64,
}

struct Seen {
    creature: Creature,
    vitals: Vitals,
    card: Card,
}

/// Who a creature is.
#[derive(Serialize)]
pub(super) struct Role {
    name: String,
    /// Each side that it was on, with the frame from which it was. A monster that is raised changes sides.
    sides: Vec<(u64, u32)>,
    symbol: char,
    /// The id of a monster's row, and its number there.
    kind: Option<(Id, usize)>,
}

/// The id, the cell, HP, the most HP, damage dealt and taken, and a player's place.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
struct Vitals(u32, Cell, u32, u32, u32, u32, u32);

#[derive(Default, Serialize)]
pub(super) struct CastChanges {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    vitals: Vec<Vitals>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cards: Vec<CardEdits>,
}

/// Whose card it is, and the edits to its bars and to its chips.
#[derive(Serialize)]
struct CardEdits(u32, Vec<Edit<Bar>>, Vec<Edit<Chip>>);

impl Cast {
    /// Everyone who has been in the match, by id.
    pub(super) fn roles(&self) -> &BTreeMap<u32, Role> {
        &self.roles
    }

    /// Adds the index of each creature that has changed to `changed`.
    pub(super) fn follow(
        &mut self,
        story: &Story,
        game: &Game,
        changed: &mut BTreeSet<usize>,
    ) -> CastChanges {
        let mut changes = CastChanges::default();
        for (index, creature) in game.creatures().iter().enumerate() {
            let Creature {
                id,
                at,
                hp,
                dealt,
                taken,
                ..
            } = *creature;
            let place = if creature.is_player() {
                game.place_of(creature)
            } else {
                0
            };
            if index == self.seen.len() {
                self.seen.push(Seen {
                    creature: creature.clone(),
                    vitals: Vitals::default(),
                    card: Card::default(),
                });
            }
            let seen = &mut self.seen[index];
            let Vitals(last_id, last_at, .., last_place) = seen.vitals;
            if last_id != id {
                changes
                    .vitals
                    .extend((last_id != 0).then_some(Vitals(last_id, last_at, 0, 1, 0, 0, 0)));
                seen.card = Card::default();
                self.roles.insert(id, Role::of(creature, story, game));
            } else if seen.creature.looks_like(creature) && last_place == place {
                continue;
            } else if let Some(role) = self
                .roles
                .get_mut(&id)
                .filter(|_| seen.creature.side != creature.side)
            {
                role.sides.push((self.frames, creature.side));
            }
            let vitals = Vitals(
                id,
                at,
                hp,
                creature.max_hp(game.rules()),
                dealt,
                taken,
                place,
            );
            if std::mem::replace(&mut seen.vitals, vitals) != vitals {
                changes.vitals.push(vitals);
            }
            let card = Card::of(creature, story.names(), game);
            if card != seen.card {
                let bars = edits(&seen.card.bars, &card.bars);
                changes
                    .cards
                    .push(CardEdits(id, bars, edits(&seen.card.chips, &card.chips)));
                seen.card = card;
            }
            seen.creature.clone_from(creature);
            changed.insert(index);
        }
        self.frames += 1;
        changes
    }
}

impl Role {
    fn of(creature: &Creature, story: &Story, game: &Game) -> Role {
        let name = story.name(creature.id, game);
        let drawn = creature
            .template
            .and_then(|template| game.rules().symbol(Feature::Monster(template)));
        let symbol = drawn.map(char::from).or(name.chars().next()).unwrap_or('m');
        let kind = creature.template.map(|template| {
            (
                game.rules().templates[template].id.clone(),
                template.index(),
            )
        });
        Role {
            name,
            sides: vec![(0, creature.side)],
            symbol,
            kind,
        }
    }
}
