//! What a supervisor needs of the system: starting, watching and stopping a program's processes.

use std::io::{self, PipeReader, PipeWriter};
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use super::CallInput;
use super::output_pipe::OutputPipe;
use crate::engine::protocol::Stop;

/// A process to start.
pub(super) struct Launch<'a> {
    pub(super) arguments: &'a [String],
    pub(super) environment: &'a [(String, String)],
    pub(super) call: CallInput<'a>,
    /// Its standard input, which is empty if this is `None`.
    pub(super) stdin: Option<PipeReader>,
    /// A warm host's descriptor 3.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub(super) control: Option<PipeReader>,
    pub(super) stdout: &'a PipeWriter,
    pub(super) stderr: &'a PipeWriter,
}

/// What a look at the running processes found.
#[derive(Default)]
pub(super) struct Inspection {
    pub(super) processes: usize,
    /// The limit that they are over, if any.
    pub(super) excess: Option<Stop>,
}

/// Runs one program's processes. `Portable` does so with no guards, and `Confined` inside the sandbox.
pub(super) trait Launcher {
    /// Whether [`Launcher::kill_all`] is sure to leave no process, so that the next one can have the same pipes.
    const ENDS_EVERY_PROCESS: bool;

    /// The temporary folder, as the program sees it.
    fn temporary(&self) -> &Path;
    /// Starts the main process.
    fn start(&mut self, launch: Launch<'_>) -> io::Result<()>;
    /// Waits until a pipe has something, the main process ends or `timeout` passes.
    fn wait(&mut self, pipes: &[&OutputPipe], timeout: Duration);
    /// How the main process ended, if it has.
    fn exit_status(&mut self) -> Option<ExitStatus>;
    /// Ends the main process and all that it started.
    fn kill_all(&mut self);
    /// Finds every process, and what they use.
    fn inspect(&mut self) -> Inspection;
    /// The CPU time that processes found so far have used since [`Launcher::reset_cpu`], if the system tells.
    fn cpu(&mut self) -> Option<Duration>;
    /// Makes CPU time count from its last reading.
    fn reset_cpu(&mut self);
    /// Whether any thread of the processes that were last found is running, or waiting for a CPU.
    fn is_runnable(&mut self) -> bool;
    /// How long the threads that were last found have waited for a CPU, as far as the system tells.
    fn queued(&mut self) -> Duration;
    /// Stops the processes that were last found, or lets them go on.
    #[cfg(target_os = "linux")]
    fn pause(&mut self, paused: bool);
    /// The limit, if any, that a finished call has left exceeded, or that explains why it `failed`.
    fn exceeded_after_call(&mut self, failed: bool) -> Option<Stop>;
    /// Whether nobody wants the answer any more.
    fn is_abandoned(&mut self) -> bool;
}
