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

use super::link::{LEASE, Link, NetworkError, PATIENCE};
use super::wire::{self, BEATS, Beat, JOBS, RESULTS, Receipt};
use super::worker_list::{History, WorkerList};
use crate::runner::batch::NatsOptions;
use crate::support::text::{Error, Result, count};

/// The fewest matches kept in the queue. It is short, so that tournaments on one server take turns.
const WINDOW: usize = 32;
const TICK: Duration = Duration::from_millis(250);
/// So many failures in a row of a server that is there, such as one with a full disk, end the run.
const MAX_TROUBLES: u32 = 8;

/// The matches to be played, as the queues see them.
pub(super) trait Workload {
    fn len(&self) -> usize;
    fn message(&self, index: usize) -> Vec<u8>;
    /// The hashes of what the messages refer to.
    fn objects(&self) -> Vec<String>;
    fn object(&self, hash: &str) -> Result<Vec<u8>>;
    /// Counts a result, or says what is wrong with it.
    fn accept(&self, index: usize, replays: &[u8]) -> Result<Result<(), String>>;
    fn note(&self, note: &str);
}

/// A tournament's place on the server. Dropping it takes the tournament's bots off the server.
pub(super) struct Dispatcher {
    link: Arc<Link>,
    tournament: String,
    beats: Option<Subscriber>,
    worker_list: WorkerList,
    /// The notes that are said only once.
    said: HashSet<String>,
}

/// One list of matches on its way through the queues.
struct Flight<'a> {
    work: &'a dyn Workload,
    /// The index of each match that is neither counted nor given up, by its key.
    open: HashMap<String, usize>,
    /// The index of the next match to put in the queue.
    next: usize,
    queued: HashMap<String, History>,
    given_up: BTreeMap<usize, String>,
    troubles: u32,
}

enum Halt {
    Fatal(Error),
    NetworkError(NetworkError),
}

impl<E: Into<NetworkError>> From<E> for Halt {
    fn from(trouble: E) -> Halt {
        Halt::NetworkError(trouble.into())
    }
}

impl Dispatcher {
    /// `tournament` is a word that is the same each time that this tournament is run, and that no other has.
    pub(super) fn open(server: &NatsOptions, tournament: String) -> Result<Dispatcher> {
        let link = Link::open(server)?;
        let beats = link.wait(link.client.subscribe(BEATS))?;
        let beats = beats
            .map_err(|error| Error::host(format!("cannot listen at {}: {error}", link.address)))?;
        let worker_list = WorkerList::default();
        Ok(Dispatcher {
            link: link.into(),
            tournament,
            beats: Some(beats),
            worker_list,
            said: HashSet::new(),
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
        let mut flight = Flight {
            work,
            open,
            next: 0,
            queued: HashMap::new(),
            given_up: BTreeMap::new(),
            troubles: 0,
        };
        let link = Arc::clone(&self.link);
        loop {
            match link.wait(self.attend(&mut flight))? {
                Ok(()) => return Ok(flight.given_up),
                Err(Halt::Fatal(error)) => return Err(error),
                Err(Halt::NetworkError(trouble))
                    if link.connected() && flight.troubles >= MAX_TROUBLES =>
                {
                    return Err(Error::host(format!(
                        "cannot go on with {}: {trouble}",
                        link.address
                    ))
                    .help("see the server's log, and check that its disk has room"));
                }
                Err(Halt::NetworkError(_)) => flight.troubles += 1,
            }
            if !link.connected() {
                work.note(&format!(
                    "lost the connection to {}; waiting for it",
                    link.address
                ));
            }
            link.wait(async {
                sleep(TICK).await;
                while !link.connected() {
                    flight.troubles = 0;
                    sleep(TICK).await;
                }
            })?;
        }
    }

    /// Works until all is done or the server fails. It assumes nothing of the server, which may have lost everything.
    async fn attend(&mut self, flight: &mut Flight<'_>) -> Result<(), Halt> {
        let statistics = self.link.client.statistics();
        let connects = || statistics.connects.load(Ordering::Relaxed);
        let connection = connects();
        let (mut results, mut backlog) = self.set_up(flight).await?;
        let started = Instant::now();
        let mut checked = Instant::now();
        let mut stirred = Instant::now();
        loop {
            // Results that came while no coordinator ran are taken first, so that their matches are not asked again.
            if backlog == 0 {
                self.fill(flight).await?;
                if flight.queued.is_empty() {
                    return Ok(());
                }
            }
            match timeout(TICK, results.next()).await {
                Ok(message) => {
                    self.receive(flight, message.ok_or("the results ended")??)
                        .await?;
                    (backlog, stirred) = (backlog.saturating_sub(1), Instant::now());
                }
                Err(_) => backlog = 0,
            }
            if !self.link.connected() || connects() != connection {
                return Err("the connection was lost".into());
            }
            if checked.elapsed() < TICK {
                continue;
            }
            checked = Instant::now();
            self.review(flight);
            if self.worker_list.jobs() == 0 && started.elapsed() > PATIENCE {
                self.say_once(
                    flight,
                    format!(
                        "waiting for a worker: scriptbot worker --nats {}",
                        self.link.address
                    ),
                );
            }
            if !self.worker_list.idle() {
                stirred = Instant::now();
            } else if stirred.elapsed() > 2 * LEASE {
                // The server holds these for delivered, though no result came.
                for key in flight.queued.keys() {
                    self.ask(flight, key, true).await?;
                }
                return Err("the workers get no matches".into());
            }
        }
    }

    /// Puts on the server whatever it lacks. Gives the results to come, and how many are waiting.
    async fn set_up(&self, flight: &Flight<'_>) -> Result<(pull::Stream, u64), Halt> {
        let link = &self.link;
        link.match_queue().await?;
        let bucket = object_store::Config {
            bucket: wire::bucket_name(&self.tournament),
            ..Default::default()
        };
        let bucket = link.streams.create_object_store(bucket).await?;
        for hash in flight.work.objects() {
            if bucket.info(&hash).await.is_err() {
                bucket
                    .put(
                        hash.as_str(),
                        &mut flight.work.object(&hash).map_err(Halt::Fatal)?.as_slice(),
                    )
                    .await?;
            }
        }
        for key in flight.queued.keys() {
            self.ask(flight, key, false).await?;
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

    async fn fill(&self, flight: &mut Flight<'_>) -> Result<(), Halt> {
        let window = WINDOW + 2 * self.worker_list.jobs();
        while flight.queued.len() < window
            && flight.next < flight.work.len()
            && flight.given_up.len() < WINDOW
        {
            let key = wire::hash(&flight.work.message(flight.next));
            if flight.open.contains_key(&key) {
                self.ask(flight, &key, false).await?;
                flight.queued.insert(key, History::default());
            }
            flight.next += 1;
        }
        Ok(())
    }

    /// Puts a match in the queue: `again`, or only if it is not there yet.
    async fn ask(&self, flight: &Flight<'_>, key: &str, again: bool) -> Result<(), Halt> {
        let message = PublishMessage::build().payload(flight.work.message(flight.open[key]).into());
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

    async fn receive(&mut self, flight: &mut Flight<'_>, message: Message) -> Result<(), Halt> {
        // Anything else is a second result of a match that is counted already.
        let wanted = wire::unframe(&message.payload)
            .filter(|(head, _): &(Receipt, _)| flight.open.contains_key(&head.key));
        if let Some((
            Receipt {
                key,
                worker,
                object,
            },
            inline,
        )) = wanted
        {
            let accept = |replays: &[u8]| {
                flight
                    .work
                    .accept(flight.open[&key], replays)
                    .map_err(Halt::Fatal)
            };
            let verdict = match &object {
                None => accept(inline)?,
                Some(hash) => match self.link.fetch(&self.tournament, hash).await {
                    Ok(replays) => accept(&replays)?,
                    Err(trouble) if self.link.connected() => Err(trouble.to_string()),
                    Err(trouble) => return Err(Halt::NetworkError(trouble)),
                },
            };
            if let Err(reason) = verdict {
                let reason = format!("a replay from {worker} was refused: {reason}");
                self.say_once(flight, reason.clone());
                flight
                    .queued
                    .entry(key.clone())
                    .or_default()
                    .rejections
                    .push(reason);
                self.ask(flight, &key, true).await?;
            } else {
                flight.open.remove(&key);
                flight.queued.remove(&key);
                flight.troubles = 0;
            }
            if let Some(hash) = object {
                let _ = self.link.bucket(&self.tournament).await?.delete(hash).await;
            }
        }
        Ok(message.ack().await?)
    }

    /// Hears the workers, and gives up the matches that none of them will play.
    fn review(&mut self, flight: &mut Flight<'_>) {
        let now = Instant::now();
        let heard = |beats: &mut Subscriber| {
            tokio::task::unconstrained(beats.next())
                .now_or_never()
                .flatten()
        };
        while let Some(message) = self.beats.as_mut().and_then(heard) {
            let Ok(beat) = serde_json::from_slice::<Beat>(&message.payload) else {
                continue;
            };
            let joins = format!(
                "worker {} joins, with {}",
                beat.name,
                count(beat.jobs, "job")
            );
            if let Some((_, reason)) = beat
                .refusal
                .as_ref()
                .filter(|(key, _)| flight.queued.contains_key(key))
            {
                self.say_once(
                    flight,
                    format!("worker {} hands back matches: {reason}", beat.name),
                );
            }
            if self.worker_list.hear(beat, &mut flight.queued, now) {
                flight.work.note(&joins);
            }
        }
        self.worker_list
            .depart(now)
            .iter()
            .for_each(|name| flight.work.note(&format!("worker {name} has left")));
        flight.queued.retain(|key, history| {
            let Some(reason) = self.worker_list.hopeless(key, history, now) else {
                return true;
            };
            flight
                .given_up
                .extend(flight.open.remove(key).map(|index| (index, reason)));
            false
        });
    }

    fn say_once(&mut self, flight: &Flight<'_>, note: String) {
        if self.said.insert(note.clone()) {
            flight.work.note(&note);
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
            if link.connected() {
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
