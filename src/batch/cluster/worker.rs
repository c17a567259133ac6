//! Plays whatever matches the cluster asks for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::pull::{self, Fetch};
use super::wire::{self, Order, PROTOCOL, Revisions, Seat, Stage};
use super::{host_name, parcel};
use crate::ai;
use crate::batch::{Host, Lineup, Server, Trial, lock};
use crate::bot::{Running, Submission};
use crate::game::ENGINE;
use crate::map::Map;
use crate::referee::Entrant;
use crate::ruleset::Ruleset;
use crate::sandbox::{Mode, Scratch};
use crate::text::{Error, ErrorKind, IoContext, Result};

/// The most bots, maps or rulesets that are kept from one match to the next.
const MOST_KEPT: usize = 2048;
/// How long a bot that would not build or play is not tried again.
const GRUDGE: Duration = Duration::from_secs(60);

struct Worker {
    host: Host,
    rules: Shelf<Ruleset>,
    maps: Shelf<Map>,
    /// With the folder that each was unpacked into.
    bots: Shelf<(Entrant, Arc<Scratch>)>,
}

/// Things that are made once, however many jobs want them at the same time.
struct Shelf<T>(Mutex<HashMap<String, Arc<Slot<T>>>>);

type Slot<T> = Mutex<Option<(Result<T>, Instant)>>;

/// Plays the matches of the cluster at `server` until Ctrl-C.
pub(crate) fn work(
    server: &Server,
    host: Host,
    name: Option<String>,
    jobs: usize,
    note: &(dyn Fn(&str) + Sync),
) -> Result<()> {
    let name = name.unwrap_or_else(|| format!("{}-{}", host_name(), std::process::id()));
    let host = Host { worker: Some(name.clone()), ..host };
    let worker =
        Worker { host, rules: Shelf(Mutex::default()), maps: Shelf(Mutex::default()), bots: Shelf(Mutex::default()) };
    pull::serve(server, &name, jobs, &|message, fetch| worker.play(message, fetch), note)
}

impl Worker {
    fn play(&self, message: &[u8], fetch: Fetch) -> Result<Vec<u8>> {
        let order = read(message)?;
        let host =
            Host { running: self.running(&order)?, worker: self.host.worker.clone(), floor: self.host.floor.clone() };
        let (rules, map) = self.stage(&order.stage, order.bots.len(), fetch)?;
        if order.order.iter().any(|&seat| seat >= order.bots.len()) {
            return Err(malformed());
        }
        let load = |(at, seat): (usize, &Seat)| match seat {
            Seat::Builtin(name) => Ok((Entrant::load(&format!("{}{name}", ai::PREFIX), host.running())?, None)),
            Seat::Parcel(hash) => {
                let name = order.names.get(at);
                let key = format!("{hash} {name:?} {:?} {:?}", host.running(), order.trial);
                let (entrant, folder) =
                    self.bots.get(key, || self.prepare(&fetch(hash)?, name, &order, &host, fetch))?;
                Ok((entrant, Some(folder)))
            }
        };
        let bots: Vec<_> = order.bots.iter().enumerate().map(load).collect::<Result<_>>()?;
        let (entrants, seed) = (bots.iter().map(|(entrant, _)| entrant).collect(), order.stage.seed);
        let lineup = Lineup { rules: &rules, map: &map, rounds: order.rounds, seed, entrants, order: order.order };
        let attempts = host.record(&lineup)?;
        let first_length = attempts.first.as_ref().map(Vec::len);
        Ok(wire::frame(&first_length, &[attempts.first.unwrap_or_default(), attempts.last.replay].concat()))
    }

    fn stage(&self, stage: &Stage, players: usize, fetch: Fetch) -> Result<(Ruleset, Map)> {
        let rules = self.rules.get(stage.rules.clone(), || {
            Ruleset::from_sheets(wire::unframe(&fetch(&stage.rules)?).ok_or_else(malformed)?.0)
        })?;
        let map = self.maps.get(format!("{} {}", stage.map, stage.rules), || {
            let drawing = fetch(&stage.map)?;
            let (name, rows): (String, _) = wire::unframe(&drawing).ok_or_else(malformed)?;
            Map::parse(&name, &String::from_utf8_lossy(rows), &rules)
        })?;
        if (2..=map.spawns().len()).contains(&players) { Ok((rules, map)) } else { Err(malformed()) }
    }

    /// Unpacks, builds and tries a bot. It worked at the coordinator, so any failure is this machine's.
    fn prepare(
        &self,
        parcel: &[u8],
        name: Option<&String>,
        order: &Order,
        host: &Host,
        fetch: Fetch,
    ) -> Result<(Entrant, Arc<Scratch>)> {
        let folder = Scratch::new()?;
        let inside = folder.path().join("parcel");
        let unpacked = std::fs::create_dir(&inside).and_then(|()| parcel::unpack(parcel, &inside));
        let languages = &host.running().languages;
        let mut submission = Submission::at(&unpacked.cannot(|| "unpack a bot")?, languages)?;
        if let Some(name) = name {
            submission = submission.renamed(name);
        }
        if let Some(program) = submission.missing_program(languages) {
            return Err(Error::new(format!("{} needs {program}, which is not installed", submission.name())));
        }
        let entrant = Entrant::from(submission.build(host.running())?);
        let (stage, seats) = &order.trial;
        let (rules, map) = self.stage(stage, *seats, fetch)?;
        let trial = Trial { rules: &rules, map: &map, seed: stage.seed, seats: *seats };
        host.smoke(&trial, &entrant).map_err(|error| error.within(format!("{} does not work here", entrant.name())))?;
        Ok((entrant, folder.into()))
    }

    /// The tournament's limits, and the stricter of its sandbox and ours: no coordinator can turn ours off.
    fn running(&self, order: &Order) -> Result<Running> {
        let own = &self.host.running;
        if let Some(id) =
            order.languages.iter().find(|id| own.languages.called(id).is_none_or(|row| row.custom.is_none()))
        {
            return Err(Error::new(format!(
                "the tournament has its own row for `{id}`, and this worker's --contest has none"
            )));
        }
        let sandbox = if order.confined { Mode::Require } else { own.sandbox };
        let time_limit = order.time_limit.min(Duration::from_secs(3600));
        let running = Running { time_limit, memory: order.memory, cold: order.cold, sandbox, ..own.clone() };
        if order.bots.iter().any(|seat| matches!(seat, Seat::Parcel(_))) {
            if order.confined && own.sandbox == Mode::Off {
                return Err(Error::new("the tournament requires the sandbox, and this worker has --sandbox off"));
            }
            running.confinement()?;
        }
        Ok(running)
    }
}

fn read(message: &[u8]) -> Result<Order> {
    let (Revisions { protocol, engine, referee }, order) = wire::unframe(message).ok_or_else(malformed)?;
    let version = env!("CARGO_PKG_VERSION");
    let mismatch = |what: &str, theirs: String, ours: String| {
        Error::new(format!("the tournament has {what} {theirs}, and this worker {ours}"))
    };
    if engine != ENGINE {
        return Err(mismatch("engine revision", engine.to_string(), ENGINE.to_string()));
    } else if protocol != PROTOCOL {
        return Err(mismatch("cluster protocol", protocol.to_string(), PROTOCOL.to_string()));
    }
    let (order, _): (Order, _) = wire::unframe(order).ok_or_else(malformed)?;
    if referee != version && order.bots.iter().any(|seat| matches!(seat, Seat::Builtin(_))) {
        return Err(mismatch("the built-in bots of scriptbot", referee, version.to_owned()));
    }
    Ok(order)
}

fn malformed() -> Error {
    Error::new("the match's message is malformed")
}

impl<T: Clone> Shelf<T> {
    fn get(&self, key: String, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let slot = {
            let mut slots = lock(&self.0);
            if slots.len() > MOST_KEPT {
                slots.clear();
            }
            Arc::clone(slots.entry(key).or_default())
        };
        let mut slot = lock(&slot);
        match &*slot {
            Some((Ok(kept), _)) => Ok(kept.clone()),
            Some((Err(error), when)) if error.kind() == ErrorKind::Input && when.elapsed() < GRUDGE => {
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
    fn a_match_of_another_engine_revision_is_refused_before_it_is_read() {
        let revisions = Revisions { protocol: PROTOCOL, engine: ENGINE + 1, referee: "9.0.0".to_owned() };
        let refusal = read(&wire::frame(&revisions, b"in a form to come")).err().unwrap();
        assert_eq!(
            refusal.message(),
            format!("the tournament has engine revision {}, and this worker {ENGINE}", ENGINE + 1)
        );
    }
}
