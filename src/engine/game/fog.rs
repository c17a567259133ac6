//! Fog. A player's view is of a copy of the game from which all that it cannot see has been taken out, so that nothing
//! hidden can reach its files, or a built-in bot.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::creature::Creature;
use super::{CreatureIndex, Game};
use crate::engine::map::Cell;

/// What everybody is told of a player that is out of sight, or has fallen.
#[derive(Clone, Debug)]
pub(super) struct Unseen {
    pub(super) id: u32,
    pub(super) hp: u32,
    /// Its value of each figure in the ruleset's `places`.
    pub(super) figures: Vec<u32>,
}

impl Game {
    /// Whether `cell` is within the sight of `viewer`. Fog is for players alone.
    pub(crate) fn can_see(&self, viewer: &Creature, cell: Cell) -> bool {
        let sight = self.rules().sight;
        sight == 0
            || !viewer.is_player()
            || (viewer.is_alive()
                && self.ground.grid.distance(viewer.at, cell) <= sight
                && self.ground.in_sight(viewer.at, cell))
    }

    /// Whether `viewer` knows where `other` is. It always knows that of its living summons.
    pub(super) fn knows_position(&self, viewer: &Creature, other: &Creature) -> bool {
        self.can_see(viewer, other.at) || (other.is_alive() && !other.is_foe_of(viewer))
    }

    /// The game as the creature to act knows it.
    pub(super) fn as_actor_knows(&self) -> &Game {
        self.known.as_deref().unwrap_or(self)
    }

    /// The game as `player` knows it, whoever is to act.
    pub(crate) fn known_to(&self, player: &Creature) -> Cow<'_, Game> {
        match &self.known {
            _ if self.rules().sight == 0 => Cow::Borrowed(self),
            Some(known) if player.id == self.actor().id => Cow::Borrowed(known),
            _ => Cow::Owned(self.fogged_for(player)),
        }
    }

    /// The cells that `viewer` sees under fog, in order.
    pub(crate) fn field_of_view(&self, viewer: &Creature) -> impl Iterator<Item = Cell> {
        let grid = self.ground.grid;
        let sight = self.rules().sight as usize;
        let at = grid.point(viewer.at);
        let width = grid.width();
        let rows = span_around(at.y, sight, grid.height());
        let columns = span_around(at.x, sight, width);
        let square = rows.flat_map(move |y| columns.clone().map(move |x| y * width + x));
        square.filter(move |&cell| self.can_see(viewer, cell))
    }

    /// What is known of `player`, if this is a copy in which fog hides it.
    pub(super) fn unseen(&self, player: &Creature) -> Option<&Unseen> {
        self.unseen.iter().find(|unseen| unseen.id == player.id)
    }

    /// Works out what the player to act knows. It remembers each chest and shrine as it last saw it at a call.
    pub(super) fn update_known(&mut self) {
        if self.rules().sight == 0 || self.imagined {
            return;
        }
        self.known = None;
        if self.over || !self.actor().is_player() {
            return;
        }
        let chests = self
            .ground
            .chests
            .iter()
            .map(|chest| (chest.at, chest.full_from));
        let shrines = self
            .ground
            .shrines
            .iter()
            .map(|(&cell, &from)| (cell, from));
        let seen: Vec<(Cell, u32)> = chests
            .chain(shrines)
            .filter(|&(cell, _)| self.can_see(self.actor(), cell))
            .collect();
        let who = self.acting();
        self.creatures[who].secrets.ready_from.extend(seen);
        self.known = Some(Arc::new(self.fogged_for(self.actor())));
    }

    /// A copy of this game without what `me` cannot see.
    fn fogged_for(&self, me: &Creature) -> Game {
        let mut game = Game {
            events: Vec::new(),
            known: None,
            unseen: Vec::new(),
            ..self.clone()
        };
        let remembered = |cell: Cell| me.secrets.ready_from.get(&cell).copied();
        game.ground.piles.retain(|&cell, _| self.can_see(me, cell));
        for chest in &mut game.ground.chests {
            chest.full_from = remembered(chest.at).unwrap_or(0);
        }
        game.ground.shrines = self
            .ground
            .shrines
            .keys()
            .filter_map(|&cell| Some((cell, remembered(cell)?)))
            .collect();
        for player in &mut game.creatures[..self.players] {
            if player.is_alive() && self.knows_position(me, player) {
                continue;
            }
            let figures = self.figures(player).collect();
            game.unseen.push(Unseen {
                id: player.id,
                hp: self.hp_of(player),
                figures,
            });
            *player = player.stand_in(self.rules());
        }
        game.keep_creatures(|who| {
            who < self.players || self.knows_position(me, &self.creatures[who])
        });
        game
    }

    /// Removes each creature for which `is_kept` is false, and renumbers every reference to the rest.
    fn keep_creatures(&mut self, is_kept: impl Fn(CreatureIndex) -> bool) {
        let kept: Vec<CreatureIndex> = (0..self.creatures.len())
            .filter(|&who| is_kept(who))
            .collect();
        let acting = self.acting();
        let renumbered = |who: CreatureIndex| kept.binary_search(&who).ok();
        self.order = self
            .order
            .iter()
            .filter_map(|&who| renumbered(who))
            .collect();
        self.position = self
            .order
            .iter()
            .position(|&who| who == acting)
            .unwrap_or(0);
        let all = std::mem::take(&mut self.creatures).into_iter().enumerate();
        self.creatures = all
            .filter(|(who, _)| renumbered(*who).is_some())
            .map(|(_, creature)| creature)
            .collect();
        for creature in &mut self.creatures {
            creature.master = creature.master.and_then(renumbered);
            for held in &mut creature.statuses {
                held.from = held.from.and_then(renumbered);
                held.tie = held.tie.and_then(renumbered);
            }
        }
        self.next_id = self
            .creatures
            .iter()
            .map(|creature| creature.id + 1)
            .fold(super::setup::FIRST_MONSTER, u32::max);
    }
}

/// The rows or columns within `radius` of `middle`, on a side of this `length`.
fn span_around(middle: u32, radius: usize, length: usize) -> Range<usize> {
    let middle = middle as usize;
    middle.saturating_sub(radius)..length.min(middle + radius + 1)
}
