//! Fog. A player's view is of a copy of the game from which all that it cannot see has been taken out, so that nothing
//! hidden can reach its files, or a built-in bot.

use std::borrow::Cow;
use std::sync::Arc;

use super::creature::Creature;
use super::{Game, Who};
use crate::engine::map::Cell;

/// What everybody is told of a player that is out of sight, or has fallen.
#[derive(Clone, Debug)]
pub(super) struct Unseen {
    pub(super) id: u32,
    pub(super) hp: u32,
    /// Those of `places`.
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
    pub(super) fn can_find(&self, viewer: &Creature, other: &Creature) -> bool {
        self.can_see(viewer, other.at) || (other.is_alive() && !other.is_foe_of(viewer))
    }

    /// The game as the creature to act knows it.
    pub(super) fn as_known(&self) -> &Game {
        self.known.as_deref().unwrap_or(self)
    }

    /// The game as `player` knows it, whoever is to act.
    pub(crate) fn known_to(&self, player: &Creature) -> Cow<'_, Game> {
        match &self.known {
            _ if self.rules().sight == 0 => Cow::Borrowed(self),
            Some(known) if player.id == self.actor().id => Cow::Borrowed(known),
            _ => Cow::Owned(self.fogged(player)),
        }
    }

    /// The cells that `viewer` sees under fog, in order.
    pub(crate) fn field_of_view(&self, viewer: &Creature) -> impl Iterator<Item = Cell> {
        let (grid, sight) = (self.ground.grid, self.rules().sight as usize);
        let at = grid.point(viewer.at);
        let near = move |middle: u32, all: usize| {
            (middle as usize).saturating_sub(sight)..all.min(middle as usize + sight + 1)
        };
        let square = near(at.y, grid.height())
            .flat_map(move |y| near(at.x, grid.width()).map(move |x| y * grid.width() + x));
        square.filter(move |&cell| self.can_see(viewer, cell))
    }

    pub(super) fn unseen(&self, player: &Creature) -> Option<&Unseen> {
        self.unseen.iter().find(|unseen| unseen.id == player.id)
    }

    /// Works out what the player to act knows. It remembers each chest and shrine as it last saw it at a call.
    pub(super) fn look_around(&mut self) {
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
        let places = chests.chain(
            self.ground
                .shrines
                .iter()
                .map(|(&cell, &from)| (cell, from)),
        );
        let seen: Vec<(Cell, u32)> = places
            .filter(|&(cell, _)| self.can_see(self.actor(), cell))
            .collect();
        let who = self.acting();
        self.creatures[who].secrets.ready_from.extend(seen);
        self.known = Some(Arc::new(self.fogged(self.actor())));
    }

    fn fogged(&self, me: &Creature) -> Game {
        let mut game = Game {
            events: Vec::new(),
            known: None,
            unseen: Vec::new(),
            ..self.clone()
        };
        let remembered = |cell: Cell| me.secrets.ready_from.get(&cell).copied();
        game.ground.piles.retain(|&cell, _| self.can_see(me, cell));
        game.ground
            .chests
            .iter_mut()
            .for_each(|chest| chest.full_from = remembered(chest.at).unwrap_or(0));
        game.ground.shrines = self
            .ground
            .shrines
            .keys()
            .filter_map(|&cell| Some((cell, remembered(cell)?)))
            .collect();
        for player in game.creatures[..self.players]
            .iter_mut()
            .filter(|it| !it.is_alive() || !self.can_find(me, it))
        {
            let figures = self.figures(player).collect();
            game.unseen.push(Unseen {
                id: player.id,
                hp: self.hp_of(player),
                figures,
            });
            *player = player.stand_in(self.rules());
        }
        game.keep_creatures(|who| who < self.players || self.can_find(me, &self.creatures[who]));
        game
    }

    /// Takes out the other creatures, and all that refers to them.
    fn keep_creatures(&mut self, is_kept: impl Fn(Who) -> bool) {
        let kept: Vec<Who> = (0..self.creatures.len())
            .filter(|&who| is_kept(who))
            .collect();
        let (acting, renumbered) = (self.acting(), |who: Who| kept.binary_search(&who).ok());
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
                (held.from, held.tie) = (
                    held.from.and_then(renumbered),
                    held.tie.and_then(renumbered),
                );
            }
        }
        self.next_id = self
            .creatures
            .iter()
            .map(|creature| creature.id + 1)
            .fold(super::setup::FIRST_MONSTER, u32::max);
    }
}
