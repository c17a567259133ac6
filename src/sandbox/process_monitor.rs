//! Finding a program's processes, and keeping account of their CPU time. Every figure comes from the kernel.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::reap::Reaped;

/// The kernel rounds the user and the system time of a process's dead children down to hundredths of a second.
const ROUNDING: Duration = Duration::from_millis(20);
/// The lines of `smaps_rollup` that count towards the limit on memory.
const ROLLUP_LABELS: [&str; 3] = ["Pss_Anon:", "Pss_Shmem:", "SwapPss:"];
/// The lines of `status` that count in their place, where `smaps_rollup` cannot be read.
const STATUS_LABELS: [&str; 3] = ["RssAnon:", "RssShmem:", "VmSwap:"];

/// Keeps track of a program's processes.
///
/// CPU time is counted in two ways, and the larger counts. The kernel's account passes from child to parent at each
/// `wait`, so it misses the children of a parent that ignores `SIGCHLD`. Our own sightings miss the short-lived.
#[derive(Default)]
pub(super) struct ProcessMonitor {
    /// Each living process, with its CPU time when it was last seen.
    living: BTreeMap<i32, ProcessTimes>,
    /// The processes of the last count. Others in `living` may have died and left their ids to strangers.
    counted: Vec<i32>,
    /// The CPU time of the processes that are gone, as they were last seen.
    gone: Duration,
    /// The kernel's account of the processes that we reaped.
    reaped: Duration,
    /// The totals at the last [`ProcessMonitor::reset_cpu`].
    baseline: CpuTotals,
}

#[derive(Default)]
struct ProcessTimes {
    own: Duration,
    /// The CPU time of the dead children that it has waited for.
    children: Duration,
}

/// All of a program's CPU time, counted in both ways.
#[derive(Default)]
struct CpuTotals {
    /// By our own sightings.
    seen: Duration,
    /// By the kernel's account.
    accounted: Duration,
}

/// What we use of `/proc/PID/stat`.
struct ProcessStat {
    is_zombie: bool,
    children_cpu: Duration,
    threads: u64,
    resident_pages: u64,
}

impl ProcessStat {
    fn read(pid: i32) -> Option<ProcessStat> {
        let text = read(&format!("/proc/{pid}/stat"))?;
        // The second field is a name in brackets, which may hold anything.
        let after_name = text.rsplit(')').next().unwrap_or_default();
        let fields: Vec<&str> = after_name.split_whitespace().collect();
        Some(ProcessStat {
            is_zombie: fields.first() == Some(&"Z"),
            children_cpu: Duration::from_millis(10 * (field(&fields, 16) + field(&fields, 17))),
            threads: field(&fields, 20),
            resident_pages: field(&fields, 24),
        })
    }
}

/// The field that proc(5) gives this `number`, out of `fields` that start at the third.
fn field(fields: &[&str], number: usize) -> u64 {
    fields
        .get(number - 3)
        .and_then(|text| text.parse().ok())
        .unwrap_or(0)
}

#[derive(Default)]
pub(super) struct ProcessCount {
    pub(super) processes: usize,
    pub(super) tasks: u64,
    /// Bytes in memory or in swap, with a shared page counted once for each process that has it.
    pub(super) resident: u64,
}

impl ProcessMonitor {
    /// Counts `pending` and all their descendants.
    pub(super) fn count(&mut self, mut pending: Vec<i32>) -> ProcessCount {
        let mut count = ProcessCount::default();
        self.counted.clear();
        let system = rustix::system::sysinfo();
        let is_swapping = system.freeswap < system.totalswap;
        while let Some(pid) = pending.pop() {
            let Some(stat) = ProcessStat::read(pid) else {
                continue;
            };
            self.living.entry(pid).or_default().children = stat.children_cpu;
            self.counted.push(pid);
            count.processes += 1;
            count.tasks += stat.threads;
            count.resident += stat.resident_pages * rustix::param::page_size() as u64;
            if is_swapping {
                count.resident += memory_bytes(pid, "status", &["VmSwap:"]);
            }

            if stat.threads > 1 {
                for thread in threads(pid) {
                    // A process whose first thread has ended shows no memory of its own.
                    if stat.resident_pages == 0 {
                        count.resident += memory_bytes(thread, "status", &["VmRSS:", "VmSwap:"]);
                    }
                    pending.extend(children(pid, thread));
                }
            } else if !stat.is_zombie {
                pending.extend(children(pid, pid));
            }
        }
        count
    }

    /// The bytes that the processes hold that are not pages of a file on disk, each counted once. This is slow.
    pub(super) fn memory(&self) -> u64 {
        self.pids()
            .filter_map(|pid| threads(pid).map(held_memory).find(|&bytes| bytes > 0))
            .sum()
    }

    /// The processes that were last counted.
    pub(super) fn pids(&self) -> impl Iterator<Item = i32> {
        self.counted.iter().copied()
    }

    /// Kills the processes that were last counted, and the groups that they lead.
    pub(super) fn kill(&mut self) {
        self.cpu();
        self.signal(Signal::KILL);
    }

    /// Stops the processes that were last counted and the groups that they lead, or lets them go on.
    pub(super) fn pause(&self, paused: bool) {
        self.signal(if paused { Signal::STOP } else { Signal::CONT });
    }

    fn signal(&self, signal: Signal) {
        for pid in self.pids().filter_map(Pid::from_raw) {
            let _ = kill_process_group(pid, signal);
            let _ = kill_process(pid, signal);
        }
    }

    /// Whether any thread of the processes that were last counted is running, or waiting for a CPU.
    pub(super) fn is_runnable(&self) -> bool {
        self.thread_files("stat").any(|stat| shows_runnable(&stat))
    }

    /// How long the threads of the processes that were last counted have waited for a CPU.
    pub(super) fn queued(&self) -> Duration {
        let waits = self
            .thread_files("schedstat")
            .filter_map(|line| line.split(' ').nth(1)?.parse().ok());
        waits.map(Duration::from_nanos).sum()
    }

    /// The text of `file` in the `/proc` folder of each thread.
    fn thread_files(&self, file: &str) -> impl Iterator<Item = String> {
        self.pids().flat_map(move |pid| {
            threads(pid)
                .filter_map(move |thread| read(&format!("/proc/{pid}/task/{thread}/{file}")))
        })
    }

    /// Takes account of a child that has been reaped.
    pub(super) fn record_exit(&mut self, reaped: &Reaped) {
        self.reaped += reaped.cpu;
        self.gone += self.living.remove(&reaped.pid).unwrap_or_default().own;
    }

    /// Reads each process's clock, and returns the CPU time since [`ProcessMonitor::reset_cpu`].
    pub(super) fn cpu(&mut self) -> Duration {
        // A clock that is gone, or has run backwards, means that the process has ended.
        self.living.retain(|&pid, times| match cpu_clock(pid) {
            Some(now) if now >= times.own => {
                times.own = now;
                true
            }
            _ => {
                self.gone += times.own;
                false
            }
        });

        let totals = self.totals();
        let is_rounded = self.living.values().any(|times| !times.children.is_zero());
        let margin = if is_rounded { ROUNDING } else { Duration::ZERO };
        let seen = totals.seen.saturating_sub(self.baseline.seen);
        let accounted = totals
            .accounted
            .saturating_sub(self.baseline.accounted + margin);
        seen.max(accounted)
    }

    /// Makes CPU time count from its last reading.
    pub(super) fn reset_cpu(&mut self) {
        self.baseline = self.totals();
    }

    fn totals(&self) -> CpuTotals {
        let own: Duration = self.living.values().map(|times| times.own).sum();
        let children: Duration = self.living.values().map(|times| times.children).sum();
        CpuTotals {
            seen: self.gone + own,
            accounted: self.reaped + own + children,
        }
    }
}

/// Whether the text of a thread's `stat` file says that it is running, or waiting for a CPU.
fn shows_runnable(stat: &str) -> bool {
    let after_name = stat.rsplit(')').next().unwrap_or_default();
    after_name.starts_with(" R")
}

/// The bytes that the process of `thread` holds that are not pages of a file on disk.
fn held_memory(thread: i32) -> u64 {
    match memory_bytes(thread, "smaps_rollup", &ROLLUP_LABELS) {
        0 => memory_bytes(thread, "status", &STATUS_LABELS),
        bytes => bytes,
    }
}

/// The children of one thread of a process.
pub(super) fn children(pid: i32, thread: i32) -> Vec<i32> {
    let list =
        fs::read_to_string(format!("/proc/{pid}/task/{thread}/children")).unwrap_or_default();
    list.split_whitespace()
        .filter_map(|child| child.parse().ok())
        .collect()
}

pub(super) fn threads(pid: i32) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The sum, in bytes, of the lines of a process's `file` that have these `labels`.
pub(super) fn memory_bytes(pid: i32, file: &str, labels: &[&str]) -> u64 {
    sum(
        &read(&format!("/proc/{pid}/{file}")).unwrap_or_default(),
        labels,
    )
}

/// The sum, in bytes, of the lines of `text` that have these `labels`. The lines give kilobytes.
fn sum(text: &str, labels: &[&str]) -> u64 {
    let values = text
        .lines()
        .filter_map(|line| labels.iter().find_map(|label| line.strip_prefix(label)));
    values
        .filter_map(|value| value.trim_end_matches("kB").trim().parse::<u64>().ok())
        .sum::<u64>()
        * 1024
}

/// A small file that the kernel hands over in one piece.
fn read(path: &str) -> Option<String> {
    let mut buffer = [0; 4096];
    let length = File::open(path).ok()?.read(&mut buffer).ok()?;
    Some(String::from_utf8_lossy(&buffer[..length]).into_owned())
}

/// The CPU time of all the threads that a process has had. A zombie still has it.
fn cpu_clock(pid: i32) -> Option<Duration> {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the pointer is to a live `timespec`. The id is the one that `clock_getcpuclockid` computes.
    let found = unsafe { libc::clock_gettime((!pid << 3) | 2, &raw mut time) } == 0;
    if !found {
        return None;
    }
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_that_was_swapped_out_counts_and_the_pages_of_files_do_not() {
        let rollup = "Rss:  900 kB\nPss_Anon:  10 kB\nPss_File:  800 kB\nPss_Shmem:  2 kB\nSwap:  600 kB\nSwapPss:  300 kB\n";
        let status =
            "VmRSS:\t900 kB\nRssAnon:\t20 kB\nRssFile:\t800 kB\nRssShmem:\t4 kB\nVmSwap:\t600 kB\n";
        assert_eq!(
            (sum(rollup, &ROLLUP_LABELS), sum(status, &STATUS_LABELS)),
            (312 * 1024, 624 * 1024)
        );
    }
}
