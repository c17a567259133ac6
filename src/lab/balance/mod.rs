//! Measures a ruleset: who wins, how soon, and with what.
//!
//! Start with [`run`]. An `observer` follows each match, the `tally` adds the matches up, and `report` has the result.

mod notable;
mod observer;
mod replay_folder;
pub(crate) mod report;
mod tally;

use std::path::Path;
use std::sync::Mutex;

use self::observer::Observer;
use self::replay_folder::ReplayFolder;
use self::report::BalanceReport;
use self::tally::Tally;
use super::Experiment;
use crate::engine::ruleset::{Id, Rules};
use crate::runner::batch::Job;
use crate::support::pool::lock;
use crate::support::rng::{Dice, Stream};
use crate::support::text::Result;

/// Plays the experiment, and keeps each match in the folder `replays` if there is one. `progress` is called after each.
pub(crate) fn run(
    experiment: &Experiment,
    replays: Option<&Path>,
    progress: &(dyn Fn() + Sync),
) -> Result<BalanceReport> {
    let rotation = experiment.rotation()?;
    let replays = match replays {
        Some(folder) => Some(ReplayFolder::open(folder, experiment.games)?),
        None => None,
    };
    let tally = Mutex::new(Tally::new(experiment, rotation.seats));

    rotation.play(
        || Observer::new(replays.is_some()),
        |fixture, job| {
            deal_classes(job, experiment.arena.rules.rules(), fixture.seed);
            true
        },
        |index, trial, mut observer| {
            let game = index + 1;
            if let Some(folder) = &replays
                && let Some(replay) = observer.replay.take()
            {
                folder.save(game, &replay.into_bytes()?)?;
            }
            lock(&tally).add(game, trial, observer);
            progress();
            Ok(())
        },
    )?;
    Ok(lock(&tally).report(experiment))
}

/// Deals the classes to the built-in bots at random, so that a class is not measured by the personality that likes it.
fn deal_classes(job: &mut Job, rules: &Rules, seed: u64) {
    let classes = rules.templates.iter().filter(|template| template.is_class);
    let mut classes: Vec<&Id> = classes.map(|template| &template.id).collect();
    Stream::new(seed, "classes").shuffle(&mut classes);

    for (player, class) in job.spec.players.iter_mut().zip(classes.iter().cycle()) {
        let is_builtin = player.sha256.is_none();
        if is_builtin {
            player.setup.loadout.class = Some(class.to_string());
        }
    }
}
