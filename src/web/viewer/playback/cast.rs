//! The creatures of a playback, and how they change.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

use super::card::{Bar, Card, Chip};
use super::edits::{Edit, edits};
use crate::engine::game::{Creature, Game};
use crate::engine::map::Cell;
use crate::engine::replay::Story;
use crate::engine::ruleset::{Feature, Id};

/// The creatures as the last frame left them.
#[derive(Default)]
pub(super) struct Cast {
    /// The creatures, by their index in the game. A summon may take the index of one that is gone.
    creatures: Vec<CreatureState>,
    roles: BTreeMap<u32, Role>,
    /// How many frames there have been.
    frames: u64,
}

/// One creature, and what the page was last told of it.
struct CreatureState {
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

/// Where a creature is, and how it fares.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Vitals {
    id: u32,
    cell: Cell,
    hp: u32,
    max_hp: u32,
    dealt: u32,
    taken: u32,
    /// A player's place in the standings, or 0 for a monster.
    place: u32,
}

impl Vitals {
    fn of(creature: &Creature, place: u32, game: &Game) -> Vitals {
        Vitals {
            id: creature.id,
            cell: creature.at,
            hp: creature.hp,
            max_hp: creature.max_hp(game.rules()),
            dealt: creature.dealt,
            taken: creature.taken,
            place,
        }
    }

    /// The last vitals of a creature whose index a summon has taken.
    fn gone(self) -> Vitals {
        Vitals {
            id: self.id,
            cell: self.cell,
            max_hp: 1,
            ..Vitals::default()
        }
    }
}

/// The page reads vitals as an array, which takes less room.
impl Serialize for Vitals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (
            self.id,
            self.cell,
            self.hp,
            self.max_hp,
            self.dealt,
            self.taken,
            self.place,
        )
            .serialize(serializer)
    }
}

/// What a frame says of the creatures.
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

    /// Returns what has changed since the last frame, and adds the index of each creature that has changed to `changed`.
    pub(super) fn update(
        &mut self,
        story: &Story,
        game: &Game,
        changed: &mut BTreeSet<usize>,
    ) -> CastChanges {
        let mut changes = CastChanges::default();
        for (index, creature) in game.creatures().iter().enumerate() {
            let id = creature.id;
            let place = if creature.is_player() {
                game.place_of(creature)
            } else {
                0
            };
            if index == self.creatures.len() {
                self.creatures.push(CreatureState {
                    creature: creature.clone(),
                    vitals: Vitals::default(),
                    card: Card::default(),
                });
            }

            let last = &mut self.creatures[index];
            if last.vitals.id != id {
                if last.vitals.id != 0 {
                    changes.vitals.push(last.vitals.gone());
                }
                last.card = Card::default();
                self.roles.insert(id, Role::of(creature, story, game));
            } else if last.creature.looks_like(creature) && last.vitals.place == place {
                continue;
            } else if last.creature.side != creature.side
                && let Some(role) = self.roles.get_mut(&id)
            {
                role.sides.push((self.frames, creature.side));
            }

            let vitals = Vitals::of(creature, place, game);
            if vitals != last.vitals {
                changes.vitals.push(vitals);
                last.vitals = vitals;
            }

            let card = Card::of(creature, story.names(), game);
            if card != last.card {
                let bars = edits(&last.card.bars, &card.bars);
                let chips = edits(&last.card.chips, &card.chips);
                changes.cards.push(CardEdits(id, bars, chips));
                last.card = card;
            }
            last.creature.clone_from(creature);
            changed.insert(index);
        }
        self.frames += 1;
        changes
    }
}

impl Role {
    fn of(creature: &Creature, story: &Story, game: &Game) -> Role {
        let name = story.name(creature.id, game);
        let mut symbol = None;
        let mut kind = None;
        if let Some(template) = creature.template {
            symbol = game.rules().symbol(Feature::Monster(template));
            kind = Some((
                game.rules().templates[template].id.clone(),
                template.index(),
            ));
        }
        let symbol = symbol
            .map(char::from)
            .or(name.chars().next())
            .unwrap_or('m');
        Role {
            name,
            sides: vec![(0, creature.side)],
            symbol,
            kind,
        }
    }
}
