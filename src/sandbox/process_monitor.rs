//! Finding a program's processes, and keeping account of their CPU time. Every figure comes from the kernel.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::portable::Reaped;

/// The kernel rounds the user and the system time of a process's dead children down to hundredths of a second.
const ROUNDING: Duration = Duration::from_millis(20);
/// The lines of `smaps_rollup`, and of `status`, that count towards the limit on memory.
const HELD_SHARE: [&str; 3] = ["Pss_Anon:", "Pss_Shmem:", "SwapPss:"];
const HELD: [&str; 3] = ["RssAnon:", "RssShmem:", "VmSwap:"];

/// CPU time is counted in two ways, and the larger counts. The kernel's account passes from child to parent at each
/// `wait`, so it misses the children of a parent that ignores `SIGCHLD`. Our own sightings miss the short-lived.
#[derive(Default)]
pub(super) struct ProcessMonitor {
    /// Each living process, with its own time and that of its dead children when it was last seen.
    living: BTreeMap<i32, (Duration, Duration)>,
    /// The processes of the last count. Others in `living` may have died and left their ids to strangers.
    counted: Vec<i32>,
    /// The last sightings of the processes that are gone.
    gone: Duration,
    /// The kernel's account of the processes that we reaped.
    reaped: Duration,
    /// Both counts when they were last settled.
    settled: (Duration, Duration),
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
    pub(super) fn take(&mut self, mut pending: Vec<i32>) -> ProcessCount {
        let mut count = ProcessCount::default();
        self.counted.clear();
        let system = rustix::system::sysinfo();
        let is_swapping = system.freeswap < system.totalswap;
        while let Some(pid) = pending.pop() {
            let Some(stat) = read(&format!("/proc/{pid}/stat")) else {
                continue;
            };
            // The fields are numbered as in proc(5). The second is a name, which may hold anything.
            let fields: Vec<&str> = stat
                .rsplit(')')
                .next()
                .unwrap_or_default()
                .split_whitespace()
                .collect();
            let field = |number: usize| {
                fields
                    .get(number - 3)
                    .and_then(|text| text.parse::<u64>().ok())
                    .unwrap_or(0)
            };
            self.living.entry(pid).or_default().1 =
                Duration::from_millis(10 * (field(16) + field(17)));
            self.counted.push(pid);
            count.processes += 1;
            count.tasks += field(20);
            count.resident += field(24) * rustix::param::page_size() as u64;
            count.resident += if is_swapping {
                kilobytes(pid, "status", &["VmSwap:"])
            } else {
                0
            };
            if field(20) > 1 {
                for thread in threads(pid) {
                    // A process whose first thread has ended shows no memory of its own.
                    count.resident += if field(24) == 0 {
                        kilobytes(thread, "status", &["VmRSS:", "VmSwap:"])
                    } else {
                        0
                    };
                    pending.extend(children(pid, thread));
                }
            } else if fields.first() != Some(&"Z") {
                pending.extend(children(pid, pid));
            }
        }
        count
    }

    /// The bytes that the processes hold that are not pages of a file on disk, each counted once. This is slow.
    pub(super) fn memory(&self) -> u64 {
        let held = |thread| match kilobytes(thread, "smaps_rollup", &HELD_SHARE) {
            0 => kilobytes(thread, "status", &HELD),
            bytes => bytes,
        };
        self.pids()
            .filter_map(|pid| threads(pid).map(held).find(|&bytes| bytes > 0))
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

    /// Whether any of their threads is running, or waiting for a CPU.
    pub(super) fn is_runnable(&self) -> bool {
        self.thread_files("stat").any(|stat| {
            stat.rsplit(')')
                .next()
                .is_some_and(|rest| rest.starts_with(" R"))
        })
    }

    /// How long their threads have waited for a CPU.
    pub(super) fn queued(&self) -> Duration {
        let waits = self
            .thread_files("schedstat")
            .filter_map(|line| line.split(' ').nth(1)?.parse().ok());
        waits.map(Duration::from_nanos).sum()
    }

    fn thread_files(&self, file: &str) -> impl Iterator<Item = String> {
        self.pids().flat_map(move |pid| {
            threads(pid)
                .filter_map(move |thread| read(&format!("/proc/{pid}/task/{thread}/{file}")))
        })
    }

    pub(super) fn bury(&mut self, reaped: &Reaped) {
        self.reaped += reaped.cpu;
        self.gone += self.living.remove(&reaped.pid).unwrap_or_default().0;
    }

    /// The CPU time since [`ProcessMonitor::settle`].
    pub(super) fn cpu(&mut self) -> Duration {
        self.living.retain(|&pid, (own, _)| match clock(pid) {
            Some(now) if now >= *own => {
                *own = now;
                true
            }
            _ => {
                self.gone += *own;
                false
            }
        });
        let (seen, accounted) = self.totals();
        let rounded = self
            .living
            .values()
            .any(|(_, children)| !children.is_zero());
        let doubt = if rounded { ROUNDING } else { Duration::ZERO };
        seen.saturating_sub(self.settled.0)
            .max(accounted.saturating_sub(self.settled.1 + doubt))
    }

    pub(super) fn settle(&mut self) {
        self.settled = self.totals();
    }

    fn totals(&self) -> (Duration, Duration) {
        let own: Duration = self.living.values().map(|times| times.0).sum();
        (
            self.gone + own,
            self.reaped + own + self.living.values().map(|times| times.1).sum::<Duration>(),
        )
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
pub(super) fn kilobytes(pid: i32, file: &str, labels: &[&str]) -> u64 {
    sum(
        &read(&format!("/proc/{pid}/{file}")).unwrap_or_default(),
        labels,
    )
}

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
fn clock(pid: i32) -> Option<Duration> {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the pointer is to a live `timespec`. The id is the one that `clock_getcpuclockid` computes.
    let found = unsafe { libc::clock_gettime((!pid << 3) | 2, &raw mut time) } == 0;
    found.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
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
            (sum(rollup, &HELD_SHARE), sum(status, &HELD)),
            (312 * 1024, 624 * 1024)
        );
    }
}
