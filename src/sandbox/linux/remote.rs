//! The referee's end of a helper.

use std::io::{self, BufRead, BufReader, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};

use super::wire::{self, FAREWELL, Greeting, HelperSetup, Reply};
use crate::engine::protocol::Answer;
use crate::sandbox::confinement::SandboxKind;
use crate::sandbox::{CallInput, Folder, HELPER, SandboxPlan, output_pipe};
use crate::support::interrupt;
use crate::support::text::{Error, IoContext, Result};

/// How long a read waits before it looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A silent helper is taken for broken this long after a busy machine could have let any call last.
const GRACE: Duration = Duration::from_secs(60);

/// A running helper process, and the socket to it.
pub(in crate::sandbox) struct Remote {
    helper: Child,
    socket: BufReader<UnixStream>,
    line: Vec<u8>,
    /// How long the helper may be silent.
    timeout: Duration,
}

impl Remote {
    /// Starts a helper. With it come the working folder, and whether that already shows the files that the plan names.
    pub(in crate::sandbox) fn start(
        binary: &Path,
        walls: SandboxKind,
        plan: SandboxPlan,
        scratch: Option<&Path>,
    ) -> Result<(Remote, Folder, bool)> {
        let (ours, theirs) = UnixStream::pair().cannot(|| "start the sandbox")?;
        ours.set_read_timeout(Some(POLL_INTERVAL))
            .cannot(|| "start the sandbox")?;
        // In a group of its own it gets no Ctrl-C, and lives to clean up.
        let helper = Command::new(binary)
            .arg0("scriptbot")
            .arg(HELPER)
            .env_clear()
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .spawn()
            .cannot(|| "start the sandbox")?;
        let timeout = 50 * plan.limits.clock + GRACE;
        let mut remote = Remote {
            helper,
            socket: BufReader::new(ours),
            line: Vec::new(),
            timeout,
        };

        let setup = HelperSetup {
            walls,
            plan,
            scratch: scratch.map(Path::to_owned),
        };
        wire::send(remote.socket.get_ref(), &setup).cannot(|| "start the sandbox")?;
        let handle = remote.read_with_timeout(|remote| receive_handle(remote.socket.get_ref()))?;
        let filled = remote.receive::<Greeting>()?.map_err(Error::host)?;
        let handle = handle
            .ok_or_else(|| Error::host("cannot start the sandbox: too many files are open"))?;
        Ok((remote, Folder::from_handle(handle), filled))
    }

    pub(in crate::sandbox) fn call(&mut self, call: CallInput<'_>) -> Result<Answer> {
        self.socket
            .get_ref()
            .write_all(call.line().as_bytes())
            .cannot(|| "reach the sandbox's helper process")?;
        match self.receive()? {
            Reply::Answered(answer) => Ok(answer),
            Reply::Failed(message) => Err(Error::host(message)),
        }
    }

    fn receive<T: serde::de::DeserializeOwned>(&mut self) -> Result<T> {
        self.line.clear();
        self.read_with_timeout(|remote| remote.socket.read_until(b'\n', &mut remote.line))?;
        match serde_json::from_slice(&self.line) {
            Ok(message) => Ok(message),
            Err(_) if interrupt::requested() => Err(Error::interrupted()),
            Err(_) => Err(Error::host("the sandbox's helper process has ended")),
        }
    }

    /// Runs `read` once the helper has sent something, and looks for Ctrl-C meanwhile. It counts its waits and not the
    /// clock, which also runs while the machine sleeps or the referee is suspended.
    fn read_with_timeout<T>(
        &mut self,
        mut read: impl FnMut(&mut Remote) -> io::Result<T>,
    ) -> Result<T> {
        for _ in 0..self.timeout.as_millis() / POLL_INTERVAL.as_millis() {
            // A `read` that waits is also woken, for nothing, when the helper takes our line. `poll` is not.
            let ready = !self.socket.buffer().is_empty()
                || output_pipe::wait([self.socket.get_ref().as_fd()].into_iter(), POLL_INTERVAL);
            if ready {
                match read(self) {
                    Err(error) if should_retry(&error) => {}
                    result => return result.cannot(|| "reach the sandbox's helper process"),
                }
            }
            if interrupt::requested() {
                return Err(Error::interrupted());
            }
        }
        Err(Error::host("the sandbox's helper process does not answer"))
    }
}

impl Drop for Remote {
    /// Returns when the helper has ended, which it does after all that it started.
    fn drop(&mut self) {
        let mut socket = self.socket.get_ref();
        let _ = socket
            .write_all(FAREWELL.as_bytes())
            .and_then(|()| socket.shutdown(Shutdown::Write));
        let _ = socket.set_read_timeout(Some(GRACE));
        if io::copy(&mut socket, &mut io::sink()).is_err_and(|error| should_retry(&error)) {
            let _ = self.helper.kill();
        }
        let _ = self.helper.wait();
    }
}

/// Whether a read failed only because it timed out or was interrupted.
fn should_retry(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
    )
}

/// Receives the helper's first byte, and the handle of the working folder if that comes with it.
fn receive_handle(socket: &UnixStream) -> io::Result<Option<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(
        socket,
        &mut [IoSliceMut::new(&mut [0])],
        &mut attached,
        RecvFlags::CMSG_CLOEXEC,
    )?;
    Ok(attached.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut handles) => handles.next(),
        _ => None,
    }))
}
