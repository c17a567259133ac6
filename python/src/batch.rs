//! Many matches against built-in bots, stepped together on a pool of threads.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use scriptbot::sim::{Arrays, Episodes, Lineup};

use crate::layout::{Layout, Observations};
use crate::session::Session;
use crate::{Error, OrRaise, convert};

const MAX_MATCHES: usize = 1 << 16;
const MAX_THREADS: usize = 1024;
/// The most bytes of one step's observations.
const MAX_BYTES: usize = 256 << 20;

/// Matches that are stepped together. The Gymnasium environments are built on this.
#[pyclass(module = "scriptbot._core")]
pub(crate) struct Batch {
    lineup: Arc<Lineup>,
    #[pyo3(get)]
    layout: Py<Layout>,
    size: usize,
    records: bool,
    /// The matches, of which there are none until the first reset.
    matches: Vec<Episodes>,
    /// The threads that step the matches. Without them, the caller's thread does the work.
    pool: Option<ThreadPool>,
}

/// The observations, the rewards, and whether each match is over.
type Stepped<'py> = (
    Bound<'py, PyDict>,
    Bound<'py, PyArray1<f64>>,
    Bound<'py, PyArray1<bool>>,
);

impl Batch {
    /// Does `work` to each match, which is given its number, and then observes them all. Other Python threads run meanwhile.
    fn advance<'py, T: Send>(
        &mut self,
        py: Python<'py>,
        work: impl Fn(usize, &mut Episodes) -> Result<T, scriptbot::Error> + Sync,
    ) -> PyResult<(Bound<'py, PyDict>, Vec<T>)> {
        self.expect_started()?;
        let mut observations = Observations::new(&self.layout.get().inner, Some(self.size));
        let run = |(number, (episodes, arrays)): (usize, (&mut Episodes, Arrays<'_>))| {
            let result = work(number, episodes)?;
            episodes.observe(arrays).map(|()| result)
        };
        let results: Result<Vec<T>, _> = py.detach(|| {
            let jobs = self
                .matches
                .iter_mut()
                .zip(observations.parts())
                .enumerate();
            match &self.pool {
                None => jobs.map(run).collect(),
                Some(pool) => {
                    let jobs: Vec<_> = jobs.collect();
                    pool.install(|| jobs.into_par_iter().map(run).collect())
                }
            }
        });
        Ok((observations.into_dict(py)?, results.or_raise()?))
    }

    fn expect_started(&self) -> PyResult<()> {
        if self.matches.is_empty() {
            Err(Error::new_err("no match has started: call `reset` first"))
        } else {
            Ok(())
        }
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        py: Python<'_>,
        terms: &Bound<'_, PyDict>,
        size: i64,
        threads: Option<i64>,
        records: bool,
    ) -> PyResult<Batch> {
        let size = expect_count("num_envs", size, MAX_MATCHES)?;
        let threads = match threads {
            Some(threads) => expect_count("threads", threads, MAX_THREADS)?,
            None => std::thread::available_parallelism().map_or(1, usize::from),
        };
        let lineup = Lineup::from_json(convert::terms(terms)?, true).or_raise()?;
        let layout = Layout::of(py, &lineup)?;
        let room = MAX_BYTES / Observations::bytes_of_one(&layout.get().inner);
        if size > room {
            return Err(Error::new_err(format!(
                "{size} observations are over 256 MiB: set `num_envs` to {room} or less"
            )));
        }
        let pool = thread_pool(threads.min(size))?;
        Ok(Batch {
            lineup,
            layout,
            size,
            records,
            matches: Vec::new(),
            pool,
        })
    }

    /// Starts each run of matches anew from its seed, or without seeds goes on to the next match of each.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Option<Vec<u64>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let Some(seeds) = seeds else {
            return Ok(self.advance(py, |_, episodes| episodes.next_match())?.0);
        };
        if seeds.len() != self.size {
            return Err(Error::new_err(format!(
                "give one seed for each of the {} matches, not {}",
                self.size,
                seeds.len()
            )));
        }
        let start =
            |seed| Episodes::start(&self.lineup, &self.layout.get().inner, seed, self.records);
        self.matches = seeds
            .into_iter()
            .map(start)
            .collect::<Result<_, _>>()
            .or_raise()?;
        Ok(self.advance(py, |_, _| Ok(()))?.0)
    }

    /// Plays an action in each match. One that was over is replaced by the next, and its action is not played.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Stepped<'py>> {
        let layout = &self.layout.get().inner;
        let actions: Vec<usize> = actions
            .as_array()
            .iter()
            .map(|&action| known_action(action, layout))
            .collect::<Result<_, _>>()
            .or_raise()?;
        if actions.len() != self.size {
            let message = format!(
                "give one action for each of the {} matches, not {}",
                self.size,
                actions.len()
            );
            return Err(Error::new_err(message));
        }
        let (observations, results) = self.advance(py, |number, episodes| {
            let reward = match episodes.simulation().view() {
                Some(_) => episodes.step(actions[number])?,
                None => episodes.next_match().map(|()| 0.0)?,
            };
            Ok((reward, episodes.simulation().view().is_none()))
        })?;
        let (rewards, over): (Vec<f64>, Vec<bool>) = results.into_iter().unzip();
        Ok((
            observations,
            rewards.into_pyarray(py),
            over.into_pyarray(py),
        ))
    }

    /// A clone of the first match.
    fn session(&self, py: Python<'_>) -> PyResult<Session> {
        self.expect_started()?;
        Ok(Session::with(
            self.matches[0].simulation().clone(),
            self.layout.clone_ref(py),
        ))
    }
}

/// Checks that the argument `name` is a `number` from 1 to `max`.
fn expect_count(name: &str, number: i64, max: usize) -> PyResult<usize> {
    match usize::try_from(number) {
        Ok(count) if (1..=max).contains(&count) => Ok(count),
        _ => Err(Error::new_err(format!(
            "`{name}` is from 1 to {max}, not {number}"
        ))),
    }
}

/// A pool of so many `threads`, unless one is enough.
fn thread_pool(threads: usize) -> PyResult<Option<ThreadPool>> {
    if threads <= 1 {
        return Ok(None);
    }
    match ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => Ok(Some(pool)),
        Err(error) => Err(Error::new_err(format!(
            "cannot start {threads} threads: {error}"
        ))),
    }
}

/// Checks that `action` is the number of an action in `layout`.
fn known_action(action: i64, layout: &scriptbot::sim::Layout) -> Result<usize, scriptbot::Error> {
    match usize::try_from(action) {
        Ok(index) if index < layout.actions().len() => Ok(index),
        _ => Err(layout.no_such_action(action)),
    }
}
