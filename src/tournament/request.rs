//! What an organiser asks for, and how that is settled against what the folder already holds.

use std::path::PathBuf;

use super::MOST_MATCHES;
use super::origins::Origins;
use super::rating::RatingMethod;
use super::store::Store;
use super::terms::{Commitment, Entries, StoredArena, Terms};
use crate::batch::{Arena, Server};
use crate::contest::{Contest, Format, USUAL_SEATS};
use crate::game::{ENGINE, MatchSpec};
use crate::interrupt::CancelToken;
use crate::map::StoredMap;
use crate::rng;
use crate::ruleset::Ruleset;
use crate::sandbox::Mode;
use crate::spec::BotSpec;
use crate::text::{Error, Result, count};

/// Five turns without a valid command are a forfeit.
const SMOKE_ROUNDS: u32 = 5;

pub(crate) struct Request {
    /// Bots, or folders of bots.
    pub(crate) bots: Vec<BotSpec>,
    /// Folders or archives that are said to hold entries.
    pub(crate) entries: Vec<BotSpec>,
    /// Bots that take the names given here. With none of the three, the entries of the last run play on.
    pub(crate) named: Vec<(String, BotSpec)>,
    pub(crate) dir: PathBuf,
    pub(crate) contest: Contest,
    /// The contest's rules, and its named maps.
    pub(crate) arena: Arena,
    pub(crate) jobs: usize,
    pub(crate) server: Server,
    pub(crate) cancel: CancelToken,
}

/// The terms, and the arenas that they describe.
pub(super) struct Settled {
    pub(super) terms: Terms,
    pub(super) arena: Arena,
    pub(super) tie_break: Option<Arena>,
    /// The short match in which each entry is tried.
    pub(super) smoke_match: MatchSpec,
}

impl Request {
    /// Turns its arena into the one that the folder began with. Tells whether that has other rules.
    pub(super) fn resume(&mut self, store: &Store) -> Result<bool> {
        let Some(origins) = Origins::read(store)? else { return Ok(false) };
        let earlier = origins.arena(&self.arena, &self.contest)?;
        let differs = earlier.rules.fingerprint() != self.arena.rules.fingerprint();
        self.arena = earlier;
        Ok(differs)
    }

    /// Works out the terms, and refuses them if the folder has matches that were played on others.
    pub(super) fn settle(&self, store: &Store) -> Result<Settled> {
        let stored: Option<Terms> = store.fact("terms")?;
        let asked = &self.contest.tournament;
        let commitment: Option<Commitment> = store.fact("commitment")?;
        let committed = commitment.as_ref().map(|commitment| commitment.seed);
        if committed.is_some() && asked.seed.is_some_and(|seed| Some(seed) != committed) {
            let error = Error::new(format!("{} is committed to a seed of its own", self.dir.display()));
            return Err(error.help("leave out --seed, and `seed` in the contest's file"));
        }
        if asked.focus.is_some_and(|top| top > 0) && asked.format != Format::League {
            return Err(Error::new("only a league can have a focus").help("leave out --focus"));
        }
        let seed = rng::seed(committed.or(asked.seed).or(stored.as_ref().map(|terms| terms.seed)))?;
        let mut arena = self.arena.clone();
        arena.generate(self.contest.generate, self.contest.seats.unwrap_or(USUAL_SEATS), seed)?;
        let seats = self.seats(&arena)?;
        let tie_break = (asked.format != Format::League).then(|| self.tie_break(&arena, store)).transpose()?;
        let terms = Terms {
            format: asked.format,
            seed,
            // A tournament goes on under the revision of the rules that it began with.
            engine: stored.as_ref().map_or(ENGINE, |terms| terms.engine.min(ENGINE)),
            rating_method: stored.as_ref().map_or(RatingMethod::LATEST, |terms| terms.rating_method),
            ground: ground(&arena),
            tie_break: tie_break.as_ref().map(ground),
            seats: seats.min(tie_break.as_ref().map_or(seats, Arena::seats)),
            authors_apart: asked.authors_apart,
            time_limit_ms: self.contest.running.limits.time.as_millis() as u64,
            memory: self.contest.running.limits.memory,
            confined: self.contest.running.sandbox != Mode::Off,
            commitment,
        };
        match stored.map(|stored| stored.differences(&terms)) {
            Some(differences) if differences.is_empty() => {}
            Some(differences) if store.has_results()? => {
                let message = format!("{} holds matches that were played on other terms", self.dir.display());
                let error = Error::new(format!("{message}\n{}", differences.join("\n")));
                return Err(error.help("give the same settings as before, or another folder to --out"));
            }
            _ => {
                store.start_afresh()?;
                store.set_fact("terms", &terms)?;
            }
        }
        if !store.has_results()? {
            Origins::write(store, [&arena].into_iter().chain(&tie_break))?;
        }
        let smoke_match = MatchSpec {
            engine: terms.engine,
            rounds: SMOKE_ROUNDS,
            order: Some(arena.maps[0].spawns()[..terms.seats].to_vec()),
            limits: self.contest.running.limits,
            ..MatchSpec::new(&arena.maps[0], &arena.rules, rng::derive(seed, "smoke")).with_players(terms.seats)
        };
        Ok(Settled { terms, arena, tie_break, smoke_match })
    }

    fn seats(&self, arena: &Arena) -> Result<usize> {
        let spawns = arena.seats();
        match (self.contest.tournament.format, self.contest.seats) {
            (Format::Series | Format::Bracket, _) if self.contest.tournament.authors_apart => {
                Err(Error::new("only a league can keep an author's bots apart").help("leave out --authors-apart"))
            }
            (Format::Series, Some(_)) => {
                Err(Error::new("in a series all the bots play each match").help("leave out --seats"))
            }
            (Format::Series, None) => Ok(spawns),
            (_, Some(seats)) if seats > spawns => {
                Err(Error::new(format!("a map has only {spawns} spawns, for {seats} seats"))
                    .help("lower --seats, or choose other maps"))
            }
            (_, seats) => Ok(seats.unwrap_or(USUAL_SEATS).min(spawns)),
        }
    }

    /// The tie-break rules, for their own number of rounds, on those of the maps that they can read.
    fn tie_break(&self, arena: &Arena, store: &Store) -> Result<Arena> {
        let asked = Ruleset::load(self.contest.tournament.tie_rules.as_deref().unwrap_or("sudden-death"))?;
        let rules = Origins::read(store)?.map(|origins| origins.tie_break_rules(&asked)).unwrap_or(asked);
        let mut tie_break = Arena::load(rules.clone(), &[rules.default_map()], None)?;
        let readable = arena.maps.iter().filter_map(|map| StoredMap::of(map).read(&rules).ok());
        tie_break.maps = Some(readable.collect::<Vec<_>>()).filter(|maps| !maps.is_empty()).unwrap_or(tie_break.maps);
        Ok(tie_break)
    }

    /// The title and the number of games, for a field that has no entries yet.
    pub(super) fn no_entries(&self, terms: &Terms, before: Option<&Entries>) -> Entries {
        let asked = &self.contest.tournament;
        let is_league = terms.format == Format::League;
        let title = asked.title.clone().filter(|title| !title.trim().is_empty());
        let usual_games = super::schedule::usual_games(terms.format);
        Entries {
            title: title.unwrap_or_else(|| before.map_or("Tournament", |field| &field.title).to_owned()),
            games: asked.games.or(before.map(|field| field.games)).unwrap_or(usual_games),
            focus: asked.focus.or(before.and_then(|field| field.focus)).filter(|&top| top > 0 && is_league),
            is_private: asked.private.unwrap_or(before.is_some_and(|field| field.is_private)),
            ..Entries::default()
        }
    }
}

/// Whether `field` can play a tournament on `terms`.
pub(super) fn check(terms: &Terms, field: &Entries) -> Result<()> {
    let bots = field.entries.len();
    let camps = field.camps(terms.authors_apart);
    if bots < 2 {
        let reasons: String =
            field.excluded.iter().map(|bot| format!("\n{} was set aside: {}", bot.name, bot.reason)).collect();
        let message = format!("a tournament needs at least 2 bots that can play, and has {bots}{reasons}");
        Err(Error::new(message)
            .help("add a rival, such as builtin:warrior")
            .help("if a folder holds entries and was taken for one bot, name it with --entries"))
    } else if camps.iter().all(|&camp| camp == camps[0]) {
        Err(Error::new("all the bots have one author, so none may meet").help("leave out --authors-apart"))
    } else if terms.format == Format::Series && bots > terms.seats {
        let message = format!("a series seats all {bots} bots at once, and a map has only {} spawns", terms.seats);
        Err(Error::new(message).help("use --format bracket or --format league, or a map with more spawns"))
    } else if u64::from(field.games) * bots as u64 > MOST_MATCHES * terms.seats.min(bots) as u64 {
        let each = count(field.games, "match");
        Err(Error::new(format!("{bots} bots with {each} each is over the limit of {MOST_MATCHES}"))
            .help("lower --games"))
    } else {
        Ok(())
    }
}

fn ground(arena: &Arena) -> StoredArena {
    StoredArena {
        rules: arena.rules.name().to_owned(),
        fingerprint: arena.rules.fingerprint().to_owned(),
        rounds: arena.rounds,
        maps: arena.maps.iter().map(StoredMap::of).collect(),
    }
}
