//! The subcommands that are the tools of bot authors and map makers. Each has a file, to which [`run`] leads.

mod bot_check;
mod bot_new;
mod bot_position;
mod bot_test;
mod completions;
mod excerpt;
mod map_check;
mod map_gen;
#[cfg(test)]
mod tests;

use clap::Subcommand;

use super::out::typed;
use crate::support::text::{Result, printable};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Start a bot, check one, or test it on saved positions
    #[command(
        subcommand,
        after_help = "Example:\n  scriptbot bot new mybot --lang python && scriptbot bot check mybot"
    )]
    Bot(BotCommand),
    /// Generate a map, or check one
    #[command(
        subcommand,
        after_help = "Example:\n  scriptbot map gen --out cave.map && scriptbot map check cave.map"
    )]
    Map(MapCommand),
    Completions(completions::Args),
}

#[derive(Subcommand)]
pub(super) enum BotCommand {
    New(bot_new::Args),
    Check(bot_check::Args),
    Test(bot_test::Args),
    Position(bot_position::Args),
}

#[derive(Subcommand)]
pub(super) enum MapCommand {
    Gen(map_gen::Args),
    Check(map_check::Args),
}

pub(super) fn run(command: Command) -> Result<()> {
    match command {
        Command::Bot(BotCommand::New(args)) => bot_new::run(&args),
        Command::Bot(BotCommand::Check(args)) => bot_check::run(&args),
        Command::Bot(BotCommand::Test(args)) => bot_test::run(&args),
        Command::Bot(BotCommand::Position(args)) => bot_position::run(&args),
        Command::Map(MapCommand::Gen(args)) => map_gen::run(&args),
        Command::Map(MapCommand::Check(args)) => map_check::run(&args),
        Command::Completions(args) => completions::run(&args),
    }
}

/// Lists `commands` with repeats counted, as in `MOVE E 1, ATTACK E ×3`. The text is safe to print.
fn summarise_commands(commands: &[String]) -> String {
    let runs = commands.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => run[0].clone(),
        times => format!("{} ×{times}", run[0]),
    });
    printable(&runs.collect::<Vec<_>>().join(", ")).into_owned()
}
