//! `scriptbot tune`. Start with [`run`]. `params` and `weights` each prepare what is tuned and print its report, and
//! both run the tuner through [`tune`].

mod params;
mod weights;

use clap::value_parser;

use super::flags::{ExperimentFlags, MAX_GAMES};
use crate::cli::out;
use crate::engine::spec::{BotSpec, settings_of};
use crate::lab::tune::{Subject, Tuner};
use crate::runner::LoadedBot;
use crate::support::text::{ErrorKind, Result, count, list, printable};

/// Search for better values for your bot's parameters, or better weights for a built-in personality
///
/// What the search finds then plays fresh matches beside the old values, to show whether the gain is real. No file is
/// changed: the new values are printed. After Ctrl-C, the same command goes on with the search.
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

/// The lengths and labels of the progress bars of the search and the confirmation.
struct ProgressBars {
    /// What the search counts: `pair` or `candidate`.
    unit: &'static str,
    search_total: u32,
    search_label: &'static str,
    confirm_total: u64,
    confirm_label: &'static str,
}

#[expect(
    clippy::needless_pass_by_value,
    reason = "every subcommand is handed its arguments"
)]
pub(in crate::cli) fn run(args: Args) -> Result<()> {
    if args.params.is_empty() {
        weights::run(&args)
    } else {
        params::run(&args)
    }
}

/// Tunes `subject`, from its checkpoint if it has one. After Ctrl-C, the error says how far the search has got.
fn tune<S: Subject>(subject: &S, args: &Args, bars: &ProgressBars) -> Result<S::Report> {
    let mut tuner = Tuner::open(subject, args.flags.seed)?;
    if tuner.can_resume() {
        let total = count(bars.search_total, bars.unit);
        out::note(format_args!(
            "Going on after {} of {total}.",
            tuner.played()
        ));
    }

    match search_and_confirm(&mut tuner, args.confirm, bars) {
        Err(error) if matches!(error.kind(), ErrorKind::Interrupted) && tuner.can_resume() => {
            let reached = format!("{} {}", bars.unit, tuner.played());
            let values = settings_of(&tuner.estimate());
            Err(error.help(format!(
                "the same command goes on after {reached}; so far the search is at {values}"
            )))
        }
        result => result,
    }
}

fn search_and_confirm<S: Subject>(
    tuner: &mut Tuner<'_, S>,
    fresh_games: u32,
    bars: &ProgressBars,
) -> Result<S::Report> {
    let bar = out::progress(bars.search_total.into(), bars.search_label);
    let bar = bar.with_position(tuner.played().into());
    bar.reset_eta();
    while tuner.step()? {
        bar.set_position(tuner.played().into());
        bar.set_message(settings_of(&tuner.estimate()));
    }
    drop(bar);

    let bar = out::progress(bars.confirm_total, bars.confirm_label);
    tuner.confirm(fresh_games, &|status| {
        bar.set_message(status.to_owned());
        bar.inc(1);
    })
}

/// The names of `bots`, as in "warrior, builder and scholar".
fn opponents(bots: &[LoadedBot]) -> String {
    list(bots.iter().map(|bot| printable(bot.name())), "and")
}
