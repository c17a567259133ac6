//! Starting a program in the manner of `vfork`, with the last steps of its confinement taken on the way.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::ptr;

use super::{checked, ruleset, signals};
use crate::sandbox::portable::pass_as_control;

/// What the child does between `clone` and `execve`.
pub(super) struct ChildSetup {
    /// Its standard input, output and error, all above 2.
    pub(super) streams: [RawFd; 3],
    /// A warm host's socket.
    pub(super) control: Option<RawFd>,
    /// The user to become, if it is not the helper's own.
    pub(super) user: Option<u32>,
    /// The Landlock ruleset of a sandbox that has no namespaces.
    pub(super) ruleset: Option<RawFd>,
    /// Whether it needs a filter to keep its signals in.
    pub(super) filters_signals: bool,
    /// Whether it may make no file longer.
    pub(super) disk_is_full: bool,
}

/// A child that is running its program.
pub(super) struct Spawned {
    pub(super) pid: i32,
    /// A handle that can be read once the child has ended.
    pub(super) pidfd: OwnedFd,
}

/// What the parent and the child share until `execve`. If the child fails, it leaves the reason in `errno`.
struct Shared<'a> {
    setup: &'a ChildSetup,
    arguments: &'a [*const c_char],
    environment: &'a [*const c_char],
    errno: c_int,
}

/// Starts a child that runs `arguments`. If it cannot run the program it ends at once, and is the caller's to reap.
/// This process must have no other thread and no signal handler.
pub(super) fn spawn(
    arguments: &[CString],
    environment: &[CString],
    setup: &ChildSetup,
) -> io::Result<Spawned> {
    let arguments = null_terminated(arguments);
    let environment = null_terminated(environment);
    let mut shared = Shared {
        setup,
        arguments: &arguments,
        environment: &environment,
        errno: 0,
    };
    let mut stack = std::mem::MaybeUninit::<[u128; 2048]>::uninit();
    let mut pidfd: RawFd = -1;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
    // SAFETY: CLONE_VFORK suspends this thread until the child has exec'd or ended, so the child has `shared` and the
    // stack, whose aligned top it is given, to itself. It makes nothing but system calls.
    let pid = checked(unsafe {
        libc::clone(
            child,
            stack.as_mut_ptr().add(1).cast(),
            flags,
            (&raw mut shared).cast(),
            &raw mut pidfd,
        )
    })?;
    // SAFETY: `clone` succeeded, so it has opened this handle for us.
    let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
    if shared.errno == 0 {
        Ok(Spawned {
            pid: pid as i32,
            pidfd,
        })
    } else {
        Err(io::Error::from_raw_os_error(shared.errno))
    }
}

/// Pointers to `strings` and then a null one, as `execve` takes them.
fn null_terminated(strings: &[CString]) -> Vec<*const c_char> {
    let pointers = strings.iter().map(|string| string.as_ptr());
    pointers.chain([ptr::null()]).collect()
}

/// All that the child runs. It shares the parent's memory, so nothing here may allocate, take a lock or panic.
extern "C" fn child(shared: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own `Shared`, and does not run while we do.
    let shared = unsafe { &mut *shared.cast::<Shared<'_>>() };
    let is_ready = prepare_child(shared.setup);
    // SAFETY: these calls take no lock and allocate nothing, and the pointers are to live, terminated data.
    unsafe {
        if is_ready {
            libc::execve(
                shared.arguments[0],
                shared.arguments.as_ptr(),
                shared.environment.as_ptr(),
            );
        }
        shared.errno = *libc::__errno_location();
    }
    127
}

/// Takes the last steps of confinement. It returns false at the first that fails, with the reason in `errno`.
fn prepare_child(setup: &ChildSetup) -> bool {
    let no_bytes = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: these calls take no lock and allocate nothing, and the pointer is to live data. The user is changed by the
    // bare system call, since the C library's would act on the parent's threads.
    unsafe {
        for (stream, number) in setup.streams.into_iter().zip(0..) {
            if libc::dup2(stream, number) != number {
                return false;
            }
        }
        let leads_group = if setup.filters_signals {
            lead_session_and_filter_signals()
        } else {
            libc::setpgid(0, 0) == 0
        };
        if !leads_group || libc::signal(libc::SIGPIPE, libc::SIG_DFL) == libc::SIG_ERR {
            return false;
        }
        if setup.disk_is_full && libc::setrlimit(libc::RLIMIT_FSIZE, &raw const no_bytes) != 0 {
            return false;
        }
        if let Some(user) = setup.user
            && libc::syscall(libc::SYS_setresuid, user, user, user) != 0
        {
            return false;
        }
        if let Some(ruleset) = setup.ruleset {
            let dies_with_helper =
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) == 0;
            if !dies_with_helper || !ruleset::restrict_self(ruleset) {
                return false;
            }
        }
    }
    setup.control.is_none_or(pass_as_control)
}

/// Starts a session, and installs the filter that keeps this process's signals within it.
fn lead_session_and_filter_signals() -> bool {
    // SAFETY: these calls take no lock and allocate nothing, and the kernel copies the filter, which outlives the call.
    unsafe {
        let session = libc::setsid();
        let mut filter = signals::filter_for(session);
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_mut_ptr(),
        };
        let mode = libc::c_ulong::from(libc::SECCOMP_MODE_FILTER);
        session > 0 && libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program) == 0
    }
}
