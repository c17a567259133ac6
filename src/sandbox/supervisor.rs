//! One call from start to end: start or wake the program, read its pipes, hold it to its limits, end what it left.

use std::io;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::call_clock::CallClock;
use super::host_report::HostReport;
use super::launcher::{Launch, Launcher};
use super::pipes::{Connection, Pipes};
use super::{CallInput, CallStyle, Program, Quotas};
use crate::engine::protocol::{Answer, Stop};
use crate::support::text::{Error, IoContext, Result};

/// Added to the limits of a call that starts a resident program, and all that a warm host has to get ready.
const START_UP: Duration = Duration::from_secs(2);
/// How many starts get that allowance, so that a program cannot buy time by ending.
const ALLOWED_STARTS: u32 = 3;
/// How long a program runs between inspections.
const TICK: Duration = Duration::from_millis(10);
/// How long a program runs between inspections when it has extra processes, which may come and go unreported.
const CLOSE_TICK: Duration = Duration::from_millis(2);

/// Runs the calls of one program.
pub(super) struct Supervisor<L: Launcher> {
    launcher: L,
    program: Program,
    limits: Quotas,
    /// The pipes of the program, while it is running.
    running: Option<Pipes>,
    /// The pipes of the last fresh process, if they can serve the next.
    spare_pipes: Option<Pipes>,
    /// How often the program has been started.
    starts: u32,
    /// The processes that the program has when it starts none of its own.
    usual_processes: usize,
    next_inspection: Instant,
    /// The limit at which the program was stopped between calls. The next call answers for it.
    pending_stop: Option<Stop>,
    #[cfg(target_os = "linux")]
    rest: super::rest::Rest,
}

/// How a call came to an end.
#[derive(Clone, Copy)]
enum Ending {
    Exited(ExitStatus),
    /// A resident program answered, or a warm host reported.
    Line,
    Stopped(Stop),
}

/// The parts of an answer that follow from its [`Ending`].
#[derive(Default)]
struct Outcome {
    exit: Option<i32>,
    signal: Option<i32>,
    stopped: Option<Stop>,
    /// Whether the program is left running for the next call.
    stays: bool,
}

impl<L: Launcher> Supervisor<L> {
    pub(super) fn new(launcher: L, mut program: Program, limits: Quotas) -> Self {
        program.set_temporary(launcher.temporary());
        Supervisor {
            launcher,
            program,
            limits,
            running: None,
            spare_pipes: None,
            starts: 0,
            usual_processes: 1,
            next_inspection: Instant::now(),
            pending_stop: None,
            #[cfg(target_os = "linux")]
            rest: super::rest::Rest::default(),
        }
    }

    /// Runs one call. It fails only when it is abandoned, or when the machine is out of something.
    pub(super) fn call(&mut self, call: CallInput<'_>) -> Result<Answer> {
        #[cfg(target_os = "linux")]
        self.rest.end(&mut self.launcher, self.limits.cpu);
        if let Some(stop) = self.pending_stop.take() {
            if let Some(pipes) = &mut self.running {
                pipes.stdout.clear();
            }
            return Ok(self.conclude(Ending::Stopped(stop), Duration::ZERO));
        }

        if self.running.is_some() && self.launcher.exit_status().is_some() {
            self.dismiss();
        }
        if matches!(self.program.style, CallStyle::Warm(_)) && self.running.is_none() {
            self.start_host()?;
        }
        let cold = self.take_cold_reason();
        let warm = matches!(self.program.style, CallStyle::Warm(_));

        let mut clock = CallClock::start();
        let mut allowance = Duration::ZERO;
        if let Some(pipes) = &mut self.running {
            pipes.discard_late_output();
        } else if let Err(error) = self.start(call) {
            return failure_to_start(error, &self.program.arguments[0]);
        } else if self.program.style == CallStyle::Resident && self.starts <= ALLOWED_STARTS {
            allowance = START_UP;
        }
        if let Some(pipes) = &mut self.running {
            pipes.send(call);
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

    /// If the program has just gone cold, makes it fresh from now on and returns the reason.
    fn take_cold_reason(&mut self) -> Option<String> {
        let CallStyle::Cold(reason) = &self.program.style else {
            return None;
        };
        let reason = reason.clone();
        self.program.style = CallStyle::Fresh;
        self.usual_processes = 1;
        Some(reason)
    }

    /// How soon [`Supervisor::patrol`] is wanted, if a program is running between calls.
    #[cfg(target_os = "linux")]
    pub(super) fn next_patrol(&self) -> Option<Duration> {
        if self.running.is_some() && self.pending_stop.is_none() {
            Some(self.rest.tick())
        } else {
            None
        }
    }

    /// Holds a program to its limits between calls, and keeps it from computing.
    #[cfg(target_os = "linux")]
    pub(super) fn patrol(&mut self) {
        if self.next_patrol().is_none() {
            return;
        }
        self.pending_stop = self.inspect(self.limits.cpu);
        if self.pending_stop.is_none() && !self.rest.keep_still(&mut self.launcher) {
            self.pending_stop = Some(Stop::Cpu);
        }
        if self.pending_stop.is_some() {
            self.launcher.kill_all();
        }
    }

    /// Starts the program, or its warm host. Only a fresh program is given the whole of `call` as it starts.
    fn start(&mut self, call: CallInput<'_>) -> io::Result<()> {
        let mut pipes = match self.spare_pipes.take() {
            Some(pipes) => pipes,
            None => Pipes::new()?,
        };
        let mut arguments = &self.program.arguments;
        let (call, connection) = match &self.program.style {
            CallStyle::Fresh | CallStyle::Cold(_) => (call, Connection::default()),
            CallStyle::Resident => (CallInput { word: None, ..call }, pipes.connect_resident()?),
            CallStyle::Warm(host) => {
                arguments = host;
                (CallInput::default(), pipes.connect_warm_host()?)
            }
        };
        let [stdout, stderr] = pipes
            .writers
            .as_ref()
            .expect("new and spare pipes have writers");
        self.launcher.start(Launch {
            arguments,
            environment: &self.program.environment,
            call,
            stdin: connection.stdin,
            control: connection.control,
            stdout,
            stderr,
        })?;

        self.running = Some(pipes);
        self.starts = self.starts.saturating_add(1);
        self.next_inspection = Instant::now() + TICK / 2;
        Ok(())
    }

    /// Starts the warm host, and waits for it. Afterwards the host is ready, or the program is cold.
    fn start_host(&mut self) -> Result<()> {
        if self.starts >= ALLOWED_STARTS {
            self.program.style = CallStyle::Cold(format!(
                "{ALLOWED_STARTS} of its calls ended its warm runtime"
            ));
            return Ok(());
        }

        if self.start(CallInput::default()).is_ok() {
            let clock_limit = self.limits.clock + 3 * START_UP;
            self.watch(&mut CallClock::start(), START_UP, clock_limit)?;
        }
        let mut report = HostReport::default();
        if let Some(pipes) = &mut self.running
            && let Some(first_report) = pipes.read_report()
        {
            report = first_report;
            pipes.stderr.clear();
        }

        if let Some(processes) = report.ready
            && report.cold.is_none()
        {
            self.usual_processes = processes;
        } else {
            self.dismiss();
            let reason = report
                .cold
                .unwrap_or("its runtime cannot be warmed".to_owned());
            self.program.style = CallStyle::Cold(reason);
        }
        // The time that the host took to start is no part of any call.
        self.launcher.cpu();
        self.launcher.reset_cpu();
        Ok(())
    }

    /// Reads the program's pipes and inspects it, until it answers, exits or passes a limit.
    fn watch(
        &mut self,
        clock: &mut CallClock,
        cpu_limit: Duration,
        clock_limit: Duration,
    ) -> Result<Ending> {
        let resident = self.program.style == CallStyle::Resident;
        // Most calls end before their first inspection. Their output can wait in its pipe, which saves a waking.
        let mut heed_output = resident || !cfg!(target_os = "linux");
        loop {
            let pipes = self.running.as_mut().expect("a program is running");
            let timeout = self
                .next_inspection
                .saturating_duration_since(Instant::now());
            pipes.wait(&mut self.launcher, heed_output, timeout);
            heed_output = true;
            pipes.drain();
            if pipes.stdout.total() >= self.limits.output {
                return Ok(Ending::Stopped(Stop::Output));
            }

            let answered = match &pipes.reports {
                Some(reports) => HostReport::read(reports.head()).is_answer(),
                None => resident && pipes.stdout.has_line(),
            };
            if !answered && let Some(status) = self.launcher.exit_status() {
                return Ok(Ending::Exited(status));
            }
            if Instant::now() >= self.next_inspection {
                if self.launcher.is_abandoned() {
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

    /// Looks at the processes, and sets when to look next. Returns the limit that they are over, if any.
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
        let interval = tick.max(4 * began.elapsed()).min(TICK);
        self.next_inspection = Instant::now() + interval.saturating_sub(jitter);

        if found.excess.is_some() {
            return found.excess;
        }
        match self.launcher.cpu() {
            Some(cpu) if cpu > cpu_limit => Some(Stop::Cpu),
            _ => None,
        }
    }

    /// Ends what must not outlive the call, and gathers its answer.
    fn conclude(&mut self, ending: Ending, wall: Duration) -> Answer {
        let mut pipes = self.running.take().expect("a program was running");
        let report = pipes.read_report();
        let Outcome {
            exit,
            signal,
            mut stopped,
            stays,
        } = self.outcome(ending, report.as_ref());

        let reuses_pipes = L::ENDS_EVERY_PROCESS && self.program.style == CallStyle::Fresh;
        if !stays {
            self.launcher.kill_all();
            if !reuses_pipes {
                pipes.writers = None;
            }
        }
        if !stays || pipes.reports.is_some() {
            pipes.stdout.finish();
            pipes.stderr.finish();
        }

        let cpu = self.launcher.cpu().unwrap_or(wall);
        self.launcher.reset_cpu();
        if stopped.is_none() && pipes.stdout.total() >= self.limits.output {
            stopped = Some(Stop::Output);
        }
        let failed = exit != Some(0) || pipes.stdout.total() == 0;
        // The launcher is asked even if the call was stopped, so that what it found is not held against the next one.
        let exceeded = self.launcher.exceeded_after_call(failed);
        let stopped = stopped.or(exceeded);

        let output = Answer::from_output(pipes.stdout.head()).with_notes(pipes.stderr.take_notes());
        pipes.stderr.clear();
        pipes.stdout.clear();
        if stays {
            self.running = Some(pipes);
        } else if reuses_pipes {
            self.spare_pipes = Some(pipes);
        }
        if let Some(reason) = report.and_then(|report| report.cold) {
            self.program.style = CallStyle::Cold(reason);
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

    /// What `ending` means for the answer. There is a `report` if the program runs in a warm host.
    fn outcome(&mut self, ending: Ending, report: Option<&HostReport>) -> Outcome {
        let mut outcome = Outcome::default();
        match (ending, report) {
            (Ending::Stopped(stop), _) => outcome.stopped = Some(stop),
            (Ending::Exited(status), _) => {
                outcome.exit = status.code();
                outcome.signal = signal_of(status);
            }
            (Ending::Line, None) => {
                outcome.exit = Some(0);
                outcome.stays = true;
            }
            (Ending::Line, Some(report)) => {
                match report.status.unwrap_or(1) {
                    status @ 0.. => outcome.exit = Some(status),
                    negative => outcome.signal = Some(-negative),
                }
                // If the bot left anything running, the host is ended along with it.
                let found = self.launcher.inspect();
                outcome.stopped = found.excess;
                outcome.stays = found.excess.is_none()
                    && found.processes <= self.usual_processes
                    && report.cold.is_none();
                self.next_inspection = Instant::now() + TICK;
            }
        }
        outcome
    }

    /// Ends the program, and closes its pipes.
    fn dismiss(&mut self) {
        self.launcher.kill_all();
        self.running = None;
    }
}

impl<L: Launcher> Drop for Supervisor<L> {
    fn drop(&mut self) {
        self.launcher.kill_all();
    }
}

/// The answer of a program that cannot be started: a crash, as a shell would report it. If the machine is out of
/// something, it is an error instead.
fn failure_to_start(error: io::Error, program: &str) -> Result<Answer> {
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
