//! Which creature has which row. The features describe the rows, and a `CAST` is aimed at one.

use std::ops::Range;

use crate::engine::game::{Creature, Game};
use crate::engine::ruleset::{Aim, Rules};

const MONSTER_ROWS: usize = 8;
const FALLEN_ROWS: usize = 2;
const MAX_ROWS: usize = 9 + MONSTER_ROWS + FALLEN_ROWS;

/// The creature of each row. The first is the player who looks.
pub(super) type CreatureRows<'a> = [Option<&'a Creature>; MAX_ROWS];

pub(super) struct RowCounts {
    pub(super) rivals: Range<usize>,
    pub(super) monsters: Range<usize>,
    pub(super) fallen: Range<usize>,
}

impl RowCounts {
    pub(super) fn new(rules: &Rules, players: usize) -> RowCounts {
        let monsters = if rules.templates.iter().any(|template| !template.is_class) {
            MONSTER_ROWS
        } else {
            0
        };
        let fallen = if rules
            .abilities
            .iter()
            .any(|ability| ability.aim == Aim::Fallen)
        {
            FALLEN_ROWS
        } else {
            0
        };
        let living = players + monsters;
        RowCounts {
            rivals: 1..players,
            monsters: players..living,
            fallen: living..living + fallen,
        }
    }

    pub(super) fn names(&self) -> Vec<String> {
        let kinds = [
            ("rival", &self.rivals),
            ("monster", &self.monsters),
            ("fallen", &self.fallen),
        ];
        let others = kinds
            .into_iter()
            .flat_map(|(kind, rows)| (1..=rows.len()).map(move |nth| format!("{kind}{nth}")));
        ["me".to_owned()].into_iter().chain(others).collect()
    }

    /// The living rivals in the order of their next turns, and the monsters nearest first.
    pub(super) fn fill<'a>(&self, game: &'a Game, me: &'a Creature) -> CreatureRows<'a> {
        let mut roster = [None; MAX_ROWS];
        roster[0] = Some(me);
        self.rivals
            .clone()
            .zip(game.rivals_of(me.id))
            .for_each(|(row, rival)| roster[row] = Some(rival));
        if self.monsters.is_empty() {
            return roster;
        }
        let mut monsters: Vec<&Creature> = game
            .creatures()
            .iter()
            .filter(|creature| !creature.is_player())
            .collect();
        monsters.sort_unstable_by_key(|monster| {
            (game.ground().grid.distance(me.at, monster.at), monster.id)
        });
        for (rows, alive) in [(&self.monsters, true), (&self.fallen, false)] {
            let fitting = monsters
                .iter()
                .filter(|monster| monster.is_alive() == alive);
            rows.clone()
                .zip(fitting)
                .for_each(|(row, monster)| roster[row] = Some(monster));
        }
        roster
    }
}
