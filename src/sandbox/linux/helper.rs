//! The helper: an outer process that stays outside the walls to clean up, and an inner one that runs the calls.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IoSlice, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Pid, Signal};

use super::confined::{Confined, kill_children};
use super::wire::{self, FAREWELL, Greeting, HelperSetup, Reply};
use super::{StepContext, checked, filter, identity, resources};
use crate::sandbox::confinement::SandboxKind;
use crate::sandbox::reap::reap;
use crate::sandbox::supervisor::Supervisor;
use crate::sandbox::{CallInput, output_pipe, remove};

/// Serves the referee that is on the other end of standard input. The process must have no other thread.
pub(crate) fn serve() -> io::Result<()> {
    // SAFETY: the process has just begun, so nothing in it owns the handles that the referee's own caller left open.
    checked(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) }).ok();
    let _ = rustix::thread::set_name(c"scriptbot");
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut lines = BufReader::new(&socket);
    let mut line = String::new();
    lines.read_line(&mut line)?;
    let setup: HelperSetup = serde_json::from_str(&line)?;

    resources::reset(setup.plan.limits);
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let inner = match fork_inner(setup.walls) {
        Ok(Some(inner)) => inner,
        Ok(None) => {
            let said_farewell = matches!(run_calls(setup, &socket, lines), Ok(true));
            std::process::exit(i32::from(!said_farewell));
        }
        Err(error) => return greet(&socket, None, &Err(error.to_string())),
    };

    let dismissed = reap(inner.as_raw_pid(), true)?.is_some_and(|inner| inner.status.success());
    // An inner helper that was killed has left its programs to us.
    kill_children();
    while reap(-1, true).is_ok() {
        kill_children();
    }
    // A referee that has said farewell removes the folder itself, or keeps it for reuse.
    if !dismissed && let Some(scratch) = setup.scratch {
        remove(&scratch)?;
    }
    Ok(())
}

/// Forks, into new namespaces if `kind` has them. The outer process gets the inner one's id, and the inner one gets `None`.
fn fork_inner(kind: SandboxKind) -> io::Result<Option<Pid>> {
    use libc::{CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER};
    let mut flags = libc::SIGCHLD;
    if kind == SandboxKind::Namespaces {
        flags |= CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC;
    }

    // The inner process waits at the gate until the outer one has mapped its ids.
    let (mut gate, mut opener) = io::pipe()?;
    // SAFETY: with no stack and no CLONE_VM this is `fork`, which is sound in a process of one thread.
    let pid = checked(unsafe { libc::syscall(libc::SYS_clone, flags, 0, 0, 0, 0) });
    let pid = pid.step(if kind == SandboxKind::Namespaces {
        "make a user namespace"
    } else {
        "start a process"
    })?;

    let Some(inner) = Pid::from_raw(pid as i32) else {
        drop(opener);
        let tied = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
        if tied.is_err() || gate.read_exact(&mut [0]).is_err() {
            std::process::exit(1);
        }
        return Ok(None);
    };

    let mapped = if kind == SandboxKind::Namespaces {
        identity::map_into(inner)
    } else {
        Ok(())
    };
    if let Err(error) = mapped.and_then(|()| opener.write_all(&[0])) {
        drop(opener);
        reap(inner.as_raw_pid(), true)?;
        return Err(error);
    }
    Ok(Some(inner))
}

/// The inner helper's work: confines itself, and then runs calls until the referee stops. Returns whether the referee said
/// farewell.
fn run_calls(
    setup: HelperSetup,
    socket: &UnixStream,
    mut lines: BufReader<&UnixStream>,
) -> io::Result<bool> {
    let (launcher, filled) = match Confined::enter(&setup, socket.try_clone()?) {
        Ok(entered) => entered,
        Err(error) => return greet(socket, None, &Err(error.to_string())).map(|()| true),
    };
    greet(socket, Some(File::open(".")?.as_fd()), &Ok(filled))?;
    if setup.walls == SandboxKind::Landlock {
        filter::refuse_sending_descriptors()?;
    }

    let mut supervisor = Supervisor::new(launcher, setup.plan.program, setup.plan.limits);
    let mut line = String::new();
    loop {
        while lines.buffer().is_empty() {
            let timeout = supervisor
                .next_patrol()
                .unwrap_or(Duration::from_secs(3600));
            if output_pipe::wait([socket.as_fd()].into_iter(), timeout) {
                break;
            }
            supervisor.patrol();
        }
        line.clear();
        lines.read_line(&mut line)?;
        let Some(call) = CallInput::from_line(&line) else {
            return Ok(line == FAREWELL);
        };
        let reply = match supervisor.call(call) {
            Ok(answer) => Reply::Answered(answer),
            Err(error) => Reply::Failed(error.message().to_owned()),
        };
        wire::send(socket, &reply)?;
    }
}

/// Sends the referee the handle of the working `folder`, if there is one, and then the `greeting`.
fn greet(
    socket: &UnixStream,
    folder: Option<BorrowedFd<'_>>,
    greeting: &Greeting,
) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if folder.is_some() {
        attached.push(SendAncillaryMessage::ScmRights(folder.as_slice()));
    }
    sendmsg(
        socket,
        &[IoSlice::new(&[0])],
        &mut attached,
        SendFlags::NOSIGNAL,
    )?;
    wire::send(socket, greeting)
}
