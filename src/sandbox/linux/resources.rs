//! The kernel's limits on a program. They follow from the plan, and not from the shell that started the referee.

use std::fs;
use std::io;

use rustix::process::{self, Resource, Rlimit};

use crate::sandbox::{Quotas, inherited};

/// Undoes what the referee's shell chose. Only outside a user namespace may root raise a hard limit.
pub(super) fn reset(limits: Quotas) {
    for resource in [
        Resource::Stack,
        Resource::As,
        Resource::Cpu,
        Resource::Data,
        Resource::Fsize,
    ] {
        let _ = process::setrlimit(
            resource,
            Rlimit {
                current: None,
                maximum: None,
            },
        );
        inherited::set_soft_limit(resource, u64::MAX);
    }
    inherited::set_soft_limit(Resource::Stack, limits.stack());
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
}

/// Limits that the kernel keeps, set above those that inspections find and name, for a program that outruns them.
/// `counted_apart` says whether the kernel counts the program's processes apart from the user's others.
pub(super) fn set_backstops(limits: Quotas, room: u64, counted_apart: bool) -> io::Result<()> {
    const GIB: u64 = 1 << 30;
    let others = || {
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let now = load
            .split([' ', '/'])
            .nth(4)
            .and_then(|tasks| tasks.parse().ok())
            .unwrap_or(0);
        now + 256 * std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64)
    };
    let backstops = [
        (
            Resource::Nproc,
            2 * limits.tasks + if counted_apart { 0 } else { others() },
        ),
        // This counts what is mapped, and not what is used: each thread's stack, and all of the JVM's heap.
        (
            Resource::Data,
            2 * limits.memory + 2 * GIB + limits.tasks * limits.stack(),
        ),
        (Resource::Fsize, room + 2 * limits.disk),
        (Resource::Nofile, 1024),
        (Resource::Core, 0),
        (Resource::Sigpending, 1024),
    ];
    backstops.into_iter().try_for_each(|(resource, wanted)| {
        let limit = Some(wanted.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        Ok(process::setrlimit(
            resource,
            Rlimit {
                current: limit,
                maximum: limit,
            },
        )?)
    })
}

/// Before Linux 5.14 the limit on processes counted all of a user's, in whatever namespace.
pub(super) fn require_own_process_count() -> io::Result<()> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release
        .split(['.', '-'])
        .take(2)
        .filter_map(|number| number.parse().ok())
        .collect();
    if version[..] >= [5, 14][..] {
        Ok(())
    } else {
        Err(io::Error::other(format!(
            "Linux {release} is older than 5.14"
        )))
    }
}
