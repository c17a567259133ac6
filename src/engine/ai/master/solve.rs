//! Backward induction over both cells and both HP, from the last turn of the match.

use super::arena::{Beside, Floorplan, MAX_CELLS};
use super::outlook::{Outlook, Outlooks, Rested};

/// The pairs of cells, over all layers, after which no earlier turn is solved. They bound its time and memory.
const MAX_PAIRS: usize = 24 << 20;
/// The same for outlooks that differ.
const MAX_OUTLOOKS: usize = 1 << 20;

/// Each pair of cells has the number of an outlook: by the cell of the side that waits, and then that of the side whose
/// turn ends.
type Ply = Vec<u32>;

pub(super) struct Solution {
    cells: usize,
    outlooks: Outlooks,
    /// By the turns that are still to begin.
    layers: Vec<Ply>,
    /// The layer that would come next, if it is one of those. From there on they repeat.
    repeats: Option<usize>,
}

/// The EP of a turn begun wounded, and of one begun at full health, which is at most 1 more.
pub(super) type Energy = [usize; 2];

impl Solution {
    /// Solves the last `turns` turns, or as many as it can. `energy` is that of the last to move, and then that of the other.
    pub(super) fn new(arena: &Floorplan, energy: [Energy; 2], turns: usize) -> Solution {
        let (cells, outlooks) = (arena.steps.len(), Outlooks::new());
        let layers = vec![vec![Outlooks::END; cells * cells]];
        let mut solution = Solution {
            cells,
            outlooks,
            layers,
            repeats: None,
        };
        let mut close = vec![vec![[Outlook::LOST; 4]; cells]; energy[0][1].max(energy[1][1]) + 1];
        while solution.layers.len() <= turns && solution.repeats.is_none() && solution.has_room() {
            let left = solution.layers.len();
            let layer = solution.one_turn_earlier(arena, energy[(left - 1) % 2], &mut close);
            solution.repeats = (left % 2..left)
                .step_by(2)
                .find(|&known| solution.layers[known] == layer);
            solution
                .layers
                .extend(solution.repeats.is_none().then_some(layer));
        }
        solution
    }

    fn has_room(&self) -> bool {
        self.layers.len() * self.cells.pow(2) < MAX_PAIRS && self.outlooks.len() < MAX_OUTLOOKS
    }

    /// The outlook of a side that ends its turn on `own`, with its rival on `its` and `turns` still to begin.
    pub(super) fn outlook(&self, turns: usize, own: usize, its: usize) -> Option<&Outlook> {
        let layer = match self.repeats {
            Some(first) if turns >= first => first + (turns - first) % (self.layers.len() - first),
            _ => turns,
        };
        Some(
            self.outlooks
                .get(self.layers.get(layer)?[its * self.cells + own]),
        )
    }

    /// By EP left, the rival's cell and the direction faced, the outlook of a side that stands next to its rival.
    fn at_close_quarters(&self, arena: &Floorplan, by_ep: &mut [Vec<[Outlook; 4]>]) {
        let later = &self.layers[self.layers.len() - 1];
        for ep in 0..by_ep.len() {
            let (less, more) = by_ep.split_at_mut(ep);
            for (its, way, stand) in arena.all_stands() {
                let (mut best, mut last) = (
                    less.last().map_or(Outlook::LOST, |spent| spent[its][way]),
                    None,
                );
                for end in stand.rings[ep]
                    .iter()
                    .map(|&cell| later[its * self.cells + usize::from(cell)])
                {
                    if last.replace(end) != Some(end) {
                        best.or(self.outlooks.get(end));
                    }
                }
                if let Some(spent) = less.last() {
                    best.or(&spent[its][way].after_a_blow());
                    match arena.beside[its][way] {
                        Beside::Wall => {}
                        Beside::Trap => best = Outlook::WON,
                        Beside::Open(beyond) => best.or(&spent[beyond][way]),
                    }
                }
                for &(steps, other) in stand.round.iter().filter(|&&(steps, _)| steps <= ep) {
                    best.or(&less[ep - steps][its][other]);
                }
                more[0][its][way] = best;
            }
        }
    }

    fn one_turn_earlier(
        &mut self,
        arena: &Floorplan,
        [wounded, rested]: Energy,
        close: &mut [Vec<[Outlook; 4]>],
    ) -> Ply {
        self.at_close_quarters(arena, close);
        let (cells, mut layer) = (self.cells, vec![Outlooks::END; self.cells.pow(2)]);
        let (best, spent) = (
            &mut [Outlook::LOST; MAX_CELLS],
            &mut [Outlook::LOST; MAX_CELLS],
        );
        let mut if_rested = vec![Rested::default(); cells];
        let mut marks = Vec::with_capacity(cells);
        for (its, later) in self.layers[self.layers.len() - 1].chunks(cells).enumerate() {
            let stands = || {
                arena.stands[its]
                    .iter()
                    .enumerate()
                    .filter_map(|(way, it)| Some((way, it.as_ref()?.at)))
            };
            // Away from the rival, all that an EP buys is a step, and from the second on, to stay is a step and back.
            // So each colour follows from the other alone, and half the cells at a time stay in the processor's cache.
            for last in 0..2 {
                for (ep, close) in (1..).zip(&close[1..=wounded]) {
                    let colour = arena.colours[(last + wounded - ep) % 2].clone();
                    let (to, from) = if (wounded - ep) % 2 == 0 {
                        (&mut *best, &*spent)
                    } else {
                        (&mut *spent, &*best)
                    };
                    let cells = to[colour.clone()]
                        .iter_mut()
                        .zip(&arena.steps[colour.clone()]);
                    if ep == 1 {
                        for ((best, steps), &stayed) in cells.zip(&later[colour.clone()]) {
                            best.choose(around(steps, |to| self.outlooks.get(later[to])));
                            best.or(self.outlooks.get(stayed));
                        }
                    } else {
                        cells.for_each(|(best, steps)| best.choose(around(steps, |to| &from[to])));
                    }
                    stands()
                        .filter(|(_, at)| colour.contains(at))
                        .for_each(|(way, at)| to[at] = close[its][way]);
                }
            }
            for (own, (row, steps)) in if_rested.iter_mut().zip(&arena.steps).enumerate() {
                *row = if rested > wounded {
                    Outlook::choose_rested(around(steps, |to| &best[to]))
                } else {
                    best[own].rested()
                };
            }
            stands().for_each(|(way, at)| if_rested[at] = close[rested][its][way].rested());
            marks.clear();
            marks.extend(
                best.iter()
                    .zip(&if_rested)
                    .map(|(wounded, rested)| wounded.mark(rested)),
            );
            for own in (0..cells).filter(|&own| own != its) {
                layer[own * cells + its] =
                    self.outlooks
                        .before(marks[own], &best[own], &if_rested[own]);
            }
        }
        layer
    }
}

/// The outlooks one step from a cell. Written out, since the speed of the solver hangs on this being inlined.
#[inline(always)]
fn around<'a>(
    &[north, east, south, west]: &[u16; 4],
    outlook: impl Fn(usize) -> &'a Outlook,
) -> [&'a Outlook; 4] {
    // The remainder changes no number, and spares a check of each.
    let at = |cell: u16| outlook(usize::from(cell) % MAX_CELLS);
    [at(north), at(east), at(south), at(west)]
}
