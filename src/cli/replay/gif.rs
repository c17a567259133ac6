//! `scriptbot replay gif`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::source::ReplaySource;
use crate::cli::out;
use crate::support::text::{Error, Result, count, printable};
use crate::web::animation::{self, Animation};

/// Make an animated GIF of a recorded match, for posts and chats
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot replay gif last.jsonl --out match.gif
  scriptbot replay gif results 812 --calls 120-180 --out finish.gif")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: ReplaySource,
    /// The picture to write
    #[arg(long, short, value_name = "GIF")]
    out: PathBuf,
    /// Only these calls, such as 120-180, or 120- for all from there
    #[arg(long, value_name = "FROM-TO", value_parser = range)]
    calls: Option<RangeInclusive<u64>>,
    /// Calls a second. Those in which nothing happens are left out
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=50))]
    speed: u16,
}

/// Reads the value of `--calls`, such as `120-180`, `120-` or `120`.
fn range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (from, to) = text
        .split_once("..")
        .or(text.split_once(['-', '–']))
        .unwrap_or((text, text));
    if let Some(from) = call_number(from, 1)
        && let Some(to) = call_number(to, u64::MAX)
        && from.max(1) <= to
    {
        return Ok(from.max(1)..=to);
    }
    Err("write the first call and then the last, as in 120-180".to_owned())
}

/// The number in `text`, or `default` if it is blank.
fn call_number(text: &str, default: u64) -> Option<u64> {
    match text.trim() {
        "" => Some(default),
        number => number.parse().ok(),
    }
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut replay = args.source.open()?;
    let name = args.out.to_string_lossy();
    if args.out.canonicalize().ok() == args.source.file()?.canonicalize().ok() {
        return Err(
            Error::new(format!("the GIF would overwrite the replay {name}"))
                .help("give it a name of its own, such as match.gif"),
        );
    }
    let calls = args.calls.clone().unwrap_or(1..=u64::MAX);
    let Animation { gif, shown } = animation::animate(&mut replay, calls, 100 / args.speed)?;
    crate::support::files::write(&args.out, &gif)?;
    let calls = count(shown, "call");
    let size = gif.len().div_ceil(1000);
    out::hint(format_args!(
        "Wrote {}: {calls}, {size} kB.",
        printable(&name)
    ));
    replay
        .verify()
        .map(drop)
        .map_err(|cut| cut.help("the GIF shows no call after that"))
}
