//! Exact odds where rolls depend on each other.
//!
//! The roller's loot memory is treated as a Markov chain. This finds where a roll leads from each state that the memory
//! can be in, and weights the results by how often it is in that state.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::roll::{LootMemory, Roller};
use crate::engine::ruleset::{Item, LootRow, LootTable, Prize, Ref, RollMemory, Rules};

/// The steps that are charged for each number that is stored. This makes the limit on steps bound the memory too.
const STORAGE_COST: usize = 32;
const MAX_SWEEPS: usize = 2000;
const DOUBLINGS: usize = 50;

/// The column of a [`Spread`] that holds the chance of ending in a state.
const REACHED: usize = 0;
/// The column that holds the chance of ending in a state with any item given. The items' columns follow it.
const ANYTHING: usize = 1;

/// The chance that a roll gives each item, by its index. One more entry, the last, is the chance of nothing.
pub(super) type ByItem = Vec<f64>;

/// The chances of a first roll and of the long run, or `None` if they take over `max_steps` to work out. `items` are
/// those that `table` can give.
pub(super) fn solve(
    rules: &Rules,
    table: Ref<LootTable>,
    roller: &Roller,
    items: &[Ref<Item>],
    max_steps: usize,
) -> Option<(ByItem, ByItem)> {
    let roller = Roller {
        round: 1,
        ..*roller
    };
    let mut solver = Solver::new(rules, roller, items, max_steps);
    // The states in which a round can begin.
    let mut starts = vec![solver.state(LootMemory::default())?];
    let mut known = HashMap::from([(starts[0], 0)]);
    // For each start: the starts that lead to it with their chances, and where a roll from it ends.
    let mut sources = vec![Vec::new()];
    let mut rolls = Vec::new();
    while let Some(&start) = starts.get(rolls.len()) {
        let roll = solver.table(table, start)?;
        for (end, chances) in roll.ends(solver.width) {
            let state = solver.state(solver.states[end].clone().next_round())?;
            let next = *known.entry(state).or_insert_with(|| {
                starts.push(state);
                sources.push(Vec::new());
                starts.len() - 1
            });
            sources[next].push((rolls.len(), chances[REACHED]));
        }
        rolls.push(roll);
    }

    let shares =
        steady_shares(&sources, max_steps).or_else(|| distant_shares(&sources, max_steps))?;
    let first = solver.blend(&rolls, &[1.0], items);
    let long_run = solver.blend(&rolls, &shares, items);
    Some((first, long_run))
}

/// The share of the time spent in each state. `sources` lists for each state those that lead to it, with their chances.
/// It uses Gauss–Seidel sweeps, damped so that a cycle cannot keep them swinging.
fn steady_shares(sources: &[Vec<(usize, f64)>], max_steps: usize) -> Option<Vec<f64>> {
    let mut shares = vec![1.0 / sources.len() as f64; sources.len()];
    let steps: usize = sources.iter().map(|sources| sources.len() + 4).sum();
    for _ in 0..MAX_SWEEPS.min(max_steps / steps) {
        let mut next = shares.clone();
        for (state, sources) in sources.iter().enumerate() {
            let mut inflow = 0.0;
            let mut outflow = 1.0;
            for &(from, chance) in sources {
                if from == state {
                    outflow -= chance;
                } else {
                    inflow += next[from] * chance;
                }
            }
            next[state] = if outflow > 1e-12 {
                inflow / outflow
            } else {
                next[state] + inflow
            };
        }
        let total: f64 = next.iter().sum();
        let change: f64 = shares
            .iter()
            .zip(&next)
            .map(|(old, new)| (old - new / total).abs())
            .sum();
        for (old, new) in shares.iter_mut().zip(&next) {
            *old = f64::midpoint(*old, new / total);
        }
        if change < 1e-13 {
            return Some(shares);
        }
    }
    None
}

/// The shares of [`steady_shares`] for a few states that mix too slowly for sweeps. It squares the matrix of moves
/// again and again, to see where very many rounds lead.
fn distant_shares(sources: &[Vec<(usize, f64)>], max_steps: usize) -> Option<Vec<f64>> {
    let states = sources.len();
    if states.checked_pow(3)? > max_steps / DOUBLINGS {
        return None;
    }
    // Half of the rounds are skipped, which keeps the shares and breaks any cycle.
    let mut moves = vec![vec![0.0; states]; states];
    for (to, sources) in sources.iter().enumerate() {
        moves[to][to] += 0.5;
        for &(from, chance) in sources {
            moves[from][to] += chance / 2.0;
        }
    }
    for _ in 0..DOUBLINGS {
        moves = moves.iter().map(|row| move_again(row, &moves)).collect();
    }
    Some(moves.swap_remove(0))
}

/// One row of the square of `moves`. It is scaled to add up to 1, so that rounding errors do not grow.
fn move_again(row: &[f64], moves: &[Vec<f64>]) -> Vec<f64> {
    let total: f64 = row.iter().sum();
    let mut after = Vec::with_capacity(row.len());
    for to in 0..row.len() {
        let chance: f64 = row
            .iter()
            .zip(moves)
            .map(|(via, next)| via * next[to])
            .sum();
        after.push(chance / total);
    }
    after
}

/// The states of the loot memory in which some rolling can end, with their chances.
#[derive(Clone, Default)]
struct Spread {
    /// Each state of the loot memory that has been met. A state is named by its index here.
    states: Vec<usize>,
    /// For each state: [`REACHED`], [`ANYTHING`], and for each item the chance of ending there with it given.
    chances: Vec<f64>,
}

impl Spread {
    /// Each state, with its row of `width` chances.
    fn ends(&self, width: usize) -> impl Iterator<Item = (usize, &[f64])> {
        self.states
            .iter()
            .copied()
            .zip(self.chances.chunks_exact(width))
    }
}

/// Works out where rolls lead. Each method returns `None` once the steps are used up.
struct Solver<'a> {
    rules: &'a Rules,
    roller: Roller,
    /// The column of each item in a row of chances, by the item's index.
    columns: Vec<usize>,
    /// The number of columns in a row of chances.
    width: usize,
    states: Vec<LootMemory>,
    known: BTreeMap<LootMemory, usize>,
    /// The spreads that have been worked out, by table and starting state.
    rolled: HashMap<(usize, usize), Rc<Spread>>,
    /// The row of each state in the spread that it was last added to.
    places: Vec<usize>,
    steps_left: usize,
}

impl<'a> Solver<'a> {
    fn new(rules: &'a Rules, roller: Roller, items: &[Ref<Item>], steps_left: usize) -> Solver<'a> {
        let mut columns = vec![0; rules.items.len()];
        for (item, column) in items.iter().zip(ANYTHING + 1..) {
            columns[item.index()] = column;
        }
        Solver {
            rules,
            roller,
            columns,
            width: ANYTHING + 1 + items.len(),
            states: Vec::new(),
            known: BTreeMap::new(),
            rolled: HashMap::new(),
            places: Vec::new(),
            steps_left,
        }
    }

    /// The chance of each of `items` when each of `rolls` is made with its share of the time.
    fn blend(&self, rolls: &[Rc<Spread>], shares: &[f64], items: &[Ref<Item>]) -> ByItem {
        let nothing = self.rules.items.len();
        let mut by_item = vec![0.0; nothing + 1];
        for (share, roll) in shares.iter().zip(rolls) {
            for (_, chances) in roll.ends(self.width) {
                for item in items {
                    by_item[item.index()] += share * chances[self.columns[item.index()]];
                }
                by_item[nothing] += share * (chances[REACHED] - chances[ANYTHING]).max(0.0);
            }
        }
        by_item
    }

    /// Uses up `steps`.
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    /// The number of the state `loot_memory`, which is added if it is new.
    fn state(&mut self, loot_memory: LootMemory) -> Option<usize> {
        self.spend(STORAGE_COST * (loot_memory.size() + 8))?;
        Some(
            *self
                .known
                .entry(loot_memory)
                .or_insert_with_key(|loot_memory| {
                    self.states.push(loot_memory.clone());
                    self.places.push(0);
                    self.states.len() - 1
                }),
        )
    }

    /// The row of chances of `state` in `spread`, which is added if it is missing. Only one spread may be growing at a
    /// time.
    fn end<'s>(&mut self, spread: &'s mut Spread, state: usize) -> Option<&'s mut [f64]> {
        if spread.states.get(self.places[state]) != Some(&state) {
            self.spend(STORAGE_COST * (self.width + 2))?;
            self.places[state] = spread.states.len();
            spread.states.push(state);
            spread
                .chances
                .resize(spread.chances.len() + self.width, 0.0);
        }
        Some(&mut spread.chances[self.places[state] * self.width..][..self.width])
    }

    /// The spread before anything is rolled: it is in `state` for certain.
    fn start(&mut self, state: usize) -> Option<Spread> {
        let mut spread = Spread::default();
        self.end(&mut spread, state)?[REACHED] = 1.0;
        Some(spread)
    }

    /// Where one roll of a table leads from the state `from`.
    fn table(&mut self, which: Ref<LootTable>, from: usize) -> Option<Rc<Spread>> {
        if let Some(known) = self.rolled.get(&(which.index(), from)) {
            return Some(Rc::clone(known));
        }
        let roller = self.roller;
        let mut spread = self.start(from)?;
        for row in &self.rules.loot[which].rows {
            if roller.always_gets(row) {
                spread = self.give(spread, row)?;
            }
        }
        let spread = self.followed_by(&spread, |solver, state| {
            solver.draw(which, state).map(Rc::new)
        })?;
        let spread = Rc::new(spread);
        self.rolled
            .insert((which.index(), from), Rc::clone(&spread));
        Some(spread)
    }

    /// Where the table's draw by weight leads from the state `from`, without its sure rows.
    fn draw(&mut self, which: Ref<LootTable>, from: usize) -> Option<Spread> {
        let table = &self.rules.loot[which];
        self.spend(STORAGE_COST * table.rows.len())?;
        let mut loot_memory = self.states[from].clone();
        let full = self.roller.weights(self.rules, table);
        let weights = self
            .roller
            .weights_now(which, table, &full, &mut loot_memory);
        let total: u64 = weights.iter().sum();
        if total == 0 {
            return self.state(loot_memory).and_then(|state| self.start(state));
        }
        let mut nested = Vec::new();
        let mut direct = Vec::new();
        for (index, (row, &weight)) in table.rows.iter().zip(&*weights).enumerate() {
            if weight == 0 {
                continue;
            }
            let mut state = from;
            if table.memory != RollMemory::None {
                let mut after = loot_memory.clone();
                self.roller.remember(which, table, &full, index, &mut after);
                state = self.state(after)?;
            }
            let chance = weight as f64 / total as f64;
            if let Prize::Table(_) = row.prize {
                let start = self.start(state)?;
                nested.push((self.give(start, row)?, chance));
            } else {
                direct.push((state, row, chance));
            }
        }
        let mut spread = self.mix(&nested)?;
        for (state, row, chance) in direct {
            let row_chances = self.row_chances(row)?;
            let chances = self.end(&mut spread, state)?;
            chances[REACHED] += chance;
            for (column, given) in row_chances {
                chances[column] += chance * given;
            }
        }
        Some(spread)
    }

    /// The columns that a row of items bears on, each with the chance that the row's count is enough.
    fn row_chances(&mut self, row: &LootRow) -> Option<Vec<(usize, f64)>> {
        let row_chances = self.roller.item_chances(row);
        self.spend(STORAGE_COST * row_chances.len())?;
        let column = |item: Option<usize>| item.map_or(ANYTHING, |item| self.columns[item]);
        Some(
            row_chances
                .into_iter()
                .map(|(item, chance)| (column(item), chance))
                .collect(),
        )
    }

    /// Where `spread` leads when the prize of `row` is given as well.
    fn give(&mut self, mut spread: Spread, row: &LootRow) -> Option<Spread> {
        if let Prize::Table(inner) = row.prize {
            let share = 1.0 / f64::from(row.max - row.min + 1);
            let mut by_count = Vec::new();
            for times in 0..row.max {
                let next = self.followed_by(&spread, |solver, state| solver.table(inner, state))?;
                if times >= row.min {
                    by_count.push((spread, share));
                }
                spread = next;
            }
            by_count.push((spread, share));
            return self.mix(&by_count);
        }
        for (column, given) in self.row_chances(row)? {
            self.spend(spread.states.len())?;
            for chances in spread.chances.chunks_exact_mut(self.width) {
                chances[column] += (chances[REACHED] - chances[column]) * given;
            }
        }
        Some(spread)
    }

    /// Where `first` leads when `next` is rolled from each of its ends.
    fn followed_by(
        &mut self,
        first: &Spread,
        next: impl Fn(&mut Self, usize) -> Option<Rc<Spread>>,
    ) -> Option<Spread> {
        let seconds: Vec<Rc<Spread>> = first
            .states
            .iter()
            .map(|&state| next(self, state))
            .collect::<Option<_>>()?;
        let mut spread = Spread::default();
        for ((_, before), second) in first.ends(self.width).zip(seconds) {
            self.spend(STORAGE_COST + second.states.len() * (self.width + 4))?;
            for (state, after) in second.ends(self.width) {
                let sums = self.end(&mut spread, state)?;
                for column in 0..sums.len() {
                    let not_yet = before[REACHED] - before[column];
                    sums[column] += before[column] * after[REACHED] + not_yet * after[column];
                }
            }
        }
        Some(spread)
    }

    /// The spread of doing one of `spreads`, each at its chance.
    fn mix(&mut self, spreads: &[(Spread, f64)]) -> Option<Spread> {
        let mut mixed = Spread::default();
        for (spread, share) in spreads {
            for (state, chances) in spread.ends(self.width) {
                let sums = self.end(&mut mixed, state)?;
                for (sum, chance) in sums.iter_mut().zip(chances) {
                    *sum += share * chance;
                }
            }
        }
        Some(mixed)
    }
}
