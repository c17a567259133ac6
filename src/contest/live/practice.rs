//! An entrant's unrated duel.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fs;

use super::check::is_the_bots;
use super::hub::Hub;
use super::ledger::{Ledger, Member, Practice};
use super::runner::build;
use super::{events, layout};
use crate::contest::event::Program;
use crate::contest::terms::USUAL_SEATS;
use crate::engine::ai;
use crate::runner::LoadedBot;
use crate::runner::batch::{Executor, Fixture};
use crate::sandbox::Mode;
use crate::support::files;
use crate::support::rng;
use crate::support::text::{Error, Result, count};

/// An entrant's older practice replays are removed.
pub(crate) const PRACTICE_KEPT: usize = 20;

/// Whom `entrant` may practise against.
pub(crate) fn rivals(ledger: &Ledger, entrant: &Member) -> Result<Vec<String>> {
    let terms = ledger.terms()?;
    let mut rivals = Vec::new();
    for name in ai::DEFAULT_FIELD
        .into_iter()
        .chain(["champion", "master", "random", "idle"])
    {
        if LoadedBot::builtin(name)?
            .player_spec(&terms.rules.ruleset)
            .is_ok()
        {
            rivals.push(format!("builtin:{name}"));
        }
    }
    let mut members = ledger.members()?;
    members.sort_by_key(|member| !member.is_house);
    for member in members {
        let is_built_in = terms
            .house
            .iter()
            .any(|bot| bot.name == member.name && bot.sha256.is_none());
        if member.has_bot() && member.id != entrant.id && !is_built_in {
            rivals.push(member.name);
        }
    }
    Ok(rivals)
}

/// Plays the duel and records how it went. An error is the machine's, and the duel waits to be played again.
pub(super) fn play(hub: &Hub, practice: &Practice) -> Result<()> {
    let own_name = hub
        .ledger()
        .member(practice.entrant)?
        .map(|entrant| entrant.name)
        .unwrap_or_default();
    let result = match duel(hub, practice, &own_name) {
        Ok(result) => result,
        Err(error) if error.kind() == crate::support::text::ErrorKind::Interrupted => {
            return Err(error);
        }
        // The words may be those of a rival's compiler, so only the organiser gets them.
        Err(error) => {
            if !is_the_bots(&error) {
                hub.warn(&format!(
                    "A practice match of {own_name} could not be played: {}",
                    error.plain()
                ));
            }
            "could not be played".to_owned()
        }
    };
    let ledger = hub.ledger();
    ledger.record_practice(practice.id, &own_name, &result)?;
    for old in ledger
        .practice_of(practice.entrant)?
        .iter()
        .rev()
        .skip(PRACTICE_KEPT)
        .take(PRACTICE_KEPT)
    {
        let _ = fs::remove_file(layout::practice_path(&hub.dir, old.id));
    }
    Ok(())
}

/// Plays the match on a seed of its own, keeps its replay, and says how it went.
fn duel(hub: &Hub, practice: &Practice, own_name: &str) -> Result<String> {
    let state = hub.state();
    let terms = &state.terms;
    let running = terms.running(Mode::Require);
    let own = uploaded(&hub.ledger(), practice.entrant, practice.version)?;
    let rival_name = practice.rival.trim_start_matches("builtin:");
    let rival = rival_program(&hub.ledger(), &practice.rival)?;
    let bots = [
        build(own_name, &own, &running)?,
        build(rival_name, &rival, &running)?,
    ];

    let seed = rng::draw_seed()?;
    let mut arena = terms.arena()?;
    arena.generate(
        terms.generate.min(1),
        terms.seats.unwrap_or(USUAL_SEATS),
        seed,
    )?;
    let seat = (seed & 1) as usize;
    let first = (seed >> 1 & 1) as usize;
    let map = (practice.map as usize).min(arena.maps.len() - 1);
    let fixture = Fixture {
        map,
        seed,
        bots: vec![seat, 1 - seat],
        order: vec![first, 1 - first],
        sudden_death: false,
    };
    let job = arena.job(&fixture, &bots, running.limits)?;
    let played = Executor::new(running, 1).record(&job)?;
    files::put(&layout::practice_path(&hub.dir, practice.id), &played.last)?;

    let mut by_seat = played.outcome.standings;
    by_seat.sort_by_key(|standing| standing.id);
    let own = &by_seat[seat];
    let verdict = match own.place.cmp(&by_seat[1 - seat].place) {
        Ordering::Less => "won",
        Ordering::Equal => "tied",
        Ordering::Greater => "lost",
    };
    let faults = if own.faults > 0 {
        format!(", with {}", count(own.faults, "fault"))
    } else {
        String::new()
    };
    Ok(format!(
        "{verdict} after {}{faults}",
        count(played.outcome.rounds, "round")
    ))
}

fn rival_program(ledger: &Ledger, rival: &str) -> Result<Program> {
    if rival.starts_with("builtin:") {
        return Ok(Program::BuiltIn);
    }
    let member = ledger.member_called(rival)?;
    match member.playing {
        Some(version) => uploaded(ledger, member.id, version),
        None => events::house_program(&ledger.dir, &*ledger.terms()?, rival).ok_or_else(gone),
    }
}

fn uploaded(ledger: &Ledger, entrant: u32, number: u32) -> Result<Program> {
    let version = ledger.find_version(entrant, number)?.ok_or_else(gone)?;
    Ok(Program::Files {
        path: ledger.path_of(&version),
        params: BTreeMap::new(),
    })
}

fn gone() -> Error {
    Error::new("a bot has gone")
}
