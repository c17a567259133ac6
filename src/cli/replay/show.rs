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
    out::say(display::title(replay.header(), &story, replay.game()))?;
    print_board(replay.game())?;
    for line in play.follow(&story, None, replay.game()) {
        out::say(line)?;
    }
    while let Some(call) = replay.next_call()? {
        out::say(play.follow(&story, Some(&call), replay.game()).join("\n"))?;
    }

    let outcome = replay.outcome_so_far();
    let game = replay.game();
    print_board(game)?;
    out::say(format_args!(
        "\n{}",
        display::standings(&outcome, &story, game)
    ))?;
    for trouble in display::troubles(&outcome, &story, game) {
        out::say(format_args!("\n{trouble}"))?;
    }
    if replay.is_cut() {
        out::warn(format_args!(
            "\nThe replay is cut short after call {}, so this is no result.",
            outcome.calls
        ));
    }
    Ok(())
}

fn print_board(game: &Game) -> Result<()> {
    if let Some(board) = display::board(game) {
        out::say(format_args!("\n{board}"))?;
    }
    Ok(())
}
