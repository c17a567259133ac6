//! What only some games have: figures of their own that decide the places, and what each player sees through the fog.

use serde::Serialize;

use crate::engine::game::Game;
use crate::engine::map::Cell;
use crate::engine::ruleset::{Figure, Rules};

/// Each player's score and viewpoint, as the last frame left them.
#[derive(Default)]
pub(super) struct Scores(Vec<PlayerScore>);

#[derive(Clone, Default)]
struct PlayerScore {
    figures: Vec<u32>,
    /// The cell from which it sees, while it is alive.
    viewpoint: Option<Cell>,
}

/// What a frame says of scores and of the fog.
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
    if rules.places == Figure::CLASSIC {
        return Vec::new();
    }
    rules
        .places
        .iter()
        .map(|figure| Figure::label(figure.id(rules)))
        .collect()
}

impl Scores {
    /// Returns what has changed since the last frame.
    pub(super) fn update(&mut self, game: &Game) -> ScoreChanges {
        let rules = game.rules();
        let mut changes = ScoreChanges::default();
        self.0.resize(game.players().len(), PlayerScore::default());
        for (player, PlayerScore { figures, viewpoint }) in game.players().iter().zip(&mut self.0) {
            if rules.places != Figure::CLASSIC && !game.figures(player).eq(figures.iter().copied())
            {
                *figures = game.figures(player).collect();
                changes.scores.push((player.id, figures.clone()));
            }

            let now = if player.is_alive() {
                Some(player.at)
            } else {
                None
            };
            if rules.sight > 0 && *viewpoint != now {
                *viewpoint = now;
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
