//! `scriptbot replay export`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::cli::out;
use crate::contest::event;
use crate::engine::replay::Replay;
use crate::engine::sim::Export;
use crate::support::text::{Error, IoContext, Result, count, suggest};

/// The most replays whose failure is told in full.
const MAX_ERRORS: usize = 10;

/// Write a JSON line for each call of many replays: its files, the command, and what came of it
///
/// A replay that does not verify is left out and named, and the exit status is then not 0.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot replay export last.jsonl
  scriptbot replay export results --player champion --out calls.jsonl.gz")]
pub(in crate::cli) struct Args {
    /// Replays, gzipped or not, and folders that hold them, such as a tournament's
    #[arg(value_name = "FILE|DIR", required = true)]
    paths: Vec<PathBuf>,
    /// Only the calls of players with this name; may be repeated [default: everybody's, monsters included]
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// The file to write, gzipped if the name ends in .gz [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut files = Vec::new();
    for path in &args.paths {
        let found = event::folder::replays_in(path)?;
        if found.is_empty() {
            return Err(Error::new(format!("{} holds no replays", path.display()))
                .help("name a folder with files that end in .jsonl or .jsonl.gz, such as a tournament's"));
        }
        files.extend(found);
    }
    let tally = match &args.out {
        None => export(args, &files, io::stdout().lock(), |error| {
            Error::output(&error)
        })?,
        Some(path) => export_to(path, args, &files)?,
    };
    out::hint(format_args!(
        "{} of {}",
        count(tally.calls, "call"),
        count(tally.replays, "replay")
    ));
    let unknown = args
        .player
        .iter()
        .filter(|name| tally.replays > 0 && !tally.names.contains(*name));
    let unknown = unknown.map(|name| {
        Error::new(format!("no player is called `{name}`")).help(suggest(name, &tally.names))
    });
    let more = tally.failures.len().saturating_sub(MAX_ERRORS);
    let more = (more > 0).then(|| {
        Error::check(format!(
            "{} could not be read either",
            count(more, "other replay")
        ))
    });
    Error::gather(
        tally
            .failures
            .into_iter()
            .take(MAX_ERRORS)
            .chain(more)
            .chain(unknown),
    )
}

fn export_to(path: &Path, args: &Args, files: &[PathBuf]) -> Result<Export> {
    let is_input = |real: PathBuf| {
        files
            .iter()
            .any(|file| file.canonicalize().is_ok_and(|file| file == real))
    };
    if path.canonicalize().is_ok_and(is_input) || (path.is_file() && Replay::open(path).is_ok()) {
        return Err(Error::new(format!(
            "{} is a replay, or lies among the replays to read",
            path.display()
        ))
        .help("give --out a file somewhere else, so that no replay is overwritten"));
    }
    let writing = || format!("write {}", path.display());
    let failure = |error: io::Error| Err::<(), _>(error).cannot(writing).unwrap_err();
    let file = File::create(path).cannot(writing)?;
    if !path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
    {
        return export(args, files, file, failure);
    }
    let mut gzip = GzEncoder::new(file, Compression::new(2));
    let tally = export(args, files, &mut gzip, failure)?;
    gzip.finish().cannot(writing)?;
    Ok(tally)
}

/// `failure` says what it means that `sink` takes no more.
fn export(
    args: &Args,
    files: &[PathBuf],
    sink: impl Write,
    failure: impl Fn(io::Error) -> Error,
) -> Result<Export> {
    let mut sink = BufWriter::with_capacity(64 << 10, sink);
    let mut tally = Export::default();
    for file in out::progress(files.len() as u64, "replays").wrap_iter(files.iter()) {
        tally.add(file, &args.player, &mut sink, &failure)?;
    }
    sink.flush().map_err(failure)?;
    Ok(tally)
}
