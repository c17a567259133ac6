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
const PAUSE: Duration = Duration::from_millis(50);
/// A silent helper is taken for broken this long after a busy machine could have let any call last.
const GRACE: Duration = Duration::from_secs(60);

pub(in crate::sandbox) struct Remote {
    helper: Child,
    socket: BufReader<UnixStream>,
    line: Vec<u8>,
    patience: Duration,
}

impl Remote {
    /// Starts a helper. With it come the working folder, and whether that already shows the site's files.
    pub(in crate::sandbox) fn start(
        binary: &Path,
        walls: SandboxKind,
        plan: SandboxPlan,
        scratch: Option<&Path>,
    ) -> Result<(Remote, Folder, bool)> {
        let starting = || "start the sandbox";
        let (ours, theirs) = UnixStream::pair().cannot(starting)?;
        ours.set_read_timeout(Some(PAUSE)).cannot(starting)?;
        // In a group of its own it gets no Ctrl-C, and lives to clean up.
        let helper = Command::new(binary)
            .arg0("scriptbot")
            .arg(HELPER)
            .env_clear()
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .spawn()
            .cannot(starting)?;
        let patience = 50 * plan.limits.clock + GRACE;
        let mut remote = Remote {
            helper,
            socket: BufReader::new(ours),
            line: Vec::new(),
            patience,
        };
        wire::send(
            remote.socket.get_ref(),
            &HelperSetup {
                walls,
                plan,
                scratch: scratch.map(Path::to_owned),
            },
        )
        .cannot(starting)?;
        let handle = remote.patiently(|remote| receive_handle(remote.socket.get_ref()))?;
        let filled = remote.receive::<Greeting>()?.map_err(Error::host)?;
        let handle = handle
            .ok_or_else(|| Error::host("cannot start the sandbox: too many files are open"))?;
        Ok((remote, Folder::held(handle), filled))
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
        self.patiently(|remote| remote.socket.read_until(b'\n', &mut remote.line))?;
        serde_json::from_slice(&self.line).map_err(|_| {
            if interrupt::requested() {
                Error::interrupted()
            } else {
                Error::host("the sandbox's helper process has ended")
            }
        })
    }

    /// Counts pauses and not the clock, which also runs while the machine sleeps or the referee is suspended.
    fn patiently<T>(&mut self, mut read: impl FnMut(&mut Remote) -> io::Result<T>) -> Result<T> {
        for _ in 0..self.patience.as_millis() / PAUSE.as_millis() {
            // A `read` that waits is also woken, for nothing, when the helper takes our line. `poll` is not.
            let ready = !self.socket.buffer().is_empty()
                || output_pipe::wait([self.socket.get_ref().as_fd()].into_iter(), PAUSE);
            match if ready {
                read(self)
            } else {
                Err(io::ErrorKind::WouldBlock.into())
            } {
                Err(error) if !is_pause(&error) => {
                    return Err(error).cannot(|| "reach the sandbox's helper process");
                }
                Err(_) if interrupt::requested() => return Err(Error::interrupted()),
                Err(_) => {}
                Ok(value) => return Ok(value),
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
        if io::copy(&mut socket, &mut io::sink()).is_err_and(|error| is_pause(&error)) {
            let _ = self.helper.kill();
        }
        let _ = self.helper.wait();
    }
}

fn is_pause(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
    )
}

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
