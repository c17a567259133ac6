//! The subcommands that are the tools of bot authors and map makers.

mod bot_check;
mod bot_new;
mod completions;
mod map_check;
mod map_gen;
#[cfg(test)]
mod tests;

use clap::Subcommand;

use super::out;
use crate::text::{Result, printable};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Start a bot, or check one
    #[command(
        subcommand,
        after_help = "Example:\n  scriptbot bot new mybot --lang python && scriptbot bot check mybot"
    )]
    Bot(BotCommand),
    /// Generate a map, or check one
    #[command(subcommand, after_help = "Example:\n  scriptbot map gen --out cave.map && scriptbot map check cave.map")]
    Map(MapCommand),
    Completions(completions::Args),
}

#[derive(Subcommand)]
pub(super) enum BotCommand {
    New(bot_new::Args),
    Check(bot_check::Args),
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
        Command::Map(MapCommand::Gen(args)) => map_gen::run(&args),
        Command::Map(MapCommand::Check(args)) => map_check::run(&args),
        Command::Completions(args) => completions::run(&args),
    }
}

/// `word` as it is typed in a command that we suggest.
fn typed(word: &str) -> String {
    let word = printable(word);
    let word = if word.starts_with('-') { format!("./{word}") } else { word.into_owned() };
    out::quote(&word)
}

/// `MOVE E 1, ATTACK E ×3`.
fn in_short(commands: &[String]) -> String {
    let runs = commands.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => run[0].clone(),
        times => format!("{} ×{times}", run[0]),
    });
    printable(&runs.collect::<Vec<_>>().join(", ")).into_owned()
}
