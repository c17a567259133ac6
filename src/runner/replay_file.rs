//! Writes a replay to a file while its match is played, and flushes it by the clock.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::engine::game::Game;
use crate::engine::referee::{Listener, Record};
use crate::engine::replay::Writer;
use crate::support::text::Result;

/// How far the file may lag behind the match, which is what a referee that is killed outright loses.
const MAX_LAG: Duration = Duration::from_millis(250);

/// A replay on disk that keeps up with its match.
pub(crate) struct ReplayFile {
    writer: Writer<File>,
    last_flush: Instant,
}

impl ReplayFile {
    /// Starts the file at `path`, gzipped if its name ends in `.gz`.
    pub(crate) fn create(path: &Path) -> Result<ReplayFile> {
        Ok(ReplayFile {
            writer: Writer::create(path)?,
            last_flush: Instant::now(),
        })
    }
}

impl Listener for ReplayFile {
    fn hear(&mut self, record: Record<'_>, game: &Game) -> Result<()> {
        self.writer.hear(record, game)?;
        if matches!(record, Record::Call(_)) && self.last_flush.elapsed() > MAX_LAG {
            self.writer.flush()?;
            self.last_flush = Instant::now();
        }
        Ok(())
    }
}
