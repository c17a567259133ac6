//! Counts the games of a comparison. They are counted in the order of their numbers, not in the order in which they
//! finish, so the number of jobs changes nothing.

use std::collections::BTreeMap;
use std::path::Path;

use super::report::{Change, ComparedBot, ComparisonReport};
use super::sequential::SequentialTest;
use super::{NEW, OLD, Pair, Verdict};
use crate::support::files;
use crate::support::text::Result;

pub(super) struct Tally<'a> {
    /// The games that finished before one with a lower number, by their own numbers.
    waiting: BTreeMap<u32, Pair>,
    test: SequentialTest,
    verdict: Option<Verdict>,
    report: ComparisonReport,
    /// The folder that keeps the replays of the changed games.
    replays: Option<&'a Path>,
}

impl<'a> Tally<'a> {
    /// An empty tally for the new bot and the old, which have these `names`.
    pub(super) fn new(names: [&str; 2], seed: u64, replays: Option<&'a Path>) -> Tally<'a> {
        let mut report = ComparisonReport {
            seed,
            ..ComparisonReport::default()
        };
        report.new.name = names[NEW].into();
        report.old.name = names[OLD].into();
        Tally {
            waiting: BTreeMap::new(),
            test: SequentialTest::default(),
            verdict: None,
            report,
            replays,
        }
    }

    pub(super) fn is_decided(&self) -> bool {
        self.verdict.is_some()
    }

    /// Takes the finished `game`, and counts every game whose turn has come. After each, `progress` gets the numbers of
    /// games gained and lost so far.
    pub(super) fn add(&mut self, game: u32, pair: Pair, progress: &dyn Fn(u32, u32)) -> Result<()> {
        self.waiting.insert(game, pair);
        while !self.is_decided()
            && let Some(next) = self.waiting.remove(&(self.report.games + 1))
        {
            self.count(&next)?;
            progress(self.report.gained, self.report.lost);
        }
        Ok(())
    }

    pub(super) fn into_report(self) -> ComparisonReport {
        ComparisonReport {
            verdict: self.verdict.unwrap_or(self.test.verdict_at_the_limit()),
            distinct: self.test.distinct(),
            exhausted: self.test.is_exhausted(),
            ..self.report
        }
    }

    fn count(&mut self, pair: &Pair) -> Result<()> {
        let gain = pair.gain();
        count_side(&mut self.report.new, pair, NEW);
        count_side(&mut self.report.old, pair, OLD);
        self.report.games += 1;
        self.report.gained += u32::from(gain > 0.0);
        self.report.lost += u32::from(gain < 0.0);

        let rivals = pair.specs[NEW]
            .players
            .iter()
            .filter(|player| player.id != pair.id);
        let against: Vec<String> = rivals.map(|rival| rival.name.clone()).collect();
        let new_play = &pair.results[NEW].outcome.play;
        let old_play = &pair.results[OLD].outcome.play;
        let signature = format!("{} {against:?} {new_play} {old_play}", pair.id);
        self.verdict = self.test.add(gain, signature);

        if gain != 0.0 {
            self.add_change(pair, against)?;
        }
        Ok(())
    }

    /// Lists the game that has just been counted as one that changed, and keeps its replays if they are wanted.
    fn add_change(&mut self, pair: &Pair, against: Vec<String>) -> Result<()> {
        let game = self.report.games;
        let spec = &pair.specs[NEW];
        self.report.changed.push(Change {
            game,
            map: spec.map.name().to_owned(),
            seed: spec.seed,
            id: pair.id,
            order: spec.turn_order().to_vec(),
            against,
            new_place: pair.place(NEW),
            old_place: pair.place(OLD),
            new_command: String::new(),
            old_command: String::new(),
            specs: pair.specs.clone(),
            gained: pair.gain() > 0.0,
        });
        if let Some(folder) = self.replays {
            for (side, name) in [(NEW, "new"), (OLD, "old")] {
                let path = folder.join(format!("{game}-{name}.jsonl.gz"));
                files::write(&path, &pair.results[side].last)?;
            }
        }
        Ok(())
    }
}

/// Adds the match of one `side` of `pair` to that bot's totals.
fn count_side(bot: &mut ComparedBot, pair: &Pair, side: usize) {
    bot.wins += u32::from(pair.has_won(side));
    bot.faults += u64::from(pair.faults(side));
    if bot.first_fault.is_none() {
        bot.first_fault = pair.first_fault(side);
    }
}
