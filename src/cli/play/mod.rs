//! `scriptbot match`: seats the bots and plays one match. Start at [`run`].

mod from;
mod outputs;
mod screen;

use std::path::{Path, PathBuf};

use self::from::FromFlags;
use self::outputs::Outputs;
use super::contest::ContestFlag;
use super::live::{self, Live};
use super::out;
use super::page::Page;
use super::running;
use crate::cli::signals;
use crate::engine::game::MatchSpec;
use crate::engine::referee::{Match, Outcome, Seat};
use crate::engine::ruleset::Names;
use crate::engine::spec::BotSpec;
use crate::runner::bot::RunSettings;
use crate::runner::rerun::Continuation;
use crate::support::rng;
use crate::support::text::{Error, Result, printable};

/// Play one match
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot match
  scriptbot match mybot.py starter:java builtin:warrior --map pit --replay last.jsonl
  scriptbot match --rules loot --seed 7 --html match.html
  scriptbot match --watch
  scriptbot match human builtin:warrior --map duel
  scriptbot match --from last.jsonl --call 57 --bot 2=mybot:risk=0.2")]
pub(super) struct Args {
    /// 2 to 9 bots, each a source file, a folder, starter:LANGUAGE, builtin:NAME or human; BOT:NAME=VALUE sets a parameter
    /// [default: the built-in personalities]
    #[arg(value_name = "BOT")]
    bots: Vec<BotSpec>,
    /// A shipped map or a map file [default: the ruleset's own]
    #[arg(long, value_name = "NAME|FILE")]
    map: Option<String>,
    /// A shipped ruleset or a ruleset's folder [default: classic]
    #[arg(long, value_name = "NAME|DIR")]
    rules: Option<String>,
    /// The seed of all chance in the match [default: drawn, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The turn order, naming each player's id once [default: shuffled by the seed]
    #[arg(long, value_name = "2,1,3", value_delimiter = ',')]
    order: Option<Vec<u32>>,
    /// The round after which the match ends [default: the ruleset's own]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// The class of a player, in the place of its own; repeat it for more
    #[arg(long = "class", value_name = "ID=CLASS", value_parser = parse_class)]
    classes: Vec<(u32, String)>,
    /// Write the replay here, gzipped if the name ends in .gz
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Write a web page that plays the match
    #[arg(long, value_name = "PAGE")]
    html: Option<PathBuf>,
    /// Show the match live in the terminal
    #[arg(long)]
    watch: bool,
    /// Run bots in their own folders, where `data` then outlives the match
    #[arg(long)]
    in_place: bool,
    /// Name items and monsters in this language, as far as the ruleset has it
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
    /// Leave out the play-by-play
    #[arg(long, short)]
    quiet: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contest: ContestFlag,
    #[command(flatten)]
    from: FromFlags,
    #[command(flatten)]
    running: running::Flags,
}

/// Reads the value of `--class`, which is `ID=CLASS`.
fn parse_class(text: &str) -> Result<(u32, String), &'static str> {
    let parsed = text
        .split_once('=')
        .and_then(|(id, class)| Some((id.trim().parse().ok()?, class.trim().to_lowercase())));
    parsed.ok_or("write a player's id and a class, as in 2=mage")
}

/// A match whose bots are built and seated.
struct SeatedMatch {
    game: Match<'static>,
    /// How its bots are run.
    running: RunSettings,
    /// What the user should be told before it begins.
    notes: Vec<String>,
}

/// Seats a match from its start. `human` gives the seat of a person.
fn seat_new(args: &Args, human: impl Fn() -> Seat<'static>) -> Result<SeatedMatch> {
    let mut contest =
        args.contest
            .with(args.rules.as_deref(), args.map.as_slice(), &args.running)?;
    contest.rounds = args.rounds.or(contest.rounds);
    contest.running.in_place = args.in_place;
    let spec = MatchSpec {
        order: args.order.clone(),
        ..contest.single_match(rng::seed(args.seed)?)?
    };
    // An unknown language is an error before any bot is built.
    Names::new(&spec.ruleset, args.lang.as_deref())?;

    let (mut game, notes) = out::showing_builds(|| contest.seat(spec, &args.bots, human))?;
    for (id, class) in &args.classes {
        game.header.spec.set_class(*id, class)?;
    }
    Ok(SeatedMatch {
        game,
        running: contest.running,
        notes,
    })
}

/// Seats a match that goes on from a call of a replay. `human` gives the seat of a person.
fn seat_continued(
    args: &Args,
    continuation: &Continuation,
    human: impl Fn() -> Seat<'static>,
) -> Result<SeatedMatch> {
    // An unknown language is an error before any bot is built.
    Names::new(&continuation.fork.header.spec.ruleset, args.lang.as_deref())?;
    let (game, notes) = continuation.seat(human)?;
    Ok(SeatedMatch {
        game,
        running: continuation.running.clone(),
        notes,
    })
}

#[expect(
    clippy::needless_pass_by_value,
    reason = "the dispatcher hands over the arguments"
)]
pub(super) fn run(args: Args) -> Result<()> {
    signals::listen()?;
    let new_files: Vec<&Path> = args
        .replay
        .iter()
        .chain(&args.html)
        .map(PathBuf::as_path)
        .collect();
    let continuation = args.from.read(&args.contest, &args.running, &new_files)?;
    let page = match &args.html {
        Some(path) => Some(Page::begin(path, args.replay.as_deref())?),
        None => None,
    };
    let has_human = args.bots.contains(&BotSpec::Human)
        || continuation.as_ref().is_some_and(Continuation::has_human);
    let is_live = args.watch || (has_human && !live::is_piped());
    let live = if is_live { Some(Live::new()?) } else { None };

    let human = || live::seat(live.as_ref());
    let seated = match &continuation {
        Some(continuation) => seat_continued(&args, continuation, human)?,
        None => seat_new(&args, human)?,
    };
    if seated.game.header.sandbox.is_some() {
        running::warn_if_unguarded(&seated.running)?;
    }
    for note in &seated.notes {
        out::note(printable(note));
    }

    let mut outputs = Outputs::new(&args, page, live.as_ref());
    let mut differences = Vec::new();
    let outcome = play(
        seated.game,
        continuation.as_ref(),
        &mut outputs,
        &mut differences,
    );
    if let Some(live) = &live {
        live.close();
    }
    for difference in &differences {
        let message = printable(difference.message());
        out::warn(format_args!(
            "{message}; its `data` may not be what it had."
        ));
    }
    outputs.finish(outcome)
}

/// Plays `game` to its end. `differences` gets each recorded bot that does not repeat itself on the way to the fork.
fn play(
    game: Match<'static>,
    continuation: Option<&Continuation>,
    outputs: &mut Outputs<'_>,
    differences: &mut Vec<Error>,
) -> Result<Outcome> {
    let mut referee = game.start()?;
    referee.announce(outputs)?;
    if let Some(Continuation { fork, .. }) = continuation {
        fork.catch_up(&mut referee, outputs, |error| differences.push(error))?;
    }
    referee.play_out(outputs)
}
