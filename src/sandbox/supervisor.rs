//! One call from start to end: start or wake the program, read its pipes, hold it to its limits, end what it left.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::call_clock::CallClock;
use super::host_report::HostReport;
use super::output_pipe::OutputPipe;
use super::{CallInput, Program, Quotas, Style};
use crate::engine::protocol::{Answer, Stop};
use crate::support::text::{Error, IoContext, Result};

/// Added to the limits of a call that starts a resident program, and all that a warm host has to get ready.
const START_UP: Duration = Duration::from_secs(2);
/// How many starts get that allowance, so that a program cannot buy time by ending.
const ALLOWED_STARTS: u32 = 3;
/// How long a program runs between inspections.
const TICK: Duration = Duration::from_millis(10);
/// The same when it has several processes, which may come and go unreported.
const CLOSE_TICK: Duration = Duration::from_millis(2);

/// A process to start.
pub(super) struct Launch<'a> {
    pub(super) arguments: &'a [String],
    pub(super) environment: &'a [(String, String)],
    pub(super) call: CallInput<'a>,
    /// Empty, if `None`.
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
    pub(super) excess: Option<Stop>,
}

/// The system's side of running a program: confined or not.
pub(super) trait Launcher {
    /// Whether [`Launcher::end`] is sure to leave no process, so that the next one can have the same pipes.
    const AIRTIGHT: bool;

    /// The temporary folder, as the program sees it.
    fn temporary(&self) -> &Path;
    fn start(&mut self, launch: Launch<'_>) -> io::Result<()>;
    /// Waits until a pipe has something, the main process ends or `timeout` passes.
    fn wait(&mut self, pipes: &[&OutputPipe], timeout: Duration);
    /// How the main process ended, if it has.
    fn ended(&mut self) -> Option<ExitStatus>;
    /// Ends the main process and all that it started.
    fn end(&mut self);
    /// Finds every process, and what they use.
    fn inspect(&mut self) -> Inspection;
    /// The CPU time that processes found so far have used since [`Launcher::settle`], if the system tells.
    fn cpu(&mut self) -> Option<Duration>;
    /// Counts CPU time from its last reading.
    fn settle(&mut self);
    /// Whether any thread of the processes that were last found is running, or waiting for a CPU.
    fn is_runnable(&mut self) -> bool;
    /// How long those threads have waited for a CPU, as far as the system tells.
    fn queued(&mut self) -> Duration;
    /// Stops those processes, or lets them go on.
    #[cfg(target_os = "linux")]
    fn pause(&mut self, paused: bool);
    /// The limit, if any, that a finished call has left exceeded, or that explains why it `failed`.
    fn aftermath(&mut self, failed: bool) -> Option<Stop>;
    /// Whether nobody wants the answer any more.
    fn abandoned(&mut self) -> bool;
}

pub(super) struct Supervisor<H: Launcher> {
    launcher: H,
    program: Program,
    limits: Quotas,
    running: Option<Pipes>,
    /// The pipes of the last fresh process, if they can serve the next.
    spare: Option<Pipes>,
    starts: u32,
    /// The processes that the program has when it starts none of its own.
    usual_processes: usize,
    next_inspection: Instant,
    /// The limit at which the program was stopped between calls. The next call answers for it.
    owed: Option<Stop>,
    #[cfg(target_os = "linux")]
    rest: super::rest::Rest,
}

/// The pipes of a running program.
struct Pipes {
    stdout: OutputPipe,
    stderr: OutputPipe,
    stdin: Option<PipeWriter>,
    /// A warm host's lines.
    reports: Option<OutputPipe>,
    /// The program's ends, held so that its exit wakes us once, and not once for each pipe.
    writers: Option<[PipeWriter; 2]>,
}

enum Ending {
    Exited(ExitStatus),
    /// A resident program answered, or a warm host reported.
    Line,
    Stopped(Stop),
}

impl<H: Launcher> Supervisor<H> {
    pub(super) fn new(launcher: H, mut program: Program, limits: Quotas) -> Self {
        program.set_temporary(launcher.temporary());
        Supervisor {
            launcher,
            program,
            limits,
            running: None,
            spare: None,
            starts: 0,
            usual_processes: 1,
            next_inspection: Instant::now(),
            owed: None,
            #[cfg(target_os = "linux")]
            rest: Default::default(),
        }
    }

    pub(super) fn call(&mut self, call: CallInput<'_>) -> Result<Answer> {
        #[cfg(target_os = "linux")]
        self.rest.end(&mut self.launcher, self.limits.cpu);
        if let Some(stop) = self.owed.take() {
            self.running
                .iter_mut()
                .for_each(|streams| streams.stdout.clear());
            return Ok(self.conclude(Ending::Stopped(stop), Duration::ZERO));
        }
        if self.running.is_some() && self.launcher.ended().is_some() {
            self.dismiss();
        }
        if matches!(self.program.style, Style::Warm(_)) && self.running.is_none() {
            self.start_host()?;
        }
        let mut cold = None;
        if let Style::Cold(reason) = &self.program.style {
            cold = Some(reason.clone());
            (self.program.style, self.usual_processes) = (Style::Fresh, 1);
        }
        let warm = matches!(self.program.style, Style::Warm(_));
        let mut clock = CallClock::start();
        let mut allowance = Duration::ZERO;
        if let Some(streams) = &mut self.running {
            // What came after the last answer is no answer to this call.
            streams.stdout.drain();
            streams.stdout.clear();
            streams.reports.iter_mut().for_each(OutputPipe::clear);
        } else if let Err(error) = self.start(call) {
            return refusal(error, &self.program.arguments[0]);
        } else if self.program.style == Style::Resident && self.starts <= ALLOWED_STARTS {
            allowance = START_UP;
        }
        if let Some(Pipes {
            stdin: Some(stdin),
            reports,
            ..
        }) = &mut self.running
        {
            let line = if reports.is_some() {
                call.line()
            } else {
                format!("{}\n", call.word.unwrap_or_default())
            };
            // A program that does not read will be found out by the clock.
            let _ = stdin.write(line.as_bytes());
        }
        let cpu_limit = self.limits.cpu + allowance;
        let clock_limit = self.limits.clock + 3 * allowance;
        let ending = self.watch(&mut clock, cpu_limit, clock_limit)?;
        let starved = matches!(ending, Ending::Stopped(Stop::Clock))
            && clock.was_starved(clock_limit, || self.launcher.queued());
        let mut answer = self.conclude(ending, clock.elapsed());
        if answer.cpu > cpu_limit {
            answer.stopped = Some(Stop::Cpu);
        }
        Ok(Answer {
            asleep: clock.asleep,
            starved: starved && answer.cpu <= cpu_limit,
            warm,
            cold,
            ..answer
        })
    }

    /// How soon [`Supervisor::patrol`] is wanted, if a program is running between calls.
    #[cfg(target_os = "linux")]
    pub(super) fn next_patrol(&self) -> Option<Duration> {
        (self.running.is_some() && self.owed.is_none()).then(|| self.rest.tick())
    }

    /// Holds a program to its limits between calls, and keeps it from computing.
    #[cfg(target_os = "linux")]
    pub(super) fn patrol(&mut self) {
        if self.next_patrol().is_some() {
            self.owed = self
                .inspect(self.limits.cpu)
                .or_else(|| (!self.rest.keep_still(&mut self.launcher)).then_some(Stop::Cpu));
            if self.owed.is_some() {
                self.launcher.end();
            }
        }
    }

    fn start(&mut self, call: CallInput<'_>) -> io::Result<()> {
        let ((stdout, out), (stderr, err)) = match self.spare.take() {
            Some(Pipes {
                stdout,
                stderr,
                writers: Some([out, err]),
                ..
            }) => ((stdout, out), (stderr, err)),
            _ => (OutputPipe::pipe()?, OutputPipe::for_notes()?),
        };
        let Program {
            arguments,
            environment,
            style,
        } = &self.program;
        let (arguments, call, theirs, stdin, reports) = match style {
            Style::Fresh | Style::Cold(_) => (arguments, call, None, None, None),
            Style::Resident => {
                let (theirs, ours) = io::pipe()?;
                #[cfg(unix)]
                rustix::io::ioctl_fionbio(&ours, true)?;
                (
                    arguments,
                    CallInput { word: None, ..call },
                    Some(theirs),
                    Some(ours),
                    None,
                )
            }
            Style::Warm(host) => {
                let (theirs, ours, reports) = duplex()?;
                (
                    host,
                    CallInput::default(),
                    Some(theirs),
                    Some(ours),
                    Some(reports),
                )
            }
        };
        let (input, control) = if reports.is_some() {
            (None, theirs)
        } else {
            (theirs, None)
        };
        self.launcher.start(Launch {
            arguments,
            environment,
            call,
            stdin: input,
            control,
            stdout: &out,
            stderr: &err,
        })?;
        self.running = Some(Pipes {
            stdout,
            stderr,
            stdin,
            reports,
            writers: Some([out, err]),
        });
        self.starts = self.starts.saturating_add(1);
        self.next_inspection = Instant::now() + TICK / 2;
        Ok(())
    }

    /// Afterwards the host is ready, or the program is cold.
    fn start_host(&mut self) -> Result<()> {
        if self.starts >= ALLOWED_STARTS {
            self.program.style = Style::Cold(format!(
                "{ALLOWED_STARTS} of its calls ended its warm runtime"
            ));
            return Ok(());
        }
        let mut report = HostReport::default();
        if self.start(CallInput::default()).is_ok() {
            self.watch(
                &mut CallClock::start(),
                START_UP,
                self.limits.clock + 3 * START_UP,
            )?;
        }
        if let Some(Pipes {
            reports: Some(reports),
            stderr,
            ..
        }) = &mut self.running
        {
            reports.drain();
            report = HostReport::read(reports.kept());
            stderr.clear();
        }
        match report {
            HostReport {
                ready: Some(processes),
                cold: None,
                ..
            } => self.usual_processes = processes,
            HostReport { cold, .. } => {
                self.dismiss();
                self.program.style =
                    Style::Cold(cold.unwrap_or("its runtime cannot be warmed".to_owned()));
            }
        }
        self.launcher.cpu();
        self.launcher.settle();
        Ok(())
    }

    fn watch(
        &mut self,
        clock: &mut CallClock,
        cpu_limit: Duration,
        clock_limit: Duration,
    ) -> Result<Ending> {
        let resident = self.program.style == Style::Resident;
        // Most calls end before their first inspection. Their output can wait in its pipe, which saves a waking.
        let mut heed_output = resident || !cfg!(target_os = "linux");
        loop {
            let Pipes {
                stdout,
                stderr,
                reports,
                ..
            } = self.running.as_mut().expect("a program is running");
            let pause = self
                .next_inspection
                .saturating_duration_since(Instant::now());
            match reports {
                Some(reports) if heed_output => {
                    self.launcher.wait(&[stdout, stderr, reports], pause)
                }
                None if heed_output => self.launcher.wait(&[stdout, stderr], pause),
                Some(reports) => self.launcher.wait(&[reports], pause),
                None => self.launcher.wait(&[], pause),
            }
            heed_output = true;
            stdout.drain();
            stderr.drain();
            reports.iter_mut().for_each(OutputPipe::drain);
            if stdout.total() >= self.limits.output {
                return Ok(Ending::Stopped(Stop::Output));
            }
            let answered = reports
                .as_ref()
                .map_or(resident && stdout.has_line(), |it| {
                    HostReport::read(it.kept()).is_answer()
                });
            if !answered && let Some(status) = self.launcher.ended() {
                return Ok(Ending::Exited(status));
            }
            if Instant::now() >= self.next_inspection {
                if self.launcher.abandoned() {
                    self.dismiss();
                    return Err(Error::interrupted());
                }
                if let Some(stop) = self.inspect(cpu_limit) {
                    return Ok(Ending::Stopped(stop));
                }
                clock.look(answered || self.launcher.is_runnable());
                if !answered && clock.is_over(self.launcher.cpu().unwrap_or_default(), clock_limit)
                {
                    return Ok(Ending::Stopped(Stop::Clock));
                }
            }
            if answered {
                return Ok(Ending::Line);
            }
        }
    }

    fn inspect(&mut self, cpu_limit: Duration) -> Option<Stop> {
        let began = Instant::now();
        let found = self.launcher.inspect();
        let tick = if found.processes > self.usual_processes {
            CLOSE_TICK
        } else {
            TICK
        };
        // The time that this took is as good as random, and keeps a program from knowing when the next look comes.
        let jitter = tick * (began.elapsed().subsec_nanos() % 64) / 256;
        self.next_inspection = Instant::now() + tick.max(4 * began.elapsed()).min(TICK) - jitter;
        found.excess.or_else(|| {
            self.launcher
                .cpu()
                .is_some_and(|cpu| cpu > cpu_limit)
                .then_some(Stop::Cpu)
        })
    }

    /// Ends what must not outlive the call, and gathers its facts.
    fn conclude(&mut self, ending: Ending, wall: Duration) -> Answer {
        let mut streams = self.running.take().expect("a program was running");
        let (mut exit, mut signal, mut stopped, mut stays) = (None, None, None, false);
        streams.reports.iter_mut().for_each(OutputPipe::drain);
        let report = streams
            .reports
            .as_ref()
            .map(|reports| HostReport::read(reports.kept()));
        match (ending, &report) {
            (Ending::Stopped(stop), _) => stopped = Some(stop),
            (Ending::Exited(status), _) => (exit, signal) = (status.code(), signal_of(status)),
            (Ending::Line, None) => (exit, stays) = (Some(0), true),
            (Ending::Line, Some(report)) => {
                match report.status.unwrap_or(1) {
                    status @ 0.. => exit = Some(status),
                    negative => signal = Some(-negative),
                }
                // The host goes with whatever the bot left running.
                let found = self.launcher.inspect();
                (stopped, stays) = (
                    found.excess,
                    found.excess.is_none() && found.processes <= self.usual_processes,
                );
                stays &= report.cold.is_none();
                self.next_inspection = Instant::now() + TICK;
            }
        }
        let reused = H::AIRTIGHT && self.program.style == Style::Fresh;
        if !stays {
            self.launcher.end();
            streams.writers.take_if(|_| !reused);
        }
        if !stays || streams.reports.is_some() {
            streams.stdout.finish();
            streams.stderr.finish();
        }
        let cpu = self.launcher.cpu().unwrap_or(wall);
        self.launcher.settle();
        let overflowed = (streams.stdout.total() >= self.limits.output).then_some(Stop::Output);
        let failed = exit != Some(0) || streams.stdout.total() == 0;
        let stopped = stopped.or(overflowed).or(self.launcher.aftermath(failed));
        let output =
            Answer::from_output(streams.stdout.kept()).with_notes(streams.stderr.take_notes());
        streams.stderr.clear();
        streams.stdout.clear();
        if stays {
            self.running = Some(streams);
        } else if reused {
            self.spare = Some(streams);
        }
        if let Some(reason) = report.and_then(|report| report.cold) {
            self.program.style = Style::Cold(reason);
        }
        Answer {
            exit,
            signal,
            cpu,
            wall,
            stopped,
            ..output
        }
    }

    fn dismiss(&mut self) {
        self.launcher.end();
        self.running = None;
    }
}

impl<H: Launcher> Drop for Supervisor<H> {
    fn drop(&mut self) {
        self.launcher.end();
    }
}

/// A program that cannot be started has crashed, as a shell would say, unless the machine is out of something.
fn refusal(error: io::Error, program: &str) -> Result<Answer> {
    #[cfg(unix)]
    let exhausted = matches!(
        error.raw_os_error(),
        Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE)
    );
    #[cfg(not(unix))]
    let exhausted = error.kind() == io::ErrorKind::OutOfMemory;
    if exhausted {
        return Err(error).cannot(|| format!("start {program}"));
    }
    Ok(Answer {
        exit: Some(127),
        ..Answer::new("").with_stderr(format!("cannot start {program}: {error}\n"))
    })
}

#[cfg(unix)]
fn signal_of(status: ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

#[cfg(not(unix))]
fn signal_of(_: ExitStatus) -> Option<i32> {
    None
}

/// A warm host's socket, and our two ends of it.
#[cfg(target_os = "linux")]
fn duplex() -> io::Result<(PipeReader, PipeWriter, OutputPipe)> {
    use std::os::fd::OwnedFd;
    let (theirs, ours) = std::os::unix::net::UnixStream::pair()?;
    let ours = OwnedFd::from(ours);
    Ok((
        OwnedFd::from(theirs).into(),
        ours.try_clone()?.into(),
        OutputPipe::new(ours.into())?,
    ))
}

/// Only Linux tells us the CPU time of another process's child.
#[cfg(not(target_os = "linux"))]
fn duplex() -> io::Result<(PipeReader, PipeWriter, OutputPipe)> {
    Err(io::ErrorKind::Unsupported.into())
}
