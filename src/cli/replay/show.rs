//! `scriptbot replay show`.

use super::source::ReplaySource;
use crate::cli::display::{self, PlayByPlay};
use crate::cli::out;
use crate::engine::game::Game;
use crate::engine::replay::Story;
use crate::support::text::Result;

/// Tell a recorded match, call by call
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scriptbot replay show last.jsonl --stderr | less")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: ReplaySource,
    /// Also show what bots wrote to standard error, such as a built-in bot's scores
    #[arg(long)]
    stderr: bool,
    /// Name items and monsters in this language, as far as the ruleset has it
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    args.source.note_event();
    let mut replay = args.source.open()?;
    let story = Story::new(replay.header(), args.lang.as_deref())?;
    let mut play = PlayByPlay::new(args.stderr);
    let board = |game: &Game| {
        display::board(game).map_or(Ok(()), |board| out::say(format_args!("\n{board}")))
    };
    out::say(display::title(replay.header(), &story, replay.game()))?;
    board(replay.game())?;
    play.follow(&story, None, replay.game())
        .into_iter()
        .try_for_each(out::say)?;
    while let Some(call) = replay.next_call()? {
        out::say(play.follow(&story, Some(&call), replay.game()).join("\n"))?;
    }
    let (outcome, game) = (replay.outcome_so_far(), replay.game());
    board(game)?;
    out::say(format_args!(
        "\n{}",
        display::standings(&outcome, &story, game)
    ))?;
    display::troubles(&outcome, &story, game)
        .iter()
        .try_for_each(|trouble| out::say(format_args!("\n{trouble}")))?;
    if replay.is_cut() {
        out::warn(format_args!(
            "\nThe replay is cut short after call {}, so this is no result.",
            outcome.calls
        ));
    }
    Ok(())
}
