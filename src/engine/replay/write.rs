//! Writes a replay as the match goes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use either::Either;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::format::{CallLine, HeaderLine, ResultLine};
use crate::engine::game::Game;
use crate::engine::referee::{Listener, Match, Outcome, Record};
use crate::support::text::{IoContext, Result};

/// Writes each record that it hears as a line of JSON. The lines are buffered until [`Writer::flush`] or the result.
pub(crate) struct Writer<W: Write> {
    /// What errors call the replay.
    name: String,
    out: BufWriter<Either<W, GzEncoder<W>>>,
}

impl Writer<File> {
    /// Starts the file at `path`, gzipped if its name ends in `.gz`.
    pub(crate) fn create(path: &Path) -> Result<Writer<File>> {
        let file = File::create(path).cannot(|| format!("write the replay {}", path.display()))?;
        let gzip = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        Ok(Writer::new(path.display().to_string(), file, gzip))
    }
}

impl Writer<Vec<u8>> {
    /// Writes a gzipped replay into memory.
    pub(crate) fn in_memory() -> Writer<Vec<u8>> {
        Writer::new("in memory", Vec::new(), true)
    }

    /// Ends the replay, and returns its gzipped bytes.
    pub(crate) fn into_bytes(self) -> Result<Vec<u8>> {
        let sink = self.out.into_inner().cannot(|| "write a replay")?;
        sink.either(Ok, GzEncoder::finish)
            .cannot(|| "write a replay")
    }
}

impl<W: Write> Writer<W> {
    /// Makes a writer into `out`. Errors call the replay by `name`.
    pub(crate) fn new(name: impl Into<String>, out: W, gzip: bool) -> Writer<W> {
        let sink = if gzip {
            Either::Right(GzEncoder::new(out, Compression::new(2)))
        } else {
            Either::Left(out)
        };
        Writer {
            name: name.into(),
            out: BufWriter::with_capacity(32 << 10, sink),
        }
    }

    /// Ends a replay that has no result.
    pub(crate) fn cut_short(mut self) -> Result<()> {
        self.finish()
            .cannot(|| format!("write the replay {}", self.name))
    }

    fn write_line(&mut self, line: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, line)?;
        self.out.write_all(b"\n")
    }

    /// Writes out all that has been heard, so that it can be read even if this process is killed.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.out
            .flush()
            .cannot(|| format!("write the replay {}", self.name))
    }

    /// Flushes the lines, and ends the gzip stream if there is one.
    fn finish(&mut self) -> io::Result<()> {
        self.out.flush()?;
        match self.out.get_mut() {
            Either::Left(_) => Ok(()),
            Either::Right(gzip) => gzip.try_finish(),
        }
    }
}

/// After the result the file is whole. A writer that is dropped before it leaves a replay that is cut short, but can be read.
impl<W: Write> Listener for Writer<W> {
    fn hear(&mut self, record: Record<'_>, game: &Game) -> Result<()> {
        let written = match record {
            Record::Header(header) => self.write_line(&HeaderLine::of(header)),
            Record::Call(call) => self.write_line(&CallLine::of(call, game.events())),
            Record::Result(outcome) => self
                .write_line(&ResultLine::of(outcome))
                .and_then(|()| self.finish()),
        };
        written.cannot(|| format!("write the replay {}", self.name))
    }
}

impl Match<'_> {
    /// Plays the match to its end, and writes its replay to `path`, gzipped if the name ends in `.gz`. The file is
    /// brought up to date after each round.
    pub fn record(self, path: impl AsRef<Path>) -> Result<Outcome> {
        let mut writer = Writer::create(path.as_ref())?;
        self.play_with(&mut |record: Record<'_>, game: &Game| {
            writer.hear(record, game)?;
            if let Record::Call(call) = record
                && call.round < game.round()
            {
                writer.flush()?;
            }
            Ok(())
        })
    }
}
