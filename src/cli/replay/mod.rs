//! `scriptbot replay`.

mod bots;
mod explain;
mod export;
mod extract;
mod gif;
mod html;
mod show;
mod source;
mod verify;

use clap::Subcommand;

pub(super) use self::source::ReplaySource;
use crate::support::text::Result;

/// Watch, explain or verify a recorded match
#[derive(Subcommand)]
#[command(after_help = "Example:\n  scriptbot replay show last.jsonl")]
pub(super) enum Command {
    Show(show::Args),
    Html(html::Args),
    Gif(gif::Args),
    Explain(explain::Args),
    Verify(verify::Args),
    Extract(extract::Args),
    Export(export::Args),
}

pub(super) fn run(command: Command) -> Result<()> {
    match command {
        Command::Show(args) => show::run(&args),
        Command::Html(args) => html::run(&args),
        Command::Gif(args) => gif::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Extract(args) => extract::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Verify(args) => verify::run(&args),
    }
}
