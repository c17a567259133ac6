//! Plays matches under one policy for faults and retries, on this machine's threads or on a cluster.

use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use super::{Job, NatsOptions};
use crate::engine::game::{Game, MatchSpec};
use crate::engine::referee::{Call, Header, Listener, Match, Outcome, Record, Usage};
use crate::engine::replay::Writer;
use crate::runner::LoadedBot;
use crate::runner::bot::RunSettings;
use crate::support::pool::each;
use crate::support::text::{Error, ErrorKind, Result, count};

const MAX_REPAIRS: u32 = 3;

/// Plays matches. Threads can share one, and may each be playing a match.
#[derive(Clone)]
pub(crate) struct Executor {
    pub(crate) running: RunSettings,
    /// How many matches are played at once.
    pub(crate) jobs: usize,
    /// Its name in the replays, if it is a worker of a cluster.
    pub(super) worker: Option<String>,
    /// Every match holds this to read. A second attempt holds it to write, and so runs alone.
    solo_lock: Arc<RwLock<()>>,
    #[cfg(feature = "cluster")]
    cluster: Option<Arc<std::sync::Mutex<super::cluster::Coordinator>>>,
}

/// The attempts at one match, each with the listener that heard it.
pub(crate) struct Attempts<L> {
    /// An attempt that was set aside, since the machine starved a bot of CPU time.
    pub(crate) first: Option<L>,
    /// The attempt that counts.
    pub(crate) last: L,
    pub(crate) outcome: Outcome,
}

/// Matches to be played in any order, and whoever wants their replays.
pub(crate) trait Batch: Sync {
    /// How many matches there are.
    fn len(&self) -> usize;
    /// The match at `index`, which is the same each time that it is asked for.
    fn job(&self, index: usize) -> Result<Job>;
    /// Is called once for each match, from any thread, with its gzipped replays. An error ends the batch.
    fn finished(&self, index: usize, attempts: Attempts<Vec<u8>>) -> Result<()>;
    /// The smoke match that the bots have passed. A worker on which one fails it is unfit to play that bot.
    #[cfg(feature = "cluster")]
    fn smoke_match(&self) -> MatchSpec;
    /// Hears of workers that come, go or have trouble.
    #[cfg(feature = "cluster")]
    fn note(&self, note: &str);
}

impl Executor {
    pub(crate) fn new(running: RunSettings, jobs: usize) -> Executor {
        Executor {
            running,
            jobs,
            worker: None,
            solo_lock: Arc::default(),
            #[cfg(feature = "cluster")]
            cluster: None,
        }
    }

    /// Has batches played on the cluster at `server`, if one is named. `home` is the folder that the results go to, and
    /// `queue` tells apart the executors that fill one folder side by side.
    pub(crate) fn connect(
        &mut self,
        server: &NatsOptions,
        home: &Path,
        queue: usize,
    ) -> Result<()> {
        match server.url {
            None => Ok(()),
            #[cfg(feature = "cluster")]
            Some(_) => {
                self.cluster = Some(Arc::new(
                    super::cluster::Coordinator::open(server, home, queue)?.into(),
                ));
                Ok(())
            }
            #[cfg(not(feature = "cluster"))]
            Some(_) => {
                let _ = queue;
                Err(super::no_cluster().help(format!(
                    "or leave out --nats, to fill {} from here",
                    home.display()
                )))
            }
        }
    }

    /// Where batches are played, as in `with 2 jobs`.
    pub(crate) fn describe(&self) -> String {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.cluster {
            return format!(
                "on the workers of {}",
                crate::support::pool::lock(cluster).address()
            );
        }
        format!("with {}", count(self.jobs, "job"))
    }

    /// Plays every match of `batch`, on the cluster if there is one.
    pub(crate) fn play_batch(&self, batch: &dyn Batch) -> Result<()> {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.cluster {
            return crate::support::pool::lock(cluster).play(batch, &self.running);
        }
        each(self.jobs, 0..batch.len(), |index| {
            batch.finished(index, self.record(&batch.job(index)?)?)
        })
    }

    /// Plays a match on this machine. Each attempt is heard by a new listener from `listen`.
    pub(crate) fn play<L: Listener>(
        &self,
        job: &Job,
        listen: impl Fn() -> L,
    ) -> Result<Attempts<L>> {
        let shared = self
            .solo_lock
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        let first = self.attempt(job, &listen)?;
        drop(shared);
        if !first.outcome.had_starvation() {
            return Ok(first);
        }
        let _alone = self
            .solo_lock
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        Ok(Attempts {
            first: Some(first.last),
            ..self.attempt(job, &listen)?
        })
    }

    /// Plays `job` once, and again if it turns out that a bot's build was damaged in the cache. Such a bot crashes or
    /// cannot start, through no fault of its own.
    fn attempt<L: Listener>(&self, job: &Job, listen: &impl Fn() -> L) -> Result<Attempts<L>> {
        for _ in 0..MAX_REPAIRS {
            let bots = job.bots.iter().filter_map(LoadedBot::external);
            let builds: Vec<_> = bots.map(|bot| (bot, bot.build())).collect();
            let mut last = listen();
            let played = self.seat(job).and_then(|game| game.play_with(&mut last));

            let is_suspect = match &played {
                Ok(outcome) => outcome.standings.iter().any(|standing| standing.faults > 0),
                Err(error) => error.kind() != ErrorKind::Interrupted,
            };
            let mut was_damaged = false;
            if is_suspect {
                for (bot, used) in &builds {
                    was_damaged |= bot.repair(used, &self.running)?;
                }
            }
            if !was_damaged {
                return Ok(Attempts {
                    first: None,
                    last,
                    outcome: played?,
                });
            }
        }
        Err(
            Error::host("the cache of builds is damaged again and again")
                .help("stop whatever is cleaning it"),
        )
    }

    /// [`Executor::play`], with each attempt's gzipped replay.
    pub(crate) fn record(&self, job: &Job) -> Result<Attempts<Vec<u8>>> {
        self.record_watching(job, &|_| ())
    }

    /// [`Executor::record`], which tells `watch` of each call as it is made.
    pub(crate) fn record_watching(
        &self,
        job: &Job,
        watch: &dyn Fn(&Call),
    ) -> Result<Attempts<Vec<u8>>> {
        let Attempts {
            first,
            last,
            outcome,
        } = self.play(job, || WatchedWriter {
            writer: Writer::in_memory(),
            watch,
        })?;
        let first = first.map(|first| first.writer.into_bytes()).transpose()?;
        Ok(Attempts {
            first,
            last: last.writer.into_bytes()?,
            outcome,
        })
    }

    /// Plays `bot` in the first seat of `smoke_match`, against idle bots. Returns the time that it used, or an error if
    /// it forfeits.
    pub(crate) fn smoke(&self, smoke_match: &MatchSpec, bot: &LoadedBot) -> Result<Usage> {
        let mut bots = vec![LoadedBot::builtin("idle")?; smoke_match.players.len()];
        bots[0] = bot.clone();
        let job = Job::new(smoke_match.clone(), bots)?;
        let outcome = self.play(&job, || ())?.outcome;
        let id = job.spec.players[0].id;
        let forfeited = outcome
            .standings
            .iter()
            .any(|standing| standing.id == id && standing.forfeit);
        if !forfeited {
            let usage = outcome.usage.iter().find(|(player, _)| *player == id);
            return Ok(usage.map(|(_, usage)| *usage).unwrap_or_default());
        }

        let fault = outcome
            .describe_first_fault(id, &job.spec.ruleset)
            .unwrap_or_else(|| "it took too long".to_owned());
        let error = Error::new(format!("it forfeited its smoke match: {fault}"));
        let stderr = outcome
            .first_fault(id)
            .map_or("", |call| &call.answer.stderr);
        Err(self.running.languages.with_advice(error, stderr))
    }

    /// Starts the players of `job`.
    fn seat(&self, job: &Job) -> Result<Match<'static>> {
        let players = job
            .bots
            .iter()
            .map(|bot| bot.player(&job.spec.ruleset, &self.running));
        let header = Header {
            worker: self.worker.clone(),
            ..self.running.header(job.spec.clone())?
        };
        Ok(Match {
            header,
            players: players.collect::<Result<_>>()?,
        })
    }
}

/// Writes a replay, and shows each call to somebody else.
struct WatchedWriter<'a> {
    writer: Writer<Vec<u8>>,
    watch: &'a dyn Fn(&Call),
}

impl Listener for WatchedWriter<'_> {
    fn hear(&mut self, record: Record<'_>, game: &Game) -> Result<()> {
        if let Record::Call(call) = record {
            (self.watch)(call);
        }
        self.writer.hear(record, game)
    }
}
