//! The worker's side of the queues: take a match, keep its lease alive, and return its replays or hand it back.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_nats::Client;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::context::GetStreamErrorKind;
use async_nats::jetstream::{AckKind, ErrorCode, Message};
use futures_util::StreamExt;
use tokio::time::{sleep, timeout};

use super::link::{Link, NetworkError, SERVER_TIMEOUT};
use super::wire::{self, HEARTBEATS, Heartbeat, RESULTS, Receipt};
use crate::runner::batch::NatsOptions;
use crate::support::pool::{each, lock};
use crate::support::rng;
use crate::support::text::{Error, ErrorKind, Result, shorten};

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// Gets an object of the match's tournament by its hash.
pub(super) type Fetch<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;
/// Plays the match of a message and gives its replays. An error is the reason for handing it back.
pub(super) type Play<'a> = &'a (dyn Fn(&[u8], Fetch) -> Result<Vec<u8>> + Sync);

/// What a worker's threads share.
struct Puller<'a> {
    link: Link,
    beat: Arc<Mutex<Heartbeat>>,
    play: Play<'a>,
    note: &'a (dyn Fn(&str) + Sync),
    /// The reasons for refusals that the user has been told.
    noted: Mutex<std::collections::HashSet<String>>,
}

/// Plays matches, `jobs` at a time, until Ctrl-C.
pub(super) fn serve(
    server: &NatsOptions,
    name: &str,
    jobs: usize,
    play: Play,
    note: &(dyn Fn(&str) + Sync),
) -> Result<()> {
    let link = Link::open(server)?;
    let id = rng::draw_seed()?;
    let beat = Arc::new(Mutex::new(Heartbeat {
        id,
        name: name.to_owned(),
        jobs,
        ..Heartbeat::default()
    }));
    let client = link.client.clone();
    let state = Arc::clone(&beat);
    link.runtime.spawn(async move {
        loop {
            send_heartbeat(&client, &state, None).await;
            sleep(HEARTBEAT_INTERVAL).await;
        }
    });
    note(&format!(
        "worker {name} is waiting for matches from {}",
        link.address
    ));
    let puller = Puller {
        link,
        beat,
        play,
        note,
        noted: Mutex::default(),
    };
    each(jobs, 0..jobs, |_| puller.pull())
}

/// Tells the coordinators what this worker is doing, and of a match that it has just handed back.
async fn send_heartbeat(
    client: &Client,
    beat: &Mutex<Heartbeat>,
    refusal: Option<(String, String)>,
) {
    let beat = Heartbeat {
        refusal,
        ..lock(beat).clone()
    };
    // Old beats must not pile up while the server is away.
    if client.connection_state() == async_nats::connection::State::Connected {
        let _ = client
            .publish(HEARTBEATS, wire::frame(&beat, b"").into())
            .await;
    }
}

impl Puller<'_> {
    /// Takes and plays one match after another, until Ctrl-C.
    fn pull(&self) -> Result<()> {
        let mut queue = None;
        loop {
            match self.link.wait(self.next(&mut queue))? {
                Ok(Some(message)) => self.handle(&message)?,
                Ok(None) => {}
                Err(_) => {
                    queue = None;
                    self.link
                        .wait(async { sleep(HEARTBEAT_INTERVAL / 4).await })?;
                }
            }
        }
    }

    /// Waits a moment for a match. `queue` is opened if it is not open yet.
    async fn next(
        &self,
        queue: &mut Option<PullConsumer>,
    ) -> Result<Option<Message>, NetworkError> {
        if !self.link.is_connected() {
            return Err("not connected".into());
        }
        let queue = match queue {
            Some(queue) => queue,
            None => queue.insert(self.link.match_queue().await?),
        };
        let take = async {
            queue
                .batch()
                .max_messages(1)
                .expires(HEARTBEAT_INTERVAL)
                .messages()
                .await?
                .next()
                .await
                .transpose()
        };
        timeout(HEARTBEAT_INTERVAL + SERVER_TIMEOUT, take).await?
    }

    /// Plays the match of `message` while it renews the lease, and tells the server how that went.
    fn handle(&self, message: &Message) -> Result<()> {
        let link = &self.link;
        let mut words = message.subject.rsplit('.').map(str::to_owned);
        let key = words.next().unwrap_or_default();
        let tournament = words.next().unwrap_or_default();
        lock(&self.beat).holds.push(key.clone());
        link.wait(send_heartbeat(&link.client, &self.beat, None))?;
        let leased = message.clone();
        let lease = link.runtime.spawn(async move {
            loop {
                sleep(HEARTBEAT_INTERVAL).await;
                let _ = leased.ack_with(AckKind::Progress).await;
            }
        });
        let fetch = |hash: &str| {
            let fetched = link.wait(link.fetch(&tournament, hash))?;
            fetched.map_err(|error| {
                Error::host(format!("cannot fetch a bot, map or ruleset: {error}"))
            })
        };
        let done = (self.play)(&message.payload, &fetch).and_then(|replays| {
            let delivered = link.wait(self.deliver(&tournament, &key, &replays))?;
            delivered.map_err(|error| Error::host(format!("cannot return a replay: {error}")))
        });
        lease.abort();
        lock(&self.beat).holds.retain(|held| *held != key);
        let settle = async {
            let answer = match &done {
                Ok(()) => AckKind::Ack,
                Err(error) if error.kind() == ErrorKind::Interrupted => AckKind::Nak(None),
                Err(error) => self.refuse(&tournament, key, error).await,
            };
            let _ = message.ack_with(answer).await;
            if done.is_err() {
                let _ = link.client.flush().await;
            }
        };
        // An answer that is lost only costs a lease.
        let _ = link
            .runtime
            .block_on(async { timeout(SERVER_TIMEOUT, settle).await });
        Ok(())
    }

    /// Returns a result, waiting for a server that is away.
    async fn deliver(
        &self,
        tournament: &str,
        key: &str,
        replays: &[u8],
    ) -> Result<(), NetworkError> {
        let mut spare_attempts = 3;
        loop {
            while !self.link.is_connected() {
                sleep(HEARTBEAT_INTERVAL / 4).await;
            }
            match self.publish_result(tournament, key, replays).await {
                Err(_) if spare_attempts > 0 => spare_attempts -= 1,
                done => return done,
            }
            sleep(HEARTBEAT_INTERVAL / 4).await;
        }
    }

    /// Sends a result once. Replays that are too large for a message go into the tournament's bucket.
    async fn publish_result(
        &self,
        tournament: &str,
        key: &str,
        replays: &[u8],
    ) -> Result<(), NetworkError> {
        let mut receipt = Receipt {
            key: key.to_owned(),
            worker: lock(&self.beat).name.clone(),
            object: None,
        };
        let mut result = wire::frame(&receipt, replays);
        if result.len() > self.link.client.server_info().max_payload / 2 {
            let hash = receipt.object.insert(wire::hash(replays));
            let bucket = self.link.bucket(tournament).await?;
            bucket.put(hash.as_str(), &mut &*replays).await?;
            result = wire::frame(&receipt, b"");
        }
        let subject = format!("{RESULTS}.{tournament}");
        let acknowledgement = self.link.streams.publish(subject, result.into()).await?;
        acknowledgement.await?;
        Ok(())
    }

    /// Says why this worker cannot play a match. Returns what the server is to do with it.
    async fn refuse(&self, tournament: &str, key: String, error: &Error) -> AckKind {
        // An object store is a stream of this name. Without it the tournament is over, and nobody wants the match.
        let bucket = self
            .link
            .streams
            .get_stream(format!("OBJ_{}", wire::bucket_name(tournament)))
            .await;
        if let Err(GetStreamErrorKind::JetStream(refusal)) = bucket.map_err(|error| error.kind())
            && refusal.error_code() == ErrorCode::STREAM_NOT_FOUND
        {
            return AckKind::Term;
        }
        let reason = shorten(error.message(), 500).into_owned();
        if lock(&self.noted).insert(reason.clone()) {
            (self.note)(&format!("handing back matches: {reason}"));
        }
        send_heartbeat(&self.link.client, &self.beat, Some((key, reason))).await;
        // The delays differ, so that a worker that can play these matches never waits long for the next.
        AckKind::Nak(Some(
            HEARTBEAT_INTERVAL / 2 + Duration::from_millis(rng::draw_seed().unwrap_or(0) % 1000),
        ))
    }
}
