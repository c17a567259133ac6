//! Places, and what decides them.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::creature::Creature;

/// One player's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// From 1. Equal players share a place, and the next is skipped: 1, 2, 2, 4.
    pub place: u32,
    /// The digit of its spawn.
    pub id: u32,
    /// Its bot's name, which is the author's own text.
    pub name: String,
    /// The HP that it has left, which decides first.
    pub hp: u32,
    /// The damage that it dealt, which decides second.
    pub dealt: u32,
    /// The damage that it took, of which more is better, and which decides third.
    pub taken: u32,
    /// Its bad calls.
    pub faults: u32,
    /// Whether it was put out of the match. All who forfeit share the last place.
    pub forfeit: bool,
}

/// What puts one player ahead of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    /// The other one forfeited.
    Forfeit,
    Hp,
    Dealt,
    Taken,
}

impl Standing {
    /// Why it is ahead of `next`, or `None` if they share a place.
    pub(crate) fn edge_over(&self, next: &Standing) -> Option<Edge> {
        match () {
            () if self.place == next.place => None,
            () if next.forfeit => Some(Edge::Forfeit),
            () if self.hp != next.hp => Some(Edge::Hp),
            () if self.dealt != next.dealt => Some(Edge::Dealt),
            () => Some(Edge::Taken),
        }
    }
}

fn score(player: &Creature) -> Option<(u32, u32, u32)> {
    (!player.conduct.forfeit).then_some((player.hp, player.dealt, player.taken))
}

pub(super) fn place(player: &Creature, players: &[Creature]) -> u32 {
    1 + players.iter().filter(|other| score(other) > score(player)).count() as u32
}

pub(super) fn rank(players: &[Creature]) -> Vec<Standing> {
    let mut ranked: Vec<&Creature> = players.iter().collect();
    ranked.sort_by_key(|player| (Reverse(score(player)), player.id));
    let standing = |player: &Creature| Standing {
        place: place(player, players),
        id: player.id,
        name: player.id.to_string(),
        hp: player.hp,
        dealt: player.dealt,
        taken: player.taken,
        faults: player.conduct.faults,
        forfeit: player.conduct.forfeit,
    };
    ranked.into_iter().map(standing).collect()
}
