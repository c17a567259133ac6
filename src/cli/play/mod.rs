//! `scriptbot match`.

mod from;

use std::fs::File;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use self::from::FromFlags;
use super::contest::ContestFlag;
use super::display::{self, Highlights};
use super::live::{self, Live};
use super::out;
use super::page::Page;
use super::running;
use crate::cli::signals;
use crate::engine::game::{Game, MatchSpec};
use crate::engine::referee::{Header, Listener, Match, Outcome, Record, Seat};
use crate::engine::replay::{Story, Writer};
use crate::engine::ruleset::Names;
use crate::engine::spec::BotSpec;
use crate::runner::bot::Running;
use crate::runner::rerun::Sequel;
use crate::support::interrupt;
use crate::support::rng;
use crate::support::text::{Result, join, printable};
use crate::web::viewer::Playback;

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

fn parse_class(text: &str) -> Result<(u32, String), &'static str> {
    let parsed = text
        .split_once('=')
        .and_then(|(id, class)| Some((id.trim().parse().ok()?, class.trim().to_lowercase())));
    parsed.ok_or("write a player's id and a class, as in 2=mage")
}

/// A match from its start, with its bots built and seated. Also gives how they are run, and what the user should be told.
fn seat(
    args: &Args,
    human: impl Fn() -> Seat<'static>,
) -> Result<(Match<'static>, Running, Vec<String>)> {
    let mut contest = args
        .contest
        .with(&args.rules, args.map.as_slice(), &args.running)?;
    contest.rounds = args.rounds.or(contest.rounds);
    contest.running.in_place = args.in_place;
    let spec = MatchSpec {
        order: args.order.clone(),
        ..contest.single_match(rng::seed(args.seed)?)?
    };
    Names::new(&spec.ruleset, args.lang.as_deref())?;
    let (mut game, notes) = out::showing_builds(|| contest.seat(spec, &args.bots, human))?;
    args.classes
        .iter()
        .try_for_each(|(id, class)| game.header.spec.set_class(*id, class))?;
    Ok((game, contest.running, notes))
}

pub(super) fn run(args: Args) -> Result<()> {
    signals::listen()?;
    let outputs: Vec<&Path> = args
        .replay
        .iter()
        .chain(&args.html)
        .map(PathBuf::as_path)
        .collect();
    let sequel = args.from.read(&args.contest, &args.running, &outputs)?;
    let page = args
        .html
        .as_deref()
        .map(|path| Page::begin(path, args.replay.as_deref()))
        .transpose()?;
    let has_human =
        args.bots.contains(&BotSpec::Human) || sequel.as_ref().is_some_and(Sequel::has_human);
    let live = (args.watch || (has_human && !live::is_piped()))
        .then(Live::new)
        .transpose()?;
    let human = || live::seat(live.as_ref());
    let (game, running, notes) = match &sequel {
        Some(sequel) => {
            Names::new(&sequel.fork.header.spec.ruleset, args.lang.as_deref())?;
            sequel
                .seat(human)
                .map(|(game, notes)| (game, sequel.running.clone(), notes))?
        }
        None => seat(&args, human)?,
    };
    if game.header.sandbox.is_some() {
        running::warn_if_unguarded(&running)?;
    }
    notes.iter().for_each(|note| out::note(printable(note)));
    let mut playback = None;
    let mut writer: Option<Writer<File>> = None;
    let mut screen = None;
    let mut listener = |record: Record<'_>, game: &Game| {
        if let Record::Header(header) = record {
            // Not before now, so that a match that cannot start leaves an older replay of that name alone.
            writer = args.replay.as_deref().map(Writer::create).transpose()?;
            playback = page
                .as_ref()
                .map(|_| Playback::start(header, game, args.lang.as_deref()));
            screen = Some(Screen::new(&args, header, live.is_some())?);
        }
        writer
            .iter_mut()
            .try_for_each(|writer| writer.hear(record, game))?;
        // A match that is too long for a page is still played to its end.
        if let (Record::Call(call), Some(Ok(rolling))) = (record, &mut playback)
            && let Err(error) = rolling.add(call, game)
        {
            playback = Some(Err(error));
        }
        live.iter()
            .try_for_each(|live| live.follow(record, game, args.lang.as_deref()))?;
        screen
            .iter_mut()
            .for_each(|screen| screen.follow(record, game));
        Ok(())
    };
    let mut doubts = Vec::new();
    let outcome = match &sequel {
        Some(sequel) => {
            let referee = sequel
                .fork
                .catch_up(game, &mut listener, |doubt| doubts.push(doubt));
            referee.and_then(|referee| referee.play_out(&mut listener))
        }
        None => game.play_with(&mut listener),
    };
    live.iter().for_each(Live::close);
    for doubt in &doubts {
        out::warn(format_args!(
            "{}; its `data` may not be what it had.",
            printable(doubt.message())
        ));
    }
    let printed = screen.map_or(Ok(()), |screen| screen.printed);
    let outcome = outcome.map_err(|error| {
        match args
            .replay
            .filter(|_| writer.is_some() && interrupt::requested())
        {
            Some(path) => error.help(format!(
                "`scriptbot replay show {}` tells the match so far",
                path.display()
            )),
            None => error,
        }
    })?;
    page.zip(playback)
        .map_or(Ok(()), |(page, playback)| {
            page.finish(&playback?.finish(&outcome, true)?)
        })
        .and(printed)
}

/// Prints a match as it goes. A reader that leaves early does not stop it, so that its replay is still whole.
struct Screen<'a> {
    args: &'a Args,
    story: Story,
    progress: ProgressBar,
    /// `None` when the play-by-play is left out.
    highlights: Option<Highlights>,
    /// The title, while the live display has the terminal.
    held: Option<String>,
    /// The first call to be played anew, if the earlier ones are another match's.
    branch: Option<u64>,
    is_live: bool,
    printed: Result<()>,
}

impl<'a> Screen<'a> {
    fn new(args: &'a Args, header: &Header, is_live: bool) -> Result<Screen<'a>> {
        let story = Story::new(header, args.lang.as_deref())?;
        let progress = if is_live {
            ProgressBar::hidden()
        } else {
            out::progress(header.spec.rounds.into(), "rounds")
        };
        let highlights = (!args.json && !args.quiet && !is_live).then(Highlights::default);
        let branch = header.branch.as_ref().map(|branch| branch.call);
        Ok(Screen {
            args,
            story,
            progress,
            highlights,
            held: None,
            branch,
            is_live,
            printed: Ok(()),
        })
    }

    fn follow(&mut self, record: Record<'_>, game: &Game) {
        if self.printed.is_ok() {
            self.printed = self.print(record, game);
        }
    }

    fn print(&mut self, record: Record<'_>, game: &Game) -> Result<()> {
        let mut lines = Vec::new();
        match record {
            Record::Header(header) if !self.args.json => {
                let title = display::title(header, &self.story, game) + "\n";
                if self.is_live {
                    self.held = Some(title)
                } else {
                    lines.push(title)
                }
            }
            Record::Call(call) if u64::from(call.round) > self.progress.position() + 1 => {
                self.progress.inc(1)
            }
            Record::Result(outcome) => return self.conclude(outcome, game),
            _ => {}
        }
        if let Some(highlights) = &mut self.highlights {
            let told = highlights.follow(&self.story, game);
            let is_past = matches!(record, Record::Call(call) if Some(call.n) < self.branch);
            lines.extend(told.into_iter().filter(|_| !is_past));
        }
        if lines.is_empty() {
            Ok(())
        } else {
            self.progress.suspend(|| out::say(lines.join("\n")))
        }
    }

    fn conclude(&self, outcome: &Outcome, game: &Game) -> Result<()> {
        self.progress.finish_and_clear();
        let troubles = display::troubles(outcome, &self.story, game);
        if self.args.json {
            troubles.iter().for_each(out::note);
            return out::json(outcome);
        }
        self.held.iter().try_for_each(out::say)?;
        let parts = display::board(game).into_iter().chain([display::standings(
            outcome,
            &self.story,
            game,
        )]);
        let gap = if self.highlights.is_none() { "" } else { "\n" };
        out::say(format_args!("{gap}{}", join(parts.chain(troubles), "\n\n")))?;
        let replay = match &self.args.replay {
            Some(path) => format!(
                "`scriptbot replay show {}` tells every call",
                out::shown(path)
            ),
            None => "`--replay FILE` keeps every call".to_owned(),
        };
        let again = if self.branch.is_some() {
            String::new()
        } else {
            format!("`--seed {}` plays it again; ", outcome.seed)
        };
        out::hint(format_args!("\n{again}{replay}."));
        Ok(())
    }
}
