//! The command line: a file for each subcommand, which reads its arguments, calls the library and prints.

mod contest;
mod display;
mod lab;
mod live;
mod loot;
mod out;
mod page;
mod play;
mod replay;
mod rules;
mod running;
mod signals;
mod sim;
mod tools;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::support::text::{ErrorKind, Result};

/// The GameMaster for Scriptbot-style arenas.
#[derive(Parser)]
#[command(
    name = "scriptbot",
    version,
    after_help = "Example:\n  scriptbot match"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Match(play::Args),
    #[command(subcommand)]
    Replay(replay::Command),
    Tournament(Box<contest::tournament::Args>),
    Publish(contest::publish::Args),
    Standings(contest::standings::Args),
    #[command(subcommand)]
    Judge(contest::judge::Command),
    Serve(Box<contest::serve::Args>),
    Invite(contest::invite::Args),
    #[command(subcommand)]
    Contest(contest::manage::Command),
    Compare(Box<contest::compare::Args>),
    Worker(Box<contest::worker::Args>),
    #[command(subcommand)]
    Rules(rules::Command),
    #[command(subcommand)]
    Loot(loot::Command),
    Balance(lab::balance::Args),
    Tune(lab::tune::Args),
    Sim(sim::Args),
    #[command(flatten)]
    Tools(tools::Command),
    #[command(flatten)]
    Running(running::Command),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    crate::sandbox::raise_open_files();
    // A helper is started for each bot of each match, and need not build the parser of every other command.
    let is_helper = std::env::args_os().skip(1).eq([crate::sandbox::HELPER]);
    let command = if is_helper {
        Command::Running(running::Command::Helper)
    } else {
        Cli::parse().command
    };
    let Err(error) = run(command) else {
        return ExitCode::SUCCESS;
    };
    let status = match error.kind() {
        ErrorKind::ClosedPipe => return ExitCode::SUCCESS,
        ErrorKind::Check => 1,
        ErrorKind::Input | ErrorKind::Host => 2,
        ErrorKind::Interrupted => 130,
    };
    out::note(error.styled());
    ExitCode::from(status)
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Match(args) => play::run(args),
        Command::Replay(command) => replay::run(command),
        Command::Tournament(args) => contest::tournament::run(*args),
        Command::Publish(args) => contest::publish::run(args),
        Command::Standings(args) => contest::standings::run(&args),
        Command::Judge(command) => contest::judge::run(command),
        Command::Serve(args) => contest::serve::run(*args),
        Command::Invite(args) => contest::invite::run(&args),
        Command::Contest(command) => contest::manage::run(command),
        Command::Compare(args) => contest::compare::run(*args),
        Command::Worker(args) => contest::worker::run(*args),
        Command::Rules(command) => rules::run(command),
        Command::Loot(command) => loot::run(command),
        Command::Balance(args) => lab::balance::run(args),
        Command::Tune(args) => lab::tune::run(args),
        Command::Sim(args) => sim::run(&args),
        Command::Tools(command) => tools::run(command),
        Command::Running(command) => running::run(command),
    }
}
