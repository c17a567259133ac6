//! A pipe from a program, read without waiting, of which only a part is kept.

use std::io::{self, PipeReader, PipeWriter, Read};

use crate::engine::protocol::Notes;

/// The most that one [`OutputPipe::drain`] reads, so that an endless writer cannot hold up its caller.
const MAX_READ_AT_ONCE: usize = 128 * 1024;
const CHUNK: usize = 2048;
/// How much of the beginning of the output is kept.
const HEAD_BYTES: usize = 4096;

pub(super) struct OutputPipe {
    source: PipeSource,
    /// The beginning of what has been read.
    head: Vec<u8>,
    /// What is kept of standard error, for which `head` stays empty.
    notes: Option<Notes>,
    /// The number of bytes that have been read, kept or not.
    total: usize,
    /// Whether the current line has more than white space on it.
    line_has_text: bool,
    has_line: bool,
    is_open: bool,
}

impl OutputPipe {
    /// A pipe for standard error, and the end that the program writes to.
    pub(super) fn for_notes() -> io::Result<(OutputPipe, PipeWriter)> {
        let (mut pipe, writer) = OutputPipe::pipe()?;
        pipe.notes = Some(Notes::default());
        Ok((pipe, writer))
    }

    /// A pipe, and the end that the program writes to.
    pub(super) fn pipe() -> io::Result<(OutputPipe, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        Ok((OutputPipe::new(reader)?, writer))
    }

    pub(super) fn new(reader: PipeReader) -> io::Result<OutputPipe> {
        let source = PipeSource::new(reader)?;
        Ok(OutputPipe {
            source,
            head: Vec::new(),
            notes: None,
            total: 0,
            line_has_text: false,
            has_line: false,
            is_open: true,
        })
    }

    /// Reads what has arrived.
    pub(super) fn drain(&mut self) {
        let mut buffer = [0; CHUNK];
        let enough = self.total.saturating_add(MAX_READ_AT_ONCE);
        while self.is_open && self.total < enough {
            match self.source.read(&mut buffer) {
                Ok(0) => self.is_open = false,
                Ok(length) => {
                    self.record(&buffer[..length]);
                    if length < buffer.len() && cfg!(unix) {
                        return;
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.is_open = error.kind() == io::ErrorKind::WouldBlock;
                    return;
                }
            }
        }
    }

    /// Reads the last of what ended processes wrote.
    pub(super) fn finish(&mut self) {
        self.source.linger();
        self.drain();
    }

    /// Keeps what there is room for of `bytes`, and counts them all.
    fn record(&mut self, bytes: &[u8]) {
        if let Some(notes) = &mut self.notes {
            notes.add(bytes);
        } else {
            let room = HEAD_BYTES - self.head.len();
            self.head.extend(&bytes[..bytes.len().min(room)]);
        }
        self.total = self.total.saturating_add(bytes.len());

        for &byte in bytes {
            if self.has_line {
                break;
            }
            self.line_has_text |= !byte.is_ascii_whitespace();
            self.has_line = self.line_has_text && byte == b'\n';
        }
    }

    pub(super) fn head(&self) -> &[u8] {
        &self.head
    }

    pub(super) fn take_notes(&mut self) -> Notes {
        self.notes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn total(&self) -> usize {
        self.total
    }

    /// Whether a whole line that is not blank has been read.
    pub(super) fn has_line(&self) -> bool {
        self.has_line
    }

    /// Forgets all that has been read.
    pub(super) fn clear(&mut self) {
        self.head.clear();
        self.take_notes();
        self.total = 0;
        self.line_has_text = false;
        self.has_line = false;
    }

    /// The pipe to wait on, unless every writer has closed it.
    #[cfg(unix)]
    pub(super) fn pipe_end(&self) -> Option<std::os::fd::BorrowedFd<'_>> {
        if self.is_open {
            Some(std::os::fd::AsFd::as_fd(&self.source.0))
        } else {
            None
        }
    }
}

#[cfg(unix)]
struct PipeSource(PipeReader);

#[cfg(unix)]
impl PipeSource {
    fn new(reader: PipeReader) -> io::Result<PipeSource> {
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(PipeSource(reader))
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }

    /// Does nothing, since all that an ended process wrote is in the pipe already.
    #[expect(clippy::unused_self, reason = "on other systems it changes the source")]
    fn linger(&mut self) {}
}

/// Where a pipe cannot be polled, a thread reads it.
#[cfg(not(unix))]
struct PipeSource {
    chunks: std::sync::mpsc::Receiver<Vec<u8>>,
    patience: std::time::Duration,
}

#[cfg(not(unix))]
impl PipeSource {
    fn new(mut reader: PipeReader) -> io::Result<PipeSource> {
        let (sender, chunks) = std::sync::mpsc::sync_channel(16);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; CHUNK];
            while let Ok(length @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(PipeSource {
            chunks,
            patience: std::time::Duration::ZERO,
        })
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.chunks.recv_timeout(self.patience) {
            Ok(chunk) => chunk.as_slice().read(buffer),
            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => {
                Err(io::ErrorKind::WouldBlock.into())
            }
            Err(std::sync::mpsc::RecvTimeoutError::Disconnected) => Ok(0),
        }
    }

    /// Makes reads wait a little from now on, since the thread may not yet have passed on the last output.
    fn linger(&mut self) {
        self.patience = std::time::Duration::from_millis(50);
    }
}

/// Waits for at most `timeout`, until one of `ends` can be read, and says whether one can.
#[cfg(unix)]
pub(super) fn wait<'a>(
    ends: impl Iterator<Item = std::os::fd::BorrowedFd<'a>>,
    timeout: std::time::Duration,
) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut ends: Vec<_> = ends
        .map(|end| PollFd::from_borrowed_fd(end, PollFlags::IN))
        .collect();
    // An interrupted wait is only a short one: the caller looks at everything again.
    poll(&mut ends, Timespec::try_from(timeout).ok().as_ref()).is_ok_and(|ready| ready > 0)
}
