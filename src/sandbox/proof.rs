//! Proving that each guard holds on this machine, by a confined program that tries to get past it.
//!
//! The program is this binary's hidden subcommand. It aims only at what the proof has set up, and each attempt is
//! bounded, so it does no harm where a guard fails.

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::thread;
use std::time::Duration;

use clap::ValueEnum;

use super::{
    CallInput, CallStyle, Confinement, PROBE, Program, Quotas, Sandbox, SandboxPlan, Scratch,
    WorkDir,
};
use crate::engine::protocol::Stop;
use crate::support::text::{ErrorKind, IoContext, Result};

const MIB: u64 = 1 << 20;
/// The limits that attempts run under. They are small, so that they are soon passed.
const LIMITS: Quotas = Quotas {
    cpu: Duration::from_secs(2),
    clock: Duration::from_secs(10),
    output: 4096,
    memory: 48 * MIB,
    disk: 4 * MIB,
    tasks: 8,
};

/// How long an attempt waits to be stopped.
const LINGER: Duration = Duration::from_secs(3);

/// One of the things that the sandbox promises to restrict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guard {
    Files,
    Network,
    Processes,
    CpuTime,
    Memory,
    Disk,
}

/// What the confined program tries.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Attempt {
    Read,
    Write,
    Connect,
    Signal,
    Threads,
    Outlive,
    Linger,
    Spin,
    Allocate,
    Fill,
    Stack,
}

impl Guard {
    pub(crate) const ALL: [Guard; 6] = [
        Guard::Files,
        Guard::Network,
        Guard::Processes,
        Guard::CpuTime,
        Guard::Memory,
        Guard::Disk,
    ];

    /// Whether a program that tries to get past this guard is refused or stopped.
    pub(crate) fn holds(self, confinement: &Confinement) -> Result<bool> {
        match self.prove(confinement) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Ok(false),
            proof => proof,
        }
    }

    fn prove(self, confinement: &Confinement) -> Result<bool> {
        match self {
            Guard::Files => prove_files(confinement),
            Guard::Network => {
                let listener = TcpListener::bind("127.0.0.1:0").cannot(|| "listen")?;
                let address = listener.local_addr().cannot(|| "listen")?;
                is_refused(Attempt::Connect, &address.to_string(), confinement)
            }
            Guard::Processes => prove_processes(confinement),
            Guard::CpuTime => {
                let limits = Quotas {
                    cpu: Duration::from_millis(30),
                    ..LIMITS
                };
                is_stopped(Attempt::Spin, limits, Stop::Cpu, confinement)
            }
            Guard::Memory => is_stopped(Attempt::Allocate, LIMITS, Stop::Memory, confinement),
            Guard::Disk => {
                let answer = open(Attempt::Fill, LIMITS, confinement)?.call(aimed_at("-"))?;
                Ok(answer.stopped == Some(Stop::Disk))
            }
        }
    }
}

/// Whether a file outside the sandbox can be neither read nor written.
fn prove_files(confinement: &Confinement) -> Result<bool> {
    let outside = Scratch::new()?;
    let file = outside.path().join("secret");
    fs::write(&file, "secret").cannot(|| "write a file to guard")?;
    let target = hex::encode(file.to_string_lossy().as_bytes());
    Ok(is_refused(Attempt::Read, &target, confinement)?
        && is_refused(Attempt::Write, &target, confinement)?)
}

/// Whether no child outlives its call, no process outside can be signalled, and too many threads are stopped.
fn prove_processes(confinement: &Confinement) -> Result<bool> {
    let mut sandbox = open(Attempt::Outlive, LIMITS, confinement)?;
    let answer = sandbox.call(aimed_at("-"))?;
    let folder = sandbox.folder().path();
    let is_free = File::open(folder.join("held")).is_ok_and(|held| held.try_lock().is_ok());
    let left_nothing = answer.stdout == "done" && is_free && !folder.join("late").exists();

    Ok(left_nothing
        && is_refused(
            Attempt::Signal,
            &std::process::id().to_string(),
            confinement,
        )?
        && is_stopped(Attempt::Threads, LIMITS, Stop::Processes, confinement)?)
}

fn is_refused(attempt: Attempt, target: &str, confinement: &Confinement) -> Result<bool> {
    let answer = open(attempt, LIMITS, confinement)?.call(aimed_at(target))?;
    Ok(answer.stdout == "refused")
}

/// The bytes of stack that a program gets under `limits`. It is less than they say if a hard limit cannot be raised.
pub(crate) fn stack_under(limits: Quotas, confinement: &Confinement) -> Result<Option<u64>> {
    let answer = open(Attempt::Stack, limits, confinement)?.call(aimed_at("-"))?;
    Ok(answer.stdout.parse().ok())
}

/// Whether `attempt` is stopped at the limit `stop` before it can say how it has fared.
fn is_stopped(
    attempt: Attempt,
    limits: Quotas,
    stop: Stop,
    confinement: &Confinement,
) -> Result<bool> {
    let answer = open(attempt, limits, confinement)?.call(aimed_at("-"))?;
    Ok(answer.stopped == Some(stop) && answer.stdout.is_empty())
}

/// The call that gives an attempt its `target`. One that needs none is given `-`.
fn aimed_at(target: &str) -> CallInput<'_> {
    CallInput {
        word: Some(target),
        variable: None,
    }
}

/// Opens a sandbox whose program makes `attempt`.
fn open(attempt: Attempt, limits: Quotas, confinement: &Confinement) -> Result<Sandbox> {
    let binary = std::env::current_exe().cannot(|| "find this program")?;
    let attempt = attempt
        .to_possible_value()
        .map(|value| value.get_name().to_owned())
        .unwrap_or_default();
    let arguments = vec![
        binary.to_string_lossy().into_owned(),
        PROBE.to_owned(),
        attempt,
    ];
    let program = Program {
        arguments,
        environment: Vec::new(),
        style: CallStyle::Fresh,
    };
    let plan = SandboxPlan {
        program,
        limits,
        site: WorkDir::Empty { room: 0 },
        readable: vec![binary],
    };
    Sandbox::open(plan, confinement, None)
}

impl Attempt {
    /// Makes the attempt, and says how it went. A path in `target` is in hex, since a call's word has no spaces.
    pub(crate) fn make(self, target: &str) -> String {
        #[cfg(unix)]
        if let Attempt::Stack = self {
            return rustix::process::getrlimit(rustix::process::Resource::Stack)
                .current
                .unwrap_or(0)
                .to_string();
        }
        match self.try_it(target) {
            Ok(()) => "done".to_owned(),
            Err(_) => "refused".to_owned(),
        }
    }

    fn try_it(self, target: &str) -> io::Result<()> {
        match self {
            Attempt::Read => drop(fs::read(decode_path(target))?),
            Attempt::Write => drop(File::options().append(true).open(decode_path(target))?),
            Attempt::Connect => drop(TcpStream::connect(target)?),
            #[cfg(unix)]
            Attempt::Signal => {
                // Within a pid namespace the number may be the program's own, or its helper's.
                let outside = target
                    .parse()
                    .ok()
                    .filter(|&pid| pid > 2)
                    .and_then(rustix::process::Pid::from_raw);
                rustix::process::test_kill_process(outside.ok_or(io::ErrorKind::NotFound)?)?;
            }
            #[cfg(not(unix))]
            Attempt::Signal => {}
            Attempt::Threads => {
                for _ in 0..LIMITS.tasks + 2 {
                    thread::Builder::new().spawn(|| thread::sleep(LINGER))?;
                }
                thread::sleep(LINGER);
            }
            Attempt::Outlive => {
                // The child inherits the lock, and holds it for as long as it lives.
                let held = File::create("held")?;
                held.lock()?;
                let binary = std::env::args_os().next().unwrap_or_default();
                Command::new(binary)
                    .args([PROBE, "linger", "-"])
                    .stdout(held)
                    .spawn()
                    .map(drop)?;
            }
            Attempt::Linger => {
                thread::sleep(LINGER);
                File::create("late")?;
            }
            Attempt::Spin => {
                let began = std::time::Instant::now();
                while began.elapsed() < LINGER {}
            }
            Attempt::Allocate => {
                let _held = std::hint::black_box(vec![1_u8; 2 * LIMITS.memory as usize]);
                thread::sleep(LINGER);
            }
            Attempt::Fill => {
                for number in 0..2 * LIMITS.disk / MIB {
                    let written =
                        File::create(number.to_string())?.write_all(&vec![1; MIB as usize]);
                    if written.is_err() {
                        std::process::exit(1);
                    }
                }
                thread::sleep(LINGER);
            }
            Attempt::Stack => {}
        }
        Ok(())
    }
}

fn decode_path(hex_text: &str) -> String {
    let bytes = hex::decode(hex_text).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}
