//! `scriptbot tune`.

use clap::value_parser;

use super::chart::{self, percent};
use super::flags::{ExperimentFlags, MAX_GAMES};
use super::tune_params::{self, ParamSearch};
use crate::cli::out::{self, BOLD, GOOD, WARN, paint};
use crate::engine::ai::Builtin;
use crate::engine::ruleset::Weights;
use crate::engine::spec::BotSpec;
use crate::lab::tune::{self, Tuning, TuningReport};
use crate::support::text::{Error, Result, count, join, list, printable};

/// The pairs of a search for parameters, and the matches of each candidate for a personality.
const USUAL_PAIRS: u32 = 1000;
const USUAL_GAMES: u32 = 400;

/// Search for better values for your bot's parameters, or better weights for a built-in personality
///
/// What the search finds then plays fresh matches beside the old values, to show whether the gain is real. No file is
/// changed: the new values are printed. After Ctrl-C, the same command goes on with a search for parameters.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot tune mybot --param risk=0..1 --param depth=1..6 --generate 50
  scriptbot tune warrior --generate 50
  scriptbot tune trader --rules loot --target 25 --within 40")]
pub(in crate::cli) struct Args {
    /// A bot with [params] in its bot.toml, or a row of the ruleset's personalities
    #[arg(value_name = "BOT|PERSONALITY")]
    personality: BotSpec,
    /// A parameter of the bot, and the range to search; repeat it for more
    #[arg(long = "param", value_name = "NAME=LOW..HIGH", value_delimiter = ',')]
    #[arg(conflicts_with_all = ["candidates", "target", "within"])]
    params: Vec<String>,
    /// An opponent; repeat it for more [default: the ruleset's personalities; for a personality, three others]
    #[arg(long, value_name = "BOT")]
    against: Vec<BotSpec>,
    /// The pairs of matches in the search [default: 1000]; for a personality, the matches of each candidate [default: 400]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_GAMES))]
    games: Option<u32>,
    /// The most sets of weights that are tried for a personality
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(2..=10_000))]
    candidates: u32,
    /// The most fresh matches that the old values and the new each play
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..=MAX_GAMES))]
    confirm: u32,
    /// Aim a personality at this percent of wins, rather than at the most
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u32).range(0..=100))]
    target: Option<u32>,
    /// Move no weight further than this, to keep the personality in character
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    within: Option<u32>,
    #[command(flatten)]
    flags: ExperimentFlags,
}

pub(in crate::cli) fn run(args: Args) -> Result<()> {
    if !args.params.is_empty() {
        let Args {
            personality: bot,
            params: ranges,
            against,
            flags,
            ..
        } = &args;
        if bot.is_builtin() {
            return Err(Error::new("a built-in bot has no parameters")
                .help("leave out --param, to tune its weights"));
        }
        let (pairs, confirm) = (args.games.unwrap_or(USUAL_PAIRS), args.confirm);
        return tune_params::run(&ParamSearch {
            bot,
            ranges,
            against,
            pairs,
            confirm,
            flags,
        });
    }
    let contest = args.flags.contest()?;
    let advice = "to tune your own bot, give each parameter's range, as in `--param risk=0..1`";
    let (BotSpec::Builtin(name) | BotSpec::Path(name)) = &args.personality else {
        let error = Error::new(format!("{} is no personality", args.personality));
        return Err(error.help("name one, such as warrior").help(advice));
    };
    let builtin = Builtin::parse(name)?;
    let is_file = args.personality.path().is_some_and(|path| path.exists());
    let subject = tune::subject(&builtin, &contest.ruleset()?, &args.against);
    let (weights, specs) =
        subject.map_err(|error| if is_file { error.help(advice) } else { error })?;
    let tuning = Tuning {
        experiment: args
            .flags
            .experiment(contest, &specs, args.games.unwrap_or(USUAL_GAMES))?,
        weights,
        candidates: args.candidates,
        confirm: args.confirm,
        target: args.target.map(|percent| f64::from(percent) / 100.0),
        within: args.within,
    };
    let bar = out::progress(tuning.most_games(), "matches at most");
    let finding = tuning.run(&|| bar.inc(1));
    drop(bar);
    if args.flags.json {
        out::json(&finding?)
    } else {
        out::say(describe(&finding?, &tuning, builtin.kind()))
    }
}

fn describe(finding: &TuningReport, tuning: &Tuning, id: &str) -> String {
    let TuningReport {
        before,
        after,
        gain,
        seed,
        ..
    } = finding;
    let field = list(
        tuning.experiment.bots[1..]
            .iter()
            .map(|rival| printable(rival.name())),
        "and",
    );
    let (candidates, games) = (
        count(finding.candidates, "candidate"),
        count(tuning.experiment.games, "match"),
    );
    let search =
        format!("{candidates} for {id} played {games} each against {field}, from seed {seed}.");
    if before.weights == after.weights {
        let wins = percent(before.fresh.share);
        return format!(
            "{search}\n{} none beat its own weights, which win {wins}.",
            paint(BOLD, "Unchanged:")
        );
    }
    let sides = [("before", before), ("after", after)];
    let rows = sides.map(|(name, side)| {
        format!(
            "{name}{}\t{}",
            out::cells(side.weights.columns()),
            percent(side.search.share)
        )
    });
    let table = out::table(&format!("{}\t>wins", out::right(Weights::COLUMNS)), rows);
    let [share, low, high] = [gain.share, gain.low, gain.high].map(|share| share * 100.0);
    let change =
        format!("on fresh matches its wins change by {share:+.1} points ({low:+.1} to {high:+.1})");
    let verdict = if finding.confirmed {
        let row = format!(
            "id | {}\n{id} | {}",
            join(Weights::COLUMNS, " | "),
            join(after.weights.columns(), " | ")
        );
        format!(
            "{} {change}. For the ruleset's personalities.txt:\n\n{row}",
            paint(GOOD.bold(), "Confirmed:")
        )
    } else {
        format!(
            "{} {change}. Keep the old weights, or try more --games.",
            paint(WARN.bold(), "Not confirmed:")
        )
    };
    let fresh = sides
        .into_iter()
        .map(|(name, side)| (name.to_owned(), side.fresh));
    let fresh = chart::wins(&count(tuning.confirm, "fresh match"), fresh);
    [search, table, fresh, verdict].join("\n\n")
}
