//! What only some games have: figures of their own that decide the places, and what each player sees through the fog.

use serde::Serialize;

use crate::engine::game::Game;
use crate::engine::map::Cell;
use crate::engine::ruleset::{Figure, Rules};

/// By player, as in the last frame.
#[derive(Default)]
pub(super) struct Scores(Vec<(Vec<u32>, Option<Cell>)>);

#[derive(Default, Serialize)]
pub(super) struct ScoreChanges {
    /// Players, each with its [`labels`]' values.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scores: Vec<(u32, Vec<u32>)>,
    /// Players, each with the cells that it sees, as runs of a first cell and a length.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sights: Vec<(u32, Vec<(Cell, usize)>)>,
}

/// The figures that decide places, if they are not the usual ones.
pub(super) fn labels(rules: &Rules) -> Vec<String> {
    rules
        .places
        .iter()
        .filter(|_| rules.places != Figure::USUAL)
        .map(|it| Figure::label(it.id(rules)))
        .collect()
}

impl Scores {
    pub(super) fn follow(&mut self, game: &Game) -> ScoreChanges {
        let rules = game.rules();
        let mut changes = ScoreChanges::default();
        self.0.resize(game.players().len(), (Vec::new(), None));
        for (player, (figures, cell)) in game.players().iter().zip(&mut self.0) {
            if rules.places != Figure::USUAL && !game.figures(player).eq(figures.iter().copied()) {
                *figures = game.figures(player).collect();
                changes.scores.push((player.id, figures.clone()));
            }
            let now = player.is_alive().then_some(player.at);
            if rules.sight > 0 && std::mem::replace(cell, now) != now {
                let seen: Vec<Cell> = game.field_of_view(player).collect();
                let runs = seen
                    .chunk_by(|a, b| a + 1 == *b)
                    .map(|run| (run[0], run.len()));
                changes.sights.push((player.id, runs.collect()));
            }
        }
        changes
    }
}
