//! The pipes between a supervisor and its running program.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::time::Duration;

use super::CallInput;
use super::host_report::HostReport;
use super::launcher::Launcher;
use super::output_pipe::OutputPipe;

pub(super) struct Pipes {
    pub(super) stdout: OutputPipe,
    pub(super) stderr: OutputPipe,
    /// Where each call is sent to a resident program or a warm host.
    calls: Option<PipeWriter>,
    /// The lines that a warm host writes.
    pub(super) reports: Option<OutputPipe>,
    /// The program's ends of standard output and error. We hold them so that its exit wakes us once, and not once for each.
    pub(super) writers: Option<[PipeWriter; 2]>,
}

/// The end at which a program reads its calls. A fresh program has none.
#[derive(Default)]
pub(super) struct Connection {
    /// A resident program's standard input.
    pub(super) stdin: Option<PipeReader>,
    /// A warm host's socket.
    pub(super) control: Option<PipeReader>,
}

impl Pipes {
    /// Makes the pipes for standard output and error.
    pub(super) fn new() -> io::Result<Pipes> {
        let (stdout, stdout_writer) = OutputPipe::pipe()?;
        let (stderr, stderr_writer) = OutputPipe::for_notes()?;
        Ok(Pipes {
            stdout,
            stderr,
            calls: None,
            reports: None,
            writers: Some([stdout_writer, stderr_writer]),
        })
    }

    /// Adds the pipe on which a resident program reads its calls.
    pub(super) fn connect_resident(&mut self) -> io::Result<Connection> {
        let (theirs, ours) = io::pipe()?;
        #[cfg(unix)]
        rustix::io::ioctl_fionbio(&ours, true)?;
        self.calls = Some(ours);
        Ok(Connection {
            stdin: Some(theirs),
            control: None,
        })
    }

    /// Adds the socket on which a warm host reads its calls and writes its reports.
    #[cfg(target_os = "linux")]
    pub(super) fn connect_warm_host(&mut self) -> io::Result<Connection> {
        use std::os::fd::OwnedFd;
        let (theirs, ours) = std::os::unix::net::UnixStream::pair()?;
        let ours = OwnedFd::from(ours);
        self.calls = Some(ours.try_clone()?.into());
        self.reports = Some(OutputPipe::new(ours.into())?);
        Ok(Connection {
            stdin: None,
            control: Some(OwnedFd::from(theirs).into()),
        })
    }

    /// Fails, since only Linux tells us the CPU time of another process's child.
    #[cfg(not(target_os = "linux"))]
    #[allow(clippy::unused_self, reason = "on Linux it adds to the pipes")]
    pub(super) fn connect_warm_host(&mut self) -> io::Result<Connection> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Forgets what came after the last answer, which is no answer to the next call.
    pub(super) fn discard_late_output(&mut self) {
        self.stdout.drain();
        self.stdout.clear();
        if let Some(reports) = &mut self.reports {
            reports.clear();
        }
    }

    /// Sends `call` to a resident program or a warm host. A fresh program was given it as it started.
    pub(super) fn send(&mut self, call: CallInput<'_>) {
        let Some(calls) = &mut self.calls else {
            return;
        };
        let line = if self.reports.is_some() {
            call.line()
        } else {
            format!("{}\n", call.word.unwrap_or_default())
        };
        // A program that does not read will be found out by the clock.
        let _ = calls.write(line.as_bytes());
    }

    /// Waits for a report, the program's exit or `timeout`, and for output too if `heed_output` is set.
    pub(super) fn wait(&self, launcher: &mut impl Launcher, heed_output: bool, timeout: Duration) {
        let Pipes { stdout, stderr, .. } = self;
        match &self.reports {
            Some(reports) if heed_output => launcher.wait(&[stdout, stderr, reports], timeout),
            None if heed_output => launcher.wait(&[stdout, stderr], timeout),
            Some(reports) => launcher.wait(&[reports], timeout),
            None => launcher.wait(&[], timeout),
        }
    }

    /// Reads what has arrived on every pipe.
    pub(super) fn drain(&mut self) {
        self.stdout.drain();
        self.stderr.drain();
        if let Some(reports) = &mut self.reports {
            reports.drain();
        }
    }

    /// What the warm host has reported so far, if there is one.
    pub(super) fn read_report(&mut self) -> Option<HostReport> {
        let reports = self.reports.as_mut()?;
        reports.drain();
        Some(HostReport::read(reports.head()))
    }
}
