//! The inner helper as a supervisor's host. Every process of the program descends from it, however it was orphaned.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{self, DumpableBehavior, Pid, Signal};

use super::disk::{self, DiskMeter};
use super::holdings::HoldingsScanner;
use super::ruleset::{self, CellRuleset};
use super::spawn::{ChildSetup, spawn};
use super::wire::HelperSetup;
use super::{StepContext, filter, identity, mounts, resources};
use crate::engine::protocol::Stop;
use crate::sandbox::confinement::SandboxKind;
use crate::sandbox::output_pipe::{self, OutputPipe};
use crate::sandbox::portable::reap;
use crate::sandbox::process_monitor::{self, ProcessMonitor};
use crate::sandbox::supervisor::{Inspection, Launch, Launcher};
use crate::sandbox::{Quotas, TEMPORARY, WORK, WorkDir, scratch};

pub(super) struct Confined {
    walls: SandboxKind,
    limits: Quotas,
    work: PathBuf,
    temporary: PathBuf,
    user: Option<u32>,
    ruleset: Option<CellRuleset>,
    filters_signals: bool,
    disk_meter: Option<DiskMeter>,
    scanner: HoldingsScanner,
    /// The bytes that the kernel holds for the running program, as the last scan found them.
    kernel_memory: u64,
    referee: UnixStream,
    nothing: File,
    monitor: ProcessMonitor,
    /// The main process, until it is reaped, and then its status.
    main: Option<(i32, OwnedFd)>,
    status: Option<ExitStatus>,
    /// Whether the last look found no child at all.
    childless: bool,
    /// A limit that the last call's leftovers were found to be over.
    excess: Option<Stop>,
}

impl Confined {
    /// Walls this process in, and makes the working folder its current one. Also returns whether that folder shows the
    /// site's files.
    pub(super) fn enter(setup: &HelperSetup, referee: UnixStream) -> io::Result<(Confined, bool)> {
        let (walls, plan) = (setup.walls, &setup.plan);
        let home = if let WorkDir::At(folder) = &plan.site {
            Some(folder.clone())
        } else {
            None
        };
        process::setsid()?;
        process::set_child_subreaper(Some(process::getpid()))?;
        fs::metadata("/proc/thread-self/children").step("list child processes")?;
        // When the machine is out of memory, a bot should go before anything else does.
        let _ = fs::write("/proc/self/oom_score_adj", "500");
        let (work, temporary, filled, ruleset, surveyed);
        if let Some(scratch) = &setup.scratch {
            (work, temporary) = (
                home.clone().unwrap_or(scratch.join(scratch::WORK)),
                scratch.join(scratch::TEMPORARY),
            );
            (filled, ruleset) = (
                false,
                Some(CellRuleset::new(
                    &plan.readable,
                    [work.clone(), temporary.clone()],
                )?),
            );
            surveyed = vec![work.clone(), temporary.clone()];
        } else {
            resources::require_own_process_count()?;
            (work, temporary) = (PathBuf::from(WORK), PathBuf::from(TEMPORARY));
            (filled, ruleset) = (mounts::enter(plan)?, None);
            surveyed = home.iter().map(|_| work.clone()).collect();
        }
        std::env::set_current_dir(&work)?;
        let user = identity::renounce(walls, home.is_some()).step("give up capabilities")?;
        resources::set_backstops(
            plan.limits,
            plan.site.room(),
            walls == SandboxKind::Namespaces || user.is_some(),
        )
        .step("set limits")?;
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        // Only a signal with a handler can reach the first process of a namespace from within. And a referee that was
        // started with SIGCHLD ignored must not pass that on.
        for signal in [
            libc::SIGSEGV,
            libc::SIGBUS,
            libc::SIGCHLD,
            libc::SIGINT,
            libc::SIGQUIT,
            libc::SIGHUP,
        ] {
            // SAFETY: the default action runs no code of ours.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        let filters_signals = walls == SandboxKind::Landlock
            && !ruleset::keeps_signals_in()
            && !user.is_some_and(identity::is_unshared);
        filter::install(walls == SandboxKind::Namespaces).step("filter system calls")?;
        process::test_kill_process(process::getpid())
            .step("send signals, and so cannot stop a bot")?;
        let scanner = HoldingsScanner::new(&surveyed);
        let disk_meter = (!surveyed.is_empty()).then(|| DiskMeter::new(surveyed, plan.limits.disk));
        let confined = Confined {
            walls,
            limits: plan.limits,
            work,
            temporary,
            user,
            ruleset,
            filters_signals,
            disk_meter,
            scanner,
            kernel_memory: 0,
            referee,
            nothing: File::open("/dev/null")?,
            monitor: ProcessMonitor::default(),
            main: None,
            status: None,
            childless: true,
            excess: None,
        };
        Ok((confined, filled))
    }

    /// Reaps the children that have ended, after waiting for one if `block`. Returns whether any is left.
    fn collect(&mut self, mut block: bool) -> bool {
        loop {
            match reap(-1, std::mem::take(&mut block)) {
                Ok(Some(reaped)) => {
                    self.monitor.bury(&reaped);
                    if self.main.take_if(|main| main.0 == reaped.pid).is_some() {
                        self.status = Some(reaped.status);
                    }
                }
                left => {
                    self.childless = left.is_err();
                    return left.is_ok();
                }
            }
        }
    }

    fn count(&mut self) -> Inspection {
        let count = self.monitor.take(children());
        let excess = if count.tasks > self.limits.tasks {
            Some(Stop::Processes)
        } else {
            self.is_over_memory(count.resident).then_some(Stop::Memory)
        };
        Inspection {
            processes: count.processes,
            excess,
        }
    }

    /// `resident` is a quick count of the processes' memory, which is never too low.
    fn is_over_memory(&self, resident: u64) -> bool {
        let room = self.limits.memory.saturating_sub(self.kernel_memory);
        // Twice, since a fork or an exit during one measurement has pages counted again.
        resident > room && (0..2).all(|_| self.monitor.memory() > room)
    }

    /// Scans what the processes that were last counted hold. Their next count includes the memory that it finds.
    fn scan_holdings(&mut self) -> Option<Stop> {
        let Ok(holdings) = self.scanner.scan(self.monitor.pids()) else {
            return Some(Stop::Memory);
        };
        self.kernel_memory = holdings.kernel_memory;
        let disk_meter = self.disk_meter.as_mut()?;
        if !disk_meter.was_over() && disk_meter.is_over_with(&holdings) {
            Some(Stop::Disk)
        } else {
            None
        }
    }
}

impl Launcher for Confined {
    const AIRTIGHT: bool = true;

    fn temporary(&self) -> &Path {
        &self.temporary
    }

    fn start(&mut self, launch: Launch<'_>) -> io::Result<()> {
        self.disk_meter.iter_mut().for_each(DiskMeter::begin);
        let words = launch
            .arguments
            .iter()
            .map(String::as_str)
            .chain(launch.call.word);
        let arguments: Vec<CString> = words.map(CString::new).collect::<Result<_, _>>()?;
        let folders = [
            format!("HOME={}", self.work.display()),
            format!("TMPDIR={}", self.temporary.display()),
        ];
        let variables = launch
            .environment
            .iter()
            .map(|(name, value)| [name, "=", value].concat())
            .chain(folders);
        let variables = variables.chain(launch.call.variable.map(str::to_owned));
        let environment: Vec<CString> = variables.map(CString::new).collect::<Result<_, _>>()?;
        let stdin = launch
            .stdin
            .as_ref()
            .map_or(self.nothing.as_raw_fd(), AsRawFd::as_raw_fd);
        let orders = ChildSetup {
            streams: [stdin, launch.stdout.as_raw_fd(), launch.stderr.as_raw_fd()],
            control: launch.control.as_ref().map(AsRawFd::as_raw_fd),
            user: self.user,
            ruleset: self.ruleset.as_mut().map(CellRuleset::next).transpose()?,
            filters_signals: self.filters_signals,
            disk_is_full: self.disk_meter.as_ref().is_some_and(DiskMeter::was_over),
        };
        (self.status, self.childless) = (None, false);
        self.kernel_memory = 0;
        self.main = Some(spawn(&arguments, &environment, &orders).inspect_err(|_| self.end())?);
        Ok(())
    }

    fn wait(&mut self, pipes: &[&OutputPipe], timeout: Duration) {
        let exit = self.main.as_ref().map(|main| main.1.as_fd());
        let timeout = if exit.is_some() {
            timeout
        } else {
            Duration::ZERO
        };
        output_pipe::wait(
            pipes.iter().filter_map(|pipe| pipe.pipe_end()).chain(exit),
            timeout,
        );
    }

    fn ended(&mut self) -> Option<ExitStatus> {
        self.collect(false);
        self.status
    }

    fn end(&mut self) {
        if self.childless || !self.collect(false) {
            return;
        }
        self.excess = self.count().excess;
        self.monitor.cpu();
        loop {
            if self.walls == SandboxKind::Namespaces && process::getpid().is_init() {
                // SAFETY: no memory is involved. From the first process of a namespace, -1 is the others in it.
                unsafe { libc::kill(-1, libc::SIGKILL) };
            } else {
                kill_children();
            }
            if !self.collect(true) {
                return;
            }
        }
    }

    fn inspect(&mut self) -> Inspection {
        self.collect(false);
        let mut found = self.count();
        if found.excess.is_none() && self.scanner.is_due() {
            found.excess = self.scan_holdings();
        }
        // A program that starts over the limit can write nothing, and is left to delete what it will.
        let crossed = self
            .disk_meter
            .as_mut()
            .is_some_and(|disk_meter| !disk_meter.was_over() && disk_meter.is_over());
        Inspection {
            excess: found.excess.or(crossed.then_some(Stop::Disk)),
            ..found
        }
    }

    fn cpu(&mut self) -> Option<Duration> {
        Some(self.monitor.cpu())
    }

    fn settle(&mut self) {
        self.monitor.settle();
    }

    fn is_runnable(&mut self) -> bool {
        self.monitor.is_runnable()
    }

    fn queued(&mut self) -> Duration {
        self.monitor.queued()
    }

    fn pause(&mut self, paused: bool) {
        if !self.childless {
            self.monitor.pause(paused);
        }
    }

    fn aftermath(&mut self, failed: bool) -> Option<Stop> {
        let full = match &mut self.disk_meter {
            Some(disk_meter) => disk_meter.is_over(),
            None => failed && disk::is_full(&self.temporary),
        };
        self.excess.take().or(full.then_some(Stop::Disk))
    }

    fn abandoned(&mut self) -> bool {
        output_pipe::wait([self.referee.as_fd()].into_iter(), Duration::ZERO)
    }
}

fn children() -> Vec<i32> {
    let own = process::getpid().as_raw_pid();
    process_monitor::children(own, own)
}

/// Kills only our own children, whose ids cannot have passed to others. Theirs become ours as they die.
pub(super) fn kill_children() {
    for child in children().into_iter().filter_map(Pid::from_raw) {
        let group = process::getpgid(Some(child))
            .ok()
            .filter(|&group| group != process::getpid());
        let _ = group.map(|group| process::kill_process_group(group, Signal::KILL));
        let _ = process::kill_process(child, Signal::KILL);
    }
}
