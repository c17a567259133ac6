//! `scriptbot bot position`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::Value;

use super::typed;
use crate::cli::contest::ContestFlag;
use crate::cli::out::{self, BOLD, paint};
use crate::cli::replay::ReplaySource;
use crate::cli::{display, running};
use crate::engine::replay::Story;
use crate::engine::spec::BotSpec;
use crate::lab::position::{PositionDraft, STAND_IN};
use crate::runner::rerun::Fork;
use crate::support::text::{Error, Result, list, printable};

const HEADING: &str = "What is expected [default: --survives 1]";

/// Save a call of a replay as a position for `bot test`
///
/// It writes a small file that you can edit, and a copy of the replay beside it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot bot position last.jsonl --call 8 --out positions/cornered.toml --survives 2
  scriptbot bot position results 812 --call 57 --out positions/ledge.toml --kills 3 --within 1")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: ReplaySource,
    /// The first call to be played anew, as `replay show` numbers it
    #[arg(long, value_name = "N")]
    call: u64,
    /// The new file; .toml is added to a name without it
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The player that the bot under test plays [default: the one that has the call]
    #[arg(long, value_name = "ID")]
    you: Option<u32>,
    #[command(flatten)]
    contest: ContestFlag,
    /// It is alive after so many rounds
    #[arg(long, value_name = "ROUNDS", help_heading = HEADING)]
    survives: Option<u32>,
    /// It slays this creature; repeat it for more
    #[arg(long, value_name = "ID", help_heading = HEADING)]
    kills: Vec<u32>,
    /// It takes the first place alone
    #[arg(long, help_heading = HEADING)]
    wins: bool,
    /// The rounds that it has for --kills and --wins [default: the rest of the match]
    #[arg(long, value_name = "ROUNDS", help_heading = HEADING)]
    within: Option<u32>,
    /// Its first command begins with these words; repeat it to allow others
    #[arg(long, value_name = "COMMAND", help_heading = HEADING)]
    says: Vec<String>,
    /// Its first command does not begin with these words; repeat it for more
    #[arg(long, value_name = "COMMAND", help_heading = HEADING)]
    avoids: Vec<String>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let replay = args.source.file()?;
    let fork = Fork::read(&replay, args.call)?;
    let you = fork.player(args.you.unwrap_or(fork.game.actor().id));
    let you = you.map_err(|error| error.help("`--you ID` says whom the bot under test plays"))?;
    if args.out.is_dir()
        || args
            .out
            .to_string_lossy()
            .ends_with(std::path::is_separator)
    {
        return Err(
            Error::new(format!("{} is a folder", args.out.display())).help(format!(
                "name the position's file, as in {}",
                args.out.join("cornered.toml").display()
            )),
        );
    }
    let mut path = args.out.clone();
    if !path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    {
        path.as_mut_os_string().push(".toml");
    }
    let rivals = rivals(args, &fork, you.id)?;
    let draft = PositionDraft {
        fork: &fork,
        replay: &replay,
        you: you.id,
        rivals,
        expected: expected(args),
    };
    let expected = list(draft.save(&path)?, "and");

    let who = display::who(&Story::new(&fork.header, None)?, you.id, &fork.game);
    let (file, round) = (path.to_string_lossy(), fork.game.round());
    let task = format!(
        "a bot in the place of {who} should {}",
        printable(&expected)
    );
    out::say(format_args!(
        "Saved {}: from call {} in round {round}, {task}.",
        printable(&file),
        fork.call
    ))?;
    let bot = you
        .bot
        .as_deref()
        .filter(|_| you.sha256.is_some())
        .map_or("BOT".to_owned(), typed);
    let folder = path
        .parent()
        .filter(|folder| *folder != PathBuf::new())
        .map_or(file.clone(), |it| it.to_string_lossy());
    out::say(format_args!(
        "\n  {}",
        paint(
            BOLD,
            format_args!("scriptbot bot test {bot} {}", typed(&folder))
        )
    ))
}

/// The recorded rivals, as far as they are at hand.
fn rivals(args: &Args, fork: &Fork, you: u32) -> Result<BTreeMap<u32, BotSpec>> {
    let (finder, running) =
        args.source
            .bots(&fork.header, &args.contest, &running::Flags::default())?;
    let mut rivals = BTreeMap::new();
    // A personality with weights of its own has no name that would bring them, and plays as recorded if none is given.
    for player in fork
        .living()
        .filter(|player| player.id != you && player.weights.is_none())
    {
        let found = if player.is_builtin() {
            Ok(BotSpec::builtin(&player.name))
        } else {
            finder.locate(player, &running)?
        };
        let spec = found.unwrap_or_else(|problem| {
            let note = format!(
                "{}; builtin:{STAND_IN} stands in, until you change `rivals`.",
                problem.message()
            );
            out::warn(printable(&note));
            BotSpec::builtin(STAND_IN)
        });
        rivals.insert(player.id, spec);
    }
    Ok(rivals)
}

fn expected(args: &Args) -> Vec<(&'static str, Value)> {
    let commands = |texts: &[String]| match texts {
        [] => None,
        [one] => Some(one.as_str().into()),
        more => Some(more.to_vec().into()),
    };
    let keys = [
        ("says", commands(&args.says)),
        ("avoids", commands(&args.avoids)),
        ("survives", args.survives.map(Value::from)),
        (
            "kills",
            (!args.kills.is_empty()).then(|| args.kills.clone().into()),
        ),
        ("wins", args.wins.then_some(true.into())),
        ("within", args.within.map(Value::from)),
    ];
    let given: Vec<_> = keys
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect();
    if given.is_empty() {
        vec![("survives", 1.into())]
    } else {
        given
    }
}
