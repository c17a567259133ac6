//! Plays whatever matches the cluster asks for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::pull::{self, Fetch};
use super::wire::{self, Order, PROTOCOL, Revisions, WireSpec};
use super::{bundle, host_name};
use crate::engine::game::{ENGINE, MatchSpec, PlayerSpec};
use crate::engine::map::Map;
use crate::engine::ruleset::Ruleset;
use crate::runner::LoadedBot;
use crate::runner::batch::{Executor, Job, NatsOptions};
use crate::runner::bot::{RunSettings, Submission};
use crate::sandbox::{Mode, Scratch};
use crate::support::pool::lock;
use crate::support::text::{Error, ErrorKind, IoContext, Result};

/// The most bots, maps or rulesets that are kept from one match to the next.
const MAX_CACHED: usize = 2048;
/// How long a bot that would not build or play is not tried again.
const FAILURE_TTL: Duration = Duration::from_secs(60);

/// An executor, and what it has fetched for earlier matches.
struct Worker {
    executor: Executor,
    rules: OnceMap<Ruleset>,
    maps: OnceMap<Map>,
    /// The built bots, each with the folder that it was unpacked into.
    bots: OnceMap<(LoadedBot, Arc<Scratch>)>,
}

/// Things that are made once, however many jobs want them at the same time.
struct OnceMap<T>(Mutex<HashMap<String, Arc<OnceSlot<T>>>>);

/// A value or the failure to make it, and when that was.
type OnceSlot<T> = Mutex<Option<(Result<T>, Instant)>>;

/// Plays the matches of the cluster at `server` until Ctrl-C.
pub(crate) fn work(
    server: &NatsOptions,
    mut executor: Executor,
    name: Option<String>,
    note: &(dyn Fn(&str) + Sync),
) -> Result<()> {
    let name = name.unwrap_or_else(|| format!("{}-{}", host_name(), std::process::id()));
    executor.worker = Some(name.clone());
    let worker = Worker {
        executor,
        rules: OnceMap::new(),
        maps: OnceMap::new(),
        bots: OnceMap::new(),
    };
    pull::serve(
        server,
        &name,
        worker.executor.jobs,
        &|message, fetch| worker.play(message, fetch),
        note,
    )
}

impl Worker {
    /// Plays the match that `message` asks for, and returns its replays.
    fn play(&self, message: &[u8], fetch: Fetch) -> Result<Vec<u8>> {
        let order = read_order(message)?;
        let mut executor = self.executor.clone();
        executor.running = self.running(&order)?;
        let spec = self.resolve(&order.spec, fetch)?;
        if order.bundles.len() != spec.players.len() {
            return Err(malformed());
        }
        let mut bots = Vec::new();
        // Each external bot needs its folder until the match has ended.
        let mut folders = Vec::new();
        for (player, bundle) in spec.players.iter().zip(&order.bundles) {
            let Some(hash) = bundle else {
                bots.push(LoadedBot::of_player(player)?);
                continue;
            };
            let key = format!(
                "{hash} {:?} {:?} {:?} {:?}",
                player.name, player.params, executor.running, order.smoke_match
            );
            let (bot, folder) = self.bots.get(key, || {
                let bundle = fetch(hash)?;
                let smoke_match = self.resolve(&order.smoke_match, fetch)?;
                Worker::prepare(&bundle, player, &smoke_match, &executor)
            })?;
            if bot.external().map(|bot| bot.sha256()) != player.sha256.as_deref() {
                return Err(malformed());
            }
            bots.push(bot);
            folders.push(folder);
        }
        let attempts = executor.record(&Job { spec, bots })?;
        let first_length = attempts.first.as_ref().map(Vec::len);
        Ok(wire::frame(
            &first_length,
            &[attempts.first.unwrap_or_default(), attempts.last].concat(),
        ))
    }

    /// `spec` with its map and its ruleset fetched.
    fn resolve(&self, spec: &WireSpec, fetch: Fetch) -> Result<MatchSpec> {
        let ruleset = self.rules.get(spec.ruleset.clone(), || {
            let message = fetch(&spec.ruleset)?;
            let (sheets, _) = wire::unframe(&message).ok_or_else(malformed)?;
            Ruleset::from_sheets(sheets)
        })?;
        let map = self
            .maps
            .get(format!("{} {}", spec.map, spec.ruleset), || {
                let drawing = fetch(&spec.map)?;
                let (name, rows): (String, _) = wire::unframe(&drawing).ok_or_else(malformed)?;
                Map::parse(&name, &String::from_utf8_lossy(rows), &ruleset)
            })?;
        let spec = MatchSpec {
            limits: spec.limits.clamped(),
            ..spec.with_map_and_ruleset(map, ruleset)
        };
        spec.check().map(|()| spec)
    }

    /// Unpacks, builds and tries a bot. It worked at the coordinator, so any failure is this machine's.
    fn prepare(
        bundle: &[u8],
        PlayerSpec { name, params, .. }: &PlayerSpec,
        smoke_match: &MatchSpec,
        executor: &Executor,
    ) -> Result<(LoadedBot, Arc<Scratch>)> {
        let folder = Scratch::new()?;
        let inside = folder.path().join("bundle");
        let unpacked = std::fs::create_dir(&inside).and_then(|()| bundle::unpack(bundle, &inside));
        let languages = &executor.running.languages;
        let submission = Submission::at(&unpacked.cannot(|| "unpack a bot")?, languages)?
            .renamed(name)
            .with_params(params)?;
        if let Some(program) = submission.missing_program(languages) {
            return Err(Error::new(format!(
                "{name} needs {program}, which is not installed"
            )));
        }
        let bot = LoadedBot::from(submission.build(&executor.running)?);
        executor
            .smoke(smoke_match, &bot)
            .map_err(|error| error.within(format!("{name} does not work here")))?;
        Ok((bot, folder.into()))
    }

    /// The tournament's limits, and the stricter of its sandbox and ours: no coordinator can turn ours off.
    fn running(&self, order: &Order) -> Result<RunSettings> {
        let own = &self.executor.running;
        for id in &order.languages {
            if own
                .languages
                .by_name(id)
                .is_none_or(|row| row.custom.is_none())
            {
                return Err(Error::new(format!(
                    "the tournament has its own row for `{id}`, and this worker's --contest has none"
                )));
            }
        }
        let sandbox = if order.confined {
            Mode::Require
        } else {
            own.sandbox
        };
        let running = RunSettings {
            limits: order.spec.limits.clamped(),
            cold: order.cold,
            sandbox,
            ..own.clone()
        };
        if order.bundles.iter().any(Option::is_some) {
            if order.confined && own.sandbox == Mode::Off {
                return Err(Error::new(
                    "the tournament requires the sandbox, and this worker has --sandbox off",
                ));
            }
            running.confinement()?;
        }
        Ok(running)
    }
}

/// Reads a match's message, unless it comes from a scriptbot that would play the match differently.
fn read_order(message: &[u8]) -> Result<Order> {
    let (theirs, order): (Revisions, _) = wire::unframe(message).ok_or_else(malformed)?;
    if theirs.engine > ENGINE {
        return Err(mismatch("engine revision", theirs.engine, ENGINE));
    }
    if theirs.protocol != PROTOCOL {
        return Err(mismatch("cluster protocol", theirs.protocol, PROTOCOL));
    }

    let (order, _): (Order, _) = wire::unframe(order).ok_or_else(malformed)?;
    let version = crate::engine::ai::version_label();
    if theirs.referee != version && order.bundles.contains(&None) {
        return Err(mismatch(
            "the built-in bots of scriptbot",
            theirs.referee,
            version,
        ));
    }
    Ok(order)
}

fn mismatch<T: std::fmt::Display>(what: &str, theirs: T, ours: T) -> Error {
    Error::new(format!(
        "the tournament has {what} {theirs}, and this worker {ours}"
    ))
}

fn malformed() -> Error {
    Error::new("the match's message is malformed")
}

impl<T: Clone> OnceMap<T> {
    fn new() -> OnceMap<T> {
        OnceMap(Mutex::default())
    }

    /// The value for `key`, which `make` gives the first time. A bot's own failure is remembered for a while.
    fn get(&self, key: String, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let slot = {
            let mut slots = lock(&self.0);
            if slots.len() > MAX_CACHED {
                slots.clear();
            }
            Arc::clone(slots.entry(key).or_default())
        };
        let mut slot = lock(&slot);
        match &*slot {
            Some((Ok(value), _)) => Ok(value.clone()),
            Some((Err(error), when))
                if error.kind() == ErrorKind::Input && when.elapsed() < FAILURE_TTL =>
            {
                Err(error.clone())
            }
            _ => slot.insert((make(), Instant::now())).0.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_of_a_later_engine_revision_is_refused_before_it_is_read() {
        let revisions = Revisions {
            protocol: PROTOCOL,
            engine: ENGINE + 1,
            referee: "9.0.0".to_owned(),
        };
        let refusal = read_order(&wire::frame(&revisions, b"in a form to come"))
            .err()
            .unwrap();
        assert_eq!(
            refusal.message(),
            format!(
                "the tournament has engine revision {}, and this worker {ENGINE}",
                ENGINE + 1
            )
        );
    }
}
