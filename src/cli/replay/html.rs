//! `scriptbot replay html`.

use std::path::PathBuf;

use super::source::ReplaySource;
use crate::cli::page::Page;
use crate::support::text::Result;
use crate::web::viewer::Playback;

/// Make one web page that plays a recorded match, and works offline
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot replay html last.jsonl --out match.html
  scriptbot replay html results 812 --out match.html")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: ReplaySource,
    /// The page to write
    #[arg(long, short, value_name = "PAGE")]
    out: PathBuf,
    /// Name items and monsters in this language, as far as the ruleset has it
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut replay = args.source.open()?;
    let page = Page::begin(&args.out, Some(&args.source.file()?))?;
    page.finish(&Playback::of(&mut replay, args.lang.as_deref())?)?;
    replay
        .verify()
        .map(drop)
        .map_err(|cut| cut.help("the page shows the match up to there"))
}
