//! Who wins under a ruleset, how soon, and with what.

mod notable;
mod replay_folder;
pub(crate) mod report;
mod watch;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Mutex;

use self::notable::NotableMatches;
use self::replay_folder::ReplayFolder;
use self::report::{
    AbilityUse, BalanceReport, BotResult, Class, DeathCause, ItemResult, Lengths, MapResult, Span,
};
use self::watch::Watch;
use super::Experiment;
use super::experiment::{Rotation, Trial};
use super::rate::Count;
use crate::engine::ruleset::{Id, Rules};
use crate::runner::batch::{Fixture, Job};
use crate::support::pool::lock;
use crate::support::rng::{Dice, Stream};
use crate::support::text::Result;

/// An item is overpowered when, even at the low end of the interval, its owners win this much of the matches that
/// they would otherwise be expected to lose.
const OVERPOWERED: f64 = 0.5;
/// The most bars in the chart of match lengths.
const SPANS: u32 = 10;

/// Whole numbers only, so that the order in which matches finish changes nothing.
#[derive(Default)]
struct BalanceTally {
    signatures: HashSet<u64>,
    single_winner: Count,
    bots: Vec<BotTally>,
    seats: Vec<Count>,
    order: Vec<Count>,
    /// For each named map and then for all the generated ones: single winners, and each bot's wins.
    maps: Vec<(Count, Vec<Count>)>,
    rounds: Vec<u32>,
    deaths: BTreeMap<String, u32>,
    items: BTreeMap<Id, ItemTally>,
    classes: BTreeMap<Id, Count>,
    casts: BTreeMap<Id, u64>,
    notable: NotableMatches,
}

#[derive(Clone, Default)]
struct BotTally {
    wins: Count,
    places: u64,
    dealt: u64,
    faults: u64,
}

#[derive(Clone, Default)]
struct ItemTally {
    found: u64,
    bought: u64,
    held: u32,
    owner_wins: Count,
    /// Summed over the matches of `owner_wins`.
    owners: u64,
}

/// Plays the experiment, and keeps each match in the folder `replays` if there is one. `progress` hears of each.
pub(crate) fn run(
    experiment: &Experiment,
    replays: Option<&Path>,
    progress: &(dyn Fn() + Sync),
) -> Result<BalanceReport> {
    let rotation = experiment.rotation()?;
    let replays = replays
        .map(|folder| ReplayFolder::open(folder, experiment.games))
        .transpose()?;
    let tally = Mutex::new(BalanceTally::new(experiment, &rotation));
    let templates = experiment.arena.rules.rules().templates.iter();
    let classes: Vec<&Id> = templates
        .filter(|template| template.is_class)
        .map(|template| &template.id)
        .collect();
    // The built-in bots are dealt the classes, so that a class is not measured by the personality that likes it.
    let deal_classes = |fixture: &Fixture, job: &mut Job| {
        let mut dealt = classes.clone();
        Stream::new(fixture.seed, "classes").shuffle(&mut dealt);
        for (player, class) in job.spec.players.iter_mut().zip(dealt.iter().cycle()) {
            if player.sha256.is_none() {
                player.setup.loadout.class = Some(class.to_string());
            }
        }
        true
    };
    let listen = || Watch::new(replays.is_some());
    rotation.play(listen, deal_classes, |index, trial, mut watch| {
        let game = index + 1;
        if let Some((folder, replay)) = replays.as_ref().zip(watch.replay.take()) {
            folder.keep(game, &replay.into_bytes()?)?;
        }
        let tally = &mut *lock(&tally);
        tally.notable.add(game, trial);
        tally.add(trial, watch);
        progress();
        Ok(())
    })?;
    Ok(lock(&tally).report(experiment, &rotation))
}

impl BalanceTally {
    fn new(experiment: &Experiment, rotation: &Rotation<'_>) -> BalanceTally {
        let counts = |length| vec![Count::default(); length];
        let maps = experiment.arena.maps.len() + usize::from(experiment.generate > 0);
        BalanceTally {
            bots: vec![BotTally::default(); experiment.bots.len()],
            seats: counts(rotation.seats),
            order: counts(rotation.seats),
            maps: vec![(Count::default(), counts(experiment.bots.len())); maps],
            ..BalanceTally::default()
        }
    }

    fn add(&mut self, trial: &Trial, watch: Watch) {
        let Trial {
            fixture,
            ids,
            outcome,
            signature,
            ..
        } = trial;
        let winner = trial.winner();
        let map = fixture.map.min(self.maps.len() - 1);
        self.signatures.insert(*signature);
        self.single_winner.add(winner.is_some());
        self.maps[map].0.add(winner.is_some());
        self.rounds.push(outcome.rounds);
        for (place, &seat) in fixture.order.iter().enumerate() {
            let (won, bot) = (winner == Some(seat), &mut self.bots[fixture.bots[seat]]);
            let by_map = &mut self.maps[map].1[fixture.bots[seat]];
            for count in [
                &mut bot.wins,
                &mut self.seats[seat],
                &mut self.order[place],
                by_map,
            ] {
                count.add(won);
            }
            for standing in outcome
                .standings
                .iter()
                .filter(|standing| standing.id == ids[seat])
            {
                bot.places += u64::from(standing.place);
                bot.dealt += u64::from(standing.dealt);
                bot.faults += u64::from(standing.faults);
            }
        }
        for (id, class) in watch.classes {
            self.classes
                .entry(class)
                .or_default()
                .add(trial.seat_of(id) == winner);
        }
        watch
            .casts
            .into_iter()
            .for_each(|(id, count)| *self.casts.entry(id).or_default() += count);
        watch
            .deaths
            .into_iter()
            .for_each(|cause| *self.deaths.entry(cause).or_default() += 1);
        watch
            .found
            .into_iter()
            .for_each(|(id, count)| self.items.entry(id).or_default().found += count);
        watch
            .bought
            .into_iter()
            .for_each(|(id, count)| self.items.entry(id).or_default().bought += count);
        let Some(winner) = winner else { return };
        watch
            .held
            .into_iter()
            .for_each(|id| self.items.entry(id).or_default().held += 1);
        for (id, owners) in watch
            .owners
            .into_iter()
            .filter(|(_, owners)| owners.len() < ids.len())
        {
            let item = self.items.entry(id).or_default();
            item.owner_wins.add(owners.contains(&ids[winner]));
            item.owners += owners.len() as u64;
        }
    }

    fn report(&self, experiment: &Experiment, rotation: &Rotation<'_>) -> BalanceReport {
        let novelty = self.signatures.len() as f64 / f64::from(experiment.games);
        let rates = |counts: &[Count]| counts.iter().map(|count| count.rate(novelty)).collect();
        let bots = self.bots.iter().enumerate().map(|(index, tally)| {
            let mean = |sum: u64| sum as f64 / f64::from(tally.wins.of.max(1));
            let (name, wins, faults) = (
                name_of(experiment, index),
                tally.wins.rate(novelty),
                tally.faults,
            );
            BotResult {
                name,
                wins,
                mean_place: mean(tally.places),
                mean_dealt: mean(tally.dealt),
                faults,
            }
        });
        let generated = format!("{} generated", experiment.generate);
        let maps = self
            .maps
            .iter()
            .enumerate()
            .map(|(index, (single_winner, wins))| MapResult {
                name: experiment
                    .arena
                    .maps
                    .get(index)
                    .map_or(&*generated, |map| map.name())
                    .to_owned(),
                single_winner: single_winner.rate(novelty),
                wins: rates(wins),
            });
        let mut deaths: Vec<DeathCause> = self
            .deaths
            .iter()
            .map(|(cause, &count)| DeathCause {
                cause: cause.clone(),
                count,
            })
            .collect();
        deaths.sort_by_key(|death| Reverse(death.count));
        let rules = experiment.arena.rules.rules();
        let items = rules
            .items
            .iter()
            .map(|item| self.item(rules, &item.id, rotation.seats, novelty));
        let classes = self.classes.iter().map(|(id, wins)| Class {
            id: id.to_string(),
            wins: wins.rate(novelty),
        });
        let abilities = rules.abilities.iter().map(|ability| AbilityUse {
            id: ability.id.to_string(),
            uses: self.casts.get(&ability.id).copied().unwrap_or(0),
        });
        BalanceReport {
            classes: classes.collect(),
            abilities: abilities.collect(),
            rules: experiment.arena.rules.name().to_owned(),
            seed: experiment.seed,
            games: experiment.games,
            distinct: self.signatures.len(),
            single_winner: self.single_winner.rate(novelty),
            bots: bots.collect(),
            seats: rates(&self.seats),
            order: rates(&self.order),
            maps: maps.collect(),
            rounds: lengths(self.rounds.clone(), experiment.arena.rounds),
            deaths,
            items: items.collect(),
            listed: self.notable.list(|index| name_of(experiment, index)),
        }
    }

    fn item(&self, rules: &Rules, id: &Id, seats: usize, novelty: f64) -> ItemResult {
        let ItemTally {
            found,
            bought,
            held,
            owner_wins,
            owners,
        } = self.items.get(id).cloned().unwrap_or_default();
        let expected = owners as f64 / (f64::from(owner_wins.of.max(1)) * seats as f64);
        let owner_wins = owner_wins.rate(novelty);
        let held_by_winner = Count {
            hits: held,
            of: self.single_winner.hits,
        }
        .rate(novelty);
        // Everybody who is doing well finds gold, so it would be flagged for their wins.
        let is_gold = rules.gold.is_some_and(|gold| rules.items[gold].id == *id);
        let overpowered = !is_gold && owner_wins.low - expected > OVERPOWERED * (1.0 - expected);
        ItemResult {
            id: id.to_string(),
            found,
            bought,
            held_by_winner,
            owner_wins,
            expected,
            overpowered,
        }
    }
}

/// A name that was given before is numbered.
fn name_of(experiment: &Experiment, index: usize) -> String {
    let name = experiment.bots[index].name();
    match experiment.bots[..index]
        .iter()
        .filter(|other| other.name() == name)
        .count()
    {
        0 => name.to_owned(),
        earlier => format!("{name} #{}", earlier + 1),
    }
}

/// `rounds` is not empty.
fn lengths(mut rounds: Vec<u32>, limit: u32) -> Lengths {
    rounds.sort_unstable();
    let up_to = |round: u32| rounds.partition_point(|&own| own <= round) as u32;
    let longest = rounds[rounds.len() - 1];
    let width = longest.div_ceil(SPANS);
    let span = |from: u32| {
        let to = (from + width - 1).min(longest);
        Span {
            from,
            to,
            games: up_to(to) - up_to(from - 1),
        }
    };
    Lengths {
        mean: rounds.iter().map(|&round| f64::from(round)).sum::<f64>() / rounds.len() as f64,
        median: rounds[rounds.len() / 2],
        limit,
        at_limit: up_to(limit) - up_to(limit - 1),
        spans: (1..=longest).step_by(width as usize).map(span).collect(),
    }
}
