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
    pub(super) user: Option<u32>,
    /// The Landlock ruleset of a cell that has no namespaces.
    pub(super) ruleset: Option<RawFd>,
    /// Whether it needs a filter to keep its signals in.
    pub(super) filters_signals: bool,
    /// Whether it may make no file longer.
    pub(super) disk_is_full: bool,
}

struct Shared<'a> {
    orders: &'a ChildSetup,
    arguments: &'a [*const c_char],
    environment: &'a [*const c_char],
    errno: c_int,
}

/// The child's id, and a handle that can be read once it has ended. If it cannot run the program it ends at once, and
/// is the caller's to reap. This process must have no other thread and no signal handler.
pub(super) fn spawn(
    arguments: &[CString],
    environment: &[CString],
    orders: &ChildSetup,
) -> io::Result<(i32, OwnedFd)> {
    let pointers = |strings: &[CString]| {
        strings
            .iter()
            .map(|it| it.as_ptr())
            .chain([ptr::null()])
            .collect::<Vec<_>>()
    };
    let (arguments, environment) = (pointers(arguments), pointers(environment));
    let mut shared = Shared {
        orders,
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
        Ok((pid as i32, pidfd))
    } else {
        Err(io::Error::from_raw_os_error(shared.errno))
    }
}

extern "C" fn child(shared: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own `Shared`, and does not run while we do.
    let shared = unsafe { &mut *shared.cast::<Shared<'_>>() };
    let ChildSetup {
        streams,
        control,
        user,
        ruleset,
        filters_signals,
        disk_is_full,
    } = *shared.orders;
    let nothing = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: these calls take no lock and allocate nothing, and the pointers are to live, terminated data. The user is
    // changed by the bare system call, since the C library's would act on the parent's threads.
    unsafe {
        let ready = streams
            .iter()
            .zip(0..)
            .all(|(&stream, number)| libc::dup2(stream, number) == number)
            && if filters_signals {
                lead_session_and_filter_signals()
            } else {
                libc::setpgid(0, 0) == 0
            }
            && libc::signal(libc::SIGPIPE, libc::SIG_DFL) != libc::SIG_ERR
            && (!disk_is_full || libc::setrlimit(libc::RLIMIT_FSIZE, &raw const nothing) == 0)
            && user.is_none_or(|user| libc::syscall(libc::SYS_setresuid, user, user, user) == 0)
            && ruleset.is_none_or(|ruleset| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) == 0
                    && ruleset::take_on(ruleset)
            })
            && control.is_none_or(pass_as_control);
        if ready {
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
