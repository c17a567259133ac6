//! What the referee and a helper say to each other, as lines on a socket that no program ever holds.
//!
//! The referee sends a [`HelperSetup`]. The helper sends one byte, with the working folder's handle if all went well, and then
//! a [`Greeting`]. For each call the referee sends [`CallInput::line`](crate::sandbox::CallInput), and the helper a [`Reply`].

use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::protocol::{Answer, Stop};
use crate::sandbox::SandboxPlan;
use crate::sandbox::confinement::SandboxKind;

/// The referee's last line. A socket that closes without it means that the referee was killed.
pub(super) const FAREWELL: &str = "\n";

/// The referee's first line, which says what sandbox to make.
#[derive(Serialize, Deserialize)]
pub(super) struct HelperSetup {
    /// The kind of sandbox.
    pub(super) walls: SandboxKind,
    pub(super) plan: SandboxPlan,
    /// The sandbox's folder on the host, if it has no file system of its own.
    pub(super) scratch: Option<PathBuf>,
}

/// The helper's first line: whether the working folder already shows the files that the plan names, or why there is no
/// sandbox.
pub(super) type Greeting = Result<bool, String>;

/// The helper's line for each call.
#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Answered(#[serde(with = "AnswerFields")] Answer),
    Failed(String),
}

/// The fields of an [`Answer`], for serde.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Answer")]
struct AnswerFields {
    stdout: String,
    stderr: String,
    marks: String,
    exit: Option<i32>,
    signal: Option<i32>,
    cpu: Duration,
    wall: Duration,
    stopped: Option<Stop>,
    asleep: Duration,
    starved: bool,
    warm: bool,
    cold: Option<String>,
}

/// Sends `message` as one line of JSON.
pub(super) fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = Vec::with_capacity(512);
    serde_json::to_writer(&mut line, message)?;
    line.push(b'\n');
    socket.write_all(&line)
}
