//! Exact odds where rolls depend on each other: where each table leads from every state that the roller's memory can be
//! in, weighted by how often it is in that state.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::roll::{Recall, Roller};
use crate::engine::ruleset::{Item, LootRow, LootTable, Prize, Ref, RollMemory, Rules};

/// The steps that a number costs if it has to be kept, which bounds the memory as well.
const KEEPING: usize = 32;
const MAX_SWEEPS: usize = 2000;
const DOUBLINGS: usize = 50;

/// The first numbers of an end in a [`Spread`]: its chance, and the chance of it with any item given.
const REACHED: usize = 0;
const ANYTHING: usize = 1;

/// By item, and last for nothing, the chance that a roll gives it.
pub(super) type ByItem = Vec<f64>;

/// The chances of a first roll and of the long run, unless they take over `most_steps`. `items` are those within reach.
pub(super) fn solve(
    rules: &Rules,
    table: Ref<LootTable>,
    roller: &Roller,
    items: &[Ref<Item>],
    most_steps: usize,
) -> Option<(ByItem, ByItem)> {
    let mut solver = Solver::new(
        rules,
        Roller {
            round: 1,
            ..*roller
        },
        items,
        most_steps,
    );
    // The states in which a round can begin.
    let mut starts = vec![solver.state(Recall::default())?];
    let mut known = HashMap::from([(starts[0], 0)]);
    // By start, the starts that lead to it, each with its chance, and where a roll from it ends.
    let mut sources = vec![Vec::new()];
    let mut rolls = Vec::new();
    while let Some(&start) = starts.get(rolls.len()) {
        let roll = solver.table(table, start)?;
        for (end, chances) in roll.ends(solver.width) {
            let state = solver.state(solver.states[end].clone().a_round_on())?;
            let next = *known.entry(state).or_insert_with(|| {
                starts.push(state);
                sources.push(Vec::new());
                starts.len() - 1
            });
            sources[next].push((rolls.len(), chances[REACHED]));
        }
        rolls.push(roll);
    }
    let blend = |shares: &[f64]| {
        let mut by_item = vec![0.0; rules.items.len() + 1];
        for (share, roll) in shares.iter().zip(&rolls) {
            for (_, chances) in roll.ends(solver.width) {
                items.iter().for_each(|item| {
                    by_item[item.index()] += share * chances[solver.columns[item.index()]]
                });
                by_item[rules.items.len()] +=
                    share * (chances[REACHED] - chances[ANYTHING]).max(0.0);
            }
        }
        by_item
    };
    let shares =
        steady_shares(&sources, most_steps).or_else(|| distant_shares(&sources, most_steps))?;
    Some((blend(&[1.0]), blend(&shares)))
}

/// The share of the time spent in each state, by Gauss–Seidel sweeps, damped so that a cycle cannot keep them swinging.
fn steady_shares(sources: &[Vec<(usize, f64)>], most_steps: usize) -> Option<Vec<f64>> {
    let mut shares = vec![1.0 / sources.len() as f64; sources.len()];
    let steps: usize = sources.iter().map(|sources| sources.len() + 4).sum();
    for _ in 0..MAX_SWEEPS.min(most_steps / steps) {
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
        shares
            .iter_mut()
            .zip(&next)
            .for_each(|(old, new)| *old = (*old + new / total) / 2.0);
        if change < 1e-13 {
            return Some(shares);
        }
    }
    None
}

/// The same shares for a few states that mix too slowly for sweeps: where very many rounds lead, by doubling their number.
fn distant_shares(sources: &[Vec<(usize, f64)>], most_steps: usize) -> Option<Vec<f64>> {
    let states = sources.len();
    states
        .checked_pow(3)
        .filter(|&steps| steps <= most_steps / DOUBLINGS)?;
    // Half of the rounds are skipped, which keeps the shares and breaks any cycle.
    let mut moves = vec![vec![0.0; states]; states];
    for (to, sources) in sources.iter().enumerate() {
        moves[to][to] += 0.5;
        sources
            .iter()
            .for_each(|&(from, chance)| moves[from][to] += chance / 2.0);
    }
    for _ in 0..DOUBLINGS {
        let twice = |first: &Vec<f64>| {
            let total: f64 = first.iter().sum();
            (0..states)
                .map(|to| {
                    first
                        .iter()
                        .zip(&moves)
                        .map(|(via, next)| via * next[to])
                        .sum::<f64>()
                        / total
                })
                .collect()
        };
        moves = moves.iter().map(twice).collect();
    }
    Some(moves.swap_remove(0))
}

/// The states in which some rolling can end.
#[derive(Clone, Default)]
struct Spread {
    states: Vec<usize>,
    /// For each state: [`REACHED`], [`ANYTHING`], and for each item the chance of ending there with it given.
    chances: Vec<f64>,
}

impl Spread {
    fn ends(&self, width: usize) -> impl Iterator<Item = (usize, &[f64])> {
        self.states
            .iter()
            .copied()
            .zip(self.chances.chunks_exact(width))
    }
}

/// Each of its methods gives `None` once the steps are used up.
struct Solver<'a> {
    rules: &'a Rules,
    roller: Roller,
    /// By item, its place among an end's chances.
    columns: Vec<usize>,
    width: usize,
    states: Vec<Recall>,
    known: BTreeMap<Recall, usize>,
    /// By table and state, where a roll ends.
    rolled: HashMap<(usize, usize), Rc<Spread>>,
    /// By state, its place in the spread that it was last added to.
    places: Vec<usize>,
    steps_left: usize,
}

impl<'a> Solver<'a> {
    fn new(rules: &'a Rules, roller: Roller, items: &[Ref<Item>], steps_left: usize) -> Solver<'a> {
        let mut columns = vec![0; rules.items.len()];
        items
            .iter()
            .zip(ANYTHING + 1..)
            .for_each(|(item, column)| columns[item.index()] = column);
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

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    fn state(&mut self, recall: Recall) -> Option<usize> {
        self.spend(KEEPING * (recall.size() + 8))?;
        Some(*self.known.entry(recall).or_insert_with_key(|recall| {
            self.states.push(recall.clone());
            self.places.push(0);
            self.states.len() - 1
        }))
    }

    /// The chances of `state` in `spread`, which gains it if need be. Only one spread may be growing at a time.
    fn end<'s>(&mut self, spread: &'s mut Spread, state: usize) -> Option<&'s mut [f64]> {
        if spread.states.get(self.places[state]) != Some(&state) {
            self.spend(KEEPING * (self.width + 2))?;
            self.places[state] = spread.states.len();
            spread.states.push(state);
            spread
                .chances
                .resize(spread.chances.len() + self.width, 0.0);
        }
        Some(&mut spread.chances[self.places[state] * self.width..][..self.width])
    }

    /// Nothing rolled yet, in `state`.
    fn start(&mut self, state: usize) -> Option<Spread> {
        let mut spread = Spread::default();
        self.end(&mut spread, state)?[REACHED] = 1.0;
        Some(spread)
    }

    fn table(&mut self, which: Ref<LootTable>, from: usize) -> Option<Rc<Spread>> {
        if let Some(known) = self.rolled.get(&(which.index(), from)) {
            return Some(Rc::clone(known));
        }
        let roller = self.roller;
        let mut spread = self.start(from)?;
        for row in self.rules.loot[which]
            .rows
            .iter()
            .filter(|row| row.weight.is_none() && roller.admits(row))
        {
            spread = self.give(spread, row)?;
        }
        let spread = Rc::new(self.then(&spread, |solver, state| {
            solver.draw(which, state).map(Rc::new)
        })?);
        self.rolled
            .insert((which.index(), from), Rc::clone(&spread));
        Some(spread)
    }

    fn draw(&mut self, which: Ref<LootTable>, from: usize) -> Option<Spread> {
        let table = &self.rules.loot[which];
        self.spend(KEEPING * table.rows.len())?;
        let mut recall = self.states[from].clone();
        let full = self.roller.weights(self.rules, table);
        let weights = self.roller.weights_now(which, table, &full, &mut recall);
        let total: u64 = weights.iter().sum();
        if total == 0 {
            return self.state(recall).and_then(|state| self.start(state));
        }
        let mut nested = Vec::new();
        let mut direct = Vec::new();
        for (index, (row, &weight)) in table
            .rows
            .iter()
            .zip(&*weights)
            .enumerate()
            .filter(|(_, (_, it))| **it > 0)
        {
            let mut state = from;
            if table.memory != RollMemory::None {
                let mut after = recall.clone();
                self.roller.remember(which, table, &full, index, &mut after);
                state = self.state(after)?;
            }
            let chance = weight as f64 / total as f64;
            match row.prize {
                Prize::Table(_) => nested.push((
                    self.start(state).and_then(|start| self.give(start, row))?,
                    chance,
                )),
                _ => direct.push((state, row, chance)),
            }
        }
        let mut spread = self.mix(&nested)?;
        for (state, row, chance) in direct {
            let gifts = self.gifts(row)?;
            let chances = self.end(&mut spread, state)?;
            chances[REACHED] += chance;
            gifts
                .into_iter()
                .for_each(|(column, given)| chances[column] += chance * given);
        }
        Some(spread)
    }

    /// The columns that a row of items bears on, each with the chance that the row's count is enough.
    fn gifts(&mut self, row: &LootRow) -> Option<Vec<(usize, f64)>> {
        let gifts = self.roller.gifts(row);
        self.spend(KEEPING * gifts.len())?;
        let column = |item: Option<usize>| item.map_or(ANYTHING, |item| self.columns[item]);
        Some(
            gifts
                .into_iter()
                .map(|(item, chance)| (column(item), chance))
                .collect(),
        )
    }

    fn give(&mut self, mut spread: Spread, row: &LootRow) -> Option<Spread> {
        if let Prize::Table(inner) = row.prize {
            let share = 1.0 / f64::from(row.max - row.min + 1);
            let mut by_count = Vec::new();
            for times in 0..row.max {
                let next = self.then(&spread, |solver, state| solver.table(inner, state))?;
                by_count.extend((times >= row.min).then_some((spread, share)));
                spread = next;
            }
            by_count.push((spread, share));
            return self.mix(&by_count);
        }
        for (column, given) in self.gifts(row)? {
            self.spend(spread.states.len())?;
            for chances in spread.chances.chunks_exact_mut(self.width) {
                chances[column] += (chances[REACHED] - chances[column]) * given;
            }
        }
        Some(spread)
    }

    /// `first`, followed by what `next` does from each of its ends.
    fn then(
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
            self.spend(KEEPING + second.states.len() * (self.width + 4))?;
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

    /// One of `spreads`, each at its chance.
    fn mix(&mut self, spreads: &[(Spread, f64)]) -> Option<Spread> {
        let mut mixed = Spread::default();
        for (spread, share) in spreads {
            for (state, chances) in spread.ends(self.width) {
                self.end(&mut mixed, state)?
                    .iter_mut()
                    .zip(chances)
                    .for_each(|(sum, chance)| *sum += share * chance);
            }
        }
        Some(mixed)
    }
}
