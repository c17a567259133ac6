//! Backward induction over both cells and both HP, from the last turn of the match.

use super::floorplan::{Beside, Floorplan, MAX_CELLS};
use super::outlook::{Outlook, Outlooks, Rested};

/// The pairs of cells, over all layers, after which no earlier turn is solved. They bound its time and memory.
const MAX_PAIRS: usize = 24 << 20;
/// The number of distinct outlooks after which no earlier turn is solved.
const MAX_OUTLOOKS: usize = 1 << 20;

/// Each pair of cells has the number of an outlook: by the cell of the side that waits, and then that of the side whose
/// turn ends.
type Layer = Vec<u32>;

/// The outlook of every pair of cells, for each of the last turns of a duel.
pub(super) struct Solution {
    cells: usize,
    outlooks: Outlooks,
    /// One layer for each number of turns that are still to begin.
    layers: Vec<Layer>,
    /// The layer that would come next, if it is one of those. From there on they repeat.
    repeats: Option<usize>,
}

/// The EP of a turn begun wounded, and of one begun at full health, which is at most 1 more.
pub(super) type TurnEp = [usize; 2];

impl Solution {
    /// Solves the last `turns` turns, or as many as it can. `turn_ep` is that of the last to move, and then that of the other.
    pub(super) fn new(floorplan: &Floorplan, turn_ep: [TurnEp; 2], turns: usize) -> Solution {
        let cells = floorplan.steps.len();
        let mut solution = Solution {
            cells,
            outlooks: Outlooks::new(),
            layers: vec![vec![Outlooks::END; cells * cells]],
            repeats: None,
        };
        let mut close = vec![vec![[Outlook::LOST; 4]; cells]; turn_ep[0][1].max(turn_ep[1][1]) + 1];
        while solution.layers.len() <= turns && solution.repeats.is_none() && solution.has_room() {
            let left = solution.layers.len();
            let layer = solution.one_turn_earlier(floorplan, turn_ep[(left - 1) % 2], &mut close);
            solution.repeats = (left % 2..left)
                .step_by(2)
                .find(|&known| solution.layers[known] == layer);
            if solution.repeats.is_none() {
                solution.layers.push(layer);
            }
        }
        solution
    }

    fn has_room(&self) -> bool {
        self.layers.len() * self.cells.pow(2) < MAX_PAIRS && self.outlooks.len() < MAX_OUTLOOKS
    }

    /// The outlook of a side that ends its turn on `own_cell`, with its rival on `rival_cell` and `turns` still to begin.
    pub(super) fn outlook(
        &self,
        turns: usize,
        own_cell: usize,
        rival_cell: usize,
    ) -> Option<&Outlook> {
        let layer = match self.repeats {
            Some(first) if turns >= first => first + (turns - first) % (self.layers.len() - first),
            _ => turns,
        };
        let number = self.layers.get(layer)?[rival_cell * self.cells + own_cell];
        Some(self.outlooks.get(number))
    }

    /// Fills `by_ep` with the outlooks of a side that stands next to its rival: by EP left, the rival's cell and the
    /// direction faced.
    fn at_close_quarters(&self, floorplan: &Floorplan, by_ep: &mut [Vec<[Outlook; 4]>]) {
        let later = &self.layers[self.layers.len() - 1];
        for ep in 0..by_ep.len() {
            let (less, more) = by_ep.split_at_mut(ep);
            for (rival_cell, way, stand) in floorplan.all_stands() {
                let mut best = less
                    .last()
                    .map_or(Outlook::LOST, |spent| spent[rival_cell][way]);
                // It may walk off with all its EP. Cells next to each other often share an outlook, which is then taken once.
                let mut last = None;
                for &cell in &stand.rings[ep] {
                    let end = later[rival_cell * self.cells + usize::from(cell)];
                    if last != Some(end) {
                        last = Some(end);
                        best.keep_better(self.outlooks.get(end));
                    }
                }
                // It may strike, push, or walk round to another side.
                if let Some(spent) = less.last() {
                    best.keep_better(&spent[rival_cell][way].after_a_blow());
                    match floorplan.beside[rival_cell][way] {
                        Beside::Wall => {}
                        Beside::Trap => best = Outlook::WON,
                        Beside::Open(beyond) => best.keep_better(&spent[beyond][way]),
                    }
                }
                for &(steps, other) in stand.round.iter().filter(|&&(steps, _)| steps <= ep) {
                    best.keep_better(&less[ep - steps][rival_cell][other]);
                }
                more[0][rival_cell][way] = best;
            }
        }
    }

    /// Works out the layer before the earliest that is known. `close` is a buffer for [`Solution::at_close_quarters`].
    #[expect(
        clippy::large_stack_arrays,
        reason = "arrays of a fixed size spare the innermost loop its checks of bounds"
    )]
    fn one_turn_earlier(
        &mut self,
        floorplan: &Floorplan,
        [wounded, rested]: TurnEp,
        close: &mut [Vec<[Outlook; 4]>],
    ) -> Layer {
        self.at_close_quarters(floorplan, close);
        let cells = self.cells;
        let mut layer = vec![Outlooks::END; cells * cells];
        let best = &mut [Outlook::LOST; MAX_CELLS];
        let spent = &mut [Outlook::LOST; MAX_CELLS];
        let mut if_rested = vec![Rested::default(); cells];
        let mut hashes = Vec::with_capacity(cells);
        for (rival_cell, later) in self.layers[self.layers.len() - 1].chunks(cells).enumerate() {
            let stands = &floorplan.stands[rival_cell];
            // Away from the rival, all that an EP buys is a step, and from the second on, to stay is a step and back.
            // So each colour follows from the other alone, and half the cells at a time stay in the processor's cache.
            for last in 0..2 {
                for (ep, close) in (1..).zip(&close[1..=wounded]) {
                    let colour = floorplan.colours[(last + wounded - ep) % 2].clone();
                    // The two buffers take turns, so that the outlooks with all the EP end up in `best`.
                    let (to, from) = if (wounded - ep).is_multiple_of(2) {
                        (&mut *best, &*spent)
                    } else {
                        (&mut *spent, &*best)
                    };
                    let cells = to[colour.clone()]
                        .iter_mut()
                        .zip(&floorplan.steps[colour.clone()]);
                    if ep == 1 {
                        for ((best, steps), &stayed) in cells.zip(&later[colour.clone()]) {
                            best.set_to_best_of(around(steps, |to| self.outlooks.get(later[to])));
                            best.keep_better(self.outlooks.get(stayed));
                        }
                    } else {
                        for (best, steps) in cells {
                            best.set_to_best_of(around(steps, |to| &from[to]));
                        }
                    }
                    for (way, stand) in stands.iter().enumerate() {
                        if let Some(stand) = stand
                            && colour.contains(&stand.at)
                        {
                            to[stand.at] = close[rival_cell][way];
                        }
                    }
                }
            }

            // A rested side may have one more EP.
            for (own_cell, (row, steps)) in if_rested.iter_mut().zip(&floorplan.steps).enumerate() {
                *row = if rested > wounded {
                    Outlook::best_rested_of(around(steps, |to| &best[to]))
                } else {
                    best[own_cell].rested()
                };
            }
            for (way, stand) in stands.iter().enumerate() {
                if let Some(stand) = stand {
                    if_rested[stand.at] = close[rested][rival_cell][way].rested();
                }
            }

            hashes.clear();
            hashes.extend(
                best.iter()
                    .zip(&if_rested)
                    .map(|(wounded, rested)| wounded.hash(rested)),
            );
            for own_cell in (0..cells).filter(|&own_cell| own_cell != rival_cell) {
                layer[own_cell * cells + rival_cell] =
                    self.outlooks
                        .before(hashes[own_cell], &best[own_cell], &if_rested[own_cell]);
            }
        }
        layer
    }
}

/// The outlooks one step from a cell.
#[expect(
    clippy::inline_always,
    reason = "the speed of the solver hangs on this being inlined"
)]
#[inline(always)]
fn around<'a>(
    &[north, east, south, west]: &[u16; 4],
    outlook: impl Fn(usize) -> &'a Outlook,
) -> [&'a Outlook; 4] {
    // The remainder changes no number, and spares a check of each.
    let at = |cell: u16| outlook(usize::from(cell) % MAX_CELLS);
    [at(north), at(east), at(south), at(west)]
}
