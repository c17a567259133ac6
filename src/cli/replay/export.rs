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

    let mut errors = tally.failures;
    if errors.len() > MAX_ERRORS {
        let others = count(errors.len() - MAX_ERRORS, "other replay");
        errors.truncate(MAX_ERRORS);
        errors.push(Error::check(format!("{others} could not be read either")));
    }
    for name in &args.player {
        if tally.replays > 0 && !tally.names.contains(name) {
            let error = Error::new(format!("no player is called `{name}`"));
            errors.push(error.help(suggest(name, &tally.names)));
        }
    }
    Error::gather(errors)
}

/// Whether `path` is one of `files`, under any name.
fn is_among(path: &Path, files: &[PathBuf]) -> bool {
    let Ok(path) = path.canonicalize() else {
        return false;
    };
    files
        .iter()
        .any(|file| file.canonicalize().is_ok_and(|file| file == path))
}

/// Exports `files` to the file at `path`, unless that would overwrite a replay.
fn export_to(path: &Path, args: &Args, files: &[PathBuf]) -> Result<Export> {
    if is_among(path, files) || (path.is_file() && Replay::open(path).is_ok()) {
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

/// Writes the calls of `files` to `sink`. `failure` turns an error in writing into ours.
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
