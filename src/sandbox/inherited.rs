//! The limits and the signals that this process got from its shell.

#[cfg(unix)]
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Lets this process open as many files as it may. Each player of each running match holds about ten.
pub(crate) fn raise_open_files() {
    // macOS refuses more than OPEN_MAX, whatever its hard limit says.
    #[cfg(unix)]
    for wanted in [10_240, 1 << 20] {
        if getrlimit(Resource::Nofile)
            .current
            .is_some_and(|current| current < wanted)
        {
            set_soft_limit(Resource::Nofile, wanted);
        }
    }
}

/// Sets a soft limit to `wanted`, or as near as the hard limit allows.
#[cfg(unix)]
pub(super) fn set_soft_limit(resource: Resource, wanted: u64) {
    let maximum = getrlimit(resource).maximum;
    let limit = wanted.min(maximum.unwrap_or(u64::MAX));
    // `None` stands for no limit.
    let current = if limit == u64::MAX { None } else { Some(limit) };
    let _ = setrlimit(resource, Rlimit { current, maximum });
}

/// Whether this process was started with SIGHUP ignored, as `nohup` starts it.
#[cfg(unix)]
pub(crate) fn is_hangup_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action given the call only fills that in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
