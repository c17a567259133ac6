//! `scriptbot completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, out};
use crate::support::text::Result;

/// Print a script that completes subcommands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot completions bash > ~/.local/share/bash-completion/completions/scriptbot
  scriptbot completions zsh > ~/.zfunc/_scriptbot
  scriptbot completions fish > ~/.config/fish/completions/scriptbot.fish")]
pub(in crate::cli) struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: &Args) -> Result<()> {
    // The generators would offer hidden subcommands too.
    let all = Cli::command();
    let shown = all
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
        .cloned();
    let mut command = clap::Command::new("scriptbot")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "scriptbot", &mut script);
    out::say(String::from_utf8_lossy(&script).trim_end())
}
