//! Waiting for a child, and learning how much CPU time it used.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

/// The option of `wait4` that includes children made by a bare `clone`.
#[cfg(target_os = "linux")]
const EVERY_KIND: i32 = libc::__WALL;
#[cfg(not(target_os = "linux"))]
const EVERY_KIND: i32 = 0;

/// A child that has ended.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(super) struct Reaped {
    pub(super) pid: i32,
    pub(super) status: ExitStatus,
    /// Its own CPU time, and that of the children that it waited for.
    pub(super) cpu: Duration,
}

/// Reaps the child `pid`, or any child if that is -1. It fails when there is none to wait for. Unless it may `block`, it
/// returns `None` when none has ended yet.
pub(super) fn reap(pid: i32, block: bool) -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, for which zeros are valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    let options = EVERY_KIND | if block { 0 } else { libc::WNOHANG };
    // SAFETY: both pointers are to live values of the types that `wait4` fills.
    match unsafe { libc::wait4(pid, &raw mut status, options, &raw mut usage) } {
        0 => Ok(None),
        -1 => match io::Error::last_os_error() {
            error if error.kind() == io::ErrorKind::Interrupted => reap(pid, block),
            error => Err(error),
        },
        pid => Ok(Some(Reaped {
            pid,
            status: ExitStatus::from_raw(status),
            cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        })),
    }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}
