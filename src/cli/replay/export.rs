//! `scriptbot replay export`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use crate::cli::out::{self, DIM, paint};
use crate::game::Event;
use crate::protocol::Fault;
use crate::replay::Replay;
use crate::sim::Briefing;
use crate::text::{Error, IoContext, Result, count, suggest};
use crate::tournament;

/// The most replays whose failure is told in full.
const MOST_ERRORS: usize = 10;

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

#[derive(Serialize)]
struct ExportedCall<'a> {
    replay: &'a str,
    #[serde(flatten)]
    briefing: Briefing,
    /// Null for a monster, like `place`.
    name: Option<&'a str>,
    command: Option<String>,
    fault: Option<Fault>,
    events: &'a [Event],
    place: Option<u32>,
    players: usize,
    /// Only in the first line of each replay.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
}

/// What has been written so far.
#[derive(Default)]
struct ExportTally {
    replays: usize,
    calls: u64,
    names: BTreeSet<String>,
    failures: Vec<Error>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut files = Vec::new();
    for path in &args.paths {
        let before = files.len();
        find(path, &mut files)?;
        if files.len() == before {
            return Err(Error::new(format!("{} holds no replays", path.display()))
                .help("name a folder with files that end in .jsonl or .jsonl.gz, such as a tournament's"));
        }
    }
    let tally = match &args.out {
        None => export(args, &files, io::stdout().lock(), |error| Error::output(&error))?,
        Some(path) => export_to(path, args, &files)?,
    };
    out::note(paint(DIM, format_args!("{} of {}", count(tally.calls, "call"), count(tally.replays, "replay"))));
    let unknown = args.player.iter().filter(|name| tally.replays > 0 && !tally.names.contains(*name));
    let unknown =
        unknown.map(|name| Error::new(format!("no player is called `{name}`")).help(suggest(name, &tally.names)));
    let more = tally.failures.len().saturating_sub(MOST_ERRORS);
    let more = (more > 0).then(|| Error::check(format!("{} could not be read either", count(more, "other replay"))));
    Error::gather(tally.failures.into_iter().take(MOST_ERRORS).chain(more).chain(unknown))
}

/// Adds the file `path`, or the replays in and below that folder. A tournament's attempts that were set aside are not.
fn find(path: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    let reading = || format!("read {}", path.display());
    if !fs::metadata(path).cannot(reading)?.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut entries: Vec<_> = fs::read_dir(path).and_then(Iterator::collect::<io::Result<_>>).cannot(reading)?;
    entries.sort_by(|a: &fs::DirEntry, b| {
        natord::compare(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy())
    });
    // Only its `replays` count, since its entries may hold any files.
    let is_tournament = tournament::folder::is_tournament(path);
    for entry in entries {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let name = name.trim_end_matches(".gz");
        let is_replay = name.ends_with(".jsonl") && !name.ends_with(".first.jsonl");
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let is_wanted = if is_tournament { name == "replays" } else { is_replay || is_folder };
        if is_wanted && !name.starts_with('.') {
            find(&entry.path(), files)?;
        }
    }
    Ok(())
}

fn export_to(path: &Path, args: &Args, files: &[PathBuf]) -> Result<ExportTally> {
    let is_input = |real: PathBuf| files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == real));
    if path.canonicalize().is_ok_and(is_input) || (path.is_file() && Replay::open(path).is_ok()) {
        return Err(Error::new(format!("{} is a replay, or lies among the replays to read", path.display()))
            .help("give --out a file somewhere else, so that no replay is overwritten"));
    }
    let writing = || format!("write {}", path.display());
    let failure = |error: io::Error| Err::<(), _>(error).cannot(writing).unwrap_err();
    let file = File::create(path).cannot(writing)?;
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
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
) -> Result<ExportTally> {
    let mut sink = BufWriter::with_capacity(64 << 10, sink);
    let mut tally = ExportTally::default();
    let progress = out::progress(files.len() as u64, "replays");
    for file in progress.wrap_iter(files.iter()) {
        // The first reading gives the places, and keeps a damaged replay out altogether.
        let standings = match Replay::open(file).and_then(|mut replay| replay.verify()) {
            Ok(outcome) => outcome.standings,
            Err(error) => {
                tally.failures.push(error);
                continue;
            }
        };
        tally.replays += 1;
        tally.names.extend(standings.iter().map(|player| player.name.clone()));
        let mut replay = Replay::open(file)?;
        let mut rules = replay.game().view().map(|view| view.rules_file());
        let path = file.to_string_lossy();
        for number in 1.. {
            let Some(view) = replay.game().view() else { break };
            let player = standings.iter().find(|player| player.id == view.id());
            let is_wanted = args.player.is_empty() || player.is_some_and(|player| args.player.contains(&player.name));
            let briefing = is_wanted.then(|| Briefing::of(replay.game(), number));
            let Some(call) = replay.next_call()? else { break };
            let Some(briefing) = briefing else { continue };
            let line = ExportedCall {
                replay: &path,
                briefing,
                name: player.map(|player| player.name.as_str()),
                command: call.ruling.as_ref().ok().map(ToString::to_string),
                fault: call.ruling.err(),
                events: replay.game().events(),
                place: player.map(|player| player.place),
                players: standings.len(),
                rules: rules.take(),
            };
            let written = serde_json::to_writer(&mut sink, &line).map_err(io::Error::from);
            written.and_then(|()| sink.write_all(b"\n")).map_err(&failure)?;
            tally.calls += 1;
        }
    }
    progress.finish_and_clear();
    sink.flush().map_err(failure)?;
    Ok(tally)
}
