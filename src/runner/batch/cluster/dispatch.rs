//! The coordinator's side of the queues. JetStream delivers, leases and retries; this keeps the queue filled, and
//! knows that a match is done only by its result.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use async_nats::Subscriber;
use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::{Message, object_store};
use futures_util::{FutureExt, StreamExt};
use tokio::time::{sleep, timeout};

use super::link::{LEASE, Link, NetworkError, SERVER_TIMEOUT};
use super::wire::{self, HEARTBEATS, Heartbeat, JOBS, RESULTS, Receipt};
use super::worker_list::{MatchHistory, WorkerList};
use crate::runner::batch::NatsOptions;
use crate::support::text::{Error, Result, count};

/// The fewest matches kept in the queue. It is short, so that tournaments on one server take turns.
const WINDOW: usize = 32;
/// How often the workers are reviewed, and a lost connection is looked at.
const TICK: Duration = Duration::from_millis(250);
/// So many failures in a row of a server that is there, such as one with a full disk, end the run.
const MAX_FAILURES: u32 = 8;

/// The matches to be played, as the queues see them.
pub(super) trait Workload {
    fn len(&self) -> usize;
    /// The message that asks for the match at `index`.
    fn message(&self, index: usize) -> Vec<u8>;
    /// The hashes of what the messages refer to.
    fn objects(&self) -> Vec<String>;
    fn object(&self, hash: &str) -> Result<Vec<u8>>;
    /// Counts a result, or says what is wrong with it.
    fn accept(&self, index: usize, replays: &[u8]) -> Result<Result<(), String>>;
    /// Tells the user something about the workers or the server.
    fn note(&self, note: &str);
}

/// A tournament's place on the server. Dropping it takes the tournament's bots off the server.
pub(super) struct Dispatcher {
    link: Arc<Link>,
    tournament: String,
    beats: Option<Subscriber>,
    worker_list: WorkerList,
    /// The notes that have been given, of those that are given only once.
    noted: HashSet<String>,
}

/// One list of matches on its way through the queues.
struct BatchProgress<'a> {
    work: &'a dyn Workload,
    /// The index of each match that is neither counted nor given up, by its key.
    open: HashMap<String, usize>,
    /// The index of the next match to put in the queue.
    next: usize,
    /// The matches that are in the queue, by their keys.
    queued: HashMap<String, MatchHistory>,
    /// Why no worker could play a match, by its index.
    given_up: BTreeMap<usize, String>,
    /// How many times in a row the server has failed.
    failures: u32,
}

/// Why the exchange with the server stopped. After a network error it is taken up again.
enum Interruption {
    Fatal(Error),
    NetworkError(NetworkError),
}

impl<E: Into<NetworkError>> From<E> for Interruption {
    fn from(error: E) -> Interruption {
        Interruption::NetworkError(error.into())
    }
}

impl Dispatcher {
    /// Connects to `server`. `tournament` is a word that is the same each time that this tournament is run, and that no
    /// other has.
    pub(super) fn open(server: &NatsOptions, tournament: String) -> Result<Dispatcher> {
        let link = Link::open(server)?;
        let beats = link.wait(link.client.subscribe(HEARTBEATS))?;
        let beats = beats
            .map_err(|error| Error::host(format!("cannot listen at {}: {error}", link.address)))?;
        let worker_list = WorkerList::default();
        Ok(Dispatcher {
            link: link.into(),
            tournament,
            beats: Some(beats),
            worker_list,
            noted: HashSet::new(),
        })
    }

    pub(super) fn address(&self) -> &str {
        &self.link.address
    }

    /// Has `work` played. Gives the matches that no worker could play, with the reasons.
    pub(super) fn run(&mut self, work: &dyn Workload) -> Result<BTreeMap<usize, String>> {
        let open = (0..work.len())
            .map(|index| (wire::hash(&work.message(index)), index))
            .collect();
        let mut progress = BatchProgress {
            work,
            open,
            next: 0,
            queued: HashMap::new(),
            given_up: BTreeMap::new(),
            failures: 0,
        };
        let link = Arc::clone(&self.link);
        loop {
            match link.wait(self.exchange(&mut progress))? {
                Ok(()) => return Ok(progress.given_up),
                Err(Interruption::Fatal(error)) => return Err(error),
                Err(Interruption::NetworkError(error))
                    if link.is_connected() && progress.failures >= MAX_FAILURES =>
                {
                    return Err(Error::host(format!(
                        "cannot go on with {}: {error}",
                        link.address
                    ))
                    .help("see the server's log, and check that its disk has room"));
                }
                Err(Interruption::NetworkError(_)) => progress.failures += 1,
            }
            if !link.is_connected() {
                work.note(&format!(
                    "lost the connection to {}; waiting for it",
                    link.address
                ));
            }
            link.wait(async {
                sleep(TICK).await;
                while !link.is_connected() {
                    progress.failures = 0;
                    sleep(TICK).await;
                }
            })?;
        }
    }

    /// Works until all is done or the server fails. It assumes nothing of the server, which may have lost everything.
    async fn exchange(&mut self, progress: &mut BatchProgress<'_>) -> Result<(), Interruption> {
        let statistics = self.link.client.statistics();
        let connects = || statistics.connects.load(Ordering::Relaxed);
        let connection = connects();
        let (mut results, mut backlog) = self.set_up(progress).await?;
        let started = Instant::now();
        let mut last_review = Instant::now();
        let mut last_activity = Instant::now();
        loop {
            // Results that came while no coordinator ran are taken first, so that their matches are not asked again.
            if backlog == 0 {
                self.fill_queue(progress).await?;
                if progress.queued.is_empty() {
                    return Ok(());
                }
            }
            match timeout(TICK, results.next()).await {
                Ok(message) => {
                    self.receive(progress, message.ok_or("the results ended")??)
                        .await?;
                    backlog = backlog.saturating_sub(1);
                    last_activity = Instant::now();
                }
                Err(_) => backlog = 0,
            }
            if !self.link.is_connected() || connects() != connection {
                return Err("the connection was lost".into());
            }
            if last_review.elapsed() < TICK {
                continue;
            }
            last_review = Instant::now();
            self.review(progress);
            if self.worker_list.jobs() == 0 && started.elapsed() > SERVER_TIMEOUT {
                self.note_once(
                    progress,
                    &format!(
                        "waiting for a worker: scriptbot worker --nats {}",
                        self.link.address
                    ),
                );
            }
            if !self.worker_list.is_idle() {
                last_activity = Instant::now();
            } else if last_activity.elapsed() > 2 * LEASE {
                // The server holds these for delivered, though no result came.
                for key in progress.queued.keys() {
                    self.enqueue(progress, key, true).await?;
                }
                return Err("the workers get no matches".into());
            }
        }
    }

    /// Puts on the server whatever it lacks. Gives the results to come, and how many are waiting.
    async fn set_up(
        &self,
        progress: &BatchProgress<'_>,
    ) -> Result<(pull::Stream, u64), Interruption> {
        let link = &self.link;
        link.match_queue().await?;
        let bucket = object_store::Config {
            bucket: wire::bucket_name(&self.tournament),
            ..Default::default()
        };
        let bucket = link.streams.create_object_store(bucket).await?;
        for hash in progress.work.objects() {
            if bucket.info(&hash).await.is_err() {
                bucket
                    .put(
                        hash.as_str(),
                        &mut progress
                            .work
                            .object(&hash)
                            .map_err(Interruption::Fatal)?
                            .as_slice(),
                    )
                    .await?;
            }
        }
        for key in progress.queued.keys() {
            self.enqueue(progress, key, false).await?;
        }
        // A new consumer starts with what the last one was given and did not finish.
        let results = link.queue(RESULTS).await?;
        let _ = results.delete_consumer(&self.tournament).await;
        let durable_name = Some(self.tournament.clone());
        let filter_subject = format!("{RESULTS}.{}", self.tournament);
        let consumer = results
            .create_consumer(pull::Config {
                durable_name,
                filter_subject,
                ..Default::default()
            })
            .await?;
        Ok((
            consumer
                .stream()
                .max_messages_per_batch(WINDOW)
                .messages()
                .await?,
            consumer.cached_info().num_pending,
        ))
    }

    /// Puts more matches in the queue, until there are enough for all workers.
    async fn fill_queue(&self, progress: &mut BatchProgress<'_>) -> Result<(), Interruption> {
        let window = WINDOW + 2 * self.worker_list.jobs();
        while progress.queued.len() < window
            && progress.next < progress.work.len()
            && progress.given_up.len() < WINDOW
        {
            let key = wire::hash(&progress.work.message(progress.next));
            if progress.open.contains_key(&key) {
                self.enqueue(progress, &key, false).await?;
                progress.queued.insert(key, MatchHistory::default());
            }
            progress.next += 1;
        }
        Ok(())
    }

    /// Puts a match in the queue: `again`, or only if it is not there yet.
    async fn enqueue(
        &self,
        progress: &BatchProgress<'_>,
        key: &str,
        again: bool,
    ) -> Result<(), Interruption> {
        let message =
            PublishMessage::build().payload(progress.work.message(progress.open[key]).into());
        let message = if again {
            message
        } else {
            message.expected_last_subject_sequence(0)
        };
        match self
            .link
            .streams
            .send_publish(format!("{JOBS}.{}.{key}", self.tournament), message)
            .await?
            .await
        {
            Err(error) if error.kind() != PublishErrorKind::WrongLastSequence => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Takes a message from the queue of results.
    async fn receive(
        &mut self,
        progress: &mut BatchProgress<'_>,
        message: Message,
    ) -> Result<(), Interruption> {
        // Anything else is a second result of a match that is counted already.
        if let Some((receipt, body)) = wire::unframe::<Receipt>(&message.payload)
            && progress.open.contains_key(&receipt.key)
        {
            self.take_result(progress, receipt, body).await?;
        }
        Ok(message.ack().await?)
    }

    /// Counts a result, or else asks for its match again. The replays are `body`, unless `receipt` names an object.
    async fn take_result(
        &mut self,
        progress: &mut BatchProgress<'_>,
        receipt: Receipt,
        body: &[u8],
    ) -> Result<(), Interruption> {
        let Receipt {
            key,
            worker,
            object,
        } = receipt;
        let index = progress.open[&key];
        let verdict = match &object {
            None => progress.work.accept(index, body),
            Some(hash) => match self.link.fetch(&self.tournament, hash).await {
                Ok(replays) => progress.work.accept(index, &replays),
                Err(error) if self.link.is_connected() => Ok(Err(error.to_string())),
                Err(error) => return Err(Interruption::NetworkError(error)),
            },
        };

        if let Err(reason) = verdict.map_err(Interruption::Fatal)? {
            let reason = format!("a replay from {worker} was refused: {reason}");
            self.note_once(progress, &reason);
            let history = progress.queued.entry(key.clone()).or_default();
            history.rejections.push(reason);
            self.enqueue(progress, &key, true).await?;
        } else {
            progress.open.remove(&key);
            progress.queued.remove(&key);
            progress.failures = 0;
        }
        if let Some(hash) = object {
            let _ = self.link.bucket(&self.tournament).await?.delete(hash).await;
        }
        Ok(())
    }

    /// The next heartbeat that has arrived, without waiting for one.
    fn next_heartbeat(&mut self) -> Option<async_nats::Message> {
        let beats = self.beats.as_mut()?;
        tokio::task::unconstrained(beats.next()).now_or_never()?
    }

    /// Hears the workers, and gives up the matches that none of them will play.
    fn review(&mut self, progress: &mut BatchProgress<'_>) {
        let now = Instant::now();
        while let Some(message) = self.next_heartbeat() {
            let Ok(beat) = serde_json::from_slice::<Heartbeat>(&message.payload) else {
                continue;
            };
            let joins = format!(
                "worker {} joins, with {}",
                beat.name,
                count(beat.jobs, "job")
            );
            if let Some((key, reason)) = &beat.refusal
                && progress.queued.contains_key(key)
            {
                self.note_once(
                    progress,
                    &format!("worker {} hands back matches: {reason}", beat.name),
                );
            }
            if self
                .worker_list
                .record_heartbeat(beat, &mut progress.queued, now)
            {
                progress.work.note(&joins);
            }
        }
        for name in self.worker_list.remove_silent(now) {
            progress.work.note(&format!("worker {name} has left"));
        }
        progress.queued.retain(|key, history| {
            let Some(reason) = self.worker_list.reason_to_give_up(key, history, now) else {
                return true;
            };
            if let Some(index) = progress.open.remove(key) {
                progress.given_up.insert(index, reason);
            }
            false
        });
    }

    fn note_once(&mut self, progress: &BatchProgress<'_>, note: &str) {
        if self.noted.insert(note.to_owned()) {
            progress.work.note(note);
        }
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        let Dispatcher {
            link,
            tournament,
            beats,
            ..
        } = self;
        link.runtime.block_on(async {
            // A subscription ends itself in a task, so it must be dropped inside the runtime.
            drop(beats.take());
            if link.is_connected() {
                let _ = link
                    .streams
                    .delete_object_store(wire::bucket_name(tournament))
                    .await;
                let _ = link
                    .streams
                    .delete_consumer_from_stream(tournament, wire::stream_name(RESULTS))
                    .await;
            }
        });
    }
}
