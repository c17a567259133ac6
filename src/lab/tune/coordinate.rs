//! Coordinate search over a personality's weights. A sweep tries each weight one step up and one step down, and keeps
//! each move that helps. The step is halved after a sweep in which no move helped.

use serde::{Deserialize, Serialize};

use crate::engine::ruleset::Weights;

const FIRST_STEP: i32 = 80;
const LAST_STEP: i32 = 5;
const MOVES_IN_A_SWEEP: usize = 2 * Weights::COLUMNS.len();

/// Weights in the order of [`Weights::COLUMNS`].
type Columns = [i32; Weights::COLUMNS.len()];

/// A search under way. It only proposes candidates: its caller plays them, and says which to keep.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CoordinateSearch {
    start: Columns,
    /// How far a weight may move from `start`.
    max_distance: i32,
    step: i32,
    best: Columns,
    best_before_sweep: Columns,
    /// The number of this sweep's moves that have been considered.
    moves: usize,
    /// Every candidate that has been proposed. The first is `start`.
    tried: Vec<Columns>,
}

impl CoordinateSearch {
    pub(super) fn new(start: Weights, max_distance: i32) -> CoordinateSearch {
        let start = start.columns();
        CoordinateSearch {
            start,
            max_distance,
            step: FIRST_STEP.min(max_distance),
            best: start,
            best_before_sweep: start,
            moves: 0,
            tried: Vec::new(),
        }
    }

    /// The next weights to try, or `None` once the step is too small. The first are those that it started with.
    pub(super) fn next_candidate(&mut self) -> Option<Weights> {
        let mut candidate = self.start;
        while self.tried.contains(&candidate) {
            candidate = self.next_move()?;
        }
        self.tried.push(candidate);
        Some(Weights::from_columns(candidate))
    }

    /// Makes `weights` the point that later moves start from.
    pub(super) fn accept(&mut self, weights: Weights) {
        self.best = weights.columns();
    }

    pub(super) fn best(&self) -> Weights {
        Weights::from_columns(self.best)
    }

    /// The number of candidates that have been proposed.
    pub(super) fn candidates(&self) -> u32 {
        self.tried.len() as u32
    }

    /// The best weights with one of them moved by a step, whether or not that has been tried.
    fn next_move(&mut self) -> Option<Columns> {
        if self.moves >= MOVES_IN_A_SWEEP {
            if self.best == self.best_before_sweep {
                self.step /= 2;
            }
            self.best_before_sweep = self.best;
            self.moves = 0;
        }
        if self.step < LAST_STEP.min(self.max_distance).max(1) {
            return None;
        }

        let column = self.moves / 2;
        let change = if self.moves.is_multiple_of(2) {
            self.step
        } else {
            -self.step
        };
        self.moves += 1;

        let lowest = self.start[column] - self.max_distance;
        let highest = self.start[column] + self.max_distance;
        let mut moved = self.best;
        moved[column] = (moved[column] + change)
            .clamp(lowest, highest)
            .clamp(0, Weights::MAX);
        Some(moved)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches from weights of 100 for those nearest to `peak`, and stores and reads the search after each candidate.
    fn climb(peak: Columns, max_distance: i32) -> Columns {
        let distance = |weights: Weights| -> i32 {
            let pairs = weights.columns().into_iter().zip(peak);
            pairs.map(|(weight, wanted)| (weight - wanted).abs()).sum()
        };
        let mut search = CoordinateSearch::new(Weights::from_columns([100; 5]), max_distance);
        while let Some(candidate) = search.next_candidate() {
            if distance(candidate) < distance(search.best()) {
                search.accept(candidate);
            }
            search = toml::from_str(&toml::to_string(&search).unwrap()).unwrap();
        }
        search.best().columns()
    }

    #[test]
    fn it_finds_the_peak_or_the_nearest_weights_that_it_may_reach() {
        let peak = [0, 100, 415, 65, 130];
        assert_eq!(climb(peak, Weights::MAX), peak);
        assert_eq!(climb(peak, 3), [97, 100, 103, 97, 103]);
    }
}
