//! Places, and what decides them.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Game;
use super::creature::Creature;
use crate::engine::ruleset::Figure;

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
    /// The HP that it has left.
    pub hp: u32,
    /// The damage that it dealt.
    pub dealt: u32,
    /// The damage that it took.
    pub taken: u32,
    /// Its bad calls.
    pub faults: u32,
    /// Whether it was put out of the match. All who forfeit share the last place.
    pub forfeit: bool,
    /// What decides its place, in order, by the words of the ruleset's `places`. Of each, more is better. It is empty
    /// where those are `hp`, `dealt` and `taken`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<(String, u32)>,
}

/// What puts one player ahead of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    /// The other one forfeited.
    Forfeit,
    /// The first of their [`Standing::merits`] that differs.
    Figure(usize),
}

impl Standing {
    /// The figures that decide its place, in order.
    pub(crate) fn merits(&self) -> Vec<(&str, u32)> {
        match self.figures.is_empty() {
            true => vec![
                ("hp", self.hp),
                ("dealt", self.dealt),
                ("taken", self.taken),
            ],
            false => self
                .figures
                .iter()
                .map(|(id, value)| (id.as_str(), *value))
                .collect(),
        }
    }

    /// Those of its figures that are not among its other fields.
    pub(crate) fn further_figures(&self) -> impl Iterator<Item = &(String, u32)> {
        self.figures.iter().filter(|(id, _)| !Figure::is_usual(id))
    }

    /// Why it is ahead of `next`, or `None` if they share a place.
    pub(crate) fn edge_over(&self, next: &Standing) -> Option<Edge> {
        match () {
            () if self.place == next.place => None,
            () if next.forfeit => Some(Edge::Forfeit),
            () => self
                .merits()
                .iter()
                .zip(next.merits())
                .position(|(own, its)| *own != its)
                .map(Edge::Figure),
        }
    }
}

impl Game {
    /// The players, best first, as things stand. They are named by their ids.
    pub fn standings(&self) -> Vec<Standing> {
        let (rules, mut ranked) = (self.rules(), self.players().iter().collect::<Vec<_>>());
        ranked.sort_by(|a, b| self.compare(b, a));
        let named = || {
            rules
                .places
                .iter()
                .filter(|_| rules.places != Figure::USUAL)
                .map(|it| it.id(rules).to_owned())
        };
        let standing = |player: &Creature| Standing {
            place: self.place_of(player),
            id: player.id,
            name: player.id.to_string(),
            hp: self.hp_of(player),
            dealt: self.figure(player, Figure::Dealt),
            taken: self.figure(player, Figure::Taken),
            faults: player.conduct.faults,
            forfeit: player.conduct.forfeit,
            figures: named().zip(self.figures(player)).collect(),
        };
        ranked.into_iter().map(standing).collect()
    }

    pub(crate) fn place_of(&self, player: &Creature) -> u32 {
        1 + self
            .players()
            .iter()
            .filter(|other| self.compare(other, player).is_gt())
            .count() as u32
    }

    fn compare(&self, a: &Creature, b: &Creature) -> Ordering {
        match (a.conduct.forfeit, b.conduct.forfeit) {
            (false, false) => self.figures(a).cmp(self.figures(b)),
            (a, b) => b.cmp(&a),
        }
    }

    /// Those of `places`.
    pub(crate) fn figures(&self, player: &Creature) -> impl Iterator<Item = u32> {
        self.rules()
            .places
            .iter()
            .map(|&figure| self.figure(player, figure))
    }

    /// Of a player that is hidden by fog, only its HP and the figures of `places` are known, and the rest are 0.
    pub(crate) fn figure(&self, player: &Creature, figure: Figure) -> u32 {
        let told = self.unseen(player).and_then(|unseen| {
            self.rules()
                .places
                .iter()
                .position(|&it| it == figure)
                .map(|index| unseen.figures[index])
        });
        told.unwrap_or_else(|| match figure {
            Figure::Hp => self.hp_of(player),
            Figure::Dealt => player.dealt,
            Figure::Taken => player.taken,
            Figure::Kills => player.kills,
            Figure::Gold => player.secrets.gold,
            Figure::Xp => player.secrets.xp,
            Figure::Survived => player.survived,
            Figure::Gauge(gauge) => player.gauges[gauge.index()],
        })
    }

    /// Its HP, even if it is hidden by fog.
    pub(super) fn hp_of(&self, player: &Creature) -> u32 {
        self.unseen(player).map_or(player.hp, |unseen| unseen.hp)
    }

    /// Whether the first figure of `player` has reached the goal.
    pub(crate) fn is_at_goal(&self, player: &Creature) -> bool {
        let goal = self.rules().goal;
        goal > 0 && !player.conduct.forfeit && self.figures(player).next() >= Some(goal)
    }

    /// Whether a player has reached the goal, or only one can still play.
    pub(super) fn is_decided(&self) -> bool {
        let (rules, players) = (self.rules(), self.players());
        let playing = match rules.respawn {
            0 => {
                players.iter().filter(|it| it.is_alive()).count()
                    + self.unseen.iter().filter(|it| it.hp > 0).count()
            }
            _ => players
                .iter()
                .filter(|player| !player.conduct.forfeit)
                .count(),
        };
        playing <= 1 || (rules.goal > 0 && players.iter().any(|player| self.is_at_goal(player)))
    }
}
