//! Entries that are alike: in their files, in their source, or in what they answer.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::case_file;
use crate::contest::event::folder;
use crate::contest::event::played::Played;
use crate::engine::game::Game;
use crate::engine::replay::Replay;
use crate::engine::ruleset::Ruleset;
use crate::engine::spec::BotSpec;
use crate::runner::LoadedBot;
use crate::runner::bot::{Running, Submission};
use crate::support::assets;
use crate::support::pool;
use crate::support::text::Result;
use crate::support::text::split_bot_error;

/// Sources are compared by their runs of so many tokens.
const RUN: usize = 14;
/// A source with fewer runs of its own is too short to tell.
const FEWEST_RUNS: usize = 40;
const LEAST_SHARED_PERCENT: usize = 60;
/// The most positions that the bots are asked about, and the most from one match.
const POSITIONS: usize = 60;
const FROM_A_MATCH: usize = 4;
const LEAST_AGREEMENT_PERCENT: usize = 95;
/// Bots that have fewer different answers than this agree for lack of ideas.
const FEWEST_ANSWERS: usize = 4;

/// The fields are those of `--json`.
#[derive(Default, Serialize)]
pub(crate) struct Likenesses {
    pub(crate) same_files: Vec<Vec<String>>,
    pub(crate) similar_source: Vec<Likeness>,
    pub(crate) positions: usize,
    pub(crate) same_answers: Vec<Likeness>,
    /// The entries that answer as a shipped bot does, and so are left out of `same_answers`.
    pub(crate) like_a_shipped_bot: Vec<Likeness>,
    /// The entries that could not be read or run.
    pub(crate) not_compared: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Likeness {
    pub(crate) bots: [String; 2],
    /// Of the shorter source's runs, or of the positions.
    pub(crate) percent: usize,
}

/// Compares the entries of the tournament in `dir`. It runs their snapshots as `running` says.
pub(crate) fn likenesses(
    dir: &Path,
    running: &Running,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Likenesses> {
    let (entries, matches) = case_file(dir)?;
    let mut found = Likenesses {
        same_files: entries.identical(),
        ..Likenesses::default()
    };
    // One of each hash stands for all that have it.
    let mut hashes = BTreeSet::new();
    let mut bots = Vec::new();
    for (name, sha256) in entries
        .entries
        .iter()
        .filter_map(|entry| Some((&entry.name, entry.sha256.as_ref()?)))
    {
        match folder::snapshot_path(dir, sha256)
            .and_then(|path| Submission::at(&path, &running.languages).ok())
        {
            _ if !hashes.insert(sha256) => {}
            Some(bot) => bots.push(bot.renamed(name)),
            None => found.not_compared.push(name.clone()),
        }
    }
    let shipped = assets::BOTS
        .dirs()
        .filter_map(|starter| starter.path().to_str())
        .map(|name| BotSpec::Starter(name.into()));
    let shipped = shipped
        .map(|spec| Ok(Submission::find(&spec, &running.languages)?.renamed(&spec.to_string())));
    let shipped: Vec<Submission> = shipped.collect::<Result<_>>()?;
    found.similar_source = similar_sources(&bots, &shipped, running);

    let Some((ruleset, positions)) = positions(dir, &matches)? else {
        return Ok(found);
    };
    found.positions = positions.len();
    // A starter in a language that no entry uses is not worth its build.
    let used: BTreeSet<_> = bots
        .iter()
        .filter_map(|bot| Some(bot.language()?.id.clone()))
        .collect();
    let shipped = shipped
        .into_iter()
        .filter(|bot| bot.language().is_some_and(|row| used.contains(&row.id)));
    let everyone: Vec<Submission> = bots.iter().cloned().chain(shipped).collect();
    let answers = pool::map(pool::default_jobs(), everyone.iter(), |bot| {
        let said = split_bot_error(ask(bot, &ruleset, &positions, running))?.ok();
        progress(everyone.len());
        Ok(said)
    })?;
    let silent = bots.iter().zip(&answers).filter(|(_, said)| said.is_none());
    found
        .not_compared
        .extend(silent.map(|(bot, _)| bot.name().to_owned()));
    let agreement = |a: usize, b: usize| {
        let (first, second) = (answers[a].as_ref()?, answers[b].as_ref()?);
        let same: Vec<_> = first
            .iter()
            .zip(second)
            .filter_map(|(x, y)| x.as_ref().filter(|_| x == y))
            .collect();
        let percent = 100 * same.len() / positions.len();
        let is_telling =
            percent >= LEAST_AGREEMENT_PERCENT && BTreeSet::from_iter(same).len() >= FEWEST_ANSWERS;
        is_telling.then(|| Likeness {
            bots: [a, b].map(|at| everyone[at].name().to_owned()),
            percent,
        })
    };
    let mut original = Vec::new();
    for bot in 0..bots.len() {
        match (bots.len()..everyone.len()).find_map(|starter| agreement(bot, starter)) {
            Some(likeness) => found.like_a_shipped_bot.push(likeness),
            None => {
                found.same_answers.extend(
                    original
                        .iter()
                        .filter_map(|&earlier| agreement(earlier, bot)),
                );
                original.push(bot);
            }
        }
    }
    Ok(found)
}

fn similar_sources(
    bots: &[Submission],
    shipped: &[Submission],
    running: &Running,
) -> Vec<Likeness> {
    let given: BTreeSet<u64> = shipped
        .iter()
        .flat_map(|starter| runs(starter, running))
        .collect();
    let mut owners: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, bot) in bots.iter().enumerate() {
        runs(bot, running)
            .difference(&given)
            .for_each(|&run| owners.entry(run).or_default().push(at));
    }
    let mut sizes = vec![0; bots.len()];
    let mut shared: BTreeMap<[usize; 2], usize> = BTreeMap::new();
    // What a large part of the class has is taken for code that was handed out.
    for owners in owners
        .values()
        .filter(|owners| owners.len() <= (bots.len() / 3).clamp(5, 30))
    {
        for (nth, &bot) in owners.iter().enumerate() {
            sizes[bot] += 1;
            owners[..nth]
                .iter()
                .for_each(|&earlier| *shared.entry([earlier, bot]).or_default() += 1);
        }
    }
    let likeness = |(pair, shared): ([usize; 2], usize)| {
        let percent = 100 * shared / sizes[pair[0]].min(sizes[pair[1]]);
        let is_telling = shared >= FEWEST_RUNS && percent >= LEAST_SHARED_PERCENT;
        is_telling.then(|| Likeness {
            bots: pair.map(|at| bots[at].name().to_owned()),
            percent,
        })
    };
    let mut found: Vec<Likeness> = shared.into_iter().filter_map(likeness).collect();
    found.sort_by_key(|likeness| std::cmp::Reverse(likeness.percent));
    found
}

/// The hashes of each run of tokens in the bot's source. Comments, layout and the text of strings are left out. A name
/// stands for how far back in the run it last appeared, which renaming cannot change.
fn runs(bot: &Submission, running: &Running) -> BTreeSet<u64> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\w$]+|\S").expect("the pattern is valid"));
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let mut runs = BTreeSet::new();
    for code in bot.code(&running.languages) {
        let tokens: Vec<&str> = TOKEN
            .find_iter(&code)
            .map(|token| token.as_str())
            .filter(|token| *token != ";")
            .collect();
        runs.extend(tokens.windows(RUN).map(|run| {
            let shape = |at: usize| match run[at]
                .starts_with(|c: char| c.is_alphabetic() || "_$".contains(c))
            {
                true => (
                    "",
                    run[..at].iter().rposition(|earlier| *earlier == run[at]),
                ),
                false => (run[at], None),
            };
            hasher.hash_one((0..RUN).map(shape).collect::<Vec<_>>())
        }));
    }
    runs
}

/// Moments from matches all over the tournament at which a player was to act, and the rules that they were played under.
fn positions(dir: &Path, matches: &[Played]) -> Result<Option<(Ruleset, Vec<Game>)>> {
    let ordinary: Vec<&Played> = matches
        .iter()
        .filter(|played| !played.fixture.sudden_death)
        .collect();
    let mut ruleset = None;
    let mut positions = Vec::new();
    for played in ordinary
        .iter()
        .step_by((ordinary.len() * FROM_A_MATCH / POSITIONS).max(1))
    {
        let mut replay = Replay::open(folder::replay_path(dir, played.number))?;
        ruleset.get_or_insert_with(|| replay.header().spec.ruleset.clone());
        let mut moments = Vec::new();
        while moments.len() < 10 * POSITIONS && replay.next_call()?.is_some() {
            moments.extend(
                replay
                    .game()
                    .view()
                    .filter(|view| view.me().is_player())
                    .map(|_| replay.game().clone()),
            );
        }
        let wanted = FROM_A_MATCH.max(POSITIONS / ordinary.len());
        let step = (moments.len() / wanted).max(1);
        positions.extend(moments.into_iter().step_by(step).take(wanted));
    }
    positions.truncate(POSITIONS);
    Ok(ruleset
        .filter(|_| !positions.is_empty())
        .map(|ruleset| (ruleset, positions)))
}

/// The bot's command in each position, or `None` for a fault. After its third timeout it is asked no more.
fn ask(
    bot: &Submission,
    ruleset: &Ruleset,
    positions: &[Game],
    running: &Running,
) -> Result<Vec<Option<String>>> {
    let mut player = LoadedBot::from(bot.clone().build(running)?).player(ruleset, running)?;
    let mut said = Vec::new();
    let mut stopped = 0;
    for view in positions.iter().filter_map(Game::view) {
        let answer = player.answer(&view)?;
        said.push(
            answer
                .judge(&ruleset.rules().commands)
                .ok()
                .map(|command| command.to_string()),
        );
        stopped += u32::from(answer.stopped.is_some());
        if stopped == 3 {
            break;
        }
    }
    Ok(said)
}
