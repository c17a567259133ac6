//! `scriptbot tune` for a personality's weights: what it is asked, and what it prints.

use super::{Args, ProgressBars, opponents};
use crate::cli::lab::chart::{self, percent};
use crate::cli::out::{self, BOLD, GOOD, WARN, paint};
use crate::engine::ai::Builtin;
use crate::engine::ruleset::Weights;
use crate::engine::spec::BotSpec;
use crate::lab::tune::{PersonalityWeights, WeightsReport, weights_and_field};
use crate::support::text::{Error, Result, count, join};

/// The matches that each candidate plays, unless `--games` says otherwise.
const DEFAULT_GAMES: u32 = 400;
const PARAM_ADVICE: &str =
    "to tune your own bot, give each parameter's range, as in `--param risk=0..1`";

pub(super) fn run(args: &Args) -> Result<()> {
    let contest = args.flags.contest()?;
    let (BotSpec::Builtin(name) | BotSpec::Path(name)) = &args.personality else {
        let error = Error::new(format!("{} is no personality", args.personality));
        return Err(error.help("name one, such as warrior").help(PARAM_ADVICE));
    };
    let builtin = Builtin::parse(name)?;
    let is_file = args.personality.path().is_some_and(std::path::Path::exists);
    let (weights, field) = match weights_and_field(&builtin, &contest.ruleset()?, &args.against) {
        Err(error) if is_file => return Err(error.help(PARAM_ADVICE)),
        result => result?,
    };

    let games = args.games.unwrap_or(DEFAULT_GAMES);
    let subject = PersonalityWeights {
        experiment: args.flags.experiment(contest, &field, games)?,
        weights,
        max_candidates: args.candidates,
        target: args.target.map(|percent| f64::from(percent) / 100.0),
        within: args.within,
    };
    let bars = ProgressBars {
        unit: "candidate",
        search_total: args.candidates,
        search_label: "candidates at most",
        confirm_total: 2 * u64::from(args.confirm),
        confirm_label: "fresh matches at most",
    };
    let report = super::tune(&subject, args, &bars)?;

    if args.flags.json {
        return out::json(&report);
    }
    out::say(describe(&report, &subject, builtin.kind(), args.confirm))
}

/// The report in words. `id` is the personality's id in the ruleset.
fn describe(
    report: &WeightsReport,
    subject: &PersonalityWeights,
    id: &str,
    fresh_games: u32,
) -> String {
    let WeightsReport {
        before,
        after,
        seed,
        ..
    } = report;
    let field = opponents(&subject.experiment.bots[1..]);
    let candidates = count(report.candidates, "candidate");
    let games = count(subject.experiment.games, "match");
    let search =
        format!("{candidates} for {id} played {games} each against {field}, from seed {seed}.");
    if before.weights == after.weights {
        let label = paint(BOLD, "Unchanged:");
        let wins = percent(before.fresh.share);
        return format!("{search}\n{label} none beat its own weights, which win {wins}.");
    }

    let mut rows = Vec::new();
    let mut fresh_wins = Vec::new();
    for (name, side) in [("before", before), ("after", after)] {
        let weights = out::cells(side.weights.columns());
        rows.push(format!("{name}{weights}\t{}", percent(side.search.share)));
        fresh_wins.push((name.to_owned(), side.fresh));
    }
    let table = out::table(&format!("{}\t>wins", out::right(Weights::COLUMNS)), rows);
    let fresh = chart::wins(&count(fresh_games, "fresh match"), fresh_wins.into_iter());
    [search, table, fresh, verdict(report, id)].join("\n\n")
}

/// Says whether the change is confirmed, and if so gives the new row for `personalities.txt`.
fn verdict(report: &WeightsReport, id: &str) -> String {
    let share = report.gain.share * 100.0;
    let low = report.gain.low * 100.0;
    let high = report.gain.high * 100.0;
    let change =
        format!("on fresh matches its wins change by {share:+.1} points ({low:+.1} to {high:+.1})");
    if !report.confirmed {
        let label = paint(WARN.bold(), "Not confirmed:");
        return format!("{label} {change}. Keep the old weights, or try more --games.");
    }

    let label = paint(GOOD.bold(), "Confirmed:");
    let header = join(Weights::COLUMNS, " | ");
    let row = join(report.after.weights.columns(), " | ");
    format!("{label} {change}. For the ruleset's personalities.txt:\n\nid | {header}\n{id} | {row}")
}
