//! Asks the workers for matches, and counts one only when its replay is borne out.

use std::collections::BTreeMap;
use std::path::Path;
use std::ptr;

use super::dispatch::{Dispatcher, Work};
use super::wire::{self, Order, PROTOCOL, Revisions, Seat, Stage};
use super::{host_name, parcel};
use crate::batch::{Asked, Attempts, Batch, Recorded, Server};
use crate::bot::{Bot, Running};
use crate::game::ENGINE;
use crate::map::Map;
use crate::replay::Replay;
use crate::ruleset::Ruleset;
use crate::sandbox::Mode;
use crate::text::{Error, IoContext, Result, count};

pub(crate) struct Coordinator<'a> {
    dispatcher: Dispatcher,
    running: &'a Running,
    /// The hash of each bot's parcel, by its name.
    parcels: BTreeMap<String, String>,
}

/// A batch as messages and objects.
struct Orders<'a> {
    batch: &'a dyn Batch,
    running: &'a Running,
    parcels: &'a BTreeMap<String, String>,
    /// The hashes of the rulesets and maps, by where the batch keeps them.
    rules: BTreeMap<*const Ruleset, String>,
    maps: BTreeMap<*const Map, String>,
    objects: BTreeMap<String, Object<'a>>,
}

enum Object<'a> {
    Bytes(Vec<u8>),
    /// A bot may be large, so it is packed again if the server lacks it.
    Bot(&'a Bot),
}

impl<'a> Coordinator<'a> {
    pub(crate) fn open(server: &Server, running: &'a Running, home: &Path) -> Result<Coordinator<'a>> {
        // Only one run can have a folder, and a run that resumes there finds the results that were left for it.
        let home = home.canonicalize().cannot(|| format!("read {}", home.display()))?;
        let tournament = wire::hash(format!("{} {home:?}", host_name()).as_bytes())[..16].to_owned();
        Ok(Coordinator { dispatcher: Dispatcher::open(server, tournament)?, running, parcels: BTreeMap::new() })
    }

    pub(crate) fn address(&self) -> &str {
        self.dispatcher.address()
    }

    pub(crate) fn play(&mut self, batch: &dyn Batch) -> Result<()> {
        let (mut rules, mut maps, mut objects) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let mut bots = BTreeMap::new();
        let mut store = |bytes: Vec<u8>| {
            let hash = wire::hash(&bytes);
            objects.insert(hash.clone(), Object::Bytes(bytes));
            hash
        };
        let mut stage = |ruleset: &Ruleset, map: &Map| {
            rules.entry(ptr::from_ref(ruleset)).or_insert_with(|| store(wire::frame(&ruleset.sheets(), b"")));
            let drawing = || wire::frame(&map.name(), map.rows().join("\n").as_bytes());
            maps.entry(ptr::from_ref(map)).or_insert_with(|| store(drawing()));
        };
        stage(batch.trial().rules, batch.trial().map);
        for lineup in (0..batch.len()).map(|index| batch.lineup(index)) {
            stage(lineup.rules, lineup.map);
            bots.extend(lineup.entrants.iter().filter_map(|entrant| entrant.bot()).map(|bot| (bot.name(), bot)));
        }
        for (name, bot) in bots {
            if !self.parcels.contains_key(name) {
                self.parcels.insert(name.to_owned(), wire::hash(&pack(bot)?));
            }
            objects.insert(self.parcels[name].clone(), Object::Bot(bot));
        }
        let orders = Orders { batch, running: self.running, parcels: &self.parcels, rules, maps, objects };
        let given_up = self.dispatcher.run(&orders)?;
        let Some((&first, reason)) = given_up.first_key_value() else { return Ok(()) };
        let names: Vec<&str> = batch.lineup(first).entrants.iter().map(|entrant| entrant.name()).collect();
        let message =
            format!("no worker could play {}, the first with {}", count(given_up.len(), "match"), names.join(", "));
        Err(Error::host(format!("{message}\n{reason}")).help("mend a worker or start another, or leave out --nats"))
    }
}

fn pack(bot: &Bot) -> Result<Vec<u8>> {
    let packing = || format!("pack {}", bot.name());
    let scratch = tempfile::tempdir().cannot(packing)?;
    parcel::pack(&bot.submission().snapshot(scratch.path())?).cannot(packing)
}

impl Orders<'_> {
    fn verify(&self, index: usize, replays: &[u8]) -> Result<Attempts> {
        let (lineup, malformed) = (self.batch.lineup(index), || Error::check("it is malformed"));
        let (first_length, replays): (Option<usize>, _) = wire::unframe(replays).ok_or_else(malformed)?;
        let (first, last) = replays.split_at_checked(first_length.unwrap_or(0)).ok_or_else(malformed)?;
        let asked = Asked {
            fingerprint: lineup.rules.fingerprint(),
            rows: &lineup.map.rows(),
            rounds: lineup.rounds,
            seed: lineup.seed,
            order: &lineup.order,
            players: lineup.entrants.iter().map(|entrant| (entrant.name(), entrant.bot().map(Bot::sha256))).collect(),
            setups: Some(lineup.entrants.iter().map(|entrant| entrant.setup(lineup.rules)).collect::<Result<_>>()?),
            time_limit_ms: self.running.time_limit.as_millis() as u64,
            memory: self.running.memory,
        };
        let verify = |replay: &[u8]| asked.verify(Replay::read("its replay", replay)?);
        if first_length.is_some() && verify(first)?.troubles.iter().all(|trouble| trouble.clock_timeouts == 0) {
            return Err(Error::check("it was played twice, with no timeout on the clock"));
        }
        let last = Recorded { outcome: verify(last)?, replay: last.to_vec() };
        Ok(Attempts { first: first_length.map(|_| first.to_vec()), last })
    }
}

impl Work for Orders<'_> {
    fn len(&self) -> usize {
        self.batch.len()
    }

    fn message(&self, index: usize) -> Vec<u8> {
        let lineup = self.batch.lineup(index);
        let seats = lineup.entrants.iter().map(|entrant| match entrant.bot() {
            Some(bot) => Seat::Parcel(self.parcels[bot.name()].clone()),
            None => Seat::Builtin(entrant.name().to_owned()),
        });
        let stage = |rules: &Ruleset, map: &Map, seed| Stage {
            rules: self.rules[&ptr::from_ref(rules)].clone(),
            map: self.maps[&ptr::from_ref(map)].clone(),
            seed,
        };
        let languages = lineup.entrants.iter().filter_map(|entrant| entrant.bot()?.submission().language());
        let trial = self.batch.trial();
        let order = Order {
            stage: stage(lineup.rules, lineup.map, lineup.seed),
            trial: (stage(trial.rules, trial.map, trial.seed), trial.seats),
            rounds: lineup.rounds,
            bots: seats.collect(),
            order: lineup.order.clone(),
            time_limit: self.running.time_limit,
            memory: self.running.memory,
            cold: self.running.cold,
            confined: self.running.sandbox == Mode::Require,
            names: lineup.entrants.iter().map(|entrant| entrant.name().to_owned()).collect(),
            languages: languages.filter(|row| row.custom.is_some()).map(|row| row.id.clone()).collect(),
        };
        let revisions = Revisions { protocol: PROTOCOL, engine: ENGINE, referee: env!("CARGO_PKG_VERSION").to_owned() };
        wire::frame(&revisions, &wire::frame(&order, b""))
    }

    fn objects(&self) -> Vec<String> {
        self.objects.keys().cloned().collect()
    }

    fn object(&self, hash: &str) -> Result<Vec<u8>> {
        match &self.objects[hash] {
            Object::Bytes(bytes) => Ok(bytes.clone()),
            Object::Bot(bot) => pack(bot),
        }
    }

    fn accept(&self, index: usize, replays: &[u8]) -> Result<Result<(), String>> {
        match self.verify(index, replays) {
            Ok(attempts) => self.batch.finished(index, attempts).map(Ok),
            Err(error) => Ok(Err(error.message().to_owned())),
        }
    }

    fn note(&self, note: &str) {
        self.batch.note(note);
    }
}
