//! The connection to NATS, and what scriptbot keeps on the server: a queue of matches, a queue of results, and for
//! each running tournament a bucket of its bots, maps and rules.

use std::future::Future;
use std::time::Duration;

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::ObjectStore;
use async_nats::jetstream::stream::{self, RetentionPolicy};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, ConnectErrorKind, ConnectOptions, ServerAddr};
use tokio::io::AsyncReadExt;
use tokio::runtime::Runtime;

use super::wire::{self, JOBS, RESULTS};
use crate::runner::batch::NatsOptions;
use crate::support::interrupt;
use crate::support::text::{Error, IoContext, Result};

/// How long a silent worker keeps a match before the server gives it to another.
pub(super) const LEASE: Duration = Duration::from_secs(10);
/// How long the server has to answer.
pub(super) const PATIENCE: Duration = Duration::from_secs(4);
/// The most bytes of a bot, or of the replays of a match.
const LARGEST_OBJECT: usize = 1 << 30;
/// How long what a killed tournament left stays in the queues.
const SHELF_LIFE: Duration = Duration::from_secs(24 * 3600);

/// A failure of the server or the network, after which it is worth trying again.
pub(super) type NetworkError = async_nats::Error;

pub(super) struct Link {
    pub(super) client: Client,
    pub(super) streams: Context,
    /// The server's address, without credentials.
    pub(super) address: String,
    pub(super) runtime: Runtime,
}

impl Link {
    /// Connects, or fails within seconds. A connection that is lost later is made again, for as long as it takes.
    pub(super) fn open(server: &NatsOptions) -> Result<Link> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build();
        let runtime = runtime.cannot(|| "start a thread")?;
        let (address, login) = server.split();
        let malformed = |_| {
            Error::new("--nats is not a server's URL")
                .help("write it as nats://HOST:4222 or tls://HOST:4222")
        };
        let addresses: Vec<ServerAddr> = address
            .split(',')
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map_err(malformed)?;
        let connect = options(server, login)?.connect(addresses);
        let client = runtime.block_on(connect).map_err(|error| {
            let help = match error.kind() {
                ConnectErrorKind::AuthorizationViolation | ConnectErrorKind::Authentication => {
                    "check the user and password, token or credentials file"
                }
                ConnectErrorKind::Tls => "check --nats-ca, --nats-cert and --nats-key",
                _ if error.to_string().contains("certificate") => {
                    "give the server's authority with --nats-ca"
                }
                _ => "check the address, and that `nats-server -js` runs there",
            };
            Error::host(format!("cannot connect to {address}: {error}")).help(help)
        })?;
        let mut streams = runtime.block_on(async { jetstream::new(client.clone()) });
        streams.set_timeout(PATIENCE);
        let link = Link {
            client,
            streams,
            address,
            runtime,
        };
        link.wait(link.match_queue())?.map_err(|trouble| {
            Error::host(format!(
                "cannot use JetStream at {}: {trouble}",
                link.address
            ))
            .help("start the server as `nats-server -js`, and let this user make streams")
        })?;
        Ok(link)
    }

    pub(super) fn connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    /// Runs `work` to its end, or until Ctrl-C.
    pub(super) fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let interrupted = async {
            while !interrupt::requested() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                () = interrupted => Err(Error::interrupted()),
                done = work => Ok(done),
            }
        })
    }

    /// Makes the queues unless they are there, and gives the consumer that all workers share.
    pub(super) async fn match_queue(&self) -> Result<PullConsumer, NetworkError> {
        self.queue(RESULTS).await?;
        let workers = pull::Config {
            durable_name: Some("workers".to_owned()),
            ack_wait: LEASE,
            max_ack_pending: -1,
            max_waiting: 1 << 16,
            ..Default::default()
        };
        Ok(self
            .queue(JOBS)
            .await?
            .get_or_create_consumer("workers", workers)
            .await?)
    }

    pub(super) async fn queue(&self, subjects: &str) -> Result<stream::Stream, NetworkError> {
        let config = stream::Config {
            name: wire::stream_name(subjects),
            subjects: vec![format!("{subjects}.>")],
            retention: RetentionPolicy::WorkQueue,
            max_age: SHELF_LIFE,
            ..Default::default()
        };
        Ok(self.streams.get_or_create_stream(config).await?)
    }

    pub(super) async fn bucket(&self, tournament: &str) -> Result<ObjectStore, NetworkError> {
        Ok(self
            .streams
            .get_object_store(wire::bucket_name(tournament))
            .await?)
    }

    /// The object whose SHA-256 is `hash`.
    pub(super) async fn fetch(
        &self,
        tournament: &str,
        hash: &str,
    ) -> Result<Vec<u8>, NetworkError> {
        let mut object = self.bucket(tournament).await?.get(hash).await?;
        let mut bytes = Vec::new();
        while tokio::time::timeout(LEASE, object.read_buf(&mut bytes)).await?? > 0 {
            if bytes.len() > LARGEST_OBJECT {
                return Err(format!(
                    "object {hash} is over the limit of {} MiB",
                    LARGEST_OBJECT >> 20
                )
                .into());
            }
        }
        if wire::hash(&bytes) == hash {
            Ok(bytes)
        } else {
            Err(format!("object {hash} is damaged").into())
        }
    }
}

fn options(
    server: &NatsOptions,
    login: Option<(String, Option<String>)>,
) -> Result<ConnectOptions> {
    let mut options = ConnectOptions::new()
        .name("scriptbot")
        .connection_timeout(PATIENCE)
        .ping_interval(LEASE)
        .reconnect_delay_callback(|attempt| {
            Duration::from_millis(250) * attempt.saturating_sub(1).min(8) as u32
        });
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let from_environment = || {
        Some((
            variable("NATS_USER").or(variable("NATS_TOKEN"))?,
            variable("NATS_PASSWORD"),
        ))
    };
    options = match login.or_else(from_environment) {
        Some((user, Some(password))) => options.user_and_password(user, password),
        Some((token, None)) => options.token(token),
        None => options,
    };
    let read = |path: &std::path::Path| {
        std::fs::read_to_string(path).cannot(|| format!("read {}", path.display()))
    };
    if let Some(path) = &server.creds {
        let wrong = |_| {
            Error::new(format!("{} is no NATS credentials file", path.display()))
                .help("`nsc` makes them")
        };
        options = options.credentials(&read(path)?).map_err(wrong)?;
    }
    if let Some(path) = &server.nkey {
        options = options.nkey(read(path)?.trim().to_owned());
    }
    if let Some(path) = &server.ca {
        read(path)?;
        options = options
            .add_root_certificates(path.clone())
            .require_tls(true);
    }
    if let (Some(cert), Some(key)) = (&server.cert, &server.key) {
        read(cert).and(read(key))?;
        options = options
            .add_client_certificate(cert.clone(), key.clone())
            .require_tls(true);
    }
    Ok(options)
}
